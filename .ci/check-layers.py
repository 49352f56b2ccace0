#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Fails if a folder of the source includes one above it, or names what it must know nothing of, or if files call each
other in a circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent

# From the top down. A folder may include itself and those after it.
LAYERS = [
    "gst/tools",
    "gst/element",
    "gst/stream",
    "gst/opencl",
    "gst/opencl/program",
    "gst/opencl/memory",
    "gst/opencl/device",
    "gst/cpu",
    "gst/cpu/rows",
    "gst/cpu/loops",
    "gst/graph",
    "gst/image",
    "gst/pch",
    "kernels",
]

OPENCL = r"(?i:opencl)|\bCL[_/]\w|\bcl_[a-z]|\bcl[A-Z]"
PADS = r"\bGst(Pad|Event)\b|\bgst_(pad|event)_"

# Only gst/graph/ decides which operations there are, and in what order and passes they run.
DECIDING = r'#include "graph/(builder|order|split|missing|output)\.h"|\bGST_CLCSC_OPERATION\(|gst_clcsc_operations_append'

# What a folder and those inside it must not name, even in a comment.
UNKNOWN = [
    ("gst/tools", r'#include "(element|stream)/'),
    ("gst/element", DECIDING),
    ("gst/stream", f"{OPENCL}|{PADS}|{DECIDING}|GstBaseTransform"),
    ("gst/opencl", f"{PADS}|{DECIDING}"),
    ("gst/cpu", f"{OPENCL}|{PADS}|{DECIDING}"),
    ("gst/graph", f"{OPENCL}|{PADS}" + r'|#include "kernels/(?!operations/parameters\.h|arithmetic\.h)'),
    ("gst/image", f"{OPENCL}|{PADS}"),
    ("kernels", r"#include <(gst|glib)"),
]


def layer_of(path: Path) -> str:
    folder = path.parent.relative_to(TOP)
    return "kernels" if folder.parts[:1] == ("kernels",) else str(folder)


def included(path: Path, line: str) -> Path | None:
    """The project's file that the line includes, found as the compiler would find it."""
    include = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
    candidates = [folder / include[1] for folder in (path.parent, TOP / "gst", TOP)] if include else []
    return next((file.resolve() for file in candidates if file.is_file()), None)


def faults_in(path: Path) -> Iterator[str]:
    name, layer = path.relative_to(TOP), layer_of(path)
    if layer not in LAYERS:
        yield f"{name}: {layer}/ is not one of the layers"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        target = included(path, line)
        if target and layer_of(target) not in LAYERS[LAYERS.index(layer) :]:
            yield f"{name}:{number}: {layer}/ includes {layer_of(target)}/, which is not below it"
        for folder, pattern in UNKNOWN:
            if name.is_relative_to(folder) and (word := re.search(pattern, line)):
                yield f"{name}:{number}: {folder}/ must know nothing of {word[0]}"


def circles_among(files: list[Path]) -> Iterator[str]:
    """A file calls another if it names a function that the other defines."""
    code = {path: re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.S) for path in files}
    definition = re.compile(r"^(?!static)\w[^;(){}\n]*\b(gst_clcsc_\w+)\([^;{]*\)\n\{", re.M)
    homes = {name: path for path in files for name in definition.findall(code[path])}
    calls = {path: {homes.get(name, path) for name in re.findall(r"\w+", code[path])} - {path} for path in files}
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        yield "these call each other in a circle: " + ", ".join(str(path.relative_to(TOP)) for path in error.args[1])


def main() -> int:
    files = [path for top in ("gst", "kernels") for path in (TOP / top).rglob("*") if path.suffix in (".c", ".h", ".cl")]
    faults = [fault for path in sorted(files) for fault in faults_in(path)]
    faults += circles_among([path for path in files if path.suffix == ".c"])
    print("\n".join(faults) or f"{len(files)} files keep to their layers")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
