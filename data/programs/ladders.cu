// Optimisation ladders as CUDA tutorials teach them. With TIME=1, prints each rung's median time and its
// difference from the ladder's first rung. Without it, launches every kernel once.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>
#include <mma.h>
#include <random>
#include <vector>
using namespace nvcuda;

#define FULL 0xffffffffu
#define F4(p) (*reinterpret_cast<float4 *>(&(p)))
#define CF4(p) (*reinterpret_cast<const float4 *>(&(p)))

__device__ __forceinline__ float warp_sum(float v) {
  for (int offset = 16; offset > 0; offset >>= 1) v += __shfl_xor_sync(FULL, v, offset);
  return v;
}
__device__ __forceinline__ float warp_max(float v) {
  for (int offset = 16; offset > 0; offset >>= 1) v = fmaxf(v, __shfl_xor_sync(FULL, v, offset));
  return v;
}
__device__ __forceinline__ float block_sum(float v) {
  __shared__ float sums[32];
  int lane = threadIdx.x % 32;
  v = warp_sum(v);
  if (lane == 0) sums[threadIdx.x / 32] = v;
  __syncthreads();
  return warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0.f);
}
__device__ __forceinline__ float block_max(float v) {
  __shared__ float maxima[32];
  int lane = threadIdx.x % 32;
  v = warp_max(v);
  if (lane == 0) maxima[threadIdx.x / 32] = v;
  __syncthreads();
  return warp_max(lane < blockDim.x / 32 ? maxima[lane] : -INFINITY);
}

// ---- Reduction
__global__ void reduce_1(const float *in, float *out) {
  extern __shared__ float s[];
  unsigned tid = threadIdx.x;
  s[tid] = in[blockIdx.x * blockDim.x + tid];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (tid % (2 * step) == 0)
      s[tid] += s[tid + step];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = s[0];
}
__global__ void reduce_2(const float *in, float *out) {
  extern __shared__ float s[];
  unsigned tid = threadIdx.x;
  s[tid] = in[blockIdx.x * blockDim.x + tid];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned index = 2 * step * tid;
    if (index < blockDim.x)
      s[index] += s[index + step];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = s[0];
}
__global__ void reduce_3(const float *in, float *out) {
  extern __shared__ float s[];
  unsigned tid = threadIdx.x;
  s[tid] = in[blockIdx.x * blockDim.x + tid];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
    if (tid < step)
      s[tid] += s[tid + step];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = s[0];
}
__global__ void reduce_4(const float *in, float *out) {
  extern __shared__ float s[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x * 2 + tid;
  s[tid] = in[i] + in[i + blockDim.x];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
    if (tid < step)
      s[tid] += s[tid + step];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = s[0];
}
__global__ void reduce_5(const float *in, float *out) {
  extern __shared__ float s[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x * 2 + tid;
  s[tid] = in[i] + in[i + blockDim.x];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 32; step >>= 1) {
    if (tid < step)
      s[tid] += s[tid + step];
    __syncthreads();
  }
  if (tid < 32) {
    float v = s[tid];
#pragma unroll
    for (int step = 32; step > 0; step >>= 1) {
      v += s[tid + step]; __syncwarp();
      s[tid] = v; __syncwarp();
    }
    if (tid == 0) out[blockIdx.x] = v;
  }
}
__global__ void reduce_6(const float *in, float *out) {
  unsigned i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  float v = in[i] + in[i + blockDim.x];
  v = block_sum(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}
__global__ void reduce_7(const float *in, float *out, int n) {
  float v = 0;
  for (int i = blockIdx.x * blockDim.x * 2 + threadIdx.x; i < n; i += gridDim.x * blockDim.x * 2)
    v += in[i] + in[i + blockDim.x];
  v = block_sum(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}
__global__ void dot_1(const float *a, const float *b, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i] * b[i];
  atomicAdd(out, v);
}
__global__ void dot_2(const float *a, const float *b, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i] * b[i];
  v = warp_sum(v);
  if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}
__global__ void dot_3(const float *a, const float *b, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i] * b[i];
  v = block_sum(v);
  if (threadIdx.x == 0) atomicAdd(out, v);
}
__global__ void dot_4(const float *a, const float *b, float *out, int n) {
  float v = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v += a[i] * b[i];
  v = block_sum(v);
  if (threadIdx.x == 0) atomicAdd(out, v);
}

