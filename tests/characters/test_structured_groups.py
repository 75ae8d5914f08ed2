"""Recognition of Sₙ, Aₙ, direct products and wreath products, and the closed form for H wr Sₙ."""

import csv
import json
import pickle
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat.characters.compute import compute_table
from exactscat.characters.general import general_table
from exactscat.characters.lattice.search import LatticeSearch
from exactscat.errors import LimitError, ProofError
from exactscat.groups.families.wreath import SymmetricWreathProduct
from exactscat.groups.permutation import PermutationGroup
from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.groups.structure.direct_factors import find_factor_supports
from exactscat.groups.structure.model import restrict_permutations
from exactscat.groups.structure.recognition import recognize_structure
from tests.support.builders import run_command

GENERATOR_DIRECTORY = Path(__file__).parent / "large_groups"
S5_WR_S4 = str(GENERATOR_DIRECTORY / "S5wrS4.txt")
S8_X_A8 = "(1,3,5,7,9,11,13,15), (1,3)(2,4,6), (4,6,8,10,12,14,16)"


def relabel_points(group, seed, fixed_point_count=0):
    generators = group.compute_generator_images()
    labels = np.random.default_rng(seed).permutation(generators.shape[1] + fixed_point_count)
    images = np.tile(np.arange(len(labels)), (len(generators), 1))
    images[:, labels[: generators.shape[1]]] = labels[generators]
    return PermutationGroup(images)


def replace_generators(group, seed):
    rng = np.random.default_rng(seed)
    generators = list(group.permutation_generators)
    for _ in range(30):
        first, second = rng.choice(len(generators), 2, replace=False)
        generators[first] = generators[second][generators[first]]
    return PermutationGroup(generators)


def collect_rows(table, columns):
    return {tuple(table.pool[entry] for entry in row) for row in table.index[:, columns].tolist()}


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"{base} wr S2"
            for base in ("C2", "C5", "S4", "Q8", "A5", "(C7:C3)", "(C2 x C2)", "(S3 x C2)", "(S2 wr S2)")
        ),
        *("C3 wr S3", "A4 wr S3", "D5 wr S3", "(C2 x C2) wr S3", "(C1 x C2) wr S3", "S3 wr S4", "C3 wr S4", "C2 wr S6"),
        *("S3 x C4", "A5 x Q8", "C3 x C3 x D5", "(S3 wr S2) x A4", "S5", "A6", "(C1 x C1) wr S5"),
    ],
)
def test_recognized_table_equals_the_general_algorithm(name):
    group = relabel_points(xs.group(name), seed=len(name), fixed_point_count=len(name) % 3)
    structure = recognize_structure(group)
    actual = compute_table(structure.model, max_checked_classes=0)
    columns = group.classify_elements(group.get_element_index(structure.build_representative_images()))
    assert sorted(columns) == list(range(len(group.classes)))
    assert collect_rows(actual, slice(None)) == collect_rows(general_table(group), columns)
    assert actual.classes.sizes == tuple(np.take(group.classes.sizes, columns))
    assert actual.classes.orders == tuple(np.take(group.classes.orders, columns))
    for exponent in range(-2, 13):
        assert np.array_equal(columns[actual.classes.power_map(exponent)], group.classes.power_map(exponent)[columns])
    elements = np.random.default_rng(0).integers(group.order, size=200)
    classes = structure.classify_permutations(group.get_images(elements))
    assert np.array_equal(columns[classes], group.class_of[elements])


@pytest.mark.parametrize(
    "name",
    ["C2 wr A4", "S3 wr C3", "C2 wr C4", "W(D4)", "D6", "M11", "(1,2,3)(4,5,6)", "(1,2,3),(4,5,6),(1,2)(4,5)", "C1"],
)
def test_other_groups_are_not_recognized(name):
    assert recognize_structure(relabel_points(xs.group(name), seed=0)) is None


