"""The Coq file of a certificate. This module is not trusted: Coq checks the theorem, and the theorem shows its data."""

import json
import re
from math import lcm
from typing import Any, NamedTuple

from exactscat.checker import RejectedError, ReplayLimitError, compute_cosine, read_certificate, read_radical
from exactscat.coq.claims import ClaimEncoder, EncodedClaim, Entry
from exactscat.coq.decay import NotCoveredError
from exactscat.coq.families import FamilyEncoder
from exactscat.coq.permutations import PermutationEncoding
from exactscat.coq.tables import TableEncoding
from exactscat.coq.terms import NumberWriter, format_integer, format_list, format_rows
from exactscat.errors import InputError, LimitError

MAX_ROOT_ORDER = 100_000
_MAX_INLINE_LENGTH = 1_200
_MIN_ROOT_BITS, _MAX_ROOT_BITS = 96, 512
_ROOT_GUARD_BITS = 48
_COVERED_FIELDS = {"format", "version", "title", "group", "table", "kernel", "threshold", "space", "proof", "claims"}


class Omission(NamedTuple):
    """A part of a certificate that the theorem does not state."""

    name: str
    reason: str
    is_about_one_signal: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.reason})"


class CoqTheorem(NamedTuple):
    """An exported certificate.

    Attributes
    ----------
    source : str
        The whole Coq file.
    statement : str
        The theorem at its end, without the proof.
    claim_ids : list of str
        For each proposition of the theorem, the id of the claim that it comes from.
    omissions : list of Omission
        The parts of the certificate that the theorem does not state.
    """

    source: str
    statement: str
    claim_ids: list[str]
    omissions: list[Omission]


def export_certificate(data: bytes) -> CoqTheorem:
    """Translate a certificate to a Coq file. Only its format is validated: Coq decides whether its claims hold.

    Parameters
    ----------
    data : bytes
        The contents of the certificate file.
    """
    try:
        return _export_document(read_certificate(data))
    except RejectedError as reason:
        raise InputError(f"The certificate is malformed: {reason}.") from reason
    except ReplayLimitError as reason:
        raise LimitError(f"The certificate is too large to export: {reason}.") from reason


def _find_omission(document: dict[str, Any], entry: Entry) -> Omission | None:
    """Return why the definitions of the Coq library do not describe the subject of this claim, if they do not."""
    if entry["scope"] == "this-signal":
        return Omission(entry["id"], "it is about one signal", is_about_one_signal=True)
    if entry["scope"] == "group":
        return None
    if any(document[field] is not None for field in document.keys() - _COVERED_FIELDS):
        return Omission(entry["id"], "export does not cover a field of the certificate")
    if document["threshold"] is not None and entry["id"] not in ("parseval", "inversion"):
        return Omission(entry["id"], "export does not cover thresholds")
    return None


def _find_root_order(document: dict[str, Any], entries: list[Entry]) -> int:
    text = json.dumps([document["table"]["pool"], document["kernel"], entries])
    orders = {int(digits) for digits in re.findall(r"E\(0*([0-9]{1,7})\)", text)}
    root_order = lcm(*orders, *(factor.get("cyclic", 1) for factor in document["group"]))
    if root_order > MAX_ROOT_ORDER:
        raise LimitError(f"Export to Coq is limited to one root of unity of order {MAX_ROOT_ORDER:,} for all numbers.")
    return root_order if root_order > 2 else 4  # The theorem selects zeta by a positive imaginary part.


def _format_root(root_order: int, kernel: list[list[Any]], rounding_bits: int) -> str:
    """Return the precision and an approximation of zeta, rounded away from 0 so that its modulus is at least 1."""
    scalars = {json.dumps(scalar): scalar for row in kernel for scalar in row}.values()
    kernel_bits = max(2 * x.coefficient.bit_length + x.radicand.bit_length for x in map(read_radical, scalars))
    bits = max(min(_MIN_ROOT_BITS + kernel_bits, _MAX_ROOT_BITS), rounding_bits + _ROOT_GUARD_BITS)
    parts = compute_cosine(1, root_order, bits), compute_cosine(4 - root_order, 4 * root_order, bits)
    return " ".join([f"{bits}%num", *(f"({format_integer(x + (3 if x >= 0 else -3))})%coqZ" for x in parts)])


