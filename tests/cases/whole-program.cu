// Host headers and a main function, which NVRTC does not take.
#include <cstdio>
#include <vector>

#include "names.cu"

int main() {
    std::vector<float> values(4);
    std::printf("%zu\n", values.size());
}
