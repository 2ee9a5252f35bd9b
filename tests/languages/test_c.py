"""C: linkage, includes, the preprocessor, and code that only parses once macros are seen through."""

import pytest
from support.graphs import Linked, split_files

from codeintel.changes.diffs import FileChange
from codeintel.changes.symbols import compare
from codeintel.indexing.extraction import extract
from codeintel.languages.c.runner import CTest, Make
from codeintel.languages.runner import Chosen
from codeintel.model.settings import Settings
from codeintel_graphstore.model import Flag


def test_prototypes_lead_to_definitions_and_static_stays_in_its_file(link):
    linked = link("""
        // file: include/board/board.h
        int reset(void);                           // imports: src/board.c::reset
        extern int ticks;                          // imports: src/board.c::ticks
        // file: src/board.c
        #include <board/board.h>                   // imports: include/board/board.h
        #include <string.h>                        // imports: nothing
        int ticks;
        static int settle(void) { return 1; }
        int reset(void) { return settle(); }       // calls: src/board.c::settle
        // file: src/led.c
        static int reset(void) { return 0; }
        int blink(void) { return reset(); }        // calls: src/led.c::reset
        int shadow(int (*reset)(void)) { return reset(); }   // calls: nothing
        // file: src/main.c
        #include "board/board.h"
        int main(void) {
            settle();                              // calls: nothing
            extern int ticks;
            ticks++;                               // references: ticks
            return reset(1);                       // calls: src/board.c::reset
        }
        // file: vendor/string.h
        // file: tests/test_board.c
        #include "../src/board.c"
        void test_settle(void) { settle(); }       // calls: src/board.c::settle
    """)
    assert linked.marks("MISFIT") == {("src/main.c::main", "reset: takes 0 positional arguments, not 1")}
    assert linked.flags["tests/test_board.c::test_settle"] & Flag.TEST


def test_namesakes_in_headers_go_by_what_is_included(link):
    linked = link("""
        // file: one/regs.h
        #define STATUS 1
        // file: two/regs.h
        #define STATUS 2
        #define close(fd) shut(fd)
        // file: two/all.h
        #include "regs.h"
        // file: one/driver.c
        #include "../two/all.h"
        int poll_it(void) { return STATUS; }       // references: two/regs.h::STATUS
        // file: three/other.c
        void stop(int fd) { close(fd); }           // calls: nothing
    """)
    assert ("three/other.c::stop", "close") in linked.unresolved


def test_every_branch_of_a_condition_is_read(link):
    linked = link("""
        // file: clock.c
        static void a(void) {}
        static void b(void) {}
        #ifdef _WIN32
        static int now(void) { return 1; }
        #else
        static int now(void) { return 2; }
        #endif
        #if 0
        #define GONE 1
        it's not C { a();
        #endif
        int tick(int x) {
        #ifdef FAST
            if (x) { a();                          // calls: a
        #else
            if (!x) { b();                         // calls: b
        #endif
            }
            return now();                          // calls: now, now#2
        }
        int after(void) { return tick(1); }        // calls: tick
    """)
    assert "clock.c::GONE" not in linked.flags
    assert not linked.marks("MISFIT")


def test_macros_are_symbols(link):
    linked = link("""
        // file: log.h
        #ifndef LOG_H
        #define LOG_H
        #define LEVEL 3
        #define LOG(level, text) /* emit() */ \\
            if (level < LEVEL) emit(text, "level()")   // calls: emit  // references: LEVEL
        #define HANDLER(name) on_##name
        #endif
        // file: log.c
        #include "log.h"
        void level(void) {}
        void emit(const char *a, const char *b) { LOG(1, a); }   // calls: LOG
    """)
    assert "log.h::LOG_H" not in linked.flags
    assert linked.marks("DYNAMIC") == {("log.h::HANDLER", "on_*")}


def test_fields_tags_and_tables(link):
    link("""
        // file: ops.c
        struct stat { int size; };
        int stat(void) { return 0; }
        typedef struct { int (*open)(int); struct { int depth; } limits; union { int size; }; } ops_t;
        typedef struct stat *stat_p;               // references: stat
        enum colour { RED, GREEN };
        static int open(int x) { return x + GREEN; }   // references: colour.GREEN
        static const ops_t TABLE[] = {
            { .open = open },                      // references: open, ops_t.open
        };
        int run(stat_p s) {
            TABLE[0].open(1);                      // calls: nothing
            TABLE->limits.depth;                   // references: TABLE, ops_t.limits, ops_t.limits.depth
            s->size;                               // references: stat.size
            return stat();                         // calls: stat#2
        }
    """)


