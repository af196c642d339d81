//! Normal maps, and how they and emission maps follow their images.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{assert_near, assert_pixels, assert_same, atlas, painted, stage};
use throng::skeleton::{Attachment, BonePose, Skeleton, Slot};
use throng::{
    Affine2, Atlas, Camera, Color, DirectionalLight, Facing, Format, Grid, LightSource, Lighting, Mesh, Perspective,
    Projection, RgbaImage, Sprite, Tiling, Vec2, Vec3, Vertex, Wrap,
};

const FLAT: Color = Color::rgb(128, 128, 255);
const TILTED: Color = Color::rgb(204, 90, 222);

/// The normal that [`TILTED`] stands for, less that of the plane with these directions.
fn shift(right: Vec3, up: Vec3, front: Vec3) -> Vec3 {
    let tilt = Vec2::new(76.0, -38.0) / 127.0;
    right * tilt.x + up * tilt.y + front * ((1.0 - tilt.length_squared()).sqrt() - 1.0)
}

#[test]
fn normals_turn_and_mirror_with_sprites_meshes_and_figures_under_every_camera() {
    let mut rig = Rig::new([96, 96]);
    let (mut scene, group, _) = stage();
    let grey = scene.add_image(atlas(8, 8, |_, _| Color::rgb(100, 100, 100))).unwrap();
    let owner = scene.atlas_of(grey).unwrap();
    // This mesh shows its image mirrored.
    let corners = [[-6.0, -5.0], [6.0, -5.0], [0.0, 7.0]].map(Vec2::from);
    let corners = corners.map(|at| Vertex::new(at, at * Vec2::new(-0.05, 0.05) + 0.5));
    let mesh = scene.add_mesh(&Mesh::new(corners, [[0, 1, 2]]).upright(true)).unwrap();
    let mut skeleton = Skeleton::default();
    let bone = skeleton.add_bone("root", None, BonePose::default().rotation(0.8));
    skeleton.add_part(Slot::new("plate"), Attachment::rectangle(0, bone, [-4.0, -4.0], [4.0, 4.0]));
    let skeleton = scene.add_skeleton(&skeleton, &[grey]).unwrap();
    let figure = Sprite::figure(scene.skeleton(skeleton).unwrap().default_skin());

    // Each sprite, and the map from its image's axes to its own.
    let (plain, mirror) = (Sprite::new(grey), Affine2::from_scale(Vec2::new(-1.0, 1.0)));
    let kinds = [(plain, Affine2::IDENTITY), (plain.mesh(mesh), mirror), (figure, Affine2::from_angle(0.8))];
    let mut placed = Vec::new();
    for (row, (sprite, own)) in kinds.into_iter().enumerate() {
        for column in 0..3 {
            let at = Vec2::new(column as f32 - 1.0, row as f32 - 1.0) * 18.0;
            let (turn, flip_y) = (row as f32 + column as f32 * 2.1, column == 1);
            let parent = Vec2::new(if column == 2 { -1.0 } else { 1.0 }, 1.0);
            let id = scene.add(group, sprite.rotation(turn).flip_y(flip_y)).unwrap();
            let node = scene.add_node(at).unwrap();
            scene.edit_node(node).unwrap().scale_xy(parent);
            scene.attach(id, node).unwrap();
            let flip = Affine2::from_scale(Vec2::new(1.0, if flip_y { -1.0 } else { 1.0 }));
            placed.push((id, at, Affine2::from_scale(parent) * Affine2::from_angle(turn), flip * own));
        }
    }
    let lamp = Vec3::new(30.0, -45.0, 25.0);
    let source = LightSource::point(5000.0).height(lamp.z);
    scene.add(group, Sprite::light(source).at(lamp.truncate()).tint(Color::rgb(255, 0, 0))).unwrap();
    let sun = DirectionalLight::new([1.0, 0.0]).elevation(0.5).color(Color::rgb(0, 255, 0));
    scene.lighting = Some(Lighting::new(Color::rgb(0, 0, 255)).directional(sun));
    let to_sun = Vec3::new(-0.5_f32.cos(), 0.0, 0.5_f32.sin());

    let eye = Projection::Perspective(Perspective { distance: 100.0, pitch: 0.9, ..Default::default() });
    let camera = |projection| Camera::with([96, 96], projection).center([0.0, 0.0]).rotation(0.2);
    let unmapped = rig.picture_from(&mut scene, &camera(Projection::Flat));
    scene.set_normal_map(owner, atlas(8, 8, |_, _| FLAT)).unwrap();
    assert_same(&rig.picture_from(&mut scene, &camera(Projection::Flat)), &unmapped);

    for (camera, facing, map_side) in [
        (camera(Projection::Flat), Facing::Ground, 8),
        (camera(Projection::Flat).y_up(true), Facing::Ground, 8),
        (camera(Projection::Isometric), Facing::Ground, 8),
        (camera(Projection::Isometric), Facing::Upright, 8),
        (camera(eye), Facing::Ground, 3),
        (camera(eye), Facing::Upright, 3),
    ] {
        scene.set_normal_map(owner, atlas(map_side, map_side, |_, _| TILTED)).unwrap();
        placed.iter().for_each(|(id, ..)| _ = scene.edit(*id).unwrap().facing(facing));
        let picture = rig.picture_from(&mut scene, &camera);
        let across = (camera.screen_to_world([58.0, 48.0]) - camera.screen_to_world([48.0, 48.0])).normalize();
        let [x, y, front] = match facing {
            Facing::Ground => [Vec3::X, Vec3::Y, Vec3::Z],
            _ => [across.extend(0.0), -Vec3::Z, across.perp().extend(0.0)],
        };
        let y_sign = Affine2::from_scale(Vec2::new(1.0, if camera.y_up { -1.0 } else { 1.0 }));
        for (index, &(_, at, outer, inner)) in placed.iter().enumerate() {
            let axes = (outer * y_sign * inner).matrix2;
            let in_world = |axis: Vec2| x * axis.x + y * axis.y;
            let shift = shift(in_world(axes.x_axis), -in_world(axes.y_axis), front);
            let to_lamp = (lamp - at.extend(0.0)).normalize();
            let wanted = Vec3::new(1.0 + shift.dot(to_lamp), 1.0 + shift.dot(to_sun), 1.0) * 100.0;
            let pixel = picture[camera.world_to_screen(at).as_uvec2().into()].0;
            let got = Vec3::from_slice(&pixel.map(f32::from));
            assert!(got.abs_diff_eq(wanted, 2.0), "sprite {index} is {got}, not {wanted}: {facing:?}, {camera:?}");
        }
    }
}

