//! A small skeleton that uses most of what one can, and a model of what any skeleton looks like.

use std::f32::consts::{PI, TAU};
use throng::skeleton::{Attachment, BonePose, Clip, Event, Sample, Slot, SlotPose, Variant, Vertex, Weight};
use throng::{Affine2, Blend, Color, RgbaImage, Skeleton, Vec2, Vec3, Vec4};

pub const BODY: usize = 0;
pub const ARM: usize = 1;
pub const HAND: usize = 2;
pub const GIANT: usize = 1;
pub const HATTED: usize = 2;
pub const WAVE: usize = 0;
pub const BOW: usize = 1;

/// It is about 50 units across. Its attachments show image 0, except for the hats, which show image 1.
pub fn creature() -> Skeleton {
    let mut skeleton = Skeleton::default();
    skeleton.add_bone("body", None, BonePose::default());
    skeleton.add_bone("arm", Some(BODY), BonePose::at([4.0, -8.0]));
    skeleton.add_bone("hand", Some(ARM), BonePose::at([12.0, 0.0]).rotation(0.3));
    let head = skeleton.add_bone("head", Some(BODY), BonePose::at([0.0, -14.0]));
    let [swell, droop] = ["swell", "droop"].map(|name| skeleton.add_morph(name));

    let trunk = |width: f32| Attachment::rectangle(0, BODY, [-width, -12.0], [width, 6.0]);
    skeleton.add_part(Slot::new("trunk").color(Color::rgb(200, 40, 40)), trunk(6.0));
    // The middle of the arm has six weights, which is more than any fixed layout holds.
    let middle = |y: f32| {
        let pair = [Weight::new(ARM, [12.0, y], 0.2), Weight::new(HAND, [0.0, y], 0.4 / 3.0)];
        Vertex::weighted([pair; 3].concat(), [0.5, 0.5])
    };
    let on = |bone, x, y| Vertex::on(bone, [x, y], [0.5, 0.5]);
    let vertices = [on(ARM, 0., -3.), on(ARM, 0., 3.), middle(-3.), middle(3.), on(HAND, 10., -3.), on(HAND, 10., 3.)];
    let arm = Attachment::mesh(0, vertices, [[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]])
        .target(swell, (0..16).map(|weight| [0.0, if (2..8).contains(&weight) { -4.0 } else { 0.0 }]))
        .target(droop, (0..16).map(|weight| [weight as f32 * 0.3, 2.0]));
    skeleton.add_part(Slot::new("arm"), arm.color(Color::rgb(60, 255, 90)));
    let hat = |size: f32| Attachment::rectangle(1, head, [-size, -size], [size, 3.0]);
    let hats = skeleton.add_part(Slot::new("hat").color(Color::rgb(80, 80, 255)), hat(4.0));
    skeleton.attach(0, hats, 1, hat(7.0));
    assert_eq!([GIANT, HATTED], ["giant", "hatted"].map(|name| skeleton.add_skin(name)));
    skeleton.attach(GIANT, 0, 0, trunk(11.0));
    skeleton.skins[GIANT].rest.push((head, BonePose::at([3.0, -18.0])));
    skeleton.attach(HATTED, hats, 0, hat(9.0).color(Color::rgb(255, 255, 0)));

    let rest = skeleton.rest_sample(0.0);
    let sample = |time: f32, edit: &dyn Fn(&mut Sample)| {
        let mut sample = rest.clone();
        sample.time = time;
        edit(&mut sample);
        sample
    };
    let raised = |sample: &mut Sample| {
        sample.bones[ARM].rotation = -1.2;
        sample.bones[HAND] = sample.bones[HAND].scale([1.4, 0.8]).shear(0.5);
        sample.slots[0].color = Color::rgb(40, 40, 40);
        sample.morphs = vec![(swell, 1.0)];
    };
    let swung = |sample: &mut Sample| {
        sample.bones[ARM].rotation = -3.9;
        sample.slots[hats].key = Some(1);
        sample.order = vec![1, 2, 0];
        sample.morphs = vec![(droop, 1.5), (swell, -0.5)];
    };
    let wave =
        Clip::new("wave", [sample(0.0, &|_| ()), sample(0.3, &raised), sample(0.6, &swung), sample(1.0, &raised)]);
    let events = [Event::new(0.0, "start"), Event::new(0.5, "step").int(7), Event::new(1.0, "end")];
    let bowed = |sample: &mut Sample| {
        sample.bones[BODY] = BonePose::at([-3.0, 2.0]).rotation(0.7);
        sample.bones[ARM].rotation = 2.0;
        sample.slots[hats].key = None;
        sample.morphs = vec![(droop, 1.0)];
    };
    // It has a sharp step half way.
    let mut bow =
        Clip::new("bow", [sample(0.0, &bowed), sample(1.0, &raised), sample(1.0, &swung), sample(2.0, &bowed)]);
    let poses = [-20.0, -16.0, -22.0, -18.0].map(|y| BonePose::at([2.0, y])).into();
    bow.variants.push(Variant { skin: GIANT, bone: head, poses });
    skeleton.clips = vec![wave.events(events), bow.once(true)];
    skeleton
}

