//! Editing with `throng view`. The panel lies right of 640 pixels.

use crate::screen::{ALARM, NAVY, ORANGE, Process, Screen, wait_until};

const SCENE: &str = r##"{"size": [640, 640], "background": "#000040", "atlases": {"dot": {"path": "dot.png"}},
  "materials": {"cut": {"cutoff": 0.50}},
  "groups": [
    {"name": "dots", "sprites": [
      {"image": "dot", "position": [100, 100.0], "user": 7},
      {"image": "dot", "position": [200, 100], "material": "cut"},
      {"image": "dot", "position": [300, 300], "animate": {"position": {"to": [300, 300], "seconds": 1}}}
    ]},
    {"name": "far", "position": [0, 200]}
  ]
}"##;

/// Opens a scene of orange dots, of which one is at (100, 100).
fn open(screen: &Screen, scene: &str) -> Process {
    screen.paint("dot.png", ORANGE);
    screen.write("scene.json", scene);
    screen.open(screen.viewer("scene.json"), [100, 100], ORANGE)
}

/// Clicks a field of the panel, and types over its value.
fn enter(screen: &Screen, [x, y]: [u32; 2], value: &str) {
    screen.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 1; key ctrl+a; type {value}; key Return"));
}

fn click(screen: &Screen, [x, y]: [u32; 2]) {
    screen.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 1"));
}

#[test]
fn sprites_are_moved_copied_and_deleted_and_the_file_keeps_the_rest() {
    let screen = Screen::start();
    let viewer = open(&screen, SCENE);
    let saves = |wanted: &str| {
        screen.xdotool("key ctrl+s");
        wait_until(&format!("the file is {wanted}"), || screen.read("scene.json") == wanted);
    };
    screen.xdotool("mousemove 100 100 click 1");
    screen.wait_out([100, 100], ORANGE);
    screen.xdotool("keydown shift mousemove 250 250 mousedown 1 mousemove 350 350 mouseup 1 keyup shift");
    screen.wait_out([300, 300], ORANGE);
    screen.xdotool("mousemove 100 100 mousedown 1 mousemove 110 100 mousemove 140 100 mouseup 1");
    screen.wait_out([340, 300], NAVY);
    screen.xdotool("key Escape");
    screen.wait_for([340, 300], ORANGE);
    assert_eq!([[100, 100], [140, 100], [200, 100]].map(|pixel| screen.pixel(pixel)), [NAVY, ORANGE, ORANGE]);
    let moved = SCENE.replace("[100, 100.0]", "[140, 100.0]").replace("[300, 300]", "[340, 300]");
    saves(&moved);

    screen.xdotool("mousemove 200 100 click 1");
    screen.wait_out([200, 100], ORANGE);
    screen.xdotool("key ctrl+d; key --repeat 30 Down");
    screen.wait_out([200, 139], NAVY);
    screen.xdotool("mousemove 140 100 click 1");
    screen.wait_out([140, 100], ORANGE);
    screen.xdotool("key Delete");
    screen.wait_for([140, 100], NAVY);
    let copy = r#"}}},
      {"image": "dot", "position": [200, 130], "material": "cut"}"#;
    saves(
        &moved
            .replace("}}}", copy)
            .replace("{\"image\": \"dot\", \"position\": [140, 100.0], \"user\": 7},\n      ", ""),
    );
    screen.xdotool("key --repeat 40 ctrl+z");
    screen.wait_for([100, 100], ORANGE);
    saves(SCENE);

    // Closing asks first. Escape calls that off, and the first button saves.
    screen.xdotool("key ctrl+y");
    screen.wait_for([140, 100], ORANGE);
    for answer in ["key Escape", "mousemove 415 346 sleep 0.5 click 1"] {
        screen.wait_for([10, 10], NAVY);
        screen.xdotool("key Escape");
        screen.wait_out([10, 10], NAVY);
        screen.xdotool(answer);
    }
    viewer.assert_succeeds();
    assert_eq!(screen.read("scene.json"), moved);
}

