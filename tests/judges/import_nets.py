"""Nets for PyTorch's exporters to write and for gradcast to load."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from claims import ROOT
from torch import nn

sys.path.append(str(ROOT / "bench"))
from workloads import WORKLOADS  # noqa: E402


def normed_conv(fan_in, fan_out):
    return nn.Sequential(nn.Conv2d(fan_in, fan_out, 3, padding=1), nn.GroupNorm(4, fan_out), nn.SiLU())


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.top, self.middle, self.bottom = normed_conv(3, 8), normed_conv(8, 16), normed_conv(16, 16)
        self.up = nn.ConvTranspose2d(32, 8, 2, 2)
        self.head = nn.Sequential(normed_conv(16, 8), nn.Conv2d(8, 2, 1))

    def forward(self, x):
        top = self.top(x)
        middle = self.middle(F.max_pool2d(top, 2))
        bottom = self.bottom(F.avg_pool2d(middle, 2))
        bottom = F.interpolate(bottom, size=middle.shape[2:], mode="bilinear")
        y = self.head(torch.cat([self.up(torch.cat([bottom, middle], 1)), top], 1))
        return F.interpolate(y, scale_factor=2)


def encoder(**options):
    layer = nn.TransformerEncoderLayer(24, 3, 40, batch_first=True, **options)
    return nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)


class Vit(nn.Module):
    def __init__(self):
        super().__init__()
        self.patches = nn.Conv2d(3, 24, 4, 4)
        self.token = nn.Parameter(torch.zeros(1, 1, 24))
        self.positions = nn.Parameter(0.02 * torch.randn(1, 17, 24))
        self.encoder = encoder(activation="gelu", norm_first=True)
        self.head = nn.Linear(24, 5)

    def forward(self, x):
        patches = self.patches(x).flatten(2).transpose(1, 2)
        tokens = torch.cat([self.token.expand(x.shape[0], -1, -1), patches], 1)
        return self.head(self.encoder(tokens + self.positions)[:, 0])


class BiGru(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(6, 10, num_layers=2, batch_first=True, bidirectional=True)
        self.head = nn.Linear(20, 3)

    def forward(self, x):
        return self.head(self.gru(x)[0].mean(1))


class RmsNorm(nn.Module):
    """TorchScript cannot export nn.RMSNorm."""

    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x):
        return self.weight * (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))


class Decoder(nn.Module):
    """Attention written out, with a mask in a buffer, RMS norm, the tanh form of GELU and a head tied to the table."""

    def __init__(self):
        super().__init__()
        self.tokens = nn.Embedding(20, 16)
        self.norm1, self.norm2 = RmsNorm(16), RmsNorm(16)
        self.qkv = nn.Linear(16, 48)
        self.ffn = nn.Sequential(nn.Linear(16, 32), nn.GELU("tanh"), nn.Linear(32, 16))
        self.head = nn.Linear(16, 20, bias=False)
        self.head.weight = self.tokens.weight
        self.register_buffer("mask", torch.full((9, 9), -torch.inf).triu(1))

    def forward(self, ids):
        x = self.tokens(ids)
        q, k, v = (part.view(x.shape[0], 9, 2, 8).transpose(1, 2) for part in self.qkv(self.norm1(x)).chunk(3, -1))
        weights = (q @ k.transpose(-1, -2) / 8**0.5 + self.mask).softmax(-1)
        x = x + (weights @ v).transpose(1, 2).flatten(2)
        return self.head(x + self.ffn(self.norm2(x)))


def vision(name):
    import torchvision

    return torchvision.models.get_model(name, num_classes=10)


@dataclass(frozen=True)
class Net:
    model: Callable[[], nn.Module]
    sample: Callable[[int], torch.Tensor]  # By batch size.
    large: bool = False


def noise(*shape):
    return lambda batch: torch.randn(batch, *shape)


NETS = {
    **{
        name: Net(workload.model, lambda batch, workload=workload: workload.batch()[0][:batch].clone())
        for name, workload in WORKLOADS.items()
    },
    "resnet18": Net(lambda: vision("resnet18"), noise(3, 40, 40), large=True),
    "mobilenet_v3": Net(lambda: vision("mobilenet_v3_small"), noise(3, 40, 40), large=True),
    "unet": Net(UNet, noise(3, 12, 16)),
    "encoder": Net(encoder, noise(7, 24)),
    "vit": Net(Vit, noise(3, 16, 16)),
    "bigru": Net(BiGru, noise(5, 6)),
    "decoder": Net(Decoder, lambda batch: torch.randint(20, (batch, 9))),
}
