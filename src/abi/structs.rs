//! Structs shared with the shaders. Fields are ordered so that `repr(C)` and std430 agree.

use super::{Mut, Ref};

super::reflect::shared_structs! {
    /// An entry of the image table.
    struct ImageRecord {
        /// Left, top, width and height in the texture, in texels. Those within `trim` are not the image's own.
        rect: [f32; 4],
        /// A fraction of the image's size.
        pivot: [f32; 2],
        /// In texels.
        texture_size: [f32; 2],
        /// The id that sprites must hold to use this entry.
        id: u32,
        /// The descriptor index, and `TEXTURE_` flags.
        texture: u32,
        /// Where the image's opacity field starts in `Pass::fields`, in words.
        field: u32,
        /// The width and height of a field block in texels, 16 bits each.
        field_block: u32,
        /// The nine-slice borders in texels, 16 bits each: left and top, then right and bottom.
        slices: [u32; 2],
        /// Its place among its atlas's images.
        ordinal: u32,
        /// World units to a texel.
        unit: f32,
        /// The clear margins that are not stored, packed as `slices` is. Each has a clear line of texels inside it.
        trim: [u32; 2],
        /// With `TEXTURE_DISTANCES`, how many texels lie between the values 0 and 1.
        distance_range: f32,
        pad: u32,
    }

    /// An entry of the material table.
    struct MaterialRecord {
        /// For each texture, where its list of image indices starts in `Pass::maps`.
        map_starts: [u32; 4],
        /// The lengths of those lists. Zero is no texture.
        map_counts: [u32; 4],
        /// For each texture, its `WRAP_` bits, `MAP_MATCHING` and `TEXTURE_NEAREST`.
        samplers: [u32; 4],
        /// The id that sprites must hold to use this entry.
        id: u32,
        /// Its branch of the fragment shader.
        shader: u32,
        /// `MATERIAL_` flags.
        flags: u32,
        /// Texels by which quads grow on each side.
        margin: f32,
        /// Its range of `Pass::params`.
        first_param: u32,
        param_count: u32,
        pad: [u32; 2],
    }

    /// What a nine-sliced or tiled sprite covers, in texels.
    struct Extent {
        size: [f32; 2],
        offset: [f32; 2],
        /// Added to `offset` each second.
        velocity: [f32; 2],
        /// `WRAP_` bits.
        wrap: u32,
        pad: u32,
    }

    /// An entry of the group table.
    struct GroupRecord {
        /// The columns of the group's 2x2 matrix.
        linear: [f32; 4],
        /// Left, top, right and bottom, after the transform.
        clip: [f32; 4],
        translation: [f32; 2],
        /// Straight-alpha RGBA8.
        tint: u32,
        /// `GROUP_` flags.
        flags: u32,
        positions: Ref<[f32; 2]>,
        /// Scale x, scale y, rotation, height.
        poses: Ref<[f32; 4]>,
        images: Ref<u32>,
        tints: Ref<u32>,
        /// `STATE_` bits.
        states: Ref<u32>,
        depths: Ref<f32>,
        pivots: Ref<[f32; 2]>,
        /// Left, top, right and bottom, as fractions of the image.
        crops: Ref<[f32; 4]>,
        extents: Ref<Extent>,
        /// A straight-alpha RGBA8 for each corner.
        corners: Ref<[u32; 4]>,
        data: Ref<[f32; 4]>,
        /// These two with `GROUP_LINKS`: the columns of each parent's matrix, and the x, y and height to sort by.
        linears: Ref<[f32; 4]>,
        sort_places: Ref<[f32; 4]>,
        /// Slots in each column, holes included.
        len: u32,
        pad: u32,
    }

    /// One group's run of places. Places number the slots of all drawn groups, back to front.
    struct Span {
        first: u32,
        group: u32,
        /// How many sorted groups lie behind it.
        sorted_before: u32,
        pad: u32,
    }

    /// A sprite projected to pixels. Corners run top left, top right, bottom left, bottom right in the image.
    struct Quad {
        x: [f32; 4],
        y: [f32; 4],
        w: [f32; 4],
        /// An index into the image table, the material's index, and `QUAD_` flags.
        image: u32,
        /// The sprite's tint times its group's.
        tint: u32,
        /// `STATE_` bits in the low half, the group's index in the high half.
        state_group: u32,
        slot: u32,
    }

    /// `VkDispatchIndirectCommand`. It is no vector, because Metal refuses an atomic on a vector's component.
    struct DispatchCommand {
        x: u32,
        y: u32,
        z: u32,
    }

    /// The length of a list that the GPU built, with the indirect dispatches that cover it.
    struct Length {
        /// Workgroups for one thread an item.
        each: DispatchCommand,
        /// Workgroups for one `SORT_TILE` each.
        tiles: DispatchCommand,
        len: u32,
        pad: u32,
    }

    /// A 64-bit sum that shaders add to with 32-bit atomics.
    struct WideSum {
        low: u32,
        high: u32,
    }

    /// What the GPU counted in a pass.
    struct Counts {
        /// The estimated cost of drawing the visible sprites, in pixels.
        visible_cost: WideSum,
        /// The same for the sprites that occlusion leaves.
        drawn_cost: WideSum,
        invalid: u32,
        visible: u32,
        drawn: u32,
        commands: u32,
    }

    /// `VkDrawIndexedIndirectCommand`.
    struct DrawCommand {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        vertex_offset: u32,
        first_instance: u32,
    }

    /// A camera. Points are world units from its centre: x, y and height.
    struct View {
        /// The rows of the matrix from points to pixels, depth and `w`.
        to_x: [f32; 4],
        to_y: [f32; 4],
        to_z: [f32; 4],
        to_w: [f32; 4],
        /// What a step along a billboard's x axis adds to those four.
        across: [f32; 4],
        /// The same for its y axis, if it faces the camera and if it stands upright.
        down: [f32; 4],
        upright_down: [f32; 4],
        /// The same three steps as world directions.
        world_across: [f32; 4],
        world_down: [f32; 4],
        world_upright_down: [f32; 4],
        /// The rows of the matrix from pixels to homogeneous points on the ground.
        ground_x: [f32; 4],
        ground_y: [f32; 4],
        ground_w: [f32; 4],
        /// The direction in which things get nearer.
        nearer: [f32; 4],
        /// The direction in which they do along the ground.
        toward: [f32; 2],
        /// -1 if y is up, else 1.
        y_sign: f32,
        /// The least `w` that is drawn.
        near: f32,
    }

    /// What every stage of a pass knows.
    struct Pass {
        view: View,
        /// The viewport's size in pixels.
        size: [f32; 2],
        /// The `FACING_` value of sprites that have none.
        facing: u32,
        /// `PASS_` flags.
        flags: u32,
        /// Cells across and down the finest level of the occlusion grid.
        grid: [u32; 2],
        /// A finest cell is `1 << cell_shift` pixels wide.
        cell_shift: u32,
        place_count: u32,
        span_count: u32,
        image_count: u32,
        /// The scene's clock in ticks, low word first.
        clock: [u32; 2],
        material_count: u32,
        /// Textures with a longer side than this are split.
        max_side: f32,
        spans: Ref<Span>,
        groups: Ref<GroupRecord>,
        /// Group origins relative to the camera, as a coarse (x, y) and the remainder.
        anchors: Ref<[f32; 4]>,
        images: Ref<ImageRecord>,
        /// Opacity fields, four signed bytes a word.
        fields: Ref<u32>,
        quads: Mut<Quad>,
        /// The occlusion grid, finest level first: the nearest rank that covers each cell whole.
        cells: Mut<u32>,
        counts: Mut<Counts>,
        materials: Ref<MaterialRecord>,
        params: Ref<[f32; 4]>,
        maps: Ref<u32>,
    }
}
