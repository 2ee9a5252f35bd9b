"""What a description says about tables and columns. Their names may be in any letter case."""

from enum import IntEnum
from typing import NamedTuple

from codeintel.resources.findings import Finding, UseFinding

# A model: the node of its class, or its name. A name may have a prefix (`shop.Order`, `Shop::Order`).
ModelName = int | str


class Action(IntEnum):
    CREATE = 0
    DROP = 1
    RENAME = 2  # it is now called `to`
    STORE_AS = 3  # later steps call it the same, but the database calls it `to`
    CHANGE = 4  # it keeps its name, but has a new type, default or constraint
    RESET = 5  # a dump of the whole schema follows, which replaces what earlier migrations made


class Step(Finding, frozen=True):
    """One change to a table or, if `column` is given, to a column. `*` stands for columns of unknown names.

    Steps apply in the order of their files (see `migrations`) and lines. Those in test code, and in a
    function with a name such as `down`, are ignored. A table with no step for a column may have any column.
    """

    action: Action
    table: str
    column: str = ""
    # With CREATE and STORE_AS, the name in the database, where `{}` is the name that steps use: `{}_id`.
    to: str = ""


class Revision(Finding, frozen=True):
    """Places this file among the migrations, where its name does not."""

    name: str  # a number is compared with those that start the names of the other files
    after: tuple[str, ...] = ()  # names of revisions


class Model(Finding, frozen=True):
    """A class whose instances are rows. It has the fields of all its ancestors, be they models or not.

    Several findings for one model add up.
    """

    table: str = ""
    default_table: str = ""  # for a model with no `table` of its own or from an ancestor
    abstract: bool = False  # it has no table, and gives none to its subclasses
    name: str = ""  # by default its class's; needed if `node` is a document
    columns_are_fields: bool = False  # each column of the table is a field of that name, with no `Field`
    may_be_respelled: bool = False  # a setting may add underscores to its names, or leave them out


class Field(Finding, frozen=True):
    """`node` is the field's symbol. If it has none, it is the class or document that declares the field.

    Of several findings for one field, one whose column is not simply its name counts.
    """

    model: ModelName  # the class that declares it
    name: str
    column: str = ""  # none for a relation whose key is in another table
    aliases: tuple[str, ...] = ()  # its other names in lookups, such as `pk`
    related: ModelName = ""  # the model at the other end of a relation
    # The names by which that model reaches this one, where `{}` is this one's in lower case.
    reverse: tuple[str, ...] = ()
    related_column: str = ""  # the key, if it is in the related model's table
    through: str = ""  # the table that joins the two, where `{}` is this model's table
    through_columns: tuple[str, ...] = ()  # given if no model or migration need declare that table


class Lookup(UseFinding, frozen=True):
    """A use of a model's table, and of each field along a path through its relations.

    The path ends at the first name that is no field, so operators such as `gte` may be left on it. A name may
    be `*` for all fields, empty for just the related table, or hold a HOLE. An empty `model` is an unknown
    one: the use is then of the fields of that name, and only possible if there are several.
    """

    model: ModelName
    path: tuple[str, ...] = ()
    written: bool = False  # of the last field, or of the table if there is none
    # The table is used only through the fields, as where the first name may be any member of an instance.
    member: bool = False


class Column(NamedTuple):
    name: str  # `*` for all
    # It belongs to the first of these that has it; if none, to a table that is named nearby.
    tables: tuple[str, ...]
    written: bool = False


class Statement(NamedTuple):
    """All names are in lower case."""

    tables: tuple[str, ...]
    written: tuple[str, ...] = ()  # those of the tables that it changes
    columns: tuple[Column, ...] = ()
    computed: bool = False  # it may use more than it names


class Query(UseFinding, frozen=True):
    """A use of tables and columns by the database's names. `rules.column_use` makes a simple one."""

    statement: Statement
    view: str = ""  # the view that it defines, whose users are then its users
    sql: str = ""  # a statement or a clause, less its comments and what its strings hold; none from a builder
    is_clause: bool = False
