// Application kernels as people first write them, each with a twin (_v2) that makes one change, then five at a roof.
#include "pairs.cuh"

// Vocabulary projection for one decoded token.
__global__ void lm_head(const half *weights, const float *hidden, float *logits, int dim) {
  int token = INDEX;
  float sum = 0;
  for (int k = 0; k < dim; k++) {
    float w = __half2float(weights[token * dim + k]);
    sum += w * hidden[k];
  }
  logits[token] = sum;
}
__global__ void lm_head_v2(const half *weights, const float *hidden, float *logits, int dim) {
  int token = INDEX / 32;
  int lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < dim; k += 32) {
    float w = __half2float(weights[token * dim + k]);
    sum += w * hidden[k];
  }
  sum = warpSum(sum);
  if (lane == 0)
    logits[token] = sum;
}

// One explicit step of the heat equation in a cube.
__global__ void heat_step(const float *u, float *next, int n, float alpha) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i < 1 || j < 1 || k < 1 || i > n - 2 || j > n - 2 || k > n - 2)
    return;
  int at = (i * n + j) * n + k;
  float centre = u[at];
  float around = u[at - 1] + u[at + 1];
  around += u[at - n] + u[at + n];
  around += u[at - n * n] + u[at + n * n];
  next[at] = centre + alpha * (around - 6 * centre);
}
__global__ void heat_step_v2(const float *u, float *next, int n, float alpha) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int i = blockIdx.z * blockDim.z + threadIdx.z;
  if (i < 1 || j < 1 || k < 1 || i > n - 2 || j > n - 2 || k > n - 2)
    return;
  int at = (i * n + j) * n + k;
  float centre = u[at];
  float around = u[at - 1] + u[at + 1];
  around += u[at - n] + u[at + n];
  around += u[at - n * n] + u[at + n * n];
  next[at] = centre + alpha * (around - 6 * centre);
}

// Expected errors of each sequencing read, from its Phred scores.
__global__ void read_errors(const unsigned char *quality, float *errors, int length) {
  int read = INDEX;
  float sum = 0;
  for (int p = 0; p < length; p++) {
    int phred = quality[read * length + p] & 63;
    sum += __expf(-0.2302585f * phred);
  }
  errors[read] = sum;
}
__global__ void read_errors_v2(const unsigned char *quality, float *errors, int length, int reads) {
  int read = INDEX;
  float sum = 0;
  for (int p = 0; p < length; p++) {
    int phred = quality[p * reads + read] & 63;
    sum += __expf(-0.2302585f * phred);
  }
  errors[read] = sum;
}

// SELECT flag, SUM(quantity) WHERE day < cutoff GROUP BY flag.
__global__ void group_quantity(const unsigned *flags, const float *days, const float *quantity, unsigned *totals, int rows, float cutoff) {
  for (int r = INDEX; r < rows; r += gridDim.x * blockDim.x) {
    if (days[r] >= cutoff)
      continue;
    unsigned group = flags[r] % 25;
    unsigned amount = quantity[r] * 50;
    atomicAdd(&totals[group], amount);
  }
}
__global__ void group_quantity_v2(const unsigned *flags, const float *days, const float *quantity, unsigned *totals, int rows, float cutoff) {
  __shared__ unsigned mine[25];
  if (threadIdx.x < 25)
    mine[threadIdx.x] = 0;
  __syncthreads();
  for (int r = INDEX; r < rows; r += gridDim.x * blockDim.x) {
    if (days[r] >= cutoff)
      continue;
    unsigned group = flags[r] % 25;
    unsigned amount = quantity[r] * 50;
    atomicAdd(&mine[group], amount);
  }
  __syncthreads();
  if (threadIdx.x < 25)
    atomicAdd(&totals[threadIdx.x], mine[threadIdx.x]);
}

