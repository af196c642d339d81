//! Editing and saving scene files.

use crate::damage::savings;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{Rig, assert_same};
use serde_json::json;
use throng::RgbaImage;
use throng::formats::{Loader, Part, SceneFile};

/// A scene file with every section, and every kind of sprite and material.
const ALL: &str = r##"{
  "version": 1, "size": [64.0, 48], "background": "#101018", "time": 0.50, "camera": {"center": [32, 24]},
  "atlases": { "hero": { "path": "art\\héro.png", "filter": "nearest", "grid": {"cell": [1, 1]} }, "screen": { "target": {} } },
  "fonts": { "title": { "path": "title.ttf" } },
  "maps": [{ "path": "map.tmx", "position": [0, 44] }],
  "materials": {
    "hit": "flash", "leaves": { "cutoff": 0.5 }, "edge": { "outline": { "color": "#ffd040", "width": 1e0 } },
    "marked": { "selection": { "color": "#ffffff", "width": 1 } },
    "teams": { "palette": { "from": ["#ff0000"], "to": [["#0000ff"]] } },
    "burn": { "dissolve": { "color": "#ffa020", "width": 0.1, "grain": 4 } },
    "night": { "lit": { "ambient": [0.2, 0.2, 0.3], "lights": [{ "directional": { "toward": [-1, -1, 2], "color": [1, 1, 1] } }] } },
    "a/b": { "custom": { "path": "own.glsl", "params": [0.25, [0.5, 1], "#ff8000"] } }
  },
  "flipbooks": { "run": { "frames": ["hero/0", "hero/1"], "fps": 3 } },
  "rigs": { "wave": { "seconds": 1, "bones": [{ "keys": [{}] }], "parts": [{ "bone": 0, "sprite": { "image": "hero/1", "scale": [3, 3] } }] } },
  "nodes": { "guard": { "position": [56, 8], "animate": { "play": "wave" }, "figure": "actors" } },
  "passes": [{ "target": "screen", "except": ["post"] }, { "only": ["post"] }],
  "groups": [
    { "name": "actors", "order": "y", "sprites": [
      { "image": "hero/1", "position": [8.000, 8], "scale": [4, 4], "material": "a/b", "user": 18446744073709551615 },
      { "shape": { "disc": 4 }, "position": [24, 8], "material": "edge" },
      { "shape": { "line": { "to": [44, 12], "width": 2 } }, "position": [34, 4] },
      { "text": { "string": "\u00e9\"", "font": "title" }, "position": [2, 16] },
      { "image": "hero/0", "position": [30, 24], "scale": [6, 6], "animate": { "play": "run", "rotation": { "to": 1, "seconds": 2 } } },
      { "image": "hero/1", "position": [0, 14], "tile": { "size": [8, 4] }, "parent": { "node": "guard" } }
    ], "emitters": [{ "sprite": { "image": "hero/1", "position": [10, 38] }, "rate": 20, "speed": [5, 9] }],
       "compute": { "path": "step.glsl", "owns": ["position"], "sprite": { "image": "hero/1", "position": [30, 38] }, "count": 2 } },
    { "name": "post", "screen": [0.5, 0.5], "sprites": [{ "image": "screen" }] }
  ]
}
"##;

/// A folder with the files that [`ALL`] names.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("title.ttf", dejavu::sans::bold());
    folder.write("own.glsl", "vec4 material(Fragment f) { return vec4(param(0).x, param(1).xy, 1.0); }");
    folder.write("step.glsl", "void update(inout Agent a) { a.position.x += 0.2 * float(agent_index()); }");
    let tileset = r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="art/héro.png"/></tileset>"#;
    let layer = r#"<layer width="2" height="1"><data encoding="csv">2,1</data></layer>"#;
    folder.write(
        "map.tmx",
        format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">{tileset}{layer}</map>"#
        ),
    );
    folder
}

fn picture(rig: &mut Rig, file: &mut SceneFile) -> RgbaImage {
    rig.render(&mut file.scene, &file.camera).unwrap()
}

/// Saves the file's document, and loads what was saved.
fn saved(file: &mut SceneFile) -> SceneFile {
    file.document.save().unwrap();
    SceneFile::load(file.document.path(), None).unwrap()
}

