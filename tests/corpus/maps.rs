//! Real maps, against `tmxrasterizer` and LDtk's own pictures.

use crate::rig::Rig;
use crate::{corpus, files, premultiplied};
use std::path::Path;
use throng::formats::{Loader, TileMap};
use throng::{RgbaImage, Scene};

/// The maps that need more than the `tmxrasterizer` of Tiled 1.8, with what it lacks.
const TOO_NEW: [(&str, &str); 4] = [
    ("forest", "tiles that are parts of images"),
    ("tiled_oblique", "oblique maps"),
    ("isometric-infinite", "the right bounds for an infinite isometric map"),
    ("orthogonal-complex", "the right bounds for an image layer"),
];

fn load(path: &Path, level: Option<&str>) -> (Scene, TileMap) {
    let mut scene = Scene::new();
    let map = Loader::new().map(path, level).unwrap().parallax(false).add_to(&mut scene).unwrap();
    (scene, map)
}

fn draw(rig: &mut Rig, (scene, map): &mut (Scene, TileMap)) -> RgbaImage {
    rig.resize(map.camera(None).size).unwrap();
    rig.shot(scene, &map.camera(None), throng::Culling::Occlusion)
}

/// Leaves only plain tile objects: `tmxrasterizer` outlines shapes, has its own fonts, and drops objects from templates.
fn without_other_objects(text: &str) -> String {
    fn strip(parent: &mut serde_json::Value) {
        for layer in parent.get_mut("layers").and_then(|layers| layers.as_array_mut()).into_iter().flatten() {
            layer
                .get_mut("objects")
                .and_then(|all| all.as_array_mut())
                .into_iter()
                .for_each(|all| all.retain(|one| one.get("gid").is_some() && one.get("template").is_none()));
            strip(layer);
        }
    }
    if let Ok(mut json) = serde_json::from_str(text) {
        strip(&mut json);
        return json.to_string();
    }
    let document = roxmltree::Document::parse(text).unwrap();
    let others = document
        .descendants()
        .filter(|node| node.has_tag_name("object") && (!node.has_attribute("gid") || node.has_attribute("template")));
    let mut text = text.to_owned();
    others.rev().for_each(|node| text.replace_range(node.range(), ""));
    text
}

/// What `tmxrasterizer` makes of a map. It leaves that picture beside the map.
fn rasterized(map: &Path) -> RgbaImage {
    let output = map.with_extension("wanted.png");
    let mut command = std::process::Command::new("tmxrasterizer");
    command.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args([map, &output]);
    assert!(command.output().expect("tmxrasterizer, from Tiled").status.success(), "{map:?}");
    premultiplied(output)
}

