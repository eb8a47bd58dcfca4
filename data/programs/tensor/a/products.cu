// C = A * B^T with WMMA and with plain arithmetic.
#include <cuda_pipeline.h>
#include <mma.h>
#include "cases.cuh"
using namespace nvcuda::wmma;
using bf16 = __nv_bfloat16;
using int8 = signed char;

template <class T> struct Shape { using In = T; static constexpr int S = 16, K = 16; };
template <> struct Shape<float> { using In = precision::tf32; static constexpr int S = 16, K = 8; };
template <> struct Shape<double> { using In = double; static constexpr int S = 8, K = 4; };

template <class T, class R, int U> __device__ void simt(const T* A, const T* B, R* C, int N, int K) {
  __shared__ T As[16][16 * U + 4], Bs[16][16 * U + 4];
  int tx = threadIdx.x % 16, ty = threadIdx.x / 16, row = blockIdx.y * 16 * U, col = blockIdx.x * 16 * U;
  R sum[U][U] = {};
  for (int k0 = 0; k0 < K; k0 += 16) {
    for (int i = 0; i < U; i++) {
      As[tx][ty + 16 * i] = A[(row + ty + 16 * i) * K + k0 + tx];
      Bs[tx][ty + 16 * i] = B[(col + ty + 16 * i) * K + k0 + tx];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < U; i++)
        for (int j = 0; j < U; j++) sum[i][j] += R(As[k][ty * U + i]) * R(Bs[k][tx + 16 * j]);
    __syncthreads();
  }
  for (int i = 0; i < U; i++)
    for (int j = 0; j < U; j++) C[(row + ty * U + i) * N + col + tx + 16 * j] = sum[i][j];
}

template <class T, class R> __device__ void per_warp(const T* A, const T* B, R* C, int N, int K) {
  int row = (blockIdx.y * 2 + threadIdx.x / 64) * 16, col = (blockIdx.x * 2 + threadIdx.x / 32 % 2) * 16;
  fragment<matrix_a, 16, 16, 16, T, row_major> a;
  fragment<matrix_b, 16, 16, 16, T, col_major> b;
  fragment<accumulator, 16, 16, 16, R> c;
  fill_fragment(c, 0);
  for (int k = 0; k < K; k += 16) {
    load_matrix_sync(a, A + row * K + k, K);
    load_matrix_sync(b, B + col * K + k, K);
    mma_sync(c, a, b, c);
  }
  store_matrix_sync(C + row * N + col, c, N, mem_row_major);
}

