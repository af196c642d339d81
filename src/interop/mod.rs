//! Draws into wgpu's textures, on a Vulkan device that throng and wgpu share.
//!
//! `recorder` turns a draw into wgpu command buffers, and follows them until they have run or never will. `renderer` is
//! the safe API around it, which submits those buffers itself. Bevy opens its own device, so its plugin calls `enable` while
//! that happens, and then `WgpuDevice::adopt`.

mod blitter;
mod device;
mod errors;
mod proxy;
mod receipt;
mod recorder;
mod renderer;
mod target;

pub use device::WgpuDevice;
pub use renderer::{WgpuFrame, WgpuRenderer};
pub use target::WgpuTarget;
#[cfg(feature = "bevy")]
pub(crate) use {
    device::enable,
    errors::{check_alive, poll},
};
