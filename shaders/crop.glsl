// The part of an image that a crop keeps: left, top, width and height in texels, from the image's own corner.
// Rounding to 1/256 texel makes a fraction such as 1/3 land on the texel edge that was meant.
vec4 crop_rect(vec4 crop, vec2 size) {
    vec4 edges = round(clamp(crop, 0.0, 1.0) * size.xyxy * 256.0) / 256.0;
    return vec4(edges.xy, max(edges.zw - edges.xy, 0.0));
}

// The part of its image that a sprite shows.
vec4 shown_rect(Ref_GroupRecord groups, uint state_group, uint slot, vec2 size) {
    if ((state_group & STATE_CROP) == 0) return vec4(0.0, 0.0, size);
    return crop_rect(groups.at[state_group >> 16].crops.at[slot], size);
}
