// What the opcodes of Volta and later GPUs mean.

export const OPCODES = {
  globalLoad: /^(?:LDG|LD|LDGSTS|UTMALDG|TEX|TLD|SULD)\b/,
  sharedLoad: /^LDSM?\b/,
  sharedStore: /^STS\b/,
  globalStore: /^(?:STG|ST)\b/,
  globalAccess: /^(?:LDG|LD|STG|ST|ATOMG?|REDG?)\b/,
  local: /^(?:LDL|STL)\b/,
  atomic: /^(?:ATOM[GS]?|REDG?)\b/,
  barrier: /^BAR\b/,
  move: /^(?:MOV|R2UR)\b/,
  fp32: /^(?:FFMA|FMUL|FADD)(?:32I|2)?\b/,
  separateFp32: /^(?:FMUL|FADD)(?:32I)?\b/,
  fp64: /^(?:DFMA|DMUL|DADD|DSETP|DMNMX)\b/,
  toFp64: /^(?:F2F|I2F)\.F64\b/,
  special: /^MUFU\b/,
  integer: /^(?:IMAD|IADD|VIADD|VIMNMX|IMNMX|ISETP|IABS|LEA|LOP|SHF|SEL|PRMT|POPC|FLO)/,
  /** Dividing by a variable starts from its reciprocal, rounded up. */
  integerDivision: /^I2F\b.*\.RP\b/,
  /** Dividing by a constant, or by a reciprocal from outside the loop, multiplies and keeps the high half. */
  highProduct: /^IMAD\.HI\b/,
  /** These answer through the long scoreboard, and these through the short one. */
  slowResult: /^(?:LDG|LD|LDL|TEX|TLD|SULD|ATOMG?)\b/,
  quickResult: /^(?:LDSM?|LDC|ATOMS|MUFU|SHFL|S2R|F2F|F2I|I2F)\b/,
} as const;

/** The mnemonic with its modifiers, such as `LDG.E.128`. */
export function opcodeOf(sass: string): string {
  return /^(?:@\S+ +)?(\S*)/.exec(sass)?.[1] ?? "";
}

/** The numbers of the registers that it names, in order. The first is usually its result. */
export function registersOf(sass: string): number[] {
  return [...sass.matchAll(/(?<![A-Z_])R(\d+)/g)].map((match) => Number(match[1]));
}

/** How many registers its result fills. */
export function resultWidth(opcode: string): number {
  return Number(/\.(64|128)\b/.exec(opcode)?.[1] ?? 32) / 32;
}

/** A read of constant memory at an address that each thread computes for itself. */
export function isIndexedConstant(sass: string): boolean {
  return /\bLDC\b.*\]\[R\d/.test(sass);
}

export function callTarget(sass: string): number | undefined {
  const target = /\bCALL\.REL\S* +(0x[\da-f]+)/i.exec(sass)?.[1];
  return target === undefined ? undefined : Number(target);
}
