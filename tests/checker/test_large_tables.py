"""The replay of a table without enumeration. Small groups get the proof by force, so enumeration is the reference."""

import copy
import json
from collections import Counter
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat import checker
from exactscat.characters.lattice.table import build_proof_data
from exactscat.claims.table_proof import should_include_proof
from exactscat.groups.permutation import PermutationGroup
from exactscat.groups.space_stabilizer import compute_space_cosets
from tests.support.documents import replay_document


def force_proof(group, claims="table", **options):
    table = xs.character_table(group)
    document = json.loads(xs.verify(xs.named_kernel(table), claims=claims, sample=False, **options).certificate())
    return document | {"version": 2, "proof": build_proof_data(table)}


@cache
def build_document_text(name):
    return json.dumps(force_proof(xs.group(name)))


def build_document(name):
    return json.loads(build_document_text(name))


def remove_proof(document):
    return {field: value for field, value in document.items() if field != "proof"}


def prove_both_tables(document):
    enumerated_table = checker.Table(document["table"])
    large_table = checker.LargeTable(document["table"], document["proof"])
    enumerated_table.prove_table(document["group"])
    large_table.prove_table(document["group"])
    return enumerated_table, large_table


def assert_rejected(document, reason):
    with pytest.raises(checker.RejectedError, match=reason):
        replay_document(document)


def append_induction(document, generators, exponents, class_index=0, root_order=4):
    proof = document["proof"]
    indices = list(range(len(proof["elements"]), len(proof["elements"]) + len(generators)))
    proof["elements"] += [[images[point] for point in proof["base"]] for images in generators]
    proof["steps"].append(["induce", class_index, 0, root_order, indices, exponents])
    return document


@pytest.mark.parametrize("name", ["C1", "S2", "Z4 x S3", "A5", "Q8 x Z3", "PSL(2,7)", "SL(2,5)", "S3 wr S2", "M11"])
def test_classes_power_maps_and_constituents_equal_the_enumerated_ones(name):
    expected, actual = prove_both_tables(build_document(name))
    random = Random(0)
    indices = random.sample(range(expected.order), min(expected.order, 60))
    classes = [actual.classes.classify_element(actual.chain.unrank_element(index)) for index in indices]
    assert classes == [expected.class_of[index] for index in indices]
    assert actual.powers == expected.powers
    signal = {index: random.randint(1, 9) for index in indices[:12]}
    assert actual.compute_correlation(signal) == expected.compute_correlation(signal)
    subset = set(random.sample(range(expected.class_count), min(expected.class_count, 2)))
    assert actual.find_constituents(subset) == expected.find_constituents(subset)


@settings(max_examples=20)
@given(st.lists(st.permutations(range(7)), min_size=1, max_size=2))
def test_statements_equal_those_of_the_enumeration(generators):
    document = force_proof(PermutationGroup(generators), ["table", "lovasz", "relaxed-decay"])
    assert replay_document(document) == (replay_document(remove_proof(document)).statements, [])


@pytest.mark.parametrize(("name", "kind"), [("S5", "top-2"), ("A6", "pairs"), ("D6", "points"), ("S4", "top-4")])
def test_space_equals_the_enumerated_one(name, kind):
    group = xs.group(name)
    document = force_proof(group, ["table", "decay", "optimal-decay"], space=kind)
    assert replay_document(document) == (replay_document(remove_proof(document)).statements, [])
    cosets = compute_space_cosets(xs.build_homogeneous_space(group, kind))
    enumerated_table, large_table = prove_both_tables(document)
    expected = checker.Space(enumerated_table, document["space"])
    actual = checker.LargeSpace(large_table, document["space"] | {"stabilizer": cosets.stabilizer_generators})
    expected.prove_space()
    actual.prove_space()
    assert actual.class_counts == expected.class_counts
    assert sorted(cosets.minimal_elements.tolist()) == expected.representatives
    assert actual.count_quotients([0, 2, 3]) == expected.count_quotients([0, 2, 3])


def test_space_with_another_stabilizer_is_rejected():
    document = force_proof(xs.group("S5"), "decay", space="pairs")
    document["space"]["stabilizer"] = []
    assert_rejected(document, "characters of the space")


@pytest.mark.parametrize(
    ("name", "space"), [("A10", None), ("M22 x Z3", None), ("A11", "pairs"), ("M22 x Aff(3)", None)]
)
def test_every_claim_on_a_large_group_replays_in_full(name, space):
    report = xs.verify(xs.named_kernel(xs.character_table(xs.group(name))), space=space)
    document = json.loads(report.certificate())
    statements, skipped = replay_document(document)
    assert (len(statements), skipped) == (len(document["claims"]) + 1, [])
    assert len(statements) > 14
    assert not any("IF" in statement for statement in statements)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("A8", False), ("S9", True), ("J1", True), ("S16", True), ("S17", False), ("M22 x Aff(3)", False)],
)
def test_proof_is_included_where_enumeration_is_slow_and_the_group_is_within_limits(name, expected):
    assert should_include_proof(xs.group(name)) is expected


