//! Materials: what they see, how they mix, and each built-in one.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, custom, numbered, stage};
use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;
use throng::{
    Blend, Camera, Color, Facing, Filter, Grid, Group, Light, Material, MaterialMap, Order, Projection, Shader, Sprite,
    Vec2, Vec3, Vec4, Wrap, limits,
};

#[test]
fn all_256_materials_interleave_with_atlases_and_blends_in_one_draw_call() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([256, 1]), stage());
    scene.edit_group(group).unwrap().order = Order::Depth;
    let other = scene.add_image(atlas(1, 1, |_, _| Color::WHITE)).unwrap();
    let kinds = ["return param(0);", "return param(1).bgra;", "return vec4(f.data.rgb, float(param_count()) - 1.0);"]
        .map(custom);
    for i in 0..256 {
        // Each pixel has a sprite of its own material between two plain ones, and was added last.
        let Color { r, g, b, .. } = numbered(i * 300);
        let material =
            scene.add_material(kinds[i as usize % 3].clone().params([numbered(i * 300), Color::rgb(b, g, r)])).unwrap();
        scene.add(group, block(other, [i, 0, 1, 1], Color::rgb(0, 0, 9)).blend(Blend::Additive).depth(3.0)).unwrap();
        scene.add(group, block(white, [i, 0, 1, 1], RED).depth(1.0)).unwrap();
        scene
            .add(group, block(white, [i, 0, 1, 1], GREEN).depth(2.0).material(material).data(numbered(i * 300)))
            .unwrap();
    }
    assert_pixels(&rig.picture(&mut scene), |x, _| Color { b: numbered(x * 300).b + 9, ..numbered(x * 300) });
    rig.assert_draws(1);
    assert_refused(scene.add_material(Material::flash()), &["too many materials", "256"]);
}

#[test]
fn each_of_four_textures_has_its_own_sampler() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([12, 5]), stage());
    // The middle three texels of five.
    let greys = [255, 0, 100, 200, 255].map(|grey| Color::rgb(grey, grey, grey));
    let ramp = scene.add_image(atlas(5, 1, |x, _| greys[x as usize]).region("r", [1, 0, 3, 1]).unwrap()).unwrap();
    let wrapped = |wrap| MaterialMap::new(ramp).wrap([wrap; 2]);
    let maps = [
        wrapped(Wrap::Clamp),
        wrapped(Wrap::Repeat),
        wrapped(Wrap::Mirror),
        wrapped(Wrap::Repeat).filter(Filter::Nearest),
    ];
    let material =
        custom("int slot = int(f.pixel.y); return map(slot, vec2((f.pixel.x - 3.25) / map_size(slot).x, 0.5));");
    let material = maps.into_iter().try_fold(material, Material::map).unwrap();
    assert_refused(material.clone().map(ramp), &["too many textures in a material"]);
    let material = scene.add_material(material).unwrap();
    scene.add(group, block(white, [0, 0, 12, 5], RED).material(material)).unwrap();
    let rows = [
        [0, 0, 0, 0, 75, 175, 200, 200, 200, 200, 200, 200],
        [50, 75, 175, 50, 75, 175, 50, 75, 175, 50, 75, 175],
        [200, 125, 25, 0, 75, 175, 200, 125, 25, 0, 75, 175],
        [0, 100, 200, 0, 100, 200, 0, 100, 200, 0, 100, 200],
        [0; 12],
    ];
    assert_near(&rig.picture(&mut scene), |x, y| Vec3::splat(rows[y as usize][x as usize] as f32));
}

#[test]
fn a_matching_atlas_follows_the_sprites_frame() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([3, 1]), stage());
    let mut sheet = |first: u32| {
        scene.add_atlas(atlas(3, 1, |x, _| numbered(first + x)).grid("", Grid::new([1, 1])).unwrap()).unwrap()
    };
    let (frames, normals) = (sheet(0), sheet(50));
    let material =
        scene.add_material(custom("return map(0, f.uv);").map(MaterialMap::matching(normals)).unwrap()).unwrap();
    for (x, frame) in scene.images(frames).unwrap().to_vec().into_iter().rev().enumerate() {
        scene.add(group, block(frame, [x as u32, 0, 1, 1], Color::WHITE).material(material)).unwrap();
    }
    assert_pixels(&rig.picture(&mut scene), |x, _| numbered(52 - x));
    scene.remove_atlas(normals).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
    assert_eq!(rig.counters().invalid, 3);
}

