"""A PyMC model as PyTensor functions of its parameters and its data, kept on disk.

A model is a function from data to a `pm.Model` in which

- every input is a `pm.Data`, and every size is symbolic;
- transforms keep their variable's shape (so no LKJ, Dirichlet or ZeroSumNormal);
- the origin of the unconstrained space is a sensible place to start.

Numba keeps machine code on disk, but finds it again only for the very same graph, and PyTensor's
rewrites end a little differently in each process. So the rewritten graphs are kept as well.
"""

import hashlib
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pytensor.compile.mode import Mode, get_mode
from pytensor.graph import Constant, FunctionGraph, ancestors, graph_replace, rewrite_graph

Data = Mapping[str, Any]
Build = Callable[[Data], pm.Model]

NO_CHECKS = "local_remove_check_parameter"


class Functions(NamedTuple):
    inputs: dict[str, str]  # each datum's name and dtype, in the order of the arguments
    names: list[str]  # of the quantities
    density: Any  # (*parameters, *data) -> log density, flat gradient
    quantities: Any  # (*parameters, *data) -> the free variables and the deterministics
    shapes: Any  # (*data) -> the parameters' shapes


def functions(build: Build, example: Data) -> Functions:
    """Only the types and ranks of `example` matter."""
    # PyTensor would otherwise start a C compiler just to fold constants.
    with pytensor.config.change_flags(cxx=""), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Loop fusion failed")
        model = build(example)
        file = Path(pytensor.config.base_compiledir, "tossup", f"{_fingerprint(model)}.pickle")
        if not file.exists():
            _save(_derive(model), file)
        return pickle.loads(file.read_bytes())[-1]


def _derive(model: pm.Model) -> Functions:
    inputs = {shared: shared.type(shared.name) for shared in model.data_vars}
    data, parameters = list(inputs.values()), model.value_vars
    native = get_mode("NUMBA").including(NO_CHECKS)

    def unbound(outputs: list[Any]) -> Any:
        return graph_replace(outputs, inputs, strict=False)

    def function(arguments: list[Any], outputs: list[Any], mode: Mode) -> Any:
        return pytensor.function(arguments, outputs, mode=mode, on_unused_input="ignore")

    logp: Any = rewrite_graph(unbound([model.logp()])[0], ["canonicalize", "stabilize", NO_CHECKS])
    slopes: Any = pytensor.grad(logp, parameters, disconnected_inputs="ignore")
    gradient = pt.concatenate([slope.ravel() for slope in slopes])
    named = [*model.free_RVs, *model.deterministics]
    quantities = unbound(model.replace_rvs_by_values(named))
    shapes = unbound([model.values_to_rvs[parameter].shape for parameter in parameters])
    return Functions(
        inputs={datum.name: datum.dtype for datum in data},
        names=[variable.name for variable in named],
        density=function([*parameters, *data], [logp, gradient], native),
        quantities=function([*parameters, *data], quantities, native),
        shapes=function(data, shapes, Mode("py", "fast_compile")),
    )


def _fingerprint(model: pm.Model) -> str:
    """Changes with the model's graph, with the libraries, and with this file."""
    outputs = [*model.basic_RVs, *model.potentials, *model.deterministics]
    parts: list[object] = [sys.version, Path(__file__).read_bytes(), model.value_vars]
    parts += [version(name) for name in ("pymc", "pytensor", "numpy", "scipy")]
    parts += [datum.name for datum in model.data_vars]
    numbers = {variable: number for number, variable in enumerate(ancestors(outputs))}
    for variable in numbers:
        parts += [variable.name, str(variable.type)]
        if node := variable.owner:
            parts += [str(node.op), variable.index, [numbers[each] for each in node.inputs]]
        elif isinstance(variable, Constant):
            parts.append(np.asarray(variable.data).tolist())
    return hashlib.sha256(str(parts).encode()).hexdigest()


def _save(derived: Functions, file: Path) -> None:
    # Pickle follows a graph by recursion, so it is shown the nodes in order first.
    makers = [each.maker for each in (derived.density, derived.quantities, derived.shapes)]
    written = [FunctionGraph(outputs=[o.variable for o in m.outputs], clone=False) for m in makers]
    nodes = [graph.toposort() for graph in (*written, *(maker.fgraph for maker in makers))]
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as part:
        pickle.dump((nodes, derived), part)
    Path(part.name).replace(file)  # other workers see all of it or nothing
