import ast
import json
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

import exactscat as xs
from exactscat import checker
from exactscat.arithmetic.balls import is_certainly_within, working_precision
from exactscat.checker import RejectedError, replay
from exactscat.cli.main import main
from tests.support.certificate_oracle import is_true
from tests.support.documents import find_claim, iterate_mutated_documents, iterate_paths, replay_document

FIFTHS = [Fraction(n, 5) for n in range(8)]


def build_kernel(group, kind):
    T = xs.character_table(xs.group(group))
    if kind == "complex":
        return xs.Kernel.normalize(T, np.random.default_rng(1).integers(1, 5, size=(3, len(T), 2)) @ [1, 1j])
    if kind == "irrational":
        return xs.Kernel.complete(T, [[0, 1, 1, FIFTHS[3], 0]])
    if kind == "gap":
        return xs.Kernel.complete(T, [[0, 0, 1, 1, 0]])
    if kind in ("weak", "strong"):
        return xs.Kernel(T, [[FIFTHS[3 if kind == "weak" else 5]] * len(T), [FIFTHS[3]] * len(T)])
    if kind == "mean-zero":
        return xs.Kernel(T, [[0] + [1] * (len(T) - 1), [1] + [0] * (len(T) - 1)])
    return xs.named_kernel(T, kind)


@cache
def build_certificate_text(group, kind="default"):
    return xs.verify(build_kernel(group, kind), depth=1).certificate()


def build_document(group, kind="default"):
    return json.loads(build_certificate_text(group, kind))


CASES = [("S3", "bandlimited"), ("Z5", "gap"), ("Aff(3)", "weak"), ("Z2 x Z2", "complex"), ("C2", "mean-zero")]
MORE_CASES = [("C1", "default"), ("A5", "irrational"), ("A4", "complex"), ("S3 x C4", "heat"), ("Q8", "strong")]


@pytest.mark.parametrize(("group", "kind"), [*CASES, *MORE_CASES, ("Aff(7)", "complex"), ("Z_13^*", "tight")])
def test_written_certificate_is_true_and_replays_in_full(group, kind):
    document = build_document(group, kind)
    statements, skipped = replay_document(document)
    assert (len(statements), skipped) == (len(document["claims"]) + 1, [])
    assert is_true(document)


@pytest.mark.parametrize("scale", [0, 1e-250, 1j, 1e250, xs.Radical.sqrt(1000003), xs.square_root(2)])
@pytest.mark.parametrize("kind", ["default", "complex"])
def test_signals_of_any_size_are_replayed(scale, kind):
    signal = [scale * x for x in (1, -2, 3, 0, 5, -1)]
    statements, skipped = replay(xs.verify(build_kernel("S3", kind), signal, depth=3).certificate().encode())
    assert "E_4 = " in statements[-1]
    assert not skipped


@pytest.mark.parametrize(("group", "kind"), CASES)
def test_mutated_certificate_is_rejected_or_true(group, kind):
    original, random, rejected = build_document(group, kind), Random(0), 0
    for path in list(iterate_paths(original))[1:]:
        for variant, document in iterate_mutated_documents(original, path, random):
            try:
                skipped = replay_document(document).skipped
            except RejectedError:
                rejected += 1
            else:
                assert skipped or is_true(document), (path, variant)
    assert rejected > 400


def test_oracle_detects_forged_constant():
    document = build_document("S3", "bandlimited")
    find_claim(document, "optimal-decay")["values"]["alpha"] = "1/100"
    assert not is_true(document)


@pytest.mark.parametrize("group", ["S3", "A5"])
def test_a_constant_forged_by_1e_30_is_rejected(group):
    for name, constant in [("decay", "alpha"), ("optimal-decay", "alpha"), ("injectivity", "beta")]:
        document = build_document(group)
        find_claim(document, name)["values"][constant] += f"-1/{10**30}"
        with pytest.raises(RejectedError, match="constant"):
            replay_document(document)


@pytest.mark.parametrize(("kind", "error"), [("default", 10**60), ("complex", 10**25)])
def test_a_forged_energy_is_rejected(kind, error):
    document = build_document("S3", kind)
    find_claim(document, "cascade")["evidence"]["layers"][1]["output"] += f"+1/{error}"
    with pytest.raises(RejectedError, match="layer 1"):
        replay_document(document)