def test_supports_of_a_proper_subdirect_product_are_rejected(monkeypatch):
    supports = [np.arange(3), np.arange(3, 6)]
    monkeypatch.setattr("exactscat.groups.structure.recognition.find_factor_supports", lambda generators: supports)
    with pytest.raises(ProofError, match="not the direct product"):
        recognize_structure(xs.group("(1,2,3),(4,5,6),(1,2)(4,5)"))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.permutations(range(3)) | st.just([0, 1, 2]), min_size=4, max_size=4), min_size=1, max_size=4)
)
def test_factor_supports_are_the_finest_decomposition(components):
    generators = (np.array(components) + 3 * np.arange(4)[:, None]).reshape(-1, 12)
    support = np.flatnonzero((generators != np.arange(12)).any(axis=0))
    if not len(support):
        return
    generators = restrict_permutations(generators, support)

    def compute_order(points):
        return StabilizerChain(restrict_permutations(generators, np.array(sorted(points)))).order

    supports = [set(points.tolist()) for points in find_factor_supports(generators)]
    assert np.prod([compute_order(points) for points in supports]) == StabilizerChain(generators).order
    for points in supports:
        orbit_labels = set(support[list(points)] // 3)
        for count in range(1, len(orbit_labels)):
            for labels in combinations(orbit_labels, count):
                part = {point for point in points if support[point] // 3 in labels}
                assert compute_order(part) * compute_order(points - part) > compute_order(points)


@pytest.mark.parametrize("name", ["A4 wr S5", "(C2 x C2) wr S8", "(S6 x A5) wr S2", "A7 x A7 x C5", "A13"])
def test_stored_order_is_independent_of_the_generators(name):
    group = relabel_points(xs.group(name), seed=1, fixed_point_count=1)
    other = replace_generators(group, seed=2)
    assert group.structure is not None
    assert other == group
    assert np.array_equal(other.representative_images, group.representative_images)
    assert np.array_equal(other.classify_elements(other.representatives), np.arange(len(other.classes)))


@pytest.mark.parametrize(("name", "generators"), [("S17", "(1,2,...,17),(3,9)"), ("A19", "(1,2,...,19),(1,2,3)")])
def test_symmetric_generators_give_the_named_table(name, generators):
    expected = xs.character_table(xs.group(name))
    actual = xs.character_table(xs.group(generators))
    assert (actual.pool, actual.labels, actual.proof.formula) == (
        expected.pool,
        expected.labels,
        expected.proof.formula,
    )
    assert np.array_equal(actual.index, expected.index)
    assert actual.group.representative_names == expected.group.representative_names


@pytest.mark.parametrize("name", ["S5wrS4", "AGL2_3wrS3", "M11wr2"])
def test_degrees_equal_published_degrees(name):
    with (GENERATOR_DIRECTORY / "index.tsv").open() as file:
        row = next(row for row in csv.DictReader(file, delimiter="\t") if row["name"] == name)
    table = xs.character_table(xs.group(GENERATOR_DIRECTORY / f"{name}.txt"))
    assert table.degrees == tuple(map(int, row["character_degrees"].split(",")))


_GAP_WREATH_COMPARISON = """
expected := CharacterTableWreathSymmetric(base, {block_count});;
columns := List({parameters}, parameter -> Position(ClassParameters(expected), parameter));;
Print(Set(Irr(tbl), ValuesOfClassFunction) = Set(Irr(expected), chi -> chi{{columns}})
    and ForAll(PrimeDivisors(Size(G)), p -> columns{{PowerMap(tbl, p)}} = PowerMap(expected, p){{columns}})
    and SizesCentralizers(tbl) = SizesCentralizers(expected){{columns}}
    and List(reps, Order) = OrdersClassRepresentatives(tbl) and ForAll(reps, x -> x in G)
    and ForAll([1, 41 .. 241], i -> Size(Centralizer(G, reps[i])) = SizesCentralizers(tbl)[i]), "\\n");
"""


def build_gap_comparison(group):
    """Return a GAP program that prints whether the table equals GAP's own formula, column by column."""
    model = group.structure.model
    parameters = [
        [
            [length for length, index in reversed(cycle_type) if index == base_class]
            for base_class in range(model.base.class_count)
        ]
        for cycle_type in model.class_parameters
    ]
    return (
        f"{xs.render_table(xs.character_table(model.base), 'gap')} base := tbl;;\n"
        + xs.render_table(xs.character_table(group), "gap")
        + _GAP_WREATH_COMPARISON.format(block_count=model.block_count, parameters=parameters)
    )


@pytest.mark.skipif(shutil.which("gap") is None, reason="GAP is not installed")
def test_wreath_tables_power_maps_and_centralizers_equal_gap():
    groups = [relabel_points(xs.group(name), seed=3) for name in ("A4 wr S5", "PSL(2,13) wr S3")]
    script = "".join(map(build_gap_comparison, groups))
    command = ["gap", "-q", "-b", "--quitonbreak"]
    output = subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout
    assert output.split() == ["true"] * len(groups)


@pytest.mark.parametrize(("name", "reference"), [("W(B9)", "S2 wr S9"), ("W(C10)", "S2 wr S10"), ("W(A17)", "S18")])
def test_large_coxeter_groups_have_closed_forms(name, reference):
    group = xs.group(name)
    assert group == xs.group(reference)
    assert group.classes.sizes == xs.group(reference).classes.sizes


def test_proof_states_the_structure_and_the_trusted_formula():
    table = xs.character_table(xs.group(S5_WR_S4))
    assert table.proof.formula == "the Murnaghan-Nakayama rule for wreath products"
    assert {"group-recognition", "wreath-classes", "wreath-characters", "table-check"} <= set(table.proof.lemmas)
    assert "H wr S4, where H has order 120 on 5 points" in table.proof.checked[0]
    assert pickle.loads(pickle.dumps(table)).group.representative_names == table.group.representative_names


@pytest.mark.parametrize("text", ["M11 wr S2", S8_X_A8])
def test_tables_within_search_limits_trust_no_formula(text):
    proof = xs.character_table(xs.group(text)).proof
    assert proof.formula is None
    assert proof.lemmas[0] == "group-recognition"


def test_closed_form_is_reported_as_trusted_when_the_search_exceeds_its_limit(monkeypatch, tmp_path):
    expected = xs.character_table(xs.group("S11"))

    def raise_step_limit(search):
        raise LimitError("The step limit is exceeded.")

    monkeypatch.setattr(LatticeSearch, "find_irreducibles", raise_step_limit)
    table = xs.character_table(xs.group("S11"))
    assert (expected.proof.formula, table.proof.formula) == (None, "the Murnaghan-Nakayama rule")
    assert collect_rows(table, slice(None)) == collect_rows(expected, slice(None))
    assert "virtual-characters" not in table.proof.lemmas
    for format_name in ("text", "html"):
        text = " ".join(xs.render_table(table, format_name).split())
        assert "which is trusted" in text
        assert "Proved exactly" not in text
    report = xs.verify(xs.named_kernel(table), claims=["table", "decay"], sample=False)
    assert "trusts the Murnaghan-Nakayama rule" in report.notes[0]
    report.save(tmp_path / "s11.json")
    assert "IF the table is right" in run_command("check", tmp_path / "s11.json", expected_code=3).output


def test_product_inherits_the_formula_that_a_factor_trusts():
    table = xs.character_table(xs.group("(1,2,...,17),(1,2),(18,19)"))
    assert (len(table), table.proof.formula) == (594, "the Murnaghan-Nakayama rule")


@pytest.mark.parametrize("max_checked_classes", [0, 600])
def test_wrong_base_table_is_rejected(max_checked_classes):
    base = xs.group("(1,2,3),(1,2)")
    table = xs.character_table(base)
    table.index = table.index[:, [0, 2, 1]]
    with pytest.raises(ProofError):
        compute_table(SymmetricWreathProduct(base, 3, "S3 wr S3"), max_checked_classes=max_checked_classes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S6 wr S6", "order 100,306,130,042,880,000,000, and more classes than the limit of 6,000"),
        (",".join(f"({2 * index + 1},{2 * index + 2})" for index in range(40)), "more classes than the limit of 6,000"),
        ("(1,2,...,31),(1,2)", "limited to n up to 30"),
        ("Suz wr S2", "order 402,027,370,436,383,211,520,000, and its stabiliser chain on 3,564 points"),
        ("Suz wr S3", "limited to 4,100 points, and it needs 5,346"),
        ("S9 wr C3", "order 143,354,177,519,616,000, and a group with no formula"),
    ],
)
def test_limits_are_stated(text, message):
    with pytest.raises(LimitError, match=message):
        xs.character_table(xs.group(text))


def test_commands_accept_recognized_groups():
    assert len(json.loads(run_command("table", S8_X_A8, "--json", expected_code=0).stdout)["characters"]) == 308
    assert "wreath products" in run_command("verify", S5_WR_S4, expected_code=0).output
