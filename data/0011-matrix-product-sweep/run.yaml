# yaml-language-server: $schema=../../schemas/run.schema.json
title: Tile and block sizes of a matrix product
date: 2027-01-02
workstream: matmul
continues: 0010
continuesAs: "2048"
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
sources: [data/programs/matmul_tuned.cu]
reproducer: |-
  ncu-digest capture --title 'Tile and block sizes of a matrix product' --param tile=16,32,64,128 \
    --param block=64,128,256 --workload 512 --workload 2048 \
    --build 'nvcc -O3 -arch=sm_90 -lineinfo -DTILE={tile} -DBLOCK={block} data/programs/matmul_tuned.cu -o matmul-{tile}-{block}' \
    -- ./matmul-{tile}-{block} {workload}
variants:
  tile16-block64:
    parameters: {tile: 16, block: 64}
  tile16-block128:
    parameters: {tile: 16, block: 128}
  tile16-block256:
    parameters: {tile: 16, block: 256}
  tile32-block64:
    parameters: {tile: 32, block: 64}
  tile32-block128:
    parameters: {tile: 32, block: 128}
  tile32-block256:
    parameters: {tile: 32, block: 256}
  tile64-block64:
    parameters: {tile: 64, block: 64}
  tile64-block128:
    parameters: {tile: 64, block: 128}
  tile64-block256:
    parameters: {tile: 64, block: 256}
  tile128-block64:
    parameters: {tile: 128, block: 64}
  tile128-block128:
    parameters: {tile: 128, block: 128}
  tile128-block256:
    parameters: {tile: 128, block: 256}
workloads: ["512", "2048"]
sameWork: true
captures: ["{variant}-{workload}-run[0-9]*.csv"]
counters: ["{variant}-{workload}-full.csv.gz", "{variant}-{workload}-full.source.csv.gz"]
