# yaml-language-server: $schema=../../schemas/run.schema.json
title: One training step of a small transformer
workstream: training
date: 2027-01-02
hardware: {driver: 580.178.04, cuda: "13.0"}
profiler: {version: 2025.3.1, clockControl: none, cacheControl: all, replayMode: kernel}
sources: data/programs/transformer.py
captures: basic.raw.csv
counters: full.raw.csv
reproducer: |
  ncu --set basic --nvtx --profile-from-start off --clock-control none \
    --csv --page raw --log-file basic.raw.csv python3 data/programs/transformer.py
  ncu --set full --nvtx --nvtx-include forward/ --nvtx-include gemm/ \
    --profile-from-start off --clock-control none \
    --csv --page raw --log-file full.raw.csv python3 data/programs/transformer.py
