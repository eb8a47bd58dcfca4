# Safe for forks: the job has no secrets and a read-only token.
name: Digests

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci
      - name: Check that the pages are current
        run: npx --no -- ncu-digest build --check
      - name: Summarise what changed
        if: ${{ !cancelled() }}
        env:
          BASE: origin/${{ github.base_ref }}
        run: npx --no -- ncu-digest summary --base "$BASE" >> "$GITHUB_STEP_SUMMARY"
