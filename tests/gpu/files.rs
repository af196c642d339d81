//! Scene files and atlas files.

use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, numbered, painted};
use std::path::PathBuf;
use throng::formats::{SceneFile, load_atlas};
use throng::{Affine2, Atlas, Blend, Camera, Color, Group, Order, Result, Scene, Sprite, Vec2};

/// A folder with `art/héro.png`, a red texel and then a green one.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path("art")).unwrap();
        painted(2, 1, |x, _| [RED, GREEN][x as usize]).save(folder.path("art/héro.png")).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn scene(&self, text: impl AsRef<[u8]>) -> Result<SceneFile> {
        SceneFile::load(self.write("scene.json", text), None)
    }
}

const SMALL: &str = r##"{
  "size": [2, 1],
  "atlases": { "hero": { "path": "art/héro.png" } },
  "groups": [{ "sprites": [{ "image": "hero", "position": [1, 0.5] }] }]
}"##;

#[test]
fn every_key_reaches_the_scene() {
    let text = r##"{
      "version": 1, "size": [320, 180], "background": "#10101880",
      "camera": { "center": [1e12, 90], "zoom": 2, "rotation": 0.5, "snap": true },
      "atlases": { "a": { "path": "art/héro.png" }, "a/b": { "path": "art/héro.png", "filter": "nearest", "grid": { "cell": [1, 1] }, "regions": { "c/d": [0, 0, 2, 1] } } },
      "groups": [{
        "name": "all", "order": "iso", "layer": -3, "position": [1, 2], "rotation": 3, "scale": [4, 5], "origin": [6, 7],
        "parallax": [8, 9], "tint": "#0000FF", "visible": false,
        "sprites": [{ "image": "a/b/1" }, {
          "image": "a/b/c/d", "position": [1, 2], "height": 3, "scale": [4, 5], "rotation": 6, "pivot": [7, 8], "depth": 9,
          "crop": [0, 0, 0.5, 1], "flip_x": true, "flip_y": true, "tint": "#ff0000ff", "blend": "additive", "hidden": true
        }]
      }]
    }"##;
    let file = Folder::new().scene(text).unwrap();
    let (scene, group) = (&file.scene, file.groups["all"]);
    assert_eq!(scene.background, Color::rgba(16, 16, 24, 128));
    assert_eq!(file.camera, Camera::new([320, 180]).center([1e12, 90.0]).zoom(2.0).rotation(0.5).snap(true));
    let transform = Affine2::from_scale_angle_translation(Vec2::new(4.0, 5.0), 3.0, Vec2::new(1.0, 2.0));
    let wanted = Group::new().order(Order::Iso).layer(-3).transform(transform).origin([6.0, 7.0]).parallax([8.0, 9.0]);
    assert_eq!(*scene.group(group).unwrap(), wanted.tint(BLUE).visible(false));

    let [cell, region] = ["1", "c/d"].map(|name| Sprite::new(scene.image(file.atlases["a/b"], name).unwrap()));
    let full = region.at([1.0, 2.0]).height(3.0).scale_xy([4.0, 5.0]).rotation(6.0).pivot([7.0, 8.0]).depth(9.0);
    let full = full.crop([0.0, 0.0, 0.5, 1.0]).flip_x(true).flip_y(true).tint(RED).blend(Blend::Additive).hidden(true);
    assert_eq!(Vec::from_iter(scene.sprites(group).unwrap()), [cell, full]);
}

#[test]
fn a_file_as_people_save_it_draws_as_a_clean_one() {
    let (mut rig, folder) = (Rig::new([2, 1]), Folder::new());
    let utf16 = format!("\u{feff}{SMALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", SMALL.replace('\n', "\r\n").replace("art/", r"art\\"));
    for text in
        [SMALL.as_bytes().to_vec(), SMALL.replace("[2, 1]", "[2.0, 1e0]").into_bytes(), windows.into_bytes(), utf16]
    {
        let mut file = folder.scene(text).unwrap();
        assert_pixels(&rig.picture_from(&mut file.scene, &file.camera), |x, _| [RED, GREEN][x as usize]);
    }
}

