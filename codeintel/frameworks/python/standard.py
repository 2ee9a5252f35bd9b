"""Python's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Python",
    entry_points=(
        EntryPoint(decorators="register"),
        EntryPoint(bases="*TestCase"),
        EntryPoint(
            members="""
                readinto readinto1 read1 readline readlines writelines flush seek tell truncate fileno isatty
                readable writable seekable keys find_spec find_module load_module create_module exec_module
                invalidate_caches _*_ _asdict
            """
        ),
        EntryPoint(files="**/sitecustomize.py"),
        EntryPoint(names="load_tests __unittest __*__"),
    ),
    inert_decorators="""
        property setter getter deleter *cached_property staticmethod classmethod abstractmethod
        abstractproperty overload override final no_type_check runtime_checkable dataclass_transform
        deprecated dataclass total_ordering unique wraps cache lru_cache singledispatch singledispatchmethod
        contextmanager asynccontextmanager mock.patch mock.patch.* unittest.skip* unittest.expectedFailure
    """,
    inert_bases="""
        object abc.ABC Generic Protocol NamedTuple TypedDict BaseException Exception *Error *Warning
    """,
    pure_calls="""
        re.compile getLogger get_logger TypeVar ParamSpec NewType namedtuple NamedTuple object frozenset set
        dict list tuple range len int float str bytes chr ord sorted min max sum zip type timedelta date
        datetime Decimal Fraction Path join split format lower upper maketrans environ.get getenv partial
        defaultdict OrderedDict Lock RLock
    """,
    inert_calls="""
        print len isinstance issubclass id hash repr str int float bool format type callable any all hasattr
        getattr super vars dir pprint pprint.* json.dumps dataclasses.asdict dataclasses.fields TypeVar
        *[lL]og*.debug *[lL]og*.info *[lL]og*.warning *[lL]og*.error *[lL]og*.exception *LOG*.info
        *LOG*.debug *LOG*.warning *LOG*.error assert* *.assert* pytest.raises object.__new__ *Error.__init__
    """,
    passing_calls="""
        list tuple set frozenset sorted reversed iter next enumerate zip min max typing.cast copy.copy
        copy.deepcopy dataclasses.replace collections.deque itertools.chain
    """,
    containers="list tuple set dict deque defaultdict Sequence collections.OrderedDict",
)
