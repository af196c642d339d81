//! Materials' GLSL: checking it, and compiling it into the shaders that draw.

mod compiler;
mod names;

use crate::{Error, Result, profile};
use compiler::Compiler;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

/// The files of `shaders/`.
const SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// What the compiler calls the user's file, whose real name could hold anything.
const FILE: &str = "throng_material";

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

    /// Checks GLSL. `name` stands for its file in errors.
    ///
    /// # Errors
    /// [`Error::Shader`], with the line and the cause.
    pub fn new(name: &str, glsl: &str) -> Result<Self> {
        let _zone = profile::zone("check shader");
        let shader = Self::unchecked(name, glsl)?;
        // As both kinds of shader, which leaves only what means the same however pixels are found.
        let text = shader.with_stubs();
        let files = [&[("check.frag", &*text), ("check.comp", &*text)], SOURCES].concat();
        let compiler = Compiler::new(&files).map_err(|error| explained(name, error))?;
        if needs_features(&compiler.compile("check.frag").map_err(|error| explained(name, error))?) {
            return Err(Error::Shader(format!(
                "{name}: a material cannot use `double`, or anything else that a device may lack"
            )));
        }
        compiler.compile("check.comp").map_err(|error| {
            let advice = "a material cannot use derivatives or discard: use f.gradient, and return vec4(0.0)";
            Error::Shader(format!("{}\n{name}: {advice}", explained(name, error)))
        })?;
        Ok(shader)
    }

    /// A whole shader in which it calls functions that do nothing.
    fn with_stubs(&self) -> String {
        let stubs: String = api_functions()
            .map(|(kind, name, arguments)| format!("{kind} {name}({arguments}) {{ return {kind}(0); }}"))
            .collect();
        let main = format!("void main() {{ Fragment f; vec4 color = {}material(f); }}", names::PREFIX);
        format!("#version 460\n#include \"materials.glsl\"\n{stubs}\n{} {main}", self.0.trim_end())
    }

    pub(crate) fn unchecked(name: &str, glsl: &str) -> Result<Self> {
        let text = format!("#version 460\n#line 1 \"{FILE}\"\n{}\n", glsl.trim_start_matches('\u{feff}'));
        let text = Compiler::new(&[(FILE, &text)]).and_then(|compiler| compiler.preprocess(FILE));
        let text = names::isolated(&text.map_err(|error| explained(name, error))?);
        text.map(|text| Self(text.into())).map_err(|(line, cause)| Error::Shader(format!("{name}:{line}: {cause}")))
    }
}

/// The type, name and arguments of each function that a material may call.
fn api_functions() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    include_str!("../../shaders/material_api.glsl").lines().filter_map(|line| {
        let (kind, rest) = line.strip_suffix(");")?.split_once(' ')?;
        rest.split_once('(').map(|(name, arguments)| (kind, name, arguments))
    })
}

/// Whether a module needs more of a device than plain shaders do. Its capabilities follow its five-word header.
fn needs_features(spirv: &[u8]) -> bool {
    const CAPABILITY: u32 = 2 << 16 | 17;
    const SHADER: u32 = 1;
    let pairs = spirv[20..].as_chunks::<8>().0.iter().map(|&pair| bytemuck::cast::<_, [u32; 2]>(pair));
    pairs.take_while(|&[op, _]| op == CAPABILITY).any(|[_, capability]| capability != SHADER)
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
    let files = [&[("material_branches.glsl", &*text)], SOURCES].concat();
    Compiler::new(&files).and_then(|compiler| compiler.compile(file)).map_err(|error| explained("material", error))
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
            ("#include \"abi.glsl\"", ":1: error: '#include' : a material cannot include files"),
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
    fn shaders_may_use_the_same_names_as_each_other_and_as_throng() {
        let glsl = "precision lowp float;\nstruct L { int a; } textures[2];\n#define PI 3.0\nstruct Quad { float color, x[2]; };\nconst float color = PI, r[2] = {1.0, color}, pass = 2.0;
            float map(in Quad q) { return q.color + q.x[1] + r[0]; }
            vec4 material(Fragment f) { return f.color.rrra * map(Quad(color, r)) * pass * 1e-1; }";
        let shader = Shader::new("a", glsl).unwrap();
        let shaders = [shader.clone(), shader, Shader::new("b", &format!("\u{feff}{PLAIN}")).unwrap()];
        assert!(link("draw_dual.frag", &shaders).is_ok_and(|spirv| !spirv.is_empty()));
    }
}
