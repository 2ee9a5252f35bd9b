"""Tasks, signals and events."""

import pytest

CELERY = """
# file: src/post/__init__.py
# file: src/post/tasks.py
from celery import Celery, shared_task
app = Celery()
app.conf.beat_schedule = {"nightly": {"task": "post.tasks.sweep", "schedule": 60}}

@shared_task
def sweep(): ...

@app.task(bind=True, name="post.deliver")
def deliver(self, address): ...
# file: src/post/use.py
from post import tasks

def now(): tasks.deliver.delay("a")
def later(): tasks.deliver.apply_async(kwargs={"address": "a"}, countdown=1)
def chained(): return tasks.deliver.s()
def spread(given): tasks.deliver.delay(*given)
def named(): tasks.app.send_task("post.deliver", args=["a"])
def looked_up(): tasks.app.tasks["post.deliver"].delay("a")
def tidy(): tasks.app.send_task("post.tasks.sweep")
# file: tests/test_use.py
from post import use

def test_named(): use.named()
def test_tidy(): use.tidy()
"""

SIGNALS = """
# file: pytest.ini
[pytest]
DJANGO_SETTINGS_MODULE = shop.settings
# file: manage.py
# file: shop/settings.py
INSTALLED_APPS = ["shop"]
# file: shop/__init__.py
# file: shop/apps.py
from django.apps import AppConfig

class Shop(AppConfig):
    def ready(self):
        from django.contrib.auth.signals import user_logged_in
        from shop import hooks
        from shop.models import Note
        hooks.shipped.connect(hooks.track, sender=Note)
        user_logged_in.connect(hooks.greet)
# file: shop/models.py
from django.db import models

class Order(models.Model): ...
class Note(models.Model): ...
# file: shop/hooks.py
from django.db.models.signals import post_save
from django.dispatch import Signal, receiver
from shop.models import Order

paid = Signal()
shipped = Signal()

@receiver([paid])
def thank(sender, **kwargs): ...

def track(sender, **kwargs): ...
def greet(sender, **kwargs): ...

@receiver(post_save, sender=Order)
def count(sender, **kwargs): ...
# file: shop/work.py
from shop.hooks import paid, shipped
from shop.models import Note, Order

def fire(signal): signal.send(None)
def pay(): fire(paid)
def ship(): shipped.send_robust(None)
def order(): Order.objects.create()
def touch(order: Order): order.save()
def note(): Note.objects.create()
def through_form(form): form(model=Order).save()
# file: tests/test_work.py
from shop import work

def test_pay(): work.pay()
def test_ship(): work.ship()
def test_order(): work.order()
def test_note(): work.note()
def test_form(): work.through_form(None)
"""

EMITTERS = """
// file: bus.js
import { EventEmitter } from "node:events";
export const orders = new EventEmitter();
export class Door extends EventEmitter {
  shut() { this.emit("changed"); }
}
// file: wire.js
import { orders, Door } from "./bus.js";
function recount() {}
function lock() {}
function mail() {}
function print() {}
orders.on("changed", recount);
new Door().on("changed", lock);
orders.once("paid:card", () => mail());
process.stdin.on("data", print);
// file: use.js
import { orders } from "./bus.js";
export function change() { orders.emit("changed"); }
export function pay(how) { orders.emit(`paid:${how.name}`); }
"""

QUEUES = """
// file: queues.ts
import { Queue, Worker } from "bullmq";
const MAIL = "mail";
export const mailQueue = new Queue(MAIL);
export const imageQueue = new Queue("images");
function send() {}
new Worker(MAIL, send);
export function invite() { mailQueue.add("invite", {}); }
export function upload() { imageQueue.add("resize", {}); new Set().add("mail"); }
// file: nest.ts
import { InjectQueue, Processor } from "@nestjs/bullmq";
@Processor("images")
export class Resizer { process() {} }
export class Gallery {
  constructor(@InjectQueue("images") private readonly images: any) {}
  save() { this.images.add("resize"); }
}
"""

