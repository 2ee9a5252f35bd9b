"""Mage, and the suites of testify and gocheck."""

from codeintel.frameworks.description import Framework
from codeintel.languages.go.names import NOT_BUILT, SET_UP

_SUITE_HOOKS = """
    SetupSuite SetUpSuite SetupTest SetUpTest SetupSubTest SetUpSubTest TearDownSuite TearDownTest
    TearDownSubTest BeforeTest AfterTest
"""

FRAMEWORK = Framework("a tool", meanings={"mage": NOT_BUILT, **dict.fromkeys(_SUITE_HOOKS.split(), SET_UP)})
