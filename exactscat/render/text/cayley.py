"""The spectrum of a Cayley graph and the verdict on Lovász's theorem, as text or JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from flint import arb

from exactscat.arithmetic.cyclotomic import enclose_accurately
from exactscat.arithmetic.formatting import format_number, serialize_number
from exactscat.cayley.cyclotomic_sum import CyclotomicSum
from exactscat.cayley.lovasz import LovaszCheck
from exactscat.cayley.spectrum import Eigenvalue
from exactscat.characters.table import CharacterTable
from exactscat.claims.formatting import format_count
from exactscat.claims.rules.lovasz import build_lovasz_verdict
from exactscat.claims.verdict import Verdict
from exactscat.render.columns import format_columns
from exactscat.render.text.terminal import format_group_lines, wrap_paragraph

_MAX_LISTED_ELEMENTS = 16
_MAX_LISTED_CHARACTERS = 6
_MAX_EXACT_FORM_LENGTH = 60


def serialize_cayley(table: CharacterTable, check: LovaszCheck, spectrum: Sequence[Eigenvalue]) -> dict[str, Any]:
    """Return the JSON document. A ball has a `polynomial`: its coefficients as strings, constant term first."""
    # Imported here to keep the start-up of the text output short.
    from exactscat.claims.report import serialize_verdict

    group = table.group
    values = [_build_value_json(eigenvalue.expression) for eigenvalue in spectrum]
    polynomials = {
        coefficients: list(map(str, coefficients))
        for coefficients in {eigenvalue.polynomial for eigenvalue in spectrum}
        if coefficients is not None
    }
    value_by_character = {
        character: value
        for eigenvalue, value in zip(spectrum, values, strict=True)
        for character in eigenvalue.characters or ()
    }
    claim = serialize_verdict(_build_verdict_without_eigenvalues(check))
    for evidence in claim["evidence"]:
        evidence["eigenvalues"] = [value_by_character[character] for character in range(len(table))]
    return {
        "group": {"name": group.name, "order": group.order, "classes": len(table), "notes": list(group.notes)},
        "set": {"size": check.size, "elements": check.elements, "classes": check.classes},
        "connected": check.generates,
        "spectrum": [
            {
                "value": value,
                "multiplicity": eigenvalue.multiplicity,
                "polynomial": eigenvalue.polynomial and polynomials[eigenvalue.polynomial],
                "characters": eigenvalue.characters and list(eigenvalue.characters),
            }
            for eigenvalue, value in zip(spectrum, values, strict=True)
        ],
        "claims": [claim],
    }


def _build_verdict_without_eigenvalues(check: LovaszCheck) -> Verdict:
    """Omit the eigenvalues, whose canonical forms have |G|² terms in total on a cycle of prime order."""
    return build_lovasz_verdict(replace(check, eigenvalue_sums=()))


def _build_value_json(value: CyclotomicSum | arb) -> dict[str, Any]:
    if isinstance(value, arb):
        return serialize_number(value)
    if value.is_compact:
        return serialize_number(value.canonical)
    return {"exact": str(value), "approx": float(enclose_accurately(value.ball).real)}


def _format_value(value: CyclotomicSum | arb) -> tuple[str, str]:
    """Return the short text of an eigenvalue, and its exact form if that text is approximate and there is one."""
    if isinstance(value, arb):
        return format_number(value), ""
    if not value.is_compact:
        return format_number(enclose_accurately(value.ball).real), str(value)
    text = format_number(value.canonical)
    return text, str(value.canonical) if text.startswith("~") else ""


def render_cayley(table: CharacterTable, check: LovaszCheck, spectrum: Sequence[Eigenvalue]) -> str:
    """Return the set, the spectrum and the verdict for the terminal."""
    group = table.group
    verdict = _build_verdict_without_eigenvalues(check)
    components = "connected" if check.generates else f"{spectrum[0].multiplicity:,} components, as S does not generate"
    edges = format_count(group.order * check.size // 2, "edge")
    lines = [
        *format_group_lines(group),
        wrap_paragraph(_format_connection_set(table, check), "Set S   "),
        wrap_paragraph(f"x is joined to s*x for s in S: {edges}, {components}", "Graph   "),
        "",
        "Spectrum of the Laplacian " + ("(Lovász's formula)" if check.applicable else "(Babai's power sums)"),
        *format_columns(list(_build_spectrum_rows(table, spectrum))),
        "",
        f"{verdict.id} ({verdict.reference}): {verdict.status}",
        wrap_paragraph(verdict.statement, "  "),
        wrap_paragraph(verdict.reason, "  "),
    ]
    if verdict.hypothesis is not None:
        lines.append(wrap_paragraph(f"Failed hypothesis: {verdict.hypothesis}.", "  "))
    return "\n".join(lines)


def _format_connection_set(table: CharacterTable, check: LovaszCheck) -> str:
    size = format_count(check.size, "element")
    if check.classes and not table.group.is_abelian:
        names = table.group.representative_names
        classes = [f"{table.classes.names[index]} of {names[index]}" for index in check.classes[:_MAX_LISTED_ELEMENTS]]
        return f"{size}: the class{'es' if len(classes) > 1 else ''} {_format_names(classes, len(check.classes))}"
    elements = [table.group.element_name(element) for element in (check.elements or ())[:_MAX_LISTED_ELEMENTS]]
    return f"{size}: {_format_names(elements, check.size)}" if elements else size


def _build_spectrum_rows(table: CharacterTable, spectrum: Sequence[Eigenvalue]) -> Iterator[list[str]]:
    format_polynomial = cache(_format_polynomial)
    rows = [["eigenvalue", "multiplicity", "characters", "exactly"]]
    for eigenvalue in spectrum:
        text, exact_form = _format_value(eigenvalue.expression)
        if eigenvalue.polynomial is not None:
            exact_form = f"a root of {format_polynomial(eigenvalue.polynomial)}"
        characters = eigenvalue.characters or ()
        names = _format_names([table.names[index] for index in characters[:_MAX_LISTED_CHARACTERS]], len(characters))
        rows.append(
            [
                text,
                f"{eigenvalue.multiplicity:,}",
                names,
                exact_form if len(exact_form) <= _MAX_EXACT_FORM_LENGTH else "see --json",
            ]
        )
    is_nonempty = [any(column[1:]) for column in zip(*rows, strict=True)]
    return ([cell for cell, keep in zip(row, is_nonempty, strict=True) if keep] for row in rows)


def _format_polynomial(coefficients: Sequence[int]) -> str:
    terms = []
    for power, coefficient in reversed(list(enumerate(coefficients))):
        if coefficient:
            magnitude = "" if abs(coefficient) == 1 and power else str(abs(coefficient))
            monomial = {0: "", 1: "x"}.get(power, f"x^{power}")
            terms.append(f"{'-' if coefficient < 0 else '+'} {magnitude}{monomial}")
    return " ".join(terms).removeprefix("+ ")


def _format_names(names: Sequence[str], total: int) -> str:
    return ", ".join(names) + (f" and {total - len(names):,} more" if total > len(names) else "")
