"""Time the page of a repository's most-used function, from opening the file until it takes input.

python benchmarks/page.py path/to/django
"""

import argparse
import shutil
import statistics
import subprocess
from collections import Counter
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from suite.harness import CODEINTEL, cost_of, scratch_copy

from codeintel import Project
from codeintel_graphstore.graph import USES
from codeintel_graphstore.model import Flag, Kind

RUNS = 7
TARGET_SECONDS = 1.0
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
# The page makes this mark once its first frame is drawn with every handler in place.
INTERACTIVE = "() => performance.getEntriesByName('interactive')[0]?.startTime"
UNTIL_DRAWN = """async (action) => {
    const start = performance.now();
    if (action.type) {
        const box = document.querySelector("#search");
        box.value = action.type;
        box.dispatchEvent(new Event("input"));
    } else {
        document.querySelector(action.click).dispatchEvent(new Event("click"));
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
ACTIONS = {
    "open a symbol": {"click": "#panel button.row"},
    "zoom into a package": {"click": ".mark.package"},
    "search for one letter": {"type": "e"},
    "search for a word": {"type": "save"},
}


def most_used_function(project: Project) -> str:
    """By the number of symbols outside tests that use it directly."""
    with project.graph() as graph:
        symbols = {symbol.node: symbol for symbol in graph.all_symbols() if not symbol.in_test_file}
        pairs = {
            edge[:2] for edge in graph.all_edges(USES) if edge.source in symbols and edge.target in symbols
        }
    users = Counter(used for _, used in pairs)
    functions = [s for s in symbols.values() if s.kind == Kind.FUNCTION and not s.flags & Flag.LOCAL]
    return max(functions, key=lambda function: (users[function.node], function.id)).id


def visit(browser: Browser, file: Path) -> dict[str, float]:
    """Milliseconds, in a new context, so that nothing is cached."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Performance.enable")
        page.goto(file.as_uri())
        while not (interactive := page.evaluate(INTERACTIVE)):
            page.wait_for_timeout(10)
        metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
        return {"interactive": interactive, "CPU of the page's process": metrics["ProcessTime"] * 1000} | {
            name: page.evaluate(UNTIL_DRAWN, action) for name, action in ACTIONS.items()
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--target", help="in place of the most-used function")
    arguments = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        parser.error("chromium is not on PATH")
    with scratch_copy(arguments.repository) as root, sync_playwright() as playwright:
        project, file = Project(root), root.parent / "impact.html"
        target = arguments.target or most_used_function(project)
        print(f"{target}: {len(project.impact(target).affected):,} affected symbols")
        command = [*CODEINTEL, "-C", str(root), "impact", target, "--format", "html"]
        cost = cost_of(lambda: file.write_bytes(subprocess.check_output(command)))
        print(f"written in {cost.wall:.2f} s ({cost.cpu:.2f} s CPU), {file.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        visits = [visit(browser, file) for _ in range(RUNS)]
    for name in visits[0]:
        times = [each[name] for each in visits]
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    return int(statistics.median(each["interactive"] for each in visits) > TARGET_SECONDS * 1000)


if __name__ == "__main__":
    raise SystemExit(main())