def test_insufficient_precision_is_rejected():
    document = build_document("S3", "complex")
    find_claim(document, "cascade")["evidence"]["bits"] = 40
    with pytest.raises(RejectedError, match="layer 0"):
        replay_document(document)


@pytest.mark.parametrize(("group", "columns", "cause"), [("S5", (3, 6), "multiplication"), ("Z4", (1, 2), "power map")])
def test_swapped_columns_are_rejected_although_orthogonal(group, columns, cause):
    document, (first, second) = build_document(group), columns
    assert document["table"]["sizes"][first] == document["table"]["sizes"][second]
    for row in document["table"]["index"]:
        row[first], row[second] = row[second], row[first]
    with pytest.raises(RejectedError, match=cause):
        replay_document(document)


def test_each_step_of_the_table_check_can_fail():
    def get_rejection_message(group, change):
        document = build_document(group)
        change(document["table"])
        with pytest.raises(RejectedError) as error:
            replay_document(document)
        return str(error.value)

    def swap_two_fifth_roots(table):
        for row in table["index"]:
            row[1:] = row[2], row[1], row[4], row[3]
        table["representatives"] = [0, 1, 2, 4, 3]

    assert "power map" in get_rejection_message("Z5", swap_two_fifth_roots)
    assert "norm 1" in get_rejection_message("S3", lambda table: table.update(pool=["1", "-1", "2", "5"]))
    assert "degree" in get_rejection_message("S3", lambda table: table.update(pool=["1", "-1", "-2", "0"]))
    assert "algebraic integer" in get_rejection_message("S3", lambda table: table.update(pool=["1", "-1", "2", "1/2"]))
    assert "proportional" in get_rejection_message("S3", lambda table: table["index"].__setitem__(1, table["index"][0]))
    assert "repeated or has the wrong size" in get_rejection_message("S3", lambda table: table.update(sizes=[1, 2, 3]))


def test_a_table_for_another_group_is_rejected():
    document, other = build_document("Z4"), build_document("Z2 x Z2")
    document["group"] = other["group"]
    with pytest.raises(RejectedError, match="field"):
        replay_document(document)


def test_a_negative_dual_weight_is_rejected_even_where_the_inequalities_hold():
    document = build_document("S3", "bandlimited")
    entry = find_claim(document, "optimal-decay")
    entry["evidence"]["proof"] = {"bound": "1", "weights": ["-1", "0", "0"]}
    entry["values"]["alpha"] = "0"
    with pytest.raises(RejectedError, match="nonnegative"):
        replay_document(document)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: text.index('"claims"')] + '"claims":[]}', "contains no claim"),
        (lambda text: text.replace('"version":2', '"version":2,"version":2'), "repeated"),
        (lambda text: text.replace('"version":2', '"version":2.0'), "floating"),
        (lambda text: text.replace('"version":2', '"version":3'), "version 1"),
        (lambda text: text.replace('"version":2', '"version":2,"trust":true'), "exactly the fields"),
        (lambda text: text.replace('"version":2', '"version":' + "9" * 5000), "not valid JSON"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: text + " " * checker.MAX_BYTES, "larger than"),
    ],
)
def test_malformed_files_are_rejected(damage, cause):
    with pytest.raises(RejectedError, match=cause):
        replay(damage(build_certificate_text("S3")).encode())


@pytest.mark.parametrize("text", ["E", "E(5", "E(-3)", "1+", "*E(3)", "1/0", "E(0)", "E(2000001)"])
def test_malformed_numbers_are_rejected(text):
    document = build_document("S3")
    document["kernel"][0][1] = text
    with pytest.raises(RejectedError):
        replay_document(document)


def test_a_tiny_constant_is_not_shown_as_zero():
    tiny = (xs.square_root(2) - 1) ** 60
    report = xs.verify(xs.Kernel(build_kernel("S3", "default").table, [[1, 1, tiny], [0, 0, 0]]), claims="injectivity")
    assert report.to_json()["claims"][0]["values"]["beta"]["approx"] == pytest.approx((2**0.5 - 1) ** 120, 1e-9, 0)
    assert "(about 1.16" in replay(report.certificate().encode()).statements[1]


