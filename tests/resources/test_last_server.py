"""With no server, requests are not looked for. The change that takes the last one away still breaks them."""

import pytest

CLIENT = {"web/app.js": 'export function load() {\n  return fetch("/items");\n}\n'}
SERVERS = {
    "Items.java": (
        "import jakarta.ws.rs.*;\n",
        '@Path("items")\n',
        "public class Items {\n",
        "  @GET\n",
        "  public String list() { return null; }\n}\n",
    ),
    "items.go": (
        "package main\n",
        'import "net/http"\n',
        "func list() {}\nfunc main() {\n",
        '  http.HandleFunc("/items", list)\n',
        "}\n",
    ),
    "items.ts": (
        'import { Controller, Get } from "@nestjs/common";\n',
        "@Controller()\n",
        "export class Items {\n",
        '  @Get("items")\n',
        "  list() { return []; }\n}\n",
    ),
}


@pytest.mark.parametrize("path", SERVERS)
def test_dropping_the_framework_but_no_symbol_breaks_the_clients(app, path):
    whole = "".join(SERVERS[path])
    plain = "".join(line for line in SERVERS[path] if not line.strip().startswith(("@", "import", "http.")))
    assert app(CLIENT | {path: whole}).broken_by(path, whole, plain) == {"web/app.js::load"}
