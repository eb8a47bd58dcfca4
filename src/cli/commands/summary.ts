import { pullRequestSummary } from "../../build/pull-request/summary.js";
import { openProject } from "../../project/config.js";
import type { ExitCode, Registry } from "../command.js";
import type { Terminal } from "../terminal.js";

async function summary(terminal: Terminal, base: string): Promise<ExitCode> {
  const { markdown, errors } = await pullRequestSummary(openProject(process.cwd()), base);
  terminal.print(markdown);
  for (const error of errors) terminal.problem("error", error);
  return errors.length > 0 ? 2 : 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command("summary", "print a pull request comment on what changed in the digests", "summary --base origin/main")
    .requiredOption("--base <ref>", "the branch or commit to compare with")
    .action(async (options) => finish(await summary(terminal, options.base)));
}
