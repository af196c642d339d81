//! What the shaders of masks and group opacity see.
//!
//! A *layer* is a group that is flattened into one picture before it is used: one that is faded, is masked, or is a
//! mask. A *run* is a stretch of the draw order that starts and ends with a layer.

use super::structs::DispatchCommand;

super::reflect::shared_structs! {
    /// An entry of a pass's table of layers, which runs from the front. A mask lies in front of the layers that use it,
    /// with no other mask between.
    struct LayerRecord {
        /// Its range of draw indices.
        first: u32,
        end: u32,
        opacity: f32,
        /// The index of its mask plus one, or zero.
        mask: u32,
        /// `LAYER_` flags.
        flags: u32,
        /// With `LAYER_IS_MASK`, how many masks lie in front of it.
        masks_before: u32,
    }

    /// What the device has found out about a layer in this frame.
    struct LayerExtent {
        /// Its range of the visible list.
        first: u32,
        end: u32,
        /// Its range of the pieces, which is the same in a pass without meshes.
        first_piece: u32,
        end_piece: u32,
        /// The first and last column and row of pixels that a mask may cover. Atomics find them, so they are no vector.
        left: u32,
        top: u32,
        right: u32,
        bottom: u32,
    }

    /// A tile that a run touches.
    struct RunTile {
        /// Its index in its region.
        index: u32,
        /// Whether the run changes any of its pixels.
        painted: u32,
        /// Whether any of its pixels has a lift, which `layers/planes.glsl` explains.
        lifted: u32,
    }

    /// The indirect arguments that cover the tiles which a run touches in one region.
    struct RunCommands {
        /// A `VkDrawIndirectCommand`.
        vertex_count: u32,
        instance_count: u32,
        first_vertex: u32,
        first_instance: u32,
        composite: DispatchCommand,
    }
}
