//! What the standard scenes do each frame.

use super::crowd::Crowd;
use super::view_size;
use crate::bench::{STEPS_PER_SECOND, Workload};
use crate::{Camera, DVec2, GroupId, Result, Vec2};
use rayon::prelude::*;

/// How a standard scene changes from frame to frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Behavior {
    /// Nothing changes.
    Still,
    /// Every sprite flies, and turns back at the edges.
    Bounce,
    /// The camera crosses a large world.
    Pan,
    /// One sprite in 50 is removed, and as many are added.
    Churn,
    /// One sprite in 100 jumps to a new place.
    Sparse,
}

/// Sprites that one thread moves at a time: enough to repay handing them over.
const CHUNK: usize = 32_768;

impl Behavior {
    /// The width and height that the sprites spread over.
    pub fn extent(self, camera: &Camera, count: usize) -> Vec2 {
        // Past 500k sprites the world grows, so that as many stay in view.
        let screens = if self == Self::Pan { 8.0 * (count as f32 / 500_000.0).max(1.0).sqrt() } else { 1.0 };
        view_size(camera) * screens
    }

    /// Adds `count` sprites to the group, and gives the workload its update.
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
                    ((crowd.random.bits(next, 7) % count) as usize, next)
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
                let mut velocities: Vec<_> = (0..count).map(|i| crowd.velocity(i) / STEPS_PER_SECOND).collect();
                workload.with_step(move |scene, _| {
                    let mut batch = scene.edit_batch(batch)?;
                    let chunks = batch.positions().par_chunks_mut(CHUNK).zip(velocities.par_chunks_mut(CHUNK));
                    chunks.for_each(|(positions, velocities)| bounce(positions, velocities, crowd.extent));
                    Ok(())
                })
            }
            Self::Pan => {
                let mut travelled = DVec2::ZERO;
                let mut velocity = DVec2::new(4.0, 2.0);
                let room = crowd.extent.as_dvec2() - DVec2::from(workload.camera.size.map(f64::from));
                workload.with_step(move |_, camera| {
                    // The camera turns back at the world's edge, so that a long run does not end up drawing nothing.
                    let next = travelled + velocity;
                    velocity = DVec2::select(next.cmplt(DVec2::ZERO) | next.cmpgt(room), -velocity, velocity);
                    travelled += velocity;
                    camera.center += velocity;
                    Ok(())
                })
            }
            _ => workload,
        })
    }
}

/// Moves each position by its velocity, which is in pixels an update, and turns that back outside `extent`.
fn bounce(positions: &mut [Vec2], velocities: &mut [Vec2], extent: Vec2) {
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        *position += *velocity;
        *velocity = Vec2::select(position.cmplt(Vec2::ZERO) | position.cmpgt(extent), -*velocity, *velocity);
    }
}
