"use strict";
// The theme follows the system's, unless the other one was chosen. That choice is remembered.

{
  const KEY = "codeintel.theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = document.getElementById("theme");
  const usual = () => (system.matches ? "dark" : "light");

  /** A sandboxed frame, or a browser's settings, may forbid storage. */
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  let chosen = withStorage((storage) => storage.getItem(KEY));
  const other = () => ((chosen ?? usual()) === "dark" ? "light" : "dark");
  const apply = () => {
    document.documentElement.dataset.theme = chosen ?? "";
    button.textContent = other() === "dark" ? "Dark" : "Light";
  };

  button.addEventListener("click", () => {
    chosen = other() === usual() ? null : other();
    withStorage((storage) => (chosen ? storage.setItem(KEY, chosen) : storage.removeItem(KEY)));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
