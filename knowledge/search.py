"""Full-text search. Chinese and Japanese have no spaces, so each of their characters is indexed as a word."""

import re
import sqlite3
import unicodedata
from typing import Final

from codeintel_knowledge.model import Lesson

_UNSPACED: Final = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f]"
_GAP: Final = "\u200b"  # parts words for the tokenizer, and is easy to take out of a snippet
_MAX_TERMS: Final = 64


def columns(lesson: Lesson) -> tuple[str, str, str]:
    tags = " ".join([lesson.id, *(link.object for link in lesson.links)])
    body = f"{lesson.body} {lesson.rationale}".strip()
    humps = [word for word in f"{lesson.title} {body} {tags}".split() if word[1:] != word[1:].lower()]
    tags += " " + re.sub(r"(?=[A-Z][a-z])", " ", " ".join(humps))
    return _parted(lesson.title), _parted(body), _parted(tags)


def match(connection: sqlite3.Connection, text: str, *, any_word: bool) -> list[tuple[str, float, str]]:
    """(id, relevance, snippet), best first. The text is only ever words: it has no operators."""
    text = text.encode(errors="replace").decode()
    words = [re.findall(r"[^\W_]+", _parted(word)) for word in text.split()]
    if any_word:  # a run of Chinese may be several words, so look for each pair of characters
        words = [
            word[start : start + 2] if unspaced else word
            for word in words
            for unspaced in [bool(word and re.match(_UNSPACED, word[-1]))]
            for start in range(max(len(word) - 1, 1) if unspaced else 1)
        ]
    terms = [f'"{" ".join(word)}"' + "*" * (len(word[-1]) > 2) for word in words if word][:_MAX_TERMS]
    if not terms:
        return []
    query = """
        SELECT l.id, -bm25(words, 4, 1, 1), snippet(words, 1, '', '', '…', 24)
        FROM words JOIN lessons l ON l.row = words.rowid WHERE words MATCH ? AND l.id IS NOT NULL"""
    rows = connection.execute(query, ((" OR " if any_word else " ").join(terms),))
    found = [
        (name, relevance, " ".join(snippet.replace(_GAP, "").split())) for name, relevance, snippet in rows
    ]
    return sorted(found, key=lambda hit: (-hit[1], hit[0]))


def similarity(first: str, second: str) -> float:
    """The share of words that two texts have in common."""
    ours, theirs = (
        {word[:6] for word in re.findall(r"\w+", _parted(text).casefold())} for text in (first, second)
    )
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _parted(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(_UNSPACED, rf"{_GAP}\g<0>{_GAP}", unicodedata.normalize("NFC", text))
