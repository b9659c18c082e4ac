// census.cu in OpenCL, where dimension 0 is the one that runs fastest.

void pixel(__global const uchar *in, __global ulong *out, int width, int height, int x, int y) {
    if (x >= width || y >= height)
        return;
    uchar centre = in[y * width + x];
    ulong bits = 0;
    for (int dy = -3; dy <= 3; dy++) {
        int row = clamp(y + dy, 0, height - 1);
        for (int dx = -4; dx <= 4; dx++)
            bits = bits << 1 | (in[row * width + clamp(x + dx, 0, width - 1)] < centre);
    }
    out[y * width + x] = bits;
}

void voxel(__global const uchar *in, __global uint *out, int side, int x, int y, int z) {
    if (x >= side || y >= side || z >= side)
        return;
    uchar centre = in[(z * side + y) * side + x];
    uint bits = 0;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++) {
            int row = clamp(z + dz, 0, side - 1) * side + clamp(y + dy, 0, side - 1);
            for (int dx = -1; dx <= 1; dx++)
                bits = bits << 1 | (in[row * side + clamp(x + dx, 0, side - 1)] < centre);
        }
    out[(z * side + y) * side + x] = bits;
}

__kernel void image_straight(__global const uchar *in, __global ulong *out, int width, int height) {
    pixel(in, out, width, height, get_global_id(0), get_global_id(1));
}

__kernel void image_swapped(__global const uchar *in, __global ulong *out, int width, int height) {
    pixel(in, out, width, height, get_global_id(1), get_global_id(0));
}

__kernel void volume_straight(__global const uchar *in, __global uint *out, int side) {
    voxel(in, out, side, get_global_id(0), get_global_id(1), get_global_id(2));
}

__kernel void volume_swapped(__global const uchar *in, __global uint *out, int side) {
    voxel(in, out, side, get_global_id(2), get_global_id(1), get_global_id(0));
}
