//! What lighting does to the colours of sprites, and where they take it from.

use super::Rig;
use crate::creature::creature;
use crate::rig::{BLUE, RED, assert_near, assert_pixels, assert_same, atlas, block, stage};
use throng::{
    Area, Atlas, Blend, Camera, Color, Effect, Facing, Font, Format, Group, GroupId, LightSource, Lighting, Material,
    Mesh, Pass, Perspective, Projection, RgbaImage, Scene, Sprite, Text, Vec2, Vec3, Vertex,
};

const DUSK: Color = Color::rgb(200, 90, 131);

/// Plain sprites that are lit and unlit in every way, and the groups that are lit. With `detailed`, it has more kinds.
fn zoo(detailed: bool) -> (Scene, Vec<GroupId>) {
    let (mut scene, world, white) = stage();
    let soft = atlas(8, 8, |x, y| Color::rgba(x as u8 * 36, y as u8 * 36, 201, 255 - (x * y) as u8 * 2));
    let soft = scene.add_image(soft).unwrap();
    let at = |column: u32| Sprite::new(soft).at([column as f32 * 8.0 + 4.0, 4.0]);
    let [unlit, hud] = [Group::new().lit(false), Group::new().screen([0.0, 0.0])].map(|group| scene.add_group(group));
    scene.add_batch(world, [at(0), at(1).blend(Blend::Opaque), at(2).blend(Blend::Additive)]).unwrap();
    scene.add(unlit, at(3)).unwrap();
    scene.add(hud, at(4)).unwrap();
    if !detailed {
        return (scene, vec![world]);
    }
    let mask = scene.add_group(Group::new());
    let faded = scene.add_group(Group::new().opacity(0.7).mask(mask));
    scene.add(mask, at(5).rotation(0.4)).unwrap();
    scene.add_batch(faded, [at(5), at(5).flip_x(true)]).unwrap();
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|uv| Vertex::new(Vec2::from(uv) * 14.0, uv));
    let mesh = scene.add_mesh(&Mesh::new(corners, [[0, 1, 2]])).unwrap();
    let skeleton = scene.add_skeleton(&creature(), &[white; 2]).unwrap();
    let figure = Sprite::figure(scene.skeleton(skeleton).unwrap().default_skin());
    let tiles = Sprite::new(soft).tiled([14.0, 10.0]).at([8.0, 14.0]);
    scene.add_batch(world, [tiles, Sprite::new(soft).mesh(mesh).at([1.0, 21.0]), figure.at([26.0, 30.0])]).unwrap();
    let font = scene.add_font(Font::default()).unwrap();
    scene.add_text(world, &Text::new(font, "Lit").size(12.0).at([32.0, 26.0])).unwrap();
    (scene, vec![world, faded])
}

#[test]
fn ambient_light_gives_the_bytes_of_a_tint_and_white_changes_none() {
    let mut rig = Rig::new([56, 40]);
    for detailed in [false, true] {
        let (mut scene, lit_groups) = zoo(detailed);
        let by_day = rig.picture(&mut scene);
        scene.lighting = Some(Lighting::new(Color::WHITE));
        assert_same(&rig.picture(&mut scene), &by_day);
        scene.lighting = Some(Lighting::new(DUSK));
        let at_dusk = rig.picture(&mut scene);
        assert_ne!(at_dusk, by_day);
        // A light that reaches no sprite changes nothing.
        scene.add(lit_groups[0], Sprite::light(3.0).at([53.0, 3.0])).unwrap();
        assert_same(&rig.picture(&mut scene), &at_dusk);
        scene.lighting = None;
        lit_groups.iter().for_each(|&group| scene.edit_group(group).unwrap().tint = DUSK);
        assert_same(&at_dusk, &rig.picture(&mut scene));
    }
}

