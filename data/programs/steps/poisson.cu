#include "loop.h"

__global__ void jacobi(const float* u, float* v, float* residual, int w) {
  int i = THREAD;
  if (i < w || i >= w * w - w) return;
  v[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - w] + u[i + w] + 1e-3f);
  if (i == w * w / 2) *residual = fabsf(v[i] - u[i]);
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int w = 2048;
  float *u = onDevice<float>(w * w), *v = onDevice<float>(w * w), *r = onDevice<float>(1), residual;
  return loop(argc, argv, [&] {
    Range solve("solve");
    for (int i = 1; i <= 80; i++, std::swap(u, v)) {
      jacobi<<<w * w / 256, 256>>>(u, v, r, w);
      if (alt && i % 40) continue;
      cudaMemcpy(&residual, r, 4, cudaMemcpyDeviceToHost);
      if (residual < 1e-12f) break;
    }
  });
}
