//! The times at which an animation is first looked at.

use crate::formats::spine::model::{Animation, Repeat};
use crate::formats::spine::track::Track;
use crate::{Error, Result};

/// An animation is looked at this many times a second, and at its keys, and once more between each two of those.
pub const RATE: f32 = 30.0;
/// A regular time that is nearer to a key than this many seconds gives way to it.
const NEAR: f32 = 0.002;
/// The most frames that the sequences of one animation may show.
const MAX_FRAMES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Stop {
    pub time: f32,
    /// Whether something changes here that is never mixed, so that a sample must stay.
    pub is_kept: bool,
}

/// The tracks of all of an animation's values that change gradually.
fn tracks(animation: &Animation) -> impl Iterator<Item = &Track> {
    let bones = animation.bones.iter().map(|channel| &channel.track);
    let tints = animation.tints.iter().map(|channel| &channel.track);
    let controls = animation.controls.iter().map(|channel| &channel.track);
    let deforms = animation.deforms.values().map(|deform| &deform.progress);
    bones.chain(tints).chain(controls).chain(deforms)
}

/// How many keys an animation has for numbers and attachments.
pub fn key_count(animation: &Animation) -> usize {
    let shown = animation.shown.values().flat_map(|keys| keys.times());
    tracks(animation).flat_map(Track::key_times).chain(shown).count()
}

/// The stops of an animation in order, from 0 to its end. Where a value may jump, there is one just before too.
pub fn stops(animation: &Animation) -> Result<Vec<Stop>> {
    // A slot's attachment may be the path that bones follow.
    let shown = animation.shown.values().flat_map(|keys| keys.times());
    let inherits = animation.inherits.values().flat_map(|keys| keys.times());
    let switches = animation.switches.values().flat_map(|keys| keys.times());
    let jumps = tracks(animation).flat_map(Track::jumps).chain(shown.clone()).chain(inherits).chain(switches);
    let around_jumps = jumps.flat_map(|time| [time.next_down().max(0.0), time]);

    let optional =
        tracks(animation).flat_map(Track::key_times).chain(around_jumps).map(|time| Stop { time, is_kept: false });
    let kept =
        shown.chain(animation.draw_orders.times()).chain(frame_times(animation)?).chain([0.0, animation.seconds]);
    let mut stops = Vec::from_iter(optional.chain(kept.map(|time| Stop { time, is_kept: true })));
    put_in_order(&mut stops);

    let is_far_from_keys = |&time: &f32| {
        let next = stops.partition_point(|stop| stop.time < time - NEAR);
        stops.get(next).is_some_and(|stop| stop.time > time + NEAR)
    };
    let regular = (1..=(animation.seconds * RATE) as u32).map(|step| step as f32 / RATE).filter(is_far_from_keys);
    stops.extend(Vec::from_iter(regular.map(|time| Stop { time, is_kept: false })));
    put_in_order(&mut stops);
    Ok(stops)
}

/// Sorts stops, and leaves one for each time, which is kept if any was.
fn put_in_order(stops: &mut Vec<Stop>) {
    stops.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(b.is_kept.cmp(&a.is_kept)));
    stops.dedup_by_key(|stop| stop.time);
}

/// The times at which a sequence may show another image.
fn frame_times(animation: &Animation) -> Result<Vec<f32>> {
    let mut times = Vec::new();
    for keys in animation.sequences.values() {
        for (index, key) in keys.0.iter().enumerate() {
            let end = keys.0.get(index + 1).map_or(animation.seconds, |next| next.time);
            let frames = if key.value.repeat == Repeat::Hold { 0 } else { key.value.frames_in(end - key.time) };
            Error::check_limit("frames of sequences", times.len().saturating_add(frames), MAX_FRAMES)?;
            times.extend((0..=frames).map(|frame| (key.time + frame as f32 * key.value.delay).min(end)));
        }
    }
    Ok(times)
}
