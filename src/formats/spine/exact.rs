//! A skeleton's poses before baking, for programs that need its hit boxes and points, or want to check the bake.

use super::SkeletonFile;
use super::bake::{flip, flip_transform};
use super::model::{Animation, AttachmentKind};
use super::pose::Moment;
use crate::{Error, Result};
use glam::{Affine2, Vec2, Vec3, Vec4};

/// A pose that comes from a file's own keys and constraints. It is in the figure's space, with y down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExactPose {
    /// The transform of each of the skeleton's bones, or `None` for one that is not active in the skin.
    pub bones: Vec<Option<Affine2>>,
    /// A part for each slot that has an attachment, from back to front.
    pub parts: Vec<ExactPart>,
}

/// An attachment of any kind in an [`ExactPose`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExactPart {
    /// The slot's index.
    pub slot: usize,
    /// The attachment's name.
    pub attachment: String,
    /// The name of the image that shows. Clipping polygons, bounding boxes, paths and points have none.
    pub image: Option<String>,
    /// The vertices. A region's corners run bottom left, top left, top right, bottom right.
    pub vertices: Vec<Vec2>,
    /// The slot's colour times the attachment's, from 0 to 1.
    pub color: Vec4,
    /// The slot's dark colour, if it has one.
    pub dark: Option<Vec3>,
}

fn index_of<'a>(kind: &str, name: &str, mut names: impl Iterator<Item = &'a String>) -> Result<usize> {
    names.position(|own| own == name).ok_or_else(|| Error::UnknownName(format!("the skeleton has no {kind} {name:?}")))
}

impl SkeletonFile {
    /// Poses the skeleton on the CPU without its bake. Without a skin it wears the default one, and without an
    /// animation it is in its setup pose. The animation does not loop: after its last keys, those hold.
    ///
    /// # Errors
    /// [`Error::UnknownName`], if the file has no such skin or animation.
    pub fn exact_pose(&self, skin: Option<&str>, animation: Option<&str>, seconds: f32) -> Result<ExactPose> {
        let model = &self.model;
        let skin = skin.map_or(Ok(0), |name| index_of("skin", name, model.skins.iter().map(|skin| &skin.name)))?;
        let animation = match animation {
            Some(name) => &model.animations[index_of("animation", name, model.animations.iter().map(|own| &own.name))?],
            None => &Animation::default(),
        };
        let moment = Moment::new(model, animation, seconds);
        let bones = moment.bones(&model.rigging(skin));
        let is_active = model.active_bones(skin);
        let part = |slot: usize| {
            let index = model.attachment_in(skin, model.placeholder_at(animation, slot, seconds)?)?;
            let attachment = &model.attachments[index];
            let picture = if let AttachmentKind::Picture(picture) = &attachment.kind { Some(picture) } else { None };
            let tint = moment.tints[slot];
            Some(ExactPart {
                slot,
                attachment: attachment.name.clone(),
                image: picture.map(|picture| picture.images[model.image_at(animation, index, seconds)].clone()),
                vertices: moment.vertices(index, &bones).into_iter().map(flip).collect(),
                color: tint.light.saturate() * picture.map_or(Vec4::ONE, |picture| picture.color),
                dark: model.slots[slot].has_dark.then_some(tint.dark.saturate()),
            })
        };
        let order = animation.draw_orders.at(seconds).cloned().unwrap_or_else(|| (0..model.slots.len()).collect());
        let parts = order.into_iter().filter(|&slot| is_active[model.slots[slot].bone]).filter_map(part).collect();
        let bones = bones.worlds.iter().zip(is_active).map(|(&world, active)| active.then(|| flip_transform(world)));
        Ok(ExactPose { bones: bones.collect(), parts })
    }
}
