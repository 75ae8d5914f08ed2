"""Checks on output paths that run before any work: they protect the inputs, and match the format to the suffix."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from exactscat.cli.inputs import iterate_input_paths
from exactscat.errors import InputError
from exactscat.support.file_io import PathLike, require_writable

#: Parameters with these names are outputs, in every command. Any other parameter may name an input.
OUTPUT_PARAMETERS = ("output", "plot")

#: The type of an output that may be a directory. Its command calls `require_file_path` if it writes one file.
OUTPUT_FILE_OR_DIRECTORY = click.Path(path_type=Path)

#: The suffixes of each text format, the preferred one first.
FORMAT_SUFFIXES = {
    "text": (".txt", ".text"),
    "json": (".json",),
    "latex": (".tex", ".latex"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "csv": (".csv",),
    "gap": (".g", ".gap"),
}

# Suffixes of formats that the standard library's MIME table lacks in some supported Python version.
_OTHER_FORMAT_SUFFIXES = frozenset(
    {".7z", ".adoc", ".bz2", ".docx", ".feather", ".flac", ".gz", ".hdf5", ".ipynb", ".jsonl", ".lean", ".m", ".mat"}
    | {".nb", ".npy", ".npz", ".odt", ".ods", ".ogg", ".org", ".parquet", ".pickle", ".pkl", ".pptx", ".r", ".rds"}
    | {".rst", ".rtf", ".sage", ".sql", ".toml", ".typ", ".v", ".webp", ".xhtml", ".xlsx", ".xz", ".yaml", ".yml"}
)


def add_output_guard(command: click.Command) -> None:
    """Make `command` and its subcommands call `check_outputs` before their callbacks. Idempotent."""
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            add_output_guard(subcommand)
    elif command.callback is not None and not hasattr(command.callback, "has_output_guard"):
        directory_names = [item.name for item in command.params if item.type is OUTPUT_FILE_OR_DIRECTORY]
        command.callback = _wrap_callback(command.callback, directory_names)


def _wrap_callback(callback: Callable[..., Any], directory_names: Sequence[str | None]) -> Callable[..., Any]:
    @wraps(callback)
    def run_guarded(**parameters: Any) -> Any:
        outputs = {name: parameters[name] for name in OUTPUT_PARAMETERS if parameters.get(name) is not None}
        check_outputs(outputs.values(), parameters)
        for name, output in outputs.items():
            if name not in directory_names:
                require_file_path(output)
        return callback(**parameters)

    vars(run_guarded)["has_output_guard"] = True
    return run_guarded


def check_outputs(outputs: Iterable[PathLike], parameters: Mapping[str, object]) -> None:
    """Raise `InputError` if an output is read-only, or is the same file as an input or as another output."""
    output_by_identity: dict[object, PathLike] = {}
    has_existing_output = False
    for output in outputs:
        if os.path.isfile(output):
            has_existing_output = True
        elif os.path.exists(output):
            continue  # a directory, device or pipe is never replaced
        require_writable(output)
        if (identity := _get_file_identity(output)) in output_by_identity:
            raise InputError(f"The outputs {output_by_identity[identity]} and {output} are the same file. Rename one.")
        output_by_identity[identity] = output
    if not has_existing_output:
        return
    inputs = {name: value for name, value in parameters.items() if name not in OUTPUT_PARAMETERS}
    for path in filter(os.path.isfile, iterate_input_paths(inputs)):
        if (conflict := output_by_identity.get(_get_file_identity(path))) is not None:
            raise InputError(f"The output {conflict} would replace the input {path}. Choose another output path.")


def require_file_path(output: PathLike) -> None:
    """Raise `InputError` if `output` is a directory, or is in a directory that does not exist."""
    target = os.path.realpath(output)
    if os.path.isdir(target):
        raise InputError(f"Cannot write {output}, because it is a directory. Name a file.")
    if not os.path.exists(output) and not os.path.isdir(os.path.dirname(target)):
        raise InputError(f"Cannot write {output}, because its directory does not exist. Create it first.")


def _get_file_identity(path: PathLike) -> object:
    """Return a value that is equal for two paths to one file, through symbolic and hard links."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = os.stat(path)
    return status.st_dev, status.st_ino


def resolve_format_options(format_name: str | None, as_json: bool) -> str | None:
    """Return the format that --format and --json request, if any, and raise `InputError` if they conflict."""
    if as_json and format_name not in (None, "json"):
        raise InputError(f"--json conflicts with --format {format_name}. Give one of them.")
    return "json" if as_json else format_name


def select_format(output: PathLike | None, formats: Sequence[str], requested: str | None = None) -> str:
    """Return the format to write, and raise `InputError` if the suffix of `output` names another one.

    `formats` lists the keys of `FORMAT_SUFFIXES` that the command supports, the default first. `requested` is the
    format that an option selects. A suffix that names no format, such as .out, accepts any; so does .txt if
    `requested` is given.

    >>> select_format("t.TEX", ["text", "latex"]), select_format("t.out", ["text", "latex"])
    ('latex', 'text')
    """
    suffix = "" if output is None else Path(output).suffix.lower()
    if not is_format_suffix(suffix) or (requested is not None and suffix in FORMAT_SUFFIXES["text"]):
        return requested or formats[0]
    candidates = formats if requested is None else [requested]
    for name in candidates:
        if suffix in FORMAT_SUFFIXES[name]:
            return name
    expected = ", ".join(FORMAT_SUFFIXES[name][0] for name in candidates)
    raise InputError(
        f"Cannot write {output}: the suffix {suffix} does not match the output format ({', '.join(candidates)}). "
        f"End its name in {expected}."
    )


def is_format_suffix(suffix: str) -> bool:
    """Return whether a lowercase suffix such as ".pdf" names a file format."""
    if not suffix:
        return False
    if suffix in _OTHER_FORMAT_SUFFIXES or any(suffix in suffixes for suffixes in FORMAT_SUFFIXES.values()):
        return True
    import mimetypes

    # An instance holds only the built-in table, so the result does not depend on the system's MIME files.
    return any(suffix in table for table in mimetypes.MimeTypes().types_map)
