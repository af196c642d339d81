//! Reading whole files.

use crate::{Error, Result, limits};
use std::io::Read;
use std::path::Path;

/// Reads a whole file, up to the size limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_, crate::Cause> {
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

/// Reads a whole file as UTF-8, or in whichever Unicode encoding a byte-order mark names.
pub fn read_text(path: &Path) -> Result<String> {
    let text = Text::decode(&read(path)?, encoding_rs::UTF_8);
    text.fault.map_or(Ok(text.string), |fault| Err(Error::file(path, fault)))
}

/// Bytes as text.
pub struct Text {
    /// It has U+FFFD for each byte that means nothing in its encoding.
    pub string: String,
    /// Says where the first such byte is, if there is one.
    pub fault: Option<String>,
}

impl Text {
    /// A byte-order mark overrides the `encoding`.
    pub fn decode(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Self {
        let (string, encoding, is_faulty) = encoding.decode(bytes);
        let fault = is_faulty.then(|| {
            let before = string.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            format!("line {} is not {} text", before.matches('\n').count() + 1, encoding.name())
        });
        Self { string: string.into_owned(), fault }
    }
}
