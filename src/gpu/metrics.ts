import type { NumberType } from "./architectures.js";

/** What a metric measures. It decides the units we accept and how launches are averaged. */
export type Kind = "time" | "percent" | "frequency" | "bytes" | "byteRate" | "count" | "ratio";

export interface Metric {
  meaning: string;
  kind: Kind;
  /** The ncu section that collects it; null for what only other tools or `--metrics` give. */
  section: string | null;
  /** ncu's names for it, the most exact first. */
  names: string[];
  /** What the details page, the GUI and older versions call the first name. */
  labels: string[];
  /** Its names count overlapping parts of one total, and each chip has only some, so the largest value stands. */
  takesLargest?: true;
}

/** Memory moves in sectors of this size. */
export const SECTOR_BYTES = 32;

const ELAPSED = ".avg.pct_of_peak_sustained_elapsed";
const ACTIVE = ".avg.pct_of_peak_sustained_active";

const inSection =
  (section: string | null) =>
  (meaning: string, kind: Kind, names: string | string[], ...labels: string[]): Metric => ({
    meaning,
    kind,
    section,
    names: [names].flat(),
    labels,
  });
const light = inSection("SpeedOfLight");
const launch = inSection("LaunchStats");
const occupancy = inSection("Occupancy");
const compute = inSection("ComputeWorkloadAnalysis");
const memory = inSection("MemoryWorkloadAnalysis");
const traffic = inSection("MemoryWorkloadAnalysis_Tables");
const warps = inSection("WarpStateStats");
const source = inSection("SourceCounters");
const roofline = inSection("SpeedOfLight_RooflineChart");
const chart = inSection("MemoryWorkloadAnalysis_Chart");
const halfRoofline = inSection("SpeedOfLight_HierarchicalHalfRooflineChart");
const tensorRoofline = inSection("SpeedOfLight_HierarchicalTensorRooflineChart");
const other = inSection(null);

const busy = (...counters: string[]): string[] => [ELAPSED, ACTIVE].flatMap((end) => counters.map((c) => c + end));
const pipe = (name: string): string[] => busy(`sm__pipe_${name}_cycles_active`, `sm__inst_executed_pipe_${name}`);
const stalled = (reason: string): string => `smsp__average_warps_issue_stalled_${reason}_per_issue_active.ratio`;
const stalledShare = (reason: string): string => `smsp__warp_issue_stalled_${reason}_per_warp_active.pct`;
const waiting = (reason: string, label: string): Metric =>
  warps(`Cycles stalled: ${label}`, "ratio", stalled(reason), `Stall ${label}`);
const waitingShare = (reason: string): Metric => other(`Time stalled: ${reason}`, "percent", stalledShare(reason));
const requests = (access: string): string => `l1tex__t_requests_pipe_lsu_mem_${access}.sum`;
const issued = (access: string): string[] => [
  `smsp__sass_inst_executed_op_${access}.sum`,
  `smsp__inst_executed_op_${access}.sum`,
];
const perSector = (access: string, end: string): string =>
  `smsp__sass_average_data_bytes_per_sector_mem_global_op_${access}.${end}`;
const sharedOf = (counter: string): string[] =>
  ["", "_op_ld"].map((op) => `l1tex__data_${counter}_mem_shared${op}.sum`);
const sectors = (access: string): string => `l1tex__t_sectors_pipe_lsu_mem_${access}.sum`;
const operations = (op: string, end: string): string[] =>
  ["smsp", "sm"].map((unit) => `${unit}__sass_thread_inst_executed_op_${op}_pred_on.sum${end}`);
const executed = (op: string): Metric => other(`${op} thread instructions`, "count", operations(op.toLowerCase(), ""));
const perCycle = (op: string, end: string, label: string): Metric =>
  roofline(label, "ratio", operations(op.toLowerCase(), end), label);
const achieved = (op: string): Metric =>
  perCycle(op, ".per_cycle_elapsed", `Predicated-On ${op} Thread Instructions Executed Per Cycle`);
const peak = (op: string): Metric =>
  perCycle(op, ".peak_sustained", `Theoretical Predicated-On ${op} Thread Instructions Executed`);
