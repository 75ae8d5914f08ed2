"""A report, or the table of a list of groups, as a LaTeX or Markdown document. All text is escaped by the writer."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from exactscat.claims.report import Report
from exactscat.claims.verdict import Scope, Status, Verdict
from exactscat.render.summary import (
    GROUP_TABLE_CAPTION,
    Rows,
    build_rate_rows,
    format_status_counts,
    list_claims_by_status,
)
from exactscat.render.text.report import (
    SCOPE_HEADINGS,
    build_signal_rows,
    describe_signal_run,
    list_closing_notes,
    list_lemma_notes,
    list_subject_lines,
)
from exactscat.render.text.terminal import describe_group_size
from exactscat.support.escaping import escape_latex, escape_markdown

_LATEX_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=15mm,includefoot]{geometry}
\usepackage{array,booktabs}
\setlength{\parindent}{0pt}\setlength{\parskip}{4pt}\setlength{\tabcolsep}{4pt}
\begin{document}\small\raggedright
"""
_LATEX_SYMBOLS = {
    "<=": r"\le",
    ">=": r"\ge",
    "||": r"\|",
    "|": "|",
    "~": r"{\approx}",
    " - ": "-",
    " * ": "*",
    **{name: f"\\{name}" for name in ("alpha", "beta", "gamma", "rho", "lambda", "psi", "chi", "sum")},
}
# A symbol with its scripts, in the notation of the verdicts. Only these tokens enter math mode, and never as typed.
_FORMULA_TOKEN = re.compile(
    r"(?P<symbol><=|>=|\|\|?|~| [-*] |"
    r"(?<![\w-])(?:alpha|beta|gamma|rho|lambda|psi|chi|sum(?=_))(?![a-z])|(?<![\w-])[A-Z](?=_))"
    r"(?:(?:_|(?<=chi)(?=\d))(?P<subscript>\([a-z0-9+>=-]{1,9}\)|\d{1,9}|[A-Za-z]\b))?"
    r"(?:\^(?P<superscript>\([a-z0-9+-]{1,9}\)|\d{1,9}|[a-z]\b|\+))?"
)
_MAX_UNBROKEN_LENGTH = 24
# The line holds about this many characters of small type.
_LINE_CHARACTERS = 112
_PAGE_LINES = 50


class _Writer(Protocol):
    def format_heading(self, text: str, level: int) -> str: ...
    def format_paragraph(self, label: str, text: str, has_formulas: bool) -> str: ...
    def format_table(self, rows: Rows, has_names: bool) -> str: ...
    def join_blocks(self, blocks: Sequence[str]) -> str: ...


