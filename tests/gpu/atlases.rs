//! Atlas files of every format.

use crate::damage::{assert_survives_changed_values, assert_survives_damage, assert_warned, savings};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{assert_same, painted};
use image::imageops;
use std::time::Duration;
use throng::formats::{Loader, Packer, Progress, load_atlas};
use throng::{Atlas, Color, Direction, RgbaImage, Scene, Vec2};

/// 10x8, of which only 5x3 at (2, 1) is not clear.
pub fn whole() -> RgbaImage {
    let inside = |x, y| (2..7).contains(&x) && (1..4).contains(&y);
    painted(10, 8, |x, y| {
        if inside(x, y) {
            Color::rgba(x as u8 * 30, y as u8 * 60, 90, if x == 6 { 128 } else { 255 })
        } else {
            Color::TRANSPARENT
        }
    })
}

/// On magenta, that part upright at (1, 1), and turned clockwise once at (7, 1), twice at (11, 1) and three times at (17, 1).
pub fn page() -> RgbaImage {
    let (mut page, mut part) =
        (painted(22, 7, |_, _| Color::rgb(255, 0, 255)), imageops::crop_imm(&whole(), 2, 1, 5, 3).to_image());
    for x in [1, 7, 11, 17] {
        imageops::replace(&mut page, &part, x, 1);
        part = imageops::rotate90(&part);
    }
    page
}

const TRIM: &str =
    r#""trimmed": true, "spriteSourceSize": {"x": 2, "y": 1, "w": 5, "h": 3}, "sourceSize": {"w": 10, "h": 8}"#;
const UPRIGHT: &str = r#""frame": {"x": 1, "y": 1, "w": 5, "h": 3}"#;
const TURNED: &str = r#""frame": {"x": 7, "y": 1, "w": 5, "h": 3}, "rotated": true"#;

/// Each has `whole` as `a_0` and as `a_1`.
fn descriptors() -> [String; 8] {
    let list =
        format!("[\n{{\"filename\": \"a_0\", {UPRIGHT}, {TRIM}}},\n{{\"filename\": \"a_1\", {TURNED}, {TRIM}}}]");
    let padded = r#""frame": {"x": 0, "y": 0, "w": 7, "h": 5}, "duration": 50"#;
    [
        format!("{{\"frames\": {{\n\"a_0\": {{{UPRIGHT}, {TRIM}}},\n\"a_1\": {{{TURNED}, {TRIM}}}}},\n\"meta\": {{\"image\": \"art\\\\pägé.PNG\"}}}}"),
        format!("{{\"frames\": {list}, \"meta\": {{\"image\": \"art/pägé.PNG\", \"scale\": \"1\"}}}}"),
        format!("{{\"textures\": [{{\"image\": \"art/pägé.PNG\", \"frames\": {list}}}]}}"),
        format!("{{\"frames\": {{\"a_0\": {{{padded}, {TRIM}}}, \"a_1\": {{{padded}, {TRIM}}}}}, \"meta\": {{\"image\": \"art/pägé.PNG\"}}}}"),
        r#"<TextureAtlas imagePath="art\pägé.PNG">
<SubTexture name="a_0" x="1" y="1" width="5" height="3" frameX="-2" frameY="-1" frameWidth="10" frameHeight="8"/>
<SubTexture name="a_1" x="7" y="1" width="3" height="5" frameX="-2" frameY="-1" frameWidth="10" frameHeight="8" rotated="true"/>
</TextureAtlas>"#.into(),
        "\nart\\pägé.PNG\nsize: 22,7\nfilter: Linear,Linear\na\n  rotate: false\n  xy: 1, 1\n  size: 5, 3\n  orig: 10, 8\n  offset: 2, 4\n  index: 0\n\
         a\n  rotate: true\n  xy: 17, 1\n  size: 5, 3\n  orig: 10, 8\n  offset: 2, 4\n  index: 1\n".into(),
        "art/pägé.PNG\nsize:22,7\na_0\nbounds:11,1,5,3\noffsets:2,4,10,8\nrotate:180\n\nart/pägé.PNG\nsize:22,7\na_1\nbounds:7,1,5,3\noffsets:2,4,10,8\nrotate:270\n".into(),
        "art/premultiplied.png\npma:true\na_0\nbounds:0,0,10,8\na_1\nbounds:2,1,5,3\noffsets:2,4,10,8".into(),
    ]
}

