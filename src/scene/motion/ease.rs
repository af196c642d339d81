//! Easing curves. Shaders read them from a table of straight pieces.

use crate::abi::CURVE_STEPS;
use std::f32::consts::{FRAC_PI_2, TAU};

/// A way to start slowly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Curve {
    /// A quarter of a sine wave.
    Sine,
    /// The second power.
    Quad,
    /// The third.
    Cubic,
    /// The fourth.
    Quart,
    /// The fifth.
    Quint,
    /// Doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Draws back first.
    Back,
    /// Swings ever wider.
    Elastic,
    /// Bounces ever higher.
    Bounce,
}

/// How a value gets from one end to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// Along the curve.
    In(Curve),
    /// Along it from its far end.
    Out(Curve),
    /// Half of the way by each.
    InOut(Curve),
}

impl Curve {
    const ALL: [Self; 10] = [
        Self::Sine,
        Self::Quad,
        Self::Cubic,
        Self::Quart,
        Self::Quint,
        Self::Expo,
        Self::Circ,
        Self::Back,
        Self::Elastic,
        Self::Bounce,
    ];

    fn at(self, t: f32) -> f32 {
        let doubling = (10.0 * t - 10.0).exp2();
        match self {
            _ if t <= 0.0 || t >= 1.0 => t.clamp(0.0, 1.0),
            Self::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Self::Quad | Self::Cubic | Self::Quart | Self::Quint => t.powi(self as i32 + 1),
            Self::Expo => doubling,
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => t * t * (2.70158 * t - 1.70158),
            Self::Elastic => doubling * ((t - 1.0) * TAU / 0.3).cos(),
            // Arcs of one parabola, each half as wide as the next.
            Self::Bounce => {
                let arcs = [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)];
                arcs.map(|(middle, half): (f32, f32)| half * half - (2.75 * t - middle).powi(2))
                    .into_iter()
                    .fold(0.0, f32::max)
            }
        }
    }
}

impl Ease {
    /// How far it has got at `t`, from 0 to 1. Some curves go beyond that range on the way.
    pub fn at(self, t: f32) -> f32 {
        match self {
            Self::Linear => t,
            Self::In(curve) => curve.at(t),
            Self::Out(curve) => 1.0 - curve.at(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve.at(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve.at(2.0 - 2.0 * t) / 2.0,
        }
    }

    /// As shaders find it, between two entries of the table.
    pub(super) fn tabled(self, t: f32) -> f32 {
        let (steps, at) = (CURVE_STEPS as f32, t * CURVE_STEPS as f32);
        let [before, after] = [at.floor(), at.ceil()].map(|step| self.at(step / steps));
        before + (after - before) * at.fract()
    }

    /// In the order of the table.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Self::Linear]
            .into_iter()
            .chain(Curve::ALL.into_iter().flat_map(|curve| [Self::In, Self::Out, Self::InOut].map(|way| way(curve))))
    }

    pub(in crate::scene) fn index(self) -> u32 {
        Self::all().take_while(|&other| other != self).count() as u32
    }
}

pub fn table() -> impl Iterator<Item = f32> {
    Ease::all().flat_map(|ease| (0..=CURVE_STEPS).map(move |step| ease.at(step as f32 / CURVE_STEPS as f32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_have_their_usual_values() {
        assert!(Ease::all().all(|ease| (ease.at(0.0), ease.at(1.0)) == (0.0, 1.0)));
        let wanted = [0.5_f64.sqrt(), 0.75, 0.875, 0.9375, 0.96875, 0.96875, 0.86603, 1.0877, 1.01563, 0.76563]
            .map(|value: f64| value as f32);
        for (curve, wanted) in Curve::ALL.into_iter().zip(wanted) {
            assert!((Ease::Out(curve).at(0.5) - wanted).abs() < 1e-4, "{curve:?}");
        }
    }
}
