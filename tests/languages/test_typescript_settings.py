"""Imports that the settings of a compiler, a bundler or a framework steer."""

import json

import pytest
from support.repositories import write_files

CODE = {
    "src/main.ts": 'import cut from "@text/slug"\ncut()',
    "src/words/slug.ts": "export default function slug() {}",
    "old/slug.ts": "export default function slug() {}",
}


def affected(project, target):
    return {each.id for each in project.impact(target).affected}


@pytest.mark.parametrize(
    "settings",
    [
        {"vite.config.ts": 'export default { resolve: { alias: { "@text": "/src/words" } } }'},
        {"vite.config.js": 'f({ alias: [{ find: /^@text\\/(.*)/, replacement: at("src/words/$1") }] })'},
        {"vite.config.mjs": "f({ alias: { '@text': fileURLToPath(new URL('./src/words', here)) } })"},
        {"config/webpack.dev.js": 'const alias = { "@text": resolve(__dirname, "..", "src", "words") };'},
        {"babel.config.js": 'f([["module-resolver", { alias: { "^@text/(.+)": "./src/words/\\\\1" } }]])'},
        {"svelte.config.js": 'export default { kit: { alias: { "@text/*": "src/words/*" } } }'},
        {"jest.config.json": '{"moduleNameMapper": {"^@text/(.*)$": "<rootDir>/src/words/$1"}}'},
        {"package.json": '{"_moduleAliases": {"@text": "src/words"}}'},
        {"deno.jsonc": '{"imports": {"@text/": "./src/words/"}, /* more */}'},
        {
            "tsconfig.json": '{"extends": ["a-library", "./tsconfig/base"]}',
            "tsconfig/base.json": '{"compilerOptions": {"paths": {"@text/*": ["${configDir}/src/words/*"]}}}',
        },
    ],
)
def test_an_alias_leads_to_its_file_alone(make_project, settings):
    project = make_project(CODE | settings)
    assert affected(project, "src/words/slug.ts::slug") == {"src/main.ts"}
    assert not affected(project, "old/slug.ts::slug")


def test_an_edited_alias_moves_the_edge(make_project):
    settings = 'export default { resolve: { alias: { "@text": "./%s" } } }'
    project = make_project(CODE | {"vite.config.ts": settings % "src/words"})
    assert not affected(project, "old/slug.ts::slug")
    write_files(project.root, {"vite.config.ts": settings % "old"})
    assert affected(project, "old/slug.ts::slug") == {"src/main.ts"}
    assert not affected(project, "src/words/slug.ts::slug")


def test_an_alias_in_settings_that_were_not_read_is_a_likely_edge(link):
    linked = link("""
        // file: tsconfig.json
        {"extends": "./.generated/paths.json"}
        // file: main.ts
        import cut from "@text/slug"
        cut()           // calls: lib/text/slug.ts::slug
        // file: lib/text/slug.ts
        export default function slug() {}
        // file: old/slug.ts
        export default function slug() {}
    """)
    assert linked.confidence("main.ts", "lib/text/slug.ts::slug") == "likely"


@pytest.mark.parametrize("text", ["alias: {", "alias: " + "[" * 5000, 'alias: { "^(": "x", ) ]', "alias = /"])
def test_broken_settings_cost_no_other_edge(make_project, text):
    files = {"vite.config.js": text, "a.ts": 'import "b"\nimport f from "./old/slug"\nf()'}
    assert affected(make_project(CODE | files), "old/slug.ts::slug") == {"a.ts"}


@pytest.mark.parametrize(
    "version", ["workspace:@x/kit@*", "npm:@x/kit@^1", "file:../kit", "workspace:../kit"]
)
def test_a_renamed_package_is_followed_from_its_output_to_its_source(make_project, version):
    project = make_project(
        {
            "app/package.json": json.dumps({"dependencies": {"tools": version}}),
            "app/main.ts": 'import { go } from "tools"\ngo()',
            "kit/package.json": '{"name": "@x/kit", "main": "made/index.js"}',
            "kit/tsconfig.json": '{"compilerOptions": {"outDir": "made"}, "include": ["code/**/*"]}',
            "kit/code/index.ts": "export function go() {}",
        }
    )
    assert affected(project, "go") == {"app/main.ts"}


