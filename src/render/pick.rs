//! Answers picks from the passes' visible lists.

use super::Frame;
use super::kernels::Size;
use super::plan::Plan;
use super::programs::{Programs, Purpose, Variant};
use super::scratch::{List, Pass, Work};
use crate::gpu::{Access, Buffer, Gpu, Location};
use crate::scene::pick::Slots;
use crate::{Pick, Projection, Result, Scene, abi};
use ash::vk;
use glam::{Affine2, Vec2};

/// One pass's part in a pick.
struct Search {
    pass: usize,
    program: usize,
    /// In the pixels that the pass draws.
    rect: [f32; 4],
    /// `PICK_` flags.
    flags: u32,
    /// The indices of the groups that the pass draws behind a screen target, whose own sprites therefore come first.
    behind_target: Vec<u32>,
    results: Buffer,
}

struct Job {
    frame: u64,
    pick: Pick,
    /// Front to back.
    searches: Vec<Search>,
    answer: Slots,
}

pub struct Picks {
    jobs: Vec<Job>,
    counter: Buffer,
}

/// A pick's pixel or rectangle, in the pixels of one image.
#[derive(Clone, Copy)]
struct Place {
    corner: Vec2,
    opposite: Option<Vec2>,
}

impl Place {
    /// The corners of its part in a pass's area. They cross if it has none there.
    fn within(self, plan: &Plan) -> [Vec2; 2] {
        let first = if self.opposite.is_some() { self.corner } else { self.corner.floor() };
        let [left, top, width, height] = plan.area.map(|value| value as f32);
        let last = self.opposite.unwrap_or(first + 1.0);
        [first.max(Vec2::new(left, top)), last.min(Vec2::new(left + width, top + height))]
    }

    /// That part in the pixels that the pass draws, which a resolution makes fewer.
    fn rect_in(self, plan: &Plan) -> Option<[f32; 4]> {
        let size = Vec2::from(plan.lens.canvas.size.map(|side| side as f32));
        let to_canvas = |pixel| plan.lens.to_canvas(pixel - viewport_corner(plan)).as_vec2().clamp(Vec2::ZERO, size);
        let [from, to] = self.within(plan).map(to_canvas);
        let corner = if self.opposite.is_some() { from } else { from.floor() };
        from.cmplt(to).all().then_some([corner.x, corner.y, to.x, to.y])
    }

    /// Where that part lies in a target that the pass shows.
    fn through(self, plan: &Plan, texels_from_pixels: Affine2) -> Self {
        let [low, high] = self.within(plan);
        // Rounding to the rasteriser's grid keeps a rectangle that ends on a texel's edge from reaching over it.
        let texel =
            |pixel: Vec2| (texels_from_pixels.transform_point2(pixel - viewport_corner(plan)) * 256.0).round() / 256.0;
        if self.opposite.is_none() {
            return Self { corner: texel(low + 0.5), opposite: None };
        }
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(texel);
        Self { corner: corners.into_iter().fold(Vec2::MAX, Vec2::min), opposite: corners.into_iter().reduce(Vec2::max) }
    }
}

fn viewport_corner(plan: &Plan) -> Vec2 {
    Vec2::new(plan.viewport[0] as f32, plan.viewport[1] as f32)
}

/// The searches that answer a pick, front to back. It follows the pick from the screen into each screen target that a
/// pass shows there, and so to the passes that drew that target.
fn searches(
    frame: &Frame<'_>,
    pick: Pick,
    scene: &mut Scene,
    programs: &mut Programs,
    (plans, work): (&[Plan], &[Work]),
) -> Result<Vec<Search>> {
    // Where the pick lies in each image that it reaches. The screen's texture is `None`.
    let mut places = vec![(None, Place { corner: pick.corner, opposite: pick.opposite })];
    if let Some(plan) = pick.pass.and_then(|index| plans.get(index)) {
        let origin = Vec2::from(plan.corner.map(|at| at as f32));
        places[0] =
            (plan.texture, Place { corner: origin + pick.corner, opposite: pick.opposite.map(|at| origin + at) });
    }
    let mut searches = Vec::new();
    for (plan, work) in plans.iter().zip(work).rev().filter(|(plan, _)| pick.pass.is_none_or(|only| only == plan.pass))
    {
        let Some(found) = places.iter().position(|(texture, _)| *texture == plan.texture) else { continue };
        let place = places[found].1;
        let [low, high] = place.within(plan);
        // A pass that clears the pixel covers whatever the earlier ones drew there.
        if low.cmplt(high).all() && plan.clear.is_some() && pick.opposite.is_none() {
            places.remove(found);
        }
        let Some(rect) = place.rect_in(plan) else { continue };

        let shown = if pick.pass.is_none() { scene.shown_targets(plan.pass, &plan.camera) } else { Vec::new() };
        for target in &shown {
            // Of several sprites that show one target, the front one counts.
            if places.iter().all(|(texture, _)| *texture != Some(target.texture)) {
                places.push((Some(target.texture), place.through(plan, target.texels_from_pixels)));
            }
        }
        let behind_target = shown.first().map_or_else(Vec::new, |front| {
            scene.groups().into_iter().take_while(|&group| group != front.group).map(|group| group.0.index).collect()
        });
        let is_flat = plan.camera.projection == Projection::Flat;
        let through = abi::PICK_THROUGH_HUD | abi::when(is_flat, abi::PICK_THROUGH_WORLD);
        let unseen = abi::FEATURE_LINEAR_TARGET | abi::FEATURE_ADDS_LIGHT | plan.features;
        let features = (work.features | abi::FEATURE_TRIMMABLE) & !unseen;
        let room = 1 + pick.opposite.map_or(1, |_| u64::from(work.most));
        searches.push(Search {
            pass: work.index,
            program: programs.prepare(frame, Variant { purpose: Purpose::Pick, features })?,
            rect,
            flags: abi::when(pick.opposite.is_some(), abi::PICK_ALL) | abi::when(pick.pass.is_none(), through),
            behind_target,
            results: Buffer::new(frame.commands.gpu(), "a pick's results", room * 8, Location::GpuToCpu)?,
        });
    }
    Ok(searches)
}

