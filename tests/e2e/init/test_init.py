"""`ksweep init`, on sources that were not written for it."""

import random
import re

import pytest

PROGRAM = r"""
#include <cstdio>
#include <cuda_runtime.h>
#define CHECK(call) do { if (call) printf("failed {\n"); } while (0)
#define AT(r, c, pitch) ((r) * (pitch) + (c))
#ifndef TILE
#define TILE 16
#endif
typedef float real;
struct Options { int n; float dt; };
struct Body { float x, y, z; };
__constant__ float mask[9];
// __global__ void gone(int *x) {}
#if 0
__global__ void unused(int *x) {
#endif
extern "C" __global__ void saxpy(int n, float a, float *x, float *y) {
  int i = blockIdx.x*blockDim.x + threadIdx.x;
  if (i < n) y[i] = a*x[i] + y[i];
}
__global__ void __launch_bounds__(128, 2)
roots(const real* __restrict__ in, /* result, */ real* __restrict__ out, size_t n) {
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += blockDim.x*gridDim.x)
    out[i] = sqrtf(in[i]);
}
__global__ void matmul(const float *A, const float *B, float *C, int M, int N, int K) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0.0f;
  for (int t = 0; t < (K + TILE - 1) / TILE; ++t) {
    As[ty][tx] = (row < M && t * TILE + tx < K) ? A[AT(row, t * TILE + tx, K)] : 0.f;
    if (col < N && t * TILE + ty < K) Bs[ty][tx] = B[AT(t * TILE + ty, col, N)];
    else Bs[ty][tx] = 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row >= M || col >= N) return;
  C[row * N + col] = sum;
}
__global__ void flip(float *to, const float *from) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y, w = gridDim.x * 32;
  for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = from[(y + j) * w + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) to[(y + j) * w + x] = tile[threadIdx.x][threadIdx.y + j];
}
template <typename T> __global__ void reduce(T *data, T *sums, unsigned int n) {
  extern __shared__ T part[];
  unsigned t = threadIdx.x, i = blockIdx.x * (blockDim.x * 2) + t;
  part[t] = (i < n) ? data[i] : 0;
  if (i + blockDim.x < n) part[t] += data[i + blockDim.x];
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (t < s) part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
__global__ void copy4(int *src, int *dst, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N / 4) reinterpret_cast<int4*>(dst)[i] = reinterpret_cast<int4*>(src)[i];
}
__global__ void histogram(const unsigned char *data, long size, unsigned int *bins) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  while (i < size) { atomicAdd(&(bins[data[i]]), 1); i += blockDim.x * gridDim.x; }
}
__device__ inline int inside(int v, int size) { return max(0, min(v, size - 1)); }
__global__ void blur(const uchar4 *image, float *out, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) { return; }
  float s = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      s += mask[(dy + 1) * 3 + dx + 1] * image[inside(y + dy, h) * w + inside(x + dx, w)].x;
  out[y * w + x] = s;
}
namespace ops {
__global__ void rows(float *out, const float *inp, int height, int width) {
  const float *x = inp + blockIdx.x * width;
  float *y = out + blockIdx.x * width;
  for (int c = threadIdx.x; c < width; c += blockDim.x) y[c] = expf(x[c]);
}
}
__global__ void pull(Body *p, int n) { p[blockIdx.x * blockDim.x + threadIdx.x].x += 1; }
template <class T> struct Shared {
  __device__ operator T *() { extern __shared__ int bytes[]; return (T *)bytes; }
};
__global__ void reverse(int *d) {
  int *s = Shared<int>(), t = threadIdx.x;
  s[t] = d[t];
  __syncthreads();
  d[t] = s[blockDim.x - t - 1];
}
__global__ void step(Options options, float *x) { x[0] = options.dt; }
int main() { double *x; CHECK(cudaMalloc(&x, 8)); reduce<double><<<1, 32, 256>>>(x, x, 1); }
"""

