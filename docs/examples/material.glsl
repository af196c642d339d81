// Shades a disc as a gas giant that spins.
// Params: the direction of the sun; the colour of the atmosphere.
// Data: the colour of the bands, and a seed. The tint is the colour between them.
const float TAU = 6.2831853;

vec4 material(Fragment f) {
    vec2 across = f.uv * 2.0 - 1.0;
    vec3 normal = vec3(across, sqrt(max(1.0 - dot(across, across), 0.0)));

    // Whole multiples of the longitude leave no seam, and no jump when the cycle starts again.
    float longitude = atan(normal.x, normal.z + 1e-6) + cycle(20.0) * TAU;
    float latitude = normal.y, seed = f.data.w;
    for (float octave = 2.0; octave < 40.0; octave *= 2.0) {
        latitude += sin(longitude * octave + latitude * octave * 2.5 + seed * octave) * 0.11 / octave;
    }
    float bands = sin(latitude * 9.0 + seed) * 0.3 + sin(latitude * 23.0 + seed * 3.0) * 0.2 + 0.5;
    vec3 clouds = mix(f.tint.rgb, f.data.rgb, smoothstep(0.15, 0.85, bands));

    // The sprite's frame turns the normal, so the sun stays put however the planet is tilted.
    float sun = dot(f.frame * (normal * vec3(1.0, -1.0, 1.0)), normalize(param(0).xyz));
    vec3 haze = param(1).rgb * pow(1.0 - normal.z, 2.5) * smoothstep(-0.9, 0.6, sun);
    return vec4(clouds * (0.05 + smoothstep(-0.25, 1.0, sun)) + haze, 1.0) * f.color.a;
}