@pytest.mark.parametrize(
    "heading",
    [
        "API int CALL work(void)",
        "static int __init work(void)",
        "EXPORT thing_t *\nwork(char __user *p)",
        "static __be32\nwork(int a)",
        "BOOL WINAPI work(HANDLE h)",
        "noreturn void work(void)",
        "void work(void)\n\t__acquires(lock)",
        "__attribute__((cold)) int work(void)",
        "int (work)(int a)",
        "int work(a, b)\n\tint a, b;",
        "SYSCALL_DEFINE2(work, const char __user *, name, int, flags)",
        "module_init(other)\nDEFINE_MUTEX(lock);\nint work(void)",
        "#ifdef A\nint work(int a)\n#else\nint work(void)\n#endif",
    ],
)
def test_macros_around_a_function_do_not_hide_it(link, heading):
    text = f"""// file: a.c
static void step(void) {{}}
{heading}
{{
    list_for_each(at, all) {{
        cast(struct node *, va_arg(more, char*));
        step();   // calls: step
    }}
}}
int last(void) {{ return 0; }}
"""
    linked = link(text)
    assert {edge[0] for edge in linked.edges if edge[1] == "a.c::step"} == {"a.c::work"}
    assert set(linked.flags) == {"a.c", "a.c::step", "a.c::work", "a.c::last"}


def test_a_body_that_cannot_be_parsed_does_not_swallow_what_follows(link):
    linked = link("""// file: a.c
static void step(void) {}
static void odd(void) {
    char brace = '{';
    for (int i = 0; i < 10; i++) {
        log_begin(one)
            step();   // calls: step
        log_end(one)

        log_begin(two)
            count++;
        log_end(two)
    }
}
TEST_BEGIN(test_odd) {
    odd();   // calls: odd
}
TEST_END
""")
    assert {edge[0] for edge in linked.edges if edge[1] == "a.c::odd"} == {"a.c::test_odd"}


def test_architectures_fall_back_on_generic_headers(link):
    link("""
        // file: arch/arm/include/asm/io.h
        // file: arch/x86/include/asm/io.h
        // file: include/asm-generic/types.h
        // file: arch/x86/boot.c
        #include <asm/io.h>      // imports: arch/x86/include/asm/io.h
        #include <asm/types.h>   // imports: include/asm-generic/types.h
        // file: drivers/disk.c
        #include <asm/io.h>      // imports: arch/arm/include/asm/io.h, arch/x86/include/asm/io.h
    """)


def test_a_syntax_error_costs_only_its_region():
    facts = extract("a.c", b"int a(void) {\n  if (x) {\n}\n\nint b(void) { return 1; }\n")
    assert facts.problem
    assert "b" in [definition.qualname for definition in facts.definitions]


def test_the_way_a_file_is_saved_makes_no_difference(make_project):
    source = "#define GRÖSSE(x) \\\n\tzähle(x)\nint zähle(int x) { return GRÖSSE(x); }"
    saved = "\ufeff" + source.replace("\n", "\r\n")
    assert extract("a.c", saved.encode()) == extract("a.c", source.encode())
    edges = {edge[:2] for edge in Linked(make_project({"a.c": source})).edges}
    assert edges == {("a.c::GRÖSSE", "a.c::zähle"), ("a.c::zähle", "a.c::GRÖSSE")}


def test_dead_code(make_project):
    project = make_project(
        split_files("""
        // file: main.c
        #define _GNU_SOURCE
        #include <stdio.h>
        #define UNUSED 1
        #define RUN(name) on_##name()
        enum { FIRST, SECOND };
        struct entry { int key; } entries[2];
        static void on_start(void) {}
        static void unused(void);
        static void unused(void) {}
        static void registered(void) {}
        REGISTER(registered);
        __attribute__((constructor)) static void early(void) {}
        #define renamed other_name
        int renamed(void) { return 0; }
        static int hook(void) { return 0; }
        int (WINAPI *const hooked)(void) = hook;
        int main(void) { RUN(start); return SECOND + entries[0].key + hooked(); }
    """)
    )
    assert {finding.name for finding in project.dead().dead} == {"UNUSED", "unused"}


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("static void spare(void) {}\n#if 0\nspare();\n#endif", "is named on line 3"),
        ('static void spare(void) {}\nconst char *s = "call spare now";', "is named on line 2"),
        ("#define CAT(a, b) a##b\nstatic void on_spare(void) {}\nCAT(on_, x);", "`##`"),
        ("typedef enum { ONE } spare;", "its enumerators may stand for stored values"),
        ("DLL_EXPORT void spare(void) {}", "is marked for export"),
    ],
)
def test_what_a_macro_or_a_build_may_use_is_uncertain(make_project, code, reason):
    found = make_project({"main.c": f"{code}\nint main(void) {{ return 0; }}\n"}).dead()
    (finding,) = [each for each in found.uncertain if each.name.endswith("spare")]
    assert reason in finding.reason


