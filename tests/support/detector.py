# SPDX-License-Identifier: LGPL-2.1-or-later
"""A small ONNX model with a YOLO's input and output. Its one candidate is the box around all that is nearly white."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

SIZE = 640


def save_detector(path):
    x, y = np.meshgrid(np.arange(SIZE), np.arange(SIZE))
    centre = [[0.5, -0.5, 0, 0, 0], [0, 0, 0.5, -0.5, 0]]
    size, score = [[1, 1, 0, 0, 0], [0, 0, 1, 1, 0]], [[0, 0, 0, 0, 1]]
    constants = {
        # Five copies of a mask, which is 1 where R + G + B is above 2.4.
        "sum": np.full((5, 3, 1, 1), 100),
        "threshold": np.full(5, -240),
        # Their largest values under the mask are: right, SIZE - left, bottom, SIZE - top, and whether there is any.
        "ramps": np.stack([x + 1, SIZE - x, y + 1, SIZE - y, np.ones_like(x)])[None],
        "to_box": np.reshape(centre + size + score, (5, 5, 1, 1)),
        "offsets": np.array([SIZE / 2, SIZE / 2, -SIZE, -SIZE, 0]),
    }
    nodes = [
        helper.make_node("Conv", ["images", "sum", "threshold"], ["whiteness"], kernel_shape=[1, 1]),
        helper.make_node("Sigmoid", ["whiteness"], ["mask"]),
        helper.make_node("Mul", ["mask", "ramps"], ["marked"]),
        helper.make_node("GlobalMaxPool", ["marked"], ["edges"]),
        helper.make_node("Conv", ["edges", "to_box", "offsets"], ["box"], kernel_shape=[1, 1]),
        helper.make_node("Reshape", ["box", "shape"], ["output"]),
    ]
    values = [numpy_helper.from_array(array.astype(np.float32), name) for name, array in constants.items()]
    graph = helper.make_graph(
        nodes,
        "white",
        [helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, [1, 3, SIZE, SIZE])],
        [helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, [1, 5, 1])],
        values + [numpy_helper.from_array(np.array([1, 5, 1]), "shape")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)]), str(path))
