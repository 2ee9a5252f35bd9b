"""NestJS, and the TypeORM entities that it is often used with."""

from codeintel.frameworks.description import EntryPoint, Framework

_DECORATORS = """
    Controller Resolver WebSocketGateway Entity Get Post Put Patch Delete Options Head All Sse Query Mutation
    Subscription ResolveField MessagePattern EventPattern SubscribeMessage Cron Interval Timeout OnEvent
    Process
"""
_HOOKS = "onModule* onApplication* beforeApplicationShutdown"

FRAMEWORK = Framework("NestJS", entry_points=(EntryPoint(decorators=_DECORATORS), EntryPoint(members=_HOOKS)))
