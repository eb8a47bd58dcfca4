# yaml-language-server: $schema=../../schemas/run.schema.json
title: Read-only loads in the blur
status: Closed
workstream: imaging
adrs: [0003]
decision: Do not merge it, since it buys nothing.
date: 2027-01-02
hardware: {driver: 580.178.04, cuda: "13.0"}
profiler: {version: 2025.3.1, clockControl: none, cacheControl: all, replayMode: kernel}
sources: data/programs/imaging.cu
workloads: [1920x1080]
variants:
  baseline:
    captures: ../0003-imaging-baseline/baseline-{workload}-run*.csv
    counters: ../0003-imaging-baseline/baseline-{workload}-full.csv
  ldg:
    description: The blurs load through __ldg
results: ../0003-imaging-baseline/end-to-end.csv
endToEnd: {name: fps, better: higher}
correctness: {name: score, absolute: 0.00005}
reproducer: |
  nvcc -O3 -arch=sm_90 -DVARIANT=0 data/programs/imaging.cu -o baseline
  nvcc -O3 -arch=sm_90 -DVARIANT=2 data/programs/imaging.cu -o ldg
  ncu-digest capture --variant baseline --variant ldg --higher fps --score score --tolerance 0.00005 \
    --workload '1920x1080=1920 1080' \
    --end-to-end './{variant} {workload} 2000' -- ./{variant} {workload} 3
