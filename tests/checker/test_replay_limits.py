"""The work limit, the validation of skipped parts, the digests, and the exit codes of the stand-alone file."""

import hashlib
import json
import os
import subprocess
import sys
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from click.testing import CliRunner

import exactscat as xs
from exactscat import checker
from exactscat.cli.main import main
from tests.support.documents import replay_document


@cache
def build_certificate(group_name, kernel_name="default", claims=None):
    kernel = xs.named_kernel(xs.character_table(xs.group(group_name)), kernel_name)
    return xs.verify(kernel, claims=claims).certificate()


def test_a_prime_cycle_is_replayed_in_quadratic_work():
    document = json.loads(build_certificate("Z61", "heat", "relaxed-decay"))
    assert replay_document(document, work_limit=300 * 61**2).skipped == []


def test_every_work_limit_gives_a_reproducible_part_of_the_full_replay():
    document = json.loads(build_certificate("Z5", "heat"))
    full_statements = replay_document(document).statements
    statement_counts = set()
    for work_limit in [0, *(2**n for n in range(8, 20))]:
        result = replay_document(document, work_limit=work_limit)
        assert result == replay_document(document, work_limit=work_limit)
        assert bool(result.skipped) == (len(result.statements) < len(full_statements))
        assert all(line in full_statements or "IF the table is right" in line for line in result.statements[1:])
        statement_counts.add(len(result.statements))
    assert {1, len(full_statements)} < statement_counts


def test_many_cheap_claims_share_one_work_limit():
    document = json.loads(build_certificate("S3"))
    assert not replay_document(document, work_limit=10**6).skipped
    document["claims"] *= 100
    assert replay_document(document, work_limit=10**6).skipped[-1] == "cascade (past the work limit)"


@pytest.mark.parametrize("entry", ["1+E(1999993)", "E(1999)+E(2003)", "1" * 50_001], ids=["terms", "order", "digits"])
def test_a_kernel_past_a_limit_leaves_the_group_claims_replayed(entry):
    document = json.loads(build_certificate("S3"))
    document["kernel"][0][1] = entry
    statements, skipped = replay_document(document)
    assert [line.split()[1] for line in statements[1:]] == ["table", "lovasz"]
    assert skipped[0].startswith("the kernel")


def iterate_leaves(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        if isinstance(node[key], dict | list):
            yield from iterate_leaves(node[key])
        yield node, key


@pytest.mark.parametrize("kernel_name", ["default", "heat"])
def test_every_field_is_validated_when_nothing_is_replayed(kernel_name):
    document = json.loads(build_certificate("S3", kernel_name))
    assert len(replay_document(document, work_limit=0).statements) == 1
    for parent, key in list(iterate_leaves(document)):
        if key != "title":
            original, parent[key] = parent[key], "banana"
            with pytest.raises(checker.RejectedError):
                replay_document(document, work_limit=0)
            parent[key] = original


@pytest.mark.parametrize(
    "damage",
    [
        lambda document: document.update(group="not a group"),
        lambda document: document.update(group=[{"cyclic": 7}]),
        lambda document: document["claims"][0].update(status="banana"),
        lambda document: document["claims"][0].update(status="refuted"),
        lambda document: document["table"].update(representatives="none"),
        lambda document: document["table"]["sizes"].append(document["table"]["sizes"].pop() + 1),
    ],
)
def test_a_malformed_certificate_of_a_large_group_is_rejected(damage):
    document = json.loads(build_certificate("S10", claims="table"))
    del document["proof"]
    assert replay_document(document).skipped
    damage(document)
    with pytest.raises(checker.RejectedError):
        replay_document(document)


@pytest.mark.parametrize("group_name", ["Z7", "A5", "Aff(5)", "Q8 x Z3"])
def test_constituents_modulo_the_prime_equal_the_exact_ones(group_name):
    document = json.loads(build_certificate(group_name, claims="table"))
    proved_table, stated_table, random = checker.Table(document["table"]), checker.Table(document["table"]), Random(0)
    proved_table.prove_table(document["group"])
    for _ in range(8):
        subset = set(random.sample(range(proved_table.class_count), random.randint(1, 3)))
        assert proved_table.find_constituents(subset) == stated_table.find_constituents(subset)


@pytest.mark.parametrize("group_name", ["Z7", "A5", "Q8 x Z3"])
def test_rounded_filters_are_within_their_bound_of_the_exact_ones(group_name):
    table, random = checker.Table(json.loads(build_certificate(group_name, claims="table"))["table"]), Random(0)
    for bits, magnitude in [(8, 1), (8, 10**30), (200, 10**6)]:
        row = [checker.Number(4, [(e, random.randint(-magnitude, magnitude)) for e in (0, 1)], 16) for _ in table.rows]
        (rounded,) = table.round_filters([row], bits)
        for actual, expected in zip(rounded.to_numbers(), table.synthesize_filter(row), strict=True):
            assert (actual - expected).square_modulus() <= checker.make_rational(9, 4**bits)


def test_unit_generators_generate_all_units():
    for modulus in range(2, 200):
        moves = [lambda x, t=t, n=modulus: x * t % n for t in checker.find_unit_generators(modulus)]
        expected = [x for x in range(1, modulus) if Fraction(x, modulus).denominator == modulus]
        assert sorted(checker.compute_closure(1, moves, modulus)) == expected


def test_statements_differ_when_the_group_or_the_kernel_differs():
    subjects = [("D64", "default"), ("QD128", "default"), ("S3", "default"), ("S3", "bandlimited")]
    headings = [checker.replay(build_certificate(*subject, "table").encode()).statements[0] for subject in subjects]
    assert len(set(headings)) == len(subjects)


def test_show_subject_prints_the_data_of_each_digest(tmp_path):
    document = json.loads(build_certificate("S3"))
    (tmp_path / "c.json").write_text(json.dumps(document, indent=2))
    output = CliRunner().invoke(main, ["check", "--show-subject", str(tmp_path / "c.json")]).output
    lines = dict(line.strip().split(": ", 1) for line in output.splitlines() if ": " in line)
    expected = {
        "group": document["group"],
        "kernel": {"table": document["table"], "kernel": document["kernel"]},
        "signal": document["claims"][-1]["evidence"]["signal"],
    }
    for name, data in expected.items():
        assert json.loads(lines[name]) == data
        assert hashlib.sha256(lines[name].encode()).hexdigest() == lines[f"{name} sha256"]


def run_checker(path, **options):
    return subprocess.run([sys.executable, "-S", "-P", checker.__file__, path], check=False, **options)


def test_a_path_outside_the_output_encoding_is_escaped(tmp_path):
    (tmp_path / "χ.json").write_text(build_certificate("S3"))
    result = run_checker(tmp_path / "χ.json", env={**os.environ, "PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert result.returncode == 0
    assert b"\\u03c7.json: replayed in full" in result.stdout


def test_a_closed_pipe_exits_with_2(tmp_path):
    (tmp_path / "c.json").write_text(build_certificate("S3"))
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "wb") as pipe:
        for name in ("c.json", "missing.json"):
            environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
            assert run_checker(tmp_path / name, stdout=pipe, stderr=pipe, env=environment).returncode == 2
            assert run_checker(tmp_path / name, stdout=pipe, stderr=pipe).returncode == 2


@pytest.mark.parametrize("error_type", [MemoryError, ZeroDivisionError])
def test_a_crash_exits_with_2_even_without_streams(error_type, monkeypatch):
    def raise_error(*_):
        raise error_type

    monkeypatch.setattr(checker, "replay", raise_error)
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert checker.main([__file__]) == 2
