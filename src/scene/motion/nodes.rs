//! The hierarchy. Nodes are the slots of one group that is never drawn or defragmented, so that they are edited, uploaded
//! and animated as sprites are.

use super::NodeMut;
use crate::scene::store::owner::Owner;
use crate::scene::store::slab::{Key, Slab};
use crate::scene::store::streams::Motion;
use crate::{BatchId, Error, Group, GroupId, Result, Scene, Sprite, SpriteId, abi, limits};
use glam::Vec2;
use std::ops::Range;

/// A node in a scene: a transform that sprites, batches and other nodes can hang on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(in crate::scene) Key);

/// Something that can have a parent or a lifetime. Each kind of id converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Handle {
    /// A sprite.
    Sprite(SpriteId),
    /// All of a batch or emitter.
    Batch(BatchId),
    /// A node.
    Node(NodeId),
}

macro_rules! handles {
    ($($kind:ident($id:ty)),*) => {
        $(impl From<$id> for Handle {
            fn from(id: $id) -> Self {
                Self::$kind(id)
            }
        })*
    };
}
handles!(Sprite(SpriteId), Batch(BatchId), Node(NodeId));

/// How a child hangs on a node. A node's id converts to the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent {
    node: NodeId,
    bone: Option<u16>,
    position_only: bool,
    sorted_with: bool,
}

impl From<NodeId> for Parent {
    fn from(node: NodeId) -> Self {
        Self::new(node)
    }
}

impl Parent {
    /// The child inherits the node's position, height, rotation, scale, flips and tint, and is hidden with it.
    pub fn new(node: NodeId) -> Self {
        Self { node, bone: None, position_only: false, sorted_with: false }
    }

    builders! {
        /// Hangs it on this bone of the rig that the node plays.
        bone(index: u16) => bone = Some(index);
        /// Has it inherit only the position, the height and being hidden, as a health bar should.
        position_only(only: bool) => position_only = only;
        /// Has it sort as if it stood where the node sorts, so that nothing comes between the parts of a figure.
        sorted_with(sorted: bool) => sorted_with = sorted;
    }

    fn link(self) -> [u32; 2] {
        let bone = self.bone.map_or(0, |bone| u32::from(bone.saturating_add(1)));
        let flags =
            abi::when(self.position_only, abi::LINK_POSITION_ONLY) | abi::when(self.sorted_with, abi::LINK_SORTED);
        [self.node.0.index + 1, bone | flags]
    }
}

pub struct Nodes {
    pub group: Option<GroupId>,
    /// By slot, each node's children, among others that once were.
    children: Slab<Vec<Handle>>,
}

impl Nodes {
    pub fn new(salt: u32) -> Self {
        Self { group: None, children: Slab::new(salt) }
    }
}

impl Scene {
    /// Adds a node. Its coordinates mean, for each sprite under it, what that sprite's group makes of them.
    pub fn add_node(&mut self, position: impl Into<Vec2>) -> Result<NodeId> {
        Error::check_limit("nodes", self.nodes.children.len() + 1, limits::SPRITES)?;
        let group = self.nodes.group.unwrap_or_else(|| self.groups.add(Group::new().visible(false)));
        let columns = &mut self.groups.edit(group)?.columns;
        self.nodes.group = Some(group);
        let (key, blank) = (self.nodes.children.insert(Vec::new()), Sprite::new(bytemuck::Zeroable::zeroed()));
        if key.index as usize == columns.len() {
            columns.push(&blank, Owner::NONE);
        }
        let (len, slot) = (columns.len(), key.index as usize);
        columns.motions().set(len, slot, Motion::default());
        columns.set_state(slot, abi::STATE_ALIVE);
        self.edit_node(NodeId(key))?.at(position).height(0.0).scale(1.0).rotation(0.0).tint(blank.tint);
        Ok(NodeId(key))
    }

