//! The JSON scene file. Each section has a module with its entries, which `root` parses and `build` adds to a scene.

mod animate;
mod atlases;
mod build;
mod document;
mod effects;
mod groups;
mod image_maps;
mod json;
mod json_tree;
mod lights;
mod loaded;
mod maps;
mod masks;
mod material_list;
mod materials;
mod meshes;
mod motion;
mod names;
mod passes;
mod refresh;
mod resolver;
mod root;
mod skeletons;
mod sprites;
mod texts;
mod undrawn;
mod values;
mod warnings;

pub use document::{Document, Part};
pub use loaded::SceneFile;
pub use refresh::DetachedSceneFile;
