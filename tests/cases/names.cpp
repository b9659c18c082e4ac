#include <algorithm>
#include <stdexcept>

namespace outer {
template <typename T, int FACTOR> void scale(const T *in, T *out, int n) {
    std::transform(in, in + n, out, [](T value) { return FACTOR * value; });
}
} // namespace outer

extern "C" void plain(const float *in, float *out, int n) {
    outer::scale<float, 2>(in, out, n);
}

void throws(const float *, float *, int) {
    throw std::runtime_error("thrown by a kernel");
}
