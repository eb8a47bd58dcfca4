"""Triton kernels of a transformer and a convolutional network."""
import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch.nn.attention import SDPBackend, sdpa_kernel
from triton.tools.tensor_descriptor import TensorDescriptor
from cases import case, healthy, jit, rand

bf16, fp8 = torch.bfloat16, torch.float8_e4m3fn


def dense(x_ptr, w_ptr, y_ptr, M, N, K, ldx, ldw, TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr,
          BAND: tl.constexpr, WIDEN: tl.constexpr):
    pm, pn = tl.program_id(1), tl.program_id(0)
    if BAND > 1:
        pm, pn = tl.swizzle2d(pm, pn, tl.num_programs(1), tl.num_programs(0), BAND)
    rm = pm * TM + tl.arange(0, TM)
    rn = pn * TN + tl.arange(0, TN)
    acc = tl.zeros((TM, TN), tl.float32)
    for k0 in range(0, K, TK):
        rk = k0 + tl.arange(0, TK)
        x = tl.load(x_ptr + rm[:, None] * ldx + rk[None, :], mask=rm[:, None] < M, other=0.0)
        w = tl.load(w_ptr + rn[None, :] * ldw + rk[:, None])
        if WIDEN:
            acc += tl.dot(x.to(tl.float32), w.to(tl.float32), input_precision="ieee")
        else:
            acc += tl.dot(x, w)
    tl.store(y_ptr + rm[:, None] * N + rn[None, :], acc, mask=rm[:, None] < M)


