// Kernels as people first write them, each with a twin (_v2) that makes one change.
#include "pairs.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void conv7x7(const float *image, const float *weights, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < 7; j++)
    for (int i = 0; i < 7; i++)
      sum += image[(y + j) * (w + 32) + x + i] * weights[j * 7 + i];
  out[y * w + x] = sum;
}

__global__ void conv7x7_v2(const float *image, const float *weights, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = (blockIdx.y * blockDim.y + threadIdx.y) * 8;
  float sum[8] = {};
#pragma unroll
  for (int i = 0; i < 7; i++)
#pragma unroll
    for (int j = 0; j < 7; j++)
#pragma unroll
      for (int r = 0; r < 8; r++)
        sum[r] += image[(y + (r + j)) * (w + 32) + x + i] * weights[j * 7 + i];
  for (int r = 0; r < 8; r++)
    out[(y + r) * w + x] = sum[r];
}

__global__ void kmeans_assign(const float *points, const float *centres, int *label, int n, int k, int dims) {
  int p = INDEX;
  float best = 1e30f;
  int nearest = 0;
  for (int c = 0; c < k; c++) {
    float distance = 0;
    for (int d = 0; d < dims; d++) {
      float delta = points[d * n + p] - centres[d * k + c];
      distance += delta * delta;
    }
    if (distance < best) {
      best = distance;
      nearest = c;
    }
  }
  label[p] = nearest;
}

__global__ void kmeans_assign_v2(const float *points, const float *centres, int *label, int n, int k, int dims) {
  int p = INDEX;
  float best = 1e30f;
  int nearest = 0;
  for (int c = 0; c < k; c += 8) {
    float distance[8] = {};
    for (int d = 0; d < dims; d++) {
      float coordinate = points[d * n + p];
      for (int j = 0; j < 8; j++) {
        float delta = coordinate - centres[d * k + c + j];
        distance[j] += delta * delta;
      }
    }
    for (int j = 0; j < 8; j++)
      if (distance[j] < best) {
        best = distance[j];
        nearest = c + j;
      }
  }
  label[p] = nearest;
}

__global__ void fir_filter(float *signal, float *taps, float *out, int order) {
  int i = INDEX;
  out[i] = 0;
  for (int t = 0; t < order; t++)
    out[i] += taps[t] * signal[i + t];
}

__global__ void fir_filter_v2(float *signal, float *taps, float *out, int order) {
  int i = INDEX;
  float sum = 0;
  for (int t = 0; t < order; t++)
    sum += taps[t] * signal[i + t];
  out[i] = sum;
}

__global__ void gemv(const float *matrix, const float *x, float *y, int cols) {
  int row = INDEX;
  float sum = 0;
  for (int c = 0; c < cols; c++)
    sum += matrix[row * cols + c] * x[c];
  y[row] = sum;
}

__global__ void gemv_v2(const float *matrix, const float *x, float *y, int cols) {
  int row = INDEX / 32;
  float sum = 0;
  for (int c = threadIdx.x % 32; c < cols; c += 32)
    sum += matrix[row * cols + c] * x[c];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    y[row] = sum;
}

__global__ void heat_step(const float *u, float *next, int n, float alpha) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || j < 1 || i >= n - 1 || j >= n - 1)
    return;
  float centre = u[i * n + j];
  float vertical = u[(i - 1) * n + j] + u[(i + 1) * n + j];
  float horizontal = u[i * n + j - 1] + u[i * n + j + 1];
  next[i * n + j] = centre + alpha * (vertical + horizontal - 4 * centre);
}

__global__ void heat_step_v2(const float *u, float *next, int n, float alpha) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || j < 1 || i >= n - 1 || j >= n - 1)
    return;
  float centre = u[i * n + j];
  float vertical = u[(i - 1) * n + j] + u[(i + 1) * n + j];
  float horizontal = u[i * n + j - 1] + u[i * n + j + 1];
  next[i * n + j] = centre + alpha * (vertical + horizontal - 4 * centre);
}

__global__ void sgd_update(const float *weights, const float *gradient, float *out, int n, float rate) {
  int chunk = n / (gridDim.x * blockDim.x);
  int begin = INDEX * chunk;
  for (int i = begin; i < begin + chunk; i++) {
    float step = rate * gradient[i];
    out[i] = weights[i] * 0.999f - step;
  }
}

__global__ void sgd_update_v2(const float *weights, const float *gradient, float *out, int n, float rate) {
  int stride = gridDim.x * blockDim.x;
  for (int i = INDEX; i < n; i += stride) {
    float step = rate * gradient[i];
    out[i] = weights[i] * 0.999f - step;
  }
}

__global__ void frame_difference(const uint8_t *now, const uint8_t *before, uint8_t *mask, int threshold) {
  int i = INDEX;
  int a = now[i];
  int b = before[i];
  mask[i] = abs(a - b) > threshold ? 255 : 0;
}

__global__ void frame_difference_v2(const uint4 *now, const uint4 *before, uint4 *mask, int threshold) {
  uint4 a = now[INDEX];
  uint4 b = before[INDEX];
  for (int k = 0; k < 4; k++)
    (&a.x)[k] = __vcmpgtu4(__vabsdiffu4((&a.x)[k], (&b.x)[k]), threshold * 0x01010101u);
  mask[INDEX] = a;
}

__global__ void dequantize(const int8_t *q, const float *scales, half *out) {
  int i = INDEX;
  float scale = scales[i >> 7];
  float value = q[i] * scale;
  out[i] = __float2half(value);
}

__global__ void dequantize_v2(const int8_t *q, const float *scales, half *out) {
  int i = INDEX;
  float scale = scales[i >> 4];
  uint2 packed = ((const uint2 *)q)[i];
  alignas(16) half values[8];
  for (int k = 0; k < 8; k++)
    values[k] = __float2half((int8_t)((k < 4 ? packed.x : packed.y) >> k % 4 * 8) * scale);
  ((uint4 *)out)[i] = *(uint4 *)values;
}

__global__ void additive_synth(const float4 *partials, float *audio, int count, float dt) {
  float t = INDEX * dt;
  float sample = 0;
  for (int k = 0; k < count; k++) {
    float4 p = partials[k];
    float envelope = p.x * expf(-p.y * t);
    sample += envelope * sinf(20.f * p.z * t + p.w);
  }
  audio[INDEX] = sample;
}

