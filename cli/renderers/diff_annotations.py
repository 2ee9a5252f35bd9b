from collections.abc import Iterator

from codeintel.changes.reports import DiffImpact
from codeintel.changes.results import changed_places

from . import impact_annotations
from .ci.annotation import Annotation


def annotate(report: DiffImpact) -> Iterator[Annotation]:
    return impact_annotations.annotate(report, changed_places(report.changes, report.files))
