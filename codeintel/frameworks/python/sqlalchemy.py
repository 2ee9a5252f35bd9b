"""SQLAlchemy, with Alembic and SQLModel."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Meaning

FRAMEWORK = Framework(
    "SQLAlchemy",
    entry_points=(
        EntryPoint(decorators="listens_for"),
        EntryPoint(members="*", decorators="validates declared_attr reconstructor"),
        EntryPoint(bases="DeclarativeBase db.Model SQLModel"),
        EntryPoint(files="**/versions/*", names="upgrade* downgrade* *revision branch_labels depends_on"),
    ),
    meanings={"Mapped": Meaning.TRANSPARENT},
)
