//! Sprites that are meshes. `reference.rs` and `blocks.rs` have random ones too.

use super::Rig;
use crate::random::{self, between, pick};
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, custom, numbered, stage};
use crate::twin::{SIZE, Twin};
use fastrand::Rng;
use std::f32::consts::FRAC_PI_2;
use throng::{
    Blend, Camera, Color, Culling, Facing, Filter, Group, Material, Mesh, Order, Perspective, Projection, RgbaImage,
    Scene, Sprite, SpriteId, Tiling, Vec2, Vec3, Vertex,
};

#[test]
fn a_half_transparent_mesh_covers_each_pixel_once_wherever_it_lies() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([48, 48]), stage());
    // Inner vertices move by half pixels, so that many of them and their edges lie on pixel centres.
    let (rng, mut grid) = (&mut Rng::with_seed(1), Mesh::grid([30.0; 2], [6; 2]));
    for vertex in grid.vertices.iter_mut().filter(|vertex| vertex.position.abs().max_element() < 14.0) {
        vertex.position = vertex.position.round() + Vec2::from([(); 2].map(|()| f32::from(rng.i8(-2..=2)) / 2.0));
    }
    grid.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    let mesh = scene.add_mesh(&grid).unwrap();
    let id = scene.add(group, Sprite::new(white).mesh(mesh).tint(Color::rgba(255, 255, 255, 128))).unwrap();
    let mut tilted = rig.camera();
    tilted.projection = Projection::Perspective(Perspective { distance: 70.0, pitch: 0.9, ..Default::default() });
    for (camera, angle) in
        [0.0, FRAC_PI_2 / 2.0, 0.3].map(|angle| (rig.camera(), angle)).into_iter().chain([(tilted, 0.5)])
    {
        for step in 0..8 {
            let center = Vec2::new(24.0 + step as f32 / 4.0, 24.0 + (step / 2) as f32 / 4.0);
            scene.edit(id).unwrap().at(center).rotation(angle).facing(Facing::Ground);
            let picture = rig.picture_from(&mut scene, &camera);
            assert_pixels(&picture, |x, y| {
                let point = camera.screen_to_group(&Group::new(), Vec2::new(x as f32, y as f32) + 0.5) - center;
                let beyond = Vec2::from_angle(-angle).rotate(point).abs().max_element() - 15.0;
                let is_covered = if beyond.abs() < 0.05 { picture[(x, y)][0] != 0 } else { beyond < 0.0 };
                if is_covered { Color::rgb(128, 128, 128) } else { Color::BLACK }
            });
        }
    }

    // The view lies on one inner vertex, whose neighbours are far outside it, and some of them behind the eye.
    let inner = grid.vertices[24].position;
    grid.vertices.iter_mut().for_each(|vertex| vertex.position -= inner);
    scene.edit_mesh(mesh).unwrap().set(&grid).unwrap();
    for (camera, scale) in [rig.camera(), tilted].into_iter().flat_map(|it| [(it, 100.0), (it, 1e4), (it, 1e6)]) {
        for angle in [0.0, 0.3, FRAC_PI_2 / 2.0] {
            scene.edit(id).unwrap().at([24.5; 2]).rotation(angle).scale(scale);
            assert_pixels(&rig.picture_from(&mut scene, &camera), |_, _| Color::rgb(128, 128, 128));
        }
    }
}

/// Draws a scene, and then again with each of these sprites as a mesh of its own rectangle.
fn plain_and_as_meshes(rig: &mut Rig, scene: &mut Scene, camera: &Camera, sprites: &[SpriteId]) -> [RgbaImage; 2] {
    let plain = rig.picture_from(scene, camera);
    for &id in sprites {
        let sprite = scene.get(id).unwrap();
        let [left, top, right, bottom] = sprite.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]);
        let size = scene.image_size(sprite.image).unwrap() * Vec2::new(right - left, bottom - top);
        let mesh = scene.add_mesh(&Mesh::grid(size, [2, 1])).unwrap();
        scene.edit(id).unwrap().mesh(mesh).unwrap();
    }
    let as_meshes = rig.picture_from(scene, camera);
    sprites.iter().for_each(|&id| _ = scene.edit(id).unwrap().mesh(None).unwrap());
    [plain, as_meshes]
}