@cache
def build_product_text():
    kernel = xs.named_kernel(xs.character_table(xs.group("Aff(3) x M22 x Z_8^*")))
    return xs.verify(kernel, claims=["table", "lovasz"], sample=False).certificate()


def test_product_is_proved_by_its_factors():
    document = json.loads(build_product_text())
    assert [entry["proof"] is None for entry in document["proof"]["factors"]] == [True, False, True, True]
    assert not replay_document(document).skipped
    table = checker.read_table(document["table"], document["proof"])
    table.prove_table(document["group"])
    assert table.inverses == list(xs.group("Aff(3) x M22 x Z_8^*").classes.power_map(-1))


def swap_entries(values, first, second):
    values[first], values[second] = values[second], values[first]


def replace_last_entry(values, value):
    values[-1] = value


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda table, factors: factors[1]["proof"]["steps"].pop(), "deficient rank"),
        (lambda table, factors: factors.pop(), "expected a list of 4"),
        (lambda table, factors: factors[1]["table"].update(representatives=None), "expected a list"),
        (lambda table, factors: swap_entries(factors, 0, 2), "order"),
        (lambda table, factors: swap_entries(table["sizes"], 1, -1), "class size"),
        (
            lambda table, factors: replace_last_entry(table["sizes"], table["sizes"][-1] + 24),
            "not those of the product",
        ),
        (lambda table, factors: replace_last_entry(table["representatives"], 4 * 443_519), "not a product"),
        (lambda table, factors: replace_last_entry(table["index"], table["index"][-2]), "not the products"),
        (lambda table, factors: replace_last_entry(table["pool"], "-1000"), "is missing"),
    ],
)
def test_wrong_product_is_rejected(damage, reason):
    document = json.loads(build_product_text())
    damage(document["table"], document["proof"]["factors"])
    assert_rejected(document, reason)


def test_missing_class_is_rejected():
    document = build_document("S3")
    table = document["table"]
    table.update(sizes=table["sizes"][:2], representatives=table["representatives"][:2])
    table["index"] = [row[:2] for row in table["index"][:2]]
    document["kernel"] = [row[:2] for row in document["kernel"]]
    document["proof"].update(classes=document["proof"]["classes"][:2], operands=[], steps=[["trivial"]])
    assert_rejected(document, "order of the group exceeds")


def test_class_that_replaces_another_of_its_size_is_rejected():
    document = build_document("A5")
    document["proof"]["classes"][4] = document["proof"]["classes"][3]
    assert_rejected(document, "class 4: a leaf is repeated")


def test_repeated_leaf_is_rejected():
    document = build_document("S4")
    entry = document["proof"]["classes"][4]
    entry["paths"].append(entry["paths"][0])
    assert_rejected(document, "class 4: a leaf is repeated")


def test_missing_leaf_is_rejected():
    document = build_document("M11")
    max(document["proof"]["classes"], key=lambda entry: len(entry["paths"]))["paths"].pop()
    assert_rejected(document, "unequal bounds")


def test_wrong_centralizer_is_rejected():
    document = build_document("S5")
    classes = document["proof"]["classes"]
    classes[1]["centralizer"] = [classes[1]["element"]]
    assert_rejected(document, "class 1: .* unequal bounds")
    classes[1]["centralizer"] = classes[0]["centralizer"]
    assert_rejected(document, "class 1: an element does not commute")


def test_wrong_class_sizes_are_rejected():
    document = build_document("S5")
    sizes = document["table"]["sizes"]
    sizes[1], sizes[2] = sizes[2], sizes[1]
    assert_rejected(document, "class 1: the size is not as stated")


def test_wrong_order_and_representatives_are_rejected():
    document = build_document("A5")
    representatives = document["table"]["representatives"]
    representatives[3], representatives[4] = representatives[4], representatives[3]
    assert_rejected(document, "class 3 does not hold its representative")
    document["table"]["sizes"][1] += 60
    assert_rejected(document, "the group has order 60")


