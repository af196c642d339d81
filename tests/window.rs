//! Windows, on an Xvfb server that the test starts and whose screen it reads.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use throng::winit::platform::x11::EventLoopBuilderExtX11;
use throng::winit::{dpi::PhysicalSize, event_loop::EventLoop, window::Window};
use throng::{
    Area, Atlas, Camera, Clear, Color, Gpu, GpuOptions, Group, Pass, PresentMode, Raster, Scene, Sprite, WindowRenderer,
};

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        self.0.wait().unwrap();
    }
}

struct Screen {
    _server: Process,
    folder: tempfile::TempDir,
    display: String,
}

impl Screen {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0 400x300x24 -fbdir".split(' ')).arg(folder.path());
        let mut server = Process(command.stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, folder, display: format!(":{number}") }
    }

    /// The screen's file ends with its rows, in BGRX.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let at = file.len() - 400 * 300 * 4 + (y * 400 + x) * 4;
        [file[at + 2], file[at + 1], file[at]]
    }

    #[track_caller]
    fn wait_for(&self, x: usize, y: usize, color: [u8; 3], mut meanwhile: impl FnMut()) {
        let shown = (0..1500).any(|_| {
            meanwhile();
            std::thread::sleep(Duration::from_millis(20));
            self.pixel(x, y) == color
        });
        assert!(shown, "({x}, {y}) is {:?}, not {color:?}", self.pixel(x, y));
    }

    fn xdotool(&self, line: &str) {
        assert!(Command::new("xdotool").args(line.split(' ')).status().unwrap().success(), "xdotool {line}");
    }
}

const ORANGE: [u8; 3] = [255, 128, 0];
const NAVY: [u8; 3] = [0, 0, 64];

fn the_renderer_survives_resizing_and_failed_frames(screen: &Screen) {
    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    #[allow(deprecated, reason = "the test needs a window without running the loop")]
    let window = Arc::new(
        events.create_window(Window::default_attributes().with_inner_size(PhysicalSize::new(90, 60))).unwrap(),
    );
    let gpu = Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let mut renderer = WindowRenderer::new(&gpu, window.clone(), [90, 60]).unwrap();
    let mut scene = Scene::new();
    let white = scene.add_image(Atlas::from_rgba([1, 1], [255; 4]).unwrap()).unwrap();
    let group = scene.add_group(Group::new());
    let sprite = scene.add(group, Sprite::new(white).scale(1000.0)).unwrap();
    let camera = Camera::new([90, 60]);
    // Split viewports, one of which is copied through a canvas, and an inset that a small window has no room for.
    let half = |x| Pass::new().viewport(Area::Fraction([x, 0.0, 0.5, 1.0]));
    scene.passes = vec![
        Pass::new(),
        half(0.0).camera(Camera::pixel_art([16, 9])).clear(Clear::Keep),
        half(0.5).raster(Raster::Tiled).clear(Clear::Keep),
        Pass::new().viewport(Area::Pixels([20, 20, 9, 9])).camera(Camera::pixel_art([4, 4])),
    ];

    let modes = [PresentMode::Vsync, PresentMode::Mailbox, PresentMode::Immediate].into_iter().cycle();
    for (step, (size, mode)) in (0..).zip([[90, 60], [1, 1], [333, 217], [90, 60]].into_iter().zip(modes)) {
        renderer.resize([0, 0]);
        scene.edit(sprite).unwrap().tint(Color::rgb(200, 100, step));
        assert_eq!(renderer.draw(&mut scene, &camera).unwrap(), None);

        let _ = window.request_inner_size(PhysicalSize::<u32>::from(size));
        renderer.resize(size);
        renderer.set_present_mode(mode);
        screen.wait_for(size[0] as usize - 1, size[1] as usize - 1, [200, 100, step], || {
            _ = renderer.draw(&mut scene, &camera).unwrap()
        });

        // These fail after their image is acquired.
        (0..5).for_each(|_| assert!(!matches!(renderer.draw(&mut scene, &camera.zoom(0.0)), Ok(Some(_)))));
    }
    assert_eq!(renderer.finish().unwrap().counters.drawn, 4);
    drop(renderer);
    let log = gpu.validation();
    assert_eq!(gpu.allocated_bytes(), 0);
    drop(gpu);
    assert_eq!(log.messages(), Vec::<String>::new());
}

fn the_viewer_follows_the_mouse_the_window_and_the_keyboard(screen: &Screen) {
    let folder = screen.folder.path();
    image::RgbImage::from_pixel(20, 20, ORANGE.into()).save(folder.join("dot.png")).unwrap();
    let scene = r##"{"size": [200, 100], "background": "#000040", "atlases": {"dot": {"path": "dot.png"}},
        "groups": [{"sprites": [{"image": "dot", "position": [100, 50]}]}]}"##;
    std::fs::write(folder.join("dot.json"), scene).unwrap();
    let view = |options: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        Process(command.args(["view", "dot.json", "--validate"]).args(options).current_dir(folder).spawn().unwrap())
    };
    assert!(view(&["--frames", "5"]).0.wait().unwrap().success());
    screen.wait_for(100, 50, [0; 3], || {});

    let mut viewer = view(&[]);
    screen.wait_for(100, 50, ORANGE, || {});
    assert_eq!([screen.pixel(109, 59), screen.pixel(110, 59)], [ORANGE, NAVY]);
    screen.xdotool("search --name throng windowsize 1 1 sleep 0.2 windowunmap sleep 0.2 windowsize 400 300 windowmap");
    screen.wait_for(200, 150, ORANGE, || {});
    screen.xdotool("mousemove 50 50 sleep 0.3 mousedown 1 sleep 0.5 mousemove 150 100 sleep 0.5 mouseup 1");
    screen.wait_for(300, 200, ORANGE, || {});
    screen.xdotool("mousemove 300 200 click --repeat 4 4");
    screen.wait_for(315, 215, ORANGE, || {});
    screen.xdotool("search --name throng windowfocus --sync");
    screen.xdotool("key Escape");
    screen.wait_for(300, 200, [0; 3], || {});
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn windows_draw_resize_and_close_without_validation_messages() {
    let screen = Screen::start();
    // SAFETY: this is the binary's only test, so no other thread reads the environment.
    unsafe {
        std::env::set_var("DISPLAY", &screen.display);
        std::env::remove_var("WAYLAND_DISPLAY");
    }
    the_viewer_follows_the_mouse_the_window_and_the_keyboard(&screen);
    the_renderer_survives_resizing_and_failed_frames(&screen);
}
