//! Recognises the text, XML and binary forms of a BMFont file.

/// The lines of the text form that hold records, each as its tag and its fields.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(['\n', '\r']).filter_map(|line| line.trim().split_once(char::is_whitespace))
}

/// Whether a text has one of the records that start the text form.
pub fn is_text(text: &str) -> bool {
    lines(text).any(|(tag, fields)| ["info", "common"].contains(&tag) && fields.contains('='))
}

/// Whether a file starts as the binary form does.
pub fn is_binary(bytes: &[u8]) -> bool {
    // A BMP picture starts with `BM` and its length, whose first byte may be an `F`.
    let is_bmp = || bytes.get(2..6) == Some(&(bytes.len() as u32).to_le_bytes()[..]);
    matches!(bytes, [b'B', b'M', b'F', 1..=9, 1..=5, ..]) && !is_bmp()
}

/// Whether a text is XML whose first element is `<font>`.
pub fn is_xml(text: &str) -> bool {
    let mut rest = text.trim_start();
    // A declaration, a document type and comments may come first.
    while rest.starts_with("<?") || rest.starts_with("<!") {
        let end = if rest.starts_with("<!--") { "-->" } else { ">" };
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    rest.strip_prefix("<font").is_some_and(|after| after.starts_with(|c: char| c == '>' || c.is_whitespace()))
}