OPENCL = """
__kernel void add(__global const float *a, __constant float *b, __global float *c) {
  int g = get_global_id(0);
  c[g] = a[g] + b[g & 63];
}
kernel void reduce(global float4 *in, local float *part, const int length, global float *sums) {
  int g = get_global_id(0), l = get_local_id(0);
  part[l] = g < length ? in[g].x + in[g].w : 0;
  for (int o = get_local_size(0) / 2; o > 0; o /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < o) part[l] += part[l + o];
  }
  if (l == 0) sums[get_group_id(0)] = part[0];
}
__kernel void gemm(const int M, const int N, const int K,
                   const __global float* A, const __global float* B, __global float* C) {
  const int r = get_global_id(0), c = get_global_id(1);
  float sum = 0.0f;
  for (int k=0; k<K; k++) sum += A[k*M + r] * B[c*K + k];
  C[c*M + r] = sum;
}
__kernel __attribute__((reqd_work_group_size(8, 4, 1)))
void jacobi(__global const float *u, __global float *v, int nx, int ny) {
  int i = get_global_id(0), j = get_global_id(1);
  if (i > 0 && i < nx - 1 && j > 0 && j < ny - 1) v[j*nx+i] = u[j*nx+i+1] + u[(j+1)*nx+i];
}
__kernel void wide(__global const float *x, __global float *y, int n) {
  vstore4(vload4(get_global_id(0), x) * 2, get_global_id(0), y);
}
__kernel void below(__global const float *u, __global float *v, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  v[y * w + x] = u[min(y + 1, h - 1) * w + x];
}
__kernel void halve(__global float *x) { x[get_global_id(0)] /= 2; }
__kernel void picture(__read_only image2d_t image, __global float *out) {}
"""

C = """
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#define N 20
#ifndef FACTOR
#define FACTOR 3
#endif
static double now(void) { return 0; }
void mm(int n, double A[n][n], double B[n][n], double C[restrict n][n]) {
  int i, j, k;
#pragma omp parallel for private(j, k)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) { C[i][j] = 0; for (k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j]; }
}
void fixed(float a[N][N], float *x, float *y) {
  memset(y, 0, N * sizeof(float));
  for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) y[i] += a[i][j] * x[j];
}
void corner(int n, float a[N][N]) { for (int i = 0; i < n; i++) a[i][i]++; }
void walk(uint8_t *d, const uint8_t *s, size_t n) { while (n--) *d++ = *s++; }
void keep(int *out, const int *in, int n) { for (int i = 0; i < n; i++) if (in[i] > 9) out[i] = 1; }
void old(a, b, scale, n) float *a, b[], scale; { int i; for (i = 0; i < n; i++) a[i] = scale*b[i]; }
void scaled(float *a, float b[], float scale, int n) {
  for (int i = 0; i < n; i++) a[i] = scale * b[i];
}
void gather(float *y, const float *x, const int *at, int n) {
  for (int i = 0; i < n; i++) y[i] = x[at[i]] * FACTOR;
}
void defined_elsewhere(void);
int main(void) { defined_elsewhere(); printf("%f", now()); }
"""

CPP = """
#include <cstddef>
using value_t = double;
namespace la {
template <class T, int STEP = 1> void axpy(std::size_t n, T a, const T* x, T* y) noexcept {
  for (std::size_t i = 0; i != n; ++i) y[i] += STEP * a * x[i];
}
}
void sum(const value_t *x, const int &n, double &total) {
  total = 0;
  for (auto i{0}; i < n; i++) total += x[i];
}
class Filter { public: void apply(float *x) { x[0] = 1; } };
int defined_elsewhere();
int main() { return defined_elsewhere(); }
"""

