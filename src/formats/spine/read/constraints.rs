//! IK, transform and path constraints.

use super::fields::{check_limit, flag, float, mode, objects};
use super::keys::{Column, row};
use super::{MAX_ITEMS, Reader, local, name_of};
use crate::Result;
use crate::formats::spine::model::{
    Constraint, ConstraintKind, Controls, IkSwitches, PathConstraint, Spacing, TransformConstraint, Turning,
};
use crate::formats::tree::Node;

type Control = Column<Controls>;

pub const IK: [Control; 2] = [
    Control::new("mix", 1.0, |controls| &mut controls.mix_rotation),
    Control::new("softness", 0.0, |controls| &mut controls.softness),
];
/// The mixes of a transform constraint, in the order of their curves.
pub const MIXES: [Control; 6] = [
    Control::new("mixRotate", 1.0, |controls| &mut controls.mix_rotation).formerly("rotateMix"),
    Control::new("mixX", 1.0, |controls| &mut controls.mix_position.x).formerly("translateMix"),
    Control::repeating("mixY", |controls| &mut controls.mix_position.y),
    Control::new("mixScaleX", 1.0, |controls| &mut controls.mix_scale.x).formerly("scaleMix"),
    Control::repeating("mixScaleY", |controls| &mut controls.mix_scale.y),
    Control::new("mixShearY", 1.0, |controls| &mut controls.mix_shear).formerly("shearMix"),
];
/// A path constraint has the first so many of the [`MIXES`].
pub const PATH_MIXES: usize = 3;
pub const POSITION: [Control; 1] = [Control::new("value", 0.0, |controls| &mut controls.position).formerly("position")];
pub const SPACING: [Control; 1] = [Control::new("value", 0.0, |controls| &mut controls.spacing).formerly("spacing")];

#[derive(Clone, Copy)]
enum Family {
    Ik,
    Transform,
    Path,
}

pub fn switches(node: &Node<'_>) -> Result<IkSwitches> {
    Ok(IkSwitches {
        bends_anticlockwise: flag(node, "bendPositive", true)?,
        compresses: flag(node, "compress", false)?,
        stretches: flag(node, "stretch", false)?,
    })
}

fn controls(node: &Node<'_>, family: Family) -> Result<Controls> {
    let columns: &[Control] = if matches!(family, Family::Ik) { &IK } else { &MIXES };
    let mut controls = Controls {
        position: float(node, "position", 0.0)?,
        spacing: float(node, "spacing", 0.0)?,
        switches: switches(node)?,
        ..Controls::default()
    };
    for (column, value) in columns.iter().zip(row(node, columns)?) {
        *(column.field)(&mut controls) = value;
    }
    Ok(controls)
}

impl Reader {
    pub(super) fn read_constraints(&mut self, root: &Node<'_>) -> Result<()> {
        let mut all = Vec::new();
        for (key, family) in [("ik", Family::Ik), ("transform", Family::Transform), ("path", Family::Path)] {
            for node in objects(root, key)? {
                all.push((node.count("order")?.unwrap_or(0), family, node));
            }
        }
        check_limit(root, "constraints", all.len(), MAX_ITEMS)?;
        all.sort_by_key(|&(order, ..)| order);
        for (index, (_, family, node)) in all.into_iter().enumerate() {
            let constraint = self.constraint(&node, family)?;
            let names = match family {
                Family::Ik => &mut self.iks,
                Family::Transform => &mut self.transforms,
                Family::Path => &mut self.paths,
            };
            names.define(&node, &constraint.name, index)?;
            self.model.constraints.push(constraint);
        }
        let physics = objects(root, "physics")?;
        if let Some(first) = physics.first() {
            let count = physics.len();
            first
                .place
                .warn(format!("physics is not simulated, so each physics constraint is left out ({count} in all)"));
        }
        Ok(())
    }

    fn constraint(&self, node: &Node<'_>, family: Family) -> Result<Constraint> {
        let name = name_of(node)?;
        let bones = self.bones.list(node, "bones")?;
        check_limit(node, "bones in a constraint", bones.len(), MAX_ITEMS)?;
        let refuse = |rule| Err(node.error(format!("the constraint {name:?} needs {rule}")));
        let kind = match (family, &bones[..]) {
            (Family::Ik, [] | [_, _, _, ..]) => return refuse("one bone or two"),
            (Family::Ik, &[upper, lower]) if self.model.bones[lower].parent != Some(upper) => {
                return refuse("its second bone to be a child of its first");
            }
            (Family::Ik, _) => ConstraintKind::Ik {
                target: self.bones.required(node, "target")?,
                is_uniform: flag(node, "uniform", false)?,
            },
            (Family::Transform, _) => ConstraintKind::Transform(TransformConstraint {
                target: self.bones.required(node, "target")?,
                offset: local(node, 0.0)?,
                is_local: flag(node, "local", false)?,
                is_relative: flag(node, "relative", false)?,
            }),
            (Family::Path, _) => ConstraintKind::Path(self.path_constraint(node)?),
        };
        Ok(Constraint { name, bones, kind, setup: controls(node, family)?, needs_skin: flag(node, "skin", false)? })
    }

    fn path_constraint(&self, node: &Node<'_>) -> Result<PathConstraint> {
        let spacings = [
            ("length", Spacing::Length),
            ("fixed", Spacing::Fixed),
            ("percent", Spacing::Percent),
            ("proportional", Spacing::Proportional),
        ];
        let turnings = [("tangent", Turning::Tangent), ("chain", Turning::Chain), ("chainScale", Turning::ChainScale)];
        Ok(PathConstraint {
            slot: self.slots.required(node, "target")?,
            is_position_fraction: mode(node, "positionMode", &[("percent", true), ("fixed", false)])?,
            spacing: mode(node, "spacingMode", &spacings)?,
            turning: mode(node, "rotateMode", &turnings)?,
            rotation: float(node, "rotation", 0.0)?,
        })
    }
}
