//! After `prepare`, frames make no pipelines, and draw the bytes that they would have drawn without it.

use super::Rig;
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, atlas, block, custom, stage};
use std::time::Duration;
use throng::testing::Overrides;
use throng::{
    Atlas, Blend, Clear, Color, Compute, Field, Format, Group, Material, Order, Pass, Pick, Scene, Sprite, StepShader,
};

const SIZE: [u32; 2] = [16, 8];

/// How many pipelines the next frame waits for.
fn made(rig: &mut Rig, scene: &mut Scene) -> u64 {
    let camera = rig.camera();
    rig.draw(scene, &camera).unwrap();
    rig.counters().pipelines_made
}

fn prepare(rig: &mut Rig, scene: &mut Scene) {
    let camera = rig.camera();
    rig.prepare(scene, &camera).unwrap();
}

/// Plays a game in which each thing happens for the first time. It calls `loaded` once, and then `frame` after each.
fn play(rig: &mut Rig, loaded: fn(&mut Rig, &mut Scene), mut frame: impl FnMut(&mut Rig, &mut Scene)) {
    let (mut scene, group, white) = stage();
    let art = scene.add_image(atlas(4, 4, |x, y| Color::rgb(60 * x as u8, 70 * y as u8, 201))).unwrap();
    let flash = scene.add_material(Material::flash()).unwrap();
    let own = scene.add_material(custom("return f.color.gbra;")).unwrap();
    let hero = scene.add(group, Sprite::new(art).at([4.3, 4.1]).rotation(0.3).tint(Color::rgb(250, 131, 77))).unwrap();
    let agents = scene.add_batch(group, [block(white, [9, 0, 2, 2], BLUE); 3]).unwrap();
    let step = StepShader::new("step", "void update(inout Agent a) { a.position.y += 0.01; }").unwrap();
    scene.start_compute(agents, Compute::new(step, [Field::Position]), |_| Default::default()).unwrap();
    let menu = scene.add_group(Group::new().order(Order::Y).visible(false));
    scene.add(menu, Sprite::new(art).at([12.0, 4.0]).tiled([6.0, 6.0])).unwrap();
    loaded(rig, &mut scene);

    let mut then = |rig: &mut Rig, scene: &mut Scene| {
        scene.clock += Duration::from_millis(100);
        frame(rig, scene);
    };
    let mut click_and_drag = |rig: &mut Rig, scene: &mut Scene| {
        let picks = [Pick::at([4.0, 4.0]), Pick::within([0.0; 2], [6.0; 2])].map(|pick| scene.pick(pick).unwrap());
        then(rig, scene);
        assert_eq!(picks.map(|picking| scene.picked(&picking).unwrap().len()), [1, 1]);
    };
    let edits: [&dyn Fn(&mut Scene); 10] = [
        &|_| {},
        &|scene| _ = scene.edit(hero).unwrap().tween_rotation(0.5, 1.0).unwrap(),
        &|scene| scene.edit_group(menu).unwrap().visible = true,
        &|scene| scene.edit_group(menu).unwrap().visible = false,
        &|scene| _ = scene.edit(hero).unwrap().tween_tint(GREEN, 1.0).unwrap(),
        &|scene| _ = scene.edit(hero).unwrap().tween_tint(Color::rgba(9, 9, 9, 200), 1.0).unwrap(),
        &|scene| _ = scene.add(group, block(white, [9, 1, 3, 3], RED).blend(Blend::Additive)).unwrap(),
        &|scene| _ = scene.edit(hero).unwrap().material(flash).unwrap(),
        &|scene| _ = scene.edit(hero).unwrap().material(own).unwrap(),
        &|scene| scene.edit_group(menu).unwrap().visible = true,
    ];
    for edit in edits {
        edit(&mut scene);
        click_and_drag(rig, &mut scene);
    }
    rig.settings().freeze_culling = true;
    click_and_drag(rig, &mut scene);
}

#[test]
fn a_prepared_game_makes_no_pipeline_in_any_frame_and_draws_the_same_bytes() {
    let (mut unprepared, mut pictures) = (Rig::new(SIZE), Vec::new());
    play(&mut unprepared, |_, _| {}, |rig, scene| pictures.push(rig.picture(scene)));
    assert!(unprepared.totals().counters.pipelines_made >= 10, "{:?}", unprepared.totals());

    let mut pictures = pictures.iter();
    play(&mut Rig::new(SIZE), prepare, |rig, scene| {
        assert_same(&rig.picture(scene), pictures.next().unwrap());
        assert_eq!(rig.totals().counters.pipelines_made, 0, "with {} frames to go", pictures.len());
    });
}

