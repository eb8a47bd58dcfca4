"""Each program is a class with a `run` method for one step. `revised` makes one change."""
import io
import json
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import nn
from torch.profiler import record_function as scope

GPU = {"device": "cuda", "dtype": torch.float16}
CASES = {}


def case(stacks, scheduled, steps):
    def register(cls):
        CASES[cls.__name__.lower()] = (lambda revised: cls(revised).run, (stacks, scheduled, steps))
        return cls
    return register


class Tower(nn.Module):
    def __init__(self, width, depth, train=False):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, width, device="cuda", dtype=torch.bfloat16 if train else torch.float16)
                                    for _ in range(depth))
        self.requires_grad_(train)

    def forward(self, x):
        for layer in self.layers:
            x = F.silu(layer(x))
        return x


class Replayable:
    graph = None

    def capture(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda.synchronize()
            self.compute()
        torch.cuda.synchronize()
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph):
            self.compute()

    def run(self):
        if self.graph is None:
            self.compute()
        else:
            self.graph.replay()


@case(False, True, 3)
class Assistant(Replayable):
    def __init__(self, revised):
        self.x, self.cache = torch.randn(1, 1, 512, **GPU), torch.randn(8, 2, 1, 8, 256, 64, **GPU)
        self.weights = torch.randn(8, 4, 512, 512, **GPU) * 0.03
        if revised:
            self.capture()

    def compute(self):
        x = self.x
        for (q, o, up, down), (k, v) in zip(self.weights, self.cache):
            with scope("attention"):
                query = F.linear(F.layer_norm(x, (512,)), q).view(1, 8, 1, 64)
                x = x + F.linear(((query @ k.mT).softmax(-1) @ v).view(1, 1, 512), o)
            with scope("feed forward"):
                x = x + F.linear(F.gelu(F.linear(x, up)), down)
        self.out = x


@case(True, False, 3)
class Matching(Replayable):
    def __init__(self, revised):
        self.kernel = torch.rand(16, 256, 256, device="cuda")
        if revised:
            self.capture()

    def compute(self):
        plan = self.kernel
        for _ in range(30):
            plan = plan / plan.sum(1, keepdim=True)
            plan = plan / plan.sum(2, keepdim=True)
        self.plan = plan


@case(False, False, 3)
class Experts:
    def __init__(self, revised):
        self.x, self.experts = torch.randn(32768, 3072, **GPU), [Tower(3072, 1) for _ in range(8)]
        self.route, self.revised = torch.randperm(32768, device="cuda") % 8, revised

    def run(self):
        out = torch.empty_like(self.x)
        groups = self.route.argsort().view(8, -1) if self.revised else None
        for e, expert in enumerate(self.experts):
            rows = groups[e] if self.revised else torch.nonzero(self.route == e).flatten()
            out.index_copy_(0, rows, expert(self.x.index_select(0, rows)))


@case(True, True, 3)
class Denoiser:
    def __init__(self, revised):
        self.net, self.x = Tower(4096, 1), torch.randn(4096, 4096, **GPU)
        self.freq, self.revised = torch.rand(2048, **GPU), revised
        self.times = torch.arange(8, device="cuda").float()

    def run(self):
        x = self.x
        for t in range(8):
            now = self.times[t] if self.revised else torch.tensor(float(t), device="cuda")
            phase = self.freq * now
            x = torch.lerp(x, self.net(x + torch.cat([phase.sin(), phase.cos()])), 0.1)


@case(False, True, 3)
class Speech:
    def __init__(self, revised):
        self.net, self.revised = Tower(4096, 6, train=True), revised
        self.x = torch.randn(2048, 4096, device="cuda", dtype=torch.bfloat16)
        self.optimizer = torch.optim.SGD(self.net.parameters(), 1e-3)

    def run(self):
        self.optimizer.zero_grad()
        self.net(self.x).square().mean().backward()
        for p in self.net.parameters():
            if self.revised:
                p.grad.nan_to_num_(0, 0, 0)
            elif not torch.isfinite(p.grad.sum()):
                p.grad.nan_to_num_(0, 0, 0)
        self.optimizer.step()


class Photos(torch.utils.data.Dataset):
    def __init__(self):
        file = io.BytesIO()
        Image.fromarray(np.random.default_rng(0).integers(0, 255, (384, 384, 3), dtype=np.uint8)).save(file, "JPEG")
        self.data = file.getvalue()

    def __len__(self):
        return 50000

    def __getitem__(self, i):
        return torch.from_numpy(np.array(Image.open(io.BytesIO(self.data)).resize((128, 128))))