#[test]
fn matching_textures_and_palettes_follow_crops_and_tiles() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([6, 1]), stage());
    let mut strip =
        |first: u32| scene.add_image(atlas(4, 1, |x, _| numbered(first + x)).filter(Filter::Nearest)).unwrap();
    let (image, other) = (strip(0), strip(50));
    let matching = custom("return map(0, f.uv);").map(MaterialMap::matching(scene.atlas_of(other).unwrap())).unwrap();
    let palette = Material::palette(&[0, 1, 2, 3].map(numbered), &[[50, 51, 52, 53].map(numbered)]).unwrap();
    for material in [matching, palette] {
        let material = scene.add_material(material).unwrap();
        scene
            .add(
                group,
                Sprite::new(image).pivot([0.0; 2]).crop([0.5, 0.0, 1.0, 1.0]).tiled([6.0, 1.0]).material(material),
            )
            .unwrap();
        assert_pixels(&rig.picture(&mut scene), |x, _| numbered(52 + x % 2));
    }

    let mut sheet = |cells| scene.add_atlas(atlas(cells, 1, |_, _| RED).grid("", Grid::new([1, 1])).unwrap()).unwrap();
    let (long, short) = (sheet(3), sheet(2));
    let material = scene.add_material(Material::flash().map(MaterialMap::matching(short)).unwrap()).unwrap();
    let frames = scene.images(long).unwrap().to_vec();
    scene.add_batch(group, frames.into_iter().map(|frame| Sprite::new(frame).material(material))).unwrap();
    rig.picture(&mut scene);
    assert_eq!(rig.counters().invalid, 1);
}

#[test]
fn an_outline_goes_round_a_shape_and_a_result_that_is_no_number_is_nothing() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([40, 20]), stage());
    let (shapes, outline) = (scene.shapes().unwrap(), scene.add_material(Material::outline(RED, 2.0)).unwrap());
    let broken = scene.add_material(custom("return f.color * (f.data.x / f.data.y);")).unwrap();
    scene.add(group, shapes.rect([10.0, 6.0]).at([10.0; 2]).tint(BLUE).material(outline)).unwrap();
    scene.add(group, shapes.disc(6.0).at([30.0, 10.0]).tint(BLUE).material(outline)).unwrap();
    scene.add(group, shapes.rect([99.0; 2]).material(broken)).unwrap();
    rig.set_format(throng::Format::Half).unwrap();
    let picture = rig.picture(&mut scene);
    let letter = |x| match picture[(x, 10)].0 {
        [200..=255, _, 0..60, _] => 'r',
        [0..60, _, 200..=255, _] => 'b',
        _ => '.',
    };
    assert_eq!(String::from_iter((0..40).map(letter)), "...rrbbbbbbbbbbrr.....rrbbbbbbbbbbbbrr..");
}

#[test]
fn the_tenth_day_and_the_tenth_year_look_like_the_first() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    let material = scene.add_material(custom("return vec4(cycle(0.25), f.time * 0.5, cycle(2.0), 1.0);")).unwrap();
    scene.add(group, block(white, [0, 0, 1, 1], RED).material(material)).unwrap();
    for days in [0, 10, 3650] {
        scene.clock = Duration::from_secs(days * 86_400) + Duration::from_millis(1200);
        assert_pixels(&rig.picture(&mut scene), |_, _| Color::rgb(204, 153, 153));
    }
}

#[test]
fn a_broken_file_leaves_the_last_good_version_in_use_and_edits_reach_frames_in_flight() {
    let (mut rig, folder, (mut scene, group, white)) = (Rig::new([1, 1]), Folder::new(), stage());
    let save = |body: &str| {
        folder.write("wave.glsl", format!("// A wave.\nvec4 material(Fragment f) {{\n    return {body};\n}}"))
    };
    let material = scene.add_material(Material::new(Shader::load(save("param(0)")).unwrap()).params([RED])).unwrap();
    let sprite = scene.add(group, block(white, [0, 0, 1, 1], Color::WHITE).material(material)).unwrap();
    for (body, wanted) in [("param(0).grba", GREEN), ("parm(0)", GREEN), ("param(0).bgra", BLUE)] {
        rig.draw(&mut scene, &Camera::new([1, 1])).unwrap();
        match Shader::load(save(body)) {
            Ok(shader) => scene.edit_material(material).unwrap().shader = shader,
            broken => assert_refused(broken, &["wave.glsl:3: ", "parm"]),
        }
        assert_pixels(&rig.picture(&mut scene), |_, _| wanted);
    }
    let still = rig.counters().upload_bytes;
    scene.edit_material(material).unwrap().params[0] = BLUE.into();
    rig.draw(&mut scene, &Camera::new([1, 1])).unwrap();
    assert_eq!(rig.counters().upload_bytes, still + 32);

    scene.edit_material(material).unwrap().margin = f32::NAN;
    assert_refused(rig.draw(&mut scene, &Camera::new([1, 1])), &["margin", "NaN"]);
    let removed = scene.remove_material(material).unwrap().margin(0.0);
    assert_refused(
        scene.add_material(removed.clone().params(vec![Vec4::ZERO; limits::PARAMS + 1])),
        &["too many parameters"],
    );
    let heir = scene.add_material(removed).unwrap();
    assert_refused(scene.edit(sprite).unwrap().material(material), &["stale material"]);
    assert_pixels(&rig.picture(&mut scene), |_, _| Color::BLACK);
    assert_eq!(rig.counters().invalid, 1);
    scene.edit(sprite).unwrap().material(heir).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| RED);
}

