//! The stages of a frame, one to a file. They read the [mirror](super::mirror), and none can reach a scene.

pub mod animate;
pub mod cull;
pub mod draw;
pub mod effects;
pub mod expand;
pub mod freeze;
pub mod layers;
pub mod lights;
pub mod occlude;
pub mod output;
pub mod pick;
pub mod resolve;
pub mod shadows;
pub mod sort;
pub mod steps;
pub mod sun;
pub mod tiles;

use crate::Result;
use crate::gpu::Gpu;

/// The buffers and images that stages keep from frame to frame, apart from the scratch memory that all share.
pub struct Stages {
    pub picker: pick::Picker,
    pub draw: draw::Draw,
    pub tiles: tiles::Tiles,
    pub runs: layers::Runs,
    pub working_images: resolve::WorkingImages,
    pub effects: effects::Effects,
    pub lights: lights::LightMaps,
    pub shadows: shadows::Shadows,
    pub outputs: output::Outputs,
}

impl Stages {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            picker: pick::Picker::new(gpu)?,
            draw: draw::Draw::new(gpu)?,
            tiles: tiles::Tiles::new(gpu)?,
            runs: layers::Runs::new(gpu)?,
            working_images: Default::default(),
            effects: Default::default(),
            lights: Default::default(),
            shadows: Default::default(),
            outputs: Default::default(),
        })
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.draw.bytes()
            + self.tiles.bytes()
            + self.runs.bytes()
            + self.effects.buffer_bytes()
            + self.lights.bytes()
            + self.shadows.bytes()
    }

    pub fn image_bytes(&self) -> u64 {
        self.outputs.bytes() + self.working_images.bytes() + self.effects.image_bytes()
    }
}
