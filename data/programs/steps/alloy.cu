#include "loop.h"

__global__ void anneal(float* spin, float* scratch) {
  float s = spin[THREAD];
  for (int k = 0; k < 6000; k++) s = __sinf(s + 0.3f);
  spin[THREAD] = scratch[THREAD] = s;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 21;
  float *spin = onDevice<float>(n), *kept = onDevice<float>(n);
  return loop(argc, argv, [&] {
    for (int pass = 0; pass < 3; pass++) {
      float* scratch = kept;
      if (!alt) cudaMallocAsync(&scratch, n * 4, 0);
      anneal<<<n / 256, 256>>>(spin, scratch);
      if (!alt) cudaFreeAsync(scratch, 0);
    }
  });
}