// A square block tile, 128 bytes deep, over 2 x WN warps.
template <class T, class R, int TILE, int WN, int PAD = 16, int STAGES = 2, bool BY_ROW = false>
__device__ void blocked(const T* A, const T* B, R* C, int N, int K) {
  constexpr int S = Shape<T>::S, SK = Shape<T>::K, V = 16 / sizeof(T), BK = 8 * V, LD = BK + PAD / sizeof(T);
  constexpr int FM = TILE / 2 / S, FN = TILE / WN / S;
  extern __shared__ __align__(128) char raw[];
  T* tiles = (T*)raw;
  int warp = threadIdx.x / 32, wr = warp / WN * FM * S, wc = warp % WN * FN * S, steps = K / BK;
  A += blockIdx.y * TILE * K, B += blockIdx.x * TILE * K;
  auto fetch = [&](int step) {
    T* to = tiles + step % STAGES * 2 * TILE * LD;
    if (step < steps)
#pragma unroll
      for (int n = 0; n < TILE * 8; n += 64 * WN) {
        int i = n + threadIdx.x, r = BY_ROW ? i % TILE : i / 8, c = (BY_ROW ? i / TILE : i % 8) * V;
        __pipeline_memcpy_async(to + r * LD + c, A + r * K + step * BK + c, 16);
        __pipeline_memcpy_async(to + (TILE + r) * LD + c, B + r * K + step * BK + c, 16);
      }
    __pipeline_commit();
  };
  fragment<accumulator, S, S, SK, R> acc[FM][FN];
  for (auto& line : acc)
    for (auto& f : line) fill_fragment(f, 0);
  for (int s = 0; s < STAGES - 1; s++) fetch(s);
  for (int step = 0; step < steps; step++) {
    fetch(step + STAGES - 1);
    __pipeline_wait_prior(STAGES - 1);
    __syncthreads();
    T* now = tiles + step % STAGES * 2 * TILE * LD;
#pragma unroll
    for (int k = 0; k < BK; k += SK) {
      fragment<matrix_a, S, S, SK, typename Shape<T>::In, row_major> a[FM];
      fragment<matrix_b, S, S, SK, typename Shape<T>::In, col_major> b[FN];
      for (int i = 0; i < FM; i++) load_matrix_sync(a[i], now + (wr + i * S) * LD + k, LD);
      for (int j = 0; j < FN; j++) load_matrix_sync(b[j], now + (TILE + wc + j * S) * LD + k, LD);
      for (int i = 0; i < FM; i++)
        for (int j = 0; j < FN; j++) mma_sync(acc[i][j], a[i], b[j], acc[i][j]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < FM; i++)
#pragma unroll
    for (int j = 0; j < FN; j++)
      store_matrix_sync(C + (blockIdx.y * TILE + wr + i * S) * N + blockIdx.x * TILE + wc + j * S, acc[i][j], N, mem_row_major);
}

#define ARGS(T, R) const T* __restrict__ A, const T* __restrict__ B, R* __restrict__ C, int M, int N, int K
__global__ void embed(ARGS(half, float)) { simt<half, float, 8>(A, B, C, N, K); }
__global__ void embed_v2(ARGS(half, float)) { blocked<half, float, 128, 4>(A, B, C, N, K); }
__global__ void schur(ARGS(double, double)) { simt<double, double, 4>(A, B, C, N, K); }
__global__ void schur_v2(ARGS(double, double)) { blocked<double, double, 64, 2, 32>(A, B, C, N, K); }
__global__ void project(ARGS(bf16, float)) { per_warp(A, B, C, N, K); }
__global__ void project_v2(ARGS(bf16, float)) { blocked<bf16, float, 128, 4, 16, 1>(A, B, C, N, K); }
__global__ void correlate(ARGS(half, float)) { blocked<half, float, 128, 2, 0>(A, B, C, N, K); }
__global__ void correlate_v2(ARGS(half, float)) { blocked<half, float, 128, 2, 16>(A, B, C, N, K); }
__global__ void kernel_matrix(ARGS(float, float)) { blocked<float, float, 128, 4, 0>(A, B, C, N, K); }
__global__ void kernel_matrix_v2(ARGS(float, float)) { blocked<float, float, 128, 4, 16>(A, B, C, N, K); }
__global__ void hidden(ARGS(half, float)) { blocked<half, float, 128, 4, 16, 2, true>(A, B, C, N, K); }
__global__ void hidden_v2(ARGS(half, float)) { blocked<half, float, 128, 4, 16, 2, false>(A, B, C, N, K); }
__global__ void __launch_bounds__(256, 3) readout(ARGS(half, float)) { blocked<half, float, 128, 4>(A, B, C, N, K); }
__global__ void __launch_bounds__(256, 2) readout_v2(ARGS(half, float)) { blocked<half, float, 128, 4>(A, B, C, N, K); }
__global__ void match(ARGS(int8, int)) { blocked<int8, int, 32, 2>(A, B, C, N, K); }
__global__ void match_v2(ARGS(int8, int)) { blocked<int8, int, 128, 2>(A, B, C, N, K); }
__global__ void bottleneck(ARGS(half, float)) { blocked<half, float, 128, 4, 16, 1>(A, B, C, N, K); }
__global__ void bottleneck_v2(ARGS(half, float)) { blocked<half, float, 128, 4, 16, 3>(A, B, C, N, K); }

#define GO(kernel, m, n, k, tile, threads, pad, stages) RUN(kernel, m, n, k, dim3(n / tile, m / tile), threads, stages * 2 * tile * (128 + pad))
int main() {
  GO(embed, 4096, 3072, 1024, 128, 256, 0, 0), GO(embed_v2, 4096, 3072, 1024, 128, 256, 16, 2);
  GO(schur, 3072, 3072, 1024, 64, 256, 0, 0), GO(schur_v2, 3072, 3072, 1024, 64, 128, 32, 2);
  GO(project, 3072, 2048, 1536, 32, 128, 0, 0), GO(project_v2, 3072, 2048, 1536, 128, 256, 16, 1);
  GO(correlate, 5120, 4096, 2048, 128, 128, 0, 2), GO(correlate_v2, 5120, 4096, 2048, 128, 128, 16, 2);
  GO(kernel_matrix, 4096, 4096, 768, 128, 256, 0, 2), GO(kernel_matrix_v2, 4096, 4096, 768, 128, 256, 16, 2);
  GO(hidden, 4096, 4096, 2560, 128, 256, 16, 2), GO(hidden_v2, 4096, 4096, 2560, 128, 256, 16, 2);
  GO(readout, 6144, 4224, 1536, 128, 256, 16, 2), GO(readout_v2, 6144, 4224, 1536, 128, 256, 16, 2);
  GO(match, 4096, 4096, 4096, 32, 128, 16, 2), GO(match_v2, 4096, 4096, 4096, 128, 128, 16, 2);
  GO(bottleneck, 1536, 1408, 8192, 128, 256, 16, 1), GO(bottleneck_v2, 1536, 1408, 8192, 128, 256, 16, 3);
}
