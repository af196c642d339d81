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
    let text = DecodedText::decode(&read(path)?, encoding_rs::UTF_8);
    match text.fault {
        Some(fault) => Err(Error::file(path, fault)),
        None => Ok(text.string),
    }
}

/// The result of decoding bytes as text.
pub struct DecodedText {
    /// The text, with U+FFFD in place of each byte that is invalid in the encoding.
    pub string: String,
    /// A message that names the line of the first invalid byte, if there is one.
    pub fault: Option<String>,
}

impl DecodedText {
    /// Decodes bytes in `encoding`, unless they start with a byte-order mark that names another.
    pub fn decode(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Self {
        let (string, encoding, is_faulty) = encoding.decode(bytes);
        let fault = is_faulty.then(|| {
            let before = string.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            format!("line {} is not {} text", before.matches('\n').count() + 1, encoding.name())
        });
        Self { string: string.into_owned(), fault }
    }
}
