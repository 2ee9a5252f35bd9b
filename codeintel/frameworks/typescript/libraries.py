"""Lit, Lodash, Sinon and Zod."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.typescript.names import Meaning

_WRAPPERS = "debounce throttle memoize _.debounce _.throttle _.memoize"
_SPIES = "sinon.stub sinon.spy"

FRAMEWORK = Framework(
    "a library",
    entry_points=(EntryPoint(decorators="customElement"),),
    inert_decorators="deprecated",
    pure_calls="z.*",
    meanings=dict.fromkeys(_WRAPPERS.split(), Meaning.WRAP) | dict.fromkeys(_SPIES.split(), Meaning.SPY),
)
