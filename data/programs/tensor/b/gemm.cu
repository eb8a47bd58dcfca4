// D = X * W^T with mma.sync, ldmatrix and cp.async, and two textbook versions.
#include <cstdint>
#include "cases.cuh"
typedef __nv_bfloat16 bfloat;

#define MMA(T, R, shape, r) \
  __device__ inline void mma(T, R* d, const uint32_t* a, const uint32_t* b) { \
    asm volatile("mma.sync.aligned." shape " {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};" \
                 : r(d[0]), r(d[1]), r(d[2]), r(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])); }
MMA(half, float, "m16n8k16.row.col.f32.f16.f16.f32", "+f")
MMA(bfloat, float, "m16n8k16.row.col.f32.bf16.bf16.f32", "+f")
MMA(float, float, "m16n8k8.row.col.f32.tf32.tf32.f32", "+f")
MMA(int8_t, int, "m16n8k32.row.col.s32.s8.s8.s32", "+r")

__device__ inline void ldmatrix(uint32_t* r, const char* p) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3},[%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"((uint32_t)__cvta_generic_to_shared(p)));
}

enum Copy { Async, Vector, VectorRows, Scalar };
struct Base {
  static constexpr int bm = 128, bn = 128, warps_m = 2, warps_n = 2, depth = 3, unroll = 8, bytes = 128;
  static constexpr bool swizzle = true, split = false;
  static constexpr Copy copy = Async;
};

template <class P> __device__ inline int place(int row, int chunk) {
  return row * P::bytes + (P::swizzle ? chunk ^ (row * P::bytes / 128 % (P::bytes / 16)) : chunk) * 16;
}

template <class P, int ROWS, class T> __device__ inline void stage(char* dst, const T* src, int k0, int K) {
  constexpr int threads = 32 * P::warps_m * P::warps_n, per = 16 / sizeof(T), chunks = P::bytes / 16;
  if constexpr (P::copy == Scalar) {
#pragma unroll 16
    for (int e = threadIdx.x; e < ROWS * chunks * per; e += threads) {
      int row = e / (chunks * per), k = e % (chunks * per);
      ((T*)(dst + place<P>(row, k / per)))[k % per] = k0 + k < K ? src[(size_t)row * K + k0 + k] : T(0.f);
    }
  } else {
#pragma unroll
    for (int pass = 0; pass < ROWS * chunks / threads; pass++) {
      int e = pass * threads + threadIdx.x;
      int row = P::copy == VectorRows ? e % ROWS : e / chunks, chunk = P::copy == VectorRows ? e / ROWS : e % chunks;
      const T* from = src + (size_t)row * K + k0 + chunk * per;
      char* to = dst + place<P>(row, chunk);
      if (P::copy == Async) asm volatile("cp.async.cg.shared.global [%0],[%1],16;" ::"r"((uint32_t)__cvta_generic_to_shared(to)), "l"(from));
      else *(uint4*)to = __ldg((const uint4*)from);
    }
  }
}

template <class P, class T, class R> __device__ inline void gemm(const T* X, const T* W, R* D, int N, int K) {
  constexpr int MI = P::bm / P::warps_m / 16, NI = P::bn / P::warps_n / 8, BK = P::bytes / sizeof(T), SLOT = (P::bm + P::bn) * P::bytes;
  extern __shared__ __align__(128) char smem[];
  const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5, m0 = warp / P::warps_n * MI * 16, n0 = warp % P::warps_n * NI * 8;
  const int tiles = (K + BK - 1) / BK / gridDim.z, first = blockIdx.z * tiles;
  X += (size_t)blockIdx.y * P::bm * K, W += (size_t)blockIdx.x * P::bn * K;
  R acc[MI][NI][4] = {};
  for (int t = 1 - P::depth; t < tiles; t++) {
    __syncthreads();
    if (int next = t + P::depth - 1; next < tiles) {
      stage<P, P::bm>(smem + next % P::depth * SLOT, X, (first + next) * BK, K);
      stage<P, P::bn>(smem + next % P::depth * SLOT + P::bm * P::bytes, W, (first + next) * BK, K);
    }
    if (P::copy == Async) asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(P::depth - 1) : "memory");
    if (t < 0) continue;
    __syncthreads();
    const char *xs = smem + t % P::depth * SLOT, *ws = xs + P::bm * P::bytes;
#pragma unroll
    for (int c = 0; c < P::bytes / 16; c += 2) {
      uint32_t a[4], b[NI * 2];
#pragma unroll
      for (int j = 0; j < NI; j += 2) ldmatrix(b + j * 2, ws + place<P>(n0 + j * 8 + lane % 8 + lane / 16 * 8, c + lane / 8 % 2));
#pragma unroll P::unroll
      for (int i = 0; i < MI; i++) {
        ldmatrix(a, xs + place<P>(m0 + i * 16 + lane % 16, c + lane / 16));
#pragma unroll
        for (int j = 0; j < NI; j++) mma(T(), acc[i][j], a, b + j * 2);
      }
    }
  }
  D += (size_t)(blockIdx.y * P::bm + m0 + lane / 4) * N + blockIdx.x * P::bn + n0 + lane % 4 * 2;
#pragma unroll
  for (int e = 0; e < MI * NI * 2; e++) {
    R *out = D + (e / 2 / NI * 16 + e % 2 * 8) * N + e / 2 % NI * 8, *v = acc[e / 2 / NI][e / 2 % NI] + e % 2 * 2;
    struct alignas(8) Pair { R x, y; };
    if (P::split) atomicAdd(out, v[0]), atomicAdd(out + 1, v[1]);
    else *(Pair*)out = {v[0], v[1]};
  }
}

