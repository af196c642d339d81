//! What users' GLSL may do, and what it is told when it may not.

use super::{MATERIAL, check_material, compile, names};
use crate::glsl::{Shader, link_materials};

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
        ("#include \"common/abi.glsl\"", ":1: error: '#include' : files cannot be included"),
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
        ("float map(float x) { return x; }\nvec4 material(Fragment f) { return map(0, f.uv); }", "hides all others"),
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
    let message = link_materials("draw/full.frag", &[large.clone(), large]).unwrap_err().to_string();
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
        let code = check_material("a", &glsl).unwrap();
        let code =
            format!("{code} vec4 run_users_material(uint s, Fragment f) {{ return {}material(f); }}", names::PREFIX);
        let before = compile("tiles/composite.comp", MATERIAL.stand_in, &format!("{}\n{code}", MATERIAL.api)).unwrap();
        let after = MATERIAL.linked("tiles/composite.comp", &code).unwrap();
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
    assert!(link_materials("draw/dual.frag", &shaders).is_ok_and(|spirv| !spirv.is_empty()));
}
