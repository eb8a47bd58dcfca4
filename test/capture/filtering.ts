import { writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import { fixture, folder } from "../helpers.js";

export function useFilteringNcu() {
  beforeEach(() => void vi.stubEnv("PATH", fixture("capture/filtering") + delimiter + process.env.PATH));
  afterEach(() => void vi.unstubAllEnvs());
}

/** A script's lines for launches like `blur|1000|50000`. */
export const launching = (...launches) => launches.map((launch) => `echo "K ${launch}"\n`).join("");
export const looping = (times, ...launches) => launching(...launches).repeat(times);

/** A folder of shell scripts, where the stand-in ncu logs its passes. */
export function programs(scripts) {
  const place = folder();
  const own = {
    ...place,
    scripts(more) {
      for (const [name, body] of Object.entries(more))
        writeFileSync(place.path(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
      return own;
    },
    capture: (line) => place.run("capture", ...line.split(" ")),
    /** Those since the last call. */
    passes() {
      const lines = place.has("passes.log") ? place.read("passes.log").split("\n").filter(Boolean) : [];
      place.write({ "passes.log": "" });
      return lines.map((line) => JSON.parse(line));
    },
    counted: () =>
      own
        .passes()
        .filter(({ isThorough }) => isThorough)
        .map(({ launches }) => launches.map((cells) => cells.join("|"))),
  };
  return own.scripts(scripts);
}
