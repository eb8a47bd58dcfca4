import { appendFileSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { repeat } from "./inputs.js";

export const SMALL_TRACE = "test/timeline/fixtures/unseen-a/churn.json.gz";

interface Event {
  ph: string;
  cat?: string;
  ts: number;
  dur: number;
  args?: { correlation?: number };
}

/** The events of a training step with Python's stacks, repeated later and later in time. */
export function longTrace(path: string, megabytes: number): string {
  const { traceEvents, ...header } = JSON.parse(gunzipSync(readFileSync(SMALL_TRACE)).toString());
  const events = (traceEvents as Event[]).filter(({ ph, cat }) => ph === "X" && cat !== "Trace");
  const length = Math.ceil(
    Math.max(...events.map(({ ts, dur }) => ts + dur)) - Math.min(...events.map(({ ts }) => ts)),
  );
  const moved = ({ ts, args, ...event }: Event, copy: number): string => {
    const correlation = args?.correlation && args.correlation + copy * 100_000;
    return `,\n${JSON.stringify({ ...event, ts: ts + copy * length, args: { ...args, correlation } })}`;
  };
  const head = `${JSON.stringify(header).slice(0, -1)},"traceEvents":[{"ph":"M"}`;
  repeat(path, megabytes, head, (copy) => events.map((event) => moved(event, copy)).join(""));
  appendFileSync(path, "\n]}\n");
  return path;
}
