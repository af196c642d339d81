//! Hanging things on figures' bones.
//!
//! Only nodes have children, so a figure that has anything on its bones gets a *proxy*: a node that copies the figure's
//! fields and animations before each frame. Under that lies a *socket* for each such bone: a node that the device puts
//! at the bone.

use super::check::check_index;
use crate::Result;
use crate::abi;
use crate::scene::store::handles::SlotAddress;
use crate::scene::store::streams::Motion;
use crate::scene::{Camera, GroupId, Handle, NodeId, Parent, Scene, Selection, SpriteId};
use glam::Vec2;
use std::collections::BTreeMap;

/// The nodes of one figure.
struct FigureNodes {
    proxy: NodeId,
    /// By bone. A program may have removed some.
    sockets: BTreeMap<usize, NodeId>,
}

/// The figures of one group that have nodes.
#[derive(Default)]
struct GroupSockets {
    figures: BTreeMap<SpriteId, FigureNodes>,
    /// Whether the last frame showed the group with y up.
    y_up: bool,
}

/// All figures that have nodes.
#[derive(Default)]
pub struct Sockets {
    /// By group index. None is empty.
    groups: BTreeMap<u32, GroupSockets>,
    /// The figures whose proxies may be out of date.
    outdated: Vec<SpriteId>,
}

impl Sockets {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn take(&mut self, group: u32, figure: SpriteId) -> Option<FigureNodes> {
        let figures = &mut self.groups.get_mut(&group)?.figures;
        let nodes = figures.remove(&figure);
        if figures.is_empty() {
            self.groups.remove(&group);
        }
        nodes
    }

    /// Follows a sprite that moves to another group.
    pub fn regroup(&mut self, figure: SpriteId, from: u32, to: u32) {
        if let Some(nodes) = self.take(from, figure) {
            self.groups.entry(to).or_default().figures.insert(figure, nodes);
        }
    }
}

impl Scene {
    /// Attaches a sprite, figure, batch or node to a bone of a [figure](crate::Sprite::figure). It inherits all that it
    /// would from a node, is sorted with the figure, and is removed with it.
    pub fn attach_to_bone(&mut self, child: impl Into<Handle>, figure: SpriteId, bone: usize) -> Result<()> {
        let socket = self.bone_node(figure, bone)?;
        self.attach(child, Parent::new(socket).sorted_with(true))
    }

    /// The node that is at a bone of a figure in every frame, for [`Self::attach`] with any [`Parent`]. It is made on first
    /// use, and is removed with the figure. Its own position, rotation and scale are ignored, unless it is attached
    /// elsewhere or detached, which makes it an ordinary node.
    pub fn bone_node(&mut self, figure: SpriteId, bone: usize) -> Result<NodeId> {
        check_index("bone", bone, self.figure(figure)?.entry.parents.len())?;
        let group = self.address(figure)?.group;
        let mut nodes = match self.sockets.take(group, figure).filter(|nodes| self.has(nodes.proxy)) {
            Some(nodes) => nodes,
            None => FigureNodes { proxy: self.add_proxy(figure)?, sockets: BTreeMap::new() },
        };
        let known = nodes.sockets.get(&bone).copied().filter(|&socket| self.is_socket(socket));
        let socket = known.map_or_else(|| self.add_socket(nodes.proxy, bone), Ok);
        nodes.sockets.extend(socket.as_ref().map(|&socket| (bone, socket)));
        self.sockets.groups.entry(group).or_default().figures.insert(figure, nodes);
        if known.is_none() {
            self.sockets.outdated.push(figure);
        }
        socket
    }

    /// False once a program has removed the node, or taken it off its bone.
    fn is_socket(&self, node: NodeId) -> bool {
        let state = |group: GroupId| self.groups.slab[group.index()].columns.states[node.0.index as usize];
        self.has(node) && self.nodes.group.is_some_and(|group| state(group) & abi::STATE_SOCKET != 0)
    }

    fn add_proxy(&mut self, figure: SpriteId) -> Result<NodeId> {
        self.add_node_on(self.parent_of_sprite(figure)?)
    }

    fn add_socket(&mut self, proxy: NodeId, bone: usize) -> Result<NodeId> {
        let socket = self.add_node_on(Some(Parent::new(proxy).bone(bone as u16).sorted_with(true)))?;
        let node = self.edit_node(socket)?.0;
        node.columns.set_state(node.slot, abi::STATE_ALIVE | abi::STATE_SOCKET);
        Ok(socket)
    }

