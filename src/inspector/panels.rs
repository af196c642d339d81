//! The side panel, the status bar and the error banner.

use super::commands::Command;
use super::{Inspector, Tool, forms, look, pointer, skeletons};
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
    Lights,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Frame, "Frame"),
    (Tab::Sprites, "Sprites"),
    (Tab::Groups, "Groups"),
    (Tab::Materials, "Materials"),
    (Tab::Atlases, "Atlases"),
    (Tab::Lights, "Lights"),
];

/// How long a notice stays in the status bar.
const NOTICE_SECONDS: u64 = 5;

/// A button at the top of the side panel.
struct ToolbarButton {
    label: &'static str,
    hint: &'static str,
    command: Command,
    enabled: bool,
    selected: bool,
}

impl ToolbarButton {
    fn new(label: &'static str, hint: &'static str, command: Command) -> Self {
        Self { label, hint, command, enabled: true, selected: false }
    }

    fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }
}

impl Inspector {
    pub(super) fn side_panel(&mut self, frame: &mut Frame<'_>, ui: &mut Ui, more: impl FnOnce(&mut Ui)) {
        let [width, _] = Self::MARGINS;
        let border = egui::Frame::new().fill(look::PANEL).inner_margin(Margin::symmetric(10, 8));
        Panel::right("inspector").resizable(false).exact_size(width as f32).frame(border).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("throng").size(18.0).color(look::BRIGHT));
                let device = Label::new(RichText::new(&frame.gpu.info().name).small()).truncate();
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(device));
            });
            self.buttons(frame, ui);
            ui.separator();
            // A tab that is left shows for one more frame, so that text that was being typed in it takes effect.
            let tab = self.tab;
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                ui.spacing_mut().button_padding.x = 3.0;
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
                Tab::Lights => self.lights.show(ui, frame, &mut self.editor, &self.light_markers),
                Tab::Atlases => {
                    self.browser.show(ui, frame, &mut self.editor);
                    skeletons::list(ui, frame.scene, &mut self.editor);
                }
            });
        });
    }

    fn buttons(&mut self, frame: &mut Frame<'_>, ui: &mut Ui) {
        let can_undo = self.editor.store().can_undo();
        let can_redo = self.editor.store().can_redo();
        let tool = |tool, label, hint| {
            // Clicking the active tool gives the mouse back to the program. The viewer has no program to give it to.
            let next = if self.tool == tool && !self.escape_closes { Tool::Off } else { tool };
            ToolbarButton::new(label, hint, Command::Use(next)).selected(self.tool == tool)
        };
        let first = [
            ToolbarButton::new("Pause", "Space", Command::Pause).selected(self.paused),
            ToolbarButton::new("Step", "One sixtieth of a second (.)", Command::Advance),
            ToolbarButton::new("Home view", "Home", Command::Home),
            ToolbarButton::new(
                "Screenshot",
                "Saves the scene's picture in the current folder (F12)",
                Command::Screenshot,
            ),
        ];
        let second = [
            tool(Tool::Pan, "Pan", "A drag pans, and a click selects (H)"),
            tool(Tool::Select, "Select", "A drag selects in a box, or moves a sprite (V)"),
            ToolbarButton::new("Undo", "Ctrl+Z", Command::Undo).enabled(can_undo),
            ToolbarButton::new("Redo", "Ctrl+Y", Command::Redo).enabled(can_redo),
            ToolbarButton::new("Save", "Ctrl+S", Command::Save).enabled(self.editor.file_store.is_some()),
        ];
        for row in [&first[..], &second] {
            let size = vec2((ui.available_width() + 4.0) / row.len() as f32 - 4.0, 22.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.spacing_mut().button_padding.x = 2.0;
                for &ToolbarButton { label, hint, command, enabled, selected } in row {
                    let button =
                        ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, Button::new(label).selected(selected)));
                    if button.inner.on_hover_text(hint).clicked() {
                        self.run(frame, command);
                    }
                }
            });
        }
    }

    pub(super) fn status_bar(&mut self, frame: &Frame<'_>, ui: &mut Ui) {
        let [_, height] = Self::MARGINS;
        let border = egui::Frame::new().fill(look::WELL).inner_margin(Margin::symmetric(10, 0));
        Panel::bottom("status").resizable(false).exact_size(height as f32).frame(border).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 16.0;
                ui.label(format!("{:.1} fps", 1e3 / self.meters.recent().frame_ms.max(0.01)));
                ui.label(format!("{:.2} s", frame.scene.clock.as_secs_f64()));
                ui.label(format!("zoom {:.0}%", frame.camera.zoom * 100.0));
                let pointer::Viewport { camera, corner } =
                    pointer::viewport_at(frame.scene, frame.camera, frame.input.cursor());
                if let Some(point) = camera.screen_to_ground(frame.input.cursor() - corner, 0.0) {
                    ui.label(format!("{:.0}, {:.0}", point.x, point.y));
                }
                let status = self.status_text();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(status).truncate()));
            });
        });
    }

    /// The text at the left of the status bar: a fresh notice, a reminder to save, or help for the present tool.
    fn status_text(&self) -> RichText {
        if let Some(notice) = &self.notice
            && notice.since.elapsed().as_secs() < NOTICE_SECONDS
        {
            return RichText::new(&notice.text).color(look::ACCENT);
        }
        if self.is_modified() {
            return RichText::new("Edited: Ctrl+S saves").color(look::WARM);
        }
        RichText::new(match self.tool {
            Tool::Off => "F1 hides the panels",
            Tool::Pan => "Drag pans · right drag turns · wheel zooms · click selects · F1 hides the panels",
            Tool::Select => "Drag selects or moves · Shift adds · middle drag pans · arrows nudge",
        })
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