#[test]
fn loading_saving_and_loading_gives_the_same_text_and_picture() {
    let folder = folder();
    let mut rig = Rig::new([64, 48]);
    let minified = serde_json::from_str::<serde_json::Value>(ALL).unwrap().to_string();
    let wanted = picture(&mut rig, &mut folder.scene(ALL).unwrap());
    for bytes in savings(ALL).into_iter().chain([minified.into()]) {
        let mut file = folder.scene(bytes).unwrap();
        let text = file.document.text();
        let sprites = (0..6).map(|index| [0, index]).chain([[1, 0]]).map(Part::Sprite);
        let materials = Vec::from_iter(file.materials.keys().cloned().map(Part::Material));
        // Every entry is taken apart, and put together again.
        for part in sprites.chain([0, 1].map(Part::Group)).chain(materials) {
            for (key, value) in file.document.fields(&part).unwrap() {
                file.document.set(&part, &key, &value).unwrap();
            }
            file.refresh(&part).unwrap();
        }
        assert_same(&picture(&mut rig, &mut file), &wanted);
        assert_same(&picture(&mut rig, &mut saved(&mut file)), &wanted);
        assert_eq!(std::fs::read_to_string(folder.path("scene.json")).unwrap(), text);
    }
}

#[test]
fn each_edit_shows_as_it_is_saved_and_can_be_undone() {
    let folder = folder();
    let mut rig = Rig::new([64, 48]);
    let mut file = folder.scene(ALL).unwrap();
    let mut pictures = vec![picture(&mut rig, &mut file)];
    let edits = [
        (Part::Sprite([0, 0]), "position", json!([8, 9]), true),
        (Part::Sprite([0, 1]), "tint", json!("#ff00ff"), true),
        (Part::Sprite([0, 1]), "material", json!(null), true),
        (Part::Sprite([0, 2]), "scale", json!([0.5, 2]), true),
        (Part::Material("a/b".into()), "custom", json!({"path": "own.glsl", "params": [1, [0.5, 1], "#ff8000"]}), true),
        (Part::Group(0), "tint", json!("#80ffff"), true),
        (Part::Sprite([0, 3]), "position", json!([5, 16]), false),
        (Part::Sprite([0, 4]), "rotation", json!(-2), false),
    ];
    for (part, key, value, quick) in &edits {
        file.document.set(part, key, value).unwrap();
        assert!(file.document.is_modified() && file.refresh(part).unwrap() == *quick, "{part:?}");
        let mut rebuilt = file.rebuilt(&Loader::new()).unwrap();
        let shown = picture(&mut rig, if *quick { &mut file } else { &mut rebuilt });
        assert_same(&picture(&mut rig, &mut saved(&mut file)), &shown);
        assert!(!pictures.contains(&shown) && !file.document.is_modified(), "{part:?}");
        pictures.push(shown);
    }
    let text = file.document.text();
    assert!(
        text.contains(r#""position": [8.000, 9], "scale": [4, 4], "material": "a/b", "user": 18446744073709551615 }"#)
    );
    assert_eq!(ALL.lines().filter(|old| !text.lines().any(|new| new == *old)).count(), 7);

    let group = file.document.add_group().unwrap();
    assert_eq!(file.document.copy_sprite([0, 4], group).unwrap(), [2, 0]);
    assert_eq!(file.document.add_sprite(group, &json!({"image": "hero/1"})).unwrap(), [2, 1]);
    file.document.remove_sprites(&[[0, 0], [0, 4]].into()).unwrap();
    let mut moved = saved(&mut file);
    assert_eq!(Vec::from_iter(moved.entries.iter().map(|entry| entry.1.len())), [4, 1, 2]);
    assert_eq!(moved.document.fields(&Part::Sprite([2, 0])).unwrap()["animate"]["play"], "run");

    for _ in 0..=edits.len() {
        file.document.undo();
    }
    assert_eq!(file.document.text(), ALL);
    assert!(!file.document.can_undo() && file.document.can_redo());
    for _ in &edits {
        file.document.redo();
    }
    assert_eq!(file.document.text(), text);

    let own = Part::Material("a/b".into());
    file.document.set(&own, "custom", &json!({"path": "other.glsl"})).unwrap();
    assert!(!file.refresh(&own).unwrap());
    let part = Part::Sprite([0, 0]);
    file.document.set(&part, "blend", &json!("burn")).unwrap();
    assert_refused(file.refresh(&part), &["unknown variant `burn`"]);
    file.document.abandon();
    assert_refused(file.document.fields(&Part::Sprite([0, 6])), &["there is no entry 6"]);
    assert_eq!(file.document.text(), text);
    assert!(file.document.can_undo() && file.document.can_redo());
}

#[test]
fn comments_trailing_commas_and_repeated_keys_survive_edits_and_saving() {
    let text = r#"// The first level.
{
  "size": [4, 1], /* wide */
  "groups": [{ "sprites": [
    // The hero.
    { "shape": { "rect": 1, }, "depth": 1, "depth": 2, /* x, y */ "position": [0.5, /* up */ 0.5,], },
    { "shape": { "rect": 1 }, "position": [1.5, 0.5] }, // A rock.
  ], }],
}"#;
    let folder = Folder::new();
    let mut rig = Rig::new([4, 1]);
    let mut file = folder.scene(text).unwrap();
    let hero = Part::Sprite([0, 0]);
    file.document.set(&hero, "position", &json!([2.5, 0.5])).unwrap();
    file.document.set(&hero, "scale", &json!(1)).unwrap();
    assert!(file.refresh(&hero).unwrap() && file.refresh(&Part::Group(0)).unwrap());
    let lit = |picture: RgbaImage| Vec::from_iter(picture.pixels().map(|pixel| pixel[3] > 0));
    assert_eq!(lit(picture(&mut rig, &mut file)), [false, true, true, false]);
    let edited = text.replace("[0.5, /* up */ 0.5,], }", r#"[2.5, /* up */ 0.5,], "scale": 1, }"#);
    assert_eq!(saved(&mut file).document.text(), edited);

    file.document.add_sprite(0, &json!({"shape": {"rect": 1}, "position": [3.5, 0.5]})).unwrap();
    file.document.remove_sprites(&[[0, 0]].into()).unwrap();
    let mut file = saved(&mut file);
    assert_eq!(lit(picture(&mut rig, &mut file)), [false, true, false, true]);
    for kept in ["// The first level.\n", "/* wide */", "// The hero.\n", "[1.5, 0.5] }, // A rock.\n"] {
        assert!(file.document.text().contains(kept), "{}", file.document.text());
    }
}

#[test]
#[cfg(unix)]
fn saving_keeps_links_and_permissions_and_never_loses_another_programs_work() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.write("art/real.json", r#"{"groups": [{}]}"#);
    let link = folder.path("link.json");
    let permit = |mode| std::fs::set_permissions(&real, PermissionsExt::from_mode(mode)).unwrap();
    symlink(&real, &link).unwrap();
    let mut document = SceneFile::load(&link, None).unwrap().document;
    document.set(&Part::Group(0), "layer", &json!(1)).unwrap();
    permit(0o444);
    assert_refused(document.save(), &["link.json: not saved: it is read-only"]);
    permit(0o664);
    document.save().unwrap();
    assert_eq!(std::fs::read_to_string(&real).unwrap(), r#"{"groups": [{"layer": 1}]}"#);
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o664);
    assert_eq!(std::fs::read_dir(folder.path("art")).unwrap().count(), 2);
    assert!(!document.reread().unwrap());

    document.set(&Part::Group(0), "layer", &json!(2)).unwrap();
    std::fs::write(&real, "{ half").unwrap();
    assert_refused(document.save(), &["another program has changed it"]);
    assert!(document.reread().unwrap());
    document.abandon();
    assert_refused(document.save(), &["another program has changed it"]);
    std::fs::write(&real, "{}").unwrap();
    assert!(document.reread().unwrap() && !document.is_modified() && document.text() == "{}");
    document.undo();
    document.save().unwrap();
    assert_eq!(std::fs::read_to_string(&real).unwrap(), r#"{"groups": [{"layer": 2}]}"#);
}
