import { stallRule } from "./stalls.js";

/** Warps wait for loads while bandwidth goes unused: too few bytes are in flight. */
export const memoryLatency = stallRule("memory-latency", "memoryStall", 0.5);