__global__ void additive_synth_v2(const float4 *partials, float *audio, int count, float dt) {
  float t = INDEX * dt;
  float sample = 0;
  for (int k = 0; k < count; k++) {
    float4 p = partials[k];
    float envelope = p.x * __expf(-p.y * t);
    sample += envelope * __sinf(20.f * p.z * t + p.w);
  }
  audio[INDEX] = sample;
}

__device__ float pairEnergy(float r2, float sigma) {
  float r = sqrtf(r2);
  float attraction = powf(sigma / r, 6.f);
  return 4 * (attraction * attraction - attraction);
}
__global__ void lennard_jones(const float4 *probes, const float4 *atoms, float *energy, int count, float sigma) {
  float4 p = probes[INDEX];
  float total = 0;
  for (int j = 0; j < count; j++) {
    float4 q = atoms[j];
    float dx = p.x - q.x;
    float dy = p.y - q.y;
    float dz = p.z - q.z;
    total += pairEnergy(dx * dx + dy * dy + dz * dz + 0.01f, sigma);
  }
  energy[INDEX] = total;
}

__global__ void lennard_jones_v2(const float4 *probes, const float4 *atoms, float *energy, int count, float sigma) {
  float4 p = probes[INDEX];
  float total = 0;
  for (int j = 0; j < count; j++) {
    float4 q = atoms[j];
    float dx = p.x - q.x;
    float dy = p.y - q.y;
    float dz = p.z - q.z;
    float s = __fdividef(sigma * sigma, dx * dx + dy * dy + dz * dz + 0.01f);
    float attraction = s * s * s;
    total += 4 * (attraction * attraction - attraction);
  }
  energy[INDEX] = total;
}

__global__ void minhash(const unsigned *shingles, const unsigned *seeds, unsigned *signature, int length, uint64_t prime) {
  uint64_t a = seeds[threadIdx.x] >> 2;
  uint64_t b = seeds[threadIdx.x + blockDim.x] >> 2;
  unsigned lowest = ~0u;
  for (int s = 0; s < length; s++) {
    uint64_t mixed = a * (shingles[blockIdx.x * length + s] >> 1) + b;
    unsigned hash = mixed % prime;
    lowest = min(lowest, hash);
  }
  signature[INDEX] = lowest;
}

__global__ void minhash_v2(const unsigned *shingles, const unsigned *seeds, unsigned *signature, int length, uint64_t prime) {
  uint64_t a = seeds[threadIdx.x] >> 2;
  uint64_t b = seeds[threadIdx.x + blockDim.x] >> 2;
  unsigned lowest = ~0u;
  for (int s = 0; s < length; s++) {
    uint64_t mixed = a * (shingles[blockIdx.x * length + s] >> 1) + b;
    unsigned hash = (mixed & 0x7fffffff) + (mixed >> 31);
    hash = min(hash, hash - 0x7fffffffu);
    lowest = min(lowest, hash);
  }
  signature[INDEX] = lowest;
}

__global__ void upsample_nearest(const float *__restrict__ in, float *__restrict__ out, int n, int channels, int w, int h, int scale) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) {
    int c = i % channels;
    int x = i / channels % w;
    int y = i / channels / w % h;
    int image = i / channels / w / h;
    int source = (image * (h / scale) + y / scale) * (w / scale) + x / scale;
    out[i] = in[source * channels + c];
  }
}

__global__ void upsample_nearest_v2(const float *__restrict__ in, float *__restrict__ out, int n) {
  constexpr unsigned channels = 32, w = 256, h = 256, scale = 4;
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) {
    int c = i % channels;
    int x = i / channels % w;
    int y = i / channels / w % h;
    int image = i / channels / w / h;
    int source = (image * (h / scale) + y / scale) * (w / scale) + x / scale;
    out[i] = in[source * channels + c];
  }
}

__device__ float normalCdf(float d) {
  return 0.5 * erfc(-d * M_SQRT1_2);
}
__global__ void black_scholes(const float *spot, const float *years, float *call, float strike, float rate, float vol) {
  int i = INDEX;
  float s = spot[i];
  float t = years[i];
  float spread = vol * sqrtf(t);
  float d1 = (logf(s / strike) + (rate + 0.5 * vol * vol) * t) / spread;
  float d2 = d1 - spread;
  call[i] = s * normalCdf(d1) - strike * expf(-rate * t) * normalCdf(d2);
}

__global__ void black_scholes_v2(const float *spot, const float *years, float *call, float strike, float rate, float vol) {
  int i = INDEX;
  float s = spot[i];
  float t = years[i];
  float spread = vol * sqrtf(t);
  float d1 = (logf(s / strike) + (rate + 0.5f * vol * vol) * t) / spread;
  float d2 = d1 - spread;
  call[i] = s * 0.5f * erfcf(-d1 * 0.70710678f) - strike * expf(-rate * t) * 0.5f * erfcf(-d2 * 0.70710678f);
}

__global__ void nearest_depot(const float2 *places, const float2 *depots, float *km, int count) {
  float2 p = places[INDEX];
  float best = 1;
  for (int j = 0; j < count; j++) {
    float2 q = depots[j];
    float north = sin((q.x - p.x) * M_PI / 360);
    float east = sin((q.y - p.y) * M_PI / 360);
    float shrink = cos(p.x * M_PI / 180) * cos(q.x * M_PI / 180);
    best = fminf(best, north * north + shrink * east * east);
  }
  km[INDEX] = 12742 * asinf(sqrtf(best));
}

__global__ void nearest_depot_v2(const float2 *places, const float2 *depots, float *km, int count) {
  float2 p = places[INDEX];
  float best = 1;
  for (int j = 0; j < count; j++) {
    float2 q = depots[j];
    float north = sin((q.x - p.x) * float(M_PI / 360));
    float east = sin((q.y - p.y) * float(M_PI / 360));
    float shrink = cos(p.x * float(M_PI / 180)) * cos(q.x * float(M_PI / 180));
    best = fminf(best, north * north + shrink * east * east);
  }
  km[INDEX] = 12742 * asinf(sqrtf(best));
}

__global__ void squared_error(const float *predicted, const float *target, float *loss, int perImage) {
  int i = blockIdx.y * perImage + INDEX;
  float error = predicted[i] - target[i];
  atomicAdd(&loss[blockIdx.y], error * error);
}

