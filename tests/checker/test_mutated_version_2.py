"""Change the leaves of certificates with spaces, boxes and table proofs. The dense oracle judges those accepted."""

import copy
import json
from collections import Counter
from random import Random

import numpy as np
import pytest

import exactscat as xs
from exactscat.characters.lattice.table import build_proof_data
from exactscat.checker import RejectedError
from exactscat.claims.table_proof import serialize_table
from exactscat.parsing.numbers import parse_number
from tests.checker.test_checker import build_kernel
from tests.support.builders import get_table
from tests.support.certificate_oracle import TOLERANCE, Oracle, is_true, maximize_on_nonnegative_vectors, parse_scalar
from tests.support.documents import iterate_mutated_documents, iterate_paths, replay_document

_MAX_MUTATED_PATHS_PER_FIELD = 4


def build_document(kernel, claims, **options):
    return json.loads(xs.verify(kernel, claims=claims, sample=False, **options).certificate()) | {"version": 2}


def build_space_document():
    claims = ["parseval", "injectivity", "decay", "relaxed-decay", "optimal-decay"]
    return build_document(build_kernel("A4", "complex"), claims, space="pairs")


def build_large_space_document():
    return build_space_document() | {"proof": build_proof_data(xs.character_table(xs.group("A4")))}


def build_box_document():
    claims = ["injectivity", "decay", "relaxed-decay", "optimal-decay", "multilayer-decay"]
    document = build_document(xs.named_kernel(get_table("S3"), "diffusion"), claims, parameter="t=1/10..101/1000")
    # The weights fall with t, so the first and the last box determine every constant.
    del document["kernel"]["boxes"][1:-1]
    for evidence in (claim["evidence"] for claim in document["claims"] if "proofs" in claim["evidence"]):
        del evidence["proofs"][1:-1]
        evidence.update({"box": 1} if "box" in evidence else {})
    return document


def build_product_document():
    factors = [
        {"table": serialize_table(get_table("S3"), has_proof=True), "proof": build_proof_data(get_table("S3"))},
        {"table": serialize_table(get_table("C2"), has_proof=False), "proof": None},
    ]
    document = build_document(build_kernel("S3 x C2", "default"), ["table", "lovasz", "relaxed-decay"])
    return document | {"proof": {"factors": factors}}


def read_constants(claim):
    return {name: parse_scalar(text).real for name, text in claim["values"].items()}


def is_true_on_space(document):
    oracle = Oracle(document)
    # `left[x, y]` is the product of the inverse of x and y, so the rows of the generators permute each coset Hy.
    labels = np.arange(oracle.n)
    for _ in range(oracle.n):
        labels = np.min([labels, *labels[oracle.left[document["space"]["stabilizer"]]]], axis=0)
    basis = labels[:, None] == np.unique(labels)
    basis = basis / np.linalg.norm(basis, axis=0)
    passed = basis.T @ oracle.passed @ basis
    low = basis.T @ oracle.filters[0].conj().T @ oracle.filters[0] @ basis
    frame_values, low_values, passed_values = map(np.linalg.eigvalsh, (low + passed, low, passed))
    expected = {"A": frame_values[0], "B": frame_values[-1], "beta": low_values[0], "wmax": low_values[-1]}
    best_rate = maximize_on_nonnegative_vectors(passed.real)
    for claim in document["claims"]:
        stated = read_constants(claim)
        minimum_alpha = passed_values[-1] if claim["id"] in ("decay", "invariance") else best_rate
        if (
            any(abs(stated[name] - expected[name]) > TOLERANCE for name in stated.keys() & expected.keys())
            or stated.get("alpha", np.inf) < minimum_alpha - TOLERANCE
            or stated.get("alpha_witness", -np.inf) > best_rate + TOLERANCE
        ):
            return False
    occurs = np.abs(oracle.projections @ basis).max(axis=(1, 2)) > TOLERANCE
    return oracle.is_table_correct() and np.flatnonzero(occurs).tolist() == document["space"]["characters"]


def is_true_on_boxes(document):
    """Judge each claim at both corners of each box."""
    for box_index, box in enumerate(document["kernel"]["boxes"]):
        for corner in box.values():
            complements = [str(1 - parse_number(weight).coefficient) for weight in corner]
            oracle = Oracle(document | {"kernel": [[["1", weight] for weight in row] for row in (corner, complements)]})
            best_rate = maximize_on_nonnegative_vectors(oracle.passed.real)
            for claim in document["claims"]:
                stated = read_constants(claim)
                minimum_alpha = oracle.high[-1] if claim["id"] in ("decay", "invariance") else best_rate
                if (
                    stated.get("alpha", np.inf) < minimum_alpha - TOLERANCE
                    or stated.get("beta", 0) > oracle.low[0] + TOLERANCE
                    or stated.get("wmax", 1) < oracle.low[-1] - TOLERANCE
                    or (claim["evidence"].get("box") == box_index and stated["alpha_witness"] > best_rate + TOLERANCE)
                    or ("rho" in stated and not oracle.is_multilayer_true(stated, claim["evidence"]))
                ):
                    return False
    return oracle.is_table_correct()


def test_negative_radicand_at_a_character_outside_the_space_is_rejected():
    document = build_document(build_kernel("S3", "default"), "decay", space="points")
    assert document["space"]["characters"] == [0, 2]
    document["kernel"][1][1] = ["1", "-1"]
    with pytest.raises(RejectedError, match="nonnegative"):
        replay_document(document)


@pytest.mark.parametrize(
    ("build_original", "is_document_true"),
    [
        (build_space_document, is_true_on_space),
        (build_large_space_document, is_true_on_space),
        (build_box_document, is_true_on_boxes),
        (build_product_document, is_true),
    ],
)
def test_mutated_certificate_is_rejected_or_true(build_original, is_document_true):
    original = build_original()
    assert not replay_document(original).skipped
    assert is_document_true(original)
    forged = copy.deepcopy(original)
    next(claim for claim in forged["claims"] if "alpha" in claim["values"])["values"]["alpha"] = "1/100"
    assert not is_document_true(forged)

    random = Random(0)
    paths = list(iterate_paths(original))[1:]
    random.shuffle(paths)
    field_counts = Counter()
    outcome_counts = Counter()
    for path in paths:
        field_counts[field := tuple(key if isinstance(key, str) else None for key in path)] += 1
        if field_counts[field] > _MAX_MUTATED_PATHS_PER_FIELD:
            continue
        for variant, document in iterate_mutated_documents(original, path, random):
            try:
                skipped = replay_document(document).skipped
            except RejectedError:
                outcome_counts["rejected"] += 1
            else:
                outcome_counts["accepted"] += 1
                assert skipped or is_document_true(document), (path, variant)
    assert outcome_counts["rejected"] > 300
    assert outcome_counts["accepted"] > 10
