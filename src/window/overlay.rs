//! Runs egui, and paints it over an app's scene.

use super::{App, WindowRenderer};
use crate::gpu::{Access, Commands, FRAMES_IN_FLIGHT, Gpu, Owned};
use crate::render::Screen;
use crate::{Error, Result, profile};
use ash::vk;
use egui::epaint::{ImageData, ImageDelta};
use egui::{ClippedPrimitive, Context, Order, Pos2, Rect, TextureId, TexturesDelta, Ui, ViewportId};
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer, RendererError};
use std::collections::HashMap;
use std::sync::Arc;
use winit::event::WindowEvent;
use winit::window::Window;

/// egui's state for one window. It costs nothing until it is first run.
#[derive(Default)]
pub struct Overlay {
    state: Option<egui_winit::State>,
    painter: Option<Painter>,
    /// What the next frame paints, if egui has run since the last one.
    output: Option<Tessellated>,
    /// The changes to egui's textures that have yet to reach the device.
    textures: TexturesDelta,
    /// The area that the last frame's panels left free, in points.
    free: Option<Rect>,
    margins: [u32; 2],
    /// The cursor's position in pixels.
    cursor: Pos2,
}

/// The triangles of one run of egui.
struct Tessellated {
    shapes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

/// egui's objects on the device.
struct Painter {
    // The renderer comes first, so that it is dropped while the pool still keeps the device alive.
    renderer: Renderer<DefaultAllocator>,
    pool: Owned<vk::CommandPool>,
    format: vk::Format,
    /// The textures that egui has released, which are freed once the last frame has finished with them.
    spent: Vec<TextureId>,
    /// A whole copy of each texture. egui-ash-renderer 0.13 lets the device discard the rest of a texture when it
    /// updates a part, so textures are always sent whole.
    images: HashMap<TextureId, ImageDelta>,
}

fn painter_error(error: RendererError) -> Error {
    Error::Unsupported(format!("could not draw egui: {error}"))
}

/// Copies a partial update into a whole texture, at the given top left corner.
fn patch(ImageData::Color(whole): &mut ImageData, [left, top]: [usize; 2], ImageData::Color(part): &ImageData) {
    let width = whole.width();
    let whole = Arc::make_mut(whole);
    for (row, new) in whole.pixels.chunks_mut(width.max(1)).skip(top).zip(part.pixels.chunks(part.width().max(1))) {
        for (pixel, new) in row.iter_mut().skip(left).zip(new) {
            *pixel = *new;
        }
    }
}

impl Overlay {
    /// Hands an event to egui, and returns whether it is for egui alone.
    pub fn handle_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::CursorMoved { position, .. } = event {
            self.cursor = Pos2::new(position.x as f32, position.y as f32);
        }
        let Some((state, free)) = self.state.as_mut().zip(self.free) else { return false };
        _ = state.on_window_event(window, event);
        let context = state.egui_ctx();
        let point = self.cursor / context.pixels_per_point();
        let covered = || {
            !free.contains(point) || context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
        };
        // Releases always reach the program too, so that no key or button stays held.
        match event {
            WindowEvent::MouseInput { state, .. } => state.is_pressed() && covered(),
            WindowEvent::MouseWheel { .. } => covered(),
            WindowEvent::KeyboardInput { event, .. } => event.state.is_pressed() && context.text_edit_focused(),
            _ => false,
        }
    }

    /// The pixels that panels take at the right and bottom.
    pub fn margins(&self) -> [u32; 2] {
        self.margins
    }

