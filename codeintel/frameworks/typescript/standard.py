"""The libraries of the language and its hosts, and Svelte's runes."""

from codeintel.frameworks.description import EntryPoint, Framework

_PROTOCOLS = """
    toJSON toString valueOf then next return throw inspect handleEvent
    connectedCallback disconnectedCallback attributeChangedCallback adoptedCallback
"""
_PURE = """
    Symbol Symbol.for Map Set WeakMap WeakSet RegExp Date Error Array Array.* Object.freeze Object.keys
    Object.values Object.entries Object.fromEntries Object.create String Number BigInt Math.* JSON.*
    require path.* $state $derived
"""

FRAMEWORK = Framework(
    "a library",
    entry_points=(EntryPoint(members=_PROTOCOLS),),
    inert_bases="Error TypeError RangeError",
    pure_calls=_PURE,
)
