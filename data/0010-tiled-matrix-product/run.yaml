# yaml-language-server: $schema=../../schemas/run.schema.json
title: Tiled matrix product
date: 2027-01-02
workstream: matmul
commit: 9eb1b7b0c22d
dirty: false
hardware:
  gpu: NVIDIA H100 80GB HBM3
  cc: "9.0"
  sms: 132
  driver: 580.178.04
  cuda: "13.0"
profiler:
  version: 2025.3.1.0
  clockControl: none
  cacheControl: all
  replayMode: kernel
sources: [data/programs/matmul.cu]
reproducer: |-
  ncu-digest capture --title 'Tiled matrix product' --variant naive --variant tiled \
    --build 'nvcc -O3 -arch=sm_90 -lineinfo -DKERNEL={variant} data/programs/matmul.cu -o {variant}' \
    --end-to-end './{variant} 2048 20' --lower ms --score checksum -- ./{variant} 2048
variants:
  naive: {}
  tiled: {}
baseline: naive
sameWork: true
captures: ["{variant}-run[0-9]*.csv"]
counters: ["{variant}-full.csv.gz", "{variant}-full.source.csv.gz"]
results: end-to-end.csv
endToEnd:
  - name: ms
    better: lower
correctness:
  - name: checksum
