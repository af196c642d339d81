//! Looking with `throng view`.

use crate::screen::{ALARM, BLACK, NAVY, ORANGE, Process, Screen, wait_until};

/// Writes `dot.json`: an orange dot in the middle, with these further keys.
fn dot(screen: &Screen, more: &str) {
    screen.paint("dot.png", ORANGE);
    screen.write(
        "dot.json",
        &format!(
            r##"{{"size": [200, 100], "background": "#000040", "atlases": {{"dot": {{"path": "dot.png"}}}},
        "groups": [{{"sprites": [{{"image": "dot", "position": [100, 50]{more}}}]}}]}}"##
        ),
    );
}

#[test]
fn it_follows_the_mouse_the_window_and_the_keyboard() {
    let screen = Screen::start();
    dot(&screen, "");
    Process(screen.viewer("dot.json --frames 5").spawn().unwrap()).assert_succeeds();
    screen.wait_for([100, 50], BLACK);

    let viewer = screen.open(screen.viewer("dot.json --no-inspector"), [100, 50], ORANGE);
    assert_eq!([[109, 59], [110, 59], [200, 99]].map(|pixel| screen.pixel(pixel)), [ORANGE, NAVY, BLACK]);
    screen.xdotool("search --name throng windowsize 1 1 sleep 0.2 windowunmap sleep 0.2 windowsize 400 300 windowmap");
    screen.wait_for([200, 150], ORANGE);
    screen.xdotool("search --name throng windowfocus --sync; mousemove 50 50 mousedown 1 mousemove 150 100 mouseup 1");
    screen.wait_for([300, 200], ORANGE);
    screen.xdotool("mousemove 300 200 click --repeat 4 4");
    screen.wait_for([315, 215], ORANGE);
    screen.xdotool("key Home");
    screen.wait_for([315, 215], NAVY);
    // An eighth of a turn makes a diamond.
    screen.xdotool("mousemove 50 50 mousedown 3 mousemove 207 50 mouseup 3");
    screen.wait_for([212, 150], ORANGE);
    screen.xdotool("key o");
    screen.wait_for([200, 150], [32, 4, 1]);
    screen.xdotool("key Escape");
    viewer.assert_succeeds();
}

