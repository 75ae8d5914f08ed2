"""`exactscat verify`: the paper's claims on one group, or on several."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exactscat.cli.batch import add_batch_options, run_groups
from exactscat.cli.inputs import read_group_list, resolve_kernel, resolve_signal
from exactscat.cli.options import (
    add_threshold_options,
    depth_option,
    json_option,
    kernel_option,
    load_group,
    load_kernel,
    load_signal,
    load_space,
    load_table,
    load_threshold,
    read_rational,
    signal_option,
    single_option,
    space_option,
    write_output,
)
from exactscat.cli.outputs import resolve_format_options, select_format
from exactscat.errors import InputError

if TYPE_CHECKING:
    from exactscat.characters.table import CharacterTable
    from exactscat.claims.report import Report
    from exactscat.kernels.kernel import Kernel


_DOCUMENT_FORMATS = ("latex", "markdown")


@dataclass(frozen=True)
class _Request:
    """The unparsed options, so that one request can be sent to any worker for any group."""

    kernel_text: str
    parameter: str | None
    signal_text: str | None
    space_text: str | None
    depth: int
    claims: tuple[str, ...]
    subset: str | None
    share: str
    effort: str
    normalize: bool
    complete: bool
    sample: bool
    print_format: str
    rule: str | None
    sigma: str | None
    noise: str | None
    tau: str | None

    def __post_init__(self) -> None:
        if self.normalize and self.complete:
            raise InputError("--normalize and --complete both enforce the Parseval condition. Choose one.")

    def __call__(self, group_text: str) -> dict[str, Any]:
        from exactscat.render.summary import summarize_group

        report = self.build_report(group_text)
        text = "" if self.print_format in _DOCUMENT_FORMATS else _format_report(report, self.print_format)
        return {"text": text, "code": report.exit_code, "summary": summarize_group(report)}

    def parse_settings(self) -> dict[str, object]:
        """Return every option for the cache key. A field that is not parsed here counts by its text."""
        from exactscat.parsing.parameters import parse_parameter

        return vars(self) | {
            "command": "verify",
            "kernel_text": resolve_kernel(self.kernel_text),
            "signal_text": None if self.signal_text is None else resolve_signal(self.signal_text),
            "parameter": None if self.parameter is None else str(parse_parameter(self.parameter)),
            "claims": self._parse_claims(),
            "share": read_rational(self.share, "--share"),
            "rule": load_threshold(self.rule, self.sigma, self.noise, self.tau),
            **dict.fromkeys(("sigma", "noise", "tau")),
        }

    def _parse_claims(self) -> Sequence[str] | None:
        from exactscat.claims.verify import validate_claim_ids

        return validate_claim_ids([name for text in self.claims for name in text.split(",")]) if self.claims else None

    def build_report(self, group_text: str) -> Report:
        from exactscat.claims.verify import verify
        from exactscat.parsing.labels import read_characters
        from exactscat.signals.named import NAMED_SIGNALS

        claims = self._parse_claims()
        share = read_rational(self.share, "--share")
        group = load_group(group_text)
        space = load_space(group, self.space_text)
        signal: object = self.signal_text
        if signal is not None and signal not in NAMED_SIGNALS:
            signal = load_signal(space or group, self.signal_text)
        table = load_table(group)
        kernel = self._load_kernel(table)
        subset = None if self.subset is None else read_characters(table, self.subset)
        threshold = load_threshold(self.rule, self.sigma, self.noise, self.tau)
        return verify(
            kernel,
            signal,
            self.depth,
            claims,
            parameter=self.parameter,
            space=space,
            subset=subset,
            share=share,
            sample=self.sample,
            threshold=threshold,
            effort=self.effort,
        )

    def describe_subject(self) -> str:
        """Return the options that the rows of a table of groups share, as sentences."""
        from exactscat.render.summary import format_share

        options = {"parameter": self.parameter, "space": self.space_text, "threshold": self.rule, "S": self.subset}
        clauses = [f"Kernel {self.kernel_text}", *["normalised"] * self.normalize, *["completed"] * self.complete]
        clauses += [f"{name} {value}" for name, value in options.items() if value is not None]
        return (
            f"{', '.join(clauses)}. Depths are for {format_share(read_rational(self.share, '--share'))} of the energy."
        )

    def _load_kernel(self, table: CharacterTable) -> Kernel:
        from exactscat.kernels.family import FamilyStorage
        from exactscat.kernels.kernel import Kernel
        from exactscat.parsing.parameters import DEFAULT_PARAMETER, parse_parameter

        name = DEFAULT_PARAMETER if self.parameter is None else parse_parameter(self.parameter).name
        kernel = load_kernel(table, self.kernel_text, name)
        family = kernel.storage if isinstance(kernel.storage, FamilyStorage) else None
        # A low-pass alone is already completed by its wavelet.
        if not (self.normalize or self.complete) or (family is not None and len(family.cells) == 1):
            return kernel
        rows = kernel.rows if family is None else family.cells
        if self.normalize:
            return Kernel.normalize(table, rows, f"{kernel.name}, normalised")
        return Kernel.complete(table, rows[1:], f"{kernel.name}, its first row replaced by (56)")


@click.command("verify")
@click.argument("group_texts", metavar="GROUP...", nargs=-1)
@kernel_option
@single_option(
    "--parameter",
    metavar="t=VALUE|t=LOW..HIGH",
    help="Decide the claims for every such value, for the kernel diffusion or a file whose cells contain t.",
)
@signal_option
@space_option
@depth_option
@click.option("--claim", "claims", multiple=True, metavar="ID", help="Decide only this claim. May be repeated.")
@click.option("--subset", metavar="CHARACTERS", help="Your own set S for relaxed-decay, such as 0,2 or chi0,chi2.")
@click.option(
    "--share",
    default="0.99",
    show_default=True,
    metavar="X",
    help="Report the depth that outputs this energy fraction.",
)
@click.option(
    "--effort",
    type=click.Choice(["normal", "high"]),
    default="normal",
    show_default=True,
    help="With high, search longer for the best rate: by a semidefinite programme to order 5,040 instead of 120.",
)
@click.option("--normalize", is_flag=True, help="Scale each column of the kernel so that it is Parseval.")
@click.option("--complete", is_flag=True, help="Replace the kernel's low-pass by the one that makes it Parseval.")
@click.option("--sample/--no-sample", default=True, help="Without --signal, run a sample signal too (the default).")
@add_threshold_options
@click.option(
    "--format",
    "print_format",
    type=click.Choice(["text", "json", *_DOCUMENT_FORMATS], case_sensitive=False),
    help="What to print.  [default: text]",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Also write a certificate, for `exactscat check`; or the report, if FILE ends in .tex, .md or .txt.",
)
@json_option
@click.option("--list", "list_file", metavar="FILE", help="Take the groups from this file, one on each line.")
@add_batch_options
def run_verify_command(
    group_texts: tuple[str, ...],
    output: str | None,
    print_format: str | None,
    as_json: bool,
    list_file: str | None,
    jobs: int,
    scheduler: str | None,
    resume: Path | None,
    **options: Any,
) -> None:
    """Prove or refute the paper's claims on a group.

    Each claim is decided for all signals, and tried on one signal in exact or ball arithmetic. The claims are table,
    lovasz, parseval, inversion, energy-split, nonexpansive, stability, injectivity, decay, energy, equivariance,
    invariance, relaxed-decay, optimal-decay and multilayer-decay.

    The exit code is 1 if a claim is refuted, and otherwise 3 if one is undecided, or inapplicable though asked for.
    """
    request = _Request(print_format=resolve_format_options(print_format, as_json) or "text", **options)
    file_format = select_format(output, ["json", "text", *_DOCUMENT_FORMATS])
    groups = [*group_texts, *(() if list_file is None else read_group_list(list_file))]
    if not groups:
        raise InputError("Name a group, as in: exactscat verify S4")
    if {"x", "X", "×", "wr"} & set(group_texts):
        raise InputError(f"Put a group whose name has spaces in quotes, as in: '{' '.join(group_texts):.60}'")
    if len(groups) == 1 and list_file is None and scheduler is None and resume is None:
        report = request.build_report(groups[0])
        if output is not None and file_format == "json":
            report.save(output)
        elif output is not None:
            write_output(_format_report(report, file_format), output)
        write_output(_format_report(report, request.print_format))
        raise SystemExit(report.exit_code)
    if output is not None and file_format == "json":
        raise InputError(
            "A certificate covers one group. Verify each group separately, or end the output's name in .tex, .md or "
            ".txt for a summary table."
        )
    summaries: list[dict[str, str]] = []

    def record_summary(group: str, result: dict[str, Any] | None) -> None:
        summaries.append({"group": group[:60], "verdicts": "error"} if result is None else result["summary"])

    is_document = request.print_format in _DOCUMENT_FORMATS
    exit_code = run_groups(
        request,
        groups,
        parse_settings=request.parse_settings,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        as_json=request.print_format == "json",
        write_result=(lambda group, result: None) if is_document else None,
        record_result=record_summary,
    )
    if output is not None:
        write_output(_format_group_table(request, summaries, file_format), output)
    if is_document or (request.print_format == "text" and len(groups) > 1):
        write_output(_format_group_table(request, summaries, request.print_format))
    raise SystemExit(exit_code)


def _format_report(report: Report, report_format: str) -> str:
    if report_format == "json":
        return json.dumps(report.to_json(), indent=1, allow_nan=False)
    from exactscat.render.reports import render_report_document
    from exactscat.render.text.report import render_report

    return render_report(report) if report_format == "text" else render_report_document(report, report_format)


def _format_group_table(request: _Request, summaries: Sequence[dict[str, str]], table_format: str) -> str:
    from exactscat.render.reports import render_group_table_document
    from exactscat.render.summary import build_group_rows
    from exactscat.render.text.report import render_group_table

    rows, subject = build_group_rows(summaries), request.describe_subject()
    if table_format == "text":
        return render_group_table(rows, subject)
    return render_group_table_document(rows, subject, table_format)
