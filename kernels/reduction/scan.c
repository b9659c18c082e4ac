// On the host, once the whole image has been copied back.
void scan_minimum(const float *image, float *result, int n) {
    float least = image[0];
#pragma omp simd reduction(min : least)
    for (int i = 0; i < n; i++)
        least = image[i] < least ? image[i] : least;
    *result = least;
}

void scan_sum(const float *image, float *result, int n) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; i++)
        total += image[i];
    *result = total;
}
