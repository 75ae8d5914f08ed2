"""Certificates, as documents that a test may change."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from exactscat.coq.export import export_certificate
from tests.support.builders import run_command
from tests.support.paths import REPOSITORY_ROOT

CERTIFICATE_DIRECTORY = REPOSITORY_ROOT / "proofs" / "certificates"


def read_document(name):
    return json.loads((CERTIFICATE_DIRECTORY / f"{name}.json").read_bytes())


@cache
def write_certificate(*arguments):
    with TemporaryDirectory() as directory_name:
        run_command("verify", *arguments, "--no-sample", "-o", path := Path(directory_name, "certificate.json"))
        return path.read_bytes()


def build_space_document():
    """On 4 points only the characters 0 and 3 of S4 occur."""
    return json.loads(write_certificate("S4", "--space", "points"))


def build_box_document():
    return json.loads(write_certificate("S3", "--kernel", "diffusion", "--parameter", "t=1/2..1"))


def export_document(document):
    return export_certificate(json.dumps(document).encode())
