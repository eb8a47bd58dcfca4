// The product of two square matrices, written two ways.
// Build with -DKERNEL=naive or -DKERNEL=tiled, and run as: ./program SIZE [REPEATS]
#include "matmul_host.cuh"

#ifndef TILE
#define TILE 32
#endif

// Each thread reads a whole row of a and a whole column of b from global memory.
__global__ void naive(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.y * TILE + threadIdx.y;
  int col = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

// A block loads each tile once, and its threads share it.
__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int y = threadIdx.y, row = blockIdx.y * TILE + y;
  int x = threadIdx.x, col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main(int argc, char** argv) {
  return multiply(KERNEL, TILE, dim3(TILE, TILE), argc, argv);
}
