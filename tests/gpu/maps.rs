//! Tiled maps and LDtk projects.

use crate::damage::{assert_survives_damage, assert_warned, savings};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_same, bytes, painted};
use base64::Engine;
use serde_json::json;
use std::io::Write;
use std::time::Duration;
use throng::formats::{Loader, MapFile, Shape, Tile, TileMap};
use throng::{Color, DVec2, RgbaImage, Scene, Vec2};

const LETTERS: [(char, Color); 6] =
    [('r', RED), ('g', GREEN), ('b', BLUE), ('w', Color::WHITE), ('k', Color::BLACK), ('.', Color::TRANSPARENT)];

/// A picture from rows of letters.
pub fn picture(rows: &str) -> RgbaImage {
    let rows: Vec<_> = rows.split(' ').map(str::as_bytes).collect();
    let color = |letter: u8| LETTERS.iter().find(|entry| entry.0 == char::from(letter)).unwrap().1;
    painted(rows[0].len() as u32, rows.len() as u32, |x, y| color(rows[y as usize][x as usize]))
}

pub fn letters(picture: &RgbaImage) -> String {
    let letter =
        |pixel: &image::Rgba<u8>| LETTERS.iter().find(|entry| bytes(entry.1) == pixel.0).map_or('?', |entry| entry.0);
    Vec::from_iter(picture.rows().map(|row| String::from_iter(row.map(letter)))).join(" ")
}

/// Four tiles of 2x2: one with four colours, then red, green and blue.
const TILESET: &str =
    r#"<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="art\tïles.PNG"/></tileset>"#;

struct Bench {
    folder: Folder,
    loader: Loader,
    rig: Rig,
    scene: Scene,
}

impl Bench {
    fn new() -> Self {
        let folder = Folder::new();
        picture("rgrrggbb bwrrggbb").save_with_format(folder.path("art/tïles.PNG"), image::ImageFormat::Png).unwrap();
        Self { folder, loader: Loader::new(), rig: Rig::new([1, 1]), scene: Scene::new() }
    }

    fn read(&self, text: impl AsRef<[u8]>, level: Option<&str>) -> throng::Result<MapFile> {
        self.loader.map(self.folder.write("MAP", text), level)
    }

    fn add(&mut self, file: throng::Result<MapFile>) -> TileMap {
        self.scene = Scene::new();
        file.unwrap().add_to(&mut self.scene).unwrap()
    }

    fn load(&mut self, text: impl AsRef<[u8]>) -> TileMap {
        self.add(self.read(text, None))
    }

    fn shown(&mut self, map: &TileMap) -> String {
        self.rig.resize(map.camera(None).size).unwrap();
        letters(&self.rig.picture_from(&mut self.scene, &map.camera(None)))
    }

    #[track_caller]
    fn assert_draws(&mut self, text: impl AsRef<[u8]>, wanted: &str) -> TileMap {
        let map = self.load(text);
        assert_eq!(self.shown(&map), wanted);
        map
    }
}

