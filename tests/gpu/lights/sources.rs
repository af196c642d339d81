//! Lights as sprites: their shapes, their number, and all that moves them.

use super::Rig;
use crate::rig::{RED, assert_same, block, stage};
use throng::{Color, Lighting, Sprite};

#[test]
fn lights_draw_nothing_and_are_counted_apart() {
    let mut rig = Rig::new([64, 48]);
    let (mut scene, group, white) = stage();
    scene.add(group, block(white, [0, 0, 8, 8], RED)).unwrap();
    let without = rig.picture(&mut scene);
    for x in [40.0, 70.0, 80.0] {
        scene.add(group, Sprite::light(10.0).at([x, 30.0])).unwrap();
    }
    assert_same(&rig.picture(&mut scene), &without);
    assert_eq!(rig.counters().lights, 0);

    scene.lighting = Some(Lighting::new(Color::WHITE));
    assert_same(&rig.picture(&mut scene), &without);
    let counters = rig.counters();
    assert_eq!([counters.lights, counters.visible, counters.invalid, counters.passes], [2, 1, 0, 1]);
}
