//! Host-visible memory for one frame's uploads.

use super::{Buffer, Gpu, Location};
use crate::Result;

/// The bytes of the smallest block. Small uploads share one.
const SMALLEST_BLOCK: u64 = 256 << 10;
/// A block that was mostly unused in this many frames in a row is freed, so that one large upload does not hold
/// its memory for ever.
const IDLE_FRAMES: u32 = 16;

struct Block {
    buffer: Buffer,
    used: u64,
    idle_frames: u32,
}

/// Room for an upload: fill `bytes`, then let the device read them from `buffer` at `offset`.
pub struct Staged<'a> {
    pub bytes: &'a mut [u8],
    pub buffer: ash::vk::Buffer,
    pub offset: u64,
    pub address: u64,
}

/// Hands out staging memory, which stays put until [`StagingBelt::reset`].
#[derive(Default)]
pub struct StagingBelt {
    /// Smallest first, so that a large block serves only what needs it.
    blocks: Vec<Block>,
    staged: u64,
}

impl StagingBelt {
    /// Makes all memory available again. The device must be done with it.
    pub fn reset(&mut self) {
        self.staged = 0;
        self.blocks.retain_mut(|block| {
            let is_needed =
                block.used * 4 >= block.buffer.size() || (block.used > 0 && block.buffer.size() == SMALLEST_BLOCK);
            block.idle_frames = if is_needed { 0 } else { block.idle_frames + 1 };
            block.used = 0;
            block.idle_frames < IDLE_FRAMES
        });
    }

    /// Hands out `len` bytes, aligned to 16.
    pub fn stage(&mut self, gpu: &Gpu, len: usize) -> Result<Staged<'_>> {
        let size = (len as u64).next_multiple_of(16);
        let index = match self.blocks.iter().position(|block| block.used + size <= block.buffer.size()) {
            Some(index) => index,
            None => {
                // An eighth is spare for uploads that vary. Blocks grow geometrically in a frame with very many
                // uploads.
                let wanted =
                    (size + size / 8).max(self.staged / 8).min(gpu.info().max_buffer).max(size).max(SMALLEST_BLOCK);
                let buffer = Buffer::new(gpu, "an upload", wanted, Location::CpuToGpu)?;
                let index = self.blocks.partition_point(|block| block.buffer.size() <= wanted);
                self.blocks.insert(index, Block { buffer, used: 0, idle_frames: 0 });
                index
            }
        };
        let block = &mut self.blocks[index];
        let offset = block.used;
        block.used += size;
        self.staged += len as u64;
        let (buffer, address) = (block.buffer.raw(), block.buffer.at(offset));
        Ok(Staged { bytes: &mut block.buffer.mapped_mut()[offset as usize..][..len], buffer, offset, address })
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
        self.blocks.iter().map(|block| block.buffer.size()).sum()
    }
}