// Squared error between two video frames, for PSNR.
__global__ void frame_error(const float *reference, const float *decoded, float *total, int w) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float d = reference[y * w + x] - decoded[y * w + x];
  atomicAdd(total, d * d);
}
__global__ void frame_error_v2(const float *reference, const float *decoded, float *total, int w) {
  __shared__ float rows[8];
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float d = reference[y * w + x] - decoded[y * w + x];
  float sum = warpSum(d * d);
  if (threadIdx.x == 0)
    rows[threadIdx.y] = sum;
  __syncthreads();
  if (threadIdx.y > 0)
    return;
  sum = warpSum(threadIdx.x < 8 ? rows[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

// Room reverb by direct convolution.
__global__ void reverb(const float *dry, const float *impulse, float *wet, int taps) {
  int t = INDEX;
  float sum = 0;
  for (int k = 0; k < taps; k++)
    sum += impulse[k] * dry[t + taps - 1 - k];
  wet[t] = sum;
}
__global__ void reverb_v2(const float *dry, const float *impulse, float *wet, int taps) {
  int t = INDEX * 4;
  float sum[4] = {};
  float4 high = *(const float4 *)&dry[t + taps];
  for (int k = 0; k < taps; k += 4) {
    float4 low = *(const float4 *)&dry[t + taps - 4 - k];
    float4 h = *(const float4 *)&impulse[k];
    float window[7] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z};
    for (int i = 0; i < 4; i++) {
      sum[i] += h.x * window[i + 3];
      sum[i] += h.y * window[i + 2];
      sum[i] += h.z * window[i + 1];
      sum[i] += h.w * window[i];
    }
    high = low;
  }
  *(float4 *)&wet[t] = {sum[0], sum[1], sum[2], sum[3]};
}

// Manhattan distances between all pairs of samples in an expression matrix.
__global__ void sample_distance(const float *expression, float *distance, int samples, int genes) {
  int a = blockIdx.y * 16 + threadIdx.y;
  int b = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int g = 0; g < genes; g++) {
    float left = expression[g * samples + a];
    float right = expression[g * samples + b];
    sum += fabsf(left - right);
  }
  distance[a * samples + b] = sum;
}
__global__ void sample_distance_v2(const float *expression, float *distance, int samples, int genes) {
  int a = (blockIdx.y * 16 + threadIdx.y) * 4;
  int b = (blockIdx.x * 16 + threadIdx.x) * 4;
  float sum[4][4] = {};
  for (int g = 0; g < genes; g++) {
    float4 left = *(const float4 *)&expression[g * samples + a];
    float4 right = *(const float4 *)&expression[g * samples + b];
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++)
        sum[i][j] += fabsf((&left.x)[i] - (&right.x)[j]);
  }
  for (int i = 0; i < 4; i++)
    *(float4 *)&distance[(a + i) * samples + b] = {sum[i][0], sum[i][1], sum[i][2], sum[i][3]};
}

// Parallel-beam CT back-projection.
__global__ void back_project(const float *sinogram, const float2 *directions, float *image, int n, int angles) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  for (int a = 0; a < angles; a++) {
    float2 d = directions[a];
    int bin = (x - n / 2) * d.x + (y - n / 2) * d.y + n;
    image[y * n + x] += sinogram[a * 2 * n + bin];
  }
}
__global__ void back_project_v2(const float *sinogram, const float2 *directions, float *image, int n, int angles) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float sum = image[y * n + x];
  for (int a = 0; a < angles; a++) {
    float2 d = directions[a];
    int bin = (x - n / 2) * d.x + (y - n / 2) * d.y + n;
    sum += sinogram[a * 2 * n + bin];
  }
  image[y * n + x] = sum;
}

// Height of an ocean surface as a sum of travelling waves.
__global__ void ocean_height(const float4 *waves, float *height, int n, int count, float time) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float u = x / float(n);
  float v = y / float(n);
  float h = 0;
  for (int i = 0; i < count; i++) {
    float4 wave = waves[i];
    float turns = wave.x * u + wave.y * v - wave.z * time;
    h += wave.w * sin(2 * M_PI * turns);
  }
  height[y * n + x] = h;
}
__global__ void ocean_height_v2(const float4 *waves, float *height, int n, int count, float time) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float u = x / float(n);
  float v = y / float(n);
  float h = 0;
  for (int i = 0; i < count; i++) {
    float4 wave = waves[i];
    float turns = wave.x * u + wave.y * v - wave.z * time;
    h += wave.w * sinf(6.2831853f * turns);
  }
  height[y * n + x] = h;
}

// Density of a particle fluid with the poly6 smoothing function, over the particles of a bucket.
__global__ void sph_density(const float4 *particles, float *density, float radius, int bucket) {
  int i = INDEX;
  float4 me = particles[i];
  int first = i / bucket * bucket;
  float rho = 0;
  for (int j = first; j < first + bucket; j++) {
    float4 other = particles[j];
    float dx = me.x - other.x;
    float dy = me.y - other.y;
    float dz = me.z - other.z;
    float gap = fmaxf(radius * radius - (dx * dx + dy * dy + dz * dz), 0);
    rho += other.w * powf(gap, 3.0f);
  }
  density[i] = rho;
}
__global__ void sph_density_v2(const float4 *particles, float *density, float radius, int bucket) {
  int i = INDEX;
  float4 me = particles[i];
  int first = i / bucket * bucket;
  float rho = 0;
  for (int j = first; j < first + bucket; j++) {
    float4 other = particles[j];
    float dx = me.x - other.x;
    float dy = me.y - other.y;
    float dz = me.z - other.z;
    float gap = fmaxf(radius * radius - (dx * dx + dy * dy + dz * dz), 0);
    rho += other.w * (gap * gap * gap);
  }
  density[i] = rho;
}

