"""A field of what a route takes or returns affects the route's clients."""

from support.graphs import split_files

CLIENT = """
        // file: web/client.ts
        export function place() { return fetch("/orders", { method: "POST" }); }
        export function show() { return fetch("/orders/7"); }
        export function ping() { return fetch("/ping"); }
"""


def clients(project, field):
    return {each.partition("::")[2] for each in project.affected(field) if each.startswith("web/client.ts::")}


def test_spring(app):
    shop = app(split_files("""
        // file: src/main/java/shop/Models.java
        package shop;
        import java.util.List;
        record Line(int amount, Size size) {}
        record Draft(List<Line> lines) {}
        enum Size { SMALL }
        class Stored { private long serial; }
        class Receipt extends Stored {
            static final int LIMIT = 3;
            public int getTotal() { return 1; }
            void print() {}
        }
        class Note { String words; }
        class Printer { Receipt blank() { return new Receipt(); } }
        // file: src/main/java/shop/Orders.java
        package shop;
        import org.springframework.http.ResponseEntity;
        import org.springframework.web.bind.annotation.*;
        @RestController
        class Orders {
            @PostMapping("/orders")
            void place(
                @RequestBody Draft draft
            ) {
                Note note = null;
            }
            @GetMapping("/orders/{id}")
            ResponseEntity<Receipt> show(@PathVariable long id) { return null; }
            @GetMapping("/ping")
            String ping() { return ""; }
        }""" + CLIENT))  # fmt: skip
    for field in ("Draft.lines", "Line.amount", "Size.SMALL"):
        assert clients(shop, field) == {"place"}
    for field in ("Stored.serial", "Receipt.getTotal"):
        assert clients(shop, field) == {"show"}
    for other in ("Receipt.LIMIT", "Receipt.print", "Note.words"):
        assert clients(shop, other) == set()
    (approach,) = shop.project.what_if("Stored.serial", actions=["delete"]).approaches
    assert "route:GET /orders/{id}" in [each.id for each in approach.checks]
    assert approach.broken == []
    assert not any("Printer" in each for each in shop.affected("Stored.serial"))


def test_asp_net(app):
    shop = app(split_files("""
        // file: Shop.csproj
        <Project Sdk="Microsoft.NET.Sdk.Web"></Project>
        // file: Models.cs
        public record Line(int Amount);
        public record Draft(
            List<Line> Lines);
        public class Receipt { public Tax Tax { get; set; } }
        public class Tax { public int Rate { get; set; } }
        public class OrderServices { public int Retries { get; set; } }
        // file: Orders.cs
        using Microsoft.AspNetCore.Mvc;
        [ApiController]
        public class OrdersController : ControllerBase {
            [HttpGet("/orders/{id}")]
            public async Task<ActionResult<Receipt>> Show(
                int id, [FromServices] OrderServices services) => null;
        }
        // file: Program.cs
        var app = WebApplication.CreateBuilder(args).Build();
        app.MapPut("/drafts", (Draft draft) => 1);
        app.MapPost("/orders", (Draft draft) => 1);
        app.MapGet("/ping", () => 1);""" + CLIENT))  # fmt: skip
    assert clients(shop, "Line.Amount") == {"place"}
    assert clients(shop, "Tax.Rate") == {"show"}
    assert clients(shop, "OrderServices.Retries") == set()


def test_a_go_handler_carries_the_types_that_it_names(app):
    shop = app(split_files("""
        // file: go.mod
        module shop
        // file: main.go
        package main
        import ("encoding/json"; "net/http")
        type Draft struct { Amount int }
        func place(w http.ResponseWriter, r *http.Request) {
            var draft Draft
            json.NewDecoder(r.Body).Decode(&draft)
        }
        func ping(w http.ResponseWriter, r *http.Request) {}
        func main() {
            http.HandleFunc("POST /orders", place)
            http.HandleFunc("GET /ping", ping)
        }""" + CLIENT))  # fmt: skip
    assert clients(shop, "Draft.Amount") == {"place"}


def test_fastapi(app):
    shop = app(split_files("""
        # file: api.py
        from fastapi import FastAPI
        from pydantic import BaseModel
        class Line(BaseModel):
            amount: int
        class Draft(BaseModel):
            lines: list[Line]
        class Stored(BaseModel):
            serial: int
        class Receipt(Stored): ...
        app = FastAPI()
        @app.post("/orders")
        def place(draft: Draft): ...
        @app.get("/orders/{id}", response_model=Receipt)
        def show(id: int): ...
        @app.get("/ping")
        def ping(): ...""" + CLIENT))  # fmt: skip
    assert clients(shop, "Line.amount") == {"place"}
    assert clients(shop, "Stored.serial") == {"show"}


def test_nestjs(app):
    shop = app(split_files("""
        // file: src/orders.ts
        import { Body, Controller, Get, Post } from "@nestjs/common";
        class Line { amount: number; }
        class Draft { lines: Line[]; }
        type Receipt = { serial: number };
        @Controller("orders")
        export class Orders {
          @Post() place(@Body() draft: Draft) {}
          @Get(":id") async show(): Promise<Receipt> { return load(); }
        }""" + CLIENT))  # fmt: skip
    assert clients(shop, "Line.amount") == {"place"}
    assert clients(shop, "Receipt.serial") == {"show"}
