"""Runs each case and its twin (or, for a healthy kernel, its yardstick). CHECK=1 compares their outputs."""
import os
import torch
import triton

label = ""


def jit(fn, suffix="", **options):
    name = label + suffix
    kernel = triton.jit(fn, repr=lambda _: name, **options)
    kernel.hash = kernel.cache_key + name  # the cache ignores names
    return kernel


def rand(*shape, dtype=torch.float16):
    return (torch.randn(*shape) * (16 if dtype == torch.int8 else 0.5)).to(dtype)


def case(make, second="_v2"):
    global label
    outputs = []
    for changed in (False, True):
        label = make.__name__ + second * changed
        if label in os.environ.get("SKIP", "").split():
            continue
        try:
            torch.manual_seed(1)
            launch = make(changed)
            if launch is None:
                continue
            if os.environ.get("CHECK"):
                outputs.append(launch().flatten()[::37].float())
            else:
                launch()
                torch.cuda.synchronize()
                with torch.cuda.nvtx.range(label), torch.cuda.profiler.profile():
                    launch()
                    torch.cuda.synchronize()
        except Exception as error:
            print(label, "FAILED", repr(error)[-300:])
        launch = None
        torch.cuda.empty_cache()
    if len(outputs) == 2:
        print(make.__name__, "differs by %.1e" % ((outputs[0] - outputs[1]).norm() / outputs[0].norm()).item())


def healthy(make):
    case(make, "_ref")


torch.set_default_device("cuda")
