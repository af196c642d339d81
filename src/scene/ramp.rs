//! Colour ramps, which show numbers as colours.

use crate::scene::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stop {
    value: f32,
    color: Color,
}

/// A colour for each value of some data, such as a heat map's or a health bar's. Between its stops, colours are mixed
/// by [`Color::lerp`].
///
/// ```
/// use throng::{Color, Ramp};
///
/// let health = Ramp::new([Color::rgb(255, 0, 0), Color::rgb(255, 255, 0), Color::rgb(0, 255, 0)]).range(0.0, 100.0);
/// assert_eq!(health.at(10.0), Color::rgb(255, 51, 0));
/// assert_eq!(Ramp::viridis().at(2.0), Color::rgb(0xfd, 0xe7, 0x25));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    /// In order of their values, which are finite.
    stops: Vec<Stop>,
}

impl Ramp {
    /// Spreads colours evenly over the values from 0 to 1.
    pub fn new(colors: impl IntoIterator<Item = Color>) -> Self {
        let colors = Vec::from_iter(colors);
        let last = colors.len().saturating_sub(1).max(1) as f32;
        Self::from_stops(colors.into_iter().enumerate().map(|(index, color)| (index as f32 / last, color)))
    }

    /// Puts each colour at its own value. Two at the same value make a hard step. A value that is not finite is left out.
    pub fn from_stops(stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let finite = stops.into_iter().filter(|(value, _)| value.is_finite());
        let mut stops = Vec::from_iter(finite.map(|(value, color)| Stop { value, color }));
        stops.sort_by(|a, b| a.value.total_cmp(&b.value));
        Self { stops }
    }

    /// Nine stops of viridis, from purple through green to yellow. It brightens evenly, for colour-blind eyes too.
    pub fn viridis() -> Self {
        Self::of_hex(&[0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725])
    }

    /// Nine stops of magma, from black through purple and orange to pale yellow, for heat.
    pub fn magma() -> Self {
        Self::of_hex(&[0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf])
    }

    /// From blue through light grey to red, for values on both sides of a middle.
    pub fn diverging() -> Self {
        Self::of_hex(&[0x3b4cc0, 0x8db0fe, 0xdddddd, 0xf4987a, 0xb40426])
    }

    fn of_hex(colors: &[u32]) -> Self {
        Self::new(colors.iter().map(|hex| hex.to_be_bytes()).map(|[_, r, g, b]| Color::rgb(r, g, b)))
    }

    /// Stretches the ramp so that its first stop is at `first` and its last at `last`, which may be the smaller.
    #[must_use]
    pub fn range(self, first: f32, last: f32) -> Self {
        let (Some(&low), Some(&high)) = (self.stops.first(), self.stops.last()) else { return self };
        let span = (high.value - low.value).max(f32::MIN_POSITIVE);
        let moved = |stop: &Stop| (first + (stop.value - low.value) / span * (last - first), stop.color);
        let stops = self.stops.iter();
        // The order decides which side of a hard step each of its colours is on.
        if first <= last { Self::from_stops(stops.map(moved)) } else { Self::from_stops(stops.rev().map(moved)) }
    }

    /// The colour for a value. Beyond the ends it is theirs. For NaN, which stands for missing data, and for a ramp
    /// without stops, it is transparent.
    pub fn at(&self, value: f32) -> Color {
        let (below, above) = self.stops.split_at(self.stops.partition_point(|stop| stop.value <= value));
        match (below.last(), above.first()) {
            _ if value.is_nan() => Color::TRANSPARENT,
            (Some(from), Some(to)) => from.color.lerp(to.color, (value - from.value) / (to.value - from.value)),
            (from, to) => from.or(to).map_or(Color::TRANSPARENT, |end| end.color),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_mixes_steps_clamps_and_turns_around() {
        let grey = |level| Color::rgb(level, level, level);
        let ramp = Ramp::from_stops([(4.0, grey(200)), (0.0, grey(0)), (2.0, grey(100)), (2.0, grey(160))]);
        let levels = [f32::NEG_INFINITY, 1.0, 2.0, 3.0, 9.0].map(|value| ramp.at(value));
        assert_eq!(levels, [0, 50, 160, 180, 200].map(grey));
        let turned = ramp.range(40.0, 0.0);
        assert_eq!([10.0, 30.0].map(|value| turned.at(value)), [180, 50].map(grey));
        assert_eq!([turned.at(f32::NAN), Ramp::new([]).range(0.0, 1.0).at(0.5)], [Color::TRANSPARENT; 2]);
        assert_eq!(Ramp::new([grey(7)]).range(3.0, 3.0).at(5.0), grey(7));
    }
}