#[test]
fn a_prepared_group_fades_out_for_the_first_time_without_a_wait() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    scene.add_batch(group, [block(white, [0, 0, 2, 2], RED); 3]).unwrap();
    prepare(&mut rig, &mut scene);
    scene.edit_group(group).unwrap().opacity = 0.5;
    assert_eq!(made(&mut rig, &mut scene), 0);
    scene.add(group, block(white, [1, 1, 2, 2], GREEN).blend(Blend::Additive)).unwrap();
    let _drag = scene.pick(Pick::within([0.0; 2], [6.0; 2])).unwrap();
    assert_eq!(made(&mut rig, &mut scene), 0);
}

#[test]
fn each_pass_is_prepared_for_its_own_target_and_for_growing_from_nothing() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    let target = scene.add_image(Atlas::screen_target(Format::Half)).unwrap();
    let hud = scene.add_group(Group::new().screen([0.5; 2]));
    scene.add(hud, Sprite::new(target)).unwrap();
    let red_only = Pass::new().only([group]).channels([true, false, false, false]).clear(Clear::Keep);
    scene.passes = vec![Pass::new().only([group]).target(target), Pass::new().only([hud]), red_only];
    rig.set_format(Format::Srgb8).unwrap();
    prepare(&mut rig, &mut scene);
    for x in 0..4 {
        assert_eq!(made(&mut rig, &mut scene), 0, "with {x} sprites");
        scene.add(group, block(white, [x, 0, 1, 1], Color::rgba(255, 0, 0, 9))).unwrap();
    }
}

#[test]
fn preparing_is_no_frame_and_loses_no_edit() {
    let (mut rig, (mut scene, group, white)) = (Rig::without_blocks(SIZE), stage());
    let left = scene.add(group, block(white, [0, 0, 8, 8], RED)).unwrap();
    // The tiled rasteriser has a kernel besides its program.
    assert_eq!([made(&mut rig, &mut scene), made(&mut rig, &mut scene)], [1 + u64::from(Rig::TILED), 0]);
    scene.edit(left).unwrap().tint(GREEN);
    scene.add_once(group, block(white, [8, 0, 8, 8], BLUE)).unwrap();
    let picking = scene.pick(Pick::at([1.0, 1.0])).unwrap();
    prepare(&mut rig, &mut scene);
    assert!(scene.picked(&picking).is_none());

    assert_eq!((made(&mut rig, &mut scene), rig.stats().frame), (0, 3));
    assert_pixels(&rig.read().unwrap(), |x, _| if x < 8 { GREEN } else { BLUE });
    assert!(rig.counters().upload_bytes < 4096 && scene.picked(&picking).unwrap().len() == 1);
}

#[test]
fn headless_waits_for_a_new_shader_and_keeps_the_pipelines_that_it_does_not_change() {
    let (mut rig, (mut scene, group, white)) = (Rig::new(SIZE), stage());
    let own = scene.add_material(custom("return f.color.grba;")).unwrap();
    scene.add(group, block(white, [0, 0, 16, 8], RED).material(own)).unwrap();
    let _drag = scene.pick(Pick::within([0.0; 2], [6.0; 2])).unwrap();
    assert!(made(&mut rig, &mut scene) >= 2);

    let cutoff = scene.add_material(Material::cutoff(0.5)).unwrap();
    let _drag = scene.pick(Pick::within([0.0; 2], [6.0; 2])).unwrap();
    assert_eq!(made(&mut rig, &mut scene), 1, "only the draw has materials in it");
    scene.remove_material(cutoff).unwrap();
    assert_eq!(made(&mut rig, &mut scene), 0);

    scene.edit_material(own).unwrap().shader = custom("return f.color.gbra;").shader;
    assert_eq!(made(&mut rig, &mut scene), 1);
    assert_pixels(&rig.read().unwrap(), |_, _| BLUE);
}

#[test]
fn preparing_refuses_what_a_frame_would_and_passes_over_what_only_a_hidden_group_cannot_do() {
    let mut rig = Rig::overridden(Overrides { force_least_device: true, ..Default::default() }, SIZE);
    let ((mut scene, _, white), camera) = (stage(), rig.camera());
    let hidden = scene.add_group(Group::new().visible(false));
    scene.add(hidden, Sprite::new(white).blend(Blend::Multiply)).unwrap();
    scene.passes = vec![Pass::new().target(white)];
    let refusal = rig.draw(&mut scene, &camera).unwrap_err().to_string();
    assert_refused(rig.prepare(&mut scene, &camera), &[&refusal]);
    scene.passes.clear();
    prepare(&mut rig, &mut scene);
    assert_eq!(made(&mut rig, &mut scene), 0);
}
