"""Names, types and members in TypeScript and JavaScript."""

from codeintel_graphstore.model import Flag

SHAPES = """
        // file: shapes.ts
        export class Circle { area() { return 1 } }
        export class Square { area() { return 2 } }
"""


def test_locals_and_parameters_hide_their_namesakes(link):
    link("""
        // file: a.ts
        function pay() {}
        function early() { late() }                 // calls: late
        function late() { Later.run() }             // calls: Later.run
        namespace Later { export function run() {} }
        function parameter(pay) { pay() }           // calls: nothing
        function pattern({ a: [pay] }) { pay() }    // calls: nothing
        function block(flag) {
          if (flag) { const pay = flag; pay() }     // calls: nothing
          pay()                                     // calls: pay
        }
        function hoisted(flag) {
          if (flag) { var pay = flag }
          pay()                                     // calls: nothing
        }
        function caught() { try {} catch (pay) { pay() } }  // calls: nothing
        function looped(all) { for (const pay of all) pay() }  // calls: nothing
        function inner() {
          const first = () => pay()                 // calls: inner.pay
          const pay = () => 1
        }
    """)


def test_types_travel_through_containers_promises_and_callbacks(link):
    link(
        SHAPES
        + """
        // file: main.ts
        import { Circle, Square } from "./shapes"
        type Visit<T> = (index: number, item: T) => void
        interface Props { shape: Square }
        declare function load<T>(kind: new () => T, seed: T): Promise<T>
        function each(visit: Visit<Circle>) {}
        async function main(all: Circle[], named: ReadonlyMap<string, Square>, pair: [Circle, Square]) {
          all[0].area()                                   // calls: Circle.area
          all.filter((c) => c).map((c) => c.area())       // calls: Circle.area
          for (const [, square] of named) square.area()   // calls: Square.area
          named.get("a")?.area()                          // calls: Square.area
          const [, second] = pair
          second.area()                                   // calls: Square.area
          const loaded = await load<Circle>(Circle, all[0])
          loaded.area()                                   // calls: Circle.area
          each((_, item) => item.area())                  // calls: Circle.area, each
        }
        function bounded<T extends Square>(shape: T) { shape.area() }   // calls: Square.area
        function props({ shape }: Partial<Props>) { shape!.area() }     // calls: Square.area
        function inline(p: { a: string; b?: Circle }) { p.b.area() }    // calls: Circle.area
        function cast(shape: unknown) { (shape as Circle).area() }      // calls: Circle.area
        function narrowed(x: unknown) { if (x instanceof Square) x.area() }  // calls: Square.area
        declare function isSquare(x: unknown): x is Square
        function guarded(x: Circle | Square, table: { [key: string]: Circle }) {
          if (isSquare(x)) x.area()                                     // calls: Square.area, isSquare
          else x.area()                                                 // calls: Circle.area, Square.area
          table[String(x)].area()                                       // calls: Circle.area
        }
        const typed: Visit<Square> = (_, item) => item.area()           // calls: Square.area
        function vague(shape: any) { shape.area() }                     // calls: nothing
        function builtin(text: string) { text.area() }                  // calls: nothing
        """
    )


def test_a_variable_is_known_to_its_own_callbacks_and_after_a_set_up(link):
    link("""
        // file: a.js
        class Timer { constructor(tick) {} halt() {} }
        class Clock { halt() {} }
        function main() {
          const timer = new Timer(() => timer.halt())   // calls: Timer, Timer.halt
          let clock
          beforeEach(() => { clock = new Clock() })
          it("halts", () => clock.halt())               // calls: Clock.halt
        }
    """)


def test_a_value_and_a_type_of_one_name_are_kept_apart(link):
    link("""
        // file: user.ts
        export interface User { greet(): string }
        export function User(): User { return null! }
        export namespace Tools { export function trim() {} export interface Options {} }
        // file: index.ts
        export * from "./user"
        export * as users from "./user"
        // file: main.ts
        import { User, users, Tools } from "./index"
        User()                                      // calls: User#2
        function a(user: User) {                    // references: User
          user.greet()                              // calls: User.greet
        }
        function b(user: users.User) {              // references: User
          users.User().greet()                      // calls: User#2, User.greet
          Tools.trim()                              // calls: Tools.trim
        }
        let options: Tools.Options                  // references: Tools, Tools.Options
        let lazy: import("./user").User[]           // references: User
        type Made = ReturnType<typeof User>         // references: User#2
    """)


def test_overloads_are_one_function_and_accessors_are_calls(link):
    linked = link("""
        // file: a.ts
        function parse(text: string): string
        function parse(text: string, radix: number): number
        function parse(text: any): any {}
        abstract class Box {
          get size() { return 1 }
          set size(value) {}
          #hide() { return this.lid }               // references: Box.lid
          lid = 1
          static make() { return this.other() }     // calls: Box.other
          static other() {}
          abstract open(): void
          handle = () => this.#hide()               // calls: Box.#hide
        }
        class Crate extends Box {                   // inherits: Box
          open() {                                  // overrides: Box.open
            this.size = 1                           // calls: Box.size#2
            this.handle()                           // calls: Box.handle
            return parse("1", this.size)            // calls: Box.size, parse
          }
        }
    """)
    assert "a.ts::parse#2" not in linked.flags
    assert not linked.marks("MISFIT")
    assert linked.flags["a.ts::Box.#hide"] & Flag.PRIVATE


