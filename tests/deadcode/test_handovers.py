"""A member is safe to delete only if its class and the instances of that stay in sight."""

import re
from textwrap import indent

import pytest

PYTHON = """import vendor
from typing import Any, Protocol
class Base: ...
class Meter(Base):
    def start(self): ...
    def on_tick(self): ...
meter = Meter()
meter.start()
"""
SCRIPT = """import vendor from "vendor";
class Meter {
  start() {}
  onTick() {}
}
const meter = new Meter();
meter.start();
"""
RUBY = """class Meter
  def start; end
  def on_tick; end
end
meter = Meter.new
meter.start
"""
PHP = """<?php
class Meter {
    public function start() {}
    public function onTick() {}
}
$meter = new Meter();
$meter->start();
"""
STARTS = {"main.py": PYTHON, "main.js": SCRIPT, "main.ts": SCRIPT, "main.tsx": SCRIPT}
STARTS |= {"main.rb": RUBY, "index.php": PHP}

LEAVING = {
    "main.py": [
        "vendor.watch(meter)",
        "vendor.watch(Meter)",
        "vendor.watch(options={'all': [meter]})",
        "vendor.clock.listeners = [meter]",
        "vendor.table['a'] = meter",
        "vendor.listeners.append(meter)",
        "vendor.listeners += [meter]",
        "vendor.watch(*[meter])",
        "vendor.watch([*[meter], 1])",
        "vendor.pipe | meter",
        "vendor.watch(lambda: meter)",
        "print('a', file=meter)",
        "raise meter",
        "def f():\n    last = None\n    while True:\n        vendor.watch(last)\n        last = Meter()\nf()",
        "class View(vendor.View):\n    meters = [Meter]\nView()",
        "def f():\n    global kept\n    kept = Meter()\nf()\nvendor.watch(kept)",
        "def f(all_): all_.append(meter)\nf(vendor.listeners)",
        "def f(all_: list): all_.append(meter)\nf(vendor.listeners)",
        "vendor.watch({each.name: each for each in (meter,)}.values())",
        "setattr(vendor, 'meter', meter)",
        "import sys\nsys.stdout = meter",
        "class Fast(Meter):\n    @classmethod\n    def make(cls): return cls()\nvendor.watch(Fast.make())",
        "class Box:\n    @property\n    def x(self): return meter\nvendor.watch(Box().x)",
        "held = []\nheld.append(meter)\nvendor.watch(held)",
        "def f():\n    held = {}\n    held['a'] = meter\n    vendor.watch(held)\nf()",
        "held = [meter]\nfor each in sorted(held):\n    vendor.watch(each)",
        "".join(f"def f{n}(x): f{n + 1}(x)\n" for n in range(9)) + "def f9(x): vendor.watch(x)\nf0(meter)",
        "def f(x: Base): vendor.watch(x)\nf(meter)",
        "def f(x: Any): vendor.watch(x)\nf(meter)",
        "def f(**named): vendor.watch(named)\nf(a=meter)",
        "def f() -> Base: return meter\nvendor.watch(f())",
        "def f(): yield meter\nvendor.watch(f)",
        "def f():\n    other: Base = meter\n    vendor.watch(other)\nf()",
        "@vendor.route('/')\ndef f(): return meter",
        "class Fast(Meter):\n    def join(self): vendor.watch(self)\nFast().join()",
        "class Box:\n    def __init__(self, x): self.x = x\nvendor.watch(Box(meter).x)",
        "class Box:\n    def __init__(self, x): self.x = x\nvendor.watch(Box(meter))",
        "class Box(vendor.Widget):\n    def __init__(self): self.x = Meter()\nBox()",
        "def f():\n    with meter as m:\n        vendor.watch(m)\nf()",
    ],
    "main.js": [
        "vendor({ plugins: [meter] });",
        "vendor.current = meter;",
        "globalThis.Meter = Meter;",
        "vendor[key] = meter;",
        "vendor({ meter, ...vendor.defaults });",
        "vendor(...[meter]);",
        "const options = { meter };\nvendor(options);",
        "function f(callback) { callback(meter); }\nf(vendor);",
        "function f() { const all = []; all.push(meter); vendor(all); }\nf();",
        "function f() { let m; vendor(() => m); m = meter; }\nf();",
        "[meter].forEach((each) => vendor(each));",
        "[meter].forEach(vendor);",
        "vendor({ make() { return meter; } });",
        "throw meter;",
        "const maker = { make() { return meter; } };\nvendor(maker);",
        "const o = {};\no.m = meter;\nvendor(o);",
        "function f() { const o = {}; o.m = meter; vendor(o); }\nf();",
        "function f({ m }) { vendor(m); }\nf({ m: meter });",
        "function f() { vendor(arguments); }\nf(meter);",
        "function f(x) { vendor(x); }\nf.call(null, meter);",
        "vendor`a${meter}`;",
        "vendor(new Map([['a', meter]]));",
        "vendor(Object.assign({}, { meter }));",
        "new Promise((resolve) => resolve(meter));",
        "class Fast extends Meter { join() { vendor(this); } }\nnew Fast().join();",
    ],
    "main.ts": [
        "vendor(meter as unknown as vendor.Listener);",
        "function f(x: object) { vendor(x); }\nf(meter);",
        "function f<T>(x: T) { vendor(x); }\nf(meter);",
        "async function f(): Promise<vendor.Listener> { return meter; }\nf().then((m) => vendor(m));",
        "class Box { constructor(private m: vendor.L) {} go() { vendor(this.m); } }\nnew Box(meter).go();",
    ],
    "main.tsx": ["vendor(<vendor.Chart source={meter} />);"],
    "main.rb": [
        "Vendor.watch(meter)",
        "Vendor.watch(listener: meter)",
        "Vendor.listeners << meter",
        "Vendor.table[:a] = meter",
        "Vendor.lazily { meter }",
        "def pass(x)\n  Vendor.watch([x])\nend\npass(meter)",
    ],
    "index.php": [
        "Vendor::watch($meter);",
        "Vendor::watch(Meter::class);",
        "Vendor::watch(['a' => $meter]);",
        "Vendor::clock()->listener = $meter;",
        "Vendor::lazily(fn () => $meter);",
        "function make(): object { return new Meter(); }\nVendor::watch(make());",
    ],
}
STAYING = {
    "main.py": [
        "print(meter, len([meter]), isinstance(meter, Meter), f'{meter}')",
        "import logging\nlog = logging.getLogger()\nlog.info('%s', meter)",
        "vendor.watch(meter.start, meter.start())",
        "held = [Meter()]\nheld.append(meter)\nfor each in sorted(held):\n    vendor.watch(each.start())",
        "def f(x): g(x)\ndef g(y: Meter): y.start()\nf(meter)",
        "def f() -> Meter: return Meter()\nf().start()",
        "def f():\n    held = {}\n    held['a'] = meter\n    return len(held)\nvendor.watch(f())",
        "class Box:\n"
        + indent("def __init__(self, x): self.x = x\ndef go(self): self.x.start()\n", "    ")
        + "Box(meter).go()",
        "from dataclasses import dataclass\n@dataclass\nclass Box:\n    x: Meter\nBox(meter).x.start()",
        "def unused(): return meter",
        "class Box:\n    def __init__(self): self.all = []\n    def add(self, x): self.all.append(x)\n"
        "    def go(self): return sum(each.start() for each in self.all)\n"
        "box = Box()\nbox.add(meter)\nvendor.watch(box.go())",
        "class Box:\n    def __init__(self): self.all: dict[str, Meter] = {}\n"
        "    def add(self, x: Meter): self.all[x.name] = x\nBox().add(meter)",
        "def f(a: Meter | None = None):\n    a = a or Meter()\n    return a.start() + 1\nvendor.watch(f())",
    ],
    "main.js": [
        "console.log(meter);",
        "function f(x) { x.start(); }\nf(meter);",
        "const all = [meter];\nall.push(new Meter());\nall.forEach((each) => each.start());",
        "class Box { constructor() { this.m = new Meter(); } go() { this.m.start(); } }\nnew Box().go();",
    ],
    "main.ts": [
        "const all = new Map<string, Meter>();\nall.set('a', meter);\nvendor(all.get('a')!.start());",
        "class Box { constructor(private m: Meter) {} go() { this.m.start(); } }\nnew Box(meter).go();",
        "class Box { private all: Meter[] = []; add(m: Meter) { this.all.push(m); } }\nnew Box().add(meter);",
        "function f(o: { m: Meter }) { o.m.start(); }\nf({ m: meter });",
    ],
    "main.rb": [
        "class Box\n  def initialize\n    @m = Meter.new\n  end\n"
        "  def go\n    @m.start\n  end\nend\nBox.new.go",
        "puts meter",
        "def run(x)\n  x.start\nend\nrun(meter)",
    ],
    "index.php": [
        "var_dump($meter);",
        "class Box { private Meter $m; function __construct(Meter $m) { $this->m = $m; } }\nnew Box($meter);",
        "route([Meter::class, 'start']);",
        "function run(Meter $m) { $m->start(); }\nrun($meter);",
    ],
}


