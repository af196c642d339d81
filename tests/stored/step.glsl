void update(inout Agent a) {
    add_to_sum(0, 1);
    a.position += param(0).xy * step_seconds() * float(int(agent_index()) * sum(0)) / 3.0;
}
