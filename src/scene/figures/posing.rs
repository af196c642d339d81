//! Reads a figure's pose from the skeletons' tables. The device's side of this is in `shaders/skeletons`.

use super::words::Words;
use crate::abi::{
    self, AttachmentRecord, BoneTrack, FadeRecord, MorphSpan, OverrideList, OverrideRecord, PlayRecord, RowRecord,
    SampleRecord, ShownPart, SkinClip, WeightRecord,
};
use crate::scene::Color;
use crate::scene::skeleton::BonePose;
use crate::scene::store::streams::Columns;
use glam::{Affine2, Vec2, Vec4};
use std::f32::consts::TAU;

/// One slot's values in the streams of figures.
#[derive(Clone, Copy, Default)]
pub struct FigureState {
    pub play: PlayRecord,
    pub fade: FadeRecord,
    pub overrides: OverrideList,
}

impl Columns {
    pub fn figure_state(&self, slot: usize) -> FigureState {
        FigureState {
            play: self.figure_plays.get(slot),
            fade: self.figure_fades.get(slot),
            overrides: self.figure_overrides.get(slot),
        }
    }

    pub fn set_figure_state(&mut self, slot: usize, FigureState { play, fade, overrides }: FigureState) {
        let len = self.len();
        self.figure_plays.set(len, slot, play);
        self.figure_fades.set(len, slot, fade);
        self.figure_overrides.set(len, slot, overrides);
    }
}

impl FigureState {
    /// The state without what it holds for other skeletons than the one with this number.
    pub fn of_skeleton(self, number: u32) -> Self {
        let overrides = if self.overrides.skeleton == number { self.overrides } else { Default::default() };
        Self { overrides, ..if self.play.generation == number { self } else { Self::default() } }
    }

    /// The share that the clips which the figure fades from have at a tick.
    pub fn faded_share(&self, now: u64) -> f32 {
        let timing = self.fade.timing;
        timing.phase(now).map_or(0.0, |phase| 1.0 - phase.ticks_into_leg as f32 / timing.period as f32)
    }
}

/// The turn from one angle to another, by the shorter way.
fn shorter_turn(from: f32, to: f32) -> f32 {
    to - from - TAU * ((to - from) / TAU + 0.5).floor()
}

/// The pose that is `t` of the way to another.
fn blend(from: BonePose, to: BonePose, t: f32) -> BonePose {
    BonePose {
        position: from.position.lerp(to.position, t),
        rotation: from.rotation + shorter_turn(from.rotation, to.rotation) * t,
        scale: from.scale.lerp(to.scale, t),
        shear: from.shear + shorter_turn(from.shear, to.shear) * t,
    }
}

impl OverrideRecord {
    pub fn target(&self) -> u32 {
        self.flags >> abi::OVERRIDE_SHIFT
    }

    pub fn pose(&self) -> BonePose {
        BonePose::at(self.position).rotation(self.rotation).scale(self.scale).shear(self.shear)
    }

    fn apply(&self, pose: BonePose) -> BonePose {
        let (own, weight) = (self.pose(), self.weight);
        if self.flags & abi::OVERRIDE_ADDS != 0 {
            return BonePose {
                position: pose.position + own.position * weight,
                rotation: pose.rotation + own.rotation * weight,
                scale: pose.scale * Vec2::ONE.lerp(own.scale, weight),
                shear: pose.shear + own.shear * weight,
            };
        }
        let from = |flag: u32| if self.flags & flag != 0 { own } else { pose };
        let goal = BonePose {
            position: from(abi::OVERRIDE_POSITION).position,
            rotation: from(abi::OVERRIDE_ROTATION).rotation,
            scale: from(abi::OVERRIDE_SCALE).scale,
            shear: from(abi::OVERRIDE_SHEAR).shear,
        };
        blend(pose, goal, weight)
    }
}

/// A time in a clip: `t` of the way from one sample to the next.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub clip: SkinClip,
    pub sample: u32,
    pub t: f32,
}

