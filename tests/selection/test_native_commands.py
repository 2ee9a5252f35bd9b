"""The commands for CTest, Meson and Make build the change, and run every test of the chosen program."""

import shlex
import shutil
import subprocess

import pytest
from support.repositories import write_files

SOURCES = {
    "sum.c": "int add(int a) { return a + 1; }\n",
    "tests/test_sum.c": "int add(int);\nint main(int n, char **v) { return n > 1 && add(1) != 2; }\n",
    "tests/test_other.c": "int main(void) { return 1; }\n",
}
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(x C)
enable_testing()
add_executable(test_sum tests/test_sum.c sum.c)
add_executable(test_other tests/test_other.c)
add_test(NAME test_sum COMMAND test_sum)
add_test(NAME slow COMMAND test_sum --slow)
add_test(NAME test_other COMMAND test_other)
"""
MESON = """project('x', 'c')
sum = executable('test_sum', 'tests/test_sum.c', 'sum.c')
test('test_sum', sum)
test('slow', sum, args: ['--slow'])
test('test_other', executable('test_other', 'tests/test_other.c'))
"""
BUILDS = {
    "cmake": {"CMakeLists.txt": CMAKE},
    "meson": {"meson.build": MESON},
    "make": {"tests/GNUmakefile": "all test:\n\tcc test_sum.c ../sum.c && ./a.out --slow\n"},
}


@pytest.mark.parametrize(("tool", "folder"), [("cmake", "native/"), ("meson", ""), ("make", "")])
def test_the_command_passes_until_the_code_is_broken(make_project, tool, folder):
    if not (shutil.which(tool) and shutil.which("cc")):
        pytest.skip(f"needs {tool} and a C compiler")
    project = make_project({folder + path: text for path, text in (SOURCES | BUILDS[tool]).items()})
    (command,) = project.tests("add").commands
    line = f"{command.command} {shlex.join(command.arguments)}"

    def passes():
        return not subprocess.run(
            line, shell=True, cwd=project.root, capture_output=True, check=False
        ).returncode

    assert passes()
    write_files(project.root, {f"{folder}sum.c": "int add(int a) { return a; }\n"})
    assert not passes()


def test_an_unused_rust_function_leads_to_no_test(make_project):
    library = """
        pub fn add() {}
        pub fn unused() { add() }
        #[test] fn adds() { add() }
        #[test] fn unrelated() {}
    """
    project = make_project({"Cargo.toml": '[package]\nname = "x"\n', "src/lib.rs": library})
    assert [each.id for each in project.tests("add").tests] == ["src/lib.rs::adds"]


@pytest.mark.parametrize(("rule", "targets"), [("cc_test", "//tests:all"), ("cc_library", "//...")])
def test_bazel_runs_the_package_that_declares_the_test(make_project, rule, targets):
    build = {"MODULE.bazel": "", "tests/BUILD": f'{rule}(name = "sum", srcs = ["test_sum.c"])'}
    project = make_project({f"native/{path}": text for path, text in (SOURCES | build).items()})
    (command,) = project.tests("add").commands
    assert (command.command, *command.arguments) == ("cd native && bazel", "test", targets)
