// The rounds of a test share one process, so a file is one run.
import { groupBy, present } from "../../support/collections.js";
import { type Fields, fieldsOf, itemsOf, NS_IN_SECOND, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { summarised } from "./summarised.js";

export function pytestBenchmark({ machine_info, benchmarks }: Fields): Contents {
  const [machine, tests] = [fieldsOf(machine_info), itemsOf(benchmarks)];
  const [cpu, byName] = [fieldsOf(machine.cpu), groupBy(tests, ({ name }) => name)];
  return {
    form: "pytest-benchmark",
    hardware: present([textOf(cpu.brand_raw ?? cpu.brand)]).filter((name) => name !== "unknown"),
    hosts: present([textOf(machine.node)]),
    benchmarks: tests.map(({ name, fullname, stats }) => ({
      name: textOf(byName.get(name)?.[1] ? fullname : name) ?? "",
      ...summarised(fieldsOf(stats), fieldsOf(stats).rounds, NS_IN_SECOND),
    })),
  };
}
