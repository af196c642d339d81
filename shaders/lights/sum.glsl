// Sums the lights of one tile of the light map, in the list's order. A patch with more lights than a lap has room for saves
// its sums to the bit, and asks for another. The shader tells how many pixels a thread has by defining PIXELS.
#ifndef LIGHTS_SUM_GLSL
#define LIGHTS_SUM_GLSL
#include "lights/bins.glsl"
#include "lights/shine.glsl"
#include "shadows/shadow.glsl"

// A thread has a column of pixels, and eight threads side by side have a *patch* of the tile, which lies in one cell.
layout(local_size_x = TILE_SIDE * TILE_SIDE / PIXELS) in;
const uvec2 PATCH = uvec2(LIGHT_CELL_WIDTH, PIXELS);

const bool DIRECTIONS = (FEATURES & SUM_DIRECTIONS) != 0;
const uint FINISHED = ~0u;
// Well within a half float.
const float MOST_LIGHT = 30000.0;
// Where the pixels above the horizon are taken to lie. No light reaches that far.
const vec2 NOWHERE = vec2(1e9);

#define EACH_PIXEL [[unroll]] for (uint i = 0; i < PIXELS; i++)

// The share of the visible light of this index that each of a thread's points sees.
void find_shadows(uint index, vec2 center, vec2 grounds[PIXELS], out float shares[PIXELS]) {
    Fan fan = shadows.fans.at[index];
    Polar points[PIXELS];
    uint soft = 0;
    EACH_PIXEL {
        points[i] = polar_of(fan, (grounds[i] - center) * shadows.per_unit);
        shares[i] = fan.count != 0 && points[i].distance < fan.reach ? plain_share(fan, points[i]) : 1.0;
        soft |= uint(shares[i] < 0.0) << i;
    }
    // The arrays are indexed only by constants, which keeps them in registers.
    [[dont_unroll]] for (; soft != 0; soft &= soft - 1) {
        uint bit = soft & -soft;
        Polar point = points[0];
        [[unroll]] for (uint i = 1; i < PIXELS; i++) point = bit == 1u << i ? points[i] : point;
        float share = soft_share(fan, point);
        EACH_PIXEL shares[i] = bit == 1u << i ? share : shares[i];
    }
}

uvec2 tile = gl_WorkGroupID.xy;
uint patch_index = gl_LocalInvocationIndex / PATCH.x;
uvec2 top = tile * TILE_SIDE + uvec2(gl_LocalInvocationIndex % TILE_SIDE, gl_LocalInvocationIndex / TILE_SIDE * PIXELS);
vec2 grounds[PIXELS];
vec3 colors[PIXELS];
vec4 directions[PIXELS];

// The planes have whole tiles, so every thread may write all its pixels.
uint index_of(uint i, uint plane) {
    return ((plane * args.tiles.y) * TILE_SIDE + top.y + i) * args.tiles.x * TILE_SIDE + top.x;
}

void begin() {
    EACH_PIXEL {
        vec2 ground;
        grounds[i] = find_ground(vec2(top + uvec2(0, i)) + 0.5, ground) ? clamp(ground, -NOWHERE, NOWHERE) : NOWHERE;
        colors[i] = vec3(0.0);
        directions[i] = vec4(0.0);
    }
    if (args.lap == 0) return;
    EACH_PIXEL {
        colors[i] = args.sums.at[index_of(i, 0)].rgb;
        if (DIRECTIONS) directions[i] = args.sums.at[index_of(i, 1)];
    }
}

void shine(PlacedLight light, uint index) {
    float shares[PIXELS];
    EACH_PIXEL shares[i] = 1.0;
    if (LIGHT_SHADOWS && (light.flags & STATE_LIGHT_SHADOWS) != 0) find_shadows(index, light.center, grounds, shares);
    EACH_PIXEL {
        vec4 color = light_at(light, grounds[i]) * shares[i];
        colors[i] += color.rgb;
        vec3 toward = vec3(light.center - grounds[i], light.height);
        if (DIRECTIONS) directions[i] += vec4(toward * inversesqrt(max(dot(toward, toward), 1e-20)), 1.0) * color.a;
    }
}

// Adds a light to this thread's pixels, and returns how many plain lights it counts as.
uint add_light(uint index) {
    uint flags = args.lights.at[index].flags;
    // Most lights are plain points. They get a copy of the code from which the compiler can drop all the rest.
    if ((flags & STATES_OF_LIGHT) == STATE_LIGHT) {
        PlacedLight point = args.lights.at[index];
        point.flags = STATE_LIGHT;
        shine(point, index);
    } else {
        shine(args.lights.at[index], index);
    }
    // The host plans the laps by the same weights, and counts no shadows in a pass without blockers.
    return (flags & (STATE_LIGHT_IMAGE | (LIGHT_SHADOWS ? STATE_LIGHT_SHADOWS : 0))) != 0 ? COSTLY_LIGHT : 1;
}

// Adds the patch's lights from this one on, until the lap is full. Returns the next light, or FINISHED.
uint add_lights(uint first) {
    uvec2 cell = top / CELL;
    uint spent = 0;
    for (uint page = first / PAGE_LIGHTS * PAGE_LIGHTS; page < light_count; page += PAGE_LIGHTS) {
        uint summary = args.bins.at[summary_word(page, tile)];
        if (page < first) summary &= ~0u << first / 32 % 32;
        for (; summary != 0; summary &= summary - 1) {
            uint base = page + findLSB(summary) * 32;
            if (spent >= args.lap_lights) return base;
            uint word = args.bins.at[column_word(base, cell.x)] & args.bins.at[row_word(base, cell.y)];
            // Passing over the lights of other patches takes a turn too.
            spent += uint(word == 0);
            for (; word != 0; word &= word - 1) spent += add_light(base + findLSB(word));
        }
    }
    return FINISHED;
}

uvec2 to_halves(vec4 sum) {
    sum = clamp(sum, -MOST_LIGHT, MOST_LIGHT);
    return uvec2(packHalf2x16(sum.xy), packHalf2x16(sum.zw));
}

void main() {
    if (LIGHT_SHADOWS) load_shadows();
    // A lap reads one of a patch's two cursors and writes the other, so its threads need not wait for each other.
    uint cursors = ((tile.y * args.tiles.x + tile.x) * LIGHT_PATCHES + patch_index) * 2;
    uint next = args.lap == 0 ? 0 : args.cursors.at[cursors + args.lap % 2];
    if (next != FINISHED) {
        begin();
        next = add_lights(next);
        if (next == FINISHED) {
            EACH_PIXEL {
                args.pixels.at[index_of(i, 0)] = to_halves(vec4(colors[i], 0.0));
                if (DIRECTIONS) args.pixels.at[index_of(i, 1)] = to_halves(directions[i]);
            }
        } else {
            EACH_PIXEL {
                args.sums.at[index_of(i, 0)] = vec4(colors[i], 0.0);
                if (DIRECTIONS) args.sums.at[index_of(i, 1)] = directions[i];
            }
        }
    }
    if (gl_LocalInvocationIndex % PATCH.x != 0) return;
    args.cursors.at[cursors + (args.lap + 1) % 2] = next;
    if (next != FINISHED) args.next_lap.at[0] = DispatchCommand(args.tiles.x, args.tiles.y, 1);
}

#endif
