"""What quick queries and the analysis of a diff must know of each language. It is plain data."""

from typing import Final, NamedTuple


class Traits(NamedTuple):
    import_nodes: tuple[bytes, ...] = (b"import",)  # the type of an import's syntax node holds one of these
    optional_package_file: str | None = None  # a folder can still be imported after this file is deleted
    enum_bases: tuple[str, ...] = ()  # prefixes of a library's classes that supply no capitalised member
    installed_folders: tuple[str, ...] = ()  # filled by its tools, wherever they lie
    environment_files: tuple[str, ...] = ()  # the folder that holds one is filled by its tools too
    cache_folders: tuple[str, ...] = ()  # nothing depends on what is in them
    package_stems: tuple[str, ...] = ()  # a file with one of these stems is imported by its folder's name
    export_list: str | None = None  # a constant that names what its file offers, without using it
    has_closed_members: bool = False  # a member is offered only if it says so, with `public` or `pub`


_TRAITS: Final = {
    "c": Traits(import_nodes=(b"import", b"preproc_include")),
    "csharp": Traits(import_nodes=(b"using_directive",), has_closed_members=True),
    "java": Traits(has_closed_members=True),
    "kotlin": Traits(has_closed_members=True),
    "php": Traits(import_nodes=(b"use_declaration",)),
    "python": Traits(
        optional_package_file="__init__.py",
        enum_bases=("enum.",),
        installed_folders=("site-packages", "__pycache__"),
        environment_files=("pyvenv.cfg",),
        cache_folders=("__pycache__", ".pytest_cache"),
        package_stems=("__init__",),
        export_list="__all__",
    ),
    "rust": Traits(import_nodes=(b"use_declaration",), package_stems=("mod",), has_closed_members=True),
    "typescript": Traits(installed_folders=("node_modules",), package_stems=("index",)),
}
INSTALLED_FOLDERS: Final = [name for traits in _TRAITS.values() for name in traits.installed_folders]
ENVIRONMENT_FILES: Final = [name for traits in _TRAITS.values() for name in traits.environment_files]
CACHE_FOLDERS: Final = frozenset(name for traits in _TRAITS.values() for name in traits.cache_folders)
PACKAGE_STEMS: Final = [stem for traits in _TRAITS.values() for stem in traits.package_stems]
EXPORT_LISTS: Final = [traits.export_list for traits in _TRAITS.values() if traits.export_list]


def traits_of(language: str | None) -> Traits:
    return _TRAITS.get(language or "", Traits())
