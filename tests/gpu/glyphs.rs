//! The glyphs of TrueType and OpenType fonts: their colours, their coverage and their memory.
//! `tests/fonts/make.py` tells what its fonts hold.

use crate::damage::damage;
use crate::files::Folder;
use crate::rig::{Rig, assert_same, stage};
use std::path::{Path, PathBuf};
use throng::formats::{Loader, SceneFile};
use throng::{Group, RgbaImage, Scene, Text, Vec2};

const CLEAR: [f32; 4] = [0.0; 4];
const RED: [f32; 4] = [255.0, 0.0, 0.0, 255.0];

fn input(name: &str) -> PathBuf {
    Path::new("tests").join(name)
}

fn scene_picture(name: &str) -> RgbaImage {
    let mut file = SceneFile::load(input(name), None).unwrap();
    Rig::new([80, 40]).picture_from(&mut file.scene, &file.camera)
}

/// A string at size 16, premultiplied, on nothing.
fn drawn(rig: &mut Rig, font: &str, string: &str) -> RgbaImage {
    let mut scene = Scene::new();
    let (group, font) = (scene.add_group(Group::new()), scene.load_font(input(font)).unwrap());
    scene.add_text(group, &Text::new(font, string)).unwrap();
    rig.picture(&mut scene)
}

/// Compares each pixel, to one level, with the colour at its centre.
#[track_caller]
fn assert_shows(picture: &RgbaImage, what: &str, wanted: impl Fn(Vec2) -> [f32; 4]) {
    for (x, y, pixel) in picture.enumerate_pixels() {
        let wanted = wanted(Vec2::new(x as f32, y as f32) + 0.5);
        let near = pixel.0.iter().zip(wanted).all(|(&got, wanted)| (f32::from(got) - wanted).abs() <= 1.0);
        assert!(near, "{what} at {x}, {y}: {pixel:?}, not {wanted:?}");
    }
}

fn red_if(inside: bool) -> [f32; 4] {
    if inside { RED } else { CLEAR }
}

fn red_to_blue(offset: f32) -> [f32; 4] {
    let blue = 255.0 * offset.clamp(0.0, 1.0);
    [255.0 - blue, 0.0, blue, 255.0]
}

/// The box that stands in for a glyph of one em.
#[track_caller]
fn assert_stand_in(picture: &RgbaImage) {
    let alphas = [(8, 15), (8, 5), (8, 10), (0, 0)].map(|at| picture[at][3]);
    assert!(matches!(alphas, [255, 200..=208, 0, 0]), "{alphas:?}");
}

#[test]
fn a_colour_font_without_plain_outlines_draws_its_squares() {
    let picture = scene_picture("faults/colour-font/scene.json");
    let row = Vec::from_iter((0..80).map(|x| picture[(x, 20)].0 == [255, 0, 0, 255]));
    assert_eq!(row.array_windows().filter(|&&pair| pair == [false, true]).count(), 2);
    assert!(picture.pixels().all(|pixel| pixel[0] == pixel[3] && pixel[1] == 0 && pixel[2] == 0));
}

#[test]
fn every_kind_of_colr_paint_is_drawn() {
    type Wanted = fn(Vec2) -> [f32; 4];
    let cases: [(&str, &str, Wanted); 14] = [
        ("A", "layers of version 0", |at| if at.y < 8.0 { [255.0; 4] } else { RED }),
        ("B", "a translucent layer", |at| red_to_blue(if at.x < 8.0 { 0.5 } else { 1.0 })),
        ("C", "a linear gradient", |at| red_to_blue(at.x / 16.0)),
        ("D", "a repeated gradient", |at| red_to_blue(at.x % 8.0 / 8.0)),
        ("E", "a reflected gradient", |at| red_to_blue(1.0 - (at.x / 8.0 - 1.0).abs())),
        ("F", "a radial gradient", |at| red_to_blue(((at - 8.0).length() - 2.0) / 6.0)),
        ("G", "a sweep", |at| red_to_blue((8.0 - at.y).atan2(at.x - 8.0).to_degrees().rem_euclid(360.0) / 270.0)),
        ("H", "a rotation", |at| red_if(at.y > 8.0)),
        ("I", "a clip within a clip", |at| red_if(at.max_element() < 8.0)),
        ("J", "a source within its backdrop", |at| red_if(at.max_element() < 8.0)),
        ("K", "a sum", |at| [at.x < 8.0, false, at.y < 8.0, at.min_element() < 8.0].map(|lit| 255.0 * f32::from(lit))),
        ("L", "a clip box", |at| red_if(at.x < 4.0 && at.y > 4.0)),
        ("M", "another glyph's paints", |at| red_if(at.max_element() < 8.0)),
        ("P", "circles that move along a strip", |at| match 16.0 - (at.y - 8.0).powi(2) {
            ..0.0 => CLEAR,
            squared => red_to_blue((at.x + squared.sqrt()) / 16.0),
        }),
    ];
    let mut rig = Rig::new([16, 16]);
    for (letter, what, wanted) in cases {
        assert_shows(&drawn(&mut rig, "fonts/colr.ttf", letter), what, wanted);
    }
}

