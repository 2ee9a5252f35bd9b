"""Environment variables in C and C++, and in Qt and GLib."""

from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description

DESCRIPTION = Description(
    (
        Calls(r"\w*getenv qEnvironmentVariable\w*", READS_VARIABLE, mentions="getenv qEnvironment"),
        Calls("setenv unsetenv qputenv qunsetenv g_setenv", SETS_VARIABLE, mentions="setenv qputenv"),
    )
)
