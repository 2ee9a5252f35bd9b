"""Call facts for one crate, as JSON lines. In a scratch copy of the crate: rust_truth.py FEATURE...

rust-analyzer's LSIF dump says what every name refers to; a syntax tree only supplies spans and call syntax.
RUST_SRC_PATH must name the standard library's source folder.
"""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import tree_sitter
import tree_sitter_rust

TYPES = ("struct_item", "enum_item", "trait_item", "union_item")
FUNCTIONS = ("function_item", "function_signature_item")

Place = tuple[str, int, int]  # path, row, column


def emit(**fact: object) -> None:
    print(json.dumps(fact))


def resolutions() -> dict[Place, Place | None]:
    """For each name, where it is defined; None if outside the crate."""
    package = tomllib.loads(Path("Cargo.toml").read_text())["package"]
    crate = {
        "root_module": "src/lib.rs",
        "edition": package.get("edition", "2015"),
        "deps": [],
        "is_workspace_member": True,
        "cfg": ["test", *(f'feature="{name}"' for name in sys.argv[1:])],
    }
    Path("Cargo.toml").unlink()  # described below instead, so that no dependency is needed
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    library, names = os.environ["RUST_SRC_PATH"], ["core", "alloc", "std"]
    standard = [
        {
            "display_name": name,
            "root_module": f"{library}/{name}/src/lib.rs",
            "edition": "2024",
            "is_workspace_member": False,
            "deps": [{"crate": i, "name": names[i]} for i in range(n)],
        }
        for n, name in enumerate(names)
    ]
    project = {
        "sysroot": sysroot,
        "sysroot_src": library,
        "sysroot_project": {"crates": standard},
        "crates": [crate],
    }
    Path("rust-project.json").write_text(json.dumps(project))
    dump = subprocess.run(
        ["rust-analyzer", "lsif", "."],
        check=True,
        stdout=subprocess.PIPE,
        env=dict(os.environ, CARGO_NET_OFFLINE="true"),
    ).stdout
    items = [json.loads(line) for line in dump.splitlines() if line.startswith(b"{")]
    by_id = {item["id"]: item for item in items}
    links = {
        label: {
            i["outV"]: i.get("inV") or i["inVs"] for i in items if i["label"] == label and i["type"] == "edge"
        }
        for label in ("next", "textDocument/definition", "item")
    }
    where, here = {}, Path.cwd().as_uri() + "/"
    for item in items:
        uri = by_id[item["outV"]].get("uri", "") if item["label"] == "contains" else ""
        for id in item["inVs"] if uri.startswith(here) else ():
            where[id] = uri[len(here) :], by_id[id]["start"]["line"], by_id[id]["start"]["character"]
    return {
        place: where.get(links["item"].get(links["textDocument/definition"].get(links["next"][id]), [0])[0])
        for id, place in where.items()
        if id in links["next"]
    }


def is_called(name: Any) -> bool:
    if name.parent.type == "token_tree":  # inside a macro's arguments
        after = name.next_sibling
        return after is not None and after.type == "token_tree" and after.text.startswith(b"(")
    node = name
    for kinds, field in (
        (("scoped_identifier",), "name"),
        (("field_expression",), "field"),
        (("generic_function",), "function"),
    ):
        if node.parent.type in kinds and node.parent.child_by_field_name(field) == node:
            node = node.parent
    return bool(node.parent.type == "call_expression" and node.parent.child_by_field_name("function") == node)


def main() -> None:
    resolved = resolutions()
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
    functions: set[str] = set()
    members: dict[tuple[str, bytes], str] = {}
    implemented: list[tuple[str, str, bytes]] = []
    uses: list[tuple[str, Place, str, bool]] = []

    def place(node: Any) -> Place:
        row, column = node.start_point
        return path, row, len(lines[row][:column].decode().encode("utf-16-le")) // 2

    def visit(node: Any, owner: str, holder: tuple[str, str] | None) -> None:
        name = node.child_by_field_name("name")
        if node.type in (*TYPES, *FUNCTIONS, "macro_definition"):
            key, macro = str(place(name)), node.type == "macro_definition"
            if not macro and place(name) not in resolved:
                return  # switched off by a cfg attribute
            first = node
            while first.prev_sibling and first.prev_sibling.type == "attribute_item":
                first = first.prev_sibling
            kind = "class" if node.type in TYPES else "method" if holder else "function"
            emit(
                t="def",
                key=key,
                path=path,
                name=name.text.decode(),
                kind=kind,
                parent=owner,
                flags="m" * macro,
                line=name.start_point[0] + 1,
                spans=[[first.start_point[0] + 1, node.end_point[0] + 1]],
            )
            if macro:
                return
            if node.type in FUNCTIONS:
                functions.add(key)
                if holder and holder[0] == "trait":
                    members[holder[1], name.text] = key
                elif holder:
                    implemented.append((key, holder[1], name.text))
            owner, holder = key, ("trait", key) if node.type == "trait_item" else None
        elif node.type == "impl_item":
            trait = node.child_by_field_name("trait")
            while trait and trait.type in ("generic_type", "scoped_type_identifier"):
                trait = trait.child_by_field_name("type") or trait.child_by_field_name("name")
            holder = "impl", str(trait and resolved.get(place(trait)))
        elif node.type == "use_declaration":
            return
        elif node.type in ("identifier", "field_identifier", "type_identifier") and str(place(node)) != owner:
            uses.append((owner, place(node), node.text.decode(), is_called(node)))
        for child in node.children:
            visit(child, owner, holder)

    for path in sorted({p for p, _, _ in resolved}):
        source = Path(path).read_bytes()
        lines = source.split(b"\n")
        emit(t="def", key=path, path=path, name="", kind="module", line=1, spans=[[1, len(lines)]])
        tree = parser.parse(source)
        visit(tree.root_node, path, None)
    for owner, at, name, called in uses:
        if resolved.get(at):
            how = "direct" if called and str(resolved[at]) in functions else "reference"
            emit(t="call", source=owner, targets=[str(resolved[at])], line=at[1] + 1, how=how)
        elif called and at not in resolved:
            emit(t="mute", source=owner, name=name)
    for method, trait, member in implemented:
        emit(t="override", method=method, base=members.get((trait, member)))


if __name__ == "__main__":
    main()
