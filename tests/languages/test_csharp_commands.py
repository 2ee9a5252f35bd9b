import pytest

SOURCES = {
    "Shop/Shop.csproj": "<Project/>",
    "Shop/Cart.cs": "public class Cart { public static void Sum() {} public static void Idle() {} }",
    "Checks/CartTests.cs": "public class CartTests { [Test] public void Sums() { Cart.Sum(); } }",
    "Checks/Checks.csproj": "<Project/>",
}
SOLUTION = {"All.slnx": '<Project Path="Checks/Checks.csproj" />'}
PLATFORM = {"global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}'}
BRIDGE = {
    "Directory.Build.props": "<TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport>"
}
FILTER = "--filter FullyQualifiedName~CartTests"


def using(package):
    return {"Checks/Checks.csproj": f'<Project><PackageReference Include="{package}" /></Project>'}


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        (SOLUTION, FILTER),
        (SOLUTION | using("xunit.v3"), FILTER),
        ({}, f"Checks/Checks.csproj {FILTER}"),
        (SOLUTION | {"Other.sln": ""}, f"Checks/Checks.csproj {FILTER}"),
        ({"All.slnx": '<Project Path="Shop/Shop.csproj" />'}, f"Checks/Checks.csproj {FILTER}"),
        (PLATFORM, f"--project Checks/Checks.csproj {FILTER}"),
        (PLATFORM | using("xunit.v3.mtp-v2"), "--project Checks/Checks.csproj --filter-class=*CartTests"),
        (PLATFORM | using("TUnit"), "--project Checks/Checks.csproj --treenode-filter=/*/*/(CartTests)/*"),
        (BRIDGE | using("xunit.v3"), "Checks/Checks.csproj -- --filter-class=*CartTests"),
    ],
)
def test_the_arguments_suit_the_solution_the_platform_and_the_framework(make_project, settings, arguments):
    project = make_project(SOURCES | settings)
    (command,) = project.tests("Cart.Sum").commands
    assert list(command.arguments) == arguments.split()
    assert list(project.tests("Cart.Idle").commands[0].arguments) == ["--help"]


def test_the_command_starts_where_the_sdk_is_chosen(make_project):
    project = make_project({f"api/{path}": text for path, text in (SOURCES | PLATFORM).items()})
    (command,) = project.tests("Cart.Sum").commands
    assert command.command == "cd api && dotnet test"
    assert list(command.arguments)[:2] == ["--project", "Checks/Checks.csproj"]
