#include "loop.h"

__global__ void wave(const float* now, float* past, int w) {
  int i = THREAD;
  if (i >= w && i < w * w - w) past[i] = 0.5f * (now[i - 1] + now[i + 1] + now[i - w] + now[i + w]) - past[i];
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int w = 4096;
  float *now, *past;
  for (float** p : {&now, &past}) {
    if (alt) cudaMalloc(p, w * w * 4); else cudaMallocManaged(p, w * w * 4);
    cudaMemset(*p, 0, w * w * 4);
  }
  return loop(argc, argv, [&] {
    Range r("propagate");
    for (int t = 0; t < 100; t++, std::swap(now, past)) wave<<<w * w / 256, 256>>>(now, past, w);
  });
}