#[test]
fn bitmap_glyphs_are_scaled_to_the_text_and_keep_their_colours() {
    let mut rig = Rig::new([16, 16]);
    for (font, letter, color) in [("sbix", "A", RED), ("sbix", "B", RED), ("cbdt", "A", RED), ("ebdt", "A", [255.0; 4])]
    {
        // Halving with a tent filter takes an eighth from the far side of the edge.
        let share = |at: Vec2| ((8.0 - at.y) * 0.75 + 0.5).clamp(0.0, 1.0);
        let picture = drawn(&mut rig, &format!("fonts/{font}.ttf"), letter);
        assert_shows(&picture, font, |at| color.map(|channel| channel * share(at)));
    }
}

#[test]
fn a_box_stands_in_for_a_glyph_that_cannot_be_drawn_but_not_for_a_blank_one() {
    let mut rig = Rig::new([16, 16]);
    for (font, letters) in [("fonts/svg.ttf", "A"), ("fonts/colr.ttf", "NO"), ("fonts/sbix.ttf", "CDE")] {
        letters.chars().for_each(|letter| assert_stand_in(&drawn(&mut rig, font, &letter.to_string())));
    }
    for (font, blank) in [("fonts/svg.ttf", "\u{200d} "), ("fonts/sbix.ttf", "F"), ("fonts/cbdt.ttf", "B")] {
        assert_shows(&drawn(&mut rig, font, blank), font, |_| CLEAR);
    }
}

#[test]
fn a_bar_of_two_overlapping_contours_is_as_smooth_as_a_bar_of_one() {
    let picture = scene_picture("faults/overlapping-contours/scene.json");
    let column = |x| Vec::from_iter((0..40).map(|y| picture[(x, y)][3]).filter(|&alpha| alpha != 0));
    let wanted = [&[192][..], &[255; 9], &[128]].concat();
    (7..26).chain(32..51).for_each(|x| assert_eq!(column(x), wanted, "column {x}"));
}

#[test]
fn a_tiled_text_wraps_where_tiled_wraps_it() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::new([112, 48]));
    let map = std::fs::read_to_string(input("faults/tiled-text-wrap/map.tmx")).unwrap();
    let inked_rows =
        |picture: &RgbaImage| Vec::from_iter((0..48).filter(|&y| (0..112).any(|x| picture[(x, y)][3] > 127)));
    let mut rows_at = |from: &str, to: &str| {
        let (path, mut scene) = (folder.path().join("map.tmx"), Scene::new());
        std::fs::write(&path, map.replace(from, to)).unwrap();
        Loader::new().map(&path, None).unwrap().add_to(&mut scene).unwrap();
        inked_rows(&rig.picture(&mut scene))
    };
    let right = image::open(input("faults/tiled-text-wrap/right.png")).unwrap().into_rgba8();
    assert_eq!(rows_at("", ""), inked_rows(&right));
    assert_eq!(rows_at("91.4375", "91.421875").len(), 2 * inked_rows(&right).len());
    // At this size tmxrasterizer has the baseline 12 pixels below the box's top, where the font's ascent is 11.1.
    assert_eq!(rows_at("wrap=", "pixelsize=\"12\" wrap=").last(), Some(&(4 + 12 - 1)));
}