#[test]
fn a_light_is_dragged_by_its_marker_saved_undone_and_reloaded() {
    const LIT: &str = r##"{"size": [640, 640], "lighting": {"ambient": "#000040"}, "groups": [{"sprites": [
        {"shape": {"rect": 1280}}, {"light": {"radius": 60}, "position": [100, 100]}]}]}"##;
    let screen = Screen::start();
    screen.write("scene.json", LIT);
    let _viewer = screen.open(screen.viewer("scene.json"), [400, 400], NAVY);
    let lights_tab = [930, 108];
    click(&screen, lights_tab);
    click(&screen, [103, 100]);
    screen.xdotool("mousedown 1 sleep 0.5 mousemove 303 100 sleep 0.5 mouseup 1");
    screen.wait_out([300, 130], NAVY);
    screen.xdotool("key ctrl+s");
    wait_until("the file is saved", || screen.read("scene.json") == LIT.replace("[100, 100]", "[300, 100]"));
    screen.xdotool("key b");
    screen.wait_out([400, 400], NAVY);
    screen.xdotool("key b; key ctrl+z");
    screen.wait_for([300, 130], NAVY);
    screen.write("scene.json", &LIT.replace("#000040", "#ff8000"));
    screen.wait_for([400, 400], ORANGE);
}

#[test]
fn the_panel_sets_fields_groups_and_materials_and_adds_sprites() {
    let screen = Screen::start();
    let _viewer = open(&screen, SCENE);
    let [sprites, groups, materials, atlases] = [720, 770, 826, 882].map(|x| [x, 108]);
    click(&screen, [100, 100]);
    click(&screen, sprites);
    enter(&screen, [745, 228], "50");
    screen.wait_out([50, 100], NAVY);
    // An image that the file lacks is refused.
    enter(&screen, [800, 204], "nothing");
    screen.wait_for([12, 20], ALARM);
    click(&screen, [770, 180]);
    click(&screen, [745, 230]);
    screen.wait_out([50, 300], NAVY);
    click(&screen, groups);
    enter(&screen, [793, 322], "250");
    screen.wait_out([50, 350], NAVY);
    click(&screen, materials);
    enter(&screen, [745, 203], "2");
    screen.wait_for([200, 100], NAVY);
    click(&screen, atlases);
    click(&screen, [690, 316]);
    screen.wait_out([320, 320], NAVY);

    screen.xdotool("key ctrl+s");
    wait_until("the file is saved", || screen.read("scene.json") != SCENE);
    let far = r#"[0, 250], "sprites": [{"image": "dot", "position": [50, 100.0], "user": 7}, {"image": "dot", "position": [320, 70]}]}"#;
    let first = "{\"image\": \"dot\", \"position\": [100, 100.0], \"user\": 7},\n      ";
    assert_eq!(screen.read("scene.json"), SCENE.replace(first, "").replace("0.50", "2").replace("[0, 200]}", far));
}

