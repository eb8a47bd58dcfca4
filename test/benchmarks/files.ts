export const hyperfine = (commands, more = {}) =>
  JSON.stringify({ results: Object.entries(commands).map(([command, times]) => ({ command, times, ...more })) });

export const google = (rows, context = {}) =>
  JSON.stringify({ context: { num_cpus: 8, ...context }, benchmarks: rows });

const summary = (tag, value) => ({ tag, data: [{ name: "value", type: "float64", value: String(value) }] });

/** Each state has its axes, its `seconds`, and perhaps the `items` that it handles, a `device` or a `skip` reason. */
export function nvbench(name, states, gpus = ["Made-up GPU"]) {
  const stateOf = ({ seconds, items, device = 0, skip, ...axes }) => ({
    device,
    axis_values: Object.entries(axes).map(([axis, value]) => ({ name: axis, type: "string", value: String(value) })),
    is_skipped: Boolean(skip),
    skip_reason: skip,
    summaries: skip
      ? null
      : [
          summary("nv/cold/sample_size", 500),
          summary("nv/cold/time/cpu/mean", seconds * 2),
          summary("nv/cold/time/gpu/mean", seconds),
          ...(items ? [summary("nv/cold/bw/item_rate", items / seconds)] : []),
        ],
  });
  return JSON.stringify({
    meta: { argv: ["/home/ada/bench", "--token", "hunter2hunter2"], version: { nvbench: {} } },
    devices: gpus.map((gpu, id) => ({ id, name: gpu })),
    benchmarks: [{ name, states: states.map(stateOf) }],
  });
}

export const around = (seconds) => [1, 1.002, 0.998, 1.001, 0.999].map((factor) => factor * seconds);
