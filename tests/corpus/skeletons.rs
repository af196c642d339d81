//! Spine's example exports, against the poses and pictures that its own runtime gives.

use crate::baked;
use crate::rig::RigOn;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use throng::formats::serde_json::{self, Value};
use throng::formats::{Loader, SkeletonFile};
use throng::glam::{Affine2, Vec2};
use throng::{Blend, Color, Group, RgbaImage, Scene, Sprite};

/// The examples that have expected poses and pictures, and then the older versions of Spineboy.
const EXAMPLES: [&str; 10] = [
    "spineboy/spineboy-pro",
    "spineboy/spineboy-ess",
    "goblins/goblins-pro",
    "coin/coin-pro",
    "vine/vine-pro",
    "stretchyman/stretchyman-pro",
    "mix-and-match/mix-and-match-pro",
    "cloud-pot/cloud-pot",
    "spineboy-4.1/spineboy-pro",
    "spineboy-3.8/spineboy-pro",
];
const WITH_EXPECTATIONS: usize = 8;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("THRONG_SKELETONS").expect("THRONG_SKELETONS must name the examples")).join(name)
}

/// Each example is loaded once for all tests. Only physics may give a warning.
static FILES: LazyLock<HashMap<&str, SkeletonFile>> = LazyLock::new(|| {
    let load = |name: &'static str| {
        let loader = Loader::new();
        let started = std::time::Instant::now();
        let file = loader.skeleton(path(&format!("{name}.json")), None).unwrap();
        let clips = &file.skeleton.clips;
        let samples: usize = clips.iter().map(|clip| clip.samples.len()).sum();
        let seconds: f32 = clips.iter().map(|clip| clip.seconds()).sum();
        let variants: usize = clips.iter().map(|clip| clip.variants.len()).sum();
        println!("{name}: {samples} samples in {seconds} s, {variants} variants, loaded in {:?}", started.elapsed());
        let warnings = loader.take_warnings();
        assert_eq!(warnings.len(), usize::from(name.starts_with("cloud-pot")), "{warnings:?}");
        assert!(warnings.iter().all(|warning| warning.contains("physics")), "{warnings:?}");
        (name, file)
    };
    EXAMPLES.map(load).into()
});

fn expected_path(example: &str, extension: &str) -> PathBuf {
    path(&format!("expected/{}.{extension}", example.split_once('/').unwrap().1))
}

fn expected(example: &str) -> Value {
    serde_json::from_slice(&std::fs::read(expected_path(example, "poses")).unwrap()).unwrap()
}

fn numbers(list: &Value) -> Vec<f32> {
    serde_json::from_value(list.clone()).unwrap()
}

/// The height of the tallest skin in its setup pose.
fn height(file: &SkeletonFile) -> f32 {
    let of_skin = |skin: &throng::skeleton::Skin| {
        let parts = file.exact_pose(Some(&skin.name), None, 0.0).unwrap().parts;
        let ys =
            parts.iter().filter(|part| part.image.is_some()).flat_map(|part| &part.vertices).map(|vertex| vertex.y);
        ys.clone().fold(f32::MIN, f32::max) - ys.fold(f32::MAX, f32::min)
    };
    file.skeleton.skins.iter().map(of_skin).fold(0.0, f32::max)
}

