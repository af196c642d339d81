//! Scene files mean what they say: defaults, names, short forms, and warnings of what will not show.

use crate::damage::assert_warned;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, painted};
use image::ImageEncoder;
use throng::formats::{Asset, Loader, Part, SceneFile};
use throng::{Color, RgbaImage, Vertex};

/// Red and green in layers of their own, the second inside a group layer, on blue.
const MAP: &str = r##"<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1" backgroundcolor="#0000ff">
  <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="art/héro.png"/></tileset>
  <layer name="Ground" width="2" height="1"><data encoding="csv">1,0</data></layer>
  <group name="Above"><layer name="Trees" width="2" height="1"><data encoding="csv">0,2</data></layer></group>
</map>"##;

/// Loads a scene file, which must give exactly these warnings.
#[track_caller]
fn load(folder: &Folder, text: &str, warnings: &[&str]) -> SceneFile {
    let loader = Loader::new();
    let Asset::Scene(file) = loader.open(folder.write("scene.json", text), None, None).unwrap() else {
        panic!("it was not taken for a scene file");
    };
    assert_warned(&loader, warnings);
    *file
}

#[track_caller]
fn picture(rig: &mut Rig, folder: &Folder, text: &str, warnings: &[&str]) -> RgbaImage {
    rig.picture(&mut load(folder, text, warnings).scene)
}

