"""Draw the learning curves that `taps --save FOLDER` wrote, beside the peers'.

Usage: python -m benchmarks.curves --data DIR FOLDER docs/learning-curves.png
"""

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.taps import CHECKPOINTS, PEER_CURVES
from benchmarks.worlds import worlds

OURS = {"color": "#c2410c", "linewidth": 2.6, "zorder": 3}
PEERS = {
    "tournesol": {"label": "Tournesol", "color": "#1d4ed8"},
    "notebook": {"label": "Notebook", "color": "#0f766e", "linestyle": "--"},
    "asap": {"label": "ASAP", "color": "#7e22ce", "linestyle": "-."},
    "gavel": {"label": "Gavel", "color": "#57534e", "linestyle": ":"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("saved", type=Path)
    parser.add_argument("picture", type=Path)
    args = parser.parse_args()
    peers = json.loads(PEER_CURVES.read_text())

    figure = Figure(figsize=(11, 6.4), layout="constrained")
    *panels, spare = figure.subplots(2, 3, sharey=True).flat
    for axes, (name, make_world) in zip(panels, worlds(args.data).items(), strict=True):
        world = make_world(np.random.default_rng(0))
        taps = np.linspace(0, world.taps, CHECKPOINTS + 1)
        ours = json.loads((args.saved / f"{name}.json").read_text())
        lines = [(ours, OURS | {"label": "Tossup"})]
        lines += [(peers[name][peer], style) for peer, style in PEERS.items()]
        for result, style in lines:
            axes.plot(taps, [0, *np.mean(result["group"], axis=0)], **style)
        people, criteria, items = world.tastes.shape
        size = f"{items} items" + (f" × {criteria} criteria" if criteria > 1 else "")
        title = f"{name}: {size}, " + (f"{people} friends" if people > 1 else "one person")
        axes.set(title=title, xlabel="Taps", xlim=(0, world.taps), ylim=(0, 0.9))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False, fontsize=12)
    figure.supylabel("Kendall's tau against the true group order")
    figure.savefig(args.picture, dpi=110)


if __name__ == "__main__":
    main()
