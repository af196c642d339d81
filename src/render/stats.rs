//! What is known about finished frames.

use super::OverBudget;
use crate::gpu::Invocations;
use std::ffi::CStr;

/// One part of a frame on the GPU. Its name serves timestamps, Tracy's zones and Vulkan's debug labels alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Edits and new textures reach the device.
    Upload,
    /// Compute steps, flipbooks, tweens, emitters and the hierarchy move sprites.
    Animate,
    /// The lights in view are found, and summed into a light map.
    Lights,
    /// Blockers are drawn into their mask, and lights' rays are cast through it.
    Shadows,
    /// Sprites in view are found and listed.
    Cull,
    /// Groups that ask for it are sorted.
    Sort,
    /// Masks and faded groups are found among the listed sprites. Compositing them counts towards `Draw` or `Tiles`.
    Layers,
    /// Picks are answered.
    Pick,
    /// Listed sprites become quads. Runs in frames without occlusion.
    Project,
    /// Listed sprites become quads, and hidden ones are dropped.
    Occlude,
    /// The triangles of meshes are numbered. Posing and making them counts towards `Draw` or `Tiles`.
    Expand,
    /// The indirect commands are written.
    Commands,
    /// The target is cleared and the quads are drawn.
    Draw,
    /// The tiled rasteriser bins and composites the quads, in place of `Commands` and `Draw`.
    Tiles,
    /// Post effects change the picture of the world. The HUD then goes through the earlier stages on its own.
    Effects,
}

impl Stage {
    /// All stages, in the order in which they run.
    pub const ALL: [Self; 15] = [
        Self::Upload,
        Self::Animate,
        Self::Lights,
        Self::Shadows,
        Self::Cull,
        Self::Sort,
        Self::Layers,
        Self::Pick,
        Self::Project,
        Self::Occlude,
        Self::Expand,
        Self::Commands,
        Self::Draw,
        Self::Tiles,
        Self::Effects,
    ];

    pub(super) fn label(self) -> &'static CStr {
        match self {
            Self::Upload => c"upload",
            Self::Animate => c"animate",
            Self::Lights => c"lights",
            Self::Shadows => c"shadows",
            Self::Cull => c"cull",
            Self::Sort => c"sort",
            Self::Layers => c"layers",
            Self::Pick => c"pick",
            Self::Project => c"project",
            Self::Occlude => c"occlude",
            Self::Expand => c"expand",
            Self::Commands => c"commands",
            Self::Draw => c"draw",
            Self::Tiles => c"tiles",
            Self::Effects => c"effects",
        }
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.label().to_str().unwrap_or_default()
    }
}

/// Defines `Counters` from rows of a name, and the function that combines it over frames.
macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident by $combine:ident,)*) => {
        /// What a frame held and did.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Counters { $($(#[$doc])* pub $name: u64,)* }

        impl Counters {
            pub(super) fn accumulate(&mut self, frame: &Self) {
                $(self.$name = self.$name.$combine(frame.$name);)*
            }

            pub(super) fn plot(&self) {
                $(
                    if let Ok(name) = const { CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()) } {
                        crate::profile::plot(name, self.$name as f64);
                    }
                )*
            }
        }
    };
}

counters! {
    /// Sprites in the scene.
    sprites by saturating_add,
    /// Passes drawn. `visible`, `drawn` and `invalid` are sums over them.
    passes by saturating_add,
    /// Passes that the tiled rasteriser drew.
    tiled_passes by saturating_add,
    /// Sprites left after view culling.
    visible by saturating_add,
    /// Sprites left after occlusion culling, and so drawn.
    drawn by saturating_add,
    /// Triangles of the meshes and figures among those.
    triangles by saturating_add,
    /// Lights that reach into the view of a lit pass or below it, summed over those passes. They do not count as `visible`.
    lights by saturating_add,
    /// Sprites skipped for a non-finite value or an image, material or mesh that the scene lacks.
    invalid by saturating_add,
    /// Draw calls: one for each indirect pass that has any area, and none for a tiled one. A HUD over effects, masks,
    /// group opacity, shadows and each further two million triangles add some.
    draw_calls by saturating_add,
    /// Indirect draw commands that the GPU wrote, each for up to 16,383 sprites of any groups.
    indirect_commands by saturating_add,
    /// Compute steps that were due, and that a window or an embedded renderer left for later frames.
    steps_behind by max,
    /// Compute dispatches.
    dispatches by saturating_add,
    /// Compute and graphics pipelines bound.
    pipeline_binds by saturating_add,
    /// Descriptor sets bound.
    descriptor_binds by saturating_add,
    /// Pipelines that the frame had to wait for. A renderer's `prepare` makes them ahead of time, and those are not
    /// counted, nor are those that a window compiles in the background.
    pipelines_made by saturating_add,
    /// Bytes sent to the device, textures included.
    upload_bytes by saturating_add,
    /// Bytes of buffers: sprites, scratch and staging.
    buffer_bytes by max,
    /// Bytes of textures.
    texture_bytes by max,
    /// Bytes of targets.
    target_bytes by max,
}

impl Counters {
    /// Bytes of buffers, textures and targets together.
    pub fn memory_bytes(&self) -> u64 {
        self.buffer_bytes + self.texture_bytes + self.target_bytes
    }
}

/// The last frame that the device is known to have finished. It trails the frame being recorded, because nothing
/// waits for it.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The frame's number, from 1. It is 0 until one has finished.
    pub frame: u64,
    /// What it held and did.
    #[serde(flatten)]
    pub counters: Counters,
    /// Milliseconds on the GPU, where the device has timestamps.
    pub gpu_ms: Option<f64>,
    /// The device's own counts, if [`GpuOptions::pipeline_statistics`](crate::GpuOptions::pipeline_statistics) was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invocations: Option<Invocations>,
    /// The budgets that it went over.
    pub over_budget: OverBudget,
    /// Whether [`Raster::Auto`](crate::Raster::Auto) was still timing the rasterisers, so that the frame may have been
    /// drawn by the slower one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub choosing_raster: bool,
    #[serde(skip)]
    pub(super) stage_ms: [Option<f64>; Stage::ALL.len()],
}

impl Stats {
    /// Milliseconds that a stage took on the GPU in all passes together, if it ran and was timed.
    pub fn stage_ms(&self, stage: Stage) -> Option<f64> {
        self.stage_ms[stage as usize]
    }
}

/// All finished frames together.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// How many there were, which is also the last one's number.
    pub frames: u64,
    /// Their counters summed, except for memory and `steps_behind`, where it is the peak.
    pub counters: Counters,
    /// How many went over a budget.
    pub frames_over_budget: u64,
}
