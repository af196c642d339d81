//! Several passes a frame, and targets.

use super::Rig;
use crate::errors::assert_refused;
use crate::random;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, block, custom, numbered, stage};
use throng::{
    Area, Atlas, Blend, Camera, Clear, Color, Culling, Format, Grid, Group, Material, Pass, Sprite, Vec2, Vec3, limits,
};

#[test]
fn overlapping_viewports_each_equal_their_own_render_without_culling() {
    let (mut rig, rng) = (Rig::new([120, 80]), &mut fastrand::Rng::with_seed(5));
    let mut scene = random::model(rng, [120, 80], 2000, &[6.0, 20.0]).build();
    let rects = [[0, 0, 81, 80], [50, 10, 90, 55], [20, 30, 45, 33]];
    let passes = rects.map(|rect| Pass::new().viewport(Area::Pixels(rect)).camera(random::camera(rng, [120, 80])));
    let alone = passes.clone().map(|pass| {
        scene.passes = vec![pass];
        rig.shot(&mut scene, &Camera::new([120, 80]), Culling::Off)
    });
    scene.passes = passes.into();
    let holds = |[left, top, width, height]: [u32; 4], x, y| {
        (left..left + width).contains(&x) && (top..top + height).contains(&y)
    };
    for culling in [Culling::Occlusion, Culling::Auto, Culling::Auto, Culling::Auto] {
        let picture = rig.shot(&mut scene, &Camera::new([120, 80]), culling);
        let top = |x, y| (0..3).rfind(|&pass| holds(rects[pass], x, y));
        assert_pixels(&picture, |x, y| {
            top(x, y).map_or(Color::BLACK, |pass| bytemuck::pod_read_unaligned(&alone[pass][(x, y)].0))
        });
        assert_eq!(rig.counters().passes, 3);
        rig.assert_draws(3);
    }
}

#[test]
fn groups_scissor_channels_and_clearing_are_each_passes_own() {
    let (mut rig, (mut scene, red, white)) = (Rig::new([6, 1]), stage());
    let [green, pale] = [(); 2].map(|()| scene.add_group(Group::new()));
    for (group, color) in [(red, RED), (green, GREEN), (pale, Color::rgb(9, 9, 9))] {
        scene.add(group, block(white, [0, 0, 1, 1], color).scale(99.0)).unwrap();
    }
    scene.background = BLUE;
    let at = |x, width| Pass::new().scissor(Area::Pixels([x, 0, width, 1]));
    scene.passes = vec![
        at(1, 4).only([green, red]),
        at(2, 1).except([green, pale]),
        at(3, 1).only([pale]).clear(Clear::Keep).channels([true, false, true, true]),
        at(4, 1).only([]).clear(Clear::Color(Color::WHITE)),
        at(6, 9),
    ];
    let wanted = [BLUE, GREEN, RED, Color::rgb(9, 255, 9), Color::WHITE, BLUE];
    assert_pixels(&rig.picture(&mut scene), |x, _| wanted[x as usize]);
    assert_eq!(rig.counters().passes, 5);
    rig.assert_draws(4);

    scene.remove_group(green).unwrap();
    scene.passes.truncate(1);
    assert_pixels(&rig.picture(&mut scene), |x, _| if x % 5 == 0 { BLUE } else { RED });
    scene.passes = vec![at(6, 9)];
    assert_pixels(&rig.picture(&mut scene), |_, _| BLUE);
    scene.passes.push(Pass::new().only([green]));
    assert_refused(rig.draw(&mut scene, &Camera::new([6, 1])), &["pass 1", "stale group"]);
}

#[test]
fn a_frame_may_have_256_passes_whose_fractions_meet_exactly() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([777, 1]), stage());
    scene.add(group, block(white, [0, 0, 1, 1], Color::rgb(1, 0, 0)).scale(1e4).blend(Blend::Additive)).unwrap();
    for count in [3, 6, 256] {
        let strip = |i| {
            Pass::new()
                .viewport(Area::Fraction([i as f32 / count as f32, 0.0, 1.0 / count as f32, 1.0]))
                .clear(Clear::Keep)
        };
        scene.passes = (0..count).map(strip).collect();
        assert_pixels(&rig.picture(&mut scene), |_, _| Color::rgb(1, 0, 0));
        assert_eq!(rig.counters().drawn, count);
        rig.assert_draws(count);
    }
    scene.passes.resize(limits::PASSES + 1, Pass::new());
    assert_refused(rig.draw(&mut scene, &Camera::new([777, 1])), &["too many passes", "256"]);
}

