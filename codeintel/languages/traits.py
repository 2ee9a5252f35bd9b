"""What quick queries and the analysis of a diff must know of each language. It is plain data."""

from typing import Final, NamedTuple


class Traits(NamedTuple):
    import_nodes: tuple[bytes, ...] = (b"import",)  # the type of an import's syntax node holds one of these
    optional_package_file: str | None = None  # a folder can still be imported after this file is deleted
    enum_bases: tuple[str, ...] = ()  # prefixes of a library's classes that supply no capitalised member
    # A pattern for some library bases, and one for all the fields that they have of their own.
    base_fields: tuple[tuple[str, str], ...] = ()
    base_methods: tuple[tuple[str, str], ...] = ()  # the same for their methods and properties
    parses_in_pieces: bool = False  # reading one file may take hundreds of parses, as for macros' input
    names_arguments: bool = False  # a call may give a positional parameter by its name
    expects_failure: str = r"(?!)"  # a pattern for a line which says that the next one is meant to fail
    imports_only_name: bool = False  # an import runs no code
    runs_in_order: bool = False  # top-level code can't use what is defined further down
    eager_import: str | None = None  # starts an import that fails if the name is not defined yet
    hoists_functions: bool = False  # other than a function
    replaces_members: bool = False  # any file may put something else in place of a class's or module's member
    member_setters: tuple[bytes, ...] = ()  # functions that do so, given the member's name as a string
    member_mergers: tuple[bytes, ...] = ()  # and given an object of new members
    namespaces: tuple[bytes, ...] = ()  # their items are members
    # These stand between a receiver and its member, or after the member, and change neither.
    member_fillers: tuple[bytes, ...] = ()
    reopens_classes: bool = False  # any file may define a class's method anew
    # For a constructor or a literal that takes a class's fields: a pattern for a decorator, library base
    # or keyword that brings one ("" is any class), and one for the words of a field that must be given.
    field_constructors: tuple[tuple[str, str], ...] = ()
    plain_constructors: tuple[str, ...] = ()  # of those, the ones that take the fields just as they stand
    custom_creators: tuple[str, ...] = ()  # a class with such a method may take any arguments
    class_factories: tuple[str, ...] = ()  # they make a class from a name and its fields' names, as strings
    positional_literals: bool = False  # `Point{1, 2}` gives every field, in order
    installed_folders: tuple[str, ...] = ()  # filled by its tools, wherever they lie
    environment_files: tuple[str, ...] = ()  # the folder that holds one is filled by its tools too
    cache_folders: tuple[str, ...] = ()  # nothing depends on what is in them
    package_stems: tuple[str, ...] = ()  # a file with one of these stems is imported by its folder's name
    only_for_tests: str | None = None  # a pattern for the paths that its tools load only for tests
    export_list: str | None = None  # a constant that names what its file offers, without using it
    has_closed_members: bool = False  # a member is offered only if it says so, with `public` or `pub`
    # For what runs text as code: a word in its name, and a pattern for all from there to that text.
    runs_text: tuple[tuple[bytes, bytes], ...] = ()
    loaded_by_path: bool = False  # a tool that is given a file's path can load it and use what it exports


