// One element after another, in double precision.
void minimum(const float *image, float *result, int n) {
    *result = image[0];
    for (int i = 1; i < n; i++)
        if (image[i] < *result)
            *result = image[i];
}

void sum(const float *image, float *result, int n) {
    double total = 0;
    for (int i = 0; i < n; i++)
        total += image[i];
    *result = (float)total;
}
