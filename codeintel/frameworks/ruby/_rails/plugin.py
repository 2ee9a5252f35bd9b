"""What of Rails takes code to read and link."""

from tree_sitter import Node

from codeintel.frameworks.ruby._rails import controllers, declarations, methods
from codeintel.languages.ruby import macros
from codeintel.languages.ruby.plugin import Arguments, Plugin
from codeintel.languages.ruby.reader import RubyReader
from codeintel.model.facts import Use


def _read_bare_call(reader: RubyReader, name: str, node: Node, arguments: Arguments) -> None:
    controllers.read_render_or_request(reader, name, node, arguments)
    if reader.is_in_class_body() and not macros.find(reader, name):
        declarations.read_callbacks(reader, name, arguments)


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
    read_method=controllers.read_action,
    find_module=controllers.find_view,
    mixes_into=lambda path, module: "views/" in path and module.endswith("Helper"),
    model_bases=("ActiveRecord.Base",),
    finder_prefixes=("find_by",),
    common_members=methods.COMMON,
)
