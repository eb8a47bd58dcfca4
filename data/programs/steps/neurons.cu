#include "loop.h"

__global__ void leak(float* v) { v[THREAD] = v[THREAD] * 0.95f + 0.06f; }
__global__ void fire(float* v, float* spike) {
  spike[THREAD] = v[THREAD] > 1;
  if (v[THREAD] > 1) v[THREAD] = 0;
}
__global__ void spread(float* v, const float* spike, int n) { v[THREAD] += 0.1f * spike[(THREAD * 31) % n]; }

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 4096;
  float *v = onDevice<float>(n), *spike = onDevice<float>(n);
  cudaStream_t s = cudaStreamPerThread;
  auto epoch = [&] {
    for (int ms = 0; ms < 100; ms++) {
      leak<<<n / 128, 128, 0, s>>>(v);
      fire<<<n / 128, 128, 0, s>>>(v, spike);
      spread<<<n / 128, 128, 0, s>>>(v, spike, n);
    }
  };
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  if (alt) {
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    epoch();
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiate(&exec, graph);
  }
  return loop(argc, argv, [&] {
    Range r("epoch");
    if (alt) cudaGraphLaunch(exec, s); else epoch();
  });
}
