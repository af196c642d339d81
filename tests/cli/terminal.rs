//! Control characters in files do not reach the terminal.

use crate::shell::Shell;
use serde_json::json;

/// Text that sets a terminal's title, clears its screen by an eight-bit code, and returns to the start of the line.
const HOSTILE: &str = "\x1b]0;title\x07\u{9b}2J\x7f\r";

#[test]
fn tables_json_warnings_and_errors_show_them_escaped() {
    let shell = Shell::new();
    image::RgbaImage::new(1, 1).save(shell.path("atlas.png")).unwrap();
    let frames = json!({ HOSTILE: { "frame": { "x": 0, "y": 0, "w": 1, "h": 1 } } });
    shell.write(
        "atlas.json",
        json!({ "frames": frames, "animations": { HOSTILE: [HOSTILE] }, "meta": { "image": HOSTILE } }),
    );
    shell.write("key.json", json!({ "groups": [], HOSTILE: 1 }));
    shell.write("path.json", json!({ "atlases": { HOSTILE: { "path": HOSTILE } } }));
    shell.write("a.glsl", "#error \x1b]0;title\x07\n");
    shell.write("glsl.json", json!({ "groups": [], "materials": { "a": { "custom": { "path": "a.glsl" } } } }));
    let bench = "bench dust --sprites 1 --size 8x8 --frames 1 --warmup 0";
    let mut records = shell.run(&format!("{bench} --json -"), 0).json();
    records[0]["device"] = HOSTILE.into();
    shell.write("old.json", records);

    for (line, status) in [
        ("atlas atlas.json", 0),
        ("atlas atlas.json --json", 0),
        ("render key.json -o a.png", 1),
        ("render path.json -o a.png", 1),
        ("render glsl.json -o a.png", 1),
        (&format!("{bench} --compare old.json --fail-over 5"), 1),
        (&format!("{bench} --compare old.json"), 0),
    ] {
        let printed = shell.run(line, status);
        let text = printed.out + &printed.err;
        assert!(text.contains("title") && !text.contains(|c: char| c.is_control() && c != '\n'), "{line}: {text:?}");
    }
    assert_eq!(shell.run("atlas atlas.json --json", 0).json()["images"][0]["name"], HOSTILE);
}
