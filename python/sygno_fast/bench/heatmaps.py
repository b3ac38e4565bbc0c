"""The US Congress paper's Figures 9 and 10, with our speed-up and quality beside them."""

import itertools
import os
import platform
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from sygno_fast.balance import algebraic_conflict, frustration
from sygno_fast.bench.races import median_seconds, race_annealer, race_eigensolvers
from sygno_fast.io import random_signed_graph, read_voteview
from sygno_fast.model import Graph
from sygno_fast.networks import threshold_network
from sygno_fast.report.document import Item, Report
from sygno_fast.runtime import build_info, with_progress

_PEER_SWEEPS = 1000  # its default
_PANELS = (
    ("frustration_ms", "Frustration with its bound, ms", "{:.3g}"),
    ("annealer_speedup", "Speed-up to dwave-samplers' value", "{:.0f}"),
    ("gap_percent", "Proven gap to the optimum, %", "{:.1f}"),
    ("conflict_ms", "Algebraic conflict, ms", "{:.1f}"),
    ("eigensolver_speedup", "Speed-up over SciPy's fastest solver", "{:.1f}"),
    ("below_peer", "Frustrated edges fewer than dwave-samplers", "{:.0f}"),
)


def timing_report(senates: Path | None, *, quick: bool) -> Report:
    files = sorted(senates.glob("S[0-9][0-9][0-9]_votes.csv*")) if senates else []
    if senates and not files:
        raise ValueError(f"{senates} has no Senate file, such as S116_votes.csv")
    sizes = (100, 300) if quick else range(100, 1001, 100)
    shares = (10, 50, 90) if quick else range(10, 91, 10)
    repeats = 1 if quick else 3
    cells = list(itertools.product(sizes, shares))
    grid = pd.DataFrame(
        [_cell(*cell, repeats) for cell in with_progress(cells, "networks", len(cells), None)]
    )
    chambers = pd.DataFrame([_senate(f, repeats) for f in files[:: 8 if quick else 1]])
    conclusions = _conclusions(grid)
    tables = [Item("networks", "Simulated networks", lambda: grid)]
    figures = [
        Item(
            "heatmaps",
            "The paper's Figure 10, with speed-up and quality.",
            partial(_draw_grid, grid),
        )
    ]
    if files:
        tables.append(Item("senates", "Senates", lambda: chambers))
        figures.append(Item("senates", "The paper's Figure 9.", partial(_draw_senates, chambers)))
    peers = {name: version(name) for name in ("dwave-samplers", "scipy")}
    data = {"build": build_info(), "hardware": _hardware(), "peers": peers}
    return Report("Timings", conclusions, [conclusions], data, tables, figures)


def _hardware() -> dict[str, Any]:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "cpu": next(models, platform.processor()),
        "cpus": os.cpu_count(),
        "system": platform.system(),
    }


def _our_times(graph: Graph, repeats: int) -> dict[str, float]:
    found = frustration(graph)
    return {
        "frustration": found.value,
        "gap_percent": 100 * found.gap,
        "frustration_ms": 1e3 * median_seconds(partial(frustration, graph), repeats),
        "conflict_ms": 1e3 * median_seconds(partial(algebraic_conflict, graph), 3 * repeats),
    }


def _cell(nodes: int, percent: int, repeats: int) -> dict[str, Any]:
    graph = random_signed_graph(nodes, percent / 100)
    ours = _our_times(graph, repeats)
    annealer, solver = (
        race_annealer(graph, _PEER_SWEEPS, 2 * repeats - 1),
        race_eigensolvers(graph, 2 * repeats - 1),
    )
    return {
        "nodes": nodes,
        "flipped_percent": percent,
        **ours,
        **{f"annealer_{key}": value for key, value in annealer._asdict().items()},
        **{f"eigensolver_{key}": value for key, value in solver._asdict().items()},
        "annealer_speedup": annealer.speedup,
        "eigensolver_speedup": solver.speedup,
        "below_peer": annealer.peer_value - ours["frustration"],
    }


def _senate(path: Path, repeats: int) -> dict[str, Any]:
    graph = threshold_network(read_voteview(path)).largest_component()
    return {"senate": graph.title, **_our_times(graph, repeats)}


def _heatmap(ax: Axes, table: pd.DataFrame, title: str, form: str, logarithmic: bool) -> None:
    values = table.to_numpy(float)
    scale = LogNorm() if logarithmic else Normalize()
    ax.imshow(values, cmap="viridis", norm=scale, origin="lower", aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        ink = "black" if scale(value) > 0.6 else "white"
        ax.text(column, row, form.format(value), ha="center", va="center", color=ink, fontsize=8)
    ax.set_xticks(range(table.shape[1]), map(str, table.columns))
    ax.set_yticks(range(table.shape[0]), map(str, table.index))
    ax.set(title=title, xlabel="Flipped edges, %", ylabel="Nodes")


def _draw_grid(grid: pd.DataFrame, figure: Figure) -> None:
    figure.set(size_inches=(14, 8.5), layout_engine="constrained")
    figure.suptitle("Simulated networks, with an edge for half of all pairs")
    for ax, (column, title, form) in zip(figure.subplots(2, 3).flat, _PANELS, strict=True):
        table = grid.pivot(index="nodes", columns="flipped_percent", values=column)
        _heatmap(ax, table, title, form, logarithmic=column.endswith(("_ms", "_speedup")))


def _draw_senates(chambers: pd.DataFrame, figure: Figure) -> None:
    figure.set(size_inches=(7, 4), layout_engine="constrained")
    ax = figure.subplots()
    ax.plot(
        chambers["frustration"], chambers["frustration_ms"], "o", label="Frustration with its bound"
    )
    ax.plot(chambers["frustration"], chambers["conflict_ms"], "s", label="Algebraic conflict")
    ax.set(
        title=f"{len(chambers)} Senates",
        xlabel="Frustrated edges",
        ylabel="Time, ms",
        ylim=(0, None),
    )
    ax.legend(frameon=False)


def _conclusions(grid: pd.DataFrame) -> list[str]:
    lines = []
    largest = grid[grid["nodes"] == grid["nodes"].max()]
    for measure, peer in (("frustration", "annealer"), ("conflict", "eigensolver")):
        times, speedups = largest[f"{measure}_ms"], grid[f"{peer}_speedup"]
        lines.append(
            f"{measure}: {times.min():,.1f} to {times.max():,.1f} ms over the flipped shares at "
            f"{grid['nodes'].max():,} nodes; speed-up {np.exp(np.log(speedups).mean()):.1f} in "
            f"geometric mean, {speedups.min():.1f} at worst, and "
            f"{speedups[grid['nodes'] > 200].min():.1f} at worst above 200 nodes"
        )
    return lines
