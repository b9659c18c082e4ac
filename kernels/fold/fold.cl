// fold.cu in OpenCL.
__kernel void fold(__global uint *result, int n, int iterations, uint factor) {
    int item = get_global_id(0);
    if (item >= n)
        return;
    uint x = item;
    for (int i = 0; i < iterations; i++)
        x = x * factor + 1;
    result[item] = x;
}

__kernel void unused(int iterations, uint factor) {
    uint x = get_global_id(0);
    for (int i = 0; i < iterations; i++)
        x = x * factor + 1;
}

__kernel void private_array(__global uint *result, int n, int iterations, uint factor) {
    int item = get_global_id(0);
    if (item >= n)
        return;
    uint x[WORDS], sum = 0;
    for (int word = 0; word < WORDS; word++)
        x[word] = item + word;
    for (int i = 0; i < iterations / WORDS; i++)
        for (int word = 0; word < WORDS; word++)
            x[word] = x[word] * factor + 1;
    for (int word = 0; word < WORDS; word++)
        sum += x[word];
    result[item] = sum;
}