// Edge-preserving denoising of a padded image.
__global__ void bilateral(const float *in, float *out, int w, float spatial, float range) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float centre = in[(y + 3) * (w + 32) + x + 3];
  float sum = 0;
  float weights = 0;
  for (int dy = -3; dy <= 3; dy++)
    for (int dx = -3; dx <= 3; dx++) {
      float v = in[(y + 3 + dy) * (w + 32) + x + 3 + dx];
      float near = expf(-(dx * dx + dy * dy) / (2 * spatial * spatial));
      float alike = expf(-(v - centre) * (v - centre) / (2 * range * range));
      sum += v * near * alike;
      weights += near * alike;
    }
  out[y * w + x] = sum / weights;
}
__global__ void bilateral_v2(const float *in, float *out, int w, float spatial, float range) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float centre = in[(y + 3) * (w + 32) + x + 3];
  float sum = 0;
  float weights = 0;
  for (int dy = -3; dy <= 3; dy++)
    for (int dx = -3; dx <= 3; dx++) {
      float v = in[(y + 3 + dy) * (w + 32) + x + 3 + dx];
      float near = __expf(-(dx * dx + dy * dy) * (0.5f / (spatial * spatial)));
      float alike = __expf(-(v - centre) * (v - centre) * (0.5f / (range * range)));
      sum += v * near * alike;
      weights += near * alike;
    }
  out[y * w + x] = sum / weights;
}

// Peak level of each track of a recording. Magnitudes order as their bit patterns do.
__global__ void track_peak(const float *audio, int *peaks, int samples) {
  const float *track = audio + blockIdx.x * samples;
  float peak = 0;
  for (int t = threadIdx.x; t < samples; t += blockDim.x)
    peak = fmaxf(peak, fabsf(track[t]));
  int bits = __reduce_max_sync(ALL, __float_as_int(peak));
  if (threadIdx.x % 32 == 0)
    atomicMax(&peaks[blockIdx.x], bits);
}
__global__ void track_peak_v2(const float *audio, int *peaks, int samples) {
  const float *track = audio + blockIdx.x * samples;
  float peak = 0;
  for (int t = blockIdx.y * blockDim.x + threadIdx.x; t < samples; t += gridDim.y * blockDim.x)
    peak = fmaxf(peak, fabsf(track[t]));
  int bits = __reduce_max_sync(ALL, __float_as_int(peak));
  if (threadIdx.x % 32 == 0)
    atomicMax(&peaks[blockIdx.x], bits);
}

// Nearest sphere along each ray of an orthographic camera.
__global__ void sphere_depth(const float4 *spheres, float *depth, int n, int count) {
  for (int p = INDEX; p < n * n; p += gridDim.x * blockDim.x) {
    float x = p % n / float(n);
    float y = p / n / float(n);
    float nearest = 10;
    for (int s = 0; s < count; s++) {
      float4 ball = spheres[s];
      float inside = ball.w * ball.w * 0.01f - (x - ball.x) * (x - ball.x) - (y - ball.y) * (y - ball.y);
      if (inside > 0)
        nearest = fminf(nearest, ball.z - sqrtf(inside));
    }
    depth[p] = nearest;
  }
}
__global__ void sphere_depth_v2(const float4 *spheres, float *depth, int n, int count) {
  for (int p = INDEX; p < n * n; p += gridDim.x * blockDim.x) {
    float x = p % n / float(n);
    float y = p / n / float(n);
    float nearest = 10;
    for (int s = 0; s < count; s++) {
      float4 ball = spheres[s];
      float inside = ball.w * ball.w * 0.01f - (x - ball.x) * (x - ball.x) - (y - ball.y) * (y - ball.y);
      if (inside > 0)
        nearest = fminf(nearest, ball.z - sqrtf(inside));
    }
    depth[p] = nearest;
  }
}

// Rotation and scaling of an image with bilinear sampling.
__global__ void warp_affine(const float *in, float *out, int n, float c, float s) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = c * (x - n / 2) - s * (y - n / 2) + n / 2;
  float v = s * (x - n / 2) + c * (y - n / 2) + n / 2;
  int u0 = u;
  int v0 = v;
  const float *at = in + v0 * n + u0;
  float top = at[0] + (u - u0) * (at[1] - at[0]);
  float bottom = at[n] + (u - u0) * (at[n + 1] - at[n]);
  out[y * n + x] = top + (v - v0) * (bottom - top);
}
__global__ void warp_affine_v2(const float *in, float *out, int n, float c, float s) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = c * (x - n / 2) - s * (y - n / 2) + n / 2;
  float v = s * (x - n / 2) + c * (y - n / 2) + n / 2;
  int u0 = u;
  int v0 = v;
  const float *at = in + v0 * n + u0;
  float top = at[0] + (u - u0) * (at[1] - at[0]);
  float bottom = at[n] + (u - u0) * (at[n + 1] - at[n]);
  out[y * n + x] = top + (v - v0) * (bottom - top);
}

