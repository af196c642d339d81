#version 460

layout(set = 0, binding = 0) uniform sampler linear;
layout(set = 0, binding = 1) uniform texture2D sheet;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;

layout(location = 0) out vec4 color;

void main() {
    color = textureLod(sampler2D(sheet, linear), uv, 0.0) * tint;
}