__global__ void squared_error_v2(const float *predicted, const float *target, float *loss, int perImage) {
  int i = blockIdx.y * perImage + INDEX;
  float error = predicted[i] - target[i];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = cg::reduce(warp, error * error, cg::plus<float>());
  if (warp.thread_rank() == 0)
    atomicAdd(&loss[blockIdx.y], sum);
}

__global__ void deposit_charge(const float *position, float *density, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) {
    float x = position[i] * 1023;
    int cell = (int)x;
    float share = x - cell;
    atomicAdd(&density[cell], 1 - share);
    atomicAdd(&density[cell + 1], share);
  }
}

__global__ void deposit_charge_v2(const float *position, float *density, int n) {
  __shared__ float local[1024];
  for (int c = threadIdx.x; c < 1024; c += blockDim.x)
    local[c] = 0;
  __syncthreads();
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) {
    float x = position[i] * 1023;
    int cell = (int)x;
    float share = x - cell;
    atomicAdd(&local[cell], 1 - share);
    atomicAdd(&local[cell + 1], share);
  }
  __syncthreads();
  for (int c = threadIdx.x; c < 1024; c += blockDim.x)
    atomicAdd(&density[c], local[c]);
}

__global__ void rms_norm(const float4 *in, float4 *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  float4 v = in[INDEX];
  float squares = v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  atomicAdd(&total, squares);
  __syncthreads();
  float scale = rsqrtf(total / (4 * blockDim.x) + 1e-6f);
  out[INDEX] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w * scale);
}

__global__ void rms_norm_v2(const float4 *in, float4 *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  float4 v = in[INDEX];
  float squares = v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  squares = warpSum(squares);
  if (threadIdx.x % 32 == 0)
    atomicAdd(&total, squares);
  __syncthreads();
  float scale = rsqrtf(total / (4 * blockDim.x) + 1e-6f);
  out[INDEX] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w * scale);
}

struct Larger { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };
struct Plus { __device__ float operator()(float a, float b) const { return a + b; } };
template <class Op> __device__ float treeReduce(float v, Op op) {
  __shared__ float scratch[1024];
  scratch[threadIdx.x] = v;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s)
      scratch[threadIdx.x] = op(scratch[threadIdx.x], scratch[threadIdx.x + s]);
    __syncthreads();
  }
  float result = scratch[0];
  __syncthreads();
  return result;
}
template <class Op> __device__ float shuffleReduce(float v, Op op) {
  __shared__ float partial[32];
  for (int s = 16; s; s /= 2)
    v = op(v, __shfl_xor_sync(ALL, v, s));
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = v;
  __syncthreads();
  v = partial[threadIdx.x % 32];
  for (int s = 16; s; s /= 2)
    v = op(v, __shfl_xor_sync(ALL, v, s));
  __syncthreads();
  return v;
}
__global__ void row_softmax(const float *logits, float *out) {
  float x = logits[INDEX];
  float peak = treeReduce(x, Larger());
  float weight = __expf(x - peak);
  float total = treeReduce(weight, Plus());
  out[INDEX] = weight / total;
}

__global__ void row_softmax_v2(const float *logits, float *out) {
  float x = logits[INDEX];
  float peak = shuffleReduce(x, Larger());
  float weight = __expf(x - peak);
  float total = shuffleReduce(weight, Plus());
  out[INDEX] = weight / total;
}

__global__ void normalise_weights(const float *likelihood, const float *prior, float *posterior) {
  __shared__ float weights[512];
  __shared__ float total;
  float w = likelihood[INDEX] * prior[INDEX];
  weights[threadIdx.x] = w;
  __syncthreads();
  if (threadIdx.x == 0) {
    float sum = 0;
    for (int i = 0; i < blockDim.x; i++)
      sum += weights[i];
    total = sum;
  }
  __syncthreads();
  posterior[INDEX] = w / total;
}

__global__ void normalise_weights_v2(const float *likelihood, const float *prior, float *posterior) {
  __shared__ float partial[16];
  float w = likelihood[INDEX] * prior[INDEX];
  float sum = warpSum(w);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = sum;
  __syncthreads();
  float total = warpSum(threadIdx.x % 32 < 16 ? partial[threadIdx.x % 32] : 0);
  posterior[INDEX] = w / total;
}

__global__ void spmv_csr(const int *rowStart, const int *column, const float *value, const float *x, float *y) {
  int row = INDEX / 32;
  int lane = threadIdx.x % 32;
  float sum = 0;
  for (int e = rowStart[row] + lane; e < rowStart[row + 1]; e += 32)
    sum += value[e] * x[column[e]];
  sum = warpSum(sum);
  if (lane == 0)
    y[row] = sum;
}

__global__ void spmv_csr_v2(const int *rowStart, const int *column, const float *value, const float *x, float *y, const int *owner) {
  int row = INDEX / 32;
  int lane = threadIdx.x % 32;
  float sum = 0;
  for (int e = rowStart[row] + lane; e < rowStart[row + 1]; e += 32)
    sum += value[e] * x[column[e]];
  sum = warpSum(sum);
  if (lane == 0)
    atomicAdd(&y[owner[row]], sum);
}

__device__ int escapeTime(float cx, float cy, int limit) {
  float x = 0;
  float y = 0;
  int n = 0;
  while (n < limit && x * x + y * y < 4) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    n++;
  }
  return n;
}
__global__ void mandelbrot(int *image, int limit) {
  int band = 2048 * 2048 / gridDim.x;
  for (int k = threadIdx.x; k < band; k += blockDim.x) {
    int pixel = blockIdx.x * band + k;
    image[pixel] = escapeTime(pixel % 2048 / 512.f - 2.5f, pixel / 2048 / 512.f - 2, limit);
  }
}

__global__ void mandelbrot_v2(int *image, int limit) {
  int band = 2048 * 2048 / gridDim.x;
  for (int k = threadIdx.x; k < band; k += blockDim.x) {
    int pixel = (k / 32 * gridDim.x + (blockIdx.x + k / 32 * 5) % gridDim.x) * 32 + k % 32;
    image[pixel] = escapeTime(pixel % 2048 / 512.f - 2.5f, pixel / 2048 / 512.f - 2, limit);
  }
}

template <int KIND> __device__ float integrate(float x, int steps) {
  float v = 0;
  for (int s = 0; s < steps; s++) {
    float force = KIND == 0 ? -x : KIND == 1 ? -x * x * x : KIND == 2 ? -x - 0.3f * v : 0.5f - x * fabsf(x);
    v += 0.01f * force;
    x += 0.01f * v;
  }
  return x;
}
__global__ void mixed_dynamics(const float *start, float *end, int steps) {
  int i = INDEX;
  float x = start[i];
  switch (i % 4) {
  case 0: x = integrate<0>(x, steps); break;
  case 1: x = integrate<1>(x, steps); break;
  case 2: x = integrate<2>(x, steps); break;
  default: x = integrate<3>(x, steps);
  }
  end[i] = x;
}

