//! The XML form, which most tools write by pasting values between quotes, without escaping them.

/// The attributes that hold free text. Drawing needs none of them.
const FREE_TEXT: [&str; 4] = ["face", "charset", "letter", "char"];

/// Empties the attributes of free text, such as `letter="<"`, and turns control characters into spaces, since XML
/// allows neither. Every line keeps its number.
pub fn without_free_text(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !c.is_ascii_whitespace() || c == '\u{c}', " ");
    let mut cleaned = String::with_capacity(text.len());
    let mut rest = text.trim_end();
    while let Some((before, value)) = rest.split_once("=\"") {
        cleaned.extend([before, "=\""]);
        rest = value;
        if before.rsplit(char::is_whitespace).next().is_some_and(|name| FREE_TEXT.contains(&name)) {
            let end = value.match_indices('"').map(|(at, _)| at).find(|at| follows_attribute(&value[at + 1..]));
            let (dropped, after) = value.split_at(end.unwrap_or(value.len()));
            cleaned.extend(dropped.matches('\n'));
            rest = after;
        }
    }
    cleaned + rest
}

/// Whether a text starts with the end of a tag, or with a space and another attribute.
fn follows_attribute(text: &str) -> bool {
    let next = text.trim_start();
    let after_name = next.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-:".contains(c));
    let is_attribute = text.len() > next.len() && after_name.trim_start().starts_with('=');
    is_attribute || next.starts_with('>') || next.starts_with("/>")
}
