//! Reading atlases, maps and scene files, editing those, and laying texts out.
#![allow(
    missing_docs,
    clippy::unwrap_used,
    reason = "Criterion's macros make undocumented functions, and the files are valid"
)]

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use std::path::{Path, PathBuf};
use std::time::Duration;
use throng::formats::{Loader, Packer, Part, SceneFile};
use throng::{Group, RgbaImage, Scene, Text, Vec2};

/// Packs 1,000 grainy discs of 32 to 96 pixels, each in a clear margin, and returns the atlas file's path.
fn atlas(folder: &Path, trim: bool) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let disc = |index: u32| {
        let radius = random.u32(16..48);
        let path = folder.join(format!("{index}.png"));
        let pixel = |x: u32, y: u32| {
            let inside = radius as f32 - Vec2::new(x as f32, y as f32).distance(Vec2::splat(radius as f32 + 4.0));
            let color = [(x + index) as u8, y as u8, random.u8(..8), (inside * 255.0) as u8];
            if inside > 0.0 { color } else { [0; 4] }.into()
        };
        RgbaImage::from_fn(radius * 2 + 8, radius * 2 + 8, pixel).save(&path).unwrap();
        (index.to_string(), path)
    };
    let images = Vec::from_iter((0..1000).map(disc));
    let mut packer = Packer::default();
    packer.trim = trim;
    let page = packer.pack(&Loader::new(), &images, &folder.join("atlas.json")).unwrap().remove(0);
    page.picture.save(page.path.with_extension("png")).unwrap();
    std::fs::write(&page.path, page.json).unwrap();
    page.path
}

fn files(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for (trim, kind) in [(false, "whole"), (true, "trimmed")] {
        let path = atlas(folder.path(), trim);
        criterion.bench_function(&format!("1,000 {kind} images: decode the PNG"), |b| {
            b.iter(|| image::open(path.with_extension("png")).unwrap())
        });
        criterion.bench_function(&format!("1,000 {kind} images: load_atlas"), |b| {
            b.iter(|| Scene::new().load_atlas(&path).unwrap())
        });
    }
    let path = throng::demos::write_tilemap(folder.path(), 2048, 0).unwrap();
    let read = || Loader::new().map(&path, None).unwrap();
    criterion.bench_function("2048x2048 tiles: read", |b| b.iter(read));
    criterion.bench_function("2048x2048 tiles: add to a scene", |b| {
        b.iter_batched(
            || (read(), Scene::new()),
            |(map, mut scene)| (map.add_to(&mut scene).unwrap(), scene),
            BatchSize::PerIteration,
        )
    });
}

fn scene_files(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::new(8, 8).save(folder.path().join("dot.png")).unwrap();
    let mut sprite = |_| {
        let [x, y, angle] = [1920.0, 1080.0, 6.0].map(|most| random.f32() * most);
        format!(
            r##"{{"image": "dot", "position": [{x:.2}, {y:.2}], "rotation": {angle:.3}, "scale": [0.3, 0.3], "tint": "#ffc080"}}"##
        )
    };
    let sprites = Vec::from_iter((0..1_000_000).map(&mut sprite)).join(",\n");
    let path = folder.path().join("scene.json");
    let text = format!(r#"{{"atlases": {{"dot": {{"path": "dot.png"}}}}, "groups": [{{"sprites": [{sprites}]}}]}}"#);
    std::fs::write(&path, text).unwrap();
    let load = || SceneFile::load(&path, None).unwrap();
    criterion.bench_function("scene file of 1M sprites, 105 MB: load", |b| b.iter(load));
    let mut file = load();
    let part = Part::Sprite([0, 777_777]);
    criterion.bench_function("scene file of 1M sprites: edit one, as a step of undo", |b| {
        b.iter(|| {
            file.document.set(&part, "depth", &random.u8(..).into()).unwrap();
            file.document.commit();
            file.refresh(&part).unwrap()
        })
    });
}

fn texts(criterion: &mut Criterion) {
    let mut scene = Scene::new();
    let font = scene.default_font().unwrap();
    let group = scene.add_group(Group::new());
    let mut number = 0;
    let mut next = || {
        number = (number + 37) % 9000;
        (1000 + number).to_string()
    };
    criterion.bench_function("text of 4 digits: add and remove", |b| {
        b.iter(|| scene.add_text(group, &Text::new(font, next())).and_then(|text| scene.remove_batch(text)).unwrap())
    });
    let text = scene.add_text(group, &Text::new(font, "")).unwrap();
    criterion.bench_function("text of 4 digits: set", |b| {
        b.iter(|| scene.edit_text(text).unwrap().set(&next()).map(drop).unwrap())
    });
    let page = Text::new(font, "Sphinx of black quartz, judge my vow. ".repeat(264)).wrap(600.0);
    criterion.bench_function("text of 10,000 characters: wrap, add and remove", |b| {
        b.iter(|| scene.add_text(group, &page).and_then(|text| scene.remove_batch(text)).unwrap())
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = files, scene_files, texts
}
criterion_main!(benches);
