"""The digest that the index keeps of each file."""

import hashlib


def digest_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]
