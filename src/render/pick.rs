//! Answers picks from the passes' visible lists.

use super::Frame;
use super::kernels::Size;
use super::plan::Plan;
use super::programs::{Programs, Purpose, Variant};
use super::scratch::{List, Pass, Work};
use crate::gpu::{Access, Buffer, Gpu, Location};
use crate::scene::pick::Slots;
use crate::{Pick, Result, Scene, abi};
use ash::vk;
use glam::Vec2;

/// One pass's part in a pick.
struct Search {
    pass: usize,
    program: usize,
    /// In the pixels that the pass draws.
    rect: [f32; 4],
    results: Buffer,
}

struct Job {
    frame: u64,
    pick: Pick,
    /// Back to front.
    searches: Vec<Search>,
    answer: Slots,
}

pub struct Picks {
    jobs: Vec<Job>,
    counter: Buffer,
}

/// The part of a pick that lies in a pass's area, in the pixels that the pass draws; and whether it lies in the area.
fn place(pick: &Pick, plan: &Plan) -> (Option<[f32; 4]>, bool) {
    let origin = if pick.pass.is_some() { Vec2::from(plan.corner.map(|at| at as f32)) } else { Vec2::ZERO };
    let first = origin + if pick.opposite.is_some() { pick.corner } else { pick.corner.floor() };
    let [left, top, width, height] = plan.area.map(|value| value as f32);
    let low = first.max(Vec2::new(left, top));
    let high =
        pick.opposite.map_or(first + 1.0, |opposite| origin + opposite).min(Vec2::new(left + width, top + height));
    let viewport = Vec2::new(plan.viewport[0] as f32, plan.viewport[1] as f32);
    let size = Vec2::from(plan.lens.canvas.size.map(|side| side as f32));
    let [from, to] = [low, high].map(|pixel| plan.lens.to_canvas(pixel - viewport).as_vec2().clamp(Vec2::ZERO, size));
    let corner = if pick.opposite.is_some() { from } else { from.floor() };
    (from.cmplt(to).all().then_some([corner.x, corner.y, to.x, to.y]), low.cmplt(high).all())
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
        (plans, work): (&[Plan], &[Work]),
    ) -> Result<()> {
        for asked in scene.picks.iter_mut().filter(|asked| asked.sent.is_none()) {
            let (pick, mut searches) = (asked.pick, Vec::new());
            let asks =
                |(plan, work): &(&Plan, &Work)| pick.pass.map_or(plan.texture.is_none(), |index| index == work.index);
            for (plan, work) in plans.iter().zip(work).filter(asks) {
                let (rect, inside) = place(&pick, plan);
                // A pass that clears the pixel covers whatever the earlier ones drew there.
                if inside && plan.clear.is_some() && pick.opposite.is_none() {
                    searches.clear();
                }
                let Some(rect) = rect else { continue };
                let unseen = abi::FEATURE_LINEAR_TARGET | abi::FEATURE_ADDS_LIGHT | plan.features;
                let features = (work.features | abi::FEATURE_TRIMMABLE) & !unseen;
                let room = 1 + pick.opposite.map_or(1, |_| u64::from(work.most));
                let results = Buffer::new(frame.commands.gpu(), "a pick's results", room * 8, Location::GpuToCpu)?;
                searches.push(Search {
                    pass: work.index,
                    program: programs.prepare(frame, Variant { purpose: Purpose::Pick, features })?,
                    rect,
                    results,
                });
            }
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
                flags: abi::when(pick.opposite.is_some(), abi::PICK_ALL),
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
            let mut slots = Vec::new();
            for search in &job.searches {
                let mut pairs =
                    search.results.mapped().as_chunks::<8>().0.iter().map(|&pair| bytemuck::cast::<_, [u32; 2]>(pair));
                let count = pairs.next().map_or(0, |[count, _]| count as usize);
                if job.pick.opposite.is_none() && count > 0 {
                    slots.clear();
                }
                slots.extend(pairs.take(count));
            }
            slots.sort_unstable();
            slots.dedup();
            _ = job.answer.set(slots);
        }
    }
}
