"""How Rails leads from a test's request to an action, and from an action to its templates."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codeintel.languages.ruby.definitions import DefinitionReader
from codeintel.languages.ruby.names import ACTIONS, HINT, VIEW, camel_case
from codeintel.model.facts import Op, Use
from codeintel_graphstore.model import Flag

_REQUESTS = frozenset(("get", "post", "put", "patch", "delete", "head", "visit"))
_RENDERING = frozenset(("render", "render_to_string", "layout"))
_VIEW_FOLDER = re.compile(
    r"(?:^|/)app/(?:(?:controllers|mailers|models)/(.+?)(?:_controller|(?<=mailer))\.rb|views/(.+)/)"
)


class ControllerReader(DefinitionReader):
    def _view_folder(self) -> str | None:
        found = _VIEW_FOLDER.search(self.path)
        return found[1] or found[2] if found else None

    def on_method(self, node: Node) -> int:
        index = len(self.definitions)
        value = super().on_method(node)
        for method in self.definitions[index : index + 1] if self.class_ else ():
            if not method.flags & Flag.PRIVATE and (folder := self._view_folder()):
                self.bind(self.class_, ACTIONS, self.expression(Op.DEFINITION, index))
                view = self.expression(Op.IMPORT, f"{VIEW}{folder}/{method.name}")
                self.uses += (index, view, Use.MENTION, method.line)
        return value

    def read_web_call(self, name: str, node: Node, arguments: Sequence[Node]) -> None:
        if name in _RENDERING:
            self._render(arguments, "layouts" if name == "layout" else self._view_folder())
        elif name in _REQUESTS and self.is_test and arguments:
            self._request(arguments[0], node)

    def _render(self, arguments: Sequence[Node], folder: str | None) -> None:
        options = self.options_in(arguments)
        named = [options[key] for key in ("partial", "template", "action") if key in options]
        for name, node in self.names_in([*arguments[:1], *named]):
            path = name.lstrip("/") if "/" in name else f"{folder}/{name}"
            self.use(self.expression(Op.IMPORT, VIEW + path), Use.MENTION, node)

    def _request(self, target: Node, node: Node) -> None:
        """`get :show` runs that action of the controller under test. Routes are not read, so a path
        may run any action of that controller, or of one that is named like a word of the path."""
        class_ = self.definitions[self.class_].qualname
        tested = self.locals.get("described_class")
        if class_.endswith("ControllerTest"):
            tested = self.constant(HINT + class_.removesuffix("Test").replace(".", "::"))
        controllers = [tested] if tested else []
        action = self.text(target)[1:] if target.type == "simple_symbol" else ACTIONS
        if action == ACTIONS:
            path = re.sub(r"^(new|edit)_|_(path|url)\b.*|#\{.*?\}", "", self.text(target))
            words = dict.fromkeys(re.findall(r"[a-z_]+", path) + re.findall(r"[a-z]+", path))
            names = (camel_case(word) + ending for word in words for ending in ("Controller", "sController"))
            controllers += [self.constant(HINT + name) for name in names]
        for controller in controllers:
            self.use(controller, Use.MENTION, node)
            self.use(self.member(self.instance(controller), action), Use.MENTION, node)
