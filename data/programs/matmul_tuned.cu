// A matrix product in which each thread keeps several outputs in registers.
// Build with -DTILE (the edge of a block's share of the result) and -DBLOCK (its threads).
#include "matmul_host.cuh"

constexpr int DEPTH = 16, WIDTH = 16, HEIGHT = BLOCK / WIDTH;
constexpr int ROWS = TILE / HEIGHT, COLS = TILE / WIDTH;

__global__ void __launch_bounds__(BLOCK) matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[TILE][DEPTH + 1], tile_b[DEPTH][TILE];
  int x = threadIdx.x % WIDTH, y = threadIdx.x / WIDTH;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  float sums[ROWS][COLS] = {};
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = threadIdx.x; i < TILE * DEPTH; i += BLOCK) {
      tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
      tile_b[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < DEPTH; k++)
#pragma unroll
      for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int s = 0; s < COLS; s++)
          sums[r][s] += tile_a[y + r * HEIGHT][k] * tile_b[k][x + s * WIDTH];
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++)
#pragma unroll
    for (int s = 0; s < COLS; s++)
      c[(top + y + r * HEIGHT) * n + left + x + s * WIDTH] = sums[r][s];
}

int main(int argc, char** argv) {
  return multiply(matmul, TILE, dim3(BLOCK), argc, argv);
}
