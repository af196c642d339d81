//! What a program can change of a figure: its clip, its skin and its overrides.

use super::check::{check_index, check_numbers};
use super::posing::FigureState;
use super::{BoneOverride, ClipId, SkeletonId, Skeletons, SkinId};
use crate::Result;
use crate::abi::{self, FadeRecord, OverrideList, OverrideRecord, PlayRecord, Timing};
use crate::scene::motion::time;
use crate::scene::{BatchMut, Play, SpriteMut};

impl Skeletons {
    /// The record that plays a clip of this skeleton from the tick `now`.
    fn start(&self, skeleton: SkeletonId, play: Play<ClipId>, now: u64) -> Result<PlayRecord> {
        let clip = play.clip().index_in(skeleton)?;
        let timing = play.timing(self.entry(skeleton)?.clips[clip as usize].length, now)?;
        Ok(PlayRecord { timing, clip, generation: skeleton.0 })
    }

    /// The farthest that a vertex gets from a figure in this state, with these overrides.
    fn reach(&mut self, skeleton: SkeletonId, state: &FigureState, overrides: OverrideList) -> f32 {
        let FigureState { play, fade, .. } = state;
        let clips = [play.clip, fade.from.clip, fade.earlier.clip].map(|clip| clip as usize);
        let clips = if fade.timing.period == 0 { &clips[..1] } else { &clips };
        let overrides = self.words.slice(overrides.first, overrides.count);
        self.entries.get(&skeleton.0).map_or(0.0, |entry| entry.reach(clips, overrides, &mut self.radii))
    }
}

impl FigureState {
    /// A fade that starts from what this state shows at the tick `now`. Of three clips it keeps the two that have the
    /// greatest shares.
    fn fade_out(&self, timing: Timing, now: u64) -> FadeRecord {
        let faded = self.faded_share(now);
        let earlier = faded * self.fade.earlier_share;
        let mut clips = [(self.play, 1.0 - faded), (self.fade.from, faded - earlier), (self.fade.earlier, earlier)];
        clips.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let [(from, greatest), (second, share), _] = clips;
        let earlier = if share > 0.0 { second } else { from };
        FadeRecord { timing, from, earlier, earlier_share: share / (greatest + share), reach: 0.0 }
    }
}

