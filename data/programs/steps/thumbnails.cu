#include "loop.h"

__global__ void blur(const float* in, float* out, int n, int stride) {
  int i = THREAD;
  float sum = 0;
  for (int k = -8; k <= 8; k++) sum += in[min(max(i + k * stride, 0), n - 1)];
  out[i] = sum / 17;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int w = 4096, n = w * w;
  float *image = onDevice<float>(n), *kept = alt ? onDevice<float>(n) : nullptr;
  return loop(argc, argv, [&] {
    for (int channel = 0; channel < 3; channel++) {
      float* rows = kept;
      if (!alt) cudaMalloc(&rows, n * 4);
      blur<<<n / 256, 256>>>(image, rows, n, 1);
      blur<<<n / 256, 256>>>(rows, image, n, w);
      if (!alt) cudaFree(rows);
    }
  });
}
