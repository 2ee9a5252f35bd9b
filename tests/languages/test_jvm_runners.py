"""The commands for Maven and Gradle follow each build's modules, source sets and exclusions."""

import pytest

from codeintel.languages.java.runner import Gradle, Maven
from codeintel.languages.runner import Chosen


@pytest.fixture
def words(tmp_path):
    """The options and first arguments that run a test class, or None if it is left out."""

    def find(runner_type, files, path):
        for name, text in (files | {path: "package shop;"}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        runner = runner_type(tmp_path)
        if runner.why_left_out(path):
            return None
        found = [*runner.launch(path).options, *runner.arguments([Chosen(path)])]
        return " ".join(each for each in found if "failIfNo" not in each and "no-tests" not in each)

    return find


def pom(body):
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{body}</project>'


def plugin(name, body):
    declared = f"<plugin><artifactId>maven-{name}-plugin</artifactId>{body}</plugin>"
    return f"<build><plugins>{declared}</plugins></build>"


FAILSAFE = plugin("failsafe", "<executions><execution/></executions>")
CHOOSY = plugin(
    "surefire",
    """<configuration>
        <includes><include>**/*Spec.java, %regex[.*Check.*]</include></includes>
        <excludes><exclude>**/Slow*</exclude></excludes>
    </configuration>""",
)


@pytest.mark.parametrize(
    ("body", "name", "expected"),
    [
        ("", "TestCart", "-Dtest=shop.TestCart"),
        ("", "CartIT", None),
        ("<unclosed>", "CartTest", "-Dtest=shop.CartTest"),
        (FAILSAFE, "CartIT", "verify -Dit.test=shop.CartIT"),
        (
            f"<profiles><profile><id>slow</id>{FAILSAFE}</profile></profiles>",
            "CartIT",
            "-Pslow verify -Dit.test=shop.CartIT",
        ),
        (CHOOSY, "CartSpec", "-Dtest=shop.CartSpec"),
        (CHOOSY, "CartChecks", "-Dtest=shop.CartChecks"),
        (CHOOSY, "SlowSpec", None),
        (CHOOSY, "CartTest", None),
    ],
)
def test_maven_plugins_of_a_parent(words, body, name, expected):
    files = {
        "pom.xml": pom(f"<artifactId>all</artifactId><modules><module>shop</module></modules>{body}"),
        "shop/pom.xml": pom("<parent><artifactId>all</artifactId></parent>"),
    }
    start = "-f shop/pom.xml " if body == "<unclosed>" else ""
    assert words(Maven, files, f"shop/src/test/java/shop/{name}.java") == (expected and start + expected)


def test_maven_starts_at_the_pom_that_builds_the_module(words):
    files = {"pom.xml": pom(""), "api/pom.xml": pom("<modules><module>shop</module></modules>")}
    path = "api/shop/src/test/java/shop/CartTest.java"
    assert words(Maven, files | {"api/shop/pom.xml": pom("")}, path) == "-f api/pom.xml -Dtest=shop.CartTest"


SCRIPT = """
test {
    exclude '**/*IT*', '**/Manual*'
    // exclude '**/*Test*'
}
task slow(type: Test) { include '**/*IT.class' }
tasks.register<Test>("endToEnd") { testClassesDirs = sourceSets["e2e"].output.classesDirs }
"""


@pytest.mark.parametrize(
    ("source_set", "name", "task"),
    [
        ("test", "CartTest", "test"),
        ("test", "CartIT", "slow"),
        ("test", "ManualTest", None),
        ("e2e", "CartTest", "endToEnd"),
        ("functionalTest", "CartTest", "functionalTest"),
        ("testDemoDebug", "CartTest", "testDemoDebugUnitTest"),
    ],
)
def test_gradle_tasks(words, source_set, name, task):
    files = {"settings.gradle": "include 'shop'", "shop/build.gradle": SCRIPT}
    found = words(Gradle, files, f"shop/src/{source_set}/java/shop/{name}.java")
    assert found == (task and f":shop:{task} --tests shop.{name}")


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"settings.gradle": "", "api/settings.gradle.kts": "rootProject.name = 'a'"}, "-p api :shop:test"),
        ({"settings.gradle": "project(':s').projectDir = file('api/shop')"}, "-p api/shop test"),
    ],
)
def test_gradle_builds_in_other_folders(words, files, start):
    assert (
        words(Gradle, files, "api/shop/src/test/java/shop/CartTest.java") == f"{start} --tests shop.CartTest"
    )
