#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Yields a video's frames as a detector wants them: 3 x 640 x 640 bytes of RGB, letterboxed in grey.

usage: inference_frames.py VIDEO
"""

import sys
from collections.abc import Iterator

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIZE = 640  # a multiple of 4, so the rows have no padding
PIPELINE = f"""
    uridecodebin name=decoder
    ! clcscscale method=bilinear2 border-color=0xff727272
    ! video/x-raw,format=RGBP,width={SIZE},height={SIZE},pixel-aspect-ratio=1/1
    ! appsink name=sink sync=false max-buffers=4
"""


def check_bus(pipeline: Gst.Pipeline) -> None:
    while message := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR | Gst.MessageType.WARNING):
        if message.type == Gst.MessageType.ERROR:
            raise RuntimeError(message.parse_error()[0].message)
        print("Warning:", message.parse_warning()[0].message, file=sys.stderr)


def frames(path: str) -> Iterator[NDArray[np.uint8]]:
    Gst.init([])
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.get_by_name("decoder").set_property("uri", Gst.filename_to_uri(path))
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            # appsink also says "eos" if it never started, so the bus is checked before that is believed.
            sample = sink.emit("try-pull-sample", 100 * Gst.MSECOND)
            check_bus(pipeline)
            if sample:
                pixels = sample.get_buffer().extract_dup(0, 3 * SIZE * SIZE)
                yield np.frombuffer(pixels, np.uint8).reshape(3, SIZE, SIZE)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        for number, frame in enumerate(frames(sys.argv[1])):
            print(number, frame.shape, "corner", frame[:, 0, 0], "centre", frame[:, SIZE // 2, SIZE // 2])
    except RuntimeError as error:
        sys.exit(f"Error: {error}")