const half = (op: string, end = ".per_cycle_elapsed"): Metric =>
  halfRoofline(`${op} thread instructions a cycle`, "ratio", operations(op.toLowerCase(), end));

/** What follows `src_` in the names of the tensor cores' counters, on any chip from Volta to Blackwell. */
// biome-ignore format: a table
const TENSOR_PATHS = {
  FP64: ["fp64"], TF32: ["tf32_dst_fp32"], BF16: ["bf16_dst_fp32"], INT8: ["int8"], INT4: ["int4"], FP4: ["fp4_dst_fp32"],
  FP16: ["fp16", "fp16_dst_fp32", "fp16_dst_fp16", "fp16_bf16_tf32_dst_fp32"],
  FP8: ["fp8", "fp8_dst_fp32", "fp8_dst_fp16", "fp4_fp6_fp8_dst_fp32", "fp4_fp6_fp8_dst_fp16", "op_utcqmma_src_fp8_dst_fp32"],
  FP6: ["fp4_fp6_dst_fp32", "fp4_fp6_dst_fp16"],
};
const ALL_PATHS = Object.values(TENSOR_PATHS).flat();
/** Hopper and Blackwell tell the sparse work of these types from the dense only by instruction. */
const BY_INSTRUCTION = [
  ...["hmma", "hgmma", "utchmma"].flatMap((op) =>
    ["bf16_dst_fp32", "tf32_dst_fp32", op === "hgmma" ? "fp16" : "fp16_dst_fp32"].map((path) => `op_${op}_src_${path}`),
  ),
  ...["imma", "igmma", "utcimma"].map((op) => `op_${op}_src_int8`),
  ...["op_utcqmma_src_fp4_fp6_fp8_dst_fp32", "op_utcomma_src_fp4_dst_fp32"],
];
const counters = (paths: string[], ends = ["", "_sparsity_off", "_sparsity_on"]): string[] =>
  paths.flatMap((path) =>
    ends.map((end) => `sm__ops_path_tensor_${path.startsWith("op_") ? "" : "src_"}${path}${end}.sum`),
  );
const tensorOperations = (kind: string, names: string[]): Metric => ({
  ...tensorRoofline(`Tensor core operations, ${kind}`, "count", names),
  takesLargest: true,
});
const operationsIn = (type: keyof typeof TENSOR_PATHS): Metric => tensorOperations(type, counters(TENSOR_PATHS[type]));
/** A counter that takes in sparse work has the sparse peak. FP64 and Turing's path have no sparse form. */
const densePeakIn = (type: keyof typeof TENSOR_PATHS): Metric => {
  const paths = TENSOR_PATHS[type].filter((path) => !path.endsWith("dst_fp16"));
  const names = paths.flatMap((path) =>
    /fp64|bf16_tf32/.test(path)
      ? counters([path], [""])
      : counters([path, ...BY_INSTRUCTION.filter((other) => other.endsWith(`src_${path}`))], ["_sparsity_off"]),
  );
  return {
    ...tensorOperations(
      `${type}, in a cycle at peak`,
      names.map((name) => `${name}.peak_sustained`),
    ),
    kind: "ratio",
  };
};

