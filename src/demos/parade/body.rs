//! The skeleton of the parade's animals: its bones, and the strips of triangles that they bend.

use super::costumes::{self, COSTUMES, Costume};
use super::moves;
use crate::demos::art::{self, Brush};
use crate::skeleton::{Attachment, BonePose, Slot, Vertex, Weight};
use crate::{Atlas, Result, Skeleton, Vec2};

/// A vertex this far past a joint follows only the bone that starts there, and one as far before it does not at all.
const BEND: f32 = 3.0;

/// Declares the bones, each with its parent and with its joint in the figure's space.
macro_rules! joints {
    ($($name:ident on $parent:ident at $place:expr,)*) => {
        /// A bone. At rest none is turned, and the figure stands on the origin and faces right.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Joint { $($name,)* }

        impl Joint {
            const ALL: &[Self] = &[$(Self::$name,)*];

            fn parent(self) -> Option<Self> {
                Some(match self { $(Self::$name => Self::$parent,)* }).filter(|&parent| parent != self)
            }

            fn place(self) -> Vec2 {
                match self { $(Self::$name => Vec2::from($place),)* }
            }
        }
    };
}

joints! {
    Root on Root at [0.0, 0.0],
    Hips on Root at [0.0, -13.0],
    Chest on Hips at [0.0, -18.0],
    Head on Chest at [0.0, -25.0],
    FarEar on Head at [4.0, -40.0],
    NearEar on Head at [-4.0, -40.0],
    Tail on Hips at [-7.0, -14.0],
    TailTip on Tail at [-12.0, -14.0],
    FarThigh on Hips at [2.0, -13.0],
    FarShin on FarThigh at [2.0, -7.5],
    FarFoot on FarShin at [2.0, -2.0],
    NearThigh on Hips at [-2.0, -13.0],
    NearShin on NearThigh at [-2.0, -7.5],
    NearFoot on NearShin at [-2.0, -2.0],
    FarArm on Chest at [3.0, -22.0],
    FarForearm on FarArm at [3.0, -17.5],
    FarHand on FarForearm at [3.0, -13.0],
    NearArm on Chest at [-3.0, -22.0],
    NearForearm on NearArm at [-3.0, -17.5],
    NearHand on NearForearm at [-3.0, -13.0],
    Flag on FarHand at [1.0, -38.0],
    FlagTip on Flag at [-4.0, -38.0],
}

/// A rectangle of the figure, with a texel for each unit, which is cut into a strip of quads.
struct Part {
    name: &'static str,
    /// The point of the figure from which `edges` and `paint` count.
    origin: [f32; 2],
    /// The left, top, right and bottom.
    edges: [f32; 4],
    /// The direction in which the strip runs, and in which its bones follow each other.
    along: Vec2,
    quads: u32,
    bones: &'static [Joint],
    paint: fn(&mut Brush, &Costume),
    /// Multiplies the costume's colours, so that the far limbs are darker.
    light: f32,
}

/// The parts, from back to front. They have 104 triangles.
fn parts() -> [Part; 13] {
    use Joint::*;
    let rigid = |name, origin, edges, bones, paint| Part {
        name,
        origin,
        edges,
        along: Vec2::Y,
        quads: 1,
        bones,
        paint,
        light: 1.0,
    };
    let strip = |part, along, quads| Part { along, quads, ..part };
    let far = |part| Part { light: 0.8, ..part };
    let arm =
        |name, x, bones| strip(rigid(name, [x, -22.0], [-3.0, -3.0, 3.0, 12.0], bones, costumes::arm), Vec2::Y, 5);
    let leg =
        |name, x, bones| strip(rigid(name, [x, -13.0], [-3.0, -3.0, 3.0, 12.0], bones, costumes::leg), Vec2::Y, 5);
    let foot = |name, x, bones| rigid(name, [x, -2.0], [-3.0, -3.0, 6.0, 3.0], bones, costumes::foot);
    let ear =
        |name, x, bones| strip(rigid(name, [x, -36.0], [-4.0, -12.0, 4.0, 2.0], bones, costumes::ear), -Vec2::Y, 4);
    let flag = rigid("flag", [3.0, -38.0], [-12.0, -4.0, 0.0, 4.0], &[FarHand, Flag, FlagTip], costumes::flag);
    let tail = rigid("tail", [-4.0, -14.0], [-14.0, -5.0, 1.0, 5.0], &[Hips, Tail, TailTip], costumes::tail);
    let coat = rigid("coat", [0.0, -18.0], [-7.0, -8.0, 7.0, 9.0], &[Hips, Chest], costumes::coat);
    [
        strip(flag, -Vec2::X, 6),
        rigid("pole", [3.0, -13.0], [-2.0, -32.0, 2.0, 4.0], &[FarHand], costumes::pole),
        far(arm("far arm", 3.0, &[FarArm, FarForearm, FarHand])),
        strip(tail, -Vec2::X, 6),
        far(leg("far leg", 2.0, &[FarThigh, FarShin])),
        far(foot("far foot", 2.0, &[FarFoot])),
        leg("near leg", -2.0, &[NearThigh, NearShin]),
        foot("near foot", -2.0, &[NearFoot]),
        strip(coat, -Vec2::Y, 5),
        far(ear("far ear", 4.0, &[Head, FarEar])),
        ear("near ear", -4.0, &[Head, NearEar]),
        strip(rigid("head", [1.0, -31.0], [-10.0, -9.0, 12.0, 9.0], &[Head], costumes::head), Vec2::Y, 4),
        arm("near arm", -3.0, &[NearArm, NearForearm, NearHand]),
    ]
}

