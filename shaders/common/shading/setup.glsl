// From a quad to its surface.
#ifndef SHADING_SETUP_GLSL
#define SHADING_SETUP_GLSL
#include "common/clip.glsl"
#include "common/clock.glsl"
#include "common/color.glsl"
#include "common/glyph.glsl"
#include "common/shading/ground.glsl"
#include "common/shading/surface.glsl"
#include "common/shading/triangle.glsl"
#include "materials/stack.glsl"
#include "sun/shadow.glsl"

// A pixel centre on a texel's edge takes the texel right of and below it, as the fill rule does at the sprite's edge,
// whichever way rounding fell.
const vec2 NUDGE = vec2(1.0 / 64.0);

// These are what `surface_of` has found out about the piece that it is working on.
bool in_mesh = false;
Triangle triangle;

void set_up_plain(Quad quad, ImageRecord image, vec4 shown, inout Surface surface) {
    vec4 texels = image.rect.xyxy + shown.xyxy + vec4(0.0, 0.0, shown.zw), uvs = texels / image.texture_size.xyxy;
    mat2 per_pixel = from_pixels(quad, uvs.zw - uvs.xy);
    if (in_mesh) {
        vec2 size = uvs.zw - uvs.xy;
        per_pixel = mat2(triangle.uv_edges[0] * size, triangle.uv_edges[1] * size) * from_pixels(quad, vec2(1.0));
        uvs.xy += triangle.first_uv * size;
    }
    if (NEAREST && (image.texture & TEXTURE_NEAREST) != 0) uvs.xy += per_pixel * NUDGE;
    surface.per_pixel = vec4(per_pixel);
    surface.start.xy = uvs.xy - per_pixel * vec2(quad.x[0], quad.y[0]);
    if (PARTS) {
        // At the texture's own edge the sampler clamps, and does it exactly.
        vec4 edges = vec4(floor(texels.xy), ceil(texels.zw));
        if (PACKED) {
            vec4 stored = image.rect.xyxy + stored_edges(image);
            edges = clamp(edges, vec4(stored.xy, stored.xy + 1.0), vec4(stored.zw - 1.0, stored.zw));
        }
        vec4 limits = (edges + vec4(0.5, 0.5, -0.5, -0.5)) / image.texture_size.xyxy;
        surface.rect = mix(limits, vec4(-1.0, -1.0, 2.0, 2.0), equal(edges, vec4(0.0, 0.0, image.texture_size)));
    }
}

// The uvs of the outermost texel centres that may be read of a rectangle, in one mip level.
vec4 limits_in_level(vec4 rect, vec2 texture_size, uint level) {
    vec2 size = level_size(texture_size, level);
    return (texels_within(rect * (size / texture_size).xyxy) + 0.5) / size.xyxy;
}

// Whether a triangle's mip levels can be chosen once for all its pixels, so that they alone do not make it detailed.
bool has_plain_mips(ImageRecord image) {
#ifdef FINEST_LEVEL_ONLY
    return false;
#else
    bool has_maps = IMAGE_MAPS && image.map_textures != 0;
    return PLAIN_MIPS && in_mesh && top_level(image.texture) != 0 && (image.texture & TEXTURE_NEAREST) == 0 && !has_maps;
#endif
}

// Follows `set_up_plain` for such a triangle.
void set_up_plain_mips(ImageRecord image, vec4 shown, inout Surface surface) {
    float level = sampled_level(image.texture, mat2(surface.per_pixel * image.texture_size.xyxy));
    uint finer = uint(whole_number(floor(level)));
    vec4 rect = vec4(image.rect.xy + shown.xy, shown.zw);
    surface.rect = limits_in_level(rect, image.texture_size, finer);
    surface.slant = limits_in_level(rect, image.texture_size, finer + 1);
    surface.start.zw = vec2(floor(level), fract(level));
}

// The map from pixels to points, for a quad that spans `size` points from `first`.
void set_up_mapping(Quad quad, vec2 first, vec2 size, inout Surface surface) {
    vec2 corner = vec2(quad.x[0], quad.y[0]);
    mat2 per_pixel = from_pixels(quad, size);
    surface.slant = vec4(first, 0.0, 0.0);
    if (PROJECTIVE && has(quad, QUAD_PROJECTIVE)) {
        // It is taken from the farthest corner, where nothing cancels, and which is in front of the eye.
        vec2 w_edges = quad.w.yz - quad.w.x;
        bvec2 far = greaterThan(w_edges, vec2(0.0));
        uint i = uint(far.x) + 2 * uint(far.y);
        corner = vec2(quad.x[i], quad.y[i]) / quad.w[i];
        quad.x -= corner.x * quad.w;
        quad.y -= corner.y * quad.w;
        mat2 to_edges = from_pixels(quad, vec2(1.0));
        per_pixel = mat2(to_edges[0] * size, to_edges[1] * size) * quad.w[i];
        surface.slant = vec4(first + vec2(far) * size, -w_edges * to_edges);
    }
    surface.start.xy = corner - ((surface.texture & TEXTURE_NEAREST) != 0 ? NUDGE : vec2(0.0));
    surface.per_pixel = vec4(per_pixel);
}

