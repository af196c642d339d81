//! Prepares the `glsl` feature, which compiles users' GLSL into throng's shaders at run time.

mod shader_sources;

use std::env;
use std::path::Path;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    if env::var_os("CARGO_FEATURE_GLSL").is_none() {
        return Ok(());
    }
    // This package's programs then find a shared shaderc at run time in the folder that they were linked against.
    if let (Ok(folder), Ok(_)) = (env::var("SHADERC_LIB_DIR"), env::var("CARGO_CFG_UNIX")) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    let list = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("sources.rs");
    std::fs::write(list, format!("{:?}", Vec::from_iter(shader_sources::read()?)))
}
