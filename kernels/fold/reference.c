// Any number of multiply-adds come to one multiply-add, so no chain is walked for each item.
void fold(unsigned *result, int n, int iterations, unsigned factor, int words) {
    unsigned power = 1, series = 0;
    for (int i = 0; i < iterations / words; i++) {
        series += power;
        power *= factor;
    }
    unsigned chains = (unsigned)words, offsets = chains * (chains - 1) / 2;
    for (int item = 0; item < n; item++)
        result[item] = power * (chains * (unsigned)item + offsets) + chains * series;
}
