//! The compute pipelines, one for each shader.

use super::Frame;
use crate::gpu::{Access, Buffer, Gpu, Pipeline, PipelineLayout, Spirv, TextureTable};
use crate::{Result, abi};
use bytemuck::Pod;
use rayon::prelude::*;
use std::cell::OnceCell;

/// The embedded SPIR-V of a file in `shaders/`.
macro_rules! spirv {
    ($name:literal) => {
        $crate::gpu::Spirv { name: $name, bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")) }
    };
}
pub(super) use spirv;

macro_rules! kernels {
    ($($kernel:ident: $file:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Kernel { $($kernel,)* }

        pub const SHADERS: &[Spirv<'static>] = &[$(spirv!($file),)*];
    };
}

kernels! {
    Scatter: "scatter.comp",
    Squeeze: "squeeze.comp",
    Cull: "cull.comp",
    Tally: "tally.comp",
    Compact: "compact.comp",
    SortPick: "sort_pick.comp",
    SortKeys: "sort_keys.comp",
    SortCount: "sort_count.comp",
    SortScan: "sort_scan.comp",
    SortScatter: "sort_scatter.comp",
    Project: "project.comp",
    OccludeMark: "occlude_mark.comp",
    OccludeResolve: "occlude_resolve.comp",
    OccludeTest: "occlude_test.comp",
    Commands: "commands.comp",
    Bin: "bin.comp",
    Animate: "animate.comp",
    Nodes: "nodes.comp",
    Keep: "keep.comp",
    Feed: "feed.comp",
}

/// Pipelines that are made when a frame first needs them.
#[derive(Clone, Copy)]
pub enum Later {
    /// Second ones, for passes with any of `FEATURES_RICH`.
    Rich,
    Animation,
    Freezing,
    Feeding,
}

const LATER: [&[Kernel]; 4] = [
    &[Kernel::Bin, Kernel::Cull, Kernel::SortKeys, Kernel::Project, Kernel::OccludeMark, Kernel::OccludeTest],
    &[Kernel::Animate, Kernel::Nodes],
    &[Kernel::Keep],
    &[Kernel::Feed],
];

pub struct Kernels {
    /// Those before the animation's.
    plain: Vec<Pipeline>,
    later: [OnceCell<Vec<Pipeline>>; LATER.len()],
    pub layout: PipelineLayout,
}

impl Kernels {
    /// Creates those that a plain scene needs, so that no later frame of one waits.
    pub fn new(gpu: &Gpu, textures: &TextureTable) -> Result<Self> {
        let layout = PipelineLayout::new(gpu, textures)?;
        let plain = SHADERS[..Kernel::Animate as usize]
            .par_iter()
            .map(|&shader| layout.compute(shader, &[]))
            .collect::<Result<_>>()?;
        Ok(Self { plain, layout, later: Default::default() })
    }

    pub fn prepare(&self, later: Later) -> Result<()> {
        if self.later[later as usize].get().is_none() {
            let (layout, kernels) = (&self.layout, LATER[later as usize]);
            let made =
                kernels.par_iter().map(|&kernel| layout.compute(SHADERS[kernel as usize], &[abi::FEATURES_RICH]));
            _ = self.later[later as usize].set(made.collect::<Result<_>>()?);
        }
        Ok(())
    }

    fn get(&self, kernel: Kernel, features: u32) -> &Pipeline {
        let sets = self.later.iter().zip(LATER).skip(usize::from(features & abi::FEATURES_RICH == 0));
        let mut later = sets.flat_map(|(made, kernels)| made.get().into_iter().flatten().zip(kernels));
        later.find(|(_, one)| **one == kernel).map_or_else(|| &self.plain[kernel as usize], |(pipeline, _)| pipeline)
    }
}

/// How much of a kernel to run.
#[derive(Clone, Copy)]
pub enum Size<'a> {
    Threads(u32),
    Workgroups(u32),
    /// As the GPU wrote at this offset.
    Indirect(&'a Buffer, u64),
}

impl Frame<'_> {
    /// Dispatches a kernel.
    pub(super) fn launch(&self, kernel: Kernel, args: &impl Pod, size: Size<'_>) {
        self.run(self.kernels.get(kernel, self.features), args, size);
    }

    /// Dispatches any compute pipeline.
    pub(super) fn run(&self, pipeline: &Pipeline, args: &impl Pod, size: Size<'_>) {
        self.commands.bind_compute(&self.kernels.layout, pipeline, args);
        let folded = |workgroups: u32| {
            let rows = workgroups.div_ceil(abi::DISPATCH_ROW).max(1);
            [workgroups.div_ceil(rows), rows]
        };
        match size {
            Size::Threads(threads) => self.commands.dispatch(folded(threads.div_ceil(abi::WORKGROUP))),
            Size::Workgroups(workgroups) => self.commands.dispatch(folded(workgroups)),
            Size::Indirect(buffer, offset) => self.commands.dispatch_indirect(buffer, offset),
        }
    }

    /// Dispatches a kernel whose results later kernels read.
    pub(super) fn step(&self, kernel: Kernel, args: &impl Pod, size: Size<'_>) {
        self.launch(kernel, args, size);
        self.commands.barrier(Access::COMPUTE, Access::COMPUTE);
    }
}
