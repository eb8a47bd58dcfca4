"""A language model's up-projection as a Triton product in bf16. usage: projection.py STAGES [PRODUCTS]"""
import sys
import torch
import triton
import triton.language as tl

TOKENS, WIDTH, HIDDEN = 4096, 4096, 8192
ROWS, COLUMNS, DEPTH, GROUP = 128, 256, 64, 8


@triton.jit
def projection(x, weights, y, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, GROUP_M: tl.constexpr):
    group, within = tl.program_id(0) // (GROUP_M * (N // BN)), tl.program_id(0) % (GROUP_M * (N // BN))
    rows = (group * GROUP_M + within % GROUP_M) * BM + tl.arange(0, BM)
    columns = within // GROUP_M * BN + tl.arange(0, BN)
    depth = tl.arange(0, BK)
    total = tl.zeros((BM, BN), tl.float32)
    for k in range(0, K, BK):
        a = tl.load(x + rows[:, None] * K + (k + depth)[None, :])
        b = tl.load(weights + (k + depth)[:, None] * N + columns[None, :])
        total = tl.dot(a, b, total)
    tl.store(y + rows[:, None] * N + columns[None, :], total.to(tl.bfloat16))


stages, products = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 3
torch.manual_seed(0)
# The inputs and the check stay on the CPU, so that the product is the only kernel.
x, weights = torch.randn(TOKENS, WIDTH).bfloat16(), torch.randn(WIDTH, HIDDEN).bfloat16()
on_gpu = x.cuda(), weights.cuda(), torch.empty(TOKENS, HIDDEN, dtype=torch.bfloat16, device="cuda")


def project():
    grid = (TOKENS // ROWS * (HIDDEN // COLUMNS),)
    projection[grid](*on_gpu, TOKENS, HIDDEN, WIDTH, ROWS, COLUMNS, DEPTH, GROUP, num_warps=8, num_stages=stages)


project()
start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
start.record()
for _ in range(products):
    project()
end.record()
sample, exact = on_gpu[2].cpu()[::257].float(), x[::257].float() @ weights.float()
print(f"tflops {2 * TOKENS * WIDTH * HIDDEN * products / start.elapsed_time(end) / 1e9:.1f}")
print(f"error {(sample - exact).norm() / exact.norm():.5f}")
