"""What Java's names, receivers and overloads resolve to."""

import pytest

from codeintel.languages import is_test_path
from codeintel_graphstore.model import Flag


def test_packages_imports_and_source_roots(link):
    linked = link("""
        // file: one/src/shop/Cart.java
        package shop;
        import static money.Prices.*;
        import static money.Taxes.rate;
        import money.*;
        import other.Coin;
        class Cart {
            void run(Coin coin, Note note, Till till) {
                coin.spend();  // calls: lib/other/Coin.java::Coin.spend
                note.spend();  // calls: Note.spend
                till.open();  // calls: one/src/shop/Till.java::Till.open
                round(rate());  // calls: Prices.round, Taxes.rate
                money.Taxes.other();  // calls: Taxes.other
                other();  // calls: nothing
            }
        }
        // file: one/src/shop/Till.java
        package shop; class Till { void open() {} }
        // file: two/src/shop/Till.java
        package shop; class Till { void open() {} }
        // file: lib/other/Coin.java
        package other; public class Coin { public void spend() {} }
        // file: anywhere/Money.java
        package money;
        class Coin { void spend() {} }
        class Note { void spend() {} }
        class Prices { static int round(int x) { return x; } }
        class Taxes { static int rate() { return 1; } static void other() {} }
    """)
    assert linked.marks("MISSING") == {("one/src/shop/Cart.java::Cart.run", "other")}


def test_fields_methods_and_types_are_apart(link):
    link("""
        // file: A.java
        class Size { void grow() {} }
        class Other { void grow() {} }
        class A {
            Size size;
            Other size() { return null; }
            enum State { Size { void go(Size s) { s.grow(); } } }  // calls: Size.grow
            void run() {
                size.grow();  // calls: Size.grow
                size().grow();  // calls: A.size#2, Other.grow
                { Other size = null; size.grow(); }  // calls: Other.grow
                size.grow();  // calls: Size.grow
            }
        }
    """)


def test_types_travel_through_generics_and_lambdas(link):
    link("""
        // file: A.java
        import java.util.*;
        class Item { Tag tag() { return null; } }
        class Tag { void show() {} }
        class Box<T> { T get() { return null; } }
        class Items extends Box<Item> {}
        interface Visitor { void visit(int depth, Tag tag); }
        class A {
            <T extends Item> void run(Items items, List<Item> list, Map<String, Tag[]> map,
                    T bounded, Object o) {
                items.get().tag();  // calls: Box.get, Item.tag
                bounded.tag();  // calls: Item.tag
                for (var each : list) each.tag();  // calls: Item.tag
                map.get("a")[0].show();  // calls: Tag.show
                map.forEach((key, tags) -> tags[0].show());  // calls: Tag.show
                list.stream().map(i -> i.tag()).forEach(t -> t.show());  // calls: Item.tag, Tag.show
                list.stream().map(Item::tag).findFirst().get().show();  // calls: Tag.show
                Visitor visitor = (depth, tag) -> tag.show();  // calls: Tag.show
                if (o instanceof Tag tag) tag.show();  // calls: Tag.show
                ((Item) o).tag();  // calls: Item.tag
            }
        }
    """)


def test_overloads(link):
    linked = link("""
        // file: A.java
        import lib.*;
        class Base {} class Sub extends Base {} class Leaf extends Sub {}
        class A {
            void f(Object o) {}
            void f(Base b) {}
            void f(Sub s) {}
            void f(long n) {}
            void f(Integer n) {}
            void f(String... words) {}
            void g(boolean b) {}
            void g(String s) {}
            void run(Leaf leaf, Base base, String[] words, Integer boxed, int n) {
                f(leaf);  // calls: A.f#3
                f(base);  // calls: A.f#2
                f(n + 1);  // calls: A.f#4
                f(boxed);  // calls: A.f#5
                f("a");  // calls: A.f
                f("a", "b");  // calls: A.f#6
                f(words);  // calls: A.f#6
                g(null);  // calls: A.g#2
                g(n > 1);  // calls: A.g
                g(n + "");  // calls: A.g#2
            }
            void unsure() { g(Library.make()); }  // calls: A.g, A.g#2
        }
    """)
    assert linked.confidence("A.java::A.unsure", "A.java::A.g") == "likely"


