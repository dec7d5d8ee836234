"""A PyTorch net as an exported file has it, so that both can be given the same work."""

import copy
import itertools

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval
from workloads import Workload

BATCH_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)


def folded(model: nn.Module) -> nn.Module:
    """A copy in eval mode, with each batch norm inside the convolution before it and no linear layer's weight tied."""
    model = copy.deepcopy(model).eval()
    for module in list(model.modules()):
        if isinstance(module, nn.Linear):
            module.weight = nn.Parameter(module.weight.detach().clone())
        for (first, conv), (second, norm) in itertools.pairwise(list(module.named_children())):
            if isinstance(conv, nn.Conv1d | nn.Conv2d) and isinstance(norm, BATCH_NORMS):
                setattr(module, first, fuse_conv_bn_eval(conv, norm).requires_grad_())
                setattr(module, second, nn.Identity())
    return model


def as_exported(workload: Workload) -> Workload:
    """The folded net, with the random targets of `gradcast bench --train`."""
    shape = workload.model()(workload.batch()[0]).shape

    def batch() -> tuple[Tensor, Tensor]:
        return workload.batch()[0], torch.randn(shape)

    return Workload(lambda: folded(workload.model()), batch)
