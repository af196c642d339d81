//! Profiling with [Tracy](https://github.com/wolfpld/tracy).
//!
//! Nothing listens until [`start`] is called, and then only on loopback. Until a profiler connects, and always
//! without the `tracy` feature, the functions here do nothing.
//!
//! ```
//! fn think() {
//!     let _zone = throng::profile::zone("think");
//!     throng::profile::plot(c"units", 1200.0);
//! }
//! # think();
//! ```

#[cfg_attr(feature = "tracy", path = "tracy.rs")]
#[cfg_attr(not(feature = "tracy"), path = "absent.rs")]
mod backend;

use crate::Result;
use std::ffi::CStr;
use std::fmt;
use std::panic::Location;
use std::time::Duration;

pub(crate) use backend::GpuTimeline;

/// The release of Tracy whose profiler can connect.
pub const TRACY_VERSION: &str = "0.14";

/// Listens for Tracy on loopback, port 8086 or the next free one, for the rest of the process.
///
/// # Errors
/// [`Error::Unsupported`](crate::Error::Unsupported) without the `tracy` feature.
pub fn start() -> Result<()> {
    backend::start()
}

/// Calls [`start`], then waits for a profiler to connect.
pub fn start_and_wait() -> Result<()> {
    start()?;
    while !is_connected() {
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Whether a profiler is recording.
#[inline]
pub fn is_connected() -> bool {
    backend::is_connected()
}

/// Gives a connected profiler time to fetch what was last recorded. Call it before the process ends.
pub fn flush() {
    // The client sends every 10 ms, and the profiler then asks for the names that it has not seen.
    if is_connected() {
        std::thread::sleep(Duration::from_millis(300));
    }
}

/// A span of time on this thread, which ends when it is dropped.
#[must_use = "the zone ends when this is dropped"]
pub struct Zone(Option<backend::Span>);

impl fmt::Debug for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zone").field("is_recorded", &self.0.is_some()).finish()
    }
}

/// Starts a CPU zone.
#[inline]
#[track_caller]
pub fn zone(name: &str) -> Zone {
    let caller = Location::caller();
    Zone(is_connected().then(|| backend::span(name, caller)).flatten())
}

/// Puts a line in Tracy's message list. It is formatted only if a profiler is connected.
pub fn message(text: fmt::Arguments<'_>) {
    if is_connected() {
        backend::message(&text.to_string());
    }
}

/// Adds a point to the plot of this name.
pub fn plot(name: &'static CStr, value: f64) {
    if is_connected() {
        backend::plot(name, value);
    }
}

/// Ends a frame on Tracy's timeline.
pub(crate) fn frame_mark() {
    if is_connected() {
        backend::frame_mark();
    }
}

/// Reports device memory taken for the resource `id`.
pub(crate) fn allocated(id: u64, bytes: u64) {
    if is_connected() {
        backend::allocated(id, bytes);
    }
}

/// Reports that the memory of resource `id` was given back.
pub(crate) fn freed(id: u64) {
    if is_connected() {
        backend::freed(id);
    }
}
