# yaml-language-server: $schema=../../schemas/run.schema.json
title: A zoo of planted bottlenecks
workstream: diagnosis
date: 2027-01-02
hardware: {driver: 580.178.04, cuda: "13.0"}
profiler: {version: 2025.3.1, clockControl: none, cacheControl: all, replayMode: kernel}
sources: data/programs/zoo.cu
captures: full.raw.csv
counters: full.details.csv
reproducer: |
  nvcc -O3 -arch=sm_90 data/programs/zoo.cu -o zoo
  ncu --set full --clock-control none --csv --page raw --log-file full.raw.csv ./zoo
  ncu --set full --clock-control none --csv --log-file full.details.csv ./zoo
