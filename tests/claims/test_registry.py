"""The registry of claims, and the back ends that one call of `verify` builds."""

import pkgutil

import pytest

import exactscat as xs
from exactscat.claims import rules
from exactscat.claims.rules.registry import CLAIMS
from exactscat.scattering.backends.certified import BallBackend, ExactBackend
from tests.support.builders import get_table
from tests.support.claims import build_kernel_from_rows


def test_each_claim_module_is_registered_once_under_its_name():
    module_names = {module.name for module in pkgutil.iter_modules(rules.__path__)} - {"claim", "registry", "shared"}
    assert sorted(claim.id.replace("-", "_") for claim in CLAIMS) == sorted(module_names)


@pytest.mark.parametrize("threshold", [None, "soft", "hard"])
def test_verdicts_have_the_id_and_reference_of_their_claim(threshold):
    report = xs.verify(xs.named_kernel(get_table("S3"), "default"), sample=False, threshold=threshold)
    assert [(verdict.id, verdict.reference) for verdict in report] == [(claim.id, claim.reference) for claim in CLAIMS]


def test_thresholded_energy_split_refutation_includes_discarded_energy():
    verdict = xs.verify(build_kernel_from_rows("Z2", "1 1/2", "0 1/2"), threshold="soft")["energy-split"]
    assert verdict.status == "refuted"
    assert verdict.reason.endswith("E_0 = 1 but O_0 + E_1 + X_1 = 1/2.")


# The witnesses of multilayer-decay need balls even if the signal runs exactly.
OTHER_CLAIM_IDS = [claim.id for claim in CLAIMS if claim.id != "multilayer-decay"]


@pytest.mark.parametrize(
    ("signal", "claims", "expected_types"),
    [
        (None, OTHER_CLAIM_IDS, [ExactBackend]),
        (None, None, [ExactBackend, BallBackend]),
        ([1, 1j, 0, 0, 2, 0], OTHER_CLAIM_IDS, [ExactBackend, BallBackend]),
        ([1, 1j, 0, 0, 2, 0], None, [ExactBackend, BallBackend]),
    ],
)
def test_verify_builds_each_backend_once(monkeypatch, signal, claims, expected_types):
    built_types = []
    for backend_type in (ExactBackend, BallBackend):

        def record_construction(self, *arguments, initialize=backend_type.__init__, **options):
            built_types.append(type(self))
            initialize(self, *arguments, **options)

        monkeypatch.setattr(backend_type, "__init__", record_construction)
    xs.verify(xs.named_kernel(get_table("S3"), "default"), signal, claims=claims)
    assert built_types == expected_types
