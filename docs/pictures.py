"""Run the guide's commands, and save page one of each report as its picture. Needs pdftoppm."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

DOCS = Path(__file__).parent
MARGIN = 24


def main():
    (DOCS / "pictures").mkdir(exist_ok=True)
    for command in re.findall(r"(?s)```sh\n(.*?)```", (DOCS / "guide.md").read_text("utf-8")):
        _, *arguments, name = shlex.split(command.replace("\\\n", " "))
        with TemporaryDirectory() as folder:
            report = Path(folder, name)
            build = [sys.executable, "-m", "rocreport", *arguments, report, "--quiet"]
            subprocess.run(build, cwd=DOCS.parent, check=True)
            subprocess.run(
                ["pdftoppm", "-png", "-r", "90", "-singlefile", report, report], check=True
            )
            page = Image.open(f"{report}.png").convert("RGB")
            # Leave out the page number, and then the white space around what remains.
            page = page.crop((0, 0, page.width, int(0.95 * page.height)))
            page = ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), MARGIN, "white")
            page.quantize(128).save(DOCS / "pictures" / f"{report.stem}.png", optimize=True)


if __name__ == "__main__":
    main()
