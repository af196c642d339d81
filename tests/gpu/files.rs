//! Scene files and atlas files.

use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, numbered, painted};
use std::path::PathBuf;
use throng::formats::{SceneFile, load_atlas};
use throng::{
    Affine2, Area, Atlas, Blend, Bone, Camera, Clear, Color, Curve, Ease, Emitter, Facing, Filter, Flipbook, Group,
    Key, Light, Material, MaterialMap, Order, Parent, Pass, Perspective, Play, Projection, Raster, Result, Scene,
    Shader, Spawn, Sprite, Tiling, Tween, Vec2, Wrap,
};

/// A folder with `art/héro.png`, a red texel and then a green one.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path("art")).unwrap();
        painted(2, 1, |x, _| [RED, GREEN][x as usize]).save(folder.path("art/héro.png")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn scene(&self, text: impl AsRef<[u8]>) -> Result<SceneFile> {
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
fn so_do_materials_passes_and_cameras() {
    let text = r##"{
      "time": 1.5, "size": [64, 32],
      "camera": { "projection": { "perspective": { "pitch": 0.5, "far": 9000 } }, "y_up": true, "resolution": [32, 16] },
      "atlases": {
        "a": { "path": "art/héro.png", "mipmaps": true, "slices": { "": [1, 0, 0, 0] } }, "b": { "path": "art/héro.png", "pack": true },
        "own": { "levels": ["art/héro.png", "small.png"] }, "post": { "target": { "format": "half" } }, "map": { "target": { "size": [8, 4] } }
      },
      "materials": {
        "hit": "flash", "cut": { "cutoff": 0.25 }, "picked": { "outline": { "color": "#ff0000", "width": 2 } },
        "team": { "palette": { "from": ["#ff0000"], "to": [["#0000ff"]] } }, "burn": { "dissolve": { "color": "#00ff00", "width": 0.5, "grain": 3 } },
        "lit": { "lit": { "ambient": [1, 2, 3], "normals": { "matching": "b" }, "lights": [{ "point": { "position": [1, 2, 3], "radius": 4, "color": [5, 6, 7] } }] } },
        "mine": { "custom": { "path": "mine.glsl", "params": [2, [3, 4], "#0000ff"], "margin": 1, "keeps_alpha": true,
          "maps": [{ "image": "own", "filter": "nearest", "wrap": ["repeat", "mirror"] }] } }
      },
      "groups": [{ "name": "hud", "screen": [1, 0], "clip": [1, 2, 3, 4], "order": "view", "sprites": [
        { "image": "a", "nine_slice": [5, 6], "facing": "upright", "material": "mine", "data": [1, 2], "blend": "screen" },
        { "image": "a", "tile": { "size": [1, 2], "offset": [3, 4], "velocity": [5, 6], "wrap": ["clamp", "mirror"] }, "corners": ["#ff0000", "#00ff00", "#0000ff", "#ff0000"] },
        { "shape": { "rect": [3, 4] }, "position": [1, 2] }, { "shape": { "disc": 3 } }, { "shape": { "line": { "to": [3, 4], "width": 2 } }, "position": [1, 1] }
      ] }],
      "passes": [
        { "target": "map", "only": ["hud"], "camera": { "zoom": 2 }, "viewport": { "fraction": [0, 0, 0.5, 1] }, "clear": "#ff0000" },
        { "except": ["hud"], "scissor": { "pixels": [1, 2, 3, 4] }, "clear": "keep", "channels": "ra", "raster": "tiled", "camera": { "projection": "true_isometric" } }
      ]
    }"##;
    let (folder, glsl) = (Folder::new(), "vec4 material(Fragment f) { return f.color; }");
    folder.write("mine.glsl", glsl);
    painted(1, 1, |_, _| BLUE).save(folder.path("small.png")).unwrap();
    let mut file = folder.scene(text).unwrap();
    let eye = Projection::Perspective(Perspective { pitch: 0.5, far: 9000.0, ..Default::default() });
    assert_eq!(file.camera, Camera::with([64, 32], eye).y_up(true).resolution([32, 16]));
    let [a, own, post, map] = ["a", "own", "post", "map"].map(|name| file.image(name).unwrap());
    let (shapes, scene, hud) = (file.scene.shapes().unwrap(), &file.scene, file.groups["hud"]);
    assert_eq!((scene.clock.as_millis(), scene.image_size(post).unwrap()), (1500, Vec2::new(64.0, 32.0)));

    let light = Light::Point { position: [1.0, 2.0, 3.0].into(), radius: 4.0, color: [5.0, 6.0, 7.0].into() };
    let mine = Material::new(Shader::new("", glsl).unwrap()).params([
        [2.0, 0.0, 0.0, 0.0],
        [3.0, 4.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 1.0],
    ]);
    for (name, material) in [
        ("hit", Material::flash()),
        ("cut", Material::cutoff(0.25)),
        ("picked", Material::outline(RED, 2.0)),
        ("team", Material::palette(&[RED], &[[BLUE]]).unwrap()),
        ("burn", Material::dissolve(GREEN, 0.5, 3.0)),
        ("lit", Material::lit([1.0, 2.0, 3.0], &[light]).map(MaterialMap::matching(file.atlases["b"])).unwrap()),
        (
            "mine",
            mine.margin(1.0)
                .keeps_alpha(true)
                .map(MaterialMap::new(own).filter(Filter::Nearest).wrap([Wrap::Repeat, Wrap::Mirror]))
                .unwrap(),
        ),
    ] {
        assert_eq!(*scene.material(file.materials[name]).unwrap(), material, "{name}");
    }
    assert_eq!(
        *scene.group(hud).unwrap(),
        Group::new().screen([1.0, 0.0]).clip([1.0, 2.0, 3.0, 4.0]).order(Order::View)
    );
    let tiling = Tiling::new([1.0, 2.0]).offset([3.0, 4.0]).velocity([5.0, 6.0]).wrap([Wrap::Clamp, Wrap::Mirror]);
    let sprites = [
        Sprite::new(a)
            .nine_slice([5.0, 6.0])
            .facing(Facing::Upright)
            .material(file.materials["mine"])
            .data([1.0, 2.0, 0.0, 0.0])
            .blend(Blend::Screen),
        Sprite::new(a).tiled(tiling).corners([RED, GREEN, BLUE, RED]),
        shapes.rect([3.0, 4.0]).at([1.0, 2.0]),
        shapes.disc(3.0),
        shapes.line([1.0, 1.0], [3.0, 4.0], 2.0),
    ];
    assert_eq!(Vec::from_iter(scene.sprites(hud).unwrap()), sprites);
    let first = Pass::new().target(map).only([hud]).camera(Camera::new([4, 4]).zoom(2.0).center([1.0, 1.0]));
    let second = Pass::new()
        .except([hud])
        .scissor(Area::Pixels([1, 2, 3, 4]))
        .clear(Clear::Keep)
        .channels([true, false, false, true]);
    let passes = [
        first.viewport(Area::Fraction([0.0, 0.0, 0.5, 1.0])).clear(Clear::Color(RED)),
        second.raster(Raster::Tiled).camera(Camera::with([64, 32], Projection::TrueIsometric)),
    ];
    assert_eq!(scene.passes, passes);
}

#[test]
fn animations_in_a_file_draw_as_those_made_in_code() {
    let text = r##"{
      "time": 0.8, "size": [64, 48], "atlases": { "a": { "path": "art/héro.png", "grid": { "cell": [1, 1] } } },
      "flipbooks": { "run": { "frames": ["a/0", "a/1"], "seconds": [0.1, 5], "direction": "reverse", "once": true } },
      "rigs": { "wave": { "seconds": 2, "parts": [{ "bone": 1, "sprite": { "image": "a/1", "scale": [9, 3] } }],
        "bones": [{ "keys": [{}] }, { "parent": 0, "keys": [{ "position": [6, 0] }, { "time": 1, "rotation": 2, "scale": [2, 1], "ease": { "in": "quad" } }] }] } },
      "nodes": {
        "guard": { "position": [10, 0], "scale": [1, 2], "flip_x": true, "parent": { "node": "root" }, "animate": { "play": "wave", "speed": 0.5, "phase": 0.1 }, "figure": "all" },
        "root": { "position": [30, 20], "rotation": 0.3, "height": 2, "tint": "#c0c0c0", "animate": { "velocity": [5, 0], "gravity": [0, 9] } }
      },
      "groups": [{
        "name": "all",
        "sprites": [
          { "image": "a/0", "scale": [5, 5], "user": 7, "selected": true, "parent": { "node": "guard", "bone": 1, "position_only": true }, "animate": {
            "play": "run", "position": { "to": [0, 18], "seconds": 0.3, "ease": { "in_out": "sine" }, "yoyo": true, "forever": true },
            "scale": { "to": [9, 4], "seconds": 1, "delay": 0.2 }, "rotation": { "to": 1, "seconds": 0.5, "repeat": 1 }, "tint": { "to": "#808080", "seconds": 2 } } },
          { "image": "a/0", "scale": [99, 99], "animate": { "lifetime": 0.5 } }
        ],
        "emitters": [{ "sprite": { "image": "a/0", "scale": [2, 2] }, "rate": 5, "burst": 9, "releases": 3, "delay": 0.1, "seed": 4, "spawn": { "ring": [2, 5] },
          "life": [1, 2], "speed": [3, 20], "direction": [1, 4], "gravity": [0, 5], "rotation": [0, 1], "spin": [1, 2], "scale": [1, 2],
          "sizes": [1, 2], "colors": ["#ffffff", "#404040"], "flipbook": "run", "parent": { "node": "root" } }],
        "compute": { "path": "row.glsl", "owns": ["position"], "count": 9, "params": [5], "sums": 1, "rate": 10, "sprite": { "image": "a/0", "scale": [2, 2] } }
      }]
    }"##;
    let (mut rig, folder) = (Rig::new([64, 48]), Folder::new());
    let glsl = "void update(inout Agent a) { a.position = vec2(agent_index() * param(0).x, step_number() + sum(0)); add_to_sum(0, 1); }";
    folder.write("row.glsl", glsl);
    let mut file = folder.scene(text).unwrap();

    let build = || -> Result<Scene> {
        let mut scene = Scene::new();
        let sheet = scene.add_atlas(Atlas::load(folder.path("art/héro.png"))?.grid("", throng::Grid::new([1, 1]))?)?;
        let (red, green, group) = (scene.image(sheet, "0")?, scene.image(sheet, "1")?, scene.add_group(Group::new()));
        let run = scene.add_flipbook(Flipbook::new([(green, 5.0), (red, 0.1)]).once(true))?;
        let keys = vec![
            Key::new(0.0, [6.0, 0.0], 0.0),
            Key { scale: Vec2::new(2.0, 1.0), ease: Ease::In(Curve::Quad), ..Key::new(1.0, [0.0; 2], 2.0) },
        ];
        let bones = vec![Bone { parent: None, keys: vec![Key::default()] }, Bone { parent: Some(0), keys }];
        let wave = scene.add_rig(throng::Rig {
            seconds: 2.0,
            once: false,
            bones,
            parts: vec![(1, Sprite::new(green).scale_xy([9.0, 3.0]))],
        })?;
        let (root, guard) = (scene.add_node([30.0, 20.0])?, scene.add_node([10.0, 0.0])?);
        scene.edit_node(root)?.rotation(0.3).height(2.0).tint(Color::rgb(192, 192, 192)).launch([5.0, 0.0], [0.0, 9.0]);
        scene.edit_node(guard)?.scale_xy([1.0, 2.0]).flip_x(true);
        scene.attach(guard, root)?;

        let id = scene.add(group, Sprite::new(red).scale(5.0))?;
        scene.attach(id, Parent::new(guard).bone(1).position_only(true))?;
        let mut edit = scene.edit(id)?;
        edit.play(run)?
            .tween_position([0.0, 18.0], Tween::new(0.3).ease(Ease::InOut(Curve::Sine)).yoyo(true).forever())?;
        edit.tween_scale([9.0, 4.0], Tween::new(1.0).delay(0.2))?
            .tween_rotation(1.0, Tween::new(0.5).repeat(1))?
            .tween_tint(Color::rgb(128, 128, 128), 2.0)?;
        let sparks = Emitter::burst(Sprite::new(red).scale(2.0), 9)
            .every(0.2)
            .releases(3)
            .delay(0.1)
            .seed(4)
            .spawn(Spawn::Ring(2.0, 5.0));
        let sparks = sparks
            .life([1.0, 2.0])
            .speed([3.0, 20.0])
            .direction([1.0, 4.0])
            .gravity([0.0, 5.0])
            .rotation([0.0, 1.0])
            .spin([1.0, 2.0]);
        let sparks = scene.add_emitter(
            group,
            &sparks.scale([1.0, 2.0]).sizes([1.0, 2.0]).colors([Color::WHITE, Color::rgb(64, 64, 64)]).flipbook(run),
        )?;
        scene.attach(sparks, root)?;
        scene.add_batch(group, (0..9).map(|i| Sprite::new(red).scale(2.0).at([i as f32 * 5.0, 16.0])))?;
        scene.add_figure(group, guard, Play::new(wave).speed(0.5).phase(0.1))?;
        scene.clock = std::time::Duration::from_millis(800);
        Ok(scene)
    };
    let picture = rig.picture(&mut file.scene);
    assert!(picture.pixels().filter(|pixel| pixel[1] > 0).count() > 200);
    assert_same(&picture, &rig.picture(&mut build().unwrap()));
    assert!(
        file.scene
            .sprites(file.groups["all"])
            .unwrap()
            .next()
            .is_some_and(|sprite| sprite.selected && sprite.user == 7)
    );

    for (from, to, parts) in [
        (r#""rotation": 0.3,"#, r#""parent": { "node": "guard" },"#, &["nodes.root", "under it"][..]),
        (r#""play": "run""#, r#""play": "wave""#, &["groups[0].sprites[0]", "names no flipbook"]),
        ("[0.1, 5]", "[0.1]", &["flipbooks.run", "for each frame"]),
        (r#""life": [1, 2]"#, r#""life": [-1, 2]"#, &["groups[0].emitters[0]", "life"]),
        (r#""count": 9"#, r#""count": 99999999999"#, &["groups[0].compute", "too many sprites"]),
        (r#""in": "quad""#, r#""in": "quadratic""#, &["unknown variant `quadratic`", "line 5"]),
    ] {
        assert_refused(folder.scene(text.replace(from, to)), parts);
    }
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
    folder.write("bad.glsl", "\u{feff}vec4 material(Fragment f) {\r\n return nope;\r\n}");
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
        (r#"art/héro.png""#, r#"sheets", "grid": { "cell": [1, 1] }"#, &["atlases.hero", "lone image"]),
        ("art/héro.png", "scene.json", &["atlases.hero", "not an atlas"]),
        ("[1, 0.5]", r#"[1, 0.5], "material": "shiny""#, &["groups[0].sprites[0]", "\"shiny\" names no material"]),
        ("[1, 0.5]", r#"[1, 0.5], "shape": { "disc": 1 }"#, &["not both", "line 4"]),
        ("[1, 0.5]", r#"[1, 0.5], "data": [1, 2, 3, 4, 5]"#, &["up to four", "line 4"]),
        ("[2, 1]", r#"[2, 1], "time": -1"#, &["time: -1"]),
        (
            "[2, 1]",
            r#"[2, 1], "materials": { "m": { "custom": { "path": "bad.glsl" } } }"#,
            &["materials.m", "bad.glsl:2: ", "nope"],
        ),
        ("[2, 1]", r#"[2, 1], "materials": { "m": "glow" }"#, &["unknown variant `glow`", "line 2"]),
        ("[2, 1]", r#"[2, 1], "passes": [{}, { "only": ["hud"] }]"#, &["passes[1]", "\"hud\" names no group"]),
        ("[2, 1]", r#"[2, 1], "passes": [{ "target": "hero" }]"#, &["passes[0]", "ordinary image"]),
        (
            "[2, 1]",
            r#"[2, 1], "passes": [{ "viewport": { "fraction": [0, 0, 160, 90] } }]"#,
            &["passes[0]", "from 0 to 1"],
        ),
        (
            "[2, 1]",
            r#"[2, 1], "camera": { "projection": { "perspective": {} }, "snap": true }"#,
            &["camera", "cannot snap"],
        ),
        (
            r#""path": "art/héro.png" } }"#,
            r#""target": {} } }, "passes": [{ "target": "hero" }]"#,
            &["passes[0]", "its own target"],
        ),
        ("] }]\n}", "", &["EOF", "line 4"]),
    ] {
        assert_refused(folder.scene(SMALL.replace(from, to)), &[&["scene.json: "], parts].concat());
    }
    assert_refused(folder.scene(b"{\n\"\xe9\": 1}"), &["scene.json: line 2 is not UTF-8"]);
    assert_refused(Atlas::load(folder.path("scene.json")), &["scene.json", "GIF, PNG, JPEG, WebP or KTX2"]);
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
        &["bad.xml: line 2", "leaves its 3x2 page"],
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
