"""Saving a chart."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kaijudex.cli.terminal import FILE, note

if TYPE_CHECKING:
    from kaijudex.charts.canvas import Chart

chart_option = click.option("--chart", type=FILE, help="Save the chart to this PNG file.")


def save_chart(path: Path, chart: "Chart") -> None:
    path.write_bytes(chart.png)
    note(f"Saved {path}", *(f"{label} is {name}" for label, name in chart.key.items()))
