#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Holds demosaicing, LUTs and the colour balance to the programs that users would compare them with."""

import subprocess
import unittest

import numpy as np
from support.programs import InScratchFolder, run

WIDTH, HEIGHT = 256, 192
EXACT = "fallback=false dither=none"


class OnFrames(InScratchFolder):
    def convert(self, frame, format_name, line, dtype=np.uint8):
        """Sends one frame through the elements of `line`, and returns the bytes that come out."""
        (self.folder / "in.raw").write_bytes(frame.tobytes())
        source = f"filesrc location=in.raw ! rawvideoparse format={format_name} width={WIDTH} height={HEIGHT}"
        result = run("gst-launch-1.0", "-q", *f"{source} ! {line} ! filesink location=out.raw".split(), folder=self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return np.fromfile(self.folder / "out.raw", dtype).astype(float)


class Demosaicing(OnFrames):
    def test_it_agrees_with_gstreamer_on_each_pattern_and_has_far_less_error(self):
        """The picture has rings that get finer, under colours that change slowly."""
        y, x = np.mgrid[:HEIGHT, :WIDTH] / WIDTH
        rings = 0.2 * np.cos(150 * (x**2 + y**2))
        picture = np.round(255 * np.dstack([np.ones_like(x), 0.3 + 0.5 * x + rings, 0.7 - 0.5 * x + rings, 0.2 + 0.7 * y + rings]))

        def psnr(pattern, element):
            line = f"rgb2bayer ! video/x-bayer,format={pattern} ! {element} ! video/x-raw,format=ARGB"
            got = self.convert(picture.astype(np.uint8), "argb", line).reshape(picture.shape)
            return 10 * np.log10(255**2 / np.mean((got - picture)[2:-2, 2:-2, 1:] ** 2))

        for pattern in ("bggr", "grbg", "gbrg", "rggb"):
            theirs = psnr(pattern, "bayer2rgb")
            self.assertGreater(theirs, 25)
            self.assertGreater(psnr(pattern, f"clcscbayer {EXACT}"), theirs + 6, pattern)


class Luts(OnFrames):
    def check(self, header, entries, their_filter):
        """The entries are noise, so that any other way to interpolate would show. ffmpeg truncates, and we round."""
        random = np.random.default_rng(1)
        rows = (" ".join(f"{value:.6f}" for value in entry) for entry in random.uniform(0, 1, (entries, 3)))
        (self.folder / "look.cube").write_text("\n".join([header, *rows]) + "\n")
        frame = random.integers(0, 4096, 3 * WIDTH * HEIGHT).astype("<u2")
        ours = self.convert(frame, "gbr-12le", f"clcsc {EXACT} lut-file=look.cube", "<u2")
        command = f"ffmpeg -v error -f rawvideo -pix_fmt gbrp12le -s {WIDTH}x{HEIGHT} -i in.raw"
        command += f" -vf {their_filter}=look.cube -pix_fmt gbrp12le -f rawvideo -"
        theirs = subprocess.run(command.split(), cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True)
        self.assertLessEqual(np.abs(ours - np.frombuffer(theirs.stdout, "<u2")).max(), 1)

    def test_3d(self):
        self.check("LUT_3D_SIZE 17", 17**3, "lut3d")

    def test_3d_with_a_domain(self):
        self.check("LUT_3D_SIZE 4\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.5 1 2", 4**3, "lut3d")

    def test_1d(self):
        self.check("LUT_1D_SIZE 40", 40, "lut1d")

    def test_1d_with_a_range(self):
        self.check("LUT_1D_SIZE 40\nLUT_1D_INPUT_RANGE 0 1.25", 40, "lut1d")


class Balance(OnFrames):
    def test_it_is_videobalances(self):
        frame = np.random.default_rng(1).integers(0, 256, WIDTH * HEIGHT * 3 // 2).astype(np.uint8)
        for settings in ("brightness=0.21", "contrast=1.37", "hue=0.3", "saturation=0.43", "hue=-0.8 contrast=0.3 brightness=-0.1"):
            ours = self.convert(frame, "i420", f"clcsc {EXACT} {settings}")
            errors = np.abs(ours - self.convert(frame, "i420", f"videobalance {settings}"))
            # Both round to the nearest, and so differ only at a tie.
            self.assertTrue(errors.max() <= 1 and errors.mean() < 0.05, (settings, errors.max(), errors.mean()))


unittest.main()
