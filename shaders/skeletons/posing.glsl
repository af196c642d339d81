// Mixes a figure's clips and applies its overrides, before any bones are composed, since mixed matrices would shrink
// limbs. `Posing` in `scene/figures/posing.rs` is the CPU's side of this.
#ifndef SKELETONS_POSING_GLSL
#define SKELETONS_POSING_GLSL
#include "skeletons/cursor.glsl"

struct Posing {
    Cursor playing, from, earlier;
    float faded_share;   // of `from` and `earlier` together
    float earlier_share; // of `earlier` in those two
    OverrideList overrides;
};

Posing posing_of(GroupRecord group, uint slot, uint skin) {
    FigureState state = figure_state(group, slot, skin);
    Cursor playing = cursor_of(skin, state.play);
    Posing posing = Posing(playing, playing, playing, state.faded_share, 0.0, state.overrides);
    if (state.faded_share > 0.0) {
        posing.from = cursor_of(skin, group.figure_fades.at[slot].from);
        posing.earlier_share = group.figure_fades.at[slot].earlier_share;
        if (posing.earlier_share > 0.0) posing.earlier = cursor_of(skin, group.figure_fades.at[slot].earlier);
    }
    return posing;
}

// The shares of `playing`, `from` and `earlier`.
vec3 shares_of(Posing posing) {
    precise float earlier = posing.faded_share * posing.earlier_share;
    precise vec3 shares = vec3(1.0 - posing.faded_share, posing.faded_share - earlier, earlier);
    return shares;
}

// What the clip with the greatest share shows. `earlier` never has more than `from`.
RowRecord row_of(Posing posing) {
    vec3 shares = shares_of(posing);
    uint sample_at = posing.playing.clip.first_sample + posing.playing.index;
    if (shares.y > shares.x) sample_at = posing.from.clip.first_sample + posing.from.index;
    return RECORD(RowRecord, posing.playing.clip.first_row + RECORD(SampleRecord, sample_at).row);
}

// A slot's colour and its dark colour, as columns.
mat2x4 slot_colors(Posing posing, uint slot) {
    mat2x4 colors = sampled_colors(posing.playing, slot);
    if (posing.faded_share == 0.0) return colors;
    vec3 shares = shares_of(posing);
    colors = colors * shares.x + sampled_colors(posing.from, slot) * shares.y;
    return colors + sampled_colors(posing.earlier, slot) * shares.z;
}

// The index of the first override whose target is not less than this one, or that after the last.
uint first_override(OverrideList list, uint target) {
    uint at = list.first;
    for (uint left = list.count; left > 0;) {
        uint middle = at + left / 2;
        bool is_before = RECORD(OverrideRecord, middle).flags >> OVERRIDE_SHIFT < target;
        at = is_before ? middle + 1 : at;
        left = is_before ? (left - 1) / 2 : left / 2;
    }
    return at;
}

bool overrides(OverrideList list, uint index, uint target) {
    return index < list.first + list.count && RECORD(OverrideRecord, index).flags >> OVERRIDE_SHIFT == target;
}

// The turn from one angle to another, by the shorter way.
float shorter_turn(float from, float to) {
    const float TAU = 6.28318531;
    return to - from - TAU * floor((to - from) / TAU + 0.5);
}

BonePose blended(BonePose from, BonePose to, float t) {
    return BonePose(from.position + (to.position - from.position) * t, from.scale + (to.scale - from.scale) * t,
        from.rotation + shorter_turn(from.rotation, to.rotation) * t, from.shear + shorter_turn(from.shear, to.shear) * t);
}

BonePose overridden(BonePose pose, OverrideRecord own) {
    if ((own.flags & OVERRIDE_ADDS) != 0) {
        return BonePose(pose.position + own.position * own.weight, pose.scale * mix(vec2(1.0), own.scale, own.weight),
            pose.rotation + own.rotation * own.weight, pose.shear + own.shear * own.weight);
    }
    BonePose goal = pose;
    if ((own.flags & OVERRIDE_POSITION) != 0) goal.position = own.position;
    if ((own.flags & OVERRIDE_SCALE) != 0) goal.scale = own.scale;
    if ((own.flags & OVERRIDE_ROTATION) != 0) goal.rotation = own.rotation;
    if ((own.flags & OVERRIDE_SHEAR) != 0) goal.shear = own.shear;
    return blended(pose, goal, own.weight);
}

// The transform from a bone's space to its parent's. `track` is the bone's in the clip that is playing.
Transform local_transform(Posing posing, uint bone, BoneTrack track) {
    BonePose pose = sampled_pose(posing.playing, track);
    if (posing.faded_share > 0.0) {
        BonePose from = sampled_pose(posing.from, track_of(posing.from, bone));
        if (posing.earlier_share > 0.0) {
            from = blended(from, sampled_pose(posing.earlier, track_of(posing.earlier, bone)), posing.earlier_share);
        }
        pose = blended(pose, from, posing.faded_share);
    }
    if (posing.overrides.count != 0) {
        uint index = first_override(posing.overrides, bone);
        if (overrides(posing.overrides, index, bone)) pose = overridden(pose, RECORD(OverrideRecord, index));
    }
    Transform transform = transform_of(pose.position, pose.scale, pose.rotation);
    if (pose.shear != 0.0) transform.linear[1] = transform_of(vec2(0.0), pose.scale, pose.rotation + pose.shear).linear[1];
    return transform;
}

#endif