def test_wrong_paths_are_rejected():
    document = build_document("S5")
    paths = document["proof"]["classes"][1]["paths"]
    (path,) = copy.deepcopy(paths)
    for entry, reason in [
        (path[:-1], "not complete"),
        ([*path, 0], "continues past its leaf"),
        ([0, path[1], *path[1:-1]], "breaks the rule"),
        ([1, *path[1:]], "shares more points"),
    ]:
        paths[0] = entry
        assert_rejected(document, reason)


def test_wrong_base_and_foreign_element_are_rejected():
    document = build_document("D5")
    assert document["proof"]["base"] == [0, 1]
    document["proof"]["classes"][1]["element"] = [0, 2]
    assert_rejected(document, "does not lie in the group")
    document["proof"]["base"] = [1, 2]
    assert_rejected(document, "moves a point below its base point")
    document["proof"].update(base=[0], classes=[{"element": [0], "centralizer": [], "paths": [[0]]}] * 4, elements=[])
    assert_rejected(document, "fixes the base")


@pytest.mark.parametrize(
    ("name", "size", "reason"), [("S5", 20, "not an integer"), ("PSL(2,8)", 72, "breaks a power map")]
)
def test_swapped_columns_are_rejected(name, size, reason):
    document = build_document(name)
    first, second = [c for c, class_size in enumerate(document["table"]["sizes"]) if class_size == size][-2:]
    for row in document["table"]["index"]:
        row[first], row[second] = row[second], row[first]
    assert_rejected(document, reason)


def test_repeated_row_is_rejected():
    document = build_document("S4")
    document["table"]["index"][4] = document["table"]["index"][3]
    assert_rejected(document, "not orthonormal")


def test_column_outside_the_field_of_its_element_is_rejected():
    document = build_document("A5")
    for row in document["table"]["index"]:
        row[2], row[3] = row[3], row[2]
    assert_rejected(document, "column 2 breaks a power map")


def test_table_of_another_group_is_rejected():
    # Z4 and Z2 x Z2 have equal class sizes, and both tables are orthonormal.
    document = build_document("(1,2,3,4)")
    document["table"].update({field: build_document("S2 x S2")["table"][field] for field in ("pool", "index")})
    assert_rejected(document, "breaks a power map")


FOUR_CYCLE, DOUBLE_TRANSPOSITION, TRANSPOSITION = [1, 2, 3, 0], [2, 3, 0, 1], [1, 0, 2, 3]


def test_induced_character_has_the_values_of_the_definition():
    document = append_induction(build_document("S4"), [DOUBLE_TRANSPOSITION, FOUR_CYCLE], [2, 1])
    _, table = prove_both_tables(document)
    values = table.induce_character(*document["proof"]["steps"][-1][1:])
    assert [(value + 6) % table.modulus - 6 for value in values] == [6, -2, 0, 0, 0]


@pytest.mark.parametrize(
    ("generators", "exponents", "options", "reason"),
    [
        ([DOUBLE_TRANSPOSITION, FOUR_CYCLE], [0, 1], {}, "not a homomorphism"),
        ([DOUBLE_TRANSPOSITION, [1, 0, 3, 2], TRANSPOSITION], [0, 2, 0], {}, "not a homomorphism"),
        ([FOUR_CYCLE], [1], {}, "not a polycyclic sequence"),
        ([DOUBLE_TRANSPOSITION, TRANSPOSITION], [0, 0], {}, "not a polycyclic sequence"),
        ([TRANSPOSITION, TRANSPOSITION], [0, 0], {}, "not distinct"),
        ([DOUBLE_TRANSPOSITION], [0], {"class_index": 3}, "does not commute"),
        ([DOUBLE_TRANSPOSITION], [0], {"class_index": 1}, "m is not a power"),
        ([DOUBLE_TRANSPOSITION], [0], {"root_order": 6}, "m is not a power"),
        ([DOUBLE_TRANSPOSITION], [0], {"root_order": 8}, "m is not a power"),
    ],
)
def test_wrong_induction_is_rejected(generators, exponents, options, reason):
    assert_rejected(append_induction(build_document("S4"), generators, exponents, **options), reason)


@pytest.mark.parametrize(("prime", "degree", "length"), [(2, 8, 7), (3, 9, 4)])
@given(random=st.randoms(use_true_random=True))
@settings(max_examples=5, derandomize=True, deadline=None)
def test_sylow_subgroup_locates_conjugates_of_its_elements(prime, degree, length, random):
    labels = random.sample(range(degree), degree)
    shifts = [(size, start) for size in (prime**n for n in range(3)) for start in range(0, degree, size * prime)]
    generators = []
    for size, start in shifts[:length]:
        block = labels[start : start + size * prime]
        mapping = dict(zip(block, block[size:] + block[:size], strict=True))
        generators.append(tuple(mapping.get(point, point) for point in range(degree)))
    chain = checker.StabilizerChain(generators, tuple(range(degree)), list(range(degree)), prime**length)
    group = checker.PolycyclicGroup(generators, prime, chain, block_size=prime**2)
    subgroup = checker.PolycyclicGroup(generators[: length - 1], prime, chain)
    elements = list(map(group.build_element, range(group.order)))
    u = random.choice(elements)
    expected = [tuple(u[x[u.index(point)]] for point in range(degree)) for x in elements]
    assert [elements[index] for index in group.locate_conjugates(group, u)] == expected
    assert [elements[index] for index in group.locate_conjugates(subgroup, u)] == expected[: subgroup.order]
    assert subgroup.locate_product(generators[-1:]) == subgroup.order