def test_an_import_means_each_file_that_may_stand_for_it(link):
    link("""
        // file: package.json
        {"imports": {"#io": {"browser": "./web.js", "default": "./node.js"}},
         "browser": {"./clock.js": "./clock-web.js"}, "dependencies": {"expo": "1"}}
        // file: tsconfig.json
        {"compilerOptions": {"rootDirs": [".", "generated"]}}
        // file: main.ts
        import io from "#io"
        import clock from "./clock"
        import bar from "./bar"
        import tab from "./tab"
        import made from "./made"
        io()            // calls: web, node
        clock()         // calls: clock, webClock
        bar()           // calls: bar, iosBar
        tab()           // calls: androidTab
        made()          // calls: made
        // file: web.js
        export default function web() {}
        // file: node.js
        export default function node() {}
        // file: clock.js
        export default function clock() {}
        // file: clock-web.js
        export default function webClock() {}
        // file: bar/index.tsx
        export default function bar() {}
        // file: bar/index.ios.tsx
        export default function iosBar() {}
        // file: tab.android.tsx
        export default function androidTab() {}
        // file: generated/made.ts
        export default function made() {}
    """)


def test_jsx_calls_the_factory_that_a_comment_or_the_settings_name(link):
    link("""
        // file: tsconfig.json
        {"compilerOptions": {"jsxFactory": "dom.make", "jsxImportSource": "~/ui"}}
        // file: ui/jsx-runtime.ts
        export function jsx() {}
        // file: dom.ts
        export function make() {}
        // file: a.tsx
        import * as dom from "./dom"
        const a = () => <p />       // calls: make, jsx
        // file: b.jsx
        /** @jsx tag */
        function tag() {}
        const b = () => <p />       // calls: tag
    """)


@pytest.mark.parametrize("is_nuxt", [True, False])
def test_nuxt_imports_composables_and_components_unasked(make_project, is_nuxt):
    project = make_project(f"""
        // file: package.json
        {{"private": true, "dependencies": {{"{"nuxt" if is_nuxt else "vue"}": "1"}}}}
        // file: nuxt.config.ts
        export default {{ imports: {{ dirs: ["./extra/**"] }} }}
        // file: app/composables/use-cart.ts
        export default function cart() {{}}
        // file: extra/tax.ts
        export function tax() {{}}
        // file: app/components/shop/cart/CartRow.vue
        <template><p /></template>
        // file: app/pages/index.vue
        <script setup>
        import {{ tax }} from "#imports"
        useCart(tax())
        </script>
        <template><LazyShopCartRow /></template>
    """)
    page = {"app/pages/index.vue"}
    assert (
        affected(project, "use-cart.ts::cart")
        == affected(project, "tax.ts::tax")
        == (page if is_nuxt else set())
    )
    assert affected(project, "app/components/shop/cart/CartRow.vue") == page


def test_a_newly_exported_composable_gains_its_users(make_project):
    project = make_project(
        {
            "package.json": '{"dependencies": {"nuxt": "1"}}',
            "utils/a.ts": "export function a() {}",
            "utils/b.ts": "function b() {}\nexport {}",
            "main.ts": "b(); export {}",
        }
    )
    assert not affected(project, "b.ts::b")
    write_files(project.root, {"utils/b.ts": "export function b() {}"})
    assert affected(project, "b.ts::b") == {"main.ts"}


@pytest.mark.parametrize(
    "start",
    [
        'export function run() { new Worker(new URL("./job.js", import.meta.url)) }',
        'export function run() { fork(path.join(__dirname, "job.js")) }',
        'import cp from "child_process"\nexport function run() { cp.fork(`${__dirname}/job.js`) }',
        'import Job from "./job?worker"\nexport function run() { new Job() }',
    ],
)
def test_code_that_starts_a_worker_depends_on_it(make_project, start):
    project = make_project({"pool.js": start, "job.js": "function work() {}\nwork()\nexport {}"})
    assert "pool.js::run" in affected(project, "work")


def test_what_a_bundler_or_a_page_names_is_not_dead(make_project):
    result = make_project("""
        // file: package.json
        {"private": true, "dependencies": {"astro": "1", "react-email": "1"}}
        // file: rollup.config.mjs
        export default { input: ["src/kit.ts", "src/tasks/*.ts"] }
        // file: src/kit.ts
        export function kit() {}
        // file: src/tasks/clean.ts
        export function clean() {}
        // file: emails/hello.tsx
        export default function Hello() {}
        // file: src/pages/index.astro
        ---
        import Renamed from "../card"
        import { title } from "../text"
        ---
        // file: src/card.tsx
        export default function Card() {}
        // file: src/text.ts
        export function title() {}
        // file: src/old.ts
        export function handler() {}
        export function unused() {}
    """).dead()
    assert [each.name for each in result.dead] == ["unused"]
    assert {each.name for each in result.uncertain} == {"Card", "title", "handler"}


