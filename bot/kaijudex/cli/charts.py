"""Saving a chart."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kaijudex.cli.terminal import FILE, note
from kaijudex.errors import Refusal
from kaijudex.settings import Settings

if TYPE_CHECKING:
    from kaijudex.pictures.picture import Picture


def _use_the_hosts_font(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from kaijudex.pictures.lettering import use_font

        use_font(Settings.load().font)
    return path


chart_option = click.option(
    "--chart", type=FILE, callback=_use_the_hosts_font, help="Save the chart to this PNG file."
)


def save_chart(path: Path, chart: "Picture") -> None:
    if path.suffix.lower() != ".png":
        raise Refusal("A chart is a PNG picture. Give a file name that ends in .png.")
    path.write_bytes(chart.content)
    note(f"Saved {path}", *(f"{label} is {name}" for label, name in chart.key.items()))
