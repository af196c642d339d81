//! Comparing records: saved ones with each other, and a scene with its edited self.

use crate::shell::Shell;
use serde_json::{Value, json};

const QUICK: &str = "--frames 3 --warmup 1";

/// A record as the first release wrote it.
fn record(scene: &str, raster: &str, sprites: u32, ms: f64) -> Value {
    let summary = json!({ "mean": ms, "p50": ms, "p99": ms, "max": ms, "worst_frame": 0 });
    json!({
        "format_version": 1, "throng_version": "0.1.0", "scene": scene, "device": "Abacus", "driver": "beads",
        "raster": raster, "size": [64, 48], "seed": 0, "initial_sprites": sprites, "flags": {}, "sprites": sprites,
        "visible": sprites, "runs": 3, "frames": 9, "warmup": 2, "frame_ms": summary, "cpu_ms": summary,
        "gpu_ms": null, "stage_ms": { "draw": ms }, "spread_percent": 2.0, "first_frame_ms": 5.0,
        "frames_over_budget": 0,
    })
}

/// The lines of a table, with single spaces between their cells.
fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn saved_records_are_compared_each_with_its_like_and_gated() {
    let shell = Shell::new();
    let dust = |raster, sprites, ms| record("dust", raster, sprites, ms);
    shell.write("old.json", json!([dust("indirect", 10, 1.0), dust("indirect", 99, 2.0), dust("tiled", 99, 4.0)]));
    let added = record("smoke", "indirect", 5, 1.0);
    shell.write(
        "new.json",
        json!([dust("tiled", 99, 3.0), dust("indirect", 99, 2.4), dust("indirect", 10, 1.01), added]),
    );
    let printed = shell.run("compare old.json new.json", 0);
    assert_eq!(
        rows(&printed.out)[1..],
        [
            "dust (tiled) 99 4.00 3.00 -25.0% 2.0% faster",
            "dust 99 2.00 2.40 +20.0% 2.0% slower",
            "dust 10 1.00 1.01 +1.0% 2.0% within spread",
        ]
    );
    assert!(printed.err.contains("no old record of smoke"));
    shell.run("compare old.json new.json --fail-over 25", 0);
    assert!(shell.run("compare old.json new.json --fail-over 15", 3).err.contains("dust regressed by 20.0%"));

    shell.write("more.json", json!([dust("indirect", 120, 2.0)]));
    let differences = "dust, 120 sprites: initial_sprites was 99 and is 120; visible was 99 and is 120";
    assert!(shell.run("compare old.json more.json", 0).out.contains(differences));
    shell.refuses("compare old.json more.json --fail-over 5", 1, "not comparable: initial_sprites was 99 and is 120");
}

#[test]
fn files_that_cannot_be_compared_are_named() {
    let shell = Shell::new();
    shell.write("a.json", json!([record("dust", "indirect", 1, 1.0)]));
    shell.write("b.json", json!([record("army", "indirect", 1, 1.0), record("smoke", "indirect", 1, 1.0)]));
    shell.write("zero.json", json!([record("dust", "indirect", 1, 0.0)]));
    shell.write("none.json", "[]");
    shell.write("scene.json", "{}");
    for (arguments, cause) in [
        ("a.json b.json", "a.json: it has no record of any of these scenes"),
        ("none.json a.json", "none.json: it has no record of any"),
        ("a.json none.json", "none.json: it has no records"),
        ("a.json zero.json", "zero.json: dust: frame_ms.mean must be above 0"),
        ("a.json scene.json", "scene.json"),
        ("a.json missing.json", "missing.json"),
        ("a.json a.json --report a.json", "would overwrite"),
        ("a.json a.json --report b.json", "is not a benchmark report"),
    ] {
        shell.refuses(&format!("compare {arguments}"), 1, cause);
    }
}

#[test]
fn a_scene_is_compared_with_its_edited_self_under_any_name() {
    let shell = Shell::new();
    throng::save_png(shell.path("dot.png"), &throng::RgbaImage::from_pixel(2, 2, [255; 4].into())).unwrap();
    let scene = |sprites: usize| {
        let sprites = vec![json!({ "image": "dot", "position": [8, 8] }); sprites];
        json!({ "size": [16, 16], "atlases": { "dot": { "path": "dot.png" } }, "groups": [{ "sprites": sprites }] })
    };
    shell.write("level.json", scene(2));
    let mut old = shell.run(&format!("bench level.json {QUICK} --json -"), 0).json();
    old[0]["frame_ms"]["mean"] = json!(1e9);
    shell.write("old.json", old);
    shell.write("level.json", scene(3));
    shell.write("copy.json", scene(3));

    let compare = |scene: &str, options: &str| format!("bench {scene} {QUICK} --compare old.json {options}");
    let printed = shell.run(&compare("level.json", "--fail-over 5 --report page.html"), 0);
    assert!(printed.out.contains("level.json, 3 sprites: initial_sprites was 2 and is 3"), "{}", printed.out);
    let page = std::fs::read_to_string(shell.path("page.html")).unwrap();
    assert!(page.contains("<td>initial_sprites</td><td>2</td><td>3</td>") && page.contains("-100.0%"));
    assert!(shell.run(&compare("copy.json", ""), 0).out.contains(r#"scene was "level.json" and is "copy.json""#));
    shell.refuses(&compare("level.json", "--fail-over 5 --no-cull"), 1, "not comparable: culling was");
}

#[test]
fn a_saved_records_text_stays_text_in_the_report_and_in_the_terminal() {
    const HOSTILE: &str = "\"><script>\x1b";
    let shell = Shell::new();
    let [mut old, mut new] = [1.0, 2.0].map(|ms| record(HOSTILE, HOSTILE, 1, ms));
    for record in [&mut old, &mut new] {
        record["dispatch_ms"] = json!([{ "stage": "draw", "shader": HOSTILE, "count": 1, "ms": 0 }]);
        record["samples"] = json!([{ "frame_ms": 1, "cpu_ms": 1, "gpu_ms": null }]);
    }
    (new["device"], new["throng_version"]) = (json!(HOSTILE), json!(HOSTILE));
    shell.write("old.json", json!([old]));
    shell.write("new.json", json!([new]));
    let printed = shell.run("compare old.json new.json --report -", 0);
    assert!(printed.err.contains("slower") && !printed.err.contains('\x1b'));
    let page = printed.out;
    assert!(
        page.contains("draw: &quot;&gt;&lt;script&gt;")
            && page.contains("<svg")
            && page.contains("1.00 → 2.00</span><span>+1.00 ms")
    );
    assert!(!page.contains("<script") && !page.contains("NaN"));
}
