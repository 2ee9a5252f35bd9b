"""Kotlin's API is as Java's, but public by default, and closed to overriding unless it says `open`."""

from codeintel.languages.api import NEVER
from codeintel.languages.java.api import JavaApi
from codeintel.languages.words import words


class KotlinApi(JavaApi):
    internal_paths = r"(^|/)(internal|buildSrc)/|\.kts$"
    has_raw_types = False
    type_place = "colon"
    modifiers = words("public protected private internal override open final val var noinline crossinline")
    restricting = ("sealed", "protected", "suspend")
    permitting = ("open", "var", "data", "operator", "infix", "const", "suspend")
    top_types = words("Any")
    made_from_fields = NEVER


RULES = KotlinApi()
