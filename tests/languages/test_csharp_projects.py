"""What C# code is in use although the compiler's inputs are spread over projects, markup and generators."""

APPLICATION = '<Project Sdk="Microsoft.NET.Sdk.Web">{}</Project>'
PLAIN = APPLICATION.format("")


def dead(project):
    return {each.id for each in project.dead().dead}


def test_an_extension_is_reached_through_a_namespace_that_no_file_opens(make_project):
    project = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "L.Host host = new(); host.BySdk(); host.ByPackage();",
            "A.cs": "namespace Microsoft.AspNetCore.Builder; static class A {"
            " public static void BySdk(this L.Host h) {} public static void Old(this L.Host h) {} }",
            "B.cs": "namespace Vendor; static class B { public static void ByPackage(this L.Host h) {} }",
        }
    )
    assert dead(project) == {"A.cs::A.Old"}


def test_of_twin_extensions_the_innermost_is_called(link):
    link("""
        // file: A.cs
        static class Outer { public static void Go(this string s) {} }
        // file: B.cs
        namespace Shop;
        static class Inner { public static void Go(this string s) {} }
        class User {
            void Run() { "".Go(); } // calls: Inner.Go
        }
    """)


def test_a_name_means_what_a_referenced_project_defines(make_project):
    shared = "public static class Tools { public static void Go(this string s) {} } public class Box {}"
    project = make_project(
        {
            "apps/Main/Main.csproj": APPLICATION.format(r'<ProjectReference Include="$(Libs)Mid.csproj" />'),
            "apps/Main/Program.cs": '"".Go(); new Box();',
            "apps/Near/Near.csproj": PLAIN,
            "apps/Near/Tools.cs": shared,
            "libs/Mid/Mid.csproj": APPLICATION.format(r'<ProjectReference Include="..\Far\Far.csproj" />'),
            "libs/Far/Far.csproj": PLAIN,
            "libs/Far/Tools.cs": shared,
        }
    )
    assert dead(project) == {"apps/Near/Tools.cs::Tools", "apps/Near/Tools.cs::Box"}


def test_partial_classes_are_one_only_where_they_are_built_together(make_project):
    files = {}
    for name in "AB":
        files[f"{name}/{name}.csproj"] = PLAIN
        files[f"{name}/Main.cs"] = "partial class Job { static void Main() { Step(); } }"
        files[f"{name}/Step.cs"] = "partial class Job { static void Step() {} }"
    files["C/C.csproj"] = APPLICATION.format(r'<Compile Include="..\D\Part.cs" />')
    files["C/Main.cs"] = "partial class Task { static void Main() { Linked(); } }"
    files["D/D.csproj"] = PLAIN
    files["D/Part.cs"] = "partial class Task { static void Linked() {} static void Old() {} }"
    assert dead(make_project(files)) == {"D/Part.cs::Task.Old"}


def test_a_generator_may_call_any_method_of_a_partial_class(make_project):
    project = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "new Mapped(); new Plain();",
            "A.cs": "[Mapper] partial class Mapped {} [Serializable] partial class Plain { void Old() {} }",
            "B.cs": "partial class Mapped { int Convert(long a) => 1; }",
        }
    )
    assert dead(project) == {"A.cs::Plain.Old"}


def test_markup_uses_accessors_and_attributes_by_shorter_names(make_project):
    project = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "System.Console.WriteLine();",
            "Dock.cs": "public static class Dock { public static void SetSide(object o, int v) {}"
            " public static int GetSide(object o) => 0; public static int GetWidth(object o) => 0; }",
            "Marks.cs": "public class AuditedAttribute : System.Attribute {}",
            "View.xaml": '<Button my:Dock.Side="1" Width="2" />',
            "Page.razor": "@attribute [Audited]",
        }
    )
    assert dead(project) == {"Dock.cs::Dock.GetWidth"}


def test_an_extension_that_only_a_page_calls_keeps_its_class(make_project):
    project = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "System.Console.WriteLine();",
            "Text.cs": "static class Text { public static string Cut(this string s) => s;"
            " public static string Pad(this string s) => s; }",
            "Page.razor": "<p>@Title.Cut()</p>",
        }
    )
    assert dead(project) == {"Text.cs::Text.Pad"}


def test_markup_may_give_a_class_any_base(make_project):
    project = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "new Home().Inherited();",
            "Screen.cs": "class Screen { internal void Bare() {} internal void Inherited() {}"
            " internal void Old() {} internal virtual void Start() {} }",
            "Home.xaml": '<my:Screen x:Class="Home" />',
            "Home.xaml.cs": "partial class Home : IDisposable {"
            " internal override void Start() { base.Start(); Bare(); } }",
        }
    )
    assert dead(project) == {"Screen.cs::Screen.Old"}


def test_code_in_markup_is_a_use_and_its_prose_may_be(make_project):
    report = make_project(
        {
            "App.csproj": PLAIN,
            "Program.cs": "System.Console.WriteLine();",
            "Prices.cs": "class Prices { public void Total() {} public void Sale() {} }",
            "Page.razor": "@inject Prices Shop\n<p>On Sale for @Shop.Total()</p>",
        }
    ).dead()
    assert (report.dead, [each.name for each in report.uncertain]) == ([], ["Sale", "Page.razor"])


def test_a_library_is_public_unless_it_is_only_part_of_an_application(make_project):
    def references(*names):
        return APPLICATION.format("".join(f'<ProjectReference Include="../{n}/{n}.csproj" />' for n in names))

    files = {"App/App.csproj": references("Core", "Client"), "samples/S/S.csproj": references("Shown")}
    for name, settings in {"Core": "", "Shown": "", "Client": "<PackageId>Client</PackageId>"}.items():
        files[f"{name}/{name}.csproj"] = f"<Project>{settings}</Project>"
        files[f"{name}/A.cs"] = f"public class {name} {{}}"
    assert dead(make_project(files)) == {"Core/A.cs::Core"}


def test_a_format_may_start_with_a_colon(make_project):
    assert not make_project({"A.cs": 'System.Console.Write($"{day::MM/dd}");'}).status().partial


def test_an_operator_that_extends_a_library_type_keeps_its_class(make_project):
    operator = "public static Vec operator +(Vec a, Vec b) => a;"
    files = {
        "App.csproj": PLAIN,
        "Program.cs": "Vec a = new(); _ = a + a;",
        "Sums.cs": f"static class Sums {{ extension(Vec) {{ {operator} }} static void Old() {{}} }}",
    }
    assert dead(make_project(files)) == {"Sums.cs::Sums.Old"}


def test_a_property_test_is_a_test(make_project):
    project = make_project(
        {
            "Sum.cs": "public class Sum { public static void Go() {} }",
            "SumTests.cs": "public class SumTests { [Property] public void Holds(int a) { Sum.Go(); } }",
        }
    )
    assert [each.id for each in project.tests("Sum.Go").tests] == ["SumTests.cs::SumTests.Holds"]
