"""Triton kernels as people first write them, each with a twin (_v2). With TIME=1, prints times and output differences."""
import os
import torch, triton, triton.language as tl


@triton.jit
def swiglu(gate, up, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    g = tl.load(gate + at, mask=at < n).to(tl.float32)
    u = tl.load(up + at, mask=at < n).to(tl.float32)
    tl.store(out + at, (g * tl.sigmoid(g) * u).to(tl.float16), mask=at < n)


@triton.jit
def swiglu_v2(gate, up, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    g = tl.load(gate + at, mask=at < n).to(tl.float32)
    u = tl.load(up + at, mask=at < n).to(tl.float32)
    tl.store(out + at, (g * tl.sigmoid(g) * u).to(tl.float16), mask=at < n)


@triton.jit
def channel_norm(x, out, pixels, CHANNELS: tl.constexpr):
    at = tl.program_id(1) * CHANNELS * pixels + tl.arange(0, CHANNELS) * pixels + tl.program_id(0)
    v = tl.load(x + at)
    scale = tl.rsqrt(tl.sum(v * v, 0) + 1e-6)
    tl.store(out + at, v * scale)


@triton.jit
def channel_norm_v2(x, out, pixels, CHANNELS: tl.constexpr):
    columns = tl.program_id(0) * 32 + tl.arange(0, 32)
    at = tl.program_id(1) * CHANNELS * pixels + tl.arange(0, CHANNELS)[:, None] * pixels + columns[None, :]
    v = tl.load(x + at)
    scale = tl.rsqrt(tl.sum(v * v, 0) + 1e-6)
    tl.store(out + at, v * scale[None, :])


@triton.jit
def bias_gradient(dy, out, rows, width, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    columns = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for first in range(0, rows, ROWS):
        total += tl.load(dy + (first + tl.arange(0, ROWS))[:, None] * width + columns[None, :])
    tl.store(out + columns, tl.sum(total, 0))


@triton.jit
def bias_gradient_v2(dy, out, rows, width, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    columns = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for first in range(tl.program_id(1) * ROWS, rows, tl.num_programs(1) * ROWS):
        total += tl.load(dy + (first + tl.arange(0, ROWS))[:, None] * width + columns[None, :])
    tl.atomic_add(out + columns, tl.sum(total, 0))


@triton.jit
def log_probabilities(logits, out, vocabulary, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    row = tl.program_id(0) * vocabulary
    x = tl.load(logits + row + at, mask=at < vocabulary, other=-float("inf"))
    shifted = x - tl.max(x, 0)
    total = tl.sum(tl.exp(shifted), 0)
    tl.store(out + row + at, shifted - tl.log(total), mask=at < vocabulary)


@triton.jit
def log_probabilities_v2(logits, out, vocabulary, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    row = tl.program_id(0) * vocabulary
    x = tl.load(logits + row + at, mask=at < vocabulary, other=-float("inf"))
    shifted = x - tl.max(x, 0)
    total = tl.sum(tl.exp(shifted), 0)
    tl.store(out + row + at, shifted - tl.log(total), mask=at < vocabulary)


@triton.jit
def expert_load(choices, out, BLOCK: tl.constexpr, EXPERTS: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    expert = tl.load(choices + at)
    tl.atomic_add(out + expert, 1.0, sem="relaxed")


@triton.jit
def expert_load_v2(choices, out, BLOCK: tl.constexpr, EXPERTS: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    expert = tl.load(choices + at)
    counts = tl.histogram(expert, EXPERTS)
    tl.atomic_add(out + tl.arange(0, EXPERTS), counts.to(tl.float32), sem="relaxed")


torch.manual_seed(0)
n = 1 << 25
x = torch.randn(n, device="cuda")
gate, up = (torch.randn(n, device="cuda", dtype=torch.float16) for _ in range(2))
choices = torch.randint(0, 64, (1 << 21,), device="cuda", dtype=torch.int32)
out = torch.zeros_like(x)
halves = torch.zeros_like(gate)
pairs = {
    "swiglu": (halves, lambda: swiglu[(n // 128,)](gate, up, halves, n, 128), lambda: swiglu_v2[(n // 1024,)](gate, up, halves, n, 1024)),
    "channel_norm": (out, lambda: channel_norm[(4096, 16)](x, out, 4096, 256), lambda: channel_norm_v2[(128, 16)](x, out, 4096, 256)),
    "bias_gradient": (out, lambda: bias_gradient[(16,)](x, out, 16384, 2048, 32, 128), lambda: bias_gradient_v2[(16, 32)](x, out, 16384, 2048, 32, 128)),
    "log_probabilities": (out, lambda: log_probabilities[(640,)](x, out, 50304, 65536), lambda: log_probabilities_v2[(640,)](x, out, 50304, 65536, num_warps=16)),
    "expert_load": (out, lambda: expert_load[(2048,)](choices, out, 1024, 64), lambda: expert_load_v2[(2048,)](choices, out, 1024, 64)),
}

for name, (result, *launches) in pairs.items():
    results = []
    for launch in launches:
        result.zero_()
        launch()
        results.append(result.double())
    if os.environ.get("TIME"):
        slow, fast = (triton.testing.do_bench(launch, return_mode="median") * 1000 for launch in launches)
        difference = (results[0] - results[1]).abs().sum() / results[0].abs().sum()
        print(f"{name}\t{slow:.1f}\t{fast:.1f}\t{slow / fast:.2f}\t{difference:.1e}", flush=True)

torch.cuda.synchronize()
torch.cuda.profiler.start()
for _, before, after in pairs.values():
    before()
    after()
torch.cuda.synchronize()
torch.cuda.profiler.stop()
