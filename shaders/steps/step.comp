#version 460
// Takes a user's step for each sprite of a batch, and writes the fields that it owns into the batch's streams. Its own
// copy is the truth, so whatever else is written to those streams is undone before anything reads them.
#define ARGS StepArgs
#include "steps/first.glsl"
#include "common/args.glsl"
#include "common/random.glsl"
#include "common/workgroup.glsl"

bvec4 owned_pose() {
    return notEqual(args.owns & uvec4(OWNS_SCALE, OWNS_SCALE, OWNS_ROTATION, OWNS_HEIGHT), uvec4(0));
}

// The last step's record, with the fields that it does not own as they are now.
AgentRecord record_of(uint index) {
    AgentRecord record = args.before.at[index];
    if ((args.owns & OWNS_POSITION) == 0) record.position = args.positions.at[index];
    if ((args.owns & OWNS_TINT) == 0) record.tint = args.tints.at[index];
    for (int part = 0; part < 4; part++) {
        if (!owned_pose()[part]) record.pose[part] = args.poses.at[index][part];
    }
    return record;
}

int agent_index() { return int(args.first_agent + thread_index()); }
int agent_count() { return int(args.count); }
int step_number() { return int(args.number); }
float step_seconds() { return args.seconds; }
float random(int field) { return random_of(args.number, agent_index(), field); }
int param_count() { return int(args.param_count); }
vec4 param(int index) { return uint(index) < args.param_count ? args.params.at[index] : vec4(0.0); }
int sum(int index) { return uint(index) < args.sum_count ? int(args.sums_before.at[index]) : 0; }

void add_to_sum(int index, int amount) {
    if (uint(index) < args.sum_count) atomicAdd(args.sums.at[index], uint(amount));
}

Agent agent(int index) {
    AgentRecord record = record_of(clamp(index, 0, agent_count() - 1));
    return Agent(record.position, record.pose.xy, record.pose.z, record.pose.w, unpackUnorm4x8(record.tint),
        vec4[](record.first, record.second));
}

void main() {
    uint index = agent_index();
    if (index >= args.end_agent) return;
    AgentRecord record = record_of(index);
    if (args.seconds > 0.0) {
        Agent self = agent(agent_index());
        run_step(self);
        if ((args.owns & OWNS_POSITION) != 0) record.position = self.position;
        if ((args.owns & OWNS_TINT) != 0) record.tint = packUnorm4x8(self.tint);
        record.pose = mix(record.pose, vec4(self.scale, self.rotation, self.height), owned_pose());
        record.first = self.state[0];
        record.second = self.state[1];
        args.after.at[index] = record;
    }
    if ((args.owns & OWNS_POSITION) != 0) args.positions.at[index] = record.position;
    if ((args.owns & OWNS_TINT) != 0) args.tints.at[index] = record.tint;
    for (int part = 0; part < 4; part++) {
        if (owned_pose()[part]) args.poses.at[index][part] = record.pose[part];
    }
}