#[test]
fn looking_at_a_field_changes_nothing_and_what_is_being_typed_is_saved() {
    let screen = Screen::start();
    let scene = SCENE.replace("[100, 100.0]", "[100.03125, 100.0]");
    let _viewer = open(&screen, &scene);
    for pixel in [[100, 100], [728, 108], [745, 228], [900, 400], [745, 252]] {
        click(&screen, pixel);
    }
    screen.xdotool("key ctrl+a; type 0.0004; key ctrl+s");
    wait_until("the file is saved", || screen.read("scene.json") != scene);
    assert_eq!(screen.read("scene.json"), scene.replace(r#""user": 7"#, r#""user": 7, "height": 0.0004"#));
}

#[test]
fn edits_outlast_broken_art_and_another_programs_save() {
    let screen = Screen::start();
    let _viewer = open(&screen, SCENE);
    screen.write("dot.png", "");
    screen.wait_for([12, 20], ALARM);
    // Moving the animated sprite needs the file to load, and so does deleting it.
    screen.xdotool("key v; mousemove 300 300 mousedown 1 mousemove 400 300 mouseup 1; key Delete ctrl+s");
    let moved = SCENE.replace("[300, 300]", "[400, 300]");
    let kept = |name, text: &str| {
        wait_until(name, || std::fs::read_to_string(screen.path(name)).is_ok_and(|kept| kept == text))
    };
    kept("scene.unsaved-1.json", &moved);
    assert_eq!(screen.read("scene.json"), SCENE);

    screen.paint("dot.png", ORANGE);
    screen.wait_for([12, 20], NAVY);
    screen.xdotool("key Right Escape");
    screen.wait_for([410, 300], ORANGE);
    screen.write("scene.json", &SCENE.replace("[200, 100]", "[500, 500]"));
    screen.wait_for([500, 500], ORANGE);
    let nudged = SCENE.replace("[300, 300]", "[401, 300]");
    kept("scene.unsaved-2.json", &nudged);
    screen.xdotool("key ctrl+z ctrl+s");
    kept("scene.json", &nudged);
}

/// Moves the first dot 40 pixels right, and returns the text that saving would give.
fn move_a_dot(screen: &Screen) -> String {
    screen.xdotool("key v; mousemove 100 100 mousedown 1 mousemove 140 100 mouseup 1; key Escape");
    screen.wait_for([140, 100], ORANGE);
    SCENE.replace("[100, 100.0]", "[140, 100.0]")
}

#[cfg(unix)]
#[test]
fn a_signal_puts_unsaved_edits_in_a_copy_and_leaves_the_file_alone() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    let screen = Screen::start();
    let end = |mut viewer: Process, names: &[&str]| {
        let kills = String::from_iter(names.iter().map(|name| format!("kill -{name} {};", viewer.0.id())));
        screen.command("sh", "-c").arg(kills).status().unwrap();
        wait_until("the viewer has ended", || viewer.0.try_wait().unwrap().is_some());
        screen.wait_out([10, 10], NAVY);
        viewer.0.wait().unwrap().signal()
    };
    assert_eq!(end(open(&screen, SCENE), &["TERM"]), Some(15));
    assert!(!screen.path("scene.unsaved-1.json").exists());

    // A terminal that closes may send its signal twice.
    for (copy, names, number) in [(1, &["INT"][..], 2), (2, &["TERM"], 15), (3, &["HUP", "HUP"], 1)] {
        let mut command = screen.viewer("scene.json");
        // A test run in the background of a script inherits an ignored SIGINT, and one under `nohup` an ignored SIGHUP.
        // SAFETY: `signal` may be called between fork and exec, and nothing else is.
        unsafe {
            command.pre_exec(move || {
                libc::signal(number, libc::SIG_DFL);
                Ok(())
            })
        };
        let viewer = screen.open(command, [100, 100], ORANGE);
        let moved = move_a_dot(&screen);
        assert_eq!(end(viewer, names), Some(number));
        assert_eq!([screen.read("scene.json"), screen.read(&format!("scene.unsaved-{copy}.json"))], [SCENE, &moved]);
    }
}

#[test]
fn discarding_the_edits_keeps_no_copy() {
    let screen = Screen::start();
    let viewer = open(&screen, SCENE);
    move_a_dot(&screen);
    screen.xdotool("key Escape");
    screen.wait_out([10, 10], NAVY);
    screen.xdotool("mousemove 470 346 sleep 0.5 click 1");
    viewer.assert_succeeds();
    assert!(screen.read("scene.json") == SCENE && !screen.path("scene.unsaved-1.json").exists());
}

#[test]
fn a_scene_without_a_file_is_edited_in_place() {
    let screen = Screen::start();
    screen.paint("dot.png", ORANGE);
    let viewer =
        screen.open(screen.viewer("crowd --sprites 9k --size 640x640 --art dot.png"), [700, 642], [14, 16, 21]);
    let before = screen.pixel([320, 320]);
    screen.xdotool("keydown shift mousemove 200 200 mousedown 1 mousemove 440 440 mouseup 1 keyup shift");
    screen.wait_out([320, 320], before);
    screen.xdotool("key Delete");
    wait_until("a hole shows", || (300..340).all(|x| screen.pixel([x, 320]) == screen.pixel([300, 300])));
    screen.xdotool("key ctrl+z");
    screen.wait_for([320, 320], before);
    screen.xdotool("key Escape");
    viewer.assert_succeeds();
}
