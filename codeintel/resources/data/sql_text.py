"""Tells SQL from prose, and cuts a script into statements. This is cheap enough to try on any string."""

import re
from collections.abc import Callable, Iterator

# One part of a name, bare or quoted in any dialect's way. It may hold holes and placeholders.
_PART = r'(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|\'\w+\'|[\w\0$%{}#@]+)'
NAME = rf"{_PART}(?:\.{_PART})*"

_QUERY = re.compile(
    rf"""[\s(]*(?:
        select\b.*?\bfrom\s*[\w\0"`\[(%{{]
      | (?:insert|replace)\s+(?:\w+\s+){{0,2}}into\s+{NAME}
            \s*(?:[(\0%{{]|(?:values?|select|set|default|with|as|table|output|overriding)\b)
      | update\s+(?:or\s+\w+\s+)?{NAME}(?:\s+(?:as\s+)?\w+)?
            (?:\s*\bset\s+(?:{NAME}\s*=|[(\0%{{]|$)|.*\bjoin\b.*\bset\b|\s*,.*\bset\s+{NAME}\s*=)
      | delete\s+(?:\w+(?:\s*,\s*\w+)*\s+)?from\s+{NAME}(?:\s+(?:as\s+)?\w+)??
            \s*(?:$|[\0%{{]|(?:where|using|returning|limit|order\s+by|output)\b|.*\bjoin\b)
      | with\s+(?:recursive\s+)?{NAME}\s*(?:\([^)]*\)\s*)?as\s*(?:not\s+)?(?:materialized\s*)?\(
            [\s(]*(?:select|insert|update|delete|values|with|[\0%{{])
      | merge\s+into\s.*\busing\b
      | truncate\s+(?:table\s+{NAME}|(?:only\s+)?{NAME}\s*(?:$|,|cascade|restart))
    )""",
    re.I | re.S | re.X,
)
_DEFINITION = re.compile(r"(?:create|alter|drop|rename)\s+(?:\w+\s+){0,3}?(?:table|view)\s", re.I)
# These are SQL only where they are run: a label such as `Delete from cart`, and CSS such as `truncate block`.
_LABEL = re.compile(r"[A-Z][a-z]+ [^=*(_]*$")
_CSS = re.compile(r"\s*truncate\s+(?!table\s|only\s)(?:[\w\0.%{}]|, ?)+\s*")
# A sentence puts an article before its noun, or ends with a stop.
_PROSE = re.compile(
    r"\b(?:from|into|table) (?:the|an?|your|my|our|this|these|which) (?!where|as|join)[a-z]"
    r"|^[^=]*[a-z][.!:]$"
)
_FRAGMENT = re.compile(
    r"""[\s(\0]*(?: (?:SELECT|FROM|WHERE|AND|OR|HAVING|SET)\s | (?i:(?:order|group)\s+by\s
      | (?:\w+\s+){0,2}join\s.*\b(?:on|using)\b
      | (?:\w+[\s(]+){0,2}[\w.\0"`]+\)?\s*
        (?:[=<>!@]|\s(?:not\s+)?(?:in\s*[(\0]|i?like\s|is\s+(?:not\s+)?(?:null|true|false)))
    ))""",
    re.S | re.X,
)
_NOT_CODE = r"""
    (?P<quoted>"[^"\n]*"|`[^`\n]*`|'\w+'(?!'))
  | (?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|^[ \t]*\#[ #][^\n]*)
  | (?P<end>^GO[ \t\r]*$)
  | (?P<opener>\b(?:as|do)\s*)?\$(?P<tag>[a-z_]*)\$(?P<body>.*?)\$(?P=tag)\$
  | '(?:%s|'')*+'
"""
_STANDARD = re.compile(_NOT_CODE % r"[^']", re.I | re.S | re.M | re.X)
_MYSQL = re.compile(_NOT_CODE % r"[^'\\]|\\.", re.I | re.S | re.M | re.X)
# What comes before a statement in the body of a trigger, a procedure or a DO block.
_CONTROL = re.compile(
    r"\s*(?:(?:create\s[\w\s=@`]{0,40}?(?:trigger|procedure)\b.*?\bbegin|begin|else|return\s+query"
    r"|explain(?:\s+analy[sz]e|\s*\([\w\s,]*\))?|prepare\s+\w+\s*(?:\([^)]*\)\s*)?as"
    r"|declare\s+\w+\s+(?:\w+\s+){0,4}?cursor\s+(?:\w+\s+){0,3}?for"
    r"|(?:if|elsif|exception)\b.*?\bthen|(?:for|while)\b.*?\bloop)\s+)*",
    re.I | re.S,
)
_COPY = rf"copy\s+({NAME})\s*(?:\(([^)]*)\)\s*)?"
_ALTER = rf"alter\s+table\s+({NAME})\s+"
_FILE = r"\s+(?:std(?:in|out)\b|program\s|['\0%{]).*"
# Rarer ways to read or write rows, each with the usual way to do the same.
_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r'(update|(?:insert|replace)\s+into|delete\s+from)(?=["`\[]\w)', r"\1 "),
    (rf"{_ALTER}delete\s+(?=where\b)", r"DELETE FROM \1 "),
    (rf"{_ALTER}update\s+", r"UPDATE \1 SET "),
    (rf"{_ALTER}(?:drop|truncate|detach|exchange|replace)\s+partition\s.*", r"DELETE FROM \1"),
    (rf"copy\s*\((.*)\)\s*to{_FILE}", r"\1"),
    (rf"{_COPY}\bto{_FILE}", lambda found: f"SELECT {found[2] or '*'} FROM {found[1]}"),
    (rf"{_COPY}\bfrom{_FILE}", lambda found: _insert(found[1], found[2])),
    (
        rf"(?:load\s+data\s.*?\binto\s+table|bulk\s+insert(?=\s+\S+\s+from\s))\s+({NAME}).*",
        lambda found: _insert(found[1]),
    ),
    (r"(update|delete)\s+(?:(?:low_priority|quick|ignore|top\s*\([^)]*\)(?:\s+percent)?)\s+)+", r"\1 "),
    (r"delete\s+(?:\w+(?:\.\*)?[\s,]+)+?(?=from\b)", lambda found: found[0].replace(".*", "")),
    (rf"delete\s+(?!from\b)(?={NAME}\s+where\s+{NAME}\s*(?:[=<>]|in\s*\())", "DELETE FROM "),
    (
        rf"insert\s+(?!into\b)(?={NAME}\s*(?:(?:\([^)]*\)\s*)?values\s*\(|\([^)]*\)\s*select\s))",
        "INSERT INTO ",
    ),
    (r"merge\s+(?!into\b)(?=.*\busing\b.*\bmatched\b)", "MERGE INTO "),
]