__global__ void mixed_dynamics_v2(const float *start, float *end, int steps) {
  int i = INDEX / 128 * 128 + threadIdx.x % 32 * 4 + threadIdx.x / 32 % 4;
  float x = start[i];
  switch (i % 4) {
  case 0: x = integrate<0>(x, steps); break;
  case 1: x = integrate<1>(x, steps); break;
  case 2: x = integrate<2>(x, steps); break;
  default: x = integrate<3>(x, steps);
  }
  end[i] = x;
}

__device__ __forceinline__ float nextUniform(unsigned &state) {
  state = state * 1664525u + 1013904223u;
  return __uint_as_float(state >> 9 | 0x3f800000u) - 1;
}
__global__ void photon_walk(const unsigned *seeds, float *spread, int photons, float absorption) {
  unsigned state = seeds[INDEX];
  float total = 0;
  for (int p = 0; p < photons; p++) {
    float depth = 0;
    do {
      float direction = 2 * nextUniform(state) - 1;
      depth -= direction * __logf(1 - nextUniform(state));
    } while (nextUniform(state) > absorption);
    total += depth * depth;
  }
  spread[INDEX] = total / photons;
}

__global__ void photon_walk_v2(const unsigned *seeds, float *spread, int photons, float absorption) {
  unsigned state = seeds[INDEX];
  float total = 0;
  float depth = 0;
  for (int p = 0; p < photons;) {
    float direction = 2 * nextUniform(state) - 1;
    depth -= direction * __logf(1 - nextUniform(state));
    bool alive = nextUniform(state) > absorption;
    total += alive ? 0 : depth * depth;
    depth = alive ? depth : 0;
    p += !alive;
  }
  spread[INDEX] = total / photons;
}

__global__ void binomial_tree(const float *spot, float *price, int steps, float up, float down) {
  __shared__ float nodes[128][32];
  float *mine = nodes[threadIdx.x];
  float s = spot[INDEX];
  for (int j = 0; j <= steps; j++)
    mine[j] = fmaxf(s * (0.7f + 0.02f * j) - 0.4f, 0);
  for (int level = steps; level > 0; level--)
    for (int j = 0; j < level; j++)
      mine[j] = up * mine[j + 1] + down * mine[j];
  price[INDEX] = mine[0];
}

__global__ void binomial_tree_v2(const float *spot, float *price, int steps, float up, float down) {
  __shared__ float nodes[128][33];
  float *mine = nodes[threadIdx.x];
  float s = spot[INDEX];
  for (int j = 0; j <= steps; j++)
    mine[j] = fmaxf(s * (0.7f + 0.02f * j) - 0.4f, 0);
  for (int level = steps; level > 0; level--)
    for (int j = 0; j < level; j++)
      mine[j] = up * mine[j + 1] + down * mine[j];
  price[INDEX] = mine[0];
}

__global__ void attention_scores(const float *q, const float *k, float *scores, int n, int dims) {
  __shared__ float queries[32][32];
  __shared__ float keys[32][32];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  float sum = 0;
  for (int d0 = 0; d0 < dims; d0 += 32) {
    queries[ty][tx] = q[(blockIdx.y * 32 + ty) * dims + d0 + tx];
    keys[ty][tx] = k[(blockIdx.x * 32 + ty) * dims + d0 + tx];
    __syncthreads();
    for (int d = 0; d < 32; d++)
      sum += queries[ty][d] * keys[tx][d];
    __syncthreads();
  }
  scores[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx] = sum * 0.088f;
}

__global__ void attention_scores_v2(const float *q, const float *k, float *scores, int n, int dims) {
  __shared__ float queries[32][32];
  __shared__ float keys[32][33];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  float sum = 0;
  for (int d0 = 0; d0 < dims; d0 += 32) {
    queries[ty][tx] = q[(blockIdx.y * 32 + ty) * dims + d0 + tx];
    keys[ty][tx] = k[(blockIdx.x * 32 + ty) * dims + d0 + tx];
    __syncthreads();
    for (int d = 0; d < 32; d++)
      sum += queries[ty][d] * keys[tx][d];
    __syncthreads();
  }
  scores[(blockIdx.y * 32 + ty) * n + blockIdx.x * 32 + tx] = sum * 0.088f;
}

__global__ void median3x3(const float *image, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float window[9];
  for (int k = 0; k < 9; k++)
    window[k] = image[(y + k / 3) * (w + 32) + x + k % 3];
  for (int i = 1; i < 9; i++) {
    float key = window[i];
    int j = i - 1;
    while (j >= 0 && window[j] > key) {
      window[j + 1] = window[j];
      j--;
    }
    window[j + 1] = key;
  }
  out[y * w + x] = window[4];
}

__global__ void median3x3_v2(const float *image, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float window[9];
  for (int k = 0; k < 9; k++)
    window[k] = image[(y + k / 3) * (w + 32) + x + k % 3];
#pragma unroll
  for (int i = 0; i < 5; i++)
#pragma unroll
    for (int j = 0; j < 8 - i; j++) {
      float low = fminf(window[j], window[j + 1]);
      window[j + 1] = fmaxf(window[j], window[j + 1]);
      window[j] = low;
    }
  out[y * w + x] = window[4];
}

__global__ void bezier_point(const float *control, const float *parameter, float *out, int degree) {
  float t = parameter[INDEX];
  float b[32];
  for (int i = 0; i <= degree; i++)
    b[i] = control[blockIdx.x * 32 + i];
  for (int level = degree; level > 0; level--)
    for (int i = 0; i < level; i++)
      b[i] += t * (b[i + 1] - b[i]);
  out[INDEX] = b[0];
}

__global__ void bezier_point_v2(const float *control, const float *parameter, float *out) {
  constexpr int degree = 11;
  float t = parameter[INDEX];
  float b[32];
  for (int i = 0; i <= degree; i++)
    b[i] = control[blockIdx.x * 32 + i];
#pragma unroll
  for (int level = degree; level > 0; level--)
#pragma unroll
    for (int i = 0; i < level; i++)
      b[i] += t * (b[i + 1] - b[i]);
  out[INDEX] = b[0];
}

