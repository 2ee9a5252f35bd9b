"""Environment variables in Go."""

from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description

DESCRIPTION = Description(
    (Calls("Getenv LookupEnv", READS_VARIABLE), Calls("Setenv Unsetenv", SETS_VARIABLE))
)
