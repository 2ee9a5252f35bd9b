"use strict";
// What both pages have: tabs, search, and a panel with a way back.
//
// A place is {tab, query, zooms, view, parent}, and is never changed: each move makes a new one.
// A view is {content(), subject}: what the panel holds, and what the diagram picks out meanwhile.

// With no room beside the panel, the diagram is a tab and the whole page scrolls. page.css has the same query.
const narrow = matchMedia("(max-width: 899px), (max-height: 519px)");

const shell = {
  place: null,
  diagramTab: { title: "Diagram", content: () => null },

  /** `page` has tabs [{title, total, content}], results(query), draw(place), highlight(place) and placeholder. */
  start(page) {
    this.page = page;
    this.tabs = page.tabs.toSpliced(1, 0, this.diagramTab);
    this.makeTabs();
    this.arrange();
    byId("search").placeholder = page.placeholder;
    byId("search").addEventListener("input", ({ target }) => this.search(target.value.trim()));
    const first = this.placeOfTab(this.tabs[0], []);
    visited.start(first, (place) => this.show(place, { refocus: true }));
    this.show(first);
    chart.onResize(() => this.redraw());
    narrow.addEventListener("change", () => this.arrange());
    requestAnimationFrame(() => setTimeout(() => performance.mark("interactive")));
  },

  scroller: () => (narrow.matches ? document.scrollingElement : byId("panel")),

  /** The Tab key meets the diagram where the eye does. */
  arrange() {
    byId("tabs")[narrow.matches ? "after" : "before"](byId("figure"));
    this.diagramTab.button.hidden = !narrow.matches;
    if (this.place) this.show(this.place);
  },

  placeOfTab(tab, zooms = this.place.zooms) {
    return { tab, zooms, query: "", view: { content: tab.content } };
  },

  go(place, options) {
    visited.push(place);
    this.show(place, options);
  },

  /** A view that is opened from the diagram takes the place of the last, and leaves the focus there. */
  open(view) {
    const isFromDiagram = byId("figure").contains(document.activeElement);
    let parent = this.place;
    while (isFromDiagram && parent.parent) parent = parent.parent;
    this.go({ ...this.place, view, parent });
    if (narrow.matches || !isFromDiagram) byId("panel").focus({ preventScroll: true });
  },

  /** One step out: of a view, a search or a zoom. */
  leave() {
    const { parent, query, zooms } = this.place;
    if (parent) this.go({ ...parent, zooms }, { refocus: true });
    else if (query) this.search("");
    else if (zooms.length) this.zoomTo(zooms.slice(0, -1));
  },

  zoomTo(zooms) {
    this.go({ ...this.place, zooms });
    chart.marks[0]?.element.focus({ preventScroll: true });
  },

  /** However many keys it takes, a search is one step for the browser's Back. */
  search(query) {
    const { tab, zooms, query: last, parent } = this.place;
    if (query === last) return;
    const view = { content: () => this.page.results(query) };
    const place = query ? { tab, zooms, query, view } : this.placeOfTab(tab);
    if (last && query && !parent) visited.replace(place);
    else visited.push(place);
    this.show(place);
  },

  show(place, { refocus = false } = {}) {
    if (place.tab === this.diagramTab && !narrow.matches) {
      place =
        place.query || place.parent
          ? { ...place, tab: this.tabs[0] }
          : this.placeOfTab(this.tabs[0], place.zooms);
    }
    const [last, scroll] = [this.place, this.scroller().scrollTop];
    if (last) Object.assign(last.view, { scroll, focused: document.activeElement });
    this.place = place;
    const { view, parent, query, zooms } = place;
    if (byId("search").value.trim() !== query) byId("search").value = query;
    this.markTab();
    view.nodes ??= [parent && link("← Back", () => this.leave()), view.content()];
    fill(byId("panel"), view.nodes);
    fill(byId("status"), byId("panel").querySelector("h2, h3")?.textContent);
    if (query !== last?.query || zooms !== last.zooms) this.redraw();
    else if (chart.marks.length) this.page.highlight(place);
    const top = narrow.matches ? document.querySelector("header").offsetHeight : 0;
    this.scroller().scrollTop = view.scroll ?? (parent ? top : Math.min(scroll, top));
    if (refocus) (view.focused?.isConnected ? view.focused : byId("panel")).focus({ preventScroll: true });
  },

  /** A diagram that is out of sight is drawn when it comes back. */
  redraw() {
    if (!chart.clear()) return;
    this.page.draw(this.place);
    this.page.highlight(this.place);
  },

  markTab() {
    const { tab: current, query, parent } = this.place;
    for (const tab of this.tabs) {
      tab.button.ariaSelected = tab === current && !query;
      tab.button.tabIndex = tab === current ? 0 : -1;
    }
    document.body.classList.toggle("diagram", current === this.diagramTab && !query && !parent);
  },

  makeTabs() {
    for (const tab of this.tabs) {
      const onclick = () => this.go(this.placeOfTab(tab));
      const onkeydown = ({ key, altKey }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step || altKey) return;
        const shown = this.tabs.filter((each) => !each.button.hidden);
        const { button } = shown.at((shown.indexOf(tab) + step) % shown.length);
        button.click();
        button.focus();
      };
      const attributes = { type: "button", role: "tab", "aria-controls": "panel", onclick, onkeydown };
      tab.button = html("button", attributes, counted(tab.title, tab.total));
    }
    byId("tabs").append(...this.tabs.map((tab) => tab.button));
  },
};