#[test]
fn a_mirrored_tile_has_mirrored_normals() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([8, 4]), stage());
    scene.lighting = Some(Lighting::new(Color::BLACK).directional(DirectionalLight::new([3.0, 4.0]).elevation(0.0)));
    let grey = scene.add_image(atlas(4, 2, |_, _| Color::rgb(100, 100, 100))).unwrap();
    scene.set_normal_map(scene.atlas_of(grey).unwrap(), atlas(4, 2, |_, _| TILTED)).unwrap();
    let tiles = Tiling::new([8.0, 4.0]).wrap([Wrap::Mirror; 2]);
    scene.add(group, Sprite::new(grey).tiled(tiles).at([4.0, 2.0])).unwrap();
    assert_near(&rig.picture(&mut scene), |x, y| {
        let (right, up) = (if x < 4 { Vec3::X } else { -Vec3::X }, if y < 2 { -Vec3::Y } else { Vec3::Y });
        Vec3::splat(100.0 + 100.0 * shift(right, up, Vec3::Z).dot(Vec3::new(-0.6, -0.8, 0.0)))
    });
}

/// Two pages, with an image that is trimmed and turned.
const SHEET: &str =
    "a.png\nturned\nbounds: 1, 0, 5, 3\noffsets: 2, 1, 8, 6\nrotate: 90\n\nb.png\nplain\nbounds: 2, 1, 4, 4\n";

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
  <tileset firstgid="1" name="stone" tilewidth="4" tileheight="4"><image source="a.png"/></tileset>
  <layer name="Ground" width="2" height="1"><data encoding="csv">2,0</data></layer>
  <layer name="Sky" width="2" height="1"><data encoding="csv">0,3</data></layer>
</map>"#;

fn rgb(picture: &RgbaImage, x: u32, y: u32) -> Vec3 {
    Vec3::from_slice(&picture[(x, y)].0.map(f32::from))
}

