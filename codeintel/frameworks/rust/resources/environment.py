"""Environment variables in Rust."""

from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description

DESCRIPTION = Description(
    (
        Calls("var var_os", READS_VARIABLE, of="std.env.*", receiver=r"\b(env|dotenvy?)$", mentions="env"),
        Calls("env option_env", READS_VARIABLE, receiver="^$", mentions="env!"),
        Calls("set_var remove_var", SETS_VARIABLE),
    )
)
