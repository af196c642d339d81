//! Opens a device that behaves like another, so that one machine can test the paths that others take.
//!
//! This is for throng's own tests. It has no stability promise, and may change or go in any release.

use super::adapter::Adapter;
use super::{Gpu, GpuOptions, PipelineLayout};
use crate::Result;

/// How a device departs from what it really is. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// Draw as on a device without `drawIndirectCount`.
    pub force_count_fallback: bool,
    /// Behave as a device without dual-source blending or BC textures, whose images stop at 4,096 pixels a side, which
    /// is the least that Vulkan allows, and whose timestamps need MoltenVK's workaround.
    pub force_least_device: bool,
    /// Treat a software device as a GPU, so that the tiled rasteriser takes a GPU's long laps.
    pub force_hardware_laps: bool,
    /// Treat lavapipe as a GPU, so that occlusion and the tiled rasteriser take a GPU's shaders.
    pub force_hardware_shaders: bool,
    /// With `true`, small groups have blocks too, and keep them through every edit. With `false`, no group has any.
    pub force_blocks: Option<bool>,
    /// Expand meshes in windows of this many pieces, which is a multiple of 512.
    pub force_window_pieces: Option<u32>,
    /// Behave as a device without timestamps.
    pub force_no_timestamps: bool,
    /// Treat lavapipe as a driver that finishes a pipeline when it is made, so that a window readies general programs.
    pub force_early_compiling: bool,
    /// Have the sampler mix two mip levels. throng mixes them itself, so only a yardstick has a use for this.
    pub force_trilinear_sampler: bool,
}

impl Overrides {
    pub(super) fn apply(self, adapter: &mut Adapter) {
        adapter.overrides = self;
        adapter.info.draw_indirect_count &= !self.force_count_fallback;
        adapter.limits_loops &= !self.force_hardware_laps;
        adapter.runs_lanes_in_turn &= !self.force_hardware_shaders;
        adapter.info.timestamps &= !self.force_no_timestamps;
        adapter.compiles_on_first_use &= !self.force_early_compiling;
        if self.force_least_device {
            adapter.info.dual_source_blending = false;
            adapter.info.bc_textures = false;
            adapter.info.max_image = 4096;
            adapter.defers_timestamps = true;
        }
    }
}

/// Opens a device as [`Gpu::new`] does, with these overrides.
pub fn open(options: &GpuOptions, overrides: Overrides) -> Result<Gpu> {
    Gpu::with_overrides(options, overrides)
}

/// Keeps the pipelines that a device's renderers share, even while it has no renderer, until the result is dropped.
pub fn keep_pipelines(gpu: &Gpu) -> Result<Box<dyn Send>> {
    Ok(Box::new(PipelineLayout::of(gpu)?))
}
