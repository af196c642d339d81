//! `render` and `devices`.

use crate::shell::Shell;

#[test]
fn render_writes_the_same_file_with_any_culling_and_prints_the_frames_counters() {
    let shell = Shell::new();
    let render = |options: &str| {
        let stats = shell
            .run(&format!("render army --sprites 5k --size 97x61 -o a.png --stats --validate {options}"), 0)
            .json();
        (std::fs::read(shell.path("a.png")).unwrap(), stats)
    };
    let (culled, stats) = render("--frame 3");
    assert_eq!(
        [&stats["frame"], &stats["sprites"], &stats["draw_calls"], &stats["indirect_commands"]],
        [3, 5000, 1, 1]
    );
    assert!((40_000..44_096).contains(&stats["upload_bytes"].as_u64().unwrap()), "{stats}");
    assert!(stats["drawn"].as_u64() < stats["visible"].as_u64());
    for options in ["--frame 3 --no-cull", "--frame 3 --no-occlusion --raster indirect"] {
        let (unculled, stats) = render(options);
        assert!(unculled == culled && stats["drawn"] == stats["visible"], "{options}");
    }
    assert!(render("--frame 4").0 != culled && render("--frame 3 --seed 1").0 != culled);
}

#[test]
fn a_sequence_has_the_pictures_of_its_frames_as_files_or_raw() {
    let shell = Shell::new();
    let scene = "render army --sprites 2k --size 97x61 --validate";
    let pixels = |name: &str| image::open(shell.path(name)).unwrap().into_rgba8().into_raw();
    shell.run(&format!("{scene} --frames 9..12 -o f_%03d.png"), 0);
    assert_eq!(std::fs::read_dir(shell.path("")).unwrap().count(), 3);
    shell.run(&format!("{scene} --frame 11 -o one.png"), 0);
    assert!(pixels("one.png") == pixels("f_011.png") && pixels("one.png") != pixels("f_010.png"));
    let raw = shell.command(&format!("{scene} --frames 9..=11 -o -")).output().unwrap();
    assert!(raw.status.success() && raw.stdout == ["f_009.png", "f_010.png", "f_011.png"].map(pixels).concat());

    shell.write("s.json", r#"{"atlases": {"a": {"path": "f_010.png"}}}"#);
    shell.refuses("render s.json --frames 0..20 -o f_%03d.png", 1, "f_010.png: writing here would overwrite");
}

#[test]
fn a_closed_pipe_ends_a_sequence_quietly() {
    let shell = Shell::new();
    let piped = std::process::Stdio::piped;
    let mut command = shell.command("render dust --sprites 10 --size 97x61 --frames 0..1000000000 -o - --validate");
    let mut child = command.stdout(piped()).stderr(piped()).spawn().unwrap();
    std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut [0; 50_000]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[test]
fn the_manuals_scene_file_draws_the_manuals_picture() {
    let shell = Shell::new();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples");
    assert!(
        shell
            .command("render -o out.png --validate")
            .arg(format!("{examples}/meadow.json"))
            .status()
            .unwrap()
            .success()
    );
    let [got, golden] = [shell.path("out.png"), format!("{examples}/meadow.png").into()]
        .map(|path| image::open(path).unwrap().into_rgba8());
    assert_eq!(got.dimensions(), golden.dimensions());
    assert!(got.iter().zip(golden.iter()).all(|(got, golden)| got.abs_diff(*golden) <= 1));
}

#[test]
fn failures_name_their_cause_and_set_the_exit_status() {
    let shell = Shell::new();
    shell.write("typo.json", r#"{"groups": [], "sise": [1, 1]}"#);
    for (line, status, cause) in [
        ("render nowhere.json -o a.png", 1, "nowhere.json: no such file"),
        ("render typo.json -o a.png", 1, "typo.json: unknown field `sise`"),
        ("render dust -o missing/a.png", 1, "missing/a.png: its folder does not exist"),
        ("render dust -o a.png --sprites 33M", 1, "too many sprites"),
        ("render dust -o a.png --sprites 1 --size 99999x1", 1, "99999x1"),
        ("render dust -o a.png --sprites 1 --device abacus", 1, "no device matches \"abacus\""),
        ("render dust -o a.png --art typo.json", 1, "typo.json"),
        ("render typo.json -o ./typo.json", 1, "would overwrite"),
        ("bench typo.json --json typo.json", 1, "would overwrite"),
        ("bench dust --json a --report a", 1, "would overwrite"),
        ("bench dust --json a --compare a --fail-over 5", 1, "would overwrite"),
        ("render dust -o -", 1, "only --frames to standard output"),
        ("render dust -o a.png --frames 0..2", 1, "a.png: a sequence needs a place for the frame's number"),
        ("render dust -o missing/%d.png --frames 0..2", 1, "its folder does not exist"),
        ("render dust -o %d.png --frames 2..2", 2, "such as 0..120"),
        ("render dust -o %d.png --frames 0..2 --frame 1", 2, "cannot be used with"),
        ("render dust -o a.png --size 0x5", 2, "above 0"),
        ("render dust -o a.png --sprites many", 2, "whole number"),
        ("render dust", 2, "--output"),
        ("bench --frames 0", 2, "--frames"),
        ("bench --fail-over 5", 2, "--compare"),
    ] {
        shell.refuses(line, status, cause);
    }
    assert!(!shell.path("a.png").exists());
}

#[test]
fn devices_lists_the_chosen_one_or_says_how_to_get_a_driver() {
    let shell = Shell::new();
    assert_eq!(shell.run("devices", 0).out.matches("usable, chosen").count(), 1);
    let output = shell.command("devices").env("VK_DRIVER_FILES", shell.path("none.json")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("needs a Vulkan 1.3 driver"));
}