pub fn folder() -> Folder {
    let folder = Folder::new();
    page().save_with_format(folder.path("art/pägé.PNG"), image::ImageFormat::Png).unwrap();
    texels(Atlas::from_picture(whole()).unwrap(), "").save(folder.path("art/premultiplied.png")).unwrap();
    folder
}

pub fn texels(atlas: Atlas, name: &str) -> RgbaImage {
    let mut scene = Scene::new();
    let atlas = scene.add_atlas(atlas).unwrap();
    scene.image_texels(scene.image(atlas, name).unwrap()).unwrap()
}

#[test]
fn every_format_gives_the_same_images_however_it_was_saved_or_named() {
    let (folder, wanted) = (folder(), texels(Atlas::from_picture(whole()).unwrap(), ""));
    for bytes in descriptors().iter().flat_map(|text| savings(text)) {
        let loader = Loader::new();
        let atlas = loader.atlas(folder.write("SHEET.TXT", bytes)).unwrap();
        assert!(atlas.names().eq(["a_0", "a_1"]) && loader.take_warnings().is_empty());
        ["a_0", "a_1"].into_iter().for_each(|name| assert_same(&texels(atlas.clone(), name), &wanted));
    }
}

/// Two wedges share nearly all of one rectangle of the page. The second is trimmed and stored turned.
#[test]
fn an_image_that_is_packed_as_a_polygon_holds_nothing_of_its_neighbour() {
    let shaded = |keep: bool, x: u32, y: u32, blue| {
        if keep { Color::rgb(x as u8 * 20, y as u8 * 20, blue) } else { Color::TRANSPARENT }
    };
    let upper = painted(12, 8, |x, y| shaded(2 * x + 3 * y < 22, x, y, 0));
    let lower = painted(11, 14, |x, y| shaded(x < 10 && y >= 1 && 2 * y + 5 <= 3 * x, x, y, 255));
    let mut page = painted(14, 10, |_, _| Color::TRANSPARENT);
    imageops::replace(&mut page, &upper, 0, 0);
    imageops::overlay(&mut page, &imageops::rotate90(&*imageops::crop_imm(&lower, 2, 1, 8, 12)), 1, 1);
    let text = r#"{"meta": {"image": "page.png"}, "frames": {
        "upper": {"frame": {"x": 0, "y": 0, "w": 12, "h": 8}, "vertices": [[0, 0], [12, 0], [0, 8], [6, 4]],
            "verticesUV": [[0, 0], [12, 0], [0, 8], [6, 4]], "triangles": [[0, 1, 3], [0, 2, 3]]},
        "lower": {"frame": {"x": 1, "y": 1, "w": 8, "h": 12}, "rotated": true, "trimmed": true,
            "spriteSourceSize": {"x": 2, "y": 1, "w": 8, "h": 12}, "sourceSize": {"w": 11, "h": 14},
            "vertices": [[2, 1], [10, 1], [10, 13]], "verticesUV": [[13, 1], [13, 9], [1, 9]], "triangles": [[0, 1, 2]]}}}"#;
    let (folder, loader) = (Folder::new(), Loader::new());
    page.save(folder.path("page.png")).unwrap();
    let atlas = loader.atlas(folder.write("sheet", text)).unwrap();
    assert!(loader.take_warnings().is_empty());
    for (name, wanted) in [("upper", upper), ("lower", lower)] {
        assert_same(&texels(atlas.clone(), name), &wanted);
        assert_same(&texels(atlas.clone().mipmaps(), name), &wanted);
    }
    assert_survives_damage(&folder.path("sheet"));
    assert_survives_changed_values(&folder.path("sheet"));

    painted(1, 16_000, |_, _| Color::WHITE).save(folder.path("tall.png")).unwrap();
    let vast = throng::formats::serde_json::json!({"meta": {"image": "tall.png"}, "frames": {"a": {
        "frame": {"x": 0, "y": 0, "w": 1, "h": 16_000},
        "verticesUV": [[0, 0], [1, 0], [0, 16_000]], "triangles": vec![[0, 1, 2]; 20_000]}}});
    assert_refused(loader.atlas(folder.write("vast", vast.to_string())), &["vast", "triangles of its polygons"]);
}

