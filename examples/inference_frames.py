#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Yields a video's frames as a detector wants them: 3 x 640 x 640 bytes of RGB, upright and letterboxed in grey. It then
finds a box in each, and maps that back to the video's own pixels.

usage: inference_frames.py VIDEO
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIZE = 640  # a multiple of 4, so the rows have no padding
PIPELINE = f"""
    uridecodebin name=decoder
    ! clcscscale border-color=0xff727272
    ! video/x-raw,format=RGBP,width={SIZE},height={SIZE},pixel-aspect-ratio=1/1
    ! appsink name=sink sync=false max-buffers=4
"""


# For each GstVideoOrientationMethod, in order: whether the source was mirrored across and down, and then transposed.
TURNS = [(0, 0, 0), (0, 1, 1), (1, 1, 0), (1, 0, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Placement(NamedTuple):
    """What the GstClcscPictureMeta says: `picture` of the frame shows `source` of the video."""

    picture: Box
    source: Box
    direction: int

    def to_source(self, box: Box) -> Box:
        mirrors_x, mirrors_y, transposes = TURNS[self.direction]
        # The box's edges, from 0 to 1 across the picture.
        xs = (np.array([box.x, box.x + box.width]) - self.picture.x) / self.picture.width
        ys = (np.array([box.y, box.y + box.height]) - self.picture.y) / self.picture.height
        if transposes:
            xs, ys = ys, xs
        left, right = sorted(round(self.source.x + self.source.width * (1 - x if mirrors_x else x)) for x in xs)
        top, bottom = sorted(round(self.source.y + self.source.height * (1 - y if mirrors_y else y)) for y in ys)
        return Box(left, top, right - left, bottom - top)


def placement_of(buffer: Gst.Buffer) -> Placement:
    fields = buffer.get_custom_meta("GstClcscPictureMeta").get_structure()
    picture, source = (Box(*(fields.get_value(part + name) for name in Box._fields)) for part in ("", "source-"))
    return Placement(picture, source, fields.get_value("direction"))


def detect(frame: NDArray[np.uint8]) -> Box | None:
    """Stands where a detector would: the box around all that is nearly white."""
    rows, columns = np.nonzero(frame.min(axis=0) > 200)
    if rows.size == 0:
        return None
    return Box(int(columns.min()), int(rows.min()), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1)


def check_bus(pipeline: Gst.Pipeline) -> None:
    while message := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR | Gst.MessageType.WARNING):
        if message.type == Gst.MessageType.ERROR:
            raise RuntimeError(message.parse_error()[0].message)
        print("Warning:", message.parse_warning()[0].message, file=sys.stderr)


def frames(path: str) -> Iterator[tuple[NDArray[np.uint8], Placement]]:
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
                buffer = sample.get_buffer()
                pixels = np.frombuffer(buffer.extract_dup(0, 3 * SIZE * SIZE), np.uint8)
                yield pixels.reshape(3, SIZE, SIZE), placement_of(buffer)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        for number, (frame, placement) in enumerate(frames(sys.argv[1])):
            print(number, frame.shape, "corner", frame[:, 0, 0], "centre", frame[:, SIZE // 2, SIZE // 2])
            if box := detect(frame):
                print("  white in", box, "which in the video is", placement.to_source(box))
    except RuntimeError as error:
        sys.exit(f"Error: {error}")
