"""The exporter, and the behaviour of the commands without Coq. No test here runs Coq."""

import contextlib
import json
import re

import pytest

from exactscat.coq.compiler import find_library_sources
from exactscat.coq.export import export_certificate
from exactscat.errors import InputError, LimitError
from tests.coq.certificates import (
    CERTIFICATE_DIRECTORY,
    build_box_document,
    build_space_document,
    export_document,
    read_document,
)
from tests.support.builders import run_command
from tests.support.documents import find_claim


def test_theorem_shows_the_generators_the_kernel_and_the_constants():
    theorem = export_document(read_document("s3"))
    assert "generators := [:: [:: 1; 0; 2]; [:: 1; 2; 0]]" in theorem.statement
    assert "[:: (0, 1); (1/3, 1); (14/15, 1)]" in theorem.statement
    assert "OptimalDecay (37/54) (37/54)" in theorem.statement
    assert theorem.source.endswith(
        f"{theorem.statement}\nProof. check_with hints. Qed.\n\nPrint Assumptions certificate.\n"
    )


@pytest.mark.parametrize("path", sorted(CERTIFICATE_DIRECTORY.glob("*.json")), ids=lambda path: path.stem)
def test_every_claim_is_stated_or_named_as_omitted(path):
    document = json.loads(path.read_bytes())
    theorem = export_document(document)
    omitted_names = {omission.name for omission in theorem.omissions}
    assert {claim["id"] for claim in document["claims"]} <= {"table", *theorem.claim_ids, *omitted_names}
    assert not omitted_names & set(theorem.claim_ids)
    if document["threshold"] is None:
        assert all(omission.is_about_one_signal for omission in theorem.omissions)


def test_group_that_is_not_enumerated_is_refused():
    with pytest.raises(LimitError, match="limited to 1,100,000 elements"):
        export_certificate((CERTIFICATE_DIRECTORY.parent / "large-groups" / "m24.json").read_bytes())


def test_refuted_remark_shows_the_set_the_layer_and_both_sides():
    assert "RefutedRemark53 [:: 0] (5/6) (1) 1 1 (5/6)" in export_document(read_document("e1-remark-5.3-s3")).statement


def test_threshold_leaves_only_the_claims_about_the_filters():
    theorem = export_document(read_document("soft-threshold-s4"))
    assert set(theorem.claim_ids) == {"lovasz", "parseval", "inversion"}


def test_theorem_on_a_space_shows_the_stabilizer():
    theorem = export_document(build_space_document())
    assert theorem.omissions == []
    assert "certified_family" in theorem.statement and "%num\n  [:: StatedKernel]" in theorem.statement


def test_theorem_on_boxes_shows_their_corners():
    document = build_box_document()
    theorem, box = export_document(document), document["kernel"]["boxes"][0]
    assert theorem.omissions == []
    assert f"Box [:: {'; '.join(box['lower'])}]%number [:: {'; '.join(box['upper'])}]%number" in theorem.source


def test_branch_and_bound_past_the_step_limit_is_omitted():
    document = read_document("optimal-a5")
    find_claim(document, "optimal-decay")["evidence"]["proof"]["steps"] *= 3_000
    theorem = export_document(document)
    assert theorem.claim_ids == []
    assert [(x.name, x.is_about_one_signal) for x in theorem.omissions] == [("optimal-decay", False)]


def test_title_does_not_reach_the_file():
    document = read_document("s3")
    assert export_document(document | {"title": '*) Axiom a : False. (* "'}) == export_document(document)


def iterate_replacements(data, text):
    """Yield each copy of `data` in which one value, at any depth, is `text`. Of a list, only the first is replaced."""
    yield text
    if isinstance(data, dict):
        for key, value in data.items():
            yield from (data | {key: x} for x in iterate_replacements(value, text))
    elif isinstance(data, list) and data:
        yield from ([x, *data[1:]] for x in iterate_replacements(data[0], text))


@pytest.mark.parametrize(
    "name", ["s3", "gap-z5", "optimal-a5", "e1-remark-5.3-s3", "hard-threshold-z2", "space", "boxes"]
)
def test_no_field_of_a_certificate_reaches_the_file_as_text(name):
    builders = {"space": build_space_document, "boxes": build_box_document}
    document, exported_count = builders[name]() if name in builders else read_document(name), 0
    for claim in document["claims"]:
        for changed_document in iterate_replacements(document | {"claims": [claim]}, "1 *) Axiom injected : False. (*"):
            with contextlib.suppress(InputError):
                assert "injected" not in export_document(changed_document).source
                exported_count += 1
    assert exported_count == len(document["claims"])  # Only the title may be any text.


@pytest.mark.parametrize("text", ["1). Axiom a : False. (", "1 (* *)", "zeta", "1\n", "\N{ARABIC-INDIC DIGIT ONE}"])
def test_number_with_other_text_is_refused(text):
    document = read_document("s3")
    find_claim(document, "decay")["values"]["alpha"] = text
    with pytest.raises(InputError, match="malformed"):
        export_document(document)


def test_generators_of_another_order_are_refused():
    document = read_document("s3")
    document["group"][0]["permutations"].pop()
    with pytest.raises(InputError, match="order of the group is not 6"):
        export_document(document)


def test_export_command_writes_the_file_and_names_the_omissions(tmp_path):
    result = run_command("export", CERTIFICATE_DIRECTORY / "s3.json", "-o", tmp_path / "s3.v", expected_code=0)
    assert (tmp_path / "s3.v").read_text() == export_document(read_document("s3")).source
    assert "NOT IN THE THEOREM: cascade" in result.output


def test_export_command_refuses_another_suffix(tmp_path):
    result = run_command("export", CERTIFICATE_DIRECTORY / "s3.json", "-o", tmp_path / "s3.json", expected_code=2)
    assert "must end in .v" in result.output
    assert not (tmp_path / "s3.json").exists()


def test_check_without_coq_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run_command("check", "--coq", CERTIFICATE_DIRECTORY / "s3.json", expected_code=2)
    assert "apt-get install coq" in result.output
    assert "ACCEPTED" not in result.output


def test_library_sources_follow_their_dependencies():
    compiled_names = set()
    for path in find_library_sources():
        for line in re.findall(r"^From Exactscat .*", path.read_text(), re.MULTILINE):
            assert set(line.rstrip(".").split()[4:]) <= compiled_names
        compiled_names.add(path.stem)
    assert {"Definitions", "Statement", "Checker"} <= compiled_names
