"""Flask and its extensions."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Flask",
    entry_points=(
        EntryPoint(
            decorators="""
                Flask.patch Blueprint.patch errorhandler app_errorhandler before_*request after_*request
                teardown_* *context_processor *template_filter *template_global *template_test url_defaults
                url_value_preprocessor user_loader
            """
        ),
        EntryPoint(files="**/app.py", names="create_app make_app"),
        EntryPoint(files="**/__init__.py", names="create_app"),
    ),
    inert_decorators="flask_login.login_required",
)