// Scores of a tile of 32 queries against a tile of 32 keys, with a head size of 64.
__global__ void attention_scores(const float *q, const float *k, float *scores, int length) {
  __shared__ float queries[32][64];
  __shared__ float keys[32][64];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int head = blockIdx.z * length;
  for (int r = y; r < 32; r += 8)
    for (int d = x; d < 64; d += 32) {
      queries[r][d] = q[(head + blockIdx.y * 32 + r) * 64 + d];
      keys[r][d] = k[(head + blockIdx.x * 32 + r) * 64 + d];
    }
  __syncthreads();
  float sum[4] = {};
  for (int d = 0; d < 64; d++) {
    float key = keys[x][d];
    for (int i = 0; i < 4; i++)
      sum[i] += queries[y + 8 * i][d] * key;
  }
  for (int i = 0; i < 4; i++)
    scores[(head + blockIdx.y * 32 + y + 8 * i) * length + blockIdx.x * 32 + x] = sum[i] * 0.125f;
}
__global__ void attention_scores_v2(const float *q, const float *k, float *scores, int length) {
  __shared__ float queries[32][64];
  __shared__ float keys[32][68];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int head = blockIdx.z * length;
  for (int r = y; r < 32; r += 8)
    for (int d = x; d < 64; d += 32) {
      queries[r][d] = q[(head + blockIdx.y * 32 + r) * 64 + d];
      keys[r][d] = k[(head + blockIdx.x * 32 + r) * 64 + d];
    }
  __syncthreads();
  float sum[4] = {};
  for (int d = 0; d < 64; d++) {
    float key = keys[x][d];
    for (int i = 0; i < 4; i++)
      sum[i] += queries[y + 8 * i][d] * key;
  }
  for (int i = 0; i < 4; i++)
    scores[(head + blockIdx.y * 32 + y + 8 * i) * length + blockIdx.x * 32 + x] = sum[i] * 0.125f;
}

// Shading of ray hits, each by its material.
__device__ __forceinline__ float layers(float u, float v, int octaves, float lacunarity) {
  float sum = 0;
  float gain = 1;
  for (int o = 0; o < octaves; o++) {
    float fu = u - floorf(u);
    float fv = v - floorf(v);
    sum += gain * fu * fu * (3 - 2 * fu) * fv * fv * (3 - 2 * fv);
    u = u * lacunarity + 0.3f;
    v = v * lacunarity + 0.7f;
    gain *= 0.8f;
  }
  return sum;
}
__global__ void shade_hits(const unsigned *materials, const float2 *hits, float *colour, int octaves) {
  int i = INDEX;
  float2 uv = hits[i];
  unsigned material = materials[i] % 4;
  float c;
  if (material == 0)
    c = layers(uv.x, uv.y, octaves, 1.1f);
  else if (material == 1)
    c = __sinf(uv.x + layers(uv.y, uv.x, octaves + 2, 1.15f));
  else if (material == 2)
    c = fabsf(layers(uv.x * 3, uv.y, octaves + 4, 1.05f) - 0.5f);
  else
    c = __expf(-layers(uv.x, uv.y * 5, octaves + 6, 1.08f));
  colour[i] = c;
}
__global__ void shade_hits_v2(const unsigned *materials, const float2 *hits, float *colour, int octaves, const int *order) {
  int i = order[INDEX];
  float2 uv = hits[i];
  unsigned material = materials[i] % 4;
  float c;
  if (material == 0)
    c = layers(uv.x, uv.y, octaves, 1.1f);
  else if (material == 1)
    c = __sinf(uv.x + layers(uv.y, uv.x, octaves + 2, 1.15f));
  else if (material == 2)
    c = fabsf(layers(uv.x * 3, uv.y, octaves + 4, 1.05f) - 0.5f);
  else
    c = __expf(-layers(uv.x, uv.y * 5, octaves + 6, 1.08f));
  colour[i] = c;
}

// One PageRank pull over a graph with a few hubs.
__global__ void page_rank(const int *starts, const unsigned *sources, const float *share, float *rank, int nodes) {
  int v = INDEX;
  float sum = 0;
  for (int e = starts[v]; e < starts[v + 1]; e++)
    sum += share[sources[e] & (nodes - 1)];
  rank[v] = 0.15f + 0.85f * sum;
}
__global__ void page_rank_v2(const int *starts, const int *owners, const unsigned *sources, const float *share, float *rank, int nodes, int chunks) {
  int c = INDEX;
  if (c >= chunks)
    return;
  float sum = 0;
  for (int e = starts[c]; e < starts[c + 1]; e++)
    sum += share[sources[e] & (nodes - 1)];
  bool first = c == 0 || owners[c - 1] != owners[c];
  atomicAdd(&rank[owners[c]], (first ? 0.15f : 0) + 0.85f * sum);
}

// A running background model over the frames of a clip, giving each frame's foreground.
__global__ void subtract_background(const float *frames, float *foreground, int pixels, int count, float rate) {
  int p = INDEX;
  float background = 0.5f;
  for (int f = 0; f < count; f++) {
    float v = frames[f * pixels + p];
    background += rate * (v - background);
    foreground[f * pixels + p] = fabsf(v - background);
  }
}
__global__ void subtract_background_v2(const float *frames, float *foreground, int pixels, int count, float rate) {
  int p = INDEX;
  float background = 0.5f;
  for (int f = 0; f < count; f += 16) {
    float v[16];
    for (int i = 0; i < 16; i++)
      v[i] = frames[(f + i) * pixels + p];
    for (int i = 0; i < 16; i++) {
      background += rate * (v[i] - background);
      foreground[(f + i) * pixels + p] = fabsf(v[i] - background);
    }
  }
}

