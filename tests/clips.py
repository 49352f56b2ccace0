#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends clips of every kind through clcscscale with no property set. ffmpeg makes them, and zscale says what is right.
The pictures are the same on every back end, so the suite sets CLCSC_TEST_WITHOUT_DEVICE and compiles nothing.
"""

import os
import subprocess
import unittest

import gi
import numpy as np
from support.programs import InScratchFolder, tag_rotation

gi.require_version("Gst", "1.0")
from gi.repository import Gst

WITHOUT_DEVICE = "CLCSC_TEST_WITHOUT_DEVICE" in os.environ
if WITHOUT_DEVICE:
    os.environ |= {"OCL_ICD_VENDORS": os.devnull, "OCL_ICD_FILENAMES": ""}

# The stored picture's R'G'B', as flat patches. No turn or flip leaves it the same.
PATCHES = np.array(
    [
        [(0, 0, 0), (0.78, 0.24, 0.2), (0.45, 0.6, 0.5), (0.58, 0.58, 0.58)],
        [(0.3, 0.35, 0.6), (0.25, 0.25, 0.25), (0.7, 0.65, 0.4), (1, 1, 1)],
    ]
)

BT2020 = "color_primaries=bt2020:colorspace=bt2020nc:color_trc="
HDR10 = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(40000000,50):max-cll=2000,400"
TO_BT709 = "zscale=p=709:agamma=0,format=gbrpf32le"
SIZE = "height=480,pixel-aspect-ratio=1/1"


def pq(light):
    power = (light / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def light_of(signal):
    power = signal ** (32 / 2523)
    return 10000 * (np.maximum(power - 3424 / 4096, 0) / (2413 / 128 - 2392 / 128 * power)) ** (16384 / 2610)


def tone_map(light, peak):
    """From cd/m2 to SDR, by the curve of docs/hdr.md, which ffmpeg has only with a GPU."""
    light = np.maximum(light, 0)
    largest = np.maximum(light.max(axis=-1, keepdims=True), 1e-6)
    e, top = np.minimum(pq(largest) / pq(peak), 1), pq(203) / pq(peak)
    knee = 2 * top - 1
    t = (e - knee) / (1 - knee)
    spline = (2 * t**3 - 3 * t**2 + 1) * knee + (t**3 - 2 * t**2 + t) * (1 - knee) + (3 * t**2 - 2 * t**3) * top
    return np.minimum(light * light_of(np.where(e < knee, e, spline) * pq(peak)) / largest / 203, 1) ** (1 / 2.4)


def patches_of(picture):
    """The mean of the middle of each patch."""
    rows, columns = (2, 4) if picture.shape[1] > picture.shape[0] else (4, 2)
    cells = [np.array_split(band, columns, axis=1) for band in np.array_split(picture, rows)]
    return np.array([[cell[32:-32, 32:-32].mean(axis=(0, 1)) for cell in band] for band in cells])


class Clips(InScratchFolder):
    def ffmpeg(self, options, given=None, program="ffmpeg"):
        command = [program, "-v", "error", *options.split()]
        return subprocess.run(command, cwd=self.folder, input=given or b"", stdout=subprocess.PIPE, check=True).stdout

    def make_clip(self, labels, size=(1280, 720), deep=False, matrix="709", more=""):
        """`labels` are for ffmpeg's filter setparams."""
        planes = PATCHES.astype("f4").repeat(size[1] // 2, 0).repeat(size[0] // 4, 1).transpose(2, 0, 1)[[1, 2, 0]]
        encoder = f"libx265 -x265-params log-level=0:qp=4:{more}" if deep else f"libx264 -qp 1 {more}"
        self.ffmpeg(
            f"-f rawvideo -pix_fmt gbrpf32le -s {size[0]}x{size[1]} -i - -vf zscale=m={matrix}:r=tv,"
            f"format=yuv420p{'10le' * deep},setparams={labels} -preset ultrafast -c:v {encoder.rstrip(':')} clip.mov",
            planes.tobytes(),
        )

    def read(self, name, conversion="null"):
        """The first frame, upright, as R'G'B' from 0 to 1 or as whatever zscale's `conversion` makes of it."""
        filters = f"-i {name} -frames 1 -vf {conversion},zscale,format=gbrpf32le"
        width, height = map(int, self.ffmpeg(f"{filters} -pix_fmt gray -c:v pgm -f image2pipe -").split()[1:3])
        planes = np.frombuffer(self.ffmpeg(f"{filters} -f rawvideo -"), "<f4").reshape(3, height, width)
        return planes[[2, 0, 1]].transpose(1, 2, 0).astype(float)

    def play(self, description):
        """Returns the sample that an appsink got first, if there is one."""
        pipeline = Gst.parse_launch(description)
        self.addCleanup(pipeline.set_state, Gst.State.NULL)
        pipeline.set_state(Gst.State.PLAYING)
        kinds = Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING
        while (message := pipeline.get_bus().timed_pop_filtered(200 * Gst.SECOND, kinds)).type != Gst.MessageType.EOS:
            self.assertEqual(message.type, Gst.MessageType.WARNING, message.get_structure().to_string())
            text = message.parse_warning()[0].message
            self.assertTrue(WITHOUT_DEVICE and "no OpenCL device" in text, text)
        sink = pipeline.get_by_name("frames")
        sample = sink and sink.emit("pull-sample")
        pipeline.set_state(Gst.State.NULL)
        return sample

    def convert(self, ending):
        return self.play(f"filesrc location={self.folder}/clip.mov ! decodebin ! clcscscale ! video/x-raw,{ending}")

    def expect(self, wanted, width, rgb_width, player="null"):
        """RGB is held to the bound. The others are rounded as YUV and compressed, which moves R, G and B further."""
        save = f"filesink location={self.folder}/out"
        self.convert(f"format=I420,{SIZE} ! x264enc ! mp4mux ! {save}.mp4")
        self.convert(f"format=I420,{SIZE} ! jpegenc ! {save}.jpg")
        self.convert(f"{SIZE} ! pngenc ! {save}.png")
        buffer = self.convert(f"format=BGR,{SIZE} ! appsink name=frames sync=false wait-on-eos=false").get_buffer()
        rows = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8).reshape(480, -1)
        self.assertEqual(rows.shape[1], (3 * rgb_width + 3) // 4 * 4)

        for name, picture, picture_width, bound in (
            ("H.264", self.read("out.mp4", player), width, 3),
            ("JPEG", self.read("out.jpg"), width, 3),
            ("PNG", self.read("out.png"), rgb_width, 1),
            ("BGR", rows[:, : 3 * rgb_width].reshape(480, -1, 3)[..., ::-1] / 255, rgb_width, 1),
        ):
            with self.subTest(name):
                self.assertEqual(picture.shape, (480, picture_width, 3))
                got = np.clip(patches_of(picture), 0, 1)
                np.testing.assert_allclose(255 * got, 255 * np.clip(wanted, 0, 1), rtol=0, atol=bound)
                # A border would blacken the white patch, which reaches two of the edges.
                self.assertGreater(max(picture[y, x].min() for y in (0, -1) for x in (0, -1)), 0.8)
        labels = self.ffmpeg("-show_streams out.mp4", program="ffprobe").decode()
        self.assertNotRegex(labels, "smpte2084|arib-std-b67|bt2020|rotation|Mastering")

    def light(self):
        """The clip's patches in cd/m2, with BT.709's primaries."""
        return 1000 * patches_of(self.read("clip.mov", "zscale=t=linear:p=709:agamma=0:npl=1000,format=gbrpf32le"))

    def test_hlg_with_a_turn(self):
        self.make_clip(BT2020 + "arib-std-b67", deep=True, matrix="2020_ncl")
        tag_rotation(self.folder / "clip.mov", 0, 1)
        wanted = tone_map(self.light(), 1000)
        self.assertEqual(wanted.shape, (4, 2, 3))
        self.expect(wanted, 270, 270)

    def test_hdr10(self):
        self.make_clip(BT2020 + "smpte2084", deep=True, matrix="2020_ncl", more=HDR10)
        self.expect(tone_map(self.light(), 2000), 854, 853)

    def test_bt2020_sdr(self):
        self.make_clip(BT2020 + "bt2020-10", deep=True, matrix="2020_ncl")
        self.expect(patches_of(self.read("clip.mov", TO_BT709)), 854, 853)

    def test_display_p3(self):
        self.make_clip("color_primaries=smpte432:colorspace=bt709:color_trc=iec61966-2-1")
        # From 8 bits of YUV to 8 bits of YUV the gamut stays, and the player converts it as the file's labels say.
        self.expect(patches_of(self.read("clip.mov", TO_BT709)), 854, 853, player=TO_BT709)

    def test_anamorphic(self):
        labels = "color_primaries=bt470bg:colorspace=bt470bg:color_trc=bt709"
        self.make_clip(labels, (720, 576), matrix="470bg", more="-aspect 16:9")
        self.expect(patches_of(self.read("clip.mov")), 854, 853)

    def test_untagged(self):
        self.make_clip("colorspace=unknown:range=unknown")
        self.expect(patches_of(self.read("clip.mov", "setparams=colorspace=bt709")), 854, 853)

    def test_bt2020_bars_are_within_one_code_of_zscale(self):
        bars = "videotestsrc num-buffers=1 pattern=smpte75 ! video/x-raw,format=Y444,width=64,height=8,colorimetry=bt2020"
        self.play(f"{bars} ! filesink location={self.folder}/bars.yuv")
        self.play(f"{bars} ! clcsc ! video/x-raw,colorimetry=bt709 ! filesink location={self.folder}/out.yuv")
        conversion = "zscale=min=2020_ncl:pin=2020:tin=2020_12:rin=tv:m=709:p=709:t=709:r=tv:agamma=0"
        wanted = self.ffmpeg(f"-f rawvideo -pix_fmt yuv444p -s 64x8 -i bars.yuv -vf {conversion} -f rawvideo -")
        np.testing.assert_allclose(list((self.folder / "out.yuv").read_bytes()), list(wanted), rtol=0, atol=1)


Gst.init([])
unittest.main()
