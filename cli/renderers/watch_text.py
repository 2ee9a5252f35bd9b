import time
from collections.abc import Iterator

from codeintel.features.impact.change_reports import DiffImpact
from codeintel.features.watch.watcher import WatchEvent
from codeintel.model.wording import count
from codeintel_cli.renderers import index_text
from codeintel_cli.terminal import Line, Styled


def render(event: WatchEvent[DiffImpact], *, is_first: bool = False) -> Iterator[Line]:
    clock = Styled(time.strftime("%H:%M:%S "), "dim")
    if update := event.update:
        yield clock, index_text.summary(update), " Watching; Ctrl-C ends." if is_first else ""
        touched = {*update.added, *update.edited}
        yield from (index_text.skipped_line(file) for file in update.skipped if file.path in touched)
    if event.lessons is not None:
        yield clock, f"Lessons changed: {count(event.lessons, 'lesson')} now."
    if event.impact:
        from codeintel_cli.renderers import diff_text

        yield from diff_text.render(event.impact)
        yield ""
