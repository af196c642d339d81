//! Outputs under full disks, signals, links, permissions and pipes.

use crate::shell::Shell;
use std::fs::Permissions;
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};

const RENDER: &str = "render crowd --sprites 40 --size 64x64";
const BENCH: &str = "bench crowd --sprites 40 --size 64x64 --frames 2 --warmup 0";

/// The command, after a line of `sh` that sets its process up.
fn after(shell: &Shell, setup: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_throng")]);
    command.current_dir(shell.path(""));
    command
}

fn noise(shell: &Shell, name: &str, side: u32) {
    let mut random = fastrand::Rng::with_seed(side.into());
    image::RgbImage::from_fn(side, side, |_, _| [(); 3].map(|()| random.u8(..)).into()).save(shell.path(name)).unwrap();
}

#[test]
fn no_output_is_written_into_the_earlier_file() {
    let shell = Shell::new();
    for (line, name) in [
        (format!("{RENDER} -o a.png"), "a.png"),
        (format!("{RENDER} --frames 0..3 -o %d.png"), "1.png"),
        (format!("{BENCH} --json r.json"), "r.json"),
        (format!("{BENCH} --report r.html"), "r.html"),
        (format!("{BENCH} --pictures ."), "crowd.png"),
    ] {
        shell.run(&line, 0);
        let old = std::fs::File::open(shell.path(name)).unwrap();
        let before = shell.files();
        shell.run(&format!("{line} --seed 1"), 0);
        let still_open = Vec::from_iter(std::io::BufReader::new(old).bytes().map(Result::unwrap));
        assert!(still_open == before[name] && shell.files()[name] != before[name], "{line}");
        assert!(shell.files().keys().eq(before.keys()), "{line}");
    }
}

#[test]
fn a_full_disk_leaves_an_earlier_atlas_as_it_was() {
    let shell = Shell::new();
    noise(&shell, "small.png", 4);
    noise(&shell, "large.png", 30);
    shell.run("pack small.png -o s.json", 0);
    let before = shell.files();
    // No file may grow past 512 bytes.
    let output = after(&shell, "ulimit -f 1", "pack small.png large.png --max-size 32 -o s.json").output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains("File too large"), "{output:?}");
    assert!(shell.files() == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_part_way_leaves_an_earlier_sequence_as_it_was() {
    let shell = Shell::new();
    shell.run(&format!("{RENDER} --frames 0..3 -o %d.png"), 0);
    symlink("/dev/full", shell.path("4.png")).unwrap();
    let before = shell.files();
    shell.refuses(&format!("{RENDER} --frames 0..6 -o %d.png --seed 1"), 1, "4.png: No space left");
    assert!(shell.files() == before);
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

fn wait_for_files(shell: &Shell, child: &mut Child, count: usize) {
    while shell.path("").read_dir().unwrap().count() < count {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[test]
fn a_signal_leaves_an_earlier_sequence_whole_and_no_temporary_file() {
    let shell = Shell::new();
    shell.run(&format!("{RENDER} --frames 0..3 -o %d.png"), 0);
    let before = shell.files();
    let again = format!("{RENDER} --frames 0..1000000000 -o %d.png --seed 1");
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let mut command = shell.command(&again);
        // The test itself may have been started with the signal ignored.
        // SAFETY: `signal` may be called between fork and exec, and nothing else is.
        unsafe {
            command.pre_exec(move || {
                libc::signal(number, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.spawn().unwrap();
        wait_for_files(&shell, &mut child, 8);
        signal(&child, name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(shell.files() == before, "{name}");
    }

    // Under `nohup` it goes on.
    let mut child = after(&shell, "trap '' HUP", &again).spawn().unwrap();
    wait_for_files(&shell, &mut child, 8);
    signal(&child, "HUP");
    wait_for_files(&shell, &mut child, shell.path("").read_dir().unwrap().count() + 5);
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));

    shell.run(&format!("{RENDER} --frames 0..4 -o %d.png --seed 1"), 0);
    let replaced = shell.files();
    assert!(replaced.len() == 4 && before.iter().all(|(name, old)| replaced[name] != *old));
}

#[test]
fn links_and_permissions_are_kept_and_a_read_only_file_is_refused() {
    let shell = Shell::new();
    let mode = |name: &str| shell.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let set_mode = |name: &str, mode| std::fs::set_permissions(shell.path(name), Permissions::from_mode(mode)).unwrap();
    std::fs::create_dir(shell.path("real")).unwrap();
    symlink("real/a.png", shell.path("link.png")).unwrap();
    assert!(after(&shell, "umask 027", &format!("{RENDER} -o link.png")).status().unwrap().success());
    assert_eq!(mode("real/a.png"), 0o640);

    let before = shell.files();
    set_mode("real/a.png", 0o444);
    shell.refuses(&format!("{RENDER} -o link.png --device abacus"), 1, "link.png: it is read-only");
    set_mode("real/a.png", 0o606);
    shell.run(&format!("{RENDER} -o link.png --seed 1"), 0);
    assert!(shell.path("link.png").is_symlink() && shell.files()["real/a.png"] != before["real/a.png"]);
    assert_eq!(mode("real/a.png"), 0o606);

    shell.run("pack link.png -o real/s.json", 0);
    for name in ["s.json", "s.png"] {
        symlink(format!("real/{name}"), shell.path(name)).unwrap();
    }
    shell.run("pack real/a.png -o s.json", 0);
    assert!(shell.path("s.json").is_symlink() && shell.path("s.png").is_symlink());
    assert!(shell.run("atlas real/s.json", 0).out.contains("a.png"));
    assert!(shell.files().keys().eq(["real/a.png", "real/s.json", "real/s.png"]));
}

#[test]
fn pipes_and_devices_are_written_directly() {
    let shell = Shell::new();
    shell.run(&format!("{RENDER} -o a.png"), 0);
    let wanted = std::fs::read(shell.path("a.png")).unwrap();
    assert!(shell.command(&format!("{RENDER} -o /dev/stdout")).output().unwrap().stdout == wanted);

    shell.write("log", "earlier");
    assert!(after(&shell, "exec >>log", &format!("{RENDER} -o /dev/stdout")).status().unwrap().success());
    assert!(shell.files()["log"] == [b"earlier", &wanted[..]].concat());

    let fifo = shell.path("a.fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read(fifo).unwrap());
    shell.run(&format!("{RENDER} -o a.fifo"), 0);
    assert!(reader.join().unwrap() == wanted && shell.path("a.fifo").metadata().unwrap().file_type().is_fifo());

    assert_eq!(shell.run(&format!("{RENDER} -o /dev/null --stats"), 0).json()["sprites"], 40);
}

#[test]
fn control_characters_in_the_names_of_files_are_escaped() {
    let shell = Shell::new();
    shell.write("\x1b[2J.json", "{}");
    let printed = shell.run("bench \x1b[2J.json --size 8x8 --frames 1 --warmup 0 --seed 1 --pictures .", 0);
    let usage = shell.run("atlas a.png \x1b[2J.json", 2);
    for text in [printed.out, printed.err, usage.err] {
        assert!(text.contains(r"\u{1b}[2J.json") && !text.contains('\x1b'), "{text:?}");
    }
}
