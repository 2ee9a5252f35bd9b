"""A small repository in each language.

A language joins by adding `indexing/samples/<language>.txt`, in which

    === path ¦ another path     starts a file, which may move between these paths
    «one¦another¦»              is a place that may hold any of these texts, the first to begin with
"""

import re
from pathlib import Path

SAMPLES = sorted((Path(__file__).parents[1] / "indexing" / "samples").glob("*.txt"))


class SampleFile:
    def __init__(self, header, body):
        self.paths = [path.strip() for path in header.split("¦")]
        self.parts = [part.split("¦") for part in re.split("[«»]", body)]
        self.chosen = [options[0] for options in self.parts]
        self.path = self.paths[0]
        self.mangle = None

    @property
    def text(self):
        lines = "".join(self.chosen).splitlines(keepends=True)
        return "".join(self.mangle(lines) if self.mangle else lines)

    def edit(self, rng):
        places = [at for at, options in enumerate(self.parts) if len(options) > 1]
        roll, line = rng.random(), rng.randrange(self.text.count("\n") + 1)
        self.mangle = None
        if self.path is None or roll < 0.1:
            self.path = rng.choice(self.paths)
        elif roll < 0.16:
            self.path = None
        elif roll < 0.3 or not places:
            inserted = rng.choice(["\n", "\n\n", "((\n", "", "\0"])
            self.mangle = lambda lines: [*lines[:line], inserted, *lines[line + (not inserted) :]]
        else:
            at = rng.choice(places)
            self.chosen[at] = rng.choice([text for text in self.parts[at] if text != self.chosen[at]])


def read_sample(sample):
    pieces = re.split(r"^=== (.*)\n", sample.read_text("utf-8"), flags=re.MULTILINE)[1:]
    return [SampleFile(*pair) for pair in zip(pieces[::2], pieces[1::2], strict=True)]
