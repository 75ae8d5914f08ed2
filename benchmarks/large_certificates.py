"""The size of the certificates of large groups, and the time of their replay by the checker under `python -I -S`.

Each certificate holds every claim for the default kernel. The script fails unless each is replayed in full.

    python benchmarks/large_certificates.py [GROUP ...]
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import format_seconds, get_child_seconds, print_table

import exactscat as xs
from exactscat import checker

GENERATOR_DIRECTORY = Path(__file__).parents[1] / "tests" / "characters" / "large_groups"
DEFAULT_NAMES = ("S10", "M24", "HS", "Co3", "WE8", "S16")


def measure_certificate(name: str) -> list[object]:
    generator_path = GENERATOR_DIRECTORY / f"{name}.txt"
    table = xs.character_table(xs.group(generator_path.read_text("utf-8") if generator_path.is_file() else name))
    text = xs.verify(xs.named_kernel(table)).certificate()
    document = json.loads(text)
    table_bytes = len(json.dumps([document["table"], document["proof"]], separators=(",", ":")))
    with TemporaryDirectory() as directory:
        path = Path(directory) / "certificate.json"
        path.write_text(text, "utf-8")
        start = get_child_seconds()
        subprocess.run([sys.executable, "-I", "-S", checker.__file__, path], check=True, stdout=subprocess.DEVNULL)
        seconds = get_child_seconds() - start
    return [name, f"{table.group.order:,}", len(table), f"{table_bytes / 1000:.0f} KB", format_seconds(seconds)]


if __name__ == "__main__":
    header = ["Group", "Order", "Classes", "Table and proof", "Replay"]
    print_table(header, map(measure_certificate, sys.argv[1:] or DEFAULT_NAMES))
