//! Users' GLSL: checking it, compiling it into throng's shaders, and bounding its indices and loops there.

mod audit;
mod compiler;
mod indices;
mod loops;
mod names;
mod program;

use crate::{Error, Result, abi, profile};
use compiler::Compiler;
use program::Program;
use std::fmt::Write;
use std::sync::Arc;

/// The path and text of each source file of `shaders/`, as the build script lists them.
const SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// What the compiler calls the user's file, whose real name could hold anything.
const FILE: &str = "throng_material";

/// A kind of code that users write.
#[derive(Clone, Copy)]
struct CodeKind {
    noun: &'static str,
    /// The name of the function that it must define.
    entry: &'static str,
    /// That function's whole signature.
    signature: &'static str,
    /// The file that a shader includes first to hold such code.
    first_include: &'static str,
    /// The stand-in file that such code replaces.
    stand_in: &'static str,
    /// The text of the file that declares what it may call.
    api: &'static str,
    /// Statements that call it, with `ENTRY` for its name.
    call: &'static str,
    /// It is checked as each of these kinds of shader.
    stages: &'static [&'static str],
    /// The turns that its loops may take together, each time that it is called.
    loop_turns: u32,
}

/// A material is checked as a fragment and as a compute shader, so that it can use only what both rasterisers have.
const MATERIAL: CodeKind = CodeKind {
    noun: "material",
    entry: "material",
    signature: "vec4 material(Fragment f)",
    first_include: "materials/first.glsl",
    stand_in: "materials/users_code.glsl",
    api: include_str!("../../../shaders/materials/api.glsl"),
    call: "Fragment f; vec4 color = ENTRY(f);",
    stages: &["check.frag", "check.comp"],
    loop_turns: 60_000,
};

/// A step is checked as a fragment shader too, which refuses any wait for other threads.
const STEP: CodeKind = CodeKind {
    noun: "step",
    entry: "update",
    signature: "void update(inout Agent a)",
    first_include: "steps/first.glsl",
    stand_in: "steps/users_code.glsl",
    api: include_str!("../../../shaders/steps/api.glsl"),
    call: "Agent a; ENTRY(a);",
    stages: &["check.comp", "check.frag"],
    // lavapipe ends all of a thread's loops after 65,535 turns. This comes first, so every device stops alike.
    loop_turns: 60_000,
};

/// Compiles `file` from the sources of `shaders/`, to which `text` is added as the file `added`, or replaces it.
fn compile(file: &str, added: &str, text: &str) -> Result<Vec<u8>, shaderc::Error> {
    Compiler::new(&[&[(added, text)], SOURCES].concat())?.compile(file)
}

impl CodeKind {
    /// The type, name and arguments of each function that it may call.
    fn functions(self) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
        self.api.lines().filter_map(|line| {
            let (kind, rest) = line.strip_suffix(");")?.split_once(' ')?;
            rest.split_once('(').map(|(name, arguments)| (kind, name, arguments))
        })
    }

    fn isolated(self, name: &str, glsl: &str) -> Result<String> {
        let text = format!("#version 460\n#line 1 \"{FILE}\"\n{}\n", glsl.trim_start_matches('\u{feff}'));
        let text = Compiler::new(&[(FILE, &text)]).and_then(|compiler| compiler.preprocess(FILE));
        let text = names::isolated(&text.map_err(|error| explained(name, error))?, self);
        text.map_err(|(line, cause)| Error::Shader(format!("{name}:{line}: {cause}")))
    }

    /// Compiles it in a whole shader, in which it calls functions that do nothing.
    fn checked(self, name: &str, glsl: &str) -> Result<String> {
        let _zone = profile::zone("check shader");
        let (code, noun) = (self.isolated(name, glsl)?, self.noun);
        let stub = |(kind, name, arguments)| match kind {
            "void" => format!("void {name}({arguments}) {{}}"),
            _ => format!("{kind} {name}({arguments}) {{ {kind} nothing; return nothing; }}"),
        };
        let (stubs, call) = (
            self.functions().map(stub).collect::<String>(),
            self.call.replace("ENTRY", &[names::PREFIX, self.entry].concat()),
        );
        let text = format!(
            "#version 460\n#include \"{}\"\n{stubs}\n{} void main() {{ {call} }}",
            self.first_include,
            code.trim_end()
        );
        for (index, &stage) in self.stages.iter().enumerate() {
            let advice = match stage {
                _ if index == 0 => String::new(),
                "check.comp" => format!(
                    "\n{name}: a material cannot use derivatives or discard: use f.gradient, and return vec4(0.0)"
                ),
                _ => format!("\n{name}: a step cannot wait for other threads"),
            };
            let spirv = compile(stage, stage, &text)
                .map_err(|error| Error::Shader(format!("{}{advice}", explained(name, error))))?;
            audit::check_alone(&parsed(name, &spirv)?)
                .map_err(|fault| Error::Shader(format!("{name}: a {noun} cannot {fault}")))?;
        }
        Ok(code)
    }

    /// The SPIR-V of a file of `shaders/` that has `code` in place of the stand-in, made safe to run.
    fn linked(self, file: &str, code: &str) -> Result<Vec<u8>> {
        let spirv = compile(file, self.stand_in, &format!("{}\n{code}", self.api))
            .map_err(|error| explained(self.noun, error))?;
        let mut program = parsed(self.noun, &spirv)?;
        audit::check_memory(&program)
            .map_err(|fault| Error::Shader(format!("a scene's {}s together cannot {fault}", self.noun)))?;
        indices::clamp_all(&mut program);
        loops::bound_all(&mut program, self.loop_turns);
        Ok(program.assemble())
    }
}