#[test]
fn pivots_slices_scales_and_animations_are_read() {
    let folder = folder();
    let load = |text: &str| load_atlas(folder.write("sheet", text)).unwrap();
    let first = |atlas: &Atlas| atlas.images().next().map(|image| (image.pivot, image.slices, image.scale)).unwrap();
    let meta = r#""meta": {"image": "art/pägé.PNG", "scale": "2"}"#;
    for extras in [
        r#""anchor": {"x": 0.2, "y": 1}, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}"#,
        r#""pivot": {"x": 0.2, "y": 1}, "scale9Borders": {"x": 1, "y": 2, "w": 6, "h": 2}"#,
    ] {
        let atlas = load(&format!(
            r#"{{"frames": {{"a": {{{UPRIGHT}, {TRIM}, {extras}}}}}, "animations": {{"go": ["a", "a"]}}, {meta}}}"#
        ));
        assert_eq!(first(&atlas), (Vec2::new(0.2, 1.0), Some([1, 2, 3, 4]), 2.0));
        assert_eq!(atlas.animations()[0].frames, [(0, 0.1); 2]);
    }
    let gdx = load("art/pägé.PNG\nscale:0.5\nw\nbounds:0,0,10,7\nsplit:1,3,2,4\nindex:7\nw\nbounds:0,0,1,1\nindex:2");
    assert_eq!(first(&gdx), (Vec2::splat(0.5), Some([1, 2, 3, 4]), 0.5));
    assert!(gdx.names().eq(["w_7", "w_2"]) && gdx.animations()[0].frames == [(1, 0.1), (0, 0.1)]);
    let starling = load(
        r#"<TextureAtlas imagePath="art/pägé.PNG"><SubTexture name="a" x="0" y="0" width="8" height="4" pivotX="2" pivotY="4"/></TextureAtlas>"#,
    );
    assert_eq!(first(&starling).0, Vec2::new(0.25, 1.0));
}

