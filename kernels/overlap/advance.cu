// Advances each of n random number generators by `rounds` steps, which sets how long the arithmetic
// takes beside the transfers.
__global__ void advance(unsigned *states, int n, unsigned factor, unsigned term, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned state = states[i];
    for (int step = 0; step < rounds; step++)
        state = state * factor + term;
    states[i] = state;
}
