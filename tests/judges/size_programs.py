"""Seeded ONNX models that compute bounds, pads, targets and scales from the length of a signal."""

import random

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def signal(length):
    return np.sin(np.arange(2 * length, dtype=np.float32) + 1).reshape(1, 2, length)


class Builder:
    def __init__(self, dice):
        self.dice = dice
        self.nodes, self.constants = [], []
        self.x = "x"

    def constant(self, values, dtype=np.int64):
        self.constants.append(numpy_helper.from_array(np.array(values, dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, op_type, *inputs, outputs=1, **attributes):
        """An input that is a number becomes a constant vector of one element."""
        names = [self.constant([value]) if isinstance(value, int) else value for value in inputs]
        results = [f"v{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(op_type, names, results, **attributes))
        return results[0] if outputs == 1 else results

    def vector(self, *sizes):
        return self.node("Concat", *sizes, axis=0)

    def length(self, value):
        return self.node("Gather", self.node("Shape", value), 2)

    def condition(self, depth):
        comparison = self.dice.choice(["Less", "Greater", "Equal", "LessOrEqual"])
        result = self.node(comparison, self.size(depth), self.dice.randint(-2, 18))
        if self.dice.random() < 0.2:
            return self.node(self.dice.choice(["And", "Or", "Xor"]), self.node("Not", result), self.condition(0))
        return result

    def size(self, depth=2):
        kind = self.dice.randint(0, 2 if depth == 0 else 12)
        if kind == 0:
            return self.constant([self.dice.randint(-10, 10)])
        if kind <= 2:
            return self.length(self.x if kind == 1 else "x")
        inner, divisor = self.size(depth - 1), self.dice.choice([2, 3, 4, -3])
        choices = {
            3: lambda: self.node(self.dice.choice(["Sub", "Min", "Max"]), inner, self.size(depth - 1)),
            4: lambda: self.node("Div", inner, divisor),
            5: lambda: self.node("Mod", inner, divisor, fmod=self.dice.randint(0, 1)),
            6: lambda: self.node(self.dice.choice(["Neg", "Abs", "Sign"]), inner),
            7: lambda: self.node("Where", self.condition(depth - 1), inner, self.size(depth - 1)),
            8: lambda: self.node("Where", self.condition(depth - 1), self.dice.randint(-1, 2), inner),
            9: lambda: self.node("Mul", inner, self.node("Cast", self.condition(0), to=TensorProto.INT64)),
        }
        return choices.get(kind, lambda: self.node("Add", inner, self.dice.randint(-20, 20)))()

    def step(self):
        dice, node, size, x = self.dice, self.node, self.size, self.x
        mode = dice.choice(["constant", "constant", "reflect", "edge"])
        scales = self.constant([1, 1, dice.choice([0.5, 0.75, 1.125, 1.25, 1.5, 2])], np.float32)
        kernel, stride = dice.randint(1, 4), dice.randint(1, 3)

        def amount():
            # ONNX Runtime reads out of bounds if a Pad crops or reflects more than there is, or both crops and copies.
            least = node("Div", self.length(x), -3) if mode == "constant" else 0
            wanted = node("Min", size(), node("Sub", self.length(x), 1)) if mode == "reflect" else size()
            return node("Max", wanted, least)

        def reshaped():
            folded = node("Reshape", x, self.vector(1, 2, size(), -1))
            return node("Reshape", node("Transpose", folded, perm=[0, 1, 3, 2]), self.vector(1, 2, -1))

        def second_piece():
            # ONNX Runtime does not refuse a piece of negative size.
            cut = node("Min", node("Abs", size()), self.length(x))
            return node("Split", x, self.vector(cut, node("Sub", self.length(x), cut)), axis=2, outputs=2)[1]

        def ramp():
            bounds = [node("Squeeze", bound, 0) for bound in (size(), size(), dice.choice([1, 2, -1]))]
            values = node("Cast", node("Range", *bounds), to=TensorProto.FLOAT)
            return node("Concat", x, node("Expand", values, self.vector(1, 2, 1)), axis=2)

        steps = [
            lambda: node("Slice", x, size(), size(), 2, dice.choice([1, 1, 2, -1, -2])),
            lambda: node("Slice", x, size(), 2**63 - 1, 2),
            lambda: node("Slice", x, 0, size(), 2),
            lambda: node("Pad", x, self.vector(0, 0, amount(), 0, 0, amount()), mode=mode),
            lambda: node("Pad", x, self.vector(0, 0, 0, 0, 0, amount()), mode=mode),
            reshaped,
            ramp,
            lambda: node("Resize", x, "", scales, mode=dice.choice(["nearest", "linear"])),
            lambda: node("Resize", x, "", "", self.vector(1, 2, size()), mode="linear"),
            lambda: node("Tile", x, self.vector(1, 1, node("Mod", size(), 3))),
            lambda: node("Add", x, node("Gather", x, size(), axis=2)),
            lambda: node("Add", x, node("Slice", x, size(), size(), 2)),
            lambda: node("Expand", node("Slice", x, 0, kernel, 2), self.vector(1, 2, size())),
            lambda: node("TopK", x, size(), outputs=2)[0],
            second_piece,
            lambda: node("MaxPool", x, kernel_shape=[max(kernel, stride)], strides=[stride], auto_pad="SAME_UPPER"),
        ]
        self.x = dice.choice(steps)()

    def model(self):
        used = {name for node in self.nodes for name in node.input}
        graph = helper.make_graph(
            self.nodes,
            "sizes",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 2, "n"])],
            [helper.make_tensor_value_info(self.x, TensorProto.FLOAT, [None] * 3)],
            [constant for constant in self.constants if constant.name in used],
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def random_model(seed, runs) -> tuple[onnx.ModelProto, int]:
    """A model, and a length at which `runs(model, length)` says that it works."""
    dice = random.Random(seed)
    length, builder = dice.choice([2, 5, 14, 16, 24, 33]), Builder(dice)
    for _ in range(dice.randint(1, 3)):
        nodes, x = list(builder.nodes), builder.x
        builder.step()
        while not runs(builder.model(), length):
            builder.nodes, builder.x = list(nodes), x
            builder.step()
    return builder.model(), length
