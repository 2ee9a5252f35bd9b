"""Django."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Meaning, Sign

_CHAINED = """
    as_manager all alias annotate defer difference distinct exclude extra filter intersection none only
    order_by prefetch_related reverse select_for_update select_related union using values values_list
"""

FRAMEWORK = Framework(
    "Django",
    entry_points=(
        EntryPoint(decorators="receiver register_lookup Library.* simple_tag inclusion_tag"),
        EntryPoint(members="*", decorators="admin.display admin.action"),
        EntryPoint(bases="AppConfig models.Model AbstractUser AbstractBaseUser migrations.Migration"),
        EntryPoint(
            bases="""
                django.*Model* django.*User* django.*Config* django.*Command* django.*Migration*
            """,
            perhaps="Django may register the subclasses of its base",
        ),
        EntryPoint(
            members="""
                process_view process_exception process_template_response db_for_read db_for_write
                allow_relation allow_migrate to_python to_url deconstruct resolve_expression
            """
        ),
        EntryPoint(
            bases="django.db.models.*Model",
            members="""
                save* asave delete adelete *clean* validate_* *_db get_absolute_url get_constraints
                get_deferred_fields natural_key serializable_value *_error_message check
            """,
            perhaps="Django's models may call it",
        ),
        EntryPoint(files="**/management/commands/*", names="Command"),
        EntryPoint(files="**/migrations/*", names="Migration"),
        EntryPoint(files="**/urls.py", names="urlpatterns app_name handler*"),
        EntryPoint(files="**/templatetags/*", names="register"),
        EntryPoint(files="**/__init__.py", names="default_app_config"),
    ),
    loaded_files="""
        **/settings*.py **/*_settings.py **/urls.py **/apps.py **/admin.py
        **/settings*/** **/*_settings/** **/urls/** **/admin/** **/apps/__init__.py
        **/migrations/** **/templatetags/**
    """,
    started_by="/manage.py /*/manage.py",
    inert_decorators="""
        classproperty django.views.decorators.* django.contrib.auth.decorators.* django.utils.decorators.*
        transaction.atomic
    """,
    listed_bases="django.db.models.*Model",
    meanings={
        "classproperty": Meaning.CLASS_PROPERTY,
        "setUpTestData": Meaning.SET_UP,
        **{f"QuerySet.{name}": Meaning.RETURNS_SELF for name in _CHAINED.split()},
        "TestCase.client": Meaning.LIBRARY_OBJECT,
        "import_string": Sign.LOADS_BY_NAME,
        **dict.fromkeys(("INSTALLED_APPS", "SECRET_KEY", "DATABASES"), Sign.SETTINGS),
    },
)
