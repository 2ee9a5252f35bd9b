"""Each JavaScript runner is started where its settings are, and given only what it would run."""

import json
import os
import subprocess

import pytest

from codeintel_cli.launch import run

TEST = 'import { rate } from "%s"\ntest("rate", () => rate())'
WORKSPACE = {
    "package.json": '{"private": true}',
    "rate.js": "export function rate() {}",
    **{f"{name}/package.json": '{"scripts": {"test": "jest"}, "jest": {}}' for name in ("a", "b c")},
    **{f"{name}/rate.test.js": TEST % "../rate" for name in ("a", "b c")},
}


def lines(project):
    return sorted(
        " ".join([each.command, *each.arguments]) for each in project.tests("rate.js::rate").commands
    )


def test_each_package_of_a_workspace_gets_a_command(make_project):
    assert lines(make_project(WORKSPACE)) == [
        "cd 'b c' && npx jest rate.test.js",
        "cd a && npx jest rate.test.js",
    ]


def test_a_root_that_lists_its_projects_runs_them(make_project):
    project = make_project(WORKSPACE | {"jest.config.js": 'module.exports = { projects: ["<rootDir>/*"] }'})
    assert lines(project) == ["npx jest a/rate.test.js b.c/rate.test.js"]


def test_arguments_alone_are_given_only_in_the_folder_that_they_are_for(make_project, capsys, monkeypatch):
    project = make_project(WORKSPACE)
    words = ["-C", str(project.root), "tests", "--format", "args"]
    for target in ("rate.js::rate", "a/rate.test.js"):
        assert run([*words, target]) == 2
        assert "--format shell" in capsys.readouterr().err
    monkeypatch.chdir(project.root / "a")
    assert run([*words, "a/rate.test.js"]) == 0
    assert capsys.readouterr().out.split() == ["rate.test.js"]


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_script_runs_every_command_and_fails_if_one_does(make_project, capsys):
    project = make_project(WORKSPACE)
    assert run(["-C", str(project.root), "tests", "rate.js::rate", "--format", "shell"]) == 0
    npx = 'npx() { echo "${PWD##*/}: $*"; [ "${PWD##*/}" != a ]; }\n'
    done = subprocess.run("sh", input=npx + capsys.readouterr().out, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "a: jest rate.test.js\nb c: jest rate.test.js\n")


@pytest.mark.parametrize(
    ("runner", "file", "settings", "is_excluded"),
    [
        ("jest", "jest.config.js", 'module.exports = { testPathIgnorePatterns: ["<rootDir>/slow/"] }', True),
        ("jest", "jest.config.json", '{"testMatch": ["**/quick/*.(test|spec).[jt]s?(x)"]}', True),
        ("jest", "jest.config.js", 'module.exports = { testMatch: [...more, "**/quick/*"] }', False),
        ("vitest", "vite.config.ts", 'f({ test: { exclude: [...usual, "slow/**"] } })', True),
        ("vitest", "vitest.config.ts", 'f({ test: { include: ["quick/**/*.test.{js,ts}"] } })', True),
        ("vitest", "vitest.config.ts", 'f({ test: { coverage: { exclude: ["slow/**"] } } })', False),
        ("mocha", ".mocharc.json", '{"ignore": ["slow/*.js"]}', True),
    ],
)
def test_what_the_settings_exclude_is_in_a_note_and_no_command(
    make_project, runner, file, settings, is_excluded
):
    selection = make_project(
        {
            "package.json": json.dumps({"devDependencies": {runner: "1"}}),
            file: settings,
            "rate.js": "export function rate() {}",
            **{f"{folder}/a.test.js": TEST % "../rate" for folder in ("quick", "slow")},
        }
    ).tests("rate.js::rate")
    assert selection.commands[0].arguments == ["quick/a.test.js"] + ["slow/a.test.js"] * (not is_excluded)
    assert any("slow/a.test.js" in note for note in selection.notes) == is_excluded


@pytest.mark.parametrize(
    ("script", "start"),
    [
        ("react-scripts test", "npx react-scripts test --watchAll=false"),
        (
            "node --experimental-vm-modules node_modules/.bin/jest",
            "NODE_OPTIONS=--experimental-vm-modules npx jest",
        ),
        ("tsc && mocha -r ts-node/register --reporter dot", "npx mocha -r ts-node/register"),
        ("tsx --test", "node --test --import tsx"),
        ("bun test", "bun test"),
    ],
)
def test_a_runner_is_started_as_its_script_starts_it(make_project, script, start):
    installed = {name: "1" for name in ("jest", "mocha") if name in script}
    manifest = json.dumps({"scripts": {"test": script}, "devDependencies": installed})
    files = {"package.json": manifest, "rate.js": "export function rate() {}", "a.test.js": TEST % "./rate"}
    assert lines(make_project(files))[0].replace("./", "") == f"{start} a.test.js"


def test_each_kind_of_test_goes_to_its_own_runner_and_settings(make_project):
    scripts = {"test": "jest", "e2e": "jest --config test/e2e.json"}
    project = make_project(
        {
            "package.json": json.dumps({"scripts": scripts, "jest": {"rootDir": "src"}}),
            "test/e2e.json": '{"rootDir": ".", "testRegex": "e2e-spec.js$"}',
            "playwright.config.ts": 'export default defineConfig({ testDir: "./browser" })',
            "rate.js": "export function rate() {}",
            "src/a.spec.js": TEST % "../rate",
            "test/a.e2e-spec.js": TEST % "../rate",
            "browser/a.spec.js": 'import { rate } from "../rate"\ntest("a", async ({ page }) => rate())',
            "cypress/e2e/a.cy.js": TEST % "../../rate",
        }
    )
    assert lines(project) == [
        "npx cypress run --spec cypress/e2e/a.cy.js",
        "npx jest --config test/e2e.json test/a.e2e-spec.js",
        "npx jest src/a.spec.js",
        "npx playwright test browser/a.spec.js",
    ]
    (project.root / "spare.js").write_text("export function spare() {}")
    assert [command.runner for command in project.tests("spare").commands] == ["jest"]


def test_a_test_inside_a_source_file_is_run(make_project):
    project = make_project(
        {
            "package.json": '{"devDependencies": {"vitest": "1"}}',
            "vite.config.js": 'f({ test: { include: ["test/*"], includeSource: ["*.js"] } })',
            "rate.js": 'export function rate() {}\nif (import.meta.vitest) { it("rate", () => rate()) }',
        }
    )
    assert lines(project) == ["npx vitest run rate.js"]


@pytest.mark.parametrize(
    ("script", "path", "line"),
    [
        ("ava", "test/rate.js", "npx ava test/rate.js"),
        ("jasmine", "spec/rateSpec.js", "npx jasmine spec/rateSpec.js"),
        ("ng test", "src/rate.spec.ts", "npx ng test --watch=false --include=src/rate.spec.ts"),
        ("karma start", "src/rate.spec.js", "npm test"),
        ("echo no test specified", "src/rate.test.js", "node --test src/rate.test.js"),
    ],
)
def test_a_package_s_own_runner_is_not_replaced_by_node_s(make_project, script, path, line):
    manifest = json.dumps({"scripts": {"test": script}})
    files = {"package.json": manifest, "rate.js": WORKSPACE["rate.js"], path: TEST % "../rate"}
    assert lines(make_project(files)) == [line]


def test_a_file_that_defines_describe_declares_no_test(make_project):
    project = make_project({"spec/schema.js": "export function describe(field) {}"})
    assert not project.tests("describe").total_tests