/// An atlas that emits its own picture looks in the dark as it does unlit, if each texel of the map lies on its own.
#[test]
fn a_scene_files_maps_are_cut_as_their_atlases_are() {
    let (mut rig, folder) = (Rig::new([64, 24]), Folder::new());
    for (name, blue) in [("a.png", 0), ("b.png", 200)] {
        let texel = |x: u32, y: u32| Color::rgba(255 - x as u8 * 30, y as u8 * 30, blue, 255 - (x + y) as u8 * 9);
        painted(8, 8, texel).save(folder.path(name)).unwrap();
    }
    folder.write("sheet.atlas", SHEET);
    folder.write("map.tmx", MAP);
    folder.write("art/bot.json", include_str!("../../skeletons/bot.json"));
    folder.write("art/bot.atlas", include_str!("../../skeletons/bot.atlas"));
    std::fs::rename(folder.path("art/héro.png"), folder.path("art/page.png")).unwrap();
    let text = r##"{"background": "#000000",
        "atlases": {
            "sheet": {"path": "sheet.atlas", "emission_map": ["a.png", "b.png"]},
            "named": {"path": "sheet.atlas", "emission_map": "sheet.atlas", "mipmaps": true},
            "packed": {"path": "b.png", "pack": true, "grid": {"cell": 4}, "emission_map": "b.png", "normal_map": "a.png"},
            "bare": {"path": "a.png"}},
        "skeletons": {"bot": {"path": "art/bot.json", "emission_map": "art/page.png"}},
        "maps": [{"path": "map.tmx", "emission_maps": {"stone": "a.png"}}, {"path": "map.tmx", "position": [8, 0]}],
        "groups": [{"sprites": [
            {"image": "sheet/turned", "position": [10, 14], "scale": 2, "rotation": 0.3},
            {"image": "sheet/plain", "position": [24, 6], "scale": 2, "crop": [0.25, 0, 1, 1], "flip_x": true},
            {"image": "named/turned", "position": [24, 18], "scale": 0.7},
            {"image": "packed/1", "position": [36, 8], "tile": {"size": [10, 12], "wrap": ["mirror", "repeat"]}},
            {"image": "bare", "position": [36, 20], "lit": false},
            {"skeleton": "bot", "skin": ["bodies/red", "hats/green"], "position": [48, 14]}]},
            {"lit": false, "sprites": [{"image": "bare", "position": [58, 20]}]}]}"##;
    let mut scene = folder.scene(text).unwrap().scene;
    let unlit = rig.picture(&mut scene);
    scene.lighting = Some(Lighting::new(Color::BLACK));
    assert_near(&rig.picture(&mut scene), |x, y| rgb(&unlit, x, y));

    let mut scene = folder.scene(r#"{"maps": [{"path": "map.tmx", "unlit": ["Sky"]}]}"#).unwrap().scene;
    let by_day = rig.picture(&mut scene);
    scene.lighting = Some(Lighting::new(Color::BLACK));
    assert_near(&rig.picture(&mut scene), |x, y| if x < 4 { Vec3::ZERO } else { rgb(&by_day, x, y) });

    for (keys, words) in [
        (
            r#""atlases": {"s": {"path": "sheet.atlas", "normal_map": "a.png"}}"#,
            ["atlases.s", "normal map", "[8x8, 8x8]"],
        ),
        (r#""atlases": {"s": {"path": "a.png", "emission_map": "c.png"}}"#, ["atlases.s", "emission map", "c.png"]),
        (r#""maps": [{"path": "map.tmx", "normal_maps": {"rock": "a.png"}}]"#, ["maps[0]", "rock", "stone"]),
        (r#""maps": [{"path": "map.tmx", "unlit": ["Moon"]}]"#, ["maps[0]", "unlit", "Moon"]),
    ] {
        assert_refused(folder.scene(format!("{{{keys}}}")), &words);
    }
}

#[test]
fn maps_follow_edits_of_their_atlases_and_leave_with_them() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([2, 1]), stage());
    scene.lighting = Some(Lighting::new(Color::BLACK));
    let cells = |colors: [Color; 2]| atlas(2, 1, |x, _| colors[x as usize]).grid("", Grid::new([1, 1])).unwrap();
    let owner = scene.add_atlas(cells([Color::WHITE; 2])).unwrap();
    let images = scene.images(owner).unwrap().to_vec();
    scene.add_batch(group, [0, 1].map(|x| Sprite::new(images[x]).at([x as f32 + 0.5, 0.5]))).unwrap();
    let mut shows = |scene: &mut _, colors: [Color; 2]| assert_pixels(&rig.picture(scene), |x, _| colors[x as usize]);

    let map = scene.set_emission_map(owner, cells([FLAT, TILTED])).unwrap();
    shows(&mut scene, [FLAT, TILTED]);
    scene.replace_atlas(map, cells([TILTED, FLAT])).unwrap();
    shows(&mut scene, [TILTED, FLAT]);
    scene.replace_atlas(owner, atlas(1, 2, |_, _| Color::WHITE).grid("", Grid::new([1, 1])).unwrap()).unwrap();
    shows(&mut scene, [TILTED, FLAT]);
    let one = Atlas::pack([("1".into(), painted(3, 3, |_, _| TILTED))]).unwrap();
    let map = scene.set_emission_map(owner, one).unwrap();
    shows(&mut scene, [Color::BLACK, TILTED]);

    assert_refused(scene.set_normal_map(map, cells([FLAT; 2])), &["maps of its own"]);
    assert_refused(scene.set_normal_map(owner, Atlas::target([1, 2], Format::Rgba8).unwrap()), &["a target"]);
    assert_refused(scene.set_normal_map(owner, []), &["1x2"]);
    let stranger = Atlas::pack([("tree".into(), painted(1, 1, |_, _| FLAT))]).unwrap();
    assert_refused(scene.set_normal_map(owner, stranger), &["normal map", "tree"]);
    scene.remove_atlas(owner).unwrap();
    assert_eq!(scene.atlases().count(), 1);
}