#[test]
fn flash_cutoff_palette_and_outline_give_known_pixels() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([5, 3]), stage());
    let texels = [RED, GREEN.with_alpha(102), BLUE.with_alpha(204)];
    let image = scene.add_image(atlas(3, 1, |x, _| texels[x as usize]).filter(Filter::Nearest)).unwrap();
    let (yellow, cyan) = (Color::rgb(255, 255, 0), Color::rgb(0, 255, 255));
    let palette = Material::palette(&[RED, GREEN], &[[BLUE, BLUE], [yellow, cyan]]).unwrap();
    let [flash, cutoff, palette, outline] =
        [Material::flash(), Material::cutoff(0.5), palette, Material::outline(Color::WHITE, 1.0)]
            .map(|material| scene.add_material(material).unwrap());
    let plain = Sprite::new(image).at([2.5, 1.5]);
    let id = scene.add(group, plain).unwrap();
    for (sprite, middle) in [
        (plain.material(flash), [[255, 0, 0], [0, 102, 0], [0, 0, 204]]),
        (plain.material(flash).data(Color::WHITE).tint(RED), [[255; 3], [102; 3], [204; 3]]),
        (plain.material(flash).data([0.0, 0.0, 1.0, 0.5]), [[128, 0, 128], [0, 51, 51], [0, 0, 204]]),
        (plain.material(cutoff), [[255, 0, 0], [0; 3], [0, 0, 255]]),
        (plain.material(cutoff).tint(Color::WHITE.with_alpha(51)), [[51, 0, 0], [0; 3], [0, 0, 51]]),
        (plain.material(palette), [[0, 0, 255], [0, 0, 102], [0, 0, 204]]),
        (plain.material(palette).data(Vec4::X), [[255, 255, 0], [0, 102, 102], [0, 0, 204]]),
        (plain.material(palette).data(Vec4::X * 2.0), [[255, 0, 0], [0, 102, 0], [0, 0, 204]]),
    ] {
        scene.edit(id).unwrap().set(sprite).unwrap();
        let wanted = |x: u32, y| if y == 1 && (1..4).contains(&x) { middle[x as usize - 1] } else { [0; 3] };
        assert_near(&rig.picture(&mut scene), |x, y| wanted(x, y).map(|channel| channel as f32).into());
    }
    // The line lies outside the image, and is as opaque as what it is next to.
    scene.edit(id).unwrap().set(plain.material(outline)).unwrap();
    let rows = [
        [[255; 3], [255; 3], [255; 3], [204; 3], [204; 3]],
        [[255; 3], [255, 0, 0], [153, 255, 153], [20, 20, 224], [204; 3]],
    ];
    assert_near(&rig.picture(&mut scene), |x, y| rows[y as usize % 2][x as usize].map(|channel| channel as f32).into());
}

#[test]
fn a_palette_is_swapped_before_filtering() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([40, 8]), stage());
    let [before, after] = [[RED, GREEN], [BLUE, Color::WHITE]]
        .map(|colors| scene.add_image(atlas(2, 1, |x, _| colors[x as usize])).unwrap());
    let swap = scene.add_material(Material::palette(&[RED, GREEN], &[[BLUE, Color::WHITE]]).unwrap()).unwrap();
    let id = scene.add(group, Sprite::new(after).at([20.0, 4.0]).scale(17.0)).unwrap();
    let wanted = rig.picture(&mut scene);
    scene.edit(id).unwrap().image(before).unwrap().material(swap).unwrap();
    assert_near(&rig.picture(&mut scene), |x, y| Vec4::from(wanted[(x, y)].0.map(f32::from)).truncate());
    assert_refused(Material::palette(&[RED], &[[RED, RED]]), &["palette 0 has 2 colours"]);
}

