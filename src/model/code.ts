/** A line of the user's own source, as the profiler saw it. Toolkit and library headers never become one. */
export interface SourceLine {
  path: string;
  line: number;
  /** Null where the report does not hold the source. */
  text: string | null;
}

export const lineKey = ({ path, line }: Pick<SourceLine, "path" | "line">): string => `${line} ${path}`;

/** What the source page counts for each instruction. A column that the page lacks counts as 0. */
export interface InstructionCounts {
  /** By warps, and by the threads that were not predicated off. */
  executed: number;
  threads: number;
  /** The bits that each thread loads or stores. */
  accessBits: number;
  divergentBranches: number;
  excessSectors: number;
  excessWavefronts: number;
  /** Samples of warps that stood at it: all, and those that waited for an earlier instruction or a barrier. */
  samples: number;
  longWait: number;
  shortWait: number;
  barrierWait: number;
}

export interface Instruction extends InstructionCounts {
  address: number;
  /** As the disassembler prints it, such as `@P0 LDG.E R2, [R4.64]`. */
  sass: string;
  /** Several where it was inlined; none without a line table, or where only a header has it. */
  lines: SourceLine[];
}

/** One launch of one function on the source page. */
export interface KernelCode {
  /** Empty in an export of the GUI that does not give it. */
  name: string;
  /** Warp instructions in all, which tell the launches of one name apart. */
  executed: number;
  /** In order of address. Each read may parse them again. */
  readonly instructions: Instruction[];
}

/** ncu's source page. It adds opcodes and lines to the kernels of other captures, and is never timed. */
export interface SourcePage {
  file: string;
  form: "source";
  functions: KernelCode[];
  /** Why it could not be read. A report goes on without it. */
  unusable?: string;
}
