"""`ScatteringModule` against `Scattering`, finite differences and the conventions of PyTorch."""

import copy
import io
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactscat as xs
from exactscat.kernels.prototypes import morlet
from tests.support.builders import get_table

torch = pytest.importorskip("torch")
pytest.importorskip("array_api_compat")
ScatteringModule = pytest.importorskip("exactscat.torch").ScatteringModule


def build_kernel(group_name, real_count=2, seed=0):
    """Return a random Parseval kernel of three filters, of which the first `real_count` are real functions."""
    table = get_table(group_name)
    moduli, phases = np.random.default_rng(seed).uniform(0.2, 3, (2, 3, len(table)))
    phases[:real_count] -= phases[:real_count, table.conjugates]
    return xs.Kernel.normalize(table, (moduli + moduli[:, table.conjugates]) * np.exp(1j * phases))


def build_signals(*shape, dtype=torch.float64, device="cpu"):
    return torch.randn(shape, dtype=dtype, generator=torch.Generator().manual_seed(0)).to(device)


def assert_close(actual, expected, tolerance=1e-12):
    np.testing.assert_allclose(actual.numpy(force=True), expected, atol=tolerance, strict=True, rtol=0)


def train_module(module, signals, step_count=5):
    optimizer = torch.optim.Adam(module.parameters(), lr=0.05)
    losses = []
    for _ in range(step_count):
        optimizer.zero_grad()
        loss = module(signals)[:, 1:].abs().square().sum()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


# A group, the plan that it selects, and the options of the network.
NETWORKS = [
    ("S4", "dense", {}),
    ("S4", "dense", {"depth": 0}),
    ("A4", "dense", {"depth": 3, "paths": [(2,), (1, 2, 1), (2, 2, 1)]}),
    ("S4", "dense", {"cosets": [1], "pool": "norm"}),
    ("S4", "dense", {"cosets": [1], "pool": "max"}),
    ("S4", "dense", {"subgroup": [3]}),
    ("Aff(7)", "affine", {"pool": "mean"}),
    ("Z12 x Z10", "double-coset", {"stride": (6, 5), "paths": lambda path: len(path) != 1}),
    ("S5", "double-coset", {}),
    ("Z1009", "FFT", {"depth": 1}),
    ("S12", "space", {"space": "pairs"}),
    ("PSL(2,7)", "space", {"space": "points", "pool": "mean"}),
]


@pytest.mark.parametrize(("group_name", "plan_name", "options"), NETWORKS)
@pytest.mark.parametrize("trainable", [False, True])
def test_values_and_dtypes_equal_scattering(group_name, plan_name, options, trainable, device):
    for real_count in (0, 2):
        kernel = build_kernel(group_name, real_count)
        network = xs.Scattering(kernel, **options)
        module = ScatteringModule(kernel, trainable=trainable, **options)
        assert (network.plan.name, network.paths) == (plan_name, module.paths)
        for dtype, tolerance in [(torch.float64, 1e-12), (torch.float32, 1e-5), (torch.complex128, 1e-12)]:
            signals = build_signals(3, network.domain.order, dtype=dtype, device=device)
            outputs = module(signals)
            assert outputs.device == signals.device
            assert_close(outputs, network(signals.numpy(force=True)), tolerance)


@pytest.mark.parametrize(("group_name", "plan_name", "options"), NETWORKS)
def test_gradients_match_finite_differences_and_are_finite_at_zero(group_name, plan_name, options, device):
    kernel = build_kernel(group_name)
    module = ScatteringModule(kernel, trainable=True, **options).to(device)
    signals = build_signals(2, xs.Scattering(kernel, **options).domain.order, device=device).requires_grad_()
    assert torch.autograd.gradcheck(
        lambda weight, batch: torch.func.functional_call(module, {"weight": weight}, batch),
        (module.weight, signals),
        fast_mode=True,
        nondet_tol=1e-12,
    )
    for value in (0, 1, 1e-42):
        constants = torch.full_like(signals, value, dtype=torch.float32, requires_grad=True)
        gradients = torch.autograd.grad(module(constants).real.sum(), (module.weight, constants))
        assert all(gradient.isfinite().all() for gradient in gradients)


