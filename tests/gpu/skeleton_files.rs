//! Skeletons in scene files.

use crate::damage::{assert_survives_changed_values, assert_survives_damage_to, assert_warned};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{GREEN, RED, Rig, assert_pixels};
use throng::Color;
use throng::formats::{Loader, Part};

/// A folder with `art/bot.json`: a red body of 4x8 units and a green hat of 4x2, each in a skin of its own.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("art/bot.json", include_str!("../skeletons/bot.json"));
    folder.write("art/bot.atlas", include_str!("../skeletons/bot.atlas"));
    std::fs::rename(folder.path("art/héro.png"), folder.path("art/page.png")).unwrap();
    folder
}

fn scene_with(sprite: &str) -> String {
    let skeletons = r#""skeletons": {"bot": {"path": "art/bot.json"}}"#;
    format!("{{\"time\": 1, {skeletons},\n\"groups\": [{{\"sprites\": [{{{sprite}}}]}}]}}")
}

#[test]
fn a_figure_stands_at_its_position_in_its_skins_and_plays_as_its_keys_say() {
    let (mut rig, folder) = (Rig::new([32, 16]), folder());
    for (animate, left) in [
        ("{}", 2),
        (r#"{"play": "slide"}"#, 10),
        (r#"{"play": "slide", "speed": 2, "phase": 0.25}"#, 6),
        (r#"{"play": "slide", "speed": 3, "once": true}"#, 18),
    ] {
        let keys = r#""skeleton": "bot", "skin": ["bodies/red", "hats/green"], "position": [4, 14]"#;
        let mut file = folder.scene(scene_with(&format!("{keys}, \"animate\": {animate}"))).unwrap();
        assert_pixels(&rig.picture(&mut file.scene), |x, y| match y {
            4..6 if (left..left + 4).contains(&x) => GREEN,
            6..14 if (left..left + 4).contains(&x) => RED,
            _ => Color::TRANSPARENT,
        });
    }
}

#[test]
fn a_figure_without_a_skin_shows_the_first_whole_one_if_the_default_skin_is_empty() {
    let mut file = folder().scene(scene_with(r#""skeleton": "bot", "position": [2, 10]"#)).unwrap();
    let picture = Rig::new([4, 10]).picture(&mut file.scene);
    assert_pixels(&picture, |_, y| if y < 2 { Color::TRANSPARENT } else { RED });
}

#[test]
fn a_skin_is_edited_in_place_and_all_of_a_skeletons_files_are_watched() {
    let (folder, loader) = (folder(), Loader::new());
    let path = folder.write("scene.json", scene_with(r#""skeleton": "bot", "pivot": 0"#));
    let mut file = loader.scene(path, None).unwrap();
    assert_warned(&loader, &["sprites[0].pivot: it is ignored"]);
    for name in ["art/bot.json", "art/bot.atlas", "art/page.png"] {
        assert!(loader.files().contains(&folder.path(name)), "{name} is not among {:?}", loader.files());
    }
    file.document.set(&Part::Sprite([0, 0]), "skin", &"hats/green".into()).unwrap();
    assert!(file.refresh(&Part::Sprite([0, 0])).unwrap());
    let hat = file.scene.skeleton(file.skeletons["bot"]).unwrap().skin("hats/green").unwrap();
    let sprite = file.scene.sprites(file.entries[0].0).unwrap().next().unwrap();
    assert_eq!(sprite.mesh, throng::Sprite::figure(hat).mesh);
}

#[test]
fn mistakes_have_their_place_and_a_near_name() {
    let folder = folder();
    for (sprite, causes) in [
        (r#""skeleton": "boy""#, ["\"boy\" names no skeleton", "did you mean \"bot\"?"]),
        (r#""skeleton": "bot", "skin": "red""#, ["\"red\" names no skin", "did you mean \"bodies/red\"?"]),
        (r#""skeleton": "bot", "animate": {"play": "Slid"}"#, ["names no animation", "did you mean \"slide\"?"]),
        (r#""skeleton": "bot", "image": "a""#, ["a `skeleton` cannot have `image`", "line 2"]),
        (r#""image": "a", "skin": "red""#, ["only a sprite with a `skeleton`", "line 2"]),
    ] {
        assert_refused(folder.scene(scene_with(sprite)), &["groups[0].sprites", causes[0], causes[1]]);
    }
    let unlike = folder.scene(scene_with(r#""skeleton": "dragon""#)).unwrap_err().to_string();
    assert!(unlike.ends_with("which has [\"bot\"]"), "{unlike}");
    let slip = Loader::new().open(folder.write("slip.json", r#"{"skeleton": {}, "groups": []}"#), None, None);
    assert_refused(slip, &["unknown field `skeleton`", "`skeletons`"]);
    let other_atlas = r#"{"skeletons": {"bot": {"path": "art/bot.json", "atlas": "lost.atlas"}}}"#;
    assert_refused(folder.scene(other_atlas), &["skeletons.bot", "lost.atlas"]);
}

#[test]
fn keys_of_rectangles_on_a_mesh_are_warned_of() {
    let (folder, loader) = (folder(), Loader::new());
    let sprite = r##""mesh": {"vertices": [[0, 0], [9, 0], [0, 9]], "triangles": [[0, 1, 2]]}, "pivot": 0,
        "corners": ["#ff0000", "#ff0000", "#ff0000", "#ff0000"]"##;
    loader.scene(folder.write("scene.json", scene_with(sprite)), None).unwrap();
    assert_warned(&loader, &["sprites[0].pivot: it is ignored", "sprites[0].corners: it is ignored"]);
}

#[test]
fn a_damaged_scene_with_figures_meshes_lights_masks_and_effects_loads_or_is_refused_by_its_name() {
    let folder = folder();
    let table = "TITLE \"a\"\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 1 2\n".to_owned() + &"0 0.5 1\n".repeat(10);
    let table = folder.write("a.cube", table);
    let path = folder.write("scene.json", include_str!("../skeletons/everything.json"));
    assert_survives_changed_values(&path);
    assert_survives_damage_to(&table, &path);
}
