//! Gets a pass's image ready, and takes the pass through a canvas if its camera has a resolution.

use crate::gpu::{Access, Commands, Image, ImageShape};
use crate::render::context::FrameContext;
use crate::render::formats::is_linear;
use crate::render::mirror::textures::Textures;
use crate::render::plan::{PassPlan, Screen};
use crate::{Color, Result};
use ash::vk;

/// Where a pass's sprites go.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub viewport: [u32; 4],
    /// The pixels by which the device's viewport reaches past `viewport` on each side, across and down. A driver may cut
    /// the triangles that leave its viewport, which moves their edges a little.
    pub guard_band: [u32; 2],
    pub area: [u32; 4],
    pub clear: Option<[f32; 4]>,
}

impl Attachment {
    /// Clears it if it is to be, and runs `draw` on it.
    pub fn render(self, commands: &Commands, draw: impl FnOnce()) {
        let widened = |[x, y, width, height]: [u32; 4], [across, down]: [u32; 2]| vk::Rect2D {
            offset: vk::Offset2D { x: x as i32 - across as i32, y: y as i32 - down as i32 },
            extent: vk::Extent2D { width: width + 2 * across, height: height + 2 * down },
        };
        let rects = [widened(self.viewport, self.guard_band), widened(self.area, [0; 2])];
        commands.render(self.view, rects, self.clear, draw);
    }

    fn fill(commands: &Commands, view: vk::ImageView, area: [u32; 4], color: [f32; 4]) {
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
        self.screen_ready = screen.keeps;
        let unused = |canvas: &mut Image| !plans.iter().any(|plan| canvas_shape(plan) == Some(canvas.shape()));
        self.canvases.extract_if(.., unused).for_each(|canvas| frame.retire(canvas));
        for shape in plans.iter().filter_map(canvas_shape) {
            if !self.canvases.iter().any(|canvas| canvas.shape() == shape) {
                self.canvases.push(Image::target(frame.commands.gpu(), shape.size, shape.format)?);
            }
        }
        Ok(())
    }

    /// Makes the screen ready for [`Access::TARGET`], with the background on it, unless a pass is about to clear it
    /// all. Only a frame's first call does anything.
    pub fn ready_screen(&mut self, commands: &Commands, screen: Screen, background: Color, next: Option<&PassPlan>) {
        if !std::mem::replace(&mut self.screen_ready, true) {
            let whole = [0, 0, screen.size[0], screen.size[1]];
            commands.transition(screen.image, Access::STALE_TARGET, Access::TARGET);
            if !next.is_some_and(|plan| plan.area == whole && plan.clear.is_some()) {
                Attachment::fill(commands, screen.view, whole, clear_value(background, screen.format));
                commands.transition(screen.image, Access::TARGET, Access::TARGET);
            }
        } else if next.is_some() {
            commands.transition(screen.image, Access::TARGET, Access::TARGET);
        }
    }

    /// Has `draw` render a pass. The screen must be ready if the pass draws to it.
    pub fn around(
        &self,
        commands: &Commands,
        plan: &PassPlan,
        textures: &Textures,
        screen: Screen,
        draw: impl FnOnce(Attachment),
    ) {
        let texture = plan.texture.and_then(|index| textures.image(index));
        let (image, view) = texture.map_or((screen.image, screen.view), |texture| (texture.raw(), texture.view()));
        texture.inspect(|_| commands.transition(image, Access::SAMPLE, Access::TARGET));
        let clear = plan.clear.map(|color| clear_value(color, plan.format));
        match self.canvases.iter().find(|canvas| Some(canvas.shape()) == canvas_shape(plan)) {
            None => {
                draw(Attachment { image, view, viewport: plan.viewport, guard_band: [0; 2], area: plan.area, clear })
            }
            Some(canvas) => {
                let (small, large) = shown_part(plan);
                if clear.is_some() {
                    Attachment::fill(commands, view, plan.area, Color::BLACK.premultiplied());
                }
                if small[2].min(small[3]) > 0 {
                    commands.transition(canvas.raw(), Access::STALE_TARGET, Access::TARGET);
                    if clear.is_none() {
                        commands.stretch((image, large), (canvas.raw(), small));
                    }
                    let viewport = [0, 0, canvas.size()[0], canvas.size()[1]];
                    draw(Attachment {
                        image: canvas.raw(),
                        view: canvas.view(),
                        viewport,
                        guard_band: [0; 2],
                        area: small,
                        clear,
                    });
                    commands.stretch((canvas.raw(), small), (image, large));
                }
            }
        }
        texture.inspect(|_| commands.transition(image, Access::TARGET, Access::SAMPLE));
    }
}

/// The canvas's pixels that lie wholly in the pass's area, and where they lie.
fn shown_part(plan: &PassPlan) -> ([u32; 4], [u32; 4]) {
    let canvas = plan.matrices.canvas;
    let (mut small, mut large, scale) = ([0; 4], [0; 4], i64::from(canvas.scale));
    for axis in 0..2 {
        let corner = i64::from(plan.viewport[axis]) + canvas.corner[axis];
        let start = i64::from(plan.area[axis]) - corner;
        let first = (start + scale - 1).div_euclid(scale).max(0);
        let count =
            ((start + i64::from(plan.area[axis + 2])).div_euclid(scale).min(canvas.size[axis].into()) - first).max(0);
        (small[axis], small[axis + 2]) = (first as u32, count as u32);
        (large[axis], large[axis + 2]) = ((corner + first * scale) as u32, (count * scale) as u32);
    }
    (small, large)
}