BUS = """
// file: Bus/Bus.csproj
<Project Sdk="Microsoft.NET.Sdk" />
// file: Bus/Bus.cs
namespace Bus;
public record Event;
public interface IEventHandler<T> { void Handle(T given); }
public class Outbox { public void Keep(Event given) {} }
// file: Shop/Till.cs
using Bus;
using MediatR;
namespace Shop;
public record PaidEvent : Event;
public record Refund : IRequest;
public class Till(Outbox outbox, IMediator mediator) {
    public void Pay() => outbox.Keep(new PaidEvent());
    public void Undo(Refund given) => mediator.Send(given);
}
public class Refunder : IRequestHandler<Refund> {
    public Task Handle(Refund given, CancellationToken token) => null;
}
// file: Stock/Shelf.cs
using Bus;
namespace Stock;
public record PaidEvent : Event;
public record LostEvent : Event;
public class Shelf : IEventHandler<PaidEvent>, IEventHandler<LostEvent> {
    public void Handle(PaidEvent given) {}
    public void Handle(LostEvent given) {}
}
"""

SPRING = """
// file: Events.java
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.EventListener;
class Change {}
class Joined extends Change {}
class Left extends Change {}
class Log {
    @EventListener void any(Change event) {}
    @EventListener(Left.class) void left() {}
}
class Badges implements ApplicationListener<Joined> {
    public void onApplicationEvent(Joined event) {}
}
class Desk {
    void join(Publisher events, Joined event) { events.publishEvent(event); }
    void leave(Publisher events) { events.publishEvent(new Left()); }
}
"""


def names(ids):
    return {each.rpartition("::")[2] for each in ids}


def test_a_task_is_a_message_under_its_own_or_its_default_name(app):
    post = app(CELERY)
    assert post.resources("message") == {"post.tasks.sweep", "post.deliver"}
    assert names(post.users("message:post.deliver")) == {
        "now",
        "later",
        "chained",
        "spread",
        "named",
        "looked_up",
    }
    assert names(post.users("message:post.tasks.sweep")) == {"tidy", "src/post/tasks.py"}
    assert post.tests("deliver") == {"test_named"}
    assert post.tests("sweep") == {"test_tidy"}


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("address)", "address, language)", {"now", "later", "named"}),
        ("address)", "address, language=None)", set()),
        ("address)", "to)", {"later"}),
        ('name="post.deliver"', 'name="post.send"', {"named"}),
        ("def sweep", "def clean", {"tidy", "src/post/tasks.py"}),
    ],
)
def test_what_breaks_the_senders_of_a_task(app, old, new, broken):
    assert names(app(CELERY).broken_by("src/post/tasks.py", old, new)) == broken


def test_a_receiver_selects_the_tests_that_send_its_signal(app):
    shop = app(SIGNALS)
    assert shop.tests("thank") == {"test_pay"}
    assert shop.tests("track") == {"test_ship"}
    assert names(shop.used_by("ship")) == {"shipped", "track"}


def test_a_receiver_of_a_librarys_signal_keeps_every_test(app):
    assert len(app(SIGNALS).tests("greet")) == 5


def test_a_models_receiver_affects_what_saves_it_and_is_tested_wherever_it_is_used(app):
    shop = app(SIGNALS)
    assert names(shop.users("count")) == {"order", "touch", "Order"}
    assert shop.tests("count") == {"test_order", "test_form"}


def test_an_event_reaches_only_the_listeners_of_its_emitter(app):
    program = app(EMITTERS)
    assert names(program.affected("recount")) == {"change"}
    assert "Door.shut" in names(program.affected("lock")) and "change" not in names(program.affected("lock"))
    assert "pay" in names(program.affected("mail")) and "change" not in names(program.affected("mail"))
    assert "data" not in program.resources("message")


def test_a_queues_worker_affects_what_adds_to_it(app):
    program = app(QUEUES)
    assert program.resources("message") == {"mail", "images"}
    assert names(program.affected("send")) == {"message:mail", "invite"}
    assert names(program.users("message:images")) == {"upload", "Gallery.save"}
    assert names(program.broken_by("queues.ts", "Worker(MAIL", 'Worker("post"')) == {"invite"}


def test_a_handler_by_type_affects_what_makes_or_sends_its_message_in_any_program(app):
    shop = app(BUS)
    assert names(shop.users("Refunder.Handle")) == {"Till.Undo"}
    assert "Till.Pay" in names(shop.affected("Stock/Shelf.cs:6"))
    assert "Till.Pay" not in names(shop.affected("Stock/Shelf.cs:7"))
    assert any(each.startswith("Shelf.Handle") for each in names(shop.affected("Shop/Till.cs::PaidEvent")))


def test_a_spring_listener_hears_subclasses_of_its_event(app):
    gym = app(SPRING)
    assert names(gym.users("Log.any")) == {"Desk.join", "Desk.leave"}
    assert names(gym.users("Log.left")) == {"Desk.leave"}
    assert names(gym.users("onApplicationEvent")) == {"Desk.join"}
