// A group's clip: a rectangle on the ground, or on the screen for a group that lives there.
#ifndef CLIP_GLSL
#define CLIP_GLSL
#include "common/pixel_to_ground.glsl"
#include "common/shape.glsl"

const uint CLIP_INSIDE = 0;
const uint CLIP_OUTSIDE = 1;
const uint CLIP_ACROSS = 2;

// Left, top, right and bottom, from the camera's centre.
vec4 clip_of(GroupRecord group, vec4 anchor) {
    return (group.clip + anchor.xyxy) + anchor.zwzw;
}

// Where a pixel position lies among clips, as a homogeneous point.
vec3 clip_point(vec2 pixel, bool screen) {
    return screen ? vec3(pixel, pass.view.hud_zoom) : to_ground(vec3(pixel, 1.0));
}

// A pixel centre on the clip's edge counts as it does on a sprite's.
bool in_clip(vec2 pixel, vec4 clip, bool screen) {
    vec3 p = clip_point(pixel + 1.0 / 64.0, screen);
    return p.z > 0.0 && all(greaterThanEqual(p.xy, clip.xy * p.z)) && all(lessThan(p.xy, clip.zw * p.z));
}

// One of the CLIP_ values, for these pixel bounds and a pixel around them.
uint side_of_clip(vec4 bounds, vec4 clip, bool screen) {
    vec4 box = clamp(bounds, vec4(0.0), pass.size.xyxy) + vec2(-1.0, 1.0).xxyy;
    vec4 least = vec4(1e30), most = vec4(-1e30);
    for (uint i = 0; i < 4; i++) {
        vec3 p = clip_point(mix(box.xy, box.zw, bvec2(i & 1, i & 2)), screen);
        if (p.z <= 0.0) return CLIP_ACROSS;
        vec4 room = vec4(p.xy - clip.xy * p.z, clip.zw * p.z - p.xy);
        least = min(least, room);
        most = max(most, room);
    }
    return all(greaterThan(least, vec4(0.0))) ? CLIP_INSIDE : any(lessThan(most, vec4(0.0))) ? CLIP_OUTSIDE
        : CLIP_ACROSS;
}

#endif
