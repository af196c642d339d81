//! `hierarchy`: cut-out figures of ten parts, which walk one rig each at its own phase and sort as wholes.

use super::{Setting, art};
use crate::bench::Step;
use crate::{Atlas, Bone, Color, Curve, Ease, Group, Key, Order, Play, Result, Rig, Scene, Sprite, Tween, Vec2, Vec3};

const PARTS: u32 = 10;
/// Units that a figure covers in a second of its animation.
const PACE: f32 = 34.0;

fn walk(scene: &mut Scene, coat: Vec3) -> Result<Rig> {
    let limb = art::paint([16, 48], |brush| {
        let distance = brush.at.distance(Vec2::new(8.0, brush.at.y.clamp(8.0, 40.0))) - 6.5;
        brush.fill(distance, Vec3::splat(0.45));
        brush.fill(distance + 1.8, Vec3::ONE);
    });
    let head = art::paint([32, 32], |brush| {
        brush.fill(brush.oval([16.0, 17.0], [13.0; 2]), art::rgb(0xf6cfa6));
        brush.fill(brush.oval([15.0, 15.0], [14.0, 13.5]).max(brush.at.y + brush.at.x * 0.45 - 22.0), coat * 0.55);
        brush.fill(brush.oval([23.0, 18.0], [2.0, 2.6]), Vec3::splat(0.1));
    });
    let limb = Sprite::new(scene.add_image(Atlas::from_picture(limb)?.pivot("", [0.5, 1.0 / 6.0])?.mipmaps())?);
    let head = Sprite::new(scene.add_image(Atlas::from_picture(head)?.mipmaps())?).scale(0.4).at([0.5, -20.0]);

    // A joint, and its angle at each quarter of a stride.
    let bone = |parent, joint: [f32; 2], angles: [f32; 4]| {
        let key = |(quarter, angle)| Key::new(quarter as f32 / 4.0, joint, angle);
        Bone { parent: Some(parent), keys: angles.into_iter().enumerate().map(key).collect() }
    };
    let bob = (0..4).map(|quarter| Key {
        ease: Ease::InOut(Curve::Sine),
        ..Key::new(quarter as f32 / 4.0, [0.0, -17.0 - (quarter % 2) as f32 * 1.4], 0.06)
    });
    let mut bones = vec![Bone { parent: None, keys: bob.collect() }];
    // Far arm, far leg, near leg and near arm: two bones each.
    for (joint, upper, lower, ahead) in [
        (-12.0, 0.6, [-0.5; 4], 2),
        (0.0, 0.55, [0.1, 0.1, 0.35, 1.1], 0),
        (0.0, 0.55, [0.1, 0.1, 0.35, 1.1], 2),
        (-12.0, 0.6, [-0.5; 4], 0),
    ] {
        let later = |angles: [f32; 4]| std::array::from_fn(|quarter| angles[(quarter + ahead) % 4]);
        bones.push(bone(0, [0.0, joint], later([-upper, 0.0, upper, -0.15])));
        bones.push(bone(bones.len() as u16 - 1, [0.0, if joint == 0.0 { 9.0 } else { 6.5 }], later(lower)));
    }
    let pair = |first: u16, length: f32, color: Vec3| {
        [first + 1, first].map(|bone| (bone, limb.scale_xy([0.3, length / 32.0]).tint(art::tint(color))))
    };
    let (trousers, torso) = (art::rgb(0x46507a), limb.scale_xy([0.6, -0.38]).tint(art::tint(coat)));
    let parts = [
        &pair(1, 6.5, coat * 0.7)[..],
        &pair(3, 9.0, trousers * 0.7),
        &pair(5, 9.0, trousers),
        &[(0, torso), (0, head)],
        &pair(7, 6.5, coat),
    ]
    .concat();
    Ok(Rig { seconds: 1.0, once: false, bones, parts })
}

pub fn build(Setting { scene, camera, count, dice }: Setting<'_>) -> Result<Step> {
    let (figures, view) = (count / PARTS, Vec2::from(camera.size.map(|side| side as f32)));
    scene.background = Color::rgb(226, 214, 184);
    // The plain grows with the crowd, which keeps its density.
    let plain = Vec2::new(16.0, 9.0) * (figures as f32 * 4.2).sqrt().max(30.0);
    *camera = camera.center(plain.as_dvec2() / 2.0).zoom(view.y / 1080.0 * 1.2);
    let rigs = (0..6)
        .map(|coat| walk(scene, art::hue(coat as f32 / 6.0 + 0.02).powf(1.6)).and_then(|rig| scene.add_rig(rig)))
        .collect::<Result<Vec<_>>>()?;
    let group = scene.add_group(Group::new().order(Order::Y));
    for i in 0..figures {
        // Columns of one colour march each way, with room between them.
        let column = dice.bits(i, 0) % (plain.y / 120.0) as u32;
        let (y, leftward) = (column as f32 * 120.0 + 62.0 * dice.unit(i, 1), column % 2 == 1);
        let (ends, speed) = (if leftward { [plain.x, 0.0] } else { [0.0, plain.x] }, 0.9 + 0.5 * dice.unit(i, 2));
        let (node, seconds) = (scene.add_node([ends[0], y])?, plain.x / (PACE * speed));
        let across = Tween::new(seconds).delay(-seconds * dice.unit(i, 3)).forever();
        scene
            .edit_node(node)?
            .flip_x(leftward)
            .scale(0.9 + 0.2 * dice.unit(i, 4))
            .tween_position([ends[1], y], across)?;
        let coat = (column + u32::from(dice.unit(i, 6) > 0.7)) as usize % rigs.len();
        scene.add_figure(group, node, Play::new(rigs[coat]).speed(speed).phase(dice.unit(i, 5)))?;
    }
    Ok(Box::new(|_, _| Ok(())))
}
