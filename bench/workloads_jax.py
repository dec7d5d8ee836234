"""The reference workloads as whole-step jitted JAX programs: one JSON line for each."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

Array = Any
Tree = Any  # Arrays in nested lists and tuples.

rng = np.random.default_rng(0)
relu = jax.nn.relu


def reals(*shape: int) -> Array:
    return jnp.asarray(0.05 * rng.standard_normal(shape), jnp.float32)


def ints(count: int, *shape: int) -> Array:
    return jnp.asarray(rng.integers(0, count, shape), jnp.int32)


def dense(fan_in: int, fan_out: int) -> Tree:
    return reals(fan_in, fan_out), reals(fan_out)


def norm(channels: int) -> Tree:
    return jnp.ones(channels), jnp.zeros(channels)


def block(i: int, o: int) -> Tree:
    return reals(3, 3, i, o), norm(o), reals(3, 3, o, o), norm(o), None if i == o else reals(1, 1, i, o)


def lin(p: Tree, x: Array) -> Array:
    return x @ p[0] + p[1]


def normalize(p: Tree, x: Array, axes: int | tuple[int, ...]) -> Array:
    return (x - x.mean(axes, keepdims=True)) * lax.rsqrt(x.var(axes, keepdims=True) + 1e-5) * p[0] + p[1]


def bn(p: Tree, x: Array) -> Array:
    return normalize(p, x, tuple(range(x.ndim - 1)))


def conv(w: Array, x: Array, s: int = 1) -> Array:
    n = x.ndim - 2
    names = ("NHWC", "HWIO", "NHWC") if n == 2 else ("NWC", "WIO", "NWC")
    return lax.conv_general_dilated(x, w, (s,) * n, [(w.shape[0] // 2,) * 2] * n, dimension_numbers=names)


def pool(x: Array) -> Array:
    return x.reshape(x.shape[0], x.shape[1] // 2, 2, x.shape[2] // 2, 2, -1).max((2, 4))


def flat(x: Array) -> Array:
    return x.reshape(x.shape[0], -1)


def mse(o: Array, y: Array) -> Array:
    return ((o - y) ** 2).mean()


def ce(o: Array, y: Array) -> Array:
    return -jnp.take_along_axis(jax.nn.log_softmax(o), y[..., None], -1).mean()


def tiny(p: Tree, x: Array) -> Array:
    return lin(p[2], jnp.tanh(lin(p[1], jnp.tanh(lin(p[0], x)))))


def mlp(p: Tree, x: Array) -> Array:
    return lin(p[2], relu(lin(p[1], relu(lin(p[0], x)))))


def conv1d(p: Tree, x: Array) -> Array:
    return lin(p[4], flat(relu(bn(p[3], conv(p[2], relu(bn(p[1], conv(p[0], x))), 2)))))


def cnn(p: Tree, x: Array) -> Array:
    x = pool(relu(bn(p[3], conv(p[2], pool(relu(bn(p[1], conv(p[0], x))))))))
    return lin(p[5], relu(lin(p[4], flat(x))))


def resnet(p: Tree, x: Array) -> Array:
    x = relu(bn(p[1], conv(p[0], x)))
    for (a, na, b, nb, skip), s in zip(p[2], (1, 2, 2), strict=True):
        x = relu(bn(nb, conv(b, relu(bn(na, conv(a, x, s))))) + (x if skip is None else conv(skip, x, s)))
    return lin(p[3], x.mean((1, 2)))


def lstm(p: Tree, x: Array) -> Array:
    def cell(state: Tree, pre: Array) -> Tree:
        i, f, g, o = jnp.split(pre + state[0] @ p[1], 4, -1)
        c = jax.nn.sigmoid(f) * state[1] + jax.nn.sigmoid(i) * jnp.tanh(g)
        return (jax.nn.sigmoid(o) * jnp.tanh(c), c), None

    zero = jnp.zeros((x.shape[0], 64))
    return lin(p[2], lax.scan(cell, (zero, zero), lin(p[0], x).swapaxes(0, 1))[0][0])


def gpt(p: Tree, ids: Array) -> Array:
    x = p[0][ids] + p[1]
    for n1, qkv, out, n2, up, down in p[2]:
        q, k, v = lin(qkv, normalize(n1, x, -1)).reshape(16, 64, 3, 4, 32).transpose(2, 0, 3, 1, 4)
        a = jax.nn.softmax(jnp.where(jnp.tri(64, dtype=bool), q @ k.swapaxes(-1, -2) / 32**0.5, -1e9))
        x = x + lin(out, (a @ v).swapaxes(1, 2).reshape(x.shape))
        x = x + lin(down, jax.nn.gelu(lin(up, normalize(n2, x, -1)), approximate=False))
    return lin(p[4], normalize(p[3], x, -1))


def gpt_block() -> Tree:
    return norm(128), dense(128, 384), dense(128, 128), norm(128), dense(128, 512), dense(512, 128)


Function = Callable[[Tree, Array], Array]

# Parameters, net, loss, input and target.
WORKLOADS: dict[str, tuple[Tree, Function, Function, Array, Array]] = {
    "tiny": ([dense(16, 64), dense(64, 64), dense(64, 4)], tiny, mse, reals(32, 16), reals(32, 4)),
    "mlp": ([dense(784, 256), dense(256, 128), dense(128, 10)], mlp, ce, reals(128, 784), ints(10, 128)),
    "conv1d": ([reals(5, 4, 32), norm(32), reals(5, 32, 32), norm(32), dense(2048, 6)],
               conv1d, ce, reals(32, 128, 4), ints(6, 32)),
    "cnn": ([reals(3, 3, 1, 16), norm(16), reals(3, 3, 16, 32), norm(32), dense(1568, 128), dense(128, 10)],
            cnn, ce, reals(64, 28, 28, 1), ints(10, 64)),
    "resnet8": ([reals(3, 3, 3, 16), norm(16), [block(16, 16), block(16, 32), block(32, 64)], dense(64, 10)],
                resnet, ce, reals(32, 32, 32, 3), ints(10, 32)),
    "lstm": ([dense(16, 256), reals(64, 256), dense(64, 4)], lstm, ce, reals(32, 50, 16), ints(4, 32)),
    "gpt": ([reals(96, 128), reals(64, 128), [gpt_block(), gpt_block()], norm(128), dense(128, 96)],
            gpt, ce, ints(96, 16, 64), ints(96, 16, 64)),
}  # fmt: skip


def step_timer(params: Tree, net: Function, loss: Function, x: Array, y: Array) -> Callable[[float], float]:
    """A function that trains for some seconds and returns the median step's time. It uses up `params`."""

    def step(state: Tree, x: Array, y: Array) -> Tree:
        p, m, v, t = state
        g, t = jax.grad(lambda p: loss(net(p, x), y))(p), t + 1
        m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, g)
        v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
        p = jax.tree.map(lambda p, m, v: p - 1e-3 * (m / (1 - 0.9**t)) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8), p, m, v)
        return p, m, v, t

    run = jax.jit(step, donate_argnums=0)
    state = (params, jax.tree.map(jnp.zeros_like, params), jax.tree.map(jnp.zeros_like, params), jnp.float32(0))
    state = jax.block_until_ready(run(state, x, y))

    def median(seconds: float) -> float:
        nonlocal state
        times: list[float] = []
        deadline = time.perf_counter() + seconds
        while len(times) < 5 or time.perf_counter() < deadline:
            start = time.perf_counter()
            for _ in range(4):
                state = run(state, x, y)
            state[3].block_until_ready()
            times.append((time.perf_counter() - start) / 4)
        return statistics.median(times)

    return median


if __name__ == "__main__":
    for name in sys.argv[1:] or WORKLOADS:
        print(json.dumps({"workload": name, "step_us": round(step_timer(*WORKLOADS[name])(1) * 1e6, 1)}), flush=True)