def test_generator_with_distinct_keys_and_a_power_outside_the_subgroup_is_rejected():
    document = append_induction(build_document("S6"), [[1, 0, 3, 4, 5, 2]], [0])
    assert_rejected(document, "generators of a subgroup are not a polycyclic sequence")


def test_program_of_deficient_rank_is_rejected():
    document = build_document("S5")
    document["proof"]["steps"].pop()
    assert_rejected(document, "deficient rank")
    document["proof"]["steps"] = []
    assert_rejected(document, "deficient rank")


def test_operand_that_is_not_known_to_be_a_character_is_rejected():
    # With unchecked operands, the products of the rows with row 0 would span any orthonormal table.
    document = build_document("S4")
    document["proof"].update(
        operands=[[r, 1] for r in range(5)], steps=[["trivial"], *(["product", 0, r] for r in range(5))]
    )
    assert_rejected(document, "step 2: operand 1 is not known")


def test_delta_at_a_composite_number_is_rejected():
    document = build_document("S5")
    document["proof"]["operands"].append([0, 1])
    document["proof"]["steps"].append(["delta", len(document["proof"]["operands"]) - 1, 4])
    assert_rejected(document, "no prime factor")


@given(st.sampled_from([4, 6, 12]), st.lists(st.lists(st.integers(-30, 30), min_size=3, max_size=3), max_size=5))
def test_lattice_membership_equals_the_span_by_enumeration(modulus, vectors):
    rows = [[modulus] + [0] * (2 - column) for column in range(3)]
    span = {(0, 0, 0)}
    for vector in vectors:
        assert checker.add_lattice_vector(rows, list(vector), modulus) == (
            tuple(x % modulus for x in vector) not in span
        )
        span = {
            tuple((x + n * y) % modulus for x, y in zip(member, vector, strict=True))
            for member in span
            for n in range(modulus)
        }
    assert rows[0][0] * rows[1][0] * rows[2][0] * len(span) == modulus**3


def iterate_locations(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from iterate_locations(data[key])


def test_damaged_proof_is_rejected_or_still_valid_and_raises_no_other_error():
    document = append_induction(build_document("S4"), [DOUBLE_TRANSPOSITION, FOUR_CYCLE], [2, 1])
    expected = replay_document(document)
    outcomes = Counter()
    for container, key in list(iterate_locations(document["proof"])):
        original = container[key]
        for replacement in (None, -1, 0, 3, 4, 10**20, True, "delta", [], [[]], {}):
            container[key] = replacement
            try:
                outcomes[replay_document(document) == expected] += 1
            except checker.RejectedError:
                outcomes["rejected"] += 1
        container[key] = original
    assert outcomes.keys() == {True, "rejected"}
    assert outcomes["rejected"] > 5 * outcomes[True]


def test_proof_needs_version_2_and_lexicographic_elements():
    assert_rejected(build_document("S3") | {"version": 1}, "expected version 2")
    assert_rejected(build_document("S3") | {"group": [{"affine": 3}]}, "Aff")


def test_work_limit_leaves_every_statement_conditional():
    document = force_proof(xs.group("S5"), ["table", "lovasz", "relaxed-decay"])
    expected = replay_document(document).statements
    results = [replay_document(document, work_limit=limit) for limit in range(2_000, 120_000, 4_000)]
    assert results[0].skipped
    assert not results[-1].skipped
    for statements, skipped in results:
        assert all(line in expected or "IF the table is right" in line for line in statements[1:])
        assert skipped or statements == expected


def test_claim_that_needs_all_elements_is_named_as_not_replayed():
    document = force_proof(xs.group("S3"), "decay", signal=[1, 0, 2, 0, 0, 0])
    if "radius" in (cascade := document["claims"][-1])["evidence"]:
        cascade["evidence"] = checker.upgrade_cascade(cascade["evidence"])
    assert replay_document(document).skipped == ["cascade (the group was not enumerated)"]