def cases(table):
    return [(path, code) for path, codes in table.items() for code in codes]


def listed(rows):
    return {row.id.rpartition(".")[2].lower().replace("_", ""): row.reason for row in rows}


@pytest.mark.parametrize(("path", "code"), cases(LEAVING))
def test_a_method_of_what_leaves_is_uncertain(make_project, path, code):
    result = make_project({path: f"{STARTS[path]}{code}\n"}).dead()
    assert "ontick" not in listed(result.dead)
    assert f" at {path}:" in listed(result.uncertain)["ontick"]


@pytest.mark.parametrize(("path", "code"), cases(STAYING))
def test_a_method_of_what_stays_is_dead(make_project, path, code):
    result = make_project({path: f"{STARTS[path]}{code}\n"}).dead()
    assert "ontick" in listed(result.dead), listed(result.uncertain)


def test_it_is_followed_across_files_and_the_reason_names_the_place(judge):
    judge("""
        # file: meters.py
        class Meter:
            def on_tick(self): ...  # uncertain: is given to vendor.watch at main.py:3
            def _spare(self): ...  # dead
        class Panel:
            def __init__(self):
                self._meter = Meter()
        # file: main.py
        import vendor
        from meters import Panel as Board
        vendor.watch(Board()._meter)
    """)


