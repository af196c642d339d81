//! The inspector's colours, style and small shared widgets.

use egui::{Color32, Context, CornerRadius, Grid, RichText, TextStyle, Theme, Ui, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(90, 190, 255);
pub const WARM: Color32 = Color32::from_rgb(255, 176, 74);
pub const PANEL: Color32 = Color32::from_rgb(24, 27, 34);
/// The background of plots, text fields and the status bar.
pub const WELL: Color32 = Color32::from_rgb(14, 16, 21);
pub const ALARM: Color32 = Color32::from_rgb(112, 28, 36);
pub const BRIGHT: Color32 = Color32::from_rgb(228, 232, 240);

/// Gives egui the inspector's dark style.
pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.interaction.selectable_labels = false;
        style.spacing.scroll.floating_allocated_width = 6.0;
        style.text_styles.entry(TextStyle::Small).and_modify(|font| font.size = 10.5);
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.selection.bg_fill = Color32::from_rgb(32, 88, 132);
        visuals.selection.stroke.color = BRIGHT;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(164, 172, 188);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 49, 60);
        widgets.inactive.fg_stroke.color = BRIGHT;
        for (widget, level) in [(&mut widgets.inactive, 44), (&mut widgets.hovered, 58), (&mut widgets.open, 52)] {
            let fill = Color32::from_rgb(level - 4, level + 1, level + 12);
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.corner_radius = CornerRadius::same(3);
        }
    });
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().color(ACCENT).extra_letter_spacing(1.0));
}

/// A grid of two columns: a label, and a widget beside it.
pub fn rows<T>(ui: &mut Ui, name: &str, show: impl FnOnce(&mut Ui) -> T) -> T {
    Grid::new(name).num_columns(2).min_col_width(68.0).show(ui, show).inner
}

/// Writes a number with commas between the thousands.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}
