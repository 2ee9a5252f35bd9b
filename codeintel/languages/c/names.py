"""The keys under which C and C++ names are bound and provided, and the names of the standard library."""

from typing import Final

# Prefixes of a name. Without one it is that of a function, variable or macro.
TYPE: Final = "type:"  # tags and aliases, so that `struct stat` is not `stat()`
OWN: Final = "own:"  # in a prototype: only a function that has linkage
REPLACING: Final = (
    "replacing:"  # in a weak definition: the other files' definitions, which the linker prefers
)

# Prefixes of the keys that files provide. Namespaces are joined by dots.
DEFINED: Final = "c "
DECLARED: Final = "c;"  # by a header that has the prototype
BARE: Final = "c~"  # a namespace's member, by its last name alone
SPACE: Final = "c{"  # by each file that opens the namespace
# For a prototype with default arguments: its name and length, "/", and each smaller count that it takes.
# If another of that name and length has none: the same, but ending in that one's last parameter.
DEFAULTS: Final = "c="

# The roles of `lexical.add_import`.
INCLUDE: Final = "#"
INCLUDES_SOURCE: Final = "#c"  # present if the file includes one that is no header
USING: Final = "*"
DIALECT: Final = "++"  # present if the file is C++

# Members that operators go through. The library stub has them too.
CONSTRUCTOR: Final = "<init>"
POINTEE: Final = "pointee_"
ELEMENT: Final = "element_"
ITEM: Final = "item_"  # of a range-based `for`

# The first words of `Mark.SIGN`.
ENUM: Final = "enum"
TAKES_ARGUMENTS: Final = "function-like"  # on a header's macro
MARKED_FOR_EXPORT: Final = "export"
# Those of `Mark.WORDS`.
MENTIONS: Final = "mentions"  # on a module, then the lines that name each of its symbols: `run:3:17`
PIECES: Final = "pieces"  # on a module, then the arguments that `##` may join to another: `on_`, `_t`

# A namespace is a hidden definition whose qualname is this and its dotted name.
NAMESPACE_MARK: Final = "::"

_SOURCES: Final = (".c", ".cc", ".cpp", ".cxx", ".cppm", ".ixx")


def is_header(path: str) -> bool:
    return not path.endswith(_SOURCES)


def within(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def defaults_key(name: str, parameters: int) -> str:
    return f"{DEFAULTS}{name}/{parameters}"


# Where the repository does not define one of these, it is the library's rather than unknown.
STANDARD: Final = frozenset(
    """
    NULL EOF FILE errno stdin stdout stderr assert static_assert offsetof abort exit atexit getenv
    malloc calloc realloc free qsort bsearch abs labs rand srand atoi atol atof strtol strtoll strtoul
    strtoull strtod memcpy memmove memset memcmp memchr strlen strcpy strncpy strcat strncat strcmp strncmp
    strcasecmp strncasecmp strchr strrchr strstr strdup strspn strcspn strpbrk strtok strerror printf fprintf
    sprintf snprintf vprintf vfprintf vsnprintf sscanf fscanf puts fputs putc fputc putchar getc fgetc fgets
    fopen fclose fread fwrite fflush fseek ftell feof ferror perror isalpha isdigit isalnum isspace isupper
    islower isprint isxdigit tolower toupper floor ceil sqrt pow fabs fmod va_list va_start va_arg va_end
    __func__ void int char short long float double signed unsigned bool const struct union enum
    va_copy setjmp longjmp time_t off_t pid_t INT_MAX INT_MIN UINT_MAX LONG_MAX SIZE_MAX
    """.split()  # noqa: SIM905
)