impl SpriteMut<'_> {
    /// The figure's skeleton, and its state in that.
    fn figure_state(&self) -> Result<(SkeletonId, FigureState)> {
        let skeleton = self.skeletons.worn(self.meshes, self.columns.mesh(self.slot))?.skeleton;
        Ok((skeleton, self.columns.figure_state(self.slot).of_skeleton(skeleton.0)))
    }

    /// Stores the figure's state, with the reach that its overrides have in it.
    fn set_figure_state(&mut self, skeleton: SkeletonId, mut state: FigureState) -> &mut Self {
        if state.overrides.count > 0 {
            let reach = self.skeletons.reach(skeleton, &state, state.overrides);
            state.overrides = OverrideList { skeleton: skeleton.0, reach, ..state.overrides };
        }
        self.columns.set_figure_state(self.slot, state);
        self
    }

    /// Has a [figure](crate::Sprite::figure) play a clip of its skeleton at once, in place of what it played.
    pub fn play_clip(&mut self, play: impl Into<Play<ClipId>>) -> Result<&mut Self> {
        self.cross_fade(play, 0.0)
    }

    /// Has a figure start a clip, and fade into it from what it shows now over this many seconds. The old clip plays on
    /// meanwhile. Bones, colours and morphs are mixed, and attachments and the draw order change half way.
    ///
    /// A fade may interrupt another without a jump. If that one had itself interrupted a fade, the clip with the least
    /// share is dropped.
    pub fn cross_fade(&mut self, play: impl Into<Play<ClipId>>, seconds: f32) -> Result<&mut Self> {
        let (skeleton, old) = self.figure_state()?;
        let now = time::ticks(self.clock);
        let play = self.skeletons.start(skeleton, play.into(), now)?;
        let mut state = FigureState { play, fade: FadeRecord::default(), ..old };
        if seconds != 0.0 {
            let timing = Timing { start: time::words(now), period: time::period("a cross-fade", seconds)?, legs: 1 };
            state.fade = old.fade_out(timing, now);
            state.fade.reach = self.skeletons.reach(skeleton, &state, OverrideList::default());
        }
        Ok(self.set_figure_state(skeleton, state))
    }

    /// Puts the sprite at rest, if it is a figure.
    pub(in crate::scene) fn stop_clip(&mut self) {
        if let Ok((skeleton, FigureState { overrides, .. })) = self.figure_state() {
            self.set_figure_state(skeleton, FigureState { overrides, ..FigureState::default() });
        }
    }

    /// Makes the sprite a figure in this skin. In another skin of the same skeleton, a figure plays on and keeps its
    /// overrides. In a skin of another skeleton it is at rest.
    pub fn skin(&mut self, skin: SkinId) -> Result<&mut Self> {
        self.skeletons.entry(skin.skeleton)?;
        let plays_on = self.figure_state().is_ok_and(|(skeleton, _)| skeleton == skin.skeleton);
        self.image(skin.image)?.mesh(skin.mesh)?;
        if !plays_on {
            self.clear_overrides().stop_clip();
        }
        Ok(self)
    }

    /// Overrides one bone of a figure, after its clips have been mixed, until `None` is given for that bone. The bone's
    /// children follow.
    pub fn override_bone(&mut self, bone: usize, with: impl Into<Option<BoneOverride>>) -> Result<&mut Self> {
        let (skeleton, _) = self.figure_state()?;
        check_index("bone", bone, self.skeletons.entry(skeleton)?.parents.len())?;
        self.set_override(bone as u32, with.into().map(BoneOverride::record).transpose()?)
    }

    /// Gives one morph of a figure this weight, whatever the figure plays, until `None` is given for that morph.
    pub fn override_morph(&mut self, morph: usize, weight: impl Into<Option<f32>>) -> Result<&mut Self> {
        let (skeleton, _) = self.figure_state()?;
        check_index("morph", morph, self.skeletons.entry(skeleton)?.targets.len())?;
        let weight = weight.into();
        check_numbers("a morph's weight", [weight.unwrap_or(0.0)])?;
        let record = weight.map(|weight| OverrideRecord { rotation: weight, ..OverrideRecord::default() });
        self.set_override(abi::FIRST_MORPH + morph as u32, record)
    }

    fn set_override(&mut self, target: u32, record: Option<OverrideRecord>) -> Result<&mut Self> {
        let (skeleton, state) = self.figure_state()?;
        let overrides = self.skeletons.set_override(state.overrides, target, record)?;
        Ok(self.set_figure_state(skeleton, FigureState { overrides, ..state }))
    }

    /// Removes all overrides of a figure's bones and morphs.
    pub fn clear_overrides(&mut self) -> &mut Self {
        let state = self.columns.figure_state(self.slot);
        self.skeletons.release_overrides(state.overrides);
        self.columns.set_figure_state(self.slot, FigureState { overrides: OverrideList::default(), ..state });
        self
    }
}

impl BatchMut<'_> {
    /// Applies [`SpriteMut::play_clip`] to the whole batch, whose figures then play in step.
    pub fn play_clip(&mut self, play: impl Into<Play<ClipId>>) -> Result<&mut Self> {
        self.cross_fade(play, 0.0)
    }

    /// Applies [`SpriteMut::cross_fade`] to the whole batch.
    pub fn cross_fade(&mut self, play: impl Into<Play<ClipId>>, seconds: f32) -> Result<&mut Self> {
        let play = play.into();
        self.try_each(|sprite| sprite.cross_fade(play, seconds).map(drop))
    }

    /// Applies [`SpriteMut::skin`] to the whole batch.
    pub fn skin(&mut self, skin: SkinId) -> Result<&mut Self> {
        self.try_each(|sprite| sprite.skin(skin).map(drop))
    }
}