@pytest.mark.parametrize(("group_name", "plan_name", "options"), NETWORKS)
@pytest.mark.parametrize("trainable", [False, True])
def test_forward_and_backward_stay_on_a_device_that_is_not_the_cpu(group_name, plan_name, options, trainable):
    # Meta tensors hold no values, so a copy back to the host raises an error even without a GPU.
    kernel = build_kernel(group_name)
    network = xs.Scattering(kernel, **options)
    module = ScatteringModule(kernel, trainable=trainable, **options).to("meta")
    signals = build_signals(3, network.domain.order, device="meta").requires_grad_()
    outputs = module(signals)
    gradients = torch.autograd.grad(outputs.real.sum(), (signals, *module.parameters()))
    assert outputs.shape == (3, len(network.paths), len(network.elements))
    assert {tensor.device.type for tensor in (outputs, *gradients)} == {"meta"}


def test_forward_mode_second_derivatives_and_vmap_work_with_complex_wavelets():
    module = ScatteringModule(build_kernel("Z7", real_count=1))
    signals = build_signals(2, 7).requires_grad_()
    per_signal = torch.func.vmap(torch.func.grad(lambda signal: module(signal).sum()))(signals)
    torch.testing.assert_close(per_signal, torch.autograd.grad(module(signals).sum(), signals)[0])
    assert torch.autograd.gradcheck(module, signals, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(module, signals, fast_mode=True)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_extreme_magnitudes_scale_values_and_keep_gradients(scale, device):
    module = ScatteringModule(build_kernel("Z7", real_count=1), pool="norm")
    signals = build_signals(2, 7, dtype=torch.float32, device=device).requires_grad_()
    scaled_signals = (signals.detach() * scale).requires_grad_()
    expected, actual = module(signals), module(scaled_signals)
    torch.testing.assert_close(actual / scale, expected)
    (expected.sum() + actual.sum()).backward()
    torch.testing.assert_close(scaled_signals.grad, signals.grad)


def test_batch_of_several_blocks_equals_scattering():
    kernel = morlet(get_table("Z28 x Z28"), scales=1, orientations=3)
    images = build_signals(401, 28, 28)
    assert_close(ScatteringModule(kernel, stride=14)(images), xs.Scattering(kernel, stride=14)(images.numpy()))


@pytest.mark.parametrize("batch_shape", [(), (1,), (0,), (2, 3), (2, 0)])
@pytest.mark.parametrize("signal_shape", [(12,), (3, 4)])
def test_leading_axes_are_batch_axes(batch_shape, signal_shape):
    module = ScatteringModule(build_kernel("Z3 x Z4"))
    signals = build_signals(*batch_shape, *signal_shape)
    outputs = module(signals)
    assert outputs.shape == (*batch_shape, 7, 12)
    for signal, output in zip(signals.reshape(-1, 12), outputs.reshape(-1, 7, 12), strict=True):
        torch.testing.assert_close(module(signal), output)


@pytest.mark.parametrize(
    ("dtype", "expected"), [(torch.uint8, torch.float64), (torch.bool, torch.float64), (torch.bfloat16, torch.float32)]
)
def test_other_dtypes_are_promoted_under_autocast(dtype, expected):
    module = ScatteringModule(build_kernel("S3"))
    with torch.autocast("cpu"):
        outputs = module(torch.eye(6, dtype=dtype))
    torch.testing.assert_close(outputs, module(torch.eye(6, dtype=expected)), rtol=0, atol=0)


def test_signals_are_not_modified_and_inference_mode_leaves_backward_working():
    kernel = build_kernel("Z12 x Z10")
    module = ScatteringModule(kernel, stride=(6, 5))
    with torch.inference_mode():
        expected = module(build_signals(2, 120))
        torch.testing.assert_close(ScatteringModule(kernel, stride=(6, 5))(build_signals(2, 120)), expected)
    signals = build_signals(2, 120).requires_grad_()
    outputs = module(signals)
    outputs.sum().backward()
    assert torch.equal(outputs, expected) and torch.equal(signals, build_signals(2, 120))
    assert signals.grad.abs().min() > 0


@pytest.mark.parametrize(("group_name", "real_count"), [("S4", 3), ("Z5", 3), ("Z5", 2), ("A4", 1), ("Z5", 0)])
def test_trained_kernel_is_proved_parseval_and_reproduces_the_module(group_name, real_count, device):
    kernel = build_kernel(group_name, real_count)
    module = ScatteringModule(kernel, trainable=True).to(device)
    signals = build_signals(4, kernel.group.order, device=device)
    losses = train_module(module, signals)
    trained = module.to_kernel()
    assert losses[-1] < losses[0]
    assert [trained.is_real(index) for index in range(3)] == [index < real_count for index in range(3)]
    assert_close(module(signals), xs.Scattering(trained)(signals.numpy(force=True)))
    report = xs.verify(trained, claims=["parseval"])
    assert {verdict.status for verdict in report.verdicts} == {"proved"}


@settings(max_examples=25)
@given(st.lists(st.sampled_from([0.0, 0.0, 0.0, 1.0, -2.5, 1e-8, 1e-200]), min_size=18, max_size=18), st.integers(0, 3))
def test_every_weight_gives_a_parseval_kernel_and_finite_gradients(weights, real_count):
    module = ScatteringModule(build_kernel("Z3", real_count), trainable=True)
    module.weight.data = torch.tensor(weights, dtype=torch.float64).reshape(3, 3, 2)
    multipliers = module.compute_multipliers()
    kernel = module.to_kernel()
    assert kernel.is_parseval and all(map(kernel.is_real, range(real_count)))
    assert_close(multipliers, kernel.to_numpy().astype(complex))
    torch.view_as_real(multipliers).sum().backward()
    assert module.weight.grad.isfinite().all()


@pytest.mark.parametrize("trainable", [False, True])
def test_state_dict_replaces_the_kernel_after_a_call(trainable):
    source, target = (ScatteringModule(build_kernel("A4", seed=seed), trainable=trainable) for seed in (1, 2))
    signals = build_signals(2, 12)
    assert not torch.allclose(source(signals), target(signals))
    file = io.BytesIO()
    torch.save(source.state_dict(), file)
    target.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert torch.equal(source(signals), target(signals))
    np.testing.assert_array_equal(target.to_kernel().to_numpy(), source.to_kernel().to_numpy())
    assert len(list(target.parameters())) == trainable


def test_state_dict_with_other_real_filters_is_rejected_unchanged():
    module = ScatteringModule(build_kernel("Z5", real_count=3))
    expected = module.compute_multipliers()
    with pytest.raises(xs.InputError, match="real_mask"):
        module.load_state_dict(ScatteringModule(build_kernel("Z5", real_count=1)).state_dict())
    assert torch.equal(module.compute_multipliers(), expected)


@pytest.mark.parametrize("trainable", [False, True])
def test_module_can_be_moved_cast_and_copied(trainable, device):
    kernel = build_kernel("Z12 x Z10")
    module = ScatteringModule(kernel, trainable=trainable, paths=lambda path: len(path) < 2)
    signals = build_signals(2, 120, dtype=torch.float32)
    expected = module(signals)
    for other in (copy.deepcopy(module), pickle.loads(pickle.dumps(module)), module.to(device, torch.float32)):
        torch.testing.assert_close(other(signals.to(device)).cpu(), expected)
    assert {tensor.device.type for tensor in module.state_dict().values()} == {device}
    assert module.to_kernel().is_parseval and (module.to_kernel() is kernel) != trainable


def test_invalid_arguments_raise_input_error():
    kernel = xs.Kernel(get_table("S3"), [[1, 1, 0], [0, 1, 1]])
    with pytest.raises(xs.InputError, match="sum to 2 at character 1"):
        ScatteringModule(kernel, trainable=True)
    with pytest.raises(xs.InputError, match=r"has 6 values, but this one has shape \(6, 5\)"):
        ScatteringModule(kernel)(torch.ones(6, 5))
    with pytest.raises(xs.InputError, match="got ndarray"):
        ScatteringModule(kernel)(np.ones(6))
    with pytest.raises(xs.InputError, match="depth=-1"):
        ScatteringModule(kernel, depth=-1)
