//! What every stage of a frame records with.

use super::dispatch_timer::DispatchTimer;
use super::kernels::{Kernel, Kernels};
use crate::abi;
use crate::gpu::{Access, Commands, InBuffer, Pipeline, StagingBelt};
use bytemuck::Pod;
use std::cell::RefCell;

/// A resource that the frames in flight may still use.
struct RetiredResource {
    /// The number of the last frame that may use it.
    last_use: u64,
    _resource: Box<dyn Send>,
}

/// Resources that wait for their last frame to finish before they are dropped.
#[derive(Default)]
pub struct Retired(Vec<RetiredResource>);

impl Retired {
    /// Drops the resources that no frame after `finished` uses.
    pub fn free(&mut self, finished: u64) {
        self.0.retain(|retired| retired.last_use > finished);
    }

    /// Declares that neither this frame nor a later one uses any resource that is retired so far.
    pub fn release_from(&mut self, frame: u64) {
        self.0.iter_mut().for_each(|retired| retired.last_use = retired.last_use.min(frame - 1));
    }
}

/// The frame that is being recorded.
pub struct FrameContext<'a> {
    pub number: u64,
    /// Its [frame slot](super::slots).
    pub slot: usize,
    pub commands: &'a Commands,
    pub kernels: &'a Kernels,
    /// Staging memory for this frame's uploads.
    pub belt: &'a mut StagingBelt,
    pub retired: &'a mut Retired,
    /// The `FEATURE_` bits of the pass that is being recorded.
    pub features: u32,
    /// Times each dispatch, if the settings ask for that. The meter sets it.
    pub dispatch_timer: Option<&'a RefCell<DispatchTimer>>,
}

/// How much of a kernel to run.
#[derive(Clone, Copy)]
pub enum DispatchSize<'a> {
    Threads(u32),
    Workgroups(u32),
    /// Workgroups across and down.
    Grid([u32; 2]),
    /// As many workgroups as the GPU wrote at this position.
    Indirect(InBuffer<'a>),
}

impl FrameContext<'_> {
    /// Drops a resource once this frame is done.
    pub fn retire(&mut self, resource: impl Send + 'static) {
        self.retired.0.push(RetiredResource { last_use: self.number, _resource: Box::new(resource) });
    }

    /// Dispatches a kernel whose results later kernels read.
    pub fn dispatch_and_barrier(&self, kernel: Kernel, args: &impl Pod, size: DispatchSize<'_>) {
        self.dispatch(kernel, args, size);
        self.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    }

    /// Dispatches a kernel. The caller records the barrier that must follow.
    pub fn dispatch(&self, kernel: Kernel, args: &impl Pod, size: DispatchSize<'_>) {
        self.dispatch_pipeline(self.kernels.get(kernel, self.features), args, size);
    }

    /// Dispatches any compute pipeline. The caller records the barrier that must follow.
    pub fn dispatch_pipeline(&self, pipeline: &Pipeline, args: &impl Pod, size: DispatchSize<'_>) {
        self.commands.bind_compute(&self.kernels.layout, pipeline, args);
        // Devices limit the workgroups along one axis, so a long dispatch is folded into rows.
        let folded = |workgroups: u32| {
            let rows = workgroups.div_ceil(abi::DISPATCH_ROW).max(1);
            [workgroups.div_ceil(rows), rows]
        };
        let dispatch = || match size {
            DispatchSize::Threads(threads) => self.commands.dispatch(folded(threads.div_ceil(abi::WORKGROUP))),
            DispatchSize::Workgroups(workgroups) => self.commands.dispatch(folded(workgroups)),
            DispatchSize::Grid(size) => self.commands.dispatch(size),
            DispatchSize::Indirect(arguments) => self.commands.dispatch_indirect(arguments),
        };
        match self.dispatch_timer {
            Some(timer) => timer.borrow_mut().time(self.commands, pipeline.name, dispatch),
            None => dispatch(),
        }
    }
}
