//! Compiles `shaders/` into `shaders/spirv`. `tools/shaders` runs its `main`, and `cargo test` its tests.
//!
//! A digest of each shader's sources and SPIR-V tells whether it is up to date. Compiling it again would not, since each
//! release of shaderc writes slightly different SPIR-V.
#![cfg_attr(test, allow(clippy::unwrap_used, reason = "a test fails by panicking"))]

#[path = "../src/abi/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the descriptions are used here")]
mod abi;
#[path = "../src/glsl/users/compiler.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod compiler;
mod shader_sources;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The source that is generated from `src/abi`.
const ABI: &str = "common/abi.glsl";
/// One line for each shader: its digest and its path.
const DIGESTS: &str = "shaders/spirv/digests.txt";

/// The text of each file of `shaders/` by its path.
type Sources = BTreeMap<String, String>;

/// Declares the GLSL twins of `Ref<T>` and `Mut<T>` for one element type.
fn pointer_types(glsl: &mut String, element: &str, size: usize) -> std::fmt::Result {
    let align = 1 << size.trailing_zeros().min(4);
    for (prefix, access) in [("Ref", "readonly "), ("Mut", "")] {
        let layout = format!("layout(buffer_reference, std430, buffer_reference_align = {align})");
        writeln!(glsl, "{layout} {access}buffer {prefix}_{element} {{ {element} at[]; }};")?;
    }
    Ok(())
}

/// The text of the file [`ABI`].
fn abi_glsl() -> Result<String, std::fmt::Error> {
    let mut glsl =
        String::from("// Written by tools/shaders from src/abi, which describes each name. Edit that instead.\n");
    glsl.push_str("#ifndef ABI_GLSL\n#define ABI_GLSL\n#extension GL_EXT_buffer_reference : require\n");
    for (name, value) in abi::defines() {
        writeln!(glsl, "#define {name} {value}")?;
    }
    for (element, size) in [("uint", 4), ("float", 4), ("uvec2", 8), ("vec2", 8), ("uvec4", 16), ("vec4", 16)] {
        pointer_types(&mut glsl, element, size)?;
    }
    for layout in abi::layouts() {
        writeln!(glsl, "struct {} {{", layout.name)?;
        for field in &layout.fields {
            writeln!(glsl, "    {} {};", field.glsl, field.name)?;
        }
        writeln!(glsl, "}};")?;
        if !layout.name.ends_with("Args") {
            pointer_types(&mut glsl, layout.name, layout.size)?;
        }
    }
    Ok(glsl + "#endif\n")
}

fn spirv_path(shader: &str) -> PathBuf {
    format!("shaders/spirv/{shader}.spv").into()
}

/// The sources that are whole shaders, and not includes.
fn shaders(sources: &Sources) -> impl Iterator<Item = &str> {
    sources.keys().map(String::as_str).filter(|path| !path.ends_with(".glsl"))
}

/// A shader's line of [`DIGESTS`], from its SPIR-V and all that it includes, as they are now.
fn digest_line(sources: &Sources, shader: &str) -> String {
    let mut digest = crc32fast::Hasher::new();
    digest.update(&fs::read(spirv_path(shader)).unwrap_or_default());
    let (mut files, mut next) = (vec![shader], 0);
    while let Some(&file) = files.get(next) {
        let text = sources.get(file).map_or("", String::as_str);
        digest.update(text.as_bytes());
        for include in text.lines().filter_map(|line| line.trim().strip_prefix("#include")?.split('"').nth(1)) {
            if !files.contains(&include) {
                files.push(include);
            }
        }
        next += 1;
    }
    format!("{:08x} {shader}", digest.finalize())
}

/// The shaders whose SPIR-V was not compiled from their present sources.
fn stale(sources: &Sources) -> Vec<&str> {
    let recorded = fs::read_to_string(DIGESTS).unwrap_or_default();
    shaders(sources).filter(|shader| !recorded.contains(&digest_line(sources, shader))).collect()
}

/// The SPIR-V files whose shaders are gone.
fn orphans(sources: &Sources) -> std::io::Result<Vec<PathBuf>> {
    let compiled = shader_sources::list(&[".spv"])?.into_iter().map(|path| Path::new("shaders").join(path));
    Ok(compiled.filter(|path| shaders(sources).all(|shader| spirv_path(shader) != *path)).collect())
}

fn compile(sources: &Sources, shader: &str) -> Result<Vec<u8>, shaderc::Error> {
    let files = Vec::from_iter(sources.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    compiler::Compiler::new(&files)?.compile(shader)
}

/// Writes a file only if it differs, so that Cargo does not rebuild for nothing.
fn update(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    println!("{}", path.display());
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, bytes)
}

fn update_all() -> Result<(), Box<dyn Error>> {
    update(&Path::new("shaders").join(ABI), abi_glsl()?.as_bytes())?;
    let sources = shader_sources::read()?;
    for shader in stale(&sources) {
        update(&spirv_path(shader), &compile(&sources, shader)?)?;
    }
    orphans(&sources)?.into_iter().try_for_each(fs::remove_file)?;
    let digests = String::from_iter(shaders(&sources).map(|shader| digest_line(&sources, shader) + "\n"));
    Ok(update(Path::new(DIGESTS), digests.as_bytes())?)
}

fn main() -> ExitCode {
    update_all().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn the_committed_spirv_is_compiled_from_the_present_sources() {
    let sources = shader_sources::read().unwrap();
    assert!(sources[ABI] == abi_glsl().unwrap(), "src/abi has changed: run tools/shaders");
    assert_eq!(stale(&sources), [""; 0], "run tools/shaders");
    assert_eq!(orphans(&sources).unwrap(), Vec::<PathBuf>::new(), "run tools/shaders");
}

#[test]
fn an_edit_to_an_include_makes_just_its_shaders_stale() {
    let mut sources = shader_sources::read().unwrap();
    sources.get_mut("occlude/walk.glsl").unwrap().push('\n');
    assert_eq!(stale(&sources), ["occlude/mark.comp", "occlude/test.comp"]);
}

#[test]
fn every_include_brings_all_that_it_needs() {
    let mut sources = shader_sources::read().unwrap();
    for include in Vec::from_iter(sources.keys().filter(|path| path.ends_with(".glsl")).cloned()) {
        // One that holds the `main` of several shaders is compiled whole with each of those.
        if sources[&include].contains("void main()") {
            continue;
        }
        // It gets the definitions of a shader that includes it, or else of one in its folder. Shared folders get push
        // constants that have a pass.
        let folder = include.split('/').next().unwrap();
        let includers = shaders(&sources).filter(|shader| sources[*shader].contains(&format!("\"{include}\"")));
        let head = includers
            .chain(shaders(&sources).filter(|shader| shader.starts_with(folder)))
            .filter_map(|shader| sources[shader].split("#include").next())
            .find(|head| head.contains("#define ARGS"))
            .unwrap_or("#define ARGS CullArgs");
        let defines = Vec::from_iter(head.lines().filter(|line| line.starts_with("#define"))).join("\n");
        let text = format!("#version 460\n{defines}\n#include \"{include}\"\nvoid main() {{}}");
        sources.insert("alone.comp".into(), text);
        compile(&sources, "alone.comp").unwrap_or_else(|error| panic!("{include}: {error}"));
    }
}
