#version 460
// For passes without BLENDS_LATE. Some drivers make room for each output that is declared, used or not.
#define FIELDS PLAIN_FIELDS
#include "vertex.glsl"
