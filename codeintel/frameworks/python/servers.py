"""What web frameworks and their hosts share: FastAPI, Starlette, Flask, Pyramid, WSGI, ASGI and Lambda."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Meaning

FRAMEWORK = Framework(
    "a web framework",
    entry_points=(
        EntryPoint(
            decorators="""
                route get post put ?.patch *API*.patch delete head options trace websocket api_route
                middleware on_event exception_handler
            """
        ),
        EntryPoint(files="**/wsgi.py **/asgi.py", names="app*"),
        EntryPoint(files="**/app.py **/main.py", names="app"),
        EntryPoint(names="lambda_handler"),
    ),
    meanings={"reify": Meaning.PROPERTY},
)
