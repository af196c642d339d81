//! Shadows: a helper plan draws its pass's blockers into a mask, and each light that casts shadows sends a *fan* of rays
//! through that. The light map's sum reads the rays.

use super::effects::images::{EffectImage, EffectImages, ImageKey};
use super::effects::painter::{Destination, Painter};
use super::{cull, expand, occlude};
use crate::gpu::{Access, Blending, Buffer, InBuffer, Output, PixelRect};
use crate::named::named_set;
use crate::render::blocker_grid::BlockerGrid;
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::growable::GrowableBuffer;
use crate::render::kernels::Kernel;
use crate::render::mirror::AnimationWork;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::{Helper, PassPlan};
use crate::render::programs::{EffectShader, ProgramKind, Programs, Variant};
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::settings::LightView;
use crate::render::work::{PassWork, Stretch};
use crate::{Result, abi};
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};
use std::mem::offset_of;

/// The most rays that a pass's lights share, which take 82 MB. That is one for each pixel around 400 lights with a
/// radius of 200 pixels. It bounds the time that they take too.
const RAY_BUDGET: u32 = 1 << 19;

/// The features that bear on a sprite's alpha from above. Mip levels are left out, since they fade thin walls.
const ALPHA_FEATURES: u32 = (abi::FEATURES_DETAILED & !(abi::FEATURE_PROJECTIVE | abi::FEATURE_MIPS))
    | abi::FEATURE_STACKS
    | abi::FEATURE_MESHES
    | abi::FEATURE_MANY_TEXTURES
    | abi::FEATURE_PARTS
    | abi::FEATURE_PACKED
    | abi::FEATURE_DISTANCES;

/// The program that walks the rays through the mask.
pub const CAST_VARIANT: Variant = Variant { purpose: ProgramKind::CastRays, features: 0 };

/// The program that draws the mask, for a plan of blockers with these features.
pub fn variant(plan: &PassPlan, features: u32) -> Variant {
    let output = Output { format: plan.format, channels: vk::ColorComponentFlags::R, blending: Blending::Max };
    let features = features & ALPHA_FEATURES | abi::FEATURE_NEAREST | abi::FEATURE_MIXED_TINTS;
    Variant { purpose: ProgramKind::Blockers(output), features }
}

/// The small records of a pass's shadows. Each pass starts by writing them whole.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Control {
    record: abi::ShadowRecord,
    demand: abi::ShadowDemand,
    bundles: abi::Length,
    levels: [abi::MaskLevel; abi::MASK_LEVELS as usize],
    commands: [[u32; 4]; abi::MASK_LEVELS as usize],
}

named_set! {
    /// A value for each buffer of the shadows. [`abi::ShadowRecord`] tells what they hold.
    struct ShadowBuffers { control, fans, owners, rays, crossings, misses, }
}

/// The rays that a plan's lights share.
fn budget(plan: &PassPlan) -> u32 {
    plan.lights.with_shadows.max(1).saturating_mul(abi::MOST_FAN_RAYS + abi::SPARE_FAN_RAYS).min(RAY_BUDGET)
}

/// The bytes that a plan of blockers needs in each buffer.
fn buffer_needs(plan: &PassPlan) -> ShadowBuffers<u64> {
    let rays = u64::from(budget(plan)) + u64::from(plan.lights.with_shadows) * u64::from(abi::SPARE_FAN_RAYS);
    ShadowBuffers {
        control: size_of::<Control>() as u64,
        fans: u64::from(plan.lights.all) * size_of::<abi::Fan>() as u64,
        owners: rays.div_ceil(abi::BUNDLE_RAYS.into()) * 4,
        rays: rays * size_of::<abi::Ray>() as u64,
        crossings: rays * u64::from(abi::RAY_CROSSINGS) * size_of::<abi::Crossing>() as u64,
        misses: rays * u64::from(abi::RAY_MISSES) * 4,
    }
}

/// The word that orders as a float does, as `ordered` in `common/numbers.glsl` gives it.
fn ordered(value: f32) -> u32 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 31 }
}

/// What one pass's shadows are made from.
pub struct ShadowInputs<'a> {
    /// The plan of the blockers, and its work.
    pub plan: &'a PassPlan,
    pub grid: &'a BlockerGrid,
    pub blockers: &'a PassContext<'a>,
    /// The work of the plan of the lights, and the lights that it has placed.
    pub lights: &'a PassContext<'a>,
    pub placed: abi::Ref<abi::PlacedLight>,
    pub animation: Option<&'a AnimationWork>,
    pub programs: &'a Programs,
    pub textures: &'a DeviceTextures,
    pub images: &'a EffectImages,
}

impl ShadowInputs<'_> {
    fn mask(&self) -> &EffectImage {
        self.images.get(ImageKey::Mask { helper: Helper::Blockers, format: self.plan.format })
    }
}

