//! Inverse kinematics: turns one bone or two so that the last one's tip is at a target.

use crate::formats::spine::model::Controls;
use crate::formats::spine::transform::{Local, TINY, inverse, wrap_degrees};
use glam::{Affine2, Vec2};

/// Scales that differ by less than this are uniform.
const SAME_SCALE: f32 = 1e-4;

/// A bone that is being solved for.
pub struct Limb {
    pub local: Local,
    pub length: f32,
}

/// What one application of a constraint aims at, and how.
pub struct Goal {
    /// The world transform of the first bone's parent.
    pub parent: Affine2,
    /// The target in the world.
    pub target: Vec2,
    pub controls: Controls,
    /// Whether stretching and compressing also change a bone's width.
    pub is_uniform: bool,
}

impl Goal {
    /// Points one bone at the target.
    pub fn aim(&self, Limb { mut local, length }: Limb) -> Local {
        let in_world = self.target - self.parent.transform_point2(local.position);
        let in_frame = inverse(local.frame(self.parent.matrix2)).map_or(Vec2::ZERO, |inverse| inverse * in_world);
        let rotation = (in_frame * local.scale.x.signum()).to_angle().to_degrees() - local.shear.x;
        self.turn(&mut local, rotation);
        let distance = if local.ignores_scale() { in_world } else { in_frame }.length();
        let reach = length * local.scale.x;
        let switches = self.controls.switches;
        if reach > TINY && if distance < reach { switches.compresses } else { switches.stretches } {
            self.lengthen(&mut local, distance / reach);
        }
        local
    }

    /// Bends a bone and its child. The triangle is solved in the space of the first bone's parent.
    pub fn bend(&self, upper: Limb, Limb { local: mut lower, length }: Limb) -> [Local; 2] {
        let switches = self.controls.switches;
        let scale = upper.local.scale;
        let size = scale.abs();
        let is_round = (size.x - size.y).abs() <= SAME_SCALE;
        // Spine keeps the joint on the first bone's axis wherever that bone is not scaled evenly.
        if !is_round || switches.stretches {
            lower.position.y = 0.0;
        }
        let joint = lower.position.length() * size.x;
        let mut upper = upper.local;
        if joint < TINY {
            let mut controls = self.controls;
            controls.switches.compresses = false;
            let aimed = Self { controls, is_uniform: false, ..*self }.aim(Limb { local: upper, length });
            return [aimed, Local { rotation: 0.0, ..lower }];
        }
        let to_parent = inverse(self.parent.matrix2).unwrap_or(glam::Mat2::ZERO);
        let target = to_parent * (self.target - self.parent.translation) - upper.position;
        let forearm = length * lower.scale.x.abs();
        let reach = joint + forearm * size.x;
        let softness = self.controls.softness * size.x * (1.0 + lower.scale.x.abs()) / 2.0;
        let distance = softened(target.length(), reach, softness);

        let side = if switches.bends_anticlockwise == (scale.x * scale.y >= 0.0) { 1.0 } else { -1.0 };
        let heading = lower.position.to_angle() + side * bend_cosine(joint, size * forearm, distance).acos();
        let tip = scale * (lower.position + Vec2::from_angle(heading) * forearm);
        upper.shear = Vec2::ZERO;
        self.turn(&mut upper, (target.to_angle() - tip.to_angle()).to_degrees());
        let backwards = if lower.scale.x < 0.0 { 180.0 } else { 0.0 };
        let rotation = heading.to_degrees() - lower.shear.x + backwards;
        self.turn(&mut lower, rotation);
        if switches.stretches && is_round && distance > reach {
            self.lengthen(&mut upper, distance / reach);
        }
        [upper, lower]
    }

    /// Turns a bone the short way towards a rotation, as far as the mix says.
    fn turn(&self, local: &mut Local, rotation: f32) {
        local.rotation += wrap_degrees(rotation - local.rotation) * self.controls.mix_rotation;
    }

    fn lengthen(&self, local: &mut Local, factor: f32) {
        let factor = 1.0 + (factor - 1.0) * self.controls.mix_rotation;
        local.scale *= Vec2::new(factor, if self.is_uniform { factor } else { 1.0 });
    }
}

/// The distance that a soft limb reaches for. It starts to lag `softness` short of its reach, and is straight when the
/// target is as far beyond. Between those lies the parabola that joins both smoothly.
fn softened(distance: f32, reach: f32, softness: f32) -> f32 {
    let excess = distance - (reach - softness);
    if softness <= 0.0 || excess <= 0.0 {
        distance
    } else if excess < 2.0 * softness {
        distance - excess * excess / (4.0 * softness)
    } else {
        reach
    }
}

/// The cosine of the bend that brings a limb's tip nearest to `distance` from its root. The tip runs on an ellipse with
/// these radii around the joint, so its squared distance is a quadratic in that cosine.
fn bend_cosine(joint: f32, radii: Vec2, distance: f32) -> f32 {
    let square = radii.x * radii.x - radii.y * radii.y;
    let linear = 2.0 * joint * radii.x;
    let constant = joint * joint + radii.y * radii.y - distance * distance;
    // This form of the root stays exact as the ellipse becomes a circle.
    let root = -2.0 * constant / (linear + (linear * linear - 4.0 * square * constant).sqrt());
    if root.abs() <= 1.0 {
        return root;
    }
    let miss = |cosine: f32| ((square * cosine + linear) * cosine + constant).abs();
    let extremes = [1.0, -1.0, -linear / (2.0 * square)].into_iter().filter(|cosine| cosine.abs() <= 1.0);
    extremes.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(1.0)
}
