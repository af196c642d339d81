//! Working images: finer than a pass's target, so that faint layers add up before anything is rounded.
//!
//! An eight-bit pixel ignores a layer that changes it by under half a level, and a half float stalls likewise on small
//! additive terms. A pass that may have such layers is drawn into a working image, and *resolved* into its target.

use super::output::Attachment;
use crate::gpu::{Access, Blending, Commands, Gpu, Image, Output, TargetRect, TextureTable};
use crate::render::context::FrameContext;
use crate::render::formats::format_of;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::{FEW_SPRITES, PassPlan, WorkingFormat, WorkingUse};
use crate::render::programs::{ProgramKind, Programs, Variant};
use crate::{Format, Precision, Result, abi};
use ash::vk;

/// A working image is dropped once this many frames have not used it, so that a sprite which blinks allocates nothing.
pub const IDLE_FRAMES: u64 = 128;

impl WorkingFormat {
    fn is_offered_by(self, gpu: &Gpu) -> bool {
        match self {
            Self::Unorm16 => gpu.adapter().blends_unorm16,
            Self::Float32 => gpu.adapter().blends_float32,
        }
    }
}

/// Decides where a pass with these features and this many sprites blends: in its target, in a working image, or by the
/// tiled rasteriser where no working format serves. Only the scene's state counts, so equal states give equal bytes.
pub fn choose(plan: &mut PassPlan, gpu: &Gpu, precision: Precision, features: u32, sprites: u32) {
    let piles_up = plan.builds_on_history && plan.effects.is_empty() && !plan.part.is_hud();
    // A pass has too few runs of layers for their roundings to matter within one frame.
    let faint = abi::FEATURES_FAINT | abi::when(piles_up, abi::FEATURE_LAYERS);
    let may_be_faint = features & faint != 0 && features & abi::FEATURE_OVERDRAW == 0;
    let needs_precision =
        may_be_faint && precision != Precision::Target && !plan.is_empty() && plan.part.helper().is_none();
    // However few the sprites, their roundings pile up over the frames.
    plan.settles = needs_precision && piles_up;
    if plan.tiled || !needs_precision || sprites <= FEW_SPRITES && !plan.settles {
        return;
    }
    let overflows = features & abi::FEATURES_OVERFLOWING != 0;
    let (exact, next_best) = match format_of(plan.format).map(|layout| layout.format).unwrap_or_default() {
        Format::Rgba8 => (Some(WorkingFormat::Unorm16), None),
        Format::Srgb8 => ((!overflows).then_some(WorkingFormat::Float32), Some(WorkingFormat::Unorm16)),
        Format::Half => (Some(WorkingFormat::Float32), None),
        Format::Float => return,
    };
    let [exact, next_best] = [exact, next_best].map(|format| format.filter(|format| format.is_offered_by(gpu)));
    if exact.is_none() && plan.copyable {
        plan.tiled = true;
        return;
    }
    // A layer has one alpha for what shows through it, and so cannot multiply or screen what is under it.
    let is_layer = plan.clear.is_none() && !plan.copyable && !plan.part.is_hud();
    if !(is_layer && features & abi::FEATURE_MODULATES != 0) {
        plan.working = exact.or(next_best).map(|format| WorkingUse { format, is_layer });
    }
}

/// The channels that are written: the pass's own if `masked`, and otherwise all.
fn channels(plan: &PassPlan, masked: bool) -> vk::ColorComponentFlags {
    if masked { vk::ColorComponentFlags::from_raw(plan.channel_bits()) } else { vk::ColorComponentFlags::RGBA }
}

/// What a pass's sprites are drawn into.
pub fn sprite_output(plan: &PassPlan, blending: Blending) -> Output {
    let format = plan.sprite_format();
    Output { format, channels: channels(plan, !plan.working.is_some_and(|working| working.is_layer)), blending }
}

/// The pipeline that resolves a pass, if it has a working image.
pub fn resolve_variant(plan: &PassPlan) -> Option<Variant> {
    let WorkingUse { is_layer, .. } = plan.resolved()?;
    let blending = if is_layer { Blending::Over } else { Blending::Replace };
    let output = Output { format: plan.format, channels: channels(plan, is_layer), blending };
    Some(Variant { purpose: ProgramKind::Resolve(output), features: 0 })
}

