//! How Spine's bones become throng's, which have y down and inherit all of their parent's transform.

use crate::formats::spine::model::{ConstraintKind, Model, Turning};
use crate::formats::spine::pose::Bones;
use crate::formats::spine::transform::{Inherit, Local, TINY, handedness, inverse, wrap};
use crate::skeleton::BonePose;
use glam::{Affine2, Mat2, Vec2};

/// A bone whose scale can get under this counts as one that can be flattened.
const FLAT_SCALE: f32 = 0.1;

/// Turns a point with y up into one with y down.
pub fn flip(point: Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}

/// Turns a transform between spaces with y up into one between spaces with y down.
pub fn flip_transform(world: Affine2) -> Affine2 {
    Affine2::from_cols(flip(world.matrix2.x_axis), -flip(world.matrix2.y_axis), flip(world.translation))
}

/// Where a bone's baked pose comes from.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Source {
    /// Its keys alone, whose angles may span many turns.
    Keys,
    /// Its local transform after constraints, whose angles may be off by whole turns.
    Solved,
    /// Its world transform, because it does not simply follow its parent.
    World,
}

/// How one bone is baked.
#[derive(Clone, Copy)]
pub struct Frame {
    pub parent: Option<usize>,
    pub source: Source,
}

/// Decides how each bone is baked. No local pose can undo a flattened parent, so a bone that would have to is hung on
/// the nearest ancestor that is never flattened.
pub fn frames(model: &Model) -> Vec<Frame> {
    let mut sources = vec![Source::Keys; model.bones.len()];
    for constraint in &model.constraints {
        let is_local = match &constraint.kind {
            ConstraintKind::Ik { .. } => true,
            ConstraintKind::Transform(follower) => follower.is_local,
            ConstraintKind::Path(_) => false,
        };
        for &bone in &constraint.bones {
            sources[bone] = if is_local && sources[bone] != Source::World { Source::Solved } else { Source::World };
        }
    }
    let set_apart = (0..model.bones.len()).filter(|&bone| model.bones[bone].setup.inherit != Inherit::Normal);
    let keyed_apart = model.animations.iter().flat_map(|animation| animation.inherits.keys().copied());
    set_apart.chain(keyed_apart).for_each(|bone| sources[bone] = Source::World);

    let can_flatten = can_flatten(model);
    let frame = |(bone, source): (usize, Source)| {
        let mut ancestors = std::iter::successors(model.bones[bone].parent, |&bone| model.bones[bone].parent);
        Frame { parent: ancestors.find(|&ancestor| source != Source::World || !can_flatten[ancestor]), source }
    };
    sources.into_iter().enumerate().map(frame).collect()
}

/// Whether each bone's world transform may come close to having no area.
fn can_flatten(model: &Model) -> Vec<bool> {
    let mut can = Vec::from_iter(model.bones.iter().map(|bone| bone.setup.scale.abs().min_element() < FLAT_SCALE));
    for channel in model.animations.iter().flat_map(|animation| &animation.bones) {
        let mut marked = Local::default();
        *(channel.field)(&mut marked) = 1.0;
        can[channel.target] |= marked.scale != Vec2::ZERO && channel.track.comes_within(FLAT_SCALE);
    }
    let hand_down = |can: &mut [bool]| {
        for (index, bone) in model.bones.iter().enumerate() {
            can[index] |= bone.parent.is_some_and(|parent| can[parent]);
        }
    };
    hand_down(&mut can);
    for (index, constraint) in model.constraints.iter().enumerate() {
        let keys = model.animations.iter().filter_map(|animation| animation.switches.get(&index));
        let mut switches = keys.flat_map(|keys| &keys.0).map(|key| key.value).chain([constraint.setup.switches]);
        let flattens = match &constraint.kind {
            ConstraintKind::Ik { .. } => switches.any(|switches| switches.compresses),
            ConstraintKind::Transform(follower) => can[follower.target],
            ConstraintKind::Path(follower) => follower.turning == Turning::ChainScale,
        };
        if flattens {
            constraint.bones.iter().for_each(|&bone| can[bone] = true);
            hand_down(&mut can);
        }
    }
    can
}

impl Frame {
    /// The baked pose of the bone that has this frame. `keyed` is its transform before constraints.
    pub fn pose(&self, bone: usize, bones: &Bones, keyed: &Local) -> BonePose {
        let local = &bones.locals[bone];
        if self.source != Source::World {
            return BonePose {
                position: flip(local.position),
                rotation: -(local.rotation + local.shear.x).to_radians(),
                scale: local.scale,
                shear: (local.shear.x - local.shear.y).to_radians(),
            };
        }
        let parent = self.parent.map_or(Affine2::IDENTITY, |parent| bones.worlds[parent]);
        let to_parent = inverse(parent.matrix2).unwrap_or(Mat2::ZERO);
        let world = bones.worlds[bone];
        let position = to_parent * (world.translation - parent.translation);
        decompose(flip_transform(Affine2::from_mat2_translation(to_parent * world.matrix2, position)), keyed.scale.x)
    }
}

/// The pose that gives a transform. Its scale in x has the sign of `like`, so that a bone which is keyed through a
/// scale of zero does not spin there.
fn decompose(transform: Affine2, like: f32) -> BonePose {
    let axes = transform.matrix2;
    let signs = Vec2::new(1.0, handedness(axes)) * like.signum();
    let scale = Vec2::new(axes.x_axis.length(), axes.y_axis.length());
    let upright = (-axes.y_axis.perp() * signs.y).to_angle();
    let rotation = if scale.x > TINY { (axes.x_axis * signs.x).to_angle() } else { upright };
    let shear = if scale.y > TINY { wrap(upright - rotation) } else { 0.0 };
    BonePose { position: transform.translation, rotation, scale: scale * signs, shear }
}
