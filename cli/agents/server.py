"""Serving the tools over MCP."""

import contextlib
import functools
import inspect
import threading
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import ValidationError

from codeintel import CodeIntelError, Project
from codeintel_cli.agents.answers import DEFAULT_BUDGET, clip
from codeintel_cli.agents.tools import READING, WRITING, Tools
from codeintel_cli.console.terminal import neutralise

_INSTRUCTIONS = (
    "The call graph of this repository, with its routes, tables, templates, settings and messages, "
    "joined to what its team has learned. Answers are always current. "
    "Call `impact` before you change a symbol; afterwards call `impact`, `tests` and `check` with "
    'diff="HEAD". Cite the lessons that you acted on, and add what you learned.'
)


class _StrictServer(MCPServer[Any]):
    """The SDK drops an argument that a tool lacks, and so would answer a question that was not asked."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [key for key in arguments if key not in known]):
                raise _refusal(f"`{name}` has no argument `{unknown[0]}`; it takes: {', '.join(known)}")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if not isinstance(cause := error.__cause__, ValidationError):
                raise
            problems = (f"`{'.'.join(map(str, each['loc']))}`: {each['msg']}" for each in cause.errors())
            raise _refusal(f"`{name}` has a wrong argument. {'; '.join(problems)}") from None


def build_server(project: Project) -> MCPServer[Any]:
    server = _StrictServer(
        "codeintel", instructions=_INSTRUCTIONS, version=version("codeintel-graph"), log_level="WARNING"
    )
    tools = Tools(project)
    for name in (*READING, *WRITING):
        tool = getattr(tools, name)
        server.add_tool(
            _in_thread(tool),
            description=" ".join((inspect.getdoc(tool) or "").split()),
            annotations=ToolAnnotations(
                read_only_hint=name in READING, destructive_hint=False, open_world_hint=False
            ),
            structured_output=False,
        )
    return server


def serve(project: Project) -> None:
    """Until the client closes its end."""
    # A call that comes sooner waits for this, and meets any error of it for itself.
    threading.Thread(target=_index_quietly, args=(project,), daemon=True).start()
    build_server(project).run()


def _index_quietly(project: Project) -> None:
    with contextlib.suppress(CodeIntelError, OSError):
        project.index()


def _in_thread(tool: Callable[..., str]) -> Callable[..., Awaitable[str]]:
    @functools.wraps(tool)
    async def call(**arguments: Any) -> str:
        try:
            # Abandoned, so that a long first index does not keep the server alive after its client.
            return await to_thread.run_sync(functools.partial(tool, **arguments), abandon_on_cancel=True)
        except (CodeIntelError, OSError) as error:
            raise _refusal(str(error)) from None

    return call


def _refusal(message: str) -> ToolError:
    return ToolError(clip("\n".join(map(neutralise, message.split("\n"))), DEFAULT_BUDGET))
