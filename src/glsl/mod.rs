//! The shaders of materials and compute steps. Built-in materials are part of throng's committed SPIR-V. Users' GLSL is
//! compiled at run time, which needs the `glsl` feature.

#[cfg_attr(not(feature = "glsl"), path = "absent.rs")]
mod users;

use crate::{Result, abi};
use std::path::Path;
use std::sync::Arc;

/// The code of a [`Material`](crate::Material): a built-in one's, or GLSL that is known to compile. The GLSL defines
/// `vec4 material(Fragment f)`, and may define any functions, structs, constants and macros, which no other shader sees.
/// Checking it needs no device.
///
/// ```
/// use throng::Shader;
///
/// Shader::new("grey.glsl", "vec4 material(Fragment f) { return vec4(f.color.ggg, f.color.a); }")?;
/// let broken = Shader::new("grey.glsl", "vec4 material(Fragment f) {\n return f.colour; }");
/// assert!(broken.is_err_and(|error| error.to_string().starts_with("grey.glsl:2:")));
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shader(Code);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Code {
    /// A user's GLSL, preprocessed, with a prefix on its global names. It sorts first, so that its index in a sorted
    /// list does not count the built-in ones.
    Users(Arc<str>),
    /// One of the `BRANCH_` values.
    BuiltIn(u32),
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Code::Users(glsl) => write!(f, "Shader({} bytes)", glsl.len()),
            Code::BuiltIn(branch) => write!(f, "Shader(built-in {branch})"),
        }
    }
}

impl Shader {
    /// Reads and checks a file. Needs the `glsl` feature.
    #[cfg(feature = "glsl")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file(path.as_ref())
    }

    /// Checks GLSL. `name` stands for its file in errors. An index outside an array, vector or matrix is clamped,
    /// and its loops end after 60,000 turns in all for one pixel. Needs the `glsl` feature.
    ///
    /// # Errors
    /// [`Error::Shader`](crate::Error::Shader), with the line and the cause.
    #[cfg(feature = "glsl")]
    pub fn new(name: &str, glsl: &str) -> Result<Self> {
        users::check_material(name, glsl).map(|code| Self(Code::Users(code)))
    }

    /// As `load`, but without the `glsl` feature it is there to refuse the file.
    #[cfg_attr(not(any(feature = "glsl", feature = "formats")), allow(dead_code))]
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        check_file(path, users::check_material).map(|code| Self(Code::Users(code)))
    }

    pub(crate) fn built_in(branch: u32) -> Self {
        Self(Code::BuiltIn(branch))
    }

    pub(crate) fn is_users(&self) -> bool {
        matches!(self.0, Code::Users(_))
    }

    /// Its branch of `run_material`, in a scene that has these distinct shaders, sorted.
    pub(crate) fn branch_among(&self, sorted: &[Self]) -> u32 {
        match self.0 {
            Code::Users(_) => abi::FIRST_USERS_BRANCH + sorted.partition_point(|other| other < self) as u32,
            Code::BuiltIn(branch) => branch,
        }
    }
}

/// The GLSL of a [`Compute`](crate::Compute), known to compile. It defines `void update(inout Agent a)`, under the
/// rules of a [`Shader`].
#[derive(Clone, PartialEq, Eq)]
pub struct StepShader(Arc<str>);

impl std::fmt::Debug for StepShader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "StepShader({} bytes)", self.0.len())
    }
}

impl StepShader {
    /// Reads and checks a file. Needs the `glsl` feature.
    #[cfg(feature = "glsl")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file(path.as_ref())
    }

    /// Checks GLSL. `name` stands for its file in errors. An index outside an array, vector or matrix is clamped,
    /// and its loops end after 60,000 turns in all for one sprite's step. Needs the `glsl` feature.
    #[cfg(feature = "glsl")]
    pub fn new(name: &str, glsl: &str) -> Result<Self> {
        users::check_step(name, glsl).map(Self)
    }

    /// As `load`, but without the `glsl` feature it is there to refuse the file.
    #[cfg_attr(not(any(feature = "glsl", feature = "formats")), allow(dead_code))]
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        check_file(path, users::check_step).map(Self)
    }

    /// The SPIR-V of `steps/step.comp` with this step inside.
    pub(crate) fn link(&self) -> Result<Vec<u8>> {
        users::link_step(&self.0)
    }
}

fn check_file(path: &Path, check: fn(&str, &str) -> Result<Arc<str>>) -> Result<Arc<str>> {
    check(&path.display().to_string(), &crate::files::read_text(path)?)
}

/// The specialisation constant `BUILT_IN_MATERIALS` for a scene with these shaders.
pub(crate) fn built_in_mask(shaders: &[Shader]) -> u32 {
    let bit = |shader: &Shader| if let Code::BuiltIn(branch) = shader.0 { 1 << branch } else { 0 };
    shaders.iter().fold(0, |mask, shader| mask | bit(shader))
}

/// The SPIR-V of a file of `shaders/`, with a branch for each of users' materials among these sorted shaders.
pub(crate) fn link_materials(file: &str, sorted: &[Shader]) -> Result<Vec<u8>> {
    let codes = sorted.iter().filter_map(|shader| if let Code::Users(code) = &shader.0 { Some(&**code) } else { None });
    users::link_materials(file, &Vec::from_iter(codes))
}
