"""Each formula against the general algorithm, which sees only the generators, and against independent facts."""

import pickle
from math import factorial, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactscat as xs
from exactscat.characters.compute import compute_table
from exactscat.characters.general import general_table
from exactscat.characters.proof import prove_table
from exactscat.groups.constructions.direct_product import DirectProduct
from exactscat.groups.permutation import PermutationGroup

FORMULA_GROUPS = [
    *(f"{family}{n}" for family in ("S", "A") for n in range(1, 10)),
    *(f"{family}{n}" for family in ("D", "Dic") for n in (*range(1, 10), 12, 15, 16, 30)),
    *(f"{kind}(2,{q})" for kind in ("GL", "SL", "PGL", "PSL") for q in (2, 3, 4, 5, 7, 8, 9, 11)),
    *(f"{kind}(2,{q})" for kind in ("SL", "PGL", "PSL") for q in (13, 16, 25, 27)),
    *(f"Aff({q})" for q in (4, 8, 9, 16, 25, 27, 49)),
]


def are_tables_equal(first, second):
    return first.pool == second.pool and np.array_equal(first.index, second.index)


@pytest.mark.parametrize("name", FORMULA_GROUPS)
def test_named_group_matches_orderings_and_table_of_its_generators(name):
    named = xs.group(name)
    unnamed = PermutationGroup(named.permutation_generators)
    assert named.order == unnamed.order
    assert np.array_equal(named.representative_images, unnamed.representative_images)
    assert (named.classes.sizes, named.classes.orders) == (unnamed.classes.sizes, unnamed.classes.orders)
    for exponent in (*range(-3, 14), 10**20 + 1):
        assert np.array_equal(named.classes.power_map(exponent), unnamed.classes.power_map(exponent))
    assert are_tables_equal(xs.character_table(named), general_table(unnamed))
    assert list(named.representative_names) == [named.element_name(g) for g in named.representatives]


@pytest.mark.parametrize("name", ["Aff(2)", "Aff(3)", "Aff(7)", "Aff(19)", "S3 x C4", "Q8 x Aff(5)", "A4 x Z_7^* x C1"])
def test_non_permutation_groups_match_general_algorithm(name):
    assert are_tables_equal(xs.character_table(xs.group(name)), general_table(xs.group(name)))


@given(st.lists(st.sampled_from(["C1", "C2", "C3", "C4", "S3", "Q8", "A4", "D5", "Aff(4)"]), min_size=1, max_size=3))
def test_product_passes_the_complete_check(names):
    group = DirectProduct([xs.group(name) for name in names])
    table = xs.character_table(group)
    assert "product-characters" in table.proof.lemmas and table.proof.formula is None
    assert prove_table(group, table.pool, table.index).lemmas == ("table-check",)


@pytest.mark.parametrize("name", ["S6", "Aff(61)", "Aff(313)", "S9", "PSL(2,101)", "D200", "GL(2,13)"])
def test_enumerable_groups_trust_no_formula(name):
    proof = xs.character_table(xs.group(name)).proof
    assert proof.formula is None and proof.lemmas == ("table-check",)


@pytest.mark.parametrize(
    "name", ["S20", "A17", "Aff(1009)", "PSL(2,503)", "PSL(2,2003)", "SL(2,53)", "GL(2,25)", "Dic601"]
)
def test_large_groups_report_formula_without_enumeration(name):
    group = xs.group(name)
    proof = xs.character_table(group).proof
    assert proof.formula and not proof.lemmas and any("orthogonality" in line for line in proof.checked)
    assert not {"enumeration", "stabilizer_chain", "class_of"} & set(vars(group))


def test_product_reports_trusted_formulas_of_factors():
    assert xs.character_table(xs.group("S17 x S3")).proof.formula == "the Murnaghan-Nakayama rule"


@pytest.mark.parametrize("name", ["A7", "SL(2,7)", "Aff(9)", "Dic3"])
def test_partial_and_complete_checks_give_same_ordering(name):
    complete = xs.character_table(xs.group(name))
    trusted = compute_table(xs.group(name), max_checked_classes=0)
    assert trusted.proof.formula and are_tables_equal(trusted, complete) and trusted.labels == complete.labels


def parse_partition(label):
    pieces = (piece.partition("^") for piece in label.strip("[]+-").split(","))
    return [int(part) for part, _, count in pieces for _ in range(int(count or 1))]


def test_partition_labels_obey_the_hook_and_content_formulas():
    table = xs.character_table(xs.group("S20"))
    transpositions = table.classes.labels.index("[2,1^18]")
    assert len(table) == 627
    for row, shape in enumerate(map(parse_partition, table.labels)):
        cells = [(i, j) for i, part in enumerate(shape) for j in range(part)]
        degree = factorial(20) // prod(shape[i] - j + sum(part > j for part in shape[i + 1 :]) for i, j in cells)
        assert table.degrees[row] == degree
        assert table[row, transpositions] * 190 == degree * sum(j - i for i, j in cells)


def test_split_characters_of_an_alternating_group_are_marked_as_documented():
    table = xs.character_table(xs.group("A5"))
    value = table[table.labels.index("[3,1^2]+"), table.classes.labels.index("[5]+")]
    assert float(value) == pytest.approx((1 + 5**0.5) / 2)
    assert table.classes.power_map(2).tolist() == [0, 0, 2, 4, 3]


def test_known_tables():
    simple = xs.character_table(xs.group("PSL(2,7)"))
    assert simple.indicators == (1, 0, 0, 1, 1, 1)
    assert complex(simple[1, 4]) == pytest.approx((-1 + 7**0.5 * 1j) / 2)
    dihedral, quaternion = (xs.character_table(xs.group(name)) for name in ("D4", "Q8"))
    assert sorted(dihedral.to_numpy().tolist()) == sorted(quaternion.to_numpy().tolist())
    assert (dihedral.indicators[-1], quaternion.indicators[-1]) == (1, -1)


def test_table_is_cached_on_group_and_picklable():
    group = xs.group("SL(2,5) x S3")
    table = xs.character_table(group)
    copy = pickle.loads(pickle.dumps(table))
    assert xs.character_table(group) is table and xs.character_table(copy.group) is copy
    assert are_tables_equal(copy, table) and copy.indicators == table.indicators


def test_character_table_rejects_non_group_argument():
    with pytest.raises(xs.ExactscatError, match="group must be a Group"):
        xs.character_table("S4")
