"""Reading a page in a browser."""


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
