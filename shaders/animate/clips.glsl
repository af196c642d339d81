// Whether a clip is still in the clip table, for shaders whose push constants have `clips`.
#ifndef ANIMATE_CLIPS_GLSL
#define ANIMATE_CLIPS_GLSL
#include "common/args.glsl"

// Whether something was set playing, and its clip has not been removed since.
bool is_playing(PlayRecord play) {
    return play.timing.period != 0 && args.clips.at[play.clip].generation == play.generation;
}

// Whether an emitter was given a flipbook, and that has not been removed since.
bool has_flipbook(EmitterRecord emitter) {
    return emitter.clip != 0 && args.clips.at[emitter.clip - 1].generation == emitter.generation;
}

#endif
