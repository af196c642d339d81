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
#[doc(hidden)]
pub mod testing;

pub use adapter::{DeviceInfo, DeviceKind, Features};
pub use belt::Belt;
pub use bindless::TextureTable;
pub use commands::{Access, Commands};
pub use copies::Part;
pub use device::{Gpu, GpuOptions};
pub use handle::Owned;
pub use image::{Image, ImageShape};
pub use instance::{ValidationLog, load_vulkan};
pub use memory::{Buffer, Location};
pub use needs::Needs;
pub use pipeline::{Blending, Output, Pipeline, PipelineLayout, Spirv, VertexInput};
pub use queries::{Invocations, Timestamps};
pub use queue::{FRAMES_IN_FLIGHT, Finish, Queue, Signals};

use crate::{Error, Result};
use ash::vk;

/// Turns a Vulkan result into ours.
pub trait During<T> {
    /// Names what was being done, to follow "could not".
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

/// Locks a mutex whose contents stay sound even if a holder panicked.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
