import type { Work } from "../model/trace.js";
import { isGpu } from "./beat.js";
import type { Scene } from "./remedy.js";
import { isBulkCopy } from "./transfers.js";

/** Data that goes to the host and comes straight back. */
interface RoundTrip {
  copies: [Work, Work];
  hostWorkNs: number;
}

/** A download that ends one step and an upload that starts the next are a result and new input, so they are none. */
export function roundTrips({ beats, stepOf }: Scene): RoundTrip[] {
  const trips: RoundTrip[] = [];
  let [last, hostWorkNs]: [Work | undefined, number] = [undefined, 0];
  for (const beat of beats) {
    if (beat.role === "host-work") hostWorkNs += beat.ns;
    if (!isGpu(beat)) continue;
    const { work } = beat;
    const comesBack = last?.task.kind === "download" && work.task.kind === "upload" && isBulkCopy(work);
    if (last && comesBack && isBulkCopy(last) && stepOf(last) === stepOf(work))
      trips.push({ copies: [last, work], hostWorkNs });
    [last, hostWorkNs] = [work, 0];
  }
  return trips;
}
