//! Animations, with every kind of timeline.

use super::constraints::{self, IK, MIXES, PATH_MIXES, POSITION, SPACING};
use super::fields::{self, check_limit, color, float, floats, mode, named_objects, objects, section, spelling};
use super::keys::{Column, Keys, row};
use super::{MAX_ITEMS, Reader, event};
use crate::formats::spine::model::{Animation, Channel, Controls, Deform, Field, Playback, Repeat, Tint};
use crate::formats::spine::transform::{Local, wrap_degrees};
use crate::formats::tree::Node;
use crate::{Error, Result};
use glam::{Vec2, Vec4};

type BoneColumn = Column<Local>;

/// The numbers of a slot's colours: the light one with its alpha, and then the dark one.
const TINT_FIELDS: [Field<Tint>; 7] = [
    |tint| &mut tint.light.x,
    |tint| &mut tint.light.y,
    |tint| &mut tint.light.z,
    |tint| &mut tint.light.w,
    |tint| &mut tint.dark.x,
    |tint| &mut tint.dark.y,
    |tint| &mut tint.dark.z,
];

/// Each mode of a sequence, with how it repeats and whether it runs backwards.
const SEQUENCE_MODES: [(&str, (Repeat, bool)); 7] = [
    ("hold", (Repeat::Hold, false)),
    ("once", (Repeat::Once, false)),
    ("loop", (Repeat::Loop, false)),
    ("pingpong", (Repeat::PingPong, false)),
    ("onceReverse", (Repeat::Once, true)),
    ("loopReverse", (Repeat::Loop, true)),
    ("pingpongReverse", (Repeat::PingPong, true)),
];

/// The numbers in the keys of a bone's timeline.
fn bone_columns(timeline: &str) -> Option<Vec<BoneColumn>> {
    if timeline == "rotate" {
        return Some(vec![BoneColumn::new("value", 0.0, |local| &mut local.rotation).formerly("angle")]);
    }
    let (default, [x, y]): (f32, [Field<Local>; 2]) = match timeline.strip_suffix(['x', 'y']).unwrap_or(timeline) {
        "translate" => (0.0, [|local| &mut local.position.x, |local| &mut local.position.y]),
        "scale" => (1.0, [|local| &mut local.scale.x, |local| &mut local.scale.y]),
        "shear" => (0.0, [|local| &mut local.shear.x, |local| &mut local.shear.y]),
        _ => return None,
    };
    Some(match timeline.chars().last() {
        Some('x') => vec![Column::new("value", default, x)],
        Some('y') => vec![Column::new("value", default, y)],
        _ => vec![Column::new("x", default, x), Column::new("y", default, y)],
    })
}

fn warn_of_timeline(node: &Node<'_>, timeline: &str) {
    node.place.warn(format!("{timeline:?} is no kind of timeline that is known here; it is left out"));
}

/// Reads the timelines of one animation.
struct Timelines<'r> {
    reader: &'r mut Reader,
    animation: Animation,
}

impl Reader {
    pub(super) fn read_animations(&mut self, root: &Node<'_>) -> Result<()> {
        let all = section(root, "animations")?;
        check_limit(root, "animations", all.len(), MAX_ITEMS)?;
        let mut names = fields::Names::new("animation");
        for (name, node) in all {
            names.define(&node, &name, self.model.animations.len())?;
            let mut timelines = Timelines { reader: self, animation: Animation { name, ..Animation::default() } };
            timelines.read_bones(&node)?;
            timelines.read_slots(&node)?;
            timelines.read_constraints(&node)?;
            timelines.read_attachments(&node)?;
            timelines.read_draw_orders(&node)?;
            timelines.read_events(&node)?;
            let animation = timelines.animation;
            self.model.animations.push(animation);
        }
        Ok(())
    }
}

