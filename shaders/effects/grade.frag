#version 460
// Looks each colour up in a table: a curve for each channel, and then a cube.
#define ARGS GradeArgs
#include "effects/picture.glsl"

layout(location = 0) out vec4 color;

vec3 through_curves(vec3 from) {
    float last = float(args.curve_size - 1);
    vec3 at = clamp((from - args.curve_low.xyz) * args.curve_scale.xyz, 0.0, last), cell = min(floor(at), last - 1.0);
    uvec3 i = uvec3(cell);
    vec3 before = vec3(args.points.at[i.r].r, args.points.at[i.g].g, args.points.at[i.b].b);
    vec3 after = vec3(args.points.at[i.r + 1].r, args.points.at[i.g + 1].g, args.points.at[i.b + 1].b);
    return mix(before, after, at - cell);
}

// It interpolates in one of a cell's six tetrahedra, which reads four points and keeps greys on the cube's diagonal.
vec3 through_cube(vec3 from) {
    float last = float(args.cube_size - 1);
    vec3 at = clamp((from - args.cube_low.xyz) * args.cube_scale.xyz, 0.0, last), cell = min(floor(at), last - 1.0);
    vec3 within = at - cell;
    float most = max(max(within.r, within.g), within.b), least = min(min(within.r, within.g), within.b);
    float middle = within.r + within.g + within.b - most - least;

    uvec3 stride = uvec3(1, args.cube_size, args.cube_size * args.cube_size), corner = uvec3(cell) * stride;
    uint first = args.curve_size + corner.r + corner.g + corner.b, opposite = first + stride.r + stride.g + stride.b;
    uint second = first + (within.r == most ? stride.r : within.g == most ? stride.g : stride.b);
    uint third = opposite - (within.b == least ? stride.b : within.g == least ? stride.g : stride.r);
    return args.points.at[first].rgb * (1.0 - most) + args.points.at[second].rgb * (most - middle)
        + args.points.at[third].rgb * (middle - least) + args.points.at[opposite].rgb * least;
}

void main() {
    color = texel_of(args.source, ivec2(gl_FragCoord.xy));
    if (LINEAR_TARGET) color = to_srgb(color);
    float weight = weight_of(color);
    vec3 graded = color.rgb / weight;
    if (args.curve_size > 0) graded = through_curves(graded);
    if (args.cube_size > 0) graded = through_cube(graded);
    color.rgb = mix(color.rgb, clamp(graded, 0.0, BRIGHTEST) * weight, args.strength);
    if (LINEAR_TARGET) color = bounded(to_linear(color));
}
