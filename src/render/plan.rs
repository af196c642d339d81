//! Where and how each pass of a frame draws.

use super::blocker_grid::BlockerGrid;
use super::settings::LightView;
use crate::gpu::{Gpu, PixelRect};
use crate::scene::{CameraMatrices, LightCounts, SunRays};
use crate::{Camera, Color, Precision, abi};
use ash::vk;
use glam::UVec2;
use std::ops::Range;

/// A pass with no more sprites than this blends in its target, since so few roundings cannot pile up. That spares a
/// post effect the resolve.
pub const FEW_SPRITES: u32 = 2;

/// The image that a frame is drawn to: a window's, a headless renderer's or an engine's. A frame leaves it ready for
/// [`Access::TARGET`](crate::gpu::Access::TARGET).
#[derive(Clone, Copy)]
pub struct Screen {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    /// The size of the part that is drawn, from the top left.
    pub size: [u32; 2],
    /// Whether its contents serve as the background. It is then ready for drawing already. Otherwise its contents are
    /// discarded.
    pub keeps_contents: bool,
    /// Whether it can be the source and the destination of a copy.
    pub copyable: bool,
    /// The memory of all images that the caller draws into, for the counters.
    pub bytes: u64,
}

/// The format of a working image. The value is its entry among the shaders' working images.
#[derive(Clone, Copy, PartialEq)]
pub enum WorkingFormat {
    /// 16-bit integers. Layers with an alpha of 1/255 add up to within half an eight-bit level of the exact result.
    /// It clamps at white, as eight-bit targets do.
    Unorm16 = 0,
    /// 32-bit floats, for linear light, whose levels near black are too fine for `Unorm16`. It does not clamp.
    Float32 = 1,
}

impl WorkingFormat {
    pub fn vulkan(self) -> vk::Format {
        match self {
            Self::Unorm16 => vk::Format::R16G16B16A16_UNORM,
            Self::Float32 => vk::Format::R32G32B32A32_SFLOAT,
        }
    }
}

/// What a *helper plan* is for. It takes some of a lit pass's groups through the usual stages, before the pass draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Helper {
    /// It only culls the lights. Its extent is that of the light map.
    Lights,
    /// It draws the groups that block light, from above, into the levels of a mask.
    Blockers,
    /// It draws the shadows of the directional light that casts any. It has no part in the light map.
    Sun,
}

impl Helper {
    /// The `PASS_` flags of its plan.
    pub fn flags(self) -> u32 {
        match self {
            Self::Lights => abi::PASS_LIGHTS,
            Self::Blockers => abi::PASS_BLOCKERS,
            Self::Sun => abi::PASS_SUN,
        }
    }
}

/// Which of its pass's groups a plan draws. A pass with effects and a HUD has two plans, since the HUD must neither be
/// changed by the effects nor hide anything from them. Both hold the place of the world's last group in the drawing
/// order, if there is such a group.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PassPart {
    #[default]
    Whole,
    /// The groups that the effects cover. The next plan is the HUD's.
    World(Option<(i32, u64)>),
    /// The groups in front of those.
    Hud(Option<(i32, u64)>),
    /// The groups that a helper takes, from either side of the effects.
    Helper(Helper),
}

impl PassPart {
    /// Whether it has the group at this place in the drawing order.
    pub fn includes(self, place: (i32, u64)) -> bool {
        match self {
            Self::Whole | Self::Helper(_) => true,
            Self::World(last) => Some(place) <= last,
            Self::Hud(last) => Some(place) > last,
        }
    }

    /// Whether it goes on with a pass that the plan before it has begun.
    pub fn is_hud(self) -> bool {
        matches!(self, Self::Hud(_))
    }

    pub fn helper(self) -> Option<Helper> {
        if let Self::Helper(helper) = self { Some(helper) } else { None }
    }

    /// Whether it stands for its pass among the counters, as one plan of each pass does.
    pub fn begins_pass(self) -> bool {
        matches!(self, Self::Whole | Self::World(_))
    }

    /// The index of the plan that draws the rest of the pass, from the index of this part's plan.
    pub fn other(self, index: usize) -> Option<usize> {
        match self {
            Self::Whole | Self::Helper(_) => None,
            Self::World(_) => Some(index + 1),
            Self::Hud(_) => Some(index - 1),
        }
    }
}

/// How many of a frame's plans are its passes' own. They come first, so that no helper plan which comes or goes moves them.
pub fn own_count(plans: &[PassPlan]) -> usize {
    plans.partition_point(|plan| plan.is_drawn && plan.part.helper().is_none())
}

/// How many of a frame's plans are its passes' own or their helpers. They come before those of the frozen camera.
pub fn drawn_count(plans: &[PassPlan]) -> usize {
    plans.partition_point(|plan| plan.is_drawn)
}

/// How a pass uses a working image.
#[derive(Clone, Copy)]
pub struct WorkingUse {
    pub format: WorkingFormat,
    /// The pass draws over a target that cannot be copied from. The working image then starts clear instead of as a
    /// copy of the target, and is laid over it.
    pub is_layer: bool,
}

