import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat import checker
from exactscat.bounds.space_bounds import SpaceWitness
from exactscat.claims.evidence import CharacterWitness
from tests.support.documents import find_claim

SPACES = [
    ("S4", "points"),
    ("S4", "pairs"),
    ("S4", "top-2"),
    ("A4", [3]),
    ("D5", "points"),
    ("Aff(5)", "points"),
    ("Z6", [3]),
]


def build_space(group_name, specification):
    group = xs.group(group_name)
    if isinstance(specification, list):
        specification = xs.generate_subgroup(group, specification)
    return xs.character_table(group), xs.build_homogeneous_space(group, specification)


def build_sign_blind_kernel():
    """Return a kernel on S4 that is zero at the sign character, which does not occur on the points."""
    table = xs.character_table(xs.group("S4"))
    pairs = [(1, 0), (0, 0), *[(Fraction(3, 5), Fraction(4, 5))] * 3]
    return xs.Kernel(table, list(zip(*pairs, strict=True)))


def test_only_occurring_characters_count():
    kernel = build_sign_blind_kernel()
    assert xs.verify(kernel, sample=False)["parseval"].status == "refuted"
    report = xs.verify(kernel, space="points")
    assert {verdict.status for verdict in report} == {"proved"}
    assert report["injectivity"].values["beta"] == Fraction(9, 25)
    # A point has a quarter of its energy in the mean.
    assert report["optimal-decay"].values["alpha"] == Fraction(16, 25) * Fraction(3, 4)
    assert "space-restriction" in report["decay"].lemmas
    assert report.to_json()["space"]["points"] == 4
    assert not checker.replay(report.certificate().encode()).skipped


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.sampled_from(SPACES), st.integers(0, 10**6), st.booleans())
def test_verdicts_agree_with_operators_on_space(case, seed, is_normalized):
    table, space = build_space(*case)
    rows = np.random.default_rng(seed).integers(0, 4, (2, len(table)))
    rows[1] += rows.sum(axis=0) == 0
    kernel = xs.Kernel.normalize(table, rows) if is_normalized else xs.Kernel(table, rows / 4)
    report = xs.verify(kernel, space=space, depth=1)
    assert not checker.replay(report.certificate().encode()).skipped
    network = xs.Scattering(kernel, 0, space=space)
    low_pass = network(np.eye(len(space)))[:, 0]
    beta = np.linalg.svd(low_pass, compute_uv=False).min() ** 2
    assert float(report["injectivity"].values["beta"]) == pytest.approx(beta, abs=1e-12)
    for verdict in report:
        for witness in (item for item in verdict.evidence if isinstance(item, CharacterWitness)):
            projection = xs.isotypic_projections(table, space.element_points == 0, [witness.character])
            assert abs(projection).max() > 1e-3
    if (verdict := report["optimal-decay"]).status == "proved":
        indicator = np.isin(space.elements(), verdict.get_evidence(SpaceWitness).points)
        signals = np.vstack([indicator, np.random.default_rng(seed).random((50, len(space))) ** 6])
        energies = network.energies(signals)[0]
        ratios = energies[:, 1] / energies[:, 0]
        assert ratios[0] == pytest.approx(float(verdict.values["alpha_witness"]), abs=1e-12)
        assert ratios.max() <= float(verdict.values["alpha"]) + 1e-12


def test_signal_on_space_has_energies_of_network():
    kernel = build_sign_blind_kernel()
    report = xs.verify(kernel, [3, -1, 0, 2], space="points")
    assert report.run.propagated == xs.Scattering(kernel, space="points").exact([3, -1, 0, 2]).propagated


def test_large_group_without_table_proof_gives_conditional_certificate():
    report = xs.verify(xs.named_kernel(xs.character_table(xs.group("S12")), "default"), space="top-2")
    assert report.exit_code == 0
    document = json.loads(report.certificate())
    del document["proof"]
    replay = checker.replay(json.dumps(document).encode())
    assert any("the space" in part for part in replay.skipped)
    assert all("IF" in line for line in replay.statements if "all-signals" in line)


def forge_negative_dual(document):
    evidence = find_claim(document, "optimal-decay-on-space")["evidence"]
    evidence.update(bound="99/100", weights=["-1", "0", "0", "0", "0"])


def forge_signal(document):
    find_claim(document, "cascade")["evidence"]["signal"][1] = "77"


FORGERIES = {
    "characters of the space": lambda document: document["space"].update(characters=[0]),
    "characters of the space ": lambda document: document["space"].update(stabilizer=[]),
    "expected a list": lambda document: document["space"].update(stabilizer=None),
    "does not occur": lambda document: find_claim(document, "parseval")["evidence"].update(lower=1),
    "negative on a coset": forge_negative_dual,
    "fails at character": lambda document: find_claim(document, "optimal-decay-on-space")["evidence"].update(bound="1"),
    "constant is not": lambda document: find_claim(document, "optimal-decay-on-space")["evidence"].update(
        cosets=[0, 1]
    ),
    "constant on cosets": forge_signal,
    "needs a space": lambda document: document.pop("space"),
    "version 2": lambda document: document.update(version=1, claims=document["claims"][:1]),
    "no threshold": lambda document: document.update(threshold="soft", claims=document["claims"][:1]),
}


@pytest.mark.parametrize("message", FORGERIES)
def test_checker_rejects_forgery(message):
    document = json.loads(xs.verify(build_sign_blind_kernel(), space="points", depth=1).certificate())
    FORGERIES[message](document)
    with pytest.raises(checker.RejectedError, match=message.strip()):
        checker.replay(json.dumps(document).encode())


def test_checker_rejects_witness_from_group():
    kernel = xs.named_kernel(xs.character_table(xs.group("S4")), "default")
    document = json.loads(xs.verify(kernel, space="points", sample=False).certificate())
    document["claims"] = json.loads(xs.verify(kernel, claims="optimal-decay", sample=False).certificate())["claims"]
    with pytest.raises(checker.RejectedError, match="no rule on a space"):
        checker.replay(json.dumps(document).encode())


def test_unsupported_requests_are_rejected():
    with pytest.raises(xs.InputError, match="on the group only"):
        xs.verify(build_sign_blind_kernel(), claims="multilayer-decay", space="points")
    with pytest.raises(xs.InputError, match="combined with space"):
        xs.verify(build_sign_blind_kernel(), space="points", threshold="soft")
