"""`ScatteringModule`: the cascade, the plans and the readout of `Scattering`, run on tensors."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor

from exactscat.convolution.floats.arrays import Constant, take_rows
from exactscat.convolution.floats.bank import FilterBank
from exactscat.errors import InputError
from exactscat.groups.spaces import HomogeneousSpace
from exactscat.groups.subgroups import Subgroup
from exactscat.kernels.kernel import Kernel
from exactscat.scattering.backends.floats import FloatBackend, Reader, build_output_reader
from exactscat.scattering.cascade import Path, iterate_cascade
from exactscat.scattering.network import Scattering
from exactscat.scattering.strategy import ModulusStrategy
from exactscat.signals.validation import build_shape_error
from exactscat.support.pickling import drop_cached_properties
from exactscat.torch.parametrization import build_parseval_kernel, project_onto_parseval

_PARSEVAL_TOLERANCE = 1e-12
# An operation on tensors has more overhead than one in NumPy, so a stack on the CPU is this much wider for each thread.
_CPU_WIDTH_FACTOR = 8
# The values in a stack on any other device, where a few large operations are fastest.
_DEVICE_STACK_VALUES = 2**26


@dataclass(frozen=True)
class _PreparedFilters:
    """A bank on one device and in one precision, with the tensor that it was built from and that tensor's version."""

    bank: FilterBank
    read_outputs: Reader
    source: Tensor
    version: int


