// Doubles an array in tiles of BLOCK * U elements. Without those macros it is the reference.
#if defined(BLOCK) && defined(U)
#define TILE (BLOCK * U)
#else
#define TILE 1
#endif

void scale(const float *a, float *b, int n) {
    int j = 0;
    for (; j + TILE <= n; j += TILE)
        for (int k = 0; k < TILE; k++)
            b[j + k] = 2 * a[j + k];
    for (; j < n; j++)
        b[j] = 2 * a[j];
}
