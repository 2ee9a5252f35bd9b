"""What of Rails takes code to read and link."""

from tree_sitter import Node

from codeintel.frameworks.ruby._rails import declarations, methods
from codeintel.languages.ruby import macros
from codeintel.languages.ruby.names import HINT
from codeintel.languages.ruby.plugin import Arguments, Plugin
from codeintel.languages.ruby.reader import RubyReader
from codeintel.model.facts import Use

_REQUESTS = frozenset(("get", "post", "put", "patch", "delete", "head"))


def _read_bare_call(reader: RubyReader, name: str, node: Node, arguments: Arguments) -> None:
    _read_action_under_test(reader, name, node, arguments)
    if reader.is_in_class_body() and not macros.find(reader, name):
        declarations.read_callbacks(reader, name, arguments)


def _read_action_under_test(reader: RubyReader, name: str, node: Node, arguments: Arguments) -> None:
    """`get :show` runs that action of the controller under test, whatever the routes are."""
    if name not in _REQUESTS or not reader.is_test or not arguments:
        return
    class_, action = reader.definitions[reader.class_].qualname, reader.literal_name(arguments[0]) or ""
    tested = reader.locals.get("described_class")
    if class_.endswith("ControllerTest"):
        tested = reader.constant(HINT + class_.removesuffix("Test").replace(".", "::"))
    if tested and action.isidentifier():
        reader.use(tested, Use.MENTION, node)
        reader.use(reader.member(reader.instance(tested), action), Use.MENTION, node)


def _read_deferred(reader: RubyReader, name: str, receiver: Node, site: Node) -> None:
    """What is called on the class of a job or a mailer is run on an instance of it."""
    is_job = name in methods.ENQUEUING
    if not is_job and reader.data.find(b"Mailer", receiver.start_byte, receiver.start_byte + 80) < 0:
        return
    options = receiver.child_by_field_name("method")
    if options and reader.text(options) in ("set", "with"):
        receiver = receiver.child_by_field_name("receiver") or receiver
    path = reader.constant_path(receiver)
    if path and (is_job or path.endswith("Mailer")):
        method = reader.member(reader.instance(reader.constant(path)), "perform" if is_job else name)
        reader.use(method, Use.MENTION, site)


PLUGIN = Plugin(
    macros=declarations.MACROS,
    read_bare_call=_read_bare_call,
    read_call_on=_read_deferred,
    mixes_into=lambda path, module: "views/" in path and module.endswith("Helper"),
    model_bases=("ActiveRecord.Base",),
    finder_prefixes=("find_by",),
    common_members=methods.COMMON,
)
