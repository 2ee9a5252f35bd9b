"""Whether a file that is not code says something else, or only looks different."""

import posixpath
import re
from typing import Final

_HASH, _SLASHES, _BLOCK = rb"(?<!\S)#.*", rb"(?<!\S)//.*", rb"/\*(?s:.*?)\*/"
# By extension, or by name where there is none.
_COMMENTS: Final = {
    extension: b"|".join(patterns)
    for extensions, *patterns in (
        ("sql", rb"--.*", _BLOCK),
        ("yaml yml toml sh bash env conf cfg properties graphql gql dockerfile makefile mk py rb", _HASH),
        ("ini", _HASH, rb"(?<!\S);.*"),
        ("tf hcl", _HASH, _SLASHES, _BLOCK),
        ("proto prisma jsonc json5 scss less gradle thrift", _SLASHES, _BLOCK),
        ("js jsx ts tsx go java kt cs rs c h cc cpp hpp php", _SLASHES, _BLOCK),
        ("css", _BLOCK),
        ("xml html htm md svg xsd csproj vue svelte", rb"<!--(?s:.*?)-->"),
    )
    for extension in str(extensions).split()
}
_INDENTED: Final = ("yaml", "yml", "py", "makefile", "mk")
_WORD: Final = rb""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\w+|\S"""


def says_the_same(path: str, before: bytes | None, after: bytes | None) -> bool:
    kind = posixpath.basename(path).rpartition(".")[2].lower()
    if b"\0" in (before or b"") + (after or b""):
        return before == after
    comment = _COMMENTS.get(kind, rb"(?!)")
    indent = rb"^[ \t]+(?=[^\s#])|" if kind in _INDENTED else b""
    pattern = re.compile(b"(?:%b)|(%b%b)" % (comment, indent, _WORD), re.MULTILINE)
    old, new = ([word for word in pattern.findall(side or b"") if word] for side in (before, after))
    return old == new
