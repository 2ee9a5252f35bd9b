"""Renaming or deleting a field breaks the code that certainly reads or writes it."""

import pytest
from support.graphs import split_files

RENAMES = {
    "python": """
        # file: a.py
        class Lamp:
            def __init__(self):
                self.watts = 40  # here
            def reads(self):
                return self.watts
            def writes(self):
                self.watts += 1
        class Fan:
            def __init__(self):
                self.watts = 9
        def other(fan: Fan):
            return fan.watts
    """,
    "dataclass": """
        # file: a.py
        from dataclasses import dataclass
        @dataclass
        class Lamp:
            watts: int = 40  # here
        def reads(lamp: Lamp):
            return lamp.watts
        def writes():
            return Lamp(watts=1)
        def other():
            return Lamp(1)
    """,
    "django": """
        # file: a.py
        from django.db import models
        class Lamp(models.Model):
            watts = models.IntegerField()  # here
        def reads(lamp: Lamp):
            return lamp.watts
        def writes():
            return Lamp(
                watts=1,
            )
    """,
    "javascript": """
        // file: a.js
        export class Lamp {
          constructor() {
            this.watts = 40;  // here
          }
          reads() { return this.watts; }
          writes() { this.watts++; }
        }
    """,
    "interface": """
        // file: a.ts
        export interface Lamp {
          watts: number;  // here
        }
        export function reads({ watts }: Lamp) { return watts; }
        export async function writes(): Promise<Lamp[]> { return [{ watts: 1 }]; }
        export function other() { return { watts: 1 }; }
    """,
    "type literal": """
        // file: a.tsx
        export type Lamp = {
          watts: number;  // here
        };
        export function Reads(lamp: Lamp) { return lamp.watts; }
        export function writes() { return <Reads watts={1} />; }
    """,
    "ruby": """
        # file: a.rb
        class Lamp
          def initialize
            @watts = 40  # here
          end
          def reads = @watts
          def writes
            @watts += 1
          end
        end
    """,
    "php": """
        // file: a.php
        <?php
        class Lamp {
            function __construct() {
                $this->watts = 40;  // here
            }
            function reads() { return $this->watts; }
        }
        function writes(Lamp $lamp) { $lamp->watts = 1; }
    """,
    "promoted": """
        // file: a.php
        <?php
        class Lamp {
            function __construct(public int $watts) {}  // here
            function reads() { return $this->watts; }
            function writes() { $this->watts++; }
        }
    """,
    "go": """
        // file: a.go
        package a
        type Lamp struct {
            watts int  // here
        }
        func reads(l Lamp) int { return l.watts }
        func writes() Lamp { return Lamp{watts: 1} }
    """,
    "rust": """
        // file: src/lib.rs
        pub struct Lamp {
            watts: u8,  // here
        }
        pub fn reads(l: &Lamp) -> u8 { l.watts }
        pub fn writes() -> Lamp { Lamp { watts: 1 } }
    """,
    "c": """
        // file: a.c
        struct Lamp {
            int watts;  // here
        };
        int reads(struct Lamp *l) { return l->watts; }
        void writes(struct Lamp *l) { l->watts = 1; }
    """,
    "csharp": """
        // file: A.cs
        class Lamp {
            public int watts { get; set; }  // here
        }
        class Room {
            int reads(Lamp l) => l.watts;
            Lamp writes() => new Lamp { watts = 1 };
        }
    """,
    "java": """
        // file: Lamp.java
        class Lamp {
            int watts;  // here
            int reads() { return watts; }
            void writes() { this.watts++; }
        }
    """,
    "kotlin": """
        // file: Lamp.kt
        class Lamp {
            var watts: Int = 0  // here
        }
        fun reads(l: Lamp) = l.watts
        fun writes(l: Lamp) { l.watts = 1 }
    """,
}


def names(rows):
    return sorted(row.id.rpartition("::")[2].rpartition(".")[2].lower() for row in rows)


@pytest.mark.parametrize("text", RENAMES.values(), ids=RENAMES)
def test_a_rename_breaks_readers_and_writers(after_edit, text):
    ((path, source),) = split_files(text).items()
    (line,) = (each for each in source.splitlines() if each.endswith("here"))
    report = after_edit(text, {path: (line, line.replace("watts", "power"))})
    assert names(report.broken) == ["reads", "writes"]


@pytest.mark.parametrize("text", RENAMES.values(), ids=RENAMES)
def test_what_if_lists_the_same_users_and_callers_tells_them_apart(make_project, text):
    project = make_project(split_files(text))
    field = "Lamp.@watts" if "@watts" in text else "Lamp.watts"
    for action in ("rename", "delete"):
        assert names(project.what_if(field, actions=[action]).broken) == ["reads", "writes"]
    access = {names([user])[0]: user.sites[0].access for user in project.callers(field).callers}
    assert (access["reads"], access["writes"]) == ("read", "write")


MODEL = """
    # file: models.py
    from pydantic import BaseModel, Field
    class Lamp(BaseModel):
        watts: int
    # file: room.py
    from models import Lamp
    def reads(lamp: Lamp):
        return lamp.watts
    def writes():
        return Lamp(watts=1)
"""


def test_a_keyword_survives_under_an_alias(after_edit):
    report = after_edit(MODEL, {"models.py": ("watts: int", 'power: int = Field(alias="watts")')})
    assert names(report.broken) == ["reads"]


def test_an_edited_line_is_broken_only_if_it_keeps_the_name(after_edit):
    edits = {
        "models.py": ("watts", "power"),
        "room.py": split_files(MODEL)["room.py"].replace(".watts", ".power").replace("=1", "=2"),
    }
    assert names(after_edit(MODEL, edits).broken) == ["writes"]


def test_a_user_that_now_takes_another_type_is_not_broken(after_edit):
    edits = {
        "models.py": ("watts", "power"),
        "room.py": ("def reads(lamp: Lamp)", "import lib\ndef reads(lamp: lib.Bulb)"),
    }
    assert names(after_edit(MODEL, edits).broken) == ["writes"]


@pytest.mark.parametrize(
    "rest",
    [
        "class Base:\n    watts = 0\n",
        "from library import Base\n",
        "class Base:\n    def __init__(self):\n        self.watts = 0\n",
    ],
)
def test_nothing_is_broken_if_a_base_may_have_the_field(after_edit, rest):
    lamp = "class Lamp(Base):\n    def start(self):\n        self.watts = 40\n"
    lamp += "    def reads(self):\n        return self.watts\n"
    assert after_edit({"a.py": rest + lamp}, {"a.py": ("self.watts = 40", "pass")}).broken == []


def test_moving_the_assignment_or_changing_its_value_edits_only_methods(after_edit):
    before = "class Lamp:\n    def a(self):\n        self.watts = 1\n    def b(self):\n        pass\n"
    after = (
        "class Lamp:\n    def a(self):\n        pass\n    def b(self):\n        self.watts = self.hue = 2\n"
    )
    assert names(after_edit({"a.py": before}, {"a.py": after}).targets) == ["a", "b"]
