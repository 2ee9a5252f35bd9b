"""The type of an entry that does not state one."""

import re
from typing import Final

# In order of precedence: the words of a heading, the words of the text, and Chinese, which has no spaces.
_SIGNS: Final = {
    "pitfall": (
        "pitfalls?|gotchas?|traps?|caveats?|what failed|failures?|didn.t work|did not work|known issues|"
        "anti-?patterns?|watch (?:out|for)|mistakes?",
        "pitfalls?|gotchas?|traps?|bugs?|broke|broken|breaks?|fail|fails|failed|failures?|crash|crashes|"
        "crashed|races?|deadlocks?|leaks?|leaked|regressions?|silently|wrong|corrupts?|corrupted|beware",
        "陷阱|踩坑|失败|崩溃|死锁",
    ),
    "decision": (
        "decisions?|non-?goals?|trade-?offs?",
        "decisions?|decided|chose|chosen|choose|opted|adopted|selected|trade-?offs?|instead of",
        "决定|决策|选择",
    ),
    "correction": (
        "corrections?",
        "corrections?|corrected|misunderstood|mistaken|misconceptions?",
        "纠正|更正",
    ),
    "principle": ("principles?|values|philosophy|tenets?", "principles?|philosophy|tenets?", "原则"),
    "guideline": (
        "guidelines?|conventions?|what worked|best practices|rules|standards|lessons(?: learned)?",
        "guidelines?|conventions?|always|never|prefer|should|must|avoid|don.t|do not|best practice",
        "规范|约定|应该|必须|避免",
    ),
    "process": (
        "process|processes|workflows?|procedures?|runbooks?|releasing",
        "process|workflows?|procedures?|steps?|runbooks?|checklists?",
        "流程|步骤",
    ),
    "model": (
        "models?|architecture|concepts?",
        "models?|architecture|schemas?|lifecycle|state machine|consists of",
        "模型|架构",
    ),
}
_IN_HEADING: Final = {name: rf"\b(?:{words})\b|{chinese}" for name, (words, _, chinese) in _SIGNS.items()}
_IN_TEXT: Final = {name: rf"\b(?:{words})\b|{chinese}" for name, (_, words, chinese) in _SIGNS.items()}
DEFAULT_TYPE: Final = "guideline"


def classify(text: str, heading: str = "") -> str | None:
    """The first type whose words are in the text or the heading. Code in backticks says nothing."""
    text, heading = re.sub(r"`[^`]*`", " ", text).lower(), heading.lower()
    for name in _SIGNS:
        if re.search(_IN_TEXT[name], text) or re.search(_IN_HEADING[name], heading):
            return name
    return None
