"""Methods that a computed name may reach are not dead."""

import pytest

RUBY = "class Job\n  def go(name)\n    %s\n  end\n  private\n  def tidy\n  end\nend\nJob.new.go(ARGV[0])\n"
PHP = """<?php
class Job {
    function go($name) { %s; }
    private function tidy() {}
}
(new Job())->go($argv[1]);
"""


@pytest.mark.parametrize(
    ("path", "code", "is_dead"),
    [
        ("job.rb", RUBY % "send(name)", False),
        ("job.rb", RUBY % "puts(name)", True),
        ("job.php", PHP % "$this->$name()", False),
        ("job.php", PHP % "echo $name", True),
    ],
)
def test_a_lookup_on_the_own_object_reaches_private_methods(make_project, path, code, is_dead):
    dead = {each.name for each in make_project({path: code}).dead().dead}
    assert ("tidy" in dead) == is_dead
