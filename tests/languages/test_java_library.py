"""How the JDK's hierarchy and signatures decide between Java's overloads."""

import re

from codeintel.languages.java import jdk
from codeintel.languages.java.rules import LANGUAGE
from codeintel.model.facts import Op


def test_every_declaration_parses():
    numbers = set(jdk.numbers().values())
    assert len(numbers) > 900
    assert not [each for each in numbers if LANGUAGE.parse("", jdk.declaration(each)).root_node.has_error]


def test_ancestors_and_results_of_library_classes(link):
    link("""
        // file: A.java
        import java.io.*;
        import java.nio.file.Files;
        import java.nio.file.Path;
        import java.time.*;
        class Text { void go() {} }
        class Bytes { void go() {} }
        class Other { void go() {} }
        class Mine extends FilterReader {}
        class A {
            Text open(Reader from) {}
            Bytes open(InputStream from) {}
            Other open(Path from) {}
            Text wait(Duration time) {}
            Other wait(Instant time) {}
            Text at(java.util.Date day) {}
            Other at(java.sql.Date day) {}
            Text fill(StringBuilder text) {}
            Other fill(Appendable text) {}
            void run(Path path) {
                var reader = open(Files.newBufferedReader(path));
                reader.go();  // calls: Text.go
            }
            void more(File file) {
                var path = open(file.toPath().getParent());
                path.go();  // calls: Other.go
            }
            void derived(Mine mine) {
                var reader = open(mine);
                reader.go();  // calls: Text.go
            }
            void times() {
                var time = wait(Instant.now().plus(Duration.ofDays(1)));
                time.go();  // calls: Other.go
            }
            void namesakes(java.sql.Timestamp stamp) {
                var day = at(stamp);
                day.go();  // calls: Text.go
            }
            void narrowed(StringBuilder text) {
                var filled = fill(text.append('c'));
                filled.go();  // calls: Text.go
            }
        }
    """)


def test_boxes_and_arrays(link):
    link("""
        // file: A.java
        class Plain { void go() {} }
        class Wide { void go() {} }
        class A {
            Plain add(int value) {}
            Wide add(Object value) {}
            Plain all(int... values) {}
            Wide all(CharSequence... values) {}
            void boxed(Integer count) {
                var sum = add(count);
                sum.go();  // calls: Wide.go
            }
            void computed(Integer count) {
                var sum = add(count + 1);
                sum.go();  // calls: Plain.go
            }
            void either(Integer count, boolean known) {
                var sum = add(known ? count : 0);
                sum.go();  // calls: Plain.go, Wide.go
            }
            void strings(String line) {
                var parts = all(line.split(","));
                parts.go();  // calls: Wide.go
            }
        }
    """)


def test_the_library_hides_nothing_that_java_would_not(link):
    link("""
        // file: A.java
        import java.lang.annotation.Annotation;
        import java.util.Comparator;
        import org.maps.*;
        @interface Tag {}
        class One { void go() {} }
        class Two { void go() {} }
        class A {
            static void naturalOrder() {}
            One show(Annotation tag) {}
            Two show(String text) {}
            One draw(java.awt.Shape shape) {}
            Two draw(java.nio.file.Path file) {}
            void tagged(Tag tag) {
                var shown = show(tag);
                shown.go();  // calls: One.go
            }
            void imported(Area area) {
                var drawn = draw(area);
                drawn.go();  // calls: One.go, Two.go
            }
            interface Store { void clear(); }
            interface Table extends java.util.Map<A, A>, Store {}
            void empty(Table table) {
                table.clear();  // calls: A.Store.clear
            }
            void getFirst() {}
            abstract class Row implements java.util.List<A> {
                void run() {
                    getFirst();  // calls: A.getFirst
                }
            }
            abstract class Order implements Comparator<A> {
                void run() {
                    naturalOrder();  // calls: A.naturalOrder
                }
            }
        }
    """)


def test_a_private_overload_is_no_rival_in_another_file(link):
    link("""
        // file: Types.java
        class One { void go() {} }
        class Two { void go() {} }
        class Types {
            static One name(Object type) {}
            private static Two name(String type) {}
        }
        // file: A.java
        class A {
            void run() {
                var name = Types.name("int");
                name.go();  // calls: One.go
            }
        }
    """)


def test_lambdas_by_their_parameters_and_null_for_an_array(link):
    link("""
        // file: A.java
        import java.util.function.*;
        class One { void go() {} }
        class Two { void go() {} }
        class A {
            One make(Supplier<String> maker) {}
            Two make(UnaryOperator<String> maker) {}
            One add(char[] to, char... more) {}
            Two add(int[] to, int... more) {}
            void none() {
                var made = make(() -> "");
                made.go();  // calls: One.go
            }
            void one() {
                var made = make(text -> text);
                made.go();  // calls: Two.go
            }
            void absent(int[] numbers) {
                var all = add(numbers, null);
                all.go();  // calls: Two.go
            }
        }
    """)


def test_members_read_one_by_one_are_those_of_the_whole_class():
    def described(facts, class_):
        def written(index):
            op, *operands = facts.expressions[index]
            if op == Op.DEFINITION:
                own = facts.definitions[operands[0]]
                taken = [(mode, written(type_)) for _, mode, type_ in own.parameters]
                inner = described(facts, own) if own is not class_ and own.members else None
                return own.qualname, own.flags, taken, written(own.value), inner
            if op == Op.UNION:
                return [written(each) for each in operands[0]]
            if op == Op.INSTANCE:
                return written(operands[0]), [written(each) for each in operands[1]]
            return (op, operands[0], written(operands[1])) if op == Op.GENERIC else (op, operands[0])

        return {key: written(index) for key, index in class_.members.items()}

    for part in [at for name, at in jdk.numbers().items() if re.fullmatch(r"java\.(lang|util)\.\w+", name)]:
        whole = LANGUAGE.extract(LANGUAGE.library_stub, jdk.declaration(part))
        facts, read_member = LANGUAGE.read_library(part)
        at_first = len(facts.definitions)
        for key in reversed(list(facts.definitions[1].members)):
            read_member(key)
        assert described(facts, facts.definitions[1]) == described(whole, whole.definitions[1])
        other, read_member = LANGUAGE.read_library(part)
        read_member(None)
        ids = [{each.id: each.qualname for each in one.definitions[at_first:]} for one in (facts, other)]
        assert ids[0] == ids[1]
        assert len(ids[0]) == len(whole.definitions) - at_first
