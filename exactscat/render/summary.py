"""The summary of a report and of a list of reports, as plain text cells that each format escapes."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.arithmetic.formatting import format_approximation, format_number
from exactscat.arithmetic.printing import format_decimal
from exactscat.bounds.multilayer import MultilayerBounds
from exactscat.claims.formatting import format_exact_and_decimal, format_short_number
from exactscat.claims.report import Report
from exactscat.claims.rules.multilayer_decay import list_witness_ratios
from exactscat.claims.verdict import Scope, Status

Rows = list[list[str]]

_EMPTY_CELL = "-"
_MAX_RATE_CELL_LENGTH = 30
_MAX_EXACT_DEPTH = 10**15
_RATE_HEADINGS = {
    "decay": "decay",
    "relaxed-decay": "relaxed",
    "optimal-decay": "optimal",
    "multilayer-decay": "multilayer",
}
_GROUP_HEADINGS = ("group", "order", *_RATE_HEADINGS.values(), "gap", "depth", "verdicts")

GROUP_TABLE_CAPTION = (
    "The rate of decay of each claim, the gap from optimal-decay to its witness, and the least depth that the rates "
    "guarantee."
)


def format_share(share: Fraction) -> str:
    """Return a fraction of the energy, such as "99%"."""
    percent = f"{format_decimal(100 * share, 12)}%"
    return f"all but {format_number(1 - share)}" if percent == "~100%" else percent


def format_depth(depth: int | None) -> str:
    if depth is None:
        return "none"
    return f"{depth:,}" if depth < _MAX_EXACT_DEPTH else format_short_number(depth)


def format_status_counts(report: Report) -> str:
    """Return the number of verdicts with each status, such as "26 proved, 1 refuted"."""
    return ", ".join(f"{report.count(status)} {status}" for status in Status if report.count(status))


def list_claims_by_status(report: Report) -> dict[Status, str]:
    """Return the claim ids with each status. A verdict on one signal appears only if it adds a failure."""
    names: dict[Status, list[str]] = {status: [] for status in Status}
    for verdict in report:
        if verdict.scope != Scope.THIS_SIGNAL:
            names[verdict.status].append(verdict.id)
        elif verdict.status not in (Status.PROVED, report[verdict.id].status):
            names[verdict.status].append(f"{verdict.id} (on the signal)")
    return {status: ", ".join(ids) for status, ids in names.items() if ids}


def build_rate_rows(report: Report) -> Rows:
    """Return a header and a row for each rate, with the value that a known signal reaches. Empty without rates."""
    if not report.rates:
        return []
    rows = [["rate", "bound", "witness", "gap", f"depth for {format_share(report.share)}"]]
    for rate in report.rates:
        rows.append(
            [rate.claim, *_format_bound(rate.alpha, _find_witness(report, rate.claim)), format_depth(rate.depth)]
        )
    verdict = report.get("multilayer-decay")
    if verdict is not None and (result := verdict.find_evidence(MultilayerBounds)) is not None:
        # No signal is known to attain an asymptotic rate, so add a row for the deepest layer with a witness.
        ratios = list_witness_ratios(verdict)
        if len(ratios) > 1:
            cells = _format_bound(result.bounds[len(ratios) - 1], ratios[-1], is_rounded=True)
            rows.append([f"its layer {len(ratios)}", *cells, _EMPTY_CELL])
    return rows


def _find_witness(report: Report, claim: str) -> Cyclotomic | None:
    """Return a value below which no rate of the claim's kind holds."""
    if claim == "decay":
        alpha: Cyclotomic = report[claim].values["alpha"]
        return alpha if report.coverage is None else report.coverage.first_layer_witness
    one_step = report.get("optimal-decay")
    return None if one_step is None or claim == "multilayer-decay" else one_step.values.get("alpha_witness")


def _format_bound(bound: Cyclotomic, witness: Cyclotomic | None, is_rounded: bool = False) -> Iterator[str]:
    for value in (bound, witness):
        if value is None:
            yield _EMPTY_CELL
        else:
            text = format_exact_and_decimal(value)
            yield _format_short_rate(value) if is_rounded or len(text) > _MAX_RATE_CELL_LENGTH else text
    yield _format_gap(bound, witness)


def _format_short_rate(value: Cyclotomic) -> str:
    is_just_below_one = 0 < (1 - value) * 1000 < 1
    return f"1 - {format_approximation(1 - value)}" if is_just_below_one else format_short_number(value)


def _format_gap(bound: Cyclotomic, witness: Cyclotomic | None) -> str:
    if witness is None:
        return _EMPTY_CELL
    return "0" if bound == witness else format_approximation(bound - witness)


def summarize_group(report: Report) -> dict[str, str]:
    """Return the cells of a report's row in the table of groups, by heading."""
    group = report.kernel.group
    cells = {"group": group.name, "order": f"{group.order:,}", "verdicts": format_status_counts(report)}
    if formula := report.kernel.table.proof.formula:
        cells["verdicts"] += f" (trusting {formula})"
    for rate in report.rates:
        cells[_RATE_HEADINGS[rate.claim]] = _format_short_rate(rate.alpha)
        if rate.claim == "optimal-decay":
            cells["gap"] = _format_gap(rate.alpha, _find_witness(report, rate.claim))
    if report.rates:
        cells["depth"] = format_depth(min((r.depth for r in report.rates if r.depth is not None), default=None))
    return cells


def build_group_rows(summaries: Sequence[Mapping[str, str]]) -> Rows:
    """Return a header and a row for each result of `summarize_group`, without the columns that none of them has."""
    headings = [heading for heading in _GROUP_HEADINGS if any(heading in cells for cells in summaries)]
    return [headings, *([cells.get(heading, _EMPTY_CELL) for heading in headings] for cells in summaries)]
