"""Python: finding the class of a receiver."""

PETS = """
        # file: pets.py
        class Cat:
            def speak(self): ...
            def climb(self): ...
        class Dog:
            def speak(self): ...
            def climb(self): ...
            def fetch(self): ...
"""


def test_annotations_in_every_spelling(link):
    link(f"""{PETS}
        # file: main.py
        import typing as t
        from collections.abc import Callable, Mapping
        from pets import Cat, Dog
        Pets = list[Cat]
        def main(a: "Cat", b: t.Optional[Dog], c: Cat | Dog, d: Pets, e: Mapping[str, Dog]):
            a.speak()  # calls: Cat.speak
            b.speak()  # calls: Dog.speak
            c.speak()  # calls: Cat.speak, Dog.speak
            for each in d:
                each.speak()  # calls: Cat.speak
            for _, dog in e.items():
                dog.speak()  # calls: Dog.speak
        def more(f: type[Cat], g: "list[Dog] | None", h: tuple[Cat, Dog], i: Callable[[], Cat]):
            f().speak()  # calls: Cat, Cat.speak
            g[0].speak()  # calls: Dog.speak
            _, second = h
            second.speak()  # calls: Dog.speak
            i().speak()  # calls: Cat.speak
    """)


def test_generics_and_self(link):
    link(f"""{PETS}
        # file: main.py
        from typing import Generic, Self, TypeVar
        from pets import Cat, Dog
        T = TypeVar("T")
        class Box(Generic[T]):
            def __init__(self, item: T):
                self.item = item
            def open(self) -> T: ...
            def shake(self) -> Self: ...
        class Kennel(Box[Dog]):
            def lock(self): ...
        def first[U](items: list[U]) -> U: ...
        def main(kennel: Kennel, cats: list[Cat]):
            kennel.open().speak()  # calls: Box.open, Dog.speak
            kennel.shake().lock()  # calls: Box.shake, Kennel.lock
            Box(Cat()).item.speak()  # calls: Box, Cat, Cat.speak
            first(cats).speak()  # calls: first, Cat.speak
    """)


def test_a_local_has_the_type_that_it_holds_there(link):
    link(f"""{PETS}
        # file: main.py
        from pets import Cat, Dog
        def main(flag, anything):
            pet = Cat()
            pet.speak()  # calls: Cat.speak
            pet = Dog()
            pet.speak()  # calls: Dog.speak
            if flag:
                pet = Cat()
            pet.speak()  # calls: Cat.speak, Dog.speak
            if isinstance(anything, Cat):
                anything.speak()  # calls: Cat.speak
            if not isinstance(anything, Dog):
                return
            anything.speak()  # calls: Dog.speak
        def loop():
            pet = Cat()
            while True:
                pet.climb()  # calls: Cat.climb, Dog.climb
                pet = Dog()
        def matching(thing):
            match thing:
                case Cat():
                    thing.speak()  # calls: Cat.speak
    """)


def test_inferred_results_properties_and_implicit_calls(link):
    link(f"""{PETS}
        # file: main.py
        from contextlib import contextmanager
        from functools import partial
        from pets import Cat, Dog
        class Home:
            @property
            def cat(self):
                return Cat()
            @cat.setter
            def cat(self, value): ...
            def __enter__(self):
                return self
            def __exit__(self, *_): ...
            def __iter__(self):
                yield Dog()
            def __call__(self): ...
            def __getitem__(self, key):
                return Dog()
        @contextmanager
        def borrowed():
            yield Dog()
        def main():
            with Home() as home:  # calls: Home, Home.__enter__, Home.__exit__
                home.cat.speak()  # calls: Home.cat, Cat.speak
                home.cat = None  # calls: Home.cat#2
                home()  # calls: Home.__call__
                home["a"].speak()  # calls: Home.__getitem__, Dog.speak
                for dog in home:  # calls: Home.__iter__
                    dog.speak()  # calls: Dog.speak
            with borrowed() as dog:
                dog.speak()  # calls: Dog.speak
            partial(Cat)().speak()  # calls: Cat.speak
    """)


