// Planted bottlenecks nearer to the rules' thresholds than those of planted.cu. X_fixed removes only that cause.
// The tests leave out spill_over, whose twin gains only 7%, and cache_roof, half_roof and tensor_roof, which miss their roofs.
#include "common.cuh"
#include <mma.h>
#include <cuda_fp16.h>
__device__ inline float spin(float x, int n) { float y = x + 1; for (int t = 0; t < n; t++) { x = fmaf(x, 0.5f, 0.2f); y = fmaf(y, 0.5f, 0.1f); } return x + y; }
__device__ inline void dot(const float* a, float* o, size_t n) { float s = 0; for (size_t i = GID; i < n; i += STEP) s += a[i] * a[n - 1 - i]; o[GID] = s; }
K thin_grid(const float* a, float* o, size_t n) { dot(a, o, n); }
K thin_grid_fixed(const float* a, float* o, size_t n) { dot(a, o, n); }
__device__ inline void stencil(const float* a, float* o) { extern __shared__ float t[]; size_t i = GID; t[threadIdx.x] = a[i]; __syncthreads(); o[i] = t[threadIdx.x] + t[(threadIdx.x + 1) % blockDim.x] + t[(threadIdx.x + 2) % blockDim.x]; }
K halo_tile(const float* a, float* o) { stencil(a, o); }
K halo_tile_fixed(const float* a, float* o) { stencil(a, o); }
K four_threads(const float* a, float* o) { o[GID] = spin(a[GID], 32); }
K four_threads_fixed(const float* a, float* o) { o[GID] = spin(a[GID], 32); }
__device__ inline void chain(const float* a, float* o) { float x = a[GID]; for (int t = 0; t < 256; t++) x = __sinf(x) * 0.5f + x * x * 0.1f; o[GID] = x; }
K fat_chain(const float* a, float* o, int n) { rare<200>(a, o, n); chain(a, o); }
K fat_chain_fixed(const float* a, float* o, int n) { rare<4>(a, o, n); chain(a, o); }
template <int R> __device__ inline void half_full(const float* a, float* o, int n) { rare<R>(a, o, n); o[GID] = a[GID] * 3; }
K half_regs(const float* a, float* o, int n) { half_full<54>(a, o, n); }
K half_regs_fixed(const float* a, float* o, int n) { half_full<4>(a, o, n); }
__device__ inline void serial(const float* a, float* o, int n) { float x = a[GID]; for (int t = 0; t < n; t++) x = __fdividef(x + 2, x + 3); o[GID] = x; }
K spill_over(const float* a, float* o, int n) { serial(a, o, n); }
K spill_over_fixed(const float* a, float* o, int n) { serial(a, o, n); }
K third_wave(const float* a, float* o, int n) { o[GID] = spin(a[GID], n); }
K third_wave_fixed(const float* a, float* o, int n) { o[GID] = spin(a[GID], n); }
K scatter(const float* a, float* o, int w) { size_t i = GID; o[(i % w) * w + i / w] = a[i]; }
K scatter_fixed(const float* a, float* o, int w) { size_t i = GID; o[(i / w) * w + i % w] = a[i]; }
K hashed(const float* a, float* o, unsigned m) { unsigned i = GID; o[i] = a[(i * 2654435761u) & m]; }
K hashed_fixed(const float* a, float* o, unsigned m) { unsigned i = GID; o[i] = a[(((i >> 5) * 2654435761u) << 5 | (i & 31)) & m]; }
template <int P> __device__ inline void rowsum(const float* a, float* o) { __shared__ float t[128][32 + P]; for (int j = 0; j < 32; j++) t[j * 4 + threadIdx.x / 32][threadIdx.x & 31] = a[blockIdx.x * 4096 + j * 128 + threadIdx.x]; __syncthreads();
  float s = 0; for (int j = 0; j < 32; j++) s += ((volatile float*)t[threadIdx.x])[j]; o[GID] = s; }
