import { NCU_SETTINGS } from "../../gpu/ncu-settings.js";
import type { Settings, Versions } from "../../model/run.js";
import { parseRow } from "../csv/parse.js";
import type { Bytes } from "../text/bytes.js";
import { eachLine } from "../text/lines.js";

/** What a saved report says of how it was made. */
export interface Session {
  settings: Settings;
  versions: Versions;
}

const NEW_CLOCK_DEFAULT = 2026;

/** ncu's own options, which end where the profiled program's name stands. */
function optionsIn(commandLine: string): Map<string, string> {
  const options = new Map<string, string>();
  const words = (commandLine.match(/\S+/g) ?? []).flatMap((word) => (word.startsWith("--") ? word.split("=") : word));
  const start = words.findIndex((word) => word.startsWith("-"));
  for (let at = start; words[at]?.startsWith("-"); at++) {
    const [name = "", next = "-"] = words.slice(at);
    options.set(name, next.startsWith("-") ? "" : next);
    if (!next.startsWith("-")) at++;
  }
  return options;
}

/** Reads `--page session`. A setting that its command line leaves out had that version's default. */
export async function readSession(bytes: Bytes): Promise<Session> {
  const facts = new Map<string, string>();
  await eachLine(bytes, (line) => {
    const [name = "", value = ""] = parseRow(line, ",") ?? [];
    if (!facts.has(name)) facts.set(name, value);
  });
  const number = (name: string): string | null => /^\d[\d.]*/.exec(facts.get(name) ?? "")?.[0] ?? null;
  const version = number("Nsight Compute Target");
  const commandLine = facts.get("Profiler Command Line");
  const options = optionsIn(commandLine ?? "");
  const setting = (name: keyof Settings, flag: string, usual: string | null): string | null => {
    const value = options.get(flag) ?? (commandLine && !options.has("--config-file-path") ? usual : null);
    return NCU_SETTINGS[name].find((known) => known === value) ?? null;
  };
  const usualClock = version && (Number.parseInt(version, 10) >= NEW_CLOCK_DEFAULT ? "boost" : "base");
  return {
    settings: {
      clockControl: setting("clockControl", "--clock-control", usualClock),
      cacheControl: setting("cacheControl", "--cache-control", "all"),
      replayMode: setting("replayMode", "--replay-mode", "kernel"),
    },
    versions: { profiler: version, driver: number("Display Driver Version"), cuda: number("CUDA Version") },
  };
}
