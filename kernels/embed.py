#!/usr/bin/env python3
"""Writes an OpenCL program, with its includes expanded, as a C array.   usage: embed.py PROGRAM OUTPUT"""

import re
import sys
from pathlib import Path


def expand(path: Path) -> str:
    return re.sub(
        r'^#include "(.+)"$',
        lambda match: expand(path.parent / match[1]),
        path.read_text(encoding="utf-8"),
        flags=re.MULTILINE,
    )


def main(program: str, output: str) -> None:
    source = expand(Path(program)).encode("ascii") + b"\0"
    rows = (",".join(map(str, source[i : i + 32])) for i in range(0, len(source), 32))
    declaration = "const char gst_clcsc_kernel_source[]"
    Path(output).write_text(f"extern {declaration};\n{declaration} = {{\n" + ",\n".join(rows) + "};\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
