//! A skeleton's animations, as samples.

use super::{BonePose, SlotPose};

/// An animation of a [`Skeleton`](super::Skeleton).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The name by which a program finds it.
    pub name: String,
    /// At least one sample, in order of time, at any intervals. The first is at 0, and the last is at the clip's end.
    ///
    /// Bones, colours and morphs' weights are mixed linearly between samples, while keys and the draw order hold until
    /// the next. Two samples at one time make a sharp step, at which the second shows. Nothing is mixed across the end
    /// of a loop. Times are rounded to 1/36,000 s.
    pub samples: Vec<Sample>,
    /// The bones that move differently in some skin.
    pub variants: Vec<Variant>,
    /// The clip's events, in order of time.
    pub events: Vec<Event>,
    /// Whether the clip stays at its end instead of looping, unless it is played otherwise.
    pub once: bool,
}

impl Clip {
    /// A looping clip.
    pub fn new(name: impl Into<String>, samples: impl IntoIterator<Item = Sample>) -> Self {
        Self { name: name.into(), samples: samples.into_iter().collect(), ..Self::default() }
    }

    builders! {
        /// Sets whether the clip stays at its end instead of looping.
        once(once: bool) => once = once;
        /// Sets the events.
        events(events: impl IntoIterator<Item = Event>) => events = events.into_iter().collect();
    }

    /// The clip's length, which is the time of its last sample.
    pub fn seconds(&self) -> f32 {
        self.samples.last().map_or(0.0, |sample| sample.time)
    }
}

/// A whole skeleton's pose at one time of a [`Clip`]. What stays the same through a clip is stored once.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The seconds from the clip's start.
    pub time: f32,
    /// A pose for each bone. With none, all are at rest.
    pub bones: Vec<BonePose>,
    /// A pose for each slot, in the skeleton's order of slots. With none, all are at rest.
    pub slots: Vec<SlotPose>,
    /// Each slot's index once, from back to front. With none, the order is the skeleton's.
    pub order: Vec<usize>,
    /// Morphs' indices and their weights. Those that are not listed have a weight of zero.
    pub morphs: Vec<(usize, f32)>,
}

impl Sample {
    /// The rest pose, at a time.
    pub fn new(time: f32) -> Self {
        Self { time, ..Self::default() }
    }

    builders! {
        /// Sets the poses of all bones.
        bones(poses: impl IntoIterator<Item = BonePose>) => bones = poses.into_iter().collect();
        /// Sets the poses of all slots.
        slots(poses: impl IntoIterator<Item = SlotPose>) => slots = poses.into_iter().collect();
        /// Sets the draw order.
        order(slots: impl IntoIterator<Item = usize>) => order = slots.into_iter().collect();
        /// Sets the weights of morphs.
        morphs(weights: impl IntoIterator<Item = (usize, f32)>) => morphs = weights.into_iter().collect();
    }
}

/// How one bone moves through a [`Clip`] in one skin, in place of what the samples say. A skin that is combined from
/// several has the variants of them all, and the last one's where they name the same bone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// The skin's index.
    pub skin: usize,
    /// The bone's index.
    pub bone: usize,
    /// The bone's pose at each of the clip's samples.
    pub poses: Vec<BonePose>,
}

/// Something that happens at one time of a [`Clip`], such as a footstep. Its values mean what the program likes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The seconds from the clip's start, up to its length.
    pub time: f32,
    /// The event's name.
    pub name: String,
    /// A whole number.
    pub int: i32,
    /// A number.
    pub float: f32,
    /// A text.
    pub text: String,
}

impl Event {
    /// An event without values.
    pub fn new(time: f32, name: impl Into<String>) -> Self {
        Self { time, name: name.into(), ..Self::default() }
    }

    builders! {
        /// Sets the whole number.
        int(int: i32) => int = int;
        /// Sets the number.
        float(float: f32) => float = float;
        /// Sets the text.
        text(text: impl Into<String>) => text = text.into();
    }
}
