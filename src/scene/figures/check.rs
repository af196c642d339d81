//! Refuses a skeleton that refers to what it lacks, or has values that cannot be drawn.

use crate::scene::skeleton::{Attachment, BonePose, Clip, Sample, Skeleton, Skin, Variant};
use crate::{Error, Result, abi, limits};
use glam::Vec2;

const _: () = assert!(limits::CLIPPING_VERTICES == abi::MOST_POLYGON_CORNERS as usize);

/// The longest clip, as for all other animations.
const MOST_SECONDS: f32 = 57_600.0;

/// Checks a skeleton that is added with this many images.
pub fn check(skeleton: &Skeleton, images: usize) -> Result<()> {
    let Skeleton { bones, slots, attachments, skins, morphs, clips } = skeleton;
    Error::check_limit("bones in a skeleton", bones.len(), limits::BONES)?;
    Error::check_limit("slots in a skeleton", slots.len(), limits::BONES)?;
    Error::check_limit("morphs in a skeleton", morphs.len(), limits::MORPHS)?;
    for (index, bone) in bones.iter().enumerate() {
        let checked = match bone.parent {
            Some(parent) if parent >= index => Err(Error::Value("its parent must be an earlier bone".into())),
            _ => check_pose(bone.rest),
        };
        within("bone", index, &bone.name, checked)?;
    }
    for (index, attachment) in attachments.iter().enumerate() {
        within("attachment", index, &attachment.name, check_attachment(skeleton, attachment, images))?;
    }
    for (index, skin) in skins.iter().enumerate() {
        within("skin", index, &skin.name, check_skin(skeleton, skin))?;
    }
    clips.iter().enumerate().try_for_each(|(index, clip)| within("clip", index, &clip.name, check_clip(skeleton, clip)))
}

/// Says in which entry of a list an error lies.
pub fn within<T>(kind: &str, index: usize, name: &str, result: Result<T>) -> Result<T> {
    result
        .map_err(|error| error.at(if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }))
}

pub fn check_index(kind: &str, index: usize, count: usize) -> Result<()> {
    if index >= count {
        return Err(Error::OutOfBounds(format!("there is no {kind} {index}, since there are {count}")));
    }
    Ok(())
}

/// Refuses numbers that are not finite, or so large that products of a few would not be.
pub fn check_numbers<const N: usize>(what: &str, numbers: [f32; N]) -> Result<()> {
    match numbers.into_iter().find(|number| number.is_nan() || number.abs() >= 1e9) {
        Some(number) => Err(Error::Value(format!("{what} has {number}, which is not a number under 1e9 in size"))),
        None => Ok(()),
    }
}

pub fn check_pose(BonePose { position, rotation, scale, shear }: BonePose) -> Result<()> {
    check_numbers("a bone's pose", [position.x, position.y, rotation, scale.x, scale.y, shear])
}

/// Refuses a list that does not have one entry for each of something.
fn check_length(list: &str, len: usize, each: &str, wanted: usize) -> Result<()> {
    if len != wanted {
        return Err(Error::Value(format!("it has {len} {list}, and needs one for each of {wanted} {each}")));
    }
    Ok(())
}

/// Refuses a list of indices that has one twice, or one that is not under `count`.
fn check_distinct(kind: &str, indices: impl Iterator<Item = usize>, count: usize) -> Result<()> {
    let mut sorted = Vec::from_iter(indices);
    sorted.sort_unstable();
    sorted.last().map_or(Ok(()), |&last| check_index(kind, last, count))?;
    match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::Value(format!("it lists {kind} {} twice", pair[0]))),
        None => Ok(()),
    }
}

