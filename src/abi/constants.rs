//! Constants shared with the shaders, where they arrive as defines.

super::reflect::shared_constants! {
    /// State bit: the slot holds a sprite. Removing clears it.
    const STATE_ALIVE: u32 = 1;
    /// State bit: the sprite is not drawn.
    const STATE_HIDDEN: u32 = 1 << 1;
    /// State bit: mirrored left to right about the pivot.
    const STATE_FLIP_X: u32 = 1 << 2;
    /// State bit: mirrored top to bottom about the pivot.
    const STATE_FLIP_Y: u32 = 1 << 3;
    /// State bit: the pivot column overrides the image's pivot.
    const STATE_PIVOT: u32 = 1 << 4;
    /// State bit: the crop column applies.
    const STATE_CROP: u32 = 1 << 5;
    /// State bits that hold one of the `BLEND_` values.
    const STATE_BLEND: u32 = 7 << 6;
    const BLEND_ALPHA: u32 = 0;
    const BLEND_ADDITIVE: u32 = 1 << 6;
    const BLEND_OPAQUE: u32 = 2 << 6;
    /// State bit, in quads only: `w` holds the left, right, top and bottom of a rectangle to draw instead.
    const STATE_TRIMMED: u32 = 1 << 15;

    /// The bits of an image id that index the image table. The rest tell a stale or foreign id from a live one.
    const IMAGE_INDEX: u32 = (1 << 20) - 1;
    /// The bits of `ImageRecord::texture` that hold the descriptor index.
    const TEXTURE_INDEX: u32 = (1 << 16) - 1;
    /// Texture flag: filter by nearest texel.
    const TEXTURE_NEAREST: u32 = 1 << 16;
    /// Texture flag: the image's outermost texels are all clear.
    const TEXTURE_CLEAR_BORDER: u32 = 1 << 17;

    /// Group flag: the group has a depth column.
    const GROUP_DEPTHS: u32 = 1;
    /// Group flag: sprites are sorted by their depth, plus whatever the next two flags add.
    const GROUP_SORTED: u32 = 1 << 1;
    const GROUP_KEY_X: u32 = 1 << 2;
    const GROUP_KEY_Y: u32 = 1 << 3;

    /// Pass flag: drop sprites outside the view.
    const PASS_CULL: u32 = 1;
    /// Pass flag: put the corners of upright sprites on whole pixels.
    const PASS_SNAP: u32 = 1 << 1;
    /// Pass flag: the draw can take trimmed quads.
    const PASS_TRIM: u32 = 1 << 2;

    /// Threads in a workgroup. Eight mask words, one radix digit a thread, and good occupancy on every vendor.
    const WORKGROUP: u32 = 256;
    /// Dispatches fold into equal rows of at most this many workgroups, because an axis may stop at 65,535.
    const DISPATCH_ROW: u32 = 16_384;
    /// Quads in one indirect command: as many as 16-bit indices reach.
    const COMMAND_QUADS: u32 = 16_384;
    /// Keys that one workgroup sorts: 500k keys then fill a large GPU, and the histograms stay small.
    const SORT_TILE: u32 = 2048;
    /// Digits that one workgroup scans: a cache line of counts, and few workgroups for a small sort to pay for.
    const SCAN_DIGITS: u32 = 16;

    /// An opacity field has at most this many blocks a side, matching the cells that one sprite walks.
    const FIELD_SIDE: u32 = 32;
    /// Field distances are in this many steps per block.
    const FIELD_STEPS: f32 = 4.0;
    /// The field distance that stands for "no such texel in the image".
    const FIELD_FAR: u32 = 127;
    /// Levels of the occlusion grid, each with cells twice as wide as the last.
    const CELL_LEVELS: u32 = 6;
}
