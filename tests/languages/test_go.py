import pytest

from codeintel.indexing.outline import outline
from codeintel.languages.go.platforms import constraint_of, targets_of
from codeintel.languages.go.runner import GoTest
from codeintel.languages.runner import Chosen
from codeintel_graphstore.model import Flag


def test_imports_follow_modules_workspaces_and_replace(link):
    linked = link("""
        // file: go.work
        use (./app ./lib)
        // file: app/go.mod
        module example.com/app // the product
        replace other.org/fork v1.0.0 => ../patched
        // file: lib/go.mod
        module example.com/lib/v2
        // file: lib/lib.go
        package lib
        func Open() {}
        // file: lib/odd-name/a.go
        package odd
        func Open() {}
        // file: lib/dsl/a.go
        package dsl
        func Given() {}
        // file: patched/fork.go
        package fork
        func Open() {}
        // file: app/strings/a.go
        package strings
        func Join() {}
        // file: app/main.go
        package main
        import (
            "strings"
            "example.com/lib/v2"
            "example.com/lib/v2/odd-name"
            . "example.com/lib/v2/dsl"
            f "other.org/fork"
        )
        func main() {
            lib.Open()      // calls: lib/lib.go::Open
            odd.Open()      // calls: lib/odd-name/a.go::Open
            f.Open()        // calls: patched/fork.go::Open
            Given()         // calls: Given
            strings.Join()  // calls: nothing
            lib := 1
            lib.Open()      // calls: nothing
        }
    """)
    assert not linked.marks("MISSING")


def test_receivers_come_from_declarations_results_and_containers(link):
    link("""
        // file: types.go
        package p
        type Item struct{ Next *Item }
        type Items []*Item
        type Maker func() *Item
        type Alias = Item
        type Box[T any] struct{ value T }
        type Other struct{}
        // file: methods.go
        package p
        func (i *Item) Price() int { return 1 }
        func (Other) Price() int { return 2 }
        func (b *Box[V]) Get() V { return b.value }
        func First[T any](all []T) T { return all[0] }
        func load() (other Other, item *Item, err error) { return }
        // file: use.go
        package p
        func use(all Items, by map[string]Alias, c chan Item, mk Maker, box Box[Item], x any, list []Item) {
            _, item, _ := load()
            item.Next.Price()       // calls: Item.Price
            all[0].Price()          // calls: Item.Price
            for _, each := range by {
                each.Price()        // calls: Item.Price
            }
            (<-c).Price()           // calls: Item.Price
            mk().Price()            // calls: Item.Price
            box.Get().Price()       // calls: Box.Get, Item.Price
            First(list).Price()     // calls: First, Item.Price
            First[Item](list)       // calls: First
            new(Other).Price()      // calls: Other.Price
            x.(Other).Price()       // calls: Other.Price
            switch v := x.(type) {
            case *Item:
                v.Price()           // calls: Item.Price
            case Other, nil:
                v.Price()           // calls: nothing
            }
            for _, row := range []struct{ it Other }{{}} {
                row.it.Price()      // calls: Other.Price
            }
            price := item.Price     // references: Item.Price
            price()                 // calls: Item.Price
            (*Item).Price(item)     // calls: Item.Price
            _ = Items{{Next: nil}}  // references: Item.Next, Items
        }
    """)


def test_interfaces_are_satisfied_by_whole_method_sets(link):
    link("""
        // file: a.go
        package p
        type Opener interface{ Open(name string) }
        type File interface {
            Opener
            shut()
        }
        type base struct{}
        type disk struct{ base }
        type door struct{}
        func (base) shut() {}               // overrides: File.shut
        func (disk) Open(name string) {}    // overrides: Opener.Open
        func (door) Open(wide bool) {}      // overrides: nothing
        func (door) shut() {}               // overrides: nothing
        func use[T File](f T) {
            f.Open("")                      // calls: Opener.Open
        }
    """)


