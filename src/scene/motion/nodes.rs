//! The node hierarchy. Nodes are the slots of one group that is never drawn or defragmented, so that they are edited,
//! uploaded and animated as sprites are.

use crate::scene::store::owner::Owner;
use crate::scene::store::slab::{Slab, SlabKey};
use crate::scene::store::streams::Motion;
use crate::scene::{BatchId, Group, GroupId, NodeMut, Scene, Sprite, SpriteId};
use crate::{Error, Result, abi, limits};
use glam::Vec2;
use std::ops::Range;

/// The handle of a node, from [`Scene::add_node`]. A node is a transform that sprites, batches and other nodes can be
/// attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(in crate::scene) SlabKey);

/// The handle of anything that can have a parent or a lifetime. [`SpriteId`], [`BatchId`] and [`NodeId`] convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Handle {
    /// A sprite.
    Sprite(SpriteId),
    /// A whole batch, text or emitter.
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

/// How a child is attached to a node, for [`Scene::attach`]. A [`NodeId`] converts to [`Parent::new`].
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
        /// Attaches the child to this bone of the rig that the node plays.
        bone(index: u16) => bone = Some(index);
        /// Sets whether the child inherits only the node's position, height and visibility, as a health bar should.
        position_only(only: bool) => position_only = only;
        /// Sets whether the child is sorted as if it stood where the node does, so that nothing comes between the parts
        /// of a figure.
        sorted_with(sorted: bool) => sorted_with = sorted;
    }

    /// The child's value in the link stream. Nodes and bones are counted from 1 there, and 0 stands for none.
    pub(in crate::scene) fn link(self) -> [u32; 2] {
        let bone = self.bone.map_or(0, |bone| u32::from(bone.saturating_add(1)));
        let flags =
            abi::when(self.position_only, abi::LINK_POSITION_ONLY) | abi::when(self.sorted_with, abi::LINK_SORTED);
        [self.node.0.index + 1, bone | flags]
    }
}

/// The slots that a handle stands for.
struct GroupSlots {
    /// The index of their group.
    group: u32,
    slots: Range<usize>,
}

/// The scene's nodes.
pub struct Nodes {
    /// The hidden group whose slots are the nodes, once there has been a node.
    pub group: Option<GroupId>,
    /// Each node's children, indexed by the node's slot. A list may also hold former children, and duplicates.
    children: Slab<Vec<Handle>>,
}

impl Nodes {
    pub fn new(salt: u32) -> Self {
        Self { group: None, children: Slab::new(salt) }
    }
}

impl Scene {
    /// Adds a node. Its position and other values are taken in the space of the group of each sprite that is attached
    /// to it.
    pub fn add_node(&mut self, position: impl Into<Vec2>) -> Result<NodeId> {
        Error::check_limit("nodes", self.nodes.children.len() + 1, limits::SPRITES)?;
        let group = self.nodes.group.unwrap_or_else(|| self.groups.add(Group::new().visible(false)));
        let columns = &mut self.groups.edit(group)?.columns;
        self.nodes.group = Some(group);
        let key = self.nodes.children.insert(Vec::new());
        let slot = key.index as usize;
        let blank = Sprite::new(bytemuck::Zeroable::zeroed());
        if slot == columns.len() {
            columns.push(&blank, Owner::NONE);
        }
        // A slot that is reused still holds the values of a removed node.
        let len = columns.len();
        columns.motions().set(len, slot, Motion::default());
        columns.set_state(slot, abi::STATE_ALIVE);
        self.edit_node(NodeId(key))?.at(position).height(0.0).scale(1.0).rotation(0.0).tint(blank.tint);
        Ok(NodeId(key))
    }

