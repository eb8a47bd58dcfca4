// The rounds of a test share one process, so a file is one run.
import { groupBy, present } from "../../support/collections.js";
import { type Fields, fieldsOf, itemsOf, NS_IN_SECOND, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { summarised } from "./summarised.js";

/** With its class, so that a name does not depend on which other tests ran. */
const inFile = ({ name, fullname }: Fields): string => /\.py::(.+)/s.exec(String(fullname))?.[1] ?? textOf(name) ?? "";

export function pytestBenchmark({ machine_info, benchmarks }: Fields): Contents {
  const [machine, tests] = [fieldsOf(machine_info), itemsOf(benchmarks)];
  const [cpu, byName] = [fieldsOf(machine.cpu), groupBy(tests, inFile)];
  return {
    form: "pytest-benchmark",
    hardware: present([textOf(cpu.brand_raw ?? cpu.brand)]).filter((name) => name !== "unknown"),
    hosts: present([textOf(machine.node)]),
    benchmarks: tests.map((test) => ({
      name: (byName.get(inFile(test))?.[1] && textOf(test.fullname)) || inFile(test),
      ...summarised(fieldsOf(test.stats), fieldsOf(test.stats).rounds, NS_IN_SECOND),
    })),
  };
}
