import type { CsvForm } from "../form.js";
import { summaryColumns, timingRows } from "../timing-rows.js";

// `nsys stats` prints one table after another.
export const NSYS_TABLE_END =
  /^\s*"?(?:Time ?\(%\)|Total \(|Start \(|Processing |Running |Exporting |Generating |\*\* |\[\d+\/\d+\])/;

export const nsysSummary: CsvForm = (header, context) => {
  const category = header.find("Category");
  if (
    !header.has("Instances") ||
    header.find("Total Time", "Time") < 0 ||
    !(header.has("Name") || header.has("Category", "Operation"))
  )
    return null;
  const unit = header.headings[header.find("Total Time", "Time")]?.unit || "ns";
  return {
    form: "nsys-summary",
    tool: "nsys",
    leastCells: header.width,
    firstCell: /^\d[\d.,]*%?$/,
    lastLine: NSYS_TABLE_END,
    row: timingRows(
      header,
      context,
      summaryColumns(unit),
      (cells) => category < 0 || /KERNEL/i.test(cells[category] ?? ""),
    ),
  };
};
