"""Exact representations against their definition."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner

import exactscat as xs
from exactscat.cli.commands.representation import run_representation_command
from exactscat.representations.eigenlines import GroupContext, find_eigenline
from exactscat.representations.orbit import DenseOrbit, MonomialOrbit
from exactscat.representations.unitary import UnitaryBasis
from tests.support.builders import get_table

GROUPS = ["Z1", "Z2xZ6", "S4", "Q8", "D5", "Aff(5)", "S3xZ3", "SL(2,3)", "A5", "<a,b | a^3, b^4, b^-1*a*b*a>"]


@pytest.mark.parametrize("unitary", [False, True])
@pytest.mark.parametrize("name", [*GROUPS, "SL(2,5)"])
def test_matrices_are_a_homomorphism_with_the_character_and_form(name, unitary):
    table = get_table(name)
    group = table.group
    for character in range(len(table)):
        rho = xs.compute_representation(table, character, unitary=unitary)
        form = rho.hermitian_form.astype(complex)
        assert np.linalg.eigvalsh(form).min() > 0
        assert not unitary or np.array_equal(form, np.eye(rho.degree))
        for left, right in np.random.default_rng(0).integers(group.order, size=(4, 2)):
            matrix = rho.to_numpy(left)
            assert np.allclose(matrix @ rho.to_numpy(right), rho.to_numpy(group.multiply(left, right)))
            assert np.allclose(matrix.conj().T @ form @ matrix, form)
            assert np.isclose(matrix.trace(), complex(table[character, int(group.class_of[left])]))


def test_symmetric_group_matrices_are_rational():
    table = get_table("S6")
    for character in range(len(table)):
        matrices = xs.compute_representation(table, character).generator_matrices
        assert all(entry.is_rational for matrix in matrices for entry in matrix.flat)


def test_monomial_characters_get_monomial_matrices():
    table = get_table("PSL(2,7)")
    assert [table.degrees[r] for r in range(6) if xs.compute_representation(table, r).is_monomial] == [1, 7, 8]


@pytest.mark.parametrize("character", [3, 6])
@pytest.mark.parametrize("fault", ["phase", "character", "vector"])
def test_verification_rejects_corrupted_orbit(character, fault):
    context = GroupContext(get_table("SL(2,3)"))
    line = find_eigenline(context, character)
    orbit = DenseOrbit(context, character, line, prefer_orthogonal=False)
    if character == 6 and fault != "vector":
        orbit = MonomialOrbit(context, character, line)
    orbit.verify_representation()
    if fault == "phase":
        line.phases[-1] += 1
    elif fault == "character":
        orbit.character = 4
    else:
        orbit.vectors[-1, 0, 0] += 1
    with pytest.raises(xs.ProofError):
        orbit.verify_representation()


@pytest.mark.parametrize("diagonal", [(1, 2, 3), (1, -1, 1)], ids=["not-invariant", "indefinite"])
def test_unitary_basis_rejects_wrong_hermitian_form(diagonal, monkeypatch):
    context = GroupContext(get_table("A5"))
    orbit = DenseOrbit(context, 1, find_eigenline(context, 1), prefer_orthogonal=True)
    UnitaryBasis(orbit)
    form = orbit.evaluate_element(0) * np.array(diagonal, dtype=object)
    monkeypatch.setattr(orbit, "compute_hermitian_form", lambda: form)
    with pytest.raises(xs.ProofError, match="unitary basis"):
        UnitaryBasis(orbit)


def test_exact_fourier_transform_inverts():
    table = get_table("SL(2,3)")
    signal = [element**2 % 7 for element in range(24)]
    representations = [xs.compute_representation(table, character) for character in range(len(table))]
    blocks = [(rho, rho.transform_signal(signal)) for rho in representations]
    assert [sum(rho.degree * (f @ rho.evaluate_element(x)).trace() for rho, f in blocks) for x in range(24)] == signal


@pytest.mark.parametrize("unitary", [False, True])
@pytest.mark.parametrize("name", ["Z2xZ6", "S4", "SL(2,3)", "A5"])
def test_inverse_transform_restores_the_signal(name, unitary):
    table = get_table(name)
    signal = [xs.Cyclotomic.root(4, element) * (element**2 % 7) / 3 for element in range(table.group.order)]
    representations = [xs.compute_representation(table, r, unitary=unitary) for r in range(len(table))]
    assert sum(rho.invert_transform(rho.transform_signal(signal)) for rho in representations).tolist() == signal


def test_inverse_transform_of_the_identity_is_the_character_times_its_degree():
    table = get_table("A5")
    rho = xs.compute_representation(table, 1)
    assert rho.invert_transform(np.eye(3)).tolist() == [3 * table[1, index] for index in table.group.class_of.tolist()]
    with pytest.raises(xs.InputError, match=r"shape \(3, 3\)"):
        rho.invert_transform([[1, 0], [0, 1]])


def test_matrices_follow_a_cayley_table_exactly(tmp_path):
    source = xs.group("SL(2,3)")
    order = np.random.default_rng(0).permutation(24)
    products = source.multiply(order[:, None], order)
    rows = [
        ["*", *(f"g{x}" for x in order)],
        *([f"g{x}", *(f"g{y}" for y in row)] for x, row in zip(order, products, strict=True)),
    ]
    (tmp_path / "group.csv").write_text("\n".join(map(",".join, rows)))
    table = get_table(tmp_path / "group.csv")
    for character in range(len(table)):
        rho = xs.compute_representation(table, character)
        matrices = {name: rho.evaluate_element(index) for index, name in enumerate(table.group.element_names())}
        for left, *entries in rows[1::5]:
            for right, product in zip(rows[0][1:], entries, strict=True):
                assert np.array_equal(matrices[left] @ matrices[right], matrices[product])
        traces = [matrices[name].trace() for name in table.group.representative_names]
        assert tuple(traces) == table.row(character)


@pytest.mark.parametrize(
    ("name", "degree", "unitary", "message"),
    [("PSL(2,32)", 33, False, "over Q"), ("S8", 90, True, "limited to degree 64")],
)
def test_character_above_a_limit_raises_limit_error(name, degree, unitary, message):
    table = get_table(name)
    character = max(np.flatnonzero(np.array(table.degrees) == degree), key=lambda r: xs.character_field(table, r)[1])
    with pytest.raises(xs.LimitError, match=message):
        xs.compute_representation(table, character, unitary=unitary)


def test_invalid_arguments_and_limits_raise():
    with pytest.raises(xs.InputError, match="character=3"):
        xs.compute_representation(get_table("S3"), 3)
    with pytest.raises(xs.LimitError, match="50,000"):
        xs.compute_representation(get_table("S12"), 3)


def test_command_prints_json_and_sympy_agrees():
    document = json.loads(CliRunner().invoke(run_representation_command, ["S3", "chi2", "--format", "json"]).output)
    table = get_table("S3")
    rho = xs.compute_representation(table, 2)
    assert document["degree"] == 2
    assert document["generators"] == [table.group.element_name(x) for x in table.group.generators]
    assert np.array(document["matrices"]).astype(int).tolist() == [
        rho.to_sympy(x).tolist() for x in table.group.generators
    ]


@pytest.mark.skipif(not shutil.which("gap"), reason="needs GAP")
def test_gap_confirms_exported_unitary_homomorphisms():
    script = ""
    for table in map(get_table, GROUPS[1:]):
        script += xs.render_representation(xs.compute_representation(table, len(table) - 2, unitary=True), "gap")
        script += (
            "Print(GroupHomomorphismByImages(Group(generators), Group(matrices), generators, matrices) <> fail and "
            'ForAll(matrices, m -> IsOne(m * ComplexConjugate(TransposedMat(m)))), "\\n");\n'
        )
    result = subprocess.run(["gap", "-q", "-A"], input=script, capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["true"] * len(GROUPS[1:])
