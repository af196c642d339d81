//! Whatever moves sprites moves lights.

use super::Rig;
use super::model::{SIZE, center, floor, lit_by};
use crate::rig::{BLUE, GREEN, RED, assert_near};
use std::time::Duration;
use throng::{Color, Compute, Emitter, Field, Group, LightSource, Sprite, StepShader, Tween, Vec2};

#[test]
fn lights_are_tweened_parented_emitted_edited_and_stepped() {
    // The second crowd, which is out of view, gives the group blocks.
    for crowd in [0, 5000] {
        let (mut rig, (mut scene, ..)) = (Rig::new(SIZE), floor());
        let (group, light) = (scene.add_group(Group::new()), Sprite::light(12.0));
        scene.add_batch(group, vec![light.at([900.0, 0.0]); crowd]).unwrap();

        let tweened = scene.add(group, light.at([-400.0, 10.0]).tint(RED)).unwrap();
        let mut edit = scene.edit(tweened).unwrap();
        edit.tween_position([420.0, 10.0], 2.0).unwrap().tween_scale([3.0, 1.0], 2.0).unwrap();
        edit.tween_tint(BLUE, Tween::new(2.0)).unwrap();

        let spot = light.shining(LightSource::spot(15.0, 1.5));
        let (node, child) = (scene.add_node([80.0, 10.0]).unwrap(), scene.add(group, spot.at([2.0, 0.0])).unwrap());
        scene.edit_node(node).unwrap().rotation(2.0).scale(2.0).tint(GREEN);
        scene.attach(child, node).unwrap();

        let spark = Emitter::burst(light.at([-170.0, 50.0]), 1).life([4.0; 2]).speed([200.0; 2]).direction([0.0; 2]);
        scene.add_emitter(group, &spark).unwrap();

        let [sliced, stepped] = [(); 2].map(|()| scene.add_batch(group, [light.at([700.0, 0.0])]).unwrap());
        let step = StepShader::new("jump", "void update(inout Agent a) { a.position = vec2(80.0, 55.0); }").unwrap();
        scene.start_compute(stepped, Compute::new(step, [Field::Position]), |_| Default::default()).unwrap();
        rig.picture(&mut scene);

        scene.edit_batch(sliced).unwrap().positions()[0] = Vec2::new(55.0, 35.0);
        scene.edit_in_batch(sliced, 0).unwrap().light(LightSource::point(20.0).strength(0.5)).unwrap();
        scene.clock += Duration::from_secs(1);
        let wanted = [
            light
                .at([10.0, 10.0])
                .scale_xy([2.0, 1.0])
                .tint(Color::rgb(255, 0, 255))
                .shining(LightSource::point(12.0).strength(0.5)),
            spot.at(Vec2::new(80.0, 10.0) + Vec2::from_angle(2.0) * 4.0).rotation(2.0).scale(2.0).tint(GREEN),
            light.at([30.0, 50.0]),
            light.at([55.0, 35.0]).shining(LightSource::point(20.0).strength(0.5)),
            light.at([80.0, 55.0]),
        ];
        assert_near(&rig.picture(&mut scene), |x, y| lit_by(&wanted, center(x, y)));
        assert_eq!(rig.counters().lights, 5);
    }
}
