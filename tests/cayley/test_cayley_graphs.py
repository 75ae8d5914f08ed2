"""Cayley graphs, their spectra and their wavelets, against the matrix of the graph itself."""

from fractions import Fraction as F
from math import exp, prod

import networkx as nx
import numpy as np
import pytest
from flint import arb, fmpz_mat, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

import exactscat as xs
from exactscat.cayley import connection
from exactscat.cayley.connection import select_default_classes, select_default_elements
from exactscat.cayley.cyclotomic_sum import CyclotomicSum
from exactscat.cayley.lovasz import check_lovasz
from exactscat.cayley.roots import find_real_roots
from exactscat.cayley.spectrum import laplacian_spectrum
from exactscat.cayley.wavelets import graph_wavelet
from exactscat.groups.class_union import ClassUnion
from exactscat.parsing.elements import read_elements
from tests.support.builders import get_table

GROUP_NAMES = [
    "Z2",
    "Z12",
    "Z2 x Z6",
    "Z_13^*",
    "S3",
    "Q8",
    "A4",
    "D7",
    "S4",
    "Aff(7)",
    "SL(2,3)",
    "A5",
    "S3 x Z4",
    "Heis(3)",
]


def build_laplacian_matrix(group, elements):
    return nx.laplacian_matrix(xs.cayley_graph(group, elements), nodelist=range(group.order)).toarray()


def expand_multiplicities(spectrum):
    return [eigenvalue.value for eigenvalue in spectrum for _ in range(eigenvalue.multiplicity)]


@pytest.mark.parametrize(
    ("name", "text", "expected", "applicable"),
    [
        ("S3", "(1,2),(1,3),(2,3)", [0, 3, 3, 3, 3, 6], True),
        ("S3", "(1,2),(2,3)", [0, 1, 1, 3, 3, 4], False),
        ("C2", "g", [0, 2], True),
        ("C5", "g, g^-1", [0, *[(5 - xs.square_root(5)) / 2] * 2, *[(5 + xs.square_root(5)) / 2] * 2], True),
        ("Z4", "0, 1, 3", [0, 2, 2, 4], True),
        ("Z_3^*", "2", [0, 2], True),
        ("S4", "transpositions", [0, *[4] * 9, *[6] * 4, *[8] * 9, 12], True),
    ],
)
def test_known_spectra(name, text, expected, applicable):
    table = get_table(name)
    elements = read_elements(table.group, text)
    assert expand_multiplicities(laplacian_spectrum(table, elements)) == expected
    check = check_lovasz(table, elements)
    assert check.applicable == check.holds == applicable and check.generates


def test_asymmetric_set_is_rejected():
    table = get_table("C3")
    for call in (lambda: xs.cayley_graph(table.group, [1]), lambda: laplacian_spectrum(table, [1])):
        with pytest.raises(xs.InputError, match="not symmetric: it holds 1 but not its inverse 2"):
            call()


def test_asymmetric_class_union_is_rejected():
    table = get_table("C3")
    with pytest.raises(xs.InputError, match="not symmetric: it holds the class 3A but not its inverse 3B"):
        connection.build_connection_set(table, ClassUnion(table.group, (1,)))


@pytest.mark.parametrize("elements", ["(1,2)", 1, [7], [0.5], [[1, 2], [3]]])
def test_malformed_sets_are_rejected(elements):
    with pytest.raises(xs.InputError):
        xs.cayley_graph(xs.group("S3"), elements)


def test_edges_follow_definition_2_8():
    group = xs.group("S4")
    graph = xs.cayley_graph(group, [1, 2, 2, 0])
    assert {frozenset(edge) for edge in graph.edges} == {
        frozenset((y, int(group.multiply(s, y)))) for s in (1, 2) for y in range(24)
    }
    assert nx.is_isomorphic(xs.cayley_graph(xs.group("Z_13^*")), nx.cycle_graph(12))


@given(st.sampled_from(GROUP_NAMES), st.lists(st.integers(0, 119), max_size=3), st.booleans())
def test_spectrum_is_that_of_the_matrix(name, seeds, closed):
    table = get_table(name)
    group = table.group
    elements = np.array(seeds, dtype=int) % group.order
    elements = np.concatenate([elements, group.inverse(elements)])
    if closed:
        elements = np.flatnonzero(np.isin(group.class_of, group.class_of[elements]))
    matrix = build_laplacian_matrix(group, elements)
    spectrum = laplacian_spectrum(table, elements)
    assert np.allclose([float(value) for value in expand_multiplicities(spectrum)], np.linalg.eigvalsh(matrix))
    characteristic = fmpz_mat(matrix.astype(int).tolist()).charpoly()
    for eigenvalue in spectrum:
        if eigenvalue.polynomial is None:
            assert sum(int(c) * eigenvalue.value**n for n, c in enumerate(characteristic.coeffs())) == 0
        else:
            assert characteristic % fmpz_poly(list(eigenvalue.polynomial)) ** eigenvalue.multiplicity == 0
            assert eigenvalue.value.rad() < 1e-30
    check = check_lovasz(table, elements, graph=xs.cayley_graph(group, elements))
    assert check.holds == check.applicable and (check.applicable or not closed)
    assert check.generates == (spectrum[0].multiplicity == 1)


