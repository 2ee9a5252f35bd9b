"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(
            decorators="""
            route get post put ?.patch *API*.patch Flask.patch Blueprint.patch delete head options trace
            websocket api_route middleware on_event exception_handler errorhandler app_errorhandler
            before_*request after_*request teardown_* *context_processor *template_filter
            *template_global *template_test url_defaults url_value_preprocessor user_loader command
            group callback result_callback task shared_task periodic_task actor job scheduled_job
            receiver connect connect_via listens_for register register_lookup Library.* simple_tag
            inclusion_tag hookimpl nox.session given when then
        """
        ),
        EntryPoint(
            members="*",
            decorators="""
            *validator field_serializer model_serializer computed_field validates validates_schema
            pre_load post_load pre_dump post_dump declared_attr reconstructor admin.display admin.action
        """,
        ),
        EntryPoint(
            bases="""
            *TestCase AppConfig models.Model AbstractUser AbstractBaseUser migrations.Migration
            DeclarativeBase db.Model SQLModel scrapy.*Spider locust.*User BuildHookInterface
        """
        ),
        EntryPoint(
            members="""
            readinto readinto1 read1 readline readlines writelines flush seek tell truncate fileno
            isatty readable writable seekable keys find_spec find_module load_module create_module
            exec_module invalidate_caches _*_ _asdict process_view process_exception
            process_template_response db_for_read db_for_write allow_relation allow_migrate to_python
            to_url deconstruct resolve_expression pytest_*
        """
        ),
        EntryPoint(files="**/management/commands/*", names="Command"),
        EntryPoint(files="**/migrations/*", names="Migration"),
        EntryPoint(files="**/versions/*", names="upgrade* downgrade* *revision branch_labels depends_on"),
        EntryPoint(files="**/urls.py", names="urlpatterns app_name handler*"),
        EntryPoint(files="**/templatetags/*", names="register"),
        EntryPoint(files="**/wsgi.py", names="app*"),
        EntryPoint(files="**/asgi.py", names="app*"),
        EntryPoint(files="**/app.py", names="app create_app make_app"),
        EntryPoint(files="**/main.py", names="app"),
        EntryPoint(files="**/__init__.py", names="create_app default_app_config"),
        EntryPoint(files="**/conf.py"),
        EntryPoint(files="**/*.conf.py"),
        EntryPoint(files="**/fabfile.py"),
        EntryPoint(files="**/dodo.py"),
        EntryPoint(files="**/sitecustomize.py"),
        EntryPoint(files="**/conftest.py", names="collect_ignore*"),
        EntryPoint(names="pytest_* pytestmark load_tests __unittest __*__ lambda_handler"),
    ),
    inert_decorators="""
            property setter getter deleter *cached_property classproperty staticmethod classmethod
            abstractmethod abstractproperty overload override final no_type_check runtime_checkable
            dataclass_transform deprecated dataclass total_ordering unique wraps cache lru_cache
            singledispatch singledispatchmethod contextmanager asynccontextmanager attr.s attr.define
            attrs.define attrs.frozen mock.patch mock.patch.* pytest.mark.* unittest.skip*
            unittest.expectedFailure django.views.decorators.* django.contrib.auth.decorators.*
            django.utils.decorators.* transaction.atomic flask_login.login_required tenacity.retry
            backoff.on_* numba.jit numba.njit
        """,
    inert_bases="""
            object abc.ABC Generic Protocol NamedTuple TypedDict BaseException Exception *Error *Warning
        """,
    pure_calls="""
            re.compile getLogger get_logger TypeVar ParamSpec NewType namedtuple NamedTuple object
            frozenset set dict list tuple range len int float str bytes chr ord sorted min max sum zip
            type timedelta date datetime Decimal Fraction Path join split format lower upper maketrans
            environ.get getenv partial defaultdict OrderedDict Lock RLock
        """,
)
