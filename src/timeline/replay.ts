import type { Beat } from "./beat.js";

/** How long these beats take as a loop that has settled, and so the second time round. */
export function replay(beats: readonly Beat[]): number {
  const finished: number[] = [];
  const engines = new Map<string, number>();
  let [host, gpu] = [0, 0];
  const lap = (): number => {
    engines.clear();
    for (const beat of beats) {
      if (beat.role === "gpu") {
        gpu = Math.max(gpu + beat.othersNs + beat.gapNs, host + beat.latencyNs) + beat.ns;
        finished.push(gpu);
        if (beat.offloaded)
          engines.set(beat.offloaded.engine, (engines.get(beat.offloaded.engine) ?? 0) + beat.offloaded.ns);
      } else {
        const awaited = beat.leftInQueue === null ? 0 : (finished[finished.length - 1 - beat.leftInQueue] ?? 0);
        host = Math.max(Math.max(host, awaited) + beat.ns, awaited && awaited + beat.othersNs);
      }
    }
    return gpu;
  };
  const [first, hostFirst] = [lap(), host];
  return Math.max(lap() - first, host - hostFirst, ...engines.values());
}
