#version 460
// One instance a sprite, as a strip of four vertices.

layout(push_constant) uniform Push {
    mat2 clip_from_world;
    vec2 offset;
};

layout(location = 0) in vec4 position_size;
layout(location = 1) in float rotation;
layout(location = 2) in vec4 straight_tint;
layout(location = 3) in uvec4 rect;

layout(constant_id = 0) const float WIDTH = 1.0;
layout(constant_id = 1) const float HEIGHT = 1.0;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 tint;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 local = (corner - 0.5) * position_size.zw;
    float c = cos(rotation), s = sin(rotation);
    vec2 world = position_size.xy + vec2(c * local.x - s * local.y, s * local.x + c * local.y);
    gl_Position = vec4(clip_from_world * world + offset, 0.0, 1.0);
    uv = (vec2(rect.xy) + corner * vec2(rect.zw)) / vec2(WIDTH, HEIGHT);
    tint = vec4(straight_tint.rgb * straight_tint.a, straight_tint.a);
}
