"""Families of kernels: the boxes contain every member, the rates hold on each part, and forgeries are rejected."""

import json
from fractions import Fraction
from functools import cache
from itertools import pairwise

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat import checker
from exactscat.arithmetic.expressions import EIGENVALUE, enclose_range
from exactscat.arithmetic.intervals import EnclosureError, Interval
from exactscat.cayley.connection import build_connection_set
from exactscat.parsing.expressions import parse_expression
from tests.support.builders import get_table, run_command
from tests.support.documents import find_claim

T = sympy.Symbol("t", real=True)


@cache
def get_diffusion_report(name, parameter):
    return xs.verify(xs.named_kernel(get_table(name), "diffusion"), parameter=parameter)


def verify_rows(rows, parameter, build=xs.Kernel):
    report = xs.verify(build(get_table("S3"), rows), parameter=parameter, sample=False)
    assert not checker.replay(report.certificate().encode()).skipped
    return report


def test_diffusion_on_s4_encloses_closed_form():
    report = get_diffusion_report("S4", "t=1/10..2")
    assert {verdict.status for verdict in report} == {"proved"}
    claim = next(entry for entry in report.to_json()["claims"] if entry["id"] == "optimal-decay")
    parts = [{name: Fraction(value["exact"]) for name, value in part.items()} for part in claim["intervals"]]
    assert (parts[0]["low"], parts[-1]["high"]) == (Fraction(1, 10), 2)
    assert all(first["high"] == second["low"] for first, second in pairwise(parts))
    assert max(part["alpha"] for part in parts) == report["optimal-decay"].values["alpha"]
    with mpmath.workdps(60):
        for part in parts:
            for value in (part["low"], part["high"]):
                q = mpmath.exp(-2 * mpmath.mpf(value.numerator) / value.denominator)
                expected = Fraction(str(1 - (1 + 9 * q**4 + 4 * q**6 + 9 * q**8 + q**12) / 24))
                assert part["alpha_witness"] <= expected <= part["alpha"] <= expected + Fraction(1, 100)
    assert not checker.replay(report.certificate().encode()).skipped


@pytest.mark.parametrize(("name", "parameter"), [("A5", "t=0..1/100"), ("Z5", "t=1/2"), ("Aff(5)", "t=1..2")])
def test_boxes_contain_members_and_replay(name, parameter):
    report = get_diffusion_report(name, parameter)
    eigenvalues = [float(value) for value in build_connection_set(get_table(name)).eigenvalues]
    for box in report.coverage.boxes:
        for value in (box.low, (box.low + box.high) / 2, box.high):
            for lower, eigenvalue, upper in zip(box.lower, eigenvalues, box.upper, strict=True):
                expected = float(mpmath.exp(-2 * float(value) * eigenvalue))
                assert float(lower) * (1 - 1e-13) <= expected <= float(upper) * (1 + 1e-13)
    assert report.exit_code == 0 and not checker.replay(report.certificate().encode()).skipped


EXPRESSIONS = st.recursive(
    st.sampled_from(["t", "t", "lambda", "1/3", "2", "pi"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["exp", "sqrt", "cos", "sin", "2^"]), inner)
        | st.builds("({})^{}".format, inner, st.sampled_from(["2", "3", "-1"]))
    ),
    max_leaves=5,
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(EXPRESSIONS, st.fractions(-2, 2, max_denominator=8), st.fractions(0, 1, max_denominator=16))
def test_enclosure_contains_values(text, low, width):
    try:
        expression = parse_expression(text, "t")
        result = enclose_range(expression, T, {T: Interval(low, low + width), EIGENVALUE: Interval.enclose_number(3)})
    except (EnclosureError, xs.InputError):
        return
    for value in (low, low + width / 3, low + width):
        expected = expression.subs({T: sympy.Rational(value), EIGENVALUE: 3}).evalf(70)
        margin = abs(expected) / 10**60 + sympy.Rational(1, 10**60)
        assert sympy.Rational(result.lower) - margin <= expected <= sympy.Rational(result.upper) + margin


