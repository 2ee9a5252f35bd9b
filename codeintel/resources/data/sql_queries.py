"""Turns a query into the tables and columns that it names."""

import functools
import re

from codeintel.resources.data.findings import Column, Statement
from codeintel.resources.data.sql_text import NAME, plain_name, without_comments

MAX_PARSED = 20_000  # characters: a longer statement is generated data, and slow to parse
# They stand for placeholders and holes, since a name parses wherever a value or a name may be.
VALUE, PIECE = "_value_", "_piece_"

_LITERAL = re.compile(r"'\w*'|(?<![\w$])\d+\b")
_VALUE = re.compile(
    r"\?\d*(?![|&])|\$\w+|(?<![:\w\])]):\w+|(?<![\w@])@\w+|%\(\w+\)s|\{\{[^{}]*\}\}|#?\{\w+:[^{}]+\}|#\{[^{}]*\}"
)
_PIECE = re.compile(r"\0|(?<!%)%(?:\[\d\]|\d\$)?[sdvq]|\$?\{[\w.]*\}")
# After an operand, a piece can only be a whole clause, such as a join or more conditions.
_CLAUSES = re.compile(rf"""(?P<before>\w+|[)'"`\]])(?:\s+{PIECE}(?![\w.(]))+""")
_BEFORE_OPERAND = re.compile(
    "select|distinct|from|join|into|update|set|where|on|and|or|not|by|having|limit|offset|in|is|i?like|between"
    "|case|when|then|else|as|values|returning|interval|zone|top|using|table|with|all|escape|regexp|collate",
    re.I,
)
_SOURCE = re.compile(
    rf'\b(?:from|join|into|update|using|truncate)(?:\s+|(?=["`\[]\w))({NAME})(?=(?:\s+as)?\s+(\w+)|)', re.I
)
# The tables in which a database describes itself.
_CATALOGUE = re.compile(
    r"""(?:information_schema|sys)\. | pg_ | sqlite_ | dba_ | v\$
      | (?:spatial_ref_sys|geo(?:metry|graphy)_columns)$
      | (?:user|all)_(?:tables|m?views|constraints|indexes|sequences|triggers|(?:tab|cons|ind|sdo)_\w+)$""",
    re.X,
)


def read_query(sql: str) -> Statement:
    """`sql` is one of `statements_in`. What does not parse gives the names that it plainly holds."""
    return _read(_LITERAL.sub(lambda found: "''" if "'" in found[0] else "0", sql[: MAX_PARSED + 1]))


@functools.lru_cache(maxsize=256)  # without their literals, the rows of seed data are one statement
def _read(sql: str) -> Statement:
    sql = with_stand_ins(sql)
    if any(_CATALOGUE.match(name.lower().replace('"', "")) for name, _ in _SOURCE.findall(sql)):
        return Statement(())
    if not any(table for _, table in _sources(sql)) or len(sql) > MAX_PARSED:
        return plain_names(sql)
    from codeintel.resources.data.sql_trees import parse

    whole = without_computed_clauses(sql)
    parsed = parse(whole, VALUE, PIECE)
    return plain_names(sql) if parsed is None else parsed if whole == sql else parsed._replace(computed=True)


def with_stand_ins(sql: str) -> str:
    """With VALUE for each placeholder, and PIECE for each computed part."""
    # What follows `FROM orders` is more likely a clause than the rest of the name, as it is after `log_`.
    sql = re.sub(r"(?<=[a-zA-Z\d])\0", " \0", sql)
    return _PIECE.sub(PIECE, _VALUE.sub(VALUE, sql)).replace("%%", "%")


def without_computed_clauses(sql: str) -> str:
    return _CLAUSES.sub(_without_clauses, sql)


def _without_clauses(found: re.Match[str]) -> str:
    before = found["before"]
    return f"{before} {PIECE}" if _BEFORE_OPERAND.fullmatch(before) else before


def _is_reserved(word: str) -> bool:
    return word in (VALUE, PIECE) or bool(_BEFORE_OPERAND.fullmatch(word))


def read_fragment(sql: str) -> Statement:
    """A clause. Its columns have no tables, which the code round it names, but keep any alias: `o.total`."""
    sql = without_comments(sql).lower()
    found = re.findall(r"(?<![\w:%$@.])(?:\w+\.)?[a-z_]\w*\b(?![.(])", re.sub(r'["`]', "", sql))
    words = dict.fromkeys(word for word in found if not _is_reserved(word))
    joined = map(plain_name, re.findall(rf"\b(?:join|from)\s+({NAME})", sql))
    return Statement(tuple(filter(None, joined)), (), tuple(Column(word, ()) for word in words))


def _sources(sql: str) -> set[tuple[str, str]]:
    """Each table, with any alias first."""
    found = {(alias.lower(), plain_name(name)) for name, alias in _SOURCE.findall(sql) if PIECE not in name}
    return {source for source in found if source[1] not in (VALUE, "dual")}


def plain_names(sql: str) -> Statement:
    """Takes each word for a column of whichever table has it."""
    sources = _sources(sql)
    tables = tuple(sorted({table for _, table in sources if table}))
    columns = {Column("*", (table,)) for table in tables if re.search(r"(?i)(?:select|,|\.)\s*\*", sql)}
    for prefix, word in re.findall(
        r"(?:(\w+)\.)?([a-z_]\w*)\b(?![.(])", re.sub(r'["`\[\]]', "", sql.lower())
    ):
        owners = [table for alias, table in sources if prefix and prefix in (alias, table)] or tables
        columns.update(Column(word, (table,)) for table in owners if not _is_reserved(word))
    written = (
        _SOURCE.search(sql) if re.match("(?i)insert|update|delete|replace|merge|truncate", sql) else None
    )
    return Statement(
        tables, (plain_name(written[1]),) if written else (), tuple(sorted(columns)), computed=True
    )
