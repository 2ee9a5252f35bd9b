"""WordPress."""

from codeintel.frameworks.description import Framework
from codeintel.languages.php.names import ADDS_HOOK

FRAMEWORK = Framework(
    "WordPress", meanings=dict.fromkeys(("add_action", "add_filter", "add_shortcode"), ADDS_HOOK)
)
