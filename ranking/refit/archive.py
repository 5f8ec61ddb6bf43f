"""A refit's draws as a NetCDF file, for ArviZ."""

from collections.abc import Mapping
from pathlib import Path

import arviz_base
import numpy as np

from ranking.refit import comparison, fitting, model


def save(
    run: fitting.Run, file: Path, items: Mapping[str, str], criteria: Mapping[str, str]
) -> None:
    """`items` and `criteria` give the label to write for each of the board's own."""
    board, draws = run.used, run.checked.draws
    groups = {
        "posterior": draws.values(sorted({*fitting.GATED, *model.LEARNED})),
        "sample_stats": draws.stats,
        "log_likelihood": comparison.log_likelihood(run.checked, board),
        "observed_data": {"answer": np.array([answer.weight for answer in board.answers])},
    }
    coords = {
        "criterion": [criteria[criterion] for criterion in board.criteria],
        "item": [items[item] for item in board.items],
    }
    tree = arviz_base.from_dict(groups, coords=coords, dims={"group": ["criterion", "item"]})
    tree.to_netcdf(file, engine="h5netcdf")
