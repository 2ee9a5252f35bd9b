"""Fields that are only assigned, and the keywords and keys that set fields."""


def affected(linked, target):
    return {row.id.partition("::")[2] for row in linked.project.impact(target).affected}


def test_any_method_makes_a_field_but_an_update_or_a_property_does_not(link):
    linked = link("""
        # file: a.py
        class Lamp:
            def start(self):
                self.on, self.hue = True, 0     # references: Lamp.hue, Lamp.on
                self.uses += 1                  # references: nothing
                self.watts = 40                 # calls: Lamp.watts#2
            @property
            def watts(self): return self.on     # references: Lamp.on
            @watts.setter
            def watts(self, value): pass
    """)
    assert "a.py::Lamp.watts#3" not in linked.flags
    assert affected(linked, "Lamp.start") == set()
    assert [row.id for row in linked.project.impact("a.py:3").targets] == ["a.py::Lamp.start"]


def test_a_field_that_a_subclass_assigns_affects_the_users_of_its_base(link):
    linked = link("""
        # file: a.py
        class Base:
            size = 0
            def area(self): return self.size
        class Sub(Base):
            def grow(self):
                self.size = 2       # overrides: Base.size
            def side(self): return self.size
    """)
    users = {"Base.area", "Sub.grow", "Sub.side"}
    assert affected(linked, "Base.size") >= users <= affected(linked, "Sub.size")


def test_a_bare_name_means_a_declared_symbol_first(link):
    linked = link("""
        # file: a.py
        def store(): pass
        class Shop:
            def __init__(self):
                self.store = self.till = None
    """)
    found = [linked.project.impact(name).targets[0].id for name in ("store", "till")]
    assert found == ["a.py::store", "a.py::Shop.till"]


def test_only_a_generated_constructor_sets_fields_by_keyword(link):
    link("""
        # file: a.py
        from library import Model
        class Base(Model):
            name: str
        class Made(Base):
            @classmethod
            def new(cls):
                return cls(
                    name="",        # references: Base.name
                    other=1,        # references: nothing
                )
            def copies(self):
                replace(self, name="")      # references: Base.name
                self._replace(name="")      # references: Base.name
        class Written:
            name = size = ""
            def __init__(self, name, **rest):
                self.kept = rest
        def use():
            Written(
                name="",            # references: nothing
                size=1,             # references: Written.size
                kept=1,             # references: nothing
            )
    """)


def test_literals_of_a_declared_type_set_its_properties(link):
    link("""
        // file: a.ts
        interface Stop { town: string }
        type Named = { name: string };
        type Trip<T> = Named & { stops: Stop[]; load: T };
        class Crate { open() {} }
        function book(day: number, trip: Trip<Crate>) {
          trip.load.open();     // references: Trip.load // calls: Crate.open
        }
        function plan(name: string) {
          book(1, {
            name,               // references: Named.name
            stops: [            // references: Trip.stops
              { town: "" },     // references: Stop.town
            ],
          });
          const first: Stop =
            { town: "" };       // references: Stop.town
          const loose =
            { town: "" };       // references: nothing
        }
        export const HOME = {
          town: "",             // references: Stop.town
        } satisfies Stop;
    """)


def test_what_fits_a_type_literal_is_not_dead_and_its_properties_are_never_listed(link):
    linked = link("""
        // file: package.json
        {"name": "app", "private": true, "main": "a.ts"}
        // file: a.ts
        type Named = { name: string; run: any; _spare: string };
        class Dog { get name() { return ""; } run() {} }
        function greet(it: Named) { it.run(); return it.name; }
        greet(new Dog());
    """)
    assert [row.id for row in linked.project.dead().dead] == []


def test_export_tells_reads_from_writes(link):
    linked = link("""
        # file: a.py
        class Lamp:
            def start(self): self.on = True
            def state(self): return self.on, self.start()
    """)
    edges = {(edge.kind, edge.line, edge.access) for edge in linked.project.export().edges}
    assert edges == {("references", 2, "write"), ("references", 3, "read"), ("calls", 3, None)}


def test_an_unknown_object_s_attribute_is_only_a_possible_use(link):
    linked = link("""
        # file: a.py
        import library
        class Reply:
            def __init__(self): self.status_line = ""
        def fetch():
            return library.get().status_line    # references: nothing
    """)
    assert [use.id for use in linked.project.impact("Reply.status_line").possible] == ["a.py::fetch"]
