vec4 material(Fragment f) {
    return vec4(mix(map(0, f.uv * param(0).x).rgb, param(2).rgb, param(1).x), param(1).y);
}
