"""What a build imports on a file's behalf: Nuxt's auto-imports, and the functions that JSX is compiled to."""

import posixpath
from typing import Final

from codeintel.languages.manifests import strings_in
from codeintel.languages.typescript.configuration import within
from codeintel.languages.typescript.resolution import Resolver
from codeintel.model import globs
from codeintel.model.paths import join_path

_NUXT_FOLDERS: Final = ("composables", "utils", "stores", "shared/utils", "shared/types")
# By the package that does the importing.
_AUTO_IMPORTED: Final = {
    "nuxt": _NUXT_FOLDERS,
    "nitropack": ("utils",),
    "wxt": ("components", "composables", "hooks", "utils"),
    "unplugin-auto-import": (),
}
_JSX_FACTORIES: Final = ("jsxFactory", "jsxFragmentFactory", "jsxFragment", "pragma", "pragmaFrag")


def auto_imported(resolver: Resolver, package: str) -> list[str]:
    """The files whose exports any file of the package can use without importing them."""
    tools = [name for name in _AUTO_IMPORTED if resolver.is_dependency(package, name)]
    if not tools:
        return []
    named = strings_in([value for _, value in resolver.tools.values(package, "dirs")])
    folders = [*(each for name in tools for each in _AUTO_IMPORTED[name]), *named]
    # At any depth, since sources may lie in app/, server/ or a layer.
    stems = {join_path(each.lstrip("~@./").partition("*")[0]) for each in folders} - {""}
    matches = globs.names(*[glob for stem in sorted(stems) for glob in (f"*/{stem}/*", f"*/{stem}")])
    return sorted(
        path
        for path in resolver.sources
        if path.endswith((".ts", ".js", ".tsx", ".jsx", ".mts", ".mjs"))
        and resolver.package_around(posixpath.dirname(path)) == package
        and matches(f"/{within(package, path)}")
    )


def name_of_default(path: str) -> str:
    """The name under which a file's default export is imported, before it is put in camel case."""
    return posixpath.basename(posixpath.splitext(path)[0].removesuffix("/index"))


def jsx_factories(resolver: Resolver, package: str) -> list[str]:
    """Dotted names, which mean what they do in the file that holds the JSX."""
    return sorted(set(_set_to(resolver, package, *_JSX_FACTORIES)))


def jsx_runtimes(resolver: Resolver, package: str) -> list[str]:
    sources = sorted(set(_set_to(resolver, package, "jsxImportSource", "importSource")))
    specifiers = [f"{source}/jsx-{name}" for source in sources for name in ("runtime", "dev-runtime")]
    return [path for specifier in specifiers for path in resolver.find(package, specifier)]


def _set_to(resolver: Resolver, package: str, *keys: str) -> list[str]:
    values = [value for _, value in resolver.tools.values(package, *keys)]
    values += [options.get(key) for options in resolver.compilers.around(package) for key in keys]
    return [value for value in values if value and isinstance(value, str)]
