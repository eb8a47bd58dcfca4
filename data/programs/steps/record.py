"""record.py OUT MODULE...: times and traces each case in its own process.

Processes start together, then take turns, so only one runs while it is measured."""
import importlib
import multiprocessing
import os
import statistics
import sys
import time
import traceback
import torch
import torch._dynamo
import torch._inductor.config
from torch.profiler import ProfilerActivity, profile, schedule

BOTH = [ProfilerActivity.CPU, ProfilerActivity.CUDA]


def timed(step, count):
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000 / count


def median_ms(step):
    count = max(6, min(40, int(50 / timed(step, 14))))
    return statistics.median(timed(step, count) for _ in range(5))


def start_profiler():
    with profile(activities=BOTH):
        torch.ones(1, device="cuda").item()


def trace(step, path, stacks, scheduled, steps):
    timed(step, 4)
    plan = schedule(wait=1, warmup=2, active=steps, repeat=1) if scheduled else None
    with profile(activities=BOTH, with_stack=bool(stacks), schedule=plan) as profiler:
        for _ in range(steps + 3 * scheduled):
            step()
            if scheduled:
                profiler.step()
        torch.cuda.synchronize()
    profiler.export_chrome_trace(path)


def pair(out, name, build, how):
    steps = [build(False), build(True)]
    for step in steps:
        timed(step, 3)
    yield
    print("TIME", name, *(f"{median_ms(s):.4f}" for s in steps), flush=True)
    yield
    start_profiler()
    yield
    for step, suffix in zip(steps, ("", "_v2")):
        trace(step, f"{out}/{name}{suffix}.json", *how)
    yield


def training(out, module, variant, run):
    step = module.Trainer(variant == "after").step
    timed(step, 5)
    yield
    print("TRAIN", variant, run, f"{module.step_ms(step):.4f}", flush=True)
    yield
    start_profiler()
    yield
    module.trace(step, f"{out}/{variant}-{run}.json")
    yield


def serve(job, pipe):
    try:
        while pipe.recv():
            next(job)
            pipe.send(True)
    except Exception:
        traceback.print_exc()
        pipe.send(False)


def take_turns(jobs):
    live, children = {}, []
    for job in jobs:
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.get_context("fork").Process(target=serve, args=(job, theirs))
        child.start()
        theirs.close()
        live[ours] = child
        children.append(child)

    def finish(pipe, seconds):
        try:
            if pipe.poll(seconds) and pipe.recv():
                return
        except EOFError:
            pass
        live.pop(pipe).kill()
    for together in (True, False, True, False):
        start = time.time()
        for pipe in list(live):
            pipe.send(True)
            if not together:
                finish(pipe, 10)
        for pipe in list(live) if together else []:
            finish(pipe, max(1, start + 45 - time.time()))
        print(f"stage {time.time() - start:.1f} s, {len(live)} alive", flush=True)
    for pipe in live:
        pipe.send(False)
    for child in children:
        child.join(2)
        child.kill()


if __name__ == "__main__":
    out, only = sys.argv[1], os.environ.get("ONLY", "").split()
    for module in map(importlib.import_module, sys.argv[2:]):
        if hasattr(module, "CASES"):
            take_turns([pair(out, n, *c) for n, c in module.CASES.items() if not only or n in only])
        else:
            take_turns([training(out, module, v, r) for r in range(1, 6) for v in ("before", "after")])
