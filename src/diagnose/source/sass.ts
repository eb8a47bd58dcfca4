// What the opcodes of Volta and later GPUs mean, as nvcc 13 writes them for CC 7.5 to 12.0.

export const OPCODES = {
  globalLoad: /^(?:LDG|LD|LDGSTS|UTMALDG|UBLKCP\.S\.G|TEX|TLD4?|TXD|SULD)\b/,
  /** Each thread loads a value whose width the opcode gives, or one thread copies a whole tile. */
  threadLoad: /^(?:LDG|LD|LDGSTS)\b/,
  tileLoad: /^(?:UTMALDG|UBLKCP\.S\.G)\b/,
  sharedLoad: /^LDSM?\b/,
  sharedStore: /^STSM?\b/,
  globalStore: /^(?:STG|ST)\b/,
  globalAccess: /^(?:LDG|LD|STG|ST|ATOMG?|REDG?)\b/,
  local: /^(?:LDL|STL)\b/,
  atomic: /^(?:ATOM[GS]?|REDG?|SUATOM|SURED)\b/,
  barrier: /^BAR\b/,
  move: /^(?:MOV|R2UR)\b/,
  fp32: /^(?:FFMA|FMUL|FADD)(?:32I|2)?\b/,
  separateFp32: /^(?:FMUL|FADD)(?:32I)?\b/,
  fp64: /^(?:DFMA|DMUL|DADD|DSETP|DMNMX)\b/,
  /** The result's type comes first. */
  floatToFp64: /^F2F\.F64\.F(?:16|32)\b/,
  integerToFp64: /^I2F\.F64\b/,
  fp64Conversion: /^(?:F2F|I2F|F2I)\b.*\.F64\b/,
  floatArithmetic: /^[FD](?:FMA|ADD|MUL)/,
  multiplyAdd: /^(?:[FD]FMA|HFMA2|IDP)/,
  /** These move data or wait, and compute nothing. */
  notArithmetic: /^(?:LD|ST|ATOM|RED|BAR|SHFL)/,
  floatAndInteger: /^(?:F2I|I2FP?\b)/,
  special: /^MUFU\b/,
  integer: /^(?:IMAD|IADD|VIADD|VIMNMX|IMNMX|ISETP|IABS|LEA|LOP|SHF\b|SEL|PRMT|POPC|FLO|SGXT|BMSK|BREV)/,
  /** Dividing by a variable starts from its reciprocal, rounded up. CC 12.0 takes a uniform divisor's in UI2F. */
  integerDivision: /^U?I2F\b.*\.RP\b/,
  /** The high half of a product: a step of division, but also of hashes, random numbers and modular arithmetic. */
  highProduct: /^IMAD\.HI\b/,
  /** These answer through the long scoreboard, and these through the short one. */
  slowResult: /^(?:LDG|LD|LDL|TEX|TLD4?|TXD|SULD|ATOMG?)\b/,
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

/** The bytes that a load or store moves for each thread, or that any other instruction's result has. */
export function accessBytes(opcode: string): number {
  return Number(/\.[USF]?(8|16|64|128|256)\b/.exec(opcode)?.[1] ?? 32) / 8;
}

/** A read of constant memory at an address that each thread computes for itself. */
export function isIndexedConstant(sass: string): boolean {
  return /\bLDC\b.*\]\[R\d/.test(sass);
}

export function callTarget(sass: string): number | undefined {
  const target = /\bCALL\.REL\S* +(0x[\da-f]+)/i.exec(sass)?.[1];
  return target === undefined ? undefined : Number(target);
}
