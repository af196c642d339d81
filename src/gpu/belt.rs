//! Host-visible memory for one frame's uploads.

use super::{Buffer, Gpu, Location};
use crate::Result;

/// The smallest chunk. Small uploads share one.
const CHUNK: u64 = 256 << 10;
/// A chunk that was mostly idle this many times in a row is given back, so that one large upload is not paid for
/// for ever.
const PATIENCE: u32 = 16;

struct Chunk {
    buffer: Buffer,
    used: u64,
    idle: u32,
}

/// Room for an upload: fill `bytes`, then let the device read them from `buffer` at `offset`.
pub struct Staged<'a> {
    pub bytes: &'a mut [u8],
    pub buffer: ash::vk::Buffer,
    pub offset: u64,
    pub address: u64,
}

/// Hands out staging memory, which stays put until [`Belt::reset`].
#[derive(Default)]
pub struct Belt {
    /// Smallest first, so that a large chunk serves only what needs it.
    chunks: Vec<Chunk>,
    staged: u64,
}

impl Belt {
    /// Makes all memory available again. The device must be done with it.
    pub fn reset(&mut self) {
        self.staged = 0;
        self.chunks.retain_mut(|chunk| {
            let earned = chunk.used * 4 >= chunk.buffer.size() || (chunk.used > 0 && chunk.buffer.size() == CHUNK);
            chunk.idle = if earned { 0 } else { chunk.idle + 1 };
            chunk.used = 0;
            chunk.idle < PATIENCE
        });
    }

    pub fn stage(&mut self, gpu: &Gpu, len: usize) -> Result<Staged<'_>> {
        let size = (len as u64).next_multiple_of(16);
        let index = match self.chunks.iter().position(|chunk| chunk.used + size <= chunk.buffer.size()) {
            Some(index) => index,
            None => {
                // Some headroom for uploads that vary, and geometric growth for frames with very many.
                let wanted = (size + size / 8).max(self.staged / 2).min(gpu.info().max_buffer).max(size).max(CHUNK);
                let buffer = Buffer::new(gpu, "an upload", wanted, Location::CpuToGpu)?;
                let index = self.chunks.partition_point(|chunk| chunk.buffer.size() <= wanted);
                self.chunks.insert(index, Chunk { buffer, used: 0, idle: 0 });
                index
            }
        };
        let chunk = &mut self.chunks[index];
        let offset = chunk.used;
        chunk.used += size;
        self.staged += len as u64;
        let (buffer, address) = (chunk.buffer.raw(), chunk.buffer.at(offset));
        Ok(Staged { bytes: &mut chunk.buffer.mapped_mut()[offset as usize..][..len], buffer, offset, address })
    }

    /// Stages a copy of `bytes`.
    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) -> Result<Staged<'_>> {
        let staged = self.stage(gpu, bytes.len())?;
        staged.bytes.copy_from_slice(bytes);
        Ok(staged)
    }

    /// Bytes handed out since the reset.
    pub fn staged(&self) -> u64 {
        self.staged
    }

    /// Bytes of memory held.
    pub fn bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.buffer.size()).sum()
    }
}