#[test]
fn a_rectangular_mesh_looks_like_the_plain_sprite_under_every_camera() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([96, 72]), stage());
    let art = || atlas(12, 8, |x, y| Color::rgba(x as u8 * 20, y as u8 * 30, 200, 255 - x as u8 * 9));
    let [smooth, blocky, mipped] =
        [art(), art().filter(Filter::Nearest), art().mipmaps()].map(|art| Sprite::new(scene.add_image(art).unwrap()));
    let folder = crate::atlases::folder();
    let text = "art/pägé.PNG\nfilter:Linear,Linear\na\nbounds:7,1,5,3\noffsets:2,4,10,8\nrotate:270";
    let trimmed = scene.add_atlas(throng::formats::load_atlas(folder.write("sheet", text)).unwrap()).unwrap();
    let shows_inputs = custom(
        "return vec4(f.uv.x, f.frame[0].x * 0.25 + f.uv.y * 0.5 + 0.25, dot(f.position, vec3(0.004)) + 0.1, 1.0);",
    );
    let [inputs, flash] = [shows_inputs, Material::flash()].map(|material| scene.add_material(material).unwrap());
    let sprites = [
        smooth,
        blocky,
        mipped.scale(0.5),
        Sprite::new(scene.image(trimmed, "a").unwrap()),
        smooth.flip_x(true),
        blocky.flip_y(true).rotation(FRAC_PI_2),
        smooth.scale_xy([-1.5, 1.0]).height(4.0),
        smooth.crop([0.25, 0.0, 0.75, 0.5]).scale(2.0),
        smooth.material(inputs).facing(Facing::Ground),
        smooth.material(inputs).facing(Facing::Upright).flip_x(true),
        smooth.material(flash).data([1.0, 0.0, 0.0, 0.5]),
        blocky.in_pixels(true),
        smooth.blend(Blend::Opaque),
        smooth.blend(Blend::Additive),
        smooth.rotation(0.4),
        mipped.scale_xy([1.0 / 3.0, 0.5]),
        mipped.crop([0.25, 0.25, 0.75, 0.75]).scale_xy([2.0 / 3.0, 1.0]),
    ];
    let place = |index: usize| Vec2::new(12.0 + (index % 5 * 18) as f32, 12.0 + (index / 5 * 16) as f32);
    let mut ids = Vec::from_iter((0..).zip(sprites).map(|(index, it)| scene.add(group, it.at(place(index))).unwrap()));
    let node = scene.add_node(place(17)).unwrap();
    scene.edit_node(node).unwrap().scale_xy([-1.5, 1.0]);
    ids.push(scene.add(group, smooth.at([4.0, 0.0]).rotation(0.5)).unwrap());
    scene.attach(ids[ids.len() - 1], node).unwrap();

    let flat = rig.camera();
    let projected = |projection| {
        let mut camera = flat;
        camera.projection = projection;
        camera
    };
    let eye = Perspective { distance: 110.0, pitch: 0.9, ..Default::default() };
    let mut pixel_art = Camera::pixel_art([96, 72]).center([48.3, 36.4]);
    pixel_art.size = flat.size;
    for camera in
        [flat, flat.y_up(true), projected(Projection::Isometric), projected(Projection::Perspective(eye)), pixel_art]
    {
        let [plain, as_meshes] = plain_and_as_meshes(&mut rig, &mut scene, &camera, &ids);
        let differs = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            pixel.0.iter().zip(as_meshes[(x, y)].0).any(|(plain, mesh)| plain.abs_diff(mesh) > 2).then_some([x, y])
        };
        // Corners are rounded to 1/256 pixel by different sums, which may decide a pixel centre that is on an edge.
        let different = Vec::from_iter(plain.enumerate_pixels().filter_map(differs));
        assert!(different.len() <= 2, "{different:?} under {camera:?}");
        assert!(plain.pixels().filter(|pixel| pixel[2] != 0).count() > 400);
    }
}

