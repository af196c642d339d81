//! Keeps the material table in step with a window's programs, while those still hold the shaders from before a change.

use crate::scene::sync::{Branch, SceneSync};
use crate::{MaterialId, Shader, abi};

/// A branch that `run_material` never has, and for which it returns the sprite's own colour.
const NO_BRANCH: u32 = abi::BRANCH_STACK;

/// The shader that each material had when the programs last matched the scene.
#[derive(Default)]
pub struct DrawnMaterials(Vec<(MaterialId, Shader)>);

impl DrawnMaterials {
    /// Notes the materials of a scene whose shaders the programs hold.
    pub fn remember(&mut self, scene: &SceneSync<'_>) {
        if !scene.materials().eq(self.0.iter().map(|(id, shader)| (*id, shader))) {
            self.0.clear();
            self.0.extend(scene.materials().map(|(id, shader)| (id, shader.clone())));
        }
    }

    /// Points each material at a branch of programs that hold the `compiled` shaders: that of its shader if they have
    /// it, or else that of its earlier shader, or else none.
    pub fn redirect(&mut self, scene: &mut SceneSync<'_>, compiled: &[Shader], is_same_scene: bool) {
        // Loading a scene's file again gives another scene, with the same materials under new ids.
        if !is_same_scene && scene.materials().count() == self.0.len() {
            self.0.iter_mut().zip(scene.materials()).for_each(|((old, _), (new, _))| *old = new);
        }
        let branch_of = |shader: &Shader| compiled.contains(shader).then(|| shader.branch_among(compiled));
        scene.redirect_materials(|id, shader| {
            let earlier = || self.0.iter().find(|(drawn, _)| *drawn == id).and_then(|(_, shader)| branch_of(shader));
            branch_of(shader).map_or_else(|| Branch::StandIn(earlier().unwrap_or(NO_BRANCH)), Branch::Own)
        });
    }
}