def test_a_class_literal_counts_unless_a_logger_gets_it(make_project):
    source = """public class Main {
        public static void main(String[] args) {
            Vendor.register(Fast.class);
            Vendor.watch(new Plain());
            LoggerFactory.getLogger(Plain.class);
        }
    }
    class Meter { public void tick() {} }
    class Fast extends Meter {}
    class Plain { public void spare() {} }
    """
    result = make_project({"Main.java": source}).dead()
    assert set(listed(result.dead)) == {"spare"}
    assert "reflection at Main.java:3" in listed(result.uncertain)["tick"]


@pytest.mark.parametrize(("line", "count"), [("vendor.watch(Meter())", 2), ("print(Meter())", 1)])
def test_tests_reach_a_method_through_a_library_though_our_code_calls_it_too(make_project, line, count):
    app = f"""import vendor
class Meter:
    def on_tick(self): ...
def force(): Meter().on_tick()
def start(): {line}
"""
    files = {
        "app.py": app,
        "test_force.py": "from app import force\ndef test_force(): force()\n",
        "test_start.py": "from app import start\ndef test_start(): start()\n",
    }
    selected = [test.id for test in make_project(files).tests("Meter.on_tick").tests]
    assert sorted(selected) == ["test_force.py::test_force", "test_start.py::test_start"][:count]


@pytest.mark.parametrize(
    ("path", "code"),
    [("routes.php", "<?php Vendor::route(Meter::class);"), ("a.blade.php", "{{ app(Meter::class) }}")],
)
def test_php_hands_a_class_over_by_its_name(make_project, path, code):
    result = make_project({"index.php": PHP, path: code}).dead()
    assert f" at {path}:1" in listed(result.uncertain)["ontick"]


CPP = """#include <vendor.h>
struct Meter { void start() {} void onTick() {} void join() { %s } };
struct Fast : Meter {};
template <class T> void relay(T& it) { vendor::watch(it); }
struct Own : vendor::Parser { using vendor::Parser::Parser; };
void keep(Meter& it) {}
int main() {
  Meter meter;
  meter.start(); meter.join(); keep(meter);
  %s
}
"""


@pytest.mark.parametrize(
    ("inside", "line"),
    [
        ("", "vendor::Reader reader; reader.Parse(1, meter);"),
        ("", "vendor::search(vendor::visitor(Fast()));"),
        ("", "vendor::Parser parser(&meter);"),
        ("", "vendor::Pool<int, Meter> pool;"),
        ("", "vendor::run<Meter>();"),
        ("", "std::vector<int, Meter> numbers;"),
        ("", "std::lock_guard<Meter> guard(meter);"),
        ("", "std::vector<Meter> all; vendor::watch(all);"),
        ("", "auto one = std::make_unique<Meter>(); vendor::watch(*one);"),
        ("", "relay(meter);"),
        ("", "vendor::Reader reader; reader.Parse<Meter>(1);"),
        ("", "vendor::Pool<Meter>::start();"),
        ("", "Own own(meter);"),
        ("vendor::watch(*this);", ""),
    ],
)
def test_a_template_of_a_library_may_call_any_public_method(make_project, inside, line):
    result = make_project({"main.cpp": CPP % (inside, line)}).dead()
    assert re.search(r"is given to .* at main\.cpp:(2|10)$", listed(result.uncertain)["ontick"])


def test_standard_containers_call_no_method(make_project):
    line = """std::vector<Meter> all; all.push_back(meter); all.emplace_back(std::move(meter));
        std::map<int, std::shared_ptr<Meter>> named; auto one = std::make_unique<Meter>();
        std::swap(meter, all[0]); memset(&meter, 0, 1); vendor::watch(1);"""
    assert "ontick" in listed(make_project({"main.cpp": CPP % ("", line)}).dead().dead)


@pytest.mark.parametrize(("type_", "is_dead"), [("vendor::Parser", False), ("Meter&", True)])
def test_an_initialiser_gives_its_arguments_to_the_type_of_the_field(make_project, type_, is_dead):
    holder = f"struct Holder {{ {type_} field; Holder(Meter& it) : field(it) {{}} }};"
    result = make_project({"main.cpp": CPP % ("", "Holder holder(meter);") + holder}).dead()
    assert "ontick" in listed(result.dead if is_dead else result.uncertain)
