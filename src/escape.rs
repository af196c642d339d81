//! Makes text from files safe to show in a terminal, which would act on its control characters.
//!
//! ```
//! assert_eq!(throng::escape::line("hero\x1b[2J\n.png"), r"hero\u{1b}[2J\n.png");
//! ```

/// Spells each control character as Rust does, line breaks included. Escaping twice changes nothing more.
pub fn line(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// As [`line()`], for a message of several lines, whose line feeds stay.
pub fn lines(text: &str) -> String {
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
