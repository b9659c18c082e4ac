// Rotates a square image about its centre, with bilinear filtering. A pixel's centre is at a half.

// The place that this work item's pixel comes from.
static float2 origin(int side, float cosine, float sine) {
    float centre = side / 2.0f;
    float x = get_global_id(0) + 0.5f - centre, y = get_global_id(1) + 0.5f - centre;
    return (float2)(centre + x * cosine - y * sine, centre + x * sine + y * cosine);
}

static void store(global float *out, int side, float value) {
    if (get_global_id(0) < side && get_global_id(1) < side)
        out[get_global_id(1) * side + get_global_id(0)] = value;
}

// Mixes the four pixels around the origin, which READ(column, row) gives.
#define ROTATE(READ)                                                                               \
    float2 place = origin(side, cosine, sine) - 0.5f, share = place - floor(place);                \
    int2 at = convert_int2_rtn(place);                                                             \
    store(out, side,                                                                               \
          mix(mix(READ(at.x, at.y), READ(at.x + 1, at.y), share.x),                                \
              mix(READ(at.x, at.y + 1), READ(at.x + 1, at.y + 1), share.x), share.y))

kernel void from_buffer(global const float *in, global float *out, int side, float cosine,
                        float sine) {
#define ELEMENT(x, y) in[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)]
    ROTATE(ELEMENT);
}

kernel void four_reads(read_only image2d_t in, sampler_t sampler, global float *out, int side,
                       float cosine, float sine) {
#define PIXEL(column, row) read_imagef(in, sampler, (int2)(column, row)).x
    ROTATE(PIXEL);
}

kernel void one_read(read_only image2d_t in, sampler_t sampler, global float *out, int side,
                     float cosine, float sine) {
    store(out, side, read_imagef(in, sampler, origin(side, cosine, sine)).x);
}
