//! Cleans XML and JSON of what people leave in them and the parsers refuse, such as comments and control characters.

use encoding_rs::Encoding;
use serde::Deserialize;
use serde_json::Value;

/// The encoding that an XML declaration names, or else UTF-8.
pub fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let named = || {
        let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
        let (_, after_key) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
        Encoding::for_label(after_key.split(['"', '\'']).nth(1)?.as_bytes())
    };
    // A declaration that can be read byte by byte is not UTF-16, whatever it says.
    named().map_or(encoding_rs::UTF_8, Encoding::output_encoding)
}

/// Whether a byte is a control character, which neither XML nor JSON allows anywhere.
pub fn is_forbidden(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r')
}

/// Puts spaces in place of a text's control characters and, unless it is XML, of its comments and trailing commas.
/// Everything else keeps its offset and its line. Returns `None` if nothing changes.
pub fn blanked(text: &str) -> Option<String> {
    let bytes = Vec::from_iter(text.bytes().map(|byte| if is_forbidden(byte) { b' ' } else { byte }));
    let plain = String::from_utf8(bytes).ok()?;
    let blanked = if plain.trim_start().starts_with('<') { plain } else { uncommented(&plain) };
    Some(blanked).filter(|blanked| blanked != text)
}

/// Puts spaces in place of the comments and trailing commas in JSON.
pub fn uncommented(text: &str) -> String {
    let mut stripped = text.to_owned();
    let stopped = json_strip_comments::strip(&mut stripped).is_err();
    if stripped == text {
        return stripped;
    }
    let old = text.as_bytes();
    let mut new = stripped.into_bytes();
    // The stripper stops after blanking a slash that starts no comment. It is put back for the parser to point at.
    if let Some(slash) = (0..old.len()).rfind(|&at| stopped && old[at] != new[at]) {
        new[slash] = b'/';
    }
    let mut in_value_position = false;
    for (at, &byte) in old.iter().enumerate() {
        // A block comment keeps its lines. A colour without quotes is an error, not a shell's comment.
        let bare_color = byte == b'#' && in_value_position && old.get(at + 1).is_some_and(u8::is_ascii_hexdigit);
        if byte == b'\n' || bare_color {
            new[at] = byte;
        }
        if byte != b' ' {
            in_value_position = matches!(new[at], b':' | b'[' | b',');
        }
    }
    String::from_utf8_lossy(&new).into_owned()
}

/// Parses a JSON value, in which `16.0` serves as a whole number. Many scripting languages write them so.
pub fn from_json<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| {
        let mut value = serde_json::from_str(json)?;
        drop_zero_fractions(&mut value);
        T::deserialize(value)
    })
}

fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}
