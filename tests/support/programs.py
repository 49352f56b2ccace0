# SPDX-License-Identifier: LGPL-2.1-or-later
"""For the tests that run whole programs, as a user would."""

import contextlib
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

PURPLE = (191, 0, 191)
PURPLE_SOURCE = "videotestsrc pattern=solid-color foreground-color=0xffbf00bf"


class InScratchFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


def run(*command, folder=None, may_warn=False, **settings):
    """No program may warn, unless that is expected."""
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 120}
    result = subprocess.run(command, cwd=folder, env=os.environ | settings, **options)
    assert may_warn or "warning" not in (result.stdout + result.stderr).lower(), result
    return result


@contextlib.contextmanager
def running(*command, **settings):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | settings, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def screen():
    """Yields the DISPLAY of a new 640x480 screen."""
    with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24") as server:
        yield next(":" + line.strip() for line in server.stdout if line.strip().isdigit())


@contextlib.contextmanager
def purple_screen():
    """The same, whose top left corner soon turns purple."""
    with screen() as display:
        with running("gst-launch-1.0", "-q", *PURPLE_SOURCE.split(), "!", "ximagesink", DISPLAY=display):
            yield display


def tag_rotation(path, cosine, sine):
    """A phone gives the rotation as a matrix in the first track's header, which mp4mux does not write."""
    clip = bytearray(path.read_bytes())
    matrix = (cosine << 16, sine << 16, 0, -sine << 16, cosine << 16)
    struct.pack_into(">5i", clip, clip.index(b"tkhd") + 44, *matrix)
    path.write_bytes(clip)


def is_near(pixel, colour, tolerance=3):
    return len(pixel) == 3 and all(abs(a - b) <= tolerance for a, b in zip(pixel, colour))
