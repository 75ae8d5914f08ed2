"""Classes and tables without enumeration, against published degrees, enumeration and the class-matrix method."""

import csv
import json
import os
import pickle
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat.characters.class_algebra import ClassAlgebra
from exactscat.characters.general import general_table
from exactscat.characters.lattice.induction import iterate_deficient_sections
from exactscat.characters.lattice.search import LatticeSearch
from exactscat.characters.lattice.space import ClassFunctionSpace
from exactscat.characters.lattice.table import build_proof_data, compute_lattice_table
from exactscat.errors import LimitError
from exactscat.groups.large.p_groups import PolycyclicGroup, list_polycyclic_generators
from exactscat.groups.large.sylow import compute_p_part, iterate_p_subgroup_generators
from exactscat.groups.permutation import PermutationGroup
from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.groups.thresholds import AlgorithmThresholds, SearchParameters
from exactscat.support.random_sampling import SeededRandomGenerator
from tests.support.builders import run_command

GENERATOR_DIRECTORY = Path(__file__).parent / "large_groups"


@cache
def get_large_group(name):
    return xs.group((GENERATOR_DIRECTORY / f"{name}.txt").read_text())


def build_group(generators, **parameters):
    return PermutationGroup(generators, thresholds=AlgorithmThresholds(search=SearchParameters(**parameters)))


def assert_equal_tables(actual, expected):
    assert actual.pool == expected.pool and np.array_equal(actual.index, expected.index)


@pytest.mark.parametrize("name", ["M24", "HS", "McL", "Co3", "AGL5_2", "G2_4"])
def test_degrees_equal_published_degrees(name):
    with (GENERATOR_DIRECTORY / "index.tsv").open() as file:
        row = next(row for row in csv.DictReader(file, delimiter="\t") if row["name"] == name)
    group = get_large_group(name)
    table = xs.character_table(group)
    assert table.degrees == tuple(map(int, row["character_degrees"].split(",")))
    assert table.proof.formula is None and table.proof.lemmas == ("class-leaves", "virtual-characters")
    assert "enumeration" not in vars(group)


@pytest.mark.skipif(shutil.which("gap") is None, reason="GAP is not installed")
def test_tables_and_power_maps_equal_ctbllib():
    script = 'LoadPackage("ctbllib");;\n'
    for name in ("M24", "HS", "Co3"):
        script += xs.render_table(xs.character_table(get_large_group(name)), "gap")
        script += f'Print(TransformingPermutationsCharacterTables(tbl, CharacterTable("{name}")) <> fail, "\\n");\n'
    result = subprocess.run(
        ["gap", "-q", "-b", "--quitonbreak"], input=script, capture_output=True, text=True, check=True
    )
    assert result.stdout.split()[-3:] == ["true"] * 3


@pytest.mark.parametrize(
    "text", ["C1", "Z6", "Q8", "Aff(7)", "S3 x Q8", "SL(2,5)", "Heis(3)", "C3 wr C3", "M11", "PSL(3,4)", "C4 wr C4"]
)
def test_forced_method_equals_class_matrix_method(text):
    group = xs.group(text)
    assert_equal_tables(compute_lattice_table(group), general_table(group))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.permutations(range(5)), st.permutations(range(5, 9))), min_size=1, max_size=3))
def test_random_intransitive_groups_agree_with_enumeration(generators):
    group = PermutationGroup([first + second for first, second in generators])
    elements = np.arange(0, group.order, 1 + group.order // 40)
    assert np.array_equal(
        group.large_classes.classify_permutations(group.get_images(elements)), group.class_of[elements]
    )
    assert_equal_tables(compute_lattice_table(group), general_table(group))


def test_class_products_agree_with_enumeration():
    group = xs.group("(1,2,3,4,5),(1,2)")
    rows = list(range(7))
    actual = ClassAlgebra(group, group.large_classes).compute_rows(3, rows)
    assert np.array_equal(actual, ClassAlgebra(group).compute_rows(3, rows))


def test_class_order_is_independent_of_generators_and_of_the_search():
    group = get_large_group("M24")
    first, second = group.permutation_generators
    # With one random generator, most nodes of the tree must be repaired.
    other = build_group([second[first], second, first[first]], node_generator_count=1)
    assert np.array_equal(other.representative_images, group.representative_images)
    assert_equal_tables(xs.character_table(other), xs.character_table(group))


@pytest.mark.parametrize("seed", [1, 2])
def test_table_and_class_order_are_independent_of_the_seed(seed):
    group = get_large_group("HS")
    other = build_group(group.permutation_generators, seed=seed)
    assert np.array_equal(other.representative_images, group.representative_images)
    assert_equal_tables(xs.character_table(other), xs.character_table(group))
    assert build_proof_data(xs.character_table(other)) != build_proof_data(xs.character_table(group))


def test_proof_is_independent_of_hash_seed_and_blas_configuration():
    script = (
        "import sys, exactscat as xs; from exactscat.characters.lattice.table import build_proof_data; "
        "table = xs.character_table(xs.group(sys.stdin.read())); "
        "print(xs.render_table(table, 'json'), build_proof_data(table))"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            input=(GENERATOR_DIRECTORY / "AGL5_2.txt").read_bytes(),
            env={**os.environ, "PYTHONHASHSEED": count, "OPENBLAS_NUM_THREADS": count, **kernel},
            capture_output=True,
            check=True,
        ).stdout
        for count, kernel in [("1", {}), ("2", {"OPENBLAS_CORETYPE": "Nehalem"})]
    }
    assert len(outputs) == 1 and b"'induce'" in outputs.pop()


