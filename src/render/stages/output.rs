//! Gets a pass's image ready, and takes the pass through a canvas if its camera has a resolution.

use super::effects::images::{EffectImages, ImageKey};
use crate::gpu::{Access, Commands, Image, ImageShape, PixelRect, TargetRect};
use crate::render::context::FrameContext;
use crate::render::formats::is_linear;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::{PassPart, PassPlan, Screen};
use crate::{Color, Result};
use ash::vk;
use glam::{I64Vec2, UVec2};

/// Where a pass's sprites go.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub viewport: PixelRect,
    /// The pixels by which the device's viewport reaches past `viewport` on each side, across and down. A driver may
    /// cut the triangles that leave its viewport, which moves their edges a little.
    pub guard_band: [u32; 2],
    pub area: PixelRect,
    pub clear: Option<[f32; 4]>,
}

impl Attachment {
    /// Clears the area if there is a colour for that, and runs `draw` on it.
    pub fn render(self, commands: &Commands, draw: impl FnOnce()) {
        commands.render(self.view, self.viewport.widened(self.guard_band), self.area.into(), self.clear, draw);
    }

    /// Where a rectangle of the image lies from the viewport's corner.
    pub fn in_viewport(self, rect: PixelRect) -> PixelRect {
        PixelRect { left: rect.left - self.viewport.left, top: rect.top - self.viewport.top, ..rect }
    }

    fn fill(commands: &Commands, view: vk::ImageView, area: PixelRect, color: [f32; 4]) {
        Self { image: vk::Image::null(), view, viewport: area, guard_band: [0; 2], area, clear: Some(color) }
            .render(commands, || {});
    }
}

fn clear_value(color: Color, format: vk::Format) -> [f32; 4] {
    if is_linear(format) { color.premultiplied_linear() } else { color.premultiplied() }
}

fn canvas_shape(plan: &PassPlan) -> Option<ImageShape> {
    plan.camera.resolution.filter(|_| !plan.is_empty()).map(|size| ImageShape::flat(size, plan.format))
}

/// The canvases of cameras with a resolution, and the state of the screen in this frame.
#[derive(Default)]
pub struct Outputs {
    canvases: Vec<Image>,
    /// Whether this frame has got the screen ready.
    screen_ready: bool,
}

impl Outputs {
    pub fn bytes(&self) -> u64 {
        self.canvases.iter().map(Image::bytes).sum()
    }

