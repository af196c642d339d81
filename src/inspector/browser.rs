//! The tab that shows each atlas's images.

use super::editor::Editor;
use super::store::{Named, NewSprite};
use super::{forms, look};
use crate::{AtlasId, Frame, ImageId, RgbaImage, Scene};
use egui::{
    Button, Color32, ColorImage, ComboBox, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, vec2,
};
use image::imageops;

/// A page of the browser is a grid of thumbnails, which is drawn as one texture.
const COLUMNS: usize = 5;
const ROWS: usize = 5;
/// How many of the animations that play an image are named. More would not fit on their line.
const MOST_ANIMATIONS: usize = 20;

#[derive(Default)]
pub struct Browser {
    /// The index of the atlas that is shown.
    atlas: usize,
    page: usize,
    /// The index of the chosen image within its atlas.
    image: usize,
    sheet: Option<ThumbnailSheet>,
}

/// The texture with one page's thumbnails, which is kept until its key changes.
struct ThumbnailSheet {
    key: SheetKey,
    texture: TextureHandle,
}

#[derive(PartialEq)]
struct SheetKey {
    atlas: AtlasId,
    page: usize,
    cell_pixels: u32,
}

/// Draws each image in the middle of its cell, on a chequerboard. Small images are enlarged by a whole factor.
fn draw_sheet(scene: &Scene, images: &[ImageId], cell: u32) -> ColorImage {
    let side = [COLUMNS, ROWS].map(|cells| cells * cell as usize);
    let mut sheet = RgbaImage::new(side[0] as u32, side[1] as u32);
    for (index, &image) in images.iter().enumerate() {
        let room = cell.saturating_sub(6).max(1);
        let texels = scene.image_texels(image).unwrap_or_else(|_| RgbaImage::new(1, 1));
        let fit = room as f32 / texels.width().max(texels.height()) as f32;
        let scale = if fit < 1.0 { fit } else { fit.floor() };
        let [width, height] =
            [texels.width(), texels.height()].map(|side| ((side as f32 * scale) as u32).clamp(1, room));
        let small = if fit < 1.0 {
            imageops::thumbnail(&texels, width, height)
        } else {
            imageops::resize(&texels, width, height, imageops::Nearest)
        };
        let pixel = |x: u32, y: u32| {
            let own = small.get_pixel_checked(x.wrapping_sub((room - width) / 2), y.wrapping_sub((room - height) / 2));
            let [red, green, blue, alpha] = own.map_or([0; 4], |pixel| pixel.0);
            let grey = 44 + (x / 8 + y / 8) % 2 * 12;
            let [red, green, blue] =
                [red, green, blue].map(|level| level.saturating_add((grey * u32::from(!alpha) / 255) as u8));
            [red, green, blue, 255].into()
        };
        let [x, y] = [index % COLUMNS, index / COLUMNS].map(|at| at as i64 * i64::from(cell) + 3);
        imageops::replace(&mut sheet, &RgbaImage::from_fn(room, room, pixel), x, y);
    }
    ColorImage::from_rgba_premultiplied(side, &sheet)
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame<'_>, editor: &mut Editor) {
        look::heading(ui, "Atlases");
        let names = editor.store().atlas_names();
        let named = |(id, index)| Named {
            id,
            name: names.get(&id).map_or_else(|| format!("atlas {index}"), ToString::to_string),
        };
        let atlases = Vec::from_iter(frame.scene.atlases().zip(0..).map(named));
        self.atlas = self.atlas.min(atlases.len().saturating_sub(1));
        let Some(&Named { id, .. }) = atlases.get(self.atlas) else {
            ui.label("This scene has none.");
            return;
        };
        let images = frame.scene.images(id).unwrap_or_default();
        let infos = || frame.scene.image_infos(id).into_iter().flatten();
        let last_page = images.len().saturating_sub(1) / (COLUMNS * ROWS);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("atlas").width(140.0).truncate().selected_text(&atlases[self.atlas].name).show_ui(
                ui,
                |ui| {
                    if let Some(index) = forms::list(ui, &atlases, Some(self.atlas)) {
                        self.atlas = index;
                        self.page = 0;
                        self.image = 0;
                    }
                },
            );
            if last_page > 0 {
                if ui.button("⏴").clicked() {
                    self.page = self.page.saturating_sub(1);
                }
                if ui.button("⏵").clicked() {
                    self.page += 1;
                }
                ui.label(format!("{} of {}", self.page.min(last_page) + 1, last_page + 1));
            }
        });
        self.page = self.page.min(last_page);

        let first = self.page * COLUMNS * ROWS;
        let shown = &images[first..images.len().min(first + COLUMNS * ROWS)];
        let pixels = (ui.available_width() / COLUMNS as f32 * ui.pixels_per_point()) as u32;
        let cell = pixels as f32 / ui.pixels_per_point();
        let key = SheetKey { atlas: id, page: self.page, cell_pixels: pixels };
        self.sheet.take_if(|sheet| sheet.key != key);
        let sheet = self.sheet.get_or_insert_with(|| {
            let picture = draw_sheet(frame.scene, shown, pixels);
            ThumbnailSheet { key, texture: ui.ctx().load_texture("atlas", picture, TextureOptions::NEAREST) }
        });
        let (rect, _) =
            ui.allocate_exact_size(vec2(COLUMNS as f32, shown.len().div_ceil(COLUMNS) as f32) * cell, Sense::hover());
        let whole = Rect::from_min_size(rect.min, vec2(COLUMNS as f32, ROWS as f32) * cell);
        ui.painter().image(sheet.texture.id(), whole, Rect::from_min_size(Pos2::ZERO, vec2(1.0, 1.0)), Color32::WHITE);
        for (index, name) in infos().map(|info| info.name).skip(first).take(shown.len()).enumerate() {
            let cell_rect = Rect::from_min_size(
                rect.min + vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * cell,
                vec2(cell, cell),
            );
            let response = ui.interact(cell_rect, ui.id().with(index), Sense::click());
            let response = if name.is_empty() { response } else { response.on_hover_text(name) };
            if response.clicked() {
                self.image = first + index;
            }
            if self.image == first + index {
                ui.painter().rect_stroke(cell_rect.shrink(1.0), 2.0, (2.0, look::ACCENT), StrokeKind::Inside);
            }
        }

        let Some((info, &image)) = infos().zip(images).nth(self.image) else { return };
        look::heading(ui, "Image");
        look::rows(ui, "image", |ui| {
            let all = frame.scene.animations(id).unwrap_or_default();
            let playing = all.iter().filter(|animation| animation.frames.iter().any(|&(image, _)| image == self.image));
            let animations = Vec::from_iter(playing.map(|animation| &*animation.name).take(MOST_ANIMATIONS));
            let facts = [
                ("name", info.name.into()),
                ("size", format!("{} × {}", info.size[0], info.size[1])),
                ("pivot", format!("{}, {}", info.pivot.x, info.pivot.y)),
                ("slices", info.slices.map(|borders| format!("{borders:?}")).unwrap_or_default()),
                ("played in", animations.join(", ")),
            ];
            for (name, fact) in facts.into_iter().filter(|(_, fact)| !fact.is_empty()) {
                ui.label(name);
                ui.add(egui::Label::new(egui::RichText::new(fact).color(look::BRIGHT)).truncate());
                ui.end_row();
            }
        });
        if let Some(image) = editor.store().image_value(id, info.name, image) {
            ui.add_space(4.0);
            ui.horizontal(|ui| use_image_buttons(ui, frame, editor, image));
        }
    }
}

/// The buttons that put an image in the scene.
fn use_image_buttons(ui: &mut Ui, frame: &mut Frame<'_>, editor: &mut Editor, image: serde_json::Value) {
    if let Some(change) = forms::add_button(ui, frame, editor, "Add a sprite", NewSprite::Image(image.clone())) {
        editor.change(frame.scene, change);
    } else if ui.add_enabled(!editor.selection().is_empty(), Button::new("Give it to the selection")).clicked() {
        editor.set_all(frame.scene, "image", None, &image);
    }
}