/// The buffers in which the passes of a frame cast their shadows in turn. A frame without shadows has none.
#[derive(Default)]
pub struct Shadows(Option<ShadowBuffers<GrowableBuffer>>);

impl Shadows {
    pub fn bytes(&self) -> u64 {
        self.0.iter().flat_map(|buffers| buffers.each_ref().values()).map(|growable| growable.buffer.size()).sum()
    }

    /// Sizes the buffers for this frame. They stay while any pass is lit, so that a light which blinks allocates nothing.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, plans: &[PassPlan]) -> Result<()> {
        if plans.iter().all(|plan| plan.lighting.is_none()) {
            self.0.take().into_iter().for_each(|buffers| frame.retire(buffers));
        }
        let needs = plans.iter().filter(|plan| plan.grid.is_some()).map(buffer_needs);
        let Some(needs) = needs.reduce(|a, b| a.zip(b).map(|(a, b)| a.max(b))) else { return Ok(()) };
        let names = ShadowBuffers {
            control: "the shadows' records",
            fans: "the lights' fans",
            owners: "the rays' lights",
            rays: "the lights' rays",
            crossings: "the rays' crossings",
            misses: "the rays' misses",
        };
        let buffers = match &mut self.0 {
            Some(buffers) => buffers,
            none => none.insert(names.try_map(|name| GrowableBuffer::new(frame.commands.gpu(), name))?),
        };
        buffers.each_mut().zip(needs).values().try_for_each(|(growable, bytes)| growable.fit(frame, bytes))
    }

    fn buffers(&self) -> ShadowBuffers<&Buffer> {
        let buffers = self.0.as_ref().expect("a frame with shadows has memory for them");
        buffers.each_ref().map(|growable| &growable.buffer)
    }

    /// Where the field of [`Control`] at this offset lies.
    fn field(&self, offset: usize) -> InBuffer<'_> {
        InBuffer { buffer: self.buffers().control, offset: offset as u64 }
    }

    fn address<P: From<u64>>(&self, offset: usize) -> P {
        self.buffers().control.at(offset as u64)
    }

    /// The address of the record of the last shadows that were cast. It is null if the frame has none.
    pub fn record(&self) -> abi::Ref<abi::ShadowRecord> {
        if self.0.is_some() { self.address(offset_of!(Control, record)) } else { Default::default() }
    }

    /// Draws the blockers that the placed lights need, and casts those lights' rays.
    pub fn cast(&self, frame: &mut FrameContext<'_>, inputs: &ShadowInputs<'_>) {
        let ShadowInputs { blockers, lights, .. } = *inputs;
        let args = abi::ShadowArgs {
            pass: lights.address(),
            blockers: blockers.address(),
            shadow_record: self.record(),
            demand: self.address(offset_of!(Control, demand)),
            lights: inputs.placed,
            light_count: lights.item_count(DeviceList::Visible),
            bundles: self.address(offset_of!(Control, bundles)),
            quad_count: blockers.item_count(DeviceList::Visible),
            commands: self.address(offset_of!(Control, commands)),
        };
        self.write_control(frame, inputs);
        for kernel in [Kernel::SurveyLights, Kernel::AllotRays] {
            frame.dispatch(kernel, &args, DispatchSize::Threads(inputs.plan.lights.all.max(1)));
            frame.commands.barrier(Access::COMPUTE, Access::COMPUTE);
        }

        frame.features = blockers.features;
        cull::cull(frame, blockers, inputs.animation, false);
        occlude::project(frame, blockers);
        self.draw_mask(frame, inputs, args);

        let rays = DispatchSize::Indirect(self.field(offset_of!(Control, bundles.each)));
        frame.commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, inputs.textures.set(frame));
        frame.dispatch_pipeline(inputs.programs.find(CAST_VARIANT).expect("the program is prepared"), &args, rays);
        // What follows reuses the scratch memory that the mask was drawn from.
        frame
            .commands
            .barrier(Access::COMPUTE | Access::GEOMETRY | Access::SHADING, Access::COMPUTE | Access::TRANSFER);
        frame.dispatch_and_barrier(Kernel::FindEdges, &args, rays);
        frame.dispatch_and_barrier(Kernel::SoftenRays, &args, rays);
    }

    fn write_control(&self, frame: &FrameContext<'_>, inputs: &ShadowInputs<'_>) {
        let ShadowBuffers { control, fans, owners, rays, crossings, misses } = self.buffers();
        let record = abi::ShadowRecord {
            levels: self.address(offset_of!(Control, levels)),
            fans: fans.at(0),
            owners: owners.at(0),
            rays: rays.at(0),
            crossings: crossings.at(0),
            misses: misses.at(0),
            mask: inputs.mask().texture,
            budget: budget(inputs.plan),
            ..inputs.grid.record()
        };
        // The view of the mask shows all blockers, and not only those near a light.
        let shows_mask = inputs.plan.light_view == LightView::Blockers;
        let [left, top, right, bottom] = if shows_mask { record.view.map(ordered) } else { [!0, !0, 0, 0] };
        let demand = abi::ShadowDemand { left, top, right, bottom, ..Default::default() };
        let shaders = Access::COMPUTE | Access::GEOMETRY | Access::SHADING;
        frame.commands.barrier(shaders, Access::TRANSFER);
        frame.commands.update(
            control,
            0,
            &Control { record, demand, levels: inputs.grid.levels(), ..Zeroable::zeroed() },
        );
        frame.commands.barrier(Access::TRANSFER, shaders);
    }

    /// Draws the projected blockers into each level of the mask that the lights reach, and clears the others.
    fn draw_mask(&self, frame: &FrameContext<'_>, inputs: &ShadowInputs<'_>, args: abi::ShadowArgs) {
        let (pass, image) = (inputs.blockers, inputs.mask().image.raw());
        let quads = abi::BlockerArgs {
            pass: pass.address(),
            demand: self.address(offset_of!(Control, demand)),
            quads: pass.scratch.quads.at(0),
            ..Default::default()
        };
        frame.commands.transition(image, Access::SAMPLE, Access::TARGET);
        if pass.has_meshes() {
            let pieces = abi::BlockerArgs { list: pass.pieces().list.at(0), listed: 1, ..quads };
            let args = abi::ShadowArgs { quad_count: pass.item_count(DeviceList::ShowingPieces), ..args };
            expand::number(frame, pass);
            for window in expand::windows(pass, Stretch::All, 0) {
                expand::expand(frame, pass, window);
                expand::list_showing(frame, pass);
                self.draw_levels(frame, inputs, &args, pieces, window.skip == 0);
            }
        } else {
            self.draw_levels(frame, inputs, &args, quads, true);
        }
        frame.commands.transition(image, Access::TARGET, Access::SAMPLE);
    }

    fn draw_levels(
        &self,
        frame: &FrameContext<'_>,
        inputs: &ShadowInputs<'_>,
        args: &abi::ShadowArgs,
        mut quads: abi::BlockerArgs,
        clears: bool,
    ) {
        let (commands, mask) = (frame.commands, &inputs.mask().image);
        let pipeline = inputs.programs.get(inputs.blockers.program);
        frame.dispatch(Kernel::MaskCommands, args, DispatchSize::Threads(abi::MASK_LEVELS));
        commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::SHADING);
        if !clears {
            commands.transition(mask.raw(), Access::TARGET, Access::TARGET);
        }
        for (index, abi::MaskLevel { rect, corner, scale, .. }) in inputs.grid.levels().into_iter().enumerate() {
            quads = abi::BlockerArgs { finer: quads.rect, rect, corner, scale, ..quads };
            let [left, top] = Vec2::from(corner).as_uvec2().into();
            let [width, height] = ((Vec4::from(rect).zw() - Vec4::from(rect).xy()) / scale).round().as_uvec2().into();
            let area = PixelRect { left, top, width, height }.into();
            commands.render(mask.view(), area, area, clears.then_some([0.0; 4]), || {
                commands.bind_graphics(&frame.kernels.layout, pipeline, inputs.textures.set(frame), &quads);
                commands.draw_indirect(self.field(offset_of!(Control, commands) + index * size_of::<[u32; 4]>()));
            });
        }
    }

    /// Draws the view of its light that a plan asks for over its picture.
    pub fn show(&self, painter: &Painter<'_>, pass: &PassContext<'_>) {
        let Painter { plan, target, .. } = *painter;
        let args = abi::LightViewArgs {
            pass: pass.address(),
            shadow_record: self.record(),
            origin: target.viewport.corner().map(|at| at as f32),
            shown: if plan.light_view == LightView::Blockers { abi::SHOW_BLOCKERS } else { abi::SHOW_LIGHT_MAP },
            has_shadows: plan.blockers_plan().is_some().into(),
        };
        painter.draw(EffectShader::LightView, &args, Destination::Attachment(target, plan.format));
    }
}

/// The work of a plan of blockers, from that of a plan which draws the same groups as usual.
pub fn seen_from_above(mut work: PassWork, grid: &BlockerGrid) -> PassWork {
    // What the mask holds outside the fitted view must not depend on the settings, so the plan always culls.
    let flags = work.record.flags & abi::PASS_MESHES | abi::PASS_BLOCKERS | abi::PASS_CULL;
    work.record = abi::PassRecord { view: grid.view(work.record.view), flags, grid: [0; 2], ..work.record };
    work
}
