#version 460
// Walks each ray through every texel of the mask that it touches, and notes the blockers that it crosses.
#define ARGS ShadowArgs
#include "shadows/mask.glsl"
#include "shadows/ray.glsl"

vec2 direction, per_direction;
// The blocker that the ray is in or has last been in, and where it last had that at a texel's centre.
Chord chord = Chord(0.0, 0.0, 0.0);
float behind = -1.0;
uint count = 0;
float dark_from = NEVER;

// The distances at which the ray enters a rectangle and leaves it. It misses it if they are in the wrong order.
vec2 span_in(vec4 rect) {
    vec4 sides = (rect - fan.center.xyxy) * per_direction.xyxy;
    vec2 near = min(sides.xy, sides.zw), far = max(sides.xy, sides.zw);
    return vec2(max(near.x, near.y), min(far.x, far.y));
}

void end_chord() {
    if (chord.opacity == 0.0) return;
    if (behind < chord.enter) behind = depth_of(chord);
    uint at = ray * RAY_CROSSINGS + min(count, RAY_CROSSINGS - 1);
    if (count < RAY_CROSSINGS) {
        uint span = packHalf2x16(vec2(min(chord.leave - chord.enter, 60000.0), chord.opacity));
        shadows.crossings.at[at] = Crossing(chord.enter, span, behind, 0, packUnorm4x8(vec4(chord.opacity)), 0, 0);
    } else if (chord.opacity == 1.0) {
        dark_from = min(dark_from, behind);
    } else {
        // There is no room for it, so the last blocker takes on its opacity.
        vec2 span = unpackHalf2x16(shadows.crossings.at[at].span);
        span.y = mix(span.y, 1.0, chord.opacity);
        shadows.crossings.at[at].span = packHalf2x16(span);
        shadows.crossings.at[at].opacities = packUnorm4x8(span.yyyy);
    }
    chord.opacity = 0.0;
    count++;
}

// Takes in a texel that is not empty. A blocker is as opaque as it is anywhere along the ray, whatever its thickness.
void cross_texel(float texel, float from, float to, float scale) {
    float alpha = alpha_in(texel) >= SOLID_ALPHA ? 1.0 : alpha_in(texel);
    // A little that is translucent before or after a solid is its smooth edge. More is a blocker of its own.
    float fringe = 6.0 * scale;
    bool trails = chord.opacity == 1.0 && alpha < 1.0;
    if (trails && to - chord.leave <= fringe) return;
    bool leads = chord.opacity < 1.0 && alpha == 1.0 && from - chord.enter > fringe;
    // A ray that grazes a slanted face goes in and out of its steps.
    float gap = (behind < 0.0 ? 4.0 : 1.5) * scale;
    if (from - chord.leave > gap || leads || trails) end_chord();
    if (chord.opacity == 0.0) {
        chord.enter = from;
        behind = -1.0;
    }
    chord.leave = to;
    chord.opacity = max(chord.opacity, alpha);
    if (is_at_center(texel) && alpha >= 0.75 * chord.opacity) behind = to;
}

// A light beside a wall may share a texel with the wall's edge. This is how far the ray may pass through such edges: out
// of that row of texels, if it leaves on the open side.
float way_out(MaskLevel level, vec2 point) {
    vec2 cell = floor(point), within = point - cell;
    float own = mask_at(level, cell), nearest = NEVER, way = 0.0;
    if (own == 0.0 || is_at_center(own)) return 0.0;
    [[dont_unroll]] for (uint side = 0; side < 4; side++) {
        vec2 outward = vec2(side < 2, side >= 2) * (side % 2 == 0 ? 1.0 : -1.0);
        float gap = dot(outward, 0.5 - within) + 0.5, speed = dot(outward, direction);
        if (gap >= nearest || mask_at(level, cell + outward) != 0.0) continue;
        nearest = gap;
        way = speed > 0.0 ? (gap + 1e-3) / speed * level.scale : 0.0;
    }
    return way;
}

void march(MaskLevel level, float from, float until) {
    vec2 start = (fan.center - level.rect.xy) / level.scale, ahead = step(0.0, direction);
    vec2 cell = floor(start + direction * (from / level.scale)), per_cell = per_direction * level.scale;
    float spared = from == 0.0 ? way_out(level, start) : 0.0;
    // The count bounds the loop even where distances are too great for a float to step through.
    float most_steps = (level.rect.z - level.rect.x + level.rect.w - level.rect.y) / level.scale;
    for (float steps = 0.0; from < until && steps < most_steps; steps++) {
        vec2 sides = (cell + ahead - start) * per_cell;
        float to = max(min(sides.x, sides.y), from), texel = mask_at(level, cell);
        if (texel != 0.0 && (to > spared || is_at_center(texel))) cross_texel(texel, from, min(to, until), level.scale);
        cell += (2.0 * ahead - 1.0) * (sides.x < sides.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0));
        from = to;
    }
}

void main() {
    if (!take_ray()) return;
    // The rays of a turn are a multiple of four, so none of them is parallel to an axis.
    direction = cos_sin((float((fan.start + number) % fan.around) + 0.5) / fan.per_radian);
    direction = mix(direction, vec2(1e-9), equal(direction, vec2(0.0)));
    per_direction = 1.0 / direction;

    // The ray goes in through ever finer levels, and out again.
    float from = 0.0, end = min(fan.reach + 1.0, span_in(fan.rect).y);
    [[dont_unroll]] for (int stretch = 1 - int(MASK_LEVELS); stretch < int(MASK_LEVELS); stretch++) {
        MaskLevel level = shadows.levels.at[abs(stretch)];
        vec2 span = span_in(level.rect), finer = span_in(shadows.levels.at[max(-stretch - 1, 0)].rect);
        span = vec2(max(span.x, from), min(span.y, end));
        if (stretch < 0 && max(finer.x, from) < finer.y) span.y = min(span.y, finer.x);
        if (span.x >= span.y) continue;
        march(level, span.x, span.y);
        from = span.y;
    }
    end_chord();

    float lit_until = count == 0 ? NEVER : max(shadows.crossings.at[ray * RAY_CROSSINGS].enter - 0.5, 0.0);
    shadows.rays.at[ray] = Ray(floatBitsToUint(lit_until), dark_from, count, 0, end);
    [[unroll]] for (uint i = 0; i < RAY_MISSES; i++) shadows.misses.at[ray * RAY_MISSES + i] = NO_MISS;
}
