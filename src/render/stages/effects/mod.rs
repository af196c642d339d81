//! Post effects. A pass that has any draws its world into a *picture*, which the effects hand on from one to the next.
//! The last one writes to where the pass's HUD is then drawn.

mod bloom;
mod blur;
mod grade;
pub mod images;
pub mod painter;
mod trail;

pub use painter::Painter;

use super::output::Attachment;
use super::resolve::{self, WorkingImages};
use crate::gpu::{Access, PixelRect};
use crate::render::context::FrameContext;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::{PassPart, PassPlan};
use crate::render::programs::{EffectShader, Programs, Variant};
use crate::render::scratch::PassContext;
use crate::{Effect, MaterialId, Result, abi};
use ash::vk;
use glam::{UVec2, Vec4};
use images::{EffectImages, ImageKey};
use painter::{Destination, ImagePart};

/// The programs that an effect needs in a pass, when it writes to an image of this format.
fn variants(effect: &Effect, plan: &PassPlan, format: vk::Format) -> impl Iterator<Item = Variant> {
    let (in_levels, last): (&[_], &[_]) = match effect {
        Effect::Bloom(_) => (bloom::LEVEL_SHADERS, bloom::LAST_SHADERS),
        Effect::Blur { .. } => (blur::LEVEL_SHADERS, blur::LAST_SHADERS),
        Effect::Grade { .. } => (&[], &[EffectShader::Grade]),
        Effect::Material { .. } => (&[], &[EffectShader::Material]),
    };
    let last = last.iter().map(move |&shader| painter::variant(shader, plan, format));
    painter::level_variants(in_levels, plan).chain(last)
}

/// The program that lets what a pass's target has kept fade out, if the pass needs one.
fn trail_variant(plan: &PassPlan) -> Option<Variant> {
    let settle = (plan.settles && !plan.tiled).then_some(EffectShader::Settle);
    plan.trail.map(|_| EffectShader::Trail).or(settle).map(|shader| painter::variant(shader, plan, plan.format))
}

/// The programs that a pass may come to need for its trail and these effects, whichever of those are neutral at the
/// time, and whether or not it has a HUD.
pub fn foresee(plan: &PassPlan, effects: &[Effect]) -> impl Iterator<Item = Variant> {
    let in_either = |effect| variants(effect, plan, plan.sprite_format()).chain(variants(effect, plan, plan.format));
    effects.iter().flat_map(in_either).chain(trail_variant(plan))
}

/// What the effects keep from frame to frame.
#[derive(Default)]
pub struct Effects {
    pub images: EffectImages,
    luts: grade::DeviceLuts,
    clock: Option<trail::ClockStep>,
}

impl Effects {
    pub fn image_bytes(&self) -> u64 {
        self.images.bytes()
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.luts.bytes()
    }

