// Flattens layers as a tile meets them, in registers. Inside a layer, a thread sets its pixels' stacks aside and paints
// on empty ones. On leaving, it puts the result behind those, or keeps the alpha if the layer is a mask.
#ifndef TILES_LAYERS_GLSL
#define TILES_LAYERS_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "materials/first.glsl"
#include "common/layers.glsl"
#include "layers/planes.glsl"
#include "tiles/stack.glsl"

// The layer that the thread is in, and the stacks that it has set aside for that.
uint open_layer = NO_LAYER;
Stack set_aside[4];
// The last mask that the thread has left, and its alpha at each pixel. A mask that it never entered is clear.
uint last_mask = NO_LAYER;
vec4 mask_alphas = vec4(0.0);

bool is_in_layer() {
    return LAYERS && open_layer != NO_LAYER;
}

// What a layer is multiplied by at each pixel.
vec4 weights_of(LayerRecord layer) {
    if (layer.mask == NO_LAYER) return vec4(layer.opacity);
    vec4 alphas = layer.mask == last_mask ? mask_alphas : vec4(0.0);
    return layer.opacity * ((layer.flags & LAYER_INVERTED) != 0 ? 1.0 - alphas : alphas);
}

void leave_layer(inout Stack stacks[4]) {
    LayerRecord layer = layer_of(open_layer);
    vec4 weights = weights_of(layer);
    bool masks = (layer.flags & LAYER_IS_MASK) != 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        vec4 color = stacks[i].add;
        if (CEILINGS) color.rgb = min(color.rgb, stacks[i].ceiling);
        color *= weights[i];
        stacks[i] = set_aside[i];
        if (masks) mask_alphas[i] = min(color.a, 1.0);
        else put_behind(stacks[i], Paint(color, vec4(max(1.0 - color.a, 0.0))));
    }
    if (masks) last_mask = open_layer;
}

// Goes on to the layer of this number, or to none.
void enter_layer(inout Stack stacks[4], uint number) {
    if (number == open_layer) return;
    if (open_layer != NO_LAYER) leave_layer(stacks);
    open_layer = number;
    if (number == NO_LAYER) return;
    vec4 weights = weights_of(layer_of(number));
    [[unroll]] for (uint i = 0; i < 4; i++) {
        set_aside[i] = stacks[i];
        stacks[i] = empty_stack(is_open(stacks[i]) && weights[i] > 0.0);
    }
}

// Whether anything behind the open layer can still show at one of the thread's pixels.
bool is_open_behind_layer() {
    return is_in_layer()
        && (is_open(set_aside[0]) || is_open(set_aside[1]) || is_open(set_aside[2]) || is_open(set_aside[3]));
}

// The planes of `args.stacks` that one stack takes. The set-aside stack follows, and then the layer and the mask.
const uint STACK_PLANES = MODULATES ? 3 : 2;

// Keeps what `save` does not of the thread's pixel `i`.
void save_layer(uint pixel, uint i) {
    if (is_in_layer()) save(pixel + STACK_PLANES * args.plane, set_aside[i]);
    args.stacks.at[pixel + 2 * STACK_PLANES * args.plane] = vec4(open_layer, last_mask, mask_alphas[i], 0.0);
}

void restore_layer(uint pixel, uint i) {
    vec4 saved = args.stacks.at[pixel + 2 * STACK_PLANES * args.plane];
    open_layer = uint(saved.x);
    last_mask = uint(saved.y);
    mask_alphas[i] = saved.z;
    if (is_in_layer()) set_aside[i] = restore(pixel + STACK_PLANES * args.plane);
}

// Writes a run's stack to the planes, at this index of the region, and tells the tile which of them to draw.
void finish_run(uint at, Stack stack, uint tile) {
    // A closed pixel hides all that is behind it, since occlusion may have dropped some of that.
    vec4 keep = is_open(stack) ? keep_of(stack) : vec4(0.0);
    vec3 color = stack.add.rgb;
    Mut_uvec2 planes = Mut_uvec2(args.pixels);
    if (CEILINGS) {
        // The target clamps at white by itself, and a smaller excess than this is rounding.
        const float LEAST_EXCESS = 1.0 / 16384.0;
        vec3 excess = min(color + keep.rgb - stack.ceiling, keep.rgb) * vec3(lessThan(stack.ceiling, vec3(1.0)));
        excess *= vec3(greaterThan(excess, vec3(LEAST_EXCESS)));
        color = min(color, stack.ceiling) - excess;
        planes.at[PLANE_LIFT * args.plane + at] = pack_halves(vec4(excess / max(keep.rgb, LEAST_EXCESS), 0.0));
        if (excess != vec3(0.0)) args.tiles.at[tile].lifted = 1;
    }
    planes.at[PLANE_COLOR * args.plane + at] = pack_halves(vec4(color, 1.0 - keep.a));
    if (MODULATES) planes.at[PLANE_HIDES * args.plane + at] = pack_halves(1.0 - keep);
    if (color != vec3(0.0) || keep != vec4(1.0)) args.tiles.at[tile].painted = 1;
}

#endif
