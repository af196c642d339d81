//! Transform constraints: a bone takes on, or adds to its own, some of another's transform.

use crate::formats::spine::model::{Controls, TransformConstraint};
use crate::formats::spine::transform::{Local, TINY, handedness, wrap, wrap_degrees};
use glam::{Affine2, Mat2, Vec2};
use std::f32::consts::FRAC_PI_2;

/// An axis that is scaled to nothing counts as pointing along x. Its own angle would flicker with the signs of its zeros.
fn angle_of(axis: Vec2) -> f32 {
    if axis.length() > TINY { axis.to_angle() } else { 0.0 }
}

/// The angle from the x axis to the y axis.
fn opening(axes: Mat2) -> f32 {
    angle_of(axes.y_axis) - angle_of(axes.x_axis)
}

fn lengths(axes: Mat2) -> Vec2 {
    Vec2::new(axes.x_axis.length(), axes.y_axis.length())
}

impl TransformConstraint {
    /// Applies the constraint to a bone's world transform.
    pub fn follow_in_world(&self, mixes: &Controls, bone: Affine2, target: Affine2) -> Affine2 {
        // The offsets' angles are the target's own, so they turn the other way where it is mirrored.
        let in_world = |degrees: f32| degrees.to_radians() * handedness(target.matrix2);
        let anchor = target.transform_point2(self.offset.position);
        let heading = angle_of(target.matrix2.x_axis) + in_world(self.offset.rotation);
        let size = lengths(target.matrix2) + self.offset.scale;
        let own = bone.matrix2;
        let (shift, turn, growth, shear) = if self.is_relative {
            (anchor, heading, size, wrap(opening(target.matrix2)) - FRAC_PI_2)
        } else {
            let growth = Vec2::select(lengths(own).cmpgt(Vec2::splat(TINY)), size / lengths(own), Vec2::ONE);
            let shear = wrap(opening(target.matrix2) - opening(own));
            (anchor - bone.translation, heading - angle_of(own.x_axis), growth, shear)
        };
        let growth = Vec2::ONE + (growth - 1.0) * mixes.mix_scale;
        let turn = wrap(turn) * mixes.mix_rotation;
        let shear = (shear + in_world(self.offset.shear.y)) * mixes.mix_shear;
        Affine2::from_cols(
            Vec2::from_angle(turn).rotate(own.x_axis) * growth.x,
            Vec2::from_angle(turn + shear).rotate(own.y_axis) * growth.y,
            bone.translation + shift * mixes.mix_position,
        )
    }

    /// Applies the constraint to a bone's local transform.
    pub fn follow_locally(&self, mixes: &Controls, mut bone: Local, target: Local) -> Local {
        let position = target.position + self.offset.position;
        let rotation = target.rotation + self.offset.rotation;
        let scale = target.scale + self.offset.scale;
        let shear = target.shear.y + self.offset.shear.y;
        if self.is_relative {
            bone.position += position * mixes.mix_position;
            bone.rotation += rotation * mixes.mix_rotation;
            bone.scale *= Vec2::ONE + (scale - 1.0) * mixes.mix_scale;
            bone.shear.y += shear * mixes.mix_shear;
        } else {
            bone.position += (position - bone.position) * mixes.mix_position;
            bone.rotation += wrap_degrees(rotation - bone.rotation) * mixes.mix_rotation;
            bone.scale += (scale - bone.scale) * mixes.mix_scale;
            bone.shear.y += wrap_degrees(shear - bone.shear.y) * mixes.mix_shear;
        }
        bone
    }
}
