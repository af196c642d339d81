// Where a mesh sprite lies. Up to the expand stage it is one quad, which bounds it.
#ifndef PLACEMENT_GLSL
#define PLACEMENT_GLSL
#include "common/view.glsl"
#include "shadows/footprint.glsl"
#include "sun/caster.glsl"

// False if the sprite's mesh is not in the table.
bool find_mesh(GroupRecord group, uint slot, out MeshRecord mesh) {
    uint id = group.meshes.at[slot];
    if ((id & MESH_INDEX) >= pass.mesh_count) return false;
    mesh = pass.meshes.at[id & MESH_INDEX];
    return mesh.id == id;
}

// Whether a group's y runs up the screen.
bool has_y_up(GroupRecord group) {
    return RICH && pass.view.y_sign < 0.0 && !on_screen(group);
}

// The body of the unit square at a mesh's origin, whose edges are therefore the mesh's axes.
Body unit_body(GroupRecord group, uint slot, uint state, vec4 pose) {
    ImageRecord square;
    square.rect = vec4(0.0, 0.0, 1.0, 1.0);
    square.pivot = vec2(0.0);
    square.texture = 0;
    square.unit = 1.0;
    const uint OF_IMAGES = STATE_PIVOT | STATE_CROP | STATE_SLICED | STATE_TILED | STATE_TIGHT;
    return body_of(group, slot, state & ~OF_IMAGES, pose, square, 0.0);
}

mat2 axes_of(Body unit) {
    return mat2(unit.x[1] - unit.x[0], unit.y[1] - unit.y[0], unit.x[2] - unit.x[0], unit.y[2] - unit.y[0]);
}

// The columns of each matrix are a step along the mesh's x, a step along its y, and its origin.
struct Placement {
    mat3 to_pixels; // x and y times w, and w
    vec3 to_depth;  // as `Corners::z`
    bool foreshortened;
    Body unit;
};

// What steps along x and y in a body's own plane add to a corner, as the columns of a matrix.
mat2x4 plane_of(GroupRecord group, Body body, float w) {
    View view = pass.view;
    float y_sign = on_screen(group) ? 1.0 : view.y_sign;
    if (body.in_pixels) return mat2x4(1.0, 0.0, 0.0, 0.0, 0.0, y_sign, 0.0, 0.0) * (view.hud_zoom * w);
    if (body.facing != FACING_GROUND)
        return mat2x4(view.across, body.facing == FACING_UPRIGHT ? view.upright_down : view.down) * billboard_scale(group);
    mat2x4 ground = transpose(mat4x2(view.to_x.xy, view.to_y.xy, view.to_z.xy, view.to_w.xy));
    return (on_screen(group) ? mat2x4(view.hud_zoom) : ground) * mat2(group.linear);
}

Placement placement_of(GroupRecord group, uint group_index, uint slot, uint state) {
    MeshRecord mesh;
    // Where y runs up, a body is mirrored so that its image stays upright. A figure is too, but a plain mesh's vertices
    // follow the world's axes.
    if (has_y_up(group) && find_mesh(group, slot, mesh) && mesh.skin == 0) state ^= STATE_FLIP_Y;
    Body unit = unit_body(group, slot, state, group.poses.at[slot]);
    if (needs_footprint(unit) && find_mesh(group, slot, mesh)) {
        mat2 axes = axes_of(unit);
        vec4 x = mesh.bounds.xzxz, y = mesh.bounds.yyww;
        make_footprint(unit, unit.x[0] + axes[0].x * x + axes[1].x * y, unit.y[0] + axes[0].y * x + axes[1].y * y);
    }
    if (in_sun_plan()) lay_down(group, group_index, slot, state, unit);
    Corners origin = to_view(group, anchor_of(group, group_index), unit.position.xxxx, unit.position.yyyy, unit.height);
    mat2x4 plane = plane_of(group, unit, origin.w[0]), steps = plane * axes_of(unit);
    // Only a shadow, or a billboard on a figure's bone, has its origin away from its position.
    vec4 offset = plane * vec2(unit.x[0], unit.y[0]);
    origin = Corners(origin.x + offset.x, origin.y + offset.y, origin.z + offset.z, origin.w + offset.w);
    Placement placement = Placement(mat3(steps[0].xyw, steps[1].xyw, vec3(origin.x[0], origin.y[0], origin.w[0])),
                                    vec3(steps[0].z, steps[1].z, origin.z[0]), false, unit);
    if ((pass.flags & PASS_PERSPECTIVE) != 0 && !on_screen(group)) {
        placement.foreshortened = unit.facing != FACING_CAMERA;
        if (placement.foreshortened) return placement;
    }
    // Such a mesh has one w throughout.
    placement.to_pixels = mat3(mat3x2(placement.to_pixels) / origin.w[0]);
    placement.to_pixels[2].z = origin.w[0];
    if ((pass.flags & PASS_SNAP) != 0 || unit.in_pixels) {
        // Only the origin goes to a whole pixel, as a text's does, so the mesh keeps its shape.
        vec2 pixel = placement.to_pixels[2].xy, shift = shift_of(group);
        placement.to_pixels[2].xy = vec2(snapped(pixel.xxxx, pixel.x, shift.x, true, false).x,
                                         snapped(pixel.yyyy, pixel.y, shift.y, true, false).x);
    }
    return placement;
}

// Takes a quad's corners from a mesh's units to pixels times w.
void place_points(mat3 to_pixels, inout Quad quad) {
    precise vec4 x = to_pixels[0].x * quad.x + to_pixels[1].x * quad.y + to_pixels[2].x;
    precise vec4 y = to_pixels[0].y * quad.x + to_pixels[1].y * quad.y + to_pixels[2].y;
    precise vec4 w = to_pixels[0].z * quad.x + to_pixels[1].z * quad.y + to_pixels[2].z;
    quad.x = x;
    quad.y = y;
    quad.w = w;
}

// Gives a quad the corners of a rectangle of a mesh: left, top, right and bottom. False if the camera's range leaves
// nothing of it.
bool place_box(GroupRecord group, Placement placement, vec4 bounds, inout Quad quad) {
    quad.x = bounds.xzxz;
    quad.y = bounds.yyww;
    vec4 z = placement.to_depth.x * quad.x + placement.to_depth.y * quad.y + placement.to_depth.z;
    place_points(placement.to_pixels, quad);
    if (!is_in_range(group, Corners(quad.x, quad.y, z, quad.w))) return false;
    if (placement.foreshortened) {
        quad.image |= QUAD_PROJECTIVE;
        return true;
    }
    quad.w = vec4(1.0);
    // Rounding may move a vertex out past the bounds.
    widen(quad);
    return true;
}

#endif
