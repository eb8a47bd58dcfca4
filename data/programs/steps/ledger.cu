#include "loop.h"

__global__ void accrue(const float* amount, float* due) {
  float x = amount[THREAD];
  for (int day = 0; day < 1000; day++) x = x * 1.0001f + 0.01f;
  due[THREAD] = x;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 22, days = 48;
  float *amounts, *due = onDevice<float>(n);
  cudaMallocManaged(&amounts, size_t(n) * days);
  memset(amounts, 0, size_t(n) * days);
  int day = 0;
  return loop(argc, argv, [&] {
    float* today = amounts + size_t(day++ % days) * (n / 4);
    if (alt) cudaMemPrefetchAsync(today, n, {cudaMemLocationTypeDevice, 0}, 0);
    accrue<<<n / 1024, 256>>>(today, due);
    cudaDeviceSynchronize();
  });
}
