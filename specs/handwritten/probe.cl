constant sampler_t blend =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void probe(read_only image2d_t picture, global const float2 *places, int count,
                  global float4 *colours) {
    int i = get_global_id(0);
    if (i < count) colours[i] = read_imagef(picture, blend, places[i] + 0.5f);
}
