"""Ids never depend on an entry's position."""

import hashlib
import secrets
import unicodedata
from typing import Final

from codeintel_knowledge.model import PREFIXES

_ALPHABET: Final = "0123456789abcdefghjkmnpqrstvwxyz"
_LENGTH: Final = 6


def random_id(lesson_type: str) -> str:
    return _format(lesson_type, secrets.token_bytes(_LENGTH))


def derived_id(lesson_type: str, *texts: str) -> str:
    """The same for the same texts, whatever their letter case and spacing."""
    folded = "\0".join(map(fold, texts))
    return _format(lesson_type, hashlib.sha256(folded.encode(errors="replace")).digest()[:_LENGTH])


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _format(lesson_type: str, entropy: bytes) -> str:
    return f"{PREFIXES[lesson_type]}-{''.join(_ALPHABET[byte % len(_ALPHABET)] for byte in entropy)}"
