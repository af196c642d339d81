//! Stands in for the compiler without the `glsl` feature, and refuses all GLSL.

use crate::{Error, Result};
use std::sync::Arc;

fn refuse<T>(name: &str) -> Result<T> {
    Err(Error::Unsupported(format!("{name}: this program cannot compile GLSL: build it with throng's `glsl` feature")))
}

pub fn check_material(name: &str, _glsl: &str) -> Result<Arc<str>> {
    refuse(name)
}

pub fn check_step(name: &str, _glsl: &str) -> Result<Arc<str>> {
    refuse(name)
}

pub fn link_materials(file: &str, _codes: &[&str]) -> Result<Vec<u8>> {
    refuse(file)
}

pub fn link_step(_code: &str) -> Result<Vec<u8>> {
    refuse("step")
}
