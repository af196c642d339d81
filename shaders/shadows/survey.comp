#version 460
// Sums up the rays that the lights in view ask for, and the ground whose blockers they need.
#define ARGS ShadowArgs
#include "shadows/aim.glsl"

// The sum stops here, far beyond where thinning does, so that it cannot overflow.
const uint MOST_BUNDLES = 1u << 30;

void main() {
    load_shadows();
    if (thread_index() >= args.light_count.at[0]) return;
    Fan fan = fan_of(thread_index(), 1.0);
    if (fan.count == 0) return;
    if (args.demand.at[0].bundles < MOST_BUNDLES) atomicAdd(args.demand.at[0].bundles, fan.count / BUNDLE_RAYS);
    atomicMin(args.demand.at[0].left, ordered(fan.rect.x));
    atomicMin(args.demand.at[0].top, ordered(fan.rect.y));
    atomicMax(args.demand.at[0].right, ordered(fan.rect.z));
    atomicMax(args.demand.at[0].bottom, ordered(fan.rect.w));
}