// How far tiles of this size are shifted now, less whole periods.
vec2 scrolled(Extent extent, vec2 size) {
    vec2 offset = extent.offset;
    for (int axis = 0; axis < 2; axis++) {
        uint wrap = extent.wrap >> 2 * axis & 3;
        float period = size[axis] * (wrap == WRAP_MIRROR ? 2.0 : 1.0), velocity = extent.velocity[axis];
        if (wrap == 0) continue;
        offset[axis] = mod(offset[axis], period);
        if (velocity != 0.0) offset[axis] += sign(velocity) * period * cycle(period / abs(velocity));
    }
    return offset;
}

// Where the sprite lies around its group's origin, for materials.
void set_up_place(GroupRecord group, Body body, vec2 margin, vec2 size, inout Surface surface) {
    mat2 linear = mat2(group.linear);
    mat2x3 axes = mat2x3(vec3(linear[0], 0.0), vec3(linear[1], 0.0));
    if (body.facing != FACING_GROUND) {
        vec4 down = body.facing == FACING_UPRIGHT ? pass.view.world_upright_down : pass.view.world_down;
        axes = mat2x3(pass.view.world_across.xyz, down.xyz) * billboard_scale(group);
    }
    vec2 first = vec2(body.x[0], body.y[0]);
    vec3 across = axes * (vec2(body.x[1], body.y[1]) - first) / size.x;
    vec3 down = axes * (vec2(body.x[2], body.y[2]) - first) / size.y;
    surface.across = vec4(across, surface.rect.z * body.texels.x);
    surface.down = vec4(down, surface.rect.w * body.texels.y);
    vec3 pivot = vec3(linear * body.position + group.translation, body.height);
    surface.place.xyz = pivot + axes * first + across * margin.x + down * margin.y;
    surface.place.w = seconds_into_hour();
}

// Notes which materials colour the quad and what they read, and returns their margin.
float set_up_materials(GroupRecord group, Quad quad, inout Surface surface) {
    if (STACKS) {
        MaterialStack stack = stack_of(quad);
        pack_stack(stack, surface.details.w, surface.data);
        if (bitCount(stack.places) != 1) return stack.margin;
        // Most of a crowd have one material with anything to do. As a lone one, it spares each pixel the look-ups.
        uint place = findLSB(stack.places), index = member_at(stack, place);
        if (pass.materials.at[index].margins.y < stack.margin) return stack.margin;
        surface.details.x = with_material(surface.details.x, index);
        surface.details.w = pass.materials.at[index].branch;
        surface.data = floatBitsToUint(data_at(stack, place));
        return stack.margin;
    }
    MaterialRecord material = pass.materials.at[quad.image >> QUAD_MATERIAL_SHIFT & 255];
    surface.details.w = material.branch;
    surface.data = floatBitsToUint(finite_or_zero(sprite_data(group, quad.slot, 0)));
    return (quad.state_group & STATE_SELECTED) != 0 ? material.margins.y : material.margins.x;
}

// Ends `set_up_detailed` for a triangle, whose points are the texels of an image of this size.
void set_up_triangle(GroupRecord group, Quad quad, vec2 size, inout Surface surface) {
    Part part = pass.parts.at[triangle.part];
    vec2 first = triangle.first_uv * size;
    mat2 edges = texel_edges(triangle, size);
    surface.details.x |= SURFACE_TRIANGLE;
    if (MESH_CLIPS) surface.details.z |= part.polygon << PLACEMENT_SHIFT;
    if (FILLS) surface.extent.xy = floatBitsToUint(size);
    if (CORNERS) surface.corners = uvec4(triangle.colors, part.dark);
    if (MATERIALS && has(quad, QUAD_MATERIAL))
        set_up_place(group, triangle_body(group, quad, first, edges, size), vec2(0.0), size, surface);
    set_up_mapping(quad, vec2(0.0), vec2(1.0), surface);
    surface.weights = surface.per_pixel;
    surface.per_pixel = vec4(edges * mat2(surface.weights));
    surface.slant.xy = first;
}

