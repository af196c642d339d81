//! The compute pipelines, one for each shader.

use crate::gpu::{Pipeline, PipelineKey, PipelineLayout, Spirv};
use crate::{Result, abi};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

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

/// How many threads walk the occlusion cells of one quad. Eight cells in a row are one read of a GPU's memory, and a few
/// large quads then keep more of it busy. A software device gains nothing by that, and takes one.
const WALK_LANES: u32 = 8;

/// Pipelines that are made together.
#[derive(Clone, Copy, PartialEq)]
pub enum KernelSet {
    /// Those that a plain, unsorted scene needs. They are made with the renderer, so that no later frame of such a scene waits.
    Plain,
    /// Second pipelines of the kernels that read sprites, for passes with any of `FEATURES_RICH`.
    Rich,
    Sorting,
    Tiles,
    Animation,
    DataTweens,
    /// The one that puts nodes at figures' bones.
    Sockets,
    FrozenCulling,
    Feeds,
    /// Those that cull large groups by blocks.
    Blocks,
    /// Those of masks and group opacity.
    Layers,
    /// Those that expand meshes.
    Meshes,
    /// Those that cull, place and bin lights.
    Lights,
    /// Those that aim and soften lights' rays.
    Shadows,
    Picks,
    /// The second pipeline of the kernel for picks, as in `Rich`.
    RichPicks,
}

impl KernelSet {
    /// Whether it holds the second pipelines of kernels that have two.
    fn is_second(self) -> bool {
        matches!(self, Self::Rich | Self::RichPicks)
    }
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

            fn sets(self) -> &'static [KernelSet] {
                match self { $(Self::$kernel => &[$(KernelSet::$set),+],)* }
            }
        }
    };
}

kernels! {
    Scatter: "upload/scatter.comp" in Plain;
    Defragment: "upload/defragment.comp" in Plain;
    Feed: "upload/feed.comp" in Feeds;
    Animate: "animate/animate.comp" in Animation;
    AnimateData: "animate/data.comp" in DataTweens;
    Nodes: "animate/nodes.comp" in Animation;
    Sockets: "animate/sockets.comp" in Sockets;
    Bounds: "cull/bounds.comp" in Blocks;
    CullBlocks: "cull/blocks.comp" in Blocks;
    Cull: "cull/cull.comp" in Plain, Rich;
    CullLights: "lights/cull.comp" in Lights;
    PlaceLights: "lights/place.comp" in Lights;
    BinLights: "lights/bin.comp" in Lights;
    SurveyLights: "shadows/survey.comp" in Shadows;
    AllotRays: "shadows/allot.comp" in Shadows;
    MaskCommands: "shadows/commands.comp" in Shadows;
    FindEdges: "shadows/edges.comp" in Shadows;
    SoftenRays: "shadows/soften.comp" in Shadows;
    Freeze: "freeze/freeze.comp" in FrozenCulling;
    Tally: "cull/tally.comp" in Plain;
    Compact: "cull/compact.comp" in Plain;
    SortSelect: "sort/select.comp" in Sorting;
    SortKeys: "sort/keys.comp" in Sorting, Rich;
    SortCount: "sort/count.comp" in Sorting;
    SortScan: "sort/scan.comp" in Sorting;
    SortScatter: "sort/scatter.comp" in Sorting;
    PickSearch: "pick/search.comp" in Picks, RichPicks;
    Project: "occlude/project.comp" in Plain, Rich;
    OccludeMark: "occlude/mark.comp" in Plain, Rich;
    OccludeReduce: "occlude/reduce.comp" in Plain;
    OccludeTest: "occlude/test.comp" in Plain, Rich;
    CountPieces: "expand/count.comp" in Meshes;
    SumPieces: "expand/sum.comp" in Meshes;
    FindWindow: "expand/window.comp" in Meshes;
    Pose: "expand/pose.comp" in Meshes;
    Vertices: "expand/vertices.comp" in Meshes;
    Triangles: "expand/triangles.comp" in Meshes;
    PieceCommands: "expand/commands.comp" in Meshes;
    Commands: "draw/commands.comp" in Plain;
    Bin: "tiles/bin.comp" in Tiles, Rich;
    LocateLayers: "layers/locate.comp" in Layers;
    MaskBounds: "layers/bounds.comp" in Layers;
    CoverRun: "layers/cover.comp" in Layers;
    ListTiles: "layers/list.comp" in Layers;
    SelectGap: "layers/gap.comp" in Layers;
}