#[test]
fn where_y_runs_up_vertices_follow_the_world_and_only_given_uvs_can_turn_the_image_over() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([6, 8]), stage());
    let hud = scene.add_group(Group::new().screen([0.0, 0.0]));
    let flag = scene.add_image(atlas(1, 2, |_, y| [RED, GREEN][y as usize]).filter(Filter::Nearest)).unwrap();
    let band = Mesh::strip(&[Vec2::new(0.0, 3.0), Vec2::new(2.0, 3.0)], 2.0);
    let given = Mesh::new(band.vertices.clone(), band.triangles.clone());
    for (group, mesh, x) in [(group, &band, 0.0), (group, &given, 2.0), (hud, &band, 4.0)] {
        let id = scene.add_mesh(mesh).unwrap();
        assert_eq!(scene.mesh(id).unwrap(), *mesh);
        scene.add(group, Sprite::new(flag).mesh(id).at([x, 3.0])).unwrap();
    }
    let camera = rig.camera().y_up(true);
    assert_pixels(&rig.picture_from(&mut scene, &camera), |x, y| match (x / 2, y) {
        (0, 1) | (1, 2) | (2, 5) => RED,
        (0, 2) | (1, 1) | (2, 6) => GREEN,
        _ => Color::BLACK,
    });
}

#[test]
fn meshes_keep_their_exact_place_among_sorted_sprites_in_clipped_faded_and_masked_groups() {
    let (mut rig, (mut scene, first, white)) = (Rig::new([70, 40]), stage());
    let rng = &mut Rng::with_seed(2);
    let mask = scene.add_group(Group::new());
    let sorted = Group::new().order(Order::Y);
    let others = [sorted, sorted.clip([5.0, 3.0, 40.0, 30.0]), sorted.opacity(0.5), sorted.mask(mask), sorted];
    let mut ids = Vec::new();
    for group in [first, mask].into_iter().chain(others.map(|group| scene.add_group(group))) {
        for number in 0..40 {
            let color = Color { a: pick(rng, &[255, 255, 128]), ..numbered(rng.u32(..1 << 23)) };
            let sprite = block(white, [rng.u32(..66), rng.u32(..36), rng.u32(1..12), rng.u32(1..9)], color);
            let blend = pick(rng, &[Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen]);
            let id = scene.add(group, sprite.blend(blend)).unwrap();
            ids.extend((number % 2 == 0).then_some(id));
        }
    }
    let camera = rig.camera();
    let [plain, as_meshes] = plain_and_as_meshes(&mut rig, &mut scene, &camera, &ids);
    assert_same(&as_meshes, &plain);
}

#[test]
fn colours_are_blended_across_triangles_later_ones_lie_in_front_and_all_is_one_draw() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([16, 8]), stage());
    let mut mesh = Mesh::grid([16.0, 8.0], [1; 2]);
    let id = scene.add_mesh(&mesh).unwrap();
    scene.add(group, block(white, [0, 0, 16, 8], GREEN)).unwrap();
    scene.add(group, Sprite::new(white).mesh(id).at([8.0, 4.0])).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::WHITE);
    rig.assert_draws(1);

    // A clear vertex lends no colour to its neighbours, as a clear texel lends none.
    let clear_blue = Color { a: 0, ..BLUE };
    scene.edit_mesh(id).unwrap().colors(0, &[RED, clear_blue, RED, clear_blue]).unwrap();
    let along = |x: u32| (x as f32 + 0.5) / 16.0;
    assert_near(&rig.picture(&mut scene), |x, _| Vec3::new(1.0 - along(x), along(x), 0.0) * 255.0);

    mesh.vertices.extend([[-8.0, -4.0], [0.0, -4.0], [-8.0, 400.0]].map(|at| Vertex::new(at, [0.0; 2]).color(BLUE)));
    for (place, left) in [(0, Color::WHITE), (2, BLUE)] {
        let mut mesh = mesh.clone();
        mesh.triangles.insert(place, [4, 5, 6]);
        scene.edit_mesh(id).unwrap().set(&mesh).unwrap();
        assert_pixels(&rig.picture(&mut scene), |x, _| if x < 8 { left } else { Color::WHITE });
    }
}

