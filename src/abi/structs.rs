//! Structs shared with the shaders. Fields are ordered so that `repr(C)` and std430 agree.

use super::{Mut, Ref};

super::reflect::shared_structs! {
    /// An entry of the image table.
    struct ImageRecord {
        /// Left, top, width and height in the texture, in texels.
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
    }

    /// An entry of the group table.
    struct GroupRecord {
        /// The columns of the group's 2x2 matrix.
        linear: [f32; 4],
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
        /// Slots in each column, holes included.
        len: u32,
        pad0: u32,
        pad1: [u32; 2],
    }

    /// One group's run of places. Places number the slots of all drawn groups, back to front.
    struct Span {
        first: u32,
        group: u32,
        /// Its entry in `Pass::anchors`.
        anchor: u32,
        /// How many sorted groups lie behind it.
        sorted_before: u32,
    }

    /// A sprite projected to pixels. Corners run top left, top right, bottom left, bottom right in the image.
    struct Quad {
        x: [f32; 4],
        y: [f32; 4],
        w: [f32; 4],
        /// An index into the image table.
        image: u32,
        /// The sprite's tint times its group's.
        tint: u32,
        /// `STATE_` bits in the low half, the group's index in the high half.
        state_group: u32,
        slot: u32,
    }

    /// The length of a list that the GPU built, with the indirect dispatches that cover it.
    struct Length {
        /// Workgroups for one thread an item.
        each: [u32; 4],
        /// Workgroups for one `SORT_TILE` each.
        tiles: [u32; 4],
        len: u32,
        pad0: u32,
        pad1: [u32; 2],
    }

    /// What the GPU counted in a pass.
    struct Counts {
        /// Estimated drawing cost in pixels, low word first: of the visible sprites, then of the drawn ones.
        costs: [u32; 4],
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

    /// What every stage of a pass knows.
    struct Pass {
        /// The columns of the matrix from camera-relative world units to pixels.
        linear: [f32; 4],
        /// The target's size in pixels.
        size: [f32; 2],
        /// Pixels up the screen for each unit of height.
        lift: f32,
        /// `PASS_` flags.
        flags: u32,
        /// Cells across and down the finest level of the occlusion grid.
        grid: [u32; 2],
        /// A finest cell is `1 << cell_shift` pixels wide.
        cell_shift: u32,
        place_count: u32,
        span_count: u32,
        image_count: u32,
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
        pad: [u32; 2],
    }
}
