"""Django's settings. Each constant in a settings module is a key, which `django.conf.settings` reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from codeintel.frameworks.description import listed
from codeintel.languages.python.names import STARS
from codeintel.model import globs
from codeintel.resources.findings import HOLE
from codeintel.resources.forms import Shape
from codeintel.resources.keys.findings import Key, KeyUse, System
from codeintel.resources.keys.rules import UsesKey
from codeintel.resources.rules import Calls, Classes, Description, Files, Reads
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_SYSTEM = System("django")
_USE = UsesKey(_SYSTEM)
_SETTINGS_FILES = "settings*.py *_settings.py settings*/ *_settings/"
_SIGNS = "INSTALLED_APPS SECRET_KEY DATABASES ROOT_URLCONF"
# Those that Django itself reads, and has defaults for.
_BUILT_IN = globs.names(
    *listed("""
    ADMINS ALLOWED_HOSTS APPEND_SLASH AUTHENTICATION_BACKENDS AUTH_PASSWORD_VALIDATORS AUTH_USER_MODEL
    CACHES CACHE_MIDDLEWARE_* CSRF_* DATABASES DATABASE_ROUTERS DATA_UPLOAD_* DATE*_FORMAT* DEBUG
    DEFAULT_AUTO_FIELD DEFAULT_CHARSET DEFAULT_FROM_EMAIL EMAIL_BACKEND EMAIL_HOST* EMAIL_PORT
    EMAIL_SUBJECT_PREFIX EMAIL_TIMEOUT EMAIL_USE_SSL EMAIL_USE_TLS FILE_UPLOAD_* FIRST_DAY_OF_WEEK
    FIXTURE_DIRS FORCE_SCRIPT_NAME INSTALLED_APPS INTERNAL_IPS LANGUAGES* LANGUAGE_CO* LOCALE_PATHS LOGGING*
    LOGIN_URL LOG*_REDIRECT_URL MANAGERS MEDIA_ROOT MEDIA_URL MESSAGE_STORAGE MIDDLEWARE PASSWORD_HASHERS
    PASSWORD_RESET_TIMEOUT PREPEND_WWW ROOT_URLCONF SECRET_KEY* SECURE_* SERVER_EMAIL SESSION_COOKIE_*
    SESSION_ENGINE SHORT_DATE* SITE_ID STATICFILES_* STATIC_ROOT STATIC_URL STORAGES TEMPLATES TEST_RUNNER
    TIME_*FORMAT* TIME_ZONE USE_I18N USE_TZ USE_X_FORWARDED_* X_FRAME_OPTIONS
""")
)
_LIBRARIES = globs.names(
    *listed("""
    ACCOUNT_* AWS_* CELERY* CHANNEL_LAYERS CORS_* CSP_* OAUTH2_* REST_* SOCIAL* WAGTAIL* WHITENOISE_*
""")
)


def _with_stars(module: Defined) -> list[Defined]:
    """It, and all that it takes every name from."""
    found = {module.node: module}
    waiting = [module]
    while waiting:
        each = waiting.pop()
        # Taking its `file` makes the scan rest on that.
        stars = each.member(STARS) if STARS in (each.facts.members or ()) and each.file else []
        waiting += [found.setdefault(star.node, star) for star in stars if star.node not in found]
    return list(found.values())


def _names(holder: Defined) -> list[str]:
    return [name for name in holder.facts.members or () if name.isupper() and name.isidentifier()]


def _changes(file: SourceFile, name: str) -> Iterator[int]:
    """The lines of the statements that start with a name, and of the conditions round them."""
    for leaf in file.occurrences(name):
        around = list(file.ancestors(leaf))
        own = [up for up in around if up.type == "expression_statement" and up.start_byte == leaf.start_byte]
        conditions = (up.child_by_field_name("condition") for up in around if own)
        for node in (*own, *filter(None, conditions)):
            yield from range(node.start_point[0] + 1, node.end_point[0] + 2)


def _keys(holder: Defined) -> Iterator[Key]:
    for name in _names(holder):
        own = [each for each in holder.member(name) if each.kind != Kind.MODULE]
        for each in own:
            is_loaded, lines = _BUILT_IN(name) or _LIBRARIES(name), tuple(_changes(each.file, each.name))
            yield Key(
                each.node, each.line, _SYSTEM, name, is_symbol=True, is_loaded=is_loaded, changed_at=lines
            )
        if not own:
            yield Key(holder.node, holder.line, _SYSTEM, name)


def _module(file: SourceFile, needs_sign: bool = False) -> Iterator[Key]:
    """A file that takes its values from `django.conf` only looks like a settings module."""
    modules = _with_stars(file.definitions[0]) if file.language.name == "python" else []
    has_sign = any(name in _SIGNS.split() for each in modules for name in _names(each))
    if (has_sign or not needs_sign) and not re.search(
        rb"(?m)^from django\.conf import .*\bsettings", file.data
    ):
        yield from (key for each in modules for key in _keys(each))


def _uses(settings: Expression, use: UsesKey = _USE) -> Iterator[KeyUse]:
    call = next(settings.around(), None)
    if call and call.shape == Shape.CALL and call.name in ("getattr", "hasattr", "setattr", "object"):
        use = use.but(name="1", default="2", has_default=call.name != "getattr")
        found = use.but(writes=call.name in ("setattr", "object"))(call) if call.argument(1) else iter(())
    elif (
        call
        and call.shape in (Shape.CALL, Shape.ITEMS)
        and not settings.outer()
        and not settings.file.is_test
    ):
        found = use.named(settings, [HOLE])  # it is handed on as a whole
    else:
        found = use.member(settings)
    for each in found:
        if each.name == each.name.upper():
            yield msgspec.structs.replace(each, has_default=each.has_default or _BUILT_IN(each.name))


def _fixture(settings: Expression) -> Iterator[KeyUse]:
    """That of pytest-django."""
    if any(each.parameter_of for each in settings.origins()):
        yield from _uses(settings, _USE.but(is_guess=True))


def _overrides(call: Expression) -> Iterator[KeyUse]:
    names = (key for key, _ in call.rest(0).entries() if key)
    return _USE.but(writes=True, is_guess=True).named(call, names)


DESCRIPTION = Description(
    (
        Files(_SETTINGS_FILES, _module),
        Files("*.py", partial(_module, needs_sign=True), mentions=_SIGNS),
        Files("**/conf*/*.py", partial(_module, needs_sign=True)),
        Classes("configurations.Configuration", _keys),
        Reads("settings", _uses, of="django.conf.settings"),
        Reads(r"\w+_settings", _uses, of="django.conf.settings", mentions="django.conf"),
        Reads("settings", _fixture, receiver="^$", in_tests=True, mentions="pytest (settings"),
        Calls("override_settings modify_settings", _overrides),
        Calls("settings", _overrides, receiver="^self$", in_tests=True, mentions="self.settings("),
    ),
    imports="django",
)