    /// Runs egui once with `show`, and keeps its output for [`Self::draw`].
    pub fn run(&mut self, window: &Window, gpu: &Gpu, show: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
        let _zone = profile::zone("egui");
        let state = self.state.get_or_insert_with(|| {
            let context = Context::default();
            let max_texture_side = gpu.info().max_image.min(4096) as usize;
            // The callback changes the scene, so it cannot be run again for a better layout.
            context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
            egui_winit::State::new(
                context,
                ViewportId::ROOT,
                window,
                Some(window.scale_factor() as f32),
                None,
                Some(max_texture_side),
            )
        });
        state.egui_input_mut().focused = window.has_focus();
        let context = state.egui_ctx().clone();
        let mut show = Some(show);
        let mut result = Ok(());
        let output = context.run_ui(state.take_egui_input(window), |ui| {
            result = show.take().map_or(Ok(()), |show| show(ui));
            let free = *self.free.insert(ui.available_rect_before_wrap());
            let margins = (ui.ctx().viewport_rect().max - free.max) * ui.pixels_per_point();
            self.margins = [margins.x, margins.y].map(|pixels| pixels.round() as u32);
        });
        state.handle_platform_output(window, output.platform_output);
        self.textures.append(output.textures_delta);
        let pixels_per_point = output.pixels_per_point;
        self.output =
            Some(Tessellated { shapes: context.tessellate(output.shapes, pixels_per_point), pixels_per_point });
        result
    }

    /// Draws the app's frame, with egui's last output over it. `renderer` must always be the same one, and must be
    /// dropped before the overlay.
    pub fn draw(&mut self, renderer: &mut WindowRenderer, app: &mut App) -> Result<Option<u64>> {
        let Some(Tessellated { shapes, pixels_per_point }) = self.output.take() else {
            self.free = None;
            self.margins = [0; 2];
            return renderer.draw(&mut app.scene, &app.camera);
        };
        // The painter changes textures at once, so no frame may be using them.
        if !self.textures.set.is_empty() || self.painter.as_ref().is_some_and(|painter| !painter.spent.is_empty()) {
            renderer.finish()?;
        }
        let margins = self.margins;
        let paint = |commands: &Commands, target: Screen| {
            let painter = match &mut self.painter {
                Some(painter) => painter,
                none => none.insert(Painter::new(commands.gpu(), target.format)?),
            };
            painter.update(&mut self.textures)?;
            painter.paint(commands, target, &shapes, pixels_per_point)
        };
        // SAFETY: the renderer waits for its frames before the painter is dropped, and the painter has a mesh for each
        // frame in flight.
        unsafe { renderer.draw_under(&mut app.scene, &app.camera, margins, paint) }
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl Painter {
    fn new(gpu: &Gpu, format: vk::Format) -> Result<Self> {
        let instance = gpu.presenter().ok_or_else(|| Error::Unsupported("egui needs a window".into()))?;
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = Options { in_flight_frames: FRAMES_IN_FLIGHT, ..Options::default() };
        let renderer =
            Renderer::with_default_allocator(&instance.raw, gpu.adapter().raw, gpu.raw().clone(), mode, options);
        Ok(Self {
            renderer: renderer.map_err(painter_error)?,
            pool: Owned::command_pool(gpu)?,
            format,
            spent: Vec::new(),
            images: HashMap::new(),
        })
    }

    /// Frees the textures that are spent, and uploads those that have changed. No frame may be in flight if there are
    /// any.
    fn update(&mut self, textures: &mut TexturesDelta) -> Result<()> {
        for id in self.spent.drain(..) {
            self.images.remove(&id);
            self.renderer.free_texture(id).map_err(painter_error)?;
        }
        for (id, deltas) in textures.set.drain() {
            for delta in deltas {
                match (delta.pos, self.images.get_mut(&id)) {
                    (Some(corner), Some(whole)) => patch(&mut whole.image, corner, &delta.image),
                    _ => _ = self.images.insert(id, delta),
                }
            }
            if let Some(whole) = self.images.get(&id) {
                self.renderer
                    .set_texture(*self.pool.gpu().queue(), self.pool.raw(), id, whole)
                    .map_err(painter_error)?;
            }
        }
        self.spent.extend(textures.free.drain());
        Ok(())
    }

    fn paint(&mut self, commands: &Commands, target: Screen, shapes: &[ClippedPrimitive], scale: f32) -> Result<()> {
        if target.format != self.format {
            return Err(Error::Window("its format has changed under egui".into()));
        }
        let extent = vk::Extent2D { width: target.size[0], height: target.size[1] };
        let mut result = Ok(());
        commands.transition(target.image, Access::TARGET, Access::TARGET);
        commands.render(target.view, extent.into(), extent.into(), None, || {
            result = self.renderer.cmd_draw(commands.raw(), extent, scale, shapes);
        });
        result.map_err(painter_error)
    }
}