impl Search {
    /// The groups and slots that it found, once its frame has finished.
    fn hits(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut pairs =
            self.results.mapped().as_chunks::<8>().0.iter().map(|&pair| bytemuck::cast::<_, [u32; 2]>(pair));
        let count = pairs.next().map_or(0, |[count, _]| count as usize);
        pairs.take(count)
    }
}

impl Picks {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { jobs: Vec::new(), counter: Buffer::new(gpu, "a pick's counter", 4, Location::GpuOnly)? })
    }

    /// Drops what a failed attempt at this frame took on.
    pub fn forget(&mut self, number: u64) {
        self.jobs.retain(|job| job.frame < number);
    }

    /// Takes the scene's new picks on for this frame.
    pub fn prepare(
        &mut self,
        frame: &Frame<'_>,
        scene: &mut Scene,
        programs: &mut Programs,
        passes: (&[Plan], &[Work]),
    ) -> Result<()> {
        for index in 0..scene.picks.len() {
            if scene.picks[index].sent.is_some() {
                continue;
            }
            let pick = scene.picks[index].pick;
            let searches = searches(frame, pick, scene, programs, passes)?;
            let asked = &mut scene.picks[index];
            let answer = Slots::default();
            (asked.sent, asked.shifts) = (Some((answer.clone(), scene.groups.added)), Vec::new());
            self.jobs.push(Job { frame: frame.number, pick, searches, answer });
        }
        Ok(())
    }

    fn searches(&self, frame: u64, pass: usize) -> impl Iterator<Item = (&Pick, &Search)> {
        let jobs = self.jobs.iter().filter(move |job| job.frame == frame);
        jobs.flat_map(move |job| {
            job.searches.iter().filter(move |search| search.pass == pass).map(|search| (&job.pick, search))
        })
    }

    pub fn asks(&self, frame: u64, pass: usize) -> bool {
        self.searches(frame, pass).next().is_some()
    }

    /// Runs after the sort, while the list holds the visible places.
    pub fn record(&self, frame: &Frame<'_>, pass: &Pass<'_>, programs: &Programs, textures: vk::DescriptorSet) {
        let commands = frame.commands;
        commands.bind_textures(vk::PipelineBindPoint::COMPUTE, &frame.kernels.layout, textures);
        for (pick, search) in self.searches(frame.number, pass.index) {
            let args = abi::PickArgs {
                rect: search.rect,
                pass: pass.address(),
                places: pass.list.at(0),
                visible: pass.length(List::Visible),
                counter: self.counter.at(0),
                results: search.results.at(0),
                alpha: pick.alpha,
                flags: search.flags,
            };
            commands.zero(&self.counter, 0, 4);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
            frame.run(programs.get(search.program), &args, pass.each(List::Visible));
            commands.barrier(Access::COMPUTE, Access::COMPUTE);
            frame.run(
                programs.get(search.program),
                &abi::PickArgs { flags: args.flags | abi::PICK_LAST, ..args },
                Size::Threads(1),
            );
            commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::TRANSFER | Access::HOST);
        }
    }

    /// Answers the picks of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for job in self.jobs.extract_if(.., |job| job.frame <= number) {
            let hits = job.searches.iter().flat_map(|search| search.hits().map(move |hit| (search, hit)));
            let mut slots: Vec<_> = if job.pick.opposite.is_some() {
                hits.map(|(_, hit)| hit).collect()
            } else {
                let front = hits.min_by_key(|(search, [group, _])| search.behind_target.contains(group));
                front.map(|(_, hit)| hit).into_iter().collect()
            };
            slots.sort_unstable();
            slots.dedup();
            _ = job.answer.set(slots);
        }
    }
}
