// Normal maps, for the scene's lights and for the material `lit`.
#ifndef SHADING_NORMAL_GLSL
#define SHADING_NORMAL_GLSL

// The directions of an image's right, its top, and its front, which is the side that the camera sees. `across` and
// `down` are its axes in the world, and `side` is negative if it is seen from behind.
mat3 frame_from(vec3 across, vec3 down, float side) {
    vec3 right = normalize(across), up = -normalize(down), front = normalize(cross(up, right));
    return mat3(right, up, side < 0.0 ? -front : front);
}

// The direction in the world that a premultiplied sample of a normal map stands for. A clear one is flat.
vec3 normal_from(vec4 bump, mat3 frame) {
    // The third part follows from the first two, so two-channel maps work too.
    vec2 tilt = bump.a > 0.0 ? (bump.rg / bump.a * 255.0 - 128.0) / 127.0 : vec2(0.0);
    return normalize(frame * vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0))));
}

#endif