def test_a_generic_alias_can_be_a_base(link):
    link("""
        // file: a.ts
        interface Pair<A, B> { swap(): void }
        type Same<T> = Pair<T, T>
        type Plain<T> = { item: T }
        class Twins implements Same<string> {}      // inherits: Pair
        interface Box extends Plain<Twins> {}       // inherits: nothing
    """)


def test_a_class_implements_an_interface_by_having_its_methods(link):
    link("""
        // file: a.ts
        interface Sink { write(text: string, level: number): void; flush?(): void }
        class Exact { write(text: string, level: number) {} }       // overrides: Sink.write
        class Shorter { write(text: string) {} }                    // overrides: Sink.write
        class Longer { write(a: string, b: number, c: number) {} }  // overrides: nothing
        const literal: Sink = { write() {} }                        // overrides: Sink.write
    """)


def test_only_calls_that_typescript_rejects_are_misfits(link):
    linked = link("""
        // file: a.ts
        export function two(a: number, b: number, c = 1) {}
        class Subject<T> { next(value: T) {} }
        function good(list: number[]) {
          two(1, 2); two(...list); (two as any)(); two.call(null); new Subject<void>().next()
        }
        const typed: { run(a: number): void } = { run() {} }
        typed.run(1)
        function bad() { two(1) }
        // file: b.js
        function one(a) {}
        one(); one(1, 2)
    """)
    assert linked.marks("MISFIT") == {("a.ts::bad", "two: needs `b`")}


def test_a_reassigned_function_may_still_be_the_first(link):
    link("""
        // file: a.js
        var order = function () {}
        function reset() { order = function () {} }     // references: order
        function sort(items) { items.sort(order) }      // references: order
    """)


def test_prototypes_make_classes(link):
    link("""
        // file: a.js
        const util = require("util")
        function Base() { this.part = new Part() }
        Base.prototype.run = function () { this.part.turn() }   // calls: Part.turn
        Base.create = function () { return new Base() }
        function Part() {}
        Part.prototype = { turn() {} }
        function Child() { Base.call(this) }                    // calls: Base
        util.inherits(Child, Base)
        Child.prototype.run = function () {                     // overrides: Base.run
          Base.prototype.run.call(this)                         // calls: Base.run
        }
        function Other() {}
        Other.prototype = Object.create(Part.prototype)
        new Other().turn()                                      // calls: Other, Part.turn
        Base.create().run()                                     // calls: Base.create, Base.run
    """)


def test_undeclared_parameters_take_the_types_that_callers_pass(link):
    link("""
        // file: a.js
        class Mail { send() {} }
        class Fax { send() {} }
        function notify(channel, { backup }) {
          channel.send()        // calls: Mail.send
          backup.send()         // calls: Fax.send
        }
        notify(new Mail(), { backup: new Fax() })
    """)


def test_wrapped_components_are_functions(link):
    linked = link("""
        // file: a.tsx
        import React, { memo, useCallback } from "react"
        function track() {}
        function same() {}
        const ui = { Icon: () => <i /> }
        export const Row = memo(React.forwardRef<unknown>(() => {
          const click = useCallback(() => track(), [])   // calls: track
          return <ui.Icon onClick={click} />             // calls: ui.Icon
        }), same)                                        // references: same
        const Table = () => <Row />                      // calls: Row
    """)
    assert linked.confidence("a.tsx::Row.click", "a.tsx::track") == "exact"
    assert not [edge for edge in linked.edges if edge[:2] == ("a.tsx", "a.tsx::track")]


def test_decorators_are_recorded_on_what_they_decorate(link):
    linked = link("""
        // file: a.ts
        import { Controller, Get, Inject } from "@nestjs/common"
        const TOKEN = "token"
        @Controller("cats")
        export class Cats {
          constructor(@Inject(TOKEN) private readonly store: object) {}   // references: Cats.store, TOKEN
          @Get()
          list() {}
        }
    """)
    assert linked.marks("DECORATOR") == {
        ("a.ts::Cats", "@nestjs/common.Controller"),
        ("a.ts::Cats.list", "@nestjs/common.Get"),
    }


def test_scripts_share_their_names_but_modules_do_not(link):
    linked = link("""
        // file: static/lib.js
        function shared() {}
        (function () { function inner() {}; window.offered = function () {} })()
        // file: static/module.js
        export function kept() {}
        // file: static/page.js
        shared()        // calls: shared
        window.shared() // calls: shared
        offered()       // calls: offered
        kept(); inner() // calls: nothing
    """)
    assert linked.confidence("static/page.js", "static/lib.js::shared") == "likely"


def test_computed_calls_are_marked(link):
    linked = link("""
        // file: a.js
        class Walker {
          visit(kind) { this[`visit${kind}`]() }
          any(name) { this[name]() }            // references: Walker.visit, Walker.visitLeaf
          visitLeaf() { this["any"]() }         // calls: Walker.any
        }
    """)
    assert linked.marks("DYNAMIC") == {("a.js::Walker.visit", "visit*"), ("a.js::Walker.any", "*")}


def test_frameworks_give_calls_their_meanings(link):
    link("""
        // file: icons/star.js
        export function star() {}
        // file: main.js
        class Clock { static now() {} }
        const save = _.debounce(() => Clock.now())
        function click() { save() }                       // calls: save
        function fake() { sinon.stub(Clock, "now") }      // references: Clock, Clock.now
        function icons() { require.context("./icons") }   // references: star, icons/star.js
    """)