#[test]
fn half_white_drawn_to_a_clear_texture_and_then_over_white_is_white() {
    let mut rig = Rig::new([8, 8]);
    for format in [Format::Rgba8, Format::Srgb8, Format::Half] {
        let (mut scene, inner, white) = stage();
        let (target, outer) =
            (scene.add_image(Atlas::target([4, 4], format).unwrap()).unwrap(), scene.add_group(Group::new()));
        scene.add(inner, block(white, [1, 1, 2, 2], Color::WHITE.with_alpha(128))).unwrap();
        scene.add(outer, Sprite::new(target).at([4.2, 3.9]).scale(1.7)).unwrap();
        let into = Pass::new()
            .target(target)
            .only([inner])
            .camera(Camera::new([4, 4]))
            .clear(Clear::Color(Color::TRANSPARENT));
        (scene.passes, scene.background) = (vec![into, Pass::new().only([outer])], Color::WHITE);
        let picture = rig.picture(&mut scene);
        match format {
            // It keeps colour and alpha to eight bits on different scales.
            Format::Srgb8 => assert_near(&picture, |_, _| Vec3::splat(255.0)),
            _ => assert_pixels(&picture, |_, _| Color::WHITE),
        }
        scene.background = Color::BLACK;
        assert!(rig.picture(&mut scene)[(4, 3)][0].abs_diff(128) <= 1);
    }
}

#[test]
fn srgb_and_half_targets_blend_in_linear_light_and_half_keeps_what_passes_white() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    let color = Color::rgb(200, 100, 7);
    scene
        .add_batch(group, [block(white, [0, 0, 1, 1], Color::WHITE.with_alpha(128)), block(white, [1, 0, 1, 1], color)])
        .unwrap();
    scene.add_batch(group, [block(white, [2, 0, 1, 1], RED).blend(Blend::Additive); 3]).unwrap();
    for (format, half_white, light) in
        [(Format::Rgba8, 128.0, 1.0), (Format::Srgb8, 188.0, 1.0), (Format::Half, 188.0, 3.0)]
    {
        rig.set_format(format).unwrap();
        assert_near(&rig.picture(&mut scene), |x, _| {
            [[half_white; 3], [200.0, 100.0, 7.0], [255.0, 0.0, 0.0]][x as usize].into()
        });
        assert!((rig.read_floats().unwrap()[(2, 0)][0] - light).abs() < 0.01);
    }
}

#[test]
fn a_post_effect_follows_the_screens_size() {
    let (mut rig, (mut scene, world, white)) = (Rig::new([1, 1]), stage());
    scene.add_batch(world, [block(white, [0, 0, 2, 9], RED).blend(Blend::Additive); 4]).unwrap();
    let (target, post) =
        (scene.add_image(Atlas::screen_target(Format::Half)).unwrap(), scene.add_group(Group::new().screen([0.5; 2])));
    let dimmed = scene.add_material(custom("return vec4(to_linear(f.color).grb * 0.2, 1.0);")).unwrap();
    scene.add(post, Sprite::new(target).material(dimmed)).unwrap();
    scene.passes = vec![Pass::new().only([world]).target(target), Pass::new().only([post])];
    for size in [[4, 4], [7, 3], [2, 9]] {
        rig.resize(size).unwrap();
        assert_near(&rig.picture(&mut scene), |x, _| Vec3::Y * if x < 2 { 204.0 } else { 0.0 });
    }
}

