//! Users' GLSL that indexes past its variables, or never ends.

use crate::rig::{GREEN, Rig, assert_pixels, atlas, block, stage};
use std::time::Duration;
use throng::{Color, Compute, Material, Raster, Shader, StepShader, Vec4};

/// What every case may use. `far` is 100,000,000, which no compiler can know.
const DECLARATIONS: &str = "
    const int TABLE[3] = {1, 2, 3};
    struct Row { float unused; int cells[3]; };
    int beyond = 9, global[3] = {1, 2, 3};
    int from_global = global[beyond] * 10 + TABLE[-beyond], never_set;
    int[3] made() { return int[](1, 2, 3); }
    void set(out int target) { target = 7; }
    int without_return(int x) { if (x < 0) return 5; }
    int without_end(int x) { for (;;) { if (x < 0) return 5; } }
    struct Pair { int first; } after_struct(int index) { return Pair(TABLE[index]); }
";

/// Bodies of `int result(int far)`, and what each returns.
const CASES: [(&str, i32); 19] = [
    ("int a[3] = {1, 2, 3}; return a[far] * 10 + a[-far];", 31),
    ("int a[3] = {1, 2, 3}; a[far] = 7; a[-far] += 4; return a[0] * 100 + a[1] * 10 + a[2];", 527),
    ("int a[3] = {1, 2, 3}; set(a[uint(-far)]); return a[2];", 7),
    ("int a[2000]; a[0] = 1; a[far] = 7; return a[1999] * 10 + a[-far];", 71),
    ("global[far] = 7; return global[2] * 10 + TABLE[far];", 73),
    ("return from_global;", 31),
    ("Row rows[2]; rows[far].cells[far] = 7; return rows[1].cells[2];", 7),
    ("return made()[far] * 10 + after_struct(-far).first;", 31),
    ("ivec3 v = ivec3(1, 2, 3); v[far] = 7; return (v + v)[far] * 10 + v.yx[far];", 141),
    ("mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); m[-far][far] = 7.0; return int(m[0][2] * 10.0 + (m * 1.0)[far][-far]);", 74),
    ("int i, a[3] = {1, 2, 3}; return a[i = 99] * 100 + made()[i = 99] * 10 + (ivec2(4, 5) + a[0])[i = -9];", 335),
    ("int unset, a[3] = {1, 2, 3}; return a[unset] + never_set + without_return(far);", 1),
    ("return int(param(far).x + param(-far).x) + 1;", 1),
    ("int n = 0; while (far > 0) n++; return n - TURNS;", 0),
    ("int n = 0; do { n++; } while (true); return n - TURNS;", 0),
    ("int n = 0; for (int i = 0; i < 4; i++) { i = 0; if (++n > 0) continue; n = 0; } return n - TURNS;", 0),
    ("int n = 0; while (far > 0) { while (far > 0) n++; } return n - TURNS;", -1),
    ("return without_end(far) + 1;", 1),
    ("int n = 0; for (int i = 0; i < far / 100000; i++) n += i; return n;", 499_500),
];

fn source(turns: u32, body: &str, entry: &str) -> String {
    format!("#define TURNS {turns}\n{DECLARATIONS}\nint result(int far) {{ {body} }}\n{entry}")
}

#[test]
fn a_material_stays_inside_its_variables_and_ends() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([CASES.len() as u32, 1]), stage());
    // A wrong result shows in red, as its difference from the right one.
    let entry = "vec4 material(Fragment f) {
        int error = result(int(param(0).x)) - int(param(0).y);
        return error == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(abs(error) / 255.0, 0.0, 0.0, 1.0);
    }";
    // The endless cases are drawn one at a time, since lavapipe's own limit on turns is shared by a tile's sprites.
    let sprites = Vec::from_iter((0..).zip(CASES).map(|(x, (body, wanted))| {
        let material = Material::new(Shader::new("case", &source(60_000, body, entry)).unwrap());
        let material = scene.add_material(material.params([[1e8, wanted as f32, 0.0, 0.0]])).unwrap();
        block(white, [x, 0, 1, 1], Color::WHITE).material(material)
    }));
    for raster in [Raster::Indirect, Raster::Tiled] {
        rig.settings().raster = raster;
        for (shown, &sprite) in (0..).zip(&sprites) {
            let id = scene.add(group, sprite).unwrap();
            assert_pixels(&rig.picture(&mut scene), |x, _| if x == shown { GREEN } else { Color::BLACK });
            scene.remove(id).unwrap();
        }
    }
}

#[test]
fn a_step_stays_inside_its_variables_and_ends() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    let entry = "void update(inout Agent a) { a.state[int(param(0).x)].x = float(result(int(param(0).x))); }";
    let api = ("add_to_sum(far, 1); add_to_sum(-far, 1); return sum(far) + int(agent(far).state[-far].x);", 4);
    let cases = Vec::from_iter(CASES.into_iter().chain([api]).map(|(body, wanted)| {
        let batch = scene.add_batch(group, [block(white, [0, 0, 1, 1], GREEN)]).unwrap();
        let step = Compute::new(StepShader::new("case", &source(60_000, body, entry)).unwrap(), []);
        scene.start_compute(batch, step.params([[1e8; 4]]).sums(1), |_| [Vec4::splat(4.0); 2]).unwrap();
        (body, wanted, scene.read_compute(batch).unwrap())
    }));
    scene.clock = Duration::from_secs(1) / 50;
    rig.picture(&mut scene);
    for (body, wanted, reading) in cases {
        assert_eq!(reading.get().unwrap().unwrap()[0].state[1].x, wanted as f32, "{body}");
    }
}

#[test]
fn the_largest_array_and_any_argument_of_the_api_are_safe() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    let green = scene.add_image(atlas(4, 4, |_, _| GREEN).mipmaps()).unwrap();
    let glsl = "vec4 material(Fragment f) {
        int far = int(param(0).x);
        float nan = uintBitsToFloat(0x7fc00000u + uint(param(0).y));
        vec4 largest[8192];
        largest[far] = map(0, f.uv, mat2(nan, nan, nan, nan)) * texel(ivec2(far, -far));
        return largest[far + 1] + map(far, f.uv) + map(-far, f.uv) + map_size(far).xyxy;
    }";
    let material = Material::new(Shader::new("api", glsl).unwrap()).params([[1e8, 0.0, 0.0, 0.0]]).map(green).unwrap();
    let material = scene.add_material(material).unwrap();
    scene.add(group, block(white, [0, 0, 1, 1], Color::WHITE).material(material)).unwrap();
    for raster in [Raster::Indirect, Raster::Tiled] {
        rig.settings().raster = raster;
        assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
    }
}