def test_calls_that_are_not_written_out(link):
    link("""
        // file: a.ts
        import { inject, viewChild } from "@angular/core"
        import { memo as keep } from "react"
        import * as R from "react"
        class Cash { toString() { return "" } stop() {} }
        class Tape { stop() {} }
        class Deck {
          cash = inject(Cash)
          tape = viewChild(Tape)
          pay() { this.cash.stop() }                // calls: Cash.stop
          halt() { this.tape()?.stop() }            // calls: Tape.stop
          one() { return `${this.cash}` }           // calls: Cash.toString
          two() { return "sum: " + this.cash }      // calls: Cash.toString
          three() { return String(this.cash) }      // calls: Cash.toString
        }
        const Row = keep(() => {}), Cell = R.forwardRef(() => {})
        Row(); Cell()                               // calls: Row, Cell
    """)


@pytest.mark.parametrize(("index", "may_be_called"), [("name", True), ("i", False)])
def test_a_computed_call_on_a_parameter_may_reach_a_method(make_project, index, may_be_called):
    result = make_project(f"""
        // file: call.ts
        export function call(target: any, name: string, i: number) {{ target[{index}]() }}
        // file: main.ts
        import {{ call }} from "./call"
        import "./timer"
        call(globalThis.current, process.argv[2], 0)
        // file: timer.ts
        export class Timer {{ start() {{}} stop() {{}} }}
        new Timer().start()
        // file: old.ts
        export function old() {{}}
    """).dead()
    assert {each.name for each in result.dead} == ({"old"} if may_be_called else {"old", "stop"})


@pytest.mark.parametrize(
    "code",
    [
        "const a = sql<Map<string, { go: () => void }>[]>`x ${1}`",
        "interface A {\n a: string\n in_reply_to?: string\n}",
        "abstract class A { static accessor a; abstract override b: string }",
        "for (await using a of b) {}",
        'import source a from "a"\nconst b = import.defer("b")',
        'export { a } from "a" with { type: "json" }',
        'declare module "a" {\n export default function (a: string): void\n}',
        'const a = await load<\n  typeof import("./a")\n>()',
        "[, first as Text] = split()",
        'const a = <a href="?a=1&b=2">this & that</a>',
    ],
)
def test_syntax_that_the_grammar_lacks_is_read(make_project, code):
    with make_project({"a.tsx": f"{code}\n"}).graph() as graph:
        assert not graph.incomplete_files()


@pytest.mark.parametrize("typed", ["%s[]", "%s", "%s | null"])  # the last two also parse as comparisons
def test_the_type_arguments_of_a_tagged_template_are_code(repository, typed):
    source = "interface Row {}\ninterface Cell {}\nexport function all() { return sql<%s>`x` }"
    project = repository({"a.ts": source % (typed % "Row")})
    assert affected(project, "Row") == {"a.ts::all"}
    write_files(project.root, {"a.ts": source % (typed % "Cell")})
    assert [each.id for each in project.impact_of_diff().targets] == ["a.ts::all"]


def test_what_adds_to_a_global_type_is_not_dead(make_project):
    source = "declare global { interface Window { a: 1 }\nnamespace NodeJS { interface ProcessEnv {} } }"
    result = make_project({"a.ts": f"{source}\nexport interface Unused {{}}"}).dead()
    assert [each.name for each in result.dead] == ["Unused"]


@pytest.mark.parametrize(
    ("path", "dead"),
    [
        ('path.join(__dirname, "jobs", name)', ["old"]),
        ('path.resolve(process.cwd(), "package.json")', ["job", "old"]),
        ('path.resolve("./jobs", name)', []),
    ],
)
def test_a_built_path_loads_only_what_it_could_name(make_project, path, dead):
    files = {"main.js": f"require({path})", "jobs/a.js": "export function job() {}"}
    result = make_project(files | {"old.js": "export function old() {}"}).dead()
    assert sorted(each.name for each in result.dead) == dead


def test_a_prop_named_like_a_keyword_is_used_by_the_markup(link):
    linked = link("""
        // file: a.vue
        <script setup>
        const as = "div"
        </script>
        <template><component :is="as" /></template>
    """)
    assert linked.confidence("a.vue", "a.vue::as") == "exact"
