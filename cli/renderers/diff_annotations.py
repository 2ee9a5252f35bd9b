from collections.abc import Iterator

from codeintel.changes.results import changed_places
from codeintel.features.impact.change_reports import DiffImpact
from codeintel_cli.renderers import impact_annotations
from codeintel_cli.renderers.ci.annotation import Annotation


def annotate(report: DiffImpact) -> Iterator[Annotation]:
    return impact_annotations.annotate(report, changed_places(report.changes, report.files))
