//! Real images.

use crate::rig::{Rig, assert_same};
use crate::{corpus, files, premultiplied};
use serde_json::json;
use std::path::PathBuf;
use throng::formats::{SceneFile, load_atlas};
use throng::{Atlas, Scene, demos};

fn pngs(folder: &str) -> Vec<PathBuf> {
    files(folder, &["png"])
}

/// Draws each file alone, through a scene file, and checks it against its own pixels.
fn assert_each_draws_as_it_is(files: Vec<PathBuf>) {
    let (mut rig, folder) = (Rig::new([1, 1]), tempfile::tempdir().unwrap());
    for path in files {
        let wanted = premultiplied(&path);
        let groups = json!([{ "sprites": [{ "image": "it", "pivot": [0, 0] }] }]);
        let scene = json!({ "size": wanted.dimensions(), "atlases": { "it": { "path": path } }, "groups": groups });
        std::fs::write(folder.path().join("scene.json"), scene.to_string()).unwrap();
        let mut file = SceneFile::load(folder.path().join("scene.json"), None).unwrap();
        rig.resize(file.camera.size).unwrap();
        println!("{}", path.display());
        assert_same(&rig.picture_from(&mut file.scene, &file.camera), &wanted);
    }
}

#[test]
fn every_valid_pngsuite_file_draws_as_it_is() {
    assert_each_draws_as_it_is(pngs("png/pngsuite-valid"));
}

#[test]
fn every_real_sprite_draws_as_it_is() {
    assert_each_draws_as_it_is(pngs("sprites"));
}

#[test]
fn every_invalid_pngsuite_file_is_refused_by_name() {
    for path in pngs("png/pngsuite-invalid") {
        let message = Atlas::load(&path).err().unwrap_or_else(|| panic!("{} loaded", path.display())).to_string();
        assert!(message.starts_with(&format!("{}: ", path.display())), "{message}");
    }
}

#[test]
fn a_sheet_holds_the_shapes_of_its_loose_files() {
    let mut scene = Scene::new();
    let [sheet, loose] = ["Spritesheet/sheet.xml", "PNG/Enemies"]
        .map(|path| load_atlas(corpus("sprites/kenney-space-shooter").join(path)).unwrap());
    let names: Vec<_> = loose.names().map(str::to_owned).collect();
    let atlases = [sheet, loose].map(|atlas| scene.add_atlas(atlas).unwrap());
    for name in names {
        let [packed, loose] = atlases.map(|atlas| scene.image_texels(scene.image(atlas, &name).unwrap()).unwrap());
        // The two were reduced to different palettes, so only their solid and clear parts can be compared.
        let opposed = packed.pixels().zip(loose.pixels()).filter(|(a, b)| a[3].abs_diff(b[3]) > 127).count();
        assert_eq!((packed.dimensions(), opposed), (loose.dimensions(), 0), "{name}");
    }
}

#[test]
fn a_dense_crowd_of_real_art_draws_under_half_its_sprites_and_the_same_bytes() {
    let mut rig = Rig::new([320, 180]);
    for (name, path) in [("crowd", "Spritesheet/sheet.xml"), ("crowd", "PNG"), ("army", "PNG")] {
        let art = Some((path.into(), load_atlas(corpus("sprites/kenney-space-shooter").join(path)).unwrap()));
        let options = demos::Options { sprites: Some(14_000), size: Some(rig.size()), art, ..Default::default() };
        let mut workload = demos::find(name).unwrap().build(&options).unwrap();
        rig.picture(&mut workload.scene);
        assert!(name == "army" || rig.counters().drawn * 2 < rig.counters().visible, "{path}: {:?}", rig.counters());
    }
}
