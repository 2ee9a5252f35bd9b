"""What the Java, Kotlin and C# readers note about reflection, as the list of dead code shows it."""

import pytest

JVM_BUILD = {"build.gradle": "plugins {\n  id 'application'\n}"}
DOTNET_BUILD = {"App.csproj": "<Project><OutputType>Exe</OutputType></Project>"}


def verdict(project, name):
    found = project.dead()
    lists = {"dead": found.dead, "uncertain": found.uncertain}
    return next((key for key, listed in lists.items() if name in {each.name for each in listed}), "used")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Beans.inspect(Cart.class);", "uncertain"),
        ("Logger.of(Cart.class);", "dead"),
        ("// Beans.inspect(Cart.class);", "dead"),
        ('Templates.run("cart.refill()");', "uncertain"),
        ('Templates.run("""\n  cart.refill()\n""");', "uncertain"),
    ],
)
def test_java(make_project, code, expected):
    files = {
        "Cart.java": "public class Cart { public void refill() {} }",
        "Main.java": f"class Main {{ public static void main(String[] a) {{ new Cart();\n{code}\n}} }}",
    }
    assert verdict(make_project(files | JVM_BUILD), "refill") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", "dead"),
        ("fun other() { inspect(Cart::class.java) }", "uncertain"),
        ('fun other() { evaluate("cart.refill()") }', "uncertain"),
        ("@Uses(Cart::class)\nclass Other", "uncertain"),
        ("@file:Uses(Cart::class)\n", "uncertain"),
        ("val size: Int\n    @Uses(Cart::class) get() = 1", "uncertain"),
    ],
)
def test_kotlin(make_project, code, expected):
    files = {
        "Cart.kt": "class Cart {\n    fun refill() {}\n}\n",
        "Main.kt": f"{code}\nfun main() {{\n    Cart()\n}}\n",
    }
    assert verdict(make_project(files | JVM_BUILD), "refill") == expected


CART = """
class Cart : Base {
    public void Refill() {}
    void Tidy() {}
    void ResetTotal() {}
}
class Base {}
class Spare : Base {}
class Player : UnityEngine.MonoBehaviour { void Update() {} }
"""
# Its branches cannot stand in a row, so the second is left out of the tree.
HIDDEN = "var found =\n#if OLD\n    null;\n#else\n    %s;\n#endif"


@pytest.mark.parametrize(
    ("code", "name", "expected"),
    [
        ("", "Refill", "dead"),
        ("Map(typeof(Cart));", "Refill", "uncertain"),
        ("Map(typeof (Cart));", "Refill", "uncertain"),
        (HIDDEN % "typeof(Cart)", "Refill", "uncertain"),
        ("Map(typeof(Cart), BindingFlags.NonPublic);", "Tidy", "dead"),
        ("var type = typeof(Cart); Map(type, BindingFlags.NonPublic);", "Tidy", "uncertain"),
        ('Show("{Tidy()}");', "Tidy", "uncertain"),
        ("", "Spare", "dead"),
        ("assembly.GetTypes();", "Spare", "uncertain"),
        ("Show(assembly.DefinedTypes);", "Spare", "uncertain"),
        ("services.AddHandlersFromAssemblyOf<Cart>();", "Spare", "uncertain"),
        (HIDDEN % "assembly.GetTypes()", "Spare", "uncertain"),
        ('Type.GetType("Shop.Spare, Shop");', "Spare", "uncertain"),
        ("", "ResetTotal", "uncertain"),
        ("", "Update", "uncertain"),
    ],
)
def test_csharp(make_project, code, name, expected):
    files = {"Cart.cs": CART, "Program.cs": f"new Cart();\n{code}\n"}
    assert verdict(make_project(files | DOTNET_BUILD), name) == expected


@pytest.mark.parametrize(("namespace", "expected"), [("System.Runtime", "uncertain"), ("Systems", "dead")])
def test_the_csharp_compiler_looks_for_stand_ins(make_project, namespace, expected):
    files = {"Old.cs": f"namespace {namespace};\nclass IsExternalInit {{}}\n", "Program.cs": "Run();\n"}
    assert verdict(make_project(files | DOTNET_BUILD), "IsExternalInit") == expected


@pytest.mark.parametrize(("method", "users"), [("TryAddScoped", ["Program.cs"]), ("Describe", [])])
def test_a_container_constructs_what_is_registered(make_project, method, users):
    files = {
        "Mailer.cs": "class Mailer { public Mailer(int port) {} }",
        "Program.cs": f"services.{method}<Mailer>();\n",
    }
    found = make_project(files).callers("Mailer.cs::Mailer.Mailer")
    assert [each.path for each in found.callers] == users


@pytest.mark.parametrize(
    ("name", "expected"), [("readObject", "used"), ("readObjectNoData", "used"), ("readOther", "dead")]
)
def test_serialisation_calls_private_kotlin_methods(make_project, name, expected):
    code = f"class Cart : java.io.Serializable {{\n    private fun {name}() {{}}\n}}\n"
    files = {"Cart.kt": code, "Main.kt": "fun main() {\n    Cart()\n}\n"}
    assert verdict(make_project(files | JVM_BUILD), name) == expected