// ---- SGEMM, square and row-major
__global__ void sgemm_1(const float *A, const float *B, float *C, int n) {
  int row = blockIdx.x * 32 + threadIdx.x;
  int col = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += A[row * n + k] * B[k * n + col];
  C[row * n + col] = sum;
}
__global__ void sgemm_2(const float *A, const float *B, float *C, int n) {
  int col = blockIdx.x * 32 + threadIdx.x;
  int row = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += A[row * n + k] * B[k * n + col];
  C[row * n + col] = sum;
}
__global__ void sgemm_3(const float *A, const float *B, float *C, int n) {
  __shared__ float As[32][32], Bs[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * 32 + tx, row = blockIdx.y * 32 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    As[ty][tx] = A[row * n + t + tx];
    Bs[ty][tx] = B[(t + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 32; k++)
      sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[row * n + col] = sum;
}
__global__ void sgemm_4(const float *A, const float *B, float *C, int n) {
  __shared__ float As[64][8], Bs[8][64];
  int tid = threadIdx.x, tx = tid % 64, ty = tid / 64;
  A += blockIdx.y * 64 * n, B += blockIdx.x * 64, C += blockIdx.y * 64 * n + blockIdx.x * 64;
  float sum[8] = {};
  for (int t = 0; t < n; t += 8) {
    As[tid / 8][tid % 8] = A[tid / 8 * n + t + tid % 8];
    Bs[ty][tx] = B[(t + ty) * n + tx];
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      float b = Bs[k][tx];
      for (int i = 0; i < 8; i++)
        sum[i] += As[ty * 8 + i][k] * b;
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++) C[(ty * 8 + i) * n + tx] = sum[i];
}
__global__ void __launch_bounds__(256) sgemm_5(const float *A, const float *B, float *C, int n) {
  __shared__ float As[128][8], Bs[8][128];
  int tid = threadIdx.x, tx = tid % 16, ty = tid / 16;
  A += blockIdx.y * 128 * n, B += blockIdx.x * 128, C += blockIdx.y * 128 * n + blockIdx.x * 128;
  float sum[8][8] = {}, a[8], b[8];
  for (int t = 0; t < n; t += 8) {
    for (int r = 0; r < 128; r += 32)
      As[r + tid / 8][tid % 8] = A[(r + tid / 8) * n + t + tid % 8];
    for (int r = 0; r < 8; r += 2)
      Bs[r + tid / 128][tid % 128] = B[(t + r + tid / 128) * n + tid % 128];
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      for (int i = 0; i < 8; i++) a[i] = As[ty * 8 + i][k];
      for (int j = 0; j < 8; j++) b[j] = Bs[k][tx * 8 + j];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) sum[i][j] += a[i] * b[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) C[(ty * 8 + i) * n + tx * 8 + j] = sum[i][j];
}
__global__ void __launch_bounds__(256) sgemm_6(const float *A, const float *B, float *C, int n) {
  __shared__ __align__(16) float As[8][128], Bs[8][128];
  int tid = threadIdx.x, tx = tid % 16, ty = tid / 16;
  A += blockIdx.y * 128 * n, B += blockIdx.x * 128, C += blockIdx.y * 128 * n + blockIdx.x * 128;
  float sum[8][8] = {}, a[8], b[8];
  for (int t = 0; t < n; t += 8) {
    int r = tid / 2, c = tid % 2 * 4;
    float4 v = CF4(A[r * n + t + c]);
    As[c][r] = v.x, As[c + 1][r] = v.y, As[c + 2][r] = v.z, As[c + 3][r] = v.w;
    F4(Bs[tid / 32][tid % 32 * 4]) = CF4(B[(t + tid / 32) * n + tid % 32 * 4]);
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      for (int i = 0; i < 8; i++) a[i] = As[k][ty * 8 + i];
      for (int j = 0; j < 8; j++) b[j] = Bs[k][tx * 8 + j];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) sum[i][j] += a[i] * b[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j += 4)
      F4(C[(ty * 8 + i) * n + tx * 8 + j]) = make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
}

// ---- Transpose
__global__ void transpose_1(const float *in, float *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}
__global__ void transpose_2(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty][tx] = in[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx];
  __syncthreads();
  out[(blockIdx.x * 32 + ty) * n + blockIdx.y * 32 + tx] = tile[tx][ty];
}
__global__ void transpose_3(const float *in, float *out, int n) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty][tx] = in[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx];
  __syncthreads();
  out[(blockIdx.x * 32 + ty) * n + blockIdx.y * 32 + tx] = tile[tx][ty];
}
__global__ void transpose_4(const float *in, float *out, int n) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x, ty = threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    tile[ty + j][tx] = in[(blockIdx.y * 32 + ty + j) * n + blockIdx.x * 32 + tx];
  __syncthreads();
  for (int j = 0; j < 32; j += 8)
    out[(blockIdx.x * 32 + ty + j) * n + blockIdx.y * 32 + tx] = tile[tx][ty + j];
}

// ---- GEMV
__global__ void sgemv_1(const float *A, const float *x, float *y, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < cols; k++)
    sum += A[row * cols + k] * x[k];
  y[row] = sum;
}
__global__ void sgemv_2(const float *A, const float *x, float *y, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < cols; k += 32)
    sum += A[row * cols + k] * x[k];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
