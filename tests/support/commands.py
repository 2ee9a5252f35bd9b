"""Starting the command in a process of its own."""

import sys

CODEINTEL = [sys.executable, "-Pc", "import sys; from codeintel_cli.launch import script; sys.exit(script())"]
