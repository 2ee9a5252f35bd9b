"""Environment variables in Ruby."""

from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Reads

DESCRIPTION = Description(
    (
        Reads("ENV", READS_VARIABLE.member),
        Calls(r"fetch key\? has_key\? include\?", READS_VARIABLE, receiver="^(::)?ENV$", mentions="ENV."),
        Calls("delete store", SETS_VARIABLE, receiver="^(::)?ENV$", mentions="ENV."),
    )
)
