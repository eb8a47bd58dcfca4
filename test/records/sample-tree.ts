// ADRs and digests in the styles that real trees have.
import { RUN_YAML, rawPage } from "../helpers.js";

export const TREE = {
  "research/adr/0743-cut-registers.md": "<!-- lint-off -->\n# ADR-0743: Cut `registers`\n\n- **Status**: Accepted\n",
  "research/adr/0214-parity.md": "---\nstatus: accepted\n---\n# Parity gate\n",
  "research/adr/0108-old.md":
    "# 108. Old way\n\nDate: 2020-01-01\n\n## Status\n\nSuperseded by [109. Newer way](0109-newer.md)\n",
  "research/adr/0109-newer.md": "# 109. Newer way\n\n**Status:** Accepted **Date:** 2021\n",
  "research/adr/0110-newest.md": "# ADR 110 — Newest way\n\n| Status | Accepted |\n| Supersedes | ADR-0109 |\n",
  "research/adr/0090-first.md": "# ADR-0090: First\n\nStatus: Proposed\n",
  "research/adr/0090-second.md": "# ADR-0090: Second\n",
  "research/adr/0000-template.md": "# ADR-0000: Title\n",
  "research/research-0700-old.md": "# Research-0700 — Old notes\n",
  "research/0700-older.md": "# Research 0700\n",
  "research/2026-05-28-dated.md": "# A dated note\n",
};

/** A second data folder. */
export const other = (yaml = "", notes = "") => ({
  "data/0800-next/run.yaml": RUN_YAML.replace("Blur", "Next") + yaml,
  "data/0800-next/notes.md": notes,
  "data/0800-next/a.csv": rawPage([{ ns: 5000 }]),
});
