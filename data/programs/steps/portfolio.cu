#include "loop.h"

__global__ void draw(float* shock, unsigned seed) {
  unsigned h = (THREAD + seed) * 2654435761u, g = (h ^ h >> 15) * 2246822519u;
  shock[THREAD] = sqrtf(-2 * logf((h + 1.f) / 4294967296.f)) * cospif(g / 2147483648.f);
}

__global__ void value(const float* shock, float* worth) {
  float x = shock[THREAD], sum = 0;
  for (int k = 0; k < 30000; k++) sum += __expf(x * 1e-5f * k);
  worth[THREAD] = sum;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 1 << 18;
  float *shock = onDevice<float>(n), *worth = onDevice<float>(n), first;
  std::vector<float> host(n);
  std::mt19937 rng;
  std::normal_distribution<float> normal;
  return loop(argc, argv, [&] {
    {
      Range r("scenarios");
      if (alt) draw<<<n / 256, 256>>>(shock, rng());
      else {
        for (float& x : host) x = normal(rng);
        cudaMemcpy(shock, host.data(), n * 4, cudaMemcpyHostToDevice);
      }
    }
    Range r("valuation");
    value<<<n / 256, 256>>>(shock, worth);
    cudaMemcpy(&first, worth, 4, cudaMemcpyDeviceToHost);
  });
}
