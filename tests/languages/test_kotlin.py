"""What Kotlin's names resolve to, and its calls to and from Java."""

import pytest

from codeintel_graphstore.model import Flag


def test_extensions_go_by_their_receiver(link):
    link("""
        // file: Shapes.kt
        package shapes
        open class Shape {
            fun area(): Int = 1
        }
        class Circle : Shape()
        class Pen
        fun Shape.draw() = area()  // calls: Shape.area
        fun Circle.draw() = 2
        fun Pen.draw() = 3
        fun Shape.area(scale: Int) = 4
        fun <T> T.again(): T = this
        val Shape.pen: Pen get() = Pen()
        // file: Main.kt
        import shapes.*
        fun main(shape: Shape, circle: Circle) {
            shape.draw()  // calls: draw
            circle.draw()  // calls: draw#2
            shape.pen.draw()  // calls: pen, draw#3
            shape.area()  // calls: Shape.area
            shape.area(2)  // calls: area
            circle.again().area()  // calls: again, Shape.area
        }
    """)


def test_lambdas_and_implicit_receivers(link):
    link("""
        // file: Main.kt
        class Row {
            fun cell() {}
        }
        class Table {
            val rows = mutableListOf<Row>()
            fun row(height: Int = 1, fill: Row.() -> Unit) {}
        }
        fun table(fill: Table.() -> Unit) = Table()
        fun cell() {}
        fun main(maybe: Row?) {
            val made = table {
                row { cell() }  // calls: Table.row, Row.cell
                cell()  // calls: cell
            }
            made.rows.filter { true }.forEach { it.cell() }  // calls: Row.cell
            maybe?.let { row -> row.cell() }  // calls: Row.cell
            Row().apply { cell() }  // calls: Row, Row.cell
            with(Library.Thing) { cell() }  // calls: cell
            for ((_, row) in mapOf(1 to maybe)) row.cell()  // calls: Row.cell
        }
    """)


def test_companions_smart_casts_and_operators(link):
    link("""
        // file: Main.kt
        interface Node
        class Leaf(val size: Int, start: Int) : Node {
            val first = make(start)  // references: Leaf.Companion.make
            fun start() = 0
            fun weigh() = 1
            operator fun get(at: Int) = this
            companion object {
                fun make(size: Int): Leaf = Leaf(size, 0)
            }
        }
        fun Node(): Node = Leaf.make(1)  // calls: Leaf.Companion.make
        fun visit(node: Node) {
            Node()  // calls: Node#2
            if (node is Leaf) node.weigh()  // calls: Leaf.weigh
            when (node) {
                is Leaf -> node[0].start()  // calls: Leaf.get, Leaf.start
            }
            if (node !is Leaf) return
            println("${node.weigh()}")  // calls: Leaf.weigh
        }
    """)


def test_java_and_kotlin_call_each_other(link):
    linked = link("""
        // file: src/main/java/app/Account.java
        package app;
        import static app.Owner.make;
        public class Account {
            private Owner owner;
            public Owner getOwner() { return owner; }
            public void setOwner(Owner owner) {}
            public void pay(int amount) {}
            public void pay(String amount) {}
            public java.util.List<Owner> all() { return null; }
            public static class Entry {}
            void run() {
                OwnersKt.audit(1);  // calls: audit
                owner.getBank().open();  // calls: Owner.bank, Bank.open
                Bank.INSTANCE.open();  // calls: Bank.open
                Owner.Companion.make().greet();  // calls: Owner.Companion.make, Owner.greet
                OwnersKt.close(this);  // calls: close
                OwnersKt.auditAll();  // calls: every
                make();  // calls: Owner.Companion.make
            }
        }
        // file: src/main/kotlin/app/owners.kt
        package app
        object Bank {
            fun open() {}
        }
        class Owner(val bank: Bank) {
            fun greet() {}
            companion object {
                fun make() = Owner(Bank)
            }
        }
        class Savings : Account() {
            override fun pay(amount: Int) {}  // overrides: Account.pay
        }
        fun audit(depth: Int = 0, deep: Boolean = false) {}
        @JvmName("auditAll")
        fun every() {}
        fun Account.close() {
            pay(1)  // calls: Account.pay
            pay("1")  // calls: Account.pay#2
            owner.greet()  // calls: Owner.greet
            this.owner = Owner.make()  // calls: Account.setOwner, Owner.Companion.make
            all().forEach { it.greet() }  // calls: Account.all, Owner.greet
            Account.Entry()  // calls: Account.Entry
        }
    """)
    assert linked.confidence(
        "src/main/kotlin/app/owners.kt::close", "src/main/java/app/Account.java::Account.getOwner"
    )
    assert not linked.marks("MISFIT")


