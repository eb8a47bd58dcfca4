#include "loop.h"

__global__ void develop(const unsigned short* raw, float* out) {
  float x = raw[THREAD] / 4096.f;
  for (int k = 0; k < 100; k++) x = __powf(x + 0.01f, 0.99f);
  out[THREAD] = x;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 23;
  auto* raw = onDevice<unsigned short>(n);
  float* out = onDevice<float>(n);
  std::vector<unsigned short> frame(n, 100);
  if (alt) cudaHostRegister(frame.data(), n * 2, 0);
  return loop(argc, argv, [&] {
    Range r("frame");
    if (!alt) cudaHostRegister(frame.data(), n * 2, 0);
    cudaMemcpyAsync(raw, frame.data(), n * 2, cudaMemcpyHostToDevice);
    develop<<<n / 256, 256>>>(raw, out);
    cudaStreamSynchronize(0);
    if (!alt) cudaHostUnregister(frame.data());
  });
}
