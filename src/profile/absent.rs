//! The backend of a build without the `tracy` feature. It never connects, so it records nothing.

use crate::{Error, Result};
use std::ffi::CStr;
use std::panic::Location;

pub enum Span {}

pub fn start() -> Result<()> {
    Err(Error::Unsupported("throng was built without its `tracy` feature".into()))
}

pub fn is_connected() -> bool {
    false
}

pub fn span(_: &str, _: &Location<'_>) -> Option<Span> {
    None
}

pub fn message(_: &str) {}
pub fn plot(_: &'static CStr, _: f64) {}
pub fn frame_mark() {}
pub fn allocated(_: u64, _: u64) {}
pub fn freed(_: u64) {}

pub enum GpuTimeline {}

impl GpuTimeline {
    pub fn new(_: &str, _: u64, _: f32) -> Option<Self> {
        None
    }

    pub fn calibrate(&self, _: u64) {}
    pub fn begin(&mut self, _: &str, _: u64) {}
    pub fn end(&mut self, _: u64) {}
}