__global__ void sgemv_3(const float *A, const float *x, float *y, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane * 4; k < cols; k += 128) {
    float4 a = CF4(A[row * cols + k]), b = CF4(x[k]);
    sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
__global__ void hgemv_1(const half *A, const half *x, float *y, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < cols; k += 32)
    sum += __half2float(A[row * cols + k]) * __half2float(x[k]);
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
__global__ void hgemv_2(const half *A, const half *x, float *y, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane * 8; k < cols; k += 256) {
    float4 a = CF4(A[row * cols + k]), b = CF4(x[k]);
    for (int j = 0; j < 8; j++) sum += __half2float(((half *)&a)[j]) * __half2float(((half *)&b)[j]);
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

// ---- Softmax
__global__ void softmax_1(const float *in, float *out, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  in += row * cols, out += row * cols;
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < cols; i++) top = fmaxf(top, in[i]);
  for (int i = 0; i < cols; i++) sum += expf(in[i] - top);
  for (int i = 0; i < cols; i++) out[i] = expf(in[i] - top) / sum;
}
__global__ void softmax_2(const float *in, float *out, int cols) {
  extern __shared__ float s[];
  int tid = threadIdx.x;
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float top = -INFINITY, sum = 0;
  for (int i = tid; i < cols; i += blockDim.x) top = fmaxf(top, in[i]);
  s[tid] = top;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step >>= 1) {
    if (tid < step) s[tid] = fmaxf(s[tid], s[tid + step]);
    __syncthreads();
  }
  top = s[0];
  __syncthreads();
  for (int i = tid; i < cols; i += blockDim.x) sum += expf(in[i] - top);
  s[tid] = sum;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step >>= 1) {
    if (tid < step) s[tid] += s[tid + step];
    __syncthreads();
  }
  sum = s[0];
  for (int i = tid; i < cols; i += blockDim.x) out[i] = expf(in[i] - top) / sum;
}
__global__ void softmax_3(const float *in, float *out, int cols) {
  int tid = threadIdx.x;
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float top = -INFINITY, sum = 0;
  for (int i = tid; i < cols; i += blockDim.x) top = fmaxf(top, in[i]);
  top = block_max(top);
  for (int i = tid; i < cols; i += blockDim.x) sum += expf(in[i] - top);
  sum = block_sum(sum);
  for (int i = tid; i < cols; i += blockDim.x) out[i] = expf(in[i] - top) / sum;
}
__global__ void softmax_4(const float *in, float *out, int cols) {
  int tid = threadIdx.x;
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float top = -INFINITY, sum = 0;
  for (int i = tid * 4; i < cols; i += blockDim.x * 4) {
    float4 v = CF4(in[i]);
    top = fmaxf(top, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
  }
  top = block_max(top);
  for (int i = tid * 4; i < cols; i += blockDim.x * 4) {
    float4 v = CF4(in[i]);
    sum += expf(v.x - top) + expf(v.y - top) + expf(v.z - top) + expf(v.w - top);
  }
  sum = block_sum(sum);
  for (int i = tid * 4; i < cols; i += blockDim.x * 4) {
    float4 v = CF4(in[i]);
    F4(out[i]) = make_float4(expf(v.x - top) / sum, expf(v.y - top) / sum, expf(v.z - top) / sum, expf(v.w - top) / sum);
  }
}

// ---- Layer norm and RMS norm
__global__ void layernorm_1(const float *in, const float *w, const float *b, float *out, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  in += row * cols, out += row * cols;
  float mean = 0, var = 0;
  for (int i = 0; i < cols; i++) mean += in[i];
  mean /= cols;
  for (int i = 0; i < cols; i++) var += (in[i] - mean) * (in[i] - mean);
  float scale = rsqrtf(var / cols + 1e-5f);
  for (int i = 0; i < cols; i++) out[i] = (in[i] - mean) * scale * w[i] + b[i];
}
__global__ void layernorm_2(const float *in, const float *w, const float *b, float *out, int cols) {
  __shared__ float mean, var;
  int tid = threadIdx.x;
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  if (tid == 0) mean = var = 0;
  __syncthreads();
  float sum = 0, squares = 0;
  for (int i = tid; i < cols; i += blockDim.x) sum += in[i];
  atomicAdd(&mean, sum / cols);
  __syncthreads();
  float m = mean;
  for (int i = tid; i < cols; i += blockDim.x) squares += (in[i] - m) * (in[i] - m);
  atomicAdd(&var, squares);
  __syncthreads();
  float scale = rsqrtf(var / cols + 1e-5f);
  for (int i = tid; i < cols; i += blockDim.x) out[i] = (in[i] - m) * scale * w[i] + b[i];
}
__global__ void layernorm_3(const float *in, const float *w, const float *b, float *out, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  in += row * cols, out += row * cols;
  float mean = 0, var = 0;
  for (int i = lane; i < cols; i += 32) mean += in[i];
  mean = warp_sum(mean) / cols;
  for (int i = lane; i < cols; i += 32) var += (in[i] - mean) * (in[i] - mean);
  float scale = rsqrtf(warp_sum(var) / cols + 1e-5f);
  for (int i = lane; i < cols; i += 32) out[i] = (in[i] - mean) * scale * w[i] + b[i];
}
__global__ void layernorm_4(const float *in, const float *w, const float *b, float *out, int cols) {
  extern __shared__ float s[];
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  in += row * cols, out += row * cols;
  float mean = 0, var = 0, *x = s + threadIdx.x / 32 * cols;
  for (int i = lane; i < cols; i += 32) mean += x[i] = in[i];
  mean = warp_sum(mean) / cols;
  for (int i = lane; i < cols; i += 32) var += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(warp_sum(var) / cols + 1e-5f);
  for (int i = lane; i < cols; i += 32) out[i] = (x[i] - mean) * scale * w[i] + b[i];
}
__global__ void rmsnorm_1(const half *in, const half *w, half *out, int cols) {
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float sum = 0;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) {
    float v = __half2float(in[i]);
    sum += v * v;
  }
  float scale = rsqrtf(block_sum(sum) / cols + 1e-5f);
  for (int i = threadIdx.x; i < cols; i += blockDim.x)
    out[i] = __float2half(__half2float(in[i]) * scale) * w[i];
}
__global__ void rmsnorm_2(const half *in, const half *w, half *out, int cols) {
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float sum = 0;
  for (int i = threadIdx.x * 8; i < cols; i += blockDim.x * 8) {
    float4 pack = CF4(in[i]);
    for (int j = 0; j < 8; j++) {
      float v = __half2float(((half *)&pack)[j]);
      sum += v * v;
    }
  }
  float scale = rsqrtf(block_sum(sum) / cols + 1e-5f);
  for (int i = threadIdx.x * 8; i < cols; i += blockDim.x * 8) {
    float4 pack = CF4(in[i]), weights = CF4(w[i]);
    half *v = (half *)&pack;
    for (int j = 0; j < 8; j++) v[j] = __float2half(__half2float(v[j]) * scale) * ((half *)&weights)[j];
    F4(out[i]) = pack;
  }
}

// ---- Histogram of bytes
__global__ void histogram_1(const unsigned char *in, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[in[i]], 1);
}
__global__ void histogram_2(const unsigned char *in, unsigned *bins) {
  __shared__ unsigned s[256];
  int tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  if (tid < 256) s[tid] = 0;
  __syncthreads();
  atomicAdd(&s[in[i]], 1);
  __syncthreads();
  if (tid < 256 && s[tid]) atomicAdd(&bins[tid], s[tid]);
}
__global__ void histogram_3(const unsigned char *in, unsigned *bins, int n) {
  __shared__ unsigned s[256];
  int tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  if (tid < 256) s[tid] = 0;
  __syncthreads();
  int each = n / (gridDim.x * blockDim.x);
  for (int k = i * each; k < (i + 1) * each; k++)
    atomicAdd(&s[in[k]], 1);
  __syncthreads();
  if (tid < 256 && s[tid]) atomicAdd(&bins[tid], s[tid]);
}
__global__ void histogram_4(const unsigned char *in, unsigned *bins, int n) {
  __shared__ unsigned s[256];
  int tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  if (tid < 256) s[tid] = 0;
  __syncthreads();
  for (int k = i; k < n; k += gridDim.x * blockDim.x)
    atomicAdd(&s[in[k]], 1);
  __syncthreads();
  if (tid < 256 && s[tid]) atomicAdd(&bins[tid], s[tid]);
}
__global__ void histogram_5(const uchar4 *in, unsigned *bins, int n) {
  __shared__ unsigned s[256];
  int tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  if (tid < 256) s[tid] = 0;
  __syncthreads();
  for (int k = i; k < n / 4; k += gridDim.x * blockDim.x) {
    uchar4 v = in[k];
    atomicAdd(&s[v.x], 1), atomicAdd(&s[v.y], 1), atomicAdd(&s[v.z], 1), atomicAdd(&s[v.w], 1);
  }
  __syncthreads();
  if (tid < 256 && s[tid]) atomicAdd(&bins[tid], s[tid]);
}

