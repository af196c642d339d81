//! Turns the scene's picks into searches of the passes' visible lists, and their results into answers.

use crate::gpu::{Buffer, Location};
use crate::render::context::FrameContext;
use crate::render::kernels::KernelSet;
use crate::render::plan::PassPlan;
use crate::render::programs::{Programs, Variant};
use crate::render::work::PassWork;
use crate::scene::sync::{PickAnswer, SceneSync, ShownTarget};
use crate::{Pick, Projection, Result, abi};
use glam::{UVec2, Vec2};

/// One pass's part in a pick.
pub struct Search {
    pass: usize,
    /// The index of the program that decides on the sprites nearby. With `PICK_BY_QUADS` there is none.
    pub program: Option<usize>,
    /// The device address of one bit for each group index, which is set if the pick asks about that group.
    pub groups: u64,
    /// The left, top, right and bottom of what is searched, in the pixels that the pass draws.
    pub rect: [f32; 4],
    /// `PICK_` flags.
    pub flags: u32,
    /// How much of a pixel a sprite must cover.
    pub alpha: f32,
    /// The indices of the groups that the pass draws behind a screen target, whose own sprites therefore come first.
    behind_target: Vec<u32>,
    pub results: Buffer,
    /// `None` if the pass has no masks.
    pub masks: Option<MaskGrid>,
}

/// The pixels of a search's rectangle at which its pass's masks are sampled.
pub struct MaskGrid {
    /// The index of the program that samples them.
    pub program: usize,
    /// The points across and down.
    pub size: [u32; 2],
    /// A word for each mask and point.
    pub depths: Buffer,
}

impl MaskGrid {
    /// The most points on a side. A thread may go over all of them once for each mask of a chain.
    const LONGEST_SIDE: u32 = 64;
    /// The most points of all masks together, as long as each has one.
    const POINTS: u32 = 1 << 22;

    fn new(frame: &FrameContext<'_>, programs: &mut Programs, work: &PassWork, rect: [f32; 4]) -> Result<Self> {
        let longest = (Self::POINTS / work.layers.masks).isqrt().clamp(1, Self::LONGEST_SIDE);
        let size = [0, 1].map(|axis| ((rect[axis + 2].ceil() - rect[axis].floor()) as u32).clamp(1, longest));
        let bytes = u64::from(work.layers.masks * size[0] * size[1]) * 4;
        Ok(Self {
            program: programs.prepare(frame, Variant::mask_pick(work.features))?,
            size,
            depths: Buffer::new(frame.commands.gpu(), "a pick's masks", bytes, Location::GpuOnly)?,
        })
    }
}

/// A pick that a frame in flight is answering.
struct PickInFlight {
    frame: u64,
    pick: Pick,
    /// Its searches, front to back.
    searches: Vec<Search>,
    answer: PickAnswer,
}

/// The picks that frames in flight are answering.
#[derive(Default)]
pub struct Picks {
    in_flight: Vec<PickInFlight>,
}

/// A pick's pixel or rectangle, in the pixels of one image.
#[derive(Clone, Copy)]
struct PickArea {
    corner: Vec2,
    opposite: Option<Vec2>,
}

/// Where a pick lies in one of the images that it reaches.
struct PickInImage {
    /// The texture of a target, or `None` for the screen.
    texture: Option<usize>,
    area: PickArea,
}

impl PickArea {
    /// The low and high corners of its part in a pass's area. They cross if it has no part there.
    fn within(self, plan: &PassPlan) -> [Vec2; 2] {
        let first = if self.opposite.is_some() { self.corner } else { self.corner.floor() };
        let (corner, size) = (UVec2::from(plan.area.corner()).as_vec2(), UVec2::from(plan.area.size()).as_vec2());
        let last = self.opposite.unwrap_or(first + 1.0);
        [first.max(corner), last.min(corner + size)]
    }

    /// Its part in a pass's area, in the pixels that the pass draws. A camera's resolution makes those fewer.
    fn rect_in(self, plan: &PassPlan) -> Option<[f32; 4]> {
        let size = Vec2::from(plan.matrices.canvas.size.map(|side| side as f32));
        let to_canvas =
            |pixel| plan.matrices.to_canvas(pixel - viewport_corner(plan)).as_vec2().clamp(Vec2::ZERO, size);
        let [from, to] = self.within(plan).map(to_canvas);
        let corner = if self.opposite.is_some() { from } else { from.floor() };
        from.cmplt(to).all().then_some([corner.x, corner.y, to.x, to.y])
    }

    /// Where its part in a pass's area lies in a target that the pass shows. `None` if it misses the sprite that shows
    /// the target.
    fn through(self, plan: &PassPlan, target: &ShownTarget) -> Option<Self> {
        let [low, high] = self.within(plan);
        let [first, last] = target.part;
        // Rounding to the rasteriser's grid keeps a rectangle that ends on a texel's edge from reaching over it.
        let texel = |pixel: Vec2| {
            (target.texels_from_pixels.transform_point2(pixel - viewport_corner(plan)) * 256.0).round() / 256.0
        };
        if self.opposite.is_none() {
            let corner = texel(low + 0.5);
            return (corner.cmpge(first) & corner.cmplt(last)).all().then_some(Self { corner, opposite: None });
        }
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(texel);
        let corner = corners.into_iter().fold(Vec2::MAX, Vec2::min).max(first);
        let opposite = corners.into_iter().fold(Vec2::MIN, Vec2::max).min(last);
        corner.cmplt(opposite).all().then_some(Self { corner, opposite: Some(opposite) })
    }
}

