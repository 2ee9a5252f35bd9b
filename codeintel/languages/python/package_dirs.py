"""Setuptools' `package-dir`, which installs a folder under another name."""

import configparser
import tomllib

from codeintel.languages.manifests import table


def package_dirs(manifest: str, text: str) -> dict[str, str]:
    """By dotted package, its folder as seen from the manifest. "" is the parent of all other packages."""
    if "package-dir" not in text and "package_dir" not in text:
        return {}
    try:
        text = text.removeprefix("\ufeff")
        declared = _in_setup_cfg(text) if manifest.endswith(".cfg") else _in_pyproject(text)
    except (ValueError, RecursionError, configparser.Error):
        return {}
    return {package: folder for package, folder in declared.items() if isinstance(folder, str)}


def _in_pyproject(text: str) -> dict[str, object]:
    return table(tomllib.loads(text), "tool", "setuptools", "package-dir")


def _in_setup_cfg(text: str) -> dict[str, object]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    entries = parser.get("options", "package_dir", fallback="").replace(",", "\n").splitlines()
    pairs = [entry.partition("=") for entry in entries if "=" in entry]
    return {package.strip(): folder.strip() for package, _, folder in pairs}
