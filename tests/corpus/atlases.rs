//! Real atlases, against each other and against their tools' own pictures.

use crate::rig::assert_same;
use crate::{corpus, files, premultiplied};
use std::path::Path;
use throng::formats::load_atlas;
use throng::{RgbaImage, Scene};

/// Each image with its name, in the order of the file.
fn images(path: impl AsRef<Path>) -> Vec<(String, RgbaImage)> {
    let (mut scene, atlas) = (Scene::new(), load_atlas(path).unwrap());
    let names = Vec::from_iter(atlas.names().map(|name| name.trim_end_matches(".png").to_owned()));
    let atlas = scene.add_atlas(atlas).unwrap();
    names
        .into_iter()
        .zip(scene.images(atlas).unwrap().iter().map(|&image| scene.image_texels(image).unwrap()))
        .collect()
}

#[test]
fn sprites_packed_in_different_formats_are_identical() {
    let korge = [
        "texturepacker/korge-rotated/atlas-test.json",
        "starling/korge-rotated/atlas-test.xml",
        "libgdx/korge-rotated/atlas-test-spine.atlas.txt",
    ];
    let flame = [files("libgdx/flame-new", &["atlas"]), files("libgdx/flame-old-multipage", &["atlas"])].concat();
    for paths in [korge.map(corpus).into(), flame] {
        let all = Vec::from_iter(paths.iter().map(|path| std::collections::BTreeMap::from_iter(images(path))));
        assert!(all.len() >= 3 && all[0].len() >= 7 && all.iter().all(|one| *one == all[0]), "{paths:?}");
    }
}

#[test]
fn aseprite_files_match_their_reference_pictures() {
    for reference in files("aseprite", &["png"]) {
        let stem = reference.file_stem().unwrap().to_str().unwrap();
        let (stem, frame) =
            stem.rsplit_once("_0").map_or((stem, 0), |(stem, number)| (stem, number.parse::<usize>().unwrap() - 1));
        println!("{}", reference.display());
        assert_same(&images(reference.with_file_name(format!("{stem}.aseprite")))[frame].1, &premultiplied(&reference));
    }
}

#[test]
fn aseprite_files_match_the_sheets_that_were_exported_from_them() {
    for native in files("aseprite-json", &["ase", "aseprite"]) {
        println!("{}", native.display());
        let paths = [native.with_extension("json"), native];
        let [sheet, own] = paths.each_ref().map(images);
        assert_eq!(sheet.len(), own.len());
        sheet.iter().zip(own).for_each(|(sheet, own)| assert_same(&own.1, &sheet.1));
        let [sheet, own] = paths.map(|path| load_atlas(path).unwrap());
        assert_eq!(sheet.animations(), own.animations());
    }
}
