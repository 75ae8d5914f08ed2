"""Exported theorems in Coq. The forged certificates go straight to Coq, past the Python checker."""

import json
import re
import shutil
from fractions import Fraction

import pytest

from exactscat.coq.compiler import CLOSED_MESSAGE, build_library, compile_theorem
from exactscat.errors import ProofError
from tests.coq.certificates import (
    CERTIFICATE_DIRECTORY,
    build_box_document,
    build_space_document,
    export_document,
    read_document,
)
from tests.support.builders import run_command
from tests.support.documents import find_claim
from tests.support.manual import run_examples
from tests.support.paths import REPOSITORY_ROOT

pytestmark = pytest.mark.skipif(shutil.which("coqc") is None, reason="Coq is not installed")


@pytest.fixture(autouse=True)
def share_library_cache(tmp_path_factory, monkeypatch):
    # The workers of pytest-xdist have this directory in common.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp().parent / "coq-cache"))


def assert_rejected(document, part):
    with pytest.raises(ProofError, match=f"Coq does not confirm {part}"):
        compile_theorem(export_document(document))


def test_tutorial_ends_in_a_compiled_theorem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples((REPOSITORY_ROOT / "docs" / "tutorial.md").read_text("utf-8"), "tutorial", use_coq=True)


def test_check_prints_the_theorem_and_names_what_it_omits():
    output = run_command("check", "--coq", CERTIFICATE_DIRECTORY / "s3.json", expected_code=0).output
    assert export_document(read_document("s3")).statement in output
    assert f"Assumptions: {CLOSED_MESSAGE}" in output
    assert "NOT IN THE THEOREM: cascade" in output
    assert output.splitlines()[-1].startswith("PARTLY PROVED IN COQ")


def test_check_of_irrational_constants_and_a_sum_of_squares_is_complete():
    output = run_command("check", "--coq", CERTIFICATE_DIRECTORY / "gap-z5.json", expected_code=0).output
    assert output.splitlines()[-1].startswith("PROVED IN COQ")


def test_check_with_a_threshold_is_incomplete():
    output = run_command("check", "--coq", CERTIFICATE_DIRECTORY / "hard-threshold-z2.json", expected_code=3).output
    assert "NOT IN THE THEOREM: stability" in output


def test_library_is_built_once():
    compiled_path = build_library() / "Checker.vo"
    modification_time = compiled_path.stat().st_mtime_ns
    assert (build_library() / "Checker.vo").stat().st_mtime_ns == modification_time


def test_refutations_on_a_product_with_an_affine_group(tmp_path):
    path = tmp_path / "product.json"
    kernel_path = tmp_path / "kernel.csv"
    kernel_path.write_text(",".join(["1"] * 18) + "\n" + ",".join(["1/2"] * 18) + "\n")
    run_command("verify", "Z2 x Aff(3) x S3", "--kernel", kernel_path, "--no-sample", "-o", path, expected_code=1)
    theorem = export_document(json.loads(path.read_bytes()))
    assert "Refuted Stability" in theorem.statement
    assert compile_theorem(theorem) == CLOSED_MESSAGE


@pytest.mark.parametrize(
    ("claim_id", "field", "value"),
    [
        ("parseval", "B", "999/1000"),
        ("injectivity", "beta", "1"),
        ("decay", "alpha", "7/9"),
        ("invariance", "wmax", "999/1000"),
        ("relaxed-decay", "alpha", "36/54"),
        ("optimal-decay", "alpha_witness", "38/54"),
        ("multilayer-decay", "rho", "1/10"),
    ],
)
def test_forged_constant_is_rejected(claim_id, field, value):
    document = read_document("s3")
    find_claim(document, claim_id)["values"][field] = value
    assert_rejected(document, f"the claim {claim_id}")


def test_branch_and_bound_is_confirmed():
    assert compile_theorem(export_document(read_document("optimal-a5"))) == CLOSED_MESSAGE


@pytest.mark.parametrize("forgery", ["rate", "rate and form", "first step", "last step"])
def test_forged_branch_and_bound_is_rejected(forgery):
    document = read_document("optimal-a5")
    claim = find_claim(document, "optimal-decay")
    proof = claim["evidence"]["proof"]
    if forgery.endswith("step"):
        del proof["steps"][0 if forgery == "first step" else -2]
    else:
        claim["values"]["alpha"] = str(Fraction(claim["values"]["alpha"]) - Fraction(1, 2**20))
        proof["form"][0] -= 2 ** (proof["bits"] - 20) if forgery == "rate and form" else 0
    assert_rejected(document, "the claim optimal-decay")


def test_forged_semidefinite_bound_is_rejected():
    document = read_document("gap-z5")
    find_claim(document, "optimal-decay")["values"]["alpha"] = "523/1000"  # The best rate is 0.5236.
    assert_rejected(document, "the claim optimal-decay")


def test_counterexample_that_no_linear_character_gives():
    # The modulus of the character of degree 2 is (2, 0, 0, 1, 1, 0), so O_1 = 2 (4/6)^2, and alpha(S) = 1 - 2/6.
    document = read_document("e1-remark-5.3-s3") | {"kernel": [["1", "1", "0"], ["0", "0", "3/5"], ["0", "0", "4/5"]]}
    claim = find_claim(document, "remark-5.3")
    claim["evidence"].update(subset=[0, 1], support=[0, 1], signal=["2", "0", "0", "-1", "-1", "0"])
    claim["values"] = {"output": "8/9", "bound": "2/3"}
    theorem = export_document(document)
    assert (theorem.claim_ids, compile_theorem(theorem)) == (["remark-5.3"], CLOSED_MESSAGE)


