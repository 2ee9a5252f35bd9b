"""Finds the strings that may be SQL. Most files have none, and load nothing more."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from codeintel.resources.data.findings import Query
from codeintel.resources.findings import Finding
from codeintel.resources.sites import whole_string

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

# Only a file in which this is found is parsed, so it takes more than the first word.
_STATEMENT = rb"""(?=[SIUDCAWRMTFELBPsiudcawrmtelbp])((?i:
    select(?:[\s*(]|/\*|\\?["`\[]\w)[^;]{0,4000}?(?:\b|\\n)from\b
  | (?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\b
  | delete\s+(?:[\w.*,()]+\s+){0,4}?(?:from|where)\b
  | (?:insert|merge)\s[^;]{1,400}?\b(?:values|select|using)\b
  | update(?:\s|\\?["`\[]\w)[^;]{1,200}?\bset\b
  | (?:create|alter|drop|rename)\s+(?:\w+\s+){0,3}(?:table|view)\s
  | with\s+(?:recursive\s+)?\w+\s*(?:\([^)]*\)\s*)?as\s*(?:materialized\s*)?\(
  | truncate\s+(?:table\s | only\s | [\w., ]+(?:;|\s(?:cascade|restart)\b) | (?:[\w.]|,\ ?)*["'`\\{$%\#])
  | copy\s*\(\s*(?:select|with)\s | copy\s[^;]{1,2000}?\b(?:from|to)\s+(?:std(?:in|out)\b|program\s|\\?')
  | load\s+data\s+(?:\w+\s+){0,2}infile\s | bulk\s+insert\s+\S+\s+from\s | explain\s*\(
  | (?:prepare|declare)\s[^;]{1,200}?\b(?:as|for)\s+(?:select|insert|update|delete|with)\s
) | WHERE\s | FROM\s | TRUNCATE\s | EXPLAIN\ ANALY[SZ]E\s)"""
# A clause or a condition, for a query that is put together elsewhere in the file.
_FRAGMENT = rb"""((?i:(?:select|where|and|or|set|having|(?:order|group)\s+by|(?:(?:left|inner)\s+)?join)\s
  | [\w.]+\s*(?:[=<>]|!=|\s(?:not\s+)?(?:in|i?like)\b)[=>\s(]*(?:any\s*\()?(?:\?|\$[\d%"`]|:\w)
  | [\w.]+\s+is\s+(?:not\s+)?(?:null|true|false) | \w+\.\w+\s*(?:[=<>]|!=|@[@>])))"""
_WITH_HEREDOCS = ("ruby", "php")


def in_strings(file: SourceFile, others: Container[Node] = ()) -> Iterator[Finding]:
    """The `others` are strings in some language that only looks like SQL."""
    found: dict[Node, list[Finding]] = {}
    for start in (_STATEMENT, _FRAGMENT) if file.syntax.forms else ():
        for node, string in _strings(file, start).items():
            if node not in others and node not in found:
                from codeintel.resources.data.sql import in_string

                found[node] = list(in_string(string))
        queries = (each for findings in found.values() for each in findings if isinstance(each, Query))
        if not any(query.statement.tables for query in queries):
            break
    return chain.from_iterable(found.values())


def _strings(file: SourceFile, start: bytes) -> dict[Node, Expression]:
    pattern = _at_start_of_string(start, file.language.name in _WITH_HEREDOCS)
    leaves = (file.covering(found.start(1), found.start(1) + 1) for found in pattern.finditer(file.data))
    return {node: file.expression(node) for leaf in leaves if (node := whole_string(file, leaf))}


@cache
def _at_start_of_string(start: bytes, has_heredocs: bool) -> re.Pattern[bytes]:
    opener = rb"""["'`;\n]""" if has_heredocs else rb"""["'`;]"""
    return re.compile(rb"%b(?:[\s(]|\\n|--[^\n]*\n|/\*[^*]*\*/)*+(?=%b)" % (opener, start), re.X)
