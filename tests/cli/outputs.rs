//! What an output may replace, and in which format it is written.

use crate::shell::Shell;
use image::{ImageFormat, RgbaImage};

/// No device has this name, so a line with it can fail for another cause only before it draws or times anything.
const NO_DEVICE: &str = "--device abacus";
const QUICK: &str = "--size 16x16 --sprites 1 --frames 1 --warmup 0";

#[test]
fn a_file_of_another_kind_is_refused_before_any_work() {
    let shell = Shell::new();
    RgbaImage::new(2, 2).save(shell.path("a.png")).unwrap();
    std::fs::create_dir(shell.path("shots")).unwrap();
    for name in ["level.json", "notes.png", "notes.tga", "notes", "f_7.png", "shots/dust.png"] {
        shell.write(name, r#"{"groups": [], "background": "black"}"#);
    }
    shell.write("index.html", "<!doctype html><title>mine</title>");
    shell.write("list.json", "[1, 2]");
    let before = shell.files();
    for (line, cause) in [
        ("render dust -o level.json", "level.json: it exists, and is not a picture"),
        ("render dust -o notes.png", "notes.png: it exists, and is not a picture"),
        ("render dust -o notes.tga", "notes.tga: it exists, and is not a picture"),
        ("render dust -o notes", "notes: it exists, and is not a picture"),
        ("render dust --frames 0..1000000000 -o f_%d.png", "f_7.png: it exists, and is not a picture"),
        ("render dust -o new.tiff", "new.tiff: a picture cannot be written as .tiff: use .png, .jpg"),
        ("render dust --frames 0..2 -o %d.mp4", "cannot be written as .mp4"),
        ("render dust -o shots", "shots: it is a folder"),
        ("render dust -o new/", "new/: it is the name of a folder"),
        ("bench dust --json level.json", "level.json: it exists, and is not a list of benchmark records"),
        ("bench dust --json list.json", "list.json: it exists, and is not a list of benchmark records"),
        ("bench dust --report index.html", "index.html: it exists, and is not a benchmark report"),
        ("bench dust --report missing/index.html", "its folder does not exist"),
        ("bench dust --pictures shots", "dust.png: it exists, and is not a picture"),
        ("bench crowd --pictures shots --json shots/crowd.png", "would overwrite"),
        ("bench dust --json - --report -", "would overwrite"),
    ] {
        shell.refuses(&format!("{line} {NO_DEVICE}"), 1, cause);
    }
    shell.refuses("pack missing.png -o level.json", 1, "level.json: it exists, and is not a JSON atlas");
    assert!(shell.files() == before);
}

#[test]
fn a_file_that_a_timed_scene_names_is_not_replaced() {
    let shell = Shell::new();
    RgbaImage::new(2, 2).save(shell.path("dust.png")).unwrap();
    shell.write("s.json", r#"{"atlases": {"a": {"path": "dust.png"}}}"#);
    let before = shell.files();
    for scenes in ["dust s.json", "dust --art dust.png", "dust --art ."] {
        shell.refuses(&format!("bench {scenes} {QUICK} --pictures ."), 1, "dust.png: writing here would overwrite");
    }
    assert!(shell.files() == before);
}

#[test]
fn an_empty_file_and_an_earlier_output_are_replaced() {
    let shell = Shell::new();
    for name in ["r.json", "r.html", "dust.png"] {
        shell.write(name, "");
    }
    let line = format!("bench dust {QUICK} --json r.json --report r.html --pictures .");
    shell.run(&line, 0);
    let before = shell.files();
    shell.run(&format!("{line} --compare r.json"), 0);
    assert!(shell.files().keys().eq(before.keys()) && shell.files()["r.json"] != before["r.json"]);
}

#[test]
fn a_picture_is_written_as_its_extension_says() {
    let shell = Shell::new();
    RgbaImage::from_fn(32, 16, |x, _| [255, 0, 0, if x < 16 { 255 } else { 64 }].into())
        .save(shell.path("in.png"))
        .unwrap();
    // Earlier versions wrote PNG under any name.
    std::fs::copy(shell.path("in.png"), shell.path("a.JPG")).unwrap();
    let kept = [255, 0, 0, 64];
    for (options, name, format, faint) in [
        ("-o a", "a", ImageFormat::Png, kept),
        ("-o a.JPG", "a.JPG", ImageFormat::Jpeg, [64, 0, 0, 255]),
        ("-o a.webp", "a.webp", ImageFormat::WebP, kept),
        ("-o a.gif", "a.gif", ImageFormat::Gif, [0; 4]),
        ("-o a.bmp", "a.bmp", ImageFormat::Bmp, kept),
        ("-o a.tga", "a.tga", ImageFormat::Tga, kept),
        ("-o a.tga", "a.tga", ImageFormat::Tga, kept),
        ("--frames 3..4 -o %d.jpeg", "3.jpeg", ImageFormat::Jpeg, [64, 0, 0, 255]),
    ] {
        shell.run(&format!("render in.png {options}"), 0);
        let bytes = std::fs::read(shell.path(name)).unwrap();
        let picture = image::load_from_memory_with_format(&bytes, format).unwrap().into_rgba8();
        // JPEG rounds on its way through luma and chroma.
        let allowed = if format == ImageFormat::Jpeg { 2 } else { 0 };
        for (x, wanted) in [(4, [255, 0, 0, 255]), (28, faint)] {
            let got = picture[(x, 8)].0;
            assert!((0..4).all(|channel| got[channel].abs_diff(wanted[channel]) <= allowed), "{name}: {got:?}");
        }
    }
}
