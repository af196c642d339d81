//! Skins and their attachments.

use super::fields::{check_limit, color, flag, floats, mode, named_objects, section, spelling, vector};
use super::{MAX_ITEMS, Reader, local, name_of};
use crate::formats::spine::model::{Attachment, AttachmentKind, Geometry, Influence, Path, Picture, Placeholder, Skin};
use crate::formats::tree::Node;
use crate::{Error, Result};
use glam::{Affine2, Vec2, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The name of the skin on which all others fall back.
const DEFAULT_SKIN: &str = "default";
/// The most linked meshes in a chain. The editor makes chains of one.
const MAX_LINKS: usize = 16;
/// The most digits to which the numbers of a sequence's images are padded.
const MAX_DIGITS: usize = 32;

#[derive(Clone, Copy)]
enum Type {
    Region,
    Mesh,
    LinkedMesh,
    Clipping,
    Path,
    BoundingBox,
    Point,
}

const TYPES: [(&str, Type); 7] = [
    ("region", Type::Region),
    ("mesh", Type::Mesh),
    ("linkedmesh", Type::LinkedMesh),
    ("clipping", Type::Clipping),
    ("path", Type::Path),
    ("boundingbox", Type::BoundingBox),
    ("point", Type::Point),
];

impl Reader {
    pub(super) fn read_skins(&mut self, root: &Node<'_>) -> Result<()> {
        let entries = root.entries(&[], "skins")?;
        check_limit(root, "skins", entries.len(), MAX_ITEMS)?;
        self.model.skins.push(Skin { name: DEFAULT_SKIN.into(), ..Skin::default() });
        let mut linked = BTreeMap::new();
        for entry in entries {
            let node = entry.node?;
            // The scripts of image editors write an object of skins, each of which is only its attachments.
            let (mut skin, slots) = match entry.key {
                Some(name) => (Skin { name: name.into(), ..Skin::default() }, named_objects(&node)?),
                None => (self.skin(&node)?, section(&node, "attachments")?),
            };
            for (slot_name, attachments) in slots {
                let slot = self.slots.find(&attachments, &slot_name)?;
                for (name, node) in named_objects(&attachments)? {
                    let index = self.model.attachments.len();
                    let attachment = self.attachment(&node, slot, &name)?;
                    self.model.attachments.push(attachment);
                    skin.attachments.insert(Placeholder { slot, index: self.placeholder(slot, &name) }, index);
                    if is_linked(&node)? {
                        linked.insert(index, node);
                    }
                }
            }
            let index = if skin.name == DEFAULT_SKIN { 0 } else { self.model.skins.len() };
            self.skins.define(&node, &skin.name, index)?;
            if index == 0 { self.model.skins[0] = skin } else { self.model.skins.push(skin) }
        }
        linked.keys().try_for_each(|&mesh| self.link(mesh, &linked))
    }

    /// Reads a skin, but for its attachments.
    fn skin(&self, node: &Node<'_>) -> Result<Skin> {
        let lists =
            [self.iks.list(node, "ik")?, self.transforms.list(node, "transform")?, self.paths.list(node, "path")?];
        let bones = self.bones.list(node, "bones")?;
        Ok(Skin { name: name_of(node)?, bones, constraints: lists.concat(), ..Skin::default() })
    }

    /// Finds the attachment that a skin has under a name in a slot.
    pub(super) fn find_attachment(&self, node: &Node<'_>, skin: &str, slot: usize, name: &str) -> Result<usize> {
        let attachments = &self.model.skins[self.skins.find(node, skin)?].attachments;
        let owner = &self.model.slots[slot];
        let found = owner.placeholders.get(name).and_then(|&index| attachments.get(&Placeholder { slot, index }));
        let cause = || format!("the skin {skin:?} has no attachment {name:?} in the slot {:?}", owner.name);
        found.copied().ok_or_else(|| node.error(Error::UnknownName(cause())))
    }

    /// Gives a linked mesh the geometry of the mesh at the end of its links.
    fn link(&mut self, mesh: usize, linked: &BTreeMap<usize, Node<'_>>) -> Result<()> {
        let slot = self.model.attachments[mesh].slot;
        let mut source = mesh;
        let mut keyed_as = mesh;
        for _ in 0..MAX_LINKS {
            let Some(node) = linked.get(&source) else { break };
            let skin = node.text("skin").unwrap_or(DEFAULT_SKIN.into());
            let parent = self.find_attachment(node, &skin, slot, &node.required::<String>("parent", "a name")?)?;
            if keyed_as == source && flag(node, spelling(node, "timelines", "deform"), true)? {
                keyed_as = parent;
            }
            source = parent;
        }
        let geometry = Arc::clone(&self.model.attachments[source].geometry);
        let name = &self.model.attachments[mesh].name;
        if linked.contains_key(&source) {
            return Err(linked[&mesh].error(format!("the parents of the linked mesh {name:?} form a cycle")));
        }
        if geometry.uvs.is_empty() {
            return Err(linked[&mesh].error(format!("the parent of the linked mesh {name:?} is not a mesh")));
        }
        self.expand(&linked[&mesh], geometry.influences.len() + geometry.triangles.len())?;
        self.model.attachments[mesh].geometry = geometry;
        self.model.attachments[mesh].keyed_as = keyed_as;
        Ok(())
    }

    fn attachment(&mut self, node: &Node<'_>, slot: usize, placeholder: &str) -> Result<Attachment> {
        let name = node.text("name").map_or_else(|| placeholder.to_owned(), String::from);
        let polygon = || self.vertices(node, node.counts(["vertexCount"])?[0] as usize);
        let (geometry, kind) = match mode(node, "type", &TYPES)? {
            _ if is_linked(node)? => (Geometry::default(), self.picture(node, &name)?),
            Type::Region => (region(node)?, self.picture(node, &name)?),
            Type::Mesh | Type::LinkedMesh => (self.mesh(node)?, self.picture(node, &name)?),
            Type::Clipping => {
                let end = node.text("end").map(|end| self.slots.find(node, &end)).transpose()?;
                (polygon()?, AttachmentKind::Clipping { end })
            }
            Type::Path => {
                let geometry = polygon()?;
                let path = path(node, geometry.vertex_ends.len())?;
                (geometry, AttachmentKind::Path(path))
            }
            Type::BoundingBox => (polygon()?, AttachmentKind::Marker),
            Type::Point => (rigid([vector(node, ["x", "y"], 0.0)?]), AttachmentKind::Marker),
        };
        Ok(Attachment { name, slot, kind, geometry: Arc::new(geometry), keyed_as: self.model.attachments.len() })
    }

    fn picture(&mut self, node: &Node<'_>, name: &str) -> Result<AttachmentKind> {
        let path = node.text("path").unwrap_or(name.into());
        let color = color(node, "color")?.unwrap_or(Vec4::ONE);
        let Some(sequence) = node.child("sequence")? else {
            return Ok(AttachmentKind::Picture(Picture { images: vec![path.into()], setup_image: 0, color }));
        };
        let number = |key, default| sequence.count(key).map(|count| count.unwrap_or(default) as usize);
        let (count, start, digits) = (number("count", 0)?, number("start", 1)?, number("digits", 0)?);
        if count == 0 {
            return Err(sequence.error("a sequence needs a `count` of at least 1"));
        }
        check_limit(&sequence, "images in a sequence", count, MAX_ITEMS)?;
        check_limit(&sequence, "digits", digits, MAX_DIGITS)?;
        self.expand(&sequence, count * (path.len() + MAX_DIGITS))?;
        let images = (start..start + count).map(|number| format!("{path}{number:0digits$}")).collect();
        Ok(AttachmentKind::Picture(Picture { images, setup_image: number("setup", 0)?.min(count - 1), color }))
    }

    fn mesh(&self, node: &Node<'_>) -> Result<Geometry> {
        let uvs = floats(node, "uvs")?;
        let indices: Vec<u32> = node.required("triangles", "a list of indices")?;
        let ((uvs, []), (triangles, [])) = (uvs.as_chunks::<2>(), indices.as_chunks::<3>()) else {
            return Err(node.error("a mesh needs its `uvs` in twos and its `triangles` in threes"));
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= uvs.len()) {
            let cause = format!("`triangles` has the index {index}, and the mesh has {} vertices", uvs.len());
            return Err(node.error(Error::OutOfBounds(cause)));
        }
        let uvs = Vec::from_iter(uvs.iter().copied().map(Vec2::from));
        let vertices = self.vertices(node, uvs.len())?;
        Ok(Geometry { uvs, triangles: triangles.to_vec(), ..vertices })
    }

    /// Reads `count` vertices. Each is either x and y, or a number of bones and for each its index, x, y and weight.
    fn vertices(&self, node: &Node<'_>, count: usize) -> Result<Geometry> {
        let numbers = floats(node, "vertices")?;
        if numbers.len() == count * 2 {
            return Ok(rigid(numbers.as_chunks::<2>().0.iter().copied().map(Vec2::from)));
        }
        let mismatch = || node.error(format!("`vertices` does not hold {count} vertices, with weights or without"));
        let mut geometry = Geometry::default();
        let mut rest = &numbers[..];
        while let Some((&bones, after)) = rest.split_first() {
            let split = after.split_at_checked(bones as usize * 4).filter(|_| bones >= 1.0 && bones.fract() == 0.0);
            let (own, later) = split.ok_or_else(mismatch)?;
            for &[bone, x, y, weight] in own.as_chunks().0 {
                let known = self.model.bones.len();
                if !(0.0..known as f32).contains(&bone) || bone.fract() != 0.0 {
                    let cause = format!("a vertex is bound to bone {bone}, and the skeleton has {known}");
                    return Err(node.error(Error::OutOfBounds(cause)));
                }
                // Rounding in an editor can leave a weight just under zero.
                let weight = weight.max(0.0);
                geometry.influences.push(Influence { bone: Some(bone as usize), position: Vec2::new(x, y), weight });
            }
            geometry.vertex_ends.push(geometry.influences.len());
            rest = later;
        }
        if geometry.vertex_ends.len() == count { Ok(geometry) } else { Err(mismatch()) }
    }
}

fn is_linked(node: &Node<'_>) -> Result<bool> {
    Ok(match mode(node, "type", &TYPES)? {
        Type::LinkedMesh => true,
        Type::Mesh => node.raw("parent").is_some(),
        _ => false,
    })
}

/// Vertices that follow only the bone of their slot.
fn rigid(positions: impl IntoIterator<Item = Vec2>) -> Geometry {
    let influences =
        Vec::from_iter(positions.into_iter().map(|position| Influence { bone: None, position, weight: 1.0 }));
    Geometry { vertex_ends: (1..=influences.len()).collect(), influences, ..Geometry::default() }
}

/// A region as two triangles. Its corners run bottom left, top left, top right, bottom right.
fn region(node: &Node<'_>) -> Result<Geometry> {
    let local = local(node, 1.0)?;
    let size = vector(node, ["width", "height"], 32.0)?;
    let placed = Affine2::from_scale_angle_translation(local.scale * size, local.rotation.to_radians(), local.position);
    let uvs = [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ONE];
    let corners = uvs.map(|uv| placed.transform_point2(Vec2::new(uv.x - 0.5, 0.5 - uv.y)));
    Ok(Geometry { uvs: uvs.into(), triangles: vec![[0, 1, 2], [2, 3, 0]], ..rigid(corners) })
}

fn path(node: &Node<'_>, vertices: usize) -> Result<Path> {
    if vertices < 6 || !vertices.is_multiple_of(3) {
        return Err(node.error("a path needs at least two knots, and three vertices for each"));
    }
    let is_closed = flag(node, "closed", false)?;
    if flag(node, "constantSpeed", true)? {
        return Ok(Path { is_closed, fixed_lengths: None });
    }
    let curves = vertices / 3 - usize::from(!is_closed);
    match floats(node, "lengths")?.get(..curves) {
        Some(lengths) => Ok(Path { is_closed, fixed_lengths: Some(lengths.into()) }),
        None => Err(node.error(format!("`lengths` needs a number for each of the path's {curves} curves"))),
    }
}
