// A prefix sum over a workgroup, all of whose threads must call it.
#ifndef SCAN_GLSL
#define SCAN_GLSL
#include "common/workgroup.glsl"

shared uint scan_values[WORKGROUP];
shared uint scan_rows[WORKGROUP / 16];

// The sum of `value` over the threads before this one.
uint sum_before(uint value) {
    uint t = gl_LocalInvocationIndex;
    scan_values[t] = value;
    barrier();
    if (t < WORKGROUP / 16) {
        uint row = 0;
        for (uint i = 0; i < 16; i++) row += scan_values[t * 16 + i];
        scan_rows[t] = row;
    }
    barrier();
    uint sum = 0;
    for (uint i = 0; i < t / 16; i++) sum += scan_rows[i];
    for (uint i = t & ~15u; i < t; i++) sum += scan_values[i];
    return sum;
}

#endif
