"""Reading a page in a browser."""

import re

DESKTOP = {"width": 1400, "height": 800}
TABLET = {"width": 1000, "height": 700}
PHONE = {"width": 390, "height": 740}


def panel(page):
    return page.inner_text("#panel")


def marks(page, kind=""):
    """The label of everything in the diagram that can be opened."""
    return page.eval_on_selector_all(f".mark{kind}", "marks => marks.map(mark => mark.ariaLabel)")


def mark(page, label):
    return page.locator("#chart").get_by_role("button", name=label)


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    return panel(page)


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def section(page, title):
    return page.locator("#panel section", has=page.locator("h3", has_text=re.compile(f"^{re.escape(title)}")))


def names_in(page, title):
    return section(page, title).locator(".name").all_inner_texts()


def totals(page):
    """The number beside each title in the panel."""
    titles = (re.fullmatch(r"(.*) ([\d,]+)", text) for text in page.locator("#panel h3").all_text_contents())
    return {title[1]: title[2] for title in titles if title}


def search(page, query):
    """The names in the results."""
    page.fill("#search", query)
    return page.locator("#panel .name").all_inner_texts()


def is_in_sight(locator):
    """Whether it is on the screen, with nothing over its middle."""
    return locator.evaluate(
        """(element) => {
            const { x, y, width, height } = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def travel(page, steps):
    """The browser's own Back or Forward."""
    page.evaluate(
        "(steps) => new Promise((done) => { onpopstate = () => done(); history.go(steps); })",
        steps,
    )
