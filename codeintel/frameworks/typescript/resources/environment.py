"""Environment variables in Node, Vite, Bun and Deno."""

from codeintel.resources.keys.rules import READS_VARIABLE, SETS_VARIABLE
from codeintel.resources.rules import Calls, Description, Reads

DESCRIPTION = Description(
    (
        Reads(
            "env",
            READS_VARIABLE.member,
            of="*process.env $env/dynamic/*",
            receiver=r"(\bprocess|^import\.meta|^Bun)$",
            mentions="process import.meta.env Bun.env $env/",
        ),
        Calls("get has", READS_VARIABLE, receiver=r"^Deno\.env$", mentions="Deno.env"),
        Calls("stubEnv", SETS_VARIABLE),
    )
)
