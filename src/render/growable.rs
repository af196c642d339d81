//! Buffers that grow and shrink with a frame's needs.

use super::context::FrameContext;
use crate::gpu::{Buffer, Gpu, Location};
use crate::{Result, profile};

/// Rounds up by at most an eighth, to one of few sizes. Each is a multiple of 4.
pub fn size_class(size: u64) -> u64 {
    size.next_multiple_of((size.next_power_of_two() / 16).max(4))
}

/// A buffer that is replaced by a larger or smaller one as needed, with enough slack that this is rare.
pub struct GrowableBuffer {
    pub buffer: Buffer,
    what: &'static str,
}

impl GrowableBuffer {
    pub fn new(gpu: &Gpu, what: &'static str) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(gpu, what, 4096, Location::GpuOnly)?, what })
    }

    /// Makes it hold at least `bytes`. If it is replaced for that, its contents are lost.
    pub fn fit(&mut self, frame: &mut FrameContext<'_>, bytes: u64) -> Result<()> {
        let (gpu, capacity) = (frame.commands.gpu(), self.buffer.size());
        if bytes > capacity || (bytes * 4 < capacity && capacity > 1 << 20) {
            let grown = if bytes > capacity { capacity + capacity / 4 } else { 4096 };
            let size = size_class(bytes.max(grown)).min(gpu.info().max_buffer).max(bytes);
            profile::message(format_args!("resizing {} to {size} bytes", self.what));
            let old = std::mem::replace(&mut self.buffer, Buffer::new(gpu, self.what, size, Location::GpuOnly)?);
            frame.retire(old);
        }
        Ok(())
    }
}
