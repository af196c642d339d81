//! The clips of the parade's animals, as functions of an angle that goes round once in each loop.

use super::body::Joint::{self, *};
use crate::skeleton::{BonePose, Clip, Sample};
use crate::{Skeleton, Vec2};
use std::f32::consts::{PI, TAU};

const SAMPLES_PER_SECOND: f32 = 30.0;
const LEGS: [[Joint; 3]; 2] = [[NearThigh, NearShin, NearFoot], [FarThigh, FarShin, FarFoot]];

/// The bones of one sample. Angles are clockwise, so a positive one swings a hanging limb back.
struct Stance<'a>(&'a mut [BonePose]);

impl Stance<'_> {
    fn bone(&mut self, joint: Joint) -> &mut BonePose {
        &mut self.0[joint as usize]
    }

    fn turn<const N: usize>(&mut self, joints: [Joint; N], angles: [f32; N]) {
        joints.into_iter().zip(angles).for_each(|(joint, angle)| self.bone(joint).rotation = angle);
    }

    /// Bends both knees by twice this angle, with the feet flat on the ground.
    fn crouch(&mut self, angle: f32) {
        LEGS.into_iter().for_each(|leg| self.turn(leg, [-angle, 2.0 * angle, -angle]));
        self.bone(Hips).position.y += 11.0 * (1.0 - angle.cos());
    }

    /// Swings the legs in turn, and folds each while it comes forward.
    fn stride(&mut self, angle: f32, swing: f32, fold: f32) {
        for (leg, angle) in LEGS.into_iter().zip([angle, angle + PI]) {
            let lifted = angle.cos().max(0.0);
            self.turn(leg, [-swing * angle.sin() - 0.45 * fold * lifted, fold * lifted, 0.2 * lifted]);
        }
    }

    /// Raises the far arm, whose hand keeps the pole at this tilt.
    fn carry(&mut self, raised: f32, tilt: f32) {
        self.turn([FarArm, FarForearm, FarHand], [-raised, -0.6, raised + 0.6 + tilt]);
    }

    /// Lets the ears, the tail and the flag swing after the body.
    fn flutter(&mut self, angle: f32, amount: f32) {
        let swing = |lag: f32| amount * (angle - lag).sin();
        self.turn([NearEar, FarEar], [swing(0.8) - 0.2, swing(1.3) + 0.1]);
        self.turn([Tail, TailTip], [0.45 + swing(0.6), 0.45 + swing(1.6)]);
        self.turn([Flag, FlagTip], [swing(1.0), 1.8 * swing(2.8)]);
    }
}

fn march(stance: &mut Stance<'_>, angle: f32) {
    stance.stride(angle, 0.5, 1.3);
    stance.bone(Hips).position.y += 0.7 * (1.0 - (2.0 * angle).cos());
    stance.turn([Chest, Head], [-0.04, 0.05 * (2.0 * angle).sin() - 0.05]);
    stance.turn([NearArm, NearForearm], [0.9 * angle.sin(), -0.5 + 0.4 * angle.sin()]);
    stance.carry(0.95 + 0.1 * (2.0 * angle).sin(), 0.15);
    stance.flutter(2.0 * angle, 0.22);
}

fn run(stance: &mut Stance<'_>, angle: f32) {
    stance.stride(angle, 0.85, 1.8);
    stance.bone(Root).position.y -= 2.0 * angle.sin().abs();
    stance.turn([Hips, Chest, Head], [0.12, 0.12, -0.18]);
    stance.turn([NearArm, NearForearm], [1.1 * angle.sin() + 0.2, -1.4]);
    stance.carry(1.2, 0.05 + 0.08 * (2.0 * angle).sin());
    stance.flutter(2.0 * angle, 0.35);
}

fn wave(stance: &mut Stance<'_>, angle: f32) {
    stance.crouch(0.2 + 0.15 * (2.0 * angle).sin());
    stance.turn([Chest, Head], [0.08 * angle.sin(), 0.12 + 0.1 * angle.sin()]);
    let flap = (3.0 * angle).sin();
    stance.turn([NearArm, NearForearm, NearHand], [1.75 + 0.15 * flap, 0.5 + 0.5 * flap, 0.4 * flap]);
    stance.carry(0.9, 0.2 + 0.1 * angle.cos());
    stance.flutter(2.0 * angle, 0.18);
}

fn hop(stance: &mut Stance<'_>, angle: f32) {
    let (in_air, crouched) = (angle.sin().max(0.0), (-angle.sin()).max(0.0));
    stance.crouch(0.8 * crouched + 0.3 * in_air);
    stance.bone(Root).position.y -= 7.0 * in_air;
    stance.bone(Root).scale = Vec2::ONE + Vec2::new(-0.06, 0.06) * angle.sin();
    stance.turn([Chest, Head], [0.2 * crouched, -0.2 * in_air]);
    stance.turn([NearArm, NearForearm], [1.1 + 0.9 * angle.sin(), 0.5 * angle.sin()]);
    stance.carry(1.1 + 0.4 * angle.sin(), 0.2);
    stance.flutter(angle, 0.45);
}

fn dance(stance: &mut Stance<'_>, angle: f32) {
    stance.crouch(0.45 - 0.3 * (2.0 * angle).cos());
    stance.turn([Chest, Head], [0.25 * angle.sin(), 0.2 * (angle - 0.7).sin()]);
    stance.turn([NearArm, NearForearm], [0.9 + 0.7 * angle.cos(), -1.2 * angle.sin()]);
    stance.carry(1.2 + 0.3 * angle.sin(), 0.25 + 0.3 * (angle - 0.5).sin());
    stance.flutter(2.0 * angle, 0.3);
}

pub fn clips(skeleton: &Skeleton) -> Vec<Clip> {
    let bake = |name, seconds: f32, pose: fn(&mut Stance<'_>, f32)| {
        let steps = (seconds * SAMPLES_PER_SECOND).round() as u32;
        let sample = |step: u32| {
            let share = step as f32 / steps as f32;
            let mut sample = Sample::new(share * seconds).bones(skeleton.bones.iter().map(|bone| bone.rest));
            pose(&mut Stance(&mut sample.bones), share * TAU);
            sample
        };
        Clip::new(name, (0..=steps).map(sample))
    };
    vec![
        bake("march", 1.0, march),
        bake("run", 0.6, run),
        bake("wave", 1.6, wave),
        bake("hop", 0.8, hop),
        bake("dance", 1.2, dance),
    ]
}
