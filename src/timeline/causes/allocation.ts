// The driver maps and unmaps memory on the host's time, and waits for the GPU before it frees any.

import { edited, hostBeats, removed, totalNs } from "../beat.js";
import { type Cause, callCount, costliestNames } from "../remedy.js";

export const allocation: Cause = ({ beats, steps, sitesOf }) => {
  const calls = hostBeats(beats, "allocation");
  if (calls.length === 0) return null;
  return {
    beats: edited(beats, calls, removed),
    evidence: () => {
      const named = new Set(calls.map(({ call }) => call?.name));
      const sites = sitesOf(calls)
        .map((site) => ({ ...site, names: site.names.filter((name) => !named.has(name)) }))
        .filter((site) => site.names.length > 0 || site.function || site.range);
      return {
        id: "allocation",
        count: (callCount(calls) + calls.filter(({ call }) => !call).length) / steps,
        ns: totalNs(calls) / steps,
        calls: costliestNames(
          calls,
          ({ call }) => call?.name ?? "pin_memory",
          ({ ns }) => ns,
        ),
        emptiesCache: sites.some(({ names }) => names.some((name) => /empty_?cache/i.test(name))),
        pins: 2 * totalNs(calls.filter(({ call }) => !call || /Host/.test(call.name))) > totalNs(calls),
        sites,
      };
    },
  };
};
