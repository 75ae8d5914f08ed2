"""The cost of checking certificates in Coq:  python benchmarks/coq_export.py [--stored] [GROUP ...]

Each group gets the certificate of its default kernel. With --stored, those of proofs/certificates/ are checked
instead. Times are CPU seconds of coqc, with Print Assumptions and without the build of the library.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from common import format_seconds, get_child_seconds, print_table

from exactscat.coq.compiler import build_library, compile_theorem
from exactscat.coq.export import export_certificate
from exactscat.errors import LimitError

STORED_DIRECTORY = Path(__file__).resolve().parents[1] / "proofs" / "certificates"


def write_certificate(group_name: str) -> bytes:
    with TemporaryDirectory() as directory_name:
        path = Path(directory_name, "certificate.json")
        command = [sys.executable, "-m", "exactscat", "verify", group_name, "--no-sample", "-o", str(path)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return path.read_bytes()


def measure_certificate(name: str, data: bytes) -> list[object]:
    """Return one row of the table. A certificate that Coq rejects raises `ProofError`."""
    start = time.process_time()
    try:
        theorem = export_certificate(data)
    except LimitError as error:
        return [name, 0, "", "", f"all: {error}"]
    export_seconds, start = time.process_time() - start, get_child_seconds()
    compile_theorem(theorem)
    omitted = ", ".join(omission.name for omission in theorem.omissions if not omission.is_about_one_signal)
    coq_time = format_seconds(get_child_seconds() - start)
    return [name, len(theorem.claim_ids), format_seconds(export_seconds), coq_time, omitted or "none"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=["S6", "Aff(61)", "M11", "S8", "M12"], metavar="GROUP")
    parser.add_argument("--stored", action="store_true")
    options = parser.parse_args()
    build_library()
    if options.stored:
        certificates = ((path.stem, path.read_bytes()) for path in sorted(STORED_DIRECTORY.glob("*.json")))
    else:
        certificates = ((name, write_certificate(name)) for name in options.groups)
    header = ["Certificate", "Propositions", "Export", "Coq", "Omitted claims, except on one signal"]
    print_table(header, (measure_certificate(name, data) for name, data in certificates))
