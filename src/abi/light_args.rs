//! The push constants of the shaders in `shaders/lights`.

use super::lights::PlacedLight;
use super::pass::PassRecord;
use super::shadows::ShadowRecord;
use super::structs::{DispatchCommand, Length};
use super::{Mut, Ref};

super::reflect::shared_structs! {
    struct LightArgs {
        pass: Ref<PassRecord>,
        draw_indices: Ref<u32>,
        visible: Ref<Length>,
        /// One for each visible light, in the list's order.
        lights: Mut<PlacedLight>,
        /// What `lights/bins.glsl` describes.
        bins: Mut<u32>,
        /// The light map's half floats, and then those of its directions.
        pixels: Mut<[u32; 2]>,
        /// The sums of the patches that wait for another lap, laid out as `pixels` is.
        sums: Mut<[f32; 4]>,
        /// For each patch, the next light that it takes.
        cursors: Mut<u32>,
        /// Where a patch asks for another lap.
        next_lap: Mut<DispatchCommand>,
        /// With `SUM_SHADOWS`.
        shadow_record: Ref<ShadowRecord>,
        /// The map's size, in pixels and in tiles.
        size: [u32; 2],
        tiles: [u32; 2],
        lap: u32,
        /// The most plain lights that a patch takes in this lap.
        lap_lights: u32,
    }
}