pub fn tmx(attributes: &str, [width, height]: [u32; 2], body: &str) -> String {
    let kind = if attributes.contains("orientation") { "" } else { r#"orientation="orthogonal""# };
    let cell = if attributes.contains("tilewidth") { "" } else { r#"tilewidth="2" tileheight="2""# };
    format!(
        "<?xml version=\"1.0\"?>\n<map {kind} {cell} {attributes} width=\"{width}\" height=\"{height}\">\n{body}\n</map>"
    )
}

pub fn csv([width, height]: [u32; 2], gids: &str) -> String {
    format!(
        "\n<layer name=\"l\" width=\"{width}\" height=\"{height}\">\n<data encoding=\"csv\">\n{gids}\n</data></layer>"
    )
}

#[test]
fn every_encoding_of_both_forms_draws_the_same_however_it_was_saved() {
    let gids: [u32; 4] = [1, 0, 0x8000_0001, 4];
    let (raw, mut bench): (&[u8], _) = (bytemuck::cast_slice(&gids), Bench::new());
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(vec![], Default::default()),
        flate2::write::GzEncoder::new(vec![], Default::default()),
    );
    zlib.write_all(raw).and(gzip.write_all(raw)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(raw, ruzstd::encoding::CompressionLevel::Fastest);
    let xml = |data: String| {
        tmx("", [2, 2], &format!("{TILESET}<layer width=\"2\" height=\"2\"><data {data}</data></layer>"))
    };
    let json = |mut layer: serde_json::Value| {
        layer.as_object_mut().unwrap().extend(
            [("type", json!("tilelayer")), ("width", json!(2)), ("height", json!(2))]
                .map(|(key, value)| (key.into(), value)),
        );
        let tilesets = [json!({ "firstgid": 1, "source": "art\\t.TSX" })];
        format!(
            "{:#}",
            json!({ "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 2, "tileheight": 2, "tilesets": tilesets, "layers": [layer] })
        )
    };
    bench.folder.write("art/t.TSX", TILESET.replace("art\\", ""));
    let mut texts = vec![xml("encoding=\"csv\">\n1,0,\n2147483649,4\n".into()), json(json!({ "data": gids }))];
    texts.push(xml(r#"><tile gid="1"/><tile/><tile gid="2147483649"/><tile gid="4"/>"#.into()));
    for (name, bytes) in
        [("", raw.into()), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        let data = base64::engine::general_purpose::STANDARD.encode(bytes);
        texts.push(xml(format!("encoding=\"base64\" compression=\"{name}\">\n  {data}\n")));
        texts.push(json(json!({ "encoding": "base64", "compression": name, "data": data })));
    }
    texts.push(xml("encoding=\"csv\"><!-- a -->\n1,0,<!-- b -->\n2147483649,4\n".into()));
    for bytes in texts.iter().flat_map(|text| savings(text)) {
        bench.assert_draws(bytes, "rg.. bw.. grbb wbbb");
    }
    assert_eq!(bench.loader.take_warnings(), [""; 0]);
    [0, 1, 5].into_iter().for_each(|index| assert_survives_damage(&bench.folder.write("MAP", &texts[index])));
}

#[test]
fn flips_orders_and_orientations_place_tiles_as_tiled_does() {
    let mut bench = Bench::new();
    let mut draws = |attributes: &str, size, gids: &str, wanted| {
        bench.assert_draws(tmx(attributes, size, &format!("{TILESET}{}", csv(size, gids))), wanted);
    };
    let flips = Vec::from_iter((0..8_u32).map(|flags| (flags << 29 | 1).to_string())).join(",");
    draws("", [8, 1], &flips, "rgrbbwgwgrbrwbwg bwgwrgrbwbwggrbr");
    for (order, wanted) in [("right-down", "bb bb"), ("left-up", "rr bb")] {
        let gids = if order == "right-down" { "2,0,4,4" } else { "2,3,4,4" };
        draws(&format!("renderorder=\"{order}\" tilewidth=\"1\" tileheight=\"1\""), [2, 2], gids, wanted);
    }
    let cell = "tilewidth=\"4\" tileheight=\"2\"";
    draws(&format!("orientation=\"isometric\" {cell}"), [2, 2], "2,3,4,1", "..rr.... bbrrgg.. bbrggg.. ..bw....");
    draws("orientation=\"staggered\" staggeraxis=\"y\" staggerindex=\"odd\"", [2, 2], "2,3,4,0", "rrgg. rbbg. .bb..");
    draws("orientation=\"staggered\" staggeraxis=\"x\" staggerindex=\"even\"", [2, 1], "2,3", ".gg rrg rr.");
    draws("orientation=\"hexagonal\" hexsidelength=\"2\" staggeraxis=\"x\"", [2, 1], "2,3221225473", "rr.. rrwb ..gr");
    draws("orientation=\"hexagonal\" hexsidelength=\"2\"", [1, 1], "805306369", "wb gr");
    draws("orientation=\"oblique\" skewx=\"1\"", [1, 2], "2,3", ".rr. .rr. ..gg ..gg");
}

#[test]
fn infinite_maps_groups_image_layers_and_parallax() {
    let mut bench = Bench::new();
    let chunk = r#"<layer name="l"><data encoding="csv"><chunk x="-17" y="16" width="2" height="1">2,3</chunk></data></layer><layer><data/></layer>"#;
    let map = bench.load(tmx("infinite=\"1\"", [1, 1], &format!("{TILESET}{chunk}")));
    assert_eq!(
        (map.bounds(), map.layers[0].tile([-16, 16])),
        ([DVec2::new(-64.0, 32.0), DVec2::new(0.0, 64.0)], Some(Tile::new(0, 2)))
    );

    let image = r##"<imagelayer name="i" offsety="1" repeatx="1" tintcolor="#ffff00"><image source="art/héro.png" trans="00ff00"/></imagelayer>"##;
    let body = format!(
        r##"{TILESET}<group offsetx="1" tintcolor="#ff00ff" parallaxx="0.5">{}{image}</group><group visible="0">{}</group>"##,
        csv([1, 1], "1"),
        csv([1, 1], "4")
    );
    let map = bench.assert_draws(tmx("parallaxoriginx=\"1.5\"", [1, 1], &body), ".rk .r?");
    assert_eq!(Vec::from_iter(map.layers.iter().map(|layer| layer.parent)), [None, Some(0), Some(0), None, Some(3)]);
    // The camera moves by 2, and the layers by 1.
    let moved = bench.rig.picture_from(&mut bench.scene, &map.camera(None).center([3.5, 1.0]));
    assert_eq!(letters(&moved), "rk. r?r");
}

#[test]
fn objects_take_from_their_templates_and_tiles_and_reach_the_user() {
    let mut bench = Bench::new();
    let tiles = r#"<tileset name="c" objectalignment="topleft"><tile id="7" type="coin" x="2" width="4"><image source="tïles.PNG"/>
        <properties><property name="worth" type="int" value="1"/><property name="kind" value="gold"/></properties>
        <objectgroup><object id="1" x="1" y="1"><point/></object></objectgroup></tile></tileset>"#;
    bench.folder.write("art/c.tsx", tiles);
    bench.folder.write(
        "art/coin.tj",
        r#"{"tileset": {"firstgid": 3, "source": "c.tsx"}, "object": {"gid": 10, "name": "n", "width": 2, "height": 1,
        "properties": [{"name": "worth", "type": "int", "value": 5}]}}"#,
    );
    let objects = r#"<objectgroup name="o">
        <object id="1" gid="1" x="0" y="2" rotation="90"/><object id="2" gid="2147483649" x="2" y="4"/><object id="9" gid="4" x="2" y="3"/>
        <object id="3" template="art/coin.tj" x="0" y="0"><properties><property name="all" type="list"><item type="bool" value="true"/>
            <item type="class"><properties><property name="note">a
b</property></properties></item></property></properties></object>
        <object id="4" x="1" y="2"><polygon points="0,0 2,-1.5"/></object></objectgroup>"#;
    let text = tmx("", [2, 2], &format!("{TILESET}{objects}"));
    let map = bench.assert_draws(&text, "rg.. ..bb brgr wgwb");
    let [.., coin, polygon] = &map.layer("o").unwrap().objects[..] else { panic!() };
    assert_eq!((&*coin.id, &*coin.name, &*coin.class, &coin.shape), ("3", "n", "coin", &Shape::Tile(Tile::new(1, 7))));
    assert_eq!(json!(coin.properties), json!({ "worth": 5, "kind": "gold", "all": [true, { "note": "a\nb" }] }));
    assert!(
        coin.handle.is_some()
            && polygon.handle.is_none()
            && polygon.shape == Shape::Polygon(vec![Vec2::ZERO, Vec2::new(2.0, -1.5)])
    );
    assert_eq!(map.tilesets[1].tiles[&7].objects[0].shape, Shape::Point);
    assert!(bench.loader.take_warnings()[0].ends_with("are not drawn: it has 1"));
    assert_survives_damage(&bench.folder.path("MAP"));

    let label = r##"<objectgroup><object x="0" y="0" width="40" height="20"><text color="#ff0000" halign="right" valign="bottom" bold="1">I</text></object></objectgroup>"##;
    let map = bench.load(tmx("", [20, 10], label));
    let shown = bench.shown(&map);
    assert!(shown.contains('r') && shown.split(' ').all(|row| row.starts_with(&".".repeat(33))), "{shown}");
}

#[test]
fn tiles_animate_in_step_and_change_by_their_cells() {
    let mut bench = Bench::new();
    let frames = r#"<tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="3" duration="100"/></animation></tile></tileset>"#;
    let map_of = |attributes: &str, gids| {
        tmx(attributes, [3, 1], &format!("{}{}", TILESET.replace("</tileset>", frames), csv([3, 1], gids)))
    };
    let mut map = bench.assert_draws(map_of("", "2,0,3"), "rr..gg rr..gg");
    bench.scene.clock = Duration::from_millis(150);
    for (cell, tile) in [([1, 0], Some(Tile::new(0, 1))), ([2, 0], None)] {
        map.set_tile(&mut bench.scene, 0, cell, tile).unwrap();
        assert_eq!(map.layers[0].tile(cell), tile);
    }
    assert_eq!(bench.shown(&map), "bbbb.. bbbb..");
    map.set_tile(&mut bench.scene, 0, [0, 0], Some(Tile { flip_y: true, ..Tile::new(0, 0) })).unwrap();
    assert_refused(map.set_tile(&mut bench.scene, 0, [0, 0], Some(Tile::new(0, 4))), &["no tile 4"]);
    assert_eq!(bench.shown(&map), "bwbb.. rgbb..");
    assert_eq!(
        (map.layers[0].cell_at([5.0, 1.0]), map.layers[0].cell_center([2, 0])),
        (Some([2, 0]), Some(Vec2::new(5.0, 1.0)))
    );
    map.remove(&mut bench.scene);
    assert!(bench.scene.is_empty() && bench.scene.groups().is_empty());

    // Where tiles overlap, a new one goes between its neighbours.
    let narrow = "tilewidth=\"1\" tileheight=\"2\"";
    let mut map = bench.assert_draws(map_of(narrow, "4,0,3"), "bbg bbg");
    map.set_tile(&mut bench.scene, 0, [1, 0], Some(Tile::new(0, 0))).unwrap();
    assert_eq!(bench.shown(&map), "brg bbg");
    bench.assert_draws(map_of(narrow, "4,1,3"), "brg bbg");
}

#[test]
fn damaged_maps_give_the_place_and_what_is_left_out_is_told() {
    let (bench, good) = (Bench::new(), tmx("", [2, 1], &format!("{TILESET}{}", csv([2, 1], "1,2"))));
    for (from, to, wanted) in [
        ("1,2", "0,x", "line 5: value 2 of the data is \"x\""),
        ("1,2", "1", "line 5: the data has 1 tiles, and there are 2 cells"),
        ("\"csv\"", "\"base64\"", "line 5: the base64 is damaged"),
        ("orthogonal", "round", "line 2: `orientation` is \"round\", not one of orthogonal"),
        ("tïles", "gone", "line 3: "),
        ("name=\"t\"", "source=\"gone.tsx\"", "gone.tsx: No such file"),
    ] {
        assert_refused(bench.read(good.replace(from, to), None), &["MAP: ", wanted]);
    }
    assert_refused(bench.read(&good, Some("Cave")), &["only an LDtk project has levels"]);
    assert_refused(bench.loader.atlas(bench.folder.path("MAP")), &["it is a map, not an atlas"]);
    bench.loader.take_warnings();
    bench.read(good.replace("1,2", "9,9").replace("name=\"l\"", "mode=\"overlay\""), None).unwrap();
    let warnings = bench.loader.take_warnings();
    assert!(
        warnings[0].contains("line 4: the blend mode \"overlay\"")
            && warnings[1].contains("no tileset has tile 9, which is in cell 0, 0"),
        "{warnings:?}"
    );
}

#[test]
fn a_missing_file_is_an_error_only_if_something_visible_needs_it() {
    let mut bench = Bench::new();
    let tileset = |inside| format!(r#"<tileset firstgid="9" tilewidth="2" tileheight="2">{inside}</tileset>"#);
    let frames = r#"<tile id="0"><image source="art/héro.png"/><animation><frame tileid="1" duration="9"/></animation></tile>
        <tile id="1"><image source="gone.png"/></tile>"#;
    let (cell, object) =
        (csv([1, 1], "9").replace("name=\"l\"", "SHOWN"), r#"<objectgroup><object gid="9" SHOWN/></objectgroup>"#);
    for (body, cause) in [
        (format!(r#"<tileset firstgid="9" source=":/gone.tsx"/>{cell}"#), "gone.tsx: No such file"),
        (tileset(r#"<image source="gone.png"/>"#) + object, "gone.png: No such file"),
        (tileset(r#"<image source="art/héro.png"/>"#) + &cell, "no 2x2 cell"),
        (tileset(frames) + &cell, "gone.png: No such file"),
        (
            r#"<group SHOWN><imagelayer><image source="gone.png"/></imagelayer></group>"#.into(),
            "gone.png: No such file",
        ),
        (r#"<objectgroup SHOWN><object template="gone.tx"/></objectgroup>"#.into(), "gone.tx: No such file"),
    ] {
        let text = tmx("", [1, 1], &format!("{TILESET}{}{body}", csv([1, 1], "2")));
        bench.assert_draws(text.replace("SHOWN", "visible=\"0\""), "rr rr");
        assert!(bench.loader.take_warnings().concat().contains(cause), "{body}");
        assert_refused(bench.read(text.replace("SHOWN", ""), None), &["MAP: line ", "cannot be drawn", cause]);
    }
    bench.loader.take_warnings();
    let atlas = bench.loader.atlas(bench.folder.write("t.tsx", tileset(frames))).unwrap();
    assert!(atlas.names().eq(["0"]) && bench.loader.take_warnings().concat().contains("gone.png"));
    let nothing_left = bench.folder.write("t.tsx", tileset(frames).replace("héro", "gone"));
    assert_refused(bench.loader.atlas(nothing_left), &["t.tsx: line 1: ", "gone.png"]);
}

#[test]
fn paths_are_found_as_on_windows_and_image_layers_share_a_picture() {
    let mut bench = Bench::new();
    for path in ["ART/TÏLES.png", ".\\gone\\..\\art\\tïles.PNG"] {
        let layer = format!(r#"<imagelayer><image source="{path}"/></imagelayer>"#);
        bench.assert_draws(tmx("", [1, 1], &layer.repeat(3)), "rgrrggbb bwrrggbb");
        assert_warned(&bench.loader, &["art/tïles.PNG is used"]);
    }
}

#[test]
fn a_groups_blend_mode_reaches_tiles_and_texts_and_a_text_past_its_box_is_told() {
    let mut bench = Bench::new();
    let text = r##"<objectgroup><object x="-9" y="-14" width="5" height="5"><text color="#0000ff">██</text></object></objectgroup>"##;
    let body = format!("{TILESET}{}<group mode=\"add\">{}{text}</group>", csv([1, 1], "2"), csv([1, 1], "3"));
    bench.assert_draws(tmx("", [1, 1], &body), "ww ww");
    assert_warned(&bench.loader, &["x19, and is not clipped to its 5x5 box"]);
}

#[test]
fn a_wrong_record_costs_a_tiled_map_only_itself() {
    let mut bench = Bench::new();
    let good = tmx("", [2, 1], &format!("{TILESET}{}", csv([2, 1], "2,3")));
    bench.folder.write("broken.png", "\0");
    let (whole, end) = ("rrgg rrgg", "</map>");
    for (before, extra, wanted, warning) in [
        ("3\n</data>", "-", "rr.. rr..", "line 5: value 2 of the data is \"-3\""),
        ("name=\"l\"", "opacity=\"0,5\" ", whole, "line 4: `opacity` is \"0,5\""),
        ("name=\"l\"", "tintcolor=\"#red\" ", whole, "line 4: `tintcolor` is \"#red\""),
        ("orientation=", "renderorder=\"any\" ", whole, "line 2: `renderorder` is \"any\""),
        ("</tileset>", "<tile/>", whole, "line 3: `id` is missing"),
        ("</tileset>", "<tile id=\"1\"><animation><frame/></animation></tile>", whole, "line 3: `tileid` is missing"),
        (
            end,
            r#"<objectgroup><object x="?"/><object gid="4" y="2"/></objectgroup>"#,
            "bbgg bbgg",
            "the object is left out",
        ),
        (end, &csv([2, 1], "4"), whole, "the data has 1 tiles, and there are 2 cells; the layer's data is left out"),
        (end, r#"<tileset firstgid="9"><image source="art/héro.png"/></tileset>"#, whole, "`tilewidth` is missing"),
        (end, r#"<imagelayer visible="0"><image source="broken.png"/></imagelayer>"#, whole, "broken.png: "),
        (end, r#"<properties><property name="n" type="int" value="many"/></properties>"#, whole, "`value` is \"many\""),
    ] {
        bench.assert_draws(good.replace(before, &format!("{extra}{before}")), wanted);
        assert_warned(&bench.loader, &[warning]);
    }
}

/// Compares a file's picture, on its own background, with the one that its editor exported.
fn assert_matches_export(name: &str, map: &str) {
    let folder = std::path::Path::new("tests/faults").join(name);
    let mut bench = Bench::new();
    let map = bench.add(bench.loader.map(folder.join(map), None));
    bench.rig.resize(map.camera(None).size).unwrap();
    let wanted = crate::atlases::texels(throng::Atlas::load(folder.join("right.png")).unwrap(), "");
    assert_same(&bench.rig.picture_from(&mut bench.scene, &map.camera(None)), &wanted);
}

#[test]
fn a_map_does_not_turn_a_photograph() {
    assert_matches_export("tiled-exif", "map.tmx");
}

#[test]
fn half_pixels_are_rounded_as_tiled_rounds_them() {
    assert_matches_export("tiled-half-pixel", "map.tmx");
    let moved = csv([1, 1], "1").replace("name=\"l\"", "offsetx=\"0.5\"");
    Bench::new().assert_draws(tmx("", [1, 1], &format!("{TILESET}{moved}")), ".rg .bw");
}

#[test]
fn ldtk_projects_from_before_version_1_are_read() {
    assert_matches_export("old-ldtk", "old.ldtk");

    // LDtk 0.7 numbered no IntGrid values, listed only filled cells, and gave entities no size.
    let mut bench = Bench::new();
    let grid = json!({ "__type": "IntGrid", "__cHei": 2, "intGrid": [{ "coordId": 3, "v": 0 }] });
    let entity = json!({ "defUid": 2, "px": [0, 0], "__tile": { "tilesetUid": 5, "srcRect": [2, 0, 2, 2] } });
    let level = ldtk_level("A", &[json!({ "__type": "Entities", "entityInstances": [entity] }), grid]);
    let mut project: serde_json::Value = serde_json::from_str(&ldtk("Stretch", json!(null))).unwrap();
    project["levels"] = json!([level]);
    project["defs"]["layers"][0]["intGridValues"] = json!([{ "color": "#00ff00" }]);
    project["defs"]["entities"][0] = json!({ "uid": 2, "width": 3, "height": 1 });
    let map = bench.assert_draws(project.to_string(), "rrrk kkkk kkgg kkgg");
    assert_eq!([[0, 0], [1, 1]].map(|cell| map.layers[1].value(cell)), [Some(0), Some(1)]);
    // A script that rewrote it may have given whole numbers a point.
    bench.assert_draws(project.to_string().replace(":2,", ":2.0,").replace("[2,", "[2.0,"), "rrrk kkkk kkgg kkgg");
    assert_warned(&bench.loader, &[]);
}

#[test]
fn a_wrong_record_costs_an_ldtk_project_only_itself() {
    let mut bench = Bench::new();
    let tiles = json!({ "__tilesetDefUid": 5, "gridTiles": [{ "px": [0, 0], "t": 1 }, { "px": [2, 0], "t": 2 }] });
    let levels = [ldtk_level("A", &[tiles, json!({})]), ldtk_level("B", &[])];
    let good: serde_json::Value = serde_json::from_str(&ldtk("Stretch", json!([{ "levels": levels }]))).unwrap();
    let whole = "rrgg rrgg kkkk kkkk";
    for (pointer, value, wanted, warning) in [
        ("/worlds/0/levels/0/layerInstances/0/gridTiles/1/t", json!(-1), "rrkk rrkk kkkk kkkk", "`gridTiles` is wrong"),
        ("/worlds/0/levels/0/layerInstances/0/__opacity", json!("full"), whole, "`__opacity` is not a number"),
        (
            "/worlds/0/levels/0/layerInstances/0/entityInstances",
            json!([{}]),
            whole,
            "`px` is missing; the entity is left",
        ),
        ("/worlds/0/levels/0/layerInstances/1/__gridSize", json!(0), whole, "the layer is left out"),
        ("/worlds/0/levels/1/pxWid", json!("wide"), whole, "the level is left out"),
        ("/defs/entities/0/tileRenderMode", json!("Newer"), whole, "`tileRenderMode` is not a known mode"),
        ("/defs/tilesets/0/enumTags/0", json!(7), whole, "an entry of `enumTags` is wrong"),
        ("/bgColor", json!("blue?"), whole, "`bgColor` is not a colour"),
    ] {
        let mut project = good.clone();
        *project.pointer_mut(pointer).unwrap() = value;
        let map = bench.add(bench.read(format!("{project:#}"), Some("A")));
        assert_eq!(bench.shown(&map), wanted);
        assert_warned(&bench.loader, &[warning]);
    }
}

pub fn ldtk_level(name: &str, layers: &[serde_json::Value]) -> serde_json::Value {
    let complete = |layer: &serde_json::Value| {
        let mut all = json!({ "__identifier": "l", "__type": "Tiles", "__cWid": 2, "__gridSize": 2, "__opacity": 1, "__pxTotalOffsetX": 0,
            "__pxTotalOffsetY": 0, "layerDefUid": 1, "autoLayerTiles": [], "gridTiles": [], "entityInstances": [] });
        all.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone());
        all
    };
    json!({ "identifier": name, "worldX": -1, "worldY": -1, "pxWid": 4, "pxHei": 4, "__bgColor": "#000000",
        "fieldInstances": [{ "__identifier": "music", "__value": name }], "layerInstances": Vec::from_iter(layers.iter().map(complete)) })
}

pub fn ldtk(mode: &str, worlds: serde_json::Value) -> String {
    let tileset = json!({ "uid": 5, "identifier": "t", "relPath": "art\\tïles.PNG", "pxWid": 8, "pxHei": 2, "tileGridSize": 2, "spacing": 0, "padding": 0,
        "enumTags": [{ "enumValueId": "Solid", "tileIds": [1] }] });
    let entity = json!({ "uid": 2, "tileRenderMode": mode, "nineSliceBorders": [1, 0, 0, 1] });
    let defs = json!({ "layers": [{ "uid": 1, "intGridValues": [{ "value": 3, "color": "#00ff00" }] }], "entities": [entity], "tilesets": [tileset] });
    format!("{:#}", json!({ "bgColor": "#0000ff", "defs": defs, "worlds": worlds }))
}

#[test]
fn ldtk_levels_draw_their_tiles_backgrounds_and_grids_from_any_world_or_file() {
    let mut bench = Bench::new();
    let tile = |x, y, t, f| json!({ "px": [x, y], "t": t, "f": f });
    let front = json!({ "__tilesetDefUid": 5, "__pxTotalOffsetX": 1, "gridTiles": [tile(2, 0, 0, 1)] });
    let auto =
        json!({ "__identifier": "auto", "__tilesetDefUid": 5, "autoLayerTiles": [tile(0, 2, 1, 0), tile(0, 2, 0, 2)] });
    let grid = json!({ "__type": "IntGrid", "intGridCsv": [0, 3, 3, 3] });
    let mut sky = ldtk_level("Sky", std::slice::from_ref(&grid));
    (sky["bgRelPath"], sky["__bgPos"]) =
        (json!("art/héro.png"), json!({ "topLeftPx": [0, 1], "scale": [2, 1], "cropRect": [0, 0, 1, 1] }));
    bench.folder.write("art/Sky.ldtkl", sky.to_string());
    (sky["layerInstances"], sky["externalRelPath"]) = (json!(null), json!("art/Sky.ldtkl"));
    let worlds = json!([{ "identifier": "Over", "worldLayout": "LinearVertical", "levels": [ldtk_level("Cave", &[front, auto, grid]), sky] },
        { "identifier": "Under", "levels": [ldtk_level("Cave", &[])] }]);
    let text = ldtk("Stretch", worlds);

    for bytes in savings(&text) {
        let map = bench.add(bench.read(bytes, Some("Sky")));
        assert_eq!((bench.shown(&map), map.bounds()[0]), ("kkgg rrgg gggg gggg".into(), DVec2::new(0.0, 36.0)));
    }
    let mut map = bench.add(bench.read(&text, Some("Over/Cave")));
    assert_eq!(bench.shown(&map), "kkkg kkkw bwkk rgkk");
    assert_eq!(
        (map.layers[1].value([1, 0]), map.layers[1].value([2, 0]), &map.levels[0].properties["music"]),
        (Some(3), None, &json!("Cave"))
    );
    assert_eq!(map.tilesets[0].tiles[&1].properties["tags"], json!(["Solid"]));
    for cell in [[0, 1], [1, 1]] {
        map.set_tile(&mut bench.scene, map.find("auto").unwrap(), cell, Some(Tile::new(0, 3)).filter(|_| cell[0] == 1))
            .unwrap();
    }
    assert_eq!(bench.shown(&map), "kkkg kkkw kkbb kkbb");

    assert_eq!((bench.load(&text).levels.len(), bench.add(bench.read(&text, Some("Under"))).levels.len()), (2, 1));
    let warnings = bench.loader.take_warnings().join("\n");
    assert!(
        warnings.contains("IntGrid layers without tiles are hidden") && warnings.contains("only \"Over\" is read"),
        "{warnings}"
    );
    assert_refused(bench.read(&text, Some("Cave")), &["could be any of [\"Over/Cave\", \"Under/Cave\"]"]);
    assert_refused(bench.read(&text, Some("Moon")), &["\"Moon\" names none of its 3 levels"]);
    assert_survives_damage(&bench.folder.path("MAP"));
}

#[test]
fn an_ldtk_project_tells_of_shrunken_and_missing_files() {
    let bench = Bench::new();
    let layer = json!({ "__tilesetDefUid": 5, "visible": false, "gridTiles": [{ "px": [0, 0], "t": 0, "f": 0 }] });
    let text = ldtk("Stretch", json!([{ "identifier": "W", "levels": [ldtk_level("A", &[layer])] }]));
    bench.read(text.replace("tïles.PNG", "héro.png"), None).unwrap();
    assert_warned(&bench.loader, &["héro.png is 2x1, not 8x2"]);
    let gone = text.replace("tïles", "gone");
    bench.read(&gone, None).unwrap();
    assert_warned(&bench.loader, &["gone.PNG is missing", "tiles that no tileset has"]);
    assert_refused(bench.read(gone.replace("false", "true"), None), &["gone.PNG: No such file"]);
    assert_refused(bench.read(text.replace("layerInstances", "x"), None), &["level \"A\": it has neither"]);
}

#[test]
fn ldtk_entities_fill_their_bounds_in_every_mode() {
    let mut bench = Bench::new();
    for (mode, [width, height], wanted) in [
        ("Stretch", [4, 2], "rrgg bbww kkkk kkkk"),
        ("FitInside", [4, 2], "rgkk bwkk kkkk kkkk"),
        ("Cover", [4, 2], "rrgg rrgg kkkk kkkk"),
        ("Repeat", [3, 3], "rgrk bwbk rgrk kkkk"),
        ("FullSizeCropped", [1, 4], "rkkk bkkk kkkk kkkk"),
        ("FullSizeUncropped", [1, 1], "rgkk bwkk kkkk kkkk"),
        ("NineSlice", [4, 3], "rggg bwww bwww kkkk"),
    ] {
        let entity = json!({ "__identifier": "Door", "iid": "d", "defUid": 2, "px": [0, 0], "width": width, "height": height, "__pivot": [0, 0],
            "__tile": { "tilesetUid": 5, "x": 0, "y": 0, "w": 2, "h": 2 }, "fieldInstances": [{ "__identifier": "locked", "__value": true }] });
        let levels = [ldtk_level("A", &[json!({ "__type": "Entities", "entityInstances": [entity] })])];
        let map = bench.assert_draws(
            ldtk(mode, json!([{ "identifier": "W", "worldLayout": "LinearHorizontal", "levels": levels }])),
            wanted,
        );
        let door = &map.layers[1].objects[0];
        assert!(door.class == "Door" && door.properties["locked"] == true && door.handle.is_some());
    }
}

#[test]
fn a_scene_file_holds_maps_and_plays_an_atlass_animations() {
    let mut bench = Bench::new();
    let frames = r#"<tile id="1"><animation><frame tileid="2" duration="9"/></animation></tile></tileset>"#;
    bench.folder.write("t.tsx", TILESET.replace("</tileset>", frames));
    bench.folder.write("m.tmx", tmx("", [1, 1], &format!("{TILESET}{}", csv([1, 1], "1"))));
    let text = r#"{"size": [4, 2], "maps": [{"path": "m.tmx", "position": [1, 0], "layer": 1}], "atlases": {"t": {"path": "t.tsx"}},
        "groups": [{"sprites": [{"image": "t/3", "position": [1, 1], "animate": {"play": "t/1"}}]}]}"#;
    let mut file = bench.folder.scene(text).unwrap();
    bench.rig.resize([4, 2]).unwrap();
    assert_same(&bench.rig.picture_from(&mut file.scene, &file.camera), &picture("grg. gbw."));
    assert_refused(bench.folder.scene(text.replace("m.tmx", "t.tsx")), &["maps[0]: ", "it is an atlas, not a map"]);
}