def test_extreme_magnitudes_are_never_rejected():
    table, tiny = xs.character_table(xs.group("Z5")), Fraction(1, 10**900)
    report = xs.verify(xs.Kernel(table, [[1, 0, 0, 0, 0], [0, 1, 0, 0.5, 1]]), [tiny, 2 * tiny, 0, 0, tiny])
    assert replay(report.certificate().encode()).skipped == ["cascade (too many bits)"]
    assert replay(xs.verify(xs.Kernel(table, [[1e160] * 5, [1j] * 5]), depth=0).certificate().encode()).statements


def test_random_byte_corruption_raises_only_rejected_error():
    random, original, rejected = Random(2), build_certificate_text("Z3", "complex").encode(), 0
    for _ in range(1500):
        data = bytearray(original)
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(data))
            data[start : start + random.randint(0, 3)] = random.choices(b'0123456789"[]{},:-+*/^E()\xff\\', k=2)
        try:
            replay(bytes(data))
        except RejectedError:
            rejected += 1
    assert rejected > 1400


def test_statements_come_from_the_data_and_not_from_the_title():
    document = build_document("S3")
    document["title"] = "The Monster"
    text = "\n".join(replay_document(document).statements)
    assert "Monster" not in text
    assert "of order 6" in text


def test_a_group_too_large_to_rebuild_is_named_and_makes_every_statement_conditional(tmp_path):
    xs.verify(build_kernel("S17", "default"), claims=["table", "lovasz", "decay"]).save(tmp_path / "c.json")
    result = CliRunner().invoke(main, ["check", str(tmp_path / "c.json")])
    assert result.exit_code == 3
    assert [line.split(":")[0] for line in result.output.splitlines() if line.startswith("proved")] == [
        "proved decay (all-signals, IF the table is right)"
    ]
    assert "NOT REPLAYED: table" in result.output


def test_standalone_checker_returns_highest_priority_exit_code(tmp_path):
    (tmp_path / "checker.py").write_bytes(Path(checker.__file__).read_bytes())
    (tmp_path / "good.json").write_text(build_certificate_text("S3"))
    (tmp_path / "bad.json").write_text("{}")

    def run_checker(*names):
        return subprocess.run([sys.executable, "-I", "-S", "checker.py", *names], cwd=tmp_path).returncode

    assert [
        run_checker("good.json"),
        run_checker("bad.json", "good.json"),
        run_checker("missing.json"),
        run_checker(),
    ] == [0, 1, 2, 2]


def test_checker_has_no_assert_no_float_and_only_standard_imports():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text("utf-8"))))
    assert not [node for node in nodes if isinstance(node, ast.Assert | ast.Div)]
    assert not [node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, float)]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names


cyclotomics = st.builds(
    xs.Cyclotomic.from_powers,
    st.sampled_from([1, 3, 4, 5, 8, 9, 12, 20, 63]),
    st.dictionaries(st.integers(0, 62), st.integers(-(10**6), 10**6), max_size=5),
    st.integers(1, 9),
)


@given(cyclotomics, cyclotomics, st.integers(0, 400))
def test_checker_arithmetic_agrees_with_flint_within_error_bounds(a, b, bits):
    x, y = checker.read_number(str(a)), checker.read_number(str(b))
    assert (x * y - x == checker.read_number(str(a * b - a))) and (x == y) == (a == b)
    assert (x.square_modulus() < y.square_modulus()) == (a.abs_squared() < b.abs_squared())
    rounded = checker.Radical(x, y.square_modulus()).round_to_gaussian(bits)
    with working_precision(bits + 200):
        assert is_certainly_within(a.ball().real * 2**bits, x.to_fixed_point(bits), 2)
        assert is_certainly_within(a.ball().imag * 2**bits, x.to_fixed_point(bits, imaginary=True), 2)
        actual = xs.Cyclotomic.from_powers(rounded.order, dict(rounded.terms), rounded.denominator)
        assert is_certainly_within(abs(a.ball() * abs(b.ball()) - actual.ball()), 0, arb(fmpq(3, 2**bits)))