K row_sum(const float* a, float* o) { rowsum<0>(a, o); }
K row_sum_fixed(const float* a, float* o) { rowsum<1>(a, o); }
__device__ inline float two(bool c, float x) { if (c) for (int t = 0; t < 128; t++) x = __sinf(x); else for (int t = 0; t < 128; t++) x = __cosf(x * 0.9f); return x; }
K odd_even(const float* a, float* o) { o[GID] = two(threadIdx.x & 1, a[GID]); }
K odd_even_fixed(const float* a, float* o) { o[GID] = two(threadIdx.x & 32, a[GID]); }
template <bool F> __device__ inline void fir(const float* a, float* o, int n) { float x = a[GID], s[8];
#pragma unroll
  for (int j = 0; j < 8; j++) s[j] = x + j;
  for (int t = 0; t < n; t++)
#pragma unroll
    for (int j = 0; j < 8; j++) s[j] = j < 2 || F ? fmaf(s[j], 0.9f, x) : __fadd_rn(__fmul_rn(s[j], 0.9f), x);
  o[GID] = s[0] + s[1] + s[2] + s[3] + s[4] + s[5] + s[6] + s[7]; }
K part_fused(const float* a, float* o, int n) { fir<false>(a, o, n); }
K part_fused_fixed(const float* a, float* o, int n) { fir<true>(a, o, n); }
K lookup(const unsigned* a, float* o, int n) { float r[32]; unsigned x = a[GID]; for (int j = 0; j < 32; j++) r[j] = x + j; float s = 0; for (int t = 0; t < n; t++) { s += r[x & 31]; x = x * 5 + 1; } o[GID] = s; }
K lookup_fixed(const unsigned* a, float* o, int n) { unsigned x = a[GID], b = x; float s = 0; for (int t = 0; t < n; t++) { s += b + (x & 31); x = x * 5 + 1; } o[GID] = s; }
K bins(const unsigned* a, unsigned* h) { atomicAdd(&h[a[GID] & 1023], 1u); }
K bins_fixed(const unsigned* a, unsigned* h, size_t n) { __shared__ unsigned s[1024]; for (int j = threadIdx.x; j < 1024; j += 256) s[j] = 0; __syncthreads(); for (size_t i = GID; i < n; i += STEP) atomicAdd(&s[a[i] & 1023], 1u); __syncthreads(); for (int j = threadIdx.x; j < 1024; j += 256) atomicAdd(&h[j], s[j]); }
K ticket(const unsigned* a, unsigned* o, unsigned* c) { unsigned v = a[GID]; o[GID] = atomicAdd(c + (v & 3) * 64, v & 7); }
K ticket_fixed(const unsigned* a, unsigned* o, unsigned* c) { unsigned v = a[GID]; o[GID] = v + c[(v & 3) * 64]; }
template <bool S> __device__ inline void steps(const float* a, float* o) { float x = a[GID]; for (int t = 0; t < 256; t++) { x = __sinf(x); if (S) __syncthreads(); } o[GID] = x; }
K lock_step(const float* a, float* o, int n) { float x = a[GID]; for (int p = 0; p < 16; p++) { x = spin(x, (threadIdx.x >> 5) % 8 == p % 8 ? n : n / 32); __syncthreads(); } o[GID] = x; }
K lock_step_fixed(const float* a, float* o, int n) { float x = a[GID]; for (int p = 0; p < 16; p++) x = spin(x, (threadIdx.x >> 5) % 8 == p % 8 ? n : n / 32); o[GID] = x; }
K chase(const unsigned* a, unsigned* o, unsigned m) { unsigned j = GID >> 5; for (int t = 0; t < 32; t++) j = (a[j & m] + t) * 33; o[GID] = j; }
K chase_fixed(const unsigned* a, unsigned* o, unsigned m) { unsigned j = GID >> 5, s = 0;
#pragma unroll
  for (int t = 0; t < 32; t++) s += a[((j * 32 + t) * 2654435761u) & m]; o[GID] = s; }
K fill_roof(float4* o) { o[GID] = {1, 2, 3, 4}; }
K triad_roof(const double2* a, double2* o, size_t n) { double2 x = a[GID], y = a[GID + n]; o[GID] = {x.x + 3 * y.x, x.y + 3 * y.y}; }
K cache_roof(const float4* a, float* o, int n) { float s = 0; for (int r = 0; r < 128; r++) { float4 v = __ldcg(a + ((GID + r * 77777 * 32) & n)); s += v.x + v.w; } o[GID] = s; }
K fp32_roof(const float* a, float* o, int n) { fir<true>(a, o, n); }
K half_roof(const float* a, float* o, int n) { __half2 x = __float2half2_rn(a[GID]), y = x, z = x, m = __float2half2_rn(0.5f); for (int t = 0; t < n; t++) { x = __hfma2(x, m, m); y = __hfma2(y, m, x); z = __hfma2(z, m, y); } o[GID] = __low2float(__hadd2(z, y)); }
K imad_roof(const unsigned* a, unsigned* o, int n) { unsigned x = a[GID], y = x + 1;
#pragma unroll 16
  for (int t = 0; t < n; t++) { x = x * x + 7; y = y * y + 3; } o[GID] = x + y; }