def test_the_shallowest_embedded_method_wins(link):
    link("""
        // file: a.go
        package p
        type deep struct{}
        type left struct{ deep }
        type right struct{}
        type both struct {
            left
            right
        }
        func (deep) name() {}
        func (right) name() {}
        func use(b both) {
            b.name()        // calls: right.name
            b.left.name()   // calls: deep.name
        }
    """)


def test_a_call_reaches_the_twins_that_can_be_built_with_it(link):
    link("""
        // file: open_windows.go
        package p
        func open() {}
        // file: posix.go
        //go:build unix && !cgo

        package p
        func open() {}
        // file: any.go
        package p
        func a() { open() }  // calls: open_windows.go::open, posix.go::open
        // file: use_linux.go
        package p
        func b() { open() }  // calls: posix.go::open
        // file: generate.go
        //go:build ignore

        package main
        func open() {}
    """)


@pytest.mark.parametrize(
    ("path", "header", "with_linux"),
    [("linux.go", "", True), ("a_js_wasm_test.go", "", False), ("a.go", "//go:build !linux || x", True)],
)
def test_build_constraints(path, header, with_linux):
    assert bool(targets_of(constraint_of(path, header.encode())) & targets_of("linux")) == with_linux


def test_only_real_misfits_are_marked(link):
    linked = link("""
        // file: a.go
        package p
        func pair() (int, int) { return 1, 2 }
        func add(a, b, c, d, e, f, g, h, i, j, k int) int { return a + b }
        func two(a, b int, rest ...int) {}
        func fine(all []int) { two(pair()); two(1, 2, all...); two(1, 2, 3, 4) }
        func wrong() { two(1); gone() }
    """)
    assert {node for node, _ in linked.marks("MISFIT")} == {"a.go::wrong"}
    assert linked.marks("MISSING") == {("a.go::wrong", "gone")}


PROGRAM = """
    // file: go.mod
    module example.com/m
    // file: main.go
    package main
    import _ "example.com/m/internal/driver"
    const (
        first = iota
        second
    )
    type level int
    func (level) String() string { return "" }
    func (level) Exported() {}
    func (level) unused() {}
    //export callback
    func callback() {}
    func main() { println(level(second)) }
    // file: internal/driver/a.go
    package driver
    func init() { register() }
    func register() {}
    func Unused() {}
    // file: api/a.go
    package api
    func Public() {}
    // file: fast/a.go
    package fast
    func add(a, b int) int
    func calledFromAssembly() {}
    // file: main_test.go
    package main
    func TestMain(m *M) {}
    func TestLevel(t *T) { _ = level(1).String() }
    func ExampleLevel() {}
    func Testify() {}
"""


def test_dead_code(link):
    found = link(PROGRAM).project.dead()
    dead = {each.id for each in found.dead if "_test" not in each.id}
    assert dead == {"main.go::level.unused", "internal/driver/a.go::Unused"}
    assert {"Exported", "Public", "calledFromAssembly"} <= {each.name for each in found.uncertain}


def test_an_exported_method_is_never_said_to_affect_nothing(link):
    project = link(PROGRAM).project
    assert project.impact("level.Exported").risk.level == "unknown"
    assert project.impact("level.unused").risk.level == "none"


def test_tests_are_flagged_and_selected_through_init(link):
    linked = link(PROGRAM)
    tests = {id_.rpartition(":")[2] for id_, flags in linked.flags.items() if flags & Flag.TEST}
    assert tests == {"TestLevel", "ExampleLevel"}
    assert "main_test.go" in {test.path for test in linked.project.tests("register").tests}


def test_runner_arguments(tmp_path):
    arguments = GoTest(tmp_path).arguments
    named = [Chosen("a_test.go", ("TestA",)), Chosen("x/y/b_test.go", ("TestB",))]
    assert arguments(named) == [".", "./x/y", "-run=^(TestA|TestB)$"]
    assert arguments([*named, Chosen("x/y/c_test.go", ("Suite.TestC",))]) == [".", "./x/y"]