#[test]
fn light_follows_materials_and_spares_unlit_sprites_and_what_multiplies() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([5, 1]), stage());
    scene.lighting = Some(Lighting::new(Color::rgb(51, 102, 255)));
    let [flash, own] = [Material::flash(), Material::lit([0.4; 3], &[])].map(|it| scene.add_material(it).unwrap());
    let cell = |x, color| block(white, [x, 0, 1, 1], color);
    let unlit = scene.add(group, cell(0, RED).lit(false)).unwrap();
    let shadow = cell(3, Color::rgb(170, 170, 170)).blend(Blend::Multiply);
    let sprites = [cell(1, BLUE).material(flash).data(RED), cell(2, RED).material(own).lit(false)];
    scene.add_batch(group, sprites.into_iter().chain([cell(3, Color::WHITE), shadow])).unwrap();
    let mut wanted = [RED, Color::rgb(51, 0, 0), Color::rgb(102, 0, 0), Color::rgb(34, 68, 170), Color::BLACK];
    assert_pixels(&rig.picture(&mut scene), |x, _| wanted[x as usize]);
    scene.edit(unlit).unwrap().lit(true);
    wanted[0] = Color::rgb(51, 0, 0);
    assert_pixels(&rig.picture(&mut scene), |x, _| wanted[x as usize]);
}

#[test]
fn a_selections_line_stays_bright_and_an_outline_does_not() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([6, 1]), stage());
    scene.lighting = Some(Lighting::new(Color::rgb(51, 51, 51)));
    for (x, material) in [(1, Material::selection(RED, 1.0)), (4, Material::outline(RED, 1.0))] {
        let material = scene.add_material(material).unwrap();
        scene.add(group, block(white, [x, 0, 1, 1], Color::WHITE).material(material).selected(true)).unwrap();
    }
    let (body, dim) = (Color::rgb(51, 51, 51), Color::rgb(51, 0, 0));
    assert_pixels(&rig.picture(&mut scene), |x, _| [RED, body, RED, dim, body, dim][x as usize]);
}

#[test]
fn strong_light_brightens_up_to_white_or_in_a_float_target_past_it() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([4, 1]), stage());
    scene.lighting = Some(Lighting::new(Color::BLACK));
    let clay = Color::rgb(153, 51, 0);
    let cell = |x, color| block(white, [x, 0, 1, 1], color);
    let sprites = [cell(0, clay), cell(1, clay.with_alpha(102)), cell(2, clay).blend(Blend::Additive)];
    scene.add_batch(group, sprites).unwrap();
    scene.add(group, Sprite::light(LightSource::point(5000.0).strength(3.0))).unwrap();
    // The translucent sprite stops at its own share of white.
    let wanted = [1.0, 0.4, 1.0, 0.0].map(|alpha| Vec3::new(255.0, 153.0, 0.0) * alpha);
    assert_near(&rig.picture(&mut scene), |x, _| wanted[x as usize]);

    let linear = |encoded: f32| ((encoded + 0.055) / 1.055).powf(2.4);
    for (format, red) in [(Format::Srgb8, 1.0), (Format::Half, linear(1.8))] {
        let target = scene.add_image(Atlas::target([4, 1], format).unwrap()).unwrap();
        scene.passes = vec![Pass::new().target(target)];
        let (reading, camera) = (scene.read_target(target).unwrap(), rig.camera());
        rig.draw(&mut scene, &camera).unwrap();
        rig.finish().unwrap();
        let pixel = reading.floats().unwrap().unwrap()[(0, 0)];
        let green = reading.picture().unwrap().unwrap()[(0, 0)][1];
        assert!((pixel[0] / red - 1.0).abs() < 0.01 && green == 153, "{pixel:?} and {green} in {format:?}");
    }
}

/// A white floor under one light, which is near the origin.
fn floor() -> (Scene, GroupId, throng::ImageId) {
    let (mut scene, group, white) = stage();
    scene.lighting = Some(Lighting::new(Color::rgb(0, 0, 40)));
    scene.add(group, Sprite::new(white).scale(150.0).facing(Facing::Ground)).unwrap();
    scene.add(group, Sprite::light(30.0).at([-7.0, 5.0]).tint(Color::rgb(255, 128, 0))).unwrap();
    (scene, group, white)
}