@pytest.mark.parametrize(
    ("section", "field", "value"),
    [("values", "output", "2"), ("values", "bound", "1/2"), ("evidence", "subset", [0, 1]), ("evidence", "layer", 2)],
)
def test_forged_counterexample_is_rejected(section, field, value):
    document = read_document("e1-remark-5.3-s3")
    find_claim(document, "remark-5.3")[section][field] = value
    assert_rejected(document, "the claim remark-5.3")


@pytest.mark.parametrize("build_document", [build_space_document, build_box_document])
def test_check_of_a_space_or_of_boxes_is_complete(build_document, tmp_path):
    (path := tmp_path / "certificate.json").write_text(json.dumps(build_document()))
    assert run_command("check", "--coq", path, expected_code=0).output.splitlines()[-1].startswith("PROVED IN COQ")


@pytest.mark.parametrize(
    ("build_document", "claim_id", "field", "change"),
    [
        (build_space_document, "optimal-decay-on-space", "alpha", -1),
        (build_space_document, "optimal-decay-on-space", "alpha_witness", 1),
        (build_box_document, "optimal-decay-on-boxes", "alpha", -1),
        (build_box_document, "optimal-decay-on-boxes", "alpha_witness", 1),
        (build_box_document, "multilayer-decay", "rho", -1),
    ],
)
def test_forged_constant_of_a_family_is_rejected(build_document, claim_id, field, change):
    document = build_document()
    values = find_claim(document, claim_id)["values"]
    values[field] = str(Fraction(values[field]) + Fraction(change, 1000))
    assert_rejected(document, f"the claim {claim_id}")


def test_space_without_one_of_its_characters_is_rejected():
    document = build_space_document()
    document["space"]["characters"] = [0]
    document["claims"] = [find_claim(document, "decay")]
    assert_rejected(document, "the characters of the space")


def test_empty_box_is_rejected():
    document = build_box_document()
    box = document["kernel"]["boxes"][0]
    box["lower"], box["upper"] = box["upper"], box["lower"]
    assert_rejected(document, "that each box is non-empty")


def test_constant_that_holds_only_for_another_root_is_rejected():
    document = read_document("gap-z5")
    values = find_claim(document, "optimal-decay")["values"]
    values["alpha_witness"] = "1/2+1/2*E(5)+1/2*E(5)^4"  # 0.809; its conjugate, -0.309, would be a true lower bound.
    assert_rejected(document, "the claim optimal-decay")


def test_forged_status_is_rejected():
    document = read_document("s3")
    find_claim(document, "stability").update(status="refuted", evidence={"witness": 1})
    assert_rejected(document, "the claim stability")


def test_energy_preservation_for_a_low_pass_of_mean_zero_is_rejected():
    document = read_document("e8-mean-zero")
    find_claim(document, "energy").update(status="proved", evidence={"witness": None})
    assert_rejected(document, "the claim energy")


def test_forged_eigenvalue_is_rejected():
    document = read_document("s3")
    find_claim(document, "lovasz")["evidence"]["eigenvalues"][-1] += "+1"
    assert_rejected(document, "the claim lovasz")


@pytest.mark.parametrize(
    ("pattern", "replacement", "part"),
    [
        (r"(Evidence \d+%num \S+ \()", r"\1-", "the root of unity"),  # The hint becomes the conjugate of zeta.
        (r"\(1/3, 1\)", "(1/3, -1)", "the radicands of the kernel"),
    ],
)
def test_forged_source_is_rejected(pattern, replacement, part):
    # No certificate reaches these checks: the exporter computes the root, and refuses a negative radicand.
    theorem = export_document(read_document("s3"))
    with pytest.raises(ProofError, match=f"Coq does not confirm {part}"):
        compile_theorem(theorem._replace(source=re.sub(pattern, replacement, theorem.source)))


def test_orthogonal_table_of_another_group_is_rejected():
    klein_rows = [[0, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 0]]
    document = read_document("s3") | {
        "group": [{"cyclic": 4}],
        "table": {"sizes": [1] * 4, "representatives": [0, 1, 2, 3], "pool": ["1", "-1"], "index": klein_rows},
        "kernel": [["1"] * 4, ["0"] * 4],
    }
    document["claims"] = [find_claim(document, "table")]
    assert_rejected(document, "the table")


def test_wrong_class_sizes_are_rejected():
    document = read_document("s3")
    document["table"]["sizes"] = [1, 2, 3]
    assert_rejected(document, "the classes of the group")


def test_negative_dual_weight_is_rejected():
    # The weight of the identity class cancels the change of the bound, so every other constraint still holds.
    document = read_document("s3")
    claim, shift = find_claim(document, "optimal-decay"), Fraction(1, 100)
    proof = claim["evidence"]["proof"]
    proof["weights"][0] = str(Fraction(proof["weights"][0]) - shift)
    proof["bound"] = str(Fraction(proof["bound"]) + shift)
    claim["values"]["alpha"] = str(1 - Fraction(proof["bound"]))
    assert Fraction(proof["weights"][0]) < 0
    assert_rejected(document, "the claim optimal-decay")


def test_theorem_with_an_axiom_is_not_accepted():
    theorem = export_document(read_document("gap-z5"))
    with pytest.raises(ProofError, match="not closed"):
        compile_theorem(theorem._replace(source=theorem.source.replace("check_with hints. Qed.", "Admitted.")))
