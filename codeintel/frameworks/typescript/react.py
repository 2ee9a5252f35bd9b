"""React and MobX."""

from codeintel.frameworks.description import Framework
from codeintel.languages.typescript.names import Meaning

_WRAPPERS = "memo forwardRef useCallback React.memo React.forwardRef React.useCallback observer"

FRAMEWORK = Framework(
    "React",
    inert_decorators="action computed observable",
    pure_calls="createContext",
    meanings=dict.fromkeys(_WRAPPERS.split(), Meaning.WRAP),
)