MODERN = """
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void warps(float *out, const float *in, int N, int C) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
  if (row >= N) return;
  for (int c = warp.thread_rank(); c < C; c += warp.size()) out[row * C + c] = in[row * C + c];
}
__global__ void pairs(float *out, int n) {
  auto pair = cg::tiled_partition<64>(cg::this_thread_block());
  int i = cg::this_grid().thread_rank();
  if (i < n) out[i] = pair.thread_rank();
}
template <class V, const int A, const int B = 2> __device__ void put(V *o) {
  for (int i = 0; i < A * B; i++) o[threadIdx.x * A * B + i] = (V)i;
}
template <const int W = 8> __global__ void helped(float *out) {
  constexpr unsigned HALF = W / 2;
  put<float, HALF>(out);
}
struct Size { int rows, cols; };
typedef struct { const float *in; float *out; Size size; float scale; } Params;
__global__ void scaled(const __grid_constant__ Params p, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < p.size.rows * p.size.cols) p.out[i] = p.scale * p.in[i] + rows;
}
template <int PER = 4, int BINS = 8, class T = float>
__global__ void partial(T *sums, const T *in, const T *weights, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * PER;
  for (int k = 0; k < PER; k++)
    if (first + k < n) atomicAdd(&sums[blockIdx.x], in[first + k] * weights[k % BINS]);
}
"""

MACROS = """
#ifndef EDGE
#define EDGE 8
#endif
#ifndef FAST
#define FAST 0
#endif
#ifndef AREA
#define AREA 4 * 8
#endif
#ifndef INDEX
#define INDEX int // or long
#endif
__kernel __attribute__((reqd_work_group_size(EDGE, 1, 1)))
void tile(__global float *r, INDEX n) {
  INDEX i = get_global_id(0);
#if FAST == 1
  if (i < n) r[i] = mad(i, 2.0f, AREA);
#else
  if (i < n) r[i] = i * 2.0f + AREA;
#endif
}
__kernel void gather(__global float4 *out, __global const float4 *pos, __global const int *at) {
  uint i = get_global_id(0);
  out[i] = pos[i] + pos[at[i]];
}
__kernel void embed(__global float *out, __global const float *rows, __global const int *at) {
  uint i = get_global_id(0);
  out[i] = rows[at[i / 8] * 8 + i % 8];
}
"""

SOURCES = {
    "program.cu": PROGRAM,
    "modern.cu": MODERN,
    "kernels.cl": OPENCL,
    "macros.cl": MACROS,
    "loops.c": C,
    "algebra.cpp": CPP,
}
BACKENDS = {"cu": "cuda", "cl": "opencl", "c": "cpu", "cpp": "cpu"}

