// Every thread folds a long chain of multiply-adds into one word. A step needs the one before it,
// so a thread cannot go faster, and the time grows only once threads have to take turns.
__global__ void fold(unsigned *result, int n, int iterations, unsigned factor) {
    int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item >= n)
        return;
    unsigned x = item;
    for (int i = 0; i < iterations; i++)
        x = x * factor + 1;
    result[item] = x;
}

// fold without the store. Nothing needs the loop, so the compiler removes it.
__global__ void unused(int iterations, unsigned factor) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0; i < iterations; i++)
        x = x * factor + 1;
}

// fold with its steps dealt out to WORDS chains in a private array. A short array stays in
// registers, where its chains overlap. A long one lives in memory, however private it looks.
__global__ void private_array(unsigned *result, int n, int iterations, unsigned factor) {
    int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item >= n)
        return;
    unsigned x[WORDS], sum = 0;
    for (int word = 0; word < WORDS; word++)
        x[word] = item + word;
    for (int i = 0; i < iterations / WORDS; i++)
        for (int word = 0; word < WORDS; word++)
            x[word] = x[word] * factor + 1;
    for (int word = 0; word < WORDS; word++)
        sum += x[word];
    result[item] = sum;
}
