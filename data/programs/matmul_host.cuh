// Runs a matrix product, and prints the time of one launch and a checksum of the result.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

using Product = void (*)(const float* a, const float* b, float* c, int n);

// Small whole numbers keep every sum exact, in whatever order it is added up.
inline float* matrix(int n, unsigned seed) {
  std::vector<float> host(size_t(n) * n);
  for (float& value : host) value = float((seed = seed * 1664525u + 1013904223u) >> 29);
  float* device;
  cudaMalloc(&device, host.size() * sizeof(float));
  cudaMemcpy(device, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice);
  return device;
}

// Each block computes one tile of the result.
inline int multiply(Product kernel, int tile, dim3 block, int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 2048, repeats = argc > 2 ? atoi(argv[2]) : 1;
  if (n % tile) return printf("error: the size must be a multiple of %d\n", tile), 1;
  float *a = matrix(n, 1), *b = matrix(n, 2), *c = matrix(n, 3);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int i = 0; i < repeats; i++) {
    if (i == repeats - 1) cudaEventRecord(start);
    kernel<<<dim3(n / tile, n / tile), block>>>(a, b, c, n);
  }
  cudaEventRecord(stop);
  std::vector<float> result(size_t(n) * n);
  cudaMemcpy(result.data(), c, result.size() * sizeof(float), cudaMemcpyDeviceToHost);
  if (cudaError_t error = cudaGetLastError()) return printf("error: %s\n", cudaGetErrorString(error)), 1;
  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  long long checksum = 0;
  for (size_t i = 0; i < result.size(); i++) checksum += (long long)result[i] * (i % 251 + 1);
  printf("ms %.4f\nchecksum %lld\n", ms, checksum);
  return 0;
}