// Weights stored as int8 with one scale for each group of 128, expanded to half precision.
__global__ void dequantize(const signed char *packed, const float *scales, half *weights) {
  int i = INDEX;
  float scale = scales[i / 128];
  float q = packed[i];
  weights[i] = __float2half(q * scale);
}
__global__ void dequantize_v2(const uint2 *packed, const float *scales, uint4 *weights) {
  int i = INDEX;
  float scale = scales[i / 16];
  uint2 q = packed[i];
  uint4 w;
  for (int k = 0; k < 8; k++)
    ((half *)&w)[k] = __float2half(((signed char *)&q)[k] * scale);
  weights[i] = w;
}

// A mask of the rows whose two dictionary-coded columns both match.
__global__ void match_rows(const unsigned char *region, const unsigned char *status, unsigned char *mask, int rows, int below, int above) {
  for (int r = INDEX; r < rows; r += gridDim.x * blockDim.x) {
    int a = region[r];
    int b = status[r];
    mask[r] = (a < below) & (b > above);
  }
}
__global__ void match_rows_v2(const uint4 *region, const uint4 *status, uint4 *mask, int rows, int below, int above) {
  for (int r = INDEX; r < rows / 16; r += gridDim.x * blockDim.x) {
    uint4 a = region[r];
    uint4 b = status[r];
    for (int k = 0; k < 4; k++)
      (&a.x)[k] = __vsetltu4((&a.x)[k], below * 0x01010101u) & __vsetgtu4((&b.x)[k], above * 0x01010101u);
    mask[r] = a;
  }
}

// MinHash signatures: a block for each genome fragment, a thread for each hash function.
__global__ void min_hash(const unsigned *kmers, const uint2 *seeds, unsigned *signature, int count, uint64_t prime) {
  uint2 seed = seeds[threadIdx.x];
  unsigned least = ALL;
  for (int i = 0; i < count; i++) {
    uint64_t kmer = kmers[blockIdx.x * count + i] >> 2;
    unsigned hash = (seed.x * kmer + seed.y) % prime;
    least = min(least, hash);
  }
  signature[INDEX] = least;
}
__global__ void min_hash_v2(const unsigned *kmers, const uint2 *seeds, unsigned *signature, int count) {
  constexpr unsigned PRIME = 0x7fffffff;
  uint2 seed = seeds[threadIdx.x];
  unsigned least = ALL;
  for (int i = 0; i < count; i++) {
    uint64_t kmer = kmers[blockIdx.x * count + i] >> 2;
    uint64_t wide = seed.x * kmer + seed.y;
    unsigned hash = unsigned(wide & PRIME) + unsigned(wide >> 31);
    hash = min(hash, hash - PRIME);
    hash = min(hash, hash - PRIME);
    least = min(least, hash);
  }
  signature[INDEX] = least;
}

// Ungapped score of a peptide at every position of a protein database.
__constant__ int SUBSTITUTION[32][32];
__global__ void peptide_scan(const unsigned char *database, const unsigned char *peptide, int *scores, int length) {
  int p = INDEX;
  int run = 0;
  int best = 0;
  for (int i = 0; i < length; i++) {
    int a = peptide[i] & 31;
    int b = database[p + i] & 31;
    run = max(run + SUBSTITUTION[a][b], 0);
    best = max(best, run);
  }
  scores[p] = best;
}
__global__ void peptide_scan_v2(const unsigned char *database, const unsigned char *peptide, int *scores, int length, const int *table) {
  int p = INDEX;
  int run = 0;
  int best = 0;
  for (int i = 0; i < length; i++) {
    int a = peptide[i] & 31;
    int b = database[p + i] & 31;
    run = max(run + table[a * 32 + b], 0);
    best = max(best, run);
  }
  scores[p] = best;
}

// Edit distance between each read's barcode and a known one.
__global__ void barcode_distance(const unsigned char *reads, const unsigned char *known, int *distance, int count, int length) {
  int r = INDEX;
  int row[65];
  for (int j = 0; j <= length; j++)
    row[j] = j;
  for (int i = 0; i < length; i++) {
    int base = reads[i * count + r] & 3;
    int diagonal = row[0];
    row[0] = i + 1;
    for (int j = 1; j <= length; j++) {
      int above = row[j];
      int cost = base != (known[j - 1] & 3);
      row[j] = min(min(above, row[j - 1]) + 1, diagonal + cost);
      diagonal = above;
    }
  }
  distance[r] = row[length];
}
template <int length> __global__ void barcode_distance_v2(const unsigned char *reads, const unsigned char *known, int *distance, int count) {
  int r = INDEX;
  int row[length + 1];
  for (int j = 0; j <= length; j++)
    row[j] = j;
  for (int i = 0; i < length; i++) {
    int base = reads[i * count + r] & 3;
    int diagonal = row[0];
    row[0] = i + 1;
    for (int j = 1; j <= length; j++) {
      int above = row[j];
      int cost = base != (known[j - 1] & 3);
      row[j] = min(min(above, row[j - 1]) + 1, diagonal + cost);
      diagonal = above;
    }
  }
  distance[r] = row[length];
}

