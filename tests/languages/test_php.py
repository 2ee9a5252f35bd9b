"""PHP: what is linked, what must not be, and what the commands make of it."""

import pytest

from codeintel.indexing.extraction import extract
from codeintel_graphstore.model import Flag, Mark, Place


def test_namespaces_and_every_form_of_use(link):
    link(r"""
        // file: lib.php
        <?php
        namespace Lib\Mail { class Sender {} class Queue {} function send() {} const PORT = 25; }
        namespace App { function local() {} }
        namespace { class Sender {} function helper() {} function local() {} }
        // file: app.php
        <?php
        namespace App;
        use Lib\Mail\{Sender, Queue as Line};
        use Lib\Mail;
        use function Lib\Mail\send;
        use const Lib\Mail\PORT;
        new Sender;           // calls: Sender
        new \Sender;          // calls: Sender#2
        new LINE;             // calls: Queue
        new Mail\Queue;       // calls: Queue
        new Queue;            // calls: nothing
        send(PORT);           // calls: send  // references: PORT
        helper();             // calls: helper
        local();              // calls: local
    """)


def test_traits_parents_and_static_calls(link):
    link("""
        // file: a.php
        <?php
        trait Loud { function speak() { $this->name(); } }    // calls: Dog.name
        trait Soft { function speak() {} }
        class Animal {
            function speak() {}
            static function make(): static { return new static; }
        }
        class Dog extends Animal {
            use Loud, Soft { Soft::speak insteadof Loud; Loud::speak as bark; }
            function name() {
                parent::speak();      // calls: Animal.speak
                $this->speak();       // calls: Soft.speak
                $this->bark();        // calls: Loud.speak
                $this->NAME();        // calls: Dog.name
            }
        }
        Dog::make()->name();          // calls: Animal.make, Dog.name
    """)


def test_receivers_from_declarations_comments_and_assignments(link):
    link("""
        // file: a.php
        <?php
        class Pen { function draw() {} }
        class Gun { function draw() {} }
        class Desk {
            private ?Pen $typed;
            /** @var Gun[] */
            private $rack;
            function __construct(private readonly Gun $promoted, private DateTime $at) {
                $this->assigned = new Pen;
            }
            private $assigned;
            /** @param array<int, Pen> $pens */
            function tidy(array $pens, $thing) {
                $this->typed?->draw();        // calls: Pen.draw
                $this->promoted->draw();      // calls: Gun.draw
                $this->assigned->draw();      // calls: Pen.draw
                $this->rack[0]->draw();       // calls: Gun.draw
                $this->at->draw();            // calls: nothing
                foreach ($pens as $key => $pen) { $pen->draw(); }     // calls: Pen.draw
                $thing->draw();               // calls: nothing
                if ($thing instanceof Gun) $thing->draw();            // calls: Gun.draw
                array_map(fn (Pen $p) => $p->draw(), $pens);          // calls: Pen.draw
                usort($pens, [$this, 'order']);                       // references: Desk.order
                $this->order(...);            // calls: nothing  // references: Desk.order
            }
            function order() {}
        }
    """)


def test_phpunit_tests_providers_and_set_up(link):
    project = link(r"""
        // file: src/sums.php
        <?php
        function rows() {} function connect() {} function add() {}
        // file: index.php
        <?php add(rows(), connect());
        // file: tests/SumTest.php
        <?php
        class SumTest extends \PHPUnit\Framework\TestCase {
            protected function setUp(): void { connect(); }
            static function cases() { return rows(); }
            /** @dataProvider cases */
            function testOld() {}
            #[Test, DataProvider('cases')]
            function modern() {}
            /** @test */
            function adds() { add(); }
        }
    """).project

    def selected(target):
        tests = project.tests(target).tests
        return {test.id.rpartition(".")[2] for test in tests if test.evidence == "chain"}

    assert selected("add") == {"adds"}
    assert selected("rows") == {"testOld", "modern"}
    assert selected("connect") == {"testOld", "modern", "adds"}


APPLICATION = """
    // file: index.php
    <?php
    class Job {
        function run($kind) { $this->{"on_$kind"}(); register('by_name'); }
        function on_start() {}
        function getTitle() {}
        function unused() {}
        private function hidden() {}
    }
    class HomeController {}
    function by_name() {}
    (new Job)->run(1);
"""


def test_what_may_be_reached_by_name_is_not_dead(link):
    assert {each.name for each in link(APPLICATION).project.dead().dead} == {"unused", "hidden"}


def test_a_package_keeps_its_public_methods(link):
    project = link(APPLICATION + '    // file: composer.json\n    {"name": "acme/jobs"}\n').project
    assert [each.name for each in project.dead().dead] == ["hidden"]


def test_too_few_arguments_fail_but_too_many_do_not(link):
    linked = link("""
        // file: a.php
        <?php
        function pay($sum, $note = '') {}
        pay(1, 2, 3);
        pay(note: 'x', sum: 1);
        pay(...$all);
        pay(1 /* a comment */);
        pay();
    """)
    assert linked.marks("MISFIT") == {("a.php", "pay: needs `sum`")}


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), "\ufeff".__add__, str.rstrip])
def test_how_a_file_is_saved_changes_nothing(saved):
    text = "<?php\nclass Café {\n  function größe() { return 'a' /* b */ . new Café; }\n}\n"
    one, other = (extract("a.php", each.encode()) for each in (text, saved(text)))
    assert [d.qualname for d in other.definitions] == ["", "Café", "Café.größe"]
    assert (one.uses, one.expressions) == (other.uses, other.expressions)


