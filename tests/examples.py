#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the examples as a user would.   usage: examples.py BUILT_EXAMPLES_DIR"""

import contextlib
import re
import signal
import socket
import sys
import time
import unittest
from pathlib import Path

from support.detector import save_detector
from support.programs import PURPLE, PURPLE_SOURCE, InScratchFolder, is_near, purple_screen, run, running, tag_rotation

BUILT = Path(sys.argv.pop(1))
SOURCES = Path(__file__).resolve().parent.parent / "examples"


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


class Examples(InScratchFolder):
    def make_clip(self):
        path = str(self.folder / "a clip.mp4")
        text = f"{PURPLE_SOURCE} num-buffers=5 ! video/x-raw,format=I420,width=1280,height=720 ! x264enc ! mp4mux"
        self.assertEqual(run("gst-launch-1.0", *text.split(), "!", "filesink", f"location={path}").returncode, 0)
        return path

    def check_stream(self, display, width, colour):
        port = free_port()
        sink = f"video/x-raw,format=RGB ! multifilesink max-files=3 location={self.folder}/%06d.rgb".split()
        with running(SOURCES / "screen-receiver", port, *sink) as receiver:
            with running(BUILT / "screen-streamer", "127.0.0.1", port, DISPLAY=display) as streamer:
                self.await_colour(3 * (20 * width + 20), colour)
                time.sleep(1.2)
                streamer.send_signal(signal.SIGINT)
                output = streamer.communicate(timeout=20)[0]
            receiver.terminate()
            self.assertNotIn("warning", (output + receiver.communicate(timeout=20)[0]).lower())
        self.assertEqual(streamer.returncode, 0)
        self.assertRegex(output, r"(?s)Converting with opencl: \S.*[1-9]\d* frames/s.*Stopped")

    def await_colour(self, offset, colour):
        pixel, deadline = b"", time.monotonic() + 60
        while not is_near(pixel, colour):
            self.assertLess(time.monotonic(), deadline, f"the last pixel to arrive was {tuple(pixel)}")
            time.sleep(0.1)
            with contextlib.suppress(FileNotFoundError, IndexError):
                pixel = sorted(self.folder.glob("*.rgb"))[-2].read_bytes()[offset : offset + 3]

    def test_the_screen_arrives_in_its_colours(self):
        with purple_screen() as display:
            self.check_stream(display, 640, PURPLE)

    def test_without_a_display_a_pattern_arrives(self):
        self.check_stream("", 1280, (255, 255, 255))

    def test_own_frames_are_not_copied(self):
        for profile, route in (("discrete", "pooled"), ("", "(pooled|in-place)")):
            result = run(BUILT / "own-frames", GST_CLCSC_PROFILE=profile)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertRegex(result.stdout, rf"frames-{route}=\(guint64\)120")
            self.assertIn("frames-copied=(guint64)0", result.stdout)

    def make_detector(self):
        save_detector(self.folder / "white.onnx")
        return self.folder / "white.onnx"

    def print_for_each_tensor(self, path, expression):
        """Returns the lines. The expression has the example's own functions, and the `tensor` that they make."""
        script = f"from inference_frames import *\nfor tensor, _ in tensors({str(path)!r}): print({expression})"
        result = run(sys.executable, "-B", "-c", script, folder=SOURCES)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.splitlines()

    def test_inference_frames_are_letterboxed(self):
        pixels = "[np.rint(255 * tensor[0, :, i, i]).astype(int) for i in (0, 320)]"
        lines = self.print_for_each_tensor(self.make_clip(), f"tensor.shape, 'corner', *{pixels}")
        self.assertEqual(len(lines), 5)
        self.assertIn("(1, 3, 640, 640) corner [114 114 114]", lines[-1])
        self.assertTrue(is_near([int(n) for n in re.findall(r"\d+", lines[-1])[-3:]], PURPLE), lines[-1])

    def test_a_detector_finds_nothing_in_the_borders(self):
        result = run(SOURCES / "inference_frames.py", self.make_clip(), self.make_detector())
        self.assertEqual((result.returncode, result.stdout), (0, ""), result.stderr)

    def test_a_detectors_box_lands_on_its_object_in_a_turned_and_letterboxed_clip(self):
        white = (200, 100, 400, 160)  # in the stored 1280x720 frame
        for cosine, sine, upright in (
            (1, 0, (100, 190, 200, 80)),
            (0, 1, (370, 100, 80, 200)),
            (-1, 0, (340, 370, 200, 80)),
            (0, -1, (190, 340, 80, 200)),
        ):
            path = self.folder / f"{cosine}{sine}.mp4"
            text = (
                "videotestsrc pattern=white num-buffers=2 ! video/x-raw,format=I420,width=400,height=160"
                " ! videobox left=-200 top=-100 right=-680 bottom=-460 ! x264enc ! mp4mux ! filesink"
            )
            self.assertEqual(run("gst-launch-1.0", *text.split(), f"location={path}").returncode, 0)
            tag_rotation(path, cosine, sine)
            result = run(SOURCES / "inference_frames.py", path, self.make_detector(), GST_DEBUG="clcsc:4")
            self.assertEqual("\n  turn " in result.stderr, cosine != 1, result.stderr)
            self.assertIn("640x360 at 0,140" if sine == 0 else "360x640 at 140,0", result.stderr)
            self.assertIn("frame 1: class 0, score 1.00", result.stdout)
            numbers = [int(n) for n in re.findall(r"=(\d+)", result.stdout)]
            self.assertEqual(len(numbers), 8, result.stdout)
            for got, wanted in zip(numbers, white + white):
                self.assertAlmostEqual(got, wanted, delta=2, msg=result.stdout)

            # A wrong turn that the meta reports faithfully would map back too.
            model = f"cv2.dnn.readNetFromONNX({str(self.make_detector())!r})"
            box = self.print_for_each_tensor(path, f"*next(detect({model}, tensor))[2]")[-1]
            for got, wanted in zip(box.split(), upright, strict=True):
                self.assertAlmostEqual(float(got), wanted, delta=4, msg=box)

    def test_a_video_is_converted_to_a_picture(self):
        for video, frames in (([], 1000), ([self.make_clip()], 5)):
            picture = self.folder / f"{frames}.png"
            result = run(BUILT / "convert-video", picture, *video)
            self.assertRegex(result.stdout, rf"Device: .+ \(opencl\)\nSpeed: \d+ frames/s over {frames} ", result.stderr)
            routes = re.findall(r"^Frames: (\d+) (?:converted|transferred|copied) ", result.stdout, re.MULTILINE)
            self.assertEqual(sum(map(int, routes)), frames, result.stdout)
            self.assertTrue(picture.read_bytes().startswith(b"\x89PNG"))

    def test_a_missing_video_is_an_error(self):
        missing = self.folder / "missing.mp4"
        converting = [BUILT / "convert-video", self.folder / "out.png", missing]
        for command in (converting, [SOURCES / "inference_frames.py", missing, self.make_detector()]):
            result = run(*command)
            self.assertEqual(result.returncode, 1)
            self.assertIn("not found", result.stderr)

    def test_the_launch_line_in_each_elements_documentation_runs(self):
        sources = "".join(path.read_text() for path in (SOURCES.parent / "gst/element").glob("*.c"))
        lines = re.findall(r"^ \* (gst-launch-1.0 videotestsrc)(.*)", sources, re.MULTILINE)
        self.assertEqual(len(lines), 4)
        for start, rest in lines:
            result = run(*start.split(), "num-buffers=2", *rest.split())
            self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_benchmark_runs_and_checks_its_frames(self):
        options = ["--only=1920x1080 BGRx to NV12$", "--rounds=1", "--seconds=0.1", f"--output={self.folder}"]
        result = run(BUILT.parent / "benchmark/clcsc-benchmark", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex((self.folder / "benchmark.csv").read_text(), r"BGRx to NV12,clcsc,[1-9]")
        self.assertIn("libyuv", (self.folder / "benchmark.svg").read_text())

    def test_the_benchmark_measures_the_fallback_and_the_gaps(self):
        program = BUILT.parent / "benchmark/clcsc-benchmark"
        options = ["--rounds=1", "--seconds=0.1", f"--output={self.folder}"]
        result = run(program, "--fallback", "--pairs=2", *options)
        self.assertRegex(result.stdout, r"videoconvert, clcsc is [0-9.]+x", result.stderr)
        result = run(program, "--only=NV12 live at 60 with empty caches$", *options)
        self.assertRegex(result.stdout, r"empty caches( \| [1-9][0-9]*){4} \|", result.stderr)


unittest.main()