#[test]
fn aseprites_tags_become_flipbooks_and_its_slices_images() {
    let folder = folder();
    let frames =
        [10, 20, 30].map(|ms| format!(r#"{{"filename": "f{ms}", {TURNED}, {TRIM}, "duration": {ms}}}"#)).join(",");
    let meta = r#""image": "art/pägé.PNG", "frameTags": [
        {"name": "back", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2"}, {"name": "back", "from": 1, "to": 2, "direction": "reverse"}],
        "slices": [{"name": "part", "keys": [{"frame": 1, "bounds": {"x": 4, "y": 0, "w": 5, "h": 3}, "center": {"x": 1, "y": 1, "w": 2, "h": 1}, "pivot": {"x": 5, "y": 0}}]}]"#;
    let atlas = load_atlas(folder.write("a.json", format!(r#"{{"frames": [{frames}], "meta": {{{meta}}}}}"#))).unwrap();
    let listed = Vec::from_iter(atlas.animations().iter().map(|one| (&*one.name, one.direction, one.plays)));
    assert_eq!(
        listed,
        [
            ("back", Direction::PingPong, Some(2)),
            ("back#2", Direction::Reverse, None),
            ("all", Direction::Forward, None)
        ]
    );
    let part = atlas.images().last().unwrap();
    assert_eq!((part.name, part.pivot, part.slices), ("part", Vec2::X, Some([1, 1, 2, 1])));
    assert_same(
        &texels(atlas.clone(), "part"),
        &imageops::crop_imm(&texels(atlas.clone(), "f20"), 4, 0, 5, 3).to_image(),
    );

    let mut scene = Scene::new();
    let atlas = scene.add_atlas(atlas).unwrap();
    let (flipbook, images) = (scene.animation(atlas, "back").unwrap(), scene.images(atlas).unwrap());
    assert!(flipbook.once && flipbook.frames == [2, 1, 0, 1, 2].map(|i| (images[i], (i * 10 + 10) as f32 / 1000.0)));
    assert_refused(scene.animation(atlas, "forth"), &["\"forth\" names no animation", "back#2"]);
}

#[test]
fn a_missing_page_is_stood_in_for_by_the_descriptors_own_with_a_warning() {
    let (folder, loader) = (folder(), Loader::new());
    let path = folder.write("art/pägé.json", descriptors()[1].replace("art/pägé.PNG", "C:\\\\old\\\\sheet.png"));
    assert_eq!(loader.atlas(&path).unwrap().names().len(), 2);
    let warnings = loader.take_warnings();
    assert!(
        warnings.len() == 1
            && warnings[0].contains("sheet.png\" is missing, so")
            && warnings[0].ends_with("pägé.PNG is used"),
        "{warnings:?}"
    );
    std::fs::rename(path, folder.path("other.json")).unwrap();
    assert_refused(loader.atlas(folder.path("other.json")), &["other.json: line 3: ", "sheet.png"]);
}

#[test]
fn damaged_atlases_give_the_file_the_place_and_the_cause() {
    let (folder, all) = (folder(), descriptors());
    for (index, from, to, wanted) in [
        (2, "]}]}", "]}", "EOF while parsing a list at line 3"),
        (4, "</TextureAtlas>", "", "line 4: the file ends too soon"),
        (4, "SubTexture", "sprite", "line 2: it is TexturePacker's generic XML"),
        (0, "\"w\": 10", "\"w\": \"ten\"", "line 2: `w` is \"ten\", not a number from 0"),
        (4, " width=", " w=", "line 2: `width` is missing"),
        (6, "bounds:", "bounds:9", "line 3: \"a_0\": 5x3 at 911, 1 leaves its 22x7 page"),
    ] {
        assert_refused(load_atlas(folder.write("bad", all[index].replace(from, to))), &["bad: ", wanted]);
    }
    all.iter().for_each(|text| assert_survives_damage(&folder.write("sheet", text)));
}

#[test]
fn a_wrong_record_costs_only_itself() {
    let (folder, loader, all) = (folder(), Loader::new(), descriptors());
    let wanted = texels(Atlas::from_picture(whole()).unwrap(), "");
    let (first, second, both) = (&["a_0"][..], &["a_1"][..], &["a_0", "a_1"][..]);
    for (index, from, to, left, warning) in [
        (
            0,
            "\"x\": 7",
            "\"x\": 70",
            first,
            "line 3: \"a_1\": 3x5 at 70, 1 leaves its 22x7 page; the image is left out",
        ),
        (0, "\"x\": 1,", "\"x\": \"one\",", second, "line 2: `x` is \"one\", not a number from 0"),
        (0, "\"a_1\":", "\"b\": null, \"a_1\":", both, "line 3: an entry of `frames` is not an object"),
        (0, "\"rotated\"", "\"pivot\": 3, \"rotated\"", both, "line 3: `pivot` is not an object; that is ignored"),
        (0, "\"rotated\"", "\"triangles\": [[0, 1, 2]], \"rotated\"", first, "line 3: `verticesUV` is missing"),
        (
            0,
            "\"rotated\"",
            "\"triangles\": [0, 1, 2], \"rotated\"",
            first,
            "line 3: `triangles` is not a list of three indices",
        ),
        (
            0,
            "\"rotated\"",
            "\"verticesUV\": [[7, 1], [9, 1]], \"triangles\": [[0, 1, 2]], \"rotated\"",
            first,
            "line 3: `triangles` names vertex 2, and `verticesUV` has 2",
        ),
        (0, "\"meta\":", "\"animations\": {\"go\": 3}, \"meta\":", both, "line 4: \"go\" is not a list"),
        (1, "\"scale\": \"1\"", "\"scale\": 0", both, "line 3, column 232: `scale` is \"0\", not a number above 0"),
        (1, "\"scale\"", "\"app\": \"\x01\", \"scale\"", both, "line 3, column 231: control characters"),
        (4, " width=\"3\"", "", first, "line 3: `width` is missing"),
        (4, "rotated=", "pivotX=\"NaN\" rotated=", both, "line 3: `pivotX` is \"NaN\""),
        (4, "rotated=", "note=\"\x1b\" rotated=", both, "line 3: control characters"),
        (5, "a\n  rotate: true", "  rotate: true", first, "line 13: this `xy` follows no region's name"),
        (5, "xy: 1, 1", "xy: 1", second, "line 7: `xy` is \"1\", not 2 numbers from 0"),
        (6, "rotate:180", "rotate:45", second, "line 6: `rotate` is \"45\""),
        (6, "rotate:180", "rotate:180\nsplit:1,1,0,9", both, "line 3: \"a_0\": the borders [1, 0, 1, 9] overlap"),
    ] {
        let atlas = loader.atlas(folder.write("bad", all[index].replace(from, to))).unwrap();
        assert_eq!(Vec::from_iter(atlas.names()), left);
        left.iter().for_each(|name| assert_same(&texels(atlas.clone(), name), &wanted));
        let mut animated = atlas.animations().iter().flat_map(|animation| &animation.frames);
        assert!(animated.all(|frame| frame.0 < left.len()));
        assert_warned(&loader, &[&format!("bad: {warning}")]);
    }
    let blank_line = loader.atlas(folder.write("bad", all[7].replace("a_1", "\na_1"))).unwrap();
    assert_same(&texels(blank_line, "a_1"), &wanted);
}

#[test]
fn tags_count_a_frame_that_is_left_out() {
    let (folder, loader) = (folder(), Loader::new());
    let good = |name| format!(r#""{name}": {{{UPRIGHT}, "duration": 9}}"#);
    let tags = r#"[{"name": "broken"}, {"name": "go", "from": 1, "to": 2}]"#;
    let frames = format!(r#"{{"a": {{}}, {}, {}, {}}}"#, good("b"), good("c"), good("d"));
    let text = format!(r#"{{"frames": {frames}, "meta": {{"image": "art/pägé.PNG", "frameTags": {tags}}}}}"#);
    let atlas = loader.atlas(folder.write("a.json", text)).unwrap();
    assert!(atlas.names().eq(["b", "c", "d"]));
    assert_eq!(atlas.animations()[0].frames, [(0, 0.009), (1, 0.009)]);
    assert_warned(&loader, &["`frame` is missing; the frame is left out", "`from` is missing; the tag is left out"]);
}

#[test]
fn an_image_that_reaches_past_its_page_keeps_the_rest_at_every_turn() {
    let (folder, loader) = (Folder::new(), Loader::new());
    let small = painted(4, 4, |x, y| Color::rgb(x as u8, y as u8, 9));
    let mut padded = RgbaImage::new(9, 9);
    imageops::replace(&mut padded, &small, 0, 0);
    small.save(folder.path("small.png")).unwrap();
    padded.save(folder.path("padded.png")).unwrap();
    for degrees in [0, 90, 180, 270] {
        let [got, wanted] = ["small", "padded"].map(|page| {
            let text = format!("{page}.png\nr\nbounds:1,2,5,4\nrotate:{degrees}");
            texels(loader.atlas(folder.write("a", text)).unwrap(), "r")
        });
        assert_same(&got, &wanted);
        assert_warned(&loader, &["line 2: \"r\" reaches past its 4x4 page"]);
    }
}

#[test]
fn comments_trailing_commas_and_declared_encodings_change_nothing() {
    let (folder, loader, all) = (folder(), Loader::new(), descriptors());
    let commented = all[0].replacen('{', "{ /* é\n} */ // \"\n", 1).replace("8}}", "8,},}");
    let latin1 = |text: String| Vec::from_iter(text.chars().map(|letter| letter as u8));
    let declared = |encoding| format!("<?xml version=\"1.0\" encoding='{encoding}'?>\n{}", all[4]);
    for bytes in [commented.clone().into(), latin1(declared("ISO-8859-1")), declared("utf-16").into()] {
        assert!(loader.atlas(folder.write("sheet", bytes)).unwrap().names().eq(["a_0", "a_1"]));
        assert_warned(&loader, &[]);
    }
    loader.atlas(folder.write("sheet", commented.replace("\"x\": 7", "\"x\": -7"))).unwrap();
    assert_warned(&loader, &["line 5: `x` is \"-7\""]);
    assert_refused(loader.atlas(folder.write("sheet", commented.replace("\"x\": 7", "\"x\" 7"))), &["at line 5"]);

    let stray = [all[4].as_bytes(), b"<!-- \xe9 -->"].concat();
    assert_eq!(loader.atlas(folder.write("sheet", stray)).unwrap().names().len(), 2);
    assert_warned(&loader, &["sheet: line 4 is not UTF-8 text"]);
}

#[test]
fn a_broken_picture_costs_a_folder_only_itself() {
    let (folder, loader) = (Folder::new(), Loader::new());
    folder.write("art/broken.png", b"\x89PNG\r\n\x1a\n\0");
    assert!(loader.atlas(folder.path("art")).unwrap().names().eq(["héro.png"]));
    assert_warned(&loader, &["broken.png: "]);
    std::fs::remove_file(folder.path("art/héro.png")).unwrap();
    assert_refused(loader.atlas(folder.path("art")), &["broken.png: "]);
}

#[test]
fn what_is_packed_loads_as_it_was_over_several_pages_and_in_the_background() {
    let (folder, loader, mut packer) = (Folder::new(), Loader::new(), Packer::default());
    let mut pictures =
        Vec::from_iter((1..12).map(|i| painted(i * 2, 24 - i, |x, y| Color::rgba(x as u8, y as u8, 9, 99 + i as u8))));
    pictures.extend([whole(), RgbaImage::new(3, 3)]);
    std::fs::create_dir(folder.path("in")).unwrap();
    pictures.iter().zip(10..).for_each(|(picture, i)| picture.save(folder.path(&format!("in/{i} \"é\".png"))).unwrap());
    packer.max_side = 40;
    let pages = packer
        .pack(&loader, &Packer::gather(&loader, &[folder.path("in")]).unwrap(), &folder.path("out.json"))
        .unwrap();
    assert!(pages.len() > 2 && loader.progress() == Progress { done: 13, total: 13 });
    for page in &pages {
        std::fs::write(&page.path, &page.json).unwrap();
        page.picture.save(page.path.with_extension("png")).unwrap();
    }
    let path = pages[1].path.clone();
    let mut loading = loader.spawn(|loader| loader.atlas(path));
    let atlas = loading.wait_for(Duration::MAX).unwrap().unwrap();
    assert!(loading.take().is_none() && loader.progress().done == 14 + pages.len() && atlas.names().len() == 13);
    for (picture, i) in pictures.into_iter().zip(10..) {
        assert_same(
            &texels(atlas.clone(), &format!("{i} \"é\".png")),
            &texels(Atlas::from_picture(picture).unwrap(), ""),
        );
    }
}

#[test]
fn a_sheets_tags_count_the_frames_of_their_own_sprite() {
    let (folder, loader) = (folder(), Loader::new());
    for (names, tag, [from, to], wanted, warning) in [
        ("a 0,a 2,a 3,a 4", "go", [2, 3], [1, 2], None),
        ("a 0,a 2,a 3,a 4", "go", [0, 2], [0, 1], Some("of which the sheet has only 2")),
        ("a 0,a 1,b 0,b 1", "b-go", [0, 1], [2, 3], None),
        ("a 0,a 1,b 0,b 1", "go", [0, 1], [0, 1], Some("which may be wrong")),
        ("a #up 0,a #go 0,a #go 1", "go", [5, 6], [1, 2], None),
        ("a 1,a 2,a 3", "go", [1, 2], [1, 2], Some("which may be wrong")),
    ] {
        let frame = |name| format!(r#""{name}.aseprite": {{{UPRIGHT}, "duration": 9}}"#);
        let frames = Vec::from_iter(names.split(',').map(frame)).join(",");
        let meta =
            format!(r#""image": "art/pägé.PNG", "frameTags": [{{"name": "{tag}", "from": {from}, "to": {to}}}]"#);
        let atlas =
            loader.atlas(folder.write("a.json", format!(r#"{{"frames": {{{frames}}}, "meta": {{{meta}}}}}"#))).unwrap();
        assert_eq!(atlas.animations()[0].frames, wanted.map(|image| (image, 0.009)), "{names}");
        assert_warned(&loader, warning.as_slice());
    }
}

#[test]
fn a_gdx_region_may_have_a_colon_in_its_name() {
    let (folder, wanted) = (folder(), texels(Atlas::from_picture(whole()).unwrap(), ""));
    for text in &descriptors()[5..] {
        let atlas =
            load_atlas(folder.write("sheet", text.replace("\na\n", "\nui:a\n").replace("\na_", "\nui:a_"))).unwrap();
        ["ui:a_0", "ui:a_1"].into_iter().for_each(|name| assert_same(&texels(atlas.clone(), name), &wanted));
    }
}

#[test]
fn a_folder_tells_of_the_frames_and_images_that_it_leaves_out() {
    let (folder, loader) = (Folder::new(), Loader::new());
    folder.write("art/a.ASE", crate::aseprite::file(32, 1, &[&[], &[]]));
    for (name, count) in [("art/b.gif", 2), ("art/c.gif", 1)] {
        let mut gif = image::codecs::gif::GifEncoder::new(std::fs::File::create(folder.path(name)).unwrap());
        gif.encode_frames(vec![image::Frame::new(whole()); count]).unwrap();
    }
    folder.write("art/d.tif", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("gone", folder.path("art/notes.txt")).unwrap();
    assert!(loader.atlas(folder.path("art")).unwrap().names().eq(["a.ASE", "b.gif", "c.gif", "héro.png"]));
    assert_warned(&loader, &["a.ASE: it is an animation", "b.gif: it is an animation", "\"d.tif\" is of a format"]);
}

#[test]
fn the_pictures_of_one_load_share_a_budget() {
    let (folder, loader) = (Folder::new(), Loader::new());
    // All 2 GiB of it, and with no data to take any memory.
    folder.write("big.ktx2", crate::textures::ktx2(37, [32_768, 16_384], 0, &[vec![0; 4]]));
    let pages =
        |names: [&str; 2]| folder.write("a", names.map(|name| format!("{name}\nr\nbounds:0,0,1,1\n\n")).concat());
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let load = |names| one_thread.install(|| loader.atlas(pages(names)));
    assert_refused(load(["big.ktx2", "art/héro.png"]), &["a: line 1: ", "level 0 should have"]);
    assert_refused(load(["art/héro.png", "big.ktx2"]), &["a: line 5: ", "too many decoded bytes"]);
    load(["art/héro.png"; 2]).unwrap();
    RgbaImage::new(512, 512).save(folder.path("p.png")).unwrap();
    let many = folder.write("a", "p.png\nr\nbounds:0,0,1,1\n\n".repeat(2049));
    assert_refused(loader.atlas(many), &["a: too many decoded bytes in its pages"]);
}

#[test]
fn a_ktx2_page_that_loses_its_levels_and_json_of_other_kinds_are_told() {
    let (folder, loader) = (Folder::new(), Loader::new());
    folder.write("p.ktx2", crate::textures::ktx2(37, [2, 2], 0, &[vec![9; 16], vec![9; 4]]));
    for (extra, wanted) in [("", None), ("rotate:90", Some("without the compression and mip levels"))] {
        loader.atlas(folder.write("a", format!("p.ktx2\nr\nbounds:0,0,2,1\n{extra}"))).unwrap();
        assert_warned(&loader, wanted.as_slice());
    }
    for (text, wanted) in [
        (r#"{"chars": [], "common": {}}"#, "a: it is a bitmap font as JSON"),
        (r#"{"skeleton": {}}"#, "a: line 1: the skeleton has no bones"),
        (r#"{"images": [], "frames": []}"#, "a: it is a CreateJS sheet"),
        (r#"{"name": "x"}"#, "a: it is JSON of no known atlas, map or font format, and no scene file: unknown field"),
    ] {
        assert_refused(loader.open(folder.write("a", text), None, None), &[wanted]);
    }
}

#[test]
fn an_atlas_has_one_pivot_for_all_and_one_flipbook_for_each_name() {
    let folder = crate::files::Folder::new();
    let frames = r#"<tile id="0"><animation><frame tileid="1" duration="9"/></animation></tile>"#;
    let image = r#"<image source="art/héro.png"/>"#;
    let path = folder.write("t.tsx", format!(r#"<tileset tilewidth="1" tileheight="1">{image}{frames}</tileset>"#));
    let text = r#"{"atlases": {"t": {"path": "t.tsx", "pivot": [0.5, 1]},
        "grid": {"path": "art/héro.png", "grid": {"cell": 1}, "pivot": [0.5, 1]}}}"#;
    let mut file = folder.scene(text).unwrap();
    for &atlas in file.atlases.values() {
        let pivots = Vec::from_iter(file.scene.image_infos(atlas).unwrap().map(|image| image.pivot.to_array()));
        assert_eq!(pivots, [[0.5, 1.0]; 2]);
    }

    let (scene, atlas) = (&mut file.scene, file.atlases["t"]);
    let first = scene.flipbook(atlas, "0").unwrap();
    assert_eq!(scene.flipbook(atlas, "0").unwrap(), first);
    scene.remove_flipbook(first).unwrap();
    let second = scene.flipbook(atlas, "0").unwrap();
    scene.replace_atlas(atlas, throng::formats::load_atlas(path).unwrap()).unwrap();
    assert!(second != first && scene.flipbook(atlas, "0").unwrap() != second);
    assert_refused(scene.flipbook(atlas, "run"), &["\"run\" names no animation"]);
}
