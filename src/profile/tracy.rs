//! The backend that reports to Tracy. Only `start` and `is_connected` are called before a profiler connects.

use crate::Result;
use std::ffi::CStr;
use std::panic::Location;
use tracy_client::{Client, GpuContext, GpuContextType, sys};

pub use tracy_client::Span;

/// Tracy tells memory pools apart by the address of their name, so it must be a static.
static DEVICE_MEMORY: &CStr = c"device memory";

pub fn start() -> Result<()> {
    Client::start();
    Ok(())
}

#[inline]
pub fn is_connected() -> bool {
    Client::is_connected()
}

pub fn span(name: &str, caller: &Location<'_>) -> Option<Span> {
    Client::running().map(|client| client.span_alloc(Some(name), "", caller.file(), caller.line(), 0))
}

pub fn message(text: &str) {
    if let Some(client) = Client::running() {
        client.message(text, 0);
    }
}

pub fn plot(name: &'static CStr, value: f64) {
    // SAFETY: the client is running, and the name lives for ever.
    unsafe { sys::___tracy_emit_plot(name.as_ptr(), value) }
}

pub fn frame_mark() {
    tracy_client::frame_mark();
}

pub fn allocated(id: u64, bytes: u64) {
    // SAFETY: the client is running, the pool's name lives for ever, and the pointer is only a label.
    unsafe { sys::___tracy_emit_memory_alloc_named(id as *const _, bytes as usize, DEVICE_MEMORY.as_ptr()) }
}

pub fn freed(id: u64) {
    // SAFETY: the client is running, the pool's name lives for ever, and the pointer is only a label.
    unsafe { sys::___tracy_emit_memory_free_named(id as *const _, DEVICE_MEMORY.as_ptr()) }
}

/// A device's row in Tracy. Zones are reported whole once their frame is done, so that a profiler which connects at
/// any moment never gets the end of a zone from an earlier frame.
pub struct GpuTimeline {
    context: GpuContext,
    /// The id of the next timestamp, by which Tracy pairs it with the start or end of a zone.
    query: u16,
}

impl GpuTimeline {
    /// Adds a row. `now` is the device's tick count at this moment, and `period` the nanoseconds in a tick.
    pub fn new(name: &str, now: u64, period: f32) -> Option<Self> {
        let context =
            Client::running()?.new_gpu_context(Some(name), GpuContextType::Vulkan, now as i64, period).ok()?;
        Some(Self { context, query: 0 })
    }

    /// Ties the device's tick count at this moment to the CPU's clock.
    pub fn calibrate(&self, now: u64) {
        self.context.sync_gpu_time(now as i64);
    }

    /// Starts a zone at a tick count of the device.
    pub fn begin(&mut self, name: &str, tick: u64) {
        self.context.begin_span_alloc(name, "", "", 0, self.query);
        self.stamp(tick);
    }

    /// Ends the innermost open zone at a tick count of the device.
    pub fn end(&mut self, tick: u64) {
        self.context.end_span(self.query);
        self.stamp(tick);
    }

    fn stamp(&mut self, tick: u64) {
        self.context.upload_gpu_timestamp(self.query, tick as i64);
        self.query = self.query.wrapping_add(1);
    }
}