def test_a_library_base_may_hold_the_real_overload(link):
    linked = link("""
        // file: A.java
        class A extends lib.Sink {
            void write(String text, int times) {}
            void run() {
                write(1);  // calls: nothing
                flush();  // calls: nothing
            }
        }
        class B {
            boolean equals(int a, int b) { return equals(this); }  // calls: nothing
            void one(int a) { one(); }
        }
    """)
    assert linked.marks("MISFIT") == {("A.java::B.one", "B.one: needs `a`")}
    assert not linked.marks("MISSING")


def test_nested_anonymous_and_local_classes(link):
    link("""
        // file: A.java
        interface Job { void run(); }
        class Maker<T> { void make() {} }
        class A extends Maker<A.Inner> {
            void help() {}
            class Inner {
                void go() { help(); make(); A.this.help(); }  // calls: A.help, Maker.make
            }
            Job start(Inner inner) {
                class Local { void go() {} }
                new Local().go();  // calls: A.start.Local, A.start.Local.go
                return new Job() {
                    public void run() { inner.go(); }  // calls: A.Inner.go  // overrides: Job.run
                };
            }
        }
    """)


def test_constructors_records_and_enums(link):
    linked = link("""
        // file: A.java
        class Tag { void show() {} }
        record Pair(Tag left, int right) {
            Pair(Tag left) { this(left, 0); }
        }
        enum Colour { RED, GREEN; void paint() {} }
        class Base {
            Base() {}
            Base(int size) {}
        }
        class A extends Base {
            A() { super(1); }  // references: Base.Base#2
            A(int size) { }  // references: Base.Base
            void run(Pair pair, Colour colour) {
                pair.left().show();  // calls: Pair.left, Tag.show
                for (var each : Colour.values()) each.paint();  // calls: Colour.paint
                switch (colour) { case RED: break; }  // references: Colour.RED
                new Pair(null, 1);  // calls: Pair
            }
        }
    """)
    assert not linked.marks("MISFIT")


def test_lombok_accessors_reach_their_fields(link):
    linked = link("""
        // file: A.java
        import lombok.Data;
        class Tag { void show() {} }
        @Data class A {
            private Tag tag;
            void run(A other) {
                other.getTag().show();  // calls: A.tag, Tag.show
                setTag(null);  // references: A.tag
                builder();
            }
        }
    """)
    assert not linked.marks("MISSING") | linked.marks("MISFIT")


def test_junit(link):
    linked = link("""
        // file: src/test/java/ATest.java
        class ATest {
            @BeforeEach void prepare() {}
            @ParameterizedTest
            @MethodSource("sizes")  // references: ATest.sizes
            void fits(int size) {}
            static Object sizes() { return null; }
        }
        class OldTest extends junit.framework.TestCase { public void testIt() {} }
    """)
    flagged = {id.partition("::")[2] for id, flags in linked.flags.items() if flags & Flag.TEST}
    assert flagged == {"ATest.fits", "OldTest.testIt"}
    assert linked.flags["src/test/java/ATest.java::ATest.prepare"] & Flag.FIXTURE


def test_a_syntax_error_costs_only_its_region(link):
    link("""
        // file: A.java
        class A {
            void broken() { int = = help( ; }
            void help() {}
            void run() { help(); }  // calls: A.help
        }
    """)


def test_line_ends_and_a_byte_order_mark_change_nothing(make_project):
    text = "class Größe {\n\tvoid a() { b(); }\n\tvoid b() {}\n}"
    saved = "\ufeff" + text.replace("\n", "\r\n")
    plain, odd = (make_project({"A.java": each}).export() for each in (text, saved))
    assert plain == odd and plain.edges


def test_long_chains(link):
    chain, words = ".next()" * 1500, " + next()" * 5000
    linked = link(f"// file: A.java\nclass A {{ A next() {{ return this{chain}; }} Object all = 1{words}; }}")
    assert linked.confidence("A.java::A.next", "A.java::A.next") == "exact"


@pytest.mark.parametrize(
    ("path", "is_test"),
    [
        ("lib/src/main/java/org/test/LoadTest.java", False),
        ("java/security/spec/KeySpec.java", False),
        ("app/src/androidTest/kotlin/Robot.kt", True),
        ("src/testFixtures/java/Fakes.java", True),
        ("src/CartTest.java", True),
    ],
)
def test_source_sets_decide_what_is_a_test(path, is_test):
    assert is_test_path(path) == is_test
