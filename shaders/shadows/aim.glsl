// Decides which rays a light casts. Their directions follow from the light and the zoom, and not from where the camera
// is, so shadows stand still as it moves.
#ifndef SHADOWS_AIM_GLSL
#define SHADOWS_AIM_GLSL
#include "common/pass.glsl"
#include "common/workgroup.glsl"
#include "shadows/fan.glsl"

// The most rays in a whole turn, up to which a float still tells them apart.
const float MOST_AROUND = 1048576.0;

float power_of_two_above(float value) {
    return uintBitsToFloat(floatBitsToUint(value) + 0x7fffffu & 0x7f800000u);
}

// The first angle and the width of the sector that holds a rectangle, which is given from the light's centre.
vec2 sector_of(vec4 rect) {
    if (all(lessThanEqual(vec4(rect.xy, -rect.zw), vec4(0.0)))) return vec2(0.0, TURN);
    float nearest = angle_of(clamp(vec2(0.0), rect.xy, rect.zw));
    vec4 turns = vec4(angle_of(rect.xy), angle_of(rect.zy), angle_of(rect.xw), angle_of(rect.zw)) - nearest;
    turns -= round(turns / TURN) * TURN;
    vec2 low = min(turns.xy, turns.zw), high = max(turns.xy, turns.zw);
    return vec2(nearest + min(low.x, low.y), max(high.x, high.y) - min(low.x, low.y));
}

// The fan of the visible light of this index, with one ray in `thinning` of those that it asks for. It has no rays if
// the light casts no shadow in view.
Fan fan_of(uint index, float thinning) {
    PlacedLight light = args.lights.at[index];
    Fan fan = Fan(vec4(0.0), vec2(0.0), 0.0, 0.0, 0.0, 1.0, 0, 0, 0, 0, uvec2(0));
    bool is_in_view = all(lessThan(max(light.bounds.xy, 0.0), min(light.bounds.zw, pass.size)));
    if ((light.flags & STATE_LIGHT_SHADOWS) == 0 || !is_in_view) return fan;
    fan.center = to_texels(light.center);
    fan.reach = min(light.reach * shadows.per_unit, 4.0 * MASK_RANGE);
    fan.size = min(light.size * shadows.per_unit, fan.reach);
    float nearest_w = dot(pass.view.to_w.xyw, vec3(light.center, 1.0)) - light.reach * length(pass.view.to_w.xy);
    fan.grain = power_of_two_above(max(0.5 * nearest_w * shadows.per_w, 1.0));

    // All light that reaches the view stays within this.
    vec4 view = shadows.view - fan.center.xyxy;
    vec4 rect = vec4(min(view.xy, 0.0), max(view.zw, 0.0)) + vec2(-1.0, 1.0).xxyy * (1.25 * fan.size + 8.0 * fan.grain);
    rect = clamp(rect, -fan.reach - 2.0, fan.reach + 2.0);
    fan.rect = clamp(rect + fan.center.xyxy, -MASK_RANGE, MASK_RANGE);

    // There is a ray for each pixel along the rim. Only for a vast light does the view decide where that is.
    float farthest = power_of_two_above(length(max(-view.xy, view.zw)));
    float rim = min(fan.reach, max(farthest, 0.99 * MOST_FAN_RAYS / TURN * fan.grain));
    float around = clamp(TURN * rim / fan.grain, 1.0, MOST_AROUND);
    vec2 sector = sector_of(view);
    float penumbra = min(WIDEST_ANGLE, WIDEST_RAYS * TURN / around);
    sector = vec2(sector.x - penumbra, min(sector.y + 2.0 * penumbra, TURN));
    around /= thinning * power_of_two_above(max(around * sector.y / (TURN * MOST_FAN_RAYS), 1.0));
    fan.around = uint(ceil(around / BUNDLE_RAYS)) * BUNDLE_RAYS;
    fan.per_radian = float(fan.around) / TURN;
    fan.start = uint((sector.x + 2.0 * TURN) * fan.per_radian) % fan.around;
    fan.count = min(div_ceil(uint(sector.y * fan.per_radian) + 3, BUNDLE_RAYS) * BUNDLE_RAYS, fan.around);
    return fan;
}

#endif
