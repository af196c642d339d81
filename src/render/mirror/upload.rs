//! Turns what the sprite buffer lacks into copies and dispatches.

use crate::gpu::{Access, Buffer};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::scene::sync::LiveMask;
use crate::{Result, abi};
use ash::vk;

/// A run of fewer words than this is scattered by a shader: drivers spend far more on each region of a copy.
const COPY_WORDS: usize = 32;

/// A staging buffer, and how many copies in a row come from it.
struct CopySource {
    buffer: vk::Buffer,
    regions: usize,
}

/// Collects one frame's changes to the sprite buffer. Offsets are in words. The lists keep their memory.
#[derive(Default)]
pub struct Upload {
    moves: Vec<vk::BufferCopy>,
    defragmentations: Vec<abi::DefragmentArgs>,
    /// The staging buffers that `copies` come from, in the same order.
    sources: Vec<CopySource>,
    copies: Vec<vk::BufferCopy>,
    /// The words to scatter, each as its offset and then its value.
    edits: Vec<[u32; 2]>,
}

impl Upload {
    /// Carries words that the device already has to a new range.
    pub fn carry(&mut self, from: u64, to: u64, words: u64) {
        self.moves.push(vk::BufferCopy { src_offset: from * 4, dst_offset: to * 4, size: words * 4 });
    }

    /// Stages a defragmentation's live mask, and returns the arguments that all its columns share.
    pub fn stage_defragment(frame: &mut FrameContext<'_>, live_mask: &LiveMask) -> Result<abi::DefragmentArgs> {
        let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&live_mask.words))?;
        Ok(abi::DefragmentArgs {
            live_mask: staged.address.into(),
            slots: live_mask.slots as u32,
            ..Default::default()
        })
    }

    /// Carries the live slots of a column to a new range.
    pub fn defragment(&mut self, args: abi::DefragmentArgs) {
        self.defragmentations.push(args);
    }

    /// Sends words from the CPU.
    pub fn write(&mut self, frame: &mut FrameContext<'_>, to: u64, words: &[u32]) -> Result<()> {
        if words.len() < COPY_WORDS {
            self.edits.extend((to as u32..).zip(words).map(|(at, &word)| [at, word]));
            return Ok(());
        }
        let staged = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(words))?;
        match self.sources.last_mut() {
            Some(source) if source.buffer == staged.buffer => source.regions += 1,
            _ => self.sources.push(CopySource { buffer: staged.buffer, regions: 1 }),
        }
        self.copies.push(vk::BufferCopy {
            src_offset: staged.offset,
            dst_offset: to * 4,
            size: size_of_val(words) as u64,
        });
        Ok(())
    }

    /// Records it all: first what moves from `old`, which may be `buffer` itself, then what the CPU sends.
    pub fn record(&mut self, frame: &mut FrameContext<'_>, old: &Buffer, buffer: &Buffer) -> Result<()> {
        if !self.moves.is_empty() || !self.defragmentations.is_empty() {
            frame.commands.copy(old.raw(), buffer, &self.moves);
            self.defragmentations
                .iter()
                .for_each(|args| frame.dispatch(Kernel::Defragment, args, DispatchSize::Threads(args.slots)));
            frame.commands.barrier(Access::TRANSFER | Access::COMPUTE, Access::TRANSFER | Access::COMPUTE);
        }
        let mut first = 0;
        for &CopySource { buffer: source, regions } in &self.sources {
            frame.commands.copy(source, buffer, &self.copies[first..first + regions]);
            first += regions;
        }
        if !self.edits.is_empty() {
            let edits = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(&self.edits))?.address.into();
            let args = abi::ScatterArgs {
                edits,
                heap: bytemuck::cast::<u64, _>(buffer.at(0)),
                count: self.edits.len() as u32,
                pad: 0,
            };
            frame.dispatch(Kernel::Scatter, &args, DispatchSize::Threads(args.count));
        }
        self.moves.clear();
        self.defragmentations.clear();
        self.sources.clear();
        self.copies.clear();
        self.edits.clear();
        Ok(())
    }
}
