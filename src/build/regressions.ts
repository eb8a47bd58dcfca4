import type { DataFolder } from "../project/data-folders.js";
import type { Plan } from "./plan.js";

export async function regressionsIn(_plan: Plan, _folders: DataFolder[]): Promise<{ regressions: never[] }> {
  return { regressions: [] };
}
