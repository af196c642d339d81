//! Real asset files, from the folders that `THRONG_CORPUS` and `THRONG_SKELETONS` name.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod atlases;
#[path = "../gpu/spine/baked.rs"]
mod baked;
mod images;
mod maps;
#[path = "../gpu/rig.rs"]
#[allow(dead_code, reason = "only part of it is needed here")]
mod rig;
mod skeletons;

use std::path::PathBuf;
use throng::formats::{Asset, Loader};
use throng::{Group, RgbaImage, Scene, Text};

fn corpus(path: &str) -> PathBuf {
    std::path::absolute(std::env::var_os("THRONG_CORPUS").expect("THRONG_CORPUS must name the corpus"))
        .unwrap()
        .join(path)
}

/// The files under a folder that have any of these extensions, of which there must be some.
fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let all =
        walkdir::WalkDir::new(corpus(folder)).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> =
        all.filter(|path| path.extension().is_some_and(|own| extensions.iter().any(|wanted| own == *wanted))).collect();
    assert!(!files.is_empty(), "no {extensions:?} file in {folder}");
    files
}

fn premultiplied(path: impl AsRef<std::path::Path>) -> RgbaImage {
    let mut picture = image::open(path).unwrap().into_rgba8();
    for pixel in picture.pixels_mut() {
        let alpha = f64::from(pixel[3]) / 255.0;
        pixel.0[..3].iter_mut().for_each(|channel| *channel = (f64::from(*channel) * alpha).round() as u8);
    }
    picture
}

#[test]
fn every_file_loads_or_is_refused_as_part_of_another() {
    let kinds =
        ["json", "xml", "atlas", "ase", "aseprite", "tmx", "tmj", "tsx", "tsj", "tx", "ldtk", "ldtkl", "fnt", "ttf"];
    let mut rig = rig::Rig::new([256, 96]);
    for path in files("", &kinds) {
        println!("{}", path.display());
        let mut scene = Scene::new();
        match (Loader::new().open(&path, None, None), path.extension().unwrap().to_str().unwrap()) {
            (Err(error), "tx") => assert!(error.to_string().contains("object template")),
            (Err(error), "ldtkl") => assert!(error.to_string().contains("one level of an LDtk project")),
            (Ok(Asset::Atlas(atlas)), _) => _ = scene.add_atlas(atlas).unwrap(),
            (Ok(Asset::Map(map)), _) => assert!(!map.add_to(&mut scene).unwrap().layers.is_empty()),
            (Ok(Asset::Font(font)), _) => {
                let (font, group) = (scene.add_font(font).unwrap(), scene.add_group(Group::new()));
                scene.add_text(group, &Text::new(font, "ABCDFJ").size(32.0).at([8.0, 8.0])).unwrap();
                let opaque = rig.picture(&mut scene).pixels().filter(|pixel| pixel[3] > 128).count();
                assert!((100..4000).contains(&opaque), "{opaque} pixels");
            }
            (other, _) => panic!("{:?}", other.err()),
        }
    }
}
