// Usage: PROGRAM ALT [STEPS]. Prints the median step in ms, or runs STEPS inside a profiler range.
// Traced with: nsys profile -t cuda,nvtx -s none --cpuctxsw=none -c cudaProfilerApi ./PROGRAM 0 4
// Managed memory adds --cuda-um-gpu-page-faults=true, and sparks also --cuda-um-cpu-page-faults=true.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

struct Range {
  Range(const char* name) { nvtxRangePushA(name); }
  ~Range() { nvtxRangePop(); }
};

template <class T> T* onDevice(size_t n) {
  T* p;
  cudaMalloc(&p, n * sizeof(T));
  cudaMemset(p, 0, n * sizeof(T));
  cudaDeviceSynchronize();
  return p;
}

template <class Step> int loop(int argc, char** argv, Step step) {
  auto run = [&](int n) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < n; i++) step();
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / n;
  };
  run(5);
  if (argc > 2) {
    cudaProfilerStart();
    run(atoi(argv[2]));
    cudaProfilerStop();
  } else {
    double ms[5];
    for (double& m : ms) m = run(6);
    std::sort(ms, ms + 5);
    printf("%.4f\n", ms[2]);
  }
  cudaError_t error = cudaGetLastError();
  if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