/// A pass, ready to record. Its rectangles count from the top left of the whole image that it draws into.
#[derive(Clone)]
pub struct PassPlan {
    /// The index of its pass.
    pub pass: usize,
    pub part: PassPart,
    /// It is false for a plan that culls with the frozen camera.
    pub is_drawn: bool,
    /// Where its effects lie in the frame's list of them. Neutral ones are left out.
    pub effects: Range<usize>,
    /// The seconds in which what its target keeps fades out.
    pub trail: Option<f32>,
    /// Whether it draws over what earlier frames left in a texture of eight bits a channel, and has no trail.
    pub builds_on_history: bool,
    /// Whether it does so with layers that may be faint, and therefore rounds by the rule of `common/settle.glsl`. That is
    /// chosen with its working image.
    pub settles: bool,
    /// While culling is frozen, the index of the plan that culls for this pass with the frozen camera.
    pub frozen: Option<usize>,
    /// The light of its pass, without a light map. A helper plan that draws has none.
    pub lighting: Option<abi::LightingRecord>,
    /// With `lighting`, how many lights the pass's visible groups have.
    pub lights: LightCounts,
    /// The indices of its pass's helper plans, in the order in which they run. That of the lights is the first.
    pub helpers: Range<usize>,
    /// In a plan of blockers, where their mask lies.
    pub grid: Option<BlockerGrid>,
    /// What is shown in place of its pass's picture.
    pub light_view: LightView,
    /// The index of the helper plan that draws its pass's sun shadows. It is not among `helpers`.
    pub sun_plan: Option<usize>,
    /// How those are drawn and read, without their mask.
    pub sun: abi::SunRecord,
    /// In that helper plan, the rays along which it sees the world.
    pub sun_rays: Option<SunRays>,
    /// The `FEATURE_` bits that the settings ask for.
    pub features: u32,
    /// Whether the scene has textures that are filtered in linear light.
    pub has_srgb_textures: bool,
    /// The camera that it draws through, with the viewport's size.
    pub camera: Camera,
    pub matrices: CameraMatrices,
    /// The pixels that it culls to and draws in: its canvas's, unless it is a helper plan.
    pub extent: [u32; 2],
    /// The texture that its pass draws into, if not the screen. A helper plan draws into an image of its own.
    pub texture: Option<usize>,
    pub format: vk::Format,
    /// The top left corner of its target, which may be only part of the image.
    pub corner: [u32; 2],
    pub viewport: PixelRect,
    /// The part of the viewport that it may change.
    pub area: PixelRect,
    pub clear: Option<Color>,
    pub channels: [bool; 4],
    pub tiled: bool,
    /// Whether `tiled` follows the [chooser](super::chooser), so that the frame's time counts towards its choice.
    pub is_auto: bool,
    /// Whether the image that it draws into can be copied to and from.
    pub copyable: bool,
    /// Its working image, if it does not blend in its target. That is chosen once the frame's edits are known.
    pub working: Option<WorkingUse>,
}

impl PassPlan {
    /// A helper plan for this plan's pass, with the same view and rasteriser. If it draws, it does so into a clear image of
    /// this extent and format.
    pub fn for_helper(&self, helper: Helper, extent: [u32; 2], format: vk::Format) -> Self {
        Self {
            part: PassPart::Helper(helper),
            effects: 0..0,
            trail: None,
            builds_on_history: false,
            lighting: None,
            helpers: 0..0,
            features: 0,
            camera: Camera { size: self.matrices.canvas.size, resolution: None, ..self.camera },
            extent,
            format,
            corner: [0; 2],
            viewport: PixelRect::whole(extent),
            area: PixelRect::whole(extent),
            clear: Some(Color::TRANSPARENT),
            channels: [true; 4],
            copyable: true,
            ..self.clone()
        }
    }

    pub fn culls_lights(&self) -> bool {
        self.part == PassPart::Helper(Helper::Lights)
    }

    /// The index of the helper plan that draws its pass's blockers.
    pub fn blockers_plan(&self) -> Option<usize> {
        self.helpers.clone().nth(1)
    }

    pub fn draws_to_screen(&self) -> bool {
        self.texture.is_none() && self.part.helper().is_none()
    }

    /// Takes a pass with these features out of the chooser's hands if the two rasterisers would not draw it alike.
    pub fn restrict_auto(&mut self, gpu: &Gpu, precision: Precision, features: u32) {
        let needs_tiled = features & abi::FEATURE_MODULATES != 0 && !gpu.info().dual_source_blending;
        // Blending in the target loses faint layers that the tiled rasteriser keeps, so a trial would flash.
        let needs_indirect = precision == Precision::Target && features & abi::FEATURES_FAINT != 0;
        if self.is_auto && (needs_tiled || needs_indirect) {
            self.is_auto = false;
            self.tiled = needs_tiled;
        }
    }

    /// One bit for each channel that is written, from red.
    pub fn channel_bits(&self) -> u32 {
        (0..4).map(|bit| u32::from(self.channels[bit]) << bit).sum()
    }

    /// The format that its sprites blend in.
    pub fn sprite_format(&self) -> vk::Format {
        self.working.map_or(self.format, |working| working.format.vulkan())
    }

    /// How it uses the working image that it is resolved from.
    pub fn resolved(&self) -> Option<WorkingUse> {
        self.working.filter(|_| !self.draws_picture())
    }

    /// Whether its sprites go to a picture of the effects' stage, and not to its target or a working image.
    pub fn draws_picture(&self) -> bool {
        !self.effects.is_empty() || self.settles && !self.tiled
    }

    /// How far right and down it draws, in the image that takes its sprites.
    pub fn reach(&self) -> UVec2 {
        let PixelRect { left, top, width, height } = self.area;
        self.camera.resolution.unwrap_or([left + width, top + height]).into()
    }

    /// Whether nothing of it shows, as in a window too small for its viewport.
    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }
}
