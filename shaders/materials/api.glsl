// All that a material sees of throng. docs/materials.md describes it.
#ifndef MATERIALS_API_GLSL
#define MATERIALS_API_GLSL

struct Fragment {
    vec4 color;
    vec4 tint;
    vec2 uv;
    mat2 gradient;
    vec2 size;
    vec2 pixel;
    vec3 position;
    mat3 frame;
    vec4 data;
    float time;
    bool nearest;
    bool selected;
};

vec4 image(vec2 uv);
vec4 texel(ivec2 at);
vec4 map(int slot, vec2 uv);
vec4 map(int slot, vec2 uv, mat2 gradient);
vec2 map_size(int slot);
vec4 param(int index);
int param_count();
float cycle(float seconds);
vec4 to_linear(vec4 color);
vec4 to_srgb(vec4 color);
vec4 premultiplied(vec4 straight);

#endif
