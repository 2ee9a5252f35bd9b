"""Environment variables in Java and Kotlin."""

from codeintel.resources.keys.rules import READS_VARIABLE
from codeintel.resources.rules import Calls, Description

DESCRIPTION = Description(
    (
        Calls("getenv environmentVariable", READS_VARIABLE),
        Calls("getenv", READS_VARIABLE.member),
        Calls("get getOrDefault containsKey", READS_VARIABLE, receiver=r"getenv\(\)$", mentions="getenv()."),
    )
)
