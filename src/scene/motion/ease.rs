//! Easing curves. Shaders read them from a table of straight pieces.

use crate::abi::CURVE_STEPS;
use std::f32::consts::{FRAC_PI_2, TAU};

/// The shape of an easing curve. Each is described as [`Ease::In`] uses it, starting slowly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Curve {
    /// A quarter of a sine wave.
    Sine,
    /// The second power.
    Quad,
    /// The third power.
    Cubic,
    /// The fourth power.
    Quart,
    /// The fifth power.
    Quint,
    /// An exponential that doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Moves backwards a little before it sets off.
    Back,
    /// Oscillates, ever more widely.
    Elastic,
    /// Bounces, ever higher.
    Bounce,
}

/// How an animated value speeds up and slows down between its two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ease {
    /// The value changes at a constant speed.
    #[default]
    Linear,
    /// The value follows the curve, and so starts slowly.
    In(Curve),
    /// The value follows the curve in reverse, and so ends slowly.
    Out(Curve),
    /// The first half eases in, and the second half eases out.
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
            Self::Quad => t.powi(2),
            Self::Cubic => t.powi(3),
            Self::Quart => t.powi(4),
            Self::Quint => t.powi(5),
            Self::Expo => doubling,
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => t * t * (2.70158 * t - 1.70158),
            Self::Elastic => doubling * ((t - 1.0) * TAU / 0.3).cos(),
            Self::Bounce => {
                // The bounces are arcs of one parabola, each half as wide as the next.
                let arc = |middle: f32, half_width: f32| half_width * half_width - (2.75 * t - middle).powi(2);
                [arc(0.125, 0.125), arc(0.5, 0.25), arc(1.25, 0.5), arc(2.75, 1.0)].into_iter().fold(0.0, f32::max)
            }
        }
    }
}

impl Ease {
    /// The eased progress, from 0 to 1, at the time `t`, also from 0 to 1. Some curves overshoot that range on the way.
    pub fn at(self, t: f32) -> f32 {
        match self {
            Self::Linear => t,
            Self::In(curve) => curve.at(t),
            Self::Out(curve) => 1.0 - curve.at(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve.at(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve.at(2.0 - 2.0 * t) / 2.0,
        }
    }

    /// The eased progress as shaders compute it, interpolated between two entries of the [`table`].
    pub(super) fn at_from_table(self, t: f32) -> f32 {
        let pieces = CURVE_STEPS as f32;
        let at = t * pieces;
        let [before, after] = [at.floor(), at.ceil()].map(|entry| self.at(entry / pieces));
        before + (after - before) * at.fract()
    }

    /// Every easing, in the order of the [`table`].
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let easings_of = |curve| [Self::In(curve), Self::Out(curve), Self::InOut(curve)];
        std::iter::once(Self::Linear).chain(Curve::ALL.into_iter().flat_map(easings_of))
    }

    /// The easing's row in the [`table`].
    pub(in crate::scene) fn index(self) -> u32 {
        Self::all().take_while(|&other| other != self).count() as u32
    }
}

/// The table that shaders read: a row of evenly spaced samples for each easing.
pub fn table() -> impl Iterator<Item = f32> {
    Ease::all().flat_map(|ease| (0..=CURVE_STEPS).map(move |entry| ease.at(entry as f32 / CURVE_STEPS as f32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_curve_overshoots_by_more_than_culling_allows_for() {
        assert!(table().all(|value| (value - 0.5).abs() <= 0.5 + crate::abi::EASE_OVERSHOOT));
    }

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
