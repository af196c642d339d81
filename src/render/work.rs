//! What each pass does in this frame, now that the scene's edits are known.

use super::formats::is_linear;
use super::heuristic::Rounds;
use super::plan::{Helper, PassPlan};
use super::settings::Culling;
use crate::abi;
use crate::named::named_set;

/// The most cells on a side of the occlusion grid's finest level. Larger targets get larger cells, which bounds both
/// the grid's memory and the walk over a sprite that fills it.
const GRID_SIDE: u32 = 2048;

/// The most pieces that are expanded at a time. With their parts and points they take under 200 MB.
const WINDOW_PIECES: u32 = 1 << 21;

/// What the sort needs to know of a pass's groups.
#[derive(Clone, Copy, Default)]
pub struct Sorting {
    /// How many of the groups are sorted.
    pub groups: u32,
    /// How many draw indices the sorted groups have.
    pub draw_indices: u32,
    /// Whether some groups are not sorted, so that only a subset of the visible list takes part.
    pub subset: bool,
}

/// Whether a pass's groups have blocks.
#[derive(Clone, Copy, Default)]
pub struct BlockUse {
    pub any: bool,
    /// Whether an animated group has, whose sprites the pass must then animate as it culls them.
    pub any_animated: bool,
    /// The most draw indices, holes included, that are candidates because their groups have no blocks.
    pub indices_without: u32,
}

/// The draw indices of a run: a stretch of the draw order that starts and ends with a layer.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub first: u32,
    pub end: u32,
}

/// A pass's masks and faded groups.
#[derive(Clone, Copy, Default)]
pub struct LayerUse {
    /// The first `run_count` are in use, back to front.
    pub runs: [Run; abi::MOST_RUNS as usize],
    pub run_count: usize,
    /// How many of its layers are masks, and how many draw indices those have. One group may be several.
    pub masks: u32,
    pub mask_draw_indices: u32,
}

/// A part of the draw order that is drawn as one.
#[derive(Clone, Copy)]
pub enum Stretch {
    All,
    /// The run of layers of this index.
    Run(usize),
    /// What lies behind the run of this index, or in front of all runs.
    Gap(usize),
}

named_set! {
    /// A value for each program that an indirect pass draws its runs with.
    pub struct RunPrograms { composite, draw, }
}

/// What a pass draws, as the mirror has found it.
#[derive(Clone, Copy, Default)]
pub struct PassContent {
    /// The pass's record, with only the tables, their lengths and the clock filled in.
    pub record: abi::PassRecord,
    pub sorting: Sorting,
    pub blocks: BlockUse,
    pub layers: LayerUse,
    /// No list of the pass is longer than this.
    pub list_capacity: u32,
    /// The most pieces that its mesh sprites are drawn as. A mask's count as often as the mask is listed.
    pub mesh_pieces: u64,
    /// How many sprites its groups have. It is exact only up to [`FEW_SPRITES`](super::plan::FEW_SPRITES).
    pub sprites: u32,
    /// The `FEATURE_` bits that its sprites, the scene's textures, its camera and the settings need.
    pub features: u32,
}

/// What one pass does in this frame.
#[derive(Clone, Copy)]
pub struct PassWork {
    /// The index of its plan.
    pub index: usize,
    pub record: abi::PassRecord,
    pub sorting: Sorting,
    pub blocks: BlockUse,
    pub layers: LayerUse,
    /// No list of the pass is longer than this.
    pub list_capacity: u32,
    /// The most pieces that its mesh sprites are drawn as.
    pub mesh_pieces: u32,
    /// How many pieces are expanded at a time.
    pub window_pieces: u32,
    /// How many laps its tiles needed in a recent frame, if that is known.
    pub recent_laps: Option<u32>,
    /// The rounds of occlusion, if that runs.
    pub rounds: Option<Rounds>,
    /// The `FEATURE_` bits that its shaders are specialised to.
    pub features: u32,
    /// The index of the program that draws it.
    pub program: usize,
    /// The indices of the programs that draw its runs, if it is indirect and has any.
    pub run_programs: Option<RunPrograms<usize>>,
    /// Whether one of its programs only stands in for the exact one.
    pub has_stand_in: bool,
}

impl PassWork {
    /// A pass without occlusion rounds or a program yet.
    pub fn new(index: usize, plan: &PassPlan, content: PassContent, culling: Culling) -> Self {
        let PassContent { sorting, blocks, layers, list_capacity, .. } = content;
        let size = plan.extent;
        let cell_shift = size[0].max(size[1]).div_ceil(GRID_SIDE).next_power_of_two().ilog2().max(1);
        let grid = size.map(|side| side.div_ceil(1 << cell_shift).next_multiple_of(1 << (abi::CELL_LEVELS - 1)));
        let may_occlude = matches!(culling, Culling::Auto | Culling::Occlusion) && !plan.tiled && !plan.culls_lights();
        let view = plan.matrices.view();
        let record = abi::PassRecord {
            view: plan.sun_rays.map_or(view, |rays| rays.shadow_view(view)),
            sun: plan.sun,
            lighting: plan.lighting.unwrap_or_default(),
            size: size.map(|side| side as f32),
            facing: plan.matrices.facing(),
            flags: abi::when(culling != Culling::Off, abi::PASS_CULL)
                | abi::when(content.mesh_pieces > 0, abi::PASS_MESHES)
                | abi::when(plan.camera.snap, abi::PASS_SNAP)
                | abi::when(content.features & abi::FEATURE_PARTS != 0, abi::PASS_OUTLINES)
                | abi::when(plan.matrices.perspective, abi::PASS_PERSPECTIVE)
                | plan.part.helper().map_or(0, Helper::flags),
            grid: if may_occlude { grid } else { [0; 2] },
            cell_shift,
            ..content.record
        };
        let features = content.features & !abi::FEATURE_FAINT
            | abi::when(is_linear(plan.format), abi::FEATURE_LINEAR_TARGET)
            | abi::when(plan.has_srgb_textures, abi::SHADER_FEATURE_SRGB_TEXTURES);
        Self {
            index,
            record,
            sorting,
            blocks,
            layers,
            list_capacity,
            mesh_pieces: content.mesh_pieces as u32,
            window_pieces: WINDOW_PIECES,
            recent_laps: None,
            rounds: None,
            features,
            program: 0,
            run_programs: None,
            has_stand_in: false,
        }
    }

    pub fn occluded(&self) -> bool {
        self.rounds.is_some()
    }

    pub fn has_meshes(&self) -> bool {
        self.mesh_pieces > 0
    }

    /// The most quads or pieces that a stretch of the draw order has.
    pub fn most_pieces(&self, stretch: Stretch) -> u32 {
        let sprites = match stretch {
            Stretch::Run(run) => self.list_capacity.min(self.layers.runs[run].end - self.layers.runs[run].first),
            Stretch::All | Stretch::Gap(_) => self.list_capacity,
        };
        sprites + self.mesh_pieces
    }

    /// The most pieces that any of its windows has.
    pub fn window_capacity(&self) -> u32 {
        self.window_pieces.min(self.most_pieces(Stretch::All))
    }

    /// The most indirect commands that a window needs.
    pub fn window_commands(&self) -> u32 {
        self.window_capacity().div_ceil(abi::COMMAND_QUADS)
    }

    /// The bytes of all levels of its occlusion grid.
    pub fn cell_bytes(&self) -> u64 {
        u64::from(self.record.grid[0] * self.record.grid[1]) * 4 / 3 * 4
    }
}