class ScatteringModule(torch.nn.Module):  # type: ignore[misc]
    """The values of `Scattering` on tensors, with gradients. The modulus has the gradient 0 at 0.

    Parameters
    ----------
    kernel : Kernel
        The low-pass and the wavelets. With `trainable`, it is the initial value and must be Parseval.
    depth : int, default=2
        The maximum path length, at least 0.
    trainable : bool, default=False
        Whether the kernel is a parameter. It stays Parseval, and each real filter stays real.
    space : HomogeneousSpace, str or Subgroup, optional
        The domain of the signals. By default, the group.
    paths : iterable of tuples or callable, optional
        The paths to output, or a predicate on a path. By default, all paths.
    stride : int or sequence of int, optional
        The subsampling step along each cyclic factor.
    subgroup : sequence of int, optional
        Element indices. Outputs are restricted to the subgroup that they generate.
    cosets : sequence of int, optional
        Element indices that generate H. There is one output for each coset xH.
    pool : {"mean", "norm", "max"}, optional
        The reduction over each coset, or over the whole domain.

    Attributes
    ----------
    weight : Tensor of shape (J+1, k, 2)
        With `trainable`, the parameter: real and imaginary parts before normalization, initially in float64.
    multipliers : Tensor of shape (J+1, k, 2)
        Otherwise, the buffer that holds the real and imaginary parts of γⱼ(r).

    Examples
    --------
    >>> K = xs.named_kernel(xs.character_table(xs.group("S4")), "smooth")
    >>> module = ScatteringModule(K, trainable=True)
    >>> signals = torch.eye(24, requires_grad=True)
    >>> outputs = module(signals)
    >>> outputs.shape
    torch.Size([24, 7, 24])
    >>> outputs[:, 3:].square().sum().backward()
    >>> torch.optim.SGD(module.parameters(), lr=0.1).step()
    >>> signals.grad.shape, module.to_kernel().is_parseval
    (torch.Size([24, 24]), True)
    """

    def __init__(
        self,
        kernel: Kernel,
        depth: int = 2,
        trainable: bool = False,
        *,
        space: HomogeneousSpace | Subgroup | str | None = None,
        paths: Iterable[Sequence[int]] | Callable[[Path], bool] | None = None,
        stride: int | Sequence[int] | None = None,
        subgroup: Sequence[int] | None = None,
        cosets: Sequence[int] | None = None,
        pool: str | None = None,
    ) -> None:
        super().__init__()
        self._network = Scattering(
            kernel, depth, space=space, paths=paths, stride=stride, subgroup=subgroup, cosets=cosets, pool=pool
        )
        self._has_all_paths = paths is None
        self.trainable = trainable
        rows = kernel.to_numpy()
        values = torch.tensor(np.stack([rows.real, rows.imag], axis=-1))
        if trainable:
            _require_parseval(kernel)
            self.weight = torch.nn.Parameter(values)
        else:
            self.register_buffer("multipliers", values)
        self.register_buffer("real_mask", torch.tensor(self._real_mask.tolist()))
        self.register_load_state_dict_pre_hook(_require_matching_real_mask)

    @property
    def paths(self) -> tuple[Path, ...]:
        """The path of each output row."""
        return self._network.paths

    @property
    def elements(self) -> Any:
        """The element or point at which each output is read, or the smallest of those that it pools."""
        return self._network.elements

    def forward(self, signals: Tensor) -> Tensor:
        """Return the outputs S[p]f, on the device and in the precision of `signals`.

        Parameters
        ----------
        signals : Tensor of shape (..., |G|) or (..., *group.shape)
            Real or complex signals. Half precision is computed in single precision, and integers in double.

        Returns
        -------
        Tensor of shape (..., paths, outputs)
        """
        batch_shape = self._find_batch_shape(signals)
        is_floating = signals.is_floating_point() or signals.is_complex()
        dtype = torch.promote_types(signals.dtype, torch.float32) if is_floating else torch.float64
        device_type = signals.device.type
        has_autocast = torch.amp.is_autocast_available(device_type)
        is_grad_enabled = torch.is_grad_enabled()
        # A constant that is cached in inference mode could not be used in a later backward pass.
        with (
            torch.inference_mode(False),
            torch.set_grad_enabled(is_grad_enabled),
            torch.autocast(device_type, enabled=False) if has_autocast else nullcontext(),
        ):
            batch = signals.to(dtype).resolve_conj().reshape(-1, self._network.domain.order)
            # The plans need at least one signal.
            outputs = self._scatter_batch(batch if len(batch) else torch.nn.functional.pad(batch, (0, 0, 0, 1)))
            return (outputs if len(batch) else outputs[:0]).reshape(*batch_shape, *outputs.shape[1:])

    def compute_multipliers(self) -> Tensor:
        """Return the current γⱼ(r) as a complex128 tensor of shape (J+1, k), differentiable in `weight`."""
        rows = torch.complex(*self._state.double().unbind(-1))
        if not self.trainable:
            return rows
        return project_onto_parseval(rows, self.real_mask, self._conjugates.convert_like(rows))

    def to_kernel(self) -> Kernel:
        """Return the current kernel in exact numbers. A trainable one is exactly Parseval."""
        kernel = self._network.kernel
        rows = self.compute_multipliers().numpy(force=True)
        if self.trainable:
            return build_parseval_kernel(kernel.table, rows, self._real_mask)
        initial_rows = torch.view_as_real(torch.tensor(kernel.to_numpy().astype(complex))).to(self._state)
        return kernel if torch.equal(initial_rows, self._state) else Kernel(kernel.table, rows)

    def extra_repr(self) -> str:
        return f"{self._network.domain.name}, paths={len(self.paths)}, trainable={self.trainable}"

    def __getstate__(self) -> dict[str, Any]:
        # Cached properties are large, and hold tensors on the devices of earlier calls.
        return drop_cached_properties(type(self), super().__getstate__())

    @property
    def _state(self) -> Tensor:
        return self.weight if self.trainable else self.multipliers

    @cached_property
    def _bank(self) -> FilterBank:
        """The NumPy bank of `Scattering`, which selects the plan."""
        return ModulusStrategy(self._network.kernel, self._network.space).bank

    @cached_property
    def _real_mask(self) -> Any:
        return np.array(self._bank.is_real[: self._network.kernel.wavelet_count + 1])

    @cached_property
    def _conjugates(self) -> Constant:
        return Constant(self._network.kernel.table.conjugates)

    @cached_property
    def _prepared_filters(self) -> dict[tuple[object, object], _PreparedFilters]:
        return {}

    @cached_property
    def _output_orders(self) -> dict[tuple[Path, ...], Constant]:
        return {}

    def _find_batch_shape(self, signals: Tensor) -> tuple[int, ...]:
        if not isinstance(signals, Tensor):
            raise InputError(f"signals must be a torch.Tensor; got {type(signals).__name__}. Use torch.as_tensor.")
        domain = self._network.domain
        shape = tuple(signals.shape)
        if shape[1:] == domain.shape:
            return shape[:1]
        for signal_shape in ((domain.order,), domain.shape):
            if shape[-len(signal_shape) :] == signal_shape:
                return shape[: -len(signal_shape)]
        raise build_shape_error(domain, shape, " Batch axes come first.")

    def _get_filters(self, batch: Tensor) -> _PreparedFilters:
        """Return the filters for `batch`. Those of a fixed kernel are cached until its buffer changes."""
        state = self._state
        precision = batch.dtype.to_real()
        key = (precision, batch.device)
        # An inference tensor has no version counter.
        is_cacheable = not (self.trainable or state.requires_grad or state.is_inference())
        version = state._version if is_cacheable else -1
        filters = self._prepared_filters.get(key)
        if filters is None or filters.source is not state or filters.version != version:
            bank = self._bank.replace_multipliers(self.compute_multipliers().to(batch.device))
            filters = _PreparedFilters(
                bank, build_output_reader(bank, self._network.readout, precision), state, version
            )
            if is_cacheable:
                self._prepared_filters[key] = filters
        return filters

    def _scatter_batch(self, batch: Tensor) -> Tensor:
        filters = self._get_filters(batch)
        plan = filters.bank.plan
        if batch.device.type == "cpu":
            width = _CPU_WIDTH_FACTOR * torch.get_num_threads() * plan.width
        else:
            width = max(1, _DEVICE_STACK_VALUES // plan.order)
        blocks = batch.chunk(ceil(len(batch) / width))
        backend = FloatBackend(filters.bank, self._network.kernel.wavelet_count, width // len(blocks[0]))
        return torch.cat([self._scatter_block(block, backend, filters.read_outputs) for block in blocks])

    def _scatter_block(self, block: Tensor, backend: FloatBackend, read_outputs: Reader) -> Tensor:
        requested_paths = frozenset(self.paths)
        visited_paths: list[Path] = []
        values = []
        for node in iterate_cascade(
            backend, backend.bank.load(block), self._network.depth, None if self._has_all_paths else requested_paths
        ):
            # The paths of a node are all requested, or all only prefixes.
            if node.paths[0] in requested_paths:
                visited_paths += node.paths
                values.append(read_outputs(node, None).reshape(len(node.paths), len(block), -1))
        outputs: Tensor = take_rows(torch.cat(values), self._get_output_order(tuple(visited_paths)))
        return outputs.transpose(0, 1)

    def _get_output_order(self, visited_paths: tuple[Path, ...]) -> Constant:
        """Return the index in `visited_paths` of each of `paths`."""
        if visited_paths not in self._output_orders:
            index_by_path = {path: index for index, path in enumerate(visited_paths)}
            self._output_orders[visited_paths] = Constant(np.array([index_by_path[path] for path in self.paths]))
        return self._output_orders[visited_paths]


def _require_parseval(kernel: Kernel) -> None:
    sums = np.square(np.abs(kernel.to_numpy())).sum(axis=0)
    character = int(np.abs(sums - 1).argmax())
    if not abs(sums[character] - 1) <= _PARSEVAL_TOLERANCE:
        raise InputError(
            f"trainable=True needs a Parseval kernel; the squared multipliers sum to {sums[character]:.15g} at "
            f"character {character}. Use Kernel.normalize."
        )


def _require_matching_real_mask(module: ScatteringModule, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    """Reject a state before it is copied, because the module would drop the imaginary part of a filter."""
    mask = state.get(prefix + "real_mask")
    if mask is not None and mask.tolist() != module._real_mask.tolist():
        raise InputError(
            f"state_dict has real_mask={mask.tolist()}, and this module has {module._real_mask.tolist()}. "
            "Construct the module from a kernel with the same real and complex filters."
        )