fn parsed(name: &str, spirv: &[u8]) -> Result<Program> {
    Program::parse(spirv).map_err(|cause| Error::Shader(format!("{name}: {cause}")))
}

/// The compiler's messages, in the user's own names.
fn explained(name: &str, error: shaderc::Error) -> Error {
    let shaderc::Error::CompilationError(_, text) = error else { return Error::Shader(format!("{name}: {error}")) };
    let lines = text.lines().filter(|line| !line.contains("compilation terminated") && !line.ends_with("generated."));
    let hidden = |line: &str| line.contains(names::PREFIX) && line.contains("no matching overloaded function");
    let note =
        |line| if hidden(line) { " (a function that the file defines hides all others of its name)" } else { "" };
    let text = lines.map(|line| line.to_owned() + note(line)).collect::<Vec<_>>().join("\n").replace(names::PREFIX, "");
    Error::Shader(text.replace("check.frag", FILE).replace("check.comp", FILE).replace(FILE, name))
}

/// Checks a material's GLSL, and returns it ready for [`link_materials`]. `name` stands for its file in errors.
pub fn check_material(name: &str, glsl: &str) -> Result<Arc<str>> {
    MATERIAL.checked(name, glsl).map(Arc::from)
}

/// Checks a step's GLSL, and returns it ready for [`link_step`].
pub fn check_step(name: &str, glsl: &str) -> Result<Arc<str>> {
    STEP.checked(name, glsl).map(Arc::from)
}

/// The SPIR-V of a file of `shaders/`, with a branch for each of these checked materials, in order.
pub fn link_materials(file: &str, codes: &[&str]) -> Result<Vec<u8>> {
    let _zone = profile::zone("compile materials");
    let (mut text, mut cases) = (String::new(), String::new());
    for (branch, code) in (abi::FIRST_USERS_BRANCH..).zip(codes) {
        let prefix = format!("{}{branch}x", names::PREFIX);
        _ = writeln!(text, "{}", code.replace(names::PREFIX, &prefix));
        _ = writeln!(cases, "case {branch}: return {prefix}material(f);");
    }
    _ = write!(text, "vec4 run_users_material(uint b, Fragment f) {{\nswitch (b) {{\n{cases}}}\nreturn f.color;\n}}");
    MATERIAL.linked(file, &text)
}

/// The SPIR-V of `steps/step.comp` with a checked step inside.
pub fn link_step(code: &str) -> Result<Vec<u8>> {
    STEP.linked("steps/step.comp", &format!("{code}\nvoid run_step(inout Agent a) {{ {}update(a); }}", names::PREFIX))
}

#[cfg(test)]
mod tests;