__global__ void bias_gradient(const float *gradient, float *out, int rows, int cols) {
  int c = INDEX;
  float sum = 0;
  for (int r = 0; r < rows; r++)
    sum += gradient[r * cols + c];
  out[c] = sum;
}

__global__ void bias_gradient_v2(const float *gradient, float *out, int rows, int cols) {
  int c = INDEX;
  float sum = 0;
  for (int r = blockIdx.y * (rows / 64); r < (blockIdx.y + 1) * (rows / 64); r++)
    sum += gradient[r * cols + c];
  atomicAdd(&out[c], sum);
}

__global__ void nbody_potential(const float4 *targets, const float4 *bodies, float *potential, int count) {
  float4 p = targets[INDEX];
  float sum = 0;
  for (int j = 0; j < count; j++) {
    float4 q = bodies[j];
    float dx = q.x - p.x;
    float dy = q.y - p.y;
    float dz = q.z - p.z;
    sum -= q.w * rsqrtf(dx * dx + dy * dy + dz * dz + 0.001f);
  }
  potential[INDEX] = sum;
}

__global__ void nbody_potential_v2(const float4 *targets, const float4 *bodies, float *potential, int count) {
  float4 p = targets[INDEX];
  float sum = 0;
  for (int j = blockIdx.y * (count / 8); j < (blockIdx.y + 1) * (count / 8); j++) {
    float4 q = bodies[j];
    float dx = q.x - p.x;
    float dy = q.y - p.y;
    float dz = q.z - p.z;
    sum -= q.w * rsqrtf(dx * dx + dy * dy + dz * dz + 0.001f);
  }
  atomicAdd(&potential[INDEX], sum);
}

__device__ __forceinline__ float clippedMean(const float *centre, int w) {
  float window[121];
  float mean = 0;
#pragma unroll
  for (int k = 0; k < 121; k++) {
    window[k] = centre[(k / 11 - 5) * w + k % 11 - 5];
    mean += window[k] * (1.f / 121);
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 121; k++)
    sum += fminf(window[k], mean * 1.5f);
  return sum * (1.f / 121);
}
__global__ void repair_hot_pixels(const float *image, float *out, int w, float limit) {
  const float *pixel = image + 6 * w + INDEX;
  float v = *pixel;
  if (v > limit)
    v = clippedMean(pixel, w);
  out[INDEX] = v;
}

__global__ void __launch_bounds__(256, 8) repair_hot_pixels_v2(const float *image, float *out, int w, float limit) {
  const float *pixel = image + 6 * w + INDEX;
  float v = *pixel;
  if (v > limit)
    v = clippedMean(pixel, w);
  out[INDEX] = v;
}

__global__ void moving_average(const float *prices, float *out, int window) {
  __shared__ float tile[12000];
  for (int i = threadIdx.x; i < blockDim.x + window; i += blockDim.x)
    tile[i] = prices[blockIdx.x * blockDim.x + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < window; k++)
    sum += tile[threadIdx.x + k];
  out[INDEX] = sum / window;
}

__global__ void moving_average_v2(const float *prices, float *out, int window) {
  __shared__ float tile[160];
  for (int i = threadIdx.x; i < blockDim.x + window; i += blockDim.x)
    tile[i] = prices[blockIdx.x * blockDim.x + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < window; k++)
    sum += tile[threadIdx.x + k];
  out[INDEX] = sum / window;
}

__global__ void gradient_magnitude(const float *image, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float here = image[y * w + x];
  float gx = image[y * w + x + 1] - here;
  float gy = image[(y + 1) * w + x] - here;
  out[y * w + x] = fabsf(gx) + fabsf(gy);
}

__global__ void gradient_magnitude_v2(const float *image, float *out, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float here = image[y * w + x];
  float gx = image[y * w + x + 1] - here;
  float gy = image[(y + 1) * w + x] - here;
  out[y * w + x] = fabsf(gx) + fabsf(gy);
}

__device__ __forceinline__ float mulAdd(float a, float b, float c) {
  return __fadd_rn(__fmul_rn(a, b), c);
}
__global__ void biquad_ring(const float *feedback, float *energy, int samples) {
  float a1 = feedback[INDEX];
  float y1 = 1;
  float y2 = 0;
  float total = 0;
#pragma unroll 16
  for (int s = 0; s < samples; s++) {
    float y = mulAdd(a1, y1, mulAdd(-0.98f, y2, 0.01f));
    total = mulAdd(y, y, total);
    y2 = y1;
    y1 = y;
  }
  energy[INDEX] = total;
}

__global__ void biquad_ring_v2(const float *feedback, float *energy, int samples) {
  float a1 = feedback[INDEX];
  float y1 = 1;
  float y2 = 0;
  float total = 0;
#pragma unroll 16
  for (int s = 0; s < samples; s++) {
    float y = fmaf(a1, y1, fmaf(-0.98f, y2, 0.01f));
    total = fmaf(y, y, total);
    y2 = y1;
    y1 = y;
  }
  energy[INDEX] = total;
}

__global__ void embedding_bag(const int *ids, const float *table, float *out, int longest) {
  float sum = 0;
  for (int k = 0; k < longest; k++) {
    int id = ids[blockIdx.x * longest + k];
    if (id < 0)
      break;
    sum += table[id * blockDim.x + threadIdx.x];
  }
  out[INDEX] = sum;
}

__global__ void embedding_bag_v2(const int *ids, const float *table, float *out, int longest) {
  float sum = 0;
  for (int k = 0; k < longest; k += 8) {
    float row[8];
    for (int j = 0; j < 8; j++) {
      int id = ids[blockIdx.x * longest + k + j];
      row[j] = id < 0 ? 0 : table[id * blockDim.x + threadIdx.x];
    }
    for (int j = 0; j < 8; j++)
      sum += row[j];
  }
  out[INDEX] = sum;
}

__constant__ unsigned CRC_TABLE[256];
__global__ void crc32_packets(const unsigned *words, const unsigned *table, unsigned *out, int packets, int length) {
  unsigned crc = ~0u;
  for (int k = 0; k < length; k++) {
    crc ^= words[k * packets + INDEX];
    for (int b = 0; b < 4; b++)
      crc = CRC_TABLE[crc & 255] ^ crc >> 8;
  }
  out[INDEX] = ~crc;
}

