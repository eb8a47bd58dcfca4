#include "loop.h"

__global__ void advect(const float* a, float* b, int n) { b[THREAD] = 0.7f * a[THREAD] + 0.3f * a[(THREAD + 1) & (n - 1)]; }
__global__ void decay(const float* b, float* a) { a[THREAD] = b[THREAD] * 0.99f; }

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 22;
  float *a = onDevice<float>(n), *b = onDevice<float>(n);
  auto check = [&] {
    if (!alt) cudaDeviceSynchronize();
    if (cudaPeekAtLastError()) exit(1);
  };
  return loop(argc, argv, [&] {
    for (int t = 0; t < 50; t++) {
      advect<<<n / 256, 256>>>(a, b, n);
      check();
      decay<<<n / 256, 256>>>(b, a);
      check();
    }
  });
}
