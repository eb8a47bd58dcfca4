# yaml-language-server: $schema=../../schemas/run.schema.json
title: Naive matrix product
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
  ncu-digest capture --title 'Naive matrix product' \
    --build 'nvcc -O3 -arch=sm_90 -lineinfo -DKERNEL=naive data/programs/matmul.cu -o naive' \
    -- ./naive 2048
captures: [full.csv.gz]
counters: [full.source.csv.gz]
