//! Timestamps and pipeline statistics for one frame.

use super::commands::record;
use super::{Buffer, Commands, Gpu, Location, Owned};
use crate::Result;
use ash::vk;

fn pool(gpu: &Gpu, info: vk::QueryPoolCreateInfo<'_>) -> Result<Owned<vk::QueryPool>> {
    // SAFETY: callers ask only for kinds of query that the device was opened with.
    Owned::new(gpu, unsafe { gpu.raw().create_query_pool(&info, None) }, "create a query pool")
}

/// Reads the first queries of a pool, if they are ready.
fn read<T>(pool: &Owned<vk::QueryPool>, results: &mut [T]) -> Option<()> {
    // SAFETY: callers pass no more results than the pool has queries, each the size that its kind writes.
    unsafe { pool.gpu().raw().get_query_pool_results(pool.raw(), 0, results, vk::QueryResultFlags::TYPE_64) }.ok()
}

/// Makes MoltenVK take a timestamp where it was asked for.
///
/// On Apple's GPUs it takes timestamps only when a Metal encoder ends, so all compute stages in a row would be timed as
/// the first. It fills buffers in a compute encoder and copies them in a blit encoder, so one of each ends whichever is
/// open. This can go when Metal can sample counters between dispatches on those GPUs.
struct EncoderBreaks(Buffer);

impl EncoderBreaks {
    /// Each break has three words of its own, so that none needs a barrier: one to fill, and two to copy between.
    const BYTES: u64 = 12;

    fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        Buffer::new(gpu, "the timestamps' workaround", count as u64 * Self::BYTES, Location::GpuOnly).map(Self)
    }

    fn record(&self, commands: &Commands, index: usize) {
        let start = index as u64 * Self::BYTES;
        commands.zero(&self.0, start, 4);
        commands.copy(
            self.0.raw(),
            &self.0,
            &[vk::BufferCopy { src_offset: start + 4, dst_offset: start + 8, size: 4 }],
        );
    }
}

/// The timestamps of one frame. It does nothing on a device without timestamps.
pub struct Timestamps {
    pool: Option<Owned<vk::QueryPool>>,
    encoder_breaks: Option<EncoderBreaks>,
    ticks: Vec<u64>,
    /// How many timestamps this frame may write.
    capacity: usize,
    written: usize,
}

impl Timestamps {
    /// Makes room for up to `most` timestamps.
    pub fn new(gpu: &Gpu, most: usize) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(most as u32);
        let pool = gpu.info().timestamps.then(|| pool(gpu, info)).transpose()?;
        let encoder_breaks = gpu.adapter().defers_timestamps.then(|| EncoderBreaks::new(gpu, most)).transpose()?;
        Ok(Self { pool, encoder_breaks, ticks: vec![0; most], capacity: 0, written: 0 })
    }

    /// Begins a frame of up to `count` timestamps, and writes the first.
    pub fn start(&mut self, commands: &Commands, count: usize) {
        self.capacity = count.min(self.ticks.len());
        self.written = 0;
        if let Some(pool) = &self.pool {
            record!(commands.cmd_reset_query_pool(pool.raw(), 0, self.capacity as u32));
        }
        self.mark(commands);
    }

    /// Marks the moment at which all earlier commands are done.
    pub fn mark(&mut self, commands: &Commands) {
        if let Some(pool) = self.pool.as_ref().filter(|_| self.written < self.capacity) {
            record!(commands.cmd_write_timestamp2(
                vk::PipelineStageFlags2::ALL_COMMANDS,
                pool.raw(),
                self.written as u32
            ));
            if let Some(breaks) = &self.encoder_breaks {
                breaks.record(commands, self.written);
            }
            if pool.gpu().adapter().queues_timestamps {
                commands.empty_barrier();
            }
            self.written += 1;
        }
    }

    /// The device's ticks at each mark of a finished frame, corrected for any wrap-around since the first.
    pub fn ticks(&mut self) -> Option<&[u64]> {
        let (pool, ticks) = (self.pool.as_ref()?, &mut self.ticks[..self.written]);
        read(pool, ticks)?;
        let (first, valid) = (ticks[0], u64::MAX >> (64 - pool.gpu().adapter().timestamp_bits));
        ticks.iter_mut().for_each(|tick| *tick = first.wrapping_add(tick.wrapping_sub(first) & valid));
        Some(ticks)
    }
}

/// What the device itself counted in a frame's draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Invocations {
    /// Triangles assembled: two for each sprite drawn.
    pub triangles: u64,
    /// Vertex shader runs.
    pub vertices: u64,
    /// Fragment shader runs.
    pub fragments: u64,
}

/// Has the device count a frame's [`Invocations`].
pub struct InvocationQuery(Owned<vk::QueryPool>);

impl InvocationQuery {
    /// `None` unless the device was opened for pipeline statistics.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        use vk::QueryPipelineStatisticFlags as Flags;
        let counted =
            Flags::INPUT_ASSEMBLY_PRIMITIVES | Flags::VERTEX_SHADER_INVOCATIONS | Flags::FRAGMENT_SHADER_INVOCATIONS;
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .query_count(1)
            .pipeline_statistics(counted);
        gpu.options().pipeline_statistics.then(|| pool(gpu, info).map(Self)).transpose()
    }

    pub fn begin(&self, commands: &Commands) {
        record!(commands.cmd_reset_query_pool(self.0.raw(), 0, 1));
        record!(commands.cmd_begin_query(self.0.raw(), 0, vk::QueryControlFlags::empty()));
    }

    pub fn end(&self, commands: &Commands) {
        record!(commands.cmd_end_query(self.0.raw(), 0));
    }

    /// The counts of a finished frame.
    pub fn read(&self) -> Option<Invocations> {
        // Vulkan writes the counts in the order of their flags' bits.
        let mut results = [[0u64; 3]];
        read(&self.0, &mut results)?;
        let [[triangles, vertices, fragments]] = results;
        Some(Invocations { triangles, vertices, fragments })
    }
}