/// The pipelines of one kernel, each made when its set is first needed.
#[derive(Default)]
struct Variants {
    usual: OnceLock<Pipeline>,
    rich: OnceLock<Pipeline>,
}

/// The kernels' pipelines, and the layout that all of throng's pipelines share.
pub struct Kernels {
    /// Indexed by `Kernel as usize`.
    variants: [Variants; Kernel::ALL.len()],
    pub layout: Arc<PipelineLayout>,
    /// How many pipelines of any kind frames have made since [`Self::take_made`].
    made: AtomicU64,
}

impl Kernels {
    pub fn new(layout: Arc<PipelineLayout>) -> Result<Self> {
        let variants = std::array::from_fn(|_| Variants::default());
        let kernels = Self { variants, layout, made: AtomicU64::new(0) };
        kernels.make(|set| set == KernelSet::Plain).map(|_| kernels)
    }

    /// Makes the pipelines of a set for the frame that is being recorded, unless that has been done.
    pub fn prepare(&self, set: KernelSet) -> Result<()> {
        self.make(|other| other == set).map(|count| self.count_made(count))
    }

    /// Makes the pipelines of the wanted sets, ahead of the frames that need them.
    pub fn make_ahead(&self, is_wanted: impl Fn(KernelSet) -> bool) -> Result<()> {
        self.make(is_wanted).map(drop)
    }

    /// Makes the missing pipelines of the wanted sets, on all cores, and returns how many those were.
    fn make(&self, is_wanted: impl Fn(KernelSet) -> bool) -> Result<u64> {
        let cell = |kernel: Kernel, set: KernelSet| {
            let variants = &self.variants[kernel as usize];
            if set.is_second() { &variants.rich } else { &variants.usual }
        };
        let all = Kernel::ALL.iter().flat_map(|&kernel| kernel.sets().iter().map(move |&set| (kernel, set)));
        let missing = Vec::from_iter(all.filter(|&(kernel, set)| is_wanted(set) && cell(kernel, set).get().is_none()));
        if missing.is_empty() {
            return Ok(0);
        }
        let lanes = if self.layout.gpu().adapter().runs_lanes_in_turn { 1 } else { WALK_LANES };
        missing.par_iter().with_max_len(1).try_for_each(|&(kernel, set)| {
            let features = abi::when(set.is_second() || kernel.sets().len() == 1, abi::FEATURES_RICH);
            let key = PipelineKey { shader: kernel.shader().name, constants: [features, lanes], output: None };
            let pipeline = self.layout.shared(key, || self.layout.compute(kernel.shader(), &key.constants));
            pipeline.map(|pipeline| _ = cell(kernel, set).set(pipeline))
        })?;
        Ok(missing.len() as u64)
    }

    /// Counts pipelines that the frame being recorded has waited for.
    pub fn count_made(&self, pipelines: u64) {
        self.made.fetch_add(pipelines, Ordering::Relaxed);
    }

    /// How many pipelines have been counted since the last call.
    pub fn take_made(&self) -> u64 {
        self.made.swap(0, Ordering::Relaxed)
    }

    /// All pipelines that have been made.
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.variants.iter().flat_map(|Variants { usual, rich }| [usual, rich]).filter_map(OnceLock::get)
    }

    /// A kernel's pipeline for a pass with these features.
    ///
    /// # Panics
    /// If its set has not been [prepared](Self::prepare), which the frame function does before any stage runs.
    pub fn get(&self, kernel: Kernel, features: u32) -> &Pipeline {
        let Variants { usual, rich } = &self.variants[kernel as usize];
        let is_rich = features & abi::FEATURES_RICH != 0 && kernel.sets().iter().any(|set| set.is_second());
        if is_rich { rich } else { usual }.get().expect("the kernel's set is prepared")
    }
}