#[test]
fn a_sprite_takes_the_light_of_the_ground_under_it_with_every_camera() {
    let mut rig = Rig::new([96, 96]);
    let eye = Perspective { distance: 100.0, pitch: 0.7, ..Default::default() };
    for projection in [Projection::Flat, Projection::Isometric, Projection::Perspective(eye)] {
        let camera = Camera::with([96, 96], projection).center([0.0, 0.0]).rotation(0.3);
        let (mut scene, group, white) = floor();
        let ground = rig.picture_from(&mut scene, &camera);
        let red_at = |picture: &RgbaImage, at: Vec2| i32::from(picture[(at.x as u32, at.y as u32)][0]);
        assert!(red_at(&ground, camera.world_to_screen([-7.0, 5.0])) > 250, "{projection:?}");

        let foot = Vec2::new(3.0, 2.0);
        let foot_pixel = camera.world_to_screen(foot);
        let across = camera.screen_to_world(foot_pixel + Vec2::X * 10.0) - foot;
        let standing = Sprite::new(white).at(foot).scale_xy([30.0, 28.0]).pivot([0.5, 1.0]).height(4.0);
        let id = scene.add(group, standing).unwrap();
        for facing in [Facing::Upright, Facing::Camera, Facing::Ground] {
            let sprite = if facing == Facing::Ground { standing.pivot([0.5, 0.5]).height(26.0) } else { standing };
            scene.edit(id).unwrap().set(sprite.facing(facing)).unwrap();
            let picture = rig.picture_from(&mut scene, &camera);
            for under in [-1.0, 0.0, 1.0].map(|side| foot + across * side) {
                let pixel = match facing {
                    Facing::Camera => camera.world_to_screen(under) - Vec2::Y * 26.0,
                    _ => camera.project(under.extend(26.0)).unwrap(),
                };
                let (got, wanted) = (red_at(&picture, pixel), red_at(&ground, camera.world_to_screen(under)));
                // The light changes by up to 20 levels from one pixel to the next.
                assert!((got - wanted).abs() <= 20, "{got} is not {wanted}: {facing:?} under {projection:?}");
                assert!(wanted - red_at(&ground, pixel) > 25, "the ground behind it has the same light");
            }
        }
    }
}

#[test]
fn each_view_of_a_split_screen_and_pixel_art_are_lit_as_alone() {
    let (mut rig, (mut scene, ..)) = (Rig::new([48, 24]), floor());
    let cameras = [[-12.0, 0.0], [9.0, 14.0]].map(|center| Camera::new([48, 24]).center(center).snap(true));
    let alone = cameras.map(|camera| rig.picture_from(&mut scene, &camera));
    scene.passes = vec![
        Pass::new().camera(cameras[0]).viewport(Area::Pixels([0, 0, 24, 24])),
        Pass::new().camera(cameras[1].resolution([12, 12])).viewport(Area::Pixels([24, 0, 24, 24])),
    ];
    assert_near(&rig.picture(&mut scene), |x, y| {
        let [red, green, blue, _] = if x < 24 { alone[0][(x + 12, y)].0 } else { alone[1][(x / 2 + 6, y / 2 + 6)].0 };
        [red, green, blue].map(f32::from).into()
    });
}

#[test]
fn emission_stays_bright_in_the_dark_and_feeds_the_bloom() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([32, 16]), stage());
    scene.lighting = Some(Lighting::new(Color::rgb(51, 51, 51)));
    let is_window = |x, y| (6..10).contains(&x) && (6..10).contains(&y);
    let house = scene.add_atlas(atlas(16, 16, |_, _| Color::WHITE)).unwrap();
    let lamp = Color::rgb(255, 255, 0);
    let map =
        scene.set_emission_map(house, atlas(16, 16, |x, y| if is_window(x, y) { lamp } else { Color::TRANSPARENT }));
    let image = scene.images(house).unwrap()[0];
    let added = Sprite::new(image).at([24.0, 8.0]).tint(RED).blend(Blend::Additive);
    scene.add_batch(group, [Sprite::new(image).at([8.0, 8.0]), added]).unwrap();
    let night = rig.picture(&mut scene);
    assert_pixels(&night, |x, y| match x < 16 {
        true if is_window(x, y) => Color::rgb(255, 255, 51),
        true => Color::rgb(51, 51, 51),
        false if is_window(x - 16, y) => RED,
        false => Color::rgb(51, 0, 0),
    });
    scene.effects = vec![Effect::bloom()];
    assert!(rig.picture(&mut scene)[(4, 8)][1] > night[(4, 8)][1] + 5);
    scene.remove_atlas(map.unwrap()).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| if x < 16 { Color::rgb(51, 51, 51) } else { Color::rgb(51, 0, 0) });
}
