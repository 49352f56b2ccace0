#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Holds clcsctensor to the libraries that models are trained with.

usage: training.py              tests, on a picture of its own
       training.py PICTURE...   prints the differences of docs/tensors.md for those. It needs torchvision
"""

import sys
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from support.programs import run

SIDE = 224
SQUARE = (SIDE, SIDE)
STRETCH = f"width={SIDE} height={SIDE} add-borders=false"
IMAGENET = "mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>"


def tensor_of(picture, properties, dtype=np.float32):
    """The flat tensor for a picture of RGB."""
    height, width, _ = picture.shape
    with tempfile.TemporaryDirectory() as folder:
        np.dstack([picture, picture[..., 0]]).tofile(Path(folder) / "in")
        line = (
            f"gst-launch-1.0 -q filesrc location=in ! rawvideoparse format=rgbx width={width} height={height}"
            f" ! clcsctensor fallback=false {properties} ! filesink location=out"
        )
        result = run(*line.split(), folder=folder)
        assert result.returncode == 0, result.stderr
        return np.fromfile(Path(folder) / "out", dtype)


def differences(picture, properties, wanted):
    """From `wanted`, which has rows of RGB from 0 to 255."""
    return np.abs(255 * tensor_of(picture, f"layout=nhwc {properties}").reshape(wanted.shape) - wanted)


def by_opencv(method):
    return lambda picture: cv2.resize(picture, SQUARE, interpolation=method)


def by_pillow(method):
    return lambda picture: np.asarray(Image.fromarray(picture).resize(SQUARE, method))


def blob(crop):
    return lambda picture: cv2.dnn.blobFromImage(picture, size=SQUARE, crop=crop)[0].transpose(1, 2, 0)


def letterbox(picture):
    """As YOLO's training code does it."""
    height, width, _ = picture.shape
    ratio = 640 / max(width, height)
    small = cv2.resize(picture, (round(width * ratio), round(height * ratio)))
    top, left = (640 - small.shape[0]) // 2, (640 - small.shape[1]) // 2
    sides = (top, 640 - small.shape[0] - top, left, 640 - small.shape[1] - left)
    return cv2.copyMakeBorder(small, *sides, cv2.BORDER_CONSTANT, value=(114, 114, 114))


# The libraries round to 8 bits, and Pillow does so between its two filters as well. It also cuts a filter short at the
# picture's edges, where we repeat the last pixel, so its rows are tested inside those.
MATCHES = [
    ("cv2.resize", by_opencv(cv2.INTER_LINEAR), f"{STRETCH} method=bilinear", 1),
    ("INTER_AREA", by_opencv(cv2.INTER_AREA), f"{STRETCH} method=area", 0.51),
    ("blobFromImage", blob(False), f"{STRETCH} method=bilinear", 1),
    ("letterbox", letterbox, "width=640 height=640 method=bilinear border-color=0xff727272", 1),
    ("Pillow NEAREST", by_pillow(Image.NEAREST), f"{STRETCH} method=nearest-neighbour", 0.01),
    ("Pillow BILINEAR", by_pillow(Image.BILINEAR), STRETCH, 1.01),
    ("Pillow BICUBIC", by_pillow(Image.BICUBIC), f"{STRETCH} method=catrom", 1.2),
    ("Pillow LANCZOS", by_pillow(Image.LANCZOS), f"{STRETCH} method=lanczos envelope=3", 1.3),
]


def noise(width, height):
    """It stays clear of black and white, where Pillow would clip between its filters."""
    return np.random.default_rng(1).integers(40, 216, (height, width, 3), np.uint8)


class Training(unittest.TestCase):
    def test_the_manuals_properties_match(self):
        picture = noise(771, 517)
        for name, library, properties, most in MATCHES:
            with self.subTest(name):
                off = differences(picture, properties, library(picture))
                self.assertLessEqual((off[3:-3, 3:-3] if "Pillow" in name else off).max(), most)

    def test_area_is_opencvs_in_any_reduction(self):
        picture = noise(360, 240)
        for width, height in ((180, 120), (120, 60), (299, 233), (359, 7), (1, 1), (45, 240)):
            wanted = cv2.resize(picture.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA)
            properties = f"width={width} height={height} add-borders=false method=area"
            self.assertLessEqual(differences(picture, properties, wanted).max(), 255 / 4096, (width, height))

    def test_the_normalisation_and_the_order_are_blobfromimages(self):
        picture = noise(37, 21)
        wanted = cv2.dnn.blobFromImage(picture, 1 / 58, mean=(104, 117, 123), swapRB=True)
        got = tensor_of(picture, f"channels=bgr mean=<{104 / 255},{117 / 255},{123 / 255}> std=<{58 / 255}>")
        np.testing.assert_allclose(got.reshape(wanted.shape), wanted, atol=1e-5)

    def test_grey_is_opencvs_and_pillows(self):
        picture = noise(37, 21)
        for wanted in (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.asarray(Image.fromarray(picture).convert("L"))):
            self.assertLessEqual(differences(picture, "channels=gray", wanted).max(), 0.51)

    def test_a_float16_is_the_nearest_to_the_float32(self):
        picture = noise(300, 200)
        for normalisation in (IMAGENET, "mean=<0.5> std=<3000,1e6,-1e-6>"):
            properties = f"width=211 height=157 {normalisation}"
            wanted = np.clip(tensor_of(picture, properties), -65504, 65504).astype(np.float16)
            np.testing.assert_array_equal(tensor_of(picture, f"{properties} data-type=float16", np.float16), wanted)


def measure(paths):
    import torch
    from torchvision.transforms import v2

    def by_torchvision(*steps):
        transform = v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32), *steps])
        return lambda picture: transform(picture).numpy().transpose(1, 2, 0)

    fit = f"width={SIDE} height={SIDE} crop-to-fit=true"
    rows = [row[:3] for row in MATCHES] + [
        ("INTER_CUBIC", by_opencv(cv2.INTER_CUBIC), f"{STRETCH} method=4-tap"),
        ("blobFromImage, crop", blob(True), f"{fit} method=bilinear"),
        ("Resize", by_torchvision(v2.Resize(SQUARE)), STRETCH),
        ("Resize, no antialias", by_torchvision(v2.Resize(SQUARE, antialias=False)), f"{STRETCH} method=bilinear"),
        ("Resize(224), CenterCrop", by_torchvision(v2.Resize(SIDE), v2.CenterCrop(SIDE)), fit),
        ("Resize(256), CenterCrop", by_torchvision(v2.Resize(256), v2.CenterCrop(SIDE)), fit + " {margins}"),
    ]
    pictures = [np.array(Image.open(path).convert("RGB")) for path in paths]
    for name, library, properties in rows:
        off = []
        for picture in pictures:
            margin = min(picture.shape[:2]) // 16
            margins = " ".join(f"crop-{side}={margin}" for side in ("left", "right", "top", "bottom"))
            off.append(differences(picture, properties.format(margins=margins), library(picture)))
        print(f"| {name} | {np.mean(off):.2f} | {np.max(np.array(off)[:, 3:-3, 3:-3]):.2f} | {np.max(off):.2f} |")


if len(sys.argv) > 1:
    measure(sys.argv[1:])
else:
    unittest.main()
