// What a light covers in its own space, in which its radius is 1.
#ifndef LIGHTS_EXTENT_GLSL
#define LIGHTS_EXTENT_GLSL
#include "common/body.glsl"

struct LightExtent {
    vec4 edges;  // left, top, right and bottom
    float reach; // the farthest that it gets from its centre
    vec4 shown;  // with an image, as in `PlacedLight`
    vec2 pivot;  // with an image, in texels from the corner of that
};

// For a light that shows the image `id`, if it shows any. False if the light is invalid.
bool find_light_extent(GroupRecord group, uint slot, uint state, uint id, out LightExtent extent) {
    extent = LightExtent(vec4(-1.0, -1.0, 1.0, 1.0), 1.0, vec4(0.0), vec2(0.0));
    LightRecord record = group.lights.at[slot];
    if (!is_moderate(vec4(record.radius, record.strength, record.height, record.size))) return false;
    if (!all_finite(vec2(record.angle, record.softness).xyxy)) return false;
    if ((state & STATE_LIGHT_IMAGE) == 0) return true;

    if ((id & IMAGE_INDEX) >= pass.image_count) return false;
    ImageRecord image = pass.images.at[id & IMAGE_INDEX];
    vec4 crop = (state & STATE_CROP) != 0 ? group.crops.at[slot] : vec4(0.0, 0.0, 1.0, 1.0);
    vec2 pivot = (state & STATE_PIVOT) != 0 ? group.pivots.at[slot] : image.pivot;
    extent.shown = crop_rect(crop, image.rect.zw) + vec4(image.rect.xy, 0.0, 0.0);
    extent.pivot = pivot * extent.shown.zw;
    vec2 farthest = max(extent.pivot, extent.shown.zw - extent.pivot);
    float radius = max(max(farthest.x, farthest.y), 1e-6);
    extent.edges = vec4(-extent.pivot, extent.shown.zw - extent.pivot) / radius;
    extent.reach = length(farthest) / radius;
    return image.id == id && all_finite(crop) && is_moderate(pivot.xyxy);
}

#endif