__global__ void crc32_packets_v2(const unsigned *words, const unsigned *table, unsigned *out, int packets, int length) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  unsigned crc = ~0u;
  for (int k = 0; k < length; k++) {
    crc ^= words[k * packets + INDEX];
    for (int b = 0; b < 4; b++)
      crc = local[crc & 255] ^ crc >> 8;
  }
  out[INDEX] = ~crc;
}

__global__ void flat_field(const float *raw, const float *gain, float *out, float dark) {
  int i = INDEX;
  float signal = raw[i] - dark;
  float g = gain[i];
  out[i] = signal * g;
}

__global__ void flat_field_v2(const float *raw, const float *gain, float *out, float dark) {
  int i = INDEX;
  float signal = raw[i] - dark;
  float g = gain[i];
  out[i] = signal * g;
}

__global__ void predator_prey(const float2 *start, float *out, float a, float b, float dt) {
  float prey = start[INDEX].x;
  float hunters = start[INDEX].y;
#pragma unroll 4096
  for (int s = 0; s < 4096; s++) {
    float midPrey = prey + 0.5f * dt * prey * (a - hunters);
    float midHunters = hunters + 0.5f * dt * hunters * (prey - b);
    prey += dt * midPrey * (a - midHunters);
    hunters += dt * midHunters * (midPrey - b);
  }
  out[INDEX] = prey + hunters;
}

__global__ void predator_prey_v2(const float2 *start, float *out, float a, float b, float dt) {
  float prey = start[INDEX].x;
  float hunters = start[INDEX].y;
#pragma unroll 8
  for (int s = 0; s < 4096; s++) {
    float midPrey = prey + 0.5f * dt * prey * (a - hunters);
    float midHunters = hunters + 0.5f * dt * hunters * (prey - b);
    prey += dt * midPrey * (a - midHunters);
    hunters += dt * midHunters * (midPrey - b);
  }
  out[INDEX] = prey + hunters;
}

__device__ __forceinline__ float3 lorenzStep(float3 from, float3 at, float rho, float dt) {
  float x = from.x + dt * 10 * (at.y - at.x);
  float y = from.y + dt * (at.x * (rho - at.z) - at.y);
  float z = from.z + dt * (at.x * at.y - 2.6667f * at.z);
  return make_float3(x, y, z);
}
template <int STEPS> __device__ __forceinline__ float3 advance(float3 s, float rho, float dt) {
  if constexpr (STEPS == 1) {
    float3 middle = lorenzStep(s, s, rho, dt / 2);
    return lorenzStep(s, middle, rho, dt);
  } else {
    s = advance<STEPS / 2>(s, rho, dt);
    return advance<STEPS - STEPS / 2>(s, rho, dt);
  }
}
__global__ void lorenz_ensemble(const float4 *start, float *out, float dt) {
  float4 p = start[INDEX];
  float3 s = advance<3000>(make_float3(p.x, p.y, p.z), 5 + p.w, dt);
  out[INDEX] = s.z;
}

__global__ void lorenz_ensemble_v2(const float4 *start, float *out, float dt) {
  float4 p = start[INDEX];
  float3 s = make_float3(p.x, p.y, p.z);
#pragma unroll 1
  for (int k = 0; k < 3000; k += 10)
    s = advance<10>(s, 5 + p.w, dt);
  out[INDEX] = s.z;
}

struct Cycle { float flow[8]; };
__global__ void annuity_value(const float *rates, float *value, int cycles, Cycle cycle) {
  float discount = 1 - rates[INDEX] * 0.001f;
  float worth = 0;
  for (int c = 0; c < cycles; c++)
    for (int j = 0; j < 8; j++)
      worth = worth * discount + cycle.flow[j];
  value[INDEX] = worth;
}

__global__ void annuity_value_v2(const float *rates, float *value, int cycles, Cycle cycle) {
  float discount = 1 - rates[INDEX] * 0.001f;
  float stride = pow(double(discount), 8.0);
  float part[8] = {};
  for (int c = 0; c < cycles; c++)
    for (int j = 0; j < 8; j++)
      part[j] = part[j] * stride + cycle.flow[j];
  float worth = 0;
  for (int j = 0; j < 8; j++)
    worth = worth * discount + part[j];
  value[INDEX] = worth;
}

__global__ void survival_curve(const float *hazards, float *survival, int days, Cycle season) {
  float hazard = hazards[INDEX] * 1e-4f;
  float failed = 0;
  for (int d = 0; d < days; d += 8) {
    for (int j = 0; j < 8; j++) {
      float risk = hazard * season.flow[j];
      failed += risk * (1 - failed);
    }
    hazard *= 0.999f;
  }
  survival[INDEX] = 1 - failed;
}

__global__ void survival_curve_v2(const float *hazards, float *survival, int days, Cycle season) {
  float hazard = hazards[INDEX] * 1e-4f;
  float failed[8] = {};
  for (int d = 0; d < days; d += 8) {
    for (int j = 0; j < 8; j++) {
      float risk = hazard * season.flow[j];
      failed[j] += risk * (1 - failed[j]);
    }
    hazard *= 0.999f;
  }
  float alive = 1;
  for (int j = 0; j < 8; j++)
    alive *= 1 - failed[j];
  survival[INDEX] = alive;
}

__global__ void crossfade(const float4 *a, const float4 *b, float4 *out, float t) {
  float4 p = a[INDEX];
  float4 q = b[INDEX];
  out[INDEX] = make_float4(p.x + t * (q.x - p.x), p.y + t * (q.y - p.y), p.z + t * (q.z - p.z), p.w + t * (q.w - p.w));
}

__global__ void row_dot(const float4 *a, const float4 *b, float *out) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int row = INDEX / 32;
  float sum = 0;
  for (int k = 0; k < 4; k++) {
    float4 p = a[row * 128 + k * 32 + warp.thread_rank()];
    float4 q = b[row * 128 + k * 32 + warp.thread_rank()];
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0)
    out[row] = sum;
}

__global__ void spectrum_product(const float2 *a, const float2 *b, float2 *out) {
  float2 p = a[INDEX];
  float2 q = b[INDEX];
  out[INDEX] = make_float2(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);
}

__global__ void duffing_ensemble(const float2 *start, float2 *end, int steps, float dt) {
  float2 s = start[INDEX];
#pragma unroll 32
  for (int k = 0; k < steps; k++) {
    float stiffness = fmaf(-s.x, s.x, 1);
    s.y = fmaf(stiffness * s.x, dt, s.y);
    s.x = fmaf(s.y, dt, s.x);
  }
  end[INDEX] = s;
}

