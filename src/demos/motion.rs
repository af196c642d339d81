//! What the standard scenes do each frame.

use super::crowd::Crowd;
use crate::bench::{STEPS_PER_SECOND, Workload};
use crate::{Camera, DVec2, GroupId, Result, Vec2};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Still,
    /// Every sprite flies, and turns back at the edges.
    Bounce,
    /// The camera crosses a large world.
    Pan,
    /// Some sprites die, and as many are born.
    Churn,
    /// A few sprites jump.
    Sparse,
}

/// Sprites that one thread moves at a time: enough to repay handing them over.
const CHUNK: usize = 32_768;

impl Motion {
    /// The width and height that the sprites spread over.
    pub fn extent(self, camera: &Camera, count: usize) -> Vec2 {
        // Past 500k sprites the world grows, so that as many stay in view.
        let screens = if self == Self::Pan { 8.0 * (count as f32 / 500_000.0).max(1.0).sqrt() } else { 1.0 };
        Vec2::from(camera.size.map(|side| side as f32)) * screens
    }

    /// Adds `count` sprites to the group, and gives the workload its step.
    pub fn start(self, mut workload: Workload, group: GroupId, crowd: Crowd, count: u32) -> Result<Workload> {
        let sprites = (0..count).map(|i| crowd.sprite(i));
        if matches!(self, Self::Churn | Self::Sparse) {
            workload.scene.reserve(group, count as usize)?;
            let mut ids = sprites.map(|sprite| workload.scene.add(group, sprite)).collect::<Result<Vec<_>>>()?;
            let mut next = count;
            return Ok(workload.with_step(move |scene, _| {
                let edits = count.div_ceil(if self == Self::Churn { 50 } else { 100 });
                let mut picks = (0..edits).map(|_| {
                    next = next.wrapping_add(1);
                    ((crowd.dice.bits(next, 7) % count) as usize, next)
                });
                if self == Self::Sparse {
                    return scene.move_many(picks.map(|(index, i)| (ids[index], crowd.position(i))));
                }
                picks.try_for_each(|(index, i)| {
                    scene.remove(ids[index])?;
                    scene.add(group, crowd.sprite(i)).map(|id| ids[index] = id)
                })
            }));
        }

        let batch = workload.scene.add_batch(group, sprites)?;
        Ok(match self {
            Self::Bounce => {
                let mut steps: Vec<_> = (0..count).map(|i| crowd.velocity(i) / STEPS_PER_SECOND).collect();
                workload.with_step(move |scene, _| {
                    let mut batch = scene.edit_batch(batch)?;
                    let chunks = batch.positions().par_chunks_mut(CHUNK).zip(steps.par_chunks_mut(CHUNK));
                    chunks.for_each(|(positions, steps)| bounce(positions, steps, crowd.extent));
                    Ok(())
                })
            }
            Self::Pan => {
                let (mut travelled, mut step) = (DVec2::ZERO, DVec2::new(4.0, 2.0));
                let room = crowd.extent.as_dvec2() - DVec2::from(workload.camera.size.map(f64::from));
                workload.with_step(move |_, camera| {
                    // It turns back at the world's edge, so that a long run does not end up drawing nothing.
                    let next = travelled + step;
                    step = DVec2::select(next.cmplt(DVec2::ZERO) | next.cmpgt(room), -step, step);
                    travelled += step;
                    camera.center += step;
                    Ok(())
                })
            }
            _ => workload,
        })
    }
}

fn bounce(positions: &mut [Vec2], steps: &mut [Vec2], extent: Vec2) {
    for (position, step) in positions.iter_mut().zip(steps) {
        *position += *step;
        *step = Vec2::select(position.cmplt(Vec2::ZERO) | position.cmpgt(extent), -*step, *step);
    }
}
