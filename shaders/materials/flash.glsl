// Lays a colour over the sprite. Data: its red, green and blue, and how strongly.
vec4 material(Fragment f) {
    return vec4(mix(f.color.rgb, f.data.rgb * f.color.a, clamp(f.data.a, 0.0, 1.0)), f.color.a);
}
