"""The digest that the index keeps of each file."""


def digest_of(content: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(content).digest()[:16]
