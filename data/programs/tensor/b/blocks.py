"""Triton kernels for serving and for numerical work."""
import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor
from cases import case, healthy, jit, rand

BF16, FP8 = torch.bfloat16, torch.float8_e4m3fn


def bind(fn, grid, out, *args, jit_options={}, **meta):
    kernel = jit(fn, **jit_options)

    def launch():
        kernel[grid](*args, **meta)
        return out
    return launch


@triton.jit
def tile_of(pid, tiles_m, tiles_n, GROUP_M: tl.constexpr):
    width = GROUP_M * tiles_n
    size = tl.minimum(tiles_m - pid // width * GROUP_M, GROUP_M)
    return pid // width * GROUP_M + pid % width % size, pid % width // size


def gemm(A, B, C, M, N, K, sam, sak, sbk, sbn, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
         GROUP_M: tl.constexpr, WHILE: tl.constexpr, MODE: tl.constexpr, ACC: tl.constexpr):
    pid_m, pid_n = tile_of(tl.program_id(0), M // BLOCK_M, N // BLOCK_N, GROUP_M)
    offs_m = pid_m * BLOCK_M + tl.arange(0, BLOCK_M)
    offs_n = pid_n * BLOCK_N + tl.arange(0, BLOCK_N)
    offs_k = tl.arange(0, BLOCK_K)
    A += offs_m[:, None] * sam + offs_k[None, :] * sak
    B += offs_k[:, None] * sbk + offs_n[None, :] * sbn
    c = tl.zeros((BLOCK_M, BLOCK_N), ACC)
    if WHILE:
        k = 0
        while k < K // BLOCK_K:
            c = tl.dot(tl.load(A), tl.load(B), c, input_precision=MODE, out_dtype=ACC)
            A += BLOCK_K * sak
            B += BLOCK_K * sbk
            k += 1
    else:
        for _ in range(K // BLOCK_K):
            c = tl.dot(tl.load(A), tl.load(B), c, input_precision=MODE, out_dtype=ACC)
            A += BLOCK_K * sak
            B += BLOCK_K * sbk
    tl.store(C + offs_m[:, None] * N + offs_n[None, :], c)


def mm(a, b, block, warps=8, stages=3, group=8, loop=False, mode="tf32", **options):
    (m, k), n, whole = a.shape, b.shape[1], a.dtype == torch.int8
    c = torch.empty(m, n, dtype=torch.int32 if whole else BF16 if a.dtype == FP8 else a.dtype)
    return bind(gemm, (m // block[0] * (n // block[1]),), c, a, b, c, m, n, k, *a.stride(), *b.stride(), *block, group, loop, mode,
                tl.int32 if whole else tl.float32, num_warps=warps, num_stages=stages, jit_options=options)


@case
def dense_fwd(v2):
    return mm(rand(5120, 3072, dtype=BF16), rand(3072, 6144, dtype=BF16), (128, 128, 64), loop=not v2)


@case
def w8a8(v2):
    return mm(rand(4096, 6144, dtype=torch.int8), rand(5120, 6144, dtype=torch.int8).T, (128, 128, 128) if v2 else (64, 64, 128), warps=4)


@case
def similarity(v2):
    return mm(rand(6144, 768, dtype=torch.float32), rand(768, 6144, dtype=torch.float32).T.contiguous().T, (128, 64, 32), warps=4, mode="tf32" if v2 else "ieee")


@case
def dyn_linear(v2):
    return mm(rand(3072, 2048), rand(2048, 4096), (128, 128, 32), do_not_specialize=[] if v2 else ["sam", "sbk"])


@case
def retrieval(v2):
    return mm(rand(2048, 3072, dtype=torch.float32), rand(28672, 3072, dtype=torch.float32).T, (128, 128, 32), group=16 if v2 else 1)


@case
def chunk_proj(v2):
    return mm(rand(1152, 12288), rand(3840, 12288).T, (128, 64, 64) if v2 else (128, 256, 64), warps=4 if v2 else 8, stages=4, group=9)


@case
def style_mix(v2):
    return mm(rand(8192, 1536, dtype=BF16), rand(1536, 3072, dtype=BF16), (64, 128, 32), stages=4, warps=4 if v2 else 2)


@healthy
def fp8_step(ref):
    return None if ref else mm(rand(64, 8192, dtype=FP8), rand(50688, 8192, dtype=FP8).T, (64, 128, 256), warps=4, stages=4)


def persistent(a_desc, b_desc, c_desc, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, GROUP_M: tl.constexpr):
    for tile in tl.range(tl.program_id(0), M // BLOCK_M * (N // BLOCK_N), tl.num_programs(0)):
        pid_m, pid_n = tile_of(tile, M // BLOCK_M, N // BLOCK_N, GROUP_M)
        c = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
        for k in range(K // 64):
            a = a_desc.load([pid_m * BLOCK_M, k * 64])
            b = b_desc.load([pid_n * BLOCK_N, k * 64])
            c = tl.dot(a, b.T, c)
        c_desc.store([pid_m * BLOCK_M, pid_n * BLOCK_N], c.to(tl.bfloat16))


def resident(m, n, k, bm, bn, warps, stages, group=8, ref=False):
    a, b, c = rand(m, k, dtype=BF16), rand(n, k, dtype=BF16), torch.empty(m, n, dtype=BF16)
    if ref:
        return lambda: F.linear(a, b)
    desc = TensorDescriptor.from_tensor
    return bind(persistent, (132,), c, desc(a, [bm, 64]), desc(b, [bn, 64]), desc(c, [bm, bn]), m, n, k, bm, bn, group, num_warps=warps, num_stages=stages)


@case
def out_proj(v2):
    return resident(8448, 3072, 4096, 128, 128, 4, 5 if v2 else 2)


@case
def vocab_proj(v2):
    return resident(2048, 49152, 5120, 128, 128, 4, 5, group=16 if v2 else 1)


@healthy
def trunk(ref):
    return resident(8448, 4096, 8192, 128, 256, 8, 3, ref=ref)


def gated(X, W1, W3, Y, N: tl.constexpr, K: tl.constexpr):
    rows = tl.program_id(0) * 128 + tl.arange(0, 128)
    cols = tl.program_id(1) * 128 + tl.arange(0, 128)
    g = tl.zeros((128, 128), tl.float32)
    u = tl.zeros((128, 128), tl.float32)
    for k in range(0, K, 64):
        ks = k + tl.arange(0, 64)
        x = tl.load(X + rows[:, None] * K + ks[None, :])
        g = tl.dot(x, tl.load(W1 + cols[None, :] * K + ks[:, None]), g)
        u = tl.dot(x, tl.load(W3 + cols[None, :] * K + ks[:, None]), u)
    tl.store(Y + rows[:, None] * N + cols[None, :], g * tl.sigmoid(g) * u)


@case
def swiglu(v2):
    x, w1, w3, y = (rand(*s, dtype=BF16) for s in ((4096, 2048), (5632, 2048), (5632, 2048), (4096, 5632)))
    return bind(gated, (32, 44), y, x, w1, w3, y, 5632, 2048, num_warps=8 if v2 else 4, num_stages=3)


def experts(X, W, Y, order, N: tl.constexpr, K: tl.constexpr, PER: tl.constexpr, ROWS: tl.constexpr):
    slot = tl.program_id(1) * ROWS + tl.arange(0, ROWS)
    token = tl.load(order + slot)
    cols = tl.program_id(0) * 128 + tl.arange(0, 128)
    W += tl.program_id(1) * ROWS // PER * N * K
    y = tl.zeros((ROWS, 128), tl.float32)
    for k in range(0, K, 64):
        ks = k + tl.arange(0, 64)
        y += tl.dot(tl.load(X + token[:, None] * K + ks[None, :]), tl.load(W + cols[None, :] * K + ks[:, None]))
    tl.store(Y + token[:, None] * N + cols[None, :], y)


@case
def moe_up(v2):
    x, w, y, rows = rand(16384, 2048, dtype=BF16), rand(16, 1408, 2048, dtype=BF16), rand(16384, 1408, dtype=BF16), 128 if v2 else 16
    return bind(experts, (11, 16384 // rows), y, x, w, y, torch.randperm(16384).int(), 1408, 2048, 1024, rows, num_warps=4, num_stages=3)


def syrk(X, G, T, D: tl.constexpr):
    i = tl.program_id(0) * 64 + tl.arange(0, 64)
    j = tl.program_id(1) * 64 + tl.arange(0, 64)
    g = tl.zeros((64, 64), tl.float32)
    for t in range(tl.program_id(2) * 128, T, tl.num_programs(2) * 128):
        ts = t + tl.arange(0, 128)
        g = tl.dot(tl.load(X + ts[None, :] * D + i[:, None]), tl.load(X + ts[:, None] * D + j[None, :]), g)
    tl.store(G + tl.program_id(2) * D * D + i[:, None] * D + j[None, :], g)


@case
def covariance(v2):
    x, g = rand(131072, 384), torch.empty(7 if v2 else 1, 384, 384)
    launch = bind(syrk, (6, 6, len(g)), g, x, g, 131072, 384)
    return (lambda: launch().sum(0)) if v2 else launch


def fused_attention(Q, K, V, Out, L, DIM: tl.constexpr, BLOCK_Q: tl.constexpr, BLOCK_KV: tl.constexpr, MODE: tl.constexpr):
    base = tl.program_id(1) * L * DIM
    q_at = tl.make_block_ptr(Q + base, (L, DIM), (DIM, 1), (tl.program_id(0) * BLOCK_Q, 0), (BLOCK_Q, DIM), (1, 0))
    k_at = tl.make_block_ptr(K + base, (DIM, L), (1, DIM), (0, 0), (DIM, BLOCK_KV), (0, 1))
    v_at = tl.make_block_ptr(V + base, (L, DIM), (DIM, 1), (0, 0), (BLOCK_KV, DIM), (1, 0))
    q = tl.load(q_at)
    peak, norm = tl.zeros((BLOCK_Q,), tl.float32) - 1e9, tl.zeros((BLOCK_Q,), tl.float32)
    o = tl.zeros((BLOCK_Q, DIM), tl.float32)
    for _ in range(L // BLOCK_KV):
        qk = tl.dot(q, tl.load(k_at), input_precision=MODE) * (1.442695 / DIM ** 0.5)
        new = tl.maximum(peak, tl.max(qk, 1))
        e, decay = tl.exp2(qk - new[:, None]), tl.exp2(peak - new)
        norm, peak = norm * decay + tl.sum(e, 1), new
        o = tl.dot(e.to(q.dtype), tl.load(v_at), o * decay[:, None], input_precision=MODE)
        k_at, v_at = tl.advance(k_at, (0, BLOCK_KV)), tl.advance(v_at, (BLOCK_KV, 0))
    o_at = tl.make_block_ptr(Out + base, (L, DIM), (DIM, 1), (tl.program_id(0) * BLOCK_Q, 0), (BLOCK_Q, DIM), (1, 0))
    tl.store(o_at, (o / norm[:, None]).to(q.dtype))


def self_attention(heads, length, dim, bq, bkv, warps, stages, dtype=BF16, mode="tf32"):
    q, k, v, o = (rand(heads, length, dim, dtype=dtype) for _ in range(4))
    return bind(fused_attention, (length // bq, heads), o, q, k, v, o, length, dim, bq, bkv, mode, num_warps=warps, num_stages=stages)


@case
def dit_attn(v2):
    return self_attention(24, 5632, 128, 128, 128, 8, 3 if v2 else 1, dtype=torch.float16)


@case
def msa_attn(v2):
    return self_attention(128, 1024, 32, 64, 32, 4, 2, dtype=torch.float32, mode="tf32" if v2 else "ieee")


@case
def audio_attn(v2):
    return self_attention(40, 3072, 128, 256, 64, 8 if v2 else 4, 2)


def paged(Q, KC, VC, table, Num, Den, pages, GROUP: tl.constexpr):
    seq, split = tl.program_id(0), tl.program_id(1)
    g, d, t = tl.arange(0, GROUP), tl.arange(0, 128), tl.arange(0, 64)
    q = tl.load(Q + (seq * GROUP + g)[:, None] * 128 + d[None, :])
    num, den = tl.zeros((GROUP, 128), tl.float32), tl.zeros((GROUP,), tl.float32)
    for p in range(pages):
        at = (tl.load(table + (seq * tl.num_programs(1) + split) * pages + p) * 64 + t)[:, None] * 128 + d[None, :]
        e = tl.exp(tl.dot(q, tl.trans(tl.load(KC + at))) * 0.088)  # normalised keys: no running maximum
        den += tl.sum(e, 1)
        num = tl.dot(e.to(tl.bfloat16), tl.load(VC + at), num)
    row = (split * tl.num_programs(0) + seq) * GROUP + g
    if tl.num_programs(1) == 1:
        num /= den[:, None]
    tl.store(Num + row[:, None] * 128 + d[None, :], num)
    tl.store(Den + row, den)


def paged_step(seqs, pages, splits):
    q, kc, vc = rand(seqs, 16, 128, dtype=BF16), rand(seqs * pages, 64, 128, dtype=BF16), rand(seqs * pages, 64, 128, dtype=BF16)
    num, den = torch.empty(splits, seqs, 16, 128), torch.empty(splits, seqs, 16, 1)
    launch = bind(paged, (seqs, splits), num, q, kc, vc, torch.randperm(seqs * pages).int(), num, den, pages // splits, 16, num_stages=4)
    return launch if splits == 1 else lambda: launch().sum(0) / den.sum(0)


@case
def chat_step(v2):
    return paged_step(32, 256, 16 if v2 else 1)


@healthy
def serve_step(ref):
    return None if ref else paged_step(528, 32, 1)