__global__ void sgemm_tile(const float* X, const float* W, float* D, int M, int N, int K) {
  __shared__ float xs[32][33], ws[32][33];
  int x = threadIdx.x, y = threadIdx.y;
  float dot = 0;
  for (int k0 = 0; k0 < K; k0 += 32) {
    xs[y][x] = X[(blockIdx.y * 32 + y) * K + k0 + x];
    ws[y][x] = W[(blockIdx.x * 32 + y) * K + k0 + x];
    __syncthreads();
    for (int k = 0; k < 32; k++) dot += xs[y][k] * ws[x][k];
    __syncthreads();
  }
  D[(blockIdx.y * 32 + y) * N + blockIdx.x * 32 + x] = dot;
}

__global__ void hgemm_tile(const half* X, const half* W, float* D, int M, int N, int K) {
  __shared__ half2 xs[64][17], ws[64][17];
  int x = threadIdx.x, y = threadIdx.y;
  float total[4][4] = {};
  for (int k0 = 0; k0 < K; k0 += 32) {
    for (int r = y; r < 64; r += 16) {
      xs[r][x] = ((const half2*)(X + (blockIdx.y * 64 + r) * K + k0))[x];
      ws[r][x] = ((const half2*)(W + (blockIdx.x * 64 + r) * K + k0))[x];
    }
    __syncthreads();
    half2 part[4][4] = {};
#pragma unroll
    for (int k = 0; k < 16; k++)
      for (int e = 0; e < 16; e++) part[e / 4][e % 4] = __hfma2(xs[y + e / 4 * 16][k], ws[x + e % 4 * 16][k], part[e / 4][e % 4]);
    for (int e = 0; e < 16; e++) total[e / 4][e % 4] += __half2float(part[e / 4][e % 4].x + part[e / 4][e % 4].y);
    __syncthreads();
  }
  for (int e = 0; e < 16; e++) D[(blockIdx.y * 64 + y + e / 4 * 16) * N + blockIdx.x * 64 + x + e % 4 * 16] = total[e / 4][e % 4];
}

#define KERNEL(name, T, R, ...) \
  struct name##_plan : Base { __VA_ARGS__; }; \
  __global__ void name(const T* X, const T* W, R* D, int M, int N, int K) { gemm<name##_plan>(X, W, D, N, K); }
#define SET static constexpr auto
KERNEL(sgemm_tile_v2, float, float, SET depth = 1)
KERNEL(hgemm_tile_v2, half, float, SET depth = 1)
KERNEL(ffn1, bfloat, float, SET swizzle = false)
KERNEL(ffn1_v2, bfloat, float, SET swizzle = true)
KERNEL(qgemm, int8_t, int, SET bytes = 64; SET swizzle = false)
KERNEL(qgemm_v2, int8_t, int, SET bytes = 64; SET swizzle = true)
KERNEL(ffn2, half, float, SET bm = 256, warps_m = 4, depth = 1; SET copy = Vector)
KERNEL(ffn2_v2, half, float, SET bm = 256, warps_m = 4, depth = 3; SET copy = Async)
KERNEL(pointwise, half, float, SET depth = 1; SET copy = VectorRows)
KERNEL(pointwise_v2, half, float, SET depth = 1; SET copy = Vector)
KERNEL(encode, bfloat, float, SET unroll = 1)
KERNEL(encode_v2, bfloat, float, SET unroll = 8)
KERNEL(spectra, half, float, SET depth = 1; SET copy = Scalar)
KERNEL(spectra_v2, half, float, SET depth = 1; SET copy = Vector)
KERNEL(moments, float, float, SET bm = 64, bn = 64)
KERNEL(moments_v2, float, float, SET bm = 64, bn = 64; SET split = true)
KERNEL(affinity, half, float, SET bm = 32, bn = 32)
KERNEL(affinity_v2, half, float, SET bm = 128, bn = 128)

#define LAUNCH(name, m, n, k, splits, pad) { using P = name##_plan; \
  RUN(name, m, n, k, dim3(n / P::bn, m / P::bm, splits), 32 * P::warps_m * P::warps_n, P::depth * (P::bm + P::bn) * P::bytes, pad); }
#define BOTH(name, m, n, k) LAUNCH(name, m, n, k, 1, 0) LAUNCH(name##_v2, m, n, k, 1, 0)
int main() {
  RUN(sgemm_tile, 2048, 3072, 1024, dim3(96, 64), dim3(32, 32));
  LAUNCH(sgemm_tile_v2, 2048, 3072, 1024, 1, 0)
  RUN(hgemm_tile, 4096, 2048, 2048, dim3(32, 64), dim3(16, 16));
  LAUNCH(hgemm_tile_v2, 4096, 2048, 2048, 1, 0)
  BOTH(ffn1, 4096, 6144, 1536)
  BOTH(qgemm, 5120, 5120, 3072)
  BOTH(ffn2, 5632, 3072, 4096)
  BOTH(pointwise, 25088, 1024, 1024)
  BOTH(encode, 3072, 4096, 1280)
  LAUNCH(spectra, 4096, 3072, 1501, 1, 0) LAUNCH(spectra_v2, 4096, 3072, 1501, 1, 35)
  LAUNCH(moments, 320, 256, 49152, 1, 0) LAUNCH(moments_v2, 320, 256, 49152, 24, 0)
  BOTH(affinity, 4096, 4096, 1792)
}
