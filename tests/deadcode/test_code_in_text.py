"""What only text that is run as code, a protocol or a benchmark runner uses is not dead."""

import pytest

FILES = {
    "py": "def cmd_one(): ...\ndef spare(): ...\ndef main(x):\n    @\nmain(input())\n",
    "js": "function cmd_one() {}\nfunction spare() {}\nfunction main(x) {\n@\n}\nmain(1)\nexport {}\n",
    "rb": "def cmd_one; end\ndef spare; end\ndef main(x)\n  @\nend\nmain(1)\n",
    "php": "<?php\nclass A {\nprivate function cmd_one() {}\nprivate function spare() {}\n"
    "function main($x) {\n@\n}\n}\n(new A)->main(1);\n",
}


def dead(make_project, files):
    return {finding.id.partition("::")[2].removeprefix("A.") for finding in make_project(files).dead().dead}


def dead_given(make_project, extension, code):
    return dead(make_project, {f"app.{extension}": FILES[extension].replace("@", code)})


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("py", 'eval("cmd_" + x)()'),
        ("py", 'exec(f"cmd_{x}()")'),
        ("py", 'exec("cmd_%s(%s)" % (x, x))'),
        ("py", 'eval(\n        "cmd_{}".format(x)\n    )()'),
        ("js", 'eval("cmd_" + x + "()")'),
        ("js", "eval(`cmd_${x}()`)"),
        ("js", 'eval("cmd_one()")'),
        ("js", 'new Function("a", "return cmd_" + x + "(a)")(1)'),
        ("js", 'setTimeout("cmd_one()", x)'),
        ("js", "window.setInterval('cmd_one(' + x + ')', 1)"),
        ("rb", 'eval "cmd_#{x}(1)"'),
        ("rb", 'instance_eval("cmd_" + x)'),
        ("rb", "eval <<~RUBY\n  cmd_#{x} 1\n  RUBY"),
        ("php", "eval('$this->cmd_' . $x . \"();\");"),
        ("php", 'eval("return self::cmd_{$x}();");'),
        ("php", "eval('$this->cmd_one();');"),
    ],
)
def test_text_that_is_run_keeps_what_it_may_name(make_project, extension, code):
    assert dead_given(make_project, extension, code) == {"spare"}


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("py", "eval(x)()"),
        ("py", 'exec(x["code"])'),
        ("py", 'exec(compile(x, "a", "exec"))'),
        ("py", 'exec(x + "()")'),
        ("js", "eval(x)"),
        ("rb", "eval x"),
        ("php", "eval($x);"),
    ],
)
def test_text_from_elsewhere_may_name_anything_in_the_file(make_project, extension, code):
    assert dead_given(make_project, extension, code) == set()


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("py", "x.eval(x)"),
        ("py", "exec(x, {})"),
        ("py", 'exec(compile(x.read(), "a", "exec"), x.__dict__)'),
        ("py", "pass  # never eval(x)"),
        ("js", "setTimeout(x, 1)"),
        ("js", "// eval(x)"),
        ("rb", "# eval x"),
    ],
)
def test_other_calls_keep_nothing(make_project, extension, code):
    assert dead_given(make_project, extension, code) == {"cmd_one", "spare"}


def test_yield_from_passes_calls_on_to_an_iterator(make_project):
    methods = "".join(f"    def {name}(self, *_): ...\n" for name in ("send", "throw", "close", "_spare"))
    text = f"class Base:\n{methods}class Steps(Base):\n    def __next__(self): ...\n"
    text += "def run():\n    yield from Steps()\nrun()\n"
    assert dead(make_project, {"app.py": text}) == {"Base._spare"}


def test_asv_runs_benchmarks_by_their_names(make_project):
    text = "class Sorting:\n    params = [1]\n    def setup(self): ...\n    def time_sort(self): ...\n"
    text += "def peakmem_load(): ...\ndef _spare(): ...\n"
    assert dead(make_project, {"asv.conf.json": "{}", "benchmarks/sorting.py": text}) == {"_spare"}
