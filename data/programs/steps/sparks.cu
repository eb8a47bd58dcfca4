#include "loop.h"

__global__ void fly(float4* p) {
  float4 q = p[THREAD];
  for (int t = 0; t < 400; t++) q.w -= 0.01f + 0.001f * q.w, q.z += q.w * 0.01f;
  p[THREAD] = q;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 20;
  float4* p;
  cudaMallocManaged(&p, n * sizeof *p);
  return loop(argc, argv, [&] {
    Range frame("frame");
    if (alt) cudaMemPrefetchAsync(p, n * sizeof *p, {cudaMemLocationTypeHost, 0}, 0), cudaDeviceSynchronize();
    for (int i = 0; i < n; i += 64) p[i] = {0, 0, 1, 5};
    if (alt) cudaMemPrefetchAsync(p, n * sizeof *p, {cudaMemLocationTypeDevice, 0}, 0);
    fly<<<n / 256, 256>>>(p);
    cudaDeviceSynchronize();
  });
}
