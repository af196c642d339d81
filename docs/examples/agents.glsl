// Slime mould: each agent turns to where most others were a step ago, unless it is crowded there. The first parameter is
// the world's size, and the cells across and down in which the agents count themselves.
int cell_at(vec2 position) {
    ivec2 cells = ivec2(param(0).zw), cell = ivec2(fract(position / param(0).xy) * vec2(cells)) % cells;
    return cell.y * cells.x + cell.x;
}

// How many times the usual number of agents lie ahead, at this angle.
float crowd(Agent agent, float angle) {
    vec2 ahead = agent.position + vec2(cos(agent.rotation + angle), sin(agent.rotation + angle)) * param(0).y * 0.035;
    return float(sum(cell_at(ahead))) * param(0).z * param(0).w / float(agent_count());
}

void update(inout Agent agent) {
    vec3 seen = vec3(crowd(agent, -0.5), crowd(agent, 0.0), crowd(agent, 0.5));
    vec3 liked = min(seen, 24.0 - seen);
    float turn = liked.y >= max(liked.x, liked.z) ? 0.0 : sign(liked.z - liked.x);
    agent.rotation = mod(agent.rotation + turn * 0.4 + (random(0) - 0.5) * 0.3, 6.2831853);
    vec2 stride = vec2(cos(agent.rotation), sin(agent.rotation)) * param(0).y * 0.004;
    agent.position = mod(agent.position + stride, param(0).xy);
    agent.tint = vec4(mix(vec3(0.1, 0.45, 1.0), vec3(1.0, 0.45, 0.12), min(seen.y / 8.0, 1.0)), param(1).x);
    add_to_sum(cell_at(agent.position), 1);
}