#[test]
fn a_bad_scene_file_is_refused_with_the_file_place_and_cause() {
    let folder = Folder::new();
    let png = std::fs::read(folder.path("art/héro.png")).unwrap();
    std::fs::create_dir(folder.path("sheets")).unwrap();
    folder.write("sheets/a.png", &png);
    folder.write("art/cut.png", &png[..png.len() - 20]);
    for (from, to, parts) in [
        ("position", "positon", &["unknown field `positon`", "`position`", "line 4"][..]),
        (r#""image": "hero""#, r#""image": "heor""#, &["groups[0].sprites[0]", "unknown image", "heor", "hero"]),
        (r#""image": "hero""#, r#""image": "hero/x""#, &["groups[0].sprites[0]", "lone image"]),
        (r#""image": "hero","#, "", &["missing field `image`", "line 4"]),
        ("[1, 0.5]", r#"[1, 0.5], "tint": "red""#, &["\"red\" is not a colour", "line 4"]),
        ("héro", "missing", &["atlases.hero", "missing.png", "No such file"]),
        ("héro", "cut", &["atlases.hero", "cut.png"]),
        ("[2, 1]", "[0, 1]", &["size", "0x1"]),
        ("[2, 1]", "[-2, 1]", &["-2 is not a whole number of pixels", "line 2"]),
        ("[2, 1]", r#"[2, 1], "camera": { "zoom": 0 }"#, &["camera", "zoom 0"]),
        ("[2, 1]", r#"[2, 1], "version": 2, "new": 0"#, &["version 2"]),
        ("[1, 0.5]", r#"[1, 0.5], "crop": [0, 0, 16, 16]"#, &["from 0 to 1", "line 4"]),
        (r#"art/héro.png""#, r#"sheets", "grid": { "cell": [1, 1] }"#, &["atlases.hero", "lone PNG"]),
        ("art/héro.png", "scene.json", &["atlases.hero", "Starling XML"]),
        ("] }]\n}", "", &["EOF", "line 4"]),
    ] {
        assert_refused(folder.scene(SMALL.replace(from, to)), &[&["scene.json: "], parts].concat());
    }
    assert_refused(folder.scene(b"{\n\"\xe9\": 1}"), &["scene.json: line 2 is not UTF-8"]);
    assert_refused(Atlas::load(folder.path("scene.json")), &["scene.json", "signature"]);
}

#[test]
fn a_starling_atlas_undoes_trimming_and_turning() {
    let folder = Folder::new();
    painted(3, 2, |x, y| numbered(y * 3 + x)).save(folder.path("page.png")).unwrap();
    let xml = r#"<TextureAtlas imagePath="page.png">
        <SubTexture name="a" x="1" y="0" width="1" height="2" rotated="true" frameX="-1" frameY="0" frameWidth="3" frameHeight="2"/>
    </TextureAtlas>"#;
    let mut scene = Scene::new();
    let image = scene.add_image(load_atlas(folder.write("sheet.XML", xml)).unwrap()).unwrap();
    let upright = |x, y| if y == 0 && x > 0 { numbered(x * 3 - 2) } else { Color::TRANSPARENT };
    assert_same(&scene.image_texels(image).unwrap(), &painted(3, 2, upright));

    assert_refused(
        load_atlas(folder.write("bad.xml", xml.replace(r#"x="1""#, r#"x="3""#))),
        &["bad.xml: line 2", "leaves the 3x2 page"],
    );
    assert_refused(
        load_atlas(folder.write("bad.xml", xml.replace(r#"Width="3""#, r#"Width="900000000""#))),
        &["line 2", "2 GiB"],
    );
}

#[test]
fn a_folder_is_an_atlas_of_its_png_files() {
    let folder = Folder::new();
    std::fs::copy(folder.path("art/héro.png"), folder.path("LOUD.PNG")).unwrap();
    folder.write("._LOUD.PNG", "a resource fork");
    folder.write("notes.txt", "not a picture");
    assert!(load_atlas(folder.path("")).unwrap().names().eq(["LOUD.PNG", "art/héro.png"]));
}
