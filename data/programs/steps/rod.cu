#include "loop.h"

__global__ void diffuse(const float* u, float* v, int n) {
  int i = THREAD;
  if (i > 0 && i < n - 1) v[i] = u[i] + 0.2f * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 16384;
  float *u = onDevice<float>(n), *v = onDevice<float>(n);
  cudaStream_t s;
  cudaStreamCreate(&s);
  auto sweep = [&] {
    for (int t = 0; t < 300; t++, std::swap(u, v)) diffuse<<<n / 256, 256, 0, s>>>(u, v, n);
  };
  cudaGraphExec_t exec;
  if (alt) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    sweep();
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiate(&exec, graph);
  }
  return loop(argc, argv, [&] { if (alt) cudaGraphLaunch(exec, s); else sweep(); });
}
