from collections.abc import Iterator

from codeintel.features.gate.results import Verdict
from codeintel_cli.renderers.check_text import remedy
from codeintel_cli.renderers.ci.annotation import Annotation


def annotate(verdict: Verdict) -> Iterator[Annotation]:
    for each in verdict.findings:
        title = f"{each.rule}: {each.title} ({each.lesson})" if each.lesson else each.rule
        message = each.message, remedy(each), *each.chain, *(each.body or "").split("\n")
        yield Annotation("error", each.rule, each.path, each.line, title, message, each.message)
