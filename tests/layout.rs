//! The code's shape is as the manual says.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const LEAVES: &[&str] = &["error", "escape", "files", "limits", "mutex", "named", "profile", "save", "undo", "units"];

fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let all = walkdir::WalkDir::new(Path::new(ROOT).join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let wanted = all.filter(|path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| (path.strip_prefix(ROOT).unwrap().into(), std::fs::read_to_string(path).unwrap())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that starts at the crate's root.
fn imports(code: &str) -> BTreeSet<String> {
    let code = String::from_iter(code.lines().map(|line| line.split("//").next().unwrap()));
    let first_names = |rest: &str| {
        let list = rest
            .strip_prefix('{')
            .map_or(rest.split([',', ';']).next().unwrap(), |list| list.split('}').next().unwrap());
        Vec::from_iter(list.split(',').filter_map(|path| words(path).next().map(String::from)))
    };
    code.split("crate::").skip(1).flat_map(first_names).collect()
}

#[test]
fn imports_run_as_the_architecture_page_says() {
    let page =
        include_str!("../docs/architecture.md").split("## Layout").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `")).map(|line| Vec::from_iter(line.split('|')));
    let allowed =
        BTreeMap::from_iter(rows.flat_map(|row| Vec::from_iter(words(row[1]).map(|module| (module, row[3])))));
    let root = include_str!("../src/lib.rs");
    let mut homes = BTreeMap::new();
    for export in root.split("pub use ").skip(1).map(|export| export.split(';').next().unwrap()) {
        let mut home = "";
        for word in words(export) {
            home = if export.contains(&format!("{word}::")) { word } else { home };
            homes.insert(word, home);
        }
    }

    let mut wrong = Vec::new();
    for (path, code) in files("src", "rs") {
        let module = path.iter().nth(1).map(|name| Path::new(name).file_stem().unwrap().to_str().unwrap()).unwrap();
        // The command is a crate of its own, which the compiler keeps to the public API.
        if ["lib", "bin"].contains(&module) {
            continue;
        }
        let may = if LEAVES.contains(&module) { "" } else { allowed[module] };
        for name in imports(&code) {
            let home = homes.get(&*name).copied().unwrap_or(&name);
            let ours = allowed.contains_key(home);
            let public = name.starts_with(char::is_uppercase)
                || name == "save_png"
                || root.contains(&format!("pub mod {name};"));
            if ours && home != module && !words(may).any(|word| word == home) && !(public && may.contains("public API"))
            {
                wrong.push(format!("{} uses {name} of {home}", path.display()));
            }
        }
    }
    assert!(allowed.len() > 10 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_core_pulls_in_no_window_importer_command_line_or_tracy_crate() {
    let tree = |features: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        let output = command
            .args("tree --locked --edges normal --prefix none".split(' '))
            .args(features)
            .current_dir(ROOT)
            .output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        BTreeSet::from_iter(text.lines().filter_map(|line| line.split(' ').next().map(String::from)))
    };
    let (core, all) = (tree(&["--no-default-features"]), tree(&[]));
    for name in [
        "winit",
        "ash-window",
        "egui",
        "notify",
        "serde_json",
        "roxmltree",
        "harfrust",
        "swash",
        "clap",
        "indicatif",
        "tracy-client",
        "shaderc",
        "basisu",
    ] {
        assert!(core.contains("ash") && all.contains(name) && !core.contains(name), "{name}");
    }
    // Not even the tests of a default build get wgpu or Bevy.
    let with_tests = tree(&["--edges", "dev,build"]);
    assert!(with_tests.contains("proptest") && !with_tests.contains("wgpu") && !with_tests.contains("bevy_ecs"));
    // The plugin needs none of the crates that only its tests and its example use.
    let plugin = tree(&["--no-default-features", "--features", "bevy"]);
    assert!(plugin.contains("bevy_render"));
    assert!(["bevy_sprite_render", "bevy_ui", "bevy_winit", "winit"].iter().all(|name| !plugin.contains(*name)));
}

#[test]
fn the_manuals_links_lead_somewhere_and_its_programs_are_tested() {
    let mut pages = files("docs", "md");
    pages.push(("README.md".into(), include_str!("../README.md").into()));
    for (path, text) in &pages {
        for link in
            text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).filter(|link| !link.contains(':'))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = Path::new(ROOT).join(if file.is_empty() { path.clone() } else { path.with_file_name(file) });
            let titled = |line: &str| {
                line.starts_with('#')
                    && Vec::from_iter(words(&line.to_lowercase().replace('\'', ""))).join("-") == anchor
            };
            let found =
                target.exists() && (anchor.is_empty() || std::fs::read_to_string(target).unwrap().lines().any(titled));
            assert!(found, "{} links to {link}", path.display());
        }
        let tested = include_str!("../src/lib.rs").contains(&format!("\"../{}\"", path.display()));
        assert!(tested || !text.contains("```rust"), "{} is not among the doc tests", path.display());
    }
}

#[test]
fn only_the_mirror_can_read_a_scene() {
    for (path, code) in files("src", "rs") {
        let code = String::from_iter(code.lines().map(|line| line.split("//").next().unwrap().to_owned() + "\n"));
        let in_mirror = path.starts_with("src/render/mirror");
        assert!(in_mirror || path.starts_with("src/scene") || !code.contains("scene::sync"), "{}", path.display());
        let is_entry = path == Path::new("src/render/mod.rs") || path == Path::new("src/render/mirror/mod.rs");
        let names_scene = words(&code).any(|word| word == "Scene");
        assert!(!path.starts_with("src/render") || is_entry || !names_scene, "{}", path.display());
    }
}

/// The files of `src/formats` that one of them imports, by the paths that its `use` items and its code name.
fn imported_formats(path: &Path, code: &str) -> BTreeSet<PathBuf> {
    let code = code.split("#[cfg(test)]").next().unwrap().lines().map(|line| line.split("//").next().unwrap());
    let code = Vec::from_iter(code).join("\n");
    let own = if path.ends_with("mod.rs") { path.parent().unwrap().to_owned() } else { path.with_extension("") };
    let file_of = |module: &Path| {
        let candidates = [module.with_extension("rs"), module.join("mod.rs")];
        candidates.into_iter().find(|file| Path::new(ROOT).join(file).is_file())
    };
    let mut found = BTreeSet::new();
    for (start, base) in [("super::", own.parent().unwrap()), ("crate::formats::", Path::new("src/formats"))] {
        for rest in code.split(start).skip(1) {
            let end = rest.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).unwrap();
            let (stem, after) = rest.split_at(end);
            let list = after.strip_prefix('{').map_or("", |list| list.split(';').next().unwrap());
            for item in list.split(',').filter(|item| list.is_empty() || words(item).next().is_some()) {
                // The file is that of the longest start of the path that names a module.
                let mut module = base.to_owned();
                for name in words(stem).chain(words(item)) {
                    if file_of(&module.join(name)).is_none() {
                        break;
                    }
                    module.push(name);
                }
                found.extend(file_of(&module));
            }
        }
    }
    // A `mod.rs` names its children without `super`. Only re-exporting one does not count as using it.
    let body = Vec::from_iter(code.lines().filter(|line| !line.starts_with("pub use "))).join("\n");
    found.extend(
        words(&body).filter(|word| body.contains(&format!("{word}::"))).filter_map(|word| file_of(&own.join(word))),
    );
    found.retain(|file| file != path && file.starts_with("src/formats"));
    found
}

#[test]
fn no_reader_imports_the_loader_and_formats_has_no_import_cycle() {
    let sources = files("src/formats", "rs");
    let mut graph = BTreeMap::from_iter(sources.iter().map(|(path, code)| (path, imported_formats(path, code))));
    let top = ["loader.rs", "mod.rs"].map(|name| Path::new("src/formats").join(name));
    // These offer public methods that take a `Loader`, and no reader imports them.
    let above = ["mod.rs", "packer.rs", "scene_file/refresh.rs"].map(|name| Path::new("src/formats").join(name));
    assert!(graph[&top[0]].contains(Path::new("src/formats/read.rs")), "imports are not being found");
    for (path, imports) in &graph {
        let looks_up = top.iter().chain(&above).any(|file| imports.contains(file));
        assert!(!looks_up || above.contains(path), "{} imports the loader, or what is above it", path.display());
    }
    // Files that import nothing that is left are taken away, until only cycles and their users remain.
    while let Some((&leaf, _)) = graph.iter().find(|(_, imports)| !imports.iter().any(|file| graph.contains_key(file)))
    {
        graph.remove(leaf);
    }
    assert!(graph.is_empty(), "these files are in an import cycle, or import one: {:#?}", graph.keys());
}
