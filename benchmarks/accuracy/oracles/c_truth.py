"""Call facts from libclang, as JSON lines. In the project's root: c_truth.py FILE.c... -- FLAGS..."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from clang import cindex  # type: ignore[import-not-found]


def emit(**fact: object) -> None:
    print(json.dumps(fact))


def inside(cursor: cindex.Cursor) -> str | None:
    name = cursor.location.file and os.path.normpath(cursor.location.file.name)
    return name if name and not os.path.isabs(name) else None


def main() -> None:
    split = sys.argv.index("--")
    files, flags = sys.argv[1:split], sys.argv[split + 1 :]
    builtin = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    generated = tempfile.TemporaryDirectory()  # stands in for the headers that a configure step writes
    for template in Path().rglob("*.h.in"):
        text = re.sub(r"@\w*inline@", "inline", template.read_text())
        (Path(generated.name) / template.stem).write_text(re.sub(r"@\w+@", "1", text))
    flags += ["-isystem", builtin, "-I", generated.name]
    units = [
        cindex.Index.create().parse(f, flags, options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        for f in files
    ]
    print(sum(d.severity > 2 for unit in units for d in unit.diagnostics), "errors", file=sys.stderr)

    texts: dict[str, list[str]] = {}
    exported: dict[str, str] = {}
    bodies: list[tuple[str, str, cindex.Cursor]] = []  # owner, path, and a function or a variable
    names: set[str] = set()
    for cursor in (c for unit in units for c in unit.cursor.get_children()):
        path = inside(cursor)
        if not path:
            continue
        if path not in texts:
            texts[path] = Path(path).read_text(errors="replace").split("\n")
            emit(t="def", key=path, path=path, name="", kind="module", line=1, spans=[[1, len(texts[path])]])
        macro = cursor.kind == cindex.CursorKind.MACRO_DEFINITION
        if macro or (cursor.kind == cindex.CursorKind.FUNCTION_DECL and cursor.is_definition()):
            key = f"{path}:{cursor.spelling}:{macro}"
            emit(
                t="def",
                key=key,
                path=path,
                name=cursor.spelling,
                kind="function",
                parent=path,
                flags="m" * macro,
                line=cursor.location.line,
                spans=[[cursor.extent.start.line, cursor.extent.end.line]],
            )
            if not macro:
                bodies.append((key, path, cursor))
                names.add(cursor.spelling)
                if cursor.linkage == cindex.LinkageKind.EXTERNAL:
                    exported[cursor.spelling] = key
        elif cursor.kind == cindex.CursorKind.VAR_DECL:
            bodies.append((path, path, cursor))

    def target(cursor: cindex.Cursor) -> str | None:
        function = cursor.referenced
        if function is None or function.kind != cindex.CursorKind.FUNCTION_DECL:
            return None
        body = function.get_definition()
        return f"{inside(body)}:{body.spelling}:False" if body else exported.get(function.spelling)

    # A header's definitions come once for each unit that includes it.
    for owner, path, function in {(body[0], body[2].spelling): body for body in bodies}.values():
        lines = texts[path][function.location.line - 1 : function.extent.end.line]
        written = set(re.findall(r"(\w+)\)?\s*\(", "\n".join(lines).partition("{")[2]))
        compiled = set()
        for cursor in function.walk_preorder():
            if cursor.kind == cindex.CursorKind.CALL_EXPR:
                compiled.add(cursor.spelling)
                how = "direct" if cursor.spelling in written else "macro"
            elif cursor.kind == cindex.CursorKind.DECL_REF_EXPR:
                how = "reference"
            else:
                continue
            if target(cursor):
                emit(t="call", source=owner, targets=[target(cursor)], line=cursor.location.line, how=how)
        for name in (written - compiled) & names:  # behind an #if that was off, or dropped by a macro
            emit(t="mute", source=owner, name=name)


if __name__ == "__main__":
    main()