// ---- Prefix sums of 1024-element sections
__global__ void scan_1(const float *in, float *out) {
  __shared__ float s[1024];
  int tid = threadIdx.x, i = blockIdx.x * 1024 + tid;
  s[tid] = in[i];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    float v = tid >= step ? s[tid] + s[tid - step] : s[tid];
    __syncthreads();
    s[tid] = v;
  }
  out[i] = s[tid];
}
__global__ void scan_2(const float *in, float *out) {
  __shared__ float s[2][1024];
  int tid = threadIdx.x, i = blockIdx.x * 1024 + tid, from = 0;
  s[0][tid] = in[i];
  for (int step = 1; step < blockDim.x; step *= 2, from ^= 1) {
    __syncthreads();
    s[from ^ 1][tid] = tid >= step ? s[from][tid] + s[from][tid - step] : s[from][tid];
  }
  out[i] = s[from][tid];
}
__device__ __forceinline__ float warp_scan(float v) {
  for (int step = 1; step < 32; step *= 2) {
    float below = __shfl_up_sync(FULL, v, step);
    if (threadIdx.x % 32 >= step) v += below;
  }
  return v;
}
__device__ __forceinline__ float block_scan(float v) {
  __shared__ float totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  v = warp_scan(v);
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[lane] = warp_scan(lane < blockDim.x / 32 ? totals[lane] : 0.f);
  __syncthreads();
  return warp ? v + totals[warp - 1] : v;
}
__global__ void scan_3(const float *in, float *out) {
  int i = blockIdx.x * 1024 + threadIdx.x;
  float v = in[i];
  out[i] = block_scan(v);
}
__global__ void scan_4(const float *in, float *out) {
  int i = blockIdx.x * 1024 + threadIdx.x * 4;
  float4 v = CF4(in[i]);
  v.y += v.x, v.z += v.y, v.w += v.z;
  float before = block_scan(v.w) - v.w;
  F4(out[i]) = make_float4(v.x + before, v.y + before, v.z + before, v.w + before);
}
__global__ void blelloch_1(const float *in, float *out, int n) {
  extern __shared__ float s[];
  int tid = threadIdx.x, base = blockIdx.x * n, offset = 1;
  s[tid] = in[base + tid], s[tid + n / 2] = in[base + tid + n / 2];
  for (int d = n / 2; d > 0; d >>= 1, offset *= 2) {
    __syncthreads();
    if (tid < d) {
      int a = offset * (2 * tid + 1) - 1, b = a + offset;
      s[b] += s[a];
    }
  }
  if (tid == 0) s[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (tid < d) {
      int a = offset * (2 * tid + 1) - 1, b = a + offset;
      float t = s[a];
      s[a] = s[b];
      s[b] += t;
    }
  }
  __syncthreads();
  out[base + tid] = s[tid], out[base + tid + n / 2] = s[tid + n / 2];
}
#define PAD(i) ((i) + ((i) >> 5))
__global__ void blelloch_2(const float *in, float *out, int n) {
  extern __shared__ float s[];
  int tid = threadIdx.x, base = blockIdx.x * n, offset = 1;
  s[PAD(tid)] = in[base + tid], s[PAD(tid + n / 2)] = in[base + tid + n / 2];
  for (int d = n / 2; d > 0; d >>= 1, offset *= 2) {
    __syncthreads();
    if (tid < d) {
      int a = offset * (2 * tid + 1) - 1, b = a + offset;
      s[PAD(b)] += s[PAD(a)];
    }
  }
  if (tid == 0) s[PAD(n - 1)] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (tid < d) {
      int a = offset * (2 * tid + 1) - 1, b = a + offset;
      float t = s[PAD(a)];
      s[PAD(a)] = s[PAD(b)];
      s[PAD(b)] += t;
    }
  }
  __syncthreads();
  out[base + tid] = s[PAD(tid)], out[base + tid + n / 2] = s[PAD(tid + n / 2)];
}

// ---- Elementwise
__global__ void add_1(const float *a, const float *b, float *c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}
__global__ void add_2(const float *a, const float *b, float *c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}
__global__ void add_3(const float *a, const float *b, float *c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}
__global__ void relu_1(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fmaxf(in[i], 0.f);
}
__global__ void relu_2(const float *in, float *out, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (i >= n) return;
  float4 v = CF4(in[i]);
  F4(out[i]) = make_float4(fmaxf(v.x, 0.f), fmaxf(v.y, 0.f), fmaxf(v.z, 0.f), fmaxf(v.w, 0.f));
}
__global__ void hadd_1(const half *a, const half *b, half *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = __hadd(a[i], b[i]);
}
__global__ void hadd_2(const half2 *a, const half2 *b, half2 *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) c[i] = __hadd2(a[i], b[i]);
}
__global__ void gelu_1(const half *in, half *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = __half2float(in[i]);
  float inner = 0.7978845608 * (x + 0.044715 * pow(x, 3.0));
  out[i] = __float2half(0.5 * x * (1.0 + tanhf(inner)));
}
__global__ void gelu_2(const half *in, half *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = __half2float(in[i]);
  float inner = 0.7978845608f * (x + 0.044715f * powf(x, 3.0f));
  out[i] = __float2half(0.5f * x * (1.0f + tanhf(inner)));
}
__global__ void gelu_3(const half *in, half *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = __half2float(in[i]);
  float inner = 0.7978845608f * (x + 0.044715f * x * x * x);
  out[i] = __float2half(0.5f * x * (1.0f + tanhf(inner)));
}
__global__ void gelu_4(const half *in, half *out, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (i >= n) return;
  float4 pack = CF4(in[i]);
  half *v = (half *)&pack;
  for (int j = 0; j < 8; j++) {
    float x = __half2float(v[j]);
    float inner = 0.7978845608f * (x + 0.044715f * x * x * x);
    v[j] = __float2half(0.5f * x * (1.0f + tanhf(inner)));
  }
  F4(out[i]) = pack;
}

