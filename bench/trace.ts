import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import sqlite from "node-sqlite3-wasm";
import { repeat } from "./inputs.js";

export const SMALL_TRACE = "test/timeline/fixtures/unseen-a/churn.json.gz";
const SMALL_EXPORT = "test/timeline/fixtures/decode.sqlite.gz";
/** Long enough before a kernel to hold its launch. */
const LAUNCH_NS = 100_000;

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

/** An nsys export of little but launches: one loop's rows, doubled later and later in time. */
export function denseExport(path: string, megabytes: number): string {
  writeFileSync(path, gunzipSync(readFileSync(SMALL_EXPORT)));
  const database = new sqlite.Database(path);
  const tables = ["RUNTIME", "KERNEL", "MEMCPY"].map((kind) => `CUPTI_ACTIVITY_KIND_${kind}`);
  const figure = (expression: string, table: string): number =>
    Number(database.get(`SELECT ${expression} AS value FROM CUPTI_ACTIVITY_KIND_${table}`)?.value);
  const [from, to] = [figure("min(start)", "KERNEL") - LAUNCH_NS, figure("max(end)", "KERNEL")];
  const calls = figure("max(correlationId)", "RUNTIME");
  database.exec("PRAGMA temp_store = MEMORY; DELETE FROM NVTX_EVENTS");
  for (const table of tables) database.exec(`DELETE FROM ${table} WHERE end NOT BETWEEN ${from} AND ${to}`);
  for (let copies = 1; statSync(path).size < megabytes * 1e6; ) {
    const more = Math.min(copies, Math.ceil(copies * ((megabytes * 1e6) / statSync(path).size - 1)));
    const shift = copies * (to - from);
    for (const table of tables) {
      database.exec(`
        CREATE TEMP TABLE later AS SELECT * FROM ${table} WHERE correlationId <= ${more * calls};
        UPDATE later SET start = start + ${shift}, end = end + ${shift}, correlationId = correlationId + ${copies * calls};
        INSERT INTO ${table} SELECT * FROM later;
        DROP TABLE later`);
    }
    copies += more;
  }
  database.close();
  return path;
}
