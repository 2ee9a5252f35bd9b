"""C++: namespaces, classes, overloads, templates and the standard library's wrappers."""

import pytest
from support.graphs import split_files

from codeintel_graphstore.model import Flag


def test_namespaces_and_out_of_line_definitions(link):
    link("""
        // file: maps.h
        namespace road { int limit(); class Map { public: static Map load(); struct Tile; int scale(); }; }
        namespace rail::v2 { int limit(); class EXPORT Map { public: int scale(); }; }
        // file: road.cpp
        #include "maps.h"
        int road::limit() { return 1; }
        struct road::Map::Tile { int side() { return limit(); } };    // calls: road.limit
        road::Map road::Map::load() { return Map(); }
        int road::Map::scale() { return Tile().side(); }              // calls: Map.Tile, Map.Tile.side
        // file: rail.cpp
        #include "maps.h"
        namespace rail { namespace v2 {
        int limit() { return 2; }
        int Map::scale() { return limit(); }                          // calls: rail.cpp::limit
        } }
        namespace { int hidden() { return 0; } }
        // file: main.cpp
        #include "maps.h"
        namespace r = rail::v2;
        using namespace road;
        int main() {
            Map::load().scale();                   // calls: road.cpp::Map.load, road.cpp::Map.scale
            limit();                               // calls: road.limit
            r::Map *other = nullptr;
            other->scale();                        // calls: rail.cpp::Map.scale
            return hidden();                       // calls: nothing
        }
    """)


def test_virtual_methods(link):
    link("""
        // file: shape.h
        struct Shape {
            virtual int area() const = 0;
            virtual void grow(int by);
            void draw() LOCKS_EXCLUDED(mu) { area(); }       // calls: Shape.area
        };
        class Box : public Shape {                           // inherits: Shape
            int area() const override { return side; }       // overrides: Shape.area
            void grow(int by) override;
            int side GUARDED_BY(mu);
        };
        // file: shape.cpp
        #include "shape.h"
        void Shape::grow(int by) {}
        void Box::grow(int by) {                             // overrides: Shape.grow
            Shape::grow(by);                                 // calls: Shape.grow
            side += by;                                      // references: Box.side
        }
    """)


def test_overloads_defaults_and_conversions(link):
    linked = link("""
        // file: db.h
        struct Key { Key(const char *text) {} };
        struct Row {};
        struct Db { void put(Key key); void put(Row row); void flush(int level = 0); void flush(Row row);
            void open(int mode, int size = {}); void close(int mode);
            void seek(int to = 0); void seek(Row row, int to = 0); };
        // file: db.cpp
        #include "db.h"
        void Db::put(Key key) {}
        void Db::put(Row row) {}
        void Db::flush(int level) {}
        void Db::flush(Row row) {}
        static void show(int n) {}
        static void show(const std::string &text) {}
        static void show(int n, int width) {}
        #define SHOW_WIDE(n) show(n, 8)            // calls: show#3
        void use(Db &db, Row row) {
            db.put("k");                           // calls: Db.put
            db.put(row);                           // calls: Db.put#2
            db.flush();                            // calls: Db.flush
            show(1);                               // calls: show
            show("one");                           // calls: show#2
            Key key(name);                         // calls: Key
            db.open(1);                            // calls: Db.open
            db.close();                            // calls: Db.close
            db.seek();                             // calls: Db.seek
        }
        void Db::seek(int to) {}
        void Db::seek(Row row, int to) {}
        void Db::open(int mode, int size) {}
        void Db::close(int mode) {}
    """)
    assert linked.marks("MISFIT") == {("db.cpp::use", "Db.close: needs `mode`")}


def test_templates_containers_and_smart_pointers(link):
    linked = link("""
        // file: a.cpp
        struct Job { void run(); void reset() {} };
        void Job::run() {}
        struct Other { void run() {} };
        template <class T> struct Ref { T *operator->() { return p; } T *get(); T *p; };
        template <class T> T *Ref<T>::get() { return p; }
        template <class T> T same(T value) { value.run(); return value; }   // calls: nothing
        using Jobs = std::vector<std::unique_ptr<Job>>;
        void use(Jobs &jobs, std::map<int, Job> by_id, Ref<Job> ref, std::unique_ptr<Job> *out, void *p) {
            for (auto &job : jobs) job->run();                 // calls: Job.run
            for (auto &[id, job] : by_id) job.run();           // calls: Job.run
            by_id.find(1)->second.run();                       // calls: Job.run
            jobs[0].reset();                                   // calls: nothing
            jobs[0]->reset();                                  // calls: Job.reset
            out->reset();                                      // calls: nothing
            ref->run();                                        // calls: Job.run
            ref.get()->run();                                  // calls: Ref.get, Job.run
            same(Other()).run();                               // calls: same, Other, Other.run
            std::make_shared<Job>()->run();                    // calls: Job, Job.run
            static_cast<Other *>(p)->run();                    // calls: Other.run
            auto later = [](Other &o) { o.run(); };            // calls: Other.run
        }
    """)
    assert ("a.cpp::same", "run") in linked.unresolved


