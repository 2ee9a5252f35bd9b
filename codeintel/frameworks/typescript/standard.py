"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(
            decorators="""
            Controller Resolver WebSocketGateway Entity customElement Get Post Put Patch Delete Options
            Head All Sse Query Mutation Subscription ResolveField MessagePattern EventPattern
            SubscribeMessage Cron Interval Timeout OnEvent Process HostListener HostBinding
        """
        ),
        EntryPoint(
            members="""
            toJSON toString valueOf then next return throw inspect handleEvent ngOn* ngAfter* ngDoCheck
            onModule* onApplication* beforeApplicationShutdown connectedCallback disconnectedCallback
            attributeChangedCallback adoptedCallback
        """
        ),
    ),
    inert_decorators="Injectable Component Directive Pipe NgModule action computed observable deprecated",
    inert_bases="Error TypeError RangeError",
    pure_calls="""
            Symbol Symbol.for Map Set WeakMap WeakSet RegExp Date Error Array Array.* Object.freeze
            Object.keys Object.values Object.entries Object.fromEntries Object.create String Number
            BigInt Math.* JSON.* ref reactive computed createContext $state $derived require path.* z.*
        """,
)
