#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Real interlaced encodings and real subtitle elements, in front of clcscscale on the device.
ffmpeg makes the clips. Its bwdif judges the deinterlacer, and GStreamer's own blending judges the subtitles.
"""

import itertools
import shlex
import subprocess
import unittest

import numpy as np
from support.programs import InScratchFolder, run

WIDTH, HEIGHT, FIELDS = 352, 288, 24
OURS = "clcscscale fallback=false"
ENCODERS = {"MPEG-2": "mpeg2video -q 2", "H.264": "libx264 -qp 12"}


def scenery(seed, step):
    """For each field, noise with the spectrum of a photograph, which has moved on by `step` pixels."""
    down, across = np.meshgrid(np.fft.fftfreq(HEIGHT), np.fft.fftfreq(WIDTH), indexing="ij")
    frequency = np.hypot(down, across)
    noise = np.fft.fft2(np.random.default_rng(seed).normal(size=frequency.shape))
    spectrum = noise * np.exp(-8 * frequency**2) / (frequency + 0.01)
    shift = np.exp(-2j * np.pi * (step[0] * across + step[1] * down))
    pictures = np.array([np.fft.ifft2(spectrum * shift**field).real for field in range(FIELDS)])
    return np.clip(128 + 35 * pictures / pictures.std(), 16, 235)


def film():
    """A slow pan, with a disc that crosses it quickly and a corner that stands still."""
    field, y, x = np.ogrid[:FIELDS, :HEIGHT, :WIDTH]
    luma = np.where(np.hypot(x - 70 - 9 * field, y - 180) < 60, scenery(1, (9, 0)), scenery(2, (1.3, 0.4)))
    luma = np.where((x < 96) & (y < 96), scenery(3, (0, 0)), luma)
    planes = (luma, luma[:, ::2, ::2] / 2 + 64, 192 - luma[:, 1::2, 1::2] / 2)
    return np.hstack([plane.reshape(FIELDS, -1) for plane in planes]).round().astype(np.uint8)


def as_i420(data):
    return np.frombuffer(data, np.uint8).reshape(-1, HEIGHT * WIDTH * 3 // 2)


def luma_of(frames):
    return frames[:, : HEIGHT * WIDTH].reshape(-1, HEIGHT, WIDTH)


def chroma_of(frames):
    return frames[:, HEIGHT * WIDTH :]


def psnr(got, wanted):
    return 10 * np.log10(255**2 / np.mean((got.astype(float) - wanted) ** 2))


class WithPrograms(InScratchFolder):
    def ffmpeg(self, options, given=b""):
        command = ["ffmpeg", "-v", "error", "-y", *options.split()]
        return subprocess.run(command, cwd=self.folder, input=given, stdout=subprocess.PIPE, check=True).stdout

    def launch(self, description):
        """Returns all the bytes that come out of its end."""
        words = shlex.split(f"gst-launch-1.0 -q {description} ! filesink location=out.raw")
        result = run(*words, folder=self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return (self.folder / "out.raw").read_bytes()


class Deinterlacing(WithPrograms):
    original = film()

    def encode(self, encoder, order):
        top = order == "tff"
        self.ffmpeg(
            f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{HEIGHT} -r 50 -i - -vf interlace=scan={order}:lowpass=off "
            f"-flags +ildct+ilme -top {int(top)} -c:v {encoder} clip.ts",
            self.original.tobytes(),
        )

    def decode(self, properties="", caps=""):
        ending = f"video/x-raw,format=I420,interlace-mode=progressive{caps}"
        return as_i420(self.launch(f"filesrc location=clip.ts ! decodebin ! {OURS} {properties} ! {ending}"))

    def test_each_field_is_as_near_the_original_as_bwdifs(self):
        for (name, encoder), order in itertools.product(ENCODERS.items(), ("tff", "bff")):
            with self.subTest(f"{name}, {order}"):
                self.encode(encoder, order)
                ours = self.decode(caps=",framerate=50/1")
                theirs = as_i420(self.ffmpeg("-i clip.ts -vf bwdif=send_field -f rawvideo -"))
                self.assertEqual((len(ours), len(theirs)), (FIELDS, FIELDS))
                for part in (luma_of, chroma_of):
                    wanted = part(self.original)
                    self.assertGreater(psnr(part(ours), wanted), psnr(part(theirs), wanted) - 0.2)
                # A field's own rows are the decoder's, and so the same in both.
                for field in range(FIELDS):
                    own = slice((field + (order == "bff")) % 2, None, 2)
                    np.testing.assert_array_equal(luma_of(ours)[field, own], luma_of(theirs)[field, own])

                np.testing.assert_array_equal(self.decode(), ours[::2])
                other_order = self.decode(f"fields=all field-order={'bottom' if order == 'tff' else 'top'}-first")
                self.assertLess(psnr(other_order, self.original), psnr(ours, self.original) - 6)


SUBTITLES = "1\n00:00:00,000 --> 00:00:00,500\nTwo lines of text,\nas a film has them.\n"
FRAMES, WITH_TEXT = 5, 1  # at 5 frames/s

# The element, and the film's pad that has its subtitles.
DRAWERS = (
    ("textoverlay", "subtitle_0"),
    ("assrender wait-text=true", "subtitle_1"),
    ("clockoverlay time-format=Live", None),
)


def text_of(picture):
    """The box around all that is not the background."""
    rows, columns = np.nonzero(picture != picture[0, 0])
    return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def frames_with_text(frames):
    return [frame.min() != frame.max() for frame in frames]


class Subtitles(WithPrograms):
    def setUp(self):
        super().setUp()
        (self.folder / "text.srt").write_text(SUBTITLES)
        grey = f"-f lavfi -i color=0x404040:size=640x360:rate=5,format=bgra,trim=end_frame={FRAMES}"
        self.ffmpeg(f"{grey} -i text.srt -map 0 -map 1 -map 1 -c:v ffv1 -c:s:0 srt -c:s:1 ass film.mkv")

    def draw(self, caps, drawer, rest):
        """The subtitles have no queue, since assrender leaves out those of any frame that comes before their caps."""
        element, pad = drawer
        return self.launch(
            f"filesrc location=film.mkv ! matroskademux name=film {f'film.{pad} ! drawer.' if pad else ''} "
            f"film.video_0 ! queue ! avdec_ffv1 ! videoconvertscale dither=none ! video/x-raw,{caps} "
            f"! {element} name=drawer ! {rest}"
        )

    def green_of(self, data, height):
        return np.frombuffer(data, np.uint8)[1::4].reshape(FRAMES, height, -1).astype(int)

    def enlarge(self, drawer, direction="identity", width=1280, height=720):
        rest = f"{OURS} video-direction={direction} ! video/x-raw,format=BGRx,width={width},height={height}"
        return self.green_of(self.draw("format=I420,width=640,height=360", drawer, rest), height)

    def test_text_is_as_sharp_as_if_it_were_drawn_on_the_output(self):
        """Its margins count the input's pixels, so it need not lie in the same place."""
        for drawer in DRAWERS:
            with self.subTest(drawer[0]):
                ours = self.enlarge(drawer)
                theirs = self.green_of(self.draw("format=BGRx,width=1280,height=720", drawer, "video/x-raw"), 720)
                self.assertEqual(frames_with_text(ours), frames_with_text(theirs))
                np.testing.assert_allclose(text_of(ours[WITH_TEXT]), text_of(theirs[WITH_TEXT]), rtol=0, atol=1)

    def test_text_turns_with_the_picture(self):
        for drawer in DRAWERS:
            with self.subTest(drawer[0]):
                upright, turned = self.enlarge(drawer), self.enlarge(drawer, "90l", 720, 1280)
                self.assertEqual(upright.max(), 255)
                np.testing.assert_array_equal(turned, np.rot90(upright, axes=(1, 2)))

    def test_white_text_does_not_dazzle_in_pq(self):
        """BT.2408 puts it at 203 cd/m2, which is 58% of the range. The picture around it stays as it was."""
        pq = "colorimetry=bt2100-pq,width=640,height=360,format="

        def luma_with(drawer):
            data = self.draw(f"{pq}I420_10LE", drawer, f"{OURS} ! video/x-raw,{pq}Y444_10LE")
            return np.frombuffer(data, "<u2").reshape(FRAMES, 3, 360, 640)[WITH_TEXT, 0]

        plain = luma_with(("identity", None))
        for drawer in DRAWERS:
            with self.subTest(drawer[0]):
                luma = luma_with(drawer)
                self.assertAlmostEqual(luma.max(), 64 + 876 * 0.5807, delta=1)
                self.assertGreater(np.mean(luma == plain), 0.95)


unittest.main()