    /// A node to edit.
    pub fn edit_node(&mut self, id: NodeId) -> Result<NodeMut<'_>> {
        let (group, slots) = self.slots_of(id.into())?;
        Ok(NodeMut(self.edit_slot(group, slots.start)))
    }

    /// Its group's index, and its slots there.
    fn slots_of(&self, handle: Handle) -> Result<(u32, Range<usize>)> {
        match handle {
            Handle::Sprite(id) => {
                self.address(id).map(|address| (address.group, address.slot as usize..address.slot as usize + 1))
            }
            Handle::Batch(id) => self.batch_range(id).map(|run| (run.group.0.index, run.slots())),
            Handle::Node(NodeId(key)) => {
                let group = self.nodes.children.get(key).and(self.nodes.group).ok_or(Error::Stale("node"))?;
                Ok((group.0.index, key.index as usize..key.index as usize + 1))
            }
        }
    }

    /// Whether it is in this scene still.
    pub fn has(&self, handle: impl Into<Handle>) -> bool {
        self.slots_of(handle.into()).is_ok()
    }

    /// The node that it hangs on.
    pub fn parent(&self, child: impl Into<Handle>) -> Result<Option<NodeId>> {
        let (group, slots) = match child.into() {
            Handle::Batch(batch) => return Ok(self.batch_range(batch)?.parent),
            other => self.slots_of(other)?,
        };
        let motions = self.groups.slab[group].columns.motions.as_ref();
        let index = motions.and_then(|motions| motions.links.get(slots.start)[0].checked_sub(1));
        Ok(index.map(|index| NodeId(self.nodes.children.key(index))))
    }

    fn children(&self, node: NodeId) -> impl Iterator<Item = Handle> {
        let listed = self.nodes.children[node.0.index].iter().copied();
        listed.filter(move |&child| self.parent(child).is_ok_and(|parent| parent == Some(node)))
    }

    /// Nodes from this one down to its deepest leaf.
    fn reach(&self, node: NodeId) -> usize {
        let below = |level: &Vec<NodeId>| {
            let children = level.iter().flat_map(|&node| self.children(node));
            let mut nodes = Vec::from_iter(
                children.filter_map(|child| if let Handle::Node(node) = child { Some(node) } else { None }),
            );
            // A child that left and came back is listed twice.
            nodes.sort_unstable();
            nodes.dedup();
            Some(nodes).filter(|nodes| !nodes.is_empty())
        };
        std::iter::successors(Some(vec![node]), below).count()
    }

    /// Hangs a sprite, batch or node on a node, in place of any other. Its own position and the rest then count
    /// within that node, and it is removed with it.
    ///
    /// # Errors
    /// If that would make a cycle, or a chain of more than [`limits::DEPTH`] nodes.
    pub fn attach(&mut self, child: impl Into<Handle>, parent: impl Into<Parent>) -> Result<()> {
        let (child, parent) = (child.into(), parent.into());
        self.slots_of(parent.node.into())?;
        if let Handle::Node(child) = child {
            self.slots_of(child.into())?;
            let above = || std::iter::successors(Some(parent.node), |&node| self.parent(node).ok().flatten());
            if above().any(|node| node == child) {
                return Err(Error::Cycle);
            }
            Error::check_limit("nodes in a chain", above().count() + self.reach(child), limits::DEPTH)?;
        }
        self.link(child, parent.node, |_| parent)
    }

    /// Hangs each slot of a child on the node in its own way.
    pub(in crate::scene) fn link(
        &mut self,
        child: Handle,
        node: NodeId,
        parent: impl Fn(usize) -> Parent,
    ) -> Result<()> {
        let known = self.parent(child)? == Some(node);
        self.set_links(child, Some(node), |index| parent(index).link())?;
        let listed = &self.nodes.children[node.0.index];
        // Those that have left are dropped when the list is full, so it grows only with those that stay.
        if listed.len() == listed.capacity() && listed.len() >= 8 {
            let mut kept = Vec::from_iter(self.children(node));
            kept.sort_unstable();
            kept.dedup();
            kept.reserve(kept.len());
            self.nodes.children[node.0.index] = kept;
        }
        self.nodes.children[node.0.index].extend((!known).then_some(child));
        Ok(())
    }

    fn set_links(&mut self, child: Handle, node: Option<NodeId>, link: impl Fn(usize) -> [u32; 2]) -> Result<()> {
        let (group, slots) = self.slots_of(child)?;
        if let Handle::Batch(batch) = child {
            self.batches[batch.0.index].parent = node;
        }
        let columns = &mut self.groups.touch(group).columns;
        let len = columns.len();
        slots.enumerate().for_each(|(index, slot)| columns.motions().links.set(len, slot, link(index)));
        Ok(())
    }

    /// Takes it off its parent. Its own position and the rest count within its group again.
    pub fn detach(&mut self, child: impl Into<Handle>) -> Result<()> {
        self.set_links(child.into(), None, |_| [0; 2])
    }

    /// Removes a node, and all that is under it.
    pub fn remove_node(&mut self, id: NodeId) -> Result<()> {
        let (group, slots) = self.slots_of(id.into())?;
        for child in std::mem::take(&mut self.nodes.children[id.0.index]) {
            if self.parent(child).is_ok_and(|parent| parent == Some(id)) {
                self.remove_any(child)?;
            }
        }
        self.nodes.children.remove(id.0);
        self.groups.touch(group).columns.set_state(slots.start, 0);
        Ok(())
    }

    pub(in crate::scene) fn remove_any(&mut self, handle: Handle) -> Result<()> {
        match handle {
            Handle::Sprite(id) => self.remove(id),
            Handle::Batch(id) => self.remove_batch(id),
            Handle::Node(id) => self.remove_node(id),
        }
    }
}
