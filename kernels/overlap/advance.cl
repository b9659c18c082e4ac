// Advances each of n random number generators by `rounds` steps, which sets how long the arithmetic
// takes beside the transfers.
__kernel void advance(__global uint *states, int n, uint factor, uint term, int rounds) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    uint state = states[i];
    for (int step = 0; step < rounds; step++)
        state = state * factor + term;
    states[i] = state;
}
