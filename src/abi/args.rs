//! The push constants of each shader, named after it.

use super::layers::RunTile;
use super::meshes::MeshRecord;
use super::motion::*;
use super::pass::PassRecord;
use super::streams::{GroupRecord, SourceRecord};
use super::structs::*;
use super::{Mut, Ref};

super::reflect::shared_structs! {
    struct ScatterArgs {
        /// Pairs of a word offset in `heap` and its new value.
        edits: Ref<[u32; 2]>,
        /// The low and high words of its address.
        heap: [u32; 2],
        count: u32,
        pad: u32,
    }

    struct DefragmentArgs {
        /// For each 32 slots: which survive, and how many survive before them.
        live_mask: Ref<[u32; 2]>,
        source: Ref<u32>,
        target: Mut<u32>,
        slots: u32,
        /// Words in a slot.
        width: u32,
    }

    /// For the shaders of `animate`.
    struct AnimateArgs {
        /// By group index.
        sources: Ref<SourceRecord>,
        groups: Ref<GroupRecord>,
        /// The animated groups. Without any, `animate` works on the nodes.
        ranges: Ref<GroupRange>,
        clips: Ref<ClipRecord>,
        frames: Ref<[u32; 2]>,
        bones: Ref<BoneRecord>,
        keys: Ref<KeyRecord>,
        emitters: Ref<EmitterRecord>,
        curves: Ref<f32>,
        meshes: Ref<MeshRecord>,
        skeletons: Ref<u32>,
        /// If `listed`, `ranges` are a pass's, and only these of its draw indices are animated.
        candidates: Ref<u32>,
        candidate_count: Ref<u32>,
        listed: u32,
        pad: u32,
        clock: [u32; 2],
        range_count: u32,
        /// The index of the group that holds the nodes.
        nodes: u32,
    }

    struct StepArgs {
        /// The batch's part of its group's columns.
        positions: Mut<[f32; 2]>,
        poses: Mut<[f32; 4]>,
        tints: Mut<u32>,
        before: Ref<AgentRecord>,
        after: Mut<AgentRecord>,
        sums_before: Ref<u32>,
        sums: Mut<u32>,
        params: Ref<[f32; 4]>,
        count: u32,
        sum_count: u32,
        param_count: u32,
        /// `OWNS_` flags.
        owns: u32,
        number: u32,
        /// With none, no step is taken, and the columns get the last one's results again.
        seconds: f32,
        /// The range of the batch that this dispatch covers.
        first_agent: u32,
        end_agent: u32,
    }

    /// For the shaders of `pick`.
    struct PickArgs {
        /// Left, top, right and bottom, in the viewport's pixels.
        rect: [f32; 4],
        pass: Ref<PassRecord>,
        draw_indices: Ref<u32>,
        visible: Ref<Length>,
        /// One bit for each group index: whether the pick asks about that group.
        groups: Ref<u32>,
        /// With `PICK_AFTER_BLOCKS`, one bit for each draw index: whether its sprite may reach into `rect`.
        possible: Ref<u32>,
        /// The indices in `draw_indices` of the sprites that lie near `rect`, in any order.
        found: Mut<u32>,
        found_length: Mut<Length>,
        /// How many hits a rectangle has; or the top sprite's index in `draw_indices`, plus one.
        counter: Mut<u32>,
        /// The count, and then pairs of a group and a slot.
        results: Mut<[u32; 2]>,
        /// The least that counts as showing. Zero takes a sprite's whole rectangle.
        alpha: f32,
        /// `PICK_` flags.
        flags: u32,
        /// For each mask of the pass, its optical depth at each point of a grid over `rect`.
        mask_depths: Mut<u32>,
        /// The points across and down that grid.
        mask_grid: [u32; 2],
        /// `pick/masks.comp` takes every `MASK_GRID_BANDS`th row from this one on.
        mask_band: u32,
        mask_pad0: u32,
        /// One bit for each index of the visible list: whether it is a mesh sprite near `rect`.
        near_meshes: Mut<u32>,
    }

    /// For `cull/bounds.comp`, which works on one group.
    struct BoundsArgs {
        /// Any pass, for the scene's tables.
        pass: Ref<PassRecord>,
        sources: Ref<SourceRecord>,
        clips: Ref<ClipRecord>,
        frames: Ref<[u32; 2]>,
        emitters: Ref<EmitterRecord>,
        /// If `listed`, the edited slots whose blocks are widened. Otherwise blocks from `first_block` on are made anew.
        slots: Ref<u32>,
        listed: u32,
        first_block: u32,
        /// The number of those slots or blocks.
        count: u32,
        group: u32,
    }

    /// For `cull/blocks.comp` and `cull/cull.comp`.
    struct CullArgs {
        /// The left, top, right and bottom of the part of the viewport that blocks are tested against.
        rect: [f32; 4],
        pass: Ref<PassRecord>,
        /// One bit for each draw index.
        mask: Mut<u32>,
        /// If `frozen`, one bit for each draw index: whether the frozen camera would draw it.
        frozen_mask: Ref<u32>,
        /// For the own positions of animated groups.
        sources: Ref<SourceRecord>,
        /// The draw indices that blocks could not decide on, in any order.
        candidates: Mut<u32>,
        candidate_length: Mut<Length>,
        frozen: u32,
        /// Whether only the candidates are tested, and not every draw index.
        listed: u32,
        /// The low word of the frame's number.
        frame: u32,
        /// Whether `blocks.comp` only writes the mask, with a bit for each sprite that it cannot dismiss.
        for_pick: u32,
    }

    struct FreezeArgs {
        draw_indices: Ref<u32>,
        visible: Ref<Length>,
        /// If `occluded`, one bit for each visible sprite.
        showing: Ref<u32>,
        frozen_mask: Mut<u32>,
        occluded: u32,
        pad: u32,
    }

    struct FeedArgs {
        source: Ref<u32>,
        positions: Mut<u32>,
        count: u32,
        /// Words from one position to the next.
        stride: u32,
    }

    /// For `tally` and `compact`.
    struct CompactArgs {
        mask: Ref<u32>,
        /// The number of bits in `mask`.
        bits: Ref<u32>,
        /// Set bits in each `WORKGROUP` words.
        tallies: Mut<u32>,
        /// Receives the index of each set bit.
        list: Mut<u32>,
        list_length: Mut<Length>,
    }

    /// For all `sort_` shaders.
    struct SortArgs {
        pass: Ref<PassRecord>,
        /// The visible draw indices, which the sort permutes.
        draw_indices: Mut<u32>,
        /// The length of the list that this dispatch covers.
        list_length: Ref<Length>,
        /// One bit a visible place: whether its group is sorted.
        mask: Mut<u32>,
        /// The indices in `draw_indices` that take part, when `subset` is set.
        members: Ref<u32>,
        /// Pairs of a key and a draw index.
        source: Mut<[u32; 2]>,
        target: Mut<[u32; 2]>,
        /// Each digit's total, and then for each tile each digit's count.
        histogram: Mut<u32>,
        subset: u32,
        /// Keys are the groups' order instead of the sprites'.
        by_group: u32,
        /// The digit's lowest bit.
        shift: u32,
        /// This scatter is the final one, and writes `draw_indices`.
        last: u32,
        /// The histogram has been through `scan`. Otherwise it has only each tile's own counts.
        scanned: u32,
        pad: u32,
    }

    /// For `project` and the `occlude_` shaders.
    struct RoundArgs {
        pass: Ref<PassRecord>,
        draw_indices: Ref<u32>,
        visible: Ref<Length>,
        /// The quads that the coarse test could not rule out. A round's list starts at `skip`.
        work: Mut<u32>,
        work_length: Mut<Length>,
        /// One bit a quad: whether it may show.
        mask: Mut<u32>,
        /// The round covers `take` quads, after the `skip` nearest.
        skip: u32,
        take: u32,
        occlude: u32,
        pad: u32,
    }

    struct CommandsArgs {
        pass: Ref<PassRecord>,
        visible: Ref<Length>,
        drawn: Ref<Length>,
        commands: Mut<DrawCommand>,
        capacity: u32,
        pad: u32,
    }

    /// For `bin` and `composite`.
    struct TileArgs {
        /// What is behind, without `TILE_LOAD`.
        clear: [f32; 4],
        pass: Ref<PassRecord>,
        visible: Ref<Length>,
        /// For each column of tiles and then each row, `chunk_quads` bits. The presence bits follow; see `region.glsl`.
        masks: Mut<[u32; 4]>,
        /// For each tile, the rank from the front of its next quad.
        cursors: Mut<u32>,
        /// The pixels of tiles that are not finished, in planes of `plane` entries.
        stacks: Mut<[f32; 4]>,
        /// The region's pixels, row by row, as the target holds them.
        pixels: Mut<u32>,
        /// Where a tile asks for another dispatch on this chunk; for the binning and first dispatch of the next.
        next_lap: Mut<DispatchCommand>,
        next_chunk: Mut<DispatchCommand>,
        /// The region, in the viewport's pixels.
        corner: [u32; 2],
        size: [u32; 2],
        /// The rank of the chunk's first quad, and how many it has room for.
        chunk: u32,
        chunk_quads: u32,
        /// A tile stops once it has taken this many quads.
        lap_quads: u32,
        plane: u32,
        /// `TILE_` flags.
        flags: u32,
        /// How many dispatches on this chunk came before.
        lap: u32,
        /// With `FEATURE_RUN`, the tile of each workgroup.
        tiles: Mut<RunTile>,
    }

    struct ResolveArgs {
        /// Which of the working images to read.
        image: u32,
    }

    /// For the shaders of blur and bloom. Positions are in texels.
    struct FilterArgs {
        /// What each shader multiplies by, or for `bright` the threshold and the knee.
        weights: [f32; 4],
        /// How far from the middle each pair of `gauss`'s samples lies.
        offsets: [f32; 4],
        /// The least and the greatest position at which the source may be sampled.
        limits: [f32; 4],
        /// The top left and the size of the pass's area in the source.
        corner: [f32; 2],
        extent: [f32; 2],
        /// One over the source's size.
        texel_size: [f32; 2],
        /// The top left of the area that is drawn.
        origin: [f32; 2],
        /// The direction in which `gauss` blurs.
        axis: [f32; 2],
        /// The texture that is filtered.
        source: u32,
        /// A texture that is read at the pixel which is drawn.
        base: u32,
    }

    struct GradeArgs {
        /// A colour's position among the points of the curves is its distance from the first times the second.
        curve_low: [f32; 4],
        curve_scale: [f32; 4],
        /// The same for the cube.
        cube_low: [f32; 4],
        cube_scale: [f32; 4],
        /// The points of the curves, and then those of the cube.
        points: Ref<[f32; 4]>,
        /// Points along each channel, or zero if the table lacks that part.
        curve_size: u32,
        cube_size: u32,
        source: u32,
        strength: f32,
        pad: [u32; 2],
    }

    struct MaterialEffectArgs {
        data: [f32; 4],
        /// The viewport's left, top, width and height in the source.
        viewport: [f32; 4],
        /// The first and the last texel of the pass's area.
        stored: [f32; 4],
        pass: Ref<PassRecord>,
        texture_size: [f32; 2],
        source: u32,
        /// An index in the material table.
        material: u32,
        pad: [u32; 2],
    }

    struct SettleArgs {
        /// The textures that hold the pass's area before and after it drew.
        before: u32,
        after: u32,
    }

    struct TrailArgs {
        source: u32,
        /// How much an opaque pixel's alpha falls.
        amount: f32,
        /// What is added to eight-bit levels before they are rounded down.
        dither: f32,
    }

    struct DrawArgs {
        pass: Ref<PassRecord>,
        /// As in the pass's record, where each vertex would wait for them.
        quads: Ref<Quad>,
        images: Ref<ImageRecord>,
        /// The quads to draw, when `listed` is set; otherwise all are drawn.
        list: Ref<u32>,
        /// Clip space is a pixel position times this, less `clip_offset`.
        clip_scale: [f32; 2],
        clip_offset: [f32; 2],
        /// The viewport's corner in the target.
        origin: [f32; 2],
        listed: u32,
        /// From here on, all is as in the pass's record too. lavapipe's fragment shaders read a buffer once for each pixel,
        /// and these once for eight. This holds `LightingRecord::map`, and from bit 16 on its `directions`.
        light_planes: u32,
        ambient: [f32; 4],
        distant_color: [f32; 4],
        distant_direction: [f32; 4],
        light_map_size: [f32; 2],
        /// What a step up in the world adds to a pixel's x and y.
        rise: [f32; 2],
    }
}
