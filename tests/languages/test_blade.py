"""Blade templates with tags that never close."""

import pytest

from codeintel.languages.php.templates import embedded_code


@pytest.mark.parametrize("opening", [b"{{ ", b"{{-- ", b"{!! ", b"@php ", b"@verbatim ", b"@if( ", b"<x-a "])
def test_the_code_among_many_unclosed_tags_is_found(opening):
    template = opening * 50_000 + b"<?php total() ?>"
    assert embedded_code(template).split() == [b";", b"total()", b";"]
