// Writes the PyTorch trace of a made-up program, by running it against a launch queue. Times are in microseconds.

export class Program {
  events = [];
  now = 1000;
  thread = 1;
  private correlation = 0;
  private readonly streams = new Map();

  span(cat, name, body) {
    const event = { ph: "X", cat, name, pid: 9, tid: this.thread, ts: this.now, dur: 0 };
    this.events.push(event);
    body(event);
    event.dur = this.now - event.ts;
  }

  host(us, name = undefined) {
    const pass = () => {
      this.now += us;
    };
    if (name) this.span("python_function", name, pass);
    else pass();
  }

  /** `work` is queued `us` into the call. A call that `blocks` returns when that work is done. `after` lists streams, as `{ of: "1 7" }` if on GPU 1. */
  call(name, us, work = undefined, { device = 0, stream = 7, after = [], blocks = false } = {}) {
    this.span("cuda_runtime", name, (event) => {
      event.args = { correlation: ++this.correlation };
      this.now += us;
      for (const { cat, name: own, dur, ...args } of [work ?? []].flat()) {
        const busy = [stream, ...after].map((one) => (this.streams.get(one.of ?? `${device} ${one}`) ?? 0) + 1);
        const ts = Math.max(this.now + 2, ...busy);
        this.streams.set(`${device} ${stream}`, ts + dur);
        const all = { ...args, ...event.args, device, stream };
        this.events.push({ ph: "X", cat, name: own, pid: device, tid: stream, ts, dur, args: all });
        if (blocks) this.now = ts + dur + 3;
      }
    });
  }

  kernel(dur, { name = "scale", operator = "aten::mul", ...where } = {}) {
    const work = { cat: "kernel", name, dur, grid: [4096, 1, 1], block: [256, 1, 1] };
    this.span("cpu_op", operator, () => {
      this.host(8);
      this.call("cudaLaunchKernel", 5, work, where);
    });
  }

  kernels(count, dur, options = {}) {
    for (let at = 0; at < count; at++) this.kernel(dur, options);
  }

  graph(count, dur) {
    this.call("cudaGraphLaunch", 10, Array(count).fill({ cat: "kernel", name: "scale", dur }));
  }

  /** `kind` is PyTorch's own wording, such as `HtoD (Pageable -> Device)`. */
  copy(kind, bytes, dur, where = {}) {
    const work = { cat: "gpu_memcpy", name: `Memcpy ${kind}`, dur, bytes };
    this.call("cudaMemcpyAsync", 5, work, { blocks: kind.includes("Pageable") && bytes > 65_536, ...where });
  }

  wait(name = "cudaDeviceSynchronize", us = 4) {
    this.span("cuda_runtime", name, () => {
      this.now = Math.max(this.now, ...this.streams.values()) + us;
    });
  }

  item() {
    this.span("cpu_op", "aten::item", () => {
      this.copy("DtoH (Device -> Pinned)", 4, 2);
      this.wait("cudaStreamSynchronize");
    });
  }
}

/** `mark` names each step's range; without one, the steps are not marked. */
export function eventsOf(step, { steps = 6, mark = (at) => `ProfilerStep#${at}`, before = (_) => {} } = {}) {
  const program = new Program();
  before(program);
  for (let at = 0; at < steps; at++) {
    if (mark) program.span("user_annotation", mark(at), () => step(program, at));
    else step(program, at);
  }
  program.wait();
  return program.events;
}

export function traceText(traceEvents, header = {}) {
  const gpu = { name: "NVIDIA H100", computeMajor: 9, computeMinor: 0, numSms: 132, warpSize: 32 };
  const deviceProperties = [0, 1].map((id) => ({ id, ...gpu }));
  return JSON.stringify({ schemaVersion: 1, deviceProperties, ...header, traceEvents }, null, 1);
}

export const traceOf = (step, options = {}) => traceText(eventsOf(step, options), options.header);
