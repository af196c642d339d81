//! Draws one triangle of an effect, from images into another.

use super::images::{EffectImage, EffectImages, ImageKey, LEVEL_FORMAT, level_size};
use crate::abi;
use crate::gpu::{Access, Blending, Output, PixelRect};
use crate::render::context::FrameContext;
use crate::render::formats::{holds_floats, is_linear};
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::PassPlan;
use crate::render::programs::{EffectShader, ProgramKind, Programs, Variant};
use crate::render::stages::output::Attachment;
use ash::vk;
use bytemuck::Pod;
use glam::{UVec2, Vec2};

/// Samples stay this many texels inside the outermost centres of an area. That is more than rounding can move them, so
/// what an earlier pass or frame left beside the area has no weight at all.
const INSET: f32 = 1.0 / 128.0;

/// A material's program can sample any kind of texture, so that adding an atlas never needs another.
const MATERIAL_FEATURES: u32 = abi::FEATURE_MATERIALS
    | abi::FEATURE_MANY_TEXTURES
    | abi::FEATURE_MIPS
    | abi::FEATURE_ODD_TEXTURES
    | abi::FEATURE_PACKED
    | abi::FEATURE_DISTANCES;

/// The program that runs a shader for a pass, into an image of this format.
pub fn variant(shader: EffectShader, plan: &PassPlan, format: vk::Format) -> Variant {
    let linear = abi::when(is_linear(plan.format), abi::FEATURE_LINEAR_TARGET);
    let features = match shader {
        EffectShader::Shrink | EffectShader::Enlarge | EffectShader::Gather | EffectShader::Gauss => 0,
        EffectShader::Bright | EffectShader::Glow | EffectShader::Grade | EffectShader::Settle => linear,
        EffectShader::LightView => linear,
        EffectShader::Material => linear | MATERIAL_FEATURES,
        EffectShader::Trail => linear | abi::when(holds_floats(format), abi::FEATURE_HALF_TARGET),
    };
    let output = Output { format, channels: vk::ColorComponentFlags::RGBA, blending: Blending::Replace };
    Variant { purpose: ProgramKind::Effect(shader, output), features }
}

/// The part of one of the effects' images that holds a pass's area, at full size or halved.
#[derive(Clone, Copy)]
pub struct ImagePart<'a> {
    pub image: &'a EffectImage,
    pub rect: PixelRect,
    /// The area's exact size there. After an odd side has been halved, it ends inside the last texel.
    extent: Vec2,
}

impl ImagePart<'_> {
    /// The arguments of a filter that samples this part.
    pub fn as_source(self) -> abi::FilterArgs {
        let [corner, size] = [self.rect.corner(), self.rect.size()].map(|pair| UVec2::from(pair).as_vec2());
        // At the image's own edge the sampler clamps, and does it exactly.
        let low = Vec2::select(corner.cmpeq(Vec2::ZERO), corner, corner + 0.5 + INSET);
        let high = corner + size - 0.5 - INSET;
        abi::FilterArgs {
            limits: [low.x, low.y, high.x, high.y],
            corner: corner.into(),
            extent: self.extent.into(),
            texel_size: UVec2::from(self.image.image.size()).as_vec2().recip().into(),
            source: self.image.texture,
            ..Default::default()
        }
    }
}

/// Where an effect's draw goes.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Part(ImagePart<'a>),
    /// An attachment of this format, which is ready for [`Access::TARGET`] and stays so.
    Attachment(Attachment, vk::Format),
}

impl<'a> From<ImagePart<'a>> for Destination<'a> {
    fn from(part: ImagePart<'a>) -> Self {
        Self::Part(part)
    }
}

/// All that the draws of one pass's effects share.
pub struct Painter<'a> {
    pub frame: &'a FrameContext<'a>,
    pub plan: &'a PassPlan,
    pub programs: &'a Programs,
    pub textures: &'a DeviceTextures,
    pub images: &'a EffectImages,
    /// Where the pass would draw if it had no effects.
    pub target: Attachment,
}

impl<'a> Painter<'a> {
    pub fn picture(&self, format: vk::Format, copy: usize) -> ImagePart<'a> {
        let (image, rect) = (self.images.get(ImageKey::Picture { format, copy }), self.target.area);
        ImagePart { image, rect, extent: UVec2::from(rect.size()).as_vec2() }
    }

    pub fn level(&self, level: u32, copy: usize) -> ImagePart<'a> {
        let size = self.target.area.size();
        ImagePart {
            image: self.images.get(ImageKey::Level { level, copy }),
            rect: PixelRect::whole(level_size(size, level)),
            extent: UVec2::from(size).as_vec2() / (1 << level) as f32,
        }
    }

    /// The top left of the pass's area in its pictures and its target.
    pub fn origin(&self) -> [f32; 2] {
        self.target.area.corner().map(|at| at as f32)
    }

    /// Runs a shader on each pixel of a destination.
    pub fn draw(&self, shader: EffectShader, args: &impl Pod, to: impl Into<Destination<'a>>) {
        let commands = self.frame.commands;
        let (image, view, rect, format, at_rest) = match to.into() {
            Destination::Part(ImagePart { image: EffectImage { image, .. }, rect, .. }) => {
                (image.raw(), image.view(), rect, image.shape().format, Access::SAMPLE)
            }
            Destination::Attachment(to, format) => (to.image, to.view, to.area, format, Access::TARGET),
        };
        let Some(pipeline) = self.programs.find(variant(shader, self.plan, format)) else { return };
        commands.transition(image, at_rest, Access::TARGET);
        commands.render(view, rect.into(), rect.into(), None, || {
            commands.bind_graphics(&self.frame.kernels.layout, pipeline, self.textures.set(self.frame), args);
            commands.draw_triangle();
        });
        commands.transition(image, Access::TARGET, at_rest);
    }
}

/// The programs that these shaders need to draw into a pyramid.
pub fn level_variants(shaders: &[EffectShader], plan: &PassPlan) -> impl Iterator<Item = Variant> {
    shaders.iter().map(|&shader| variant(shader, plan, LEVEL_FORMAT))
}
