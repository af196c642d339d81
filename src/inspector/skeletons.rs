//! The list of a scene's skeletons, and the choosers of a figure's clip and skin.

use super::editor::{Editor, FigureChange};
use super::look;
use super::store::get_figure;
use crate::{Found, Scene};
use egui::{CollapsingHeader, ComboBox, Label, RichText, Ui};

/// What the chooser of clips calls the rest pose.
const AT_REST: &str = "none";

/// Lists each skeleton's animations and skins.
pub fn list(ui: &mut Ui, scene: &Scene, editor: &mut Editor) {
    for (index, info) in scene.skeletons().enumerate() {
        if index == 0 {
            look::heading(ui, "Skeletons");
        }
        let name = editor.store().skeleton_name(info.id).map_or_else(|| format!("skeleton {index}"), Into::into);
        CollapsingHeader::new(name).id_salt(("skeleton", index)).default_open(index == 0).show(ui, |ui| {
            ui.weak(format!("{} bones, {} slots", info.bones.len(), info.slots.len()));
            look::rows(ui, "skeleton", |ui| {
                let clips = info.clips.iter().map(|clip| (format!("▶ {:.2} s", clip.seconds), &clip.name));
                for (kind, name) in clips.chain(info.skins.iter().map(|skin| ("skin".into(), &skin.name))) {
                    ui.label(kind);
                    ui.add(Label::new(RichText::new(name).color(look::BRIGHT)).truncate());
                    ui.end_row();
                }
            });
        });
    }
}

/// Shows a row with a list to choose from, and returns the index that was clicked.
fn chooser(ui: &mut Ui, label: &str, names: &[&str], chosen: Option<usize>) -> Option<usize> {
    ui.label(label);
    let combo = ComboBox::from_id_salt(label).width(170.0).truncate();
    // Only a skin that is combined from several is none of the list.
    let shown = combo.selected_text(chosen.map_or("combined", |index| names[index])).show_ui(ui, |ui| {
        let clicks = (0..names.len()).filter(|&at| ui.selectable_label(Some(at) == chosen, names[at]).clicked());
        clicks.last()
    });
    ui.end_row();
    shown.inner.flatten()
}

/// If this sprite is a figure, shows its clip and skin. A choice applies to all selected figures of its skeleton.
pub fn choosers(ui: &mut Ui, scene: &mut Scene, editor: &mut Editor, found: Found) {
    let Ok(figure) = get_figure(scene, found) else { return };
    let info = figure.skeleton();
    let clips = Vec::from_iter([AT_REST].into_iter().chain(info.clips.iter().map(|clip| &*clip.name)));
    let skins = Vec::from_iter(info.skins.iter().map(|skin| &*skin.name));
    let playing = figure.playing().and_then(|now| info.clips.iter().position(|clip| clip.id == now.clip));
    let worn = info.skins.iter().position(|skin| skin.id == figure.skin());
    let change = look::rows(ui, "figure", |ui| {
        let clip = chooser(ui, "animation", &clips, Some(playing.map_or(0, |index| index + 1)));
        let skin = chooser(ui, "skin", &skins, worn);
        let clip = clip.map(|index| FigureChange::Clip((index > 0).then(|| clips[index].into())));
        clip.or(skin.map(|index| FigureChange::Skin(skins[index].into())))
    });
    let skeleton = info.id;
    if let Some(change) = change {
        editor.change_figures(scene, skeleton, &change);
    }
}
