//! The tab of switches, times and counters.

use super::look::{self, count};
use crate::units::bytes;
use crate::{Camera, Culling, Frame, Raster, Settings, Stage, Vec2};
use egui::{Align, Align2, Color32, ComboBox, Layout, Rect, RichText, Sense, Shape, TextStyle, Ui, pos2, vec2};
use std::collections::VecDeque;

const PLOTTED_FRAMES: usize = 120;

/// How long a frame took, in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct FrameTimes {
    /// The time from the previous frame to this one.
    pub frame_ms: f32,
    pub gpu_ms: f32,
}

#[derive(Default)]
pub struct Meters {
    /// The times of the latest frames, oldest first.
    times: VecDeque<FrameTimes>,
    /// Each stage's milliseconds, smoothed so that they can be read.
    stages: [Option<f64>; Stage::ALL.len()],
    /// The camera that culls, while culling is frozen.
    frozen: Option<Camera>,
}

/// Shows a name at the left of a row, and its value at the right.
fn figure(ui: &mut Ui, name: &str, value: String) {
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.colored_label(look::BRIGHT, value));
    });
}

fn milliseconds(ms: f64) -> String {
    let places = match ms {
        ..1.0 => 3,
        ..100.0 => 2,
        _ => 0,
    };
    format!("{ms:.places$} ms")
}

impl Meters {
    pub fn record_frame(&mut self, frame: &Frame<'_>) {
        if frame.stats.frame > 0 {
            self.times.push_back(FrameTimes {
                frame_ms: frame.delta * 1e3,
                gpu_ms: frame.stats.gpu_ms.unwrap_or_default() as f32,
            });
            self.times.drain(..self.times.len().saturating_sub(PLOTTED_FRAMES));
        }
        let weight = f64::from(frame.delta * 4.0).min(1.0);
        for (smooth, stage) in self.stages.iter_mut().zip(Stage::ALL) {
            *smooth = frame.stats.stage_ms(stage).map(|ms| smooth.map_or(ms, |old| old + (ms - old) * weight));
        }
    }

    /// The mean times of the frames in the last half second.
    pub fn recent(&self) -> FrameTimes {
        let mut sum = FrameTimes::default();
        let mut frames = 0.0_f32;
        for times in self.times.iter().rev() {
            if sum.frame_ms < 500.0 {
                sum.frame_ms += times.frame_ms;
                sum.gpu_ms += times.gpu_ms;
                frames += 1.0;
            }
        }
        FrameTimes { frame_ms: sum.frame_ms / frames.max(1.0), gpu_ms: sum.gpu_ms / frames.max(1.0) }
    }

    pub fn show(&self, ui: &mut Ui, frame: &mut Frame<'_>) {
        switches(ui, frame.settings);
        look::heading(ui, "Frame time");
        self.plot(ui);
        look::heading(ui, "GPU stages");
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 16.0;
        self.bars(ui);
        let counters = frame.stats.counters;
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.x = 20.0;
        ui.columns(2, |columns| {
            let [left, right] = columns else { return };
            look::heading(left, "Counters");
            let counts = [
                ("sprites", counters.sprites),
                ("in view", counters.visible),
                ("drawn", counters.drawn),
                ("lights", counters.lights),
                ("invalid", counters.invalid),
                ("passes", counters.passes),
                ("tiled passes", counters.tiled_passes),
                ("draw calls", counters.draw_calls),
                ("commands", counters.indirect_commands),
                ("dispatches", counters.dispatches),
                ("compiled", counters.pipelines_made),
            ];
            for (name, value) in counts {
                figure(left, name, count(value));
            }
            look::heading(right, "Memory");
            let sizes = [
                ("buffers", counters.buffer_bytes),
                ("textures", counters.texture_bytes),
                ("targets", counters.target_bytes),
                ("in all", counters.memory_bytes()),
                ("uploaded", counters.upload_bytes),
            ];
            for (name, value) in sizes {
                figure(right, name, bytes(value));
            }
        });
    }

