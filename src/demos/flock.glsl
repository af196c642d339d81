// Birds that steer by the crowd in the cells around them. Parameters: the sky's size, and the cells across and down.
// Each cell has three sums: its birds, and their headings' x and y.
ivec2 cells() {
    return ivec2(param(0).zw);
}

int cell_at(vec2 position) {
    ivec2 cell = ivec2(fract(position / param(0).xy) * vec2(cells())) % cells();
    return (cell.y * cells().x + cell.x) * 3;
}

void update(inout Agent bird) {
    vec2 heading = vec2(cos(bird.rotation), sin(bird.rotation)), side = param(0).xy / vec2(cells());
    // One look to each side, at a random reach, stands for the whole neighbourhood.
    vec2 aside = vec2(-heading.y, heading.x);
    vec2 ahead = bird.position + heading * side * 2.0 * random(0), reach = aside * side * (0.5 + 2.0 * random(1));
    int here = cell_at(ahead), right = cell_at(ahead + reach), left = cell_at(ahead - reach);
    float crowd = float(sum(here)), usual = float(agent_count()) / float(cells().x * cells().y);

    float align = dot(vec2(sum(here + 1), sum(here + 2)) / (64.0 * crowd + 1.0), aside);
    float gather =
        float(sum(right) - sum(left)) / (float(sum(right) + sum(left)) + 1.0) * (crowd < usual * 5.0 ? 1.0 : -0.6);
    vec2 at = bird.position / param(0).xy * 6.2831853;
    float seconds = float(step_number() % 216000) * step_seconds();
    vec2 wind = vec2(sin(at.y * 2.0 + seconds * 0.21) + 0.5 * cos(at.x + at.y * 3.0), cos(at.x * 3.0 - seconds * 0.17));
    bird.rotation = mod(bird.rotation
        + (align * 3.0 + gather * 5.0 + dot(wind, aside) * 1.3 + random(2) - 0.5) * step_seconds(), 6.2831853);
    bird.position = mod(bird.position + heading * param(0).y * 0.13 * step_seconds(), param(0).xy);
    bird.tint = vec4(0.6 + 0.4 * cos(bird.rotation + vec3(0.0, 1.1, 2.4)), 0.55);

    int own = cell_at(bird.position);
    add_to_sum(own, 1);
    add_to_sum(own + 1, int(heading.x * 64.0));
    add_to_sum(own + 2, int(heading.y * 64.0));
}