fn check_attachment(skeleton: &Skeleton, attachment: &Attachment, images: usize) -> Result<()> {
    let Attachment { image, vertices, triangles, targets, clips_until, .. } = attachment;
    if let Some(slot) = *clips_until {
        check_index("slot", slot, skeleton.slots.len())?;
        Error::check_limit("vertices in a clipping polygon", vertices.len(), limits::CLIPPING_VERTICES)?;
        if !triangles.is_empty() {
            return Err(Error::Value("a clipping polygon cannot have triangles".into()));
        }
    } else {
        check_index("image", *image, images)?;
    }
    for (index, vertex) in vertices.iter().enumerate() {
        let checked = Error::check_limit("weights of a vertex", vertex.weights.len(), limits::BONES).and_then(|()| {
            if vertex.weights.is_empty() || vertex.weights.iter().any(|weight| weight.weight < 0.0) {
                return Err(Error::Value("it needs at least one weight, and none may be negative".into()));
            }
            vertex.weights.iter().try_for_each(|weight| {
                check_index("bone", weight.bone, skeleton.bones.len())?;
                check_numbers("a weight", [weight.position.x, weight.position.y, weight.weight])
            })
        });
        within("vertex", index, "", checked)?;
    }
    check_distinct("morph", targets.iter().map(|target| target.morph), skeleton.morphs.len())?;
    let weights = vertices.iter().map(|vertex| vertex.weights.len()).sum();
    targets.iter().enumerate().try_for_each(|(index, target)| {
        let checked = check_length("offsets", target.offsets.len(), "weights", weights);
        let check_offset = |offset: &Vec2| check_numbers("an offset", offset.to_array());
        within("target", index, "", checked.and_then(|()| target.offsets.iter().try_for_each(check_offset)))
    })
}

fn check_skin(skeleton: &Skeleton, skin: &Skin) -> Result<()> {
    for entry in &skin.entries {
        check_index("slot", entry.slot, skeleton.slots.len())?;
        check_index("attachment", entry.attachment, skeleton.attachments.len())?;
    }
    check_distinct("bone", skin.rest.iter().map(|&(bone, _)| bone), skeleton.bones.len())?;
    skin.rest.iter().try_for_each(|&(_, pose)| check_pose(pose))
}

fn check_clip(skeleton: &Skeleton, clip: &Clip) -> Result<()> {
    let Clip { samples, variants, events, .. } = clip;
    let times = samples.iter().map(|sample| sample.time);
    if samples.first().is_none_or(|first| first.time != 0.0) || !times.chain([MOST_SECONDS]).is_sorted() {
        return Err(Error::Value("it needs samples in order of time, from 0 seconds to at most 16 hours".into()));
    }
    if ![0.0].into_iter().chain(events.iter().map(|event| event.time)).chain([clip.seconds()]).is_sorted() {
        return Err(Error::Value("its events must be in order of time, within the clip's length".into()));
    }
    for (index, sample) in samples.iter().enumerate() {
        within("sample", index, "", check_sample(skeleton, sample))?;
    }
    let check_variant = |Variant { skin, bone, poses }: &Variant| {
        check_index("skin", *skin, skeleton.skins.len())?;
        check_index("bone", *bone, skeleton.bones.len())?;
        check_length("poses", poses.len(), "samples", samples.len())?;
        poses.iter().copied().try_for_each(check_pose)
    };
    variants.iter().enumerate().try_for_each(|(index, variant)| within("variant", index, "", check_variant(variant)))
}

fn check_sample(skeleton: &Skeleton, Sample { bones, slots, order, morphs, .. }: &Sample) -> Result<()> {
    let all_or_none = |list, len, each, wanted| if len == 0 { Ok(()) } else { check_length(list, len, each, wanted) };
    all_or_none("poses", bones.len(), "bones", skeleton.bones.len())?;
    all_or_none("poses", slots.len(), "slots", skeleton.slots.len())?;
    all_or_none("places in its order", order.len(), "slots", skeleton.slots.len())?;
    bones.iter().enumerate().try_for_each(|(index, &pose)| within("bone", index, "", check_pose(pose)))?;
    check_distinct("slot", order.iter().copied(), skeleton.slots.len())?;
    check_distinct("morph", morphs.iter().map(|&(morph, _)| morph), skeleton.morphs.len())?;
    morphs.iter().try_for_each(|&(_, weight)| check_numbers("a morph's weight", [weight]))
}
