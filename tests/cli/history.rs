//! A frame's picture does not depend on which frames were asked for.

use crate::shell::Shell;
use image::RgbaImage;

/// A disc that moves 4 pixels a frame from (10, 30), drawn into a target that keeps its picture.
const TRAIL: &str = include_str!("../faults/trail/trail.json");

/// Frame 30, which must be the same however it is asked for.
fn frame_30(scene: &str) -> RgbaImage {
    let shell = Shell::new();
    shell.write("s.json", scene);
    let open = |name: &str| image::open(shell.path(name)).unwrap().into_rgba8();
    shell.run("render s.json --frames 0..31 -o all_%d.png", 0);
    shell.run("render s.json --frames 20..31 -o some_%d.png", 0);
    for frame in 20..31 {
        assert!(open(&format!("some_{frame}.png")) == open(&format!("all_{frame}.png")), "frame {frame}");
    }
    for options in ["--frame 30", "--frame 30 --stats"] {
        shell.run(&format!("render s.json {options} -o one.png"), 0);
        assert!(open("one.png") == open("all_30.png"), "{options}");
    }
    open("one.png")
}

/// The columns in which the disc's row is lit.
fn lit(picture: &RgbaImage) -> Vec<u32> {
    (0..picture.width()).filter(|&x| picture[(x, 30)][0] > 127).collect()
}

#[test]
fn a_trail_is_whole_and_starts_at_the_files_time() {
    assert_eq!(lit(&frame_30(TRAIL)), Vec::from_iter(5..135));
    assert_eq!(lit(&frame_30(&TRAIL.replacen('{', r#"{"time": 0.1, "#, 1))), Vec::from_iter(29..159));
}

#[test]
fn a_target_that_is_sampled_before_it_is_drawn_shows_the_frame_before() {
    let passes = r#""passes": [{"only": ["show"]}, {"target": "t", "only": ["ball"]}]}"#;
    let scene = TRAIL.split(r#""passes""#).next().unwrap().to_owned() + passes;
    assert_eq!(lit(&frame_30(&scene)), Vec::from_iter(121..131));
}

#[test]
fn a_swarm_that_starts_late_is_as_if_it_had_run_and_vastly_many_steps_are_refused() {
    let shell = Shell::new();
    let late = include_str!("../faults/compute/late-start.json");
    shell.write("step.glsl", include_str!("../faults/compute/step.glsl"));
    shell.write("late.json", late);
    shell.write("early.json", late.replace(r#""time": 61"#, r#""time": 59"#));
    shell.run("render late.json -o late.png", 0);
    shell.run("render early.json --frames 0..121 -o early_%d.png", 0);
    let [late, early] = ["late.png", "early_120.png"].map(|name| image::open(shell.path(name)).unwrap().into_rgba8());
    assert!(late == early && late.pixels().filter(|pixel| pixel[0] > 200).count() > 500);

    shell.write("vast.json", include_str!("../faults/compute/vast-rate.json"));
    shell.refuses("render vast.json -o vast.png", 1, "vast.json: too many compute steps due");
}

#[test]
fn a_frame_at_another_rate_shows_the_scene_at_that_frames_time() {
    let shell = Shell::new();
    let open = |name: &str| image::open(shell.path(name)).unwrap().into_rgba8();
    shell.write("s.json", TRAIL.split(r#", "passes""#).next().unwrap().to_owned() + "}");
    // The disc moves 240 pixels a second.
    shell.run("render s.json --fps 24 --frames 2..4 -o film_%d.png", 0);
    shell.run("render s.json --fps 480/2 --frame 30 -o fast.png", 0);
    assert_eq!(lit(&open("film_2.png")), Vec::from_iter(25..35));
    assert!(open("film_3.png") == open("fast.png"));
    shell.refuses("render s.json --fps 0 -o none.png", 2, "frames a second");
}
