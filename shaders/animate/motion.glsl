// What the two animation shaders share: curves, clips and rigs.
#ifndef ANIMATE_MOTION_GLSL
#define ANIMATE_MOTION_GLSL
#include "animate/clips.glsl"
#include "common/args.glsl"
#include "common/bones.glsl"

float eased(uint ease, float t) {
    if (ease == 0) return t;
    float at = clamp(t, 0.0, 1.0) * float(CURVE_STEPS);
    uint step = min(uint(at), CURVE_STEPS - 1), entry = ease * (CURVE_STEPS + 1) + step;
    return mix(args.curves.at[entry], args.curves.at[entry + 1], at - float(step));
}

// Mixes two straight-alpha colours as if they were premultiplied, so that a transparent end lends the mix no hue.
// `t` may overshoot. `Color::mix` is the CPU's side of this.
vec4 mix_colors(vec4 from, vec4 to, float t) {
    float alpha = from.a + (to.a - from.a) * t;
    if (alpha <= 0.0) return vec4(from.a > to.a ? from.rgb : to.rgb, 0.0);
    return clamp(vec4(from.rgb + (to.rgb - from.rgb) * (t * to.a / alpha), alpha), 0.0, 1.0);
}

// A sprite's animated values in this frame.
struct Live {
    vec2 position;
    vec4 pose;
    uint image;
    vec4 tint;
    uint state;
};

// The image that a flipbook shows at one of its ticks.
uint frame_at(ClipRecord clip, uint tick) {
    uint frame = 0;
    for (uint left = clip.count; left > 1; left -= left / 2) {
        if (args.frames.at[clip.first + frame + left / 2].y <= tick) frame += left / 2;
    }
    return args.frames.at[clip.first + frame].x;
}

// A looping clip runs from its last key on to its first.
Transform bone_at(BoneRecord bone, ClipRecord clip, uint tick) {
    uint passed = 0;
    for (uint step = 1u << findMSB(bone.key_count); step > 0; step /= 2) {
        if (passed + step <= bone.key_count && args.keys.at[bone.first_key + passed + step - 1].tick <= tick)
            passed += step;
    }
    uint last = bone.key_count - 1;
    bool before = passed == 0, after = passed > last, loops = clip.legs == 0;
    KeyRecord from = args.keys.at[bone.first_key + (before ? (loops ? last : 0) : passed - 1)];
    KeyRecord to = args.keys.at[bone.first_key + (after ? (loops ? 0 : last) : passed)];
    uint wrap = before || after ? clip.period : 0;
    float t = eased(to.ease, float(tick + (before ? wrap : 0) - from.tick) / float(max(to.tick + wrap - from.tick, 1)));
    return transform_of(mix(from.position, to.position, t), mix(from.scale, to.scale, t),
        mix(from.rotation, to.rotation, t));
}

// Where a link holds on to its node: at the node itself, or at a bone of the rig that the node plays.
Transform socket_of(SourceRecord nodes, uvec2 link) {
    Transform socket = Transform(mat2(1.0), vec2(0.0));
    uint bone = link.y & LINK_BONE;
    if (bone == 0 || (nodes.streams & HAS_PLAYS) == 0) return socket;
    PlayRecord play = nodes.plays.at[link.x - 1];
    if (!is_playing(play)) return socket;
    ClipRecord clip = args.clips.at[play.clip];
    uint tick = clip_tick(play.timing, clip.period, args.clock);
    while (bone != 0 && bone <= clip.count) {
        BoneRecord record = args.bones.at[clip.first + bone - 1];
        socket = inside(bone_at(record, clip, tick), socket);
        bone = record.parent;
    }
    return socket;
}

#endif