def test_a_name_in_a_comment_is_no_use(make_project):
    project = make_project("""
        // file: limits.h
        #define LIMIT 3
        #define TWICE(x) (2 * (x))
        // file: main.c
        #include "limits.h" // spare
        /* spare, which has no
           EXPORT */ static void spare(void) {}
        int main(void) { return 0; } // spare
    """)
    assert {each.name for each in project.dead().dead} == {"spare", "TWICE"}


def test_platforms_and_other_languages_have_entry_points(make_project):
    project = make_project("""
        // file: main.c
        static void draw(void) {}
        static void load(void) {}
        void spare(void) {}
        int WinMain(void) { draw(); return 0; }
        void PyInit_app(void) { load(); }
    """)
    found = project.dead()
    assert [each.name for each in (*found.dead, *found.uncertain)] == ["spare"]


def test_what_a_library_declares_is_never_called_dead(make_project):
    project = make_project(
        {
            "CMakeLists.txt": "add_library(sum sum.c)",
            "sum.h": "int sum(int a, int b);\n",
            "sum.c": "int sum(int a, int b) { return a + b; }\nstatic void spare(void) {}\n",
            "main.c": "int main(void) { return 0; }\n",
        }
    )
    assert [finding.name for finding in project.dead().dead] == ["spare"]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("(x) + 1", "(x)+1 /* next */", []),
        ("(x) + 1", "(x) + 2", ["a.c::NEXT"]),
        ("return 1", "return 2", ["a.c::one"]),
        ("SLOW", "FAST", ["a.c", "a.c::NEXT", "a.c::one", "a.c::two"]),
        ("API int", "LOCAL int", ["a.c::one"]),
    ],
)
def test_an_edit_is_put_down_to_its_symbol(old, new, changed):
    inside = "#define NEXT(x) (x) + 1\nAPI int one(void) { return 1; }\nint two(void) { return 0; }\n"
    before = f"#ifndef SLOW\n{inside}#endif\n"
    change = FileChange("a.c", "a.c", before.encode(), before.replace(old, new).encode())
    assert [each.id for each in compare([change], Settings.from_text(None, None).index).symbols] == changed


def test_runners_choose_tests_only_where_their_names_are_known(tmp_path):
    chosen = [Chosen("cart_test.cc", ("Cart.Total",))]
    for build, pattern in [
        ("add_test(NAME cart_test COMMAND cart_test)", "cart_test"),
        ("gtest_discover_tests(all)", "Cart"),
        ("add_test(NAME ${name} COMMAND ${name})", "."),
    ]:
        (tmp_path / "CMakeLists.txt").write_text(build)
        assert CTest(tmp_path).arguments(chosen) == ["-R", pattern]
    (tmp_path / "Makefile").write_text("test: all\n")
    assert Make(tmp_path).arguments(chosen) == ["test"]


def test_a_variable_whose_type_is_inferred_keeps_its_initialiser(link):
    linked = link("""
        // file: main.c
        struct box { int size; };
        static struct box *make(void) { return 0; }
        int main(void) {
            auto made = make();  // calls: make
            return made->size;
        }
    """)
    assert "main.c::main" in str(linked.project.impact("box.size"))


@pytest.mark.parametrize(
    "default",
    [
        "__attribute__((weak)) void on_tick(void) {}",
        "__WEAK void on_tick(void) {}",
        "void on_tick(void) __attribute__((weak));\nvoid on_tick(void) {}",
        "#pragma weak on_tick\nvoid on_tick(void) {}",
    ],
)
def test_a_call_of_a_weak_function_may_run_another_file_s(make_project, default):
    project = make_project(
        {
            "timer.c": f"{default}\nvoid plain(void) {{}}\nvoid tick(void) {{ on_tick(); plain(); }}\n",
            "app.c": "void on_tick(void) {}\nvoid plain(void) {}\n",
        }
    )
    assert "timer.c::tick" in [each.id for each in project.impact("app.c::on_tick").affected]
    assert not project.impact("app.c::plain").affected


def test_an_attribute_in_a_typedef_is_no_type(make_project):
    source = "typedef NO_NULLS WRITES(1, 2) void (*Namer)(char*, int);\nint main(void) { Namer n; }\n"
    assert not make_project({"a.c": source}).dead().dead
