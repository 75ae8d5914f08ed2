"""Each check in the proof of a table without enumeration rejects a mutation."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import exactscat as xs
from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.characters.lattice.proof import Program, check_program
from exactscat.characters.lattice.steps import ElementarySubgroup, InductionStep, OperationStep
from exactscat.characters.lattice.table import find_proved_rows, prove_closed_form
from exactscat.errors import ProofError
from exactscat.groups.large.classes import LargeClasses
from exactscat.groups.large.p_groups import PolycyclicGroup
from exactscat.groups.large.paths import ElementPaths
from exactscat.groups.large.search import ClassSearch, prove_centralizer_order
from exactscat.groups.permutation import PermutationGroup
from tests.characters.test_large_groups import get_large_group


@cache
def get_proved_rows():
    return find_proved_rows(get_large_group("HS"))


def check_mutation(**changes):
    rows = replace(get_proved_rows(), **changes)
    return check_program(rows.classes, rows.pool, rows.index, rows.program)


def get_induction_step():
    return next(step for step in get_proved_rows().program.steps if isinstance(step, InductionStep))


def append_step(step):
    program = get_proved_rows().program
    return Program([*program.steps, step], program.operands)


def test_unchanged_program_passes():
    assert check_mutation().steps == get_proved_rows().program.steps


def test_missing_repeated_or_nonmember_representative_is_rejected():
    classes = get_proved_rows().classes
    images = classes.representative_images
    for mutated in (images[:-1], images[[*range(23), 22]], images[::-1]):
        with pytest.raises(ProofError, match="exactly once"):
            LargeClasses(classes.search, mutated)
    with pytest.raises(ProofError, match="does not lie in the group"):
        LargeClasses(classes.search, np.vstack([images[:-1], np.roll(np.arange(100), 1)]))
    with pytest.raises(ProofError, match="does not lie in the group"):
        ClassSearch(classes.tree.chain, "HS", initial_elements=np.roll(np.arange(100), 1)[None])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sizes": (1, 15, 20, 18, 6)}, "class sizes"),
        ({"orders": (1, 3, 2, 5, 5)}, "element orders"),
        ({"power_map": lambda exponent: np.arange(5)}, "power map"),
    ],
)
def test_wrong_stated_class_data_is_rejected(changes, message):
    group = PermutationGroup(xs.group("A5").permutation_generators)
    group.classes = replace(group.classes, **changes)
    with pytest.raises(ProofError, match=message):
        find_proved_rows(group)


def test_wrong_centralizer_is_rejected():
    found, other = get_proved_rows().classes.found[1:3]
    assert prove_centralizer_order(found.element, found.leaves) == 7680
    with pytest.raises(ProofError, match="at least"):
        prove_centralizer_order(found.element, replace(found.leaves, generators=found.leaves.generators[:1]))
    with pytest.raises(ProofError, match="at least"):
        prove_centralizer_order(found.element, replace(found.leaves, weight=found.leaves.weight / 2))
    with pytest.raises(ProofError, match="does not commute"):
        prove_centralizer_order(found.element, other.leaves)


def test_repeated_leaf_is_rejected(monkeypatch):
    find_path = ElementPaths.find_path
    monkeypatch.setattr(ElementPaths, "find_path", lambda paths: find_path(paths)._replace(leaf=()))
    with pytest.raises(ProofError, match="are conjugate"):
        ClassSearch(get_proved_rows().classes.tree.chain, "HS")


def test_swapped_columns_of_equal_size_are_rejected():
    rows = get_proved_rows()
    first, second = np.flatnonzero((rows.classes.orders == 8) & (rows.classes.centralizer_orders == 16))[:2]
    index = rows.index.copy()
    index[:, [first, second]] = index[:, [second, first]]
    with pytest.raises(ProofError, match="not an integer combination"):
        check_mutation(index=index)


def test_wrong_values_are_rejected():
    rows = get_proved_rows()
    with pytest.raises(ProofError, match="24 x 24"):
        check_mutation(index=rows.index[:-1])
    with pytest.raises(ProofError, match="roots of unity"):
        check_mutation(pool=[*rows.pool[:-1], Cyclotomic.root(13)])
    with pytest.raises(ProofError, match="roots of unity"):
        check_mutation(pool=[*rows.pool[:-1], Cyclotomic.of(1) / 2])
    with pytest.raises(ProofError, match="distinct values"):
        check_mutation(pool=[*rows.pool, rows.pool[0]])
    with pytest.raises(ProofError, match="positive integer"):
        check_mutation(pool=[-value for value in rows.pool])
    with pytest.raises(ProofError, match="power map"):
        check_mutation(index=rows.index[:, [*range(21), 22, 21, 23]])
    with pytest.raises(ProofError, match="orthonormal"):
        check_mutation(index=rows.index[[*range(23), 22]])


def test_program_of_deficient_rank_is_rejected():
    program = get_proved_rows().program
    with pytest.raises(ProofError, match="deficient rank"):
        check_mutation(program=Program(program.steps[:-1], program.operands))


def test_operand_that_is_not_yet_a_virtual_character_is_rejected():
    program = get_proved_rows().program
    step = OperationStep("adams", (len(program.operands),), 2)
    with pytest.raises(ProofError, match="not known to be a virtual character"):
        check_mutation(program=Program([step, *program.steps], [*program.operands, [0] * 23 + [1]]))


def test_delta_at_composite_number_is_rejected():
    with pytest.raises(ProofError, match="not a step"):
        check_mutation(program=append_step(OperationStep("delta", (0,), 4)))


def test_linear_character_that_is_no_homomorphism_is_rejected():
    step = get_induction_step()
    exponents = step.exponents.copy()
    # The first generator has order p, so it cannot map to a primitive root of the larger order `modulus`.
    exponents[0] = 1
    with pytest.raises(ProofError, match="homomorphism"):
        check_mutation(program=append_step(replace(step, exponents=exponents)))


def test_generator_outside_the_group_with_the_base_images_of_a_member_is_rejected():
    step = get_induction_step()
    nonmember = step.generators[-1].copy()
    nonmember[[98, 99]] = nonmember[[99, 98]]
    with pytest.raises(ProofError, match="does not lie in its p-subgroup"):
        replace(step, generators=[*step.generators[:-1], nonmember]).count_values()


def test_wrong_subgroup_is_rejected():
    classes = get_proved_rows().classes
    step = get_induction_step()
    p_group = step.subgroup.p_group
    nonmember = classes.found[-1].element
    with pytest.raises(ProofError, match="does not lie in its p-subgroup"):
        replace(step, generators=[nonmember]).count_values()
    with pytest.raises(ProofError, match="not distinct"):
        replace(step, generators=step.generators[:1] * 2).count_values()
    with pytest.raises(ProofError, match="not a group"):
        PolycyclicGroup(2, p_group.base, [nonmember])
    with pytest.raises(ProofError, match="polycyclic"):
        PolycyclicGroup(2, np.array([0, 2]), [np.array([1, 0, 3, 4, 5, 2])]).evaluate_character(2, np.array([0]))
    with pytest.raises(ProofError, match="direct product"):
        ElementarySubgroup(classes, int(np.flatnonzero(classes.orders == 11)[0]), p_group)


def test_elementary_subgroup_with_common_prime_or_outside_the_group_is_rejected():
    classes = get_proved_rows().classes
    base = classes.tree.chain.base
    with pytest.raises(ProofError, match="direct product"):
        ElementarySubgroup(classes, 1, PolycyclicGroup(2, base, [classes.found[1].element]))
    transposition = np.r_[1, 0, 2:100].astype(classes.tree.identity.dtype)
    with pytest.raises(ProofError, match="direct product"):
        ElementarySubgroup(classes, 0, PolycyclicGroup(2, base, [transposition]))


def test_closed_form_that_differs_from_proved_table_is_rejected():
    table = xs.character_table(xs.group("A6"))
    with pytest.raises(ProofError, match="differs"):
        prove_closed_form(table.group, table.pool, table.index[:, [0, 1, 3, 2, 4, 5, 6]], None)
