//! Submitting numbered frames, paced by a timeline semaphore.

use super::{Commands, During, Gpu, Owned};
use crate::{Result, profile};
use ash::vk;
use std::sync::Arc;

/// The CPU records one frame while the device draws the one before.
pub const FRAMES_IN_FLIGHT: usize = 2;

/// The semaphores that tie a frame to a swapchain image.
#[derive(Clone, Copy)]
pub struct SwapchainSemaphores {
    /// The frame waits for this before the image is drawn to.
    pub acquired: vk::Semaphore,
    /// The frame signals this when the image may be presented.
    pub drawn: vk::Semaphore,
}

/// The end of a submitted frame, for any thread to wait for.
#[derive(Clone)]
pub struct FrameEnd {
    timeline: Arc<Owned<vk::Semaphore>>,
    frame: u64,
}

impl FrameEnd {
    /// The number of the last frame of its queue that the device has finished.
    fn completed(&self) -> Result<u64> {
        // SAFETY: a query on a live timeline semaphore.
        unsafe { self.timeline.gpu().raw().get_semaphore_counter_value(self.timeline.raw()) }
            .during("ask which frames are done")
    }

    pub fn is_reached(&self) -> Result<bool> {
        Ok(self.completed()? >= self.frame)
    }

    pub fn wait(&self) -> Result<()> {
        let (semaphores, values) = ([self.timeline.raw()], [self.frame]);
        let _zone = (profile::is_connected() && !self.is_reached()?).then(|| profile::zone("wait for GPU"));
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: a wait on a live timeline semaphore, for a value that will come.
        unsafe { self.timeline.gpu().raw().wait_semaphores(&info, u64::MAX) }.during("wait for a frame")
    }
}

/// The command buffer of one frame slot. It has a pool of its own, so that it is reset by resetting that.
struct PooledCommandBuffer {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
}

/// Command buffers for the frames in flight. Frames are numbered from 1. Dropping it waits for them.
pub struct Queue {
    command_buffers: Vec<PooledCommandBuffer>,
    timeline: Arc<Owned<vk::Semaphore>>,
    submitted: u64,
}

impl Queue {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let allocate = |_| {
            let pool = Owned::command_pool(gpu)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw()).command_buffer_count(1);
            // SAFETY: the pool is new, and frees the buffer with itself.
            let buffers = unsafe { gpu.raw().allocate_command_buffers(&info) }.during("allocate a command buffer")?;
            Ok(PooledCommandBuffer { pool, buffer: buffers[0] })
        };
        let command_buffers = (0..FRAMES_IN_FLIGHT).map(allocate).collect::<Result<_>>()?;
        Ok(Self { command_buffers, timeline: Owned::semaphore(gpu, vk::SemaphoreType::TIMELINE)?.into(), submitted: 0 })
    }

    pub fn gpu(&self) -> &Gpu {
        self.timeline.gpu()
    }

    /// The number of the last frame submitted.
    pub fn submitted(&self) -> u64 {
        self.submitted
    }

    /// The end of `frame`, or of the last one submitted if that is earlier.
    pub fn end_of(&self, frame: u64) -> FrameEnd {
        FrameEnd { timeline: self.timeline.clone(), frame: frame.min(self.submitted) }
    }

    /// The number of the last frame that the device has finished.
    pub fn completed(&self) -> Result<u64> {
        self.end_of(0).completed()
    }

    /// Waits for `frame`, or for the last one submitted if that is earlier.
    pub fn wait(&self, frame: u64) -> Result<()> {
        self.end_of(frame).wait()
    }

    /// Waits until the next frame's slot is free.
    pub fn wait_for_slot(&self) -> Result<()> {
        self.wait((self.submitted + 1).saturating_sub(FRAMES_IN_FLIGHT as u64))
    }

    /// Records and submits the next frame. On failure nothing is submitted and its number is used again.
    ///
    /// # Safety
    /// `record` keeps the promises of [`Commands::new`]. `semaphores` are live binary semaphores: `acquired` with a
    /// signal pending, `drawn` without.
    pub unsafe fn submit(
        &mut self,
        semaphores: Option<SwapchainSemaphores>,
        record: impl FnOnce(&Commands) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe { self.submit_in_parts(semaphores, |commands, _| record(commands)) }
    }

    /// As [`Self::submit`], but `record` gets a function that runs what has been recorded so far, waits for it, and
    /// empties the command buffer. The frame counts as submitted only with its last part.
    ///
    /// # Safety
    /// As for [`Self::submit`]. The function that `record` gets is called outside any render pass and query, and what
    /// is recorded before it needs nothing of `semaphores`. Nothing that was bound before it is relied on after it.
    pub unsafe fn submit_in_parts(
        &mut self,
        semaphores: Option<SwapchainSemaphores>,
        record: impl FnOnce(&Commands, &dyn Fn() -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        self.wait_for_slot()?;
        let frame = self.submitted + 1;
        let PooledCommandBuffer { pool, buffer } = &self.command_buffers[frame as usize % FRAMES_IN_FLIGHT];
        let (gpu, device) = (self.gpu(), self.gpu().raw());
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(*buffer)];
        // SAFETY: it is called only once the device is done with whatever last used this pool.
        let start = || unsafe {
            device.reset_command_pool(pool.raw(), vk::CommandPoolResetFlags::empty()).during("reset a command pool")?;
            device.begin_command_buffer(*buffer, &begin).during("begin a frame")
        };
        let flush = || {
            let (queue, info) = (gpu.queue(), vk::SubmitInfo2::default().command_buffer_infos(&buffers));
            // SAFETY: the queue is locked, and the caller answers for what is recorded and for when this is called.
            unsafe {
                device.end_command_buffer(*buffer).during("end part of a frame")?;
                device.queue_submit2(*queue, &[info], vk::Fence::null()).during("submit part of a frame")?;
                device.queue_wait_idle(*queue).during("wait for part of a frame")?;
            }
            start()
        };
        start()?;
        // SAFETY: the buffer is recording, and the caller answers for what is recorded.
        unsafe {
            record(&Commands::new(gpu, *buffer), &flush)?;
            device.end_command_buffer(*buffer).during("end a frame")?;
        }

        let _zone = profile::zone("submit");
        let on = |semaphore, stage| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage);
        let all = vk::PipelineStageFlags2::ALL_COMMANDS;
        let wait =
            semaphores.map(|semaphores| on(semaphores.acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT));
        let signal =
            [on(self.timeline.raw(), all).value(frame), on(semaphores.map_or_else(Default::default, |s| s.drawn), all)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signal[..1 + usize::from(semaphores.is_some())]);
        // SAFETY: the queue is locked for the call, the buffer is complete, and the caller vouches for `semaphores`.
        unsafe { device.queue_submit2(*gpu.queue(), &[info], vk::Fence::null()) }.during("submit a frame")?;
        self.submitted = frame;
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // On a lost device the wait fails, and then nothing is running either.
        let _ = self.wait(self.submitted);
    }
}
