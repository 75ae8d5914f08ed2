"""The scattering network (section 3) on batches of signals.

`Scattering` validates the options and collects the outputs. Its strategy supplies the back ends, `scheduling`
partitions a batch, and `memory` estimates the size of a run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from math import prod
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from exactscat.convolution.floats.bank import FilterBank, Parts
from exactscat.convolution.floats.base import Plan, Precision
from exactscat.errors import InputError, LimitError
from exactscat.groups.spaces import Domain, HomogeneousSpace, build_homogeneous_space
from exactscat.groups.subgroups import Subgroup
from exactscat.kernels.kernel import Kernel
from exactscat.scattering.backends.floats import FloatNode, Reader, build_output_reader
from exactscat.scattering.cascade import Path, count_paths, iterate_cascade, select_paths
from exactscat.scattering.memory import compute_default_memory_limit, estimate_working_bytes
from exactscat.scattering.readout import choose_readout
from exactscat.scattering.scheduling import Schedule, SchedulingPolicy
from exactscat.scattering.strategy import ModulusStrategy, Strategy
from exactscat.signals.validation import as_batch_or_single, to_floats
from exactscat.support.array_types import Array
from exactscat.support.pickling import drop_cached_properties

if TYPE_CHECKING:
    from exactscat.scattering.certified import CertifiedScattering


class Scattering:
    """S[p]f = φ * |ψ_jm * ... |ψ_j1 * f|| for the paths p = (j1, ..., jm) up to `depth`.

    Parameters
    ----------
    kernel : Kernel
        The low-pass φ and the wavelets ψⱼ.
    depth : int, default=2
        The maximum path length, at least 0.
    space : HomogeneousSpace, str or Subgroup, optional
        The domain of the signals, as for `build_homogeneous_space`. By default, the group. On a space, signals and
        outputs have a value for each point, and `stride`, `subgroup` and `cosets` do not apply.
    paths : iterable of tuples or callable, optional
        The paths to output, or a predicate on a path. By default, all paths.
    stride : int or sequence of int, optional
        The subsampling step along each cyclic factor. It must divide the order of the factor.
    subgroup : sequence of int, optional
        Element indices. Outputs are restricted to the subgroup that they generate.
    cosets : sequence of int, optional
        Element indices that generate H. There is one output for each coset xH. At most one of `stride`, `subgroup`
        and `cosets` may be given; by default there is one output for each element.
    pool : {"mean", "norm", "max"}, optional
        The reduction over each coset. Without `cosets` it is over the whole group, which gives invariant features.
    threads : int, optional
        The maximum number of threads, at least 1. By default, as many as BLAS may use.
    memory_limit : float, optional
        A run that needs more bytes raises `LimitError` before it starts. The default is 8 GB, or less if the
        machine, the control group or `ulimit` allows less.

    Examples
    --------

    >>> T = xs.character_table(xs.group("S3"))
    >>> S = Scattering(xs.Kernel.normalize(T, [[1, 3, 4], [0, 4, 3]]), depth=1)
    >>> S.paths, S(np.ones((5, 6))).shape
    (((), (1,)), (5, 2, 6))
    >>> S([15, 0, 0, 0, 0, 0]).round(9)[:, :2]
    array([[12.        ,  1.        ],
           [ 6.8       ,  2.26666667]])
    """

    def __init__(
        self,
        kernel: Kernel,
        depth: int = 2,
        *,
        space: HomogeneousSpace | Subgroup | str | None = None,
        paths: Iterable[Sequence[int]] | Callable[[Path], bool] | None = None,
        stride: int | Sequence[int] | None = None,
        subgroup: Sequence[int] | None = None,
        cosets: Sequence[int] | None = None,
        pool: str | None = None,
        threads: int | None = None,
        memory_limit: float | None = None,
    ) -> None:
        if not isinstance(kernel, Kernel):
            raise InputError(
                f"kernel must be a Kernel; got {type(kernel).__name__}. Use named_kernel(table) or Kernel.normalize."
            )
        if threads is not None and (not isinstance(threads, Integral) or threads < 1):
            raise InputError(f"threads must be a positive integer or None; got threads={threads!r}.")
        if memory_limit is not None and not (isinstance(memory_limit, Real) and memory_limit > 0):
            raise InputError(
                f"memory_limit must be a positive number of bytes, such as 16e9; got memory_limit={memory_limit!r}."
            )
        if space is None:
            kernel.group.require_enumerable()
        self.space = None if space is None else build_homogeneous_space(kernel.group, space)
        self.kernel = kernel
        self.depth = depth
        self.threads = threads
        self.memory_limit = memory_limit
        self.scheduling_policy = SchedulingPolicy()
        self.paths = select_paths(kernel.wavelet_count, depth, paths)
        self._requested_paths = None if paths is None else frozenset(self.paths)
        self.readout = choose_readout(kernel.group, stride, subgroup, cosets, pool, self.space)

    @property
    def domain(self) -> Domain:
        """What the signals are defined on: `space`, or else the group."""
        return self.kernel.group if self.space is None else self.space

    @cached_property
    def elements(self) -> Array:
        """The element at which each output is read, or the smallest of the elements that it pools."""
        cells = self.readout.cells
        return self.domain.elements() if cells is None else cells[:, 0]

    @property
    def plan(self) -> Plan:
        """The convolution algorithm for this group. It is selected and built on first use."""
        return self._bank.plan

    def __call__(self, signals: object) -> Array:
        """Return the outputs S[p]f in floats.

        Parameters
        ----------
        signals : array_like
            A batch of shape (n, |G|) or (n, *group.shape), or one signal without the batch axis.

        Returns
        -------
        ndarray of shape (n, paths, outputs), or (paths, outputs) for one signal
        """
        batch, is_single = self._load_batch(signals)
        outputs = self._run_cascade(batch, with_outputs=True, with_energies=False)[0]
        return outputs[0] if is_single else outputs

    def stream(self, signals: object) -> Iterator[tuple[Path, Array]]:
        """Yield each path with its (n, outputs) array, depth first, in memory that does not grow with the paths.

        Parameters
        ----------
        signals : array_like
            A batch or one signal, as for a call of the network.

        Examples
        --------

        >>> S = Scattering(xs.named_kernel(xs.character_table(xs.group("Q8"))), paths=[(1,), (1, 1)])
        >>> [(path, values.shape) for path, values in S.stream(np.eye(8))]
        [((1,), (8, 8)), ((1, 1), (8, 8))]
        """
        batch, is_single = self._load_batch(signals)
        self._require_memory(batch, 2 * len(self.elements), self._filter_indices, is_streaming=True)
        return ((path, values[0] if is_single else values) for path, values in self._iterate_outputs(batch))

    def energies(self, signals: object) -> tuple[Array, Array]:
        """Return E_0..E_(M+1) and O_0..O_M: the sums of ‖U[p]f‖² and of ‖S[p]f‖² over all paths of each length.

        They describe the whole network, regardless of the selected paths and outputs.

        Parameters
        ----------
        signals : array_like
            A batch or one signal, as for a call of the network.

        Examples
        --------

        >>> K = xs.Kernel.normalize(xs.character_table(xs.group("Z2")), [[1, 0], [0, 1]])
        >>> Scattering(K, depth=1).energies([1, -1])
        (array([1., 1., 0.]), array([0., 1.]))
        """
        batch, is_single = self._load_batch(signals)
        _, propagated, output = self._run_cascade(batch, with_outputs=False, with_energies=True)
        return (propagated[0], output[0]) if is_single else (propagated, output)

    def with_energies(self, signals: object) -> tuple[Array, Array, Array]:
        """Return the outputs and both arrays of `energies`, from one run of the cascade.

        Parameters
        ----------
        signals : array_like
            A batch or one signal, as for a call of the network.

        Examples
        --------

        >>> S = Scattering(xs.named_kernel(xs.character_table(xs.group("S3"))))
        >>> [array.shape for array in S.with_energies(np.eye(6))]
        [(6, 7, 6), (6, 4), (6, 3)]
        """
        batch, is_single = self._load_batch(signals)
        outputs, propagated, output = self._run_cascade(batch, with_outputs=True, with_energies=True)
        return (outputs[0], propagated[0], output[0]) if is_single else (outputs, propagated, output)

    def output_type(self, signal_type: DTypeLike) -> np.dtype[Any]:
        """Return the dtype of the outputs for signals of the floating dtype `signal_type`. It is real if possible.

        Parameters
        ----------
        signal_type : dtype
            A real or complex floating dtype.
        """
        is_real = self._bank.is_real[0] and not (np.dtype(signal_type).kind == "c" and self.paths[0] == ())
        real = np.zeros(0, signal_type).real.dtype
        return real if is_real or not self.readout.is_linear else np.result_type(real, 1j)

    def check_limits(self) -> None:
        """Raise `LimitError` if even one signal in float32 has no plan or does not fit in memory. Nothing is set up."""
        self._require_memory(np.broadcast_to(np.float32(0), (1, self.domain.order)), 0, self._filter_indices)

    def empty_output(self, batch: Array) -> Array:
        """Allocate the output for `batch`, an (n, |G|) array of floats. Raise `LimitError` if it does not fit.

        Parameters
        ----------
        batch : ndarray
            The signals. Only their shape and dtype are used.
        """
        shape = (len(batch), len(self.paths), len(self.elements))
        self._require_bytes(batch, prod(shape) * self.output_type(batch.dtype).itemsize)
        try:
            return np.empty(shape, self.output_type(batch.dtype))
        except MemoryError as error:
            raise LimitError(f"Cannot allocate an output of shape {shape}. Use .stream or a stride.") from error

    def enclose(self, signal: object, bits: int = 128) -> CertifiedScattering:
        """Return balls that contain every value and energy of the whole network.

        Parameters
        ----------
        signal : array_like
            One signal.
        bits : int, default=128
            The precision, from 16 to 16,384.
        """
        from exactscat.scattering.certified import run_certified_cascade, validate_bits

        return run_certified_cascade(self._strategy.get_certified_backend(validate_bits(bits)), signal, self.depth)

    def exact(self, signal: object) -> CertifiedScattering:
        """Return the exact values and energies of the whole network. The wavelets must be real and cyclotomic.

        Parameters
        ----------
        signal : array_like
            One signal with real cyclotomic values.
        """
        from exactscat.scattering.certified import run_certified_cascade

        return run_certified_cascade(self._strategy.get_certified_backend(None), signal, self.depth)

    def __repr__(self) -> str:
        return f"<scattering on {self.domain.name}, {len(self.paths)} paths of {len(self.elements)} outputs>"

    def __getstate__(self) -> dict[str, Any]:
        # Cached properties are large, and faster to rebuild than to transfer.
        return drop_cached_properties(type(self), vars(self))

    @cached_property
    def _strategy(self) -> Strategy:
        return ModulusStrategy(self.kernel, self.space)

    @property
    def _bank(self) -> FilterBank:
        return self._strategy.bank

    @cached_property
    def _row_by_path(self) -> dict[Path, int]:
        return {path: row for row, path in enumerate(self.paths)}

    @cached_property
    def _filter_indices(self) -> set[int]:
        return {0, *(wavelet for path in self.paths for wavelet in path)}

    @cached_property
    def _readers(self) -> dict[Precision, Reader]:
        return {}

    def _load_batch(self, signals: object) -> tuple[Array, bool]:
        """Return the signals as an (n, |G|) array of floats, and whether they had no batch axis."""
        batch, is_single = as_batch_or_single(self.domain, signals)
        return to_floats(batch), is_single

    def _run_cascade(self, batch: Array, *, with_outputs: bool, with_energies: bool) -> tuple[Array, Array, Array]:
        """Return the outputs, E and O. The arrays that are not requested are empty."""
        bank = self._bank
        wavelet_count = self.kernel.wavelet_count
        if with_energies:
            count_paths(wavelet_count, self.depth)
        # The merged filter needs real signals, which only layer 0 may lack.
        last_filters = [wavelet_count + 1] if self.depth else range(1, wavelet_count + 1)
        filter_indices = {*range(wavelet_count + 1), *last_filters} if with_energies else self._filter_indices
        rows = self._row_by_path if with_outputs else {}
        schedule = self._require_memory(batch, len(self.elements) * len(rows), filter_indices)
        # Prepare the filters before the threads start, so that each is prepared once.
        bank.prepare_filters(filter_indices, batch.real.dtype)
        outputs = self.empty_output(batch if with_outputs else batch[:0])
        read_outputs = self._get_reader(batch.real.dtype)
        energy_row_count = len(batch) if with_energies else 0
        propagated = np.zeros((energy_row_count, self.depth + 2))
        output = np.zeros((energy_row_count, self.depth + 1))

        def scatter_block(block: slice) -> None:
            shape = (-1, block.stop - block.start)

            def compute_energies(parts: Parts) -> Array:
                return np.asarray(np.reshape(sum(map(bank.plan.compute_mean_squares, parts)), shape).sum(axis=0))

            for node in self._iterate_nodes(batch[block], schedule, None if with_energies else self._requested_paths):
                smoothed = bank.filter(node.spectra, [0]) if with_energies else None
                if smoothed is not None:
                    propagated[block, node.layer] += compute_energies(node.signals)
                    output[block, node.layer] += compute_energies(smoothed)
                    for filter_index in last_filters if node.layer == self.depth else ():
                        propagated[block, -1] += compute_energies(bank.filter(node.spectra, [filter_index]))
                if any(path in rows for path in node.paths):
                    values = read_outputs(node, smoothed).reshape(*shape, outputs.shape[2])
                    for path, value in zip(node.paths, values, strict=True):
                        if path in rows:
                            outputs[block, rows[path]] = value

        schedule.map_blocks(self.plan, scatter_block, schedule.blocks)
        return outputs, propagated, output

    def _get_reader(self, precision: Precision) -> Reader:
        if precision not in self._readers:
            self._readers[precision] = build_output_reader(self._bank, self.readout, precision)
        return self._readers[precision]

    def _build_schedule(self, batch: Array) -> Schedule:
        return self.scheduling_policy.build_schedule(batch, len(self.paths), self._bank.plan_choice.width, self.threads)

    def _iterate_nodes(self, block: Array, schedule: Schedule, paths: frozenset[Path] | None) -> Iterator[FloatNode]:
        backend = self._strategy.build_float_backend(schedule.sibling_count, is_complex=np.iscomplexobj(block))
        return iterate_cascade(backend, self._bank.load(block), self.depth, paths)

    def _iterate_outputs(self, batch: Array) -> Iterator[tuple[Path, Array]]:
        self._bank.prepare_filters(self._filter_indices, batch.real.dtype)
        schedule = self._build_schedule(batch)
        read_outputs = self._get_reader(batch.real.dtype)
        dtype = self.output_type(batch.dtype)
        iterators = [self._iterate_nodes(batch[block], schedule, self._requested_paths) for block in schedule.blocks]

        def read_next_node(nodes: Iterator[FloatNode]) -> tuple[tuple[Path, ...], Array] | None:
            node = next((node for node in nodes if node.paths[0] in self._row_by_path), None)
            if node is None:
                return None
            return node.paths, read_outputs(node, None).reshape(len(node.paths), -1, len(self.elements))

        # All blocks visit the same paths in the same order, so their iterators advance in lockstep.
        while steps := [step for step in schedule.map_blocks(self.plan, read_next_node, iterators) if step]:
            for index, path in enumerate(steps[0][0]):
                yield path, np.concatenate([values[index] for _, values in steps], dtype=dtype)

    def _require_memory(
        self, batch: Array, output_count: int, filter_indices: set[int], *, is_streaming: bool = False
    ) -> Schedule:
        """Return the schedule of a run that stores `output_count` values for each signal, or raise `LimitError`."""
        # The outputs are checked before a plan is selected, and the total before the plan is built.
        output_bytes = len(batch) * output_count * self.output_type(batch.dtype).itemsize
        self._require_bytes(batch, output_bytes)
        schedule = self._build_schedule(batch)
        working_bytes = estimate_working_bytes(
            self._strategy, schedule, batch, self.depth, filter_indices, is_streaming=is_streaming
        )
        self._require_bytes(batch, output_bytes + working_bytes)
        return schedule

    def _require_bytes(self, batch: Array, required_bytes: int) -> None:
        limit = self.memory_limit or compute_default_memory_limit(self._strategy.count_prepared_bytes())
        if required_bytes > limit:
            raise LimitError(
                f"Scattering {len(batch):,} signal(s) on {self.domain.name} along {len(self.paths):,} paths "
                f"needs {required_bytes / 2**30:,.1f} GB or more, and the limit is {limit / 2**30:,.1f} GB. Use "
                ".stream, a stride or pooling, float32, fewer signals or paths, a smaller group, or a larger "
                "memory_limit."
            )
