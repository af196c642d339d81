//! Draws into wgpu's textures, on a Vulkan device that throng and wgpu share.
//!
//! `recorder` turns a draw into wgpu command buffers, and follows them until they have run or never will. `renderer` is
//! the safe API around it, which submits those buffers itself. An engine that must submit them, as Bevy does, opens its
//! device with [`enable`] and [`WgpuDevice::adopt`], and calls [`WgpuRenderer::record`] and [`WgpuRenderer::end_frame`].

mod blitter;
mod device;
mod errors;
mod proxy;
mod receipt;
mod recorder;
mod renderer;
mod target;

pub use device::WgpuDevice;
#[allow(unused_imports, reason = "only an engine's plugin opens a device by itself")]
pub(crate) use device::{OPTIONAL_FEATURES, REQUIRED_FEATURES, check_backend, enable};
pub use renderer::{WgpuFrame, WgpuRenderer};
pub use target::WgpuTarget;
