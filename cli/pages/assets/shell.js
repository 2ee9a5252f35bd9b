"use strict";
// What both pages have: tabs, a panel with a way back, search, the theme, and their keys.
//
// A view is {content(), subject}: what the panel holds, and what the diagram picks out meanwhile.

const shell = {
  query: "",
  tab: null,
  trail: [], // the view of a tab or a search, then each that was opened from it

  /** `page` has tabs [{title, total, content}], results(), draw(), highlight(subject) and placeholder. */
  start(page) {
    this.page = page;
    this.makeTabs();
    this.makeSearch();
    this.makeThemeSwitch();
    document.addEventListener("keydown", (event) => this.onKey(event));
    page.draw();
    this.showTab(page.tabs[0]);
    chart.onResize(() => this.redraw());
    requestAnimationFrame(() => setTimeout(() => performance.mark("interactive")));
  },

  redraw() {
    this.page.draw();
    this.page.highlight(this.trail.at(-1).subject);
  },

  showTab(tab) {
    this.tab = tab;
    this.trail = [{ content: tab.content }];
    this.show();
  },

  /** A view opened from the diagram takes the place of the last, and leaves the focus there. */
  open(view) {
    const isFromPanel = !byId("figure").contains(document.activeElement);
    if (!isFromPanel) this.trail.length = 1;
    Object.assign(this.trail.at(-1), { focused: document.activeElement, scroll: byId("panel").scrollTop });
    this.trail.push(view);
    this.show();
    if (isFromPanel) byId("panel").focus();
    else byId("panel").scrollIntoView({ block: "nearest" });
  },

  back() {
    this.trail.pop();
    this.show();
    this.trail.at(-1).focused?.focus({ preventScroll: true });
  },

  show() {
    const view = this.trail.at(-1);
    view.nodes ??= [this.trail.length > 1 && link("← Back", () => this.back()), view.content()];
    fill(byId("panel"), view.nodes).scrollTop = view.scroll ?? 0;
    for (const tab of this.page.tabs) {
      tab.button.ariaSelected = tab === this.tab && this.trail[0].content === tab.content;
      tab.button.tabIndex = tab === this.tab ? 0 : -1;
    }
    fill(byId("status"), byId("panel").querySelector("h2, h3")?.textContent);
    this.page.highlight(view.subject);
  },

  search(text) {
    byId("search").value = text;
    if (text.trim() === this.query) return;
    this.query = text.trim();
    this.trail = [{ content: this.query ? this.page.results : this.tab.content }];
    this.page.draw();
    this.show();
  },

  makeTabs() {
    const { tabs } = this.page;
    tabs.forEach((tab, index) => {
      const onclick = () => {
        this.search("");
        this.showTab(tab);
      };
      const onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step) return;
        const { button } = tabs.at((index + step) % tabs.length);
        button.click();
        button.focus();
      };
      const attributes = { type: "button", role: "tab", "aria-controls": "panel", onclick, onkeydown };
      tab.button = html("button", attributes, counted(tab.title, tab.total));
    });
    fill(
      byId("tabs"),
      tabs.map((tab) => tab.button),
    );
  },

  makeSearch() {
    const box = byId("search");
    box.placeholder = this.page.placeholder;
    box.addEventListener("input", () => this.search(box.value));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !this.query) return;
      event.preventDefault();
      this.stops()[0]?.click();
    });
  },

  makeThemeSwitch() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const chosen = document.documentElement.dataset;
    const other = () => ((chosen.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
    const label = () => fill(byId("theme"), other() === "dark" ? "Dark" : "Light");
    byId("theme").addEventListener("click", () => {
      chosen.theme = other();
      label();
    });
    system.addEventListener("change", label);
    label();
  },

  /** What the up and down keys visit in the panel. */
  stops: () =>
    [...byId("panel").querySelectorAll("button.row, summary, .more")].filter((e) => e.checkVisibility()),

  onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === "/" && target !== byId("search")) {
      byId("search").focus();
      byId("search").select();
    } else if (key === "Escape") {
      if (this.trail.length > 1) this.back();
      else if (this.query) this.search("");
      else this.page.escape?.();
    } else if (step && (target === byId("search") || byId("side").contains(target))) {
      const stops = this.stops();
      const next = stops[stops.indexOf(target) + step];
      if (!next) return; // so that the key scrolls
      next.focus();
    } else return;
    event.preventDefault();
  },
};