def test_exact_zero_refutes_and_unresolved_zero_is_undecided():
    report = verify_rows([[0, "t/2", "t"]], "t=9/10..1", xs.Kernel.complete)
    assert [report[c].status for c in ("injectivity", "decay", "energy")] == ["refuted", "inapplicable", "proved"]
    assert "t = 1" in report["injectivity"].reason
    assert verify_rows([[1, 1, "t - 1/3"]], "t=3/10..2/5")["injectivity"].status == "refuted"
    assert verify_rows([["t", 1, 1]], "t=0..1/10")["energy"].status == "refuted"
    report = verify_rows([[1, "cos(t)", "cos(t)"], [0, "sin(t)", "i*sin(t)"]], "t=3/2..8/5")
    assert (report["injectivity"].status, report["optimal-decay"].status, report.exit_code) == (
        "undecided",
        "proved",
        3,
    )
    assert "intervals" in json.dumps(report.to_json())


@pytest.mark.parametrize("zero", ["1/3", "2/3", "1/6", "3/7", "4/5"])
def test_interior_rational_zero_refutes_injectivity(zero):
    kernel = xs.Kernel(get_table("Z2"), [[1, f"t - {zero}"]])
    verdict = xs.verify(kernel, claims="injectivity", parameter="t=0..1")["injectivity"]
    assert verdict.status == "refuted"
    assert f"At t = {zero}," in verdict.reason


def test_multilayer_bounds_hold_in_cascades_of_members():
    rows = [[0, "t", "t/2"], [0, "i*(1 - t)/2", "sqrt(1 - t)/2"]]
    report = verify_rows(rows, "t=1/2..9/10", xs.Kernel.complete)
    bounds = next(entry for entry in report.to_json()["claims"] if entry["id"] == "multilayer-decay")["layer_bounds"]
    for value in ("1/2", "3/4", "9/10"):
        member = verify_rows(rows, f"t={value}", xs.Kernel.complete).to_json()["claims"][-1]
        pairs = list(zip(member["layer_witnesses"], bounds, strict=False))
        assert len(pairs) == 4 and all(witness["approx"] <= bound["approx"] for witness, bound in pairs)


def test_underflow_proves_no_positivity():
    report = get_diffusion_report("S3", "t=10^6..10^9")
    assert [report[c].status for c in ("injectivity", "decay", "optimal-decay")] == ["undecided", "undecided", "proved"]


@pytest.mark.parametrize(
    ("rows", "parameter", "expected_message"),
    [
        (["exp(-t*lambda)"], "t=-1..1", "modulus above 1"),
        ([[1, 1, "sqrt(t)"]], "t=-1..1", "square root is negative"),
        ([[1, 1, "cos(1/t)"]], "t=-1..1", "divisor is 0"),
        ([[1, 1, "cos(1/(t^2-2))"]], "t=1..2", "divisor is 0"),
        ([[1, 1, "exp(i/t)/2"]], "t=-1..1", "divisor is 0"),
        ([[1, 1, "exp(i/t)/2"]], "t=0", "divisor is 0"),
        ([[1, 1, "sqrt(t^2)/t"]], "t=-1..1", "divisor is 0"),
        ([[1, 1, "(t+i*t)/t/2"]], "t=-1..1", "divisor is 0"),
        ([[1, 1, "exp(i*t^(t-1))"]], "t=0..1", "divisor is 0"),
        (["t/(1+1/lambda)"], "t=0..1", "divisor is 0 at chi0"),
        (["exp(-t/lambda)"], "t=1..2", "divisor is 0 at chi0"),
        # The modulus is exp(-pi) at t < 0, and 1 at t > 0.
        ([[1, 1, sympy.exp(sympy.I * sympy.log(T))]], "t=-2..-1", "logarithm"),
        ([[1, 1, "1 + 1e-20 - (t^2-2)^2"]], "t=7/5..3/2", "modulus above 1"),
        ([[1, 1, "t"], [0, 0, "1 - t"]], "t=0..1", "do not expand to 1"),
        ([[1, 1, "t"], [0, 0, "sqrt(1 - t^2)"]], "t=0..2", "square root is negative"),
        ([[1, 1, "t"]], "s=0..1", "parameter of this kernel is t"),
        ([[1, 1, "t"]], "t=1..0", "empty"),
        ([[1, 1, "t"]], None, "t=1/10..2"),
        ([[1, 1, 1], [0, 0, 0]], "t=1", "does not depend"),
        ([[1, 1, "__import__('os').getpid() + t"]], "t=1", "Cannot read"),
        ([[1, 1, "t*sqrt(exp(exp(exp(99)))-1)"]], "t=1", "out of range"),
        (["t*sqrt(exp(exp(exp(99+lambda)))-1)"], "t=1", "out of range"),
        ([[1, 1, "((t^99)^99)^99"]], "t=1", "limited to powers"),
        ([[1, 1, sympy.gamma(T)]], "t=1", "not supported"),
    ],
)
def test_invalid_family_is_rejected(rows, parameter, expected_message):
    with pytest.raises(xs.ExactscatError, match=expected_message):
        verify_rows(rows, parameter)


