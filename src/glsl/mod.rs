//! Users' GLSL: checking it, compiling it into throng's shaders, and bounding its indices and loops there.

mod audit;
mod compiler;
mod indices;
mod loops;
mod names;
mod program;

use crate::{Error, Result, profile};
use compiler::Compiler;
use program::Program;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

/// The files of `shaders/`.
const SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// What the compiler calls the user's file, whose real name could hold anything.
const FILE: &str = "throng_material";

/// A kind of code that users write.
#[derive(Clone, Copy)]
struct Kind {
    noun: &'static str,
    /// The function that it must define, as a name and in full.
    entry: &'static str,
    signature: &'static str,
    /// The file that shaders which hold it start with, and the text of the one that declares what it may call.
    start: &'static str,
    api: &'static str,
    /// Statements that call it, with `ENTRY` for its name.
    call: &'static str,
    /// It is checked as each of these kinds of shader.
    stages: &'static [&'static str],
    /// The turns that its loops may take together, each time that it is called.
    loop_turns: u32,
}

/// It is checked as both kinds of shader, which leaves only what means the same however pixels are found.
const MATERIAL: Kind = Kind {
    noun: "material",
    entry: "material",
    signature: "vec4 material(Fragment f)",
    start: "materials.glsl",
    api: include_str!("../../shaders/material_api.glsl"),
    call: "Fragment f; vec4 color = ENTRY(f);",
    stages: &["check.frag", "check.comp"],
    loop_turns: 60_000,
};

/// As a fragment shader, it cannot wait for other threads.
const STEP: Kind = Kind {
    noun: "step",
    entry: "update",
    signature: "void update(inout Agent a)",
    start: "steps.glsl",
    api: include_str!("../../shaders/step_api.glsl"),
    call: "Agent a; ENTRY(a);",
    stages: &["check.comp", "check.frag"],
    // lavapipe ends all of a thread's loops after 65,535 turns. This comes first, so every device stops alike.
    loop_turns: 60_000,
};

/// The GLSL of a [`Material`](crate::Material), known to compile. It defines `vec4 material(Fragment f)`, and may
/// define any functions, structs, constants and macros, which no other shader sees. It needs no device.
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
pub struct Shader(Arc<str>);

impl std::fmt::Debug for Shader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Shader({} bytes)", self.0.len())
    }
}

impl Shader {
    /// Reads and checks a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(&path.display().to_string(), &crate::files::read_text(path)?)
    }

    /// Checks GLSL. `name` stands for its file in errors. An index outside an array, vector or matrix is clamped,
    /// and its loops end after 60,000 turns in all for one pixel.
    ///
    /// # Errors
    /// [`Error::Shader`], with the line and the cause.
    pub fn new(name: &str, glsl: &str) -> Result<Self> {
        MATERIAL.checked(name, glsl).map(|text| Self(text.into()))
    }

    pub(crate) fn unchecked(name: &str, glsl: &str) -> Result<Self> {
        MATERIAL.isolated(name, glsl).map(|text| Self(text.into()))
    }
}

/// The GLSL of a [`Compute`](crate::Compute), known to compile. It defines `void update(inout Agent a)`, under the
/// rules of a [`Shader`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepShader(Shader);

impl StepShader {
    /// Reads and checks a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(&path.display().to_string(), &crate::files::read_text(path)?)
    }

    /// Checks GLSL. `name` stands for its file in errors. An index outside an array, vector or matrix is clamped,
    /// and its loops end after 60,000 turns in all for one sprite's step.
    pub fn new(name: &str, glsl: &str) -> Result<Self> {
        STEP.checked(name, glsl).map(|text| Self(Shader(text.into())))
    }

    /// The SPIR-V of `step.comp` with it inside.
    pub(crate) fn link(&self) -> Result<Vec<u8>> {
        let text = format!("{}\nvoid run_step(inout Agent a) {{ {}update(a); }}", self.0.0, names::PREFIX);
        STEP.linked("step.comp", ("step_code.glsl", &text))
    }
}

/// Compiles a file of `shaders/`, or `own`, which also takes the place of any file of its name.
fn compile(file: &str, own: (&str, &str)) -> Result<Vec<u8>, shaderc::Error> {
    Compiler::new(&[&[own], SOURCES].concat())?.compile(file)
}

