//! The push constants of the shaders in `shaders/layers`.

use super::layers::{RunCommands, RunTile};
use super::pass::PassRecord;
use super::structs::{DrawCommand, Length};
use super::{Mut, Ref};

super::reflect::shared_structs! {
    struct LocateArgs {
        /// The range of draw indices of each run.
        run_firsts: [u32; 4],
        run_ends: [u32; 4],
        pass: Ref<PassRecord>,
        draw_indices: Ref<u32>,
        visible: Ref<Length>,
        /// Receives each run's part of the visible list.
        runs: Mut<Length>,
    }

    /// For `bounds.comp`, `cover.comp` and `list.comp` of `layers`.
    struct RunArgs {
        pass: Ref<PassRecord>,
        /// The run's part of the visible list.
        run: Ref<Length>,
        /// If `occluded`, one bit for each visible sprite.
        showing: Ref<u32>,
        /// One bit for each tile of the pass's area, in rows of `row_words`.
        touched: Mut<u32>,
        tiles: Mut<RunTile>,
        commands: Mut<RunCommands>,
        /// The first and last pixel of the pass's area, in the viewport.
        first_pixel: [u32; 2],
        last_pixel: [u32; 2],
        /// The region whose tiles are listed: its first tile, and its tiles across and down.
        first_tile: [u32; 2],
        tile_counts: [u32; 2],
        /// Zero if the touched tiles are not wanted.
        row_words: u32,
        occluded: u32,
    }

    struct GapArgs {
        /// Each run's part of the visible list.
        runs: Ref<Length>,
        /// If `listed`, the quads that occlusion has left.
        list: Ref<u32>,
        drawn: Ref<Length>,
        commands: Mut<DrawCommand>,
        capacity: u32,
        listed: u32,
        /// The gap lies behind the run of this index, or in front of all if it is `run_count`.
        gap: u32,
        run_count: u32,
    }

    /// For the shaders that draw a composited run.
    struct RunDrawArgs {
        tiles: Ref<RunTile>,
        pixels: Ref<[u32; 2]>,
        /// The region, in the target.
        corner: [u32; 2],
        size: [u32; 2],
        /// The entries of `pixels` in each plane.
        plane: u32,
        pad: u32,
    }
}
