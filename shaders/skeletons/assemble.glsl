// Lists a figure's parts, with the bones and the weighted targets that `skinning.glsl` reads.
//
// The bones follow the sprite's placement among its points, and a part's targets follow its vertices.
#ifndef SKELETONS_ASSEMBLE_GLSL
#define SKELETONS_ASSEMBLE_GLSL
#include "common/sprite.glsl"
#include "skeletons/posing.glsl"
#include "skeletons/skinning.glsl"

// Composes the bones in order. `root` is what all of them are inside.
void compose_bones(Posing posing, uint placement, Transform root) {
    Transform last = root;
    uint last_number = 0; // as in TRACK_PARENT
    for (uint bone = 0; bone < posing.playing.clip.bone_count; bone++) {
        BoneTrack track = track_of(posing.playing, bone);
        if ((track.flags & TRACK_UNUSED) != 0 && posing.faded_share == 0.0) continue;
        uint parent = track.flags & TRACK_PARENT;
        if (parent != last_number) last = parent == 0 ? root : stored_bone(placement, parent - 1);
        last = inside(last, local_transform(posing, bone, track));
        last_number = bone + 1;
        store_bone(placement, bone, last);
    }
}

// Lists the attachment's target for a morph, if it has one.
void add_target(inout Assembly assembly, AttachmentRecord attachment, uint morph, float weight) {
    uint offsets = RECORD(uint, attachment.targets + morph - attachment.first_morph);
    if (offsets == 0 || weight == 0.0) return;
    store_target(take_points(assembly, 1), Target(offsets - attachment.first_weight, weight));
}

// Lists the attachment's targets to which one clip gives a weight, except those that are overridden.
void add_targets(inout Assembly assembly, AttachmentRecord attachment, Cursor cursor, float share, OverrideList list) {
    SampleRecord record = sample_of(cursor);
    uint at = record.first_span, end = at + record.span_count;
    for (uint left = record.span_count; left > 1; left -= left / 2) {
        if (RECORD(MorphSpan, at + left / 2).morph <= attachment.first_morph) at += left / 2;
    }
    for (; at < end; at++) {
        MorphSpan span = RECORD(MorphSpan, at);
        if (span.morph >= attachment.first_morph + attachment.morph_count) break;
        uint target = FIRST_MORPH + span.morph;
        if (span.morph < attachment.first_morph || overrides(list, first_override(list, target), target)) continue;
        add_target(assembly, attachment, span.morph, (span.start + (span.end - span.start) * cursor.t) * share);
    }
}

// Lists all weighted targets of an attachment, and returns how many they are.
uint add_all_targets(inout Assembly assembly, AttachmentRecord attachment, Posing posing) {
    uint first = assembly.next_point;
    vec3 shares = shares_of(posing);
    OverrideList list = posing.overrides;
    add_targets(assembly, attachment, posing.playing, shares.x, list);
    if (shares.y > 0.0) add_targets(assembly, attachment, posing.from, shares.y, list);
    if (shares.z > 0.0) add_targets(assembly, attachment, posing.earlier, shares.z, list);
    for (uint at = first_override(list, FIRST_MORPH + attachment.first_morph); at < list.first + list.count; at++) {
        OverrideRecord record = RECORD(OverrideRecord, at);
        uint morph = (record.flags >> OVERRIDE_SHIFT) - FIRST_MORPH;
        if (morph >= attachment.first_morph + attachment.morph_count) break;
        add_target(assembly, attachment, morph, record.rotation);
    }
    return assembly.next_point - first;
}

// Whether the scene still has an attachment's image, and the figure's materials have a match for it.
bool can_show(GroupRecord group, Quad box, uint image) {
    if (!has(box, QUAD_MATERIAL)) return pass.images.at[image & IMAGE_INDEX].id == image;
    Look look;
    return find_look(group, box.slot, group.states.at[box.slot], image, look) && look.valid;
}

// False if a part had to be left out.
bool assemble_figure(inout Assembly assembly, GroupRecord group, uint skin, mat3 placement) {
    Posing posing = posing_of(group, assembly.box.slot, skin);
    take_points(assembly, posing.playing.clip.bone_count * BONE_POINTS);
    // Where they can, the bones lead straight to pixels from the figure's origin, which saves each vertex a product.
    mat2 linear = has(assembly.box, QUAD_PROJECTIVE) ? mat2(1.0) : mat2(placement);
    compose_bones(posing, assembly.placement, Transform(linear, vec2(0.0)));

    RowRecord row = row_of(posing);
    uint polygon = 0;
    bool is_whole = true;
    for (uint index = 0; index < row.part_count; index++) {
        ShownPart shown = RECORD(ShownPart, row.first_part + index);
        AttachmentRecord attachment = RECORD(AttachmentRecord, shown.attachment);
        MeshRecord mesh = pass.meshes.at[attachment.mesh];
        PartLook look = PartLook(attachment.image & IMAGE_INDEX, shown.flags & STATE_BLEND, attachment.color, 0,
                                 (shown.flags & SHOWN_CLIPPED) != 0 ? polygon : 0, attachment.bone + 1);
        if ((shown.flags & SHOWN_TINTED) != 0) {
            mat2x4 colors = slot_colors(posing, shown.flags >> SHOWN_SLOT_SHIFT);
            look.color = packUnorm4x8(colors[0] * unpackUnorm4x8(attachment.color));
            look.dark = packUnorm4x8(colors[1]);
        }
        if ((shown.flags & SHOWN_POLYGON) != 0) {
            polygon = take_points(assembly, 1);
            pass.points.at[polygon] = vec2(mesh.vertex_count, 0.0);
        } else if (look.color >> 24 == 0) {
            continue;
        } else if (!can_show(group, assembly.box, attachment.image)) {
            is_whole = false;
            continue;
        }
        if (attachment.bone == NO_BONE) look.skinning = PART_WEIGHTED;
        uint part = add_part(assembly, mesh, look);
        if ((shown.flags & SHOWN_MORPHED) != 0) {
            pass.parts.at[part].skinning = PART_WEIGHTED | add_all_targets(assembly, attachment, posing);
        }
    }
    return is_whole;
}

#endif
