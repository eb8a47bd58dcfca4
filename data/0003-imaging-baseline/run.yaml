# yaml-language-server: $schema=../../schemas/run.schema.json
title: Where the imaging pipeline spends its time
workstream: imaging
adrs: 0002
date: 2027-01-02
hardware: {driver: 580.178.04, cuda: "13.0"}
profiler: {version: 2025.3.1, clockControl: none, cacheControl: all, replayMode: kernel}
sources: data/programs/imaging.cu
workloads: [576x324, 1920x1080, 3840x2160]
captures: baseline-{workload}-run*.csv
counters: baseline-{workload}-full.csv
reproducer: |
  nvcc -O3 -arch=sm_90 -DVARIANT=0 data/programs/imaging.cu -o baseline
  ncu-digest capture --runs 5 --workload '576x324=576 324' --workload '1920x1080=1920 1080' \
    --workload '3840x2160=3840 2160' -- ./baseline {workload} 3
