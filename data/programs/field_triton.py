"""Triton kernels as people first write them, each with a twin (_v2) that makes one change. TIME=1 compares them."""
import os, torch, triton, triton.language as tl


@triton.jit
def to_channels_last(x, y, pixels, C: tl.constexpr):
    pixel = tl.program_id(0)
    channel = tl.arange(0, C)
    values = tl.load(x + channel * pixels + pixel)
    tl.store(y + pixel * C + channel, values)


@triton.jit
def to_channels_last_v2(x, y, pixels, C: tl.constexpr):
    pixel = (tl.program_id(0) * 64 + tl.arange(0, 64))[:, None]
    channel = (tl.program_id(1) * 64 + tl.arange(0, 64))[None, :]
    values = tl.load(x + channel * pixels + pixel)
    tl.store(y + pixel * C + channel, values)


@triton.jit
def swiglu(gate, up, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    g = tl.load(gate + at).to(tl.float32)
    u = tl.load(up + at).to(tl.float32)
    tl.store(y + at, (g * tl.sigmoid(g) * u).to(tl.float16))


@triton.jit
def swiglu_v2(gate, up, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    g = tl.load(gate + at).to(tl.float32)
    u = tl.load(up + at).to(tl.float32)
    tl.store(y + at, (g * tl.sigmoid(g) * u).to(tl.float16))


@triton.jit
def scale_gradient(x, dy, out, C: tl.constexpr):
    column = tl.arange(0, C)
    at = tl.program_id(0) * C + column
    product = tl.load(x + at) * tl.load(dy + at)
    tl.atomic_add(out + column, product, sem="relaxed")


@triton.jit
def scale_gradient_v2(x, dy, out, C: tl.constexpr):
    column = tl.arange(0, C)
    product = tl.zeros((C,), tl.float32)
    for row in range(64):
        at = (tl.program_id(0) * 64 + row) * C + column
        product += tl.load(x + at) * tl.load(dy + at)
    tl.atomic_add(out + column, product, sem="relaxed")


@triton.jit
def mish(x, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + at).to(tl.float64)
    soft = tl.log(1 + tl.exp(v))
    grown = tl.exp(2 * soft)
    result = v * (grown - 1) / (grown + 1)
    tl.store(y + at, result.to(tl.float16))


@triton.jit
def mish_v2(x, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + at).to(tl.float32)
    soft = tl.log(1 + tl.exp(v))
    grown = tl.exp(2 * soft)
    result = v * (grown - 1) / (grown + 1)
    tl.store(y + at, result.to(tl.float16))


@triton.jit
def log_softmax(x, y, V: tl.constexpr):
    at = tl.program_id(0) * V + tl.arange(0, V)
    logits = tl.load(x + at)
    shifted = logits - tl.max(logits, 0)
    total = tl.sum(tl.exp(shifted), 0)
    tl.store(y + at, shifted - tl.log(total))


@triton.jit
def log_softmax_v2(x, y, V: tl.constexpr):
    at = tl.program_id(0) * V + tl.arange(0, V)
    logits = tl.load(x + at)
    shifted = logits - tl.max(logits, 0)
    total = tl.sum(tl.exp(shifted), 0)
    tl.store(y + at, shifted - tl.log(total))


n = 1 << 25
a, b = (torch.rand(n).cuda() for _ in range(2))
g, u = a.half(), b.half()
out, out16 = torch.empty_like(a), torch.empty_like(g)
pairs = [
    ("to_channels_last", out, lambda: to_channels_last[(65536,)](a, out, 65536, 512), lambda: to_channels_last_v2[(1024, 8)](a, out, 65536, 512)),
    ("swiglu", out16, lambda: swiglu[(n // 128,)](g, u, out16, 128), lambda: swiglu_v2[(n // 1024,)](g, u, out16, 1024)),
    ("scale_gradient", out, lambda: scale_gradient[(65536,)](a, b, out, 256), lambda: scale_gradient_v2[(1024,)](a, b, out, 256)),
    ("mish", out16, lambda: mish[(n // 1024,)](g, out16, 1024), lambda: mish_v2[(n // 1024,)](g, out16, 1024)),
    ("log_softmax", out, lambda: log_softmax[(1024,)](a, out, 32768, num_warps=2), lambda: log_softmax_v2[(1024,)](a, out, 32768, num_warps=16)),
]

for name, result, *launches in pairs:
    outputs = []
    for launch in launches:
        result.zero_()
        launch()
        outputs.append(result.double())
    if os.getenv("TIME"):
        slow, fast = (triton.testing.do_bench(launch, warmup=2, rep=10) * 1000 for launch in launches)
        difference = (outputs[0] - outputs[1]).abs().sum() / outputs[0].abs().sum()
        print(f"{name}\t{slow:.1f}\t{fast:.1f}\t{slow / fast:.2f}\t{difference.item():.1e}")

torch.cuda.synchronize()
torch.cuda.profiler.start()
for name, result, *launches in pairs:
    for launch in launches:
        launch()
torch.cuda.synchronize()
torch.cuda.profiler.stop()
