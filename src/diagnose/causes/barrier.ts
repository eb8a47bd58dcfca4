import { stallRule } from "./stalls.js";

/** Warps wait at `__syncthreads()` for the few that still have work. */
export const barrier = stallRule("barrier", "barrierStall", 0.35);
