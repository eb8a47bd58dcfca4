"""Each program is a generator that yields after every step. `alt` makes one change."""
import itertools
import re
import zlib
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.profiler import record_function

DEV, BF = "cuda", torch.bfloat16


def rand(*shape, dtype=BF):
    return torch.randn(*shape, device=DEV, dtype=dtype)


def dense(*sizes, dtype=BF):
    layers = []
    for a, b in zip(sizes, sizes[1:]):
        layers += [nn.Linear(a, b, device=DEV, dtype=dtype), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def convs(*channels):
    layers = []
    for a, b in zip(channels, channels[1:]):
        layers += [nn.Conv2d(a, b, 3, padding=1), nn.ReLU()]
    return nn.Sequential(*layers[:-1]).to(DEV, BF, memory_format=torch.channels_last)


def record(fn):
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            fn()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        fn()
    return graph


def pendulums(alt):
    angle, speed = rand(8192, dtype=torch.float32), torch.zeros(8192, device=DEV)

    def advance():
        for _ in range(18):
            pull = -9.81 * torch.sin(angle) - 0.1 * speed
            speed.add_(pull * 0.002)
            angle.add_(speed * 0.002)
    graph = record(advance) if alt else None
    while True:
        graph.replay() if alt else advance()
        yield


def churn(alt):
    net = dense(64, 256, 256, 256, 128, 2, dtype=torch.float32)
    opt = torch.optim.SGD(net.parameters(), 0.01, momentum=0.9)
    x, y = rand(128, 64, dtype=torch.float32), torch.randint(2, (128,), device=DEV)

    def fit():
        opt.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
    graph = record(fit) if alt else None
    while True:
        graph.replay() if alt else fit()
        yield


def lidar(alt):
    net, sweeps = dense(1024, 2048, 1).requires_grad_(False), rand(8, 32768, 1024)
    depth = rand(8, 32768, dtype=torch.float32)

    def mean_score(points, z):
        near = (z * 20 + 30).clamp(0, 80).sqrt() < 6
        score = net(points).squeeze(1).float()
        return (score * near).sum() / near.sum() if alt else score[near].mean()
    while True:
        torch.stack([mean_score(p, z) for p, z in zip(sweeps, depth)])
        yield


def storyteller(alt):
    table, head = rand(128000, 512), rand(128000, 5120) * 0.02
    body = dense(512, 512, 512, 512, 5120).requires_grad_(False)
    token = torch.zeros(1, dtype=torch.long, device=DEV)
    while True:
        story = []
        for _ in range(6):
            hidden = body(F.layer_norm(F.embedding(token, table), (512,)))
            token = F.linear(hidden, head).argmax(-1)
            story.append(token if alt else int(token))
        if alt:
            story = torch.cat(story).tolist()
        yield


def birds(alt):
    net, x = dense(4096, 4096, 4096, 4096, 12).requires_grad_(False), rand(8192, 4096)
    y, hits = torch.randint(12, (8192,), device=DEV), [0] * 12
    while True:
        with record_function("forward"):
            right = net(x).argmax(1) == y
        with record_function("metrics"):
            for c in range(12):
                count = (right & (y == c)).sum()
                hits[c] += count if alt else count.cpu().numpy()
        yield


def roads(alt):
    net = convs(3, 64, 64, 64, 1)
    opt = torch.optim.SGD(net.parameters(), 1e-3)
    tiles = np.random.default_rng(0).integers(0, 255, (16, 192, 192, 3), dtype=np.uint8)

    def augment(batch):
        if alt:
            x = torch.from_numpy(batch).to(DEV).flip(2).float() / 255
            return (x ** 0.8 - 0.45) / 0.22
        x = batch[:, :, ::-1].astype(np.float32) / 255
        return torch.from_numpy((x ** 0.8 - 0.45) / 0.22).to(DEV)
    while True:
        x = augment(tiles).to(BF).permute(0, 3, 1, 2)
        opt.zero_grad()
        F.mse_loss(net(x), x[:, :1]).backward()
        opt.step()
        yield


def reviews(alt):
    rng = np.random.default_rng(1)
    texts = [" ".join(f"Word{n}," for n in rng.integers(0, 9000, 128)) for _ in range(128)]
    table, net = rand(30000, 2048), dense(2048, 4096, 4096, 4096, 2048, 5).requires_grad_(False)

    def encode():
        return torch.tensor([[zlib.crc32(w.encode()) % 30000 for w in re.findall(r"\w+", t.lower())] for t in texts])
    ready = encode()
    while True:
        with record_function("prepare"):
            ids = ready if alt else encode()
        with record_function("classify"):
            net(F.embedding(ids.to(DEV, non_blocking=True), table)).mean(1)
        yield


def upscaler(alt):
    net = nn.Sequential(convs(3, 32, 32, 48), nn.PixelShuffle(4)).requires_grad_(False)
    frames = rand(2, 3, 270, 480)
    out = torch.empty(2, 3, 1080, 1920, pin_memory=alt)
    while True:
        out.copy_(net(frames).float().contiguous())
        yield


def captions(alt):
    encoder, decoder = (dense(2048, 4096, 4096, 2048, dtype=torch.half).requires_grad_(False) for _ in range(2))
    x = rand(4096, 2048, dtype=torch.half)

    def features():
        return encoder(x) if alt else encoder(x).cpu().numpy()

    def describe(f):
        return decoder(torch.as_tensor(f, device=DEV))
    while True:
        describe(features())
        yield


def forecaster(alt):
    net, x = dense(1024, 4096, 4096, 1024), rand(16384, 1024)
    opt = torch.optim.AdamW(net.parameters(), 1e-4, fused=True)
    while True:
        loss = F.smooth_l1_loss(net(x), x)
        loss.backward()
        opt.step()
        opt.zero_grad()
        del loss
        if not alt:
            torch.cuda.empty_cache()
        yield


def seismic(alt):
    shots = [torch.rand(4096, 4096) for _ in range(3)]
    if alt:
        shots = [s.pin_memory() for s in shots]
    for shot in itertools.cycle(shots):
        x = (shot if alt else shot.pin_memory()).to(DEV, non_blocking=True)
        torch.fft.rfft(x).abs().amax(1).cpu()
        yield


def translator(alt):
    net, x = dense(4096, 8192, 8192, 4096), rand(16384, 4096)
    opt, history = torch.optim.SGD(net.parameters(), 1e-3), []
    while True:
        opt.zero_grad()
        loss = F.mse_loss(net(x), x)
        loss.backward()
        opt.step()
        history.append(loss.detach() if alt else loss.item())
        yield


def ocean(alt):
    height = rand(6144, 6144, dtype=torch.float32)

    def relax():
        for _ in range(14):
            around = height.roll(1, 0) + height.roll(-1, 0) + height.roll(1, 1) + height.roll(-1, 1)
            height.lerp_(around * 0.25, 0.5)
    graph = record(relax) if alt else None
    while True:
        graph.replay() if alt else relax()
        yield


def catalogue(alt):
    net, side = dense(4096, 8192, 8192, 8192, 256).requires_grad_(False), torch.cuda.Stream()
    host, slots = torch.ones(16384, 4096, dtype=BF).pin_memory(), [rand(16384, 4096), rand(16384, 4096)]
    for i in itertools.count():
        main = torch.cuda.current_stream()
        main.wait_stream(side)
        side.wait_stream(main)
        if not alt:
            with torch.cuda.stream(side), record_function("next batch"):
                slots[1 - i % 2].copy_(host, non_blocking=True)
        net(slots[i % 2])
        yield


# program: (Python stacks, schedule, steps)
TRACING = {pendulums: (0, 0, 3), churn: (1, 1, 3), lidar: (0, 1, 3), storyteller: (1, 0, 3), birds: (0, 1, 4),
           roads: (1, 1, 3), reviews: (0, 0, 4), upscaler: (0, 1, 5), captions: (1, 0, 4), forecaster: (0, 0, 4),
           seismic: (1, 1, 4), translator: (1, 1, 4), ocean: (0, 0, 3), catalogue: (0, 1, 5)}
CASES = {p.__name__: (lambda alt, p=p: p(alt).__next__, how) for p, how in TRACING.items()}
