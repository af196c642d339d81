//! shaderc, set up alike for `tools/shaders` and for users' GLSL.

use shaderc::{CompileOptions, Error, ShaderKind};
use std::sync::OnceLock;

/// Compiles named sources, which may include each other.
pub struct Compiler<'a> {
    compiler: &'static shaderc::Compiler,
    files: &'a [(&'a str, &'a str)],
}

impl<'a> Compiler<'a> {
    /// Of two files with one name, the first counts.
    pub fn new(files: &'a [(&'a str, &'a str)]) -> Result<Self, Error> {
        // glslang parses its built-in functions anew whenever its last compiler has gone.
        static SHARED: OnceLock<Result<shaderc::Compiler, String>> = OnceLock::new();
        let shared = SHARED.get_or_init(|| shaderc::Compiler::new().map_err(|error| error.to_string()));
        Ok(Self { compiler: shared.as_ref().map_err(|error| Error::InitializationError(error.clone()))?, files })
    }

    fn text(&self, name: &str) -> Result<&'a str, String> {
        let found = self.files.iter().find(|file| file.0 == name);
        found.map(|file| file.1).ok_or_else(|| "files cannot be included".into())
    }

    fn options(&self) -> Result<CompileOptions<'_>, Error> {
        let mut options = CompileOptions::new()?;
        options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
        options.set_warnings_as_errors();
        options.set_include_callback(|name, _, _, _| {
            Ok(shaderc::ResolvedInclude { resolved_name: name.into(), content: self.text(name)?.into() })
        });
        Ok(options)
    }

    /// The SPIR-V of a file, for the stage that its extension names.
    pub fn compile(&self, name: &str) -> Result<Vec<u8>, Error> {
        let kind = match name.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ => ShaderKind::Compute,
        };
        let text = self.text(name).map_err(Error::InternalError)?;
        Ok(self.compiler.compile_into_spirv(text, kind, name, "main", Some(&self.options()?))?.as_binary_u8().to_vec())
    }

    /// A file without its comments and macros. `#line` directives keep its line numbers.
    pub fn preprocess(&self, name: &str) -> Result<String, Error> {
        let text = self.text(name).map_err(Error::InternalError)?;
        Ok(self.compiler.preprocess(text, name, "main", Some(&self.options()?))?.as_text())
    }
}