    /// Makes the programs, images and tables that this frame's plans need. `effects` is the list that those index.
    pub fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        plans: &[PassPlan],
        effects: &[Effect],
        programs: &mut Programs,
        textures: &mut DeviceTextures,
    ) -> Result<()> {
        for plan in plans.iter().filter(|plan| !plan.is_empty()) {
            let (chain, format) = (&effects[plan.effects.clone()], plan.sprite_format());
            if let Some(variant) = trail_variant(plan) {
                programs.prepare(frame, variant)?;
                let (format, copies) = if plan.settles { (format, 0..2) } else { (plan.format, 0..1) };
                copies.for_each(|copy| self.images.want(ImageKey::Picture { format, copy }, plan.reach()));
            }
            let area = UVec2::from(plan.camera.resolution.unwrap_or(plan.area.size()));
            for (index, effect) in chain.iter().enumerate() {
                let is_handed_on = index + 1 < chain.len() || matches!(plan.part, PassPart::World(_));
                for variant in variants(effect, plan, if is_handed_on { format } else { plan.format }) {
                    programs.prepare(frame, variant)?;
                }
                self.images.want(ImageKey::Picture { format, copy: index % 2 }, plan.reach());
                match effect {
                    Effect::Bloom(bloom) => bloom::images(bloom).for_each(|key| self.images.want(key, area)),
                    Effect::Blur { radius } => blur::images(*radius).for_each(|key| self.images.want(key, area)),
                    Effect::Grade { .. } | Effect::Material { .. } => {}
                }
            }
        }
        self.images.prepare(frame, textures)?;
        self.luts.prepare(frame, effects)
    }

    /// Notes the scene's clock in this frame: its ticks, low word first.
    pub fn set_clock(&mut self, [low, high]: [u32; 2]) {
        let now = u64::from(high) << 32 | u64::from(low);
        self.clock = Some(trail::ClockStep { before: self.clock.map_or(now, |last| last.now), now });
    }

    /// Fades what a pass's target has kept, if the pass has a trail.
    pub fn fade_trail(&self, painter: &Painter<'_>) {
        if let Some(seconds) = painter.plan.trail {
            trail::fade(painter, seconds, self.clock.unwrap_or_default());
        }
    }

    /// Has `draw` render a plan that [draws a picture](PassPlan::draws_picture). Unless that is for its effects, it
    /// is then resolved.
    pub fn around(&self, painter: &Painter<'_>, draw: impl FnOnce(Attachment)) {
        let (commands, plan) = (painter.frame.commands, painter.plan);
        let image = &painter.picture(plan.sprite_format(), 0).image.image;
        commands.transition(image.raw(), Access::SAMPLE, Access::TARGET);
        draw(resolve::substitute(commands, plan, painter.target, image));
        commands.transition(image.raw(), Access::TARGET, Access::SAMPLE);
        if plan.settles {
            trail::settle(painter);
        }
    }

    /// Applies a pass's effects to its picture. The last one writes to the HUD's working image if there is one, so that
    /// the pass is still rounded only once.
    pub fn apply(&self, painter: &Painter<'_>, pass: &PassContext<'_>, chain: &[Effect], working: &WorkingImages) {
        let Painter { frame, plan, target, .. } = *painter;
        let has_hud = matches!(plan.part, PassPart::World(_));
        let result = match has_hud.then(|| working.take(frame.commands, plan)).flatten() {
            Some(image) => {
                let attachment = Attachment { image: image.raw(), view: image.view(), ..target };
                Destination::Attachment(attachment, image.shape().format)
            }
            None => Destination::Attachment(target, plan.format),
        };
        let picture = |index: usize| painter.picture(painter.plan.sprite_format(), index % 2);
        for (index, effect) in chain.iter().enumerate() {
            let (from, to) = (picture(index), if index + 1 < chain.len() { picture(index + 1).into() } else { result });
            match *effect {
                Effect::Bloom(ref bloom) => bloom::bloom(painter, bloom, from, to),
                Effect::Blur { radius } => blur::blur(painter, radius, from, to),
                Effect::Grade { ref lut, strength } => {
                    let Some(args) = self.luts.args(lut) else { continue };
                    let args = abi::GradeArgs { source: from.image.texture, strength, ..args };
                    painter.draw(EffectShader::Grade, &args, to);
                }
                Effect::Material { material, data } => {
                    let args = material_args(painter.target.viewport, pass, from, material, data);
                    painter.draw(EffectShader::Material, &args, to);
                }
            }
        }
    }
}

fn material_args(
    viewport: PixelRect,
    pass: &PassContext<'_>,
    picture: ImagePart<'_>,
    material: MaterialId,
    data: Vec4,
) -> abi::MaterialEffectArgs {
    let PixelRect { left, top, width, height } = picture.rect;
    abi::MaterialEffectArgs {
        data: data.into(),
        viewport: [viewport.left, viewport.top, viewport.width, viewport.height].map(|value| value as f32),
        stored: [left, top, left + width - 1, top + height - 1].map(|value| value as f32),
        pass: pass.address(),
        texture_size: picture.image.image.size().map(|side| side as f32),
        source: picture.image.texture,
        material: material.index() as u32,
        pad: [0; 2],
    }
}
