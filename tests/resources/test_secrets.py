"""The values in a configuration file stay out of every report."""

import pytest

from codeintel_cli.launch import run

FILES = {
    "app.py": 'import os\n\n\ndef host():\n    return os.environ["DB_HOST"]\n',
    ".env": "DB_HOST=db\nDB_URL=postgres://shop:hunter2@${DB_HOST:-db}/shop?key=hunter2\n",
    "src/main/resources/application.properties": "app.url=postgres://shop:hunter2@${DB_HOST}/shop\n",
    "src/main/java/Shop.java": (
        "import org.springframework.beans.factory.annotation.Value;\n"
        'class Shop { @Value("${app.url}") String url; }\n'
    ),
}


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_a_line_that_names_the_target_is_listed_without_its_value(make_project, capsys, format):
    root = str(make_project(FILES).root)
    assert run(["-C", root, "impact", "env:DB_HOST", "--if", "rename", "--long", "--format", format]) == 0
    report = capsys.readouterr().out
    assert "application.properties" in report and "DB_URL= ... DB_HOST ..." in report
    assert "hunter2" not in report