/// `t` of the way between two poses, with the keys and the order of the first. `turn` gives the way between two angles.
fn between(from: &Sample, to: &Sample, t: f32, turn: fn(f32) -> f32) -> Sample {
    let bone = |(a, b): (&BonePose, &BonePose)| BonePose {
        position: a.position.lerp(b.position, t),
        rotation: a.rotation + turn(b.rotation - a.rotation) * t,
        scale: a.scale.lerp(b.scale, t),
        shear: a.shear + turn(b.shear - a.shear) * t,
    };
    let color = |a: Color, b: Color| {
        bytemuck::cast((Vec4::from(a).lerp(b.into(), t) * 255.0).round().to_array().map(|channel| channel as u8))
    };
    let slot =
        |(a, b): (&SlotPose, &SlotPose)| SlotPose { color: color(a.color, b.color), dark: color(a.dark, b.dark), ..*a };
    let scaled =
        |sample: &Sample, share: f32| Vec::from_iter(sample.morphs.iter().map(|&(at, weight)| (at, weight * share)));
    from.clone()
        .bones(from.bones.iter().zip(&to.bones).map(bone))
        .slots(from.slots.iter().zip(&to.slots).map(slot))
        .morphs([scaled(from, 1.0 - t), scaled(to, t)].concat())
}

/// The pose that is `t` of the way through a cross-fade.
pub fn faded(from: &Sample, to: &Sample, t: f32) -> Sample {
    let shorter = |turn: f32| (turn + PI).rem_euclid(TAU) - PI;
    if t < 0.5 { between(from, to, t, shorter) } else { between(to, from, 1.0 - t, shorter) }
}

/// A clip's pose at a time, in a skin.
pub fn sampled(skeleton: &Skeleton, skin: usize, clip: usize, time: f32) -> Sample {
    let Clip { samples, variants, .. } = &skeleton.clips[clip];
    let sample = |index: usize| {
        let mut sample = samples[index].clone();
        variants.iter().filter(|own| own.skin == skin).for_each(|own| sample.bones[own.bone] = own.poses[index]);
        sample
    };
    let index = samples.iter().rposition(|sample| sample.time <= time).unwrap();
    let Some(next) = samples.get(index + 1) else { return sample(index) };
    between(
        &sample(index),
        &sample(index + 1),
        (time - samples[index].time) / (next.time - samples[index].time),
        |turn| turn,
    )
}

pub fn bones_of(skeleton: &Skeleton, pose: &Sample) -> Vec<Affine2> {
    let mut bones = Vec::<Affine2>::new();
    for (bone, pose) in skeleton.bones.iter().zip(&pose.bones) {
        bones.push(bone.parent.map_or(Affine2::IDENTITY, |parent| bones[parent]) * pose.affine());
    }
    bones
}

/// One colour over some polygons.
pub struct Patch {
    pub vertices: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    color: Vec4,
    blend: Blend,
    clip: Option<Vec<Vec2>>,
}