def linear(x, w, tm, tn, tk, warps, stages, band=8, widen=False):
    (m, k), n = x.shape, len(w)
    y, kernel = torch.empty(m, n, dtype=bf16), jit(dense)

    def launch():
        kernel[n // tn, triton.cdiv(m, tm)](x, w, y, m, n, k, x.stride(0), w.stride(0), tm, tn, tk, band, widen, num_warps=warps, num_stages=stages)
        return y
    return launch


@case
def mlp_in(v2):
    return linear(rand(6144, 2560), rand(5120, 2560), 128, 256, 64, 8, 4 if v2 else 1)


@case
def lm_head(v2):
    return linear(rand(3072, 8192, dtype=fp8), rand(40960, 8192, dtype=fp8), 128, 128, 128, 8, 3, band=12 if v2 else 1)


@case
def router(v2):
    return linear(rand(8192, 2048, dtype=bf16), rand(512, 2048, dtype=bf16), 64, 64, 32, 4, 3, widen=not v2)


@case
def patch_embed(v2):
    x, w = rand(8192, 1026), rand(2048, 1026)
    x, w = x[:, :1024], w[:, :1024]
    return linear(x.contiguous() if v2 else x, w.contiguous() if v2 else w, 128, 128, 64, 8, 3)


@case
def o_proj(v2):
    return linear(rand(2176, 7168, dtype=bf16), rand(2048, 7168, dtype=bf16), *((64, 128, 64, 4, 4) if v2 else (128, 256, 64, 8, 4)))


@case
def ffn_out(v2):
    return linear(rand(4096, 2048, dtype=bf16), rand(4096, 2048, dtype=bf16), 256 if not v2 else 128, 256, 32, 8, 4)


@healthy
def token_step(ref):
    x, w = rand(8, 7168), rand(25344, 7168)
    return (lambda: x @ w.T) if ref else linear(x, w, 16, 64, 256, 4, 4, band=1)


def tiled(xd, wd, yd, K, TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr):
    pm, pn = tl.swizzle2d(tl.program_id(1), tl.program_id(0), tl.num_programs(1), tl.num_programs(0), 8)
    acc = tl.zeros((TM, TN), tl.float32)
    for k0 in range(0, K, TK):
        acc = tl.dot(xd.load([pm * TM, k0]), wd.load([pn * TN, k0]).T, acc)
    yd.store([pm * TM, pn * TN], acc.to(tl.bfloat16))


def linear_tma(x, w, tm, tn, tk, warps, stages, depth=int):
    y, kernel = torch.empty(len(x), len(w), dtype=bf16), jit(tiled)
    maps = [TensorDescriptor.from_tensor(t, box) for t, box in ((x, [tm, tk]), (w, [tn, tk]), (y, [tm, tn]))]

    def launch():
        kernel[len(w) // tn, len(x) // tm](*maps, depth(x.shape[1]), tm, tn, tk, num_warps=warps, num_stages=stages)
        return y
    return launch


@case
def quant_proj(v2):
    side = 128 if v2 else 64
    return linear_tma(rand(6144, 4096, dtype=fp8), rand(6144, 4096, dtype=fp8), side, side, 128, 4, 3)


@case
def kv_proj(v2):
    return linear_tma(rand(4224, 6144, dtype=bf16), rand(2048, 6144, dtype=bf16), 128, 256, 64, 8, 4 if v2 else 1)


@healthy
def mixer(ref):
    x, w = rand(4224, 8192, dtype=bf16), rand(6144, 8192, dtype=bf16)
    return (lambda: x @ w.T) if ref else linear_tma(x, w, 128, 256, 64, 8, 4, tl.constexpr)


def batched(a_ptr, b_ptr, c_ptr, S: tl.constexpr, K: tl.constexpr, TM: tl.constexpr, TN: tl.constexpr):
    z = tl.program_id(2)
    a = tl.make_block_ptr(a_ptr + z * S * K, (S, K), (K, 1), (tl.program_id(1) * TM, 0), (TM, 64), (1, 0))
    b = tl.make_block_ptr(b_ptr + z * S * K, (K, S), (S, 1), (0, tl.program_id(0) * TN), (64, TN), (1, 0))
    acc = tl.zeros((TM, TN), tl.float32)
    for _ in range(K // 64):
        acc = tl.dot(tl.load(a), tl.load(b), acc)
        a, b = tl.advance(a, (0, 64)), tl.advance(b, (64, 0))
    c = tl.make_block_ptr(c_ptr + z * S * S, (S, S), (S, 1), (tl.program_id(1) * TM, tl.program_id(0) * TN), (TM, TN), (1, 0))
    tl.store(c, acc.to(tl.float16))


@case
def pair_update(v2):
    a, b, c, t, kernel = rand(32, 1024, 1024), rand(32, 1024, 1024), rand(32, 1024, 1024), 128 if v2 else 32, jit(batched)
    return lambda: (kernel[1024 // t, 1024 // t, 32](a, b, c, 1024, 1024, t, t, num_warps=4, num_stages=3), c)[1]


def outer(g_ptr, x_ptr, out_ptr, rows, R: tl.constexpr, D: tl.constexpr, ATOMIC: tl.constexpr):
    r, d = tl.arange(0, R), tl.program_id(0) * 128 + tl.arange(0, 128)
    acc = tl.zeros((R, 128), tl.float32)
    for t0 in range(0, rows, 64):
        t = tl.program_id(1) * rows + t0 + tl.arange(0, 64)
        acc = tl.dot(tl.load(g_ptr + t[None, :] * R + r[:, None]), tl.load(x_ptr + t[:, None] * D + d[None, :]), acc)
    if ATOMIC:
        tl.atomic_add(out_ptr + r[:, None] * D + d[None, :], acc, sem="relaxed")
    else:
        tl.store(out_ptr + r[:, None] * D + d[None, :], acc)


@case
def lora_grad(v2):
    g, x, out, parts, kernel = rand(32768, 64, dtype=bf16), rand(32768, 2048, dtype=bf16), torch.empty(64, 2048), 16 if v2 else 1, jit(outer)
    return lambda: (kernel[16, parts](g, x, out.zero_() if v2 else out, 32768 // parts, 64, 2048, v2, num_stages=4), out)[1]


def conv3x3(img, wgt, out, sn, sc, sh, sw, H: tl.constexpr, C: tl.constexpr, F_: tl.constexpr):
    p = tl.program_id(0) * 128 + tl.arange(0, 128)
    f = tl.program_id(1) * 128 + tl.arange(0, 128)
    n, y, x = p // (H // 2 * (H // 2)), p // (H // 2) % (H // 2) * 2, p % (H // 2) * 2
    acc = tl.zeros((128, 128), tl.float32)
    for step in range(9 * C // 64):
        tap, c = step // (C // 64), step % (C // 64) * 64 + tl.arange(0, 64)
        iy, ix = y + tap // 3 - 1, x + tap % 3 - 1
        ok = (iy >= 0) & (ix >= 0)
        a = tl.load(img + (n * sn + iy * sh + ix * sw)[:, None] + c[None, :] * sc, mask=ok[:, None], other=0.0)
        acc = tl.dot(a, tl.load(wgt + (tap * C + c)[:, None] * F_ + f[None, :]), acc)
    tl.store(out + p[:, None] * F_ + f[None, :], acc)


@case
def downsample(v2):
    img, wgt, out, kernel = rand(64, 128, 56, 56), rand(9, 128, 256), rand(64 * 28 * 28, 256), jit(conv3x3)
    img = img.contiguous(memory_format=torch.channels_last) if v2 else img
    return lambda: (kernel[len(out) // 128, 2](img, wgt, out, *img.stride(), 56, 128, 256, num_warps=8, num_stages=3), out)[1]


def flash(q_ptr, k_ptr, v_ptr, o_ptr, lse_ptr, NQ, NK, keys, scale, D: tl.constexpr, TQ: tl.constexpr, TK: tl.constexpr, CAUSAL: tl.constexpr):
    block, h, part = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    i, d = block * TQ + tl.arange(0, TQ), tl.arange(0, D)
    q = tl.load(q_ptr + h * NQ * D + i[:, None] * D + d[None, :])
    m_i = tl.full((TQ,), float("-inf"), tl.float32)
    l_i = tl.zeros((TQ,), tl.float32)
    acc = tl.zeros((TQ, D), tl.float32)
    end = (block + 1) * TQ if CAUSAL else keys
    for j0 in range(0, end, TK):
        j = part * keys + j0 + tl.arange(0, TK)
        s = tl.dot(q, tl.load(k_ptr + h * NK * D + j[None, :] * D + d[:, None])) * scale
        if CAUSAL:
            s = tl.where(i[:, None] >= j[None, :], s, float("-inf"))
        m_new = tl.maximum(m_i, tl.max(s, 1))
        alpha = tl.exp2(m_i - m_new)
        p = tl.exp2(s - m_new[:, None])
        l_i = l_i * alpha + tl.sum(p, 1)
        acc = tl.dot(p.to(q.dtype), tl.load(v_ptr + h * NK * D + j[:, None] * D + d[None, :]), acc * alpha[:, None])
        m_i = m_new
    row = (part * tl.num_programs(1) + h) * NQ + i
    tl.store(o_ptr + row[:, None] * D + d[None, :], acc / l_i[:, None])
    tl.store(lse_ptr + row, m_i + tl.log2(l_i))


def merge(o_ptr, lse_ptr, out_ptr, ROWS, D: tl.constexpr, PARTS: tl.constexpr):
    row, d = tl.arange(0, PARTS) * ROWS + tl.program_id(0), tl.arange(0, D)
    lse = tl.load(lse_ptr + row)
    w = tl.exp2(lse - tl.max(lse))
    tl.store(out_ptr + tl.program_id(0) * D + d, tl.sum(tl.load(o_ptr + row[:, None] * D + d[None, :]) * w[:, None], 0) / tl.sum(w))


def attention(heads, nq, nk, d, tq, tk, warps, stages, causal=False, parts=1, ref=False):
    q, k, v = rand(heads, nq, d) * 4, rand(heads, nk, d), rand(heads, nk, d)
    o, lse, out, kernel, join = rand(parts, heads, nq, d), torch.empty(parts, heads, nq), torch.empty_like(q), jit(flash), jit(merge, "_merge")

    def launch():
        if ref:
            with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
                return F.scaled_dot_product_attention(q[None], k[None], v[None], is_causal=causal)
        kernel[nq // tq, heads, parts](q, k, v, o, lse, nq, nk, nk // parts, 1.442695 * d ** -0.5, d, tq, tk, causal, num_warps=warps, num_stages=stages)
        if parts == 1:
            return o
        join[(heads * nq,)](o, lse, out, heads * nq, d, parts)
        return out
    return launch


@case
def gqa_step(v2):
    return attention(8, 16, 65536, 128, 16, 64, 4, 3, parts=32 if v2 else 1)


@case
def causal_256(v2):
    return attention(16, 4096, 4096, 256, 128, 64, 8 if v2 else 4, 2, causal=True)


@case
def vit_attn(v2):
    return attention(96, 1024, 1024, 128, 128 if v2 else 32, 64, 4, 2)


@healthy
def batch_step(ref):
    return attention(264, 16, 4096, 128, 16, 64, 4, 3, ref=ref)
