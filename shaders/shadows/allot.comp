#version 460
// Gives each light in view its rays, and fits the view of the blockers' plan to the ground that they cross. If the
// lights ask for more rays than there are, all get fewer.
#define ARGS ShadowArgs
#include "shadows/aim.glsl"
#include "shadows/demand.glsl"

void fit_view() {
    vec4 rect = needed_rect();
    vec2 corner = shadows.origin + rect.xy / shadows.per_unit;
    vec2 offset = -(shadows.origin * shadows.per_unit + rect.xy) * BLOCKER_PIXELS;
    args.blockers.at[0].view.to_x.w = offset.x;
    args.blockers.at[0].view.to_y.w = offset.y;
    args.blockers.at[0].view.ground_x.z = corner.x;
    args.blockers.at[0].view.ground_y.z = corner.y;
    args.blockers.at[0].size = (rect.zw - rect.xy) * BLOCKER_PIXELS;
    args.demand.at[0].shift = rect.xy;
}

void main() {
    load_shadows();
    uint index = thread_index();
    if (index == 0) fit_view();
    if (index >= args.light_count.at[0]) return;
    // The share is rounded up to a power of two, so that it seldom changes as lights come and go.
    float excess = float(args.demand.at[0].bundles) * BUNDLE_RAYS / float(shadows.budget);
    Fan fan = fan_of(index, excess > 2048.0 ? 2.0 * MOST_FAN_RAYS : power_of_two_above(max(excess, 1.0)));
    if (fan.count != 0) {
        uint bundles = fan.count / BUNDLE_RAYS, first = append(args.bundles, bundles, BUNDLE_RAYS);
        for (uint i = 0; i < bundles; i++) shadows.owners.at[first + i] = index;
        fan.first = first * BUNDLE_RAYS;
    }
    shadows.fans.at[index] = fan;
}
