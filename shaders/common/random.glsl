// Random numbers that follow from a seed and two indices.
#ifndef RANDOM_GLSL
#define RANDOM_GLSL

uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// From 0 to 1.
float random_of(uint seed, uint item, uint field) {
    return float(scramble(scramble(item ^ scramble(seed)) + field) >> 8) / 16777216.0;
}

#endif
