"""A table of strings is read without the grammar, and must give the same facts as with it."""

import pytest

from codeintel.languages.php import tables
from codeintel.languages.php.rules import LANGUAGE
from codeintel.model.facts import encode_facts

START = "<?php\n/** @var Cart $x 'a' => 'b', */\nreturn [\n"


@pytest.mark.parametrize(
    "rest",
    [
        "'a' => 'One', 'b' => 'App\\\\Cart@total',\n 'c' => 'it\\'s two\nlines', 'd' => 'last'\n];",
        "'a' => [\n 'b' => 'x', 'c' => 'y',\n ],\n // 'not' => 'this', 'nor' => 'that',\n 'd' => 'z', ];",
        "'a' => 'x', 'b' => 'y', 'c' => run(), 'd' => 'e', 'f' => 'g',\n];",
        """'a' => ['b' => 'x'], "c" => "y", "d" => "App\\\\Cart", "e" => "get{$name}Total", 'f' => 'g'];""",
        "'a' => 'x', 'b' => 'y', Cart::class, 'total'];",
        "'a' => 'x', // ?> 'b' => 'y', 'c' => 'z',\n 'd' => 'w', 'e' => 'v',",
        "'a' => 'x', 'b' => 'y', 'c' => <<<T\n 'd' => 'e', 'f' => 'g',\nT,\n];",
    ],
)
def test_the_facts_are_those_that_the_grammar_gives(monkeypatch, rest):
    source = (START + rest).encode()
    quick = LANGUAGE.extract("lang/en.php", source)
    monkeypatch.setattr(tables, "without_entries", lambda reader: reader.data)
    assert encode_facts(quick) == encode_facts(LANGUAGE.extract("lang/en.php", source))