fn viewport_corner(plan: &PassPlan) -> Vec2 {
    Vec2::new(plan.viewport.left as f32, plan.viewport.top as f32)
}

/// The searches that answer a pick, front to back. It follows the pick from the screen into each screen target that a
/// pass shows there, and so to the passes that drew that target.
fn searches(
    frame: &FrameContext<'_>,
    pick: Pick,
    groups: u64,
    scene: &mut SceneSync<'_>,
    programs: &mut Programs,
    plans: &[PassPlan],
    work: &[PassWork],
) -> Result<Vec<Search>> {
    let mut reached =
        vec![PickInImage { texture: None, area: PickArea { corner: pick.corner, opposite: pick.opposite } }];
    if let Some(plan) = plans.iter().find(|plan| Some(plan.pass) == pick.pass) {
        let origin = Vec2::from(plan.corner.map(|at| at as f32));
        let area = PickArea { corner: origin + pick.corner, opposite: pick.opposite.map(|at| origin + at) };
        reached[0] = PickInImage { texture: plan.texture, area };
    }
    let mut searches = Vec::new();
    for (plan, work) in plans.iter().zip(work).rev().filter(|(plan, _)| pick.pass.is_none_or(|only| only == plan.pass))
    {
        let Some(found) = reached.iter().position(|image| image.texture == plan.texture) else { continue };
        let area = reached[found].area;
        let [low, high] = area.within(plan);
        // A pass that clears the pixel covers whatever the earlier ones drew there.
        if low.cmplt(high).all() && plan.clear.is_some() && pick.opposite.is_none() {
            reached.remove(found);
        }
        let Some(rect) = area.rect_in(plan) else { continue };

        let shown = if pick.pass.is_none() { scene.shown_targets(plan.pass, &plan.camera) } else { Vec::new() };
        let mut front_group = None;
        for (target, within) in shown.iter().filter_map(|target| Some((target, area.through(plan, target)?))) {
            front_group.get_or_insert(target.group);
            // Of several sprites that show one target there, the front one counts.
            if reached.iter().all(|image| image.texture != Some(target.texture)) {
                reached.push(PickInImage { texture: Some(target.texture), area: within });
            }
        }
        let behind_target = front_group.map_or_else(Vec::new, |front| {
            let mut groups = Vec::new();
            scene.groups_back_to_front(&mut groups);
            groups.into_iter().take_while(|&group| group != front).map(|group| group.index()).collect()
        });
        let is_flat = plan.camera.projection == Projection::Flat;
        let through = abi::PICK_THROUGH_HUD | abi::when(is_flat, abi::PICK_THROUGH_WORLD);
        let is_rich = work.features & abi::FEATURES_RICH != 0;
        frame.kernels.prepare(if is_rich { KernelSet::RichPicks } else { KernelSet::Picks })?;
        let by_quads = pick.opposite.is_some() && work.record.layer_count == 0 && !work.has_meshes();
        let variant = (!by_quads).then(|| Variant::pixel_pick(work.features));
        // The first entry holds the number of hits, and each further one a group and a slot.
        let entries = 1 + pick.opposite.map_or(1, |_| u64::from(work.list_capacity));
        searches.push(Search {
            pass: work.index,
            program: variant.map(|variant| programs.prepare(frame, variant)).transpose()?,
            groups,
            rect,
            flags: abi::when(pick.opposite.is_some(), abi::PICK_ALL)
                | abi::when(by_quads, abi::PICK_BY_QUADS)
                | abi::when(pick.pass.is_none(), through),
            alpha: pick.alpha,
            behind_target,
            results: Buffer::new(frame.commands.gpu(), "a pick's results", entries * 8, Location::GpuToCpu)?,
            masks: (work.layers.masks > 0).then(|| MaskGrid::new(frame, programs, work, rect)).transpose()?,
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
    /// Drops the picks that a failed attempt at this frame was to answer.
    pub fn forget(&mut self, number: u64) {
        self.in_flight.retain(|asked| asked.frame < number);
    }

    /// Makes this frame answer the scene's new picks.
    pub(super) fn prepare(
        &mut self,
        frame: &mut FrameContext<'_>,
        scene: &mut SceneSync<'_>,
        programs: &mut Programs,
        plans: &[PassPlan],
        work: &[PassWork],
    ) -> Result<()> {
        scene.take_picks(|scene, pick, group_mask, answer| {
            let groups = frame.belt.write(frame.commands.gpu(), bytemuck::cast_slice(group_mask))?.address;
            let searches = searches(frame, pick, groups, scene, programs, plans, work)?;
            self.in_flight.push(PickInFlight { frame: frame.number, pick, searches, answer });
            Ok(())
        })
    }

    /// What this frame must search in this pass.
    pub fn searches(&self, frame: u64, pass: usize) -> impl Iterator<Item = &Search> {
        let in_flight = self.in_flight.iter().filter(move |asked| asked.frame == frame);
        in_flight.flat_map(|asked| &asked.searches).filter(move |search| search.pass == pass)
    }

    /// Answers the picks of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for asked in self.in_flight.extract_if(.., |asked| asked.frame <= number) {
            let hits = asked.searches.iter().flat_map(|search| search.hits().map(move |hit| (search, hit)));
            let mut slots: Vec<_> = if asked.pick.opposite.is_some() {
                hits.map(|(_, hit)| hit).collect()
            } else {
                let front = hits.min_by_key(|(search, [group, _])| search.behind_target.contains(group));
                front.map(|(_, hit)| hit).into_iter().collect()
            };
            slots.sort_unstable();
            slots.dedup();
            _ = asked.answer.set(slots);
        }
    }
}
