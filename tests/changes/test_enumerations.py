from support.repositories import commit, write_files


def test_a_use_of_a_deleted_member_is_broken(make_project):
    colours = "import enum\nclass Colour(enum.Enum):\n    RED = 1\n"
    uses = "from colours import Colour\ndef sea(): return Colour.BLUE\ndef fire(): return Colour.RED\n"
    project = make_project({"colours.py": colours + "    BLUE = 2\n", "paint.py": uses})
    commit(project.root)
    write_files(project.root, {"colours.py": colours})
    assert [site.id for site in project.impact_of_diff().broken] == ["paint.py::sea"]
