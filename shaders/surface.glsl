// What the vertex and fragment shaders agree on. A scene pays for none of these that it does not use, because each
// value passed between the two costs fill rate.
#include "abi.glsl"

// Sprites read different textures.
layout(constant_id = 0) const bool MANY_TEXTURES = true;
// Some sprites show part of a texture, and must not read beyond it.
layout(constant_id = 1) const bool PARTS = true;
// Some sprites are filtered by nearest texel.
layout(constant_id = 2) const bool NEAREST = true;
// Occlusion may cut quads down. A fragment's texel then comes from its pixel position rather than by interpolation,
// so that it is the same to the bit whatever triangle it is drawn with.
layout(constant_id = 3) const bool TRIMMABLE = true;

const uint SURFACE_OPAQUE = 1u << 31;

layout(location = 0) VARYING vec2 corner_uv;
layout(location = 1) flat VARYING vec4 tint;       // premultiplied
layout(location = 2) flat VARYING uint surface;    // `ImageRecord::texture`, and SURFACE_OPAQUE
layout(location = 3) flat VARYING vec4 limits;     // the outermost texel centres that the sprite may read
layout(location = 4) flat VARYING vec2 texture_size;
layout(location = 5) flat VARYING vec4 uv_per_pixel;
layout(location = 6) flat VARYING vec2 uv_at_zero;
