//! Map layers that are merged into a sorted group.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::maps::{csv, letters, picture, tmx};
use crate::rig::assert_same;
use throng::formats::{Loader, MapBuilder, Tile, TileMap};
use throng::{Affine2, Atlas, Grid, Group, GroupId, Order, Scene, Sprite, Vec2};

/// Tiles of 2x2, by their numbers in a map: 1 leaves, 2 a trunk, 3 a small tree, 4 a rug, 5 four colours, 6 roots.
const SHEET: &str = "ggrrggbbrgrr ggrrr.bbbw..";
const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="t.png"/>
    <tile id="3"><properties><property name="foot" type="int" value="-1"/></properties></tile></tileset>"#;

fn folder(size: [u32; 2], layers: &str) -> Folder {
    let folder = Folder::new();
    picture(SHEET).save(folder.path("t.png")).unwrap();
    folder.write("m.tmx", tmx("", size, &format!("{TILESET}{layers}")));
    folder
}

struct Town {
    scene: Scene,
    map: TileMap,
    actors: GroupId,
}

impl Town {
    fn new(size: [u32; 2], gids: &str) -> Self {
        let mut scene = Scene::new();
        let mut map = scene.load_map(folder(size, &csv(size, gids)).path("m.tmx")).unwrap();
        let actors = scene.add_group(Group::new().order(Order::Y));
        map.merge(&mut scene, "l", actors).unwrap();
        Self { scene, map, actors }
    }

    fn shown_sprites(&self) -> Vec<Sprite> {
        let mut all = Vec::from_iter(self.scene.sprites(self.actors).unwrap().filter(|sprite| !sprite.hidden));
        let middle = |sprite: &Sprite| sprite.position + (0.5 - sprite.pivot.unwrap()) * 2.0;
        all.sort_by_key(|sprite| [middle(sprite).y as i32, middle(sprite).x as i32]);
        all
    }

    /// For each tile, row by row, the row at whose top its foot lies.
    fn feet(&self) -> String {
        self.shown_sprites().iter().map(|sprite| (sprite.position.y / 2.0).to_string()).collect()
    }
}

#[test]
fn a_unit_is_behind_all_of_a_tree_or_in_front_of_all() {
    let folder = folder([3, 3], &csv([3, 3], "1,1,1, 0,1,0, 0,2,0"));
    let mut rig = Rig::new([6, 6]);
    let mut with_unit_at = |foot: f32| {
        // The unit is a bar across the crown, wherever its foot is.
        let text = format!(
            r#"{{"size": [6, 6], "maps": [{{"path": "m.tmx", "name": "town", "merge": {{"l": "actors"}}}}],
            "groups": [{{"name": "actors", "sprites": [
                {{"image": "town/t/3", "scale": [3, 1], "position": [3, {foot}], "height": {}}}]}}]}}"#,
            foot - 2.0
        );
        let mut file = folder.scene(text).unwrap();
        let shown = letters(&rig.picture_from(&mut file.scene, &file.camera));
        rig.assert_draws(1);
        shown
    };
    assert_eq!(with_unit_at(5.5), "gggggg gggggg bbggbb ..gg.. ..rr.. ..rr..");
    assert_eq!(with_unit_at(6.0), "gggggg bbbbbb bbbbbb ..gg.. ..rr.. ..rr..");
}