K tensor_roof(const half* a, float* o, int n) { using namespace nvcuda::wmma; fragment<matrix_a, 16, 16, 16, half, row_major> x; fragment<matrix_b, 16, 16, 16, half, col_major> y; fragment<accumulator, 16, 16, 16, float> c[4];
  load_matrix_sync(x, a, 16); load_matrix_sync(y, a, 16); for (auto& f : c) fill_fragment(f, 0); for (int t = 0; t < n; t++) for (auto& f : c) mma_sync(f, x, y, f); for (int j = 0; j < 4; j++) store_matrix_sync(o + (GID / 32 * 4 + j) * 256, c[j], 16, mem_row_major); }
int main() {
  const size_t N = 1 << 26; const int G = 132 * 64; float *a = filled<float>(N, 1), *o = filled<float>(N, 2); unsigned *u = filled<unsigned>(N, 3), *v = (unsigned*)o;
  CHECK(cudaFuncSetAttribute(halo_tile, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10));
  RUN(thin_grid, 132, 128, 0, a, o, N / 4); RUN(thin_grid_fixed, G, 256, 0, a, o, N / 4);
  RUN(halo_tile, N / 512, 256, 96 << 10, a, o); RUN(halo_tile_fixed, N / 512, 256, 1024, a, o);
  RUN(four_threads, N / 256, 4, 0, a, o); RUN(four_threads_fixed, N / 256 / 64, 256, 0, a, o);
  RUN(fat_chain, G, 128, 0, a, o, 0); RUN(fat_chain_fixed, G, 128, 0, a, o, 0);
  RUN(half_regs, N / 256, 256, 0, a, o, 0); RUN(half_regs_fixed, N / 256, 256, 0, a, o, 0);
  RUN(spill_over, 132 * 8 + 20, 256, 0, a, o, 8000); RUN(spill_over_fixed, 132 * 8, 256, 0, a, o, 8151);
  RUN(third_wave, 132 * 4 + 30, 1024, 0, a, o, 8000); RUN(third_wave_fixed, 132 * 4, 1024, 0, a, o, 8454);
  RUN(scatter, N / 1024, 256, 0, a, o, 4096); RUN(scatter_fixed, N / 1024, 256, 0, a, o, 4096);
  RUN(hashed, N / 1024, 256, 0, a, o, N - 1); RUN(hashed_fixed, N / 1024, 256, 0, a, o, N - 1);
  RUN(row_sum, N / 4096, 128, 0, a, o); RUN(row_sum_fixed, N / 4096, 128, 0, a, o);
  RUN(odd_even, G, 256, 0, a, o); RUN(odd_even_fixed, G, 256, 0, a, o);
  RUN(part_fused, G, 256, 0, a, o, 256); RUN(part_fused_fixed, G, 256, 0, a, o, 256);
  RUN(lookup, G, 256, 0, u, o, 64); RUN(lookup_fixed, G, 256, 0, u, o, 64);
  RUN(bins, N / 1024, 256, 0, u, v); RUN(bins_fixed, 132 * 8, 256, 0, u, v, N / 4);
  RUN(ticket, G, 256, 0, u, v, v + N / 2); RUN(ticket_fixed, G, 256, 0, u, v, v + N / 2);
  RUN(lock_step, 132 * 8, 1024, 0, a, o, 512); RUN(lock_step_fixed, 132 * 8, 1024, 0, a, o, 512);
  RUN(chase, G, 256, 0, u, v, N - 1); RUN(chase_fixed, G, 256, 0, u, v, N - 1);
  RUN(fill_roof, N / 1024, 256, 0, (float4*)o); RUN(triad_roof, N / 2048, 256, 0, (double2*)a, (double2*)o, N / 8); RUN(cache_roof, G, 256, 0, (float4*)a, o, (1 << 19) - 1);
  RUN(fp32_roof, G, 256, 0, a, o, 1024); RUN(half_roof, G, 256, 0, a, o, 1024); RUN(imad_roof, G, 256, 0, u, v, 1024); RUN(tensor_roof, 132 * 16, 256, 0, (half*)a, o, 1024);
}