@pytest.mark.parametrize("cell", ["exp(i/t)/2", "sqrt(t^2)/t/2", sympy.exp(sympy.I * sympy.log(T)) / 2])
def test_singular_cell_is_accepted_inside_its_domain(cell):
    assert verify_rows([[1, 1, cell]], "t=1/2..2")["decay"].values["alpha"] == Fraction(3, 4)


def test_report_and_checker_state_that_the_enclosure_is_not_replayed():
    report = verify_rows([[1, 1, "t"]], "t=1/2..51/100")
    assert "does not replay that the family lies in them" in report.to_json()["notes"][-1]
    assert (
        "family of kernels lies in them is not replayed" in checker.replay(report.certificate().encode()).statements[0]
    )


def test_strings_and_sympy_expressions_agree():
    s, eigenvalue = sympy.symbols("s lambda")
    first = verify_rows([1, s * eigenvalue], {s: (0, "1/20")}, xs.Kernel.normalize)
    second = verify_rows([[1, 1, 1], [0, "6t", "3*t"]], "t=0..0.05", xs.Kernel.normalize)
    assert first["decay"].values == second["decay"].values
    assert float(first["decay"].values["alpha"]) == pytest.approx(9 / 109, abs=1e-11)
    kernel = xs.Kernel(get_table("S3"), [["1", "1/2", sympy.sqrt(3) / 2], [0, sympy.sqrt(3) * sympy.I / 2, "E(3)/2"]])
    assert kernel.is_parseval


def test_wavelets_that_touch_zero_are_accepted():
    rows = ["exp(-t*lambda)", "sqrt(exp(-t*lambda) - exp(-2t*lambda))", "sqrt(1 - exp(-t*lambda))"]
    assert verify_rows(rows, "t=0..1/100").exit_code == 0


def test_value_with_exact_cells_gives_ordinary_report():
    report = verify_rows([[0, "t", "sqrt(t)"]], "t=1/2", xs.Kernel.complete)
    assert report.kernel.squares[0] == (1, Fraction(3, 4), Fraction(1, 2))
    claims = {entry["id"]: entry for entry in report.to_json()["claims"]}
    assert claims["multilayer-decay"]["status"] == "proved"
    assert [part["alpha"]["exact"] for part in claims["decay"]["intervals"]] == ["1/2"]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("k.csv", "exp(-s λ)\n", []),
        ("k.csv", "chi2,chi0,chi1\nexp(-3s),1,exp(-6*s)\n", []),
        ("k.csv", "filter;chi0;chi1;chi2\nlow;0;0;0\npsi1;0;sqrt(1-exp(-12s));sqrt(1-exp(-6s))\n", ["--complete"]),
        ("k.json", '{"rows": ["exp(-s*lambda)", "sqrt(1 - exp(-2*s*lambda))"]}', []),
    ],
)
def test_files_match_diffusion(tmp_path, name, text, options):
    (path := tmp_path / name).write_text(text, "utf-8")
    result = run_command(
        "verify", "S3", "--kernel", path, "--parameter", "s=1/2..1", "--json", *options, expected_code=0
    )
    expected = [float(rate.alpha) for rate in get_diffusion_report("S3", "t=1/2..1").rates]
    assert [rate["alpha"]["approx"] for rate in json.loads(result.output)["rates"]] == pytest.approx(
        expected, abs=1e-10
    )