impl Patch {
    /// The patch as a camera shows it, if it lies on the ground.
    pub fn seen_by(mut self, camera: &throng::Camera) -> Self {
        let points = self.vertices.iter_mut().chain(self.clip.iter_mut().flatten());
        points.for_each(|point| *point = camera.world_to_screen(*point));
        self
    }
}

/// What a figure shows, if its images have one grey each. `skins` are laid over each other in order.
pub fn patches(skeleton: &Skeleton, greys: &[f32], skins: &[usize], pose: &Sample, place: Affine2) -> Vec<Patch> {
    let bones = bones_of(skeleton, pose);
    let (mut patches, mut clip) = (Vec::new(), None::<(Vec<Vec2>, usize)>);
    for slot in (0..skeleton.slots.len()).map(|at| *pose.order.get(at).unwrap_or(&at)) {
        let SlotPose { color, dark, key } = pose.slots[slot];
        let mut entries = [0].iter().chain(skins).flat_map(|&skin| &skeleton.skins[skin].entries);
        let entry = entries.rfind(|entry| entry.slot == slot && Some(entry.key) == key);
        if let Some(attachment) = entry.map(|entry| &skeleton.attachments[entry.attachment]) {
            let mut counted = 0;
            let mut share = |weight: &Weight| {
                let target = |morph| attachment.targets.iter().find(|target| target.morph == morph);
                let offsets = pose.morphs.iter().filter_map(|&(morph, by)| Some(target(morph)?.offsets[counted] * by));
                let position = weight.position + offsets.sum::<Vec2>();
                counted += 1;
                bones[weight.bone].transform_point2(position) * weight.weight
            };
            let placed = |vertex: &Vertex| place.transform_point2(vertex.weights.iter().map(&mut share).sum());
            let vertices = Vec::from_iter(attachment.vertices.iter().map(placed));
            if let Some(last) = attachment.clips_until {
                clip = Some((vertices, last));
                continue;
            }
            let light = Vec4::from(color) * Vec4::from(attachment.color);
            patches.push(Patch {
                vertices,
                triangles: attachment.triangles.clone(),
                color: Vec4::from(dark).lerp(light, greys[attachment.image]).with_w(light.w),
                blend: skeleton.slots[slot].blend,
                clip: clip.clone().map(|(outline, _)| outline),
            });
        }
        clip = clip.filter(|&(_, last)| last != slot);
    }
    patches
}

/// Whether a point is inside a polygon, or `None` if it is too near an edge to tell.
fn inside(corners: &[Vec2], point: Vec2) -> Option<bool> {
    let mut is_inside = false;
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let along = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        if point.distance(a.lerp(b, along)) < 0.03 {
            return None;
        }
        is_inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    Some(is_inside)
}

fn color_at(patches: &[Patch], point: Vec2) -> Option<Vec3> {
    let mut behind = Vec3::ZERO;
    for Patch { vertices, triangles, color, blend, clip } in patches {
        for triangle in triangles {
            let covers = inside(&triangle.map(|corner| vertices[corner as usize]), point)?;
            if covers && clip.as_ref().map_or(Some(true), |outline| inside(outline, point))? {
                behind = match blend {
                    Blend::Additive => (behind + color.truncate() * color.w).min(Vec3::ONE),
                    Blend::Multiply => behind.lerp(behind * color.truncate(), color.w),
                    _ => behind.lerp(color.truncate(), color.w),
                };
            }
        }
    }
    Some(behind * 255.0)
}

/// Checks that a picture shows these patches on black, and that this is not nothing.
#[track_caller]
pub fn assert_shows(picture: &RgbaImage, patches: &[Patch]) {
    let mut lit = 0;
    for (x, y, pixel) in picture.enumerate_pixels() {
        let Some(wanted) = color_at(patches, Vec2::new(x as f32, y as f32) + 0.5) else { continue };
        let got = Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel])));
        assert!(got.abs_diff_eq(wanted, 2.0), "pixel ({x}, {y}) is {got}, not {wanted}");
        lit += usize::from(wanted != Vec3::ZERO);
    }
    assert!(lit >= 10, "only {lit} pixels show anything");
}
