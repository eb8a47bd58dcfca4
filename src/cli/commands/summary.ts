import { pullRequestSummary } from "../../build/pull-request.js";
import { openProject } from "../../project/config.js";
import type { ExitCode } from "../main.js";
import type { Terminal } from "../terminal.js";

export async function summary(terminal: Terminal, base: string): Promise<ExitCode> {
  const { markdown, errors } = await pullRequestSummary(openProject(process.cwd()), base);
  terminal.print(markdown);
  for (const error of errors) terminal.problem("error", error);
  return errors.length > 0 ? 2 : 0;
}