@case(False, True, 4)
class Flowers:
    def __init__(self, revised):
        self.loader = iter(torch.utils.data.DataLoader(Photos(), 8, num_workers=6 if revised else 0))
        self.embed, self.net = torch.randn(12, 4096, **GPU), Tower(4096, 3)

    def run(self):
        pixels = next(self.loader).cuda(non_blocking=True).half() / 255
        self.net(pixels.view(-1, 12) @ self.embed).mean(0)


@case(True, False, 4)
class Ranker:
    def __init__(self, revised):
        self.net, self.x = Tower(4096, 8), torch.randn(8192, 4096, **GPU)
        self.revised, self.last = revised, np.zeros((96, 64), np.float32)

    def report(self, scores):
        self.line = json.dumps({"scores": scores.tolist()})

    def run(self):
        scores = self.net(self.x)[:96, :64].float()
        if self.revised:
            self.report(self.last)
        self.last = scores.cpu().numpy()
        if not self.revised:
            self.report(self.last)


@case(False, False, 4)
class Shoppers:
    def __init__(self, revised):
        self.net, self.items = Tower(2048, 8), torch.randn(200000, 2048, **GPU)
        self.popularity, self.rng = np.full(200000, 1 / 200000), np.random.default_rng(0)
        self.weights, self.revised = torch.tensor(self.popularity, device="cuda").float(), revised

    def run(self):
        with scope("negatives"):
            if self.revised:
                picks = torch.multinomial(self.weights, 16384, replacement=True)
            else:
                picks = torch.from_numpy(self.rng.choice(200000, 16384, p=self.popularity)).cuda()
        with scope("score"):
            self.net(self.items[picks])


@case(False, True, 4)
class Search:
    def __init__(self, revised):
        self.index = torch.rand(40000, 768).half()
        if revised:
            self.index = self.index.cuda()
        self.net, self.queries = Tower(768, 4), torch.randn(4096, 768, **GPU)

    def run(self):
        (self.net(self.queries) @ self.index.to("cuda").T).argmax(1)


@case(True, True, 4)
class Scans:
    def __init__(self, revised):
        self.net, self.revised = Tower(4096, 5), revised
        self.volume, self.stream = torch.rand(16384, 4096).half().pin_memory(), torch.cuda.Stream()
        self.now, self.later = self.volume.cuda(), self.volume.cuda()

    def run(self):
        if self.revised:
            torch.cuda.current_stream().wait_stream(self.stream)
            self.stream.wait_stream(torch.cuda.current_stream())
            self.now, self.later = self.later, self.now
            with torch.cuda.stream(self.stream):
                self.later.copy_(self.volume, non_blocking=True)
        else:
            self.now.copy_(self.volume, non_blocking=True)
        self.net(self.now)


@case(True, True, 3)
class Proteins:
    def __init__(self, revised):
        self.chains, self.revised = [torch.randn(16, n, 64, **GPU) for n in (2048, 4096, 3072)], revised

    def fold(self, x):
        return (x @ x.mT).softmax(-1) @ x

    def run(self):
        for chain in self.chains:
            self.fold(chain)
            if not self.revised:
                torch.cuda.empty_cache()


@case(False, True, 4)
class Moderation:
    def __init__(self, revised):
        self.net, self.x, self.revised = Tower(8192, 8), torch.randn(8192, 8192, **GPU), revised

    def run(self):
        with scope("infer"):
            score = self.net(self.x).amax(1)
        with scope("select"):
            self.flagged = score > 0.005 if self.revised else (score > 0.005).nonzero().cpu()


@case(True, False, 5)
class Weather:
    def __init__(self, revised):
        self.net, self.x, self.revised = Tower(8192, 7), torch.randn(8192, 8192, **GPU), revised
        self.stations = np.random.default_rng(0).random(300000)

    def run(self):
        out = self.net(self.x)
        if not self.revised:
            self.median = np.sort(self.stations)[150000]
        self.mean = out.mean().item()


@case(False, False, 3)
class Options(Replayable):
    def __init__(self, revised):
        self.price, self.noise = torch.ones(12_000_000, device="cuda"), torch.randn(12_000_000, device="cuda")
        if revised:
            self.capture()

    def compute(self):
        price = self.price
        for _ in range(40):
            price = price * torch.exp(self.noise * 0.01 + 0.0001)
        self.value = (price - 1).relu().mean()
