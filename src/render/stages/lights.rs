//! The light map: the sum of a pass's lights at each pixel of the ground.
//!
//! The lights in view are *placed* on the ground and binned, and each patch of pixels then sums its own in order. The cost
//! therefore follows the area that lights cover.

use super::effects::images::{EffectImages, ImageKey};
use super::resolve::IDLE_FRAMES;
use crate::gpu::{Access, ImageRegion, InBuffer, Pipeline, PixelRect};
use crate::named::named_set;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{ProgramKind, Variant};
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::PassWork;
use crate::{Result, abi};
use ash::vk;
use glam::UVec2;

/// The most plain lights that a patch takes in one dispatch. That keeps a thread within lavapipe's limit on loops, and
/// lets a driver interrupt the sum before its watchdog fires.
const LAP_LIGHTS: u32 = 8192;
const DISPATCH_BYTES: u64 = size_of::<abi::DispatchCommand>() as u64;
/// Four half floats.
const PIXEL_BYTES: u64 = 8;
/// Four floats.
const SUM_BYTES: u64 = 16;

/// With these, the sum can sample any kind of texture, so that adding an atlas never needs another program.
const IMAGE_FEATURES: u32 =
    abi::SUM_IMAGES | abi::FEATURE_MIPS | abi::FEATURE_ODD_TEXTURES | abi::FEATURE_PACKED | abi::FEATURE_DISTANCES;

/// The program that sums the light map of a plan of lights, which has these features.
pub fn variant(plan: &PassPlan, features: u32) -> Variant {
    let features = abi::FEATURE_MANY_TEXTURES
        | features & abi::SUM_DIRECTIONS
        | abi::when(plan.lights.with_images > 0, IMAGE_FEATURES)
        | abi::when(plan.lights.with_shadows > 0, abi::SUM_SHADOWS);
    Variant { purpose: ProgramKind::SumLights, features }
}

/// That program, and those that take its place as the scene's kinds of lights go and come back.
pub fn foresee(plan: &PassPlan, features: u32) -> [Variant; 4] {
    let full = variant(plan, features);
    [0, IMAGE_FEATURES, abi::SUM_SHADOWS, IMAGE_FEATURES | abi::SUM_SHADOWS]
        .map(|gone| Variant { features: full.features & !gone, ..full })
}

/// How a light map is divided into tiles, and its sum into laps.
#[derive(Clone, Copy)]
struct MapLayout {
    tiles: UVec2,
    /// One for its colours, and one more if it has directions.
    planes: u32,
    laps: u32,
}

impl MapLayout {
    fn of(plan: &PassPlan, work: &PassWork) -> Self {
        let lights = plan.lights;
        let costly = lights.all.min(lights.with_images + lights.with_shadows);
        let weight = u64::from(lights.all - costly) + u64::from(costly) * u64::from(abi::COSTLY_LIGHT);
        Self {
            tiles: plan.extent.map(|side| side.div_ceil(abi::TILE_SIDE)).into(),
            planes: 1 + u32::from(work.features & abi::SUM_DIRECTIONS != 0),
            laps: weight.div_ceil(LAP_LIGHTS.into()).max(1) as u32,
        }
    }

    /// The pixels across and down a plane, which has whole tiles.
    fn size(self) -> UVec2 {
        self.tiles * abi::TILE_SIDE
    }

