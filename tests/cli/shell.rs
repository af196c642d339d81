//! Runs the command in a folder of its own.

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

pub struct Shell(tempfile::TempDir);

/// What a command printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Printed {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        std::fs::write(self.path(name), text.to_string()).unwrap();
    }

    /// The content of each regular file, hidden ones included, by its path.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = walkdir::WalkDir::new(&self.0).into_iter().map(Result::unwrap);
        let paths = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
        let name = |path: &PathBuf| path.strip_prefix(&self.0).unwrap().to_str().unwrap().to_owned();
        paths.map(|path| (name(&path), std::fs::read(path).unwrap())).collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Runs a line that must exit with `status`.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Printed {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "throng {line}\n{out}{err}");
        Printed { out, err }
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, cause: &str) {
        let printed = self.run(line, status);
        assert!(printed.err.contains(cause) && printed.out.is_empty(), "throng {line}\n{}{}", printed.out, printed.err);
    }
}
