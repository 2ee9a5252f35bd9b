"""The forms that several grammars write alike."""

from tree_sitter import Node

from codeintel.resources import forms
from codeintel.resources.files import SourceFile
from codeintel.resources.forms import Form, How, Shape, children


def call(file: SourceFile, node: Node) -> Form:
    """Whose arguments have no keywords."""
    return forms.call_of(file, node.children[0], forms.keyed(children(node.child_by_field_name("arguments"))))


def index(_: SourceFile, node: Node) -> Form:
    return Form(Shape.INDEX, None, node.children[0], forms.keyed(children(node)[1:]))


def adjacent_strings(_: SourceFile, node: Node) -> Form:
    return Form(Shape.SUM, parts=forms.keyed(children(node)))


def assignment(file: SourceFile, node: Node) -> Form:
    """With `=`, or with an operator such as `+=`."""
    is_plain = any(each.type == "=" for each in node.children)
    return forms.assignment(How.SETS if is_plain else How.EXTENDS)(file, node)
