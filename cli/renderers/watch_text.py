import time
from collections.abc import Iterator

from codeintel.watching.watcher import WatchEvent
from codeintel.wording import count

from ..terminal import Line, Styled
from . import index_text


def render(event: WatchEvent, *, is_first: bool = False) -> Iterator[Line]:
    clock = Styled(time.strftime("%H:%M:%S "), "dim")
    if update := event.update:
        yield clock, index_text.summary(update), " Watching; Ctrl-C ends." if is_first else ""
        touched = {*update.added, *update.edited}
        yield from (index_text.skipped_line(file) for file in update.skipped if file.path in touched)
    if event.lessons is not None:
        yield clock, f"Lessons changed: {count(event.lessons, 'lesson')} now."
    if event.impact:
        from . import diff_text

        yield from diff_text.render(event.impact)
        yield ""