// biome-ignore format: one metric a line reads as the table it is
export const METRICS = {
  duration: light("Duration", "time", "gpu__time_duration.sum", "Duration"),
  shortest: other("Shortest launch", "time", "gpu__time_duration.min"),
  longest: other("Longest launch", "time", "gpu__time_duration.max"),
  summedDuration: other("Time of all launches in a summary row", "time", "summed_duration"),
  cycles: light("Elapsed cycles", "count", ["gpc__cycles_elapsed.max", "sm__cycles_elapsed.max", "sm__cycles_elapsed.avg", "gpc__cycles_elapsed.avg"], "Elapsed Cycles", "Cycles"),
  activeCycles: light("Cycles in which an SM had work", "count", "sm__cycles_active.avg", "SM Active Cycles"),
  clock: light("SM clock", "frequency", ["gpc__cycles_elapsed.avg.per_second", "sm__cycles_elapsed.avg.per_second"], "SM Frequency"),
  compute: light("Compute (SM) throughput", "percent", `sm__throughput${ELAPSED}`, "Compute (SM) Throughput", "Compute (SM) [%]", "SM [%]", "SOL SM", "Compute Throughput"),
  memory: light("Memory throughput", "percent", `gpu__compute_memory_throughput${ELAPSED}`, "Memory Throughput", "Memory [%]", "SOL Memory"),
  dram: light("DRAM throughput", "percent", [`gpu__dram_throughput${ELAPSED}`, `dram__throughput${ELAPSED}`], "DRAM Throughput", "SOL DRAM", "SOL FB"),
  l2: light("L2 throughput", "percent", `lts__throughput${ELAPSED}`, "L2 Cache Throughput", "SOL L2 Cache", "SOL L2"),
  l1: light("L1 throughput", "percent", [`l1tex__throughput${ACTIVE}`, `l1tex__throughput${ELAPSED}`], "L1/TEX Cache Throughput", "SOL L1/TEX Cache", "SOL TEX"),
  atomicUnit: light("Busiest L2 atomic unit", "percent", ["max", "avg"].map((end) => `lts__d_atomic_input_cycles_active.${end}.pct_of_peak_sustained_elapsed`)),

  blocks: launch("Blocks in the grid", "count", "launch__grid_size", "Grid Size"),
  threads: launch("Threads in a block", "count", "launch__block_size", "Block Size"),
  registers: launch("Registers per thread", "count", "launch__registers_per_thread", "Registers Per Thread", "# Registers"),
  staticShared: launch("Static shared memory per block", "bytes", "launch__shared_mem_per_block_static", "Static Shared Memory Per Block"),
  dynamicShared: launch("Dynamic shared memory per block", "bytes", "launch__shared_mem_per_block_dynamic", "Dynamic Shared Memory Per Block"),
  sharedCarveout: launch("Shared memory set aside per SM", "bytes", "launch__shared_mem_config_size", "Shared Memory Configuration Size"),
  clusterSize: launch("Blocks in a cluster", "count", "launch__cluster_size", "Cluster Size"),
  waves: launch("Waves", "ratio", "launch__waves_per_multiprocessor", "Waves Per SM"),
  sms: launch("SMs", "count", ["launch__sm_count", "device__attribute_multiprocessor_count"], "# SMs"),
  passes: launch("Replay passes", "count", "profiler__replayer_passes"),
  ccMajor: launch("Compute capability, major", "count", "device__attribute_compute_capability_major"),
  ccMinor: launch("Compute capability, minor", "count", "device__attribute_compute_capability_minor"),

  achievedOccupancy: occupancy("Achieved occupancy", "percent", `sm__warps_active${ACTIVE}`, "Achieved Occupancy"),
  theoreticalOccupancy: occupancy("Theoretical occupancy", "percent", "sm__maximum_warps_per_active_cycle_pct", "Theoretical Occupancy"),
  blockLimit: occupancy("Blocks an SM can hold", "count", "launch__occupancy_limit_blocks", "Block Limit SM"),
  registerLimit: occupancy("Blocks that registers allow", "count", "launch__occupancy_limit_registers", "Block Limit Registers"),
  sharedLimit: occupancy("Blocks that shared memory allows", "count", "launch__occupancy_limit_shared_mem", "Block Limit Shared Mem"),
  warpLimit: occupancy("Blocks that warp slots allow", "count", "launch__occupancy_limit_warps", "Block Limit Warps"),
  barrierLimit: occupancy("Blocks that barriers allow", "count", "launch__occupancy_limit_barriers", "Block Limit Barriers"),

  issue: compute("Issue slots", "percent", [`sm__issue_active${ELAPSED}`, ...busy("sm__inst_issued", "smsp__issue_active")], "SM: Issue Active", "Issue Slots Busy"),
  alu: compute("ALU pipe", "percent", pipe("alu"), "SM: Pipe Alu Cycles Active"),
  fp32: compute("FP32 (FMA) pipe", "percent", pipe("fma"), "SM: Pipe Fma Cycles Active"),
  fmaHeavy: compute("FMA heavy pipe (integer multiply)", "percent", pipe("fmaheavy"), "SM: Pipe Fmaheavy Cycles Active"),
  fp16: compute("FP16 pipe", "percent", [...pipe("fp16"), ...busy("sm__inst_executed_pipe_fma_type_fp16")], "SM: Pipe Fp16 Cycles Active", "SM: Inst Executed Pipe Fp16"),
  fp64: compute("FP64 pipe", "percent", pipe("fp64"), "SM: Pipe Fp64 Cycles Active"),
  sfu: compute("Special function pipe", "percent", busy("sm__inst_executed_pipe_xu"), "SM: Inst Executed Pipe Xu"),
  tensor: compute("Tensor cores", "percent", [...pipe("tensor"), ...busy("sm__pipe_tc_cycles_active", "sm__pipe_tensor_op_hmma_cycles_active", "sm__pipe_tensor_subpipe_hmma_cycles_active")], "SM: Pipe Tensor Cycles Active"),
  adaTensor: compute("Tensor cores, on CC 8.9", "percent", busy("sm__pipe_tensor_cycles_active_v2", "sm__pipe_tensor_op_hmma_cycles_active_v2"), "SM: Pipe Tensor Cycles Active V2"),
  fp64Tensor: compute("Tensor cores, in FP64", "percent", busy("sm__pipe_tensor_op_dmma_cycles_active", "sm__pipe_tensor_subpipe_dmma_cycles_active")),
  tensorIssue: compute("Floating-point tensor instructions", "percent", busy("sm__inst_executed_pipe_tensor_op_hmma")),
  asyncMma: compute("wgmma or tcgen05 instructions", "percent", busy("sm__inst_executed_pipe_tensor_op_gmma", "sm__pipe_tc_cycles_active", "sm__inst_executed_pipe_tc")),
  lsu: compute("Load/store pipe", "percent", busy("sm__inst_executed_pipe_lsu"), "SM: Inst Executed Pipe Lsu"),
  constantCache: light("Indexed constant cache", "percent", `idc__request_cycles_active${ELAPSED}`, "IDC: Request Cycles Active"),
  elapsedIpc: compute("Instructions per elapsed cycle", "ratio", "sm__inst_executed.avg.per_cycle_elapsed", "Executed Ipc Elapsed"),
  instructions: inSection("InstructionStats")("Warp instructions", "count", ["smsp__inst_executed.sum", "sm__inst_executed.sum"], "Executed Instructions"),
  fusedFp32: other("Fused FP32 warp instructions", "count", "fused_fp32_instructions"),
  unfusedFp32: other("Non-fused FP32 warp instructions", "count", "unfused_fp32_instructions"),
  fp32Reached: other("FP32 operations against their peak", "percent", "fp32_pct_of_peak"),
  fp64Reached: other("FP64 operations against their peak", "percent", "fp64_pct_of_peak"),

  dramRate: memory("DRAM bandwidth", "byteRate", "dram__bytes.sum.per_second", "Memory Throughput", "DRAM Bandwidth"),
  l1HitRate: memory("L1 hit rate", "percent", "l1tex__t_sector_hit_rate.pct", "L1/TEX Hit Rate", "L1 Hit Rate"),
  l2HitRate: memory("L2 hit rate", "percent", "lts__t_sector_hit_rate.pct", "L2 Hit Rate"),
  spills: memory("Register spill requests", "count", "derived__local_spilling_requests", "Local Memory Spilling Requests"),
  dramBytes: other("DRAM traffic", "bytes", "dram__bytes.sum"),
  l2Bytes: other("L2 traffic", "bytes", "lts__t_bytes.sum"),
  l1Bytes: other("L1 traffic", "bytes", "l1tex__t_bytes.sum"),
  dramRead: traffic("DRAM bytes read", "bytes", ["dram__bytes_read.sum", "dram__bytes_op_read.sum"]),
  dramWritten: traffic("DRAM bytes written", "bytes", ["dram__bytes_write.sum", "dram__bytes_op_write.sum"]),
  globalLoads: traffic("Global load sectors", "count", sectors("global_op_ld")),
  globalStores: traffic("Global store sectors", "count", sectors("global_op_st")),
  globalAtomics: traffic("Global atomic sectors", "count", sectors("global_op_atom")),
  globalReductions: traffic("Global reduction sectors", "count", sectors("global_op_red")),
  localLoads: traffic("Local load sectors", "count", sectors("local_op_ld")),
  localStores: traffic("Local store sectors", "count", sectors("local_op_st")),
  sharedAtomics: traffic("Shared atomic wavefronts", "count", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"),
  loadEfficiency: other("Bytes used of each loaded sector", "percent", perSector("ld", "pct")),
  storeEfficiency: other("Bytes used of each stored sector", "percent", perSector("st", "pct")),
  loadedPerSector: traffic("Bytes used of a loaded sector's 32", "ratio", perSector("ld", "ratio")),
  storedPerSector: traffic("Bytes used of a stored sector's 32", "ratio", perSector("st", "ratio")),
  sectorsPerLoad: other("Sectors per load request", "ratio", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio"),
  sectorsPerStore: other("Sectors per store request", "ratio", "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio"),
  loadRequests: traffic("Global load requests", "count", requests("global_op_ld")),
  storeRequests: traffic("Global store requests", "count", requests("global_op_st")),
  loadInstructions: traffic("Global load instructions", "count", issued("global_ld")),
  asyncCopies: traffic("cp.async instructions", "count", "smsp__inst_executed_op_ldgsts.sum"),
  tmaLoads: traffic("TMA load instructions", "count", issued("tma_ld")),
  matrixLoads: traffic("ldmatrix instructions", "count", "smsp__inst_executed_op_ldsm.sum"),
  bytesFromL2: traffic("Bytes that the SMs read from L2", "bytes", "l1tex__m_xbar2l1tex_read_bytes.sum"),
  sharedLoads: traffic("Shared load instructions", "count", issued("shared_ld")),
  sharedStores: traffic("Shared store instructions", "count", issued("shared_st")),
  sharedAtomicInstructions: traffic("Shared atomic instructions", "count", issued("shared_atom")),
  sharedPipeWavefronts: traffic("Wavefronts of the shared memory pipe", "count", sharedOf("pipe_lsu_wavefronts")),
  bankConflicts: traffic("Conflicts in the shared memory pipe", "count", sharedOf("bank_conflicts_pipe_lsu")),
  hostSectors: chart("Sectors in host memory", "count", ["lts", "syslts"].map((unit) => `${unit}__t_sectors_srcunit_tex_aperture_sysmem_lookup_miss.sum`)),

  jetsonReads: other("Memory controller reads", "percent", `mcc__dram_throughput_op_read${ELAPSED}`),
  jetsonWrites: other("Memory controller writes", "percent", `mcc__dram_throughput_op_write${ELAPSED}`),

  globalSectors: source("Global sectors requested", "count", "memory_l2_theoretical_sectors_global"),
  idealGlobalSectors: source("Global sectors needed", "count", "memory_l2_theoretical_sectors_global_ideal"),
  sharedWavefronts: source("Shared wavefronts", "count", "memory_l1_wavefronts_shared"),
  idealSharedWavefronts: source("Shared wavefronts needed", "count", "memory_l1_wavefronts_shared_ideal"),
  uniformBranches: source("Uniform branches", "percent", "smsp__sass_average_branch_targets_threads_uniform.pct", "Branch Efficiency"),
  branchInstructions: source("Branch instructions", "count", "smsp__inst_executed_op_branch.sum", "Branch Instructions"),
  branches: other("Branches", "count", "branch"),
  divergentBranches: other("Divergent branches", "count", "divergent_branch"),

  activeThreads: warps("Active threads per warp", "ratio", "smsp__thread_inst_executed_per_inst_executed.ratio", "Avg. Active Threads Per Warp"),
  workingThreads: warps("Threads per warp not predicated off", "ratio", "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio", "Avg. Not Predicated Off Threads Per Warp"),
  cyclesPerIssue: warps("Warp cycles per instruction", "ratio", ["smsp__average_warp_latency_per_inst_issued.ratio", "smsp__average_warps_active_per_issue_active.ratio"], "Warp Cycles Per Issued Instruction"),
  memoryStall: warps("Cycles waiting for memory", "ratio", stalled("long_scoreboard"), "Stall Long Scoreboard"),
  barrierStall: warps("Cycles waiting at a barrier", "ratio", stalled("barrier"), "Stall Barrier"),
  shortStall: waiting("short_scoreboard", "Short Scoreboard"), queueStall: waiting("lg_throttle", "LG Throttle"),
  mioStall: waiting("mio_throttle", "MIO Throttle"), textureStall: waiting("tex_throttle", "Tex Throttle"),
  mathStall: waiting("math_pipe_throttle", "Math Pipe Throttle"), latencyStall: waiting("wait", "Wait"),
  drainStall: waiting("drain", "Drain"), fenceStall: waiting("membar", "Membar"),
  fetchStall: waiting("no_instruction", "No Instruction"), branchStall: waiting("branch_resolving", "Branch Resolving"),
  constantStall: waiting("imc_miss", "IMC Miss"), dispatchStall: waiting("dispatch_stall", "Dispatch Stall"),
  tensorStall: waiting("gmma", "GMMA"), sleepStall: waiting("sleeping", "Sleeping"), otherStall: waiting("misc", "Misc"),
  turnStall: waiting("not_selected", "Not Selected"),
  shortStallShare: waitingShare("short_scoreboard"), queueStallShare: waitingShare("lg_throttle"),
  mioStallShare: waitingShare("mio_throttle"), mathStallShare: waitingShare("math_pipe_throttle"),
  latencyStallShare: waitingShare("wait"), drainStallShare: waitingShare("drain"), fetchStallShare: waitingShare("no_instruction"),
  memoryStallShare: other("Time waiting for memory", "percent", stalledShare("long_scoreboard")),
  barrierStallShare: other("Time waiting at a barrier", "percent", stalledShare("barrier")),

  fadd: executed("FADD"), fmul: executed("FMUL"), ffma: executed("FFMA"),
  faddRate: achieved("FADD"), fmulRate: achieved("FMUL"), ffmaRate: achieved("FFMA"), ffmaPeak: peak("FFMA"),
  fadd2Rate: achieved("FADD2"), fmul2Rate: achieved("FMUL2"), ffma2Rate: achieved("FFMA2"),
  daddRate: achieved("DADD"), dmulRate: achieved("DMUL"), dfmaRate: achieved("DFMA"), dfmaPeak: peak("DFMA"),
  haddRate: half("HADD"), hmulRate: half("HMUL"), hfmaRate: half("HFMA"), hfmaPeak: half("HFMA", ".peak_sustained"),
  fp64Operations: operationsIn("FP64"), tf32Operations: operationsIn("TF32"), bf16Operations: operationsIn("BF16"),
  fp16Operations: operationsIn("FP16"), fp8Operations: operationsIn("FP8"), fp6Operations: operationsIn("FP6"),
  fp4Operations: operationsIn("FP4"), int8Operations: operationsIn("INT8"), int4Operations: operationsIn("INT4"),
  fp64Peak: densePeakIn("FP64"), tf32Peak: densePeakIn("TF32"), bf16Peak: densePeakIn("BF16"), fp16Peak: densePeakIn("FP16"),
  fp8Peak: densePeakIn("FP8"), fp6Peak: densePeakIn("FP6"), fp4Peak: densePeakIn("FP4"), int8Peak: densePeakIn("INT8"),
  int4Peak: densePeakIn("INT4"),
  halfSumOperations: tensorOperations("summed in FP16", counters(ALL_PATHS.filter((path) => path.endsWith("dst_fp16")))),
  sparseOperations: tensorOperations("sparse", counters([...ALL_PATHS, ...BY_INSTRUCTION], ["_sparsity_on"])),
  dramPeak: roofline("DRAM bytes per cycle at peak", "ratio", "dram__bytes.sum.peak_sustained", "Theoretical DRAM Bytes Accessible"),
  dramClock: roofline("DRAM clock", "frequency", "dram__cycles_elapsed.avg.per_second", "DRAM Frequency", "Memory Frequency"),
} satisfies Record<string, Metric>;

export type MetricId = keyof typeof METRICS;

/** Figures per launch in base units: ns, percent, Hz, bytes, bytes per second. */
export type Metrics = Partial<Record<MetricId, number>>;

export const METRIC_IDS = Object.keys(METRICS) as MetricId[];

/** The counters of the tensor cores' operations and of their dense peak, for each type of operand. */
export const TENSOR_OPERATIONS = Object.keys(TENSOR_PATHS).map((type) => ({
  type: type as NumberType,
  id: `${type.toLowerCase()}Operations` as MetricId,
  peakId: `${type.toLowerCase()}Peak` as MetricId,
}));
