#include "loop.h"

__global__ void attract(const float4* p, float* force, int n) {
  float4 me = p[THREAD];
  float f = 0;
  for (int j = 0; j < n; j++) {
    float x = p[j].x - me.x, y = p[j].y - me.y, r = rsqrtf(x * x + y * y + 0.01f);
    f += x * r * r * r;
  }
  force[THREAD] = f;
}

int main(int argc, char** argv) {
  const bool alt = argc > 1 && atoi(argv[1]);
  const int n = 131072;
  float4* p = onDevice<float4>(n);
  float* force = onDevice<float>(n);
  return loop(argc, argv, [&] {
    attract<<<n / 256, 256>>>(p, force, n);
    if (!alt) cudaDeviceSynchronize();
  });
}
