// The numbers that several rules share. Unlike the thresholds, a project cannot set them.

// Shares of some time, traffic or count.
/** A shortfall of a tenth is the least that a cause is listed for. */
export const NEARLY_ALL = 0.9;
/** As in ncu's ThreadDivergence rule, 24 threads of 32. Tuned code has more: cuBLAS's FP32 product is 0.87 arithmetic. */
export const MOSTLY = 0.75;
export const MOST = 0.5;
/** A count that doubles is half excess, and counters that take in other work show a little less. */
export const NEARLY_HALF = 0.45;
/** A wait for loads that holds a kernel back. At 0.3, hgemm_4 gets a wrong cause. At 0.5, scan_3 loses its own. */
export const HOLDING_WAIT = 0.4;
/** From this share of their time on, ncu's CPIStall rule names a stall. */
export const LONG_WAIT = 0.3;
/** What `MOSTLY` leaves. At a quarter less, reg_limited and mish_v2 get a cause. At a quarter more, scan_3 loses its own. */
export const REAL_SHARE = 1 - MOSTLY;
/** Of the instructions, for the main work of an inner loop. At 0.1, median3x3_v2 and mix_channels get a wrong cause. */
export const LOOP_SHARE = 0.12;
/** What stays of the work that a change thins out. Fitted on rmsnorm_1 and gelu_3, and assumed for other changes. */
export const KEPT_HALF = 0.5;

// Percents of a unit's peak.
/** It holds the kernel back. At 65, the remedied minhash_v2 has a cause again. At a quarter more, median3x3_v2 loses it. */
export const BUSY_PERCENT = 70;
/** Under this, ncu's HighPipeUtilization rule calls a pipe under-used. */
export const IDLE_PERCENT = 20;
/** No pipe is worth sparing under this. Any less, and row_softmax_v2 gets a cause. Any more, and minhash loses its own. */
export const SPARED_PERCENT = 15;

/** One read and one write of each byte make two accesses, so three are a repeat. */
export const REPEATS = 3;
/** A thread with more loads than this has a loop, or a loop with more does other work. Fitted on transpose_4. */
export const FEW_LOADS = 4;
/** Assumed: the factor by which figures of different passes differ, through replays and rounding. */
export const PASSES_DIFFER = 1.02;
