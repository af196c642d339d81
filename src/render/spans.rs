//! Numbers the slots of all drawn groups back to front, and places the groups relative to the camera.

use super::heap::size_class;
use crate::scene::column::{AnyColumn, Column};
use crate::scene::groups::{Entry, Groups};
use crate::{Camera, Group, GroupId, Order, abi};
use glam::{DVec2, Vec2};

/// All that the numbering depends on in one group.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    /// Rounded up, so that adding a sprite seldom renumbers the groups in front. Zero if nothing is drawn.
    places: u32,
    order: (i32, u64),
    sorted: bool,
    cropped: bool,
    /// Whether it needs an anchor of its own. The rest share one, so that a moving camera costs nothing for each.
    anchored: bool,
}

impl Shape {
    fn of(Entry { group, serial, columns }: &Entry) -> Self {
        if !group.visible || columns.live() == 0 {
            return Self::default();
        }
        Self {
            places: size_class(columns.len() as u64) as u32,
            order: (group.layer, *serial),
            sorted: group.order != Order::Creation,
            cropped: columns.crops.exists(),
            anchored: group.origin != DVec2::ZERO || group.parallax != Vec2::ONE,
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
    pub sorting: Sorting,
    /// Whether any drawn group may have cropped sprites.
    pub cropped: bool,
    /// By group index.
    shapes: Vec<Shape>,
    /// Back to front: all groups while renumbering, and then those with anchors of their own.
    ids: Vec<GroupId>,
    camera: Option<Camera>,
}

impl Spans {
    pub fn update(&mut self, groups: &mut Groups, camera: &Camera) {
        self.shapes.resize(groups.slab.extent(), Shape::default());
        let (mut reshaped, mut moved) = (false, self.camera.replace(*camera) != Some(*camera));
        groups.each_changed(|index, entry| {
            let shape = Shape::of(entry);
            reshaped |= std::mem::replace(&mut self.shapes[index], shape) != shape;
            moved |= shape.anchored;
        });
        if reshaped {
            self.renumber(groups);
        }
        if reshaped || moved {
            let anchored = self.ids.iter().map(|id| &groups.slab[id.0.index].group);
            for (index, group) in [&Group::new()].into_iter().chain(anchored).enumerate() {
                let anchor = camera.anchor(group);
                let coarse = anchor.round().as_vec2();
                let rest = (anchor - coarse.as_dvec2()).as_vec2();
                self.anchors.put(index, [coarse.x, coarse.y, rest.x, rest.y]);
            }
        }
    }

    fn renumber(&mut self, groups: &Groups) {
        groups.back_to_front(&mut self.ids);
        (self.place_count, self.sorting, self.cropped) = Default::default();
        let (mut count, mut anchors) = (0, 0);
        self.ids.retain(|id| {
            let Shape { places, sorted, cropped, anchored, .. } = self.shapes[id.0.index as usize];
            if places > 0 {
                anchors += u32::from(anchored);
                let anchor = if anchored { anchors } else { 0 };
                let span = abi::Span {
                    first: self.place_count,
                    group: id.0.index,
                    anchor,
                    sorted_before: self.sorting.groups,
                };
                self.spans.put(count, span);
                count += 1;
                self.place_count += places;
                self.sorting.groups += u32::from(sorted);
                self.sorting.places += places * u32::from(sorted);
                self.sorting.subset |= !sorted;
                self.cropped |= cropped;
            }
            anchored
        });
        self.spans.truncate(count);
        self.anchors.truncate(1 + anchors as usize);
    }
}