#[test]
fn it_pauses_steps_and_takes_the_picture_that_render_does() {
    let screen = Screen::start();
    dot(
        &screen,
        r#", "animate": {"position": {"to": [200, 50], "seconds": 1.6666667, "yoyo": true, "forever": true}}"#,
    );
    let viewer = screen.open(screen.viewer("dot.json"), [1, 1], NAVY);
    let mut count = 0;
    let mut shot = |keys: &str| {
        count += 1;
        screen.xdotool(&format!("key {keys} F12"));
        let open = || image::open(screen.path(&format!("throng-{count}.png")));
        wait_until("a screenshot is saved", || open().is_ok());
        open().unwrap().into_rgba8()
    };
    let paused = shot("space");
    let later = shot("");
    let stepped = shot("period");
    let left = |picture: &image::RgbaImage| (0..640).find(|&x| picture[(x, 320)].0[0] > 127).unwrap();
    assert!(
        paused == later && left(&paused).abs_diff(left(&stepped)) == 1,
        "{} then {}",
        left(&paused),
        left(&stepped)
    );

    dot(&screen, r#", "scale": [9, 9], "rotation": 1"#);
    screen.wait_for([320, 250], ORANGE);
    let picture = shot("");
    screen.write(
        "same.json",
        &screen.read("dot.json").replace("[200, 100]", r#"[640, 640], "camera": {"center": [100, 50]}"#),
    );
    assert!(screen.command(env!("CARGO_BIN_EXE_throng"), "render same.json -o same.png").status().unwrap().success());
    assert!(picture == image::open(screen.path("same.png")).unwrap().into_rgba8());
    screen.xdotool("key Escape");
    viewer.assert_succeeds();
}

#[test]
fn a_reload_whose_shaders_fail_to_compile_in_the_background_is_taken_back() {
    let screen = Screen::start();
    screen.paint("dot.png", ORANGE);
    // Each of two such shaders is small enough alone.
    let large = |color| {
        format!("vec4 material(Fragment f) {{ vec4 a[5000]; return f.time < 0.0 ? a[int(f.time)] : {color}; }}")
    };
    screen.write("unused.glsl", &large("vec4(1.0)"));
    screen.write("own.glsl", "vec4 material(Fragment f) { return f.color; }");
    screen.write(
        "scene.json",
        r##"{"size": [640, 640], "background": "#000040", "atlases": {"dot": {"path": "dot.png"}},
        "materials": {"own": {"custom": {"path": "own.glsl"}}, "unused": {"custom": {"path": "unused.glsl"}}},
        "groups": [{"sprites": [{"image": "dot", "position": [300, 300], "material": "own"}]}]}"##,
    );
    let (sprite, banner) = ([300, 300], [12, 20]);
    let viewer = screen.open(screen.viewer("scene.json"), sprite, ORANGE);
    screen.write("own.glsl", &large("f.color.bgra"));
    screen.wait_for(banner, ALARM);
    assert_eq!(screen.pixel(sprite), ORANGE);
    screen.write("own.glsl", "vec4 material(Fragment f) { return f.color.grba; }");
    screen.wait_for(sprite, [128, 255, 0]);
    screen.wait_for(banner, NAVY);
    screen.xdotool("key Escape");
    viewer.assert_succeeds();
}

#[test]
fn files_reload_and_a_broken_one_leaves_the_last_good_picture() {
    let screen = Screen::start();
    screen.paint("dot.png", ORANGE);
    let shader = |factor| format!("vec4 material(Fragment f) {{ return f.color{factor}; }}");
    screen.write("own.glsl", &shader(""));
    let map = |tile| {
        let tileset = r#"<tileset firstgid="1" tilewidth="20" tileheight="20"><image source="dot.png"/></tileset>"#;
        format!(
            r#"<map orientation="orthogonal" width="1" height="1" tilewidth="20" tileheight="20">{tileset}<layer width="1" height="1"><data encoding="csv">{tile}</data></layer></map>"#
        )
    };
    screen.write("map.tmx", &map(1));
    let scene = r##"{"size": [640, 640], "background": "#000040", "atlases": {"dot": {"path": "dot.png"}},
        "materials": {"own": {"custom": {"path": "own.glsl"}}}, "maps": [{"path": "map.tmx", "position": [90, 290]}],
        "groups": [{"sprites": [{"image": "dot", "position": [300, 300], "material": "own"}]}]}"##;
    screen.write("scene.json", scene);
    let sprite = [300, 300];
    let tile = [100, 300];
    let banner = [12, 20];
    let viewer = screen.open(screen.viewer("scene.json"), sprite, ORANGE);
    screen.paint("dot.png", [0, 200, 0]);
    screen.wait_for(tile, [0, 200, 0]);
    screen.write("own.glsl", &shader(".grba"));
    screen.wait_for(sprite, [200, 0, 0]);
    screen.write("map.tmx", &map(0));
    screen.wait_for(tile, NAVY);
    // These two scenes can be loaded, but not drawn.
    let camera = scene.replace(r#""size""#, r#""camera": {"resolution": [30000, 9]}, "size""#);
    let undrawable = scene.replace(r#""size""#, r#""passes": [{"viewport": {"pixels": [0, 0, 99999, 9]}}], "size""#);
    for (name, broken) in [
        ("own.glsl", "vec4"),
        ("map.tmx", "<map"),
        ("scene.json", "{"),
        ("scene.json", &undrawable),
        ("scene.json", &camera),
    ] {
        let whole = screen.read(name);
        screen.write(name, broken);
        screen.wait_for(banner, ALARM);
        assert_eq!(screen.pixel(sprite), [200, 0, 0]);
        // The file is restored by a rename, which is how editors save.
        screen.write("new", &whole);
        std::fs::rename(screen.path("new"), screen.path(name)).unwrap();
        screen.wait_for(banner, NAVY);
    }
    screen.xdotool("key Escape");
    viewer.assert_succeeds();

    screen.write("map.tmx", &map(1).replace("dot.png", "art/dot.png"));
    let art = |color| std::fs::create_dir(screen.path("art")).map(|()| screen.paint("art/dot.png", color)).unwrap();
    art([0, 200, 0]);
    let _viewer = screen.open(screen.viewer("map.tmx --size 640x640"), sprite, [0, 200, 0]);
    for color in [ORANGE, NAVY] {
        std::fs::remove_dir_all(screen.path("art")).unwrap();
        screen.wait_for(banner, ALARM);
        art(color);
        screen.wait_for(sprite, color);
    }
}

#[test]
fn its_switches_change_the_scene_and_its_count() {
    let screen = Screen::start();
    dot(&screen, "");
    let viewer = screen.open(screen.viewer("dot.json --size 640x640 --sprites 0"), [100, 50], ORANGE);
    // The list opens below its box, with the file and then `crowd`.
    screen.xdotool("mousemove 800 137 click 1");
    screen.wait_for([860, 163], [32, 88, 132]);
    screen.xdotool("mousemove 760 187 sleep 0.5 click 1");
    screen.wait_out([100, 50], ORANGE);
    let empty = screen.pixel([100, 50]);
    screen.xdotool("mousemove 800 161 sleep 0.5 click 1 sleep 1; key ctrl+a; type 9k; key Return");
    screen.wait_out([100, 50], empty);
    screen.xdotool("key Escape");
    viewer.assert_succeeds();
}

#[test]
fn a_dense_display_shows_the_same_view_in_more_pixels() {
    let screen = Screen::start();
    dot(&screen, "");
    let mut command = screen.viewer("dot.json --no-inspector");
    command.env("WINIT_X11_SCALE_FACTOR", "2");
    let _viewer = screen.open(command, [219, 119], ORANGE);
    assert_eq!([[220, 119], [399, 199], [400, 199]].map(|pixel| screen.pixel(pixel)), [NAVY, NAVY, BLACK]);
}

#[test]
fn it_opens_under_wayland() {
    let screen = Screen::start();
    dot(&screen, "");
    let wayland = |mut command: std::process::Command| {
        command.env_remove("DISPLAY").env("XDG_RUNTIME_DIR", screen.path("")).env("WAYLAND_DISPLAY", "throng");
        Process(command.spawn().expect("Weston must be installed"))
    };
    // Without a renderer: Weston 10's software one can crash between the end of a swapchain and that of its window.
    let options = "--backend=headless-backend.so --socket=throng --no-config --scale=2 --log=weston.log";
    let _weston = wayland(screen.command("weston", options));
    wait_until("Weston listens", || screen.path("throng").exists());
    wayland(screen.viewer("dot.json --frames 10")).assert_succeeds();
}
