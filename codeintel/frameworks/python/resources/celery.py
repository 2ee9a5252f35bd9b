"""Celery's tasks. Each is a message, which is sent through the task's function or by its name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE
from codeintel.resources.forms import SPREAD, Shape
from codeintel.resources.messages.findings import Handler, Sending
from codeintel.resources.rules import Calls, Description, Strings, arguments_at, texts_at
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_CARRIERS = ("celery",)
_DECORATORS = "task shared_task periodic_task"
_Arguments = tuple[int, tuple[str, ...]]


def _module_name(file: SourceFile) -> str:
    """From the outermost package round it."""
    *folders, stem = file.path.rpartition(".")[0].split("/")
    packages = [depth for depth in range(1, len(folders) + 1) if file.imported("." * depth)]
    names = [*folders[len(folders) - max(packages, default=0) :], stem]
    return ".".join(names).removesuffix(".__init__")


def _names(decorator: Expression) -> list[str]:
    return texts_at(decorator, "name", f"{_module_name(decorator.file)}.{decorator.owner.name}")


def _task(decorator: Expression) -> Iterator[Handler]:
    task = decorator.owner
    is_foreign = any(name.startswith(("invoke.", "fabric.")) for name in decorator.library())
    if decorator.is_decorator() and task.kind in Kind.CALLABLE and not is_foreign:
        parameters = task.facts.parameters[texts_at(decorator, "bind") == ["True"] :]
        # Another decorator, or a base class, may change what the function is given.
        is_plain = len(task.decorators()) == 1 and not decorator.argument("base")
        for name in _names(decorator):
            known = tuple((name, mode, 0) for name, mode, _ in parameters) if is_plain else None
            yield Handler(*decorator.place, (task.node,), name=name, carriers=_CARRIERS, parameters=known)


def _tasks(receiver: Expression | None) -> list[Defined]:
    return [each for value in receiver.origins() for each in value.symbols()] if receiver else []


def _listed(positional: list[Expression], keywords: list[Expression]) -> _Arguments | None:
    """Given as a list and a map. None unless both are written out."""
    given = [each.plain() for each in (*positional, *keywords)]
    keys = [key for each in given for key, _ in each.parts()]
    is_known = all(each.shape == Shape.ITEMS for each in given) and SPREAD not in keys
    names = tuple(filter(None, keys))
    return (len(keys), names) if is_known and not any(HOLE in name for name in names) else None


def _queues(call: Expression) -> Iterator[Sending]:
    """A signature that is not immutable may be given more arguments later."""
    arguments = None
    if call.name in ("delay", "delay_on_commit", "si"):
        arguments = _listed([call.rest(0)], [])
    elif call.name.startswith("apply") and SPREAD not in dict(call.parts()):
        arguments = _listed(arguments_at(call, "0 args"), arguments_at(call, "1 kwargs"))
    for found in call.receiver.origins() if call.receiver else ():
        if found.shape == Shape.INDEX and found.receiver and found.receiver.name == "tasks":  # the registry
            yield from (Sending(*call.place, name, carriers=_CARRIERS) for name in texts_at(found, "0", HOLE))
    for task in _tasks(call.receiver):
        for decorator in task.decorators(*_DECORATORS.split()):
            for name in _names(decorator):
                yield Sending(*call.place, name, carriers=_CARRIERS, needs_handler=True, arguments=arguments)


def _by_name(call: Expression) -> Iterator[Sending]:
    is_whole = call.name == "send_task" and SPREAD not in dict(call.parts())
    arguments = _listed(arguments_at(call, "1 args"), arguments_at(call, "2 kwargs")) if is_whole else None
    for name in texts_at(call, "0 name", HOLE):
        yield Sending(*call.place, name, carriers=_CARRIERS, needs_handler=True, arguments=arguments)


def _scheduled(key: Expression) -> Iterator[Sending]:
    """An entry of a schedule, such as `{"task": "mail.digest", "schedule": 60}`."""
    entry = next(key.around(), None)
    if entry and entry.shape == Shape.ITEMS and not key.file.is_test:
        is_sure = bool(entry.entry("schedule"))
        for value in entry.entry("task"):
            for name in (text for text in value.texts(from_callers=False) if HOLE not in text):
                yield Sending(
                    *value.place,
                    name,
                    carriers=_CARRIERS,
                    is_guess=not is_sure,
                    needs_handler=True,
                    is_link=True,
                )


DESCRIPTION = Description(
    (
        Calls(_DECORATORS, _task),
        Calls("delay delay_on_commit apply_async apply_async_on_commit apply s si signature", _queues),
        Calls("send_task", _by_name),
        Calls("signature subtask", _by_name, of="celery.*", receiver="^$|app$", mentions="celery"),
        Strings(rb"""task(?<=["']task)(?=["']\s*:)""", _scheduled),
    ),
    imports="celery",
    files="/celery.py",  # beside such a file, the linker can't tell that `celery` is the library
)
