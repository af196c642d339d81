//! Colours keep their hue as they fade in and out.

use crate::rig::{BLUE, RED, Rig, assert_near, block, stage};
use std::time::Duration;
use throng::{Color, Curve, Ease, Emitter, Tween, Vec3, Vec4};

const ORANGE: Color = Color::rgb(255, 128, 0);

#[test]
fn sprites_nodes_and_particles_mix_their_colours_as_if_premultiplied() {
    let mut rig = Rig::new([5, 1]);
    for (from, to) in [
        (Color::WHITE, Color::TRANSPARENT),
        (ORANGE, Color::TRANSPARENT),
        (Color::TRANSPARENT, ORANGE),
        (RED, BLUE.with_alpha(51)),
    ] {
        let (mut scene, group, white) = stage();
        scene.background = Color::WHITE;
        let [tweened, stopped, restarted, child] =
            [0, 1, 2, 3].map(|x| scene.add(group, block(white, [x, 0, 1, 1], Color::WHITE)).unwrap());
        for id in [tweened, stopped, restarted] {
            scene.edit(id).unwrap().tint(from).tween_tint(to, 1.0).unwrap();
        }
        let node = scene.add_node([0.0; 2]).unwrap();
        scene.edit_node(node).unwrap().tint(from).tween_tint(to, 1.0).unwrap();
        scene.attach(child, node).unwrap();
        scene
            .add_emitter(group, &Emitter::burst(block(white, [4, 0, 1, 1], Color::WHITE), 1).colors([from, to]))
            .unwrap();

        scene.clock = Duration::from_millis(250);
        scene.edit(restarted).unwrap().tween_tint(to, 0.75).unwrap();
        scene.clock = Duration::from_millis(500);
        scene.edit(stopped).unwrap().stop();
        let mixed = Vec4::from(from.premultiplied()).midpoint(to.premultiplied().into());
        assert_near(&rig.picture(&mut scene), |_, _| (mixed.truncate() + Vec3::splat(1.0 - mixed.w)) * 255.0);
    }
}

#[test]
fn an_ease_that_overshoots_neither_brightens_a_fade_nor_changes_its_hue() {
    let mut rig = Rig::new([2, 1]);
    let brown = Color::rgb(120, 60, 20);
    for ease in [Ease::In(Curve::Back), Ease::Out(Curve::Back), Ease::InOut(Curve::Elastic)] {
        for milliseconds in [300, 420, 580, 700] {
            let (mut scene, group, white) = stage();
            let ids = [0, 1].map(|x| scene.add(group, block(white, [x, 0, 1, 1], brown)).unwrap());
            for id in ids {
                scene.edit(id).unwrap().tween_tint(Color::TRANSPARENT, Tween::new(1.0).ease(ease)).unwrap();
            }
            scene.clock = Duration::from_millis(milliseconds);
            assert_eq!(scene.edit(ids[1]).unwrap().stop().get().tint.with_alpha(255), brown);
            let alpha = (1.0 - ease.at(milliseconds as f32 / 1000.0)).clamp(0.0, 1.0);
            assert_near(&rig.picture(&mut scene), |_, _| Vec3::new(120.0, 60.0, 20.0) * alpha);
        }
    }
}