_NO_FIELD: Final = r"(?!)"
_PYDANTIC_METHOD: Final = (
    r"(|model|parse|settings|sqlmodel)_\w+|dict|json|copy|construct|validate|schema(_json)?|from_orm"
    r"|update_forward_refs|metadata"
)
_DJANGO_MODEL_METHOD: Final = (
    r"_\w+|id|pk|objects|\w+_(id|set|error_message)|a?(save|delete|refresh_from_db)|save_base|from_db|check"
    r"|(full_)?clean|clean_fields|validate_(unique|constraints)|serializable_value|prepare_database_save"
    r"|get_(deferred_fields|constraints|\w+_display|(next|previous)_(by_\w+|in_order))|[gs]et_\w+_order"
)
# It has no value, or its value only describes it: `field(repr=False)`, `Field(..., gt=0)`.
_PYTHON_FIELD: Final = (
    r"^(?!.*\b(ClassVar|KW_ONLY|NotRequired|default|default_factory|factory|init = False)\b)"
    r"([^=]*$|(?!.*\] =)[^=]*\[.*\] $|.*= (\w+ \. )*(field|Field|ib|attrib) ($|\.\.\. |\w+ = ))"
)
_EVAL: Final = b"eval", rb"eval(?<![\w$>:.]eval)\("
_TRAITS: Final = {
    "c": Traits(
        import_nodes=(b"import", b"preproc_include"),
        field_constructors=(("", _NO_FIELD),),
        positional_literals=True,
    ),
    "csharp": Traits(
        import_nodes=(b"using_directive",),
        names_arguments=True,
        field_constructors=(("", r"\brequired\b"),),
        has_closed_members=True,
    ),
    "go": Traits(
        only_for_tests=r"[^/]*_test\.go$|testdata/",
        field_constructors=(("", _NO_FIELD),),
        positional_literals=True,
    ),
    "java": Traits(
        only_for_tests=r"src/(test\w*|\w+Test)/.*\.(java|kt)$",
        imports_only_name=True,
        field_constructors=(
            ("record$", r"^(?!.*\bstatic\b)"),
            (r"(lombok\.)?(AllArgsConstructor|Value|(Super)?Builder)$", r"^(?!.*\bstatic\b)"),
            (r"(lombok\.)?(RequiredArgsConstructor|Data)$", r"^(?!.*(\bstatic\b|=)).*\b(final|NonNull)\b"),
        ),
        has_closed_members=True,
    ),
    "kotlin": Traits(imports_only_name=True, names_arguments=True, has_closed_members=True),
    "php": Traits(
        imports_only_name=True, names_arguments=True, import_nodes=(b"use_declaration",), runs_text=(_EVAL,)
    ),
    "python": Traits(
        loaded_by_path=True,
        optional_package_file="__init__.py",
        enum_bases=("enum.",),
        base_fields=(
            (r"(typing(_extensions)?|abc|msgspec)\.\w+", _NO_FIELD),
            (r"(pydantic|pydantic_settings|sqlmodel)\.[\w.]+", r"model_\w+|metadata"),
            (r"sqlalchemy\.orm\.\w+", "metadata|registry"),
            (r"django\.db\.models\.Model", r"id|pk|objects|_\w+|\w+_(id|set)"),
            (r"(unittest|django\.test)\.\w*TestCase", r"client\w*|databases|fixtures|_\w+|[a-z]+[A-Z]\w+"),
        ),
        base_methods=(
            (
                r"typing(_extensions)?\.(Generic|Protocol|NamedTuple)|abc\.ABC|msgspec\.Struct",
                r"_\w+|count|index",
            ),
            (r"pydantic\.BaseModel|pydantic_settings\.BaseSettings|sqlmodel\.SQLModel", _PYDANTIC_METHOD),
            (r"sqlalchemy\.orm\.DeclarativeBase", r"_\w+|metadata|registry"),
            (r"django\.db\.models\.Model", _DJANGO_MODEL_METHOD),
        ),
        names_arguments=True,
        expects_failure=r"with .*[rR]aises\w*\(.*\b(Type|Attribute|Import|Name)Error",
        runs_in_order=True,
        replaces_members=True,
        field_constructors=((r"(?!enum\.|abc\.|typing\.(Protocol|Generic)).", _PYTHON_FIELD),),
        plain_constructors=("dataclasses.dataclass", "typing.NamedTuple"),
        custom_creators=("__new__",),
        class_factories=("namedtuple", "NamedTuple", "make_dataclass"),
        installed_folders=("site-packages", "__pycache__"),
        environment_files=("pyvenv.cfg",),
        cache_folders=("__pycache__", ".pytest_cache"),
        package_stems=("__init__",),
        export_list="__all__",
        eager_import="from ",
        only_for_tests=r"conftest\.py$",
        member_setters=(b"setattr", b"delattr", b"patch"),
        namespaces=(b"__dict__", b"vars", b"globals", b"modules"),
        member_fillers=(b"__dict__", b"update", b"__code__", b"__defaults__"),
        # Given a namespace of its own, computed text can't name what the file has.
        runs_text=tuple(
            (
                word + b"(",
                rb"%b(?<![\w.]%b)\((?![\w.]+(?:\(.*\))?, *+(?!globals|locals|vars|None))" % (word, word),
            )
            for word in (b"eval", b"exec")
        ),
    ),
    "ruby": Traits(
        loaded_by_path=True,
        runs_in_order=True,
        replaces_members=True,
        reopens_classes=True,
        runs_text=(
            (
                b"eval",
                rb"eval(?:(?<!\weval)|(?<=(?:ance|lass|dule)_eval))(?:\((?![&)])| (?!do\b)(?=[\w@\"'<%]))",
            ),
        ),
    ),
    "rust": Traits(
        import_nodes=(b"use_declaration",),
        field_constructors=(("", ""),),
        parses_in_pieces=True,
        package_stems=("mod",),
        has_closed_members=True,
    ),
    "typescript": Traits(
        loaded_by_path=True,
        runs_in_order=True,
        hoists_functions=True,
        expects_failure=r"@ts-expect-error",
        replaces_members=True,
        field_constructors=(("interface$", r"^[^:]*[^?] :"),),
        installed_folders=("node_modules",),
        package_stems=("index",),
        only_for_tests=r"(__tests__|__mocks__)/",
        member_setters=(b"defineProperty",),
        member_mergers=(b"assign", b"defineProperties"),
        namespaces=(b"prototype",),
        member_fillers=(b"prototype", b"as", b"any"),
        runs_text=(
            (b"eval(", rb"eval(?:(?<![\w$.]eval)|(?<=window\.eval)|(?<=globalThis\.eval))\("),
            (b"Function", rb"Function(?<![\w$.]Function)\((?!\))"),
            (b"setTimeout(", rb"setTimeout\((?=\s*[\"'`])"),
            (b"setInterval(", rb"setInterval\((?=\s*[\"'`])"),
            (b"runIn", rb"runIn\w*Context\((?=\s*[\"'`])"),
        ),
    ),
}
INSTALLED_FOLDERS: Final = [name for traits in _TRAITS.values() for name in traits.installed_folders]
ENVIRONMENT_FILES: Final = [name for traits in _TRAITS.values() for name in traits.environment_files]
CACHE_FOLDERS: Final = frozenset(name for traits in _TRAITS.values() for name in traits.cache_folders)
PACKAGE_STEMS: Final = [stem for traits in _TRAITS.values() for stem in traits.package_stems]
OPTIONAL_PACKAGE_FILES: Final = [t.optional_package_file for t in _TRAITS.values() if t.optional_package_file]
EXPORT_LISTS: Final = [traits.export_list for traits in _TRAITS.values() if traits.export_list]
ONLY_FOR_TESTS: Final = f"(^|/)({'|'.join(filter(None, (t.only_for_tests for t in _TRAITS.values())))})"


def traits_of(language: str | None) -> Traits:
    return _TRAITS.get(language or "", Traits())
