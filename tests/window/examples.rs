//! The manual's examples, which `cargo test` builds beside the command.

use crate::screen::{ORANGE, Process, Screen, wait_until};
use std::fs::File;
use std::path::Path;
use std::process::Command;

fn example(screen: &Screen, name: &str, line: &str) -> Command {
    let path = Path::new(env!("CARGO_BIN_EXE_throng")).with_file_name("examples").join(name);
    assert!(path.exists(), "build the examples first: cargo build --examples");
    screen.command(path, line)
}

fn run(screen: &Screen, name: &str, line: &str) {
    Process(example(screen, name, line).spawn().unwrap()).assert_succeeds();
}

#[test]
fn hello_draws_its_crowd() {
    let screen = Screen::start();
    screen.paint("bunny.png", ORANGE);
    screen.open(example(&screen, "hello", ""), [640, 360], ORANGE);
}

#[test]
fn embedding_draws_over_its_engines_picture_and_validation_is_silent() {
    let screen = Screen::start();
    run(&screen, "embedding", "--validate");
    let picture = image::open(screen.path("embedding.png")).unwrap().into_rgba8();
    assert_eq!([picture[(5, 5)].0, picture[(320, 180)].0], [[15, 20, 51, 255], [255, 0, 90, 255]]);
}

#[test]
fn agents_makes_a_video_in_which_they_move() {
    let screen = Screen::start();
    run(&screen, "agents", "20000 6");
    let grey =
        screen.command("ffmpeg", "-loglevel error -i agents.mp4 -f rawvideo -pix_fmt gray -").output().unwrap().stdout;
    let frames = Vec::from_iter(grey.chunks(1280 * 720));
    let lit = |frame: &[u8]| frame.iter().filter(|&&level| level > 40).count();
    assert!(
        frames.len() == 6 && frames[0] != frames[5] && frames.iter().all(|frame| (2000..100_000).contains(&lit(frame)))
    );
}

#[test]
fn material_lights_its_planets_from_one_side() {
    let screen = Screen::start();
    run(&screen, "material", "");
    let picture = image::open(screen.path("material.png")).unwrap().into_rgb8();
    let [red, _, blue] = picture[(340, 290)].0;
    let night = picture[(600, 380)].0;
    assert!(red > 150 && red - 40 > blue && night.iter().all(|&level| level < 40), "{red} {blue} {night:?}");
}

#[test]
fn survivors_is_played_with_the_keys() {
    let screen = Screen::start();
    let health = [22, 30];
    let gold = [255, 210, 80];
    let game = screen.open(example(&screen, "survivors", "2000"), health, [224, 56, 72]);
    // The hero is a gold dot in the middle of the minimap.
    let dot = [874, 86];
    screen.wait_for(dot, gold);
    screen.xdotool("keydown a");
    screen.wait_out(dot, gold);
    screen.xdotool("keyup a; key r");
    screen.wait_for(dot, gold);
    screen.xdotool("key Escape");
    game.assert_succeeds();
}

#[test]
fn colony_selects_by_a_drag_has_a_night_and_no_frame_waits_for_a_pipeline() {
    let screen = Screen::start();
    let gold = [255, 214, 96];
    let mut command = example(&screen, "colony", "17");
    command.stdout(File::create(screen.path("printed")).unwrap());
    // The panel has a gold frame, and so has the dragged rectangle.
    let game = screen.open(command, [12, 100], gold);
    screen.xdotool("mousemove 230 150 mousedown 1 mousemove 600 460");
    screen.wait_for([400, 150], gold);

    // Only the outlines of selected units are mint green.
    let is_mint = |[red, green, blue]: [u8; 3]| green > 235 && red < 200 && (190..235).contains(&blue);
    let outlined =
        || (220..420).step_by(7).flat_map(|y| (250..550).map(move |x| [x, y])).filter(|&at| is_mint(screen.pixel(at)));
    assert_eq!(outlined().count(), 0);
    screen.xdotool("mouseup 1");
    wait_until("units are outlined", || outlined().nth(20).is_some());

    // The clock is paused, so only the skip of three hours can make the woods in the north dark.
    let brightness = || (300..500).map(|x| u32::from(screen.pixel([x, 20])[1])).sum::<u32>();
    let by_day = brightness();
    screen.xdotool("key p; key n");
    wait_until("it is night", || brightness() < by_day * 2 / 3);

    // An order, the storm and a zoom. The minimap's white frame shows the view, and so grows away from this pixel.
    let (edge, white) = ([114, 108], [255; 3]);
    screen.wait_for(edge, white);
    screen.xdotool("key p; click 3; key space; click 5");
    screen.wait_out(edge, white);
    screen.xdotool("key Escape");
    game.assert_succeeds();
    assert!(screen.read("printed").ends_with("and waited for 0 pipelines\n"), "{}", screen.read("printed"));
}

#[test]
#[cfg(feature = "wgpu")]
fn wgpu_draws_between_its_passes_on_a_surface_and_validation_is_silent() {
    let screen = Screen::start();
    let mut command = example(&screen, "wgpu", "");
    // Without wgpu's own messenger, which drops some messages, the layer prints them all.
    command.envs([
        ("WGPU_VALIDATION", "0"),
        ("WGPU_DEBUG", "0"),
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
    ]);
    command.env("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true").stdout(File::create(screen.path("printed")).unwrap());
    let _game = screen.open(command, [400, 10], [255; 3]);
    // The galaxy's core is yellow.
    let is_core = |[red, green, blue]: [u8; 3]| red > 230 && green > 170 && blue < 160;
    wait_until("the core is in the middle", || is_core(screen.pixel([400, 300])));
    screen.xdotool("search --onlyvisible --name . windowsize 400 300");
    wait_until("the core is in the new middle", || (190..210).all(|x| is_core(screen.pixel([x, 150]))));
    assert_eq!(screen.read("printed"), "");
}
