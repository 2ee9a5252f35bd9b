"""How ORMs make the names of tables and columns. Plurals follow Rails, whose rules the others copied."""

import re

_UNCOUNTABLE = re.compile(
    r"(?:^|_)(?:equipment|information|rice|money|species|series|fish|sheep|jeans|police|news|feedback|(?:meta)?data"
    r"|media)$"
)
# The endings of a singular and its plural. The first that fits is taken, and the last pair fits any word.
_PAIRS = """person:people human:humans man:men child:children move:moves movie:movies cookie:cookies
    cache:caches quiz:quizzes mouse:mice matrix:matrices vertex:vertices index:indices alias:aliases
    status:statuses bus:buses analysis:analyses basis:bases diagnosis:diagnoses thesis:theses datum:data
    medium:media tomato:tomatoes hero:heroes life:lives wife:wives knife:knives lf:lves ss:sses sh:shes
    ch:ches x:xes ay:ays ey:eys oy:oys uy:uys y:ies s:s :s"""
_ENDINGS = [pair.split(":") for pair in _PAIRS.split()]


def snake_case(name: str) -> str:
    """`HTTPRequestLog` gives `http_request_log`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def plural(name: str) -> str:
    """Of the last word of a name in lower case."""
    if _UNCOUNTABLE.search(name):
        return name
    return next(name.removesuffix(one) + many for one, many in _ENDINGS if name.endswith(one))


def singular(name: str) -> str:
    if _UNCOUNTABLE.search(name) or name.endswith(("ss", "us")):
        return name
    endings = (pair for pair in _ENDINGS if pair[0] not in ("s", "basis"))  # not `databasis`
    return next((name.removesuffix(many) + one for one, many in endings if name.endswith(many)), name)
