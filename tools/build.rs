//! Compiles `shaders/` to SPIR-V for the library to embed. `abi.glsl` is written from `src/abi`. The
//! sources are embedded too, for the shaders that hold materials.

#[path = "../src/abi/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the descriptions are used here")]
mod abi;

#[path = "../src/glsl/compiler.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod compiler;

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

fn pointer_types(glsl: &mut String, element: &str, size: usize) -> std::fmt::Result {
    let align = 1 << size.trailing_zeros().min(4);
    for (prefix, access) in [("Ref", "readonly "), ("Mut", "")] {
        let layout = format!("layout(buffer_reference, std430, buffer_reference_align = {align})");
        writeln!(glsl, "{layout} {access}buffer {prefix}_{element} {{ {element} at[]; }};")?;
    }
    Ok(())
}

fn abi_glsl() -> Result<String, std::fmt::Error> {
    let mut glsl = String::from("#extension GL_EXT_buffer_reference : require\n");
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
    Ok(glsl)
}

fn compile_folder(folder: &str, out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut sources = vec![("abi.glsl".to_owned(), abi_glsl()?)];
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            sources.push((entry.file_name().to_string_lossy().into_owned(), fs::read_to_string(entry.path())?));
        }
    }
    sources.sort();
    fs::write(out.join("sources.rs"), format!("{sources:?}"))?;

    let files: Vec<_> = sources.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let compiler = compiler::Compiler::new(&files)?;
    for (name, _) in files.iter().filter(|(name, _)| !name.ends_with(".glsl")) {
        fs::write(out.join(format!("{name}.spv")), compiler.compile(name)?)?;
    }
    Ok(())
}

/// Lets this package's programs find a shared shaderc at run time in the folder that they were linked against.
fn record_shaderc_folder() {
    if let (Ok(folder), Ok(_)) = (std::env::var("SHADERC_LIB_DIR"), std::env::var("CARGO_CFG_UNIX")) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}

fn main() {
    record_shaderc_folder();
    println!("cargo::rerun-if-changed=src/abi");
    let out = std::env::var_os("OUT_DIR").unwrap_or_default();
    if let Err(error) = compile_folder("shaders", Path::new(&out)) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
