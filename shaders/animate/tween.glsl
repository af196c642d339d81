// What the shaders that animate slots share: which slot a thread has, and how far a tween has got.
#ifndef ANIMATE_TWEEN_GLSL
#define ANIMATE_TWEEN_GLSL
#include "animate/motion.glsl"
#include "common/group_ranges.glsl"
#include "common/workgroup.glsl"

// Finds this thread's group and slot, which may lie past the group's end. It returns false if the thread has none.
bool find_slot(out uint group, out uint slot) {
    uint index = thread_index();
    if (args.listed != 0) {
        if (index >= args.candidate_count.at[0] || (args.candidates.at[index] & CANDIDATE_ANIMATE) == 0) return false;
        index = args.candidates.at[index] & ~CANDIDATE_ANIMATE;
    }
    bool is_node = args.range_count == 0;
    GroupRange range = is_node ? GroupRange(0, args.nodes, 0, 0) : range_of(args.ranges, args.range_count, index);
    group = range.group;
    slot = index - range.first;
    return true;
}

// Finds how far a tween is from its start to its goal. It returns false if the field has its own value.
bool tween_progress(TweenRecord tween, out float t) {
    t = 0.0;
    if (tween.timing.period == 0) return false;
    Phase phase = phase_of(tween.timing, args.clock);
    if (phase.ended) return false;
    bool back = (tween.flags & TWEEN_YOYO) != 0 && (phase.leg & 1) != 0;
    t = eased(tween.ease, float(back ? tween.timing.period - phase.within : phase.within) / float(tween.timing.period));
    return true;
}

#endif
