#version 460

layout(set = 0, binding = 0) uniform sampler linear;
layout(set = 0, binding = 1) uniform texture2D sheet;

layout(constant_id = 0) const bool MIPS = false;
layout(constant_id = 1) const bool DARK_COLORS = false;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 light;
layout(location = 2) flat in vec3 dark;

layout(location = 0) out vec4 color;

void main() {
    vec4 texel = MIPS ? texture(sampler2D(sheet, linear), uv) : textureLod(sampler2D(sheet, linear), uv, 0.0);
    color = texel * light;
    if (DARK_COLORS) color.rgb += (texel.a - texel.rgb) * dark;
}
