"""Saving a chart."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kaijudex.cli.terminal import FILE, note
from kaijudex.errors import Refusal

if TYPE_CHECKING:
    from kaijudex.pictures.picture import Picture

chart_option = click.option("--chart", type=FILE, help="Save the chart to this PNG file.")


def save_chart(path: Path, chart: "Picture") -> None:
    if path.suffix.lower() != ".png":
        raise Refusal("A chart is a PNG picture. Give a file name that ends in .png.")
    path.write_bytes(chart.content)
    note(f"Saved {path}", *(f"{label} is {name}" for label, name in chart.key.items()))
