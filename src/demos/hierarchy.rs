//! `hierarchy`: cut-out figures of ten parts, which walk one rig each at its own phase and sort as wholes.

use super::{ShowcaseInput, art, no_update, view_size};
use crate::bench::Step;
use crate::{Atlas, Bone, Color, Curve, Ease, Group, Key, Order, Play, Result, Rig, Scene, Sprite, Tween, Vec2, Vec3};

/// The sprites in a figure.
const PARTS: u32 = 10;
/// The world units that a figure covers in a second of its animation.
const PACE: f32 = 34.0;

/// An arm or a leg, which has an upper and a lower bone. Its angles are in radians.
#[derive(Clone, Copy)]
struct Limb {
    /// The y of the shoulder or hip, from the body's root.
    joint: f32,
    bone_length: f32,
    /// How far the upper bone swings each way.
    swing: f32,
    /// The lower bone's angle at each quarter of a stride.
    bend: [f32; 4],
}

const ARM: Limb = Limb { joint: -12.0, bone_length: 6.5, swing: 0.6, bend: [-0.5; 4] };
const LEG: Limb = Limb { joint: 0.0, bone_length: 9.0, swing: 0.55, bend: [0.1, 0.1, 0.35, 1.1] };

/// The rig of a figure that walks in a coat of this colour.
fn walk(scene: &mut Scene, coat: Vec3) -> Result<Rig> {
    let limb = art::paint([16, 48], |brush| {
        let distance = brush.at.distance(Vec2::new(8.0, brush.at.y.clamp(8.0, 40.0))) - 6.5;
        brush.fill(distance, Vec3::splat(0.45));
        brush.fill(distance + 1.8, Vec3::ONE);
    });
    let head = art::paint([32, 32], |brush| {
        brush.fill(brush.ellipse([16.0, 17.0], [13.0; 2]), art::rgb(0xf6cfa6));
        brush.fill(brush.ellipse([15.0, 15.0], [14.0, 13.5]).max(brush.at.y + brush.at.x * 0.45 - 22.0), coat * 0.55);
        brush.fill(brush.ellipse([23.0, 18.0], [2.0, 2.6]), Vec3::splat(0.1));
    });
    let limb = Sprite::new(scene.add_image(Atlas::from_picture(limb)?.pivot("", [0.5, 1.0 / 6.0])?.mipmaps())?);
    let head = Sprite::new(scene.add_image(Atlas::from_picture(head)?.mipmaps())?).scale(0.4).at([0.5, -20.0]);

    // Makes a bone from its joint, and its angle at each quarter of a stride.
    let bone = |parent, joint: [f32; 2], angles: [f32; 4]| {
        let key = |(quarter, angle)| Key::new(quarter as f32 / 4.0, joint, angle);
        Bone { parent: Some(parent), keys: angles.into_iter().enumerate().map(key).collect() }
    };
    let bob = (0..4).map(|quarter| Key {
        ease: Ease::InOut(Curve::Sine),
        ..Key::new(quarter as f32 / 4.0, [0.0, -17.0 - (quarter % 2) as f32 * 1.4], 0.06)
    });
    let mut bones = vec![Bone { parent: None, keys: bob.collect() }];
    // The far arm, the far leg, the near leg and the near arm, each ahead by some quarters of a stride.
    for (Limb { joint, bone_length, swing, bend }, ahead) in [(ARM, 2), (LEG, 0), (LEG, 2), (ARM, 0)] {
        let shifted = |angles: [f32; 4]| std::array::from_fn(|quarter| angles[(quarter + ahead) % 4]);
        bones.push(bone(0, [0.0, joint], shifted([-swing, 0.0, swing, -0.15])));
        bones.push(bone(bones.len() as u16 - 1, [0.0, bone_length], shifted(bend)));
    }
    // Makes the two parts of the limb whose upper bone is `first`, with the lower part behind.
    let pair = |first: u16, length: f32, color: Vec3| {
        [first + 1, first].map(|bone| (bone, limb.scale_xy([0.3, length / 32.0]).tint(art::tint(color))))
    };
    let trousers = art::rgb(0x46507a);
    let torso = limb.scale_xy([0.6, -0.38]).tint(art::tint(coat));
    let parts = [
        &pair(1, ARM.bone_length, coat * 0.7)[..],
        &pair(3, LEG.bone_length, trousers * 0.7),
        &pair(5, LEG.bone_length, trousers),
        &[(0, torso), (0, head)],
        &pair(7, ARM.bone_length, coat),
    ]
    .concat();
    Ok(Rig { seconds: 1.0, once: false, bones, parts })
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let figures = count / PARTS;
    let view = view_size(camera);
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
        let column = random.bits(i, 0) % (plain.y / 120.0) as u32;
        let y = column as f32 * 120.0 + 62.0 * random.unit(i, 1);
        let leftward = column % 2 == 1;
        let [from_x, to_x] = if leftward { [plain.x, 0.0] } else { [0.0, plain.x] };
        let speed = 0.9 + 0.5 * random.unit(i, 2);
        let seconds = plain.x / (PACE * speed);
        let node = scene.add_node([from_x, y])?;
        let across = Tween::new(seconds).delay(-seconds * random.unit(i, 3)).forever();
        scene
            .edit_node(node)?
            .flip_x(leftward)
            .scale(0.9 + 0.2 * random.unit(i, 4))
            .tween_position([to_x, y], across)?;
        let coat = (column + u32::from(random.unit(i, 6) > 0.7)) as usize % rigs.len();
        scene.add_figure(group, node, Play::new(rigs[coat]).speed(speed).phase(random.unit(i, 5)))?;
    }
    Ok(no_update())
}