// ---- 7x7 convolution and a 3D stencil
constexpr int R = 3, W = 2 * R + 1;
__constant__ float FILTER[W * W];
__global__ void conv_1(const float *in, const float *filter, float *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < W; j++)
    for (int i = 0; i < W; i++) {
      int row = y + j - R, col = x + i - R;
      if (row >= 0 && row < n && col >= 0 && col < n)
        sum += filter[j * W + i] * in[row * n + col];
    }
  out[y * n + x] = sum;
}
__global__ void conv_2(const float *in, float *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < W; j++)
    for (int i = 0; i < W; i++) {
      int row = y + j - R, col = x + i - R;
      if (row >= 0 && row < n && col >= 0 && col < n)
        sum += FILTER[j * W + i] * in[row * n + col];
    }
  out[y * n + x] = sum;
}
__global__ void conv_3(const float *in, float *out, int n) {
  __shared__ float tile[8 + 2 * R][32 + 2 * R];
  int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 32, y0 = blockIdx.y * 8;
  for (int j = ty; j < 8 + 2 * R; j += 8)
    for (int i = tx; i < 32 + 2 * R; i += 32) {
      int row = y0 + j - R, col = x0 + i - R;
      tile[j][i] = row >= 0 && row < n && col >= 0 && col < n ? in[row * n + col] : 0.f;
    }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < W; j++)
    for (int i = 0; i < W; i++)
      sum += FILTER[j * W + i] * tile[ty + j][tx + i];
  out[(y0 + ty) * n + x0 + tx] = sum;
}
__global__ void conv_4(const float *in, float *out, int n) {
  __shared__ float tile[32 + 2 * R][32 + 2 * R];
  int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 32, y0 = blockIdx.y * 32;
  for (int j = ty; j < 32 + 2 * R; j += 8)
    for (int i = tx; i < 32 + 2 * R; i += 32) {
      int row = y0 + j - R, col = x0 + i - R;
      tile[j][i] = row >= 0 && row < n && col >= 0 && col < n ? in[row * n + col] : 0.f;
    }
  __syncthreads();
  float sum[4] = {};
#pragma unroll
  for (int j = 0; j < W; j++)
    for (int i = 0; i < W; i++)
      for (int k = 0; k < 4; k++) sum[k] += FILTER[j * W + i] * tile[ty * 4 + k + j][tx + i];
  for (int k = 0; k < 4; k++) out[(y0 + ty * 4 + k) * n + x0 + tx] = sum[k];
}
__global__ void stencil_1(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z, at = (z * n + y) * n + x;
  if (x < 1 || y < 1 || z < 1 || x > n - 2 || y > n - 2 || z > n - 2) return;
  float around = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n];
  out[at] = 0.4f * in[at] + 0.1f * around;
}
__global__ void stencil_2(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z, at = (z * n + y) * n + x;
  if (x < 1 || y < 1 || z < 1 || x > n - 2 || y > n - 2 || z > n - 2) return;
  float around = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n];
  out[at] = 0.4f * in[at] + 0.1f * around;
}
__global__ void stencil_3(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x > n - 2 || y > n - 2) return;
  int first = max(1, (int)blockIdx.z * 16), last = min(n - 1, (int)blockIdx.z * 16 + 16), at = (first * n + y) * n + x;
  float below = in[at - n * n], here = in[at];
  for (int z = first; z < last; z++, at += n * n) {
    float above = in[at + n * n];
    out[at] = 0.4f * here + 0.1f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + below + above);
    below = here, here = above;
  }
}

// ---- Attention: the scores alone, then fused with an online softmax
constexpr int D = 64;
__global__ void scores_1(const float *Q, const float *K, float *S, int T) {
  int key = blockIdx.x * 16 + threadIdx.x, query = blockIdx.y * 16 + threadIdx.y, head = blockIdx.z;
  float sum = 0;
  for (int d = 0; d < D; d++)
    sum += Q[(head * T + query) * D + d] * K[(head * T + key) * D + d];
  S[(head * T + query) * T + key] = sum * 0.125f;
}
__global__ void scores_2(const float *Q, const float *K, float *S, int T) {
  __shared__ float Qs[16][D], Ks[16][D];
  int tx = threadIdx.x, ty = threadIdx.y, head = blockIdx.z;
  for (int d = 0; d < D; d += 16) {
    Qs[ty][d + tx] = Q[(head * T + blockIdx.y * 16 + ty) * D + d + tx];
    Ks[ty][d + tx] = K[(head * T + blockIdx.x * 16 + ty) * D + d + tx];
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < D; d++)
    sum += Qs[ty][d] * Ks[tx][d];
  S[(head * T + blockIdx.y * 16 + ty) * T + blockIdx.x * 16 + tx] = sum * 0.125f;
}
__global__ void scores_3(const float *Q, const float *K, float *S, int T) {
  __shared__ float Qs[16][D], Ks[16][D + 1];
  int tx = threadIdx.x, ty = threadIdx.y, head = blockIdx.z;
  for (int d = 0; d < D; d += 16) {
    Qs[ty][d + tx] = Q[(head * T + blockIdx.y * 16 + ty) * D + d + tx];
    Ks[ty][d + tx] = K[(head * T + blockIdx.x * 16 + ty) * D + d + tx];
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < D; d++)
    sum += Qs[ty][d] * Ks[tx][d];
  S[(head * T + blockIdx.y * 16 + ty) * T + blockIdx.x * 16 + tx] = sum * 0.125f;
}
__global__ void attention_1(const float *Q, const float *K, const float *V, float *O, int T, int dim) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, first = row / T * T;
  float q[128], acc[128], top = -INFINITY, sum = 0;
  for (int d = 0; d < dim; d++) q[d] = Q[row * dim + d], acc[d] = 0;
  for (int key = first; key < first + T; key++) {
    float score = 0;
    for (int d = 0; d < dim; d++) score += q[d] * K[key * dim + d];
    float next = fmaxf(top, score * 0.125f), keep = __expf(top - next), p = __expf(score * 0.125f - next);
    for (int d = 0; d < dim; d++) acc[d] = acc[d] * keep + p * V[key * dim + d];
    sum = sum * keep + p, top = next;
  }
  for (int d = 0; d < dim; d++) O[row * dim + d] = acc[d] / sum;
}
__global__ void attention_2(const float *Q, const float *K, const float *V, float *O, int T) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, first = row / T * T;
  float q[D], acc[D], top = -INFINITY, sum = 0;
#pragma unroll
  for (int d = 0; d < D; d++) q[d] = Q[row * D + d], acc[d] = 0;
  for (int key = first; key < first + T; key++) {
    float score = 0;
#pragma unroll
    for (int d = 0; d < D; d++) score += q[d] * K[key * D + d];
    float next = fmaxf(top, score * 0.125f), keep = __expf(top - next), p = __expf(score * 0.125f - next);
#pragma unroll
    for (int d = 0; d < D; d++) acc[d] = acc[d] * keep + p * V[key * D + d];
    sum = sum * keep + p, top = next;
  }
  float scale = 1 / sum;