/// How far a file's vertices and joints are from an expected pose. All else must be the same.
fn error_of(file: &SkeletonFile, wanted: &Value) -> f32 {
    let (animation, time) = (wanted["animation"].as_str(), wanted["time"].as_f64().unwrap() as f32);
    let skeleton = &file.skeleton;
    let seconds = skeleton.clips.iter().find(|clip| Some(&*clip.name) == animation).unwrap().seconds();
    let pose = file.exact_pose(wanted["skin"].as_str(), animation, if seconds > 0.0 { time % seconds } else { 0.0 });
    let pose = pose.unwrap();
    let mut worst = 0.0_f32;
    for (bone, world) in skeleton.bones.iter().zip(&pose.bones) {
        let Some(world) = world else {
            assert!(wanted["bones"][&bone.name].is_null(), "{} is not active", bone.name);
            continue;
        };
        let wanted = Affine2::from_cols_slice(&numbers(&wanted["bones"][&bone.name]));
        for point in [Vec2::ZERO, Vec2::X * 20.0, Vec2::Y * 20.0] {
            worst = worst.max(flip(world.transform_point2(flip(point))).distance(wanted.transform_point2(point)));
        }
    }
    let is_drawn = |name: &str| skeleton.attachments.iter().any(|own| own.name == name && !own.vertices.is_empty());
    let parts = Vec::from_iter(pose.parts.iter().filter(|part| is_drawn(&part.attachment)));
    let slots = wanted["slots"].as_array().unwrap();
    assert_eq!(parts.len(), slots.len(), "{animation:?} at {time}");
    for (part, wanted) in parts.into_iter().zip(slots) {
        let slot = &skeleton.slots[part.slot];
        assert_eq!([&wanted["slot"], &wanted["attachment"]], [&*slot.name, &*part.attachment]);
        let vertices = numbers(&wanted["vertices"]);
        assert_eq!(vertices.len(), part.vertices.len() * 2);
        for (&own, &wanted) in part.vertices.iter().zip(vertices.as_chunks::<2>().0) {
            worst = worst.max(flip(own).distance(wanted.into()));
        }
        if let Some(until) = wanted["clips_until"].as_str() {
            let baked = skeleton.attachments.iter().find(|own| own.name == part.attachment).unwrap();
            assert_eq!(skeleton.slots[baked.clips_until.unwrap()].name, until);
            continue;
        }
        let colors = part.color.to_array().into_iter().chain(part.dark.into_iter().flat_map(|dark| dark.to_array()));
        let wanted_colors = [numbers(&wanted["color"]), wanted.get("dark").map(numbers).unwrap_or_default()].concat();
        assert_eq!(colors.clone().count(), wanted_colors.len());
        assert!(colors.zip(wanted_colors).all(|(own, wanted)| (own - wanted).abs() < 0.002), "{part:?}");
        assert_eq!(wanted["blend"], if slot.blend == Blend::Additive { "additive" } else { "normal" });
    }
    worst
}

fn flip(point: Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}

#[test]
fn exact_poses_are_those_of_spines_runtime() {
    for name in &EXAMPLES[..WITH_EXPECTATIONS] {
        let file = &FILES[name];
        let poses = expected(name);
        let worst = poses["poses"].as_array().unwrap().iter().map(|pose| error_of(file, pose)).fold(0.0, f32::max);
        println!("{name}: {worst} units off, of a height of {}", height(file));
        assert!(worst <= 0.1, "{name}");
    }
}

#[test]
fn baked_poses_are_within_half_a_percent_of_the_height_at_any_time() {
    for name in EXAMPLES {
        let file = &FILES[name];
        let skins = file.skeleton.skins.len();
        let worst = (0..skins).map(|skin| baked::worst_error(file, skin, 60.0 / skins as f32)).fold(0.0, f32::max);
        println!("{name}: {:.3}% of the height off", 100.0 * worst / height(file));
        assert!(worst <= 0.003 * height(file), "{name}");
    }
}

#[test]
fn older_spineboys_agree_with_the_newest() {
    let [new, recent, old] = ["", "-4.1", "-3.8"].map(|version| &FILES[&*format!("spineboy{version}/spineboy-pro")]);
    for pose in expected(EXAMPLES[0])["poses"].as_array().unwrap() {
        assert!(error_of(recent, pose) <= 0.1, "{}", pose["animation"]);
    }
    // Most was animated again after 3.8. These bones kept their keys and curves, or only constraints move them.
    for (animation, bone, parent) in [
        ("idle", "neck", "torso3"),
        ("idle-turn", "front-thigh", "hip"),
        ("aim", "head", "root"),
        ("aim", "front-foot-tip", "root"),
    ] {
        for time in [0.02, 0.05, 0.1, 0.4] {
            let [old, new] = [old, new].map(|file| {
                let pose = file.exact_pose(None, Some(animation), time).unwrap();
                let world = |name| pose.bones[file.skeleton.bones.iter().position(|own| own.name == name).unwrap()];
                world(parent).unwrap().inverse() * world(bone).unwrap()
            });
            let is_turn_kept = bone == "front-thigh" || old.matrix2.abs_diff_eq(new.matrix2, 0.005);
            assert!(is_turn_kept && old.translation.distance(new.translation) < 0.2, "{bone} at {time}: {old}, {new}");
        }
    }
}

