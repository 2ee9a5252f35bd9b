"""An answer does not depend on which file is linked first, even where a class's bases lead back to it."""

from itertools import permutations

import pytest

OWN_NAMESPACE = """
export interface Pipeable { pipe(): void }
export interface A extends A.Variance, Pipeable {}
export declare namespace A { export interface Variance {} }
export interface B extends A {}
"""
EACH_OTHER = """
export interface Pipeable { pipe(): void }
export interface A extends B.Variance, Pipeable {}
export declare namespace A { export interface Variance {} }
export interface B extends A.Variance, Pipeable {}
export declare namespace B { export interface Variance {} }
"""
USERS = [
    f"import {{{name}}} from './m'\nexport function use{name}(it: {name}) {{ it.pipe() }}\n" for name in "AB"
]


@pytest.mark.parametrize("types", [OWN_NAMESPACE, EACH_OTHER], ids=["own namespace", "each other's"])
def test_inherited_members_are_found_in_any_order(make_project, types):
    for paths in [*permutations(["a.ts", "b.ts"]), ("a.ts", "z.ts"), ("y.ts", "z.ts")]:
        project = make_project({"m.ts": types, **dict(zip(paths, USERS, strict=True))})
        callers = project.callers("m.ts::Pipeable.pipe").callers
        assert sorted((each.id[-4:], each.sites[0].confidence) for each in callers) == [
            ("useA", "exact"),
            ("useB", "exact"),
        ], paths