def test_undeclared_parameters_take_what_callers_pass(link):
    linked = link(f"""{PETS}
        # file: walk.py
        def walk(pet):
            lead(pet=pet)
        def lead(pet):
            pet.speak()  # calls: Dog.speak
        class Owner:
            def __init__(self, pet):
                self.pet = pet
            def call(self):
                self.pet.speak()  # calls: Cat.speak
        # file: main.py
        import pets, walk
        walk.walk(pets.Dog())
        walk.Owner(pets.Cat())
    """)
    assert linked.confidence("walk.py::lead", "pets.py::Dog.speak") == "likely"
    assert ("walk.py::lead", "speak") in linked.unresolved


def test_an_unknown_receiver_is_guessed_only_when_one_family_fits(link):
    linked = link(f"""{PETS}
        class Shelf:
            def get(self): ...
        # file: main.py
        def ambiguous(pet):
            pet.speak()  # calls: nothing
        def by_its_other_members(pet):
            pet.fetch()  # calls: Dog.fetch
            pet.speak()  # calls: Dog.speak
        def common(thing):
            thing.get()  # calls: nothing
        def built_in(thing: dict):
            thing.get()
    """)
    assert ("main.py::ambiguous", "speak") in linked.unresolved
    assert ("main.py::built_in", "get") not in linked.unresolved


def test_production_code_never_resolves_to_test_code(link):
    link("""
        # file: app.py
        def notify(mailer):
            mailer.deliver()  # calls: nothing
        # file: tests/test_app.py
        from app import notify
        class Fake:
            def deliver(self): ...
        def test_notify():
            notify(Fake())
    """)


def test_a_field_that_others_may_replace_leaves_its_uses_open(link):
    linked = link(f"""{PETS}
        # file: main.py
        from pets import Cat, Dog
        class Home:
            kind = Cat
            def __init__(self):
                self.own = Cat()
                self.guest = Cat()
            def by_subclass(self):
                self.kind().speak()
            def by_stranger(self):
                self.guest.speak()
            def by_nobody(self):
                self.own.speak()
        class Farm(Home):
            kind = Dog
        def visit(home):
            home.guest = Dog()
    """)
    assert {source for source, name in linked.unresolved if name == "speak"} == {
        "main.py::Home.by_subclass",
        "main.py::Home.by_stranger",
    }


def test_the_method_resolution_order_and_mixins(link):
    link("""
        # file: main.py
        class Base:
            def save(self): ...
            def name(self): ...
        class Left(Base): ...
        class Right(Base):
            def save(self): ...
        class Both(Left, Right):
            def save(self):  # overrides: Base.save, Right.save
                super().save()  # calls: Right.save
                super(Right, self).save()  # calls: Base.save
        class Logged:
            def save(self):  # overrides: Base.save
                self.name()  # calls: Base.name
                super().save()  # calls: Base.save
        class Model(Logged, Base): ...  # inherits: Logged, Base
    """)


def test_a_protocol_is_implemented_by_having_all_of_its_methods(link):
    link("""
        # file: main.py
        from typing import Protocol
        class Store(Protocol):
            def load(self): ...
            def save(self): ...
        class Disk:
            def load(self): ...  # overrides: Store.load
            def save(self): ...
        class Gun:
            def load(self): ...  # overrides: nothing
    """)


def test_overloads_are_one_function_and_a_constructor_call_names_the_class(link):
    linked = link("""
        # file: main.py
        from typing import overload
        @overload
        def parse(text: str) -> str: ...
        @overload
        def parse(text: bytes) -> bytes: ...
        def parse(text): ...
        class Base:
            def __init__(self): ...
        class Child(Base): ...
        def main():
            parse("a")  # calls: parse
            Child()  # calls: Child  # references: Base.__init__
    """)
    assert "main.py::parse#2" not in linked.flags


def test_cycles_and_long_chains_end(link):
    chain = ".step()" * 1500
    link(f"""
        # file: a.py
        from b import B, loop
        class A(B):
            def step(self):
                return self
        def main():
            loop()
            A(){chain}.missing()
            A().step()  # calls: A, A.step
        # file: b.py
        from a import A, loop
        class B(A): ...
    """)


def test_a_subclass_may_declare_what_its_base_only_assigns(link):
    link("""
        # file: main.py
        class Base:
            def __init__(self):
                if not hasattr(self, "_store"):
                    self._store = print
            def put(self):
                self._store()  # calls: Fast._store
        class Fast(Base):
            def _store(self): ...
    """)
