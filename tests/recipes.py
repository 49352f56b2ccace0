#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the commands of docs/recipes.md as they stand there. ffmpeg makes their input and judges their output."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from support.programs import PURPLE, PURPLE_SOURCE, InScratchFolder, is_near, purple_screen, run, screen, tag_rotation

PAGE = (Path(__file__).resolve().parent.parent / "docs/recipes.md").read_text()
RECIPES = {part.split("\n")[0]: re.findall(r"```\w+\n(.*?)```", part, re.DOTALL) for part in PAGE.split("\n## ")[1:]}

# What GST_DEBUG=clcsc:4 says once the device has converted a frame. A live stream may end before that.
DEVICE_CONVERTED = "memory route"
DEVICE_CHOSEN = "backend=(string)opencl"
# These sinks take only RGB, or make no sound, whatever else the machine has.
PLAIN_SINKS = "ximagesink:MAX,fakeaudiosink:MAX,glimagesink:NONE,xvimagesink:NONE"


def recipe(title):
    """Marks the test of a recipe, which is given its commands."""

    def mark(test):
        commands = RECIPES.pop(title)
        return lambda self: test(self, *commands)

    return mark


class Recipes(InScratchFolder):
    def follow(self, command, proof=DEVICE_CONVERTED, interpreter="bash", **settings):
        settings |= {"GST_DEBUG": "clcsc:4", "GST_DEBUG_NO_COLOR": "1", "GST_PLUGIN_FEATURE_RANK": PLAIN_SINKS}
        result = run(interpreter, "-c", command, folder=self.folder, **settings)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("ERROR", result.stdout + result.stderr)
        self.assertIn(proof, result.stderr)
        return result

    def ffmpeg(self, options, program="ffmpeg"):
        command = [program, "-v", "error", *options.split()]
        return subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout

    def streams_of(self, name):
        return json.loads(self.ffmpeg(f"-show_streams -of json {name}", "ffprobe"))["streams"]

    def last_pixel(self, name, x, y):
        return tuple(self.ffmpeg(f"-i {name} -vf format=rgb24,crop=1:1:{x}:{y} -f rawvideo -")[-3:])

    def make_clip(self):
        colour = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709"
        self.ffmpeg(f"-f lavfi -i color=0xbf00bf:960x720,format=rgb24 -frames 8 {colour} -c:v libx264 clip.mp4")

    def make_phone_clip(self):
        """HLG with sound. Its left half is grey at 75%, which is 203 cd/m2, and is the top once it is upright."""
        picture = "color=size=320x180,format=yuv420p10le,geq=64+657*lt(X\\,160):512:512"
        # Newer versions of ffmpeg believe the frames, not the encoder's options.
        colour = "-vf setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc"
        sound = "-f lavfi -i sine"
        self.ffmpeg(f"-f lavfi -i {picture} {sound} -t 0.4 {colour} -c:v libx265 -x265-params log-level=0 phone.mp4")
        tag_rotation(self.folder / "phone.mp4", 0, 1)

    @recipe("A screen to an encoder")
    def test_screen(self, command):
        with purple_screen() as display:
            self.follow(command, DEVICE_CHOSEN, DISPLAY=display)
        (video,) = self.streams_of("screen.mp4")
        self.assertEqual((video["width"], video["nb_frames"], video["color_space"]), (640, "90", "bt709"))
        self.assertTrue(is_near(self.last_pixel("screen.mp4", 20, 20), PURPLE, 5))

    @recipe("A phone clip to SDR H.264")
    def test_phone_clip(self, command):
        self.make_phone_clip()
        self.follow(command)
        video, sound = sorted(self.streams_of("sdr.mp4"), key=lambda stream: stream["codec_type"], reverse=True)
        fields = [video[name] for name in ("codec_name", "width", "height", "pix_fmt", "color_transfer", "nb_frames")]
        self.assertEqual(fields + [sound["codec_name"]], ["h264", 180, 320, "yuv420p", "bt709", "10", "aac"])
        self.assertNotIn("rotation", str(video))
        # The tone curve of docs/hdr.md gives 215. Merely relabelled, the grey would be 191.
        self.assertTrue(is_near(self.last_pixel("sdr.mp4", 90, 80), (215,) * 3), self.last_pixel("sdr.mp4", 90, 80))
        self.assertTrue(is_near(self.last_pixel("sdr.mp4", 90, 240), (0, 0, 0)))

    @recipe("Television to progressive H.264")
    def test_television(self, command):
        """The top field is dark and the bottom one bright, though both get brighter with each frame."""
        fields = "color=size=1920x1080:rate=25,format=yuv420p,geq=40+120*mod(Y\\,2)+20*N:128:128,setfield=tff"
        self.ffmpeg(f"-f lavfi -i {fields} -frames 4 -flags +ildct+ilme -top 1 -c:v mpeg2video -q 1 broadcast.ts")
        self.follow(command)
        (video,) = self.streams_of("720p50.mp4")
        self.assertEqual((video["width"], video["r_frame_rate"], video["field_order"]), (1280, "50/1", "progressive"))
        greys = self.ffmpeg("-i 720p50.mp4 -vf crop=2:2,extractplanes=y -f rawvideo -")[::4]
        self.assertEqual([round(grey / 20) * 20 for grey in greys], [40, 160, 60, 180, 80, 200, 100, 220])

    @recipe("Subtitles burnt in")
    def test_subtitles(self, command):
        self.make_clip()
        (self.folder / "clip.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nA line of text\n")
        self.assertIn("\n  overlays ", self.follow(command).stderr)
        self.assertGreater(max(self.ffmpeg("-i subtitled.mp4 -vf format=gray -frames 1 -f rawvideo -")), 240)
        self.assertTrue(is_near(self.last_pixel("subtitled.mp4", 720, 540), PURPLE, 5))

    @recipe("A ladder of sizes")
    def test_ladder(self, command):
        self.make_clip()
        log = self.follow(command).stderr
        self.assertEqual(log.count(DEVICE_CHOSEN), 3)
        for width, height in ((1280, 720), (854, 480), (640, 360)):
            (video,) = self.streams_of(f"{height}.mp4")
            self.assertEqual((video["width"], video["height"], video["nb_frames"]), (width, height, "8"))
            self.assertTrue(is_near(self.last_pixel(f"{height}.mp4", 10, 10), (0, 0, 0)))
            self.assertTrue(is_near(self.last_pixel(f"{height}.mp4", width // 2, 10), PURPLE, 5))

    @recipe("From NVIDIA's decoder to its encoder")
    def test_cuda_transcode(self, command):
        """The stand-in for CUDA's driver lets GStreamer allocate that memory, and other elements play the codecs."""
        self.make_clip()
        command = command.replace("nvh264dec", "avdec_h264 ! clcsc ! 'video/x-raw(memory:CUDAMemory)'")
        command = command.replace("nvh264enc", "clcsc ! x264enc")
        result = self.follow(command, may_warn=True, LD_PRELOAD=os.environ["CLCSC_CUDA_DRIVER"])
        warnings = re.findall(r"WARNING: .*?: (.*?):", result.stdout + result.stderr)
        self.assertEqual(warnings, 3 * ["CUDA memory cannot be imported"])
        (video,) = self.streams_of("480.mp4")
        self.assertEqual((video["width"], video["height"], video["nb_frames"]), (640, 480, "8"))
        self.assertTrue(is_near(self.last_pixel("480.mp4", 320, 240), PURPLE, 5))

    @recipe("A camera to a detector")
    def test_camera(self, command):
        self.follow(command.replace("v4l2src", PURPLE_SOURCE))
        values, plane = memoryview((self.folder / "tensors.bin").read_bytes()).cast("f"), 640 * 640
        self.assertEqual(len(values), 30 * 3 * plane)
        self.assertTrue(is_near([255 * v for v in values[79 * 640 : 3 * plane : plane]], (114, 114, 114), 0.001))
        self.assertTrue(is_near([255 * v for v in values[80 * 640 : 3 * plane : plane]], PURPLE))

    @recipe("A raw camera to an encoder")
    def test_raw_camera(self, command):
        self.follow(command.replace("v4l2src", "videotestsrc pattern=solid-color foreground-color=0xff505050"))
        wanted = [255 * (gain * (0x50 - 16) / (255 - 16)) ** (1 / 2.4) for gain in (1.9, 1, 1.6)]
        self.assertTrue(is_near(self.last_pixel("camera.mp4", 20, 20), wanted), self.last_pixel("camera.mp4", 20, 20))

    @recipe("Log footage through a LUT")
    def test_lut(self, command):
        """This one exchanges red and green."""
        self.make_clip()
        entries = (f"{g} {r} {b}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1))
        (self.folder / "log-to-709.cube").write_text("LUT_3D_SIZE 2\n" + "".join(entries))
        self.follow(command)
        self.assertTrue(is_near(self.last_pixel("graded.mp4", 20, 20), (0, 191, 191), 5))

    @recipe("OpenCV")
    def test_opencv(self, program):
        self.make_clip()
        # OpenCV warns that it cannot query such a pipeline's position, whichever element converts.
        lines = self.follow(program, interpreter="/usr/bin/python3", OPENCV_LOG_LEVEL="ERROR").stdout.splitlines()
        frames = [[int(number) for number in re.findall(r"\d+", line)] for line in lines if line.startswith("(")]
        self.assertEqual([frame[:3] for frame in frames], [[720, 960, 3]] * 8)
        self.assertTrue(is_near(frames[-1][3:], PURPLE), frames)

    @recipe("playbin")
    def test_playbin(self, command):
        self.make_phone_clip()
        with screen() as display:
            log = self.follow(command, DISPLAY=display).stderr
        self.assertRegex(log, r"(?s)read +I420_10LE 320x180\n  turn .*\n  tone_curve .*\n  write +BGRx")

    @recipe("A program that you cannot edit")
    def test_unedited_program(self, command):
        self.make_phone_clip()
        with screen() as display:
            log = self.follow(command, DISPLAY=display).stderr
        self.assertRegex(log, r"(?s)read +I420_10LE 320x180.*\n  tone_curve .*\n  write +BGRx")

    def test_every_recipe_has_a_test(self):
        self.assertEqual(RECIPES, {})


unittest.main()