    fn plot(&self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::hover());
        let painter = ui.painter_at(rect);
        let font = TextStyle::Small.resolve(ui.style());
        painter.rect_filled(rect, 3.0, look::WELL);
        // The scale follows the 90th percentile, so that one slow frame, such as a scene's first, does not flatten the
        // rest.
        let mut sorted = Vec::from_iter(self.times.iter().map(|times| times.frame_ms.max(times.gpu_ms)));
        sorted.sort_by(f32::total_cmp);
        let top = (sorted.get(sorted.len() * 9 / 10).unwrap_or(&16.0) * 1.4).max(0.1).log2().ceil().exp2();
        let line = |time: fn(&FrameTimes) -> f32, color: Color32| {
            let point = |(age, times): (usize, &FrameTimes)| {
                rect.lerp_inside([1.0 - age as f32 / (PLOTTED_FRAMES - 1) as f32, 1.0 - (time(times) / top).min(1.0)])
            };
            Shape::line(self.times.iter().rev().enumerate().map(point).collect(), (1.3, color))
        };
        painter.add(line(|times| times.gpu_ms, look::WARM));
        painter.add(line(|times| times.frame_ms, look::ACCENT));
        painter.text(
            rect.min + vec2(5.0, 3.0),
            Align2::LEFT_TOP,
            format!("{top} ms"),
            font,
            ui.visuals().weak_text_color(),
        );
        let recent = self.recent();
        ui.horizontal(|ui| {
            ui.colored_label(look::ACCENT, format!("frame {}", milliseconds(recent.frame_ms.into())));
            ui.colored_label(look::WARM, format!("GPU {}", milliseconds(recent.gpu_ms.into())));
        });
    }

    /// Shows each stage's share of the GPU time as a bar.
    fn bars(&self, ui: &mut Ui) {
        let total: f64 = self.stages.iter().flatten().sum();
        for (stage, ms) in Stage::ALL.into_iter().zip(self.stages).filter_map(|(stage, ms)| Some((stage, ms?))) {
            let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), 16.0));
            let track = Rect::from_min_max(row.min + vec2(70.0, 4.0), row.max - vec2(66.0, 4.0));
            ui.painter().rect_filled(track, 2.0, look::WELL);
            ui.painter().rect_filled(
                track.with_max_x(track.left() + track.width() * (ms / total.max(1e-9)) as f32),
                2.0,
                look::WARM,
            );
            figure(ui, stage.name(), milliseconds(ms));
        }
        if total == 0.0 {
            ui.weak("The device has timed none.");
        }
    }

    /// Draws the frozen view's outline and the overdraw heat map's scale over the scene, when those settings are on.
    pub fn annotate(&mut self, ui: &Ui, frame: &Frame<'_>) {
        let free = ui.available_rect_before_wrap();
        let font = TextStyle::Small.resolve(ui.style());
        let painter = ui.painter_at(free);
        self.frozen = self.frozen.or(Some(*frame.camera)).filter(|_| frame.settings.freeze_culling);
        if let Some(mut frozen) = self.frozen {
            frozen.size = frame.camera.size;
            let size = Vec2::from(frozen.size.map(|side| side as f32));
            // Under perspective part of the outline may miss the ground or lie behind the eye, so it is drawn in
            // pieces.
            let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|corner| corner * size);
            let along =
                corners.windows(2).flat_map(|side| (0..=16).map(|piece| side[0].lerp(side[1], piece as f32 / 16.0)));
            let points = Vec::from_iter(along.map(|pixel| frame.camera.world_to_screen(frozen.screen_to_world(pixel))));
            for ends in points.windows(2).filter(|ends| ends.iter().all(|end| end.abs().cmplt(Vec2::splat(1e6)).all()))
            {
                let ends = [ends[0], ends[1]].map(|end| pos2(end.x, end.y) / ui.pixels_per_point());
                painter.line_segment(ends, (2.0, look::WARM));
            }
        }
        if frame.settings.overdraw {
            let corner = free.left_bottom() + vec2(16.0, -44.0);
            painter.rect_filled(Rect::from_min_size(corner, vec2(270.0, 28.0)).expand(6.0), 4.0, look::PANEL);
            for (layers, index) in [1, 2, 4, 8, 16, 32, 64, 128, 255].into_iter().zip(0..) {
                let cell = Rect::from_min_size(corner + vec2(index as f32 * 30.0, 0.0), vec2(30.0, 12.0));
                let heat = Settings::heat(layers);
                painter.rect_filled(cell, 0.0, Color32::from_rgb(heat.r, heat.g, heat.b));
                painter.text(
                    cell.center_bottom() + vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    layers,
                    font.clone(),
                    look::BRIGHT,
                );
            }
        }
    }
}

/// Shows the controls for the renderer's settings.
fn switches(ui: &mut Ui, settings: &mut Settings) {
    const CULLINGS: [(Culling, &str); 4] = [
        (Culling::Auto, "automatic"),
        (Culling::Occlusion, "view and occlusion"),
        (Culling::View, "view only"),
        (Culling::Off, "off"),
    ];
    look::heading(ui, "Renderer");
    look::rows(ui, "switches", |ui| {
        ui.label("culling");
        let name = CULLINGS.iter().find(|&&(culling, _)| culling == settings.culling).map_or("", |&(_, name)| name);
        ComboBox::from_id_salt("culling").width(160.0).selected_text(name).show_ui(ui, |ui| {
            for (culling, name) in CULLINGS {
                ui.selectable_value(&mut settings.culling, culling, name);
            }
        });
        ui.end_row();
        ui.label("raster");
        ui.horizontal(|ui| {
            for raster in [Raster::Indirect, Raster::Tiled, Raster::Auto] {
                ui.selectable_value(&mut settings.raster, raster, RichText::new(raster.name()));
            }
        });
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.freeze_culling, "Freeze culling")
            .on_hover_text("Then move away, to see what was dropped (F)");
        ui.checkbox(&mut settings.overdraw, "Overdraw")
            .on_hover_text("Fragments in each pixel of the indirect draw (O)");
    });
}
