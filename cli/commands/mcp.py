import os
import sys

from codeintel import Project


def mcp(project: Project) -> None:
    """Serve coding agents over MCP, on standard input and output.

    Example: codeintel -C ~/src/shop mcp
    """
    from codeintel_cli.agents.server import serve

    serve(Project(project.root, refresh=project.refresh))
    # Python would wait for abandoned calls. Every write is atomic, so ending at once loses nothing.
    sys.stderr.flush()
    os._exit(0)