    fn add_node_on(&mut self, parent: Option<Parent>) -> Result<NodeId> {
        let node = self.add_node(Vec2::ZERO)?;
        match parent.map_or(Ok(()), |parent| self.attach(node, parent)) {
            Ok(()) => Ok(node),
            Err(error) => self.remove_node(node).and(Err(error)),
        }
    }

    /// The proxy of a handle that is a figure with nodes. It must have the figure's parent.
    pub(in crate::scene) fn proxy_of(&self, handle: Handle) -> Option<NodeId> {
        let Handle::Sprite(figure) = handle else { return None };
        let nodes = self.sockets.groups.get(&self.address(figure).ok()?.group)?.figures.get(&figure)?;
        Some(nodes.proxy).filter(|&proxy| self.has(proxy))
    }

    /// Removes what hangs on a sprite that has been removed from this group.
    #[cold]
    pub(in crate::scene) fn remove_sockets(&mut self, group: u32, figure: SpriteId) {
        if let Some(nodes) = self.sockets.take(group, figure) {
            // The proxy may have gone first, with the figure's parent.
            _ = self.remove_node(nodes.proxy);
        }
    }

    /// Removes what hangs on the sprites of a group that has been removed.
    pub(in crate::scene) fn remove_sockets_of_group(&mut self, group: u32) {
        for nodes in self.sockets.groups.remove(&group).unwrap_or_default().figures.into_values() {
            _ = self.remove_node(nodes.proxy);
        }
    }

    /// Brings the proxies of edited figures up to date, for a frame with this camera.
    pub(in crate::scene) fn update_proxies(&mut self, camera: &Camera) {
        let Sockets { groups, outdated } = &mut self.sockets;
        for (&index, GroupSockets { figures, y_up }) in groups {
            let id = GroupId(self.groups.slab.key(index));
            let entry = &mut self.groups.slab[index];
            // Bones are posed once for all passes, so the first that draws the group tells which way is up.
            let draws = |groups: &Selection| groups.listed().contains(&id) == matches!(groups, Selection::Only(_));
            let own_camera = self.passes.iter().find(|pass| draws(&pass.groups)).and_then(|pass| pass.camera.as_ref());
            let is_up = own_camera.unwrap_or(camera).y_up && entry.group.screen.is_none();

            // Whichever is shorter is visited: the list of these figures, or the group's edits.
            let edits: usize = entry.columns.pending().map(|slots| slots.len()).sum();
            if std::mem::replace(y_up, is_up) != is_up || edits >= figures.len() {
                outdated.extend(figures.keys());
            } else {
                let owners = std::mem::take(&mut entry.columns.owners);
                let edited = entry.columns.pending().flatten().filter_map(|slot| owners[slot].as_sprite());
                outdated.extend(edited.map(|at| SpriteId(self.sprites.key(at))).filter(|id| figures.contains_key(id)));
                entry.columns.owners = owners;
            }
        }
        while let Some(figure) = self.sockets.outdated.pop() {
            // A figure that has been removed since it was listed needs nothing.
            _ = self.update_proxy(figure);
        }
    }

    fn update_proxy(&mut self, figure: SpriteId) -> Result<()> {
        let Some(proxy) = self.proxy_of(figure.into()) else { return Ok(()) };
        let SlotAddress { group, slot } = self.address(figure)?;
        let (from, slot) = (&self.groups.slab[group].columns, slot as usize);
        let state = from.states[slot] & (abi::STATE_ALIVE | abi::STATE_HIDDEN | abi::STATE_FLIP_X | abi::STATE_FLIP_Y)
            | abi::STATE_PROXY
            | abi::when(self.sockets.groups[&group].y_up, abi::STATE_Y_UP);
        let (sprite, figure_state) = (from.get(slot), from.figure_state(slot));
        let motion = from.motions.as_ref().map(|motions| motions.get(slot));
        let Motion { moves, grows, turns, fades, flights, .. } = motion.unwrap_or_default();

        let node = self.edit_node(proxy)?.0;
        let (to, slot) = (node.columns, node.slot);
        let len = to.len();
        to.positions.put(slot, sprite.position);
        to.poses.put(slot, sprite.pose());
        to.tints.put(slot, sprite.tint);
        to.states.put(slot, state);
        to.meshes.require(len).put(slot, sprite.mesh.map_or(0, |mesh| mesh.to_word()));
        to.set_figure_state(slot, figure_state);
        let links = to.motions().links.get(slot);
        to.motions().set(len, slot, Motion { moves, grows, turns, fades, flights, links, ..Motion::default() });
        Ok(())
    }
}
