// What a figure's streams say, and the bounds that follow from that.
#ifndef SKELETONS_STATE_GLSL
#define SKELETONS_STATE_GLSL
#include "common/args.glsl"
#include "common/ticks.glsl"

// A shader that has no pass defines SKELETONS, the table of words, and FIGURE_CLOCK itself.
#ifndef SKELETONS
#include "common/pass.glsl"
#define SKELETONS pass.skeletons
#define FIGURE_CLOCK pass.clock
#endif

// The record of this type that has this index in the skeletons' table.
#define RECORD(Type, index) Ref_##Type(SKELETONS).at[index]

// A figure's streams, without what they hold for other skeletons than its own.
struct FigureState {
    PlayRecord play;
    float faded_share; // of the clips that it fades from
    OverrideList overrides;
};

// `skin` is as in MeshRecord.
FigureState figure_state(GroupRecord group, uint slot, uint skin) {
    uint skeleton = RECORD(SkinClip, skin).skeleton;
    FigureState state = FigureState(PlayRecord(Timing(uvec2(0), 0, 0), 0, 0), 0.0, OverrideList(0, 0, 0, 0.0));
    if ((group.streams & HAS_FIGURE_OVERRIDES) != 0 && group.figure_overrides.at[slot].skeleton == skeleton) {
        state.overrides = group.figure_overrides.at[slot];
    }
    if ((group.streams & HAS_FIGURE_PLAYS) == 0 || group.figure_plays.at[slot].generation != skeleton) return state;
    state.play = group.figure_plays.at[slot];
    if ((group.streams & HAS_FIGURE_FADES) != 0) {
        Timing timing = group.figure_fades.at[slot].timing;
        uvec2 ticks;
        ticks_since(FIGURE_CLOCK, timing.start, ticks);
        // The share decides which parts show, so all kernels must find the same.
        precise float share = 1.0 - float(ticks.x) / float(max(timing.period, 1));
        if (ticks.y == 0 && ticks.x < timing.period) state.faded_share = share;
    }
    return state;
}

// Left, top, right and bottom of all that a figure shows now.
vec4 figure_bounds(GroupRecord group, uint slot, uint skin) {
    FigureState state = figure_state(group, slot, skin);
    const vec4 SQUARE = vec4(-1.0, -1.0, 1.0, 1.0);
    if (state.overrides.count != 0) return SQUARE * state.overrides.reach;
    if (state.faded_share > 0.0) return SQUARE * group.figure_fades.at[slot].reach;
    return RECORD(SkinClip, skin + state.play.clip).bounds;
}

// The farthest that a corner of those bounds gets from a figure at any time, because of its fade or its overrides.
float figure_reach(GroupRecord group, uint slot) {
    float reach = (group.streams & HAS_FIGURE_FADES) != 0 ? group.figure_fades.at[slot].reach : 0.0;
    if ((group.streams & HAS_FIGURE_OVERRIDES) != 0) reach = max(reach, group.figure_overrides.at[slot].reach);
    return reach * sqrt(2.0);
}

#endif
