//! Constants shared with the shaders, where they arrive as defines.

use super::streams::Stream;

super::reflect::shared_constants! {
    /// State bit: mirrored left to right about the pivot.
    const STATE_FLIP_X: u32 = 1;
    /// State bit: mirrored top to bottom about the pivot.
    const STATE_FLIP_Y: u32 = 1 << 1;
    /// State bit: the pivot stream overrides the image's pivot.
    const STATE_PIVOT: u32 = 1 << 2;
    /// State bit: the crop stream applies.
    const STATE_CROP: u32 = 1 << 3;
    /// State bit: the corner stream applies.
    const STATE_CORNERS: u32 = 1 << 4;
    /// State bit: materials see it as selected.
    const STATE_SELECTED: u32 = 1 << 5;
    /// State bits that hold one of the `BLEND_` values.
    const STATE_BLEND: u32 = 7 << 6;
    const BLEND_ALPHA: u32 = 0;
    const BLEND_ADDITIVE: u32 = 1 << 6;
    const BLEND_OPAQUE: u32 = 2 << 6;
    const BLEND_MULTIPLY: u32 = 3 << 6;
    const BLEND_SCREEN: u32 = 4 << 6;
    /// State bits that hold one of the `FACING_` values, or zero for the camera's choice.
    const STATE_FACING: u32 = 3 << 9;
    const FACING_CAMERA: u32 = 1 << 9;
    const FACING_UPRIGHT: u32 = 2 << 9;
    const FACING_GROUND: u32 = 3 << 9;
    /// State bit: the extent stream applies, and the image is nine-sliced over it.
    const STATE_SLICED: u32 = 1 << 11;
    /// State bit: the extent stream applies, and the image is tiled over it.
    const STATE_TILED: u32 = 1 << 12;
    /// State bit: the sprite faces the camera, and its size is in pixels.
    const STATE_IN_PIXELS: u32 = 1 << 13;
    /// State bit: the ink stream applies.
    const STATE_INK: u32 = 1 << 27;
    /// State bit, set only in quads: `w` holds the left, right, top and bottom of a rectangle to draw instead.
    const STATE_TRIMMED: u32 = 1 << 14;
    /// State bit, set only in quads: the quad leaves out its image's trimmed margins.
    const STATE_TIGHT: u32 = 1 << 15;
    /// The state bits that a sprite's quad has too. Stages after the projection read any higher bit from the state
    /// stream, by the quad's slot.
    const STATES_IN_QUAD: u32 = 0xffff;
    /// State bit: the slot holds a sprite. Removing the sprite clears it.
    const STATE_ALIVE: u32 = 1 << 16;
    /// State bit: the sprite is not drawn.
    const STATE_HIDDEN: u32 = 1 << 17;
    /// State bit: the sprite lasts one frame.
    const STATE_ONCE: u32 = 1 << 18;
    /// State bit: the material stream applies.
    const STATE_MATERIAL: u32 = 1 << 19;
    /// State bit: the mesh stream applies.
    const STATE_MESH: u32 = 1 << 20;
    /// State bit: the scene's lighting leaves the sprite as it is.
    const STATE_UNLIT: u32 = 1 << 25;
    /// State bit: the slot holds no sprite, and is kept for a batch to grow into. Shaders take it for a hole.
    const STATE_SPARE: u32 = 1 << 31;

    /// The bits of an image id that index the image table. The rest tell a stale or foreign id from a live one.
    const IMAGE_INDEX: u32 = (1 << 20) - 1;
    /// The same for a mesh's id and the mesh table.
    const MESH_INDEX: u32 = (1 << 20) - 1;
    /// Mesh flag: some vertex is not white.
    const MESH_COLORS: u32 = 1;
    /// Mesh flag: where y runs up, so does the y of its uvs.
    const MESH_UPRIGHT: u32 = 2;
    /// Where in `Quad::image` the material's index starts.
    const QUAD_MATERIAL_SHIFT: u32 = 20;
    /// Quad flag: it has a material.
    const QUAD_MATERIAL: u32 = 1 << 28;
    /// Quad flag: it is foreshortened, and its `x` and `y` are not yet divided by its `w`.
    const QUAD_PROJECTIVE: u32 = 1 << 29;
    /// Quad flag: its group's clip may cut it.
    const QUAD_CLIPPED: u32 = 1 << 30;
    /// Quad flag: its image's opacity field does not tell where it shows.
    const QUAD_NO_FIELD: u32 = 1 << 31;

    /// The bits of `ImageRecord::texture` that hold the descriptor index.
    const TEXTURE_INDEX: u32 = (1 << 15) - 1;
    /// Texture flag: it is a target that follows the screen's size, as a post effect's is.
    const TEXTURE_SCREEN_TARGET: u32 = 1 << 15;
    /// Texture flag: filter by nearest texel.
    const TEXTURE_NEAREST: u32 = 1 << 16;
    /// Texture flag: the image's outermost texels are all clear.
    const TEXTURE_CLEAR_BORDER: u32 = 1 << 17;
    /// Texture flag: the image is cut to a disc, with a smooth edge.
    const TEXTURE_DISC: u32 = 1 << 18;
    /// Texture flag: the image's rectangle has smooth edges.
    const TEXTURE_LINE: u32 = 1 << 19;
    /// Texture flag: samples are linear light, not sRGB.
    const TEXTURE_LINEAR: u32 = 1 << 20;
    /// Texture flag: texels have straight alpha.
    const TEXTURE_STRAIGHT: u32 = 1 << 21;
    /// Both of those flags together: the device decodes the texels from sRGB, and filters them with straight alpha.
    const TEXTURE_SRGB: u32 = TEXTURE_LINEAR | TEXTURE_STRAIGHT;
    /// Texture flag: the image lies wherever there was room in a shared page, and must look the same anywhere; or
    /// it lies otherwise than its normal map or emission map. Either way, its texels are found in detail.
    const TEXTURE_SHARED: u32 = 1 << 22;
    /// Texture flag: passes can draw into it.
    const TEXTURE_TARGET: u32 = 1 << 23;
    /// The bits of `ImageRecord::texture` that hold the image's coarsest mip level.
    const TEXTURE_TOP_LEVEL: u32 = 15 << 24;
    /// Texture flag, set by shaders: the texture is too large for the device, which has it as an array of tiles.
    const TEXTURE_SPLIT: u32 = 1 << 28;
    /// Texture flag: it is one of the built-in shapes, whose "texels" for a material are the sprite's own units.
    const TEXTURE_SHAPE: u32 = 1 << 29;
    /// Texture flag: red, green and blue are distances to an outline, whose inside is sampled as white.
    const TEXTURE_DISTANCES: u32 = 1 << 30;
    /// Texels on a side of such a tile: few layers for the largest image, and little waste for its small mip levels.
    const SPLIT_SIDE: u32 = 1024;

    /// Texels on a side of a cell of a glyph's master, which lists the curves that come near it.
    const MASTER_CELL: f32 = 4.0;
    /// Those curves' points are whole numbers of this part of a texel.
    const MASTER_STEPS: f32 = 512.0;
    /// Mip levels in the master of a colour glyph.
    const MASTER_LEVELS: u32 = 7;
    /// A surface that is drawn from a master has the index of its placement from this bit on, above its `WRAP_` bits.
    const PLACEMENT_SHIFT: u32 = 4;

    /// How an axis of an image goes on past its edge; zero clamps. The y axis has the next two bits.
    const WRAP_REPEAT: u32 = 1;
    const WRAP_MIRROR: u32 = 2;

    /// Beside the `WRAP_` bits of a material's texture: it follows the sprite's image, crop and tiles.
    const MAP_MATCHING: u32 = 1 << 4;

    /// The indices of an image's own maps in `ImageRecord::maps`.
    const NORMAL_MAP: u32 = 0;
    const EMISSION_MAP: u32 = 1;
    /// In `ImageRecord::map_textures`: the maps' own records tell where they lie.
    const MAPS_LIE_APART: u32 = u32::MAX;

    /// Material flag: it leaves alpha as it is, and adds no colour where alpha is zero.
    const MATERIAL_KEEPS_ALPHA: u32 = 1;
    /// Material flag: the same holds at least for sprites that are not selected.
    const MATERIAL_KEEPS_UNSELECTED_ALPHA: u32 = 1 << 1;
    /// The most materials in a stack.
    const STACK_PLACES: u32 = 4;
    /// Where in `GroupRecord::material` the bits of the places start for which the group has data.
    const GROUP_DATA_SHIFT: u32 = 16;
    /// The branches of `run_material`: one for each built-in material, and from `FIRST_USERS_BRANCH` on, users' ones.
    const BRANCH_CUTOFF: u32 = 0;
    const BRANCH_DISSOLVE: u32 = 1;
    const BRANCH_FLASH: u32 = 2;
    const BRANCH_LIT: u32 = 3;
    const BRANCH_OUTLINE: u32 = 4;
    const BRANCH_PALETTE: u32 = 5;
    /// The branch of a stack itself, which has no code: its members' branches run instead.
    const BRANCH_STACK: u32 = 31;
    const FIRST_USERS_BRANCH: u32 = 32;
    /// Textures that a material may have.
    const MATERIAL_MAPS: u32 = 4;

    /// Group flag: sprites are sorted by their depth, plus whatever the `GROUP_KEY_` flags add.
    const GROUP_SORTED: u32 = 1;
    const GROUP_KEY_X: u32 = 1 << 1;
    const GROUP_KEY_Y: u32 = 1 << 2;
    const GROUP_KEY_VIEW: u32 = 1 << 3;
    const GROUP_KEY_DISTANCE: u32 = 1 << 4;
    /// Group flag: its anchor is the entry after its own index in `PassRecord::anchors`. Other groups share the first.
    const GROUP_ANCHORED: u32 = 1 << 5;
    /// Group flag: its units are the viewport's pixels.
    const GROUP_SCREEN: u32 = 1 << 6;
    /// Group flag: its clip applies.
    const GROUP_CLIP: u32 = 1 << 7;
    /// Group flag: it has blocks, and its first draw index is a multiple of `BLOCK_SLOTS`.
    const GROUP_BLOCKS: u32 = 1 << 8;
    /// Group flag: so many of its sprites move that its blocks' position bounds are not kept.
    const GROUP_MOVING: u32 = 1 << 9;
    /// Group flag: it is animated, so its record points to live streams.
    const GROUP_ANIMATED: u32 = 1 << 10;
    /// Group flag: some of its sprites are sized in pixels.
    const GROUP_IN_PIXELS: u32 = 1 << 13;
    /// Group flag: it is faded, is masked or is a mask, so its sprites hide nothing.
    const GROUP_LAYER: u32 = 1 << 15;
    /// Group flag: its sprites take the light, in a pass that has any.
    const GROUP_LIT: u32 = 1 << 20;

    /// Layer flag: it is not drawn, and its alpha masks the layers behind it.
    const LAYER_IS_MASK: u32 = 1;
    /// Layer flag: it shows where its mask does not.
    const LAYER_INVERTED: u32 = 1 << 1;
    /// The most runs in a pass. Each interrupts the draw, and what lies between the layers of one is composited too.
    const MOST_RUNS: u32 = 4;
    /// The vertices that draw one tile of a run: a quad for its lift, and one for its colour.
    const RUN_TILE_VERTICES: u32 = 12;
    /// The dispatches that share the rows of a pick's mask grid, so that no thread's loops outlast lavapipe's limit.
    const MASK_GRID_BANDS: u32 = 8;

    /// Slots in a block: one word of the culling mask.
    const BLOCK_SLOTS: u32 = 32;
    /// Set in a candidate's draw index if its sprite has yet to be animated in this frame.
    const CANDIDATE_ANIMATE: u32 = 1 << 31;

    /// The `HAS_` bits of the streams that mix or multiply tints. A group with any of them has `fine_tints`.
    const STREAMS_MIXING_TINTS: u32 = Stream::fades.bit() | Stream::particles.bit() | Stream::links.bit();

    /// The `HAS_` bits of the streams that tween data. A group with any of them has `live_data`.
    const STREAMS_TWEENING_DATA: u32 = Stream::data_tweens.bit()
        | Stream::data_tweens_1.bit()
        | Stream::data_tweens_2.bit()
        | Stream::data_tweens_3.bit();

    /// Tween flag: every second leg runs backwards.
    const TWEEN_YOYO: u32 = 1;
    /// Tween flag: it starts from the sprite's own value, and does not end there.
    const TWEEN_FROM_OWN: u32 = 1 << 1;
    /// No easing curve goes farther than this past either of its ends.
    const EASE_OVERSHOOT: f32 = 0.5;
    /// Straight pieces in each easing curve.
    const CURVE_STEPS: u32 = 1024;

    /// A link is a node's index plus one, and a word of these: a bone's index plus one, and two flags.
    const LINK_BONE: u32 = 0xffff;
    const LINK_POSITION_ONLY: u32 = 1 << 16;
    const LINK_SORTED: u32 = 1 << 17;

    /// An emitter's extent is a rectangle's size. Otherwise it is a ring's two radii.
    const SPAWN_RECT: u32 = 1;
    /// An emitter has fewer releases than it could keep, and its batch holds just those.
    const EMITTER_FEW: u32 = 1 << 1;

    /// The fields that a compute step owns.
    const OWNS_POSITION: u32 = 1;
    const OWNS_SCALE: u32 = 1 << 1;
    const OWNS_ROTATION: u32 = 1 << 2;
    const OWNS_HEIGHT: u32 = 1 << 3;
    const OWNS_TINT: u32 = 1 << 4;

    /// Pick flags: find all sprites in the rectangle, not the top one at its corner; write the result.
    const PICK_ALL: u32 = 1;
    const PICK_LAST: u32 = 1 << 1;
    /// Pick flags: pass over the sprites that show a screen target, in HUD groups and in the others.
    const PICK_THROUGH_HUD: u32 = 1 << 2;
    const PICK_THROUGH_WORLD: u32 = 1 << 3;
    /// Pick flag: quads alone decide, so the search writes the hits itself.
    const PICK_BY_QUADS: u32 = 1 << 4;
    /// Pick flag: blocks have dismissed the sprites that lie far away.
    const PICK_AFTER_BLOCKS: u32 = 1 << 5;
    /// Pick flag: what was found are the pieces of a window, which are all triangles.
    const PICK_TRIANGLES: u32 = 1 << 6;

    /// Pass flag: drop sprites outside the view.
    const PASS_CULL: u32 = 1;
    /// Pass flag: put the corners of upright sprites on whole pixels.
    const PASS_SNAP: u32 = 1 << 1;
    /// Pass flag: the draw tests the outlines of trimmed quads that are turned.
    const PASS_OUTLINES: u32 = 1 << 2;
    /// Pass flag: `w` varies.
    const PASS_PERSPECTIVE: u32 = 1 << 3;
    /// Pass flag: it has meshes, so its rasteriser draws pieces.
    const PASS_MESHES: u32 = 1 << 4;

    /// What a pass needs of its shaders, which are specialised to leave the rest out. `features.glsl` describes each.
    const FEATURE_MANY_TEXTURES: u32 = 1;
    const FEATURE_PARTS: u32 = 1 << 1;
    const FEATURE_NEAREST: u32 = 1 << 2;
    const FEATURE_MESHES: u32 = 1 << 3;
    const FEATURE_MESH_CLIPS: u32 = 1 << 29;
    const FEATURE_MODULATES: u32 = 1 << 4;
    const FEATURE_LINEAR_TARGET: u32 = 1 << 5;
    const FEATURE_VIEWS: u32 = 1 << 6;
    const FEATURE_PROJECTIVE: u32 = 1 << 7;
    const FEATURE_CLIPS: u32 = 1 << 8;
    const FEATURE_FILLS: u32 = 1 << 9;
    const FEATURE_CORNERS: u32 = 1 << 10;
    const FEATURE_MATERIALS: u32 = 1 << 11;
    /// It means nothing without `FEATURE_MATERIALS`.
    const FEATURE_STACKS: u32 = 1 << 26;
    const FEATURE_SHAPES: u32 = 1 << 12;
    const FEATURE_MIPS: u32 = 1 << 13;
    const FEATURE_ODD_TEXTURES: u32 = 1 << 14;
    const FEATURE_ADDS_LIGHT: u32 = 1 << 15;
    const FEATURE_HALF_TARGET: u32 = 1 << 16;
    const FEATURE_SETTLES: u32 = 1 << 25;
    const FEATURE_PACKED: u32 = 1 << 17;
    const FEATURE_OVERDRAW: u32 = 1 << 18;
    const FEATURE_HIGHLIGHT: u32 = 1 << 19;
    const FEATURE_DISTANCES: u32 = 1 << 20;
    const FEATURE_MIXED_TINTS: u32 = 1 << 21;
    const FEATURE_MASTERS: u32 = 1 << 27;
    /// Some sprites are sized in pixels. Only a group's own counts have this bit, and no pass does.
    const FEATURE_IN_PIXELS: u32 = 1 << 28;
    /// Some tints or texels are faint. No shader reads this: it tells the host to blend in a working image.
    const FEATURE_FAINT: u32 = 1 << 22;
    /// Some textures have `TEXTURE_SRGB`. Only shaders are given this, so it shares the bit that only the host reads.
    const SHADER_FEATURE_SRGB_TEXTURES: u32 = FEATURE_FAINT;
    const FEATURE_LAYERS: u32 = 1 << 23;
    const FEATURE_RUN: u32 = 1 << 24;
    const FEATURE_LIT: u32 = 1 << 30;
    /// It means nothing without `FEATURE_LIT`.
    const FEATURE_IMAGE_MAPS: u32 = 1 << 31;
    /// The features under which a sprite may change a pixel by too little for a target's own format to hold.
    const FEATURES_FAINT: u32 = FEATURE_FAINT
        | FEATURE_ADDS_LIGHT
        | FEATURE_MODULATES
        | FEATURE_CORNERS
        | FEATURE_MATERIALS
        | FEATURE_SHAPES
        | FEATURE_MIPS;
    /// The features under which colours may add up to more than white.
    const FEATURES_OVERFLOWING: u32 = FEATURE_ADDS_LIGHT | FEATURE_MATERIALS;
    /// The features under which shading may give values outside 0 to 1, which a target's blending clamps.
    const FEATURES_OUT_OF_RANGE: u32 = FEATURE_MATERIALS | FEATURE_ODD_TEXTURES | SHADER_FEATURE_SRGB_TEXTURES;
    /// The features under which the fragment shader reads buffers, which later compute must then wait for.
    const FEATURES_READING_BUFFERS: u32 = FEATURE_CLIPS | FEATURE_MATERIALS | FEATURE_PACKED | FEATURE_DISTANCES
        | FEATURE_MASTERS
        | FEATURE_MESH_CLIPS
        | FEATURE_LIT
        | FEATURE_LAYERS;
    /// The features that take a sprite off the plain way of shading.
    const FEATURES_DETAILED: u32 = FEATURE_PROJECTIVE
        | FEATURE_CLIPS
        | FEATURE_MESH_CLIPS
        | FEATURE_FILLS
        | FEATURE_MASTERS
        | FEATURE_CORNERS
        | FEATURE_MATERIALS
        | FEATURE_SHAPES
        | FEATURE_MIPS
        | FEATURE_ODD_TEXTURES;
    /// The features under which the blend is applied to the finished colour. Only with one of them does the indirect
    /// draw take its full shaders, which hand on the fields of a surface outside `PLAIN_FIELDS`.
    const FEATURES_BLENDING_LATE: u32 = FEATURES_DETAILED | FEATURE_MODULATES | FEATURE_LINEAR_TARGET | FEATURE_HIGHLIGHT
        | SHADER_FEATURE_SRGB_TEXTURES;
    /// The features that the compute stages must know of.
    const FEATURES_RICH: u32 = FEATURES_DETAILED | FEATURE_VIEWS | FEATURE_PACKED | FEATURE_MESHES;

    /// The levels of red, green and blue that each fragment adds to a heat map of overdraw.
    const HEAT_RED: u32 = 32;
    const HEAT_GREEN: u32 = 4;
    const HEAT_BLUE: u32 = 1;

    /// The clock's resolution. Milliseconds and the frames of every usual display are whole numbers of ticks.
    const TICKS_PER_SECOND: u32 = 36_000;

    /// Threads in a workgroup. Eight mask words, one radix digit a thread, and good occupancy on every vendor.
    const WORKGROUP: u32 = 256;
    /// Dispatches fold into equal rows of at most this many workgroups, because an axis may stop at 65,535.
    const DISPATCH_ROW: u32 = 16_384;
    /// Quads in one indirect command: as many as 16-bit indices reach without 0xFFFF, on which Metal always restarts.
    const COMMAND_QUADS: u32 = 16_383;
    /// Keys that one workgroup sorts: 500k keys then fill a large GPU, and the histograms stay small.
    const SORT_TILE: u32 = 2048;
    /// Digits that one workgroup scans: a cache line of counts, and few workgroups for a small sort to pay for.
    const SCAN_DIGITS: u32 = 16;

    /// Pixels on a side of a tile, of which each thread of a workgroup has four.
    const TILE_SIDE: u32 = 32;
    /// Threads that have the pixels of one patch of a tile, and so paint the same quads.
    const PATCH_THREADS: u32 = 8;
    /// Tiles across and down a region: one holds 1080p, and four 4K.
    const REGION_COLUMNS: u32 = 60;
    const REGION_ROWS: u32 = 34;
    /// Words that hold a bit for each column of a region.
    const PRESENCE_WORDS: u32 = REGION_COLUMNS.div_ceil(32);
    /// Quads in one entry of the presence bits: four mask words.
    const PRESENCE_QUADS: u32 = 4 * 128;
    /// Tile flags, after one for each channel that is written. The region's pixels hold what is behind.
    const TILE_LOAD: u32 = 1 << 4;
    /// Blue comes first in a pixel.
    const TILE_BGRA: u32 = 1 << 5;
    /// It is the region's first dispatch, and nothing is saved yet.
    const TILE_FRESH: u32 = 1 << 6;
    /// With `FEATURE_HALF_TARGET`: the floats of a pixel have 32 bits.
    const TILE_FLOAT32: u32 = 1 << 15;

    /// An opacity field has at most this many blocks a side, matching the cells that one sprite walks.
    const FIELD_SIDE: u32 = 32;
    /// Field distances are in this many steps per block.
    const FIELD_STEPS: f32 = 4.0;
    /// The field distance that stands for "no such texel in the image".
    const FIELD_FAR: u32 = 127;
    /// Levels of the occlusion grid, each with cells twice as wide as the last.
    const CELL_LEVELS: u32 = 6;
}
