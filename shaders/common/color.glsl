// Premultiplied colours between sRGB and linear light.
#ifndef COLOR_GLSL
#define COLOR_GLSL

// The greatest value that shading gives. In linear light it is about the greatest half float.
const float BRIGHTEST = 100.0;

// A material's result, within range and with zero for what is not a number. No later sprite could cover such a value.
vec4 drawable(vec4 color) {
    bvec4 is_number = lessThanEqual(floatBitsToUint(color) & 0x7fffffffu, uvec4(0x7f800000u));
    return clamp(mix(vec4(0.0), color, is_number), vec4(0.0), vec4(vec3(BRIGHTEST), 1.0));
}

// What a colour is taken to be premultiplied by. Added light is brighter than its alpha, and counts as that opaque.
float weight_of(vec4 color) {
    return max(max(color.a, 1e-6), min(max(max(color.r, color.g), color.b), 1.0));
}

vec4 to_linear(vec4 color) {
    float weight = weight_of(color);
    vec3 c = max(color.rgb, 0.0) / weight;
    return vec4(mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))) * weight, color.a);
}

vec4 to_srgb(vec4 color) {
    float weight = weight_of(color);
    vec3 c = max(color.rgb, 0.0) / weight;
    return vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))) * weight,
        color.a);
}

vec4 premultiplied(vec4 straight) {
    return vec4(straight.rgb * straight.a, straight.a);
}

// As `mix`, but exact where both ends are equal, which keeps an opaque sample opaque.
vec4 between(vec4 from, vec4 to, float t) {
    return from + (to - from) * t;
}

#endif