impl Cursor {
    /// Where a record of a figure in the skin at this index has got to.
    fn new(words: &Words, skin: u32, play: PlayRecord, now: u64) -> Self {
        let clip: SkinClip = words.get(skin + play.clip);
        let tick = play.timing.clip_tick(clip.period, now);
        let samples = words.slice::<SampleRecord>(clip.first_sample, clip.sample_count);
        let sample = samples.partition_point(|sample| sample.tick <= tick) - 1;
        let start = samples[sample].tick;
        let t = samples.get(sample + 1).map_or(0.0, |next| (tick - start) as f32 / (next.tick - start) as f32);
        Self { clip, sample: sample as u32, t }
    }

    fn record(&self, words: &Words) -> SampleRecord {
        words.get(self.clip.first_sample + self.sample)
    }

    /// Reads one of a track's three values from the word `at`, and moves that on to the next.
    #[inline]
    fn value<const N: usize>(&self, words: &Words, at: &mut u32, changes: bool) -> [f32; N] {
        let values = words.slice::<f32>(*at, N as u32 * if changes { self.clip.sample_count } else { 1 });
        *at += values.len() as u32;
        let from = if changes { N * self.sample as usize } else { 0 };
        let to = if changes && self.t > 0.0 { from + N } else { from };
        std::array::from_fn(|index| values[from + index] + (values[to + index] - values[from + index]) * self.t)
    }

    #[inline]
    pub fn pose(&self, words: &Words, bone: usize) -> BonePose {
        let BoneTrack { flags, values: mut at } = words.get(self.clip.first_track + bone as u32);
        let position = self.value::<2>(words, &mut at, flags & abi::TRACK_MOVES != 0);
        let [rotation] = self.value(words, &mut at, flags & abi::TRACK_TURNS != 0);
        let pose = BonePose::at(position).rotation(rotation);
        if flags & abi::TRACK_SHAPED == 0 {
            return pose;
        }
        let [x, y, shear] = self.value(words, &mut at, flags & abi::TRACK_RESHAPES != 0);
        pose.scale([x, y]).shear(shear)
    }

    /// A slot's colour and its dark colour.
    fn colors(&self, words: &Words, slot: u32) -> [Vec4; 2] {
        let word: u32 = words.get(self.clip.first_color + slot);
        let at = |sample: u32| words.get::<[Color; 2]>(word / 2 + word % 2 * sample).map(Vec4::from);
        let (from, to) = (at(self.sample), at(self.sample + u32::from(self.t > 0.0)));
        [0, 1].map(|index| from[index].lerp(to[index], self.t))
    }
}

/// A figure at one tick: the clips that it mixes, and its overrides.
#[derive(Clone, Copy)]
pub struct Posing<'a> {
    words: &'a Words,
    playing: Cursor,
    from: Cursor,
    earlier: Cursor,
    /// The share of `from` and `earlier` together.
    faded_share: f32,
    /// The share of `earlier` in those two.
    earlier_share: f32,
    overrides: &'a [OverrideRecord],
}

impl<'a> Posing<'a> {
    /// `skin` is as in `MeshRecord`, and `state` must be of that skin's skeleton.
    pub fn new(words: &'a Words, skin: u32, state: &FigureState, now: u64) -> Self {
        let faded_share = state.faded_share(now);
        let faded = |play| if faded_share > 0.0 { Cursor::new(words, skin, play, now) } else { Cursor::default() };
        Self {
            words,
            playing: Cursor::new(words, skin, state.play, now),
            from: faded(state.fade.from),
            earlier: faded(state.fade.earlier),
            faded_share,
            earlier_share: state.fade.earlier_share,
            overrides: words.slice(state.overrides.first, state.overrides.count),
        }
    }

    /// The clips that have a share, each with that share.
    fn shares(&self) -> impl Iterator<Item = (&Cursor, f32)> {
        let earlier = self.faded_share * self.earlier_share;
        [(&self.playing, 1.0 - self.faded_share), (&self.from, self.faded_share - earlier), (&self.earlier, earlier)]
            .into_iter()
            .filter(|&(_, share)| share > 0.0)
    }

