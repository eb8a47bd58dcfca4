// Runs a product C = A * B^T once warm and once for the profiler, and checks a sample of its output.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

template <class T> __global__ void fill(T* p, int rows, int k, int ld, unsigned seed) {
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < (size_t)rows * ld; i += gridDim.x * 256) {
    unsigned h = (i / ld * k + i % ld + seed) * 2654435761u;
    h = (h ^ h >> 15) * 2246822519u;
    p[i] = T(i % ld < k ? (int(h >> 24) - 128) * (sizeof(T) == 1 ? 1.f : 1.f / 128) : 0.f);
  }
}

template <class T, class R> __global__ void check(T* a, T* b, R* c, int m, int n, int k, int ld, int* wrong) {
  size_t i = threadIdx.x * 7919 % m, j = threadIdx.x * 104729 % n;
  double sum = 0, size = 0;
  for (int x = 0; x < k; x++) {
    double p = (double)float(a[i * ld + x]) * float(b[j * ld + x]);
    sum += p, size += p * p;
  }
  if (!(fabs(sum - (double)c[i * n + j]) <= 0.03 * sqrt(size))) atomicAdd(wrong, 1);
}

template <class T, class R>
void run(const char* name, void (*kernel)(const T*, const T*, R*, int, int, int), int m, int n, int k, dim3 grid, dim3 block, int shared = 0, int pad = 0) {
  if (getenv("SKIP") && (" " + std::string(getenv("SKIP")) + " ").find(" " + std::string(name) + " ") != std::string::npos) return;
  T *a, *b;
  R* c;
  int *flag, wrong = -1, ld = k + pad;
  cudaMalloc(&a, sizeof(T) * m * ld), cudaMalloc(&b, sizeof(T) * n * ld), cudaMalloc(&c, sizeof(R) * m * n), cudaMalloc(&flag, 4);
  fill<<<1024, 256>>>(a, m, k, ld, 1), fill<<<1024, 256>>>(b, n, k, ld, 987654321), cudaMemset(flag, 0, 4);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
  for (int pass = 0; pass < 2; pass++) {
    if (pass) nvtxRangePushA(name), cudaProfilerStart();
    if (grid.z > 1) fill<<<256, 256>>>(c, m, 0, n, 0);
    kernel<<<grid, block, shared>>>(a, b, c, m, n, ld);
    cudaDeviceSynchronize();
    if (pass) cudaProfilerStop(), nvtxRangePop();
  }
  check<<<1, 256>>>(a, b, c, m, n, k, ld, flag);
  cudaMemcpy(&wrong, flag, 4, cudaMemcpyDeviceToHost);
  cudaError_t error = cudaGetLastError();
  if (wrong || error) printf("%s FAILED: %d wrong, %s\n", name, wrong, cudaGetErrorString(error));
  cudaFree(a), cudaFree(b), cudaFree(c), cudaFree(flag);
}
#define RUN(kernel, ...) run(#kernel, kernel, __VA_ARGS__)
