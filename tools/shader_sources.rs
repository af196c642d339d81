//! Reads the sources of `shaders/`, for the build script and for the shader compiler.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

/// The files under `shaders/` whose names end in one of `extensions`, by their paths from there.
pub fn list(extensions: &[&str]) -> io::Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(Path::new("shaders").join(&folder))? {
            let entry = entry?;
            let path = format!("{folder}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                folders.push(path + "/");
            } else if extensions.iter().any(|extension| path.ends_with(extension)) {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// The text of each source by its path. Line ends are those of Unix, whatever git made of them.
pub fn read() -> io::Result<BTreeMap<String, String>> {
    let with_text = |path: String| {
        let text = fs::read_to_string(Path::new("shaders").join(&path))?;
        Ok((path, text.replace("\r\n", "\n")))
    };
    list(&[".glsl", ".comp", ".vert", ".frag"])?.into_iter().map(with_text).collect()
}
