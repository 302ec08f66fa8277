"""Draw the README's animation from lesson 01's explorer."""

import argparse
from pathlib import Path

from explorer_frames import Control, controls_of, explorers_in, frames_of
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from course_lib.display import NEGATIVE

ROOT = Path(__file__).resolve().parents[1]
FONT = ImageFont.truetype(findfont("DejaVu Sans Mono"), 16)
STEPS = range(40, 2, -1)  # From a threshold that flags almost nobody to one that finds most.


def with_slider(picture: Image.Image, readout: str, control: Control, step: int) -> Image.Image:
    frame = Image.new("RGB", (picture.width, picture.height + 100), "white")
    frame.paste(picture, (0, 40))
    left, right = 125, picture.width - 80
    handle = left + (right - left) * step / (len(control.labels) - 1)
    pen = ImageDraw.Draw(frame)
    pen.text((15, 20), control.name, "black", FONT, anchor="lm")
    pen.line([(left, 20), (right, 20)], "silver", width=5)
    pen.circle((handle, 20), 9, NEGATIVE)
    pen.text((right + 20, 20), control.labels[step], "black", FONT, anchor="lm")
    pen.multiline_text((15, picture.height + 48), readout, "black", FONT, spacing=7)
    return frame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "docs/explorer.gif")
    file = parser.parse_args().file
    ((_, explorer),) = explorers_in(ROOT / "notebooks/01_accuracy_trap.ipynb")
    (control,), frames = controls_of(explorer), list(frames_of(explorer))
    first, *rest = (with_slider(*frames[step], control, step) for step in STEPS)
    milliseconds = [1500, *[160] * (len(rest) - 1), 2000]
    first.save(file, save_all=True, append_images=rest, duration=milliseconds, loop=0)


if __name__ == "__main__":
    main()
