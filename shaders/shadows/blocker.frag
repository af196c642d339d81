#version 460
// Finds the greatest alpha that a blocker has anywhere in one texel of the mask, so that no wall is too thin to count.
// The byte that it writes is described in `mask.glsl`.
#define ARGS BlockerArgs
#include "materials/first.glsl"
#include "common/shading/shade.glsl"

layout(location = 15) flat in vec4 to_edges;
#define VARYING(number, type, name, used) layout(location = number) flat in type flat_##name;
SURFACE_FIELDS(VARYING)

layout(location = 0) out vec4 mask;

// The most samples along each axis. A line of one texel in an image is therefore found down to a zoom of 1/32.
const float MOST_SAMPLES = 32.0;
// What only reaches this share of a texel's side into it does not count, so that rounding thickens no wall.
const float INSET = 1.0 / 16.0;
// An image whose alpha rises by this much from one texel to the next has an edge there.
const float STEEP = 0.125;

bool of_triangle = MESHES && (flat_details.x & SURFACE_TRIANGLE) != 0;

// How far a square of this half side reaches along each row of a matrix.
vec2 reach_through(mat2 matrix, vec2 half_size) {
    return abs(matrix[0]) * half_size.x + abs(matrix[1]) * half_size.y;
}

// Brings shares of the blocker's two edges inside it.
vec2 kept_inside(vec2 shares) {
    shares = clamp(shares, 1e-4, 1.0 - 1e-4);
    return of_triangle ? shares / max(shares.x + shares.y + 1e-4, 1.0) : shares;
}

// The map from pixels to the texels of the surface's image: its matrix, and its value at `pixel`.
mat3x2 image_map(Surface surface, vec2 pixel) {
    mat2 per_pixel = mat2(surface.per_pixel);
    if (DETAILED && (surface.details.x & SURFACE_DETAILED) != 0)
        return mat3x2(per_pixel[0], per_pixel[1], per_pixel * (pixel - surface.start.xy) + surface.slant.xy);
    vec2 size = surface.start.zw;
    return mat3x2(per_pixel[0] * size, per_pixel[1] * size, (per_pixel * pixel + surface.start.xy) * size);
}

void main() {
    Surface surface = blank_surface();
#define RECEIVE(number, type, name, used) if (used) surface.name = flat_##name;
    SURFACE_FIELDS(RECEIVE)
    surface.slant = vec4(flat_slant.xy, 0.0, 0.0);
    vec2 center = (args.rect.xy - args.demand.at[0].shift + (gl_FragCoord.xy - args.corner) * args.scale) * BLOCKER_PIXELS;
    float texel = args.scale * BLOCKER_PIXELS;

    // The part of the blocker that lies in the texel, as shares of its edges.
    mat2 per_pixel = mat2(to_edges), edges = inverse(per_pixel);
    vec2 shares = per_pixel * (center - flat_slant.zw), reach = reach_through(per_pixel, vec2(texel));
    float third_reach = of_triangle ? (abs(to_edges.x + to_edges.y) + abs(to_edges.z + to_edges.w)) * texel : 0.0;
    // A sliver could hide between two insets.
    float half_side = max(max(reach.x, reach.y), third_reach) > 0.25 / INSET ? 0.5 + INSET / 4.0 : 0.5 - INSET;
    vec2 low = max(shares - reach * half_side, 0.0), high = min(shares + reach * half_side, 1.0);
    bool touches = all(lessThan(low, high)) && !(of_triangle && shares.x + shares.y - third_reach * half_side >= 1.0);
    mask = vec4(0.0);
    if (!touches) return;
    bool has_center = shares == clamp(shares, 0.0, 1.0) && !(of_triangle && shares.x + shares.y > 1.0);

    // The same part as a box of the image's texels, counted from the point at the centre.
    mat3x2 map = image_map(surface, center);
    mat2 to_image = mat2(map), shares_to_image = to_image * edges;
    vec2 whole = reach_through(to_image, vec2(0.5 * texel));
    whole -= min(whole * (2.0 * INSET), INSET);
    vec2 middle = shares_to_image * (0.5 * (low + high) - shares), part = reach_through(shares_to_image, 0.5 * (high - low));
    vec2 first = map[2] + min(max(-whole, middle - part), middle + part);
    vec2 last = max(map[2] + min(whole, middle + part), first);
    vec2 first_texel = floor(first + 1e-3), texels = max(floor(last - 1e-3) - first_texel, 0.0) + 1.0;
    vec2 samples = min(texels, MOST_SAMPLES), stride = texels / samples;
    mat2 to_shares = abs(determinant(shares_to_image)) > 1e-12 ? inverse(shares_to_image) : mat2(0.0);

    // The centre comes first, as it is drawn. Then come the box's middle row and column, unfiltered: those of all texels
    // form a grid, which any wall must cross.
    // Last come the four texels diagonally around the most opaque one, which tell whether that is only a smooth edge.
    bool is_outline = (surface.texture & TEXTURE_DISTANCES) != 0;
    bool has_texels = max(length(shares_to_image[0]), length(shares_to_image[1])) > 2.5;
    float most = 0.0, at_center = 0.0, around = 0.0, count = samples.x + (samples.y > 1.0 ? samples.y : 0.0);
    vec2 best = vec2(0.0);
    [[dont_unroll]] for (float i = has_center ? -1.0 : 0.0; i < count + 4.0 && most < SOLID_ALPHA; i++) {
        if (i >= count && (most == 0.0 || !has_texels)) break;
        vec2 steps = i < samples.x ? vec2(i, floor(0.5 * samples.y)) : vec2(floor(0.5 * samples.x), i - samples.x);
        vec2 offset = i < 0.0 ? vec2(0.0) : clamp(first_texel + floor(steps * stride) + 0.5, first, last) - map[2];
        if (i >= count) offset = best + vec2(i - count >= 2.0, mod(i - count, 2.0)) * 2.0 - 1.0;
        if (i >= 0.0 && !is_outline) surface.texture |= TEXTURE_NEAREST;
        vec2 pixel = i < 0.0 ? center : flat_slant.zw + edges * kept_inside(shares + to_shares * offset);
        float alpha = 1.0 - shade(surface, pixel).keep.a;
        if (i < 0.0) at_center = alpha;
        if (i >= count) {
            around = max(around, alpha);
        } else if (alpha > most) {
            most = alpha;
            best = offset;
        }
    }
    bool is_plain_shape = is_smooth(surface.texture) && (surface.details.x & (STATE_CORNERS | QUAD_MATERIAL)) == 0;
    if (is_plain_shape) around = surface.tint.a;
    // A smooth edge is rounded to the blocker or to nothing. Otherwise its texels would cast rays of their own.
    if (around >= SOLID_ALPHA || around > most + STEEP || is_plain_shape) most = most >= 0.5 * around ? around : 0.0;
    float level = round(min(most, 1.0) * 127.0);
    mask = vec4(level > 0.0 ? (2.0 * level + float(at_center >= 0.5 * most)) / 255.0 : 0.0);
}
