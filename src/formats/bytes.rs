//! Reading little-endian binary data, and compressed data of a known size.

use super::file::{File, Place};
use crate::{Error, Result, limits};
use std::io::Read;

/// What is left of part of a file.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    file: &'a File<'a>,
    pub rest: &'a [u8],
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self { file, rest: file.bytes() }
    }

    pub fn place(&self) -> Place<'a> {
        self.file.place_of(self.rest)
    }

    pub fn take(&mut self, len: usize) -> Result<Self> {
        let short =
            || self.place().error(format!("the data ends too soon: {} of {len} bytes are there", self.rest.len()));
        let (part, rest) = self.rest.split_at_checked(len).ok_or_else(short)?;
        self.rest = rest;
        Ok(Self { rest: part, ..*self })
    }

    /// An integer, or an array of them. Vulkan runs only on little-endian machines.
    pub fn get<T: bytemuck::Pod>(&mut self) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.take(size_of::<T>())?.rest))
    }
}

/// All that a decoder gives, which must be this many bytes. Memory grows only as data arrives.
pub fn expand(decoder: impl Read, len: usize) -> Result<Vec<u8>> {
    Error::check_limit("decoded bytes", len, limits::DECODED_BYTES)?;
    let mut bytes = Vec::with_capacity(len.min(64 << 20));
    let read = decoder.take(len as u64 + 1).read_to_end(&mut bytes);
    match read.map_err(|error| Error::damaged(format!("the compressed data is damaged: {error}")))? {
        got if got == len => Ok(bytes),
        got if got > len => Err(Error::damaged(format!("the data holds more than its {len} bytes"))),
        got => Err(Error::damaged(format!("the data holds {got} bytes, not {len}"))),
    }
}
