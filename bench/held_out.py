"""Five nets with odd sizes, which show whether speed carries over to nets that nothing was tuned for.

They were fixed before any of them was timed. Do not change them, and do not tune on them.
"""

import torch
from torch import Tensor, nn
from workloads import Workload, classes


def separable(fan_in: int, fan_out: int, stride: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(fan_in, fan_in, 3, stride, 1, groups=fan_in, bias=False), nn.BatchNorm2d(fan_in), nn.ReLU(),
        nn.Conv2d(fan_in, fan_out, 1, bias=False), nn.BatchNorm2d(fan_out), nn.ReLU(),
    )  # fmt: skip


def depthwise() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 19, 3, padding=1, bias=False), nn.BatchNorm2d(19), nn.ReLU(),
        separable(19, 37, 2), separable(37, 53, 1),
        nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(53, 7),
    )  # fmt: skip


class Gru(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gru = nn.GRU(11, 45, batch_first=True)
        self.head = nn.Linear(45, 5)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.gru(x)[0][:, -1])


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(21, 57)
        self.attention = nn.MultiheadAttention(57, 3, batch_first=True)
        self.norm1, self.norm2 = nn.LayerNorm(57), nn.LayerNorm(57)
        self.ffn = nn.Sequential(nn.Linear(57, 115), nn.ReLU(), nn.Linear(115, 57))
        self.head = nn.Linear(57, 9)

    def forward(self, x: Tensor) -> Tensor:
        x = self.embed(x)
        x = self.norm1(x + self.attention(x, x, x, need_weights=False)[0])
        return self.head(self.norm2(x + self.ffn(x)).mean(1))


def autoencoder() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 13, 3, 2, 1), nn.ReLU(), nn.Conv2d(13, 27, 3, 2, 1), nn.ReLU(),
        nn.ConvTranspose2d(27, 13, 4, 2, 1), nn.ReLU(), nn.ConvTranspose2d(13, 3, 4, 2, 1), nn.Sigmoid(),
    )  # fmt: skip


def images() -> tuple[Tensor, Tensor]:
    x = torch.rand(19, 3, 28, 28)
    return x, x


def normed_mlp() -> nn.Module:
    return nn.Sequential(
        nn.Linear(123, 211), nn.LayerNorm(211), nn.GELU(),
        nn.Linear(211, 97), nn.LayerNorm(97), nn.GELU(), nn.Linear(97, 11),
    )  # fmt: skip


HELD_OUT = {
    "depthwise": Workload(depthwise, classes((27, 3, 30, 30), 7)),
    "gru": Workload(Gru, classes((23, 37, 11), 5)),
    "attention": Workload(Attention, classes((13, 29, 21), 9)),
    "autoencoder": Workload(autoencoder, images),
    "normed_mlp": Workload(normed_mlp, classes((77, 123), 11)),
}
