#include "loop.h"

__global__ void integrate(float* r) {
  float x = r[THREAD] + 1, v = 0;
  for (int t = 0; t < 50000; t++) v -= 1e-3f * __sinf(x), x += 1e-3f * v;
  r[THREAD] = x;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 17, shown = 8192;
  float* r = onDevice<float>(n);
  std::vector<float> host(shown);
  FILE* log = tmpfile();
  return loop(argc, argv, [&] {
    integrate<<<n / 256, 256>>>(r);
    cudaMemcpy(host.data(), r, shown * 4, cudaMemcpyDeviceToHost);
    if (alt) fwrite(host.data(), 4, shown, log);
    else for (int i = 0; i < shown; i++) fprintf(log, "%d,%.9e\n", i, host[i]);
  });
}
