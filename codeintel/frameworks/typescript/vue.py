"""Vue's library. The reader knows its single-file components, as it does Svelte's."""

from codeintel.frameworks.description import Framework
from codeintel.languages.typescript.names import Meaning

FRAMEWORK = Framework(
    "Vue",
    pure_calls="ref reactive computed",
    meanings={"defineComponent": Meaning.WRAP, "template": Meaning.TEMPLATE},
)