def test_stored_class_order_does_not_change():
    group = get_large_group("M24")
    assert group.classes.centralizers[:6] == (244823040, 21504, 7680, 1080, 504, 384)
    assert group.representative_names[-1] == "(2,17,6,9,14,8,19,16,13,24,20,12,11,10,21,22,15,18,23,7,5,4,3)"


def test_classify_elements_finds_conjugates_of_representatives():
    group = get_large_group("HS")
    conjugator = 12_345_678
    conjugates = group.multiply(group.inverse(conjugator), group.multiply(group.representatives, conjugator))
    assert group.classify_elements(conjugates).tolist() == list(range(24))


@pytest.mark.parametrize(("name", "prime"), [("M24", 2), ("M24", 3), ("HS", 5)])
def test_search_finds_sylow_subgroup(name, prime):
    group = get_large_group(name)
    expected_order = compute_p_part(group.order, prime)
    elements = iterate_p_subgroup_generators(
        group.permutation_generators, prime, expected_order, 24, SeededRandomGenerator()
    )
    base = group.stabilizer_chain.base
    p_group = PolycyclicGroup(prime, base, list_polycyclic_generators(prime, base, group.degree, elements))
    assert p_group.order == StabilizerChain(np.array(p_group.generators)).order == expected_order
    members = np.array([p_group.build_element(index) for index in range(expected_order)])
    assert p_group.locate_elements(members[:, p_group.key_points]).tolist() == list(range(expected_order))
    representatives, labels = p_group.partition_classes()
    classes = group.large_classes.classify_permutations(members)
    assert np.array_equal(classes[representatives][labels], classes) and len(representatives) < expected_order / 2


@pytest.mark.parametrize("name", ["S11", "A12"])
def test_closed_forms_within_search_limits_trust_no_formula(name):
    table = xs.character_table(xs.group(name))
    assert table.proof.formula is None and "virtual-characters" in table.proof.lemmas and table.labels


def test_proof_data_is_compact_and_reproducible():
    group = get_large_group("HS")
    text = json.dumps(build_proof_data(xs.character_table(group)))
    copy = pickle.loads(pickle.dumps(xs.character_table(group)))
    assert len(text) < 20_000 and json.dumps(build_proof_data(copy)) == text


@pytest.mark.parametrize("output_format", ["text", "json", "latex", "markdown", "html", "csv", "gap"])
def test_table_renders_in_every_format(output_format):
    assert "10395" in xs.render_table(xs.character_table(get_large_group("M24")), output_format)


def test_verify_and_cayley_commands_accept_large_group():
    path = str(GENERATOR_DIRECTORY / "M24.txt")
    assert "[class-leaves, virtual-characters]" in run_command("verify", path, expected_code=0).output
    output = run_command("cayley", path, "--set", "class 2A", expected_code=0).output
    # The eigenvalue of the character of degree 23, with the value 7 on 2A, is 11385 (1 - 7/23).
    assert "11,385 elements" in output and "7920" in output
    assert "its inverse 7B" in run_command("cayley", path, "--set", "2A, 7A", expected_code=2).output
    assert "190 elements" in run_command("cayley", "S20", "--set", "transpositions", expected_code=0).output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PSL(7,2)", "order 163,849,992,929,280, .* limited to order 10\\^14"),
        ("GL(3,17)", "order 111,203,278,848, .* 4,100 points"),
        ("GL(3,7)", "order 33,784,128, .* limit of 250"),
    ],
)
def test_limit_errors_report_order(text, message):
    with pytest.raises(LimitError, match=message):
        xs.character_table(xs.group(text))


def find_irreducible_coordinates(text):
    space = ClassFunctionSpace(xs.group(text).large_classes)
    search = LatticeSearch(space)
    search.find_irreducibles()
    return space, search.irreducibles


def test_subdirect_lattice_selects_all_sections():
    space, irreducibles = find_irreducible_coordinates("A7")
    class_index = space.classes.centralizer_orders.tolist().index(36)
    # The condition f(1) = f(z) modulo 2 links the sections of 1 and z, and restricts neither.
    parities = (irreducibles[:, 0] + irreducibles[:, class_index]) % 2
    basis = irreducibles + parities[:, None] * irreducibles[parities.argmax()]
    assert list(iterate_deficient_sections(space, basis, 2)) == [0, class_index]


def test_unimodular_lattice_is_reduced_again_after_a_stall():
    space, irreducibles = find_irreducible_coordinates("M11")
    search = LatticeSearch(space)
    search.basis = irreducibles.cumsum(axis=0).cumsum(axis=0)
    search._resolve_stall()
    assert sorted(search.irreducibles.tolist()) == sorted(irreducibles.tolist())


def test_precheck_refuses_too_many_classes_before_the_leaf_limit_is_reached():
    generators = xs.group("C3 wr M11").compute_generator_images()
    with pytest.raises(LimitError, match="limit of 250"):
        xs.character_table(build_group(generators, max_leaf_count=20))


def test_precheck_keeps_the_classes_of_a_group_within_the_limit():
    group = get_large_group("McL")
    other = build_group(group.permutation_generators, precheck_step_count=0)
    assert np.array_equal(other.representative_images, group.representative_images)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("max_leaf_count", "centralisers exceeded its step limit"),
        ("max_path_step_count", "centralisers exceeded its step limit"),
        ("max_sweep_count", "classes exceeded its step limit"),
        ("max_stall_count", "characters exceeded its step limit"),
        ("max_p_group_order", "need a Sylow subgroup of order [0-9,]+, above the limit of 0"),
    ],
)
def test_exceeded_search_limit_reports_order(limit, message):
    with pytest.raises(LimitError, match=f"order 319,979,520, .* {message}"):
        xs.character_table(build_group(get_large_group("AGL5_2").permutation_generators, **{limit: 0}))
