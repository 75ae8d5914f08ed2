"""`exactscat table`: print a proved character table, or answer a question about it."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from exactscat.cli.batch import add_batch_options, run_groups
from exactscat.cli.inputs import read_group_list, resolve_group
from exactscat.cli.options import list_option, load_group, single_option, write_output
from exactscat.cli.outputs import (
    FORMAT_SUFFIXES,
    OUTPUT_FILE_OR_DIRECTORY,
    check_outputs,
    is_format_suffix,
    require_file_path,
    resolve_format_options,
    select_format,
)
from exactscat.errors import InputError

_FORMATS = ("text", "json", "latex", "markdown", "html", "csv", "gap")
# Texts that can be recovered from their file stems: S3, Z2 x Z2, PSL(2,7).
_REVERSIBLE_NAME = re.compile(r"[A-Za-z0-9]+( x [A-Za-z0-9]+)*|[A-Za-z]+\([0-9]+(,[0-9]+)*\)")
_MAX_STEM_LENGTH = 60
_FILE = click.Path(path_type=Path)


@dataclass(frozen=True)
class _Request:
    format: str
    labels: Path | None
    width: int | None
    fragment: bool
    tabular: bool
    title: str | None
    rows: str | None
    real: bool
    textbook_order: bool
    against: Path | None
    decompose: str | None
    tensor: tuple[str, str] | None
    kernels: bool
    restrict: str | None
    induce: str | None
    permutation_character: bool
    symmetric_power: int | None
    exterior_power: int | None
    normal_subgroups: bool

    @property
    def query_count(self) -> int:
        flags = (self.kernels, self.permutation_character, self.normal_subgroups)
        values = (self.against, self.decompose, self.tensor, self.restrict, self.induce)
        return sum(flags) + sum(value is not None for value in (*values, self.symmetric_power, self.exterior_power))

    def get_settings(self) -> dict[str, object]:
        """Return every option for the cache key."""
        return vars(self) | {"command": "table"}


@click.command("table")
@click.argument("group_texts", metavar="GROUP...", nargs=-1)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="By default text, or inferred from the output suffix.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE_OR_DIRECTORY,
    metavar="FILE",
    help="The output file, or directory for several groups.",
)
@click.option("--labels", type=_FILE, metavar="FILE", help="Your own labels: rows such as 2A,swap or chi1,sign.")
@click.option("--width", type=click.IntRange(min=20), metavar="N", help="Wrap text or LaTeX at N characters.")
@click.option("--fragment", is_flag=True, help="LaTeX or HTML without the document around it.")
@click.option("--tabular", is_flag=True, help="LaTeX as one bare tabular.")
@click.option("--title", metavar="TEXT", help="Your own title.")
@list_option("--rows", metavar="NAMES", help="Show only these characters or headings, such as size,chi1,chi2.")
@click.option("--real", is_flag=True, help="Print the irreducible real characters.")
@click.option("--textbook-order", is_flag=True, help="Sort a point group's table as books on chemistry do.")
@click.option("--against", type=_FILE, metavar="FILE", help="Prove or reject (exit 1) the table in this file.")
@click.option("--decompose", metavar="VALUES", help="Decompose the class function with these values, such as 3,1,0.")
@click.option("--tensor", nargs=2, metavar="CHI CHI", help="Decompose the product of two characters.")
@click.option("--kernels", is_flag=True, help="List the kernel and the field of each character.")
@click.option("--normal-subgroups", is_flag=True, help="List them, with the centre and the derived subgroup.")
@single_option("--restrict", metavar="SUBGROUP", help="Restrict each character to the subgroup with these generators.")
@single_option("--induce", metavar="SUBGROUP", help="Induce each character of the subgroup with these generators.")
@click.option("--permutation-character", is_flag=True, help="Decompose the action of the group on its points.")
@click.option("--symmetric-power", type=int, metavar="N", help="Decompose this symmetric power of each character.")
@click.option("--exterior-power", type=int, metavar="N", help="Decompose this exterior power of each character.")
@click.option("--list", "list_path", type=_FILE, metavar="FILE", help="More groups, one per line.")
@add_batch_options
def run_table_command(
    group_texts: tuple[str, ...],
    format_name: str | None,
    as_json: bool,
    output: Path | None,
    width: int | None,
    list_path: Path | None,
    jobs: int,
    scheduler: str | None,
    resume: Path | None,
    **options: Any,
) -> None:
    """Print the proved character table of a group."""
    groups = [*group_texts, *(() if list_path is None else read_group_list(list_path))]
    if not groups:
        raise InputError("Give a group, as in: exactscat table S4")
    if "x" in groups or "wr" in groups:
        raise InputError("Put quotes around a group that has spaces in it, as in: exactscat table 'S3 x C4'")
    is_single = len(groups) == 1 and not (list_path or scheduler or resume)
    format_name = resolve_format_options(format_name, as_json)
    if output and not is_single and is_format_suffix(output.suffix.lower()) and not output.is_dir():
        raise InputError(
            f"Several tables go into a directory, and {output} names a file. For one file, use > {output}."
        )
    default_format = "latex" if options["tabular"] else None
    format_name = select_format(output if is_single else None, _FORMATS, format_name or default_format)
    if format_name == "text" and not (width or output):
        width = shutil.get_terminal_size((0, 0)).columns or None
    request = _Request(format_name, width=width, **options)
    if request.query_count > 1 or (request.query_count and request.format not in ("text", "json")):
        raise InputError("Give one query, such as --against, --tensor or --restrict, with the format text or json.")
    printing_options = (request.labels, request.real, request.rows, request.title, request.textbook_order)
    if request.query_count and any(printing_options):
        raise InputError(
            "--labels, --real, --rows, --title and --textbook-order apply to a printed table. Omit them, or the query."
        )
    if is_single:
        if output is not None:
            require_file_path(output)
        result = _process_group(request, groups[0])
        if output or request.format != "text":
            click.echo(result["echo"], err=True)
        write_output(result["text"], str(output) if output else None)
        raise SystemExit(result["code"])
    if output is not None and output.exists() and not output.is_dir():
        raise InputError(f"Several tables go into a directory, and {output} is a file. Choose another output path.")
    output_paths = {} if output is None else _build_output_paths(output, groups, FORMAT_SUFFIXES[format_name][0])
    check_outputs(output_paths.values(), click.get_current_context().params | {"group_texts": groups})
    raise SystemExit(
        run_groups(
            partial(_process_group, request),
            groups,
            parse_settings=request.get_settings,
            jobs=jobs,
            scheduler=scheduler,
            resume=resume,
            as_json=request.format == "json",
            write_result=partial(_write_result, output_paths) if output else None,
        )
    )


def _process_group(request: _Request, group_text: str) -> dict[str, Any]:
    from exactscat.characters.compute import character_table
    from exactscat.parsing.elements import split_list
    from exactscat.parsing.labels import read_labels
    from exactscat.render.tables.dispatch import check_format_options, render_table, require_printable
    from exactscat.render.tables.view import describe_group
    from exactscat.support.escaping import escape_terminal

    group = load_group(group_text)
    if not request.query_count:
        options: dict[str, Any] = {
            "tabular": request.tabular,
            "title": request.title,
            "rows": split_list(request.rows or ""),
            "real": request.real,
            "textbook_order": request.textbook_order,
        }
        check_format_options(request.format, **options)
        require_printable(group)
        table = character_table(group)
        labels = read_labels(table, request.labels) if request.labels else None
        text = render_table(table, request.format, labels, width=request.width, fragment=request.fragment, **options)
        return {"text": text, "code": 0, "echo": describe_group(group)}

    from exactscat.characters.branching import require_decomposable
    from exactscat.render.tables import answers, branching

    generator_text = request.induce if request.restrict is None else request.restrict
    if (generator_text, request.symmetric_power, request.exterior_power) != (None, None, None):
        require_decomposable(group)
    subgroup = None if generator_text is None else branching.read_subgroup(group, generator_text)
    table = character_table(group)
    echo = describe_group(group)
    if request.against is not None:
        answer = answers.answer_comparison(table, request.against)
    elif request.decompose is not None:
        answer = answers.answer_decomposition(table, request.decompose)
    elif request.tensor is not None:
        answer = answers.answer_tensor_product(table, *request.tensor)
    elif subgroup is not None:
        answer = branching.answer_branching(table, subgroup, induce=request.induce is not None)
    elif request.symmetric_power is not None:
        answer = branching.answer_powers(table, request.symmetric_power, exterior=False)
    elif request.exterior_power is not None:
        answer = branching.answer_powers(table, request.exterior_power, exterior=True)
    elif request.permutation_character:
        answer = branching.answer_permutation_character(table)
    elif request.normal_subgroups:
        answer = branching.answer_normal_subgroups(table)
    else:
        answer = answers.answer_kernels_and_fields(table)
    if request.format == "json":
        text = json.dumps({"group": table.group.name, "order": table.group.order, **answer.data}, indent=1)
    else:
        text = "\n".join([echo, *map(escape_terminal, answer.lines)])
    return {"text": text, "code": int(answer.is_rejection), "echo": echo}


def _build_output_paths(output_directory: Path, groups: Sequence[str], suffix: str) -> dict[str, Path]:
    """Return the output path of each group. Names that differ only in case get a counter, for Windows and macOS."""
    paths = {}
    stem_counts = Counter[str]()
    for group_text in dict.fromkeys(groups):
        stem = _build_file_stem(group_text)
        stem_counts[stem.lower()] += 1
        count = stem_counts[stem.lower()]
        paths[group_text] = output_directory / (f"{stem}{suffix}" if count == 1 else f"{stem}-{count}{suffix}")
    return paths


def _build_file_stem(group_text: str) -> str:
    """Return a stem that no other group has, in this run or another: a digest is appended unless it is reversible."""
    from exactscat.parallel.cache import compute_fingerprint

    stem = re.sub(r"[^A-Za-z0-9.]+", "_", group_text).strip("_.")
    source = resolve_group(group_text)
    if isinstance(source, str) and _REVERSIBLE_NAME.fullmatch(source) and len(stem) <= _MAX_STEM_LENGTH:
        return stem
    return f"{stem[:_MAX_STEM_LENGTH] or 'group'}-{compute_fingerprint(source)[:12]}"


def _write_result(output_paths: dict[str, Path], group_text: str, result: dict[str, Any]) -> None:
    path = output_paths[group_text]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_output(result["text"], str(path))
    click.echo(f"{path}: {result['echo'].splitlines()[0]}", err=True)
