//! Reading whole files.

use crate::{Error, Result, limits};
use std::io::Read;
use std::path::Path;

/// Reads a whole file, up to the size limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let file = std::fs::File::open(path)?;
        let declared = file.metadata()?.len() as usize;
        Error::check_limit("bytes in a file", declared, limits::FILE_BYTES)?;
        let mut bytes = Vec::with_capacity(declared);
        // Pipes and devices declare no length.
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Error::check_limit("bytes in a file", bytes.len(), limits::FILE_BYTES)?;
        Ok(bytes)
    };
    read().map_err(|cause| Error::file(path, cause))
}

/// Reads a whole file as [`text`].
pub fn read_text(path: &Path) -> Result<String> {
    text(path, &read(path)?)
}

/// Decodes a file's UTF-8, or whichever Unicode encoding a byte-order mark names.
pub fn text(path: &Path, bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, ..) => {
            let line =
                1 + text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
            Err(Error::file(path, format!("line {line} is not UTF-8 text")))
        }
    }
}
