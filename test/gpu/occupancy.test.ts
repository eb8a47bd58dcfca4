import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { ARCHITECTURES } from "../../src/gpu/architectures.js";
import { occupancyOf } from "../../src/gpu/occupancy.js";
import { cli, json, ROOT } from "../helpers.js";

describe("occupancy", () => {
  test("the model gives ncu's own figures for every launch that is shipped", async () => {
    const files = globSync(["data/**/*{raw,run1,full}.csv", "test/diagnose/fixtures/planted/*raw.csv.gz"], {
      cwd: ROOT,
      absolute: true,
    });
    let checked = 0;
    for (const file of files) {
      const { kernels, notices } = await json(["report", file]);
      expect(notices.filter(({ id }) => /disagree|over-occupied/.test(id))).toEqual([]);
      for (const { metrics, residency } of kernels) {
        const model = occupancyOf(ARCHITECTURES.get(residency.cc), {
          threads: residency.threads,
          registers: metrics.registers,
          sharedBytes: residency.sharedBytes,
        });
        expect([model.percent, model.limits.registers]).toEqual([
          expect.closeTo(metrics.theoreticalOccupancy, 1),
          metrics.registerLimit,
        ]);
        expect(residency.blocks / (132 * model.blocks)).toBeCloseTo(metrics.waves, 1.9);
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(250);
  });

  test("the command gives the limit and the next steps", async () => {
    const { out } = await cli(["occupancy", "--cc", "sm_89", "--threads", "128", "--registers", "114"]);
    expect(out).toContain("33.3% (16 of 48 warps");
    expect(out).toContain("96 registers or fewer gives 41.7%; 64 registers or fewer gives 66.7%");
  });

  test.each([
    ["--cc 4.2 --threads 128", /not in the table/],
    ["--cc 9.0 --threads 2048", /at most 1024 threads/],
    ["--cc 9.0 --threads 1024 --registers 128", /cannot launch/],
    ["--cc 8.6 --threads 128 --shared 200K", /at most 102400 bytes of shared memory/],
  ])("%s is refused", async (args, cause) => {
    expect(await cli(["occupancy", ...args.split(" ")])).toMatchObject({ code: 2, err: expect.stringMatching(cause) });
  });
});
