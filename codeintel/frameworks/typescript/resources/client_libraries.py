"""JavaScript's HTTP clients under any name. To tell one takes a parse of each file with a `get` in it."""

from codeintel.frameworks.typescript.resources.clients import BY_VERB
from codeintel.resources.routes.rules import VERBS
from codeintel.resources.rules import Calls, Description

_LIBRARIES = (
    "axios ky got superagent supertest @angular/common/http @hey-api/ openapi-fetch @playwright/ ofetch"
)

DESCRIPTION = Description(
    (Calls(f"{VERBS} getJSON", BY_VERB, of=" ".join(f"{each}*" for each in _LIBRARIES.split())),),
    imports=_LIBRARIES,
    packages=_LIBRARIES,
    is_http_client=True,
)
