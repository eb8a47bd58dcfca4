import { Header } from "../csv/header.js";
import type { Context, Table } from "../form.js";
import { identityReader } from "../identity.js";
import { isNvprofKernelTable } from "./summary.js";

const HEADER = /^\s*(?:Type\s+)?Time\(%\)\s+Time\s+Calls\s+Avg\s+Min\s+Max\s+Name\s*$/;
const TIME = String.raw`([\d.e+]+)([num]?s)\s+`;
const ROW = new RegExp(String.raw`^\s*(?:([A-Za-z ]{1,20}):)?\s*[\d.]+%\s+${TIME}(\d+)\s+${TIME}${TIME}${TIME}(\S.*)$`);

/** nvprof's summary as the terminal shows it, where each time carries its own unit. */
export function nvprofText(line: string, context: Context): Table | null {
  if (!HEADER.test(line)) return null;
  const { collector, log } = context;
  const identity = identityReader(new Header(["Name", "Calls"]), log);
  const wanted = isNvprofKernelTable(context);
  let type = "GPU activities";
  collector.style.learn("point");

  function take(text: string): void {
    const [
      ,
      newType,
      total = "",
      totalUnit = "",
      calls = "",
      ,
      ,
      min = "",
      minUnit = "",
      max = "",
      maxUnit = "",
      name,
    ] = ROW.exec(text) ?? [];
    type = newType?.trim() ?? type;
    if (name === undefined || !wanted || type !== "GPU activities" || name.startsWith("[CUDA ")) return;
    const draft = collector.begin(identity.read([name, calls]));
    collector.add(draft, collector.catalog.columnFor("summedDuration", totalUnit), total);
    collector.add(draft, collector.catalog.columnFor("shortest", minUnit), min);
    collector.add(draft, collector.catalog.columnFor("longest", maxUnit), max);
    collector.end(draft);
  }

  return { form: "nvprof-summary", tool: "nvprof", take, end: () => {} };
}