impl Part {
    fn top_left(&self) -> Vec2 {
        Vec2::from_slice(&self.edges)
    }

    fn size(&self) -> Vec2 {
        Vec2::from_slice(&self.edges[2..]) - self.top_left()
    }

    fn vertex(&self, uv: Vec2) -> Vertex {
        let place = Vec2::from(self.origin) + self.top_left() + uv * self.size();
        // The share of a bone and of all that follow it.
        let share_from = |index: usize| match self.bones.get(index) {
            Some(_) if index == 0 => 1.0,
            Some(bone) => ((place - bone.place()).dot(self.along) / (2.0 * BEND) + 0.5).clamp(0.0, 1.0),
            None => 0.0,
        };
        let weights = self.bones.iter().enumerate().map(|(index, &bone)| {
            Weight::new(bone as usize, place - bone.place(), share_from(index) - share_from(index + 1))
        });
        Vertex::weighted(weights.filter(|weight| weight.weight > 0.0), uv)
    }

    fn attachment(&self, image: usize) -> Attachment {
        let along = self.along.abs();
        let cuts = (0..=self.quads).map(|cut| along * cut as f32 / self.quads as f32);
        let vertices = cuts.flat_map(|uv| [uv, uv + 1.0 - along]).map(|uv| self.vertex(uv));
        let firsts = (0..self.quads).map(|quad| 2 * quad);
        let triangles = firsts.flat_map(|first| [[first, first + 1, first + 2], [first + 2, first + 1, first + 3]]);
        Attachment::mesh(image, vertices, triangles).name(self.name)
    }
}

/// The skeleton, which has a skin for each costume, and its images.
pub fn build() -> Result<(Skeleton, Atlas)> {
    let mut skeleton = Skeleton::default();
    for joint in Joint::ALL {
        let rest = BonePose::at(joint.place() - joint.parent().map_or(Vec2::ZERO, Joint::place));
        skeleton.add_bone(format!("{joint:?}"), joint.parent().map(|parent| parent as usize), rest);
    }
    let parts = parts();
    skeleton.slots = Vec::from_iter(parts.iter().map(|part| Slot::new(part.name)));
    let mut pictures = Vec::new();
    for (skin, costume) in COSTUMES.iter().enumerate() {
        for (slot, part) in parts.iter().enumerate() {
            skeleton.attach(skin, slot, 0, part.attachment(pictures.len()));
            let picture = art::paint(part.size().as_uvec2().into(), |brush| {
                brush.at += part.top_left();
                (part.paint)(brush, costume);
                brush.darken(part.light);
            });
            pictures.push((format!("{}/{}", costume.name, part.name), picture));
        }
        skeleton.skins[skin].name = costume.name.into();
    }
    skeleton.clips = moves::clips(&skeleton);
    Ok((skeleton, Atlas::pack(pictures)?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_animal_has_twenty_bones_and_about_a_hundred_triangles() {
        let (skeleton, _) = super::build().unwrap();
        assert!(skeleton.bones.len() >= 20);
        for skin in &skeleton.skins {
            let shown = skin.entries.iter().map(|entry| skeleton.attachments[entry.attachment].triangles.len());
            assert_eq!(shown.sum::<usize>(), 104);
        }
    }
}
