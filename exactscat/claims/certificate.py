"""Write verdicts as a certificate (docs/reference/certificates.md). Only `checker.py` reads one."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactscat import checker
from exactscat.arithmetic.balls import get_ball_endpoints, to_ball
from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.arithmetic.radical import to_exact
from exactscat.claims.coverage import Coverage
from exactscat.claims.evidence import SignalRun
from exactscat.claims.rules.claim import Json
from exactscat.claims.rules.registry import CLAIMS_BY_ID
from exactscat.claims.space import serialize_space, serialize_space_decay
from exactscat.claims.table_proof import serialize_table, serialize_table_proof
from exactscat.claims.verdict import Scope, Status, Verdict
from exactscat.errors import InputError, LimitError
from exactscat.groups.abelian import AbelianGroup
from exactscat.groups.base import Group
from exactscat.groups.constructions.direct_product import DirectProduct
from exactscat.groups.families.affine import AffineGroup
from exactscat.groups.permutation import PermutationGroup
from exactscat.groups.spaces import HomogeneousSpace
from exactscat.kernels.kernel import Kernel
from exactscat.scattering.thresholds import Threshold

# An energy from balls of b bits is stated to b minus this many bits, so that rounding noise is not stored.
_GUARD_BITS = 28


def serialize_certificate(
    kernel: Kernel,
    verdicts: Iterable[Verdict],
    signal: NDArray[Any] | None,
    run: SignalRun | None,
    threshold: Threshold | None,
    space: HomogeneousSpace | None = None,
) -> str:
    """Return the certificate of every claim that is proved or refuted.

    The verdicts on one signal all depend on the same energies, so they become the single claim `cascade`.
    """
    decided_statuses = (Status.PROVED, Status.REFUTED)
    claims = [
        _serialize_claim(v, kernel, space)
        for v in verdicts
        if v.status in decided_statuses and v.scope != Scope.THIS_SIGNAL
    ]
    if run is not None and signal is not None:
        claims.append(_serialize_cascade(kernel, signal.tolist(), run))
    return serialize_document(kernel, claims, threshold, space)


def serialize_box_certificate(kernel: Kernel, verdicts: Iterable[Verdict], coverage: Coverage, range_text: str) -> str:
    """Return the certificate of the verdicts on a family, which states its boxes instead of a kernel."""
    claims = []
    for verdict in verdicts:
        if verdict.status in (Status.PROVED, Status.REFUTED):
            entry = _serialize_claim(verdict, kernel, None)
            if (evidence := coverage.serialize_rate_evidence(verdict)) is not None:
                entry |= {"id": f"{verdict.id}-on-boxes", "evidence": evidence}
            claims.append(entry)
    title = f"{kernel.group.name}, kernel {kernel.name}, {range_text}"
    return _format_document(kernel, {"boxes": coverage.serialize_boxes()}, claims, title)


def serialize_document(
    kernel: Kernel, claims: Sequence[Json], threshold: Threshold | None = None, space: HomogeneousSpace | None = None
) -> str:
    """Return a certificate of these claims, with one line for each claim."""
    runs_exactly = any("signal" in claim["evidence"] and not claim["evidence"].get("bits") for claim in claims)
    rows = [serialize_scalars(row, expand=runs_exactly and j > 0) for j, row in enumerate(kernel.rows)]
    title = f"{(kernel.group if space is None else space).name}, kernel {kernel.name}"
    return _format_document(kernel, rows, claims, title, threshold, space)


def _format_document(
    kernel: Kernel,
    kernel_data: object,
    claims: Sequence[Json],
    title: str,
    threshold: Threshold | None = None,
    space: HomogeneousSpace | None = None,
) -> str:
    """Return the certificate whose field `kernel` is `kernel_data`: a list of rows, or an object with boxes."""
    if not claims:
        raise InputError("No claim was proved or refuted, so there is nothing to certify. Request other claims.")
    proof = serialize_table_proof(kernel.table)
    has_version_2_field = isinstance(kernel_data, dict) or space is not None or proof is not None
    # The lowest version that can state the claims, so that older checkers accept as many files as possible.
    version = 2 if has_version_2_field or any(_requires_version_2(claim["evidence"]) for claim in claims) else 1
    if version == 2:
        claims = [
            claim | {"evidence": checker.upgrade_cascade(claim["evidence"])} if "radius" in claim["evidence"] else claim
            for claim in claims
        ]
    header: Json = {
        "format": "exactscat-certificate",
        "version": version,
        "title": title,
        "group": _serialize_factors(kernel.group),
        "table": serialize_table(kernel.table, has_proof=proof is not None),
        "kernel": kernel_data,
        "threshold": None if threshold is None else _get_threshold_kind(threshold),
    }
    if space is not None:
        header["space"] = serialize_space(kernel, space)
    if proof is not None:
        header["proof"] = proof
    lines = [f"{_dump_compact_json(name)}:{_dump_compact_json(value)}," for name, value in header.items()]
    text = "\n".join(["{", *lines, '"claims":[', ",\n".join(map(_dump_compact_json, claims)), "]}", ""])
    try:
        checker.read_certificate(text.encode())
    except checker.RejectedError as error:
        raise LimitError(f"The certificate format cannot hold this result: {error}. Use a smaller input.") from error
    return text


def _requires_version_2(evidence: Json) -> bool:
    return "radii" in evidence or "chains" in evidence or "bits" in evidence.get("proof", ())


def build_claim_entry(claim: str, scope: str, status: str, values: dict[str, Any], evidence: Json) -> Json:
    constants = {name: str(value) for name, value in values.items()}
    return {"id": claim, "scope": str(scope), "status": str(status), "values": constants, "evidence": evidence}


def serialize_scalars(values: Iterable[object], expand: bool = True) -> list[str | list[str]]:
    """Serialize exact numbers as cyclotomics, or as [coefficient, radicand].

    An exact run needs square roots expanded into roots of unity. Other claims do not, and the expansion can have
    many terms, so `expand=False` keeps the radical form.
    """
    entries: list[str | list[str]] = []
    for value in map(to_exact, values):
        cyclotomic = value.to_cyclotomic() if expand or value.radicand == 1 else None
        entries.append([str(value.coefficient), str(value.radicand)] if cyclotomic is None else str(cyclotomic))
    return entries


def _get_threshold_kind(threshold: Threshold) -> str:
    if threshold.sigma is None:
        return "estimated"
    return "soft" if threshold.rule == "soft" else "hard"


def _dump_compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _serialize_factors(group: Group) -> list[Json]:
    match group:
        case AbelianGroup():
            return [{"cyclic": modulus} for modulus in group.moduli]
        case AffineGroup():
            return [{"affine": group.prime}]
        case DirectProduct():
            return [entry for factor in group.factors for entry in _serialize_factors(factor)]
        case PermutationGroup():
            generators = np.unique(group.permutation_generators, axis=0)
            return [{"points": list(group.points), "permutations": generators.tolist()}]
    raise InputError(f"Certificates cannot describe {group.name}. Specify the group by permutations.")


def _serialize_claim(verdict: Verdict, kernel: Kernel, space: HomogeneousSpace | None) -> Json:
    claim = CLAIMS_BY_ID[verdict.id]
    values = {name: value for name, value in verdict.values.items() if name in claim.certified_values}
    if space is not None and verdict.id == "optimal-decay":
        evidence = serialize_space_decay(verdict, space)
        return build_claim_entry("optimal-decay-on-space", verdict.scope, verdict.status, values, evidence)
    evidence = claim.serialize_evidence(verdict, len(kernel.table))
    return build_claim_entry(verdict.id, verdict.scope, verdict.status, values, evidence)


def _serialize_cascade(kernel: Kernel, signal: Sequence[object], run: SignalRun) -> Json:
    energies: list[Any] = [*zip(run.propagated, run.output, run.propagated[1:], run.defects, strict=False)]
    accuracy: Json = {"bits": None, "radius": "0"}
    if run.bits is not None:
        intervals = [[get_ball_endpoints(ball) for ball in layer] for layer in energies]
        steps = _choose_grid_steps(intervals, run.bits - _GUARD_BITS)
        energies = [
            [round(lower / step) * step for (lower, _), step in zip(layer, layer_steps, strict=True)]
            for layer, layer_steps in zip(intervals, steps, strict=True)
        ]
        # The stated value is within one step of the true one, and the checker's error, counted twice, is below a step.
        bits = _choose_replay_bits(kernel, [layer[0][1] for layer in intervals], list(map(min, steps)))
        accuracy = {"bits": bits, "radii": _format_layers([[4 * step for step in layer] for layer in steps])}
    evidence = {
        "signal": serialize_scalars(signal, expand=run.bits is None),
        "element": run.element,
        **accuracy,
        "layers": _format_layers(energies),
    }
    return build_claim_entry("cascade", Scope.THIS_SIGNAL, Status.PROVED, {}, evidence)


def _format_layers(layers: Sequence[Sequence[Fraction | Cyclotomic]]) -> list[dict[str, str]]:
    fields = checker.LAYER_FIELDS.split()
    return [{field: str(Cyclotomic.of(x)) for field, x in zip(fields, layer, strict=True)} for layer in layers]


def _choose_grid_steps(intervals: list[list[tuple[Fraction, Fraction]]], stated_bits: int) -> list[list[Fraction]]:
    """Return a power of two for each interval: above twice its width, and about 2^-stated_bits of its magnitude."""

    def choose_step(lower: Fraction, upper: Fraction) -> Fraction:
        step = max(abs(upper) / 2**stated_bits, 2 * (upper - lower))
        return Fraction(2) ** _estimate_log2(step) if step else step

    steps = [[choose_step(*interval) for interval in layer] for layer in intervals]
    # A rounded replay cannot prove an exact zero, so a zero gets the finest step of the other values.
    finest_step = min((step for layer in steps for step in layer if step), default=Fraction(1, 2**stated_bits))
    return [[step or finest_step for step in layer] for layer in steps]


def _choose_replay_bits(kernel: Kernel, input_energies: list[Fraction], tolerances: list[Fraction]) -> int:
    """Return a precision at which the checker's error bound is within each layer's tolerance."""
    # Both constants are above the checker's own K and N, given errors of at most 1.
    gain = 1 << _estimate_log2(get_ball_endpoints(to_ball(max(kernel.calderon_sums())))[1] + 6)
    norms = [1 << (isqrt(ceil(energy)) + 5).bit_length() for energy in input_energies]
    wavelet_count = kernel.wavelet_count

    def compute_excess(bits: int) -> Fraction:
        step = Fraction(6, 2**bits)
        drift = step
        excess = Fraction(0)
        for depth, (norm, tolerance) in enumerate(zip(norms, tolerances, strict=True)):
            error, drift = checker.bound_layer_error(step, drift, gain, norm, wavelet_count, wavelet_count**depth)
            excess = max(excess, error / min(tolerance, Fraction(1)))
        return excess

    # The bound at least halves with each further bit. The initial estimate makes its quadratic term negligible.
    bits = 8 + (len(norms) - 1) * gain.bit_length()
    return bits + max(0, _estimate_log2(compute_excess(bits)))


def _estimate_log2(value: Fraction) -> int:
    """Return an integer n with 2^(n-2) < value < 2^n."""
    return value.numerator.bit_length() - value.denominator.bit_length() + 1
