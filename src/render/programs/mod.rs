//! The pipelines that shade. Each is made for a mix of features: ahead of time, in the background while another stands
//! in for it, or else by the frame that first needs it.

mod background;
mod recipe;
mod variant;

#[cfg(test)]
pub use recipe::SHADERS;
pub use variant::{EffectShader, ProgramKind, Variant};

use super::context::FrameContext;
use crate::gpu::{Pipeline, PipelineLayout};
use crate::{Result, Shader};
use background::Background;
use rayon::prelude::*;
use recipe::{MaterialCode, Recipe};
use std::sync::Arc;

/// When the materials change, a window first makes again the programs that it has used within this many frames.
const RECENT_FRAMES: u64 = 128;

/// What a frame does when it lacks a program.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum WhenMissing {
    /// It makes the program, and so its bytes follow from the scene's state alone.
    #[default]
    Wait,
    /// It draws with a stand-in if there is one, while the program compiles in the background.
    #[cfg_attr(not(feature = "surface"), allow(dead_code))]
    StandIn,
}

struct Program {
    recipe: Recipe,
    pipeline: Pipeline,
    /// The number of the last frame that used it.
    last_use: Option<u64>,
}

#[derive(Default)]
pub struct Programs {
    background: Background,
    made: Vec<Program>,
    /// The variants that the last [`Self::make_ahead`] was given.
    foreseen: Vec<Variant>,
    /// The materials that the scene has.
    latest: MaterialCode,
    /// The materials that frames draw with. They trail `latest` while its programs compile in the background.
    in_use: MaterialCode,
    when_missing: WhenMissing,
    /// The number of the last frame that used any program.
    last_frame: u64,
}

impl Programs {
    /// Runs before a frame is recorded. It takes in what the background has finished, and decides whether the frame
    /// draws with the scene's material shaders, or still with the [old ones](Self::old_materials).
    pub fn follow(
        &mut self,
        layout: &Arc<PipelineLayout>,
        shaders: &[Shader],
        when_missing: WhenMissing,
    ) -> Result<()> {
        self.when_missing = when_missing;
        self.note_materials(shaders);
        self.background.collect(|recipe, pipeline| self.made.push(Program { recipe, pipeline, last_use: None }))?;
        if self.in_use != self.latest {
            let is_recent =
                |made: &&Program| made.last_use.is_some_and(|frame| frame + RECENT_FRAMES > self.last_frame);
            let recent = self.made.iter().filter(is_recent).map(|made| made.recipe.variant);
            let missing = self.missing(recent.chain(self.foreseen.iter().copied()).filter(|it| it.has_materials()));
            if missing.is_empty() || when_missing == WhenMissing::Wait {
                self.in_use = self.latest.clone();
            }
            missing.into_iter().for_each(|recipe| self.background.request(recipe));
        }
        // A renderer that always waits starts no threads: its frames make only what they turn out to need.
        if when_missing == WhenMissing::StandIn { self.background.start(layout) } else { Ok(()) }
    }

    fn note_materials(&mut self, shaders: &[Shader]) {
        if *self.latest.shaders != *shaders {
            self.latest = self.latest.changed_to(shaders);
            self.background.cancel(|recipe| recipe.materials.is_some());
        }
    }

    /// The shaders that frames draw with, if those of the scene are still compiling.
    pub fn old_materials(&self) -> Option<&[Shader]> {
        (self.in_use != self.latest).then_some(&self.in_use.shaders)
    }

    /// Retires the programs that hold users' code which the scene no longer has. Those that differ only in built-in
    /// materials stay, since there are few such sets, and a scene may come back to one.
    pub fn retire_outdated(&mut self, frame: &mut FrameContext<'_>) {
        let is_outdated = |code: &MaterialCode| ![self.latest.users(), self.in_use.users()].contains(&code.users());
        let outdated = self.made.extract_if(.., |made| made.recipe.materials.as_ref().is_some_and(is_outdated));
        outdated.for_each(|made| frame.retire(made.pipeline));
    }

