# yaml-language-server: $schema=../../schemas/run.schema.json
title: Tiled blur and fused tone steps
status: Accepted
workstream: imaging
adrs: [0001, 0002]
decision: Adopt it for 1080p and larger, and keep the row-per-block horizontal blur for small frames.
date: 2027-01-02
hardware: {driver: 580.178.04, cuda: "13.0"}
profiler: {version: 2025.3.1, clockControl: none, cacheControl: all, replayMode: kernel}
sources: data/programs/imaging.cu
workloads: [576x324, 1920x1080, 3840x2160]
variants:
  baseline:
    captures: ../0003-imaging-baseline/baseline-{workload}-run*.csv
    counters: ../0003-imaging-baseline/baseline-{workload}-full.csv
  tiled:
    description: Eight rows a block in both blurs, and one kernel for the three tone steps
results: ../0003-imaging-baseline/end-to-end.csv
endToEnd: {name: fps, better: higher}
correctness: {name: score, absolute: 0.00005}
pairs:
  - {name: tone, baseline: [gain, offset, clamp01], candidate: tone_fused}
reproducer: |
  nvcc -O3 -arch=sm_90 -DVARIANT=0 data/programs/imaging.cu -o baseline
  nvcc -O3 -arch=sm_90 -DVARIANT=1 data/programs/imaging.cu -o tiled
  ncu-digest capture --variant baseline --variant tiled --higher fps --score score --tolerance 0.00005 \
    --workload '576x324=576 324' --workload '1920x1080=1920 1080' --workload '3840x2160=3840 2160' \
    --pair gain+offset+clamp01=tone_fused --end-to-end './{variant} {workload} 2000' \
    -- ./{variant} {workload} 3