// Cosine similarity of a query with each stored embedding, 32 embeddings a block.
__global__ void cosine_search(const float *embeddings, const float *query, float *similarity) {
  __shared__ float dots[256];
  __shared__ float norms[256];
  int t = threadIdx.x;
  float q = query[t];
  for (int e = blockIdx.x * 32; e < blockIdx.x * 32 + 32; e++) {
    float v = embeddings[e * 256 + t];
    dots[t] = v * q;
    norms[t] = v * v;
    __syncthreads();
    for (int step = 128; step > 0; step >>= 1) {
      if (t < step) {
        dots[t] += dots[t + step];
        norms[t] += norms[t + step];
      }
      __syncthreads();
    }
    if (t == 0)
      similarity[e] = dots[0] * rsqrtf(norms[0]);
    __syncthreads();
  }
}
__global__ void cosine_search_v2(const float *embeddings, const float *query, float *similarity) {
  int lane = threadIdx.x % 32;
  for (int e = blockIdx.x * 32 + threadIdx.x / 32; e < blockIdx.x * 32 + 32; e += 8) {
    float dot = 0;
    float norm = 0;
    for (int k = 0; k < 8; k++) {
      float v = embeddings[e * 256 + k * 32 + lane];
      dot += v * query[k * 32 + lane];
      norm += v * v;
    }
    dot = warpSum(dot);
    norm = warpSum(norm);
    if (lane == 0)
      similarity[e] = dot * rsqrtf(norm);
  }
}

// Linear blend skinning of a vertex's height, with the bone rows staged for each block.
constexpr int MAX_BONES = 3000;
__global__ void skin_vertices(const float4 *positions, const uchar4 *joints, const float4 *weights, const float4 *bones, float *out, int count) {
  __shared__ float4 staged[MAX_BONES];
  for (int b = threadIdx.x; b < count; b += blockDim.x)
    staged[b] = bones[b];
  __syncthreads();
  int i = INDEX;
  float4 p = positions[i];
  uchar4 j = joints[i];
  float4 w = weights[i];
  float sum = 0;
  for (int k = 0; k < 4; k++) {
    float4 row = staged[(&j.x)[k] & (count - 1)];
    sum += (&w.x)[k] * (row.x * p.x + row.y * p.y + row.z * p.z + row.w);
  }
  out[i] = sum;
}
__global__ void skin_vertices_v2(const float4 *positions, const uchar4 *joints, const float4 *weights, const float4 *bones, float *out, int count) {
  extern __shared__ float4 staged[];
  for (int b = threadIdx.x; b < count; b += blockDim.x)
    staged[b] = bones[b];
  __syncthreads();
  int i = INDEX;
  float4 p = positions[i];
  uchar4 j = joints[i];
  float4 w = weights[i];
  float sum = 0;
  for (int k = 0; k < 4; k++) {
    float4 row = staged[(&j.x)[k] & (count - 1)];
    sum += (&w.x)[k] * (row.x * p.x + row.y * p.y + row.z * p.z + row.w);
  }
  out[i] = sum;
}

// Luma of a camera frame.
__global__ void camera_luma(const uchar4 *frame, float *luma) {
  int i = INDEX;
  uchar4 p = frame[i];
  luma[i] = (0.299f * p.x + 0.587f * p.y + 0.114f * p.z) * (1 / 255.f);
}
__global__ void camera_luma_v2(const uchar4 *frame, float *luma) {
  int i = INDEX;
  uchar4 p = frame[i];
  luma[i] = (0.299f * p.x + 0.587f * p.y + 0.114f * p.z) * (1 / 255.f);
}

// A step of SGD with momentum and weight decay.
__global__ void sgd_step(float4 *weights, float4 *velocity, const float4 *gradient, float rate) {
  int i = INDEX;
  float4 w = weights[i];
  float4 v = velocity[i];
  float4 g = gradient[i];
  for (int k = 0; k < 4; k++) {
    (&v.x)[k] = 0.9f * (&v.x)[k] + (&g.x)[k] + 1e-4f * (&w.x)[k];
    (&w.x)[k] -= rate * (&v.x)[k];
  }
  weights[i] = w;
  velocity[i] = v;
}

// Product of two spectra, for convolution by FFT.
__global__ void spectrum_product(const float4 *a, const float4 *b, float4 *out) {
  int i = INDEX;
  float4 p = a[i];
  float4 q = b[i];
  out[i] = {p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x, p.z * q.z - p.w * q.w, p.z * q.w + p.w * q.z};
}

// SELECT SUM(price * discount) WHERE discount BETWEEN low AND high.
__global__ void discounted_revenue(const float4 *price, const float4 *discount, float *partial, int rows, float low, float high) {
  float sum = 0;
  for (int r = INDEX; r < rows / 4; r += gridDim.x * blockDim.x) {
    float4 p = price[r];
    float4 d = discount[r];
    for (int k = 0; k < 4; k++)
      sum += (&d.x)[k] >= low && (&d.x)[k] <= high ? (&p.x)[k] * (&d.x)[k] : 0;
  }
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    partial[INDEX / 32] = sum;
}

