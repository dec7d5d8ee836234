"""The ways in which PyTorch writes a net."""

import copy
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from onnxscript import opset18 as op
from onnxscript.function_libs.torch_lib.tensor_typing import TTensor
from torch import nn


@dataclass(frozen=True)
class Way:
    dynamo: bool
    fixed_batch: int | None = None
    options: dict = field(default_factory=dict)

    @property
    def folds(self):
        return self.options.get("do_constant_folding", True) and self.options.get("optimize", True)


# Below opset 17, norms and GELU are written in pieces.
UNFOLDED = {"opset_version": 14, "do_constant_folding": False, "training": torch.onnx.TrainingMode.PRESERVE}
WAYS = {
    "torchscript": Way(dynamo=False),
    "torchscript-unfolded-batch1": Way(dynamo=False, fixed_batch=1, options=UNFOLDED),
    "torchscript-batch2": Way(dynamo=False, fixed_batch=2),
    "dynamo": Way(dynamo=True),
    "dynamo-unfolded": Way(dynamo=True, options={"optimize": False}),
    "dynamo-batch1": Way(dynamo=True, fixed_batch=1),
}


def prepared(net, fresh_norms):
    """The net in eval mode, with statistics that suit its weights.

    Weights that start as equal ones or zeros stay so with `fresh_norms`, and the exporter then merges them.
    """
    torch.manual_seed(0)
    model = net.model()
    with torch.no_grad():
        for parameter in model.parameters():
            spread = parameter.std(correction=0)
            parameter += 0.1 * (spread if spread > 0 or fresh_norms else 1) * torch.randn_like(parameter)
        for module in model.modules():
            if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                module.momentum = 1.0
        model(net.sample(16))
    return model.eval()


def unbind(self: TTensor, dim: int = 0) -> Sequence[TTensor]:
    """ONNX Script's own fails on an axis of size 1, such as that of a one-layer LSTM's states."""
    return [op.Gather(self, op.Constant(value_int=index), axis=dim) for index in range(self.shape[dim])]


def export(model, sample, way, path):
    options = {"input_names": ["input"], "output_names": ["output"], "dynamo": way.dynamo, **way.options}
    if way.dynamo:
        options |= {"verbose": False, "dynamic_shapes": None if way.fixed_batch else ({0: "batch"},)}
        if any(isinstance(module, nn.LSTM) for module in model.modules()):
            options["custom_translation_table"] = {torch.ops.aten.unbind.int: unbind}
    elif not way.fixed_batch:
        options["dynamic_axes"] = {"input": {0: "batch"}, "output": {0: "batch"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(copy.deepcopy(model), (sample,), path, **options)
