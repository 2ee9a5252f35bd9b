"""Current Java and Kotlin that the grammars refuse, and Kotlin's less obvious calls."""

import pytest
from support.graphs import split_files

from codeintel.languages.java.rules import LANGUAGE as JAVA
from codeintel.languages.kotlin.rules import LANGUAGE as KOTLIN


@pytest.mark.parametrize(
    "body",
    [
        "switch (o) { case Shape.Box(Shape.Side(int x), _) when x > 0 -> f(); case null, default -> g(); }",
        "switch (o) { case A _, B<?> _, C(D _, _) -> f(); case final E e -> g(); }",
        "if (o instanceof Box(final int x, @Checked String y)) f();",
        "Object first = new Object() { void log(String @Nullable ... parts) {} };",
    ],
)
def test_java_parses(body):
    assert not JAVA.extract("A.java", f"class A {{ void m(Object o) {{ {body} }} }}".encode()).problem


@pytest.mark.parametrize(
    "body",
    [
        "when (x) {\n  is A if x.a() &&\n    x.b() -> g()\n  else if k() -> g()\n  else -> h()\n}",
        'val text = $$"""${ $${name}"""',
        "val task: context(Log) (Int) -> Unit = {}",
        "val task = suspend { go() }",
        'val config = load()\nget("config") {\n  respond(config)\n}',
        "val open = load()\nopen.close()",
        "val ages: Map<\n  String,\n  Int,\n> = load()",
        "track.apply {\n  private = other.private\n}",
        "val none: Array<String> = []",
    ],
)
def test_kotlin_parses(body):
    assert not KOTLIN.extract("A.kt", f"fun m() {{\n{body}\n}}\n".encode()).problem


def test_record_patterns_and_statements_before_super(link):
    link("""
        // file: Shape.java
        class Lid { void lift() {} }
        class Base { Base(int size) {} }
        interface Shape {
            record Box(int size, Lid lid) implements Shape {}
        }
        // file: A.java
        class A extends Base {
            A(int size) {
                check(size);  // calls: A.check
                super(size);  // calls: Base
            }
            static void check(int size) {}
            void open(Shape shape) {
                if (shape instanceof Shape.Box(int size, var lid))
                    lid.lift();  // calls: Lid.lift
            }
        }
    """)


def test_guards_contexts_backing_fields_and_templates(link):
    link("""
        // file: A.kt
        class Cat {
            fun isHungry() = true
            fun feed() {}
        }
        class Log {
            fun write() {}
        }
        fun name() = "Tom"
        fun care(pet: Any) {
            when (pet) {
                is Cat if pet.isHungry() ->  // calls: Cat.isHungry
                    pet.feed()  // calls: Cat.feed
                else -> println($$"$5 for $${name()}")  // calls: name
            }
        }
        context(log: Log)
        fun report() {
            log.write()  // calls: Log.write
        }
        class Home {
            val pet: Any
                field = Cat()  // calls: Cat
        }
        val Cat.key inline get() = name()  // calls: name
        fun sort(cat: Cat) = cat.key  // calls: key
        val <T> T.fed: Unit where T : Cat
            get() = feed()  // calls: Cat.feed
    """)


def test_objects_that_are_called_and_extensions_of_what_a_library_names(link):
    link("""
        // file: A.kt
        import org.ui.Modifier
        import org.ui.Panel
        import Tools.hide
        object Tools {
            fun org.ui.View.hide() {}
            object Trim {
                operator fun invoke(text: String) = text
            }
        }
        class Job {
            operator fun invoke() {}
        }
        fun Modifier.dotted() = this
        private fun Panel(title: String, width: Int) {}
        fun draw() {
            Tools.Trim("a")  // calls: Tools.Trim, Tools.Trim.invoke
            org.ui.find().hide()  // calls: Tools.hide
            Job()  // calls: Job
            Modifier.dotted()  // calls: dotted
            Panel("a", 1)  // calls: Panel
        }
    """)


def test_what_patterns_annotations_and_frameworks_use_is_not_dead(make_project):
    files = split_files("""
        // file: src/main/java/Main.java
        import lombok.*;
        public class Main {
            record Box(int size) {
                public int size() { return 1; }
                int spare() { return 0; }
            }
            @ToString.Include private String label() { return ""; }
            public static Main fromString(String text) { return null; }
            public static void main(String[] args) {
                lombok.val main = new Main();
                main.run(new Box(1), Bean.class);
                PageKt.show();
            }
            void run(Object box, Class<?> type) { if (box instanceof Box(int size)) {} }
        }
        // file: src/main/java/Form.java
        public class Form { public void submit() {} }
        // file: src/main/java/V2__Fill.java
        public class V2__Fill extends org.flywaydb.core.api.migration.BaseJavaMigration {}
        // file: src/main/java/Search.java
        interface Search {}
        class SearchImpl implements Search {}
        interface Books extends org.springframework.data.repository.CrudRepository<Form, Long>, Search {}
        // file: src/main/kotlin/Page.kt
        @file:OnFile(Reader::class)
        annotation class OnFile(val type: KClass<*>)
        annotation class OnGetter
        annotation class Unused
        class Reader
        class Bean {
            fun load() {}
        }
        val title: String
            @OnGetter get() = ""
        fun show() = org.forms.bind(title, Form::class)
    """)
    found = make_project(files | {"build.gradle": "plugins {\n  id 'application'\n}"}).dead()
    assert {each.name for each in found.dead} == {"spare", "Unused"}
