"""Code that the grammar rejects, that is broken, or that is not worth reading."""

import random

import pytest

from codeintel.indexing.extraction import extract
from codeintel.indexing.outline import outline
from codeintel.model.errors import UnindexableError

SAMPLE = """
import main, * as all from "./a"
import { b as c, type D } from "./b"
export * as more from "./c"
@sealed export abstract class Café<in out T extends D = D> extends all.Base<T> implements D {
  static #count = 0
  constructor(private readonly store: Map<string, [T, ...D[]]>) { super(); this.x ??= c`a${1}` }
  get size(): number { return this.store.size }
  async *[Symbol.iterator]() { for await (const { a = 1, ...rest } of main()) yield* rest }
}
export enum Level { Low = 1, "High" }
export namespace Café { export type Of<T> = T extends Café<infer U> ? U : { a?: (x: T) => void } }
export const table = { run() { return new Café(...[]) }, inner: { go: async () => import("./d") }, c }
const { left, right: [first] } = require("./e")
module.exports.pick = memo(function pick(x = left) { switch (x) { case 1: let y = x as D } })
export default (a) => a?.b!.c?.(first)
"""


def names(path, text):
    return {definition.qualname for definition in extract(path, text.encode()).definitions}


def fingerprints(path, text):
    return {each.key: each.own_fingerprint for each in outline(path, text.encode())}


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
@pytest.mark.parametrize(
    "code",
    [
        "export interface Box<in out T, out U = never> { item: T }",
        "interface Box<\n  // Cast.\n  out T,\n  /** Too. */ in U\n> {}",
        "declare const hook: { inject: (any) => void }",
        'export type * from "./types"',
        'import defer * as late from "./late"',
        'let box: import("a").Box<string>',
        'make<typeof import("a")>()',
        "const get: {\n  <A>(a: A): A\n  /** Two. */\n  <A, B>(a: A, b: B): B // last\n  <A>(): A\n} = f",
        "type Message = `use \\`x\\``",
    ],
)
def test_valid_typescript_that_the_grammar_rejects_is_read(path, code):
    facts = extract(path, f"{code}\nexport function after() {{}}\n".encode())
    assert facts.problem is None
    assert "after" in {definition.name for definition in facts.definitions}


def test_flow_annotations_are_read():
    assert extract("a.js", b"function f(a: ?string): Array<number> {}").problem is None


@pytest.mark.parametrize(
    "broken",
    [
        "export function broken( {\n  helper(",
        "export function broken() {\n  if (helper()) {\n}",
        "export const broken = [helper(, ;",
        "export class broken {\n  m( { helper() ",
    ],
)
def test_a_syntax_error_costs_only_its_declaration(link, broken):
    linked = link(
        f"// file: a.ts\nfunction helper() {{}}\n{broken}\n"
        "export function after() { helper() }  // calls: helper\nexport const last = 1\n"
    )
    assert {"a.ts::broken", "a.ts::after", "a.ts::last"} <= linked.flags.keys()
    assert {source for source, target, *_ in linked.edges if target == "a.ts::helper"} > {"a.ts::after"}


def test_minified_bundles_are_refused_but_long_data_is_not():
    bundle = "/*! licence */\n" + "function a(b){return b+1};" * 400
    for path, text in [("app.js", bundle), ("app.min.js", "var a")]:
        with pytest.raises(UnindexableError, match="minified"):
            extract(path, text.encode())
    assert "icon" in names("icon.js", f'export const icon = "{"A" * 20_000}"')


def test_line_ends_and_a_byte_order_mark_change_nothing():
    saved = "\ufeff" + SAMPLE.replace("\n", "\r\n")
    assert extract("a.ts", saved.encode()) == extract("a.ts", SAMPLE.encode())
    assert extract("a.ts", SAMPLE.encode()).problem is None


@pytest.mark.parametrize("path", ["a.ts", "a.tsx", "a.js", "a.vue"])
def test_mangled_code_never_crashes(path):
    generator = random.Random(path)
    for _ in range(150):
        text = f'<script lang="ts">{SAMPLE}</script>{{{{ table }}}}' if path == "a.vue" else SAMPLE
        for _ in range(generator.randint(1, 4)):
            at = generator.randrange(len(text))
            text = (
                text[:at]
                + generator.choice(["", *"(){}<>,.`'\n", "/**/"])
                + text[at + generator.randrange(9) :]
            )
        facts = extract(path, text.encode())
        assert all(0 <= owner < len(facts.definitions) for owner in facts.uses[::4])


def test_formatting_leaves_fingerprints_alone_but_markup_counts():
    assert fingerprints("a.ts", "const f = x => g('it\\'s');") == fingerprints(
        "a.ts", '// why\nconst f = (x) =>\n  g("it\'s")'
    )
    before = "<script>function f() {}</script>\n<p>one</p>\n"
    old, new = fingerprints("a.vue", before), fingerprints("a.vue", before.replace("one", "two"))
    assert old["f"] == new["f"]
    assert old[""] != new[""]
    assert fingerprints("a.svelte", "<p>one</p>") != fingerprints("a.svelte", "<b>one</p>")
