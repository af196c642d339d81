//! A bone's transform relative to its parent, and the ways in which it inherits. As in Spine, y is up.

use glam::{Affine2, Mat2, Vec2};
use std::f32::consts::{PI, TAU};

/// A length under this counts as none.
pub const TINY: f32 = 1e-5;
/// The share of a value that the rounding along a chain of bones may come to.
const ROUNDING: f32 = 1e-6;

/// What a bone takes from its parent. Its position always follows the parent in full.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Inherit {
    #[default]
    Normal,
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
}

/// A bone relative to its parent. Angles are in degrees, anticlockwise.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Local {
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    /// How far each axis is turned in addition to the rotation.
    pub shear: Vec2,
    pub inherit: Inherit,
}

impl Local {
    /// The bone's place in the world, under a parent that is there.
    pub fn world(&self, parent: Affine2) -> Affine2 {
        let axes = match self.inherit {
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                self.unscaled_frame(parent.matrix2, self.rotation) * self.axes(0.0)
            }
            _ => self.frame(parent.matrix2) * self.axes(self.rotation),
        };
        Affine2::from_mat2_translation(axes, parent.transform_point2(self.position))
    }

    /// The transform that puts the bone at `world`. What a flattened parent makes unknowable stays as it is.
    pub fn reaching(&self, parent: Affine2, world: Affine2) -> Self {
        let position = inverse(parent.matrix2).map(|inverse| inverse * (world.translation - parent.translation));
        let moved = Self { position: position.unwrap_or(self.position), ..*self };
        // A frame has the area of its parent, but may be so much smaller that rounding passes for an area there.
        let has_area = position.is_some() || self.inherit == Inherit::OnlyTranslation;
        let Some(to_frame) = inverse(self.frame(parent.matrix2)).filter(|_| has_area) else { return moved };
        let in_frame = moved.with_axes(to_frame * world.matrix2);
        if !self.ignores_scale() {
            return in_frame;
        }
        let unscaled = self.unscaled_frame(parent.matrix2, in_frame.rotation).transpose() * world.matrix2;
        Self { rotation: in_frame.rotation, ..moved.with_axes(unscaled) }
    }

    pub fn ignores_scale(&self) -> bool {
        matches!(self.inherit, Inherit::NoScale | Inherit::NoScaleOrReflection)
    }

    /// The axes in which the bone's rotation is measured.
    pub fn frame(&self, parent: Mat2) -> Mat2 {
        match self.inherit {
            Inherit::OnlyTranslation => Mat2::IDENTITY,
            Inherit::NoRotationOrReflection => stretch_of(parent),
            _ => parent,
        }
    }

    /// The bone's own axes, if it had this rotation.
    pub fn axes(&self, rotation: f32) -> Mat2 {
        let x_axis = direction(rotation + self.shear.x);
        let y_axis = if self.shear.x == self.shear.y { x_axis } else { direction(rotation + self.shear.y) }.perp();
        Mat2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y)
    }

    /// Takes its rotation, scale and shear from these axes. A reflection becomes a negative scale in y.
    fn with_axes(self, axes: Mat2) -> Self {
        let handedness = handedness(axes);
        let scale = Vec2::new(axes.x_axis.length(), axes.y_axis.length() * handedness);
        let upright = -axes.y_axis.perp() * handedness;
        let rotation = if scale.x > TINY { axes.x_axis } else { upright }.to_angle();
        let shear = if scale.y.abs() > TINY { wrap(upright.to_angle() - rotation) } else { 0.0 };
        Self { rotation: rotation.to_degrees(), scale, shear: Vec2::new(0.0, shear.to_degrees()), ..self }
    }

    /// Square axes of unit length, of which x points where the parent sends this rotation.
    fn unscaled_frame(&self, parent: Mat2, rotation: f32) -> Mat2 {
        let along = (parent * direction(rotation)).normalize_or_zero();
        let side = if self.inherit == Inherit::NoScale { handedness(parent) } else { 1.0 };
        Mat2::from_cols(along, along.perp() * side)
    }
}

/// The matrix that stretches along and across the x axis of `axes` as they do, and neither turns nor reflects.
fn stretch_of(axes: Mat2) -> Mat2 {
    let length = axes.x_axis.length();
    let (along, width) = match axes.x_axis.try_normalize() {
        Some(along) => (along, axes.determinant().abs() / length),
        None => (-axes.y_axis.perp().normalize_or_zero(), axes.y_axis.length()),
    };
    let turn = Mat2::from_cols(along, along.perp());
    turn * Mat2::from_diagonal(Vec2::new(length, width)) * turn.transpose()
}

/// The unit vector at an angle in degrees.
pub fn direction(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians())
}

/// Whether axes have no area. Under a bone that is scaled to nothing one way, rounding leaves them a little, of either sign.
fn is_flat(axes: Mat2) -> bool {
    let size = axes.x_axis.length_squared() + axes.y_axis.length_squared();
    axes.determinant().abs() <= (size * ROUNDING).max(TINY * TINY)
}

/// It is -1 for axes that reflect, and otherwise 1.
pub fn handedness(axes: Mat2) -> f32 {
    if axes.determinant() < 0.0 && !is_flat(axes) { -1.0 } else { 1.0 }
}

/// The inverse of axes that are not flattened.
pub fn inverse(axes: Mat2) -> Option<Mat2> {
    (!is_flat(axes)).then(|| axes.inverse())
}

/// The shortest turn that does what this one does, in radians.
pub fn wrap(radians: f32) -> f32 {
    radians - TAU * ((radians - PI) / TAU).ceil()
}

/// The shortest turn that does what this one does, in degrees.
pub fn wrap_degrees(degrees: f32) -> f32 {
    degrees - 360.0 * ((degrees - 180.0) / 360.0).ceil()
}
