// Draws a glyph whose red, green and blue are distances to its outline, which lies where their median is a half.
// Parameter: how many texels lie between 0 and 1.
vec4 material(Fragment f) {
    vec3 field = image(f.uv).rgb;
    float inside = clamp(field.b, min(field.r, field.g), max(field.r, field.g)) - 0.5;
    float texels_per_pixel = 0.5 * (length(f.gradient[0] * f.size) + length(f.gradient[1] * f.size));
    return f.tint * clamp(inside * max(param(0).x / texels_per_pixel, 1.0) + 0.5, 0.0, 1.0);
}
