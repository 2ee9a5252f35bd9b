"""The keys of Django, Spring and .NET."""

import pytest

DJANGO = """
# file: pytest.ini
[pytest]
DJANGO_SETTINGS_MODULE = site_.settings.live
# file: manage.py
import os
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_.settings.base")
# file: site_/__init__.py
# file: site_/shared.py
PAGE_SIZE = 20
# file: site_/settings/__init__.py
# file: site_/settings/base.py
import os
from site_.shared import *
INSTALLED_APPS = []
TIME_ZONE = "UTC"
QUOTA = os.getenv("QUOTA_MB")
THEME = "dark"
if os.getenv("BIG"):
    QUOTA = os.getenv("BIG_QUOTA_MB")
# file: site_/settings/live.py
from .base import *
THEME = "light"
# file: shop/settings.py
from django.conf import settings
QUOTA = getattr(settings, "SHOP_QUOTA", 1)
# file: shop/use.py
from django.conf import settings
from django.conf import settings as django_settings

def quota(): return settings.QUOTA
def maybe(): return getattr(settings, "QUOTA", 0)
def page(): return django_settings.PAGE_SIZE
def theme(): return settings.THEME.upper()
def zone(): return settings.TIME_ZONE, settings.configured
def any_(dump): return dump(settings)
# file: shop/own.py
def own(settings): return settings.QUOTA
# file: tests/test_use.py
from django.test import override_settings
from shop import use

def test_quota(): use.quota()
def test_page(): use.page()
def test_any(name): use.any_(name.text)

@override_settings(THEME="red")
def test_red(): ...

def test_blue(settings):
    settings.THEME = "blue"
"""

SPRING = """
// file: src/main/resources/application.yml
version: @project.version@
shop:
  max-items: ${MAX_ITEMS:3}
  hosts:
    - name: a
    - name: ${SPARE_HOST}
  mail:
    from: a@b
    reply: ${shop.mail.from}
---
shop.audit: true
// file: src/main/resources/application-dev.properties
# shop.ignored=1
shop.maxItems=9
shop.banner[0]=one \\
  two=2
// file: src/main/java/Shop.java
import org.springframework.boot.context.properties.ConfigurationProperties;
@ConfigurationProperties(prefix = "shop")
record Shop(int maxItems, Object hosts, int unset) {}
// file: src/main/java/Mail.java
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.env.Environment;
class Mail {
    @Value("${shop.mail.reply}") String reply;
    @Value("${shop.mail.reply:none}") String lenient;
    String text() { return "${shop.audit}"; }
    boolean audits(Environment env) { return env.getProperty("shop.audit", Boolean.class); }
}
// file: src/main/kotlin/Banner.kt
import org.springframework.beans.factory.annotation.Value
class Banner {
    @Value("\\${shop.banner}") lateinit var text: String
}
// file: src/test/java/BootTest.java
import org.junit.jupiter.api.Test;
class BootTest { @Test void starts() {} }
"""

DOTNET = """
// file: Web/appsettings.json
{
  // Comments are allowed.
  "ConnectionStrings": {"Main": "secret"},
  "Identity": {
    "Url": "a",
    "Audience": "b"
  },
  "Empty": {},
  "Mail": {"Port": 25, "Host": "c"},
}
// file: Web/Start.cs
using Microsoft.Extensions.Configuration;
public class MailOptions { public int Port { get; set; } }
public static class Start {
    static string Required(this IConfiguration configuration, string name) => configuration[name];
    static string Store(IConfiguration configuration) => configuration.GetConnectionString("main");
    static string Url(IConfiguration configuration) => configuration["identity:url"];
    static string Lenient(IConfiguration configuration) => configuration["Identity:Url"] ?? "x";
    static string Audience(IConfiguration all) => all.GetSection("Identity").GetValue<string>("Audience");
    static string Host(IConfiguration all) {
        var mail = all.GetSection("Mail");
        return mail.Required("Host");
    }
    static void Bind(IServiceCollection all) => all.AddOptions<MailOptions>().BindConfiguration("Mail");
    static string Map(Dictionary<string, string> config) => config["colour"];
}
"""