// An ensemble of Lorenz trajectories.
__global__ void lorenz_ensemble(const float *start, float *end, int steps) {
  constexpr float DT = 0.002f;
  float x = start[INDEX];
  float y = 1;
  float z = 20;
#pragma unroll 32
  for (int s = 0; s < steps; s++) {
    float dx = y - x;
    float dy = x * (28 - z) - y;
    float dz = x * y - 8.f / 3 * z;
    x += 10 * DT * dx;
    y += DT * dy;
    z += DT * dz;
  }
  end[INDEX] = x + y + z;
}

// Long symplectic integration of Henon-Heiles orbits, whose energy drift calls for double precision.
__global__ void stellar_orbits(const float *start, double *end, int steps, double dt) {
  double x = 0.2 * start[INDEX];
  double y = 0.1;
  double px = 0.1;
  double py = 0.2;
#pragma unroll 16
  for (int s = 0; s < steps; s++) {
    px -= dt * x * (1 + 2 * y);
    py -= dt * (y + x * x - y * y);
    x += dt * px;
    y += dt * py;
  }
  end[INDEX] = x + y;
}

#define GO(kernel, grid, block, ...) [&] { kernel<<<grid, block>>>(__VA_ARGS__); }
#define BOTH(name, count, grid, block, ...) pair(#name, count, GO(name, grid, block, __VA_ARGS__), GO(name##_v2, grid, block, __VA_ARGS__))

template <class F> void alone(const char *name, F launch) {
  launch();
  if (getenv("TIME"))
    printf("%s\t%.1f\n", name, medianMicroseconds(launch));
}

