"""Trains a small residual classifier and logs its gradient norm.

    python train_step.py [--norm-on-device] [--trace trace.json.gz]
"""
import argparse
import statistics
import time
import torch
import torch.nn.functional as F
from torch import nn
from torch.profiler import ProfilerActivity, profile, record_function, schedule

WIDTH, BLOCKS, CLASSES, BATCH, LOG_EVERY = 1024, 4, 1000, 20480, 50


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x):
        return x + self.down(F.gelu(self.up(self.norm(x))))


class Trainer:
    def __init__(self, norm_on_device):
        torch.manual_seed(0)
        self.model = nn.Sequential(*(Block() for _ in range(BLOCKS)), nn.Linear(WIDTH, CLASSES)).to("cuda", torch.bfloat16)
        self.optimizer = torch.optim.AdamW(self.model.parameters(), lr=1e-4, fused=True)
        self.inputs = torch.randn(BATCH, WIDTH, device="cuda", dtype=torch.bfloat16)
        self.labels = torch.randint(CLASSES, (BATCH,), device="cuda")
        self.norm_on_device, self.steps, self.log = norm_on_device, 0, []

    def grad_norm(self):
        if self.norm_on_device:
            return torch.stack([p.grad.norm() for p in self.model.parameters()]).float().norm()
        return sum(p.grad.norm().item() ** 2 for p in self.model.parameters()) ** 0.5

    def step(self):
        self.optimizer.zero_grad()
        with record_function("forward"):
            loss = F.cross_entropy(self.model(self.inputs), self.labels)
        with record_function("backward"):
            loss.backward()
        with record_function("grad_norm"):
            norm = self.grad_norm()
        self.optimizer.step()
        self.steps += 1
        if self.steps % LOG_EVERY == 0:
            self.log.append((self.steps, float(norm)))


def step_ms(step):
    """The median of five rounds of 20 steps, after one round of warm-up."""
    rounds = []
    for _ in range(6):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(20):
            step()
        torch.cuda.synchronize()
        rounds.append((time.perf_counter() - start) * 1000 / 20)
    return statistics.median(rounds[1:])


def trace(step, path):
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], schedule=schedule(wait=1, warmup=2, active=3, repeat=1),
                 on_trace_ready=lambda p: p.export_chrome_trace(path)) as profiler:
        for i in range(6):
            step()
            if i == 2:
                torch.cuda.synchronize()  # keep warm-up work out of the trace
            profiler.step()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--norm-on-device", action="store_true", help="read the gradient norm only when it is logged")
    parser.add_argument("--trace", help="write a PyTorch profiler trace here")
    args = parser.parse_args()
    trainer = Trainer(args.norm_on_device)
    print(f"{step_ms(trainer.step):.3f} ms a step")
    if args.trace:
        trace(trainer.step, args.trace)
