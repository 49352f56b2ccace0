#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes an OpenCL program, with its includes expanded, as a C array.   usage: embed.py PROGRAM OUTPUT DEPFILE"""

import re
import sys
from pathlib import Path


def expand(path: Path, top: Path, read: set[Path]) -> str:
    """Adds #line directives, so that a driver's error names the file and the line that a person can edit."""

    def position(number: int) -> str:
        return f'#line {number} "{path.relative_to(top)}"\n'

    read.add(path)
    text = position(1)
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(keepends=True), 1):
        include = re.match(r'#include "(.+)"', line)
        text += expand((path.parent / include[1]).resolve(), top, read) if include else line
        # A compiler also skips the directives in a branch that it does not take.
        if include or re.match(r"#(else|elif|endif)", line):
            text += position(number + 1)
    return text


def main(program: str, output: str, depfile: str) -> None:
    path = Path(program).resolve()
    read: set[Path] = set()
    source = expand(path, path.parents[1], read).encode("ascii") + b"\0"
    rows = (",".join(map(str, source[i : i + 32])) for i in range(0, len(source), 32))
    declaration = "const char gst_clcsc_kernel_source[]"
    Path(output).write_text(f"extern {declaration};\n{declaration} = {{\n" + ",\n".join(rows) + "};\n")
    Path(depfile).write_text(f"{output}: " + " ".join(str(file).replace(" ", "\\ ") for file in sorted(read)) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