    /// Makes these variants for these material shaders, on all cores, unless they have been made.
    pub fn make_ahead(&mut self, layout: &PipelineLayout, shaders: &[Shader], variants: &[Variant]) -> Result<()> {
        self.note_materials(shaders);
        self.background.cancel(|_| true);
        let missing = self.missing(variants.iter().map(|variant| variant.merged()));
        let make = |recipe: Recipe| Ok(Program { pipeline: recipe.make(layout)?, recipe, last_use: None });
        self.made.extend(missing.into_par_iter().with_max_len(1).map(make).collect::<Result<Vec<_>>>()?);
        self.foreseen = variants.iter().map(|variant| variant.merged()).collect();
        self.in_use = self.latest.clone();
        Ok(())
    }

    /// The recipes, each once, of those variants that have not been made with the scene's materials.
    fn missing(&self, variants: impl Iterator<Item = Variant>) -> Vec<Recipe> {
        let mut missing = Vec::new();
        for recipe in variants.map(|variant| Recipe::new(variant, &self.latest)) {
            if !missing.contains(&recipe) && self.made.iter().all(|made| made.recipe != recipe) {
                missing.push(recipe);
            }
        }
        missing
    }

    /// Finds or makes a program for this frame, and returns its index, which holds until the frame is recorded. It may
    /// have [more features](Self::features) than were asked for.
    pub fn prepare(&mut self, frame: &FrameContext<'_>, variant: Variant) -> Result<usize> {
        let variant = variant.merged();
        let index = match self.leanest(variant, Variant::replaces).or_else(|| self.stand_in(variant)) {
            Some(index) => index,
            None => {
                let recipe = Recipe::new(variant, &self.in_use);
                self.background.cancel(|other| *other == recipe);
                self.made.push(Program { pipeline: recipe.make(&frame.kernels.layout)?, recipe, last_use: None });
                frame.kernels.count_made(1);
                self.made.len() - 1
            }
        };
        self.last_frame = frame.number;
        self.made[index].last_use = Some(frame.number);
        Ok(index)
    }

    /// Whether the program at this index only stands in for a variant, and so may be much slower.
    pub fn is_stand_in(&self, index: usize, variant: Variant) -> bool {
        !self.made[index].recipe.variant.replaces(variant.merged())
    }

    /// The index of a program that may stand in for a variant, which is then compiled in the background.
    fn stand_in(&mut self, variant: Variant) -> Option<usize> {
        let index =
            self.leanest(variant, Variant::stands_in_for).filter(|_| self.when_missing == WhenMissing::StandIn)?;
        self.missing([variant].into_iter()).into_iter().for_each(|recipe| self.background.request(recipe));
        Some(index)
    }

    /// The index of the program with the fewest features, among those that can `serve` for a variant.
    fn leanest(&self, wanted: Variant, serve: fn(Variant, Variant) -> bool) -> Option<usize> {
        let fits = |Recipe { variant, materials }: &Recipe| {
            serve(*variant, wanted) && (!wanted.has_materials() || materials.as_ref() == Some(&self.in_use))
        };
        let fitting = (0..self.made.len()).filter(|&index| fits(&self.made[index].recipe));
        fitting.min_by_key(|&index| self.features(index).count_ones())
    }

    /// A pipeline that has been prepared.
    pub fn find(&self, variant: Variant) -> Option<&Pipeline> {
        self.leanest(variant.merged(), Variant::replaces).map(|index| self.get(index))
    }

    pub fn get(&self, index: usize) -> &Pipeline {
        &self.made[index].pipeline
    }

    /// The `FEATURE_` bits that a program is specialised to.
    pub fn features(&self, index: usize) -> u32 {
        self.made[index].recipe.variant.features
    }

    /// The programs that are for the materials in use or for none, each with its purpose.
    pub fn current(&self) -> impl Iterator<Item = (ProgramKind, &Pipeline)> {
        let is_current = |made: &&Program| made.recipe.materials.as_ref().is_none_or(|code| *code == self.in_use);
        self.made.iter().filter(is_current).map(|made| (made.recipe.variant.purpose, &made.pipeline))
    }
}
