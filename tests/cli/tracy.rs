//! Tracy listens only when asked, on loopback, and never broadcasts.

use crate::shell::Shell;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

const ENDLESS: &str = "bench dust --sprites 10 --size 8x8 --seconds 600";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

impl Running {
    /// Starts a benchmark, and waits for its first line on standard error, which follows the opening of the device.
    fn start(shell: &Shell, options: &str) -> (Self, String) {
        let mut running =
            Self(shell.command(&format!("{ENDLESS} --json - {options}")).stderr(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(running.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        (running, line)
    }

    /// The protocol and the local address, in the kernel's hexadecimal, of each network socket that it has.
    fn sockets(&self) -> Vec<(&'static str, String)> {
        let links = std::fs::read_dir(format!("/proc/{}/fd", self.0.id()))
            .unwrap()
            .filter_map(|fd| fd.ok()?.path().read_link().ok());
        let links: Vec<_> = links.map(|link| link.display().to_string()).collect();
        let mut found = Vec::new();
        for protocol in ["tcp", "tcp6", "udp", "udp6"] {
            // A kernel without IPv6 has no such tables.
            for row in
                std::fs::read_to_string(format!("/proc/{}/net/{protocol}", self.0.id())).unwrap_or_default().lines()
            {
                let cells: Vec<_> = row.split_whitespace().collect();
                if links.contains(&format!("socket:[{}]", cells[9])) {
                    found.push((protocol, cells[1].split(':').next().unwrap().to_owned()));
                }
            }
        }
        found
    }
}

#[test]
fn no_socket_is_opened_unless_asked() {
    let (running, _) = Running::start(&Shell::new(), "");
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(running.sockets(), []);
}

#[test]
fn when_asked_it_listens_on_loopback_alone() {
    let shell = Shell::new();
    for option in ["--tracy", "--tracy-wait"] {
        let (running, line) = Running::start(&shell, option);
        assert_eq!(line.contains("waiting for Tracy"), option == "--tracy-wait");
        let listening = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            !running.sockets().is_empty()
        });
        let loopback = [("tcp", "0100007F"), ("tcp6", "00000000000000000000000001000000")];
        let sockets = running.sockets();
        assert!(
            listening && sockets.iter().all(|(protocol, address)| loopback.contains(&(protocol, address))),
            "{sockets:?}"
        );
    }
    assert!(shell.run("--version", 0).out.contains("Tracy 0.14"));
}
