from codeintel.indexing.outline import outline
from codeintel_graphstore.model import Flag


def test_paths_follow_crates_modules_and_use_trees(link):
    linked = link("""
        // file: Cargo.toml
        [workspace]
        dependencies = { base = { path = "core", package = "shop-core" } }
        // file: core/Cargo.toml
        [package]
        name = "shop-core"
        // file: core/src/lib.rs
        mod money;
        #[path = "odd/place.rs"]
        pub mod tax;
        pub use money::{round::round, *};
        fn root() {}
        // file: core/src/money.rs
        pub mod round;
        pub fn total() {}
        // file: core/src/money/round.rs
        pub fn round() {
            super::total();         // calls: total
            crate::root();          // calls: root
        }
        // file: core/src/odd/place.rs
        pub fn rate() { super::root() }  // calls: root
        // file: core/tests/it.rs
        fn check() { shop_core::total() }  // calls: total
        // file: app/Cargo.toml
        [package]
        name = "app"
        [dependencies]
        base.workspace = true
        log = "1"
        // file: app/src/main.rs
        use base::{self as b, round, tax::rate as r};
        mod open { pub fn shared() {} }
        mod closed { fn shared() {} }
        use {closed::*, open::*};
        fn info() {}
        fn main() {
            round();                // calls: round
            r();                    // calls: rate
            b::total();             // calls: total
            log::info();            // calls: nothing
            shared();               // calls: open.shared
            later();                // calls: main.later
            fn later() {}
            let info = || ();
            info();                 // calls: nothing
        }
        mod tests {
            use super::*;
            fn check() { info() }   // calls: info
        }
    """)
    assert not linked.marks("MISSING")


def test_receivers_pass_through_wrappers_patterns_and_closures(link):
    linked = link("""
        // file: src/lib.rs
        use std::{collections::HashMap, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
        struct Item { next: Option<Box<Item>> }
        struct Other;
        struct Wrap(Item);
        enum Shape { One(Item), Two { other: Other } }
        type ByName<V> = HashMap<String, V>;
        impl Item {
            fn load() -> std::io::Result<Self> { todo!() }
            async fn fetch() -> Item { todo!() }
            fn price(&self) {}
        }
        impl Other { fn price(&self) {} }
        impl Deref for Wrap { type Target = Item; }
        async fn run(a: Arc<Mutex<Item>>, r: Rc<Wrap>, all: Vec<Item>, by: ByName<Other>, s: Shape) {
            Item::load()?.price();                  // calls: Item.load, Item.price
            Item::fetch().await.price();            // calls: Item.fetch, Item.price
            a.lock().unwrap().price();              // calls: Item.price
            r.price();                              // calls: Item.price
            r.0.clone().price();                    // calls: Item.price
            Other.price();                          // calls: Other.price
            Other::price(&Other);                   // calls: Other.price
            by.get("").unwrap().price();            // calls: Other.price
            all.iter().map(|x| &x.next).for_each(|n| n.unwrap().price());  // calls: Item.price
            for (_, each) in all.iter().enumerate() {
                each.price();                       // calls: Item.price
            }
            if let Some(next) = &all[0].next {
                next.price();                       // calls: Item.price
            }
            match s {
                Shape::One(it) => it.price(),       // calls: Item.price
                Shape::Two { other } => other.price(),  // calls: Other.price
            }
            String::new().price();                  // calls: nothing
        }
    """)
    assert not linked.marks("MISFIT") | linked.marks("MISSING")


def test_traits(link):
    link("""
        // file: src/lib.rs
        trait Named { fn name(&self); }
        trait Loud: Named { fn shout(&self) { self.name() } }  // calls: Named.name
        trait Everyone { fn wave(&self) {} }
        struct Cat;
        struct Dog;
        impl Cat { fn name(&self) {} }          // overrides: nothing
        impl Named for Cat {
            fn name(&self) {}                   // overrides: Named.name
        }
        impl Named for char { fn name(&self) {} }
        impl Loud for Cat {}
        impl<T> Everyone for T {}
        impl From<Dog> for Cat { fn from(_: Dog) -> Self { Cat } }
        impl From<char> for Cat { fn from(_: char) -> Self { Cat } }
        fn run<T>(cat: Cat, any: T, boxed: Box<dyn Loud + Send>) where T: Loud + Clone {
            cat.name();                         // calls: Cat.name
            <Cat as Named>::name(&cat);         // calls: Cat.name#2
            cat.shout();                        // calls: Loud.shout
            cat.wave();                         // calls: Everyone.wave
            any.name();                         // calls: Named.name
            boxed.name();                       // calls: Named.name
            'c'.name();                         // calls: char.name
            Cat::from('c');                     // calls: Cat.from#2
        }
    """)


def test_macro_input_is_read_as_code(link):
    linked = link("""
        // file: src/lib.rs
        macro_rules! twice { ($e:expr) => { $crate::helper($e) }; }  // references: helper
        cfg_if::cfg_if! { if #[cfg(unix)] { mod unix; } else { fn fallback() {} } }
        lazy_static! { static ref ONE: Item = Item::new(); }
        const WIDTH: usize = 1;
        struct Item;
        impl Item { fn new() -> Item { Item } fn size(&self) {} }
        fn helper() {}
        fn run() {
            assert!(vec![Item::new()].is_empty());  // calls: Item.new
            println!("{WIDTH} helper()");           // references: WIDTH  // calls: nothing
            twice!(ONE.size());                     // calls: Item.size, twice
            write!(out, "{a}", a = unix::open());   // calls: open
        }
        // file: src/unix.rs
        pub fn open() { super::fallback() }         // calls: fallback
    """)
    assert not linked.marks("MISSING")


