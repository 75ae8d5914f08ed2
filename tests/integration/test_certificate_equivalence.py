"""scripts/make_proofs.py keeps a stored certificate that differs only in a search, and replaces any other."""

import json
import runpy
from fractions import Fraction

import pytest

from tests.coq.certificates import read_document
from tests.support.documents import find_claim
from tests.support.paths import REPOSITORY_ROOT

is_equivalent = runpy.run_path(str(REPOSITORY_ROOT / "scripts" / "equivalence.py"))["is_equivalent"]


def compare_with_stored(name, generated):
    return is_equivalent(json.dumps(read_document(name)), json.dumps(generated))


@pytest.mark.parametrize(
    ("name", "claim_id", "field", "change", "expected"),
    [
        ("gap-z5", "optimal-decay", "alpha", Fraction(1, 10**7), True),
        ("gap-z5", "optimal-decay", "alpha", Fraction(1, 10**5), False),
        ("gap-z5", "optimal-decay", "alpha", Fraction(-1, 10**5), False),
        ("s3", "optimal-decay", "alpha", Fraction(1, 10**30), False),
        ("s3", "decay", "alpha", Fraction(1, 10**30), False),
        ("s3", "multilayer-decay", "rho", Fraction(1, 10**5), True),
        ("s3", "multilayer-decay", "rho", Fraction(1, 10**3), False),
        ("s3", "multilayer-decay", "constant", Fraction(1, 10**2), False),
    ],
)
def test_only_searched_constants_have_a_tolerance(name, claim_id, field, change, expected):
    document = read_document(name)
    values = find_claim(document, claim_id)["values"]
    values[field] = str(Fraction(values[field]) + change)
    assert compare_with_stored(name, document) == expected


def test_other_solution_is_equivalent_only_if_the_stored_one_replays():
    document = read_document("gap-z5")
    find_claim(document, "optimal-decay")["evidence"]["proof"]["root"][0][0] *= 2
    assert compare_with_stored("gap-z5", document)
    assert not is_equivalent(json.dumps(document), json.dumps(read_document("gap-z5")))


def test_other_method_bound_claim_or_title_is_not_equivalent():
    method, bound, claims = (read_document("s3") for _ in range(3))
    find_claim(method, "optimal-decay")["evidence"]["proof"] = {"subset": [0], "support": [0]}
    find_claim(bound, "multilayer-decay")["evidence"]["bounds"][2] = "1/10"
    del claims["claims"][-1]
    for document in (method, bound, claims, read_document("s3") | {"title": "other"}):
        assert not compare_with_stored("s3", document)
