"""Reading .knowledge-graph.yaml."""

from typing import Final

import yaml

from codeintel_knowledge.anchors import clean_anchor
from codeintel_knowledge.dates import read_date
from codeintel_knowledge.fields import field_name
from codeintel_knowledge.model import PREDICATES, Contents, KnowledgeError, Problem, Relation
from codeintel_knowledge.prose import one_line

_MAX_DEPTH: Final = 20  # the format needs three


def read_relations(path: str, text: str) -> Contents:
    """Works on YAML's nodes: they know their lines, and no object is built from the file's say-so."""
    try:
        if problem := _too_intricate(path, text):
            return Contents([], [], [problem])
        document = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        return Contents([], [], [Problem(path, mark.line + 1 if mark else 1, f"invalid YAML: {cause}")])
    rows = _mapping(document).get("relations") if isinstance(document, yaml.MappingNode) else document
    if rows is None or rows.value in ("", "null", "~"):
        return Contents([], [], [])
    if not isinstance(document, yaml.MappingNode) or not isinstance(rows, yaml.SequenceNode):
        return Contents([], [], [Problem(path, 1, "expected `relations:` and a list of {s, p, o}")])
    contents = Contents([], [], [])
    for row in rows.value:
        try:
            contents.relations.append(_read_row(row))
        except (ValueError, KnowledgeError) as error:
            contents.problems.append(Problem(path, row.start_mark.line + 1, str(error)))
    return contents


def _too_intricate(path: str, text: str) -> Problem | None:
    """An alias is allowed only for one value, as YAML writers use for a repeated date."""
    depth, scalars = 0, set()
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.ScalarEvent) and len(event.value) < 1000:
            scalars.add(event.anchor)
        elif isinstance(event, yaml.AliasEvent) and event.anchor not in scalars:
            return Problem(path, line, "a YAML alias may stand only for one short value; write this one out")
        elif depth > _MAX_DEPTH:
            return Problem(path, line, f"this is nested more than {_MAX_DEPTH} deep")
    return None


def _mapping(node: yaml.Node) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value.lower(): value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _read_row(row: yaml.Node) -> Relation:
    texts = {key: _text(node) for key, node in _mapping(row).items() if isinstance(node.value, str)}
    subject, predicate, target, expires = (texts.get(key, "") for key in "spoe")
    if not (subject and predicate and target):
        raise ValueError("a relation needs `s`, `p` and `o`")
    if (predicate := field_name(predicate)) not in PREDICATES:
        raise ValueError(f"unknown predicate `{predicate}`; use one of: {', '.join(PREDICATES)}")
    if expires.lower() in ("", "null", "~", "none", "false"):
        expires = ""
    else:
        expires = "0001-01-01" if expires.lower() == "true" else read_date(expires)
    target = clean_anchor(target) if predicate == "applies_to" else target
    return Relation(subject, predicate, target, expires, row.start_mark.line + 1)


def _text(node: yaml.Node) -> str:
    """A YAML escape can stand for half a character, which nothing can store."""
    return one_line(node.value).encode(errors="replace").decode()