#[test]
fn cells_and_tiles_of_odd_sizes_match_tmxrasterizer() {
    let (folder, mut rig, mut random) = (tempfile::tempdir().unwrap(), Rig::new([1, 1]), fastrand::Rng::with_seed(1));
    for round in 0..40 {
        let orientation = ["isometric", "staggered", "isometric", "orthogonal", "isometric"][round % 5];
        let [cell_width, cell_height, width, height] = [8..16, 4..10, 1..5, 1..5].map(|range| random.u32(range));
        let [tile_width, tile_height] = [cell_width, cell_height].map(|side| side + random.u32(..5));
        let [x, y] = [random.i32(-3..4), random.i32(-3..4)];
        let tile = RgbaImage::from_fn(tile_width, tile_height, |x, y| [x as u8 * 9, y as u8 * 9, 99, 255].into());
        tile.save(folder.path().join("tile.png")).unwrap();
        let size = format!(r#"width="{width}" height="{height}""#);
        let gids = vec!["1"; (width * height) as usize].join(",");
        let text = format!(
            r#"<map orientation="{orientation}" {size} tilewidth="{cell_width}" tileheight="{cell_height}">
            <tileset firstgid="1" name="t" tilewidth="{tile_width}" tileheight="{tile_height}">
            <tileoffset x="{x}" y="{y}"/><image source="tile.png"/></tileset>
            <layer name="l" {size}><data encoding="csv">{gids}</data></layer></map>"#
        );
        let path = folder.path().join("map.tmx");
        std::fs::write(&path, &text).unwrap();
        assert!(draw(&mut rig, &mut load(&path, None)) == rasterized(&path), "round {round}: {text}");
    }
}

#[test]
fn tiled_maps_match_tmxrasterizer() {
    let (copy, mut rig, mut wrong) = (tempfile::tempdir().unwrap(), Rig::new([1, 1]), Vec::new());
    let copied = |path: &Path| copy.path().join(path.strip_prefix(corpus("tiled")).unwrap());
    for path in files("tiled", &["png", "tsx", "tsj", "json", "tmx", "tmj"]) {
        std::fs::create_dir_all(copied(&path).parent().unwrap()).unwrap();
        std::fs::write(copied(&path), std::fs::read(path).unwrap()).unwrap();
    }
    for path in files("tiled", &["tmx", "tmj", "json"]).iter().map(|path| copied(path)) {
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        if TOO_NEW.iter().any(|(too_new, _)| name == *too_new)
            || !text.contains("renderorder") && path.ends_with("tilemap.json")
        {
            continue;
        }
        std::fs::write(&path, without_other_objects(&text)).unwrap();
        let (mut loaded, wanted) = (load(&path, None), rasterized(&path));
        let got = draw(&mut rig, &mut loaded);
        assert_eq!(got.dimensions(), wanted.dimensions(), "{name}");
        // Each rounds tints and opacities in its own way.
        let differing =
            got.pixels().zip(wanted.pixels()).filter(|(a, b)| (0..4).any(|c| a[c].abs_diff(b[c]) > 3)).count();
        // What is stretched or turned may take the next texel where two meet, and Tiled's tint lightens what is translucent.
        let sprites = loaded.0.groups().into_iter().flat_map(|group| Vec::from_iter(loaded.0.sprites(group).unwrap()));
        let resampled = sprites
            .into_iter()
            .any(|sprite| sprite.scale != throng::Vec2::ONE || (sprite.rotation * 2.0).sin().abs() > 1e-3);
        if differing > if resampled || text.contains("tintcolor") { got.len() / 4 / 400 } else { 0 } {
            wrong.push(format!("{name}: {differing} pixels"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_xml_and_json_of_a_map_are_the_same() {
    let mut rig = Rig::new([1, 1]);
    for name in [
        "excalibur-pairs/orthogonal-complex",
        "excalibur-pairs/orthogonal-infinite",
        "excalibur-isometric/isometric-infinite/isometric-infinite",
    ] {
        let [mut xml, mut json] = ["tmx", "tmj"].map(|form| load(&corpus(&format!("tiled/{name}.{form}")), None));
        assert!(draw(&mut rig, &mut xml) == draw(&mut rig, &mut json), "{name}");
        let data = |map: &TileMap| {
            let objects = map
                .layers
                .iter()
                .flat_map(|layer| &layer.objects)
                .map(|one| (one.id.clone(), one.class.clone(), one.properties.len()));
            (
                Vec::from_iter(objects),
                Vec::from_iter(map.layers.iter().map(|layer| (layer.name.clone(), layer.class.clone()))),
            )
        };
        assert_eq!(data(&xml.1), data(&json.1), "{name}");
    }
}

#[test]
fn ldtk_levels_match_their_exported_pictures() {
    let mut rig = Rig::new([1, 1]);
    for reference in files("ldtk/haxe-api-sample/sample/png", &["png"]) {
        let mut loaded = load(&corpus("ldtk/haxe-api-sample/sample.ldtk"), reference.file_stem().unwrap().to_str());
        // LDtk exports no entities, and leaves out the scale that it gives the background everywhere else.
        for layer in loaded.1.layers.iter().filter(|layer| layer.name == "background" || !layer.objects.is_empty()) {
            loaded.0.edit_group(layer.group).unwrap().visible = false;
        }
        let (got, wanted) = (draw(&mut rig, &mut loaded), premultiplied(&reference));
        let tiles = Vec::from_iter(got.pixels().zip(wanted.pixels()).filter(|(got, _)| got[3] == 255));
        assert!(got.dimensions() == wanted.dimensions() && tiles.len() * 2 > got.pixels().len(), "{reference:?}");
        assert_eq!(
            tiles.iter().filter(|(got, wanted)| (0..4).any(|c| got[c].abs_diff(wanted[c]) > 1)).count(),
            0,
            "{reference:?}"
        );
    }
}
