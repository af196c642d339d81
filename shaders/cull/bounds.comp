#version 460
// Keeps a large group's blocks true. It either makes a range of blocks anew, a thread for each, or widens the blocks of
// some edited slots, a thread for each slot.
#define ARGS BoundsArgs
#include "common/workgroup.glsl"
#include "cull/reach.glsl"

Block block_of(GroupRecord group, uint first_slot, uint end_slot) {
    Block block = Block(~0u, ~0u, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (uint slot = first_slot; slot < end_slot; slot++) {
        if ((group.states.at[slot] & (STATE_ALIVE | STATE_HIDDEN)) != STATE_ALIVE) continue;
        if ((group.states.at[slot] & STATE_LIGHT) != 0) block.lights |= 1u << slot % BLOCK_SLOTS;
        float reach = reach_of(group, slot), height = abs(group.poses.at[slot].w);
        vec2 position = group.positions.at[slot];
        if (!is_moderate(vec4(position, reach, height))) {
            block.unbounded |= 1u << slot % BLOCK_SLOTS;
            continue;
        }
        block.bounded |= 1u << slot % BLOCK_SLOTS;
        block.left = min(block.left, ordered(position.x));
        block.top = min(block.top, ordered(position.y));
        block.right = max(block.right, ordered(position.x));
        block.bottom = max(block.bottom, ordered(position.y));
        block.reach = max(block.reach, floatBitsToUint(reach));
        block.height = max(block.height, floatBitsToUint(height));
    }
    return block;
}

// Adds a block of one slot to the stored one. Most edits change few fields, so each is compared before its atomic.
void merge(Mut_Block blocks, uint slot, Block own) {
    uint at = slot / BLOCK_SLOTS, bit = 1u << slot % BLOCK_SLOTS;
    Block old = blocks.at[at];
#define LOWER(field) if (own.field < old.field) atomicMin(blocks.at[at].field, own.field);
#define RAISE(field) if (own.field > old.field) atomicMax(blocks.at[at].field, own.field);
    LOWER(left) LOWER(top) RAISE(right) RAISE(bottom) RAISE(reach) RAISE(height)
    // A slot may be listed more than once, so its bits are set or cleared, and never flipped.
#define COPY_BIT(field) \
    if ((own.field & ~old.field) != 0) atomicOr(blocks.at[at].field, bit); \
    if ((old.field & ~own.field & bit) != 0) atomicAnd(blocks.at[at].field, ~bit);
    COPY_BIT(bounded) COPY_BIT(unbounded) COPY_BIT(lights)
}

void main() {
    if (thread_index() >= args.count) return;
    GroupRecord group = unanimated_group();
    uint first = args.listed != 0 ? args.slots.at[thread_index()] : (args.first_block + thread_index()) * BLOCK_SLOTS;
    Block block = block_of(group, first, args.listed != 0 ? first + 1 : min(first + BLOCK_SLOTS, group.len));
    if (args.listed != 0) merge(group.blocks, first, block);
    else group.blocks.at[first / BLOCK_SLOTS] = block;
}
