// All that a compute step sees of throng. docs/animation.md describes it.
#ifndef STEPS_API_GLSL
#define STEPS_API_GLSL

struct Agent {
    vec2 position;
    vec2 scale;
    float rotation;
    float height;
    vec4 tint;
    vec4 state[2];
};

int agent_index();
int agent_count();
Agent agent(int index);
int step_number();
float step_seconds();
float random(int field);
vec4 param(int index);
int param_count();
int sum(int index);
void add_to_sum(int index, int amount);

#endif
