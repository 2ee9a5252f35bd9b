"""How Rails leads from a test's request to an action, and from an action to its templates."""

import re
from collections import defaultdict

from tree_sitter import Node

from codeintel.frameworks.ruby._rails.declarations import singular
from codeintel.languages.ruby.names import HINT, camel_case
from codeintel.languages.ruby.plugin import Arguments
from codeintel.languages.ruby.reader import RubyReader
from codeintel.linking.values import Value, join
from codeintel.linking.world import Layout
from codeintel.model.facts import Op, Use
from codeintel_graphstore.model import Flag

_ACTIONS = "<actions>"  # the member that stands for all of a controller's public methods
_VIEW = "view:"  # before the name of a template, such as `issues/show`, in an import
_VIEW_PATH = re.compile(r"(?:^|/)app/views/(.+/)_?([^/.]+)\.[^/]+$")
_LAST_NAME = re.compile(r"\w+$")
_REQUESTS = frozenset(("get", "post", "put", "patch", "delete", "head", "visit"))
_RENDERING = frozenset(("render", "render_to_string", "layout"))
_VIEW_FOLDER = re.compile(
    r"(?:^|/)app/(?:(?:controllers|mailers|models)/(.+?)(?:_controller|(?<=mailer))\.rb|views/(.+)/)"
)


def _view_folder(path: str) -> str | None:
    found = _VIEW_FOLDER.search(path)
    return found[1] or found[2] if found else None


def read_action(reader: RubyReader, index: int) -> None:
    method = reader.definitions[index]
    if not method.flags & Flag.PRIVATE and (folder := _view_folder(reader.path)):
        reader.bind(reader.class_, _ACTIONS, reader.expression(Op.DEFINITION, index))
        view = reader.expression(Op.IMPORT, f"{_VIEW}{folder}/{method.name}")
        reader.uses += (index, view, Use.MENTION, method.line)


def read_render_or_request(reader: RubyReader, name: str, node: Node, arguments: Arguments) -> None:
    if name in _RENDERING:
        _render(reader, arguments, "layouts" if name == "layout" else _view_folder(reader.path))
    elif name in _REQUESTS and reader.is_test and arguments:
        _request(reader, arguments[0], node)


def _render(reader: RubyReader, arguments: Arguments, folder: str | None) -> None:
    options = reader.options_in(arguments)
    named = [options[key] for key in ("partial", "template", "action") if key in options]
    for name, node in reader.names_in([*arguments[:1], *named]):
        path = name.lstrip("/") if "/" in name else f"{folder}/{name}"
        reader.use(reader.expression(Op.IMPORT, _VIEW + path), Use.MENTION, node)
    for node in arguments[:1]:
        # `render @posts` and `render post.comments` find the partial of a record's class.
        if node.type in ("identifier", "instance_variable", "call") and (
            last := _LAST_NAME.search(reader.text(node))
        ):
            for partial in dict.fromkeys((last[0], singular(last[0]))):
                reader.use(reader.expression(Op.IMPORT, f"{_VIEW}*/{partial}"), Use.MENTION, node)


def _request(reader: RubyReader, target: Node, node: Node) -> None:
    """`get :show` runs that action of the controller under test. Routes are not read, so a path
    may run any action of that controller, or of one that is named like a word of the path."""
    class_ = reader.definitions[reader.class_].qualname
    tested = reader.locals.get("described_class")
    if class_.endswith("ControllerTest"):
        tested = reader.constant(HINT + class_.removesuffix("Test").replace(".", "::"))
    controllers = [tested] if tested else []
    action = reader.text(target)[1:] if target.type == "simple_symbol" else _ACTIONS
    if action == _ACTIONS:
        path = re.sub(r"^(new|edit)_|_(path|url)\b.*|#\{.*?\}", "", reader.text(target))
        words = dict.fromkeys(re.findall(r"[a-z_]+", path) + re.findall(r"[a-z]+", path))
        names = [camel_case(word) + ending for word in words for ending in ("Controller", "sController")]
        controllers += [reader.constant(HINT + name) for name in names]
    for controller in controllers:
        reader.use(controller, Use.MENTION, node)
        reader.use(reader.member(reader.instance(controller), action), Use.MENTION, node)


def _by_view(layout: Layout) -> dict[str, list[str]]:
    """The templates and partials, in all their formats, that Rails renders under each name."""
    found = defaultdict(list)
    for path in sorted(layout.sources):
        if view := _VIEW_PATH.search(path):
            found[view[1] + view[2]].append(path)
            if path.rpartition("/")[2].startswith("_"):
                found[f"*/{view[2]}"].append(path)
    return found


def find_view(layout: Layout, specifier: str) -> Value | None:
    if not specifier.startswith(_VIEW):
        return None
    return join(map(layout.module, layout.view(_by_view).get(specifier.removeprefix(_VIEW), ())))
