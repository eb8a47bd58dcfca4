import { interned } from "../../support/text.js";
import type { Column } from "../catalog.js";
import type { Collector, Draft } from "../collector.js";
import { repeatedColumns } from "../csv/fast-path.js";
import type { CsvForm } from "../form.js";
import { identityReader, launchId } from "../launch-columns.js";
import { LIMITS } from "../limits.js";
import { OpenLaunches } from "../open-launches.js";
import { addRule, readEstimate } from "./rule-text.js";

/** A summary gives each metric's range too, and the duration's is worth keeping. */
export function addRange(
  collector: Collector,
  draft: Draft,
  column: Column | null,
  unit: string,
  range: (string | undefined)[],
): void {
  if (column?.id !== "duration") return;
  collector.add(draft, collector.catalog.columnFor("shortest", unit), range[0] ?? "");
  collector.add(draft, collector.catalog.columnFor("longest", unit), range[1] ?? "");
}

/** ncu's details page and `--print-summary`: a row for each metric or rule of each launch. */
export const details: CsvForm = (header, { collector, log }, { delimiter }) => {
  const isSummary = header.has("Invocations", "Average");
  const [label, unit, value] = [
    header.find("Metric Name"),
    header.find("Metric Unit"),
    header.find("Metric Value", "Average"),
  ];
  const [id, process, section] = [header.find("ID"), header.find("Process ID"), header.find("Section Name")];
  if (label < 0 || value < 0 || !header.has("Kernel Name") || (id < 0 && !isSummary)) return null;
  const [rule, ruleText] = [header.find("Rule Name"), header.find("Rule Description")];
  const [speedupType, speedup] = [header.find("Estimated Speedup Type"), header.find("Estimated Speedup")];
  const range = [header.find("Minimum"), header.find("Maximum")];
  const identity = identityReader(header, log);
  const launchWidth = section >= 0 ? section : label;
  const keyColumns = isSummary
    ? [...identity.columns, header.containing("Range:")].filter((column) => column >= 0)
    : [id, process].filter((column) => column >= 0);
  const launches = new OpenLaunches(collector, LIMITS.openLaunches);
  let key: (string | undefined)[] = [];
  let draft: Draft | undefined;

  function launchOf(cells: string[]): Draft {
    let same = 0;
    while (same < key.length && cells[keyColumns[same] as number] === key[same]) same++;
    return draft && same === key.length ? draft : otherLaunch(cells);
  }

  function otherLaunch(cells: string[]): Draft {
    key = keyColumns.map((column) => cells[column]);
    draft = isSummary
      ? launches.find(key.map((cell) => cell?.trim()).join("\n"), null, () => identity.read(cells))
      : launches.find(cells[process] ?? "", launchId(cells[id] ?? ""), () => identity.read(cells));
    return draft;
  }

  function row(cells: string[]): void {
    const name = cells[label];
    if (name) {
      const unitText = cells[unit] ?? "";
      const column = collector.catalog.column(name, unitText);
      const launch = launchOf(cells);
      collector.add(launch, column, cells[value] ?? "");
      if (isSummary)
        addRange(
          collector,
          launch,
          column,
          unitText,
          range.map((at) => cells[at]),
        );
    } else if (cells[rule]) {
      const estimate = cells[speedupType] === "global" ? readEstimate(cells[speedup] ?? "") : undefined;
      addRule(collector, launchOf(cells), {
        name: interned(cells[rule].trim()),
        section: cells[section] ?? "",
        text: cells[ruleText] ?? "",
        speedup: estimate,
      });
    }
  }

  const inNcuOrder =
    Math.max(...identity.columns, id) < launchWidth && launchWidth <= label && label < value && header.width < 64;
  return {
    form: !isSummary ? "details" : header.has("Domain") ? "nvtx-summary" : "summary",
    tool: "ncu",
    leastCells: Math.max(label, unit, value, identity.nameColumn) + 1,
    firstCell: id === 0 || process === 0 ? /^\d*$/ : /^/,
    ...(inNcuOrder && { prefilter: repeatedColumns(delimiter, header.width, launchWidth, value) }),
    row,
    end: () => launches.close(),
  };
};