#pragma unroll
  for (int d = 0; d < D; d++) O[row * D + d] = acc[d] * scale;
}
__global__ void attention_3(const float *Q, const float *K, const float *V, float *O, int T) {
  __shared__ float Ks[32 * D], Vs[32 * D];
  int row = blockIdx.x * blockDim.x + threadIdx.x, first = row / T * T;
  float q[D], acc[D], top = -INFINITY, sum = 0;
#pragma unroll
  for (int d = 0; d < D; d++) q[d] = Q[row * D + d], acc[d] = 0;
  for (int tile = first; tile < first + T; tile += 32) {
    for (int i = threadIdx.x; i < 32 * D; i += blockDim.x) Ks[i] = K[tile * D + i], Vs[i] = V[tile * D + i];
    __syncthreads();
#pragma unroll 1
    for (int key = 0; key < 32; key++) {
      float score = 0;
#pragma unroll
      for (int d = 0; d < D; d++) score += q[d] * Ks[key * D + d];
      float next = fmaxf(top, score * 0.125f), keep = __expf(top - next), p = __expf(score * 0.125f - next);
#pragma unroll
      for (int d = 0; d < D; d++) acc[d] = acc[d] * keep + p * Vs[key * D + d];
      sum = sum * keep + p, top = next;
    }
    __syncthreads();
  }
  float scale = 1 / sum;
#pragma unroll
  for (int d = 0; d < D; d++) O[row * D + d] = acc[d] * scale;
}

