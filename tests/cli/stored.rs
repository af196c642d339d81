//! Files that users have stored go on opening whole.
//!
//! `tests/stored/scene.json` has every key that scene files had at commit d3edbbf. That commit's command drew
//! `scene.png` from it, packed `art` into `sheet.json` and its pages, and wrote `records.json`. Never write them anew.

use crate::shell::Shell;
use serde_json::{Value, json};
use throng::bench::Record;
use throng::formats::Loader;
use throng::{Order, RgbaImage};

/// A shell with a copy of the stored files, and the font that the scene names.
fn shell() -> Shell {
    let (shell, stored) = (Shell::new(), "tests/stored");
    std::fs::create_dir(shell.path("art")).unwrap();
    let entries = walkdir::WalkDir::new(stored).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path) {
        std::fs::copy(&file, shell.path("").join(file.strip_prefix(stored).unwrap())).unwrap();
    }
    std::fs::write(shell.path("title.ttf"), dejavu::sans::bold()).unwrap();
    shell
}

fn picture(shell: &Shell, name: &str) -> RgbaImage {
    image::open(shell.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_scene_file_with_every_key_of_the_first_release_gives_the_picture_that_it_gave_then() {
    let (shell, loader) = (shell(), Loader::new());
    let file = loader.scene(shell.path("scene.json"), None).unwrap();
    assert_eq!(loader.take_warnings(), Vec::<String>::new());
    let named = [file.atlases.len(), file.fonts.len(), file.materials.len(), file.flipbooks.len(), file.nodes.len()];
    assert_eq!((named, file.rigs.len(), file.scene.passes.len()), ([10, 1, 8, 2, 3], 1, 9));
    assert_eq!(Vec::from_iter(file.entries.iter().map(|(_, sprites)| sprites.len())), [27, 8, 2, 1, 1, 2, 1, 1, 2]);
    // These leave no mark on the picture.
    assert_eq!(file.scene.sprites(file.groups["still"]).unwrap().next().unwrap().user, 7);
    let orders = ["moving", "view", "distance"].map(|name| file.scene.group(file.groups[name]).unwrap().order);
    assert_eq!(orders, [Order::Y, Order::View, Order::Distance]);

    shell.run("render scene.json -o today.png", 0);
    let [then, today] = ["scene.png", "today.png"].map(|name| picture(&shell, name));
    assert_eq!(today.dimensions(), then.dimensions());
    // Another device may filter a level or two apart, and decide otherwise on a pixel whose centre lies on an edge.
    let differs = |&(x, y): &(u32, u32)| then[(x, y)].0.iter().zip(today[(x, y)].0).any(|(a, b)| a.abs_diff(b) > 2);
    let different = Vec::from_iter(then.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(differs));
    assert!(different.len() <= 4, "{different:?}");
}

#[test]
fn an_atlas_that_the_first_release_packed_has_its_images_and_can_be_packed_over() {
    let shell = shell();
    for page in ["sheet.json", "sheet-1.json"] {
        let listing = shell.run(&format!("atlas {page} --json"), 0);
        let mut images = listing.json()["images"].as_array().unwrap().clone();
        images.sort_by_key(|image| image["name"].to_string());
        let images = Value::from_iter(images.iter().map(|image| json!([image["name"], image["size"]])));
        assert_eq!((images, &*listing.err), (json!([["block.png", [16, 16]], ["gem.png", [16, 16]]]), ""));
    }
    let drawn = |atlas: &str| {
        let sprites =
            json!([{ "image": "a/block.png", "position": [8, 8] }, { "image": "a/gem.png", "position": [24, 8] }]);
        let scene =
            json!({ "size": [32, 16], "atlases": { "a": { "path": atlas } }, "groups": [{ "sprites": sprites }] });
        shell.write("pair.json", scene);
        shell.run("render pair.json -o pair.png", 0);
        picture(&shell, "pair.png")
    };
    let loose = drawn("art");
    assert!(drawn("sheet.json") == loose && loose[(0, 0)].0 == [255, 0, 0, 255] && loose[(23, 8)][3] == 255);

    shell.run("pack art -o sheet.json", 0);
    assert!(
        drawn("sheet.json") == loose && !shell.path("sheet-1.json").exists() && !shell.path("sheet-1.png").exists()
    );
}

/// Fails unless all that `old` holds is in `new` too.
#[track_caller]
fn assert_kept(old: &Value, new: &Value) {
    match old {
        Value::Object(keys) => keys.iter().for_each(|(key, old)| assert_kept(old, new.get(key).expect(key))),
        Value::Array(all) => all.iter().enumerate().for_each(|(index, old)| assert_kept(old, &new[index])),
        _ => assert_eq!(old, new),
    }
}

#[test]
fn a_record_of_the_first_release_keeps_every_value_and_is_a_baseline() {
    let shell = shell();
    let text = std::fs::read_to_string(shell.path("records.json")).unwrap();
    let mut old: Value = serde_json::from_str(&text).unwrap();
    assert_kept(&old, &json!(serde_json::from_str::<Vec<Record>>(&text).unwrap()));

    let new = shell.run("bench dust --sprites 100 --size 64x48 --frames 3 --warmup 1 --json -", 0).json();
    for key in ["sprites", "passes", "visible", "drawn", "invalid", "draw_calls", "runs", "frames", "warmup"] {
        assert_eq!(old[0][key], new[0][key], "{key}");
    }
    // Only the machine and the build may keep `--fail-over` from taking the record.
    for pointer in ["/0/device", "/0/driver", "/0/flags/debug_build", "/0/flags/count_fallback"] {
        *old.pointer_mut(pointer).unwrap() = new.pointer(pointer).unwrap().clone();
    }
    shell.write("here.json", old);
    shell.write("new.json", new);
    let table = shell.run("compare here.json new.json --fail-over 1e9 --report page.html", 0).out;
    assert!(table.lines().any(|row| row.starts_with("dust") && row.contains(" 2.34 ")), "{table}");
}