def test_conditional_names_and_included_text(link):
    linked = link("""
        // file: src/main.rs
        mod task { pub fn spawn() {} }
        mod other { pub fn lock() {} }
        mod user;
        #[cfg(not(feature = "other"))]
        use std::sync::lock;
        #[cfg(feature = "other")]
        use other::*;
        include!("text.rs");
        fn main() { lock() }                    // calls: other.lock
        fn helper() {}
        // file: src/text.rs
        fn included() { helper() }              // calls: helper
        // file: src/user.rs
        use outside::*;
        fn run() { task::spawn() }              // calls: nothing
    """)
    assert not linked.marks("MISSING")


def test_dead_code(link):
    found = link("""
        // file: Cargo.toml
        [package]
        name = "a"
        [dependencies]
        web = "1"
        // file: src/lib.rs
        pub mod api;
        mod inner;
        pub use inner::promised;
        // file: src/api.rs
        pub struct Config { #[serde(default = "fallback")] size: u8 }
        fn fallback() {}
        impl Config {
            pub fn public(&self, state: web::State<Config>) { state.through_deref(); sql!(BY in_macro) }
            fn through_deref(&self) {}
            fn unused(&self) {}
        }
        fn in_macro() {}
        impl Drop for Config { fn drop(&mut self) {} }
        impl From<Config> for String { fn from(_: Config) -> String { todo!() } }
        // file: src/inner.rs
        pub fn promised() {}
        pub fn maybe() {}
        pub(crate) fn internal() {}
        #[no_mangle]
        extern "C" fn from_c() {}
        #[registry::hook]
        fn hooked() {}
    """).project.dead()
    assert {each.name for each in found.dead} == {"unused", "internal"}
    assert {each.name for each in found.uncertain} == {"maybe", "hooked"}


def test_inline_tests_are_selected(link):
    linked = link("""
        // file: src/lib.rs
        fn half() {}
        fn double() {}
        #[cfg(test)]
        mod tests {
            #[test]
            fn halves() { super::half() }
            #[tokio::test]
            async fn doubles() { super::double() }
        }
    """)
    assert linked.flags["src/lib.rs::tests.doubles"] & Flag.TEST
    (command,) = linked.project.tests("half").commands
    assert list(command.arguments) == ["--workspace", "--", "tests::halves"]


def test_tests_that_a_macro_makes_are_tests_and_their_helpers_are_test_code(link):
    project = link("""
        // file: src/main.rs
        fn half() {}
        fn main() {}
        #[cfg(test)]
        mod tests {
            macro_rules! case { ($name:ident, $e:expr) => { #[test] fn $name() { $e } }; }
            fn helper() { super::half() }
            case!(halves, helper());
            case!(other, 1);
        }
    """).project
    assert [test.id for test in project.tests("half").tests] == ["src/main.rs::tests.halves"]
    assert [each.name for each in project.dead().uncertain] == ["half"]


def test_a_syntax_error_costs_only_its_region(link):
    link("""
        // file: src/main.rs
        fn helper() {}
        fn broken() { let = = ; }
        fn main() { helper() }  // calls: helper
    """)


def test_comments_change_no_fingerprint_but_doctests_and_attributes_do():
    def prints(text):
        return [each.own_fingerprint for each in outline("a.rs", text.encode())]

    source = "/// Why.\n/// ```\n/// ä(1);\n/// ```\n#[inline]\nfn ä() {}\n"
    assert prints(source) == prints("\ufeff" + source.replace("Why", "How").replace("\n", "\r\n").rstrip())
    assert prints(source) != prints(source.replace("(1)", "(2)"))
    assert prints(source)[1] != prints(source.replace("inline", "cold"))[1]


def test_a_shared_cell_is_borrowed_through_its_pointer(link):
    link("""
        // file: src/lib.rs
        use std::{cell::RefCell, rc::Rc};
        struct Node;
        impl Node { fn grow(&self) {} }
        fn visit(shared: Rc<RefCell<Node>>, boxed: Box<RefCell<Node>>) {
            shared.borrow_mut().grow(); // calls: Node.grow
            boxed.borrow().grow(); // calls: Node.grow
        }
    """)


def test_a_collection_whose_type_later_code_decides_keeps_methods_alive(make_project):
    found = make_project("""
        // file: src/main.rs
        struct Node;
        impl Node { fn grow(&self) {} fn shrink(&self) {} }
        fn show(nodes: &std::collections::HashMap<u8, Node>) {}
        fn main() {
            let nodes = [(1, Node)].into_iter().collect();
            show(&nodes);
            nodes[&1].grow();
        }
    """).dead()
    assert [each.id for each in found.dead] == ["src/main.rs::Node.shrink"]


def test_what_common_crates_call_is_not_dead(make_project):
    found = make_project("""
        // file: src/main.rs
        mod dates { pub fn serialize() {} pub fn spare() {} }
        struct Event { #[serde(with = "dates")] day: u8 }
        #[get("/")]
        fn index(event: Event) {}
        #[pyfunction]
        fn exported() {}
        fn main() {}
    """).dead()
    assert [each.name for each in found.dead] == ["spare"]
    assert not {"index", "exported"} & {each.name for each in found.uncertain}


def test_the_macros_of_common_crates_are_known(link):
    link("""
        // file: src/main.rs
        struct Node;
        impl Node { fn grow(&self) {} }
        struct Other;
        impl Other { fn grow(&self) {} }
        fn run(node: Node) {
            quote_spanned!(node.grow()); // calls: nothing
            dbg!(node.grow()); // calls: Node.grow
        }
    """)
