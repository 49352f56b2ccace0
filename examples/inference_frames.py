#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs an ONNX detector on a video, and prints what it finds in the video's own pixels.

usage: inference_frames.py VIDEO MODEL.onnx

The model is of YOLO's kind. It takes 1 x 3 x 640 x 640 floats of RGB from 0 to 1, letterboxed in grey. It gives
1 x (4 + classes) x candidates: each one's centre, width and height in pixels, and then its score for each class.
"""

import sys
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst

# In the other order, Mesa's old OpenCL driver crashes as it is loaded. docs/troubleshooting.md says why.
Gst.init([])
import cv2

SIZE = 640
PIPELINE = f"""
    uridecodebin name=decoder
    ! clcsctensor width={SIZE} height={SIZE} border-color=0xff727272
    ! appsink name=sink sync=false max-buffers=4
"""
LEAST_SCORE = 0.25
MOST_OVERLAP = 0.45

# For each GstVideoOrientationMethod, in order: whether the source was mirrored across and down, and then transposed.
TURNS = [(0, 0, 0), (0, 1, 1), (1, 1, 0), (1, 0, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Placement(NamedTuple):
    """What the GstClcscTensorMeta says of a slot: `picture` of the tensor shows `source` of the video."""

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
    _, pictures = buffer.get_custom_meta("GstClcscTensorMeta").get_structure().get_array("pictures")
    # The bindings call this deprecated, but have no other way into the array.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        fields = pictures.get_nth(0)
    picture, source = (Box(*(fields.get_value(part + name) for name in Box._fields)) for part in ("", "source-"))
    return Placement(picture, source, fields.get_value("direction"))


def detect(model: "cv2.dnn.Net", tensor: NDArray[np.float32]) -> Iterator[tuple[int, float, Box]]:
    """Yields the class, the score and the box of each object."""
    model.setInput(tensor)
    candidates = model.forward()[0].T
    candidates = candidates[candidates[:, 4:].max(axis=1) >= LEAST_SCORE]
    boxes = [Box(x - width / 2, y - height / 2, width, height) for x, y, width, height in candidates[:, :4].tolist()]
    scores = candidates[:, 4:].max(axis=1).tolist()
    for i in cv2.dnn.NMSBoxes(boxes, scores, LEAST_SCORE, MOST_OVERLAP):
        yield int(candidates[i, 4:].argmax()), scores[i], boxes[i]


def check_bus(pipeline: Gst.Pipeline) -> None:
    while message := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR | Gst.MessageType.WARNING):
        if message.type == Gst.MessageType.ERROR:
            raise RuntimeError(message.parse_error()[0].message)
        print("Warning:", message.parse_warning()[0].message, file=sys.stderr)


def tensors(path: str) -> Iterator[tuple[NDArray[np.float32], Placement]]:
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
                values = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.float32)
                yield values.reshape(1, 3, SIZE, SIZE), placement_of(buffer)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        detector = cv2.dnn.readNetFromONNX(sys.argv[2])
        for number, (frame, placement) in enumerate(tensors(sys.argv[1])):
            for kind, score, box in detect(detector, frame):
                print(f"frame {number}: class {kind}, score {score:.2f}, {placement.to_source(box)}")
    except (RuntimeError, cv2.error) as error:
        sys.exit(f"Error: {error}")
