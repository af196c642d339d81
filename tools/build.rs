//! Compiles `shaders/` to SPIR-V for the library to embed. `abi.glsl` is written from `src/abi`.

#[path = "../src/abi/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the descriptions are used here")]
mod abi;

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
    let abi = abi_glsl()?;
    let compiler = shaderc::Compiler::new()?;
    let mut options = shaderc::CompileOptions::new()?;
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        let content = match name {
            "abi.glsl" => abi.clone(),
            _ => fs::read_to_string(Path::new(folder).join(name)).map_err(|error| error.to_string())?,
        };
        Ok(shaderc::ResolvedInclude { resolved_name: name.into(), content })
    });

    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let kind = match path.extension().and_then(|extension| extension.to_str()) {
            Some("comp") => shaderc::ShaderKind::Compute,
            Some("vert") => shaderc::ShaderKind::Vertex,
            Some("frag") => shaderc::ShaderKind::Fragment,
            _ => continue,
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let spirv = compiler.compile_into_spirv(&fs::read_to_string(&path)?, kind, &name, "main", Some(&options))?;
        fs::write(out.join(format!("{name}.spv")), spirv.as_binary_u8())?;
    }
    Ok(())
}

fn main() {
    println!("cargo::rerun-if-changed=src/abi");
    let out = std::env::var_os("OUT_DIR").unwrap_or_default();
    if let Err(error) = compile_folder("shaders", Path::new(&out)) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