#[test]
fn a_binary_skeleton_is_refused_with_what_to_export() {
    let error = Loader::new().open(path("spineboy/spineboy-pro.skel"), None, None).unwrap_err().to_string();
    assert!(
        error.contains("spineboy-pro.skel: it is a binary Spine skeleton: export it from Spine as JSON"),
        "{error}"
    );
}

/// The expected pictures have this many samples along each side of a pixel.
const SAMPLES: u32 = 3;

/// Draws an example as its expected picture shows it.
fn picture<const TILED: bool>(name: &str, size: [u32; 2]) -> RgbaImage {
    let expected = expected(name);
    let wanted = &expected["picture"];
    let is_pictured = |pose: &&Value| pose["animation"] == wanted["animation"] && pose["time"] == wanted["time"];
    let skin = expected["poses"].as_array().unwrap().iter().find(is_pictured).unwrap()["skin"].as_str();

    let mut scene = Scene::new();
    scene.background = Color::rgb(128, 128, 128);
    let atlas = scene.add_atlas(FILES[name].atlas.clone().unwrap()).unwrap();
    let images = scene.images(atlas).unwrap().to_vec();
    let skeleton = scene.add_skeleton(&FILES[name].skeleton, &images).unwrap();
    let info = scene.skeleton(skeleton).unwrap();
    let clip = info.clip(wanted["animation"].as_str().unwrap()).unwrap();
    let figure = Sprite::figure(info.skin(skin.unwrap_or("default")).unwrap())
        .at(Vec2::from_slice(&numbers(&wanted["position"])) * SAMPLES as f32)
        .scale(wanted["scale"].as_f64().unwrap() as f32 * SAMPLES as f32);
    let group = scene.add_group(Group::new());
    let figure = scene.add(group, figure).unwrap();
    scene.edit(figure).unwrap().play_clip(clip).unwrap();
    scene.clock = Duration::from_secs_f64(wanted["time"].as_f64().unwrap());

    let fine = RigOn::<TILED>::new(size.map(|side| side * SAMPLES)).picture(&mut scene);
    let mut sums = vec![0_u32; (size[0] * size[1] * 4) as usize];
    for (x, y, pixel) in fine.enumerate_pixels() {
        let first = (y / SAMPLES * size[0] + x / SAMPLES) as usize * 4;
        (0..4).for_each(|channel| sums[first + channel] += u32::from(pixel[channel]));
    }
    let means = sums.into_iter().map(|sum| (sum as f32 / SAMPLES.pow(2) as f32).round() as u8);
    RgbaImage::from_vec(size[0], size[1], means.collect()).unwrap()
}

#[test]
fn pictures_are_those_of_spines_runtime_on_both_rasterisers() {
    for name in &EXAMPLES[..WITH_EXPECTATIONS] {
        let wanted = image::open(expected_path(name, "png")).unwrap().into_rgba8();
        let size = wanted.dimensions().into();
        let drawn = wanted.pixels().filter(|pixel| pixel.0 != [128, 128, 128, 255]).count();
        for got in [picture::<false>(name, size), picture::<true>(name, size)] {
            let difference =
                |(a, b): (&[u8], &[u8])| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap();
            let differences = Vec::from_iter(got.chunks(4).zip(wanted.chunks(4)).map(difference));
            let mean = differences.iter().copied().map(f64::from).sum::<f64>() / drawn as f64;
            let worst = differences.into_iter().max().unwrap();
            // The bake moves edges by up to a third of a pixel, and the coin, seen edge on, takes a coarser mip level.
            assert!(mean < 2.0 && worst < 56, "{name}: drawn pixels are {mean} levels off, and {worst} at worst");
        }
    }
}