def test_a_header_is_read_in_the_language_that_it_is_written_in(link):
    link("""
        // file: plain.h
        struct class { int new; };
        static inline int get(struct class *this) { return this->new; }   // references: class, class.new
        // file: methods.h
        struct Counter {
            int next() { return step(); }          // calls: Counter.step
            int step() { return 1; }
        };
    """)


def test_tests_are_named_by_their_macros(link):
    linked = link("""
        // file: cart_test.cc
        class CartTest : public testing::Test { protected: void SetUp() override {} void fill() {} };
        TEST_F(CartTest, Total) { fill(); }        // calls: CartTest.fill
        namespace shop {
          TEST(
              Cart, Empty) {}
        }
        TEST_CASE("an empty cart", "[cart]") {}
    """)
    tests = {name.partition("::")[2] for name, flags in linked.flags.items() if flags & Flag.TEST}
    assert tests == {"CartTest.Total", "Cart.Empty", "an_empty_cart"}
    assert linked.flags["cart_test.cc::CartTest.SetUp"] & Flag.FIXTURE


def test_what_runs_unnamed_is_alive_and_affects_its_users(make_project):
    project = make_project(
        split_files("""
        // file: id.h
        struct Id { Id(int n); ~Id(); bool operator<(const Id &) const; int spare(); int *begin(); };
        bool operator==(const Id &, const Id &);
        // file: id.cpp
        #include "id.h"
        static int compare() { return 0; }
        static int equal() { return 0; }
        static int hashed() { return 0; }
        Id::Id(int n) {}
        Id::~Id() {}
        int Id::spare() { return 0; }
        int *Id::begin() { return 0; }
        bool Id::operator<(const Id &) const { return compare(); }
        bool operator==(const Id &, const Id &) { return equal(); }
        namespace std { template <> struct hash<Id> { int operator()(Id) { return hashed(); } }; }
        struct Registrar { Registrar(int) {} };
        static Registrar registrar(1);
        // file: main.cpp
        #include "id.h"
        bool same(Id &a, Id &b) { return a == b; }
        int main() { std::vector<Id> ids; ids.emplace_back(1); return same(ids[0], ids[0]); }
    """)
    )
    assert [finding.id for finding in project.dead().dead] == ["id.cpp::Id.spare"]
    for target, user in [("compare", "main"), ("id.cpp::Id.Id", "main"), ("equal", "same")]:
        assert f"main.cpp::{user}" in {each.id for each in project.impact(target).affected}


def test_a_range_loop_calls_begin_and_end(link):
    link("""
        // file: a.cpp
        struct Row { int* begin() { return 0; } int* end() { return 0; } };
        void sum(const Row& row) {
            for (int cell : row) {} // calls: Row.begin, Row.end
        }
    """)


def test_a_header_with_only_operators_is_cpp_and_a_suffix_calls_its_operator(link):
    project = link("""
        // file: units.h
        struct Mass { long grams; };
        inline long scaled(long kilos) { return kilos * 1000; }
        inline long difference(long a, long b) { return a - b; }
        inline Mass operator"" _kg(unsigned long long kilos) { return {scaled(kilos)}; }
        inline Mass operator-(Mass a, Mass b) { return {difference(a.grams, b.grams)}; }
        // file: main.cpp
        #include "units.h"
        void weigh() { 2_kg; }
        void compare(Mass a, Mass b) { a - b; }
    """).project
    assert "weigh" in [each.id.partition("::")[2] for each in project.impact("scaled").affected]
    assert "compare" in [each.id.partition("::")[2] for each in project.impact("difference").affected]


def test_module_interfaces_are_read(link):
    link("""
        // file: money.cppm
        export module money;
        export namespace money { int round(int cents) { return cents; } }
        // file: tax.ixx
        export module tax;
        export int rate() { return 1; }
        // file: main.cpp
        import money;
        import tax;
        int main() { return money::round(rate()); }  // calls: round, rate
    """)


@pytest.mark.parametrize(
    "suite",
    [
        "class Suite : public QObject {\nprivate slots:\n    void adds() { add(); }\n};\n",
        "class Suite : QObject {\nprivate slots:\n    void adds();\n};\nvoid Suite::adds() { add(); }\n",
    ],
)
def test_the_slots_of_a_qt_test_are_tests(make_project, suite):
    project = make_project({"sum.cpp": "void add() {}\n", "test/sum.cpp": f"{suite}QTEST_MAIN(Suite)\n"})
    assert [test.id for test in project.tests("add", direct=True).tests] == ["test/sum.cpp::Suite.adds"]
    assert not project.dead().dead


@pytest.mark.parametrize(
    ("use", "is_dead"),
    [
        ("lib::Archive out; out << order;", False),
        ("lib::go({order});", False),
        ("pass(order);", False),
        ("", True),
    ],
)
def test_an_object_may_reach_a_library_indirectly(make_project, use, is_dead):
    source = "struct Order { void visit() {} };\nvoid pass(auto& it) { lib::go(it); }\n"
    project = make_project({"main.cpp": f"{source}int main() {{ Order order; {use} }}\n"})
    assert ("visit" in [each.name for each in project.dead().dead]) == is_dead