def statements_in(script: str, is_run: bool = False) -> Iterator[tuple[int, str]]:
    """Each query or definition, `without_comments`, and the number of lines before it."""
    if not is_run and _CSS.fullmatch(script):
        return
    line = 0
    for piece in without_comments(script).split(";"):
        control = _CONTROL.match(piece)
        start = control.end() if control else 0
        sql = _respelled(written := piece[start:].rstrip())
        is_sql = is_definition(sql) or _QUERY.match(sql)
        if is_sql and not _PROSE.search(written) and (is_run or not _LABEL.match(written)):
            yield line + piece.count("\n", 0, start), sql
        line += piece.count("\n")


def _respelled(sql: str) -> str:
    for rare, usual in _RESPELLINGS:
        sql = re.sub(f"(?is)^{rare}", usual, sql) if re.match(f"(?is){rare}", sql) else sql
    return sql


def _insert(table: str, columns: str | None = None) -> str:
    values = ", ".join("?" * ((columns or "").count(",") + 1))
    return f"INSERT INTO {table} {f'({columns}) ' if columns else ''}VALUES ({values})"


def is_definition(sql: str) -> bool:
    return bool(_DEFINITION.match(sql))


def is_fragment(text: str) -> bool:
    """Whether a text that starts like a clause or a condition goes on like one."""
    return bool(_FRAGMENT.match(text))


def without_comments(script: str) -> str:
    """Keeps the lines where they are, and empties the strings, so that neither can be taken for code."""

    def replace(found: re.Match[str]) -> str:
        if found["quoted"]:
            return found[0]
        if found["opener"]:
            return f"{found['opener']};{without_comments(found['body'])};"
        return (" " if found["comment"] else ";" if found["end"] else "''") + "\n" * found[0].count("\n")

    return (_MYSQL if "`" in script else _STANDARD).sub(replace, script)


def plain_name(written: str) -> str:
    """In lower case, without quotes or a schema. Empty if any of it is computed."""
    name = written.rpartition(".")[2].strip("\"`[]'").lower()
    return "" if re.search(r"[\0%{}#@]|^\$", name) else name