#[test]
fn merging_moves_no_pixel_and_a_map_takes_its_tiles_along_when_it_goes() {
    let turned = csv([2, 2], &format!("{},{},1,{}", 0xa000_0005_u32, 0x4000_0005_u32, 0x2000_0005_u32));
    let objects = r#"<objectgroup name="o"><object gid="5" x="4" y="4"/></objectgroup>"#;
    let layers = format!(r##"<group name="all" offsetx="1" tintcolor="#ff8040">{turned}{objects}</group>"##);
    let mut scene = Scene::new();
    let file = Loader::new().map(folder([2, 2], &layers).path("m.tmx"), None).unwrap();
    let mut map = file.at([1.0, 2.0]).add_to(&mut scene).unwrap();
    map.set_tile(&mut scene, 1, [0, 1], None).unwrap();
    map.set_tile(&mut scene, 1, [1, 2], Some(Tile::new(0, 1))).unwrap();
    scene.edit_group(map.layers[1].group).unwrap().clip = Some([1.0, 0.0, 8.0, 8.0]);
    map.set_tile(&mut scene, 1, [-1, 0], Some(Tile::new(0, 2))).unwrap();
    let mut rig = Rig::new([8, 8]);
    let before = rig.picture(&mut scene);

    let stretched = scene.add_group(Group::new().transform(Affine2::from_scale(Vec2::new(1.0, 2.0))));
    assert_refused(map.merge(&mut scene, "all", stretched), &["scaled unevenly"]);
    let moved = Affine2::from_scale_angle_translation(Vec2::splat(2.0), std::f32::consts::PI, Vec2::new(3.0, 1.0));
    let actors = scene.add_group(Group::new().order(Order::Y).origin([40.0, -7.0]).transform(moved));
    map.merge(&mut scene, "all", actors).unwrap();
    assert_same(&rig.picture(&mut scene), &before);
    assert_eq!((scene.len(), scene.sprites(actors).unwrap().count()), (6, 6));
    assert_refused(map.merge(&mut scene, "l", actors), &["merged already"]);
    map.remove(&mut scene);
    assert_eq!((scene.len(), scene.atlases().count()), (0, 0));
}

#[test]
fn a_map_that_is_built_in_code_is_that_of_the_same_file() {
    let sheet = |prefix| Atlas::from_picture(picture(SHEET)).unwrap().grid(prefix, Grid::new([2, 2])).unwrap();
    let builder = || MapBuilder::new([3, 2], [2, 2]).unwrap().tileset(sheet("").pivots([0.5, 1.0])).unwrap();
    let tile_at = |[x, y]: [i32; 2]| (y == 0 || x == 1).then(|| Tile::new(0, y as u32));
    let mut scene = Scene::new();
    let mut map = builder().layer("l", tile_at).unwrap().build().add_to(&mut scene).unwrap();
    let actors = scene.add_group(Group::new().order(Order::Y));
    map.merge(&mut scene, "l", actors).unwrap();
    let (mut built, mut read) = (Town { scene, map, actors }, Town::new([3, 2], "1,1,1, 0,2,0"));
    assert_eq!((built.feet(), built.map.bounds()), (read.feet(), read.map.bounds()));
    let mut rig = Rig::new([6, 4]);
    assert_same(&rig.picture(&mut built.scene), &rig.picture(&mut read.scene));

    // Nothing tells that another built map has the same pictures.
    let other = builder().build().add_to(&mut built.scene).unwrap();
    assert_ne!(other.tilesets[0].atlas, built.map.tilesets[0].atlas);

    assert_refused(builder().layer("far", |_| Some(Tile::new(0, 6))), &["far", "[0, 0]", "no tile 6"]);
    assert_refused(builder().tileset(sheet("tile")), &["rising numbers", "tile0"]);
    assert_refused(MapBuilder::new([3, 0], [2, 2]), &["empty"]);
    assert_refused(MapBuilder::new([u32::MAX; 2], [2, 2]), &["cells"]);
}

#[test]
fn tiles_are_told_apart_into_trees_and_walls() {
    for (size, gids, feet) in [
        // One tree stands right behind another.
        ([1, 5], "1,2,1,1,2", "22555"),
        // Small trees touch with a seam.
        ([1, 3], "3,3,3", "123"),
        // A crown hangs out on both sides.
        ([5, 2], "1,1,1,1,1, 0,0,2,0,0", "222222"),
        // The far wall of a room does not take the foot of its sides.
        ([4, 3], "2,2,2,2, 2,0,0,2, 2,0,0,2", "31133333"),
        // A foot is at the lowest pixel of all that stands side by side.
        ([1, 2], "1,6", "1.51.5"),
        ([2, 1], "6,2", "11"),
        // A rug says where its foot is.
        ([1, 2], "0,4", "1"),
    ] {
        assert_eq!(Town::new(size, gids).feet(), feet, "{gids}");
    }
}

#[test]
fn edits_give_the_feet_that_a_fresh_map_has() {
    let rng = &mut fastrand::Rng::with_seed(5);
    let random_gid = |rng: &mut fastrand::Rng| [0, 0, 1, 1, 1, 2, 3, 4, 6][rng.usize(..9)];
    let mut gids: [u32; 63] = std::array::from_fn(|_| random_gid(rng));
    let fresh = |gids: &[u32]| Town::new([9, 7], &Vec::from_iter(gids.iter().map(u32::to_string)).join(","));
    let mut town = fresh(&gids);
    for _ in 0..150 {
        let index = rng.usize(..gids.len());
        gids[index] = random_gid(rng);
        let (cell, tile) =
            ([index as i32 % 9, index as i32 / 9], gids[index].checked_sub(1).map(|id| Tile::new(0, id)));
        town.map.set_tile(&mut town.scene, 0, cell, tile).unwrap();
        assert_eq!(town.map.layers[0].tile(cell), tile);
        let placings = |town: &Town| {
            Vec::from_iter(town.shown_sprites().iter().map(|sprite| (sprite.position, sprite.pivot, sprite.depth)))
        };
        assert_eq!(placings(&town), placings(&fresh(&gids)));
    }
}

#[test]
fn a_scene_files_wrong_merge_is_told_with_its_place() {
    let folder = folder([1, 1], &csv([1, 1], "1"));
    let text = |merge: &str| {
        let groups = r#"[{"name": "a", "order": "creation"}, {"name": "twice"}, {"name": "twice"}]"#;
        format!(r#"{{"maps": [{{"path": "m.tmx", "merge": {{{merge}}}}}], "groups": {groups}}}"#)
    };
    assert_refused(folder.scene(text(r#""x": "a""#)), &["maps[0].merge.x: ", "names no layer"]);
    assert_refused(folder.scene(text(r#""l": "x""#)), &["maps[0].merge.l: ", "names no group"]);
    assert_refused(folder.scene(text(r#""l": "twice""#)), &["one group, and \"twice\" names 2"]);
    let as_mask = text(r#""l": "a""#)
        .replace(r#""path""#, r#""name": "m", "path""#)
        .replace(r#""name": "twice""#, r#""mask": "m/l""#);
    assert_refused(folder.scene(as_mask), &["groups[1].mask: ", "is merged into another group"]);
    let loader = Loader::new();
    loader.scene(folder.write("s.json", text(r#""l": "a""#)), None).unwrap();
    crate::damage::assert_warned(&loader, &["maps[0].merge: \"a\" is not sorted"]);
}

#[test]
fn a_scene_file_hides_shows_fades_and_masks_a_maps_layers() {
    let hidden = csv([2, 1], "4,0").replace(r#"name="l""#, r#"name="rug" visible="0""#);
    let folder = folder([2, 1], &format!(r#"<group name="all">{}</group>{hidden}"#, csv([2, 1], "1,1")));
    let text = |keys: &str| {
        let spot = r#"{"name": "spot", "sprites": [{"shape": {"rect": 2}, "position": [2, 1]}]}"#;
        let groups = if keys.contains("spot") { spot } else { "" };
        format!(r#"{{"size": [4, 1], "maps": [{{"path": "m.tmx", "name": "m", {keys}}}], "groups": [{groups}]}}"#)
    };
    let mut rig = Rig::new([4, 1]);
    for (layers, alphas) in [
        (r#""l": {"visible": false}"#, [0; 4]),
        (r#""all": {"visible": false}, "rug": {"visible": true}"#, [255, 255, 0, 0]),
        (r#""all": {"opacity": 0.2}"#, [51; 4]),
        (r#""all": {"opacity": 0.2, "mask": "spot"}, "l": {"opacity": 0.6}"#, [0, 153, 153, 0]),
        (r#""l": {"mask": "m/rug", "mask_inverted": true}, "rug": {"visible": true}"#, [0, 0, 255, 255]),
    ] {
        let mut file = folder.scene(text(&format!(r#""layers": {{{layers}}}"#))).unwrap();
        let picture = rig.picture_from(&mut file.scene, &file.camera);
        assert_eq!([0, 1, 2, 3].map(|x| picture[(x, 0)][3]), alphas, "{layers}");
    }
    for (keys, causes) in [
        (r#""layers": {"x": {}}"#, ["maps[0].layers.x: ", "names no layer"]),
        (r#""layers": {"l": {"opacity": 2}}"#, ["maps[0].layers.l: ", "not from 0 to 1"]),
        (r#""layers": {"l": {"mask": "x"}}"#, ["maps[0].layers.l.mask: ", "names no group"]),
        (r#""layers": {"l": {"mask": "m/l"}}"#, ["maps[0].layers.l.mask: ", "mask"]),
        (r#""layers": {"all": {"opacity": 0}}, "merge": {"l": "spot"}"#, ["maps[0].layers.all: ", "\"l\" is merged"]),
    ] {
        assert_refused(folder.scene(text(keys)), &causes);
    }
}

#[test]
fn tiles_with_one_foot_line_cover_each_other_as_in_a_fresh_map() {
    // The first layer's tiles are wider than their cells, and the second layer is merged in front of it.
    let wide = r#"<tileset firstgid="7" name="w" tilewidth="4" tileheight="2"><image source="t.png"/></tileset>"#;
    let fresh = |gids: &[u32]| {
        let first = csv([5, 3], &Vec::from_iter(gids.iter().map(u32::to_string)).join(","));
        let second = csv([5, 3], "0,0,0,0,0, 0,0,5,0,0, 0,0,0,0,0");
        let mut scene = Scene::new();
        let mut map = scene.load_map(folder([5, 3], &format!("{wide}{first}{second}")).path("m.tmx")).unwrap();
        let actors = scene.add_group(Group::new().order(Order::Y));
        map.merge(&mut scene, "l", actors).unwrap();
        Town { scene, map, actors }
    };
    let from_the_back = |town: &Town| {
        let mut shown = Vec::from_iter(town.scene.sprites(town.actors).unwrap().filter(|sprite| !sprite.hidden));
        shown.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        Vec::from_iter(shown.iter().map(|it| (it.position, it.pivot, town.scene.image_texels(it.image).unwrap())))
    };
    let (rng, mut gids) = (&mut fastrand::Rng::with_seed(2), [0, 7, 0, 0, 8, 0, 0, 0, 9, 0, 0, 2, 0, 0, 0]);
    let mut town = fresh(&gids);
    for _ in 0..80 {
        let index = rng.usize(..gids.len());
        gids[index] = [0, 1, 1, 2, 7, 8, 9][rng.usize(..7)];
        let tile = gids[index].checked_sub(1).map(|id| Tile::new((id / 6) as u16, id % 6));
        town.map.set_tile(&mut town.scene, 0, [index as i32 % 5, index as i32 / 5], tile).unwrap();
        assert_eq!(from_the_back(&town), from_the_back(&fresh(&gids)));
    }
}
