//! The compute pipelines, one for each shader.

use crate::gpu::{Gpu, Pipeline, PipelineLayout, Spirv, TextureTable};
use crate::{Result, abi};
use rayon::prelude::*;
use std::cell::OnceCell;

/// The SPIR-V of a file in `shaders/`, as `tools/shaders` compiled it.
macro_rules! spirv {
    ($name:literal) => {
        $crate::gpu::Spirv {
            name: $name,
            bytes: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/spirv/", $name, ".spv")),
        }
    };
}
pub(super) use spirv;

/// Pipelines that are made together.
#[derive(Clone, Copy, PartialEq)]
pub enum KernelSet {
    /// Those that a plain scene needs. They are made with the renderer, so that no later frame of such a scene waits.
    Plain,
    /// Second pipelines of the kernels that read sprites, for passes with any of `FEATURES_RICH`.
    Rich,
    Animation,
    FrozenCulling,
    Feeds,
    /// Those that cull large groups by blocks.
    Blocks,
}

/// Defines `Kernel` from rows of a name, its shader, and the sets that hold a pipeline of it.
macro_rules! kernels {
    ($($kernel:ident: $file:literal in $($set:ident),+;)*) => {
        /// A compute shader that needs no textures.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Kernel { $($kernel,)* }

        impl Kernel {
            pub const ALL: &[Self] = &[$(Self::$kernel,)*];

            pub fn shader(self) -> Spirv<'static> {
                match self { $(Self::$kernel => spirv!($file),)* }
            }

            fn is_in(self, set: KernelSet) -> bool {
                match self { $(Self::$kernel => matches!(set, $(KernelSet::$set)|+),)* }
            }
        }
    };
}

kernels! {
    Scatter: "upload/scatter.comp" in Plain;
    Defragment: "upload/defragment.comp" in Plain;
    Feed: "upload/feed.comp" in Feeds;
    Animate: "animate/animate.comp" in Animation;
    Nodes: "animate/nodes.comp" in Animation;
    Bounds: "cull/bounds.comp" in Blocks;
    CullBlocks: "cull/blocks.comp" in Blocks;
    Cull: "cull/cull.comp" in Plain, Rich;
    Freeze: "freeze/freeze.comp" in FrozenCulling;
    Tally: "cull/tally.comp" in Plain;
    Compact: "cull/compact.comp" in Plain;
    SortSelect: "sort/select.comp" in Plain;
    SortKeys: "sort/keys.comp" in Plain, Rich;
    SortCount: "sort/count.comp" in Plain;
    SortScan: "sort/scan.comp" in Plain;
    SortScatter: "sort/scatter.comp" in Plain;
    Project: "occlude/project.comp" in Plain, Rich;
    OccludeMark: "occlude/mark.comp" in Plain, Rich;
    OccludeReduce: "occlude/reduce.comp" in Plain;
    OccludeTest: "occlude/test.comp" in Plain, Rich;
    Commands: "draw/commands.comp" in Plain;
    Bin: "tiles/bin.comp" in Plain, Rich;
}

/// The pipelines of one kernel, each made when its set is first needed.
#[derive(Default)]
struct Variants {
    usual: OnceCell<Pipeline>,
    rich: OnceCell<Pipeline>,
}

/// The kernels' pipelines, and the layout that all of throng's pipelines share.
pub struct Kernels {
    /// Indexed by `Kernel as usize`.
    variants: [Variants; Kernel::ALL.len()],
    pub layout: PipelineLayout,
}

impl Kernels {
    pub fn new(gpu: &Gpu, textures: &TextureTable) -> Result<Self> {
        let variants = std::array::from_fn(|_| Variants::default());
        let kernels = Self { variants, layout: PipelineLayout::new(gpu, textures)? };
        kernels.prepare(KernelSet::Plain).map(|()| kernels)
    }

    /// Makes the pipelines of a set, on all cores, unless that has been done.
    pub fn prepare(&self, set: KernelSet) -> Result<()> {
        let cell = |kernel: Kernel| {
            let variants = &self.variants[kernel as usize];
            if set == KernelSet::Rich { &variants.rich } else { &variants.usual }
        };
        let is_missing = |&kernel: &Kernel| kernel.is_in(set) && cell(kernel).get().is_none();
        let missing = Vec::from_iter(Kernel::ALL.iter().copied().filter(is_missing));
        if missing.is_empty() {
            return Ok(());
        }
        let (layout, features) = (&self.layout, abi::when(set != KernelSet::Plain, abi::FEATURES_RICH));
        let made: Vec<_> =
            missing.par_iter().map(|kernel| layout.compute(kernel.shader(), &[features])).collect::<Result<_>>()?;
        for (kernel, pipeline) in missing.into_iter().zip(made) {
            cell(kernel).get_or_init(|| pipeline);
        }
        Ok(())
    }

    /// A kernel's pipeline for a pass with these features.
    ///
    /// # Panics
    /// If its set has not been [prepared](Self::prepare), which the frame function does before any stage runs.
    pub fn get(&self, kernel: Kernel, features: u32) -> &Pipeline {
        let Variants { usual, rich } = &self.variants[kernel as usize];
        let is_rich = features & abi::FEATURES_RICH != 0 && kernel.is_in(KernelSet::Rich);
        if is_rich { rich } else { usual }.get().expect("the kernel's set is prepared")
    }
}