/// The bytes of all images' texels.
fn texel_bytes(scene: &Scene) -> u32 {
    let images = scene.atlases().flat_map(|atlas| scene.image_infos(atlas).unwrap());
    images.map(|image| 4 * image.size[0] * image.size[1]).sum()
}

#[test]
fn large_texts_share_glyphs_and_keep_their_own_size() {
    let (mut scene, group, _) = stage();
    let font = scene.default_font().unwrap();
    let before = scene.atlases().count();
    for size in 65..=300 {
        scene.add_text(group, &Text::new(font, "H").size(size as f32)).unwrap();
    }
    assert_eq!(scene.atlases().count() - before, 12);

    let mut rig = Rig::new([200, 160]);
    for size in [65.0_f32, 100.0, 129.0] {
        scene.clear_group(group).unwrap();
        scene.add_text(group, &Text::new(font, "II").size(size)).unwrap();
        let picture = rig.picture(&mut scene);
        // In DejaVu Sans, of 2,048 units to the em, I is a bar of 202 by 1,493 that starts at 201 and advances by 604.
        let (unit, row) = (size / 2048.0, size as u32 / 2);
        let ink = picture.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
        assert!((ink / (2.0 * 202.0 * 1493.0 * unit * unit) - 1.0).abs() < 0.02, "{size}: {ink}");
        let end = (0..200).rfind(|&x| picture[(x, row)][0] > 127).unwrap() as f32 + 1.0;
        assert!((end - (604.0 + 403.0) * unit).abs() <= 1.0, "{size}: {end}");
    }
}

#[test]
fn glyphs_that_no_sprite_has_are_freed_and_that_changes_no_pixel() {
    let build = || {
        let (mut scene, group, _) = stage();
        let font = scene.default_font().unwrap();
        scene.add_text(group, &Text::new(font, "kept")).unwrap();
        let hidden = scene.add_text(group, &Text::new(font, "hid").at([0.0, 20.0])).unwrap();
        let source = scene.add_text(group, &Text::new(font, "C").at([40.0, 0.0])).unwrap();
        scene.add(group, scene.batch(source).unwrap().get(0).unwrap()).unwrap();
        scene.remove_batch(source).unwrap();
        (scene, group, font, hidden)
    };
    let (mut rig, (mut scene, group, font, hidden)) = (Rig::new([64, 64]), build());
    scene.edit_text(hidden).unwrap().hidden(true);
    let (mut most, mut sweeps) = (0, 0);
    for letter in ('A'..='Z').chain('А'..='Я') {
        for size in [256.0, 224.0, 192.0] {
            let before = texel_bytes(&scene);
            let text = scene.add_text(group, &Text::new(font, format!("{letter}{}", letter.to_lowercase())).size(size));
            scene.remove_batch(text.unwrap()).unwrap();
            most = most.max(texel_bytes(&scene));
            sweeps += usize::from(texel_bytes(&scene) < before);
        }
        if letter == 'G' {
            rig.picture(&mut scene);
        }
    }
    assert!(sweeps >= 2 && most < 9 << 20, "{sweeps} sweeps, and up to {most} bytes");

    scene.edit_text(hidden).unwrap().hidden(false);
    let (mut fresh, fresh_group, fresh_font, _) = build();
    for (scene, group, font) in [(&mut scene, group, font), (&mut fresh, fresh_group, fresh_font)] {
        scene.add_text(group, &Text::new(font, "A").size(200.0).at([0.0, -130.0])).unwrap();
    }
    let picture = rig.picture(&mut scene);
    assert_eq!(rig.counters().invalid, 0);
    assert_same(&picture, &rig.picture(&mut fresh));
    scene.remove_font(font).unwrap();
    assert_eq!(scene.atlases().count(), 1);
}

#[test]
fn a_damaged_font_of_any_kind_draws_its_glyphs_or_is_refused_by_its_name() {
    let folder = Folder::new();
    for name in ["colr", "cbdt", "ebdt", "sbix", "svg"] {
        let whole = std::fs::read(input(&format!("fonts/{name}.ttf"))).unwrap();
        let path = folder.write(&format!("{name}.ttf"), whole);
        assert!(damage(&path, &path) > 5, "{name}");
    }
}
