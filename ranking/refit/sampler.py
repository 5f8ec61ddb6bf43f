"""Sample any board's data with nutpie, from a model that was compiled once.

`nutpie.compile_pymc_model` fixes the parameters' shapes, so each new number of items would cost
a compilation. Here the parameters and the data are all arguments of one Numba function.
"""

import threading
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from math import prod

import numpy as np
import nutpie
from numba import NumbaPerformanceWarning
from nutpie.compiled_pyfunc import from_pyfunc

from ranking.refit import compiler
from ranking.refit.compiler import Build, Data

STATS = ("diverging", "energy", "n_steps")
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Effort:
    chains: int = 4
    tune: int = 400
    draws: int = 500
    target_accept: float = 0.8


class Sampler:
    """A model's density, gradient and named quantities as machine code, for data of any size."""

    def __init__(self, functions: compiler.Functions) -> None:
        self.inputs, self.names, self.shapes = functions.inputs, functions.names, functions.shapes
        # Numba's functions themselves: PyTensor's wrapper would check every argument every time.
        self.density = functions.density.vm.jit_fn
        self.quantities = functions.quantities.vm.jit_fn

    def bind(self, data: Data) -> "Posterior":
        return Posterior(self, data)

    def sample(
        self,
        data: Data,
        effort: Effort,
        seed: int = 0,
        deadline: float | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> "Draws":
        """Run NUTS. `progress` hears the share done.

        Raises TimeoutError once `time.monotonic()` passes `deadline`.
        """
        posterior = self.bind(data)
        # Draws are kept here in single precision: nutpie would hold them twice, with the warm-up.
        points = np.empty((effort.chains, effort.draws, posterior.size), np.float32)
        slots: dict[object, int] = {}  # nutpie does not tell a keeper its chain
        done = 0

        def keeper(*_: int) -> Callable[[np.ndarray], Data]:
            steps = count(-effort.tune)

            def keep(point: np.ndarray) -> Data:
                nonlocal done
                done += 1
                slot = slots.setdefault(steps, len(slots))
                if (draw := next(steps)) >= 0:
                    points[slot, draw] = point
                return {"slot": np.array([slot], float)}

            return keep

        model = from_pyfunc(
            posterior.size,
            lambda: self.bind(data).density,
            keeper,
            [np.dtype(float)],
            [(1,)],
            ["slot"],
            make_initial_point_fn=lambda s: np.random.default_rng(s).uniform(-1, 1, posterior.size),
        )
        running = nutpie.sample(
            model,
            chains=effort.chains,
            tune=effort.tune,
            draws=effort.draws,
            target_accept=effort.target_accept,
            seed=seed,
            cores=1,  # the chains share the GIL
            progress_bar=False,
            save_warmup=False,
            blocking=False,
        )
        while True:
            try:
                trace = running.wait(timeout=POLL_SECONDS)
                break
            except TimeoutError:
                if deadline is not None and time.monotonic() > deadline:
                    running.cancel()
                    raise
                if progress:
                    progress(done / (effort.chains * (effort.tune + effort.draws)))
        order = trace.posterior["slot"].to_numpy()[:, 0, 0].argsort()
        stats = {name: trace.sample_stats[name].to_numpy()[order] for name in STATS}
        return Draws(posterior, points, stats)


class Posterior:
    """A compiled model with one board's data. Not for two threads at once."""

    def __init__(self, sampler: Sampler, data: Data) -> None:
        self.sampler = sampler
        inputs = [np.array(data[name], kind, order="C") for name, kind in sampler.inputs.items()]
        shapes = sampler.shapes(*inputs)
        ends = np.cumsum([prod(shape) for shape in shapes])
        self.size = int(ends[-1])
        # The parameters are views of one buffer, so a call costs one copy and no slicing.
        self._point = np.zeros(self.size)
        parts = np.split(self._point, ends[:-1])
        self._arguments = (*map(np.reshape, parts, shapes), *inputs)

    def density(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """The log density at a point of the unconstrained space, and its gradient."""
        self._point[:] = point
        logp, gradient = self.sampler.density(*self._arguments)
        return float(logp), gradient

    def quantities(self, point: np.ndarray) -> dict[str, np.ndarray]:
        """Every free variable and deterministic. Some are views, good until the next call."""
        self._point[:] = point
        values = self.sampler.quantities(*self._arguments)
        return dict(zip(self.sampler.names, values, strict=True))


@dataclass(frozen=True)
class Draws:
    posterior: Posterior
    points: np.ndarray  # chains x draws x parameters, unconstrained
    stats: dict[str, np.ndarray]  # each chains x draws

    def joined(self, other: "Draws") -> "Draws":
        """With the chains of another run on the same data."""
        stats = {name: np.vstack([own, other.stats[name]]) for name, own in self.stats.items()}
        return Draws(self.posterior, np.vstack([self.points, other.points]), stats)

    def values(self, names: Iterable[str], every: int = 1) -> dict[str, np.ndarray]:
        """Free variables or deterministics, at every so many draws; each chains x draws x ..."""
        wanted = list(names)
        return self.measure(lambda quantities: {name: quantities[name] for name in wanted}, every)

    def measure(self, function: Callable[[Data], Data], every: int = 1) -> dict[str, np.ndarray]:
        """As `values`, for whatever `function` makes of one draw's quantities."""
        points = self.points[:, ::every]
        values: dict[str, np.ndarray] = {}
        for draw in np.ndindex(points.shape[:2]):
            for name, value in function(self.posterior.quantities(points[draw])).items():
                if name not in values:
                    values[name] = np.empty(points.shape[:2] + np.shape(value))
                values[name][draw] = value
        return values


_samplers: dict[Build, Sampler] = {}
_compiling = threading.Lock()  # PyTensor's settings are global, and a Dask worker has threads


def compiled(build: Build, example: Data) -> Sampler:
    """The sampler for a model, built once a process. Only `example`'s types and ranks matter."""
    with _compiling, warnings.catch_warnings(action="ignore", category=NumbaPerformanceWarning):
        if build not in _samplers:
            posterior = Sampler(compiler.functions(build, example)).bind(example)
            # Numba compiles on the first call, which should not count against a fit's time.
            posterior.density(np.zeros(posterior.size))
            posterior.quantities(np.zeros(posterior.size))
            _samplers[build] = posterior.sampler
    return _samplers[build]
