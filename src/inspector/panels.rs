//! The side panel, the status bar and the error banner.

use super::commands::Command;
use super::{Inspector, Tool, forms, look, pointer};
use crate::Frame;
use egui::{Align, Align2, Area, Button, Id, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui, vec2};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Frame,
    Sprites,
    Groups,
    Materials,
    Atlases,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Frame, "Frame"),
    (Tab::Sprites, "Sprites"),
    (Tab::Groups, "Groups"),
    (Tab::Materials, "Materials"),
    (Tab::Atlases, "Atlases"),
];

/// Seconds for which a notice shows.
const NOTICE: u64 = 5;

impl Inspector {
    pub(super) fn side_panel(&mut self, frame: &mut Frame<'_>, ui: &mut Ui, more: impl FnOnce(&mut Ui)) {
        let border = egui::Frame::new().fill(look::PANEL).inner_margin(Margin::symmetric(10, 8));
        Panel::right("inspector").resizable(false).exact_size(Self::MARGINS[0] as f32).frame(border).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("throng").size(18.0).color(look::BRIGHT));
                let device = Label::new(RichText::new(&frame.gpu.info().name).small()).truncate();
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(device));
            });
            self.buttons(frame, ui);
            ui.separator();
            // The old tab shows once more, so that what was being typed in it counts.
            let tab = self.tab;
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for (tab, name) in TABS {
                    ui.selectable_value(&mut self.tab, tab, name);
                }
            });
            ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
                Tab::Frame => {
                    more(ui);
                    self.meters.show(ui, frame);
                }
                Tab::Sprites => forms::sprites(ui, frame.scene, &mut self.editor),
                Tab::Groups => forms::groups(ui, frame.scene, &mut self.editor),
                Tab::Materials => forms::materials(ui, frame.scene, &mut self.editor, &mut self.material),
                Tab::Atlases => self.browser.show(ui, frame, &mut self.editor),
            });
        });
    }

    fn buttons(&mut self, frame: &mut Frame<'_>, ui: &mut Ui) {
        let [undo, redo] = self.editor.store().history();
        let tool = |tool, name, hint| {
            (
                name,
                hint,
                Command::Use(if self.tool == tool && !self.escape_closes { Tool::Off } else { tool }),
                true,
                self.tool == tool,
            )
        };
        let first = [
            ("Pause", "Space", Command::Pause, true, self.paused),
            ("Step", "One sixtieth of a second (.)", Command::Step, true, false),
            ("Home view", "Home", Command::Home, true, false),
            ("Screenshot", "Saves the scene's picture in the current folder (F12)", Command::Screenshot, true, false),
        ];
        let second = [
            tool(Tool::Pan, "Pan", "A drag pans, and a click selects (H)"),
            tool(Tool::Select, "Select", "A drag selects in a box, or moves a sprite (V)"),
            ("Undo", "Ctrl+Z", Command::Undo, undo, false),
            ("Redo", "Ctrl+Y", Command::Redo, redo, false),
            ("Save", "Ctrl+S", Command::Save, self.editor.filed.is_some(), false),
        ];
        for row in [&first[..], &second] {
            let size = vec2((ui.available_width() + 4.0) / row.len() as f32 - 4.0, 22.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.spacing_mut().button_padding.x = 2.0;
                for &(name, hint, command, enabled, selected) in row {
                    let button =
                        ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, Button::new(name).selected(selected)));
                    if button.inner.on_hover_text(hint).clicked() {
                        self.run(frame, command);
                    }
                }
            });
        }
    }

    pub(super) fn status_bar(&mut self, frame: &Frame<'_>, ui: &mut Ui) {
        let border = egui::Frame::new().fill(look::WELL).inner_margin(Margin::symmetric(10, 0));
        Panel::bottom("status").resizable(false).exact_size(Self::MARGINS[1] as f32).frame(border).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 16.0;
                ui.label(format!("{:.1} fps", 1e3 / self.meters.recent()[0].max(0.01)));
                ui.label(format!("{:.2} s", frame.scene.clock.as_secs_f64()));
                ui.label(format!("zoom {:.0}%", frame.camera.zoom * 100.0));
                let (camera, corner) = pointer::view_at(frame.scene, frame.camera, frame.input.cursor());
                if let Some(point) = camera.screen_to_ground(frame.input.cursor() - corner, 0.0) {
                    ui.label(format!("{:.0}, {:.0}", point.x, point.y));
                }
                let (color, text) = match (&self.notice, self.tool) {
                    (Some((notice, since)), _) if since.elapsed().as_secs() < NOTICE => (look::ACCENT, &**notice),
                    _ if self.is_modified() => (look::WARM, "Edited: Ctrl+S saves"),
                    (_, Tool::Off) => (ui.visuals().text_color(), "F1 hides the panels"),
                    (_, Tool::Pan) => (
                        ui.visuals().text_color(),
                        "Drag pans · right drag turns · wheel zooms · click selects · F1 hides the panels",
                    ),
                    (_, Tool::Select) => (
                        ui.visuals().text_color(),
                        "Drag selects or moves · Shift adds · middle drag pans · arrows nudge",
                    ),
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(text).color(color)).truncate())
                });
            });
        });
    }

    pub(super) fn error_banner(&mut self, ui: &Ui) {
        let free = ui.available_rect_before_wrap();
        if let Some(error) = self.editor.error.clone() {
            Area::new(Id::new("error")).pivot(Align2::LEFT_TOP).fixed_pos(free.min + vec2(8.0, 8.0)).show(
                ui.ctx(),
                |ui| {
                    egui::Frame::new().fill(look::ALARM).corner_radius(4).inner_margin(8).show(ui, |ui| {
                        ui.set_width((free.width() - 32.0).max(160.0));
                        let lines = Vec::from_iter(error.lines().take(8)).join("\n");
                        ui.add(Label::new(RichText::new(lines).monospace().color(look::BRIGHT)).wrap());
                        if ui.small_button("Dismiss").clicked() {
                            self.editor.error = None;
                        }
                    });
                },
            );
        }
    }
}
