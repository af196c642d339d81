// What `survey.comp` has found.
#ifndef SHADOWS_DEMAND_GLSL
#define SHADOWS_DEMAND_GLSL
#include "shadows/record.glsl"

// The left, top, right and bottom of the ground whose blockers are needed, in whole texels. It may be empty.
vec4 needed_rect() {
    ShadowDemand demand = args.demand.at[0];
    if (demand.left > demand.right) return vec4(0.0);
    vec2 low = vec2(from_ordered(demand.left), from_ordered(demand.top));
    return vec4(floor(low), ceil(vec2(from_ordered(demand.right), from_ordered(demand.bottom))));
}

#endif