impl Timelines<'_> {
    fn keys<'a>(&mut self, parent: &Node<'a>, key: &str) -> Result<Keys<'a>> {
        Keys::read(parent, key, self.reader.is_old, &mut self.animation.seconds)
    }

    fn read_bones(&mut self, animation: &Node<'_>) -> Result<()> {
        for (name, node) in section(animation, "bones")? {
            let bone = self.reader.bones.find(&node, &name)?;
            for (timeline, member) in node.members() {
                let keys = self.keys(&member, &timeline)?;
                match bone_columns(&timeline) {
                    Some(columns) => self.read_bone_channels(bone, &timeline, &keys, &columns)?,
                    None if timeline == "inherit" => {
                        _ = self.animation.inherits.insert(bone, keys.steps(fields::inherit)?)
                    }
                    None => warn_of_timeline(&member, &timeline),
                }
            }
        }
        Ok(())
    }

    fn read_bone_channels(
        &mut self,
        bone: usize,
        timeline: &str,
        keys: &Keys<'_>,
        columns: &[BoneColumn],
    ) -> Result<()> {
        let mut rows = keys.0.iter().map(|key| row(&key.node, columns)).collect::<Result<Vec<_>>>()?;
        if self.reader.is_old && timeline == "rotate" {
            for next in 1..rows.len() {
                let last = rows[next - 1][0];
                rows[next][0] = last + wrap_degrees(rows[next][0] - last);
            }
        }
        let mut setup = self.reader.model.bones[bone].setup;
        let multiplies = timeline.starts_with("scale");
        for (index, &Column { field, .. }) in columns.iter().enumerate() {
            let base = *field(&mut setup);
            let place = |value| if multiplies { base * value } else { base + value };
            let track = keys.track(index, rows.iter().map(|row| row[index]), place)?;
            self.animation.bones.push(Channel { target: bone, field, track });
        }
        Ok(())
    }

    fn read_slots(&mut self, animation: &Node<'_>) -> Result<()> {
        for (name, node) in section(animation, "slots")? {
            let slot = self.reader.slots.find(&node, &name)?;
            for (timeline, member) in node.members() {
                let keys = self.keys(&member, &timeline)?;
                match &*timeline {
                    "attachment" => {
                        let shown =
                            |key: &Node<'_>| Ok(key.text("name").map(|name| self.reader.placeholder(slot, &name)));
                        self.animation.shown.insert(slot, keys.steps(shown)?);
                    }
                    "rgba" | "color" => self.read_tint(slot, &keys, &[0, 1, 2, 3])?,
                    "rgb" => self.read_tint(slot, &keys, &[0, 1, 2])?,
                    "alpha" => self.read_tint(slot, &keys, &[3])?,
                    "rgba2" | "twoColor" => self.read_tint(slot, &keys, &[0, 1, 2, 3, 4, 5, 6])?,
                    "rgb2" => self.read_tint(slot, &keys, &[0, 1, 2, 4, 5, 6])?,
                    _ => warn_of_timeline(&member, &timeline),
                }
            }
        }
        Ok(())
    }

    /// Reads keys that have these of the [`TINT_FIELDS`].
    fn read_tint(&mut self, slot: usize, keys: &Keys<'_>, fields: &[usize]) -> Result<()> {
        let tints = keys.steps(|key| {
            let light = match color(key, spelling(key, "color", "light"))? {
                Some(light) => light,
                None if fields == [3] => Vec4::splat(float(key, "value", 0.0)?),
                None => return Err(key.missing("color")),
            };
            Ok(Tint { light, dark: color(key, "dark")?.unwrap_or_default().truncate() })
        })?;
        for (column, field) in fields.iter().map(|&index| TINT_FIELDS[index]).enumerate() {
            let values = tints.0.iter().map(|step| *field(&mut { step.value }));
            self.animation.tints.push(Channel {
                target: slot,
                field,
                track: keys.track(column, values, |value| value)?,
            });
        }
        Ok(())
    }

    fn read_constraints(&mut self, animation: &Node<'_>) -> Result<()> {
        for (name, member) in animation.child("ik")?.iter().flat_map(Node::members) {
            let constraint = self.reader.iks.find(&member, &name)?;
            let keys = self.keys(&member, &name)?;
            self.read_controls(constraint, &keys, &IK)?;
            self.animation.switches.insert(constraint, keys.steps(constraints::switches)?);
        }
        for (name, member) in animation.child("transform")?.iter().flat_map(Node::members) {
            let keys = self.keys(&member, &name)?;
            self.read_controls(self.reader.transforms.find(&member, &name)?, &keys, &MIXES)?;
        }
        for (name, node) in section(animation, spelling(animation, "path", "paths"))? {
            let constraint = self.reader.paths.find(&node, &name)?;
            for (timeline, member) in node.members() {
                let keys = self.keys(&member, &timeline)?;
                match &*timeline {
                    "position" => self.read_controls(constraint, &keys, &POSITION)?,
                    "spacing" => self.read_controls(constraint, &keys, &SPACING)?,
                    "mix" => self.read_controls(constraint, &keys, &MIXES[..PATH_MIXES])?,
                    _ => warn_of_timeline(&member, &timeline),
                }
            }
        }
        // Physics is left out, but its keys may be what makes the animation as long as it is.
        for (_, node) in section(animation, "physics")? {
            node.members().try_for_each(|(timeline, member)| self.keys(&member, &timeline).map(drop))?;
        }
        Ok(())
    }

    fn read_controls(&mut self, constraint: usize, keys: &Keys<'_>, columns: &[Column<Controls>]) -> Result<()> {
        let rows = keys.steps(|key| row(key, columns))?;
        for (index, &Column { field, .. }) in columns.iter().enumerate() {
            let track = keys.track(index, rows.0.iter().map(|row| row.value[index]), |value| value)?;
            self.animation.controls.push(Channel { target: constraint, field, track });
        }
        Ok(())
    }

    /// Reads deform and sequence keys. Before 4.1 there were only the former, one level higher.
    fn read_attachments(&mut self, animation: &Node<'_>) -> Result<()> {
        let section_key = spelling(animation, "attachments", "deform");
        for (skin, slots) in section(animation, section_key)? {
            for (slot, attachments) in named_objects(&slots)? {
                let slot = self.reader.slots.find(&attachments, &slot)?;
                for (name, member) in attachments.members() {
                    let attachment = self.reader.find_attachment(&member, &skin, slot, &name)?;
                    if section_key == "deform" {
                        self.read_deform(attachment, &member, &name)?;
                        continue;
                    }
                    for (timeline, member) in member.required_child(&name)?.members() {
                        match &*timeline {
                            "deform" => self.read_deform(attachment, &member, &timeline)?,
                            "sequence" => self.read_sequence(attachment, &member)?,
                            _ => warn_of_timeline(&member, &timeline),
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn read_deform(&mut self, attachment: usize, parent: &Node<'_>, key: &str) -> Result<()> {
        let keys = self.keys(parent, key)?;
        let influences = self.reader.model.attachments[attachment].geometry.influences.len();
        let shapes = keys.steps(|key| {
            let numbers = floats(key, "vertices")?;
            if numbers.iter().all(|&number| number == 0.0) {
                return Ok(Vec::new());
            }
            self.reader.expand(key, influences)?;
            let start = key.count("offset")?.unwrap_or(0) as usize;
            let end = start + numbers.len();
            let mut offsets = vec![Vec2::ZERO; influences];
            let Some(part) = bytemuck::cast_slice_mut::<_, f32>(&mut offsets).get_mut(start..end) else {
                let cause =
                    format!("the deform key reaches to number {end}, and its attachment has {}", influences * 2);
                return Err(key.error(Error::OutOfBounds(cause)));
            };
            part.copy_from_slice(&numbers);
            Ok(offsets)
        })?;
        self.animation.deforms.insert(attachment, Deform { keys: shapes, progress: keys.progress()? });
        Ok(())
    }

    fn read_sequence(&mut self, attachment: usize, parent: &Node<'_>) -> Result<()> {
        // A key without a delay keeps that of the key before.
        let mut delay = 0.0;
        let playbacks = self.keys(parent, "sequence")?.steps(|key| {
            let (repeat, is_reversed) = mode(key, "mode", &SEQUENCE_MODES)?;
            delay = float(key, "delay", delay)?;
            Ok(Playback { repeat, is_reversed, first: key.count("index")?.unwrap_or(0) as usize, delay })
        })?;
        self.animation.sequences.insert(attachment, playbacks);
        Ok(())
    }

    /// Each key moves some slots from their places in the setup pose. The others fill the gaps, in their own order.
    fn read_draw_orders(&mut self, animation: &Node<'_>) -> Result<()> {
        let count = self.reader.model.slots.len();
        self.animation.draw_orders =
            self.keys(animation, spelling(animation, "drawOrder", "draworder"))?.steps(|key| {
                self.reader.expand(key, count)?;
                let mut places = vec![None; count];
                let mut is_moved = vec![false; count];
                for node in objects(key, "offsets")? {
                    let slot = self.reader.slots.required(&node, "slot")?;
                    let offset = node.json("offset", "a whole number")?.unwrap_or(0);
                    match slot.checked_add_signed(offset).and_then(|place| places.get_mut(place)) {
                        Some(place @ None) if !is_moved[slot] => *place = Some(slot),
                        _ => {
                            return Err(
                                node.error(format!("the offset {offset} leads to no free place in the draw order"))
                            );
                        }
                    }
                    is_moved[slot] = true;
                }
                let mut others = (0..count).filter(|&slot| !is_moved[slot]);
                Ok(places.into_iter().filter_map(|place| place.or_else(|| others.next())).collect())
            })?;
        Ok(())
    }

    fn read_events(&mut self, animation: &Node<'_>) -> Result<()> {
        self.animation.events = self.keys(animation, "events")?.steps(|key| {
            let event = event(key, &self.reader.events[self.reader.event_names.required(key, "name")?])?;
            self.reader.expand(key, event.string.len()).map(|()| event)
        })?;
        Ok(())
    }
}