def test_cyclotomic_roots_of_high_degree_are_recognised():
    table = get_table("D11")
    reflections = np.flatnonzero(np.array(table.classes.orders)[table.group.class_of] == 2)[:2]
    cycle = {2 - xs.Cyclotomic.root(22, k) - xs.Cyclotomic.root(22, -k) for k in range(12)}
    assert {eigenvalue.value for eigenvalue in laplacian_spectrum(table, reflections)} == cycle


@pytest.mark.parametrize("coefficients", [[-16, 27, -10, 1], [-100003, 0, 1]])
def test_non_cyclotomic_roots_get_disjoint_balls(coefficients):
    roots = find_real_roots(fmpz_poly(coefficients))
    assert len(roots) == len(coefficients) - 1 and all(isinstance(root, arb) for root in roots)
    assert all(fmpz_poly(coefficients)(root).contains(0) for root in roots)
    assert not roots[0].overlaps(roots[1])


@pytest.mark.parametrize("name", [*GROUP_NAMES, "C1", "GL(2,3)", "PSL(2,7)", "(1,2),(3,4),(5,6,7)", "Z3 x Z1"])
def test_default_sets(name):
    table = get_table(name)
    group = table.group
    elements = select_default_elements(table.group)
    assert nx.is_connected(xs.cayley_graph(group)) and 0 not in elements
    conjugates = group.multiply(
        group.multiply(group.elements()[:, None], elements), group.inverse(group.elements())[:, None]
    )
    assert set(conjugates.flat) == set(elements)
    check = check_lovasz(table)
    assert check.holds and check.checked == "graph" and sum(check.multiplicities) == group.order


def test_default_sets_are_small_and_ignore_the_order_of_generators():
    assert [len(select_default_elements(xs.group(name))) for name in ("S6", "Aff(31)", "Z28 x Z28")] == [15, 62, 4]
    first = xs.group("(1,2,3,4,5),(1,2,3)")
    second = xs.group("(1,2,3),(1,2,3,4,5),(1,2,3)")
    assert select_default_elements(first) == select_default_elements(second)


def test_non_enumerable_group_uses_formula():
    table = get_table("S14")
    check = check_lovasz(table)
    assert (check.checked, check.elements, check.size) == ("formula", None, 91)
    assert check.classes == select_default_classes(table)
    # The gap of the random transposition walk is n, on the standard character.
    assert laplacian_spectrum(table)[1].value == 14 and laplacian_spectrum(table)[1].multiplicity == 13**2
    with pytest.raises(xs.LimitError, match="the spectrum needs no graph"):
        xs.cayley_graph(table.group)


def test_check_fails_on_another_graph():
    table = get_table("Z12")
    graph = xs.cayley_graph(table.group, [1, 11])
    assert check_lovasz(table, [1, 11], graph=graph).holds
    assert not check_lovasz(table, [5, 7], graph=graph).holds  # the same spectrum, on other characters
    graph.remove_edge(7, 8)
    assert check_lovasz(table, [1, 11], graph=graph).failure == (1, 7)


@pytest.mark.parametrize("entries", [0, 10**6])
def test_check_fails_on_a_table_with_swapped_columns(entries):
    table = get_table("S5")
    check = check_lovasz(table, max_checked_entries=entries)
    assert check.checked == ("graph" if entries else "representatives") and check.holds
    swapped = [c for c, size in enumerate(table.classes.sizes) if size == 20]
    index = table.index.copy()
    index[:, swapped] = index[:, swapped[::-1]]
    wrong_table = xs.CharacterTable(table.group, table.pool, index, table.proof)
    assert check_lovasz(wrong_table, max_checked_entries=entries).failure is not None


def test_check_fails_on_wrong_eigenvalues(monkeypatch):
    compute_sums = connection.compute_eigenvalue_sums
    wrong_value = CyclotomicSum((xs.Cyclotomic.of(2),))
    monkeypatch.setattr(connection, "compute_eigenvalue_sums", lambda *args: (*compute_sums(*args)[:-1], wrong_value))
    assert check_lovasz(get_table("S3")).failure == (2, 0)


def test_walk_steps_above_limit_are_rejected():
    table = get_table("S9")
    with pytest.raises(xs.LimitError, match="Use a union of classes"):
        laplacian_spectrum(table, read_elements(table.group, ",".join(f"({n},{n + 1})" for n in range(1, 9))))


def test_graph_wavelets_have_the_corrected_normalisation():
    table = get_table("Z4")
    assert graph_wavelet(table, lambda value: 1 / (1 + value)).tolist() == [F(7, 15), F(1, 5), F(2, 15), F(1, 5)]
    with pytest.raises(xs.InputError, match="not G-wavelets"):
        graph_wavelet(get_table("S3"), exp, elements=[1, 2])


@pytest.mark.parametrize("name", ["Z2 x Z6", "A4", "Aff(7)", "A5"])
def test_graph_wavelets_are_columns_of_a_function_of_the_laplacian(name):
    table = get_table(name)
    matrix = build_laplacian_matrix(table.group, None)
    values, vectors = np.linalg.eigh(matrix)
    heat = graph_wavelet(table, lambda value: exp(-value / 4), 5)
    assert heat.dtype == float and np.allclose(heat, vectors * np.exp(-values / 4) @ vectors[5])
    square = graph_wavelet(table, lambda value: prod([value, value]), 5)
    assert square.tolist() == (matrix @ matrix)[5].tolist()