def test_what_the_grammar_gets_wrong(link):
    linked = link("""
        // file: Test.kt
        @Target(AnnotationTarget.FUNCTION)
        annotation class Slow
        class Box<T> { fun open(): T = TODO() }
        class Toy { fun play() = true }
        fun ready() = true
        class Crate
        internal constructor(val dynamic: Toy) {
            fun shake() = dynamic.play()  // calls: Toy.play
        }
        fun <T> make(size: Int) = 1
        @Slow
        @Suppress("unused")
        fun run(toy: Toy) {
            if (!ready()) return  // calls: ready
            if (!toy.play()) return  // calls: Toy.play
            val made = make<Toy>(1)  // calls: make
            Box<Toy>().open().play()  // calls: Box, Box.open, Toy.play
        }
        class ToyTest {
            @Test
            fun `plays well`() {}
        }
    """)
    assert linked.flags["Test.kt::ToyTest.plays well"] & Flag.TEST
    assert linked.confidence("Test.kt::run", "Test.kt::Slow") == "exact"


def test_properties_override_and_platform_twins_meet(link):
    link("""
        // file: src/commonMain/Clock.kt
        expect fun now(): Long  // references: src/jsMain/Clock.kt::now, src/jvmMain/Clock.kt::now
        interface Named {
            val name: String
        }
        class Timer(override val name: String) : Named  // overrides: Named.name
        // file: src/jsMain/Clock.kt
        actual fun now(): Long = 1
        // file: src/jvmMain/Clock.kt
        actual fun now(): Long = 2
        fun here() = now()  // calls: src/jvmMain/Clock.kt::now
        // file: app/Main.kt
        fun main() = now()  // calls: src/commonMain/Clock.kt::now
    """)


def test_private_names_stay_in_their_file(link):
    link("""
        // file: a/One.kt
        private fun help() {}
        // file: a/Two.kt
        fun run(action: () -> Unit) {
            help()  // calls: nothing
            action()  // calls: nothing
        }
        fun action() {}
    """)


def test_long_chains_and_deep_builders(link):
    chain, nest = "\n.also { it.go() }" * 400, "also { " * 60 + "it.go()" + " }" * 60
    linked = link(f"// file: A.kt\nclass A {{\nfun go() {{}}\nfun a() = A(){chain}\nfun b() = {nest}\n}}\n")
    assert linked.confidence("A.kt::A.a", "A.kt::A.go") == "exact"
    assert ("A.kt::A.b", "go") in linked.unresolved or linked.confidence("A.kt::A.b", "A.kt::A.go")


def test_a_library_base_does_not_swallow_own_methods(link):
    linked = link("""
        // file: A.kt
        import lib.Screen
        class A : Screen() {
            private fun wait(millis: Long) {}
            private fun show(text: String) {}
            fun run(other: Screen) {
                wait(100)  // calls: A.wait
                show(1)  // calls: nothing
                other.close()  // calls: nothing
            }
        }
        fun Screen.close(quietly: Boolean) {}
    """)
    assert ("A.kt::A.run", "show") in linked.unresolved
    assert not linked.marks("MISFIT")


def test_members_may_share_a_line(link):
    link("""
        // file: a.kt
        object Registry { init { boot() } fun clear() {} }
        fun boot() {}
        fun reset() = Registry.clear() // calls: Registry.clear
    """)


@pytest.mark.parametrize("access", ["private", "protected"])
@pytest.mark.parametrize(
    ("extension", "member", "caller"),
    [
        (
            "kt",
            "open class Mail {\n%s fun send() {}\n}\n",
            "fun Mail.send() {}\nfun main() { Mail().send() }\n",
        ),
        (
            "cs",
            "class Mail { %s void send() {} }",
            "static class Use { static void send(this Mail m) {} static void main() { new Mail().send(); } }",
        ),
    ],
)
def test_a_member_that_the_caller_cannot_use_hides_no_extension(
    make_project, access, extension, member, caller
):
    project = make_project({f"Mail.{extension}": member % access, f"Use.{extension}": caller})
    assert any(each.path == f"Use.{extension}" for each in project.callees("main").callees)