/// Readies an image to take a pass's sprites in place of `target`. Both must be ready for [`Access::TARGET`].
pub fn substitute(commands: &Commands, plan: &PassPlan, target: Attachment, image: &Image) -> Attachment {
    let clear = target.clear.or(plan.working.is_some_and(|working| working.is_layer).then_some([0.0; 4]));
    // The effects have left the world in a HUD's image already.
    if clear.is_none() && !plan.part.is_hud() {
        let rect = target.area;
        commands.stretch(TargetRect { image: target.image, rect }, TargetRect { image: image.raw(), rect });
    }
    // lavapipe has a guard band of its own only for eight-bit targets. Without one, edges would differ from theirs.
    let widest = target.viewport.size().map(|side| side.min((commands.gpu().info().max_image - side) / 2));
    let guard_band = if plan.working.is_some() { widest } else { target.guard_band };
    Attachment { image: image.raw(), view: image.view(), guard_band, clear, ..target }
}

struct WorkingImage {
    image: Image,
    last_use: u64,
}

/// One working image of each format, which the passes of a frame take in turn.
#[derive(Default)]
pub struct WorkingImages([Option<WorkingImage>; TextureTable::WORKING_IMAGES as usize]);

impl WorkingImages {
    pub fn bytes(&self) -> u64 {
        self.0.iter().flatten().map(|kept| kept.image.bytes()).sum()
    }

    /// Makes the images that this frame needs, each as large as its passes reach, and drops those long unused.
    pub fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        plans: &[PassPlan],
        textures: &mut DeviceTextures,
    ) -> Result<()> {
        for format in [WorkingFormat::Unorm16, WorkingFormat::Float32] {
            let users = plans.iter().filter(|plan| plan.resolved().is_some_and(|working| working.format == format));
            let wanted = users.map(PassPlan::reach).reduce(glam::UVec2::max);
            let entry = &mut self.0[format as usize];
            let is_outdated = |kept: &mut WorkingImage| {
                let size = glam::UVec2::from(kept.image.size());
                wanted.is_some_and(|wanted| wanted.cmpgt(size).any()) || frame.number > kept.last_use + IDLE_FRAMES
            };
            entry.take_if(is_outdated).into_iter().for_each(|kept| frame.retire(kept.image));
            let Some(wanted) = wanted else { continue };
            let kept = match entry {
                Some(kept) => kept,
                None => {
                    let image = Image::target(frame.commands.gpu(), wanted.into(), format.vulkan())?;
                    entry.insert(WorkingImage { image, last_use: frame.number })
                }
            };
            // An image that is larger than needed counts as idle, and so shrinks in time.
            if kept.image.size() == wanted.to_array() {
                kept.last_use = frame.number;
            }
            textures.show_working_image(frame, format as u32, &kept.image);
        }
        Ok(())
    }

    /// Readies the working image that a plan blends in for [`Access::TARGET`], if it has one, and discards its contents.
    pub fn take(&self, commands: &Commands, plan: &PassPlan) -> Option<&Image> {
        let image = &self.0[plan.working?.format as usize].as_ref()?.image;
        commands.transition(image.raw(), Access::STALE_TARGET | Access::SAMPLE, Access::TARGET);
        Some(image)
    }

    /// Has `draw` render a pass into `target`, by way of a working image if its plan has one.
    pub fn around(
        &self,
        frame: &FrameContext<'_>,
        plan: &PassPlan,
        programs: &Programs,
        textures: &DeviceTextures,
        target: Attachment,
        draw: impl FnOnce(Attachment),
    ) {
        let kept = plan.working.and_then(|working| Some((working, self.0[working.format as usize].as_ref()?)));
        let resolve = resolve_variant(plan).and_then(|variant| programs.find(variant));
        let (Some((working, WorkingImage { image, .. })), Some(resolve)) = (kept, resolve) else { return draw(target) };
        let commands = frame.commands;
        if !plan.part.is_hud() {
            self.take(commands, plan);
        }
        draw(substitute(commands, plan, target, image));

        commands.transition(image.raw(), Access::TARGET, Access::SAMPLE);
        Attachment { viewport: target.area, clear: None, ..target }.render(commands, || {
            let args = abi::ResolveArgs { image: working.format as u32 };
            commands.bind_graphics(&frame.kernels.layout, resolve, textures.set(frame), &args);
            commands.draw_triangle();
        });
    }
}