#[test]
fn uvs_stop_at_the_images_edge_unless_it_is_tiled_and_then_they_scroll() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([8, 1]), stage());
    let colors = [RED, GREEN, BLUE, Color::WHITE];
    let sheet = atlas(6, 1, |x, _| colors.get(x.wrapping_sub(1) as usize).copied().unwrap_or(Color::rgb(255, 0, 255)));
    let sheet = scene.add_atlas(sheet.region("part", [1, 0, 4, 1]).unwrap()).unwrap();
    let mut strip = Mesh::strip(&[Vec2::new(0.0, 0.5), Vec2::new(8.0, 0.5)], 1.0);
    strip.vertices.iter_mut().for_each(|vertex| vertex.uv.x = vertex.uv.x * 2.0 - 0.5);
    let sprite = Sprite::new(scene.image(sheet, "part").unwrap()).mesh(scene.add_mesh(&strip).unwrap());
    let id = scene.add(group, sprite).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| colors[x.clamp(2, 5) as usize - 2]);
    scene.edit(id).unwrap().set(sprite.tiled(Tiling::new([1.0; 2]).velocity([1.0, 0.0]))).unwrap();
    for shift in [2, 1] {
        assert_pixels(&rig.picture(&mut scene), |x, _| colors[(x as usize + shift) % 4]);
        scene.clock += std::time::Duration::from_secs(1);
    }
}

#[test]
fn a_sprite_whose_mesh_was_removed_is_invalid_and_one_whose_mesh_is_empty_is_not() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([4, 4]), stage());
    let square = Mesh::grid([4.0; 2], [1; 2]);
    let [removed, empty] = [&square, &Mesh::default()].map(|mesh| scene.add_mesh(mesh).unwrap());
    let [id, _] = [removed, empty].map(|mesh| scene.add(group, Sprite::new(white).mesh(mesh).at([2.0; 2])).unwrap());
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::WHITE);
    scene.remove_mesh(removed).unwrap();
    // This takes the removed mesh's entry.
    let successor = scene.add_mesh(&square).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
    assert_eq!(rig.counters().invalid, 1);
    scene.remove_mesh(empty).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
    assert_eq!(rig.counters().invalid, 2);
    scene.edit(id).unwrap().mesh(successor).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::WHITE);
}

#[test]
fn meshes_reached_by_edits_equal_ones_built_fresh() {
    let (mut rig, mut other) = (Rig::new(SIZE), Rig::new(SIZE));
    let rng = &mut Rng::with_seed(3);
    let (mut model, mut scene) = random::rich_art(rng);
    model.add_meshes(&mut scene, [(); 5].map(|()| random::mesh(rng)));
    let mut twin = Twin::new((model, scene));
    for step in 0..90 {
        let (id, mesh) = &mut twin.art.meshes[rng.usize(..5)];
        match rng.u8(..12) {
            kind @ 0..=6 => twin.edit_sprites(rng, kind),
            7 => twin.edit_groups(rng),
            8 => {
                // A large mesh in passing makes the tables grow, and then be packed.
                twin.scene.edit_mesh(*id).unwrap().set(&Mesh::grid([1.0; 2], [70; 2])).unwrap();
                *mesh = random::mesh(rng);
                twin.scene.edit_mesh(*id).unwrap().set(mesh).unwrap();
            }
            _ => {
                let (index, color) = (rng.usize(..mesh.vertices.len()), random::color(rng));
                let vertex = &mut mesh.vertices[index];
                *vertex = Vertex::new(vertex.position * between(rng, 0.3, 3.0), [rng.f32(), rng.f32()]).color(color);
                let mut live = twin.scene.edit_mesh(*id).unwrap();
                live.positions(index, &[vertex.position]).unwrap().uvs(index, &[vertex.uv]).unwrap();
                live.colors(index, &[color]).unwrap();
            }
        }
        if step % 10 == 9 {
            let camera = rig.camera();
            let edited = rig.shot(&mut twin.scene, &camera, Culling::Occlusion);
            assert_same(&edited, &other.shot(&mut twin.model().build(), &camera, Culling::Off));
        }
    }
}