class _MarkdownWriter:
    def format_heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {escape_markdown(text)}"

    def format_paragraph(self, label: str, text: str, has_formulas: bool) -> str:
        return f"**{escape_markdown(label)}** {escape_markdown(text)}" if label else escape_markdown(text)

    def format_table(self, rows: Rows, has_names: bool) -> str:
        header, *body = (f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
        return "\n".join([header, "|" + " --- |" * len(rows[0]), *body])

    def join_blocks(self, blocks: Sequence[str]) -> str:
        return "\n\n".join(blocks) + "\n"


class _LatexWriter:
    def format_heading(self, text: str, level: int) -> str:
        return rf"\{'sub' * (level - 1)}section*{{\raggedright {_escape_breakably(text)}}}"

    def format_paragraph(self, label: str, text: str, has_formulas: bool) -> str:
        prefix = rf"\hangindent=2em \textbf{{{escape_latex(label)}}}\quad " if label else ""
        return prefix + (_typeset_formulas(text) if has_formulas else _escape_breakably(text))

    def format_table(self, rows: Rows, has_names: bool) -> str:
        """Return one tabular for each page, as longtable needs a second run. The widest columns wrap if they must."""
        lengths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        max_length = max(lengths)
        while max_length > 4 and sum(min(length, max_length) + 2 for length in lengths) > _LINE_CHARACTERS:
            max_length -= 1
        wrapped = rf">{{\raggedright\arraybackslash}}p{{{max_length / _LINE_CHARACTERS:.3f}\linewidth}}"
        columns = "".join("l" if length <= max_length else wrapped for length in lengths)
        header, *body = (
            " & ".join([(_escape_breakably if has_names else _typeset_formulas)(name), *map(_typeset_formulas, cells)])
            + r" \\"
            for name, *cells in rows
        )
        pages: list[list[str]] = [[]]
        line_count = 0
        for row, text in zip(rows[1:], body, strict=True):
            height = max(len(cell) // (max_length + 1) + 1 for cell in row)
            if (line_count := line_count + height) > _PAGE_LINES:
                pages.append([])
                line_count = height
            pages[-1].append(text)
        start = [rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}\toprule", header, r"\midrule"]
        return "\n\n".join("\n".join([*start, *page, r"\bottomrule\end{tabular}"]) for page in pages)

    def join_blocks(self, blocks: Sequence[str]) -> str:
        return _LATEX_PREAMBLE + "\n\n".join(blocks) + "\n\\end{document}\n"


_WRITERS: dict[str, _Writer] = {"latex": _LatexWriter(), "markdown": _MarkdownWriter()}


def _escape_breakably(text: str) -> str:
    """Escape text, and let a long word such as a list of cycles break across lines."""
    pieces = re.split(rf"(\S{{{_MAX_UNBROKEN_LENGTH},}})", text)
    return "".join(
        "\\allowbreak%\n".join(map(escape_latex, re.findall(".{1,4}", piece))) if index % 2 else escape_latex(piece)
        for index, piece in enumerate(pieces)
    )


def _typeset_formulas(text: str) -> str:
    pieces = []
    start = 0
    for token in _FORMULA_TOKEN.finditer(text):
        scripts = "".join(
            f"{mark}{{{script.strip('()').replace('>=', _LATEX_SYMBOLS['>='] + ' ')}}}"
            for mark, script in (("_", token["subscript"]), ("^", token["superscript"]))
            if script
        )
        symbol = _LATEX_SYMBOLS.get(token["symbol"], token["symbol"])
        formula = f"${{}}{symbol}{{}}{scripts}$" if token["symbol"].startswith(" ") else f"${symbol}{scripts}$"
        pieces += [_escape_breakably(text[start : token.start()]) or "{}", formula]
        start = token.end()
    return "".join(pieces) + _escape_breakably(text[start:])


def render_report_document(report: Report, document_format: str) -> str:
    """Return the summary, the verdicts and one signal's energies, for `document_format` "latex" or "markdown".

    >>> report = xs.verify(xs.named_kernel(xs.character_table(xs.group("S3"))), claims="energy", sample=False)
    >>> render_report_document(report, "markdown").splitlines()[0]
    '# Verdicts on S3'
    """
    writer = _WRITERS[document_format]
    return writer.join_blocks(list(_iterate_blocks(report, writer)))


def render_group_table_document(rows: Rows, subject: str, document_format: str) -> str:
    """Return the result of `build_group_rows` as a document. `subject` describes the kernel and the options."""
    writer = _WRITERS[document_format]
    caption = writer.format_paragraph("", f"{subject} {GROUP_TABLE_CAPTION}", False)
    return writer.join_blocks([writer.format_heading("Verdicts by group", 1), caption, writer.format_table(rows, True)])


def _iterate_blocks(report: Report, writer: _Writer) -> Iterator[str]:
    group = report.kernel.group
    yield writer.format_heading(f"Verdicts on {group.name}", 1)
    yield writer.format_paragraph("Group", " ".join([f"{describe_group_size(group)}.", *group.notes]), False)
    for label, text in list_subject_lines(report):
        yield writer.format_paragraph(label, text, label == "Terms")
    yield writer.format_heading("Summary", 2)
    for status, names in list_claims_by_status(report).items():
        yield writer.format_paragraph(status.capitalize(), names, False)
    if rows := build_rate_rows(report):
        yield writer.format_table(rows, False)
    for scope, heading in {**SCOPE_HEADINGS, Scope.THIS_SIGNAL: "On one signal"}.items():
        verdicts = [verdict for verdict in report if verdict.scope == scope]
        has_run = scope == Scope.THIS_SIGNAL and report.run is not None
        if verdicts or has_run:
            yield writer.format_heading(heading, 2)
        if has_run:
            yield writer.format_paragraph("", f"{describe_signal_run(report)}.", False)
            yield writer.format_table(build_signal_rows(report), False)
        for verdict in verdicts:
            yield writer.format_paragraph(f"{verdict.id}: {verdict.status}.", _describe_verdict(verdict), True)
    for note in (
        *report.notes,
        *list_lemma_notes(report),
        f"Result: {format_status_counts(report)}.",
        *list_closing_notes(report),
    ):
        yield writer.format_paragraph("", note, True)


def _describe_verdict(verdict: Verdict) -> str:
    sentences = [verdict.statement, verdict.reason]
    if verdict.hypothesis is not None:
        sentences.append(f"Failed hypothesis: {verdict.hypothesis}.")
    if verdict.scope != Scope.THIS_SIGNAL:
        has_lemmas = verdict.lemmas and verdict.status != Status.INAPPLICABLE
        sentences.append(f"[{verdict.reference}{'; lemmas ' + ', '.join(verdict.lemmas) if has_lemmas else ''}]")
    return " ".join(sentences)