#[test]
fn a_tween_ends_where_the_still_key_of_its_name_puts_a_sprite() {
    let (mut rig, folder) = (Rig::new([64, 48]), Folder::new());
    let mut draw = |sprite: &str| {
        let text = format!(
            r#"{{"time": 1, "atlases": {{"a": {{"path": "art/héro.png"}}}}, "groups": [{{"sprites": [{{{sprite}}}]}}]}}"#
        );
        picture(&mut rig, &folder, &text, &[])
    };
    let line = r#""shape": {"line": {"to": [40, 30], "width": 2}}"#;
    for look in [
        r#""shape": {"rect": [20, 10]}"#,
        r#""shape": {"disc": 5}"#,
        line,
        r#""text": {"string": "Hi", "size": 13.3}"#,
        r#""image": "a", "nine_slice": [12, 6]"#,
        r#""image": "a", "tile": {"size": [12, 6]}"#,
    ] {
        let sprite = format!(r#"{look}, "position": [32, 16]"#);
        let untouched = draw(&sprite);
        for (key, value) in [("scale", "[2, 1.5]"), ("rotation", "0.5")] {
            let still = draw(&format!(r#"{sprite}, "{key}": {value}"#));
            assert_ne!(still, untouched, "{look}");
            assert_same(
                &draw(&format!(r#"{sprite}, "animate": {{"{key}": {{"to": {value}, "seconds": 1}}}}"#)),
                &still,
            );
        }
    }
    // A line's position is its start, and its other end goes along.
    let moved =
        draw(&format!(r#"{line}, "position": [32, 16], "animate": {{"position": {{"to": [12, 6], "seconds": 1}}}}"#));
    assert_same(&moved, &draw(r#""shape": {"line": {"to": [20, 20], "width": 2}}, "position": [12, 6]"#));

    let halfway =
        draw(r#""shape": {"rect": [20, 10]}, "position": [32, 16], "animate": {"scale": {"to": 3, "seconds": 2}}"#);
    let inside = |x, y| (12..52).contains(&x) && (6..26).contains(&y);
    assert_pixels(&halfway, |x, y| if inside(x, y) { Color::WHITE } else { Color::TRANSPARENT });
}

#[test]
fn a_shape_keeps_its_size_as_a_particle_as_a_part_and_under_a_flipbook() {
    let (mut rig, folder) = (Rig::new([16, 8]), Folder::new());
    painted(5, 4, |_, _| Color::WHITE).save(folder.path("frame.png")).unwrap();
    let shape = r#""shape": {"rect": [4, 2]}, "position": [8, 4]"#;
    let bones = r#""bones": [{"keys": [{"position": [8, 4], "scale": 2}]}]"#;
    for content in [
        format!(r#""groups": [{{"sprites": [{{{shape}, "scale": 2, "animate": {{"play": "f"}}}}]}}]"#),
        format!(r#""groups": [{{"emitters": [{{"sprite": {{{shape}}}, "burst": 1, "scale": 4, "sizes": 0.5}}]}}]"#),
        format!(r#""groups": [{{"emitters": [{{"sprite": {{{shape}}}, "burst": 1, "scale": 2, "flipbook": "f"}}]}}]"#),
        format!(
            r#""groups": [{{"name": "g"}}], "nodes": {{"n": {{"animate": {{"play": "r"}}, "figure": "g"}}}},
            "rigs": {{"r": {{"seconds": 1, {bones}, "parts": [{{"bone": 0, "sprite": {{"shape": {{"rect": [4, 2]}}}}}}]}}}}"#
        ),
    ] {
        let text = format!(
            r#"{{"atlases": {{"a": {{"path": "frame.png"}}}}, "flipbooks": {{"f": {{"frames": ["a"], "fps": 1}}}}, {content}}}"#
        );
        let inside = |x, y| (4..12).contains(&x) && (2..6).contains(&y);
        let shown = picture(&mut rig, &folder, &text, &[]);
        assert_pixels(&shown, |x, y| if inside(x, y) { Color::WHITE } else { Color::TRANSPARENT });
    }
}

#[test]
fn an_atlas_keeps_its_own_filter_unless_the_scene_file_names_one() {
    let (mut rig, folder) = (Rig::new([8, 1]), Folder::new());
    let frame = r#"{"frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "duration": 100}"#;
    let meta = r#"{"app": "https://www.aseprite.org/", "image": "art/héro.png"}"#;
    folder.write("sheet.json", format!(r#"{{"frames": {{"all": {frame}}}, "meta": {meta}}}"#));
    let mut draw = |atlas: &str, image: &str| {
        let sprite = format!(r#"{{"image": "{image}", "position": [4, 0.5], "scale": [4, 1]}}"#);
        let text = format!(r#"{{"atlases": {{"a": {{{atlas}}}}}, "groups": [{{"sprites": [{sprite}]}}]}}"#);
        picture(&mut rig, &folder, &text, &[])
    };
    let sharp = draw(r#""path": "sheet.json""#, "a/all");
    assert_pixels(&sharp, |x, _| if x < 4 { RED } else { GREEN });
    let smooth = draw(r#""path": "sheet.json", "filter": "linear""#, "a/all");
    assert_ne!(smooth, sharp);
    assert_same(&draw(r#""path": "art/héro.png""#, "a"), &smooth);
}

#[test]
fn a_map_lends_its_background_and_passes_can_name_it_and_its_layers() {
    let (mut rig, folder) = (Rig::new([3, 1]), Folder::new());
    folder.write("map.tmx", MAP);
    let named = r#"{"path": "map.tmx", "name": "town"}"#;
    let dot = r#"{"name": "town", "sprites": [{"shape": {"rect": 1}, "position": [2.5, 0.5]}]}"#;
    let shadowed = format!(r#""groups": [{dot}], "passes": [{{"only": ["town"]}}]"#);
    for (map, rest, colors, warnings) in [
        (r#"{"path": "map.tmx"}"#, "", [RED, GREEN, BLUE], &[][..]),
        (named, r##""background": "#00000000""##, [RED, GREEN, Color::TRANSPARENT], &[]),
        (named, r#""passes": [{"only": ["town"]}]"#, [RED, GREEN, BLUE], &[]),
        (named, r#""passes": [{"except": ["town/Trees"]}]"#, [RED, BLUE, BLUE], &[]),
        (named, r#""passes": [{"only": "town/Above"}]"#, [BLUE, GREEN, BLUE], &[r#"its layers ["Ground"]"#]),
        (named, r#""passes": [{"except": ["town"]}]"#, [BLUE; 3], &["line 2: maps[0]: no pass draws it"]),
        (named, &shadowed, [BLUE, BLUE, Color::WHITE], &["line 2: maps[0]: no pass draws it"]),
        (r#"{"path": "map.tmx"}"#, &shadowed, [BLUE, BLUE, Color::WHITE], &["give it a `name`"]),
    ] {
        let shown = picture(&mut rig, &folder, &format!("{{\n\"maps\": [{map}],\n{rest}}}"), warnings);
        assert_pixels(&shown, |x, _| colors[x as usize]);
    }
    let unknown = folder.scene(format!(r#"{{"maps": [{named}], "passes": [{{"only": ["town/Roofs"]}}]}}"#));
    assert_refused(unknown, &["passes[0]", "names no group or map", "town/Ground"]);
}

#[test]
fn a_repeated_name_means_all_the_groups_that_have_it() {
    let (mut rig, folder) = (Rig::new([4, 1]), Folder::new());
    let text = r##"{
      "rigs": {"r": {"seconds": 1, "bones": [{"keys": [{}]}], "parts": [{"bone": 0, "sprite": {"shape": {"rect": 1}}}]}},
      "nodes": {"n": {"position": [1.5, 0.5], "animate": {"play": "r"}, "figure": "both"}},
      "groups": [
        {"name": "both", "tint": "#ff0000", "sprites": [{"shape": {"rect": 1}, "position": [0.5, 0.5]}]},
        {"name": "both", "tint": "#00ff00", "position": [2, 0], "sprites": [{"shape": {"rect": 1}, "position": [0.5, 0.5]}]}
      ],
      "passes": [{"only": ["both"]}]
    }"##;
    let mut file = load(&folder, text, &[]);
    assert_pixels(&rig.picture(&mut file.scene), |x, _| if x < 2 { RED } else { GREEN });
    let groups = file.scene.groups();
    assert_eq!((file.groups_named("both").unwrap(), file.groups["both"]), (&groups[..], groups[1]));
    assert!(groups.iter().all(|&group| file.group_name(group) == Some("both")));

    let lost = ["line 5: groups[0]: no pass draws it", "line 6: groups[1]: no pass draws it"];
    assert_pixels(&picture(&mut rig, &folder, &text.replace("only", "except"), &lost), |_, _| Color::TRANSPARENT);
}

#[test]
fn the_last_of_repeated_keys_counts_and_both_lines_are_named() {
    let text = r##"{ /* A comment
      of two lines. */
      "atlases": {"a": {"path": "missing.png"},
        "a": {"path": "art/héro.png"}},
      "groups": [{"name": "gone"}],
      "groups": [{"sprites": [{"tint": "no colour", "image": "a", "position": [1, 0.5],
        "tint": "#ffffff"}]}]
    }"##;
    let warnings = [
        "line 4: atlases.a: the key is repeated, so its earlier value in line 3 is ignored",
        "line 6: groups: the key is repeated, so its earlier value in line 5",
        "line 7: groups[0].sprites[0].tint: the key is repeated, so its earlier value in line 6",
    ];
    let shown = picture(&mut Rig::new([2, 1]), &Folder::new(), text, &warnings);
    assert_pixels(&shown, |x, _| [RED, GREEN][x as usize]);
}

#[test]
fn what_will_not_show_is_named_with_its_line_and_the_file_still_opens() {
    let folder = Folder::new();
    let group = |keys: &str| format!("\"groups\": [{{}}, {{\"layer\": 1,\n{keys}}}]");
    let sprite = |keys: &str| group(&format!(r#""sprites": [{{"shape": {{"disc": 1}}, {keys}}}]"#));
    let emitter =
        |keys: &str| group(&format!(r#""emitters": [{{"sprite": {{"shape": {{"disc": 1}}}}, "rate": 1, {keys}}}]"#));
    let part = r#"{"bone": 0, "sprite": {"shape": {"disc": 1}}}"#;
    for (content, warning) in [
        (group(r#""clip": [40, 0, 20, 9]"#), "groups[1].clip: [40.0, 0.0, 20.0, 9.0] shows nothing, because its right"),
        (group(r#""clip": [0, 9, 20, 0]"#), "groups[1].clip: [0.0, 9.0, 20.0, 0.0] shows nothing, because its bottom"),
        (sprite(r#""crop": [0.5, 0, 0.5, 1]"#), "groups[1].sprites[0].crop: "),
        (sprite(r#""nine_slice": [-4, 4]"#), "groups[1].sprites[0].nine_slice: a size of [-4, 4] shows nothing"),
        (sprite(r#""tile": {"size": [4, 0]}"#), "groups[1].sprites[0].tile: "),
        (sprite(r#""animate": {"speed": 2}"#), "groups[1].sprites[0].animate.speed: it is ignored"),
        (
            sprite(r#""animate": {"scale": {"to": 2, "seconds": 1, "yoyo": true}}"#),
            "groups[1].sprites[0].animate.scale.yoyo",
        ),
        (
            sprite(r#""animate": {"rotation": {"to": 2, "seconds": 1, "repeat": 2, "forever": true}}"#),
            "groups[1].sprites[0].animate.rotation.repeat",
        ),
        (emitter(r#""direction": [6, 1]"#), "groups[1].emitters[0].direction: the range [6, 1] runs backwards"),
        (emitter(r#""spawn": {"ring": [5, 2]}"#), "groups[1].emitters[0].spawn: the range [5, 2]"),
        (
            format!("\"rigs\": {{\"r\": {{\"seconds\": 1, \"bones\": [{{\"keys\": [{{}}]}}],\n\"parts\": [{part}]}}}}"),
            "rigs.r.parts",
        ),
        (
            "\"passes\": [\n{\"viewport\": {\"anchored\": {\"anchor\": [1, 0], \"rect\": [0, 0, -160, 90]}}}]".into(),
            "passes[0]: its viewport and scissor leave no pixel",
        ),
        ("\"passes\": [\n{\"raster\": \"tiled\"}, {}]".into(), "passes[0]: passes[1] clears all that it draws"),
    ] {
        load(&folder, &format!("{{\n{content}}}"), &[&format!("scene.json: line 3: {warning}")]);
    }
    let minimap = r#"{"viewport": {"pixels": [0, 0, 8, 8]}}"#;
    load(&folder, &format!(r#"{{"passes": [{{}}, {minimap}, {{"clear": "keep"}}]}}"#), &[]);
    let hidden = sprite(r#""depth": 1"#).replace(r#""layer": 1"#, r#""visible": false"#);
    load(&folder, &format!(r#"{{{hidden}, "passes": [{{"only": []}}]}}"#), &[]);
}

#[test]
fn short_forms_comments_and_trailing_commas_mean_what_the_strict_file_does() {
    let strict = r##"{
      "time": 0.5, "atlases": {"a": {"path": "art/héro.png", "grid": {"cell": [1, 1]}}},
      "passes": [{"scissor": {"pixels": [0, 0, 60, 48]}}],
      "nodes": {"n": {"scale": [2, 2], "position": [20, 8]}},
      "groups": [{"scale": [2, 2], "parallax": [1, 1], "layer": 1,
        "sprites": [{"image": "a/0", "user": 60, "scale": [3, 3], "pivot": [0, 0]}, {"shape": {"rect": [4, 4]}, "parent": {"node": "n"}}],
        "emitters": [{"sprite": {"image": "a/1", "position": [9, 9]}, "burst": 9, "life": [2, 2], "speed": [9, 9], "colors": ["#808080"]}]}]
    }"##;
    let mut short = strict.replace(r##"["#808080"]"##, r##""#808080""##).replace(r#""burst": 9"#, r#""burst": 9.0"#);
    short = short.replace(" 60,", " 60.0,");
    for number in [0, 1, 2, 3, 4] {
        short = short.replace(&format!("[{number}, {number}]"), &number.to_string());
    }
    let short = format!("// A level\n{}", short.replace("}]", ", /* \" */ },]").replace('\n', " // [\r\n"));
    let (mut rig, folder) = (Rig::new([64, 48]), Folder::new());
    let wanted = picture(&mut rig, &folder, strict, &[]);
    assert!(wanted.pixels().filter(|pixel| pixel[3] > 0).count() > 300);
    assert_same(&picture(&mut rig, &folder, &short, &[]), &wanted);
}

#[test]
fn a_wrong_value_is_refused_with_its_key_its_line_and_what_was_expected() {
    let folder = Folder::new();
    for (keys, parts) in [
        (r#""position": 25"#, &["groups[1].position: ", "expected an array of length 2"][..]),
        (r#""scale": [1, 2, 3]"#, &["groups[1].scale[2]: the list has too many values"]),
        (r#""scale": [2]"#, &["groups[1].scale: ", "length 2"]),
        (r#""scale": true"#, &["groups[1].scale: ", "expected a list, or one of its values"]),
        (r#""layer": 1.5"#, &["groups[1].layer: 1.5 is not a whole number"]),
        (r#""rotation": 3.14/2"#, &["groups[1].rotation: expected `,` or `}`", "column 17"]),
        (r#""tint": #ff0000"#, &["groups[1].tint: expected value"]),
        (r#""sprites": [{"position": [1, 2]}]"#, &["groups[1].sprites", "missing field `image`"]),
    ] {
        let text = format!("{{/*\n*/ \"groups\": [{{}}, {{\n{keys},\n\"name\": \"a\"}}]}}");
        assert_refused(folder.scene(text), &[parts, &["at line 3"]].concat());
    }
}

#[test]
fn equal_meshes_are_shared_edits_leave_none_behind_and_mistakes_have_their_place() {
    let folder = Folder::new();
    let keys = r#""vertices": [[0, 0], [8, 0], [0, 4]], "triangles": [[0, 1, 2]]"#;
    let text = |last: &str| {
        format!("{{\"groups\": [{{\"sprites\": [{{\"mesh\": {{{keys}}}}}, {{\"mesh\": {{{keys}}}}},\n{{{last}}}]}}]}}")
    };
    let own = format!(
        r##""mesh": {{{keys}, "uvs": [[0, 1], [1, 1], [0, 0]], "colors": ["#ff0000", "#00ff00", "#0000ff"]}}"##
    );
    let mut file = load(&folder, &text(&own), &[]);
    let meshes =
        |file: &SceneFile| Vec::from_iter(file.scene.sprites(file.entries[0].0).unwrap().filter_map(|it| it.mesh));
    let [shared, second, third] = meshes(&file)[..] else { panic!() };
    assert!(shared == second && shared != third);
    assert_eq!(file.scene.mesh(shared).unwrap().vertices[1], Vertex::new([8.0, 0.0], [1.0, 0.0]));
    assert_eq!(file.scene.mesh(third).unwrap().vertices[1], Vertex::new([8.0, 0.0], [1.0, 1.0]).color(GREEN));

    let moved = serde_json::json!({"vertices": [[0, 0], [9, 0], [0, 4]], "triangles": [[0, 1, 2]]});
    for (index, is_shared_left) in [(0, true), (1, false)] {
        file.document.set(&Part::Sprite([0, index]), "mesh", &moved).unwrap();
        assert!(file.refresh(&Part::Sprite([0, index])).unwrap());
        assert_eq!(file.scene.mesh(meshes(&file)[index]).unwrap().vertices[1].position.x, 9.0);
        assert_eq!(file.scene.mesh(shared).is_ok(), is_shared_left);
    }

    load(&folder, &text(&own.replace("[[0, 1, 2]]", "[]")), &["groups[0].sprites[2].mesh.triangles: a mesh without"]);
    for (from, to, cause) in [
        ("[0, 1, 2]", "[0, 1, 3]", "groups[0].sprites[2]: mesh: triangle 0 names vertex 3, and the mesh has 3"),
        ("[0, 1, 2]", "[0, 1, -1]", "groups[0].sprites[2].mesh.triangles[0]: -1 is out of range"),
        (", [0, 0]]", "]", "groups[0].sprites[2]: mesh: `uvs` has 2 entries, and `vertices` has 3"),
        (r##", "#0000ff""##, "", "`colors` has 2 entries"),
        ("\"mesh\"", "\"shape\": {\"disc\": 2}, \"mesh\"", "a sprite with a `mesh` cannot have `shape`"),
    ] {
        assert_refused(folder.scene(text(&own.replace(from, to))), &[cause]);
    }
}

#[test]
fn a_glsl_error_in_a_file_with_only_materials_is_reported_as_one() {
    let folder = Folder::new();
    folder.write("bad.glsl", "vec4 material(Fragment f) {\n return nope;\n}");
    let path = folder.write("scene.json", r#"{"materials": {"m": {"custom": {"path": "bad.glsl"}}}}"#);
    assert_refused(Loader::new().open(path, None, None), &["scene.json: materials.m: ", "bad.glsl:2: ", "nope"]);
}

#[test]
fn a_colour_profile_is_converted_unless_a_material_reads_the_atlas_or_the_file_opts_out() {
    let (folder, red, stored) = (Folder::new(), [255, 0, 0, 255], [234, 51, 35, 255]);
    let mut encoder = image::codecs::png::PngEncoder::new(std::fs::File::create(folder.path("p3.png")).unwrap());
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    encoder.write_image(&stored, 1, 1, image::ExtendedColorType::Rgba8).unwrap();
    folder.write("own.glsl", "vec4 material(Fragment f) { return f.color; }");
    let text = r#"{
      "atlases": {
        "n": {"path": "p3.png"}, "normals": {"path": "p3.png"}, "noise": {"path": "p3.png"},
        "raw": {"path": "p3.png", "color_profile": false}, "ramp": {"path": "p3.png", "color_profile": true}
      },
      "materials": {
        "lit": {"lit": {"ambient": 1, "lights": [], "normals": {"matching": "normals"}}},
        "own": {"custom": {"path": "own.glsl", "maps": [{"image": "noise"}, {"image": "ramp"}]}}
      }
    }"#;
    let file = load(&folder, text, &[]);
    for (name, wanted) in [("n", red), ("normals", stored), ("noise", stored), ("raw", stored), ("ramp", red)] {
        assert_eq!(file.scene.image_texels(file.image(name).unwrap()).unwrap()[(0, 0)].0, wanted, "{name}");
    }
}

#[test]
fn a_group_names_its_mask_and_mistakes_in_that_have_their_place() {
    let (mut rig, folder) = (Rig::new([4, 1]), Folder::new());
    let file = |keys: &str, mask_keys: &str| {
        format!(
            r##"{{"size": [4, 1], "background": "#0000ff", "passes": [{{"only": "sparks"}}],
            "atlases": {{"a": {{"path": "art/héro.png", "filter": "nearest"}}}}, "groups": [
            {{"name": "sparks", {keys}, "sprites": [{{"image": "a", "pivot": [0, 0], "scale": [2, 1]}}]}},
            {{"name": "spell", {mask_keys} "sprites": [{{"image": "a", "position": [2, 0.5]}}]}},
            {{"name": "twin"}}, {{"name": "twin"}}]}}"##
        )
    };
    let inside = picture(&mut rig, &folder, &file(r#""mask": "spell", "opacity": 1"#, ""), &[]);
    assert_pixels(&inside, |x, _| [BLUE, RED, GREEN, BLUE][x as usize]);
    let outside =
        picture(&mut rig, &folder, &file(r#""mask": "spell", "mask_inverted": true, "opacity": 0.2"#, ""), &[]);
    assert_pixels(&outside, |x, _| [Color::rgb(51, 0, 204), BLUE, BLUE, Color::rgb(0, 51, 204)][x as usize]);

    load(&folder, &file(r#""mask": "spell""#, r#""visible": false,"#), &["its mask is not visible"]);
    load(&folder, &file(r#""mask_inverted": true"#, r#""visible": false,"#), &["does nothing without a `mask`"]);
    load(&folder, &file(r#""data": 1"#, r#""visible": false,"#), &["groups[0].data: it is ignored"]);
    let thin = r#"{"groups": [{"sprites": [{"shape": {"ring": {"radius": 4, "width": 0}}}]}]}"#;
    load(&folder, thin, &["a width of 0 shows nothing"]);
    for (keys, mask_keys, cause) in [
        (r#""mask": "spel""#, "", "groups[0].mask"),
        (r#""mask": "twin""#, "", "a mask is one group, and \"twin\" names 2"),
        (r#""mask": "spell""#, r#""mask": "sparks","#, "groups[0].mask: the masks form a cycle"),
        (r#""opacity": 50"#, "", "groups[0]: the opacity 50 is not from 0 to 1"),
    ] {
        assert_refused(Loader::new().open(folder.write("scene.json", file(keys, mask_keys)), None, None), &[cause]);
    }
}

#[test]
fn effects_targets_and_passes_mean_what_they_do_in_a_program() {
    let (mut rig, folder) = (Rig::new([2, 1]), Folder::new());
    let utf16 = "\u{feff}TITLE \"né\"\r\nLUT_1D_SIZE 2\r\n1 1 1\r\n0 0 0\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("invert.cube", Vec::from_iter(utf16));
    let text = r##"{"size": [2, 1], "materials": {"hit": "flash"},
        "atlases": {"fog": {"target": {"from": "art/héro.png"}}, "small": {"target": {"scale": 0.5, "format": "half"}}},
        "effects": [{"bloom": {"threshold": 1}}, {"blur": {"radius": 0}}, {"grade": {"lut": "invert.cube"}}, {"material": ["hit", "hit"]}],
        "groups": [{"sprites": [{"image": "fog", "position": [1, 0.5]}]}],
        "passes": [{"target": "small", "trail": 2}, {},
            {"name": "right", "scissor": {"pixels": [1, 0, 1, 1]}, "effects": [{"material": {"name": "hit", "data": "#0000ff"}}]}]}"##;
    let mut file = load(&folder, text, &[]);
    assert_pixels(&rig.picture(&mut file.scene), |x, _| [Color::rgb(0, 255, 255), BLUE][x as usize]);
    assert_eq!(file.scene.pass_index(file.passes["right"]).unwrap(), 2);

    folder.write("short.cube", "LUT_3D_SIZE 2\n0 0\n");
    for (effect, words) in [
        (r#"{"grade": {"lut": "short.cube"}}"#, ["effects[0]", "short.cube: line 2"]),
        (r#"{"material": "hit"}"#, ["effects[0]", "names no material"]),
        (r#"{"blur": {"radius": -1}}"#, ["effects[0]", "from 0 to 4096"]),
        (r#"{"bloom": {"treshold": 1}}"#, ["effects[0]", "treshold"]),
        (r#"{"bloom": {}, "blur": {"radius": 1}}"#, ["effects[0]", "its own braces"]),
        (r#""bloom""#, ["effects[0]", "expected an effect, such as"]),
    ] {
        assert_refused(folder.scene(format!(r#"{{"effects": [{effect}]}}"#)), &words);
    }
}
