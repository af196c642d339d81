// What the threads of a workgroup do together. Nothing here uses subgroup operations, so results cannot depend on
// subgroup width or lane order. Every thread of the workgroup must reach a call that has a barrier.
#ifndef WORKGROUP_GLSL
#define WORKGROUP_GLSL
#include "common/abi.glsl"

layout(local_size_x = WORKGROUP) in;

uint workgroup_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
}

uint div_ceil(uint n, uint by) {
    return (n + by - 1) / by;
}

// The arguments of an indirect dispatch of at least this many workgroups.
DispatchCommand dispatch_of(uint workgroups) {
    uint rows = max(div_ceil(workgroups, DISPATCH_ROW), 1);
    return DispatchCommand(div_ceil(workgroups, rows), rows, 1);
}

// Makes room for `count` more items in a list of no particular order, and returns the index of the first. The list's
// dispatch gets this many threads for each item.
uint append(Mut_Length list, uint count, uint threads) {
    uint first = atomicAdd(list.at[0].len, count), workgroups = div_ceil(first + count, WORKGROUP / threads);
    if (workgroups != div_ceil(first, WORKGROUP / threads)) {
        DispatchCommand dispatch = dispatch_of(workgroups);
        atomicMax(list.at[0].each.x, dispatch.x);
        atomicMax(list.at[0].each.y, dispatch.y);
        atomicMax(list.at[0].each.z, dispatch.z);
    }
    return first;
}

// How many bits of the word are set below the given one.
uint bits_below(uint word, uint bit) {
    return bitCount(word & ((1u << bit) - 1));
}

shared uint mask_words[WORKGROUP / 32];

// Writes one bit for each thread, at the thread's index, into a mask of `bits` bits.
void write_mask(Mut_uint mask, uint bits, bool set) {
    uint t = gl_LocalInvocationIndex;
    if (t < WORKGROUP / 32) mask_words[t] = 0;
    barrier();
    if (set) atomicOr(mask_words[t / 32], 1u << (t % 32));
    barrier();
    uint word = workgroup_index() * (WORKGROUP / 32) + t;
    if (t < WORKGROUP / 32 && word < div_ceil(bits, 32)) mask.at[word] = mask_words[t];
}

#endif