struct alignas(16) Orbit { double x, y, z, w; };
__global__ void henon_heiles(const Orbit *start, Orbit *end, int steps, double dt) {
  Orbit s = start[INDEX];
#pragma unroll 8
  for (int k = 0; k < steps; k++) {
    s.z -= dt * (s.x * fma(2.0, s.y, 1.0));
    s.w -= dt * fma(s.x, s.x, fma(-s.y, s.y, s.y));
    s.x += dt * s.z;
    s.y += dt * s.w;
  }
  end[INDEX] = s;
}

#define GO(kernel, grid, block, ...) [&] { kernel<<<grid, block>>>(__VA_ARGS__); }

template <class F> void alone(const char *name, F launch) {
  launch();
  if (getenv("TIME")) printf("%s\t%.1f\n", name, medianMicroseconds(launch));
}

int main() {
  setUp();
  auto x4 = (float4 *)X, y4 = (float4 *)Y, out4 = (float4 *)OUT;
  auto bytes = (uint8_t *)BITS;
  std::vector<double> phases;
  for (float v : uniform(1 << 22, 9)) phases.push_back(v * 0.2);
  auto orbits = (Orbit *)upload(phases);
  pair<float>("conv7x7", N / 2, GO(conv7x7, dim3(128, 512), dim3(32, 8), X, Y, OUT, 4096), GO(conv7x7_v2, dim3(128, 64), dim3(32, 8), X, Y, OUT, 4096));
  pair<int>("kmeans_assign", 1 << 19, GO(kmeans_assign, 2048, 256, X, Y, (int *)OUT, 1 << 19, 64, 48), GO(kmeans_assign_v2, 2048, 256, X, Y, (int *)OUT, 1 << 19, 64, 48));
  pair<float>("fir_filter", N / 8, GO(fir_filter, N / 2048, 256, X, Y, OUT, 64), GO(fir_filter_v2, N / 2048, 256, X, Y, OUT, 64));
  pair<float>("gemv", N / 128, GO(gemv, N / 128 / 256, 256, X, Y, OUT, 128), GO(gemv_v2, N / 128 / 8, 256, X, Y, OUT, 128));
  pair<float>("heat_step", N / 2, GO(heat_step, dim3(128, 512), dim3(32, 8), X, OUT, 4096, 0.2f), GO(heat_step_v2, dim3(128, 512), dim3(32, 8), X, OUT, 4096, 0.2f));
  pair<float>("sgd_update", N / 2, GO(sgd_update, 4096, 256, X, Y, OUT, N / 2, 0.01f), GO(sgd_update_v2, 4096, 256, X, Y, OUT, N / 2, 0.01f));
  pair<uint8_t>("frame_difference", N * 2, GO(frame_difference, N / 128, 256, bytes, bytes + N * 2, (uint8_t *)OUT, 40), GO(frame_difference_v2, N / 2048, 256, (uint4 *)bytes, (uint4 *)(bytes + N * 2), (uint4 *)OUT, 40));
  pair<uint16_t>("dequantize", N * 2, GO(dequantize, N / 128, 256, (int8_t *)BITS, X, (half *)OUT), GO(dequantize_v2, N / 1024, 256, (int8_t *)BITS, X, (half *)OUT));
  pair<float>("additive_synth", 1 << 21, GO(additive_synth, 8192, 256, x4, OUT, 128, 1.f / (1 << 21)), GO(additive_synth_v2, 8192, 256, x4, OUT, 128, 1.f / (1 << 21)));
  pair<float>("lennard_jones", 1 << 19, GO(lennard_jones, 2048, 256, x4, y4, OUT, 256, 0.1f), GO(lennard_jones_v2, 2048, 256, x4, y4, OUT, 256, 0.1f));
  pair<unsigned>("minhash", 1 << 20, GO(minhash, 8192, 128, BITS, BITS + 999, (unsigned *)OUT, 200, 0x7fffffffull), GO(minhash_v2, 8192, 128, BITS, BITS + 999, (unsigned *)OUT, 200, 0x7fffffffull));
  pair<float>("upsample_nearest", N, GO(upsample_nearest, 8192, 256, X, OUT, N, 32, 256, 256, 4), GO(upsample_nearest_v2, 8192, 256, X, OUT, N));
  pair<float>("black_scholes", N / 2, GO(black_scholes, N / 512, 256, X, Y, OUT, 0.5f, 0.03f, 0.3f), GO(black_scholes_v2, N / 512, 256, X, Y, OUT, 0.5f, 0.03f, 0.3f));
  pair<float>("nearest_depot", 1 << 20, GO(nearest_depot, 4096, 256, (float2 *)X, (float2 *)Y, OUT, 64), GO(nearest_depot_v2, 4096, 256, (float2 *)X, (float2 *)Y, OUT, 64));
  pair<float>("squared_error", 16, GO(squared_error, dim3(256, 16), 256, X, Y, OUT, 65536), GO(squared_error_v2, dim3(256, 16), 256, X, Y, OUT, 65536));
  pair<float>("deposit_charge", 1024, GO(deposit_charge, 528, 512, X, OUT, N / 8), GO(deposit_charge_v2, 528, 512, X, OUT, N / 8));
  pair<float>("rms_norm", N / 4, GO(rms_norm, N / 4096, 256, x4, out4), GO(rms_norm_v2, N / 4096, 256, x4, out4));
  pair<float>("row_softmax", N / 2, GO(row_softmax, N / 2048, 1024, X, OUT), GO(row_softmax_v2, N / 2048, 1024, X, OUT));
  pair<float>("normalise_weights", N / 2, GO(normalise_weights, N / 1024, 512, X, Y, OUT), GO(normalise_weights_v2, N / 1024, 512, X, Y, OUT));
  std::vector<int> starts{0}, pieces{0}, owners, columns;
  for (int r = 0; r < 32768; r++) {
    int length = r % 4096 == 1500 ? 1 << 17 : 256;
    starts.push_back(starts.back() + length);
    for (int e = 0; e < length; e++) columns.push_back((r + e) % 32768);
    for (int p = 0; p < length / 256; p++) pieces.push_back(pieces.back() + 256), owners.push_back(r);
  }
  int *rowStart = upload(starts), *pieceStart = upload(pieces), *owner = upload(owners), *column = upload(columns);
  pair<float>("spmv_csr", 32768, GO(spmv_csr, 4096, 256, rowStart, column, X, Y, OUT), GO(spmv_csr_v2, owners.size() / 8, 256, pieceStart, column, X, Y, OUT, owner));
  pair<int>("mandelbrot", 1 << 22, GO(mandelbrot, 128, 1024, (int *)OUT, 1000), GO(mandelbrot_v2, 128, 1024, (int *)OUT, 1000));
  pair<float>("mixed_dynamics", 1 << 22, GO(mixed_dynamics, 16384, 256, X, OUT, 200), GO(mixed_dynamics_v2, 16384, 256, X, OUT, 200));
  pair<float>("photon_walk", 1 << 19, GO(photon_walk, 2048, 256, BITS, OUT, 48, 0.06f), GO(photon_walk_v2, 2048, 256, BITS, OUT, 48, 0.06f));
  pair<float>("binomial_tree", 1 << 18, GO(binomial_tree, 2048, 128, X, OUT, 31, 0.51f, 0.488f), GO(binomial_tree_v2, 2048, 128, X, OUT, 31, 0.51f, 0.488f));
  pair<float>("attention_scores", 1 << 22, GO(attention_scores, dim3(64, 64), dim3(32, 32), X, Y, OUT, 2048, 128), GO(attention_scores_v2, dim3(64, 64), dim3(32, 32), X, Y, OUT, 2048, 128));
  pair<float>("median3x3", N / 2, GO(median3x3, dim3(128, 512), dim3(32, 8), X, OUT, 4096), GO(median3x3_v2, dim3(128, 512), dim3(32, 8), X, OUT, 4096));
  pair<float>("bezier_point", N / 4, GO(bezier_point, N / 1024, 256, X, Y, OUT, 11), GO(bezier_point_v2, N / 1024, 256, X, Y, OUT));
  pair<float>("bias_gradient", 4096, GO(bias_gradient, 16, 256, X, OUT, 8192, 4096), GO(bias_gradient_v2, dim3(16, 64), 256, X, OUT, 8192, 4096));
  pair<float>("nbody_potential", 268 * 1024, GO(nbody_potential, 268, 1024, x4, y4, OUT, 2048), GO(nbody_potential_v2, dim3(268, 8), 1024, x4, y4, OUT, 2048));
  pair<float>("repair_hot_pixels", N - 65536, GO(repair_hot_pixels, N / 256 - 256, 256, X, OUT, 4096, 0.949995f), GO(repair_hot_pixels_v2, N / 256 - 256, 256, X, OUT, 4096, 0.949995f));
  pair<float>("moving_average", N / 2, GO(moving_average, N / 256, 128, X, OUT, 8), GO(moving_average_v2, N / 256, 128, X, OUT, 8));
  pair<float>("gradient_magnitude", N / 2, GO(gradient_magnitude, dim3(1024, 1024), dim3(4, 4), X, OUT, 4096), GO(gradient_magnitude_v2, dim3(128, 512), dim3(32, 8), X, OUT, 4096));
  pair<float>("biquad_ring", 1 << 22, GO(biquad_ring, 16384, 256, X, OUT, 512), GO(biquad_ring_v2, 16384, 256, X, OUT, 512));
  std::mt19937 random(7);
  std::vector<int> tokens(1056 * 256);
  for (size_t i = 0; i < tokens.size(); i++) tokens[i] = i % 256 < 250 ? int(random() % (N / 128)) : -1;
  int *ids = upload(tokens);
  pair<float>("embedding_bag", 1056 * 128, GO(embedding_bag, 1056, 128, ids, X, OUT, 256), GO(embedding_bag_v2, 1056, 128, ids, X, OUT, 256));
  std::vector<unsigned> remainders(256);
  for (unsigned i = 0; i < 256; i++) {
    remainders[i] = i;
    for (int b = 0; b < 8; b++) remainders[i] = remainders[i] >> 1 ^ (remainders[i] & 1 ? 0xedb88320u : 0);
  }
  unsigned *crcTable = upload(remainders);
  cudaMemcpyToSymbol(CRC_TABLE, remainders.data(), 1024);
  pair<unsigned>("crc32_packets", 1 << 19, GO(crc32_packets, 2048, 256, BITS, crcTable, (unsigned *)OUT, 1 << 19, 16), GO(crc32_packets_v2, 2048, 256, BITS, crcTable, (unsigned *)OUT, 1 << 19, 16));
  float *pinned;
  cudaMallocHost(&pinned, N), cudaMemcpy(pinned, Y, N, cudaMemcpyDeviceToHost);
  pair<float>("flat_field", N / 4, GO(flat_field, N / 1024, 256, X, pinned, OUT, 0.02f), GO(flat_field_v2, N / 1024, 256, X, Y, OUT, 0.02f));
  pair<float>("predator_prey", 1 << 16, GO(predator_prey, 512, 128, (float2 *)X, OUT, 0.6f, 0.4f, 0.002f), GO(predator_prey_v2, 512, 128, (float2 *)X, OUT, 0.6f, 0.4f, 0.002f));
  pair<float>("lorenz_ensemble", 264 * 128, GO(lorenz_ensemble, 264, 128, x4, OUT, 0.001f), GO(lorenz_ensemble_v2, 264, 128, x4, OUT, 0.001f));
  Cycle cycle{{1, 2, 1.5f, 3, 0.5f, 2.5f, 4, 1.25f}};
  pair<float>("annuity_value", 132 * 128, GO(annuity_value, 132, 128, X, OUT, 8192, cycle), GO(annuity_value_v2, 132, 128, X, OUT, 8192, cycle));
  pair<float>("survival_curve", 132 * 128, GO(survival_curve, 132, 128, X, OUT, 32768, cycle), GO(survival_curve_v2, 132, 128, X, OUT, 32768, cycle));
  alone("crossfade", GO(crossfade, N / 1024, 256, x4, y4, out4, 0.3f));
  alone("row_dot", GO(row_dot, N / 4096, 256, x4, y4, OUT));
  alone("spectrum_product", GO(spectrum_product, N / 512, 256, (float2 *)X, (float2 *)Y, (float2 *)OUT));
  alone("duffing_ensemble", GO(duffing_ensemble, 16384, 256, (float2 *)X, (float2 *)OUT, 1024, 0.01f));
  alone("henon_heiles", GO(henon_heiles, 4096, 256, orbits, (Orbit *)OUT, 1024, 0.001));
  return cudaDeviceSynchronize();
}
