"""How TypeScript and JavaScript files find each other."""


def test_commonjs_in_all_its_forms(link):
    linked = link("""
        // file: named.js
        exports.one = function () { exports.two() }     // calls: two
        module.exports.two = () => {}
        // file: whole.js
        var app = exports = module.exports = {}
        app.use = function () { this.handle() }         // calls: app.handle
        app.handle = function () {}
        // file: both.js
        module.exports = function create() {}
        module.exports.extra = function () {}
        // file: lib/index.js
        module.exports = { ...require("../named"), Thing: class { go() {} }, three() {} }
        // file: again.js
        module.exports = require("./lib")
        // file: main.js
        const { one, Thing } = require("./again")
        const two = require("./named").two
        const both = require("./both")
        one(); two()                    // calls: one, two
        new Thing().go()                // calls: Thing, Thing.go
        require("./whole").use()        // calls: app.use
        both(); both.extra()            // calls: create, extra
        // file: main.mjs
        import named from "./named.js"
        import { three } from "./lib/index.js"
        named.one(); three()            // calls: one, three
    """)
    assert not linked.marks("MISSING")


def test_a_name_that_a_module_lacks_is_missing_unless_it_may_come_from_elsewhere(link):
    linked = link("""
        // file: closed.ts
        export const here = 1
        const hidden = 2
        export type Shape = string
        // file: open.ts
        export * from "library"
        // file: computed.js
        Object.assign(exports, make())
        exports.known = 1
        // file: main.ts
        import { here, hidden, Shape } from "./closed"
        import { anything } from "./open"
        import { made } from "./computed"
        import "./styles.css"
        function user() { return hidden }
    """)
    assert linked.marks("MISSING") == {("main.ts", "hidden"), ("main.ts::user", "hidden")}


def test_a_module_that_is_handed_on_whole_uses_all_its_exports(link):
    link("""
        // file: pages/home.ts
        export default function Home() {}
        export function load() {}
        function secret() {}
        // file: main.ts
        import * as home from "./pages/home"
        function a() { return Object.values(home) }             // references: Home, load, pages/home.ts
        function b() { return lazy(() => import("./pages/home")) }  // references: Home, load
        function c(name) { return import(`./pages/${name}.js`) }    // references: Home, load, pages/home.ts
        function d() { return import.meta.glob("./pages/**/*.ts") } // references: Home, load, pages/home.ts
        function e() { home.load() }                            // references: nothing
        async function f() { (await import("./pages/home")).load() }  // calls: load
        function g() { import("./pages/home").then((m) => m.load()) }  // calls: load
    """)


def test_barrels_that_export_each_other_end(link):
    link("""
        // file: a.ts
        export * from "./b"
        // file: b.ts
        export * from "./a"
        export * from "./c"
        // file: c.ts
        export function found() {}
        // file: main.ts
        import { found, lost } from "./a"
        found(); lost()     // calls: found
    """)


def test_packages_are_followed_from_their_builds_to_their_sources(link):
    link("""
        // file: packages/ui/package.json
        {"name": "@acme/ui", "imports": {"#util/*": "./src/util/*.js"},
         "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.js"},
                     "./icons/*": "./dist/icons/*.js"}}
        // file: packages/ui/src/index.ts
        import { pad } from "#util/pad"
        export function button() { pad() }      // calls: pad
        // file: packages/ui/src/util/pad.ts
        export function pad() {}
        // file: packages/ui/src/icons/star.tsx
        export function star() {}
        // file: packages/config/package.json
        {"name": "@acme/config"}
        // file: packages/config/tsconfig.base.json
        {"compilerOptions": {"paths": {"shared/*": ["../shared/*"]}}}
        // file: packages/shared/ids.mts
        export function nextId() {}
        // file: app/tsconfig.json
        {"files": [], "extends": "./tsconfig.json"}
        // file: app/tsconfig.app.json
        {/* the app */ "extends": ["@acme/config/tsconfig.base"],}
        // file: app/package.json
        {"dependencies": {"pad": "1"}}
        // file: app/src/own.ts
        export function own() {}
        // file: app/src/main.ts
        import { button } from "@acme/ui"
        import { star } from "@acme/ui/icons/star"
        import { nextId } from "shared/ids.mjs"
        import { own } from "@/own"
        import { pad } from "pad"
        button(); star(); nextId(); own(); pad()    // calls: button, nextId, own, star
    """)


def test_an_alias_that_only_a_bundler_knows_leaves_possible_uses(link):
    linked = link("""
        // file: tsconfig.json
        { not json
        // file: package.json
        [1]
        // file: src/util/money.js
        export function euros() {}
        // file: src/main.js
        import { euros } from "Utilities/money"
        import { readFile } from "node:fs"
        function main() { euros(); readFile() }
    """)
    assert {name for user, name in linked.unresolved if user == "src/main.js::main"} == {"euros"}


def test_vue_markup_uses_the_script_and_other_components(link):
    link("""
        // file: components/StarIcon.vue
        <template><i /></template>
        // file: Card.vue
        <!-- <script>commented()</script> -->
        <script setup lang="ts" generic="T extends Array<string>">
        import { store } from "./store"
        const vFocus = {}
        const label = "é"
        function save(event: Event) {}
        </script>
        <template>
          <p v-if="1 > 0" v-focus title="save">save</p>     // references: vFocus
          <p @click.stop="save($event)" :label />           // calls: save
          {{ store.reset() + 'label' }}                     // calls: store.reset
          <star-icon />                                     // references: components/StarIcon.vue
        </template>
        // file: store.ts
        export const store = { reset() {} }
    """)


def test_svelte_markup_uses_the_script_and_its_stores(link):
    link("""
        // file: Row.svelte
        <p>row</p>
        // file: List.svelte
        <script context="module">const count = writable(0)</script>
        <script lang="ts">
          import Row from "./Row.svelte"
          let value: string
          function fade() {}
          function sorted() {}
          $: doubled = $count * 2                           // references: count
        </script>
        {#each sorted({ by: "}" }) as each}                 // calls: sorted
          <Row />                                           // references: Row.svelte
          <input bind:value transition:fade />              // references: fade, value
        {/each}
        <style>p { value: sorted }</style>                  // references: nothing
    """)


def test_vue_options_share_one_this(link):
    linked = link("""
        // file: Form.vue
        <template><a @click="save()" /></template>      // calls: default.methods.save
        <script>
        export default defineComponent({
          name: "Form",
          computed: { valid() { return true } },
          methods: { save() {
            return this.valid                           // references: default.computed.valid
          } },
          mounted() {
            this.save()                                 // calls: default.methods.save
          },
        })
        </script>
        // file: index.js
        import Form from "./Form.vue"
        register(Form.name)
    """)
    assert not linked.marks("MISSING")


def test_a_barrel_may_be_of_any_size(link):
    icons = "".join(f"// file: i{n}.ts\nexport function icon{n}() {{}}\n" for n in range(300))
    barrel = "".join(f'export * from "./i{n}"\n' for n in range(300))
    main = 'import { icon0, icon299 } from "."\nicon0(); icon299() // calls: icon0, icon299\n'
    link(f"{icons}// file: index.ts\n{barrel}// file: main.ts\n{main}")
