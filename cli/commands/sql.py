"""Whether a query may run."""

from typing import Annotated

from codeintel import Project
from codeintel_cli.console.options import Format, text_of
from codeintel_cli.console.parameters import Argument, Option
from codeintel_cli.formats import emit
from codeintel_cli.views import sql as views


def sql(
    project: Project,
    statement: Annotated[str, Argument(metavar="STATEMENT", help="One or more statements, or - for stdin.")],
    dialect: Annotated[
        str | None,
        Option("--dialect", metavar="NAME", help="The SQL dialect, such as postgres, if not the project's."),
    ] = None,
    format: Format = "text",
) -> int:
    """Check SQL against the schema and the rules in your lessons.

    Exits with 1 if the SQL may not run. It never connects to a database.

    Example: codeintel sql "SELECT total FROM orders"
    """
    verdict = project.validate_sql(text_of(statement), dialect=dialect)
    emit(views.sql, verdict, format)
    return int(not verdict.passed)
