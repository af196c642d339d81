// All that lies in front, at one pixel, as a function of what is behind it: `min(add + behind * keep, ceiling)`. The
// ceiling is what makes this equal to painting from the back into a target that clamps after each sprite.
#ifndef TILES_STACK_GLSL
#define TILES_STACK_GLSL
#include "materials/first.glsl"
#include "common/color.glsl"
#include "common/settle.glsl"
#include "common/shading/shade.glsl"

struct Stack {
    vec4 add;
    vec3 keep_color; // only with MODULATES; otherwise as `keep_alpha`
    float keep_alpha;
    vec3 ceiling;    // only if CEILINGS
};

const bool CEILINGS = OVERFLOWS && !HALF_TARGET;
// What is behind can then change the pixel by a quarter of a level at most, and is left out. Linear light has finer
// levels near black, and half floats have no greatest value.
const float FAINTEST = HALF_TARGET ? 0.0 : LINEAR_TARGET ? 1.0 / 16384.0 : 1.0 / 1024.0;

Stack empty_stack(bool wanted) {
    return Stack(vec4(0.0), vec3(wanted), float(wanted), vec3(1.0));
}

vec4 keep_of(Stack stack) {
    return vec4(MODULATES ? stack.keep_color : vec3(stack.keep_alpha), stack.keep_alpha);
}

bool is_open(Stack stack) {
    vec4 keep = abs(keep_of(stack));
    return max(max(keep.r, keep.g), max(keep.b, keep.a)) > FAINTEST;
}

void put_behind(inout Stack stack, Paint paint) {
    // The hardware clamps a colour before it blends, except in a float target.
    if (!HALF_TARGET && (FEATURES & FEATURES_OUT_OF_RANGE) != 0)
        paint = Paint(clamp(paint.add, 0.0, 1.0), clamp(paint.keep, 0.0, 1.0));
    if (CEILINGS) stack.ceiling = min(stack.ceiling, stack.add.rgb + keep_of(stack).rgb);
    stack.add += paint.add * keep_of(stack);
    if (MODULATES) stack.keep_color *= paint.keep.rgb;
    stack.keep_alpha *= paint.keep.a;
}

// Keeps a stack, to the bit, until the next dispatch goes on with its tile.
void save(uint pixel, Stack stack) {
    args.stacks.at[pixel] = stack.add;
    args.stacks.at[pixel + args.plane] = vec4(stack.ceiling, stack.keep_alpha);
    if (MODULATES) args.stacks.at[pixel + 2 * args.plane].rgb = stack.keep_color;
}

Stack restore(uint pixel) {
    vec4 second = args.stacks.at[pixel + args.plane];
    vec3 keep_color = MODULATES ? args.stacks.at[pixel + 2 * args.plane].rgb : vec3(0.0);
    return Stack(args.stacks.at[pixel], keep_color, second.a, second.rgb);
}

// An sRGB target encodes each channel as it is, whatever the alpha.
vec4 load_pixel(uint at) {
    if (HALF_TARGET && (args.flags & TILE_FLOAT32) != 0) return Mut_vec4(args.pixels).at[at];
    if (HALF_TARGET) return vec4(unpackHalf2x16(args.pixels.at[at * 2]), unpackHalf2x16(args.pixels.at[at * 2 + 1]));
    vec4 color = unpackUnorm4x8(args.pixels.at[at]);
    if (LINEAR_TARGET) color.rgb = to_linear(vec4(color.rgb, 1.0)).rgb;
    return (args.flags & TILE_BGRA) != 0 ? color.bgra : color;
}

void store_pixel(uint at, vec4 color) {
    if (HALF_TARGET && (args.flags & TILE_FLOAT32) != 0) {
        Mut_vec4(args.pixels).at[at] = color;
        return;
    }
    if (HALF_TARGET) {
        args.pixels.at[at * 2] = packHalf2x16(color.rg);
        args.pixels.at[at * 2 + 1] = packHalf2x16(color.ba);
        return;
    }
    if (LINEAR_TARGET) color.rgb = to_srgb(vec4(color.rgb, 1.0)).rgb;
    args.pixels.at[at] = packUnorm4x8((args.flags & TILE_BGRA) != 0 ? color.bgra : color);
}

// Lays the stack over the pixel at this index of the region.
void finish(uint at, Stack stack) {
    vec4 behind = (args.flags & TILE_LOAD) != 0 ? load_pixel(at) : args.clear;
    vec4 color = stack.add + behind * keep_of(stack);
    if (CEILINGS) color.rgb = min(color.rgb, stack.ceiling);
    if (SETTLES) color = settled(behind, color);
    store_pixel(at, mix(behind, color, notEqual(args.flags & uvec4(1, 2, 4, 8), uvec4(0))));
}

#endif
