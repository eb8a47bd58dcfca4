// The instructions are those that nvcc 13 writes for each line.
import { expect, test } from "vitest";
import { BUSY, reported, stalled } from "./made-up-kernel.js";

const waiting = (load) => reported({ ...stalled("memory", 80), lines: [["x = in[i];", load, "STG.E [R6.64], R4"]] });

test.each([
  ["LDG.E.U8 R4, [R2.64]", 1],
  ["LDG.E.U16.CONSTANT.SYS R4, [R2]", 2],
  ["LDG.E.LTC128B.U16 R4, [R2.64]", 2],
])("%s is a narrow load", async (load, bytes) => {
  expect((await waiting(load)).causes).toMatchObject([{ id: "narrow-access", evidence: { bytes } }]);
});

test.each(["LDG.E.ENL2.256 R8, R4, [R2.64]", "LDGSTS.E.BYPASS.128 [R5], [R2.64]", "TEX.LL R6, R4, R2, 0x0, 2D"])(
  "%s is not",
  async (load) => {
    const oneEach = { loadRequests: 1, ...stalled("memory", 80), lines: [["x = in[i];", load]] };
    expect((await reported(oneEach)).ids).toEqual(["memory-latency"]);
  },
);

test.each(["UTMALDG.2D [UR4], [UR8]", "UBLKCP.S.G [UR4], [UR6], UR8"])("%s loads a tile", async (load) => {
  const page = await (await waiting(load)).page();
  expect(page).toContain("Keep more tiles in flight");
  expect(page).not.toContain("float4");
});

const reciprocal = (convert) => [`${convert} R0, UR6`, "MUFU.RCP R0, R0", "F2I.FTZ.U32.TRUNC.NTZ R5, R0"];
const QUOTIENT = ["IMAD.HI.U32 R5, R5, R2, RZ", "IMAD R6, R3, UR6, R2", "ISETP.GE.U32.AND P0, PT, R6, UR6, PT"];
const HOISTED = ["for (int i = 0; i < n; i++) {", ...reciprocal("I2F.U32.RP")];

test.each([
  [true, [["q = x / d;", ...reciprocal("I2F.U32.RP"), ...QUOTIENT]]],
  [true, [["q = x / d;", ...reciprocal("UI2F.U32.RP"), ...QUOTIENT]]],
  [true, [HOISTED, ["r = x % d;", ...QUOTIENT]]],
  [false, [["t = x - __umulhi(x, m) * q; if (t >= q) t -= q;", ...QUOTIENT]]],
  [false, [HOISTED, ["t = x - __umulhi(x, m) * q; if (t >= q) t -= q;  // no more than q", ...QUOTIENT]]],
  [false, [["q = x / 7;", "IMAD.HI R0, R3, -0x6db6db6d, R2", "SHF.R.U32.HI R7, RZ, 0x1f, R0"]]],
])("it is %s that %j divides", async (divides, lines) => {
  expect((await reported({ ...BUSY, lines })).causes.some(({ evidence }) => evidence.divides)).toBe(divides);
});

test("a call of expf is exact only if its instructions are", async () => {
  const fast = ["FMUL R0, R2, 1.44", "MUFU.EX2 R0, R0", ...Array(6).fill("FFMA R0, R0, R3, R4")];
  const ids = async (code) => (await reported({ ...BUSY, lines: [["y = a * expf(x) + b;", ...code]] })).ids;
  expect(await ids(["FFMA.RM R5, R5, R6, 12582913", ...fast])).toEqual(["slow-math"]);
  expect(await ids(fast)).toEqual([]);
});

test.each([
  [true, ["LDG.E R2, [R2.64]", "F2F.F64.F32 R4, R2"]],
  [true, ["LDG.E.U8 R2, [R2.64]", "I2F.F64.U16 R4, R2"]],
  [false, ["LDG.E.64 R2, [R2.64]", "I2F.F64.U32 R4, R0"]],
])("it is %s that %j converts its data to double", async (converts, code) => {
  const lines = [["y = 0.1 * x;", ...code, "DMUL R4, R4, R2"]];
  const page = await (await reported({ ...BUSY, fp64: 40, sfu: 20, lines })).page();
  expect(page.includes("Narrower values are converted to double")).toBe(converts);
});
