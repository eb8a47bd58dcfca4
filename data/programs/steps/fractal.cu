#include "loop.h"

__global__ void escape(float* out, int w) {
  float a = (THREAD % w) * 1.f / w - 0.8f, b = (THREAD / w) * 1.f / w - 0.5f, x = 0, y = 0;
  int k = 0;
  for (; k < 1500 && x * x + y * y < 4; k++) {
    float t = x * x - y * y + a;
    y = 2 * x * y + b, x = t;
  }
  out[THREAD] = k;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int w = 4096, n = w * w;
  float *image[2] = {onDevice<float>(n), onDevice<float>(n)}, *host;
  cudaMallocHost(&host, n * 4);
  cudaStream_t draw, save;
  cudaStreamCreate(&draw);
  cudaStreamCreate(&save);
  return loop(argc, argv, [&] {
    Range r("frame");
    escape<<<n / 256, 256, 0, draw>>>(image[0], w);
    if (!alt) cudaMemcpyAsync(host, image[1], n * 4, cudaMemcpyDeviceToHost, save);
    cudaDeviceSynchronize();
    std::swap(image[0], image[1]);
  });
}