def keep_claim(document, claim_id):
    document["claims"] = [find_claim(document, claim_id)]
    return document["claims"][0]


def widen_box(document):
    keep_claim(document, "optimal-decay-on-boxes")
    document["kernel"]["boxes"][1]["lower"][2] = "0"


def raise_witness_box(document):
    box = keep_claim(document, "optimal-decay-on-boxes")["evidence"]["box"]
    document["kernel"]["boxes"][box]["upper"] = ["1"] * 3


def add_claim_on_one_kernel(document):
    report = xs.verify(xs.named_kernel(get_table("S3")), claims="optimal-decay", sample=False)
    document["claims"] += json.loads(report.certificate())["claims"]


def add_layer_witness(document):
    keep_claim(document, "multilayer-decay")["evidence"]["witnesses"] = [{"signal": ["1"] * 6, "ratio": "0"}]


def widen_box_under_chain(document):
    keep_claim(document, "multilayer-decay")
    document["kernel"]["boxes"][0]["lower"][2] = "0"


def add_box_with_zero(document):
    keep_claim(document, "injectivity")
    document["kernel"]["boxes"].append({"lower": ["1", "0", "1"], "upper": ["1"] * 3})


@pytest.mark.parametrize(
    ("forge", "expected_message"),
    [
        (widen_box, "dual solution fails"),
        (raise_witness_box, "witness does not reach"),
        (add_box_with_zero, "status is not"),
        (lambda d: find_claim(d, "relaxed-decay-on-boxes")["evidence"]["proofs"].pop(), "expected a list of"),
        (lambda d: find_claim(d, "optimal-decay-on-boxes")["values"].update(alpha="1/2"), "constant is not"),
        (lambda d: find_claim(d, "decay")["values"].update(wmax="1/2"), "constant is not"),
        (lambda d: d["kernel"]["boxes"][0].update(upper=["1", "0", "0"]), "box is not in"),
        (lambda d: d["kernel"]["boxes"][0].update(upper=["2", "1", "1"]), "box is not in"),
        (add_layer_witness, "no cascade"),
        (widen_box_under_chain, "B_1 is below"),
        (lambda d: d["kernel"].update(boxes=[]), "no box"),
        (lambda d: d.update(threshold="hard"), "no threshold"),
        (lambda d: d.update(version=1), "version 2"),
        (lambda d: d.update(kernel=[["1"] * 3, ["0"] * 3]), "needs boxes"),
        (add_claim_on_one_kernel, "no rule on boxes"),
    ],
)
def test_checker_rejects_forgery(forge, expected_message):
    document = json.loads(get_diffusion_report("S3", "t=1/2..1").certificate())
    forge(document)
    with pytest.raises(checker.RejectedError, match=expected_message):
        checker.replay(json.dumps(document).encode())


def test_malformed_cell_is_located_and_title_stays_text(tmp_path):
    (path := tmp_path / "k.csv").write_text("1,1,exp(-t*x)\n0,0,t\n")
    with pytest.raises(xs.InputError, match="line 1, column 3: 'x' is not the parameter t"):
        xs.read_kernel(get_table("S3"), path)
    path.write_text("Diffusion (t = 1/2)\n1,1,3/5\n0,0,4/5\n")
    assert xs.read_kernel(get_table("S3"), path).is_parseval


def test_family_displays_in_notebook_and_is_refused_by_scatter():
    report = get_diffusion_report("S3", "t=1/2..1")
    assert "diffusion" in report.kernel._repr_html_() and "t = 1/2..1" in report._repr_html_()
    assert "Only verify" in run_command("scatter", "S3", "--kernel", "diffusion", expected_code=2).output
