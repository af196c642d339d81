//! Plays a baked skeleton as its documentation says, to compare it with the exact poses of its file.

use throng::formats::SkeletonFile;
use throng::glam::{Affine2, Vec2, Vec4};
use throng::skeleton::{Attachment, BonePose, Clip, Sample, SlotPose};
use throng::{Color, Skeleton};

/// One time of a clip in one skin.
struct Playing<'a> {
    skeleton: &'a Skeleton,
    skin: usize,
    from: &'a Sample,
    to: &'a Sample,
    share: f32,
    worlds: Vec<Affine2>,
}

fn channels(color: Color) -> Vec4 {
    Vec4::from(crate::rig::bytes(color).map(f32::from)) / 255.0
}

impl<'a> Playing<'a> {
    fn new(skeleton: &'a Skeleton, skin: usize, clip: &'a Clip, time: f32) -> Self {
        let first = clip.samples.partition_point(|sample| sample.time <= time) - 1;
        let second = (first + 1).min(clip.samples.len() - 1);
        let (from, to) = (&clip.samples[first], &clip.samples[second]);
        let share = if first == second { 0.0 } else { (time - from.time) / (to.time - from.time) };
        let mut poses = [from.bones.clone(), to.bones.clone()];
        for variant in clip.variants.iter().filter(|variant| variant.skin == skin) {
            poses[0][variant.bone] = variant.poses[first];
            poses[1][variant.bone] = variant.poses[second];
        }
        let mut worlds = Vec::<Affine2>::new();
        for ((bone, a), b) in skeleton.bones.iter().zip(&poses[0]).zip(&poses[1]) {
            let local = BonePose::at(a.position.lerp(b.position, share))
                .rotation(a.rotation + (b.rotation - a.rotation) * share)
                .scale(a.scale.lerp(b.scale, share))
                .shear(a.shear + (b.shear - a.shear) * share);
            worlds.push(bone.parent.map_or(Affine2::IDENTITY, |parent| worlds[parent]) * local.affine());
        }
        Self { skeleton, skin, from, to, share, worlds }
    }

    /// The attachment that a slot shows, unless that is empty.
    fn shown(&self, slot: usize) -> Option<&'a Attachment> {
        let key = self.from.slots[slot].key?;
        let mut entries = [self.skin, 0].into_iter().flat_map(|skin| &self.skeleton.skins[skin].entries);
        let entry = entries.find(|entry| entry.slot == slot && entry.key == key)?;
        Some(&self.skeleton.attachments[entry.attachment]).filter(|attachment| !attachment.vertices.is_empty())
    }

    fn vertices(&self, attachment: &Attachment) -> Vec<Vec2> {
        let weights = attachment.vertices.iter().flat_map(|vertex| &vertex.weights);
        let mut positions = Vec::from_iter(weights.map(|weight| weight.position));
        for (sample, share) in [(self.from, 1.0 - self.share), (self.to, self.share)] {
            for &(morph, weight) in &sample.morphs {
                let offsets =
                    attachment.targets.iter().filter(|target| target.morph == morph).flat_map(|it| &it.offsets);
                positions.iter_mut().zip(offsets).for_each(|(position, offset)| *position += offset * weight * share);
            }
        }
        let mut positions = positions.into_iter();
        let vertices = attachment.vertices.iter().map(|vertex| {
            let shares = vertex.weights.iter().zip(&mut positions);
            shares.map(|(weight, position)| self.worlds[weight.bone].transform_point2(position) * weight.weight).sum()
        });
        vertices.collect()
    }

    fn color(&self, slot: usize, pick: fn(SlotPose) -> Color) -> Vec4 {
        channels(pick(self.from.slots[slot])).lerp(channels(pick(self.to.slots[slot])), self.share)
    }
}

/// How far the bake puts a vertex from its exact place. The order, images and colours must be the same in both.
pub fn error_at(file: &SkeletonFile, skin: usize, clip: &Clip, time: f32) -> f32 {
    let skeleton = &file.skeleton;
    let exact = file.exact_pose(Some(&skeleton.skins[skin].name), Some(&clip.name), time).unwrap();
    let playing = Playing::new(skeleton, skin, clip, time);
    let order = (0..skeleton.slots.len()).map(|place| playing.from.order.get(place).copied().unwrap_or(place));
    let mut shown = order.filter_map(|slot| Some((slot, playing.shown(slot)?))).peekable();
    let images = Vec::from_iter(file.atlas.iter().flat_map(|atlas| atlas.names()));
    let mut worst = 0.0_f32;
    for part in exact.parts {
        let place = format!("{} in {} at {time}", part.attachment, clip.name);
        let Some((slot, attachment)) = shown.next_if(|&(slot, _)| slot == part.slot) else {
            assert_eq!(part.image, None, "{place} is missing");
            continue;
        };
        assert_eq!(attachment.name, part.attachment, "{place}");
        assert_eq!(
            attachment.clips_until.is_none().then(|| images[attachment.image]),
            part.image.as_deref(),
            "{place}"
        );
        let color = playing.color(slot, |pose| pose.color) * channels(attachment.color);
        assert!(color.abs_diff_eq(part.color, 3.0 / 255.0), "{place}: {color}, not {}", part.color);
        let dark = playing.color(slot, |pose| pose.dark).truncate();
        assert!(dark.abs_diff_eq(part.dark.unwrap_or_default(), 3.0 / 255.0), "{place}: {dark}");
        assert_eq!(attachment.vertices.len(), part.vertices.len(), "{place}");
        for (baked, exact) in playing.vertices(attachment).into_iter().zip(part.vertices) {
            assert!(baked.is_finite(), "{place}");
            worst = worst.max(baked.distance(exact));
        }
    }
    assert!(shown.next().is_none(), "{} shows too much at {time}", clip.name);
    worst
}

/// The worst of [`error_at`] in a skin, at about `rate` times a second of each clip, which keep clear of any rhythm.
pub fn worst_error(file: &SkeletonFile, skin: usize, rate: f32) -> f32 {
    let mut random = fastrand::Rng::with_seed(skin as u64);
    let mut worst = 0.0_f32;
    for clip in &file.skeleton.clips {
        let count = (clip.seconds() * rate).ceil() as usize;
        // The device's clock only ever shows whole ticks.
        let mut within = |step| ((step as f32 + random.f32()) / rate * 36_000.0).floor() / 36_000.0;
        let times = (0..count).map(&mut within).chain([0.0, clip.seconds()]);
        worst = times.map(|time| error_at(file, skin, clip, time)).fold(worst, f32::max);
    }
    worst
}
