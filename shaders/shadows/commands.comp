#version 460
// Writes the command that draws the blockers into each level of the mask. It is empty if a finer level has them all.
#define ARGS ShadowArgs
#include "common/workgroup.glsl"
#include "shadows/demand.glsl"

void main() {
    load_shadows();
    uint level = thread_index();
    if (level >= MASK_LEVELS) return;
    vec4 rect = needed_rect(), finer = shadows.levels.at[max(level, 1) - 1].rect;
    bool is_needed = level == 0 || any(lessThan(vec4(rect.xy, finer.zw), vec4(finer.xy, rect.zw)));
    args.commands.at[level] = uvec4(is_needed ? args.quad_count.at[0] * 6 : 0, 1, 0, 0);
}
