#include "loop.h"

__global__ void assign(const float* x, int* label) {
  float best = 1e30f, me = x[THREAD];
  int pick = 0;
  for (int k = 0; k < 1024; k++) {
    float d = fabsf(me - k * 0.001f);
    if (d < best) best = d, pick = k;
  }
  label[THREAD] = pick;
}
__global__ void pull(float* x, const int* label) { x[THREAD] += 0.1f * (label[THREAD] * 0.001f - x[THREAD]); }

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 22;
  float* x = onDevice<float>(n);
  int *label = onDevice<int>(n), *host;
  cudaMallocHost(&host, n * 4);
  return loop(argc, argv, [&] {
    for (int round = 0; round < 4; round++) {
      assign<<<n / 256, 256>>>(x, label);
      if (!alt) {
        cudaMemcpy(host, label, n * 4, cudaMemcpyDeviceToHost);
        cudaMemcpy(label, host, n * 4, cudaMemcpyHostToDevice);
      }
      pull<<<n / 256, 256>>>(x, label);
    }
  });
}
