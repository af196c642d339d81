//! Tiled worlds, and what the maps of a scene share.

use crate::damage::{assert_survives_damage, assert_warned, savings};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::maps::{csv, ldtk, ldtk_level, letters, picture, tmx};
use crate::rig::{Rig, assert_pixels};
use serde_json::json;
use throng::formats::{Loader, Tile};
use throng::{Camera, Color, Filter, Scene, Vec2};

/// A folder with the maps `a_0_0.tmx` and `a_1_-1.tmx`, each of one tile, whose tileset is in both.
fn two_maps() -> Folder {
    let folder = Folder::new();
    picture("rrggwk rrggkw").save(folder.path("t.png")).unwrap();
    let animation = r#"<tile id="1"><animation><frame tileid="1" duration="9"/></animation></tile>"#;
    let tileset =
        format!(r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="t.png"/>{animation}</tileset>"#);
    for (name, gid) in [("a_0_0.tmx", "1"), ("a_1_-1.tmx", "2")] {
        folder.write(name, tmx("", [1, 1], &format!("{tileset}{}", csv([1, 1], gid))));
    }
    folder
}

#[test]
fn a_world_lays_out_its_maps_by_list_or_by_pattern() {
    let listed = r#"{"type": "world", "maps": [
        {"fileName": "a_0_0.tmx", "x": 10, "y": 0}, {"fileName": "a_1_-1.tmx", "x": 13, "y": -2}]}"#;
    let pattern =
        r#"{"patterns": [{"regexp": "a_(\\d+)_(-?\\d+)\\.tmx", "multiplierX": 3, "multiplierY": 2, "offsetX": 10}]}"#;
    let (folder, loader, mut rig) = (two_maps(), Loader::new(), Rig::new([5, 4]));
    let untyped = listed.replace(r#""type": "world","#, "");
    for text in savings(listed).into_iter().chain([pattern.into(), untyped.into()]) {
        let mut scene = Scene::new();
        let map = scene.load_map(folder.write("w.world", text)).unwrap();
        assert_eq!(letters(&rig.picture_from(&mut scene, &map.camera(None))), "...gg ...gg rr... rr...");
        assert_eq!((&*map.levels[1].name, map.layers[1].level, scene.atlases().count()), ("a_1_-1", 1, 1));
    }
    let read = |text: &str, level| loader.map(folder.write("w.world", text), level)?.add_to(&mut Scene::new());
    assert_eq!(read(pattern, Some("a_1_-1")).unwrap().bounds(), [[13.0, -2.0].into(), [15.0, 0.0].into()]);
    assert_refused(read(listed, Some("b")), &["names none of its 2 maps", "a_0_0"]);
    assert_refused(read(&pattern.replace("(-?", "(?:-?"), None), &["w.world: line 1: ", "two numbers"]);
    assert_refused(read(&pattern.replace("a_(", "a_(("), None), &["w.world: line 1: ", "`regexp`"]);
    assert_refused(read(r#"{"type": "world"}"#, None), &["without any map"]);
    assert_refused(read(r#"{"maps": [{"fileName": "w.world"}]}"#, None), &["not a Tiled map"]);
    loader.take_warnings();
    assert_eq!(read(&listed.replace("a_0_0", "gone"), None).unwrap().levels.len(), 1);
    assert_warned(&loader, &["gone.tmx"]);
    assert_survives_damage(&folder.write("w.world", listed));
}

#[test]
fn maps_share_a_tileset_until_the_last_goes_or_its_file_changes() {
    let (folder, mut scene) = (two_maps(), Scene::new());
    let first = scene.load_map(folder.path("a_0_0.tmx")).unwrap();
    let read = || Loader::new().map(folder.path("a_1_-1.tmx"), None).unwrap();
    let second = read().add_to(&mut scene).unwrap();
    let animated = Tile::new(0, 1);
    assert_eq!(first.tilesets[0].atlas, second.tilesets[0].atlas);
    assert_eq!(first.flipbook(animated).unwrap().unwrap(), second.flipbook(animated).unwrap().unwrap());

    let smooth = read().filter(Filter::Linear).add_to(&mut scene).unwrap();
    picture("bbbbbb bbbbbb").save(folder.path("t.png")).unwrap();
    let repainted = scene.load_map(folder.path("a_0_0.tmx")).unwrap();
    assert_eq!(scene.atlases().count(), 3);
    for map in [first, smooth, repainted] {
        map.remove(&mut scene);
    }
    let group = second.layers[0].group;
    let icon = second.sprite(Tile { flip_x: true, ..Tile::new(0, 2) }).unwrap();
    scene.add(group, icon.at(icon.position + Vec2::new(3.0, 1.0))).unwrap();
    assert_eq!(letters(&Rig::new([4, 2]).picture(&mut scene)), "ggkw ggwk");
    assert_refused(second.sprite(Tile::new(0, 3)), &["no tile 3"]);
    second.remove(&mut scene);
    assert_eq!(scene.atlases().count(), 0);
}

#[test]
fn a_map_with_mip_levels_is_even_when_drawn_small() {
    let folder = two_maps();
    let tileset = r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="t.png"/></tileset>"#;
    folder.write("m.tmx", tmx("", [4, 4], &format!("{tileset}{}", csv([4, 4], &["3"; 16].join(",")))));
    let mut file = folder.scene(r#"{"maps": [{"path": "m.tmx", "mipmaps": true}]}"#).unwrap();
    let camera = Camera::new([3, 3]).center([4.0, 4.0]).zoom(0.4);
    assert_pixels(&Rig::new([3, 3]).picture_from(&mut file.scene, &camera), |_, _| Color::rgb(128, 128, 128));
}

#[test]
fn ldtk_levels_decode_their_tileset_once_while_any_has_it() {
    let (folder, loader, mut scene) = (Folder::new(), Loader::new(), Scene::new());
    // Each decoding of this picture shows as a warning.
    folder.write("art/tïles.PNG", crate::aseprite::dot_with_profile([255; 4], b"no profile"));
    let layer = [json!({ "__tilesetDefUid": 5, "gridTiles": [{ "px": [0, 0], "t": 0, "f": 0 }] })];
    let levels = ["A", "B"].map(|name| ldtk_level(name, &layer));
    let path = folder.write("p.ldtk", ldtk("Stretch", json!([{ "identifier": "W", "levels": levels }])));
    let decodings = || loader.take_warnings().iter().filter(|warning| warning.contains("colour profile")).count();
    for _ in 0..2 {
        let maps = ["A", "B"].map(|level| loader.map(&path, Some(level)).unwrap().add_to(&mut scene).unwrap());
        assert_eq!((decodings(), maps[0].tilesets[0].atlas), (1, maps[1].tilesets[0].atlas));
        maps.into_iter().for_each(|map| map.remove(&mut scene));
    }
}
