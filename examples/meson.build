# SPDX-License-Identifier: LGPL-2.1-or-later
examples_build_dir = meson.current_build_dir()
examples = []
foreach name : ['convert-video', 'own-frames', 'screen-streamer']
  examples += executable(name, name + '.c', dependencies: gst_video)
endforeach
