"""The summary of a report, its LaTeX and Markdown forms, and the table of a list of groups."""

import json
import shutil
import subprocess

import pytest

import exactscat as xs
from exactscat.render.reports import render_group_table_document, render_report_document
from exactscat.render.summary import build_group_rows, build_rate_rows, list_claims_by_status, summarize_group
from exactscat.render.text.report import render_report
from tests.support.builders import get_table, run_command

MARKUP_NAME = r"\input{x} $a_1^ & 100% <b>|[x](y) #~ é漢"
ONE_STEP = ("--claim", "decay,optimal-decay", "--no-sample")


def test_summary_precedes_verdicts_and_has_witness_gap_and_depth():
    report = xs.verify(xs.named_kernel(get_table("S4"), "bandlimited"), sample=False)
    rows = build_rate_rows(report)
    assert rows[2:4] == [
        ["relaxed-decay", "71/75 (~0.946667)", "559/600 (~0.931667)", "~0.015", "85"],
        ["optimal-decay", "559/600 (~0.931667)", "559/600 (~0.931667)", "0", "66"],
    ]
    assert rows[5][:2] == ["its layer 4", "~0.530538"]
    statuses = list_claims_by_status(report)
    assert (statuses["refuted"], statuses["inapplicable"]) == ("injectivity", "decay, invariance")
    text = render_report(report)
    assert text.startswith("Group") and text.index("Summary") < text.index("~0.015") < text.index("About the group")


@pytest.mark.parametrize(
    ("name", "expected_start"),
    [("r.tex", r"\documentclass"), ("r.MD", "# Verdicts on S3"), ("r.txt", "Group"), ("r.json", "{"), ("r.cert", "{")],
)
def test_output_suffix_selects_format(tmp_path, name, expected_start):
    result = run_command("verify", "S3", *ONE_STEP, "--format", "json", "-o", tmp_path / name, expected_code=0)
    assert json.loads(result.output)["exit_code"] == 0
    assert (tmp_path / name).read_text("utf-8").startswith(expected_start)
    assert run_command("check", tmp_path / name).exit_code == (0 if expected_start == "{" else 1)


def test_json_flag_conflicts_with_another_format():
    assert "conflicts" in run_command("verify", "S3", "--json", "--format", "latex", expected_code=2).output


def test_list_of_groups_gives_one_table(tmp_path):
    arguments = ("verify", "S3", "no-such-group", "S4", *ONE_STEP)
    markdown = run_command(*arguments, "--format", "markdown", expected_code=2).stdout
    assert markdown.splitlines()[-5:] == [
        "| group | order | decay | optimal | gap | depth | verdicts |",
        "| --- | --- | --- | --- | --- | --- | --- |",
        "| S3 | 6 | 8/9 | 37/54 | 0 | 12 | 2 proved |",
        "| no-such-group | - | - | - | - | - | error |",
        r"| S4 | 24 | 8/9 | \~0.778519 | 0 | 18 | 2 proved |",
    ]
    text = run_command(*arguments, "-o", tmp_path / "t.md", "--resume", tmp_path / "cache", expected_code=2).stdout
    assert (tmp_path / "t.md").read_text("utf-8") == markdown
    assert text.splitlines()[-1].split() == ["S4", "24", "8/9", "~0.778519", "0", "18", "2", "proved"]


def build_markup_named_report():
    return xs.verify(xs.Kernel(get_table("S3"), [[1, "1/2", 0], [0, 1, "1/3"]], MARKUP_NAME))


def test_kernel_name_is_escaped_in_latex_and_markdown():
    report = build_markup_named_report()
    assert r"\input" not in render_report_document(report, "latex")
    markdown = render_report_document(report, "markdown")
    assert "<b>" not in markdown and r"&lt;b&gt;\|\[x\](y)" in markdown


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_latex_compiles_without_overfull_boxes(tmp_path):
    reports = [
        build_markup_named_report(),
        xs.verify(xs.named_kernel(get_table("(1,2,3,4,5,6,7,8,9,10,11),(2,11)(3,10)(4,9)(5,8)(6,7)"), "heat")),
        xs.verify(xs.named_kernel(get_table("S3")), threshold="hard"),
        xs.verify(xs.named_kernel(get_table("S4")), space="points"),
        xs.verify(xs.named_kernel(get_table("S3"), "diffusion"), parameter="t=1..2"),
    ]
    summaries = [*map(summarize_group, reports), {"group": MARKUP_NAME + "x" * 60, "verdicts": "error"}]
    table = render_group_table_document(build_group_rows(summaries * 12), MARKUP_NAME, "latex")
    bodies = [render_report_document(report, "latex").partition(r"\begin{document}")[2] for report in reports]
    (tmp_path / "r.tex").write_text(
        "".join(x.removesuffix("\\end{document}\n") for x in [table, *bodies[1:]]) + bodies[0]
    )
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "r.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False).stdout
    assert "Output written" in log and "Overfull" not in log, log


def test_group_row_names_a_trusted_formula():
    kernels = (xs.named_kernel(get_table(name)) for name in ("S4", "S17"))
    summaries = [summarize_group(xs.verify(kernel, claims="decay", sample=False)) for kernel in kernels]
    assert [cells["verdicts"] for cells in summaries] == ["1 proved", "1 proved (trusting the Murnaghan-Nakayama rule)"]