    fn plane_pixels(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    /// The bytes that it needs in each buffer.
    fn buffer_needs(self, lights: u32) -> LightBuffers<u64> {
        let tiles = self.tiles.as_u64vec2();
        let cells = self.size() / UVec2::new(abi::LIGHT_CELL_WIDTH, abi::LIGHT_CELL_HEIGHT);
        let page_words = u64::from(cells.element_sum()) * u64::from(abi::PAGE_LIGHTS / 32) + tiles.element_product();
        let pixels = self.plane_pixels() * u64::from(self.planes);
        LightBuffers {
            placed: u64::from(lights) * size_of::<abi::PlacedLight>() as u64,
            bins: u64::from(lights.div_ceil(abi::PAGE_LIGHTS)) * page_words * 4,
            pixels: pixels * PIXEL_BYTES,
            sums: if self.laps > 1 { pixels * SUM_BYTES } else { 0 },
            cursors: tiles.element_product() * u64::from(abi::LIGHT_PATCHES) * 8,
            dispatches: u64::from(self.laps + 1) * DISPATCH_BYTES,
        }
    }
}

named_set! {
    /// A value for each buffer of the light maps. [`abi::LightArgs`] tells what they hold.
    struct LightBuffers { placed, bins, pixels, sums, cursors, dispatches, }
}

/// What the passes of a frame make their light maps in, in turn.
#[derive(Default)]
pub struct LightMaps {
    /// `None` while the scene has no lights.
    buffers: Option<LightBuffers<GrowableBuffer>>,
    /// The number of the last frame that had any.
    last_use: u64,
}

/// Asks for the light maps and masks that these plans need.
pub fn want_images(plans: &[PassPlan], work: &[PassWork], images: &mut EffectImages) {
    for (plan, work) in plans.iter().zip(work) {
        if plan.culls_lights() {
            let layout = MapLayout::of(plan, work);
            (0..layout.planes).for_each(|plane| images.want(ImageKey::LightMap { plane }, layout.size()));
        } else if let Some(helper) = plan.part.helper() {
            images.want(ImageKey::Mask { helper, format: plan.format }, plan.reach());
        }
    }
}

/// Tells the records of the lit passes, and of their plans of lights, where their light maps are.
pub fn link_images(plans: &[PassPlan], work: &mut [PassWork], images: &EffectImages) {
    for (index, plan) in plans.iter().enumerate().filter(|(_, plan)| !plan.helpers.is_empty()) {
        let of_lights = plan.helpers.start;
        let planes = MapLayout::of(&plans[of_lights], &work[of_lights]).planes;
        let map = images.get(ImageKey::LightMap { plane: 0 });
        let lighting = abi::LightingRecord {
            map_size: work[of_lights].record.size,
            map_texel: UVec2::from(map.image.size()).as_vec2().recip().into(),
            map: map.texture,
            directions: if planes > 1 { images.get(ImageKey::LightMap { plane: 1 }).texture } else { 0 },
            ..work[of_lights].record.lighting
        };
        work[index].record.lighting = lighting;
        work[of_lights].record.lighting = lighting;
    }
}

impl LightMaps {
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().flat_map(|buffers| buffers.each_ref().values()).map(|growable| growable.buffer.size()).sum()
    }

