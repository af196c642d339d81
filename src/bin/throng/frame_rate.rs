//! How far apart in time the frames of `render` are.

use std::str::FromStr;
use std::time::Duration;

/// So many frames in so many seconds. Whole numbers keep a late frame's time exact.
#[derive(Clone, Copy)]
pub struct FrameRate {
    frames: u64,
    seconds: u64,
}

impl FromStr for FrameRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
        let millionths = |part: &str| {
            let number = part.trim().parse::<f64>().ok().filter(|number| (0.001..=1e6).contains(number))?;
            Some((number * 1e6).round() as u64)
        };
        let rate = millionths(frames).zip(millionths(seconds)).map(|(frames, seconds)| Self { frames, seconds });
        rate.filter(|rate| (0.001..=36_000.0).contains(&(rate.frames as f64 / rate.seconds as f64)))
            .ok_or("expected from 0.001 to 36000 frames a second, such as 30, 29.97 or 30000/1001")
    }
}

impl FrameRate {
    /// The time from frame 0 to this one.
    pub fn time_of(self, frame: u64) -> Duration {
        let nanoseconds = (u128::from(frame) * u128::from(self.seconds)).saturating_mul(1_000_000_000);
        Duration::from_nanos((nanoseconds / u128::from(self.frames)).try_into().unwrap_or(u64::MAX))
    }
}
