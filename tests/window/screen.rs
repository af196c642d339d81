//! An Xvfb server with a folder, and programs that run there.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub const SIZE: [u64; 2] = [1000, 700];
pub const ORANGE: [u8; 3] = [255, 128, 0];
pub const NAVY: [u8; 3] = [0, 0, 64];
/// The colour of the error banner.
pub const ALARM: [u8; 3] = [112, 28, 36];
pub const BLACK: [u8; 3] = [0; 3];

/// A child process that is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    #[track_caller]
    pub fn assert_succeeds(mut self) {
        wait_until("the program has ended", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        self.0.wait().unwrap();
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    // With a cold shader cache, the first frame of `colony` takes most of a minute on a busy machine.
    for _ in 0..6000 {
        if done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("it never came about that {what}");
}

pub struct Screen {
    _server: Process,
    folder: tempfile::TempDir,
    pub display: String,
    /// A window draws continuously, so this lock gives the cores to one test at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Screen {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        let options = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {}x{}x24 -fbdir", SIZE[0], SIZE[1]);
        command.args(options.split(' ')).arg(folder.path());
        let mut server = Process(command.stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, folder, display: format!(":{number}"), _turn }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a picture of one colour, 20 pixels a side.
    pub fn paint(&self, name: &str, color: [u8; 3]) {
        image::RgbImage::from_pixel(20, 20, color.into()).save(self.path(name)).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// `throng view`, under the validation layer.
    pub fn viewer(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_throng"), &format!("view --validate {line}"))
    }

    /// Starts a program, and gives its window the keyboard once it shows a colour at a pixel.
    #[track_caller]
    pub fn open(&self, mut command: Command, pixel: [u64; 2], color: [u8; 3]) -> Process {
        let process = Process(command.spawn().unwrap());
        self.wait_for(pixel, color);
        self.xdotool("search --onlyvisible --name . windowfocus --sync");
        process
    }

    /// Reads a pixel from Xvfb's screen file, which ends with its rows in BGRX.
    pub fn pixel(&self, [x, y]: [u64; 2]) -> [u8; 3] {
        let file = std::fs::File::open(self.path("Xvfb_screen0")).unwrap();
        let mut bytes = [0; 3];
        file.read_exact_at(&mut bytes, file.metadata().unwrap().len() - ((SIZE[1] - y) * SIZE[0] - x) * 4).unwrap();
        [bytes[2], bytes[1], bytes[0]]
    }

    #[track_caller]
    pub fn wait_for(&self, pixel: [u64; 2], color: [u8; 3]) {
        wait_until(&format!("{pixel:?} is {color:?}"), || self.pixel(pixel) == color);
    }

    /// Waits until a pixel is no longer this colour.
    #[track_caller]
    pub fn wait_out(&self, pixel: [u64; 2], color: [u8; 3]) {
        wait_until(&format!("{pixel:?} is not {color:?}"), || self.pixel(pixel) != color);
    }

    /// Runs xdotool once for each of the commands, which are separated by semicolons.
    #[track_caller]
    pub fn xdotool(&self, lines: &str) {
        for line in lines.split(';') {
            assert!(self.command("xdotool", line).status().unwrap().success(), "xdotool {line}");
        }
    }
}
