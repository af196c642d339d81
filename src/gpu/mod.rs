//! Vulkan objects that free themselves, and a recorder for commands. Knows nothing of sprites.

mod adapter;
mod belt;
mod bindless;
mod commands;
mod copies;
mod device;
mod handle;
mod image;
mod instance;
mod memory;
mod needs;
mod pipeline;
mod queries;
mod queue;
mod rect;
#[doc(hidden)]
pub mod testing;
mod texture_layout;

pub use adapter::{DeviceInfo, DeviceKind, Features};
pub use belt::StagingBelt;
pub use bindless::TextureTable;
pub use commands::{Access, Commands, InBuffer};
pub use copies::{ImageRegion, TargetRect};
pub use device::{Gpu, GpuOptions};
pub use handle::Owned;
pub use image::{Image, ImageShape};
pub use instance::{ValidationLog, load_vulkan};
pub use memory::{Buffer, Location};
pub use needs::Needs;
pub use pipeline::{Blending, Output, Pipeline, PipelineKey, PipelineLayout, Spirv, VertexInput};
pub use queries::{InvocationQuery, Invocations, Timestamps};
pub use queue::{FRAMES_IN_FLIGHT, FrameEnd, Queue, SwapchainSemaphores};
pub use rect::PixelRect;

use crate::{Error, Result};
use ash::vk;

/// Turns a Vulkan result into throng's.
pub trait During<T> {
    /// `action` names what was being done. The message puts it after "could not".
    fn during(self, action: &'static str) -> Result<T>;
}

impl<T> During<T> for Result<T, vk::Result> {
    fn during(self, action: &'static str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_SURFACE_LOST_KHR => {
                Error::Window("its surface was lost; draw the scene with a new renderer".into())
            }
            _ => Error::Vulkan { action, code },
        })
    }
}
