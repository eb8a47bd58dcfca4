// More planted bottlenecks, in other shapes than those of zoo.cu. The tests hold the rules against them.
// X_fixed removes only that cause; a kernel with no twin sits at a hardware roof.
#include "common.cuh"
#include <mma.h>
__device__ inline float spin(float x, int n) { for (int t = 0; t < n; t++) x = fmaf(x, x, 0.2f) * 0.5f; return x; }
__device__ inline void rows(const float* a, float* o, size_t n) { for (size_t i = GID; i < n; i += STEP) o[i] = spin(a[i], 64); }
K few_blocks(const float* a, float* o, size_t n) { rows(a, o, n); }
K few_blocks_fixed(const float* a, float* o, size_t n) { rows(a, o, n); }
__device__ inline void gather(const float* a, float* o) { size_t i = GID; o[i] = a[i] + a[i + 4096]; }
K big_tile(const float* a, float* o) { gather(a, o); }
K big_tile_fixed(const float* a, float* o) { gather(a, o); }
K one_warp(const float* a, float* o) { gather(a, o); }
K one_warp_fixed(const float* a, float* o) { gather(a, o); }
K half_warp(const float* a, float* o) { o[GID] = spin(a[GID], 512); }
K half_warp_fixed(const float* a, float* o) { o[GID] = spin(a[GID], 512); }
K many_registers(const float* a, float* o, int n) { rare<100>(a, o, n); gather(a, o); }
K many_registers_fixed(const float* a, float* o, int n) { rare<4>(a, o, n); gather(a, o); }
K last_wave(const float* a, float* o, int n) { o[GID] = spin(a[GID], n); }
K last_wave_fixed(const float* a, float* o, int n) { o[GID] = spin(a[GID], n); }
K struct_field(const float* a, float* o) { size_t i = GID; o[i] = a[i * 8]; }
K struct_field_fixed(const float* a, float* o) { size_t i = GID; o[i] = a[i]; }
K own_chunk(const float* a, float* o) { size_t i = GID; float s = 0; for (int j = 0; j < 64; j++) s += a[i * 64 + j]; o[i] = s; }
K own_chunk_fixed(const float* a, float* o) { size_t i = GID; float s = 0; for (int j = 0; j < 64; j++) s += a[j * STEP + i]; o[i] = s; }
template <int S> __device__ inline void strided(const float* a, float* o, int n) { __shared__ volatile float t[2048];
  for (int j = threadIdx.x; j < 2048; j += 256) t[j] = a[j]; __syncthreads(); float s = 0;
  for (int k = 0; k < n; k++) s += t[(threadIdx.x * S + k) & 2047]; o[GID] = s; }
K four_way(const float* a, float* o, int n) { strided<4>(a, o, n); }
K four_way_fixed(const float* a, float* o, int n) { strided<1>(a, o, n); }
K long_lane(const float* a, float* o, int n) { o[GID] = spin(a[GID], (threadIdx.x & 7) ? n / 32 : n); }
K long_lane_fixed(const float* a, float* o, int n) { o[GID] = spin(a[GID], (blockIdx.x & 7) ? n / 32 : n); }
template <bool F> __device__ inline void horner(const float* a, float* o, int n) { float x = a[GID], p = 1, q = 2;
#pragma unroll 32
  for (int t = 0; t < n; t++) { p = F ? fmaf(p, x, 0.3f) : __fadd_rn(__fmul_rn(p, x), 0.3f); q = F ? fmaf(q, x, p) : __fadd_rn(__fmul_rn(q, x), p); } o[GID] = p + q; }
K no_fma(const float* a, float* o, int n) { horner<false>(a, o, n); }
K no_fma_fixed(const float* a, float* o, int n) { horner<true>(a, o, n); }
template <bool Indexed> __device__ inline void table(const float* a, float* o, int n, int k) { float r[16];
#pragma unroll
  for (int j = 0; j < 16; j++) r[j] = a[GID] + j;
  for (int t = 0; t < n; t++)
#pragma unroll
    for (int j = 0; j < 16; j++) r[Indexed ? (j + k * t) & 15 : j] += r[(j + 5) & 15] * 0.01f;
  float s = 0;
#pragma unroll
  for (int j = 0; j < 16; j++) s += r[j];
  o[GID] = s; }
K indexed_array(const float* a, float* o, int n, int k) { table<true>(a, o, n, k); }
K indexed_array_fixed(const float* a, float* o, int n, int k) { table<false>(a, o, n, k); }
K one_sum(const float* a, float* o) { atomicAdd(o, a[GID]); }
K one_sum_fixed(const float* a, float* o) { __shared__ float w[8]; float s = a[GID]; for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
  if (!(threadIdx.x & 31)) w[threadIdx.x / 32] = s; __syncthreads(); if (!threadIdx.x) { for (int j = 1; j < 8; j++) s += w[j]; atomicAdd(o + blockIdx.x % 64 * 64, s); } }