int main() {
  setUp();
  auto x4 = (float4 *)X, y4 = (float4 *)Y, out4 = (float4 *)OUT;
  auto bytes = (unsigned char *)BITS;
  auto counts = (unsigned *)OUT;
  auto ints = (int *)OUT;
  dim3 tile(32, 8);
  std::mt19937 random(9);
  constexpr int M = 1 << 20;

  half *halves = uploadAs<half>(4);
  pair("lm_head", 43520, GO(lm_head, 340, 128, halves, X, OUT, 768), GO(lm_head_v2, 10880, 128, halves, X, OUT, 768));
  BOTH(heat_step, 16 * M, dim3(8, 64, 128), dim3(32, 4, 2), X, OUT, 256, 0.1f);

  int reads = M / 2, length = 256;
  std::vector<unsigned char> byRead(reads * length), byPosition(reads * length);
  cudaMemcpy(byRead.data(), BITS, byRead.size(), cudaMemcpyDeviceToHost);
  for (int r = 0; r < reads; r++)
    for (int p = 0; p < length; p++)
      byPosition[p * reads + r] = byRead[r * length + p];
  unsigned char *transposed = upload(byPosition);
  pair("read_errors", reads, GO(read_errors, reads / 256, 256, bytes, OUT, length), GO(read_errors_v2, reads / 256, 256, transposed, OUT, length, reads));

  pair<unsigned>("group_quantity", 25, GO(group_quantity, 2048, 256, BITS, X, Y, counts, 6 * M, 0.8f), GO(group_quantity_v2, 2048, 256, BITS, X, Y, counts, 6 * M, 0.8f));
  BOTH(frame_error, 1, dim3(40, 90), tile, X, Y, OUT, 1280);
  pair("reverb", 2 * M, GO(reverb, 8192, 256, X, Y, OUT, 1024), GO(reverb_v2, 2048, 256, X, Y, OUT, 1024));
  pair("sample_distance", 4 * M, GO(sample_distance, dim3(128, 128), dim3(16, 16), X, OUT, 2048, 500), GO(sample_distance_v2, dim3(32, 32), dim3(16, 16), X, OUT, 2048, 500));

  std::vector<float2> angles;
  for (int a = 0; a < 360; a++)
    angles.push_back({cosf(a * M_PI / 360), sinf(a * M_PI / 360)});
  float2 *directions = upload(angles);
  BOTH(back_project, M, dim3(32, 128), tile, X, directions, OUT, 1024, 360);
  BOTH(ocean_height, 4 * M, dim3(64, 256), tile, x4, OUT, 2048, 64, 0.5f);
  BOTH(sph_density, M, 4096, 256, x4, OUT, 0.6f, 128);
  BOTH(bilateral, 3840 * 2160, dim3(120, 270), tile, X, OUT, 3840, 2.f, 0.3f);
  pair("track_peak", 16, GO(track_peak, 16, 1024, X, ints, 2 * M), GO(track_peak_v2, dim3(16, 16), 1024, X, ints, 2 * M));
  pair("sphere_depth", M, GO(sphere_depth, 64, 256, x4, OUT, 1024, 200), GO(sphere_depth_v2, 4096, 256, x4, OUT, 1024, 200));
  pair("warp_affine", 16 * M, GO(warp_affine, dim3(512, 1024), dim3(8, 4), X, OUT, 4096, 0.8f, 0.1f), GO(warp_affine_v2, dim3(128, 512), tile, X, OUT, 4096, 0.8f, 0.1f));
  BOTH(attention_scores, 16 * M, dim3(32, 32, 16), tile, X, Y, OUT, 1024);

  // Hits are ordered by material within each run of 1024.
  std::vector<unsigned> kinds(4 * M);
  std::vector<int> sorted(4 * M);
  for (int i = 0; i < 4 * M; i++)
    kinds[i] = random() % 4, sorted[i] = i;
  for (int i = 0; i < 4 * M; i += 1024)
    std::stable_sort(sorted.begin() + i, sorted.begin() + i + 1024, [&](int a, int b) { return kinds[a] < kinds[b]; });
  unsigned *materials = upload(kinds);
  int *order = upload(sorted);
  pair("shade_hits", 4 * M, GO(shade_hits, 16384, 256, materials, (float2 *)X, OUT, 16), GO(shade_hits_v2, 16384, 256, materials, (float2 *)X, OUT, 16, order));

  std::vector<int> edges{0}, pieces{0}, owners;
  for (int v = 0; v < M; v++) {
    int degree = std::min(12000., 2 / pow((random() + 1.) / 4294967296., 0.7));
    edges.push_back(edges.back() + degree);
    for (int left = degree; left > 0; left -= 16)
      pieces.push_back(pieces.back() + std::min(left, 16)), owners.push_back(v);
  }
  int *edge = upload(edges), *piece = upload(pieces), *owner = upload(owners), chunks = owners.size();
  pair("page_rank", M, GO(page_rank, 4096, 256, edge, BITS, X, OUT, M), GO(page_rank_v2, (chunks + 255) / 256, 256, piece, owner, BITS, X, OUT, M, chunks));

  BOTH(subtract_background, 76800 * 400, 300, 256, X, OUT, 76800, 400, 0.05f);
  pair<unsigned short>("dequantize", 2 * N, GO(dequantize, N / 128, 256, (signed char *)BITS, X, (half *)OUT), GO(dequantize_v2, N / 1024, 256, (uint2 *)BITS, X, (uint4 *)OUT));
  pair<unsigned char>("match_rows", 2 * N, GO(match_rows, 4224, 256, bytes, bytes + 2 * N, (unsigned char *)OUT, 2 * N, 100, 60), GO(match_rows_v2, 4224, 256, (uint4 *)bytes, (uint4 *)(bytes + 2 * N), (uint4 *)OUT, 2 * N, 100, 60));
  pair<unsigned>("min_hash", M, GO(min_hash, 8192, 128, BITS, (uint2 *)(BITS + N / 2), counts, 256, 0x7fffffff), GO(min_hash_v2, 8192, 128, BITS, (uint2 *)(BITS + N / 2), counts, 256));

  std::vector<int> matrix(1024);
  for (int &score : matrix)
    score = int(random() % 11) - 6;
  cudaMemcpyToSymbol(SUBSTITUTION, matrix.data(), sizeof SUBSTITUTION);
  int *table = upload(matrix);
  pair<int>("peptide_scan", 2 * M, GO(peptide_scan, 8192, 256, bytes, bytes + N, ints, 24), GO(peptide_scan_v2, 8192, 256, bytes, bytes + N, ints, 24, table));
  pair<int>("barcode_distance", M, GO(barcode_distance, 4096, 256, bytes, bytes + N, ints, M, 24), GO(barcode_distance_v2<24>, 4096, 256, bytes, bytes + N, ints, M));
  BOTH(cosine_search, N / 256, N / 8192, 256, X, Y, OUT);
  pair("skin_vertices", 8 * M, GO(skin_vertices, M / 16, 128, x4, (uchar4 *)BITS, y4, x4, OUT, 64), [&] { skin_vertices_v2<<<M / 16, 128, 64 * sizeof(float4)>>>(x4, (uchar4 *)BITS, y4, x4, OUT, 64); });

  int pixels = 3840 * 2160;
  uchar4 *captured;
  cudaHostAlloc(&captured, pixels * 4, cudaHostAllocMapped);
  cudaMemcpy(captured, BITS, pixels * 4, cudaMemcpyDeviceToHost);
  pair("camera_luma", pixels, GO(camera_luma, pixels / 256, 256, captured, OUT), GO(camera_luma_v2, pixels / 256, 256, (uchar4 *)BITS, OUT));

  alone("spectrum_product", GO(spectrum_product, N / 1024, 256, x4, y4, out4));
  alone("discounted_revenue", GO(discounted_revenue, 2112, 256, x4, y4, OUT, N, 0.3f, 0.6f));
  alone("lorenz_ensemble", GO(lorenz_ensemble, 8448, 256, X, OUT, 1024));
  alone("stellar_orbits", GO(stellar_orbits, 8448, 256, X, (double *)OUT, 512, 0.01));
  alone("sgd_step", GO(sgd_step, N / 1024, 256, out4, y4, x4, 0.01f));
  return cudaDeviceSynchronize();
}
