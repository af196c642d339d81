//! Numbers the slots of the groups that a pass draws, back to front, and places those groups relative to its camera.

use super::heap::size_class;
use super::plan::Plan;
use super::working::FEW_SPRITES;
use crate::scene::column::{AnyColumn, Column};
use crate::scene::groups::{Entry, Groups};
use crate::{Camera, Color, Group, GroupId, Order, Selection, abi};
use glam::{DVec2, Vec2};

/// Whether a group needs an anchor of its own. The rest share one, so that a moving camera costs nothing for each.
pub fn is_anchored(group: &Group) -> bool {
    group.origin != DVec2::ZERO || group.parallax != Vec2::ONE || group.screen.is_some()
}

/// All that the numbering depends on in one group.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    /// Rounded up, so that adding a sprite seldom renumbers the groups in front. Zero if nothing is drawn.
    places: u32,
    /// How many sprites it has, counted no further than one past [`FEW_SPRITES`].
    sprites: u32,
    order: (i32, u64),
    sorted: bool,
    anchored: bool,
    animated: bool,
    /// `FEATURE_` bits.
    features: u32,
}

impl Shape {
    fn of(Entry { group, serial, columns }: &Entry) -> Self {
        if !group.visible || columns.live() == 0 {
            return Self::default();
        }
        let linked_or_playing = columns
            .motions
            .as_ref()
            .is_some_and(|motions| motions.links.exists() || motions.plays.exists() || motions.particles.exists());
        let views = linked_or_playing || group.screen.is_some() || matches!(group.order, Order::View | Order::Distance);
        Self {
            places: size_class(columns.len() as u64) as u32,
            sprites: columns.live().min(FEW_SPRITES as usize + 1) as u32,
            order: (group.layer, *serial),
            sorted: group.order != Order::Creation,
            anchored: is_anchored(group),
            animated: columns.motions.is_some(),
            features: columns.census.features()
                | abi::when(views, abi::FEATURE_VIEWS)
                | abi::when(group.clip.is_some(), abi::FEATURE_CLIPS)
                | abi::when(group.tint != Color::WHITE, abi::FEATURE_GROUP_TINTS)
                | abi::when(group.tint.a != 255 || columns.translucent_slot.is_some(), abi::FEATURE_FAINT),
        }
    }
}

/// What all passes know of the groups.
#[derive(Default)]
pub struct Shapes {
    /// By group index.
    shapes: Vec<Shape>,
    back_to_front: Vec<GroupId>,
    /// The slots of the visible groups that are animated, numbered as places are.
    pub animated: Column<abi::Span>,
    pub animated_places: u32,
    /// Whether any has changed in this frame, and whether one with an anchor may have moved.
    reshaped: bool,
    moved: bool,
    /// By group index, while a pass is numbered: whether its selection names the group.
    listed: Vec<bool>,
}

impl Shapes {
    pub fn update(&mut self, groups: &mut Groups) {
        self.shapes.resize(groups.slab.extent(), Shape::default());
        self.listed.resize(groups.slab.extent(), false);
        (self.reshaped, self.moved) = (false, false);
        groups.each_changed(|index, entry| {
            entry.columns.find_translucent();
            let shape = Shape::of(entry);
            self.reshaped |= std::mem::replace(&mut self.shapes[index], shape) != shape;
            self.moved |= shape.anchored;
        });
        if self.reshaped {
            groups.back_to_front(&mut self.back_to_front);
            let mut count = 0;
            self.animated_places = 0;
            for (group, shape) in (0..).zip(&self.shapes).filter(|(_, shape)| shape.animated) {
                self.animated.put(count, abi::Span { first: self.animated_places, group, sorted_before: 0, pad: 0 });
                self.animated_places += shape.places;
                count += 1;
            }
            self.animated.truncate(count);
        }
    }
}

/// What the sort needs to know of the drawn groups.
#[derive(Clone, Copy, Default)]
pub struct Sorting {
    /// How many are sorted.
    pub groups: u32,
    /// The places that those have.
    pub places: u32,
    /// Whether others are drawn too.
    pub subset: bool,
}

#[derive(Default)]
pub struct Spans {
    pub spans: Column<abi::Span>,
    pub anchors: Column<[f32; 4]>,
    pub place_count: u32,
    /// How many sprites the drawn groups have. Past [`FEW_SPRITES`] it may say too few.
    pub sprites: u32,
    pub sorting: Sorting,
    /// The `FEATURE_` bits that the drawn groups need.
    pub features: u32,
    /// The indices of the drawn groups that have anchors of their own.
    anchored: Vec<u32>,
    /// What the numbering and the anchors were made for.
    selection: Option<Selection>,
    camera: Option<Camera>,
}

impl Spans {
    pub fn update(&mut self, shapes: &mut Shapes, groups: &Groups, selection: &Selection, plan: &Plan) {
        let renumbered = shapes.reshaped || self.selection.as_ref() != Some(selection);
        if renumbered {
            self.renumber(shapes, selection);
        }
        if self.camera.replace(plan.camera) != Some(plan.camera) || renumbered || shapes.moved {
            let anchored = self.anchored.iter().map(|&index| (index as usize + 1, &groups.slab[index].group));
            for (index, group) in [(0, &Group::new())].into_iter().chain(anchored) {
                let anchor = plan.lens.anchor(group);
                let coarse = anchor.round().as_vec2();
                let rest = (anchor - coarse.as_dvec2()).as_vec2();
                self.anchors.put(index, [coarse.x, coarse.y, rest.x, rest.y]);
            }
        }
    }

    /// For a pass that is not in this frame.
    pub fn clear(&mut self) {
        self.selection = None;
        self.spans.truncate(0);
        self.anchors.truncate(0);
    }

    fn renumber(&mut self, shapes: &mut Shapes, selection: &Selection) {
        if self.selection.as_ref() != Some(selection) {
            self.selection = Some(selection.clone());
        }
        (self.place_count, self.sprites, self.sorting, self.features) = Default::default();
        self.anchored.clear();
        selection.listed().iter().for_each(|id| shapes.listed[id.0.index as usize] = true);
        let mut count = 0;
        for index in shapes.back_to_front.iter().map(|id| id.0.index) {
            let Shape { places, sprites, sorted, anchored, features, .. } = shapes.shapes[index as usize];
            if shapes.listed[index as usize] != matches!(selection, Selection::Only(_)) || places == 0 {
                continue;
            }
            let span = abi::Span { first: self.place_count, group: index, sorted_before: self.sorting.groups, pad: 0 };
            self.spans.put(count, span);
            count += 1;
            self.place_count += places;
            self.sprites += sprites;
            self.sorting.groups += u32::from(sorted);
            self.sorting.places += places * u32::from(sorted);
            self.sorting.subset |= !sorted;
            self.features |= features;
            self.anchored.extend(anchored.then_some(index));
        }
        selection.listed().iter().for_each(|id| shapes.listed[id.0.index as usize] = false);
        self.spans.truncate(count);
        self.anchors.truncate(self.anchored.iter().max().map_or(1, |&index| index as usize + 2));
    }
}
