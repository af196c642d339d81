//! Makes programs while frames go on.
//!
//! Each gets a thread of its own. In rayon's pool, a compile would hold up the frame's parallel work behind it.

use super::recipe::Recipe;
use crate::gpu::{Pipeline, PipelineLayout};
use crate::{Error, Result};
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// Compilers recurse, so their threads get as much stack as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

struct Job {
    /// `None` once the program is no longer wanted. A compile cannot be interrupted.
    recipe: Option<Recipe>,
    thread: JoinHandle<Result<Pipeline>>,
}

/// The programs that are on their way. Dropping it waits for those that have started.
#[derive(Default)]
pub struct Background {
    queued: VecDeque<Recipe>,
    running: Vec<Job>,
}

impl Background {
    /// Queues a program, unless it is on its way already.
    pub fn request(&mut self, recipe: Recipe) {
        if !self.queued.contains(&recipe) && self.running.iter().all(|job| job.recipe.as_ref() != Some(&recipe)) {
            self.queued.push_back(recipe);
        }
    }

    /// Gives up on the programs that `is_unwanted` picks.
    pub fn cancel(&mut self, is_unwanted: impl Fn(&Recipe) -> bool) {
        self.queued.retain(|recipe| !is_unwanted(recipe));
        self.running.iter_mut().for_each(|job| _ = job.recipe.take_if(|recipe| is_unwanted(recipe)));
    }

    /// Starts queued programs on all cores but one, which is left for the frames.
    pub fn start(&mut self, layout: &Arc<PipelineLayout>) -> Result<()> {
        let has_room = |running: usize| running == 0 || running + 1 < rayon::current_num_threads();
        while let Some(recipe) = self.queued.pop_front_if(|_| has_room(self.running.len())) {
            let (layout, copy) = (layout.clone(), recipe.clone());
            let builder = thread::Builder::new().name("throng compiler".into()).stack_size(STACK_BYTES);
            let thread = (builder.spawn(move || copy.make(&layout)))
                .map_err(|error| Error::Unsupported(format!("could not start a thread to compile on: {error}")))?;
            self.running.push(Job { recipe: Some(recipe), thread });
        }
        Ok(())
    }

    /// Hands over the programs that are finished. A failure cancels all others, so that one cause gives one error.
    pub fn collect(&mut self, mut take: impl FnMut(Recipe, Pipeline)) -> Result<()> {
        while let Some(index) = self.running.iter().position(|job| job.thread.is_finished()) {
            let Job { recipe, thread } = self.running.swap_remove(index);
            let made = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if let Some(recipe) = recipe {
                take(recipe, made.inspect_err(|_| self.cancel(|_| true))?);
            }
        }
        Ok(())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // A thread that is still inside the driver when the process exits can crash it.
        self.running.drain(..).for_each(|job| _ = job.thread.join());
    }
}