    /// Sizes the buffers for this frame, or drops them if they are long unused.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, plans: &[PassPlan], work: &[PassWork]) -> Result<()> {
        let of_lights = plans.iter().zip(work).filter(|(plan, _)| plan.culls_lights());
        let needs = of_lights.map(|(plan, work)| MapLayout::of(plan, work).buffer_needs(plan.lights.all));
        let Some(mut needs) = needs.reduce(|a, b| a.zip(b).map(|(a, b)| a.max(b))) else {
            let idle = self.buffers.take_if(|_| frame.number > self.last_use + IDLE_FRAMES);
            idle.into_iter().for_each(|idle| frame.retire(idle));
            return Ok(());
        };
        self.last_use = frame.number;
        let names = LightBuffers {
            placed: "the placed lights",
            bins: "the lights' bins",
            pixels: "the light map's pixels",
            sums: "the light map's open patches",
            cursors: "the light map's cursors",
            dispatches: "the light map's dispatches",
        };
        let buffers = match &mut self.buffers {
            Some(buffers) => buffers,
            none => none.insert(names.try_map(|name| GrowableBuffer::new(frame.commands.gpu(), name))?),
        };
        // Room for further laps stays, since the number of lights may hover around what one lap takes.
        needs.sums = needs.sums.max(buffers.sums.buffer.size().min(needs.pixels / PIXEL_BYTES * SUM_BYTES));
        buffers.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }

    fn buffers(&self) -> &LightBuffers<GrowableBuffer> {
        self.buffers.as_ref().expect("a frame with lights has memory for them")
    }

    /// The lights that the last plan of lights has placed.
    pub fn placed(&self) -> abi::Ref<abi::PlacedLight> {
        self.buffers().placed.buffer.at(0)
    }

    /// The arguments of the shaders in `shaders/lights`, for a plan of lights.
    pub fn args(&self, plan: &PassPlan, pass: &PassContext<'_>) -> abi::LightArgs {
        let buffers = self.buffers().each_ref().map(|growable| &growable.buffer);
        abi::LightArgs {
            pass: pass.address(),
            draw_indices: pass.scratch.list.at(0),
            visible: pass.length(DeviceList::Visible),
            lights: buffers.placed.at(0),
            bins: buffers.bins.at(0),
            pixels: buffers.pixels.at(0),
            sums: buffers.sums.at(0),
            cursors: buffers.cursors.at(0),
            size: plan.extent,
            tiles: MapLayout::of(plan, pass).tiles.into(),
            lap_lights: LAP_LIGHTS,
            ..Default::default()
        }
    }

    /// Places and bins the lights that a plan has just culled. Other plans may then use the scratch memory.
    pub fn place(&self, frame: &FrameContext<'_>, plan: &PassPlan, pass: &PassContext<'_>) {
        for kernel in [Kernel::PlaceLights, Kernel::BinLights] {
            frame.dispatch_and_barrier(kernel, &self.args(plan, pass), pass.thread_per_item(DeviceList::Visible));
        }
    }

    /// Sums the placed lights into the light map.
    pub fn sum(&self, frame: &FrameContext<'_>, plan: &PassPlan, pass: &PassContext<'_>, with: SumResources<'_>) {
        let (commands, layout) = (frame.commands, MapLayout::of(plan, pass));
        let LightBuffers { pixels, dispatches, .. } = self.buffers().each_ref().map(|growable| &growable.buffer);
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, with.textures.set(frame));
        if layout.laps > 1 {
            commands.zero(dispatches, 0, u64::from(layout.laps) * DISPATCH_BYTES);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
        }
        for lap in 0..layout.laps {
            let offset = u64::from(lap) * DISPATCH_BYTES;
            let next_lap = dispatches.at(offset + DISPATCH_BYTES);
            let args = abi::LightArgs { lap, next_lap, shadow_record: with.shadow_record, ..self.args(plan, pass) };
            let size = match lap {
                0 => DispatchSize::Grid(layout.tiles.into()),
                _ => DispatchSize::Indirect(InBuffer { buffer: dispatches, offset }),
            };
            frame.dispatch_pipeline(with.pipeline, &args, size);
            commands.barrier(Access::COMPUTE, Access::TRANSFER | Access::COMPUTE);
        }
        for plane in 0..layout.planes {
            let image = &with.images.get(ImageKey::LightMap { plane }).image;
            let offset = u64::from(plane) * layout.plane_pixels() * PIXEL_BYTES;
            commands.transition(image.raw(), Access::SAMPLE, Access::COPY_TO_IMAGE);
            commands.write_image(
                pixels.raw(),
                offset,
                image,
                ImageRegion::flat(PixelRect::whole(layout.size().into())),
            );
            commands.transition(image.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
        }
    }
}

/// What a light map is summed with, and into.
#[derive(Clone, Copy)]
pub struct SumResources<'a> {
    pub pipeline: &'a Pipeline,
    pub textures: &'a DeviceTextures,
    pub images: &'a EffectImages,
    pub shadow_record: abi::Ref<abi::ShadowRecord>,
}