    /// Keeps the canvases that this frame needs, and no others.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, plans: &[PassPlan], screen: Screen) -> Result<()> {
        self.screen_ready = screen.keeps_contents;
        let unused = |canvas: &mut Image| !plans.iter().any(|plan| canvas_shape(plan) == Some(canvas.shape()));
        self.canvases.extract_if(.., unused).for_each(|canvas| frame.retire(canvas));
        for shape in plans.iter().filter_map(canvas_shape) {
            if !self.canvases.iter().any(|canvas| canvas.shape() == shape) {
                self.canvases.push(Image::target(frame.commands.gpu(), shape.size, shape.format)?);
            }
        }
        Ok(())
    }

    /// Makes the screen ready for [`Access::TARGET`], with the background on it, unless the `next` pass is about to
    /// clear it all. A frame's later calls only order that pass after the earlier ones.
    pub fn ready_screen(&mut self, commands: &Commands, screen: Screen, background: Color, next: Option<&PassPlan>) {
        if !std::mem::replace(&mut self.screen_ready, true) {
            let whole = PixelRect::whole(screen.size);
            commands.transition(screen.image, Access::STALE_TARGET, Access::TARGET);
            if !next.is_some_and(|plan| plan.area == whole && plan.clear.is_some()) {
                Attachment::fill(commands, screen.view, whole, clear_value(background, screen.format));
                commands.transition(screen.image, Access::TARGET, Access::TARGET);
            }
        } else if next.is_some() {
            commands.transition(screen.image, Access::TARGET, Access::TARGET);
        }
    }

    /// Readies the image that a plan draws into, and returns where its sprites go: there, or to a canvas. `None` if
    /// no pixel of the canvas shows. The screen must be ready if the pass draws to it.
    pub fn open(&self, commands: &Commands, plan: &PassPlan, target: OutputImage) -> Option<Attachment> {
        let OutputImage { image, view } = target;
        // A HUD's plan finds everything as the world's has left it.
        let is_first = !plan.part.is_hud();
        if is_first && !plan.draws_to_screen() {
            commands.transition(image, Access::SAMPLE, Access::TARGET);
        }
        let clear = plan.clear.map(|color| clear_value(color, plan.format));
        let whole = Attachment { image, view, viewport: plan.viewport, guard_band: [0; 2], area: plan.area, clear };
        let Some(canvas) = self.canvas(plan) else { return Some(whole) };
        let ShownPart { in_canvas, in_target } = shown_part(plan);
        if clear.is_some() {
            Attachment::fill(commands, view, plan.area, Color::BLACK.premultiplied());
        }
        if in_canvas.is_empty() {
            return None;
        }
        if is_first {
            commands.transition(canvas.raw(), Access::STALE_TARGET, Access::TARGET);
        }
        if is_first && clear.is_none() {
            commands
                .stretch(TargetRect { image, rect: in_target }, TargetRect { image: canvas.raw(), rect: in_canvas });
        }
        let viewport = PixelRect::whole(canvas.size());
        Some(Attachment { image: canvas.raw(), view: canvas.view(), viewport, area: in_canvas, ..whole })
    }

    /// Ends what [`Self::open`] began, unless the next plan goes on with the pass.
    pub fn close(&self, commands: &Commands, plan: &PassPlan, OutputImage { image, .. }: OutputImage) {
        if matches!(plan.part, PassPart::World(_)) {
            return;
        }
        if let Some(canvas) = self.canvas(plan) {
            let ShownPart { in_canvas, in_target } = shown_part(plan);
            if !in_canvas.is_empty() {
                let small = TargetRect { image: canvas.raw(), rect: in_canvas };
                commands.stretch(small, TargetRect { image, rect: in_target });
            }
        }
        if !plan.draws_to_screen() {
            commands.transition(image, Access::TARGET, Access::SAMPLE);
        }
    }

    fn canvas(&self, plan: &PassPlan) -> Option<&Image> {
        self.canvases.iter().find(|canvas| Some(canvas.shape()) == canvas_shape(plan))
    }
}

/// The image that a pass ends up in: a texture, or the screen. For a helper plan it is its mask.
#[derive(Clone, Copy)]
pub struct OutputImage {
    image: vk::Image,
    view: vk::ImageView,
}

impl OutputImage {
    pub fn of(plan: &PassPlan, textures: &DeviceTextures, images: &EffectImages, screen: Screen) -> Self {
        let mask = plan.part.helper().map(|helper| &images.get(ImageKey::Mask { helper, format: plan.format }).image);
        match mask.or_else(|| textures.image(plan.texture?)) {
            Some(texture) => Self { image: texture.raw(), view: texture.view() },
            None => Self { image: screen.image, view: screen.view },
        }
    }
}

/// The pixels of a canvas that lie wholly in its pass's area.
struct ShownPart {
    in_canvas: PixelRect,
    /// Where those pixels lie once they are enlarged.
    in_target: PixelRect,
}

fn shown_part(plan: &PassPlan) -> ShownPart {
    let canvas = plan.matrices.canvas;
    let scale = i64::from(canvas.scale);
    let corner = UVec2::from(plan.viewport.corner()).as_i64vec2() + I64Vec2::from(canvas.corner);
    let start = UVec2::from(plan.area.corner()).as_i64vec2() - corner;
    let end = start + UVec2::from(plan.area.size()).as_i64vec2();
    let first = start.map(|at| (at + scale - 1).div_euclid(scale).max(0));
    let past_last = end.map(|at| at.div_euclid(scale)).min(UVec2::from(canvas.size).as_i64vec2());
    let count = (past_last - first).max(I64Vec2::ZERO);
    let rect = |corner: I64Vec2, size: I64Vec2| PixelRect {
        left: corner.x as u32,
        top: corner.y as u32,
        width: size.x as u32,
        height: size.y as u32,
    };
    ShownPart { in_canvas: rect(first, count), in_target: rect(corner + first * scale, count * scale) }
}