def test_a_syntax_error_costs_only_its_region(link):
    linked = link("""
        // file: a.go
        package p
        func helper() {}
        func broken() { x := := helper( }
        // file: b.go
        package p
        func fine() { helper() }  // calls: helper
    """)
    assert "a.go::helper" in linked.flags


def test_layout_and_comments_change_no_fingerprint_but_directives_do():
    def prints(text):
        return [each.own_fingerprint for each in outline("a_test.go", text.encode())]

    source = "//go:build linux\n\npackage p\n\nfunc ExampleÄ() {\n\tf(1) // why\n\t// Output: 1\n}\n"
    assert prints(source) == prints("\ufeff" + source.replace("why", "how").replace("\n", "\r\n").rstrip())
    assert prints(source)[0] != prints(source.replace("linux", "js"))[0]
    assert prints(source)[1] != prints(source.replace(": 1", ": 2"))[1]


def test_explicit_type_arguments_type_the_result(link):
    link("""
        // file: a.go
        package a
        type Job struct{}
        func (Job) Run() {}
        type Other struct{}
        func (Other) Run() {}
        func Zero[T any]() T { panic(0) }
        func Load[T any](key string) T { panic(0) }
        func Pick[K, V any]() V { panic(0) }
        func f(jobs []func() Job, at int) {
            a, b, c, d := Zero[Job](), Load[*Job]("b"), Pick[Job, Other](), jobs[at]()
            a.Run() // calls: Job.Run
            b.Run() // calls: Job.Run
            c.Run() // calls: Other.Run
            d.Run() // calls: Job.Run
        }
    """)


def test_a_build_tool_s_targets_are_not_dead(make_project):
    found = make_project({"magefile.go": "//go:build mage\n\npackage main\n\nfunc Lint() {}\n"}).dead()
    assert (found.dead, [each.name for each in found.uncertain]) == ([], ["Lint"])


def test_new_takes_a_value_and_methods_take_type_parameters(link):
    linked = link("""
        // file: a.go
        package a
        type Size int
        type Box struct{}
        func pack() Box { return Box{} }
        func (b Box) Open() {}
        func (b Box) Fill[T ~int | Size, U any](count T, with U) Box { return pack() } // calls: pack
        func run() {
            _, _ = new([]Box), new(1)
            boxed := new(pack()) // calls: pack
            boxed.Fill(1, 2).Open() // calls: Box.Fill, Box.Open
        }
    """)
    assert not linked.marks("MISSING") | linked.marks("MISFIT")
    assert ("a.go::Box.Fill", "a.go::Size") in {edge[:2] for edge in linked.edges}


def test_unnamed_interfaces_and_printing_reach_methods(make_project):
    project = make_project("""
// file: a.go
package a
import "log"
type Level int
func (l Level) String() string { return "" }
func (l Level) flush() {}
func show(l Level) { log.Printf("%v", l) }
func count(l Level) int { return int(l) }
func end(v any) { v.(interface{ flush() }).flush() }
""")
    assert [each.id for each in project.impact("Level.String").affected] == ["a.go::show"]
    assert "a.go::end" in {each.id for each in project.impact("Level.flush").affected}


def test_a_plugin_offers_its_names(make_project):
    project = make_project("""
// file: app/main.go
package main
func main() {}
func Unused() {}
// file: greeter/greeter.go
package main
func Greet() {}
func unused() {}
""")
    assert {each.id for each in project.dead().dead} == {"app/main.go::Unused", "greeter/greeter.go::unused"}


@pytest.mark.parametrize("directive", ["go:wasmexport", "export"])
def test_a_function_may_be_exported_under_another_name(make_project, directive):
    source = f"package main\n//{directive} start\nfunc onStart() {{}}\nfunc spare() {{}}\nfunc main() {{}}\n"
    assert [each.name for each in make_project({"main.go": source}).dead().dead] == ["spare"]
