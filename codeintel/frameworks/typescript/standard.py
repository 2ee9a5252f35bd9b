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
    inert_calls="console.* String Number Boolean JSON.stringify Array.isArray Object.keys expect assert*",
    passing_calls="""
        Array Array.from Array.of Map Set WeakMap WeakSet Object.freeze Object.values Object.entries
        Promise.resolve Promise.all
    """,
    containers="Array Tuple Map Set Record Object WeakMap WeakSet",
)