def names(ids):
    return {each.rpartition("::")[2] for each in ids}


def test_django_reads_lead_to_the_constants_of_settings_modules(app):
    site = app(DJANGO)
    assert names(site.users("site_/settings/base.py::QUOTA")) == {"quota", "maybe"}
    assert names(site.users("site_/shared.py::PAGE_SIZE")) == {"page"}
    for module in ("base", "live"):
        assert names(site.users(f"site_/settings/{module}.py::THEME")) == {"theme", "test_red", "test_blue"}
    assert site.resources("setting") == {"SHOP_QUOTA"}


@pytest.mark.parametrize("variable", ["QUOTA_MB", "BIG_QUOTA_MB", "BIG"])
def test_a_variable_reaches_the_readers_of_the_setting_that_it_decides(app, variable):
    affected = names(app(DJANGO).affected(f"env:{variable}"))
    assert "quota" in affected and "page" not in affected


def test_a_setting_selects_its_readers_unless_django_reads_it_too(app):
    site = app(DJANGO)
    assert site.tests("site_/settings/base.py::QUOTA") == {"test_quota", "test_any"}
    assert site.tests("TIME_ZONE") >= {"test_quota", "test_page"}


def test_removing_a_django_setting_breaks_only_reads_with_no_default(app):
    site = app(DJANGO)
    assert names(site.broken_by("site_/settings/base.py", "QUOTA =", "LIMIT =")) == {"quota"}
    assert not site.broken_by("site_/settings/base.py", "TIME_ZONE", "ZONE")
    assert not site.broken_by("site_/settings/live.py", "THEME", "SKIN")


def test_spring_keys_in_any_spelling(app):
    shop = app(SPRING)
    below = {"max-items", "hosts", "mail.from", "mail.reply", "audit", "banner"}
    assert shop.resources("setting") == {"version", *(f"shop.{each}" for each in below)}
    assert names(shop.affected("env:MAX_ITEMS")) >= {"Shop.maxItems"}
    assert names(shop.affected("env:SPARE_HOST")) >= {"Shop.hosts"}
    assert names(shop.affected("setting:shop.mail.from")) >= {"Mail.reply", "Mail.lenient"}
    assert names(shop.users("setting:shop.audit")) == {"Mail.audits"}
    assert names(shop.users("setting:shop.banner")) == {"Banner.text"}
    assert names(shop.users("setting:shop.maxItems")) == {"Shop.maxItems"}
    assert names(shop.affected("setting:shop.mail")) >= {"Mail.reply"}


def test_removing_a_spring_key_breaks_only_reads_with_no_default(app):
    assert names(app(SPRING).broken_by("src/main/resources/application.yml", "reply:", "to:")) == {
        "Mail.reply"
    }


def test_a_key_that_only_the_framework_reads_keeps_the_tests(app):
    assert app(SPRING).tests("setting:version")


def test_dotnet_keys_through_sections_wrappers_and_options(app):
    web = app(DOTNET)
    users = {key: names(web.users(f"setting:{key}")) for key in web.resources("setting")}
    assert users == {
        "ConnectionStrings.Main": {"Start.Store"},
        "Identity.Url": {"Start.Url", "Start.Lenient"},
        "Identity.Audience": {"Start.Audience"},
        "Mail.Port": {"MailOptions.Port"},
        "Mail.Host": {"Start.Host"},
    }
    assert names(web.broken_by("Web/appsettings.json", '"Url"', '"Address"')) == {"Start.Url"}


@pytest.mark.parametrize(
    "text", ["a: [1, {b", "? [a]\n: b\n", "a: &x\n  b: *x\n", "[" * 5000, "\0\udcff", "a:\n\tb"]
)
def test_broken_configuration_is_no_fault(app, text, caplog):
    code = "import org.springframework.X;\nclass A {}\n"
    data = text.encode(errors="surrogateescape")
    files = {"application.yml": data, "application.properties": data, "appsettings.json": data}
    shop = app({"A.java": code, "A.cs": "class A {}", "application-a.yml": "kept: 1", **files})
    assert "kept" in shop.resources("setting")
    assert "fault" not in caplog.text
