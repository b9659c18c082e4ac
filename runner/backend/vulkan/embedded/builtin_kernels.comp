// ksweep's own kernels, as backend/api/embedded/builtin_kernels.cl describes them. GLSL has no
// pointers, so a kernel's buffers are the bindings in order, and its scalars are `numbers`. Only
// `compare` needs more than 32-bit types.
#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int KERNEL = 0; // its position in backend/vulkan/pipeline.c
layout(constant_id = 2) const uint SHARED_WORDS = 1;
layout(push_constant) uniform Numbers { uvec2 numbers[16]; };

layout(binding = 0) coherent buffer FirstWords { uint first[]; };
layout(binding = 0) readonly buffer FirstChunks { uvec4 first_chunks[]; };
layout(binding = 1) readonly buffer SecondWords { uint second[]; };
layout(binding = 1) readonly buffer SecondChunks { uvec4 second_chunks[]; };
layout(binding = 2) readonly buffer ThirdWords { uint third[]; };
layout(binding = 2) readonly buffer ThirdChunks { uvec4 third_chunks[]; };
layout(binding = 3) readonly buffer FourthWords { uint fourth[]; };

shared uint shared_words[SHARED_WORDS];

#define NUMBER(position) numbers[position].x
#define EACH(i, count) \
    for (uint i = gl_GlobalInvocationID.x; i < (count); i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
#define LEADS (gl_LocalInvocationIndex == 0)
#define BYTE(words, at) (words[(at) / 4] >> (at) % 4 * 8 & 0xff)

const uint STARTED = 0, GAVE_UP_AT = 1;
#define FOUR_TIMES(statement) statement; statement; statement; statement

// Waits, for some milliseconds at most, until `wanted` blocks have started. lavapipe ends all loops
// after 65,535 rounds, so each round has to be long.
void meet(uint blocks_at, uint wanted) {
    if (wanted == 0 || !LEADS)
        return;
    uint blocks = blocks_at / 4, started = atomicAdd(first[blocks + STARTED], 1) + 1;
    for (uint i = 0; i < 1 << 15 && started < wanted; i++) {
        FOUR_TIMES(FOUR_TIMES(started = atomicAdd(first[blocks + STARTED], 0)));
    }
    if (started < wanted)
        atomicCompSwap(first[blocks + GAVE_UP_AT], 0, started);
}

// The high halves of the numbers are 0, but the compiler cannot know that. So it keeps the array.
void poison_private() {
    uint words[240];
    for (uint i = 0; i < words.length(); i++)
        words[i + numbers[0].y] = NUMBER(0);
    if (words[numbers[1].y] != NUMBER(0))
        first[0] = 0;
    meet(NUMBER(1), NUMBER(2));
}

void poison_shared() {
    for (uint i = gl_LocalInvocationIndex; i < NUMBER(0); i += gl_WorkGroupSize.x)
        shared_words[i] = NUMBER(1);
    barrier();
    if (shared_words[numbers[0].y] != NUMBER(1))
        first[0] = 0;
    meet(NUMBER(2), NUMBER(3));
}

#if OWN_MEMORY
void read() {
    uvec4 seen = uvec4(0);
    EACH(i, NUMBER(1) / 16)
        seen |= first_chunks[NUMBER(0) / 16 + i];
    if ((seen.x | seen.y | seen.z | seen.w) == 0xffffffff)
        first[NUMBER(0) / 4] = 0;
}
#endif

#if OWN_MEMORY && HAS_DOUBLE
const uint FINISHED = 0, FAILED = 1, MAX_ERROR = 2;
#define REPORT(member) first[NUMBER(0) / 4 + member]

void finish(bool failed) {
    if (failed)
        REPORT(FAILED) = 1;
    if (LEADS)
        atomicAdd(REPORT(FINISHED), 1);
}

bool chunks_differ(uint chunk) {
    return second_chunks[NUMBER(1) / 16 + chunk] != third_chunks[NUMBER(2) / 16 + chunk];
}

void unchanged() {
    uint actual = NUMBER(1), initial = NUMBER(2), guards = NUMBER(3);
    uint front = NUMBER(4), size = NUMBER(5), back = NUMBER(6), kept = NUMBER(7);
    bool failed = false;
    EACH(i, kept / 16)
        failed = chunks_differ(i) || failed;
    EACH(i, kept % 16)
        failed = failed || BYTE(second, actual + kept - 1 - i) != BYTE(third, initial + kept - 1 - i);
    EACH(i, front + back)
        failed = failed ||
                 BYTE(second, actual - front + (i < front ? i : size + i)) != BYTE(fourth, guards + i);
    finish(failed);
}

// An element's bits, as a low and a high word.
#define LOAD(words, at, size) \
    uvec2(words[(at) / 4] >> (at) % 4 * 8 & 0xffffffffu >> 32 - min(size, 4) * 8, \
          size == 8 ? words[(at) / 4 + 1] : 0)

uvec2 load_actual(uint i, uint size) {
    return LOAD(second, NUMBER(1) + i * size, size);
}

uvec2 load_other(uint i, uint size) {
    return LOAD(third, NUMBER(2) + i * size, size);
}

void written() {
    bool failed = false;
    EACH(i, NUMBER(3))
        failed = failed || load_actual(i, NUMBER(4)) == load_other(i, NUMBER(4));
    finish(failed);
}

// Vulkan lets a driver assume that no number is NaN or infinite, and flush tiny floats to 0. So the
// bits decide. A number that is not finite gives false, and the host looks at it.
bool real_of(uvec2 bits, uint size, uint digits, out double real) {
    if (size == 8) {
        real = packDouble2x32(bits);
        return (bits.y & 0x7ff00000) != 0x7ff00000;
    }
    int fraction_bits = int(digits) - 1, exponent_bits = int(size * 8 - digits);
    uint fraction = bitfieldExtract(bits.x, 0, fraction_bits);
    int exponent = int(bitfieldExtract(bits.x, fraction_bits, exponent_bits));
    int power = max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits;
    real = double(exponent > 0 ? fraction | 1u << fraction_bits : fraction) *
           packDouble2x32(uvec2(0, uint(1023 + power) << 20));
    real = bits.x >> size * 8 - 1 != 0 ? -real : real;
    return exponent != (1 << exponent_bits) - 1 || (digits == 4 && fraction != 7); // fp8_e4m3
}

// Of two unsigned numbers of 64 bits.
double distance_of(uvec2 a, uvec2 b) {
    bool is_less = a.y < b.y || (a.y == b.y && a.x < b.x);
    uvec2 high = is_less ? b : a, low = is_less ? a : b;
    return double(high.y - low.y - uint(high.x < low.x)) * 4294967296.0lf + double(high.x - low.x);
}

bool is_compared(uint i) {
    return NUMBER(4) == 0 || BYTE(fourth, NUMBER(3) + i) != 0;
}

// Passing here must mean passing in compare.c. What fails here is looked at again there.
void compare() {
    uint count = NUMBER(5), size = NUMBER(6), digits = NUMBER(7), per_chunk = 16 / size;
    uvec2 sign_bit = numbers[8];
    double rtol = packDouble2x32(numbers[10]), atol = packDouble2x32(numbers[11]), max_error = 0;
    bool failed = false;
    if (LEADS)
        shared_words[0] = 0;
    barrier();
    EACH(chunk, (count + per_chunk - 1) / per_chunk) {
        uint end = (chunk + 1) * per_chunk;
        if (end <= count && !chunks_differ(chunk))
            continue;
        for (uint i = end - per_chunk; i < end && i < count; i++) {
            uvec2 a = load_actual(i, size), b = load_other(i, size);
            if (a == b || !is_compared(i))
                continue;
            double error, magnitude, x, y, other;
            if (digits == 0) { // the sign bit is flipped, which keeps their order and distance
                error = distance_of(a ^ sign_bit, b ^ sign_bit);
                magnitude = distance_of(b ^ sign_bit, sign_bit);
            } else if (real_of(a, size, digits, x) && real_of(b, size, digits, y)) {
                error = abs(x - y);
                magnitude = abs(y);
                if (NUMBER(9) != 0 && is_compared(i ^ 1) &&
                    real_of(load_other(i ^ 1, size), size, digits, other))
                    magnitude = max(magnitude, abs(other));
            } else {
                failed = true;
                continue;
            }
            failed = failed || !(error <= atol + rtol * magnitude) ||
                     (error == 0 && magnitude == 0); // perhaps only because both were flushed
            max_error = max(max_error, error);
        }
    }
    if (max_error > 0)
        atomicMax(shared_words[0], floatBitsToUint(float(max_error)));
    barrier();
    if (LEADS && shared_words[0] != 0)
        atomicMax(REPORT(MAX_ERROR), shared_words[0]);
    finish(failed);
}
#endif

void main() {
    switch (KERNEL) {
    case 2: poison_private(); break;
    case 3: poison_shared(); break;
#if OWN_MEMORY
    case 1: read(); break;
#endif
#if OWN_MEMORY && HAS_DOUBLE
    case 4: unchanged(); break;
    case 5: written(); break;
    case 6: compare(); break;
#endif
    }
}