def _export_document(document: dict[str, Any]) -> CoqTheorem:
    kernel = document["kernel"]
    has_boxes = isinstance(kernel, dict)
    table_data = document["table"]
    group = PermutationEncoding(document["group"], sum(table_data["sizes"]))
    table = TableEncoding(table_data)
    omissions, entries = [], []
    for entry in document["claims"]:
        if (omission := _find_omission(document, entry)) is None:
            entries.append(entry)
        else:
            omissions.append(omission)
    writer = NumberWriter(_find_root_order(document, entries))
    definitions: list[str] = []

    def abbreviate(name: str, coq_type: str, term: str) -> str:
        if len(term) <= _MAX_INLINE_LENGTH:
            return term
        name = f"stated_{name}_{len(definitions)}"
        definitions.append(f"Definition {name} : {coq_type} :=\n     {term}.\n\n")
        return name

    def format_scalar(scalar: Any) -> str:
        coefficient, radicand = scalar if isinstance(scalar, list) else (scalar, "1")
        return f"({writer.format_text(coefficient)}, {writer.format_text(radicand)})"

    words = format_list(map(group.format_word, table_data["representatives"])) + "%num"
    multipliers = format_rows(map(format_scalar, row) for row in ([] if has_boxes else kernel)) + "%number"
    fields = {
        "point_count": str(group.point_count),
        "generators": format_list(group.list_generators()),
        "representatives": abbreviate("representatives", "seq word", words),
        "class_sizes": abbreviate("class_sizes", "seq N", format_list(table_data["sizes"]) + "%num"),
        "characters": abbreviate("characters", "seq (seq number)", table.format_characters(writer, document["group"])),
        "multipliers": abbreviate("multipliers", "seq (seq (number * number))", multipliers),
    }
    encoder = (FamilyEncoder if has_boxes or "space" in document else ClaimEncoder)(
        document, group, table, writer, abbreviate
    )
    claims: list[EncodedClaim] = []
    claim_ids: list[str] = []
    for entry in entries:
        try:
            encoded_claims = encoder.encode(entry)
        except NotCoveredError as reason:
            omissions.append(Omission(entry["id"], str(reason)))
            continue
        claims += encoded_claims
        claim_ids += [entry["id"]] * len(encoded_claims)
        if entry["evidence"].get("witnesses"):
            omissions.append(Omission(f"the witnesses of {entry['id']}", "each is about one signal", True))

    subject = ";\n     ".join(
        f"{name} :=\n     {term}" if "\n" in term else f"{name} := {term}" for name, term in fields.items()
    )
    claim_list = format_list((claim.statement for claim in claims), ";\n      ")
    scalar_rows = [corner for box in kernel["boxes"] for corner in box.values()] if has_boxes else kernel
    root = _format_root(writer.root_order, scalar_rows, encoder.rounding_bits)
    subject_hints = f"Evidence {root}\n  {format_list(table.find_separator())}%coqZ"
    claim_hints = format_list((claim.evidence or encoder.default_evidence for claim in claims), ";\n      ")
    # The statement modules are imported last, so that no name of the checker can shadow a name that they define.
    if isinstance(encoder, FamilyEncoder):
        predicate, tactic, modules = "certified_family", "check_family_with", "FamilyChecker Statement FamilyStatement"
        arguments = f"{encoder.format_family()}\n  {claim_list}"
        hints = f"FamilyHints ({subject_hints} [::]) {encoder.format_characters()}\n  {claim_hints}"
    else:
        predicate, tactic, modules = "certified", "check_with", "Checker Statement"
        arguments, hints = claim_list, f"{subject_hints}\n  {claim_hints}"
    statement = (
        f"(* The group is {' x '.join(factor.description for factor in group.factors)}, "
        f"and zeta = exp(2 pi i / {writer.root_order}). *)\n"
        f"Theorem certificate : {predicate} {writer.root_order}\n  {{| {subject} |}}\n  {arguments}."
    )
    source = (
        "(* Written by exactscat export. The theorem is last; Definitions.v and the Statement files define it. *)\n"
        'Set Warnings "-notation-overridden".\n'
        "From Coq Require Import BinNums BinNat BinInt.\n"
        "From mathcomp Require Import ssrnat seq.\n"
        f"From Exactscat Require Import {modules}.\n\n"
        "(* Hints for the checker. The theorem does not depend on them. *)\n"
        f"Definition hints := {hints}.\n\n"
        + "".join(definitions)
        + "".join(f"(* Not stated: {omission}. *)\n" for omission in omissions)
        + f"{statement}\nProof. {tactic} hints. Qed.\n\nPrint Assumptions certificate.\n"
    )
    return CoqTheorem(source, statement, claim_ids, omissions)
