//! The push constants of the shaders that expand meshes.

use super::expand::Window;
use super::structs::{DispatchCommand, DrawCommand, Length};
use super::{Mut, PassRecord, Ref};

super::reflect::shared_structs! {
    /// For all shaders of `expand`.
    struct ExpandArgs {
        pass: Ref<PassRecord>,
        visible: Ref<Length>,
        /// The length of the list of sprites that occlusion has left.
        drawn: Ref<Length>,
        /// With `EXPAND_CHOSEN`, one bit for each visible sprite: whether it has any pieces.
        chosen: Ref<u32>,
        /// Each visible sprite's first piece, counted from that of its workgroup's first sprite.
        offsets: Mut<u32>,
        /// The first piece of each `WORKGROUP` visible sprites, and then the number of all pieces.
        bases: Mut<u32>,
        window: Mut<Window>,
        /// Each span's part, and its number within that.
        spans: Mut<[u32; 2]>,
        /// The window's `spans`.
        span_length: Mut<Length>,
        /// The length of each run of layers.
        runs: Ref<Length>,
        /// With `EXPAND_IF_ASKED`, the window is left empty unless this dispatch has any workgroups.
        asked: Ref<DispatchCommand>,
        commands: Mut<DrawCommand>,
        command_capacity: u32,
        /// One of the `STRETCH_` values, the index of its run, and the number of runs.
        stretch: u32,
        run: u32,
        run_count: u32,
        /// The window has room for `take` pieces, and follows `skip` others of its stretch.
        skip: u32,
        take: u32,
        /// `EXPAND_` flags.
        flags: u32,
        pad: u32,
    }
}