#[test]
fn dissolving_runs_from_whole_to_gone_and_never_gives_back() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([32, 32]), stage());
    let image = scene.add_image(atlas(32, 32, |_, _| BLUE)).unwrap();
    let material = scene.add_material(Material::dissolve(RED, 0.1, 4.0)).unwrap();
    let id = scene.add(group, Sprite::new(image).at([16.0; 2]).material(material)).unwrap();
    let pictures = [0.0, 0.3, 0.5, 0.7, 1.0].map(|gone| {
        scene.edit(id).unwrap().data([gone, 7.0, 0.0, 0.0]);
        rig.picture(&mut scene)
    });
    assert_pixels(&pictures[0], |_, _| BLUE);
    assert_pixels(&pictures[4], |_, _| Color::BLACK);
    for channel in [0, 2] {
        assert!((100..600).contains(&pictures[2].pixels().filter(|pixel| pixel[channel] == 255).count()));
    }
    let stage = |pixel: &image::Rgba<u8>| u32::from(pixel[0]) + 2 * u32::from(pixel[2]);
    assert!(
        pictures.iter().zip(&pictures[1..]).all(|(a, b)| a.pixels().zip(b.pixels()).all(|(a, b)| stage(a) >= stage(b)))
    );
}

#[test]
fn normals_turn_and_flip_with_the_sprite() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    // To the image's right by 0.6, to its top by 0.48, and out of it by 0.64.
    let normals = scene.add_image(atlas(1, 1, |_, _| Color::rgb(204, 189, 0))).unwrap();
    // Red light comes from +x, green from -y, and blue from above.
    let lights = [(Vec3::X, Vec3::X), (-Vec3::Y, Vec3::Y), (Vec3::Z, Vec3::Z)]
        .map(|(toward, color)| Light::Directional { toward, color });
    let lit = scene.add_material(Material::lit([0.1; 3], &lights).map(normals).unwrap()).unwrap();
    let (plain, camera) = (Sprite::new(white).scale(4.0).material(lit), Camera::with([1, 1], Projection::Flat));
    let id = scene.add(group, plain).unwrap();
    let eye = Camera::with([1, 1], Projection::Perspective(Default::default()));
    for (sprite, camera, light) in [
        (plain, camera, [0.6, 0.48, 0.64]),
        (plain, camera.rotation(2.0), [0.6, 0.48, 0.64]),
        (plain.flip_x(true), camera, [0.0, 0.48, 0.64]),
        (plain.flip_y(true), camera, [0.6, 0.0, 0.64]),
        (plain.rotation(-FRAC_PI_2), camera, [0.0, 0.6, 0.64]),
        (plain.rotation(FRAC_PI_2).scale_xy([-9.0, 2.0]), camera, [0.48, 0.6, 0.64]),
        (plain.rotation(PI), camera.y_up(true), [0.0, 0.48, 0.64]),
        (plain.facing(Facing::Ground).scale(400.0), eye, [0.6, 0.48, 0.64]),
        (plain.facing(Facing::Upright).scale(400.0), eye.rotation(PI), [0.0, 0.64, 0.48]),
    ] {
        scene.edit(id).unwrap().set(sprite).unwrap();
        assert_near(&rig.picture_from(&mut scene, &camera), |_, _| (Vec3::from(light) + 0.1) * 255.0);
    }
}

#[test]
fn a_point_light_falls_off_around_its_place_in_the_group() {
    let mut rig = Rig::new([32, 32]);
    let light = Light::Point { position: Vec3::new(10.0, 20.0, 8.0), radius: 22.0, color: Vec3::new(1.0, 0.5, 2.0) };
    let [near, far] = [0.0, 1e12].map(|origin| {
        let (mut scene, _, white) = stage();
        let (group, lit) = (
            scene.add_group(Group::new().origin([origin; 2])),
            scene.add_material(Material::lit([0.0; 3], &[light])).unwrap(),
        );
        scene
            .add(
                group,
                block(white, [0, 0, 90, 90], Color::WHITE).at([16.0, 18.0]).height(2.0).rotation(0.6).material(lit),
            )
            .unwrap();
        rig.picture_from(&mut scene, &Camera::new([32, 32]).center([origin + 16.0; 2]))
    });
    assert_near(&near, |x, y| {
        let way = Vec3::new(10.0, 20.0, 8.0) - (Vec2::new(x as f32, y as f32 + 2.0) + 0.5).extend(2.0);
        Vec3::new(255.0, 127.5, 510.0) * way.normalize().z * (1.0 - way.length_squared() / 484.0).max(0.0).powi(2)
    });
    assert_same(&far, &near);
}

#[test]
fn only_a_material_that_keeps_alpha_hides_what_is_behind() {
    let mut rig = Rig::new([64, 64]);
    for (keeps_alpha, drawn) in [(false, 2), (true, 1)] {
        let (mut scene, group, white) = stage();
        let material = scene.add_material(Material::flash().keeps_alpha(keeps_alpha)).unwrap();
        scene
            .add_batch(
                group,
                [block(white, [30, 30, 4, 4], RED), block(white, [16, 16, 32, 32], BLUE).material(material)],
            )
            .unwrap();
        rig.picture(&mut scene);
        assert_eq!(rig.counters().drawn, if Rig::TILED { 2 } else { drawn });
    }
}
