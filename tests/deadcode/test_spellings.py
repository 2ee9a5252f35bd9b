"""Uses that do not look like the usual call of a name."""

import pytest


@pytest.mark.parametrize("member", ["#brand() {}", "static #brand() {}"])
@pytest.mark.parametrize("check", ["static is(o) { return #brand in o; }", "is(o) { return #brand in o; }"])
def test_a_brand_check_uses_the_private_method(make_project, member, check):
    source = f"class Box {{\n{member}\n#spare() {{}}\n{check}\n}}\nBox.is(new Box().is(1));\n"
    files = {"main.js": source, "package.json": '{"bin": "main.js"}'}
    assert [each.id for each in make_project(files).dead().dead] == ["main.js::Box.#spare"]


def test_visual_basic_may_write_a_name_in_any_case(make_project):
    source = """class Program { static void Main() { new Cart(); } }
    public class Cart { public void AddItem() {} public void Spare() {} }
    """
    files = {"Program.cs": source, "Page.vb": "Module Page\nSub Go(c)\nc.ADDitem()\nEnd Sub\nEnd Module\n"}
    result = make_project(files).dead()
    assert [each.id for each in result.dead] == ["Program.cs::Cart.Spare"]
    assert "Page.vb:3" in result.uncertain[0].reason


def test_a_macro_after_a_destructor_is_no_method(make_project):
    source = "struct Lock {\n  Lock() {}\n  ~Lock() RELEASES() {}\n};\nint main() { Lock lock; }\n"
    assert not make_project({"main.cpp": source}).dead().dead
