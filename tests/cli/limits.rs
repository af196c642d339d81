//! Small files that declare vast things are refused before the memory or time is spent.

use crate::shell::Shell;
use std::process::Command;

#[test]
fn what_is_over_a_limit_is_refused_within_capped_memory_and_time() {
    let shell = Shell::new();
    image::RgbImage::new(1, 1).save(shell.path("dot.bmp")).unwrap();
    // One pixel more than 2 GiB holds, in a row of 16,384.
    let mut header = std::fs::read(shell.path("dot.bmp")).unwrap();
    header.splice(18..26, [16_384_u32, 32_769].into_iter().flat_map(u32::to_le_bytes));
    std::fs::write(shell.path("vast.bmp"), header).unwrap();
    std::fs::File::create(shell.path("long.json")).unwrap().set_len((1 << 30) + 1).unwrap();
    let map = |side: u32, data: &str| {
        let tileset = r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="dot.bmp"/></tileset>"#;
        let size = format!(r#"width="{side}" height="{side}""#);
        format!(
            r#"<map orientation="orthogonal" {size} tilewidth="1" tileheight="1">{tileset}<layer {size}>{data}</layer></map>"#
        )
    };
    shell.write("vast.tmx", map(1_000_000_000, r#"<data encoding="csv">1</data>"#));
    shell.write("hollow.tmx", map(5000, r#"<data encoding="csv">1</data>"#));
    let dot = r#""atlases": {"dot": {"path": "dot.bmp"}}"#;
    shell.write("size.json", r#"{"size": [100000, 100000]}"#);
    shell.write("target.json", r#"{"atlases": {"a": {"target": {"size": [100000, 100000]}}}}"#);
    shell.write(
        "burst.json",
        format!(r#"{{{dot}, "groups": [{{"emitters": [{{"sprite": {{"image": "dot"}}, "burst": 32000001}}]}}]}}"#),
    );
    shell.write("groups.json", format!(r#"{{"groups": [{}{{}}]}}"#, "{},".repeat(65_536)));
    shell.write("passes.json", format!(r#"{{"passes": [{}{{}}]}}"#, "{},".repeat(256)));
    shell.write("deep.json", format!(r#"{{"groups": {}"#, "[".repeat(1_000_000)));
    shell.write("frame.json", r#"{"meta": {"image": "dot.bmp"}, "frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1},
        "trimmed": true, "spriteSourceSize": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 60000, "h": 60000}}}}"#);
    for (scene, cause) in [
        ("vast.bmp", "cannot be 16384x32769"),
        ("long.json", "too many bytes in a file"),
        ("vast.tmx", "1000000000000000000 cells"),
        ("hollow.tmx", "25000000"),
        ("size.json", "100000x100000"),
        ("target.json", "100000x100000"),
        ("burst.json", "too many sprites"),
        ("groups.json", "too many groups"),
        ("passes.json", "too many passes"),
        ("deep.json", "line 1"),
        ("frame.json", "60000x60000"),
    ] {
        // 256 MB of data, and five seconds of CPU.
        let capped = r#"ulimit -d 262144 && ulimit -t 5 && exec "$0" render "$1" -o out.png"#;
        let mut command = Command::new("sh");
        command.args(["-c", capped, env!("CARGO_BIN_EXE_throng"), scene]).env("RAYON_NUM_THREADS", "2");
        let output = command.current_dir(shell.path("")).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && error.contains(scene) && error.contains(cause),
            "{scene}: {}: {error}",
            output.status
        );
    }
}