@pytest.mark.parametrize(("comment", "type_", "dead"), [("/** @param Pen $x */", "", 0), ("", "Pen", 1)])
def test_only_an_enforced_type_proves_a_namesake_dead(link, comment, type_, dead):
    project = link(f"""
        // file: index.php
        <?php
        class Pen {{ function draw() {{}} }}
        class Gun {{ function draw() {{}} }}
        {comment}
        function pull({type_} $x) {{ $x->draw(); }}
        pull(rand() ? new Pen : new Gun);
    """).project
    assert [each.id for each in project.dead().dead] == ["index.php::Gun.draw"] * dead


def test_an_unknown_value_that_is_indexed_or_looped_over_is_no_object_of_ours(link):
    link("""
        // file: a.php
        <?php
        class Bag { function current() {} function offsetGet() {} }
        function show($rows, Bag $bag) {
            foreach ($rows as $row) echo $rows[0];    // calls: nothing
            foreach ($bag as $row) echo $bag[0];      // calls: Bag.current, Bag.offsetGet
        }
    """)


def test_an_enum_gives_its_own_cases(link):
    link("""
        // file: a.php
        <?php
        enum Suit: string { case Hearts = 'h'; function label() {} }
        class Card { function label() {} }
        Suit::from('h')->label(); // calls: Suit.label
        Suit::tryFrom('h')?->label(); // calls: Suit.label
        foreach (Suit::cases() as $suit) { $suit->label(); } // calls: Suit.label
    """)


def test_a_class_that_is_handed_over_by_name_may_have_any_public_method_called(make_project):
    found = make_project("""
        // file: index.php
        <?php
        Route::resource('photos', Photos::class);
        Route::get('/', [Home::class, 'show']);
        class Photos { function store() {} private function tidy() {} }
        class Home { function show() {} function old() {} }
    """).dead()
    assert {each.id for each in found.dead} == {"index.php::Photos.tidy", "index.php::Home.old"}
    assert [each.id for each in found.uncertain] == ["index.php::Photos.store"]


def test_composer_s_scripts_and_callbacks_in_pieces_are_not_dead(make_project):
    source = """<?php namespace App;
        class Setup {
            static function run() { add_action('init', __CLASS__ . '::go'); }
            static function go() {}
            static function old() {}
        }"""
    manifest = r'{"scripts": {"post-install-cmd": "App\\Setup::run"}}'
    found = make_project({"composer.json": manifest, "src/Setup.php": source}).dead()
    assert [each.id for each in found.dead] == ["src/Setup.php::Setup.old"]


def test_a_call_in_a_template_keeps_the_method_of_a_documented_class(make_project):
    found = make_project(
        {
            "index.php": """<?php
                class Cart { function total() {} function old() {} }
                /** @return Cart */
                function cart() { return new Cart(); }
                cart();""",
            "cart.blade.php": "<p>{{ $cart->total() }}</p>",
        }
    ).dead()
    assert [each.id for each in found.dead] == ["index.php::Cart.old"]


@pytest.mark.parametrize(
    ("code", "marks"),
    [
        ("$this->$name();", {(Mark.LOOKUP_PLACE, Place.SELF)}),
        ("$other->$name();", {(Mark.LOOKUP_PLACE, Place.ANY)}),
        ("$other->SAVE(); Log::add();", {(Mark.SIGN, "calls: SAVE add")}),
        ("new $name();", {(Mark.SIGN, "makes-by-name:")}),
        ("new \\ReflectionClass($name);", {(Mark.SIGN, "makes-by-name:")}),
        ("echo 'new $name', '$other->$name()'; // Cart::class", set()),
    ],
)
def test_the_reader_notes_what_is_reached_by_name(code, marks):
    facts = extract("a.php", f"<?php class A {{ function run($other, $name) {{ {code}\n}} }}".encode())
    assert {
        (kind, text) for _, kind, text, _ in facts.marks if kind in (Mark.SIGN, Mark.LOOKUP_PLACE)
    } == marks


def test_a_name_in_an_annotation_is_embedded():
    facts = extract("a.php", b"<?php\n/**\n * @Assert(callback=isValid)\n */\nclass A {}")
    assert [text for _, kind, text, _ in facts.marks if kind == Mark.EMBEDDED] == ["Assert callback isValid"]


def test_a_hook_names_its_callback_but_not_itself(link):
    link("""
        // file: a.php
        <?php
        function init() {}
        function start() {}
        add_action('init', 'start');    // references: start
    """)


def test_only_a_public_method_of_a_test_case_is_a_test():
    source = b"""<?php
        class Files { function testFilePath() {} }
        trait Shared { function testShared() {} protected function testImage() {} }
        class CartTest extends Base { public function testTotal() {} protected function testData() {} }"""
    definitions = extract("tests/CartTest.php", source).definitions
    assert [each.name for each in definitions if each.flags & Flag.TEST] == ["testShared", "testTotal"]


def test_a_test_s_stand_in_for_a_library_s_function_is_not_dead(make_project):
    files = {
        "index.php": "<?php get_option();",
        "tests/stubs.php": "<?php function get_option() {} function old() {}",
    }
    assert [each.name for each in make_project(files).dead().dead] == ["old"]


@pytest.mark.parametrize(
    "code",
    [
        "(void) f();",
        "?><?= f(1, 2), $a ? g() : $b, h() ?>",
        "$a = 1 |> f(...) |> (fn($x) => $x);",
        "$a = clone($b, ['c' => f()]);",
        "class A { function __construct(final public int $a, public private(set) int $b) {} }",
        "class A { public private(set) static int $a; const string B = ''; public int $c { get => f(); } }",
        "new A()->b(); A::{f()};",
        "#[A] const B = static function () {};",
        "class A { const NAMESPACE = 1; } readonly class B { function f((C&D)|null $a) {} }",
    ],
)
def test_recent_syntax_is_understood(code):
    assert extract("a.php", f"<?php {code}".encode()).problem is None
