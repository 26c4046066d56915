"""Simulated machines that have other fonts than this one."""

import shutil
from pathlib import Path

import matplotlib


def with_only_font(folder, font, settings=""):
    """Return the environment of a machine whose only font is this one of matplotlib's."""
    home = folder / font
    home.mkdir()
    shutil.copy(Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf"), home)
    places = f"<dir>{home}</dir><cachedir>{folder}/font-cache</cachedir>"
    (home / "fonts.conf").write_text(f"<fontconfig>{places}{settings}</fontconfig>")
    return {"FONTCONFIG_FILE": str(home / "fonts.conf")}
