//! Reading little-endian binary data, base64, and compressed data of a known size.

use super::causes::into_error;
use super::file::{File, Place};
use crate::{Cause, Error, Result, limits};
use base64::Engine;
use std::io::Read;

/// A cursor over part of a binary file.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    file: &'a File<'a>,
    /// The bytes that have not been read yet.
    pub rest: &'a [u8],
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self { file, rest: file.bytes() }
    }

    pub fn place(&self) -> Place<'a> {
        self.file.place_of(self.rest)
    }

    /// Splits off the next `len` bytes, as a cursor of their own.
    pub fn take(&mut self, len: usize) -> Result<Self> {
        let short =
            || self.place().error(format!("the data ends too soon: {} of {len} bytes are there", self.rest.len()));
        let (part, rest) = self.rest.split_at_checked(len).ok_or_else(short)?;
        self.rest = rest;
        Ok(Self { rest: part, ..*self })
    }

    /// Reads an integer, or an array of them. No bytes are swapped, since Vulkan runs only on little-endian machines.
    pub fn get<T: bytemuck::Pod>(&mut self) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.take(size_of::<T>())?.rest))
    }
}

/// Reads all that a decoder gives, which must be exactly `len` bytes. Memory grows only as data arrives.
pub fn expand(decoder: impl Read, len: usize) -> Result<Vec<u8>> {
    Error::check_limit("decoded bytes", len, limits::DECODED_BYTES)?;
    let mut bytes = Vec::with_capacity(len.min(64 << 20));
    let read = decoder.take(len as u64 + 1).read_to_end(&mut bytes);
    match read.map_err(decompression_error)? {
        got if got == len => Ok(bytes),
        got if got > len => Err(Error::damaged(format!("the data holds more than its {len} bytes"))),
        got => Err(Error::damaged(format!("the data holds {got} bytes, not {len}"))),
    }
}

/// The error for data that a decompressor refuses.
pub fn decompression_error(cause: impl Into<Cause>) -> Error {
    into_error(cause).at("the compressed data is damaged")
}

/// Decodes base64, in which white space is ignored.
pub fn from_base64(text: &str) -> Result<Vec<u8>> {
    let digits: String = text.split_ascii_whitespace().collect();
    let decoded = base64::engine::general_purpose::STANDARD.decode(digits);
    decoded.map_err(|error| Error::damaged(error).at("the base64 is damaged"))
}
