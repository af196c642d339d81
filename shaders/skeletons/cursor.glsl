// Reads one clip at one time.
#ifndef SKELETONS_CURSOR_GLSL
#define SKELETONS_CURSOR_GLSL
#include "common/bones.glsl"
#include "skeletons/state.glsl"

// A time in a clip: `t` of the way from the sample `index` to the next.
struct Cursor {
    SkinClip clip;
    uint index;
    float t;
};

Cursor cursor_of(uint skin, PlayRecord play) {
    Cursor cursor = Cursor(RECORD(SkinClip, skin + play.clip), 0, 0.0);
    if (play.timing.period == 0) return cursor;
    uint tick = clip_tick(play.timing, cursor.clip.period, FIGURE_CLOCK), first = cursor.clip.first_sample;
    for (uint left = cursor.clip.sample_count; left > 1; left -= left / 2) {
        if (RECORD(SampleRecord, first + cursor.index + left / 2).tick <= tick) cursor.index += left / 2;
    }
    if (cursor.index + 1 < cursor.clip.sample_count) {
        uint start = RECORD(SampleRecord, first + cursor.index).tick;
        cursor.t = float(tick - start) / float(RECORD(SampleRecord, first + cursor.index + 1).tick - start);
    }
    return cursor;
}

SampleRecord sample_of(Cursor cursor) {
    return RECORD(SampleRecord, cursor.clip.first_sample + cursor.index);
}

// A bone's transform in its parent.
struct BonePose {
    vec2 position, scale;
    float rotation, shear;
};

// The words of one of a track's three values: those for the cursor's sample and for the next.
struct Channel {
    uint from, to;
    bool is_mixed;
};

// The value that takes `width` words for a sample, from the word `at` on. Moves that on to the next value.
Channel next_channel(Cursor cursor, inout uint at, uint width, bool changes) {
    uint from = at + (changes ? width * cursor.index : 0);
    at += changes ? width * cursor.clip.sample_count : width;
    return Channel(from, from + width, changes && cursor.t > 0.0);
}

vec2 floats_at(uint word) {
    return vec2(RECORD(float, word), RECORD(float, word + 1));
}

BonePose sampled_pose(Cursor cursor, BoneTrack track) {
    uint at = track.values;
    Channel moves = next_channel(cursor, at, 2, (track.flags & TRACK_MOVES) != 0);
    Channel turns = next_channel(cursor, at, 1, (track.flags & TRACK_TURNS) != 0);
    BonePose pose = BonePose(floats_at(moves.from), vec2(1.0), RECORD(float, turns.from), 0.0);
    if (moves.is_mixed) pose.position += (floats_at(moves.to) - pose.position) * cursor.t;
    if (turns.is_mixed) pose.rotation += (RECORD(float, turns.to) - pose.rotation) * cursor.t;
    if ((track.flags & TRACK_SHAPED) != 0) {
        Channel shapes = next_channel(cursor, at, 3, (track.flags & TRACK_RESHAPES) != 0);
        vec3 shape = vec3(floats_at(shapes.from), RECORD(float, shapes.from + 2));
        if (shapes.is_mixed) shape += (vec3(floats_at(shapes.to), RECORD(float, shapes.to + 2)) - shape) * cursor.t;
        pose.scale = shape.xy;
        pose.shear = shape.z;
    }
    return pose;
}

BoneTrack track_of(Cursor cursor, uint bone) {
    return RECORD(BoneTrack, cursor.clip.first_track + bone);
}

// A slot's colour and its dark colour, as columns.
mat2x4 sampled_colors(Cursor cursor, uint slot) {
    uint word = RECORD(uint, cursor.clip.first_color + slot);
    bool changes = (word & 1) != 0;
    uint at = word / 2 + (changes ? cursor.index : 0);
    SlotColors from = RECORD(SlotColors, at);
    mat2x4 colors = mat2x4(unpackUnorm4x8(from.color), unpackUnorm4x8(from.dark));
    if (changes && cursor.t > 0.0) {
        SlotColors to = RECORD(SlotColors, at + 1);
        colors += (mat2x4(unpackUnorm4x8(to.color), unpackUnorm4x8(to.dark)) - colors) * cursor.t;
    }
    return colors;
}

#endif