# Lines that each kernel's experiment must have.
GUESSES = {
    "program.cu": {
        "saxpy": """x: {type: float, count: n}
            y: {type: float, count: n, role: inout}
            args: [int: n, float: a, x, y]
            items: n""",
        "roots": """args: [in_, out, uint64: n]
            out: {type: float, count: n, role: out}
            block: {from: 32, to: 128, times: 2}""",
        "matmul": """A: {type: float, count: M * K}
            B: {type: float, count: N * K}
            C: {type: float, count: M * N, role: out}
            TILE: 16
            items: {x: N, y: M}
            block: {x: TILE, y: TILE}""",
        "flip": """to: {type: float, count: launch_side * launch_side, role: out}
            block: {x: 32, y: 8}""",
        "reduce": """kernel: "reduce<$T>"
            T: double
            data: {type: T, count: n}
            sums: {type: T, count: ceil(n / 2 / block), role: out}
            shared: block * sizeof(T)""",
        "copy4": "dst: {type: int, count: N, role: out}\nitems: N / 4",
        "histogram": "bins: {type: uint, count: 256, role: inout, init: 0}\nitems: size",
        "blur": """mask: {type: float, count: 9, symbol: mask}
            image: {type: uint8, count: 4 * w * h}
            items: {x: w, y: h}""",
        "rows": "kernel: ops::rows\ngrid: height\ninp: {type: float, count: height * width}",
        "reverse": "block: 256\nshared: 256 * sizeof(int)",
        "pull": "p: {type: float, count: 3 * n, role: inout}\nitems: n",
    },
    "modern.cu": {
        "warps": """out: {type: float, count: N * C, role: out}
            items: 32 * N
            block: {from: 32, to: 1024, times: 2}""",
        "pairs": "items: n\nblock: {from: 64, to: 1024, times: 2}",
        "helped": "out: {type: float, count: 256 * W, role: out}",
        "scaled": """out: {type: float, count: rows * cols, role: out}
            args: [{struct: [in_, out, {struct: [int: rows, int: cols]}, float: scale]}, int: rows6]
            items: rows * cols""",
        "partial": "problem: [BINS, n, T]",
    },
    "macros.cl": {"tile": "EDGE: 8\nFAST: 0\nINDEX: int\nargs: [r, INDEX: n]\nitems: n"},
    "kernels.cl": {
        "add": "b: {type: float, count: 64}\nc: {type: float, count: launch_size, role: out}",
        "reduce": """in_: {type: float, count: 4 * length}
            args: [in_, local: block * sizeof(float), int: length, sums]
            problem: [length]""",
        "gemm": "items: {x: M, y: N}\nB: {type: float, count: N * K}",
        "jacobi": "v: {type: float, count: nx * ny, role: inout, init: 0}\nblock: {x: 8, y: 4}",
        "below": "u: {type: float, count: w * h}\nitems: {x: w, y: h}",
        "wide": "y: {type: float, count: 4 * n, role: out}",
    },
    "loops.c": {
        "mm": "C: {type: double, count: n * n, role: out}\nthreads: [1, 2]",
        "fixed": "a: {type: float, count: 400}\ny: {type: float, count: 20, role: out}",
        "corner": "n: 16",
        "walk": "s: {type: uint8, count: n}",
        "keep": "out: {type: int, count: n, role: inout, init: 0}",
        "scaled": "args: [a, b, float: scale, int: n]",
    },
    "algebra.cpp": {
        "axpy": 'kernel: "la::axpy<$T, $STEP>"\nSTEP: 1\nargs: [uint64: n, T: a, x, y]',
        "sum": "total: {type: double, count: 1, role: out}\nargs: [x, int: n, total]",
    },
}
KERNELS = [(source, kernel) for source, kernels in GUESSES.items() for kernel in kernels]
QUICKLY = ["--restarts", 1, "--repetitions", 1]


def lines_of(text):
    return {line.split("#")[0].strip() for line in text.splitlines()}


def draft(ksweep, source, kernel):
    ksweep.write(source, SOURCES[source])
    assert f"ksweep run {kernel}.yaml" in ksweep("init", source, "--kernel", kernel).stdout
    return ksweep.folder / f"{kernel}.yaml"


@pytest.mark.sanitized
@pytest.mark.parametrize(("source", "kernel"), KERNELS)
def test_guesses(ksweep, source, kernel):
    path = draft(ksweep, source, kernel)
    assert lines_of(GUESSES[source][kernel]) <= lines_of(path.read_text())
    assert int(ksweep("plan", path, "--count").stdout) > 0


def test_experiments_run_as_they_are(ksweep, backend):
    """Guards and poison would show a count, a role or a launch that does not fit."""
    for source, kernel in KERNELS:
        if BACKENDS[source.split(".")[1]] == backend.name:
            one_block = [] if backend.name != "opencl" else ["--only", "block <= 64"]
            results = ksweep.run(
                draft(ksweep, source, kernel), *backend.flags, *QUICKLY, *one_block
            )
            assert results.rows[0]["status"] == "unverified", kernel


@pytest.mark.backends("opencl")
@pytest.mark.parametrize("name", ["host.cpp", "part.opencl"])
def test_a_kernel_in_a_raw_string_is_drafted(ksweep, backend, name):
    kernel = "__kernel void one(__global int *v) { v[get_global_id(0)] = 1; }"
    ksweep.write(name, f'#include <none.h>\nconst char *text = R"SRC(\n{kernel}\n)SRC";\n')
    ksweep("init", name, "--out", "e.yaml")
    results = ksweep.run("e.yaml", *backend.flags, *QUICKLY, launch_size=64, block=32)
    assert results.row(status="unverified", backend="opencl")