#[test]
fn a_target_keeps_its_picture_and_its_regions_are_images_and_targets() {
    let (mut rig, (mut scene, brush, white)) = (Rig::new([4, 1]), stage());
    let sheet =
        scene.add_atlas(Atlas::target([4, 1], Format::Rgba8).unwrap().grid("", Grid::new([2, 1])).unwrap()).unwrap();
    let (cells, shown) = (scene.images(sheet).unwrap().to_vec(), scene.add_group(Group::new()));
    scene.add_batch(shown, [Sprite::new(cells[1]).at([1.0, 0.5]), Sprite::new(cells[0]).at([3.0, 0.5])]).unwrap();
    for x in 0..4 {
        let into =
            Pass::new().only([brush]).target(cells[1 - x as usize / 2]).camera(Camera::new([2, 1])).clear(Clear::Keep);
        scene.passes = vec![into, Pass::new().only([shown])];
        scene.add_once(brush, block(white, [x % 2, 0, 1, 1], numbered(x))).unwrap();
        // A pass that is refused costs the target nothing.
        assert!(rig.draw(&mut scene, &Camera::new([4, 1]).zoom(-1.0)).is_err());
        assert_pixels(&rig.render(&mut scene, &Camera::new([4, 1])).unwrap(), |at, _| {
            if at <= x { numbered(at) } else { Color::BLACK }
        });
    }
    assert_refused(scene.image_texels(cells[0]), &["on the device alone"]);
}

#[test]
fn a_pass_that_samples_its_own_target_is_refused_however_it_came_to() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 2]), stage());
    let (target, camera) =
        (scene.add_image(Atlas::target([2, 2], Format::Rgba8).unwrap()).unwrap(), Camera::new([2, 2]));
    let material = scene.add_material(Material::flash()).unwrap();
    let (id, batch) = (
        scene.add(group, Sprite::new(white)).unwrap(),
        scene.add_batch(group, [Sprite::new(white).material(material)]).unwrap(),
    );
    scene.passes = vec![Pass::new().target(target), Pass::new()];
    let mut check = |scene: &mut throng::Scene, samples: bool| match rig.draw(scene, &camera) {
        Ok(_) => assert!(!samples),
        refused => assert_refused(
            refused.map_err(|error| if samples { error } else { panic!("{error}") }),
            &["pass 0", "samples its own target"],
        ),
    };
    for (image, samples) in [(white, false), (target, true), (white, false)] {
        scene.edit(id).unwrap().image(image).unwrap();
        check(&mut scene, samples);
    }
    for (image, samples) in [(target, true), (white, false)] {
        scene.edit_batch(batch).unwrap().images()[0] = image;
        check(&mut scene, samples);
    }
    scene.edit_material(material).unwrap().maps[2] = Some(target.into());
    check(&mut scene, true);
    scene.remove_batch(batch).unwrap();
    check(&mut scene, false);
    let other = scene.add_image(Atlas::target([2, 2], Format::Half).unwrap()).unwrap();
    scene.add(group, Sprite::new(other)).unwrap();
    check(&mut scene, false);
    let flipbook = scene.add_flipbook(throng::Flipbook::at_rate(&[white, target], 1.0)).unwrap();
    scene.edit(id).unwrap().play(flipbook).unwrap();
    check(&mut scene, true);
    scene.edit(id).unwrap().stop();
    check(&mut scene, false);
    scene.add_once(group, Sprite::new(target)).unwrap();
    check(&mut scene, true);
}

#[test]
fn a_point_picked_in_an_inset_turned_viewport_is_the_one_drawn_there() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([60, 40]), stage());
    let inset = Pass::new()
        .viewport(Area::Pixels([25, 10, 30, 25]))
        .camera(Camera::new([1, 1]).center([900.0, -70.0]).zoom(2.5).rotation(0.8));
    let point = inset.screen_to_world(&rig.camera(), [31.5, 29.5]).unwrap();
    assert!(inset.screen_to_world(&rig.camera(), [24.5, 29.5]).is_none());
    assert!(inset.world_to_screen(&rig.camera(), point).abs_diff_eq(Vec2::new(31.5, 29.5), 1e-3));
    scene.add(group, Sprite::new(white).at(point).scale(0.2)).unwrap();
    scene.passes = vec![inset];
    assert_same(
        &rig.picture(&mut scene),
        &crate::rig::painted(60, 40, |x, y| if (x, y) == (31, 29) { Color::WHITE } else { Color::BLACK }),
    );
}