void set_up_detailed(Quad quad, ImageRecord image, vec4 shown, inout Surface surface) {
    GroupRecord group = pass.groups.at[quad.state_group >> 16];
    uint state = quad.state_group & STATES_IN_QUAD;
    surface.details.x |= SURFACE_DETAILED | quad.image & ~IMAGE_INDEX | (on_screen(group) ? SURFACE_SCREEN : 0);
    surface.details.y = quad.image & IMAGE_INDEX;
    surface.rect = vec4(image.rect.xy + shown.xy, shown.zw);

    vec2 size = shown.zw;
    if (FILLS) {
        uvec2 more = image.slices;
        if ((state & (STATE_SLICED | STATE_TILED)) != 0) {
            Extent extent = extent_of(group, quad.slot, image);
            size = extent.size;
            surface.details.z = extent.wrap;
            if ((state & STATE_TILED) != 0) more = floatBitsToUint(scrolled(extent, shown.zw));
        }
        surface.extent = uvec4(floatBitsToUint(size), more);
    }
    if (CORNERS && (state & STATE_CORNERS) != 0 && !in_mesh) surface.corners = group.corners.at[quad.slot];
    if (CLIPS && has(quad, QUAD_CLIPPED)) surface.clip = clip_of(group, anchor_of(group, quad.state_group >> 16));

    float texels = MATERIALS && has(quad, QUAD_MATERIAL) ? set_up_materials(group, quad, surface) : 0.0;
    if (in_mesh) {
        set_up_triangle(group, quad, shown.zw, surface);
        return;
    }
    vec2 margin = vec2(0.0);
    if (MATERIALS && has(quad, QUAD_MATERIAL)) {
        Body body = body_of(group, quad.slot, state, group.poses.at[quad.slot], image, texels);
        margin = texels / body.texels;
        surface.details.x |= texels > 0.0 ? SURFACE_MARGIN : 0;
        set_up_place(group, body, margin, size + 2.0 * margin, surface);
    }
    if (MASTERS && has(quad, QUAD_NO_FIELD) && has_master(image, state) && !is_life_size(quad, size + 2.0 * margin)) {
        surface.details.z = image.master << PLACEMENT_SHIFT;
        if (margin.x == 0.0 && !has(quad, QUAD_PROJECTIVE)) remove_border(quad, size);
    }
    set_up_mapping(quad, -margin, size + 2.0 * margin, surface);
}

Surface surface_of(Quad quad) {
    in_mesh = is_triangle(quad);
    if (in_mesh) triangle = unpack_triangle(quad);
    ImageRecord image = pass.images.at[quad.image & IMAGE_INDEX];
    vec4 shown = vec4(0.0, 0.0, image.rect.zw);
    if (PARTS) shown = shown_rect(pass.groups, quad.state_group, quad.slot, image);

    Surface surface = blank_surface();
    uint blend = quad.state_group & STATE_BLEND;
    vec4 straight = unpackUnorm4x8(quad.tint);
    if (MIXED_TINTS) {
        // The quad has the product of the tints in eight bits, which would round a faint one by a large part.
        GroupRecord group = pass.groups.at[quad.state_group >> 16];
        bool is_fine = (group.streams & STREAMS_MIXING_TINTS) != 0;
        straight = is_fine ? unpack_fine(group.fine_tints.at[quad.slot]) : unpackUnorm4x8(group.tints.at[quad.slot]);
        if ((group.streams & HAS_INKS) != 0) straight = inked(group, quad.slot, group.states.at[quad.slot], straight);
        if (SRGB_TEXTURES && (group.streams & HAS_TINT_GAINS) != 0) straight *= 1.0 + group.tint_gains.at[quad.slot];
        straight *= unpackUnorm4x8(group.tint);
        if (in_mesh) straight *= unpackUnorm4x8(pass.parts.at[triangle.part].color);
    }
    surface.tint = vec4(straight.rgb * straight.a, blend == BLEND_ADDITIVE && !BLENDS_LATE ? 0.0 : straight.a);
    surface.texture = texture_of(image, pass.max_side) | (blend == BLEND_OPAQUE ? SURFACE_OPAQUE : 0);
    if ((quad.state_group & STATE_CROP) != 0) surface.texture &= ~TEXTURE_CLEAR_BORDER;
    surface.start.zw = image.texture_size;
    surface.details.x = quad.state_group & STATES_IN_QUAD;
    if (LIT) set_up_ground(quad, image, surface);
    if (SUN_MASK) set_up_caster(quad, image, surface);

#ifdef ONLY_PLAIN
    set_up_plain(quad, image, shown, surface);
#else
    bool plain_mips = has_plain_mips(image);
    if (is_detailed(quad, surface.texture & ~(plain_mips ? TEXTURE_TOP_LEVEL : 0))) {
        set_up_detailed(quad, image, shown, surface);
    } else {
        set_up_plain(quad, image, shown, surface);
        if (plain_mips) set_up_plain_mips(image, shown, surface);
    }
#endif
    if (SRGB_TEXTURES && is_srgb(surface.texture) && (surface.details.x & SURFACE_DETAILED) == 0)
        surface.tint = to_linear(vec4(straight.rgb, 1.0)) * straight.a;
    return surface;
}

#endif