    fn override_of(&self, target: u32) -> Option<&OverrideRecord> {
        self.overrides.binary_search_by_key(&target, OverrideRecord::target).ok().map(|at| &self.overrides[at])
    }

    /// A bone's pose in its parent.
    #[inline]
    pub fn local(&self, bone: usize) -> BonePose {
        let mut pose = self.playing.pose(self.words, bone);
        if self.faded_share > 0.0 {
            let from = blend(self.from.pose(self.words, bone), self.earlier.pose(self.words, bone), self.earlier_share);
            pose = blend(pose, from, self.faded_share);
        }
        self.override_of(bone as u32).map_or(pose, |record| record.apply(pose))
    }

    /// What the clip with the greatest share shows.
    pub fn parts(&self) -> &'a [ShownPart] {
        let greatest = self.shares().reduce(|best, other| if other.1 > best.1 { other } else { best });
        let cursor = greatest.map_or(&self.playing, |(cursor, _)| cursor);
        let row: RowRecord = self.words.get(cursor.clip.first_row + cursor.record(self.words).row);
        self.words.slice(row.first_part, row.part_count)
    }

    /// A slot's colour and its dark colour.
    pub fn colors(&self, slot: u32) -> [Vec4; 2] {
        self.shares().fold([Vec4::ZERO; 2], |sums, (cursor, share)| {
            let colors = cursor.colors(self.words, slot);
            [0, 1].map(|index| sums[index] + colors[index] * share)
        })
    }

    /// Morphs with weights. A morph may come several times, and its weights then add up.
    pub fn morphs(&self) -> impl Iterator<Item = (u32, f32)> {
        let of_clips = self.shares().flat_map(move |(cursor, share)| {
            let sample = cursor.record(self.words);
            let spans = self.words.slice::<MorphSpan>(sample.first_span, sample.span_count).iter();
            spans.map(move |span| (span.morph, (span.start + (span.end - span.start) * cursor.t) * share))
        });
        let overridden =
            |record: &OverrideRecord| Some((record.target().checked_sub(abi::FIRST_MORPH)?, record.rotation));
        of_clips
            .filter(|&(morph, _)| self.override_of(abi::FIRST_MORPH + morph).is_none())
            .chain(self.overrides.iter().filter_map(overridden))
    }

    /// Fills `targets` with an attachment's weighted targets: the index of each one's first offset, and its weight.
    pub fn targets(&self, attachment: &AttachmentRecord, targets: &mut Vec<(u32, f32)>) {
        targets.clear();
        if attachment.morph_count > 0 {
            let starts = self.words.slice::<u32>(attachment.targets, attachment.morph_count);
            let start_of = |morph: u32| starts.get(morph.wrapping_sub(attachment.first_morph) as usize).copied();
            targets.extend(self.morphs().filter_map(|(morph, weight)| Some((start_of(morph)?, weight))));
            targets.retain(|&(start, _)| start != 0);
        }
    }

    /// Morphs and skins the vertex of an attachment whose first weight has this index.
    #[inline]
    pub fn skin(&self, attachment: &AttachmentRecord, first: u32, targets: &[(u32, f32)], bones: &[Affine2]) -> Vec2 {
        let mut sum = Vec2::ZERO;
        for index in first.. {
            let WeightRecord { position, weight, bone } = self.words.get(index);
            let offset =
                |&(start, share): &(u32, f32)| self.words.get::<Vec2>(start + index - attachment.first_weight) * share;
            let position = Vec2::from(position) + targets.iter().map(offset).sum::<Vec2>();
            sum += bones[(bone & !abi::WEIGHT_LAST) as usize].transform_point2(position) * weight;
            if bone & abi::WEIGHT_LAST != 0 {
                break;
            }
        }
        sum
    }
}