def test_the_arrays_of_a_struct_that_is_passed_on_are_not_taken_for_unused(ksweep):
    helper = "struct P { float *y; int n; };\nstatic void f(struct P p, int i) { p.y[i] = 1; }\n"
    ksweep.write("k.c", helper + "void k(struct P p) { for (int i = 0; i < p.n; i++) f(p, i); }")
    text = ksweep("init", "k.c", "--kernel", "k", "--out", "-").stdout
    assert "y: {type: float, count: n, role: inout}" in text and "guess" in text


def test_an_unfilled_size_stops_the_run(ksweep):
    path = draft(ksweep, "loops.c", "gather")
    error = ksweep("run", path, status=2).stderr
    assert "x_elements: ???" in error and "filled in" in error
    assert not (ksweep.folder / "results").exists()
    path.write_text(path.read_text().replace("???", "7"))
    assert ksweep.run(path, *QUICKLY, n=1000).row(status="unverified", FACTOR=3)


@pytest.mark.parametrize(
    ("source", "kernel", "name"),
    [("modern.cu", "helped", "defines"), ("macros.cl", "tile", "AREA")],
)
def test_what_is_no_define(ksweep, source, kernel, name):
    assert f"{name}:" not in draft(ksweep, source, kernel).read_text()


@pytest.mark.backends("opencl")
@pytest.mark.parametrize(("kernel", "limit"), [("gather", "pos_elements / 4"), ("embed", "/ 8")])
def test_indices_stay_inside_the_array_that_they_index(ksweep, backend, kernel, limit):
    path = draft(ksweep, "macros.cl", kernel)
    assert f"{limit} - 1" in path.read_text()
    path.write_text(path.read_text().replace("???", "256"))
    results = ksweep.run(path, *backend.flags, *QUICKLY, launch_size=64, block=32)
    assert results.row(status="unverified")


@pytest.mark.backends("opencl")
def test_a_type_from_a_flag_can_be_swept(ksweep, backend):
    text = "typedef REAL real;\nkernel void twice(global const REAL *x, global real *y, REAL a) {"
    ksweep.write("twice.cl", text + "y[get_global_id(0)] = a * x[get_global_id(0)]; }")
    ksweep("init", "twice.cl", "--flags", "-DREAL=double")
    sizes = {"launch_size": 64, "block": 32}
    results = ksweep.run("twice.yaml", *backend.flags, *QUICKLY, REAL="float,double", **sizes)
    assert [row["status"] for row in results.rows] == ["unverified"] * 2


@pytest.mark.parametrize(
    ("source", "kernel", "body"),
    [
        ("loops.c", "scaled", "for (int i = 0; i < n; i++) a[i] = b[i] / 2;"),
        ("algebra.cpp", "sum", "double s = 0; while (n--) s += x[n]; *total = s;"),
    ],
)
def test_the_reference_and_work_that_it_suggests(ksweep, source, kernel, body):
    path = draft(ksweep, source, kernel)
    text = path.read_text()
    ksweep.write("reference.c", re.search(r"void reference.*", text)[0] + "{" + body + "}")
    path.write_text(re.sub(r"# (reference|work):", r"\1:", text))
    assert ksweep.run(path, *QUICKLY, n=1000).row(status="ok")["gb_per_s"]


