#!/usr/bin/env python3
"""Records the real app into board.png, game.png and demo.gif, beside this script.

It needs a release build, the DejaVu Sans Mono font, and `pip install pyte Pillow`.
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent / "target/release/agentboard"
COLUMNS, ROWS = 100, 30
WIDTH, HEIGHT = 9, 18
INK, PAPER = "#e5e5e5", "#121212"
RIGHT = "\x1b[C"
FONTS = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 15) for weight in ("", "-Bold")]
QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"

# Keys, and the milliseconds to show what they did.
STILL = [("", 0)]
GAME = [("\r", 0), ("r", 0), ("r", 0), ("\r", 0), ("r", 0)]
DEMO = [
    ("", 2400),
    (RIGHT, 2400),
    (RIGHT, 2800),
    ("x", 3600),
    ("x2", 2800),
    ("3", 2800),
    ("4", 2400),
    ("5", 2400),
]


def paint(pen: ImageDraw.ImageDraw, x: int, y: int, cell: pyte.screens.Char) -> None:
    """Draws one cell. Blocks and dots are shapes, so that neighbours join up."""
    ink = INK if cell.fg == "default" else f"#{cell.fg}"
    paper = PAPER if cell.bg == "default" else f"#{cell.bg}"
    if cell.reverse:
        ink, paper = paper, ink

    def box(left: float, top: float, right: float, bottom: float, colour: str) -> None:
        corners = [x + left * WIDTH, y + top * HEIGHT, x + right * WIDTH - 1, y + bottom * HEIGHT - 1]
        pen.rectangle([int(corner) for corner in corners], fill=colour)

    box(0, 0, 1, 1, paper)
    glyph = cell.data or " "
    if glyph in QUARTERS:
        for bit in range(4):
            if QUARTERS.index(glyph) >> bit & 1:
                box(bit % 2 / 2, bit // 2 / 2, bit % 2 / 2 + 0.5, bit // 2 / 2 + 0.5, ink)
    elif "▁" <= glyph <= "▇":
        box(0, 1 - (ord(glyph) - 0x2580) / 8, 1, 1, ink)
    elif glyph == "▒":
        box(0, 0, 1, 1, ink + "90")
    elif "\u2800" <= glyph <= "\u28ff":
        for bit, (column, row) in enumerate([(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]):
            if ord(glyph) >> bit & 1:
                box(column / 2 + 0.1, row / 4 + 0.05, column / 2 + 0.4, row / 4 + 0.2, ink)
    else:
        pen.text((x, y + 14), glyph, fill=ink, font=FONTS[cell.bold], anchor="ls")


def picture(screen: pyte.Screen) -> Image.Image:
    image = Image.new("RGB", ((COLUMNS + 2) * WIDTH, (ROWS + 1) * HEIGHT), PAPER)
    pen = ImageDraw.Draw(image, "RGBA")
    for row in range(ROWS):
        for column in range(COLUMNS):
            paint(pen, (column + 1) * WIDTH, row * HEIGHT + HEIGHT // 2, screen.buffer[row][column])
    return image


def record(script: list[tuple[str, int]], *arguments: str) -> Iterator[Image.Image]:
    """Runs the app in a pseudo-terminal, and gives the screen once it has settled after each of the keys."""
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.ByteStream(screen)

    def settle() -> None:
        while select.select([master], [], [], 1.0)[0]:
            stream.feed(os.read(master, 1 << 16))

    with tempfile.TemporaryDirectory() as state:
        Path(state, "progress.toml").write_text("version = 1\nwelcomed = true\ndone = []\n")
        environment = {"TERM": "xterm-256color", "AGENTBOARD_STATE_DIR": state}
        command = [str(PROGRAM), *arguments]
        with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment, start_new_session=True) as app:
            settle()
            for keys, _ in script:
                os.write(master, keys.encode())
                settle()
                yield picture(screen)
            app.terminate()


if __name__ == "__main__":
    list(record(STILL))[-1].save(HERE / "board.png", optimize=True)
    list(record(GAME, "learn", "on-call"))[-1].save(HERE / "game.png", optimize=True)
    first, *rest = (frame.quantize(128) for frame in record(DEMO))
    first.save(HERE / "demo.gif", save_all=True, append_images=rest, duration=[time for _, time in DEMO], loop=0)