impl Kind {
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
        let text =
            format!("#version 460\n#include \"{}\"\n{stubs}\n{} void main() {{ {call} }}", self.start, code.trim_end());
        for (index, &stage) in self.stages.iter().enumerate() {
            let advice = match stage {
                _ if index == 0 => String::new(),
                "check.comp" => format!(
                    "\n{name}: a material cannot use derivatives or discard: use f.gradient, and return vec4(0.0)"
                ),
                _ => format!("\n{name}: a step cannot wait for other threads"),
            };
            let spirv = compile(stage, (stage, &text))
                .map_err(|error| Error::Shader(format!("{}{advice}", explained(name, error))))?;
            audit::check_alone(&parsed(name, &spirv)?)
                .map_err(|fault| Error::Shader(format!("{name}: a {noun} cannot {fault}")))?;
        }
        Ok(code)
    }

    /// The SPIR-V of a file of `shaders/` that includes `own`, in which users' code has been made safe to run.
    fn linked(self, file: &str, own: (&str, &str)) -> Result<Vec<u8>> {
        let spirv = compile(file, own).map_err(|error| explained(self.noun, error))?;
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

/// The SPIR-V of a file of `shaders/`, with a branch for each of these shaders.
pub(crate) fn link(file: &str, shaders: &[Shader]) -> Result<Vec<u8>> {
    let _zone = profile::zone("compile materials");
    let (mut text, mut branches) = (String::new(), String::new());
    for (index, shader) in shaders.iter().enumerate() {
        let prefix = format!("{}{index}x", names::PREFIX);
        _ = writeln!(text, "{}", shader.0.replace(names::PREFIX, &prefix));
        _ = writeln!(branches, "case {index}: return {prefix}material(f);");
    }
    _ = write!(
        text,
        "vec4 run_material(uint shader, Fragment f) {{\nswitch (shader) {{\n{branches}}}\nreturn f.color;\n}}"
    );
    MATERIAL.linked(file, ("material_branches.glsl", &text))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "vec4 material(Fragment f) { return f.color; }";

    #[test]
    fn errors_name_the_file_the_line_and_the_cause() {
        for (glsl, wanted) in [
            ("// one\n/* two\n*/ vec4 material(Fragment f) {\n  return nope;\n}", "a \"b\".glsl:4: error: 'nope'"),
            (
                "#define A 1\r\n\r\nfloat g(float x) { return x; }\r\nvec4 material(Fragment f) { return vec4(g()); }",
                ":4: error: 'g'",
            ),
            ("\n#error stop", ":2: error: '#error' : stop"),
            ("\n\nuniform float speed;", ":3: a material cannot use `uniform`"),
            ("#extension GL_EXT_buffer_reference : require", ":1: a material cannot use `#extension`"),
            ("#include \"abi.glsl\"", ":1: error: '#include' : files cannot be included"),
            ("vec4 main() { return vec4(1.0); }", "must define `vec4 material(Fragment f)`"),
            ("vec4 material(Fragment f) {\n discard; return f.color; }", ":2: error: 'discard'"),
            ("vec4 material(Fragment f) { return dFdx(f.color); }", "use f.gradient"),
            ("vec4 material(Fragment f) { return vec4(args.origin, 0, 0); }", ":1: error: 'args'"),
            ("\nvec4 glow = vec4(2.0) * param(0);", ":2: a global's value cannot come from `param`"),
            (
                "float now() { return cycle(1.0); }\nfloat t[] = { sin(1.0), now() };",
                ":2: a global's value cannot come from `now`",
            ),
            ("vec3 material(Fragment f) { return vec3(1.0); }", "cannot convert"),
            ("vec4 material(Fragment f) { return vec4(double(f.uv.x) * 1.5lf); }", "cannot use `double`"),
            (
                "float map(float x) { return x; }\nvec4 material(Fragment f) { return map(0, f.uv); }",
                "hides all others",
            ),
            ("vec4 material(Fragment f) { vec4 nonuniformEXT; return f.color; }", ":1: error"),
            ("vec4 later();\nvec4 material(Fragment f) { return later(); }", "later("),
            ("vec4 material(Fragment f) {\n return f.color;\n", "a \"b\".glsl:"),
        ] {
            let message = Shader::new("a \"b\".glsl", glsl).unwrap_err().to_string();
            assert!(message.contains(wanted) && !message.contains("throng_"), "{glsl}\n{message}");
        }
    }

    #[test]
    fn a_file_cannot_reach_past_its_own_variables() {
        let calls = String::from_iter((1..40).map(|n| format!("float f{n}() {{ return f{0}() + f{0}(); }}", n - 1)));
        for (declarations, value, wanted) in [
            ("layout(buffer_reference) buffer P { float x; };", "0.0", "cannot use `layout`"),
            ("shared float x;", "x", "cannot use `shared`"),
            ("#define JOIN(a, b) a##b\nJOIN(uni, form) sampler2D x;", "0.0", "cannot use `uniform`"),
            ("flat in float x;", "x", "cannot use `in`"),
            ("#pragma use_variable_pointers", "0.0", "cannot use `#pragma`"),
            ("spirv_instruction(id = 1) float x();", "x()", ":1: error"),
            ("float x() { barrier(); return 0.0; }", "x()", "'barrier'"),
            ("float x() { uint scramble(uint y); return float(scramble(1u)); }", "x()", "scramble"),
            ("float x() { return x(); }", "x()", "Recursion"),
            ("float x[100000000];", "x[int(f.time)]", "cannot have 400000000 bytes of arrays"),
            ("float x(int i) { float a[20000]; return a[i]; }", "x(0) + x(1)", "cannot have 160000 bytes of arrays"),
            (&format!("float f0() {{ return 1.0; }} {calls}"), "f39()", "cannot have over 250000 instructions"),
        ] {
            let glsl = format!("{declarations}\nvec4 material(Fragment f) {{ return vec4({value}); }}");
            let message = Shader::new("a", &glsl).map_or_else(|error| error.to_string(), |_| "accepted".into());
            assert!(message.contains(wanted), "{glsl}\n{message}");
        }
    }

    #[test]
    fn the_memory_of_materials_counts_together() {
        let large = Shader::new("a", "vec4 material(Fragment f) { vec4 a[5000]; return a[int(f.time)]; }").unwrap();
        let message = link("draw.frag", &[large.clone(), large]).unwrap_err().to_string();
        assert!(message.contains("materials together cannot have 160000 bytes"), "{message}");
    }

    #[test]
    fn only_users_code_that_may_overrun_is_changed() {
        use rspirv::spirv::Op;
        let count = |spirv: &[u8], opcode| {
            let module = rspirv::dr::load_bytes(spirv).unwrap();
            module.all_inst_iter().filter(|instruction| instruction.class.opcode == opcode).count()
        };
        for (statement, clamps, bounded_loops) in [
            ("f.color.x = f.frame[2][1];", 0, 0),
            ("f.color.x = f.frame[int(f.time)][1];", 1, 0),
            ("for (int i = -4; i <= 4; i++) f.time += 1.0;", 0, 0),
            ("for (uint i = 0u; i < 128u; i += 2u) f.time += 1.0;", 0, 0),
            ("for (int i = 0; i < 65; i++) f.time += 1.0;", 0, 1),
            ("for (int i = 0; i < 4; i++) i = 0;", 0, 1),
            ("for (int i = 0; i < 4; i++) frexp(0.5, i);", 0, 1),
            ("for (int i = 0; i < 4; i += 0) f.time += 1.0;", 0, 1),
            ("for (uint i = 0u; i <= 0xffffffffu; i++) f.time += 1.0;", 0, 1),
            ("for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) f.time += 1.0;", 0, 1),
            ("for (int i = 0; i < 4; i++) outer();", 0, 1),
        ] {
            let glsl = format!(
                "void inner() {{ for (int i = 0; i < 4; i++) {{}} }} void outer() {{ inner(); }}
                vec4 material(Fragment f) {{ {statement} return f.color; }}"
            );
            let code = Shader::new("a", &glsl).unwrap().0;
            let code =
                format!("{code} vec4 run_material(uint s, Fragment f) {{ return {}material(f); }}", names::PREFIX);
            let own = ("material_branches.glsl", code.as_str());
            let (before, after) =
                (compile("composite.comp", own).unwrap(), MATERIAL.linked("composite.comp", own).unwrap());
            let added = |opcode| count(&after, opcode) - count(&before, opcode);
            assert_eq!([added(Op::ExtInst), added(Op::BranchConditional)], [clamps, bounded_loops], "{statement}");
        }
    }

    #[test]
    fn shaders_may_use_the_same_names_as_each_other_and_as_throng() {
        let glsl = "precision lowp float;\nstruct L { int a; } textures[2];\n#define PI 3.0\nstruct Quad { float color, x[2]; };\nconst float color = PI, r[2] = {1.0, color}, pass = 2.0;
            float map(in Quad q) { return q.color + q.x[1] + r[0]; }
            vec4 material(Fragment f) { return f.color.rrra * map(Quad(color, r)) * pass * 1e-1; }";
        let shader = Shader::new("a", glsl).unwrap();
        let shaders = [shader.clone(), shader, Shader::new("b", &format!("\u{feff}{PLAIN}")).unwrap()];
        assert!(link("draw_dual.frag", &shaders).is_ok_and(|spirv| !spirv.is_empty()));
    }
}
