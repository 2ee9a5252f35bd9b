"""Each format, on documents made by hand."""

import cmarkgfm

from codeintel_cli.formats import render
from codeintel_cli.formats.markdown import MAX_BYTES
from codeintel_cli.views.document import Annotation, Annotations, Item, Row, Section, Verdict


def printed(format, *parts):
    return render(lambda result, layout: iter(result), parts, format)


def test_one_document_is_printed_by_every_format():
    parts = (
        Verdict("Risk LOW", ": changing f", reasons=["one caller"]),
        Section("Callers", "1", [Row("a.py:2", "g", "likely")]),
        Annotations([Annotation("notice", "impact", "a.py", 2, "g", ("calls f",), "g")]),
        "Run `codeintel tests f`.",
    )
    assert printed("text", *parts) == (
        "Risk LOW: changing f\n  - one caller\n\nCallers: 1\n  a.py:2  g  likely\nRun `codeintel tests f`.\n"
    )
    assert printed("markdown", *parts) == (
        "## Risk LOW: changing f\n\n- one caller\n\n### Callers: 1\n\n"
        "| Where | What | Detail |\n| --- | --- | --- |\n| `a.py:2` | `g` | likely |\n\n"
        "Run `codeintel tests f`.\n\n"
    )
    assert printed("github", *parts).endswith("a.py,line=2,title=g::calls f")


def test_text_at_the_start_of_a_line_opens_no_block():
    for words in ("1. one", "12) two", "# three", "- four", "> five", "```", "---", "    six"):
        markdown = printed("markdown", Section(entries=[Item(words)], quote=words), words)
        html = cmarkgfm.markdown_to_html(markdown)
        words = words.strip().replace(">", "&gt;")
        assert (html.count(f"<p>{words}</p>"), html.count(f"<li>{words}</li>")) == (2, 1)


def test_markdown_fits_however_many_parts_there_are():
    sections = [Section(f"Part {n}", entries=[Item("word " * 50)]) for n in range(500)]
    for parts in (sections, [f"note {n} " * 5 for n in range(1000)]):
        markdown = printed("markdown", Verdict("First"), *parts)
        assert len(markdown.encode()) <= MAX_BYTES
        assert markdown.startswith("## First")
        assert "Not shown" in markdown.strip().splitlines()[-1]