    /// Borrows a node for editing.
    pub fn edit_node(&mut self, id: NodeId) -> Result<NodeMut<'_>> {
        let GroupSlots { group, slots } = self.slots_of(id.into())?;
        Ok(NodeMut(self.edit_slot(group, slots.start)))
    }

    fn slots_of(&self, handle: Handle) -> Result<GroupSlots> {
        let one_slot = |group: u32, slot: u32| GroupSlots { group, slots: slot as usize..slot as usize + 1 };
        match handle {
            Handle::Sprite(id) => self.address(id).map(|address| one_slot(address.group, address.slot)),
            Handle::Batch(id) => {
                self.batch_range(id).map(|range| GroupSlots { group: range.group.index(), slots: range.slots() })
            }
            Handle::Node(NodeId(key)) => {
                let group = self.nodes.children.get(key).and(self.nodes.group).ok_or(Error::Stale("node"))?;
                Ok(one_slot(group.index(), key.index))
            }
        }
    }

    /// Whether a sprite, batch or node is still in this scene.
    pub fn has(&self, handle: impl Into<Handle>) -> bool {
        self.slots_of(handle.into()).is_ok()
    }

    /// The node that a sprite, batch or node is attached to, if any.
    pub fn parent(&self, child: impl Into<Handle>) -> Result<Option<NodeId>> {
        let GroupSlots { group, slots } = match child.into() {
            Handle::Batch(batch) => return Ok(self.batch_range(batch)?.parent.map(|parent| parent.node)),
            other => self.slots_of(other)?,
        };
        let motions = self.groups.slab[group].columns.motions.as_ref();
        let index = motions.and_then(|motions| {
            let [node, _bone_and_flags] = motions.links.get(slots.start);
            node.checked_sub(1)
        });
        Ok(index.map(|index| NodeId(self.nodes.children.key(index))))
    }

    /// How a sprite is attached, if it is.
    pub(in crate::scene) fn parent_of_sprite(&self, child: SpriteId) -> Result<Option<Parent>> {
        let GroupSlots { group, slots } = self.slots_of(child.into())?;
        let motions = self.groups.slab[group].columns.motions.as_ref();
        let [_, bits] = motions.map_or([0; 2], |motions| motions.links.get(slots.start));
        Ok(self.parent(child)?.map(|node| Parent {
            node,
            bone: ((bits & abi::LINK_BONE) as u16).checked_sub(1),
            position_only: bits & abi::LINK_POSITION_ONLY != 0,
            sorted_with: bits & abi::LINK_SORTED != 0,
        }))
    }

    /// The present children of a node. A child that left and came back may come twice.
    fn children(&self, node: NodeId) -> impl Iterator<Item = Handle> {
        let listed = self.nodes.children[node.0.index].iter().copied();
        listed.filter(move |&child| self.parent(child).is_ok_and(|parent| parent == Some(node)))
    }

    /// How many nodes the longest chain has that starts at this node and leads down.
    fn subtree_depth(&self, node: NodeId) -> usize {
        let mut level = vec![node];
        let mut depth = 0;
        while !level.is_empty() {
            depth += 1;
            let children = level.iter().flat_map(|&node| self.children(node));
            level =
                children.filter_map(|child| if let Handle::Node(node) = child { Some(node) } else { None }).collect();
            level.sort_unstable();
            level.dedup();
        }
        depth
    }

    /// Attaches a sprite, batch or node to a node, replacing any parent that it had. The child's position and other
    /// values are then relative to that node, and the child is removed with the node.
    ///
    /// # Errors
    /// If that would make a cycle, or a chain of more than [`limits::DEPTH`] nodes.
    pub fn attach(&mut self, child: impl Into<Handle>, parent: impl Into<Parent>) -> Result<()> {
        let (child, parent) = (child.into(), parent.into());
        self.slots_of(parent.node.into())?;
        if let Some(proxy) = self.proxy_of(child) {
            self.attach(proxy, parent)?;
        }
        if let Handle::Node(child) = child {
            self.slots_of(child.into())?;
            let ancestors = || std::iter::successors(Some(parent.node), |&node| self.parent(node).ok().flatten());
            if ancestors().any(|node| node == child) {
                return Err(Error::Cycle);
            }
            Error::check_limit("nodes in a chain", ancestors().count() + self.subtree_depth(child), limits::DEPTH)?;
        }
        self.link(child, parent, |_| parent)
    }

    /// Attaches a child as `whole` says. `parent` says how in detail, for the index of each of the child's sprites.
    pub(in crate::scene) fn link(
        &mut self,
        child: Handle,
        whole: Parent,
        parent: impl Fn(usize) -> Parent,
    ) -> Result<()> {
        let node = whole.node;
        let was_child = self.parent(child)? == Some(node);
        self.set_links(child, Some(whole), |index| parent(index).link())?;
        let listed = &self.nodes.children[node.0.index];
        // Former children are dropped when the list is full, so it grows only with the number of present ones.
        if listed.len() == listed.capacity() && listed.len() >= 8 {
            let mut kept = Vec::from_iter(self.children(node));
            kept.sort_unstable();
            kept.dedup();
            kept.reserve(kept.len());
            self.nodes.children[node.0.index] = kept;
        }
        if !was_child {
            self.nodes.children[node.0.index].push(child);
        }
        Ok(())
    }

    fn set_links(&mut self, child: Handle, whole: Option<Parent>, link: impl Fn(usize) -> [u32; 2]) -> Result<()> {
        let GroupSlots { group, slots } = self.slots_of(child)?;
        if let Handle::Batch(batch) = child {
            self.batches[batch.0.index].parent = whole;
        }
        let columns = &mut self.groups.touch(group).columns;
        let len = columns.len();
        for (index, slot) in slots.enumerate() {
            columns.motions().links.set(len, slot, link(index));
            // A node that is taken off a figure's bone becomes an ordinary one.
            if columns.states[slot] & abi::STATE_SOCKET != 0 {
                *columns.states.edit(slot) &= !abi::STATE_SOCKET;
            }
        }
        Ok(())
    }

    /// Detaches a sprite, batch or node from its parent. Its position and other values are relative to its group again.
    pub fn detach(&mut self, child: impl Into<Handle>) -> Result<()> {
        let child = child.into();
        if let Some(proxy) = self.proxy_of(child) {
            self.detach(proxy)?;
        }
        self.set_links(child, None, |_| [0; 2])
    }

    /// Removes a node with everything that is attached to it, at any depth.
    pub fn remove_node(&mut self, id: NodeId) -> Result<()> {
        let GroupSlots { group, slots } = self.slots_of(id.into())?;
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