@pytest.mark.backends("opencl")
def test_a_reference_is_given_the_size_of_the_launch(ksweep, backend):
    path = draft(ksweep, "kernels.cl", "halve")
    text = path.read_text()
    assert "bytes: 2 * launch_size * sizeof(float)}" in text
    body = "{ while (launch_size--) x[launch_size] /= 2; }"
    ksweep.write("reference.c", re.search(r"void reference.*", text)[0] + body)
    path.write_text(text.replace("# reference:", "reference:"))
    assert ksweep.run(path, *backend.flags, *QUICKLY, launch_size=64, block=32).row(status="ok")


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("program.cu", "12 kernels: saxpy, roots, matmul, flip, reduce, copy4"),
        ("loops.c", "8 kernels: mm, fixed, corner, walk, keep, old, scaled, gather"),
        ("loops.c --kernel old", "give it a prototype"),
        ("program.cu --kernel saxpi", "did you mean 'saxpy'"),
        ("weights.cu", "'p.w' is an array inside a struct"),
        ("k.ptx", "is compiled"),
        ("kernels.cl --kernel picture", "is an image"),
        ("missing.cu", "cannot read missing.cu"),
        ("notes.txt", "OpenCL in .cl"),
        ("host.cu", "defines no kernel"),
        ("torn.cl", "brackets do not pair"),
        ("jagged.c", "an array of pointers"),
        ("typed.cl", "-DREAL=float"),
    ],
)
def test_refusals(ksweep, arguments, words):
    others = {
        "host.cu": "int main() {}",
        "weights.cu": "struct P { float w[4]; int n; };\n__global__ void k(P p, float *x) {}",
        "k.ptx": ".version 8.0",
        "torn.cl": "kernel void f(global int *p) {",
        "jagged.c": "void f(float **rows) {}",
        "typed.cl": "kernel void f(global REAL *p) {}",
    }
    for name, text in (SOURCES | others).items():
        ksweep.write(name, text)
    assert words in ksweep("init", *arguments.split(), status=2).stderr
    assert not list(ksweep.folder.glob("*.yaml"))


@pytest.mark.sanitized
def test_no_file_is_overwritten(ksweep):
    ksweep.write("one.c", "void fill(int *p) { *p = 1; }")
    mine = ksweep.write("one.yaml", "mine")
    (ksweep.folder / "link.yaml").symlink_to("nowhere")
    for out in ([], ["--out", "one.c"], ["--out", "link.yaml"]):
        assert "exists" in ksweep("init", "one.c", *out, status=2).stderr
    assert "kernel: fill" in ksweep("init", "one.c", "--out", "-").stdout
    assert mine.read_text() == "mine" and not (ksweep.folder / "nowhere").exists()
    assert "no/x.yaml" in ksweep("init", "one.c", "--out", "no/x.yaml", status=3).stderr


@pytest.mark.sanitized
def test_flags_and_paths_hold_from_another_folder(ksweep):
    ksweep.write("include/types.h", "#ifndef WIDTH\n#error no width\n#endif\ntypedef REAL real;")
    source = ksweep.write("it's $here/fill.c", "")
    text = '#include "types.h"\r\nvoid fill(real *p) { for (int i = 0; i < WIDTH; i++) p[i] = 1; }'
    source.write_text(text, encoding="utf-16")
    assert "save it as UTF-8" in ksweep("init", source, status=2).stderr
    source.write_text(text, encoding="utf-8-sig")
    source = source.relative_to(ksweep.folder)
    (ksweep.folder / "lab").mkdir()
    assert "no width" in ksweep("init", source, "--flags", "-Iinclude", status=2).stderr
    ksweep("init", source, "--flags", "-I include -DWIDTH=9 -DREAL=double", "--out", "lab/f.yaml")
    assert ksweep.run("lab/f.yaml", *QUICKLY, WIDTH="9,100").row(WIDTH=100, status="unverified")


@pytest.mark.sanitized
def test_damaged_sources_are_read_or_refused(ksweep):
    chance = random.Random(1)
    for source, kernel in KERNELS:
        words = re.findall(r"\w+|\s+|.", SOURCES[source])
        plain = [i for i, word in enumerate(words) if word not in '()[]{}#"' and word.strip()]
        for i in chance.sample(plain, len(plain) // 15):
            words[i] = chance.choice(["", words[chance.choice(plain)]])
        ksweep.write(source, "".join(words))
        process = ksweep("init", source, "--kernel", kernel, "--out", "-", status=None)
        assert process.returncode in (0, 2), process.stderr


def test_a_source_too_long_to_follow_is_given_up(ksweep):
    names = "".join(f"const int v{i} = {i};" for i in range(8000))
    ksweep.write("long.c", names + "void f(int *p) { p[v7] = 1; }")
    assert "p_elements: ???" in ksweep("init", "long.c", "--out", "-").stdout
