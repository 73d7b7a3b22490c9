// A fused multiply-add would change Mandelbrot's counts.
#pragma OPENCL FP_CONTRACT OFF

size_t place(void) { return get_global_id(1) * get_global_size(0) + get_global_id(0); }

kernel void life(global const uchar *cells, global uchar *next) {
    int x = get_global_id(0), y = get_global_id(1), alive = 0;
    int w = get_global_size(0), h = get_global_size(1);
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            if (row >= 0 && row < h && column >= 0 && column < w)
                alive += cells[(size_t)row * w + column] != 0;
    next[place()] = alive == 3 || (alive == 4 && cells[place()]) ? 255 : 0;
}

float normal_below(float z) { return erfc(-z / M_SQRT2_F) / 2; }

kernel void black_scholes(global const float *spot, global const float *strike,
                          global const float *years, float rate, float volatility,
                          global float *call, global float *put) {
    size_t i = place();
    float price = spot[i], spread = volatility * sqrt(years[i]);
    float d = (log(price / strike[i]) + rate * years[i]) / spread + spread / 2;
    float discounted = strike[i] * exp(-rate * years[i]);
    float value = price * normal_below(d) - discounted * normal_below(d - spread);
    call[i] = value;
    put[i] = value - price + discounted;
}

kernel void mandelbrot(float2 corner, float pitch, ushort limit, global ushort *steps) {
    float2 c = corner + pitch * (float2)((int)get_global_id(0), (int)get_global_id(1)), z = 0;
    int count = 0;
    for (; count < limit && z.x * z.x + z.y * z.y <= 4; count++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    steps[place()] = count;
}

// The work-items share the throws. The count must fit in the low half of `hits`.
kernel void pi(long throws, ulong seed, global ulong *hits) {
    uint count = 0;
    for (long i = place(); i < throws; i += get_global_size(0) * get_global_size(1)) {
        ulong bits = seed + (i + 1) * 0x9E3779B97F4A7C15UL;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9UL;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBUL;
        bits ^= bits >> 31;
        float x = (uint)bits * 0x1p-32f, y = (uint)(bits >> 32) * 0x1p-32f;
        count += x * x + y * y < 1;
    }
    atomic_add((global uint *)hits, count);
}
