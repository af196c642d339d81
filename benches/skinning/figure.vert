#version 460
// Vertices that the CPU has skinned, in the world.

layout(push_constant) uniform Push {
    mat2 clip_from_world;
    vec2 offset;
};

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 own_uv;
layout(location = 2) in vec4 own_light;
layout(location = 3) in vec4 own_dark;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 light;
layout(location = 2) flat out vec3 dark;

void main() {
    gl_Position = vec4(clip_from_world * position + offset, 0.0, 1.0);
    uv = own_uv;
    light = own_light;
    dark = own_dark.rgb;
}
