"""A change must not look harmless because its chain ends at a method that has no call sites."""

import pytest

HOOKS = {
    "a.py": "def label(): ...\nclass Bag:\n    def __str__(self): return label()\nprint(Bag())\n",
    "a.ts": "function label() {}\nclass Bag { toString() { label(); } }\n[new Bag()].join();\n",
    "a.go": "package main\ntype bag int\nfunc label() {}\nfunc (bag) Less(i, j int) bool { label() }\n",
    "main.rs": "fn label() {}\nstruct Bag;\nimpl Drop for Bag { fn drop(&mut self) { label() } }\n",
    "A.java": """class A implements Runnable {
        static void label() {}
        public void run() { label(); }
        static void go() { new Thread(new A()).start(); }
    }""",
    "A.cs": """class A { static void label() {} public A() { label(); } }
        class B { T Make<T>() where T : new() => new T(); void Go() { Make<A>(); } }""",
}


@pytest.mark.parametrize("path", HOOKS)
def test_a_chain_that_ends_at_a_hook_has_unknown_risk(make_project, path):
    report = make_project({path: HOOKS[path]}).impact("label")
    assert report.risk.level == "unknown"
    assert [gap.kind for gap in report.gaps] == ["chain"]


def test_a_chain_that_ends_at_an_ordinary_method_has_low_risk(make_project):
    source = "function label() {}\nclass Bag { describe() { label(); } }\nnew Bag().describe();\n"
    report = make_project({"a.ts": source}).impact("label")
    assert (report.risk.level, report.gaps) == ("low", [])


def test_a_method_that_libraries_call_by_name_is_not_taken_for_unused(make_project):
    project = make_project({"a.js": "class Bag { toJSON() {} }\nJSON.stringify(new Bag());\n"})
    assert project.impact("toJSON").risk.level == "unknown"


def test_only_members_that_say_so_are_declared_api_in_java(make_project):
    project = make_project(
        {"A.java": "public class A { void own() {} public void f() {} public void f(int i) {} }"}
    )
    assert not any("declared API" in reason for reason in project.impact("own").risk.reasons)
    assert any(reason.endswith("may use it: A.f") for reason in project.impact("f").risk.reasons)


@pytest.mark.parametrize("module", ["ab_test", "spec.trial"])
def test_the_product_calls_the_methods_of_a_file_that_is_only_named_like_a_test(make_project, module):
    project = make_project(
        {
            module.replace(".", "/") + ".py": "class Trial:\n    def assign(self): ...\n",
            "shop.py": f"from {module} import Trial\ndef enter():\n    trial = Trial()\n    trial.assign()\n",
        }
    )
    assert [each.id for each in project.impact("Trial.assign").direct] == ["shop.py::enter"]