K shared_sum(const float* a, float* o) { __shared__ float s; if (!threadIdx.x) s = 0; __syncthreads(); atomicAdd(&s, a[GID]); __syncthreads(); if (!threadIdx.x) o[blockIdx.x] = s; }
K shared_sum_fixed(const float* a, float* o) { __shared__ float s; if (!threadIdx.x) s = 0; __syncthreads(); float v = a[GID]; for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (!(threadIdx.x & 31)) atomicAdd(&s, v); __syncthreads(); if (!threadIdx.x) o[blockIdx.x] = s; }
K serial_step(const float* a, float* o, int n) { __shared__ float s; float x = a[GID]; for (int p = 0; p < 8; p++) { if (!threadIdx.x) s = spin(x, n); __syncthreads(); x += s; __syncthreads(); } o[GID] = x; }
K serial_step_fixed(const float* a, float* o, int n) { __shared__ float s; float x = a[GID]; for (int p = 0; p < 8; p++) { x = spin(x, n / 16); if (!threadIdx.x) s = x; __syncthreads(); x += s; __syncthreads(); } o[GID] = x; }
K short_loads(const short* a, short* o) { o[GID] = a[GID] ^ 5; }
K short_loads_fixed(const int4* a, int4* o) { int4 v = a[GID]; o[GID] = {v.x ^ 0x50005, v.y ^ 0x50005, v.z ^ 0x50005, v.w ^ 0x50005}; }
K read_roof(const float4* a, float* o, size_t n) { float s = 0; for (size_t i = GID; i < n; i += STEP) { float4 v = a[i]; s += v.x * v.y + v.z * v.w; } o[GID] = s; }
K fma_roof(const float* a, float* o, int n) { horner<true>(a, o, n); }
K exp_roof(const float* a, float* o, int n) { float x = a[GID], y = x + 1;
#pragma unroll 8
  for (int t = 0; t < n; t++) { x = __expf(-x); y = rsqrtf(y + 1); } o[GID] = x + y; }
K double_roof(const float* a, float* o, int n, double m) { double x = a[GID], y = x + 1;
#pragma unroll 16
  for (int t = 0; t < n; t++) { x = __dadd_rn(x, m); y = __dmul_rn(y, m); } o[GID] = x + y; }
int main() {
  const size_t N = 1 << 26; const int G = 132 * 64; float *a = filled<float>(N + 4096, 1), *o = filled<float>(N, 2);
  RUN(few_blocks, 60, 1024, 0, a, o, N / 8); RUN(few_blocks_fixed, G, 256, 0, a, o, N / 8);
  RUN(big_tile, N / 512, 128, 40 << 10, a, o); RUN(big_tile_fixed, N / 512, 128, 0, a, o);
  RUN(one_warp, N / 128, 32, 0, a, o); RUN(one_warp_fixed, N / 1024, 256, 0, a, o);
  RUN(half_warp, G * 16, 16, 0, a, o); RUN(half_warp_fixed, G, 256, 0, a, o);
  RUN(many_registers, N / 1024, 256, 0, a, o, 0); RUN(many_registers_fixed, N / 1024, 256, 0, a, o, 0);
  RUN(last_wave, 132 * 2 + 6, 1024, 0, a, o, 20000); RUN(last_wave_fixed, 132 * 2, 1024, 0, a, o, 20454);
  RUN(struct_field, N / 2048, 256, 0, a, o); RUN(struct_field_fixed, N / 2048, 256, 0, a, o);
  RUN(own_chunk, N / 64 / 256, 256, 0, a, o); RUN(own_chunk_fixed, N / 64 / 256, 256, 0, a, o);
  RUN(four_way, G, 256, 0, a, o, 256); RUN(four_way_fixed, G, 256, 0, a, o, 256);
  RUN(long_lane, G, 256, 0, a, o, 1024); RUN(long_lane_fixed, G, 256, 0, a, o, 1024);
  RUN(no_fma, G, 256, 0, a, o, 1024); RUN(no_fma_fixed, G, 256, 0, a, o, 1024);
  RUN(indexed_array, G, 256, 0, a, o, 32, 3); RUN(indexed_array_fixed, G, 256, 0, a, o, 32, 3);
  RUN(one_sum, G / 2, 256, 0, a, o); RUN(one_sum_fixed, G / 2, 256, 0, a, o);
  RUN(shared_sum, G, 256, 0, a, o); RUN(shared_sum_fixed, G, 256, 0, a, o);
  RUN(serial_step, 132 * 16, 512, 0, a, o, 512); RUN(serial_step_fixed, 132 * 16, 512, 0, a, o, 512);
  RUN(short_loads, N / 256, 256, 0, (short*)a, (short*)o); RUN(short_loads_fixed, N / 2048, 256, 0, (int4*)a, (int4*)o);
  RUN(read_roof, G, 256, 0, (float4*)a, o, N / 4); RUN(fma_roof, G, 256, 0, a, o, 4096);
  RUN(exp_roof, G, 256, 0, a, o, 512); RUN(double_roof, G, 256, 0, a, o, 1024, 0.5);
}