// ---- WMMA half GEMM
using FragA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
__global__ void hgemm_1(const half *A, const half *B, float *C, int n) {
  int warp = threadIdx.x / 32, row = blockIdx.y * 32 + warp / 2 * 16, col = blockIdx.x * 32 + warp % 2 * 16;
  FragA a; FragB b; FragC c;
  wmma::fill_fragment(c, 0.f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(a, A + row * n + k, n);
    wmma::load_matrix_sync(b, B + k * n + col, n);
    wmma::mma_sync(c, a, b, c);
  }
  wmma::store_matrix_sync(C + row * n + col, c, n, wmma::mem_row_major);
}
__global__ void hgemm_2(const half *A, const half *B, float *C, int n) {
  int warp = threadIdx.x / 32, row = blockIdx.y * 64 + warp / 2 * 32, col = blockIdx.x * 64 + warp % 2 * 32;
  FragA a[2]; FragB b[2]; FragC c[4];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(c[i], 0.f);
  for (int k = 0; k < n; k += 16) {
    for (int i = 0; i < 2; i++) wmma::load_matrix_sync(a[i], A + (row + i * 16) * n + k, n);
    for (int i = 0; i < 2; i++) wmma::load_matrix_sync(b[i], B + k * n + col + i * 16, n);
    for (int i = 0; i < 4; i++) wmma::mma_sync(c[i], a[i / 2], b[i % 2], c[i]);
  }
  for (int i = 0; i < 4; i++) wmma::store_matrix_sync(C + (row + i / 2 * 16) * n + col + i % 2 * 16, c[i], n, wmma::mem_row_major);
}
__global__ void hgemm_3(const half *A, const half *B, float *C, int n) {
  __shared__ __align__(32) half As[64][64], Bs[64][64];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
  A += blockIdx.y * 64 * n, B += blockIdx.x * 64, C += blockIdx.y * 64 * n + blockIdx.x * 64;
  FragA a[2]; FragB b[2]; FragC c[4];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(c[i], 0.f);
  for (int t = 0; t < n; t += 64) {
    for (int i = threadIdx.x; i < 64 * 64; i += 128) {
      As[i / 64][i % 64] = A[i / 64 * n + t + i % 64];
      Bs[i / 64][i % 64] = B[(t + i / 64) * n + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(a[i], &As[row + i * 16][k], 64);
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(b[i], &Bs[k][col + i * 16], 64);
      for (int i = 0; i < 4; i++) wmma::mma_sync(c[i], a[i / 2], b[i % 2], c[i]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) wmma::store_matrix_sync(C + (row + i / 2 * 16) * n + col + i % 2 * 16, c[i], n, wmma::mem_row_major);
}
__global__ void hgemm_4(const half *A, const half *B, float *C, int n) {
  __shared__ __align__(32) half As[64][64], Bs[64][64];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
  A += blockIdx.y * 64 * n, B += blockIdx.x * 64, C += blockIdx.y * 64 * n + blockIdx.x * 64;
  FragA a[2]; FragB b[2]; FragC c[4];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(c[i], 0.f);
  for (int t = 0; t < n; t += 64) {
    for (int i = threadIdx.x * 8; i < 64 * 64; i += 128 * 8) {
      F4(As[i / 64][i % 64]) = CF4(A[i / 64 * n + t + i % 64]);
      F4(Bs[i / 64][i % 64]) = CF4(B[(t + i / 64) * n + i % 64]);
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(a[i], &As[row + i * 16][k], 64);
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(b[i], &Bs[k][col + i * 16], 64);
      for (int i = 0; i < 4; i++) wmma::mma_sync(c[i], a[i / 2], b[i % 2], c[i]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) wmma::store_matrix_sync(C + (row + i / 2 * 16) * n + col + i % 2 * 16, c[i], n, wmma::mem_row_major);
}
__global__ void hgemm_5(const half *A, const half *B, float *C, int n) {
  __shared__ __align__(32) half As[64][72], Bs[64][72];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
  A += blockIdx.y * 64 * n, B += blockIdx.x * 64, C += blockIdx.y * 64 * n + blockIdx.x * 64;
  FragA a[2]; FragB b[2]; FragC c[4];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(c[i], 0.f);
  for (int t = 0; t < n; t += 64) {
    for (int i = threadIdx.x * 8; i < 64 * 64; i += 128 * 8) {
      F4(As[i / 64][i % 64]) = CF4(A[i / 64 * n + t + i % 64]);
      F4(Bs[i / 64][i % 64]) = CF4(B[(t + i / 64) * n + i % 64]);
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(a[i], &As[row + i * 16][k], 72);
      for (int i = 0; i < 2; i++) wmma::load_matrix_sync(b[i], &Bs[k][col + i * 16], 72);
      for (int i = 0; i < 4; i++) wmma::mma_sync(c[i], a[i / 2], b[i % 2], c[i]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) wmma::store_matrix_sync(C + (row + i / 2 * 16) * n + col + i % 2 * 16, c[i], n, wmma::mem_row_major);
}

// ---- Harness
constexpr int N = 1 << 25;
enum Kind { FLOATS, HALVES, COUNTS, TOTAL };
static float *OUT;
static Kind kind;
static size_t outputs;
static const char *title;
static std::vector<double> reference;
static const bool timing = getenv("TIME");

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}
template <class T> std::vector<double> download() {
  std::vector<T> host(outputs);
  cudaMemcpy(host.data(), OUT, outputs * sizeof(T), cudaMemcpyDeviceToHost);
  std::vector<double> values(outputs);
  for (size_t i = 0; i < outputs; i++) values[i] = float(host[i]);
  return values;
}
void ladder(const char *name, Kind k, size_t count) { title = name, kind = k, outputs = count, reference.clear(); }

template <class F> void rung(const char *name, F launch) {
  cudaMemset(OUT, 0, N * sizeof(float));
  launch();
  cudaDeviceSynchronize();
  if (cudaError_t error = cudaGetLastError()) printf("%s failed: %s\n", name, cudaGetErrorString(error));
  if (!timing) return;
  std::vector<double> got = kind == HALVES ? download<half>() : kind == COUNTS ? download<unsigned>() : download<float>();
  if (kind == TOTAL) {
    double total = 0;
    for (double v : got) total += v;
    got.assign(1, total);
  }
  if (reference.empty()) reference = got;
  double difference = 0, size = 0;
  for (size_t i = 0; i < got.size(); i++) difference += fabs(got[i] - reference[i]), size += fabs(reference[i]);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  for (int i = 0; i < 5; i++) launch();
  std::vector<float> times(11);
  for (float &t : times) {
    cudaEventRecord(start), launch(), cudaEventRecord(stop), cudaEventSynchronize(stop);
    cudaEventElapsedTime(&t, start, stop);
  }
  std::sort(times.begin(), times.end());
  printf("%s\t%s\t%.1f\t%.1e\n", title, name, times[5] * 1000, difference / size);
}
#define RUNG(kernel, grid, block, shared, ...) rung(#kernel, [&] { kernel<<<grid, block, shared>>>(__VA_ARGS__); })

int main() {
  std::mt19937 random(1);
  std::vector<float> x(N), y(N);
  std::vector<half> hx(N), hy(N);
  std::vector<unsigned> bits(N / 2);
  for (int i = 0; i < N; i++) {
    x[i] = (random() >> 8) / 8388608.f - 0.75f, y[i] = (random() >> 8) / 8388608.f - 0.75f;
    hx[i] = __float2half(x[i]), hy[i] = __float2half(y[i]);
  }
  for (unsigned &b : bits) b = random();
  float *X = upload(x), *Y = upload(y);
  half *HX = upload(hx), *HY = upload(hy);
  unsigned char *BYTES = (unsigned char *)upload(bits);
  cudaMalloc(&OUT, N * sizeof(float));
  half *HOUT = (half *)OUT;
  unsigned *BINS = (unsigned *)OUT;
  cudaMemcpyToSymbol(FILTER, y.data(), sizeof(float) * W * W);
  if (timing) printf("ladder\tkernel\tmicroseconds\tdifference\n");

  ladder("reduce", TOTAL, N / 256);
  RUNG(reduce_1, N / 256, 256, 1024, X, OUT);
  RUNG(reduce_2, N / 256, 256, 1024, X, OUT);
  RUNG(reduce_3, N / 256, 256, 1024, X, OUT);
  RUNG(reduce_4, N / 512, 256, 1024, X, OUT);
  RUNG(reduce_5, N / 512, 256, 1024, X, OUT);
  RUNG(reduce_6, N / 512, 256, 0, X, OUT);
  RUNG(reduce_7, 1024, 256, 0, X, OUT, N);
  ladder("dot-1M", FLOATS, 1);
  RUNG(dot_1, 4096, 256, 0, X, Y, OUT);
  if (timing) RUNG(dot_2, 4096, 256, 0, X, Y, OUT);
  ladder("dot", FLOATS, 1);
  RUNG(dot_2, N / 256, 256, 0, X, Y, OUT);
  RUNG(dot_3, N / 256, 256, 0, X, Y, OUT);
  RUNG(dot_4, 1024, 256, 0, X, Y, OUT, N);

  ladder("sgemm-768", FLOATS, 768 * 768);
  RUNG(sgemm_1, dim3(24, 24), dim3(32, 32), 0, X, Y, OUT, 768);
  if (timing) RUNG(sgemm_2, dim3(24, 24), dim3(32, 32), 0, X, Y, OUT, 768);
  ladder("sgemm", FLOATS, 2048 * 2048);
  RUNG(sgemm_2, dim3(64, 64), dim3(32, 32), 0, X, Y, OUT, 2048);
  RUNG(sgemm_3, dim3(64, 64), dim3(32, 32), 0, X, Y, OUT, 2048);
  RUNG(sgemm_4, dim3(32, 32), 512, 0, X, Y, OUT, 2048);
  RUNG(sgemm_5, dim3(16, 16), 256, 0, X, Y, OUT, 2048);
  RUNG(sgemm_6, dim3(16, 16), 256, 0, X, Y, OUT, 2048);

  ladder("transpose", FLOATS, 4096 * 4096);
  RUNG(transpose_1, dim3(128, 128), dim3(32, 32), 0, X, OUT, 4096);
  RUNG(transpose_2, dim3(128, 128), dim3(32, 32), 0, X, OUT, 4096);
  RUNG(transpose_3, dim3(128, 128), dim3(32, 32), 0, X, OUT, 4096);
  RUNG(transpose_4, dim3(128, 128), dim3(32, 8), 0, X, OUT, 4096);

  ladder("sgemv", FLOATS, 4096);
  RUNG(sgemv_1, 32, 128, 0, X, Y, OUT, 8192);
  RUNG(sgemv_2, 1024, 128, 0, X, Y, OUT, 8192);
  RUNG(sgemv_3, 1024, 128, 0, X, Y, OUT, 8192);
  ladder("hgemv", FLOATS, 4096);
  RUNG(hgemv_1, 1024, 128, 0, HX, HY, OUT, 8192);
  RUNG(hgemv_2, 1024, 128, 0, HX, HY, OUT, 8192);

  ladder("softmax", FLOATS, N);
  RUNG(softmax_1, 128, 256, 0, X, OUT, 1024);
  RUNG(softmax_2, 32768, 256, 1024, X, OUT, 1024);
  RUNG(softmax_3, 32768, 256, 0, X, OUT, 1024);
  RUNG(softmax_4, 32768, 256, 0, X, OUT, 1024);

  ladder("layernorm", FLOATS, 16384 * 768);
  RUNG(layernorm_1, 128, 128, 0, X, Y, Y + 768, OUT, 768);
  RUNG(layernorm_2, 16384, 128, 0, X, Y, Y + 768, OUT, 768);
  RUNG(layernorm_3, 4096, 128, 0, X, Y, Y + 768, OUT, 768);
  RUNG(layernorm_4, 4096, 128, 4 * 768 * 4, X, Y, Y + 768, OUT, 768);
  ladder("rmsnorm", HALVES, N);
  RUNG(rmsnorm_1, 8192, 256, 0, HX, HY, HOUT, 4096);
  RUNG(rmsnorm_2, 8192, 256, 0, HX, HY, HOUT, 4096);

  ladder("histogram-4M", COUNTS, 256);
  RUNG(histogram_1, 4096, 1024, 0, BYTES, BINS);
  if (timing) RUNG(histogram_2, 4096, 1024, 0, BYTES, BINS);
  ladder("histogram", COUNTS, 256);
  RUNG(histogram_2, 65536, 1024, 0, BYTES, BINS);
  RUNG(histogram_3, 512, 1024, 0, BYTES, BINS, 2 * N);
  RUNG(histogram_4, 512, 1024, 0, BYTES, BINS, 2 * N);
  RUNG(histogram_5, 512, 1024, 0, (uchar4 *)BYTES, BINS, 2 * N);

  ladder("scan", FLOATS, N);
  RUNG(scan_1, N / 1024, 1024, 0, X, OUT);
  RUNG(scan_2, N / 1024, 1024, 0, X, OUT);
  RUNG(scan_3, N / 1024, 1024, 0, X, OUT);
  RUNG(scan_4, N / 1024, 256, 0, X, OUT);
  ladder("blelloch", FLOATS, N / 2);
  RUNG(blelloch_1, N / 2048, 512, 4096, X, OUT, 1024);
  RUNG(blelloch_2, N / 2048, 512, 4224, X, OUT, 1024);

  ladder("add-1M", FLOATS, 1 << 20);
  RUNG(add_1, 1, 256, 0, X, Y, OUT, 1 << 20);
  if (timing) RUNG(add_3, 4096, 256, 0, X, Y, OUT, 1 << 20);
  ladder("add", FLOATS, N);
  RUNG(add_2, N / 32, 32, 0, X, Y, OUT, N);
  RUNG(add_3, N / 256, 256, 0, X, Y, OUT, N);
  ladder("relu", FLOATS, N);
  RUNG(relu_1, N / 256, 256, 0, X, OUT, N);
  RUNG(relu_2, N / 1024, 256, 0, X, OUT, N);
  ladder("hadd", HALVES, N);
  RUNG(hadd_1, N / 256, 256, 0, HX, HY, HOUT, N);
  RUNG(hadd_2, N / 512, 256, 0, (half2 *)HX, (half2 *)HY, (half2 *)HOUT, N);
  ladder("gelu", HALVES, N);
  RUNG(gelu_1, N / 256, 256, 0, HX, HOUT, N);
  RUNG(gelu_2, N / 256, 256, 0, HX, HOUT, N);
  RUNG(gelu_3, N / 256, 256, 0, HX, HOUT, N);
  RUNG(gelu_4, N / 2048, 256, 0, HX, HOUT, N);

  ladder("conv", FLOATS, 4096 * 4096);
  RUNG(conv_1, dim3(128, 512), dim3(32, 8), 0, X, Y, OUT, 4096);
  RUNG(conv_2, dim3(128, 512), dim3(32, 8), 0, X, OUT, 4096);
  RUNG(conv_3, dim3(128, 512), dim3(32, 8), 0, X, OUT, 4096);
  RUNG(conv_4, dim3(128, 128), dim3(32, 8), 0, X, OUT, 4096);
  ladder("stencil", FLOATS, 256 * 256 * 256);
  RUNG(stencil_1, dim3(32, 32, 32), dim3(8, 8, 8), 0, X, OUT, 256);
  RUNG(stencil_2, dim3(8, 32, 128), dim3(32, 8, 2), 0, X, OUT, 256);
  RUNG(stencil_3, dim3(8, 32, 16), dim3(32, 8), 0, X, OUT, 256);

  ladder("scores", FLOATS, 12 * 1024 * 1024);
  RUNG(scores_1, dim3(64, 64, 12), dim3(16, 16), 0, X, Y, OUT, 1024);
  RUNG(scores_2, dim3(64, 64, 12), dim3(16, 16), 0, X, Y, OUT, 1024);
  RUNG(scores_3, dim3(64, 64, 12), dim3(16, 16), 0, X, Y, OUT, 1024);
  ladder("attention", FLOATS, 384 * 128 * D);
  RUNG(attention_1, 384, 128, 0, X, Y, X + N / 2, OUT, 128, D);
  RUNG(attention_2, 384, 128, 0, X, Y, X + N / 2, OUT, 128);
  RUNG(attention_3, 384, 128, 0, X, Y, X + N / 2, OUT, 128);

  ladder("hgemm", FLOATS, 2048 * 2048);
  RUNG(hgemm_1, dim3(64, 64), 128, 0, HX, HY, OUT, 2048);
  RUNG(hgemm_2, dim3(32, 32), 128, 0, HX, HY, OUT, 2048);
  RUNG(hgemm_3, dim3(32, 32), 128, 0, HX, HY, OUT, 2048);
  RUNG(hgemm_4, dim3(32, 32), 128, 0, HX, HY, OUT, 2048);
  RUNG(hgemm_5, dim3(32, 32), 128, 0, HX, HY, OUT, 2048);
}
