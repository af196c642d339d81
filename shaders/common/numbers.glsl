// Arithmetic that a device's own is too loose for.
#ifndef NUMBERS_GLSL
#define NUMBERS_GLSL

// Tests the bits, because a driver may assume that floats are finite.
bool all_finite(vec4 v) {
    return all(notEqual(floatBitsToUint(v) & 0x7f800000u, uvec4(0x7f800000u)));
}

// Whether all four are numbers under 2^30 in size, so that products of a few such cannot overflow.
bool is_moderate(vec4 v) {
    return all(lessThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x4e800000u)));
}

// A word that orders as the float does. Negative zero and denormals, which devices may flush, count as zero.
uint ordered(float value) {
    uint bits = floatBitsToUint(value);
    if ((bits & 0x7f800000u) == 0) return 0x80000000u;
    return bits >> 31 != 0 ? ~bits : bits | 0x80000000u;
}

float from_ordered(uint word) {
    return uintBitsToFloat(word >> 31 != 0 ? word & 0x7fffffffu : ~word);
}

// As `int(value)`, for a whole number within 2^22 of zero. lavapipe converts each lane by itself, and this it does not.
int whole_number(float value) {
    const float SHIFT = 12582912.0; // from here on, the last bits of a float count in ones
    return floatBitsToInt(value + SHIFT) - floatBitsToInt(SHIFT);
}

ivec2 whole_number(vec2 value) {
    return ivec2(whole_number(value.x), whole_number(value.y));
}

// Vulkan allows its own sine an error of 2^-11, which is pixels on a large sprite. This one is good to 1e-7, and
// exact at quarter turns, so that turned tiles still abut.
vec2 cos_sin(float angle) {
    precise float turns = angle * 0.63661977;
    precise float quarter = round(turns);
    precise float r = turns - quarter;
    r = abs(r) <= abs(quarter) * 2.4e-7 ? 0.0 : r * 1.57079633;
    precise float r2 = r * r;
    precise float s = r * fma(r2, fma(r2, fma(r2, -1.9515296e-4, 8.3321609e-3), -0.16666655), 1.0);
    precise float c = fma(r2, fma(r2, fma(r2, fma(r2, 2.4433157e-5, -1.3887316e-3), 4.1666646e-2), -0.5), 1.0);
    int q = int(clamp(quarter, -1e9, 1e9));
    vec2 v = (q & 1) != 0 ? vec2(-s, c) : vec2(c, s);
    return (q & 2) != 0 ? -v : v;
}

// A colour with 16 bits a channel. A whole number of eight-bit levels unpacks as it does from eight bits.
uvec2 pack_fine(vec4 color) {
    return uvec2(packUnorm2x16(color.rg), packUnorm2x16(color.ba));
}

vec4 unpack_fine(uvec2 bits) {
    uvec4 channels = bits.xxyy >> uvec4(0, 16, 0, 16) & 0xffff;
    vec4 coarse = unpackUnorm4x8(channels.r >> 8 | channels.g & 0xff00 | channels.b >> 8 << 16 | channels.a >> 8 << 24);
    return mix(vec4(channels) / 65535.0, coarse, equal(channels >> 8, channels & 255));
}

#endif
