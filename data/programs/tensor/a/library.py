"""Library calls from PyTorch."""
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from cases import case, healthy, rand

bf16, fp32 = torch.bfloat16, torch.float32


def sdpa(backend, q, k, v, **options):
    def launch():
        with sdpa_kernel(backend):
            return F.scaled_dot_product_attention(q, k, v, **options)
    return launch


@case
def scores(v2):
    a, b = rand(48, 1024, 512, dtype=fp32), rand(48, 512, 1024, dtype=fp32)
    return torch.autocast("cuda", bf16, enabled=v2)(lambda: torch.bmm(a, b))


@case
def resblock(v2):
    torch.backends.cudnn.allow_tf32 = v2
    x, w = (t.contiguous(memory_format=torch.channels_last) for t in (rand(32, 256, 28, 28, dtype=fp32), rand(256, 256, 3, 3, dtype=fp32)))
    return lambda: F.conv2d(x, w, padding=1)


@case
def tabular(v2):
    x, w = (F.pad(t, (0, 3 * v2)) for t in (rand(16384, 1437), rand(2048, 1437)))
    return lambda: F.linear(x, w)


@case
def classifier(v2):
    x, w = rand(8192, 2048, dtype=bf16), F.pad(rand(2048, 5002, dtype=bf16), (0, 54 * v2))
    return lambda: (x @ w)[:, :5002]


@case
def llama_prefill(v2):
    return sdpa(SDPBackend.CUDNN_ATTENTION if v2 else SDPBackend.FLASH_ATTENTION, *(rand(2, 32, 4096, 128, dtype=bf16) for _ in "qkv"), is_causal=True)


@case
def long_step(v2):
    return sdpa(SDPBackend.FLASH_ATTENTION if v2 else SDPBackend.EFFICIENT_ATTENTION, rand(1, 16, 1, 128), rand(1, 16, 32768, 128), rand(1, 16, 32768, 128))


@healthy
def fp8_linear(ref):
    x, w, one = rand(8192, 8192, dtype=torch.float8_e4m3fn), rand(6144, 8192, dtype=torch.float8_e4m3fn), torch.ones(())
    return None if ref else lambda: torch._scaled_mm(x, w.T, one, one, out_dtype=bf16, use_fast_accum=True)


@healthy
def double_product(ref):
    a, b = rand(4096, 2048, dtype=torch.float64), rand(2048, 4096, dtype=torch.float64)
    return None if ref else lambda: a @ b


@healthy
def encoder_attention(ref):
    return None if ref else sdpa(SDPBackend.CUDNN_ATTENTION, *(rand(2, 24, 4096, 128) for _ in "qkv"))
