#!/usr/bin/env python3
"""Makes the README's screenshot again: runs the tutor in tmux, answers a question wrongly, and saves the screen.

    cargo build --release && python3 docs/screenshot.py [PROGRAM]
"""
import html
import pathlib
import re
import subprocess
import sys
import tempfile
import time

DOCS = pathlib.Path(__file__).resolve().parent
COLUMNS, ROWS, WIDTH, HEIGHT, MARGIN = 80, 24, 9, 18, 12
PAPER, INK = "#1b1e24", "#dcdfe4"
COLOURS = {1: "#e06c75", 2: "#98c379", 3: "#e5c07b", 5: "#c678dd", 6: "#56b6c2"}


def capture(program):
    with tempfile.TemporaryDirectory() as home:
        def tmux(*words):
            return subprocess.check_output(["tmux", "-u", "-S", f"{home}/tmux", *words], encoding="utf-8")

        def wait_for(words):
            for _ in range(100):
                if words in tmux("capture-pane", "-p"):
                    return
                time.sleep(0.1)
            sys.exit(f"the screen never showed {words!r}")

        tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS),
             "env", "NO_COLOR=", f"AGENT_TUTOR_HOME={home}", program, "practice", "eu-losses:89470")
        try:
            wait_for("What is EU")
            tmux("send-keys", "-l", "0.16*3 + 0.24*(-2) + 0.24*7 = 1.68")
            time.sleep(0.2)
            tmux("send-keys", "Enter")
            wait_for("Not quite")
            return tmux("capture-pane", "-p", "-e")
        finally:
            tmux("kill-server")


def restyle(style, codes):
    codes = iter(int(code or 0) for code in codes.split(";"))
    for code in codes:
        if code == 0:
            style.clear()
        elif code == 38:
            _, style["colour"] = next(codes), COLOURS.get(next(codes), INK)
        elif 30 <= code <= 39:
            style["colour"] = COLOURS.get(code - 30, INK)
        elif code in (1, 2):
            style[code] = True


def rows(screen):
    style = {}
    for number, line in enumerate(screen.splitlines()):
        spans, column = "", 0
        for place, piece in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
            if place % 2:
                restyle(style, piece)
                continue
            # Each word is placed by its column, so the reader's font cannot push the figure out of line.
            for word in re.findall(r"\S+ *| +", piece):
                look = ' font-weight="bold"' * (1 in style) + ' fill-opacity=".6"' * (2 in style)
                look += f' fill="{style["colour"]}"' if style.get("colour", INK) != INK else ""
                spans += f'<tspan x="{MARGIN + column * WIDTH}"{look}>{html.escape(word)}</tspan>'
                column += len(word)
        yield f'<text y="{MARGIN + number * HEIGHT + 14}">{spans}</text>\n'


program = sys.argv[1] if len(sys.argv) > 1 else str(DOCS.parent / "target/release/agent-tutor")
size = f'width="{COLUMNS * WIDTH + 2 * MARGIN}" height="{ROWS * HEIGHT + 2 * MARGIN}"'
(DOCS / "screenshot.svg").write_text(
    f'<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" {size} fill="{INK}" font-size="15"'
    f' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">\n<rect {size} rx="8" fill="{PAPER}"/>\n'
    + "".join(rows(capture(program))) + "</svg>\n",
    encoding="utf-8",
)
