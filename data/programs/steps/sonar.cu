#include "loop.h"

__global__ void fir(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < 256; k++) sum += in[(THREAD + k) & (n - 1)] * (k + 1);
  out[THREAD] = sum;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 23;
  float *in = onDevice<float>(n), *out = onDevice<float>(n), *host;
  if (alt) cudaMallocHost(&host, n * 4); else host = (float*)malloc(n * 4);
  memset(host, 0, n * 4);
  return loop(argc, argv, [&] {
    cudaMemcpy(in, host, n * 4, cudaMemcpyHostToDevice);
    fir<<<n / 256, 256>>>(in, out, n);
    cudaMemcpy(host, out, n * 4, cudaMemcpyDeviceToHost);
  });
}
