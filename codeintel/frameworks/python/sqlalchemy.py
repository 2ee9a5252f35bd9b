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
    loaded_files="""
        **/*alembic*/**/versions/*.py **/*migrations/**/versions/*.py **/revisions/**/versions/*.py
        **/*alembic*/env.py **/*migrations/env.py
    """,
    meanings={"Mapped": Meaning.TRANSPARENT},
)
