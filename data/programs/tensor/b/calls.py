"""cuBLAS, cuDNN and attention back ends, called from PyTorch."""
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend as Backend, sdpa_kernel
from cases import case, healthy, rand

BF16, FP32 = torch.bfloat16, torch.float32


def nhwc(t):
    return t.contiguous(memory_format=torch.channels_last)


def attend(backend, *qkv):
    def launch():
        with sdpa_kernel(backend):
            return F.scaled_dot_product_attention(*qkv)
    return launch


@case
def grad_weight(v2):
    torch.backends.cuda.matmul.allow_tf32 = v2
    dy, x = rand(8192, 3072, dtype=FP32), rand(8192, 1536, dtype=FP32)
    return lambda: dy.T @ x


@case
def volume_conv(v2):
    torch.backends.cudnn.allow_tf32 = v2
    x, w = rand(2, 64, 32, 48, 48, dtype=FP32), rand(128, 64, 3, 3, 3, dtype=FP32)
    return lambda: F.conv3d(x, w, padding=1)


@case
def context(v2):
    p, v = F.pad(rand(192, 577, 577), (0, 7 * v2)), F.pad(rand(192, 577, 128), (0, 0, 0, 7 * v2))
    return lambda: p @ v


@case
def genes(v2):
    torch.backends.cuda.matmul.allow_tf32 = True
    x, w = (F.pad(rand(4096, 3001, dtype=FP32), (0, 7 * v2)) for _ in "xw")
    return lambda: x @ w.T


@case
def video_attention(v2):
    return attend(Backend.CUDNN_ATTENTION if v2 else Backend.EFFICIENT_ATTENTION, *(rand(1, 20, 8192, 64) for _ in "qkv"))


@case
def image_attention(v2):
    return attend(Backend.CUDNN_ATTENTION if v2 else Backend.FLASH_ATTENTION, *(rand(4, 16, 2304, 128) for _ in "qkv"))


@healthy
def unet_conv(ref):
    x, w = nhwc(rand(16, 512, 64, 64, dtype=BF16)), nhwc(rand(512, 512, 3, 3, dtype=BF16))
    return None if ref else lambda: F.conv2d(x, w, padding=1)


@healthy
def expert_bmm(ref):
    a, b = rand(8, 2048, 4096), rand(8, 4096, 3072)
    return None if ref else lambda: a @ b


@healthy
def small_batch(ref):
    x, w = rand(4, 8192, dtype=BF16), rand(28672, 8192, dtype=BF16)
    return None if ref else lambda: F.linear(x, w)
