"""Reads a file of Rails' routes by the rules of `ActionDispatch::Routing::Mapper`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Final, NamedTuple

from inflection import pluralize, singularize

from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape, children
from codeintel.resources.rules import texts_at
from codeintel.resources.syntax.ruby import BLOCK

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_VERBS: Final = ("get", "post", "put", "patch", "delete", "options", "match")
# Each with where it is, and its methods.
_STANDARD_ACTIONS: Final = {
    "index": ("collection", "get"),
    "create": ("collection", "post"),
    "new": ("new", "get"),
    "edit": ("member", "get"),
    "show": ("member", "get"),
    "update": ("member", "patch put"),
    "destroy": ("member", "delete"),
}
_INHERITED: Final = ("controller", "action", "to", "via", "only", "except", "shallow")
_OF_RESOURCES: Final = ("as", "controller", "path", "only", "except", "param", "concerns")
_MAX_DEPTH: Final = 40

Options = Mapping[str, list[str]]


class Mapped(NamedTuple):
    call: Expression
    methods: list[str]
    path: str
    name: str
    controller: str
    action: str
    is_name_given: bool


class _Resource(NamedTuple):
    path: str
    member_path: str
    nested_path: str
    collection_name: str
    member_name: str
    is_shallow: bool


class Scope(NamedTuple):
    path: str = ""
    module: str = ""
    name: str = ""
    shallow_path: str = ""
    shallow_name: str = ""
    level: str = ""  # resources, resource, nested, collection, member or new
    resource: _Resource | None = None
    options: Options = MappingProxyType({})

    def within(self, options: Options) -> Scope:
        path, module, name = (_first(options, key) for key in ("path", "module", "as"))
        is_nested = self.level == "nested"
        inherited = {key: options[key] for key in _INHERITED if key in options}
        return self._replace(
            path=f"{self.path}/{path}",
            module=_joined("/", self.module, module),
            name=_joined("_", self.name, name),
            shallow_path=f"{self.shallow_path}/{_first(options, 'shallow_path', '' if is_nested else path)}",
            shallow_name=_joined(
                "_", self.shallow_name, _first(options, "shallow_prefix", "" if is_nested else name)
            ),
            options={**self.options, **inherited},
        )

    def on(self, level: str) -> Scope:
        """One of the levels inside a resource."""
        if not (resource := self.resource):
            return self
        is_shallow = resource.is_shallow and level in ("member", "nested")
        path, name = (self.shallow_path, self.shallow_name) if is_shallow else (self.path, self.name)
        ends = {"member": resource.member_path, "nested": resource.nested_path, "new": f"{resource.path}/new"}
        name = _joined("_", name, resource.member_name) if level == "nested" else name
        return self._replace(path=f"{path}/{ends.get(level, resource.path)}", name=name, level=level)

    def nested(self) -> Scope:
        return self.on("nested") if self.level in ("resources", "resource") else self

    def named(self, own: str) -> str:
        many = self.resource.collection_name if self.resource else ""
        one = self.resource.member_name if self.resource else ""
        words = {
            "nested": (self.name, own),
            "collection": (own, self.name, many),
            "new": (own, "new", self.name, one),
            "member": (own, self.name, one),
        }
        return _joined("_", *words.get(self.level, (self.name, one, own)))


class Mapper:
    def __init__(self, file: SourceFile) -> None:
        self.routes: list[Mapped] = []
        self.others: list[tuple[Expression, Scope]] = []  # calls that it does not know
        self._file = file
        self._concerns: dict[str, Expression] = {}
        self._entered: list[str] = []

    def read(self, code: Expression | None, scope: Scope) -> None:
        if not code or code.key in self._entered or len(self._entered) > _MAX_DEPTH:
            return
        self._entered.append(code.key)
        for call in _calls_in(code):
            self._call(call, scope)
        self._entered.pop()

    def _call(self, call: Expression, scope: Scope) -> None:
        name, block = "" if call.receiver else call.name, call.argument(BLOCK)
        words = [text for each in call.positional() for item in each.each() for text in item.texts()]
        if name in _VERBS or name == "root":
            self._match(call, scope)
        elif name in ("resources", "resource"):
            for word in words:
                self.resources(call, word, options_of(call), scope.nested())
        elif name in ("collection", "member", "new", "nested"):
            self.read(block, scope.on(name))
        elif name == "namespace":
            for word in words:
                options = {"module": [word], "path": [word], "as": [word], **options_of(call)}
                own = {"shallow_path": options["path"], "shallow_prefix": options["as"]}
                self.read(block, scope.nested().within(own | options))
        elif name in ("scope", "with_options", "defaults"):
            for path in texts_at(call, "0 path"):
                self.read(block, scope.within({**options_of(call), "path": [path]}))
        elif name in ("controller", "shallow"):
            self.read(block, scope.within({name: words or ["true"]}))
        elif name == "concern" and words and block:
            self._concerns[words[0]] = block
        elif name == "concerns":
            for word in words:
                self.read(self._concerns.get(word), scope)
        elif name == "draw":
            for each in (found.file for word in words for found in self._file.imported(f"./routes/{word}")):
                self.read(call.at(each.root, each), scope)
        elif name not in ("direct", "resolve"):
            self.others.append((call, scope))
            self.read(block, scope)

    def resources(self, call: Expression, word: str, options: Options, scope: Scope) -> None:
        is_single = call.name != "resources"
        scope = scope.within({key: value for key, value in options.items() if key not in _OF_RESOURCES})
        path, name = _first(options, "path", word), _first(options, "as", word)
        param, one = _first(options, "param", "id"), name if is_single else singularize(name)
        if is_single:
            resource = _Resource(path, path, path, one, one, False)
        else:
            many, is_shallow = name + "_index" * (name == one), scope.options.get("shallow") == ["true"]
            resource = _Resource(path, f"{path}/:{param}", f"{path}/:{one}_{param}", many, one, is_shallow)
        chosen = options if "only" in options or "except" in options else scope.options
        controller = _first(options, "controller", pluralize(word) if is_single else word)
        level = "resource" if is_single else "resources"
        scope = scope.within({"controller": [controller]})._replace(resource=resource, level=level)
        self.read(call.argument(BLOCK), scope)
        for concern in options.get("concerns", ()):
            self.read(self._concerns.get(concern), scope)
        for action, (level, verbs) in _STANDARD_ACTIONS.items():
            only = chosen.get("only", [action])
            is_kept = (action in only or HOLE in only) and action not in chosen.get("except", ())
            if is_kept and not (is_single and action == "index"):
                self.add(call, action, {"via": verbs.split()}, scope.on(level), is_symbol=True)

    def _match(self, call: Expression, scope: Scope) -> None:
        options = {"via": [call.name]} if call.name in _VERBS[:-1] else {}
        options = {**options_of(call), **options}
        if call.name == "root":
            given = {"to": texts_at(call, "0")} if call.positional() else {}
            inner = scope.on("collection") if scope.level == "resources" else scope
            self.add(call, "/", {"via": ["get"], "as": ["root"], **given, **options}, inner)
            return
        default = {"resources": "nested", "resource": "member"}.get(scope.level, "")
        scope = scope.on(level) if (level := _first(options, "on", default)) else scope
        for each in call.positional():
            for at, path in enumerate(paths := each.texts()):
                # In a loop, the options vary along with the path.
                own = {k: v[at:][:1] for k, v in options.items() if len(v) == len(paths) and k != "via"}
                self.add(call, path, options | own, scope, is_symbol=each.node.type.endswith("symbol"))
        # In `get "login" => "sessions#new"` the path is the first key.
        for written, target in call.parts()[: not call.positional()]:
            key = "to" if "#" in (to := target.texts())[0] or HOLE in to[0] else "action"
            self.add(call, written or "", {**options, key: to}, scope)

    def add(
        self, call: Expression, word: str, options: Options, scope: Scope, is_symbol: bool = False
    ) -> None:
        settled = {**scope.options, **options}
        is_standard = (
            word in _STANDARD_ACTIONS and word != "edit" and scope.level in ("collection", "member", "new")
        )
        path = _first(options, "path", "" if is_standard else word) if is_symbol else word
        plain = word if re.fullmatch(r"[\w/-]+", word) else ""
        controller, action = _first(settled, "controller"), _first(settled, "action")
        to, bare = _first(settled, "to"), word.removesuffix("(.:format)")
        if not to and not action and re.fullmatch(r"/?[\w-]+/[\w/-]+", bare):
            to = "#".join(bare.lstrip("/").replace("-", "_").rsplit("/", 1))
        if to:
            controller, action = to.partition("#")[::2] if "#" in to else (controller * (HOLE not in to), to)
        given = _first(options, "as")
        own = re.sub("[-/]", "_", (given or ("" if is_standard else plain)).strip("/"))
        is_named = bool(given) or ("as" not in options and bool(plain or not scope.resource))
        self.routes.append(
            Mapped(
                call,
                [each.upper() for each in settled.get("via", ()) if each in (*_VERBS, "head")],
                f"{scope.path}/{path}",
                scope.named(own) * is_named,
                controller[1:]
                if controller[:1] == "/"
                else controller and _joined("/", scope.module, controller),
                action or plain.strip("/").replace("-", "_"),
                bool(given),
            )
        )


def options_of(call: Expression) -> dict[str, list[str]]:
    """`nil` and an empty list have no texts."""
    return {
        key: [text for item in value.each() if item.origins() for text in item.texts()]
        for key, value in call.rest(-1).entries()
        if key and key != BLOCK
    }


def _calls_in(code: Expression) -> Iterator[Expression]:
    """The outermost, in order. Both sides of a condition are taken."""
    for each in map(code.at, children(code.node)):
        if each.shape == Shape.CALL:
            yield each
        else:
            yield from _calls_in(each)


def _first(options: Options, key: str, default: str = "") -> str:
    return next(iter(options.get(key, [default])), "")


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
