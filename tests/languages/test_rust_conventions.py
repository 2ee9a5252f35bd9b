"""What runs Rust code with no call in sight."""

import pytest

from codeintel_graphstore.model import Flag


def selected(project, target):
    return [test.id.partition("::")[2] for test in project.tests(target).tests]


def test_parse_and_to_string_run_the_traits_of_their_type(link):
    project = link("""
        // file: src/lib.rs
        pub struct Id;
        impl std::str::FromStr for Id { fn from_str(text: &str) -> Result<Id, ()> { Ok(Id) } }
        impl std::fmt::Display for Id { fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) } }
        pub fn read(text: &str) { text.parse::<Id>(); }
        pub fn show(id: Id) { id.to_string(); }
    """).project
    assert [each.id.partition("::")[2] for each in project.impact("Id.from_str").affected] == ["read"]
    assert [each.id.partition("::")[2] for each in project.impact("Id.fmt").affected] == ["show"]


def test_serde_calls_into_the_module_that_it_is_given(link):
    project = link("""
        // file: src/main.rs
        mod hex { pub fn serialize() {} }
        mod unused { pub fn serialize() {} }
        struct Row { #[serde(default, with = "crate::hex")] id: u8 }
        fn main() { Row { id: 1 }; }
    """).project
    assert "main" in [each.id.partition("::")[2] for each in project.impact("hex.serialize").affected]


def test_a_fixture_is_used_by_the_tests_that_name_it(link):
    project = link("""
        // file: src/lib.rs
        pub fn open() {}
        #[fixture] fn store() { open() }
        #[fixture] fn shop(store: ()) {}
        #[rstest] fn direct(_store: ()) {}
        #[rstest] fn indirect(shop: ()) {}
        #[rstest] fn renamed(#[future] #[from(store)] other: ()) {}
        #[rstest] fn unrelated(#[case] count: u8) {}
        #[test_matrix([1, 2])] fn each(count: u8) { open() }
    """).project
    assert sorted(selected(project, "open")) == ["direct", "each", "indirect", "renamed"]


def test_a_macro_named_like_a_test_stands_only_for_its_own_input(link):
    linked = link("""
        // file: src/main.rs
        macro_rules! test_bit { ($f:path) => { const _: fn() = $f; }; }
        fn checked() {}
        fn registered() {}
        test_cases!(checked);
        test_bit!(registered);
        fn main() {}
    """)
    assert selected(linked.project, "checked") == ["test_cases!"]
    assert [each for each, flags in linked.flags.items() if flags & Flag.TEST] == ["src/main.rs::test_cases!"]


def test_only_a_function_is_a_handler(link):
    project = link("""
        // file: src/main.rs
        #[command(about = "x")] struct Options;
        #[tauri::command] fn greet() {}
        fn main() {}
    """).project
    assert [each.name for each in project.dead().uncertain] == ["Options"]


def test_an_unpublished_part_of_a_program_has_no_outside_users(make_project):
    files = {
        "Cargo.toml": "[workspace.package]\npublish = false",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\ninner = "1"\nshared = "1"',
        "app/src/main.rs": "fn main() { inner::used() }",
    }
    for name, setting in {
        "inner": "publish.workspace = true",
        "shared": "",
        "apart": "publish = false",
    }.items():
        files[f"{name}/Cargo.toml"] = f'[package]\nname = "{name}"\n{setting}'
        files[f"{name}/src/lib.rs"] = "pub fn used() {} pub fn old() {}"
    assert [each.id for each in make_project(files).dead().dead] == ["inner/src/lib.rs::old"]


def test_an_inert_attribute_may_hold_code(link):
    project = link("""
        // file: src/main.rs
        macro_rules! usage { () => { "" }; }
        fn port() -> u16 { 80 }
        fn hidden() {}
        #[doc = usage!()]
        #[doc(hidden)]
        struct Settings { #[default(port())] number: u16 }
        fn main() { Settings::default(); }
    """).project
    assert [each.name for each in project.dead().dead] == ["hidden"]


def test_code_is_for_tests_only_if_every_build_of_it_is(link):
    flags = link("""
        // file: src/lib.rs
        #[cfg(all(not(windows), test))] fn both() {}
        #[cfg(all(unix, not(test)))] fn never() {}
        #[cfg(all(unix, any(feature = "test", test)))] fn either() {}
    """).flags
    assert [each for each in flags if flags[each] & Flag.FOR_TESTS] == ["src/lib.rs::both"]


def test_a_macro_may_paste_a_name_together(link):
    project = link("""
        // file: src/main.rs
        macro_rules! fire { ($event:ident) => { paste! { [<on_ $event:lower _event>]() } }; }
        fn on_start_event() {}
        fn on_holiday() {}
        fn main() { fire!(Start); }
    """).project
    assert [each.name for each in project.dead().dead] == ["on_holiday"]


def test_a_format_captures_constants_in_any_case(link):
    project = link("""
        // file: src/main.rs
        const pad: usize = 1;
        const DIGITS: usize = 1;
        const x: usize = 1;
        fn main() { println!("{:pad$.DIGITS$} {:x}", 1.0, 2); }
    """).project
    assert [each.name for each in project.dead().dead] == ["x"]


def test_a_manifest_may_spread_a_table_over_lines(link):
    link("""
        // file: base/Cargo.toml
        [package]
        name = "base"
        // file: base/src/lib.rs
        pub fn rate() {}
        // file: app/Cargo.toml
        [dependencies]
        base = {
            path = "../base",
        }
        // file: app/src/main.rs
        fn main() { base::rate() }  // calls: rate
    """)


@pytest.mark.parametrize(
    "code",
    [
        "fn f(#[a] #[b(c)] x: u8) {}",
        "fn f() { let S { #[cfg(a)] b, .. } = g(); }",
        "fn f() { let t = (#[cfg(a)] 1, #[cfg(b)] 2); }",
        "fn f() { let c = for<'a> |x: &'a u8| -> u8 { 1 }; try!(g()); }",
        "fn f(g: impl async Fn(), h: Box<dyn 'static + A>) {}",
        "pub const trait A {} impl<T: [const] B> const A for T {}",
    ],
)
def test_syntax_that_the_grammar_lacks_is_read(make_project, code):
    assert not make_project({"src/lib.rs": code}).status().partial
