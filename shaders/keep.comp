#version 460
// Sets one bit for each place whose sprite a frozen camera would draw.
#include "workgroup.glsl"

layout(push_constant) uniform Push { KeepArgs args; };

void main() {
    uint index = thread_index();
    if (index >= args.visible.at[0].len) return;
    if (args.occluded != 0 && (args.showing.at[index / 32] >> index % 32 & 1) == 0) return;
    uint place = args.places.at[index];
    atomicOr(args.kept.at[place / 32], 1u << place % 32);
}
