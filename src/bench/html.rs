//! The pieces of HTML that a report's parts share.

use html_escape::encode_safe as escape;

/// A table whose cells are text.
pub fn html_table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head: String = header.iter().map(|cell| format!("<th>{cell}</th>")).collect();
    let row = |row: Vec<String>| {
        format!("<tr>{}</tr>", row.iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect::<String>())
    };
    format!(r#"<div class="wide"><table><tr>{head}</tr>{}</table></div>"#, rows.map(row).collect::<String>())
}

/// A figure, from the HTML of its caption and of its body.
pub fn figure(caption: &str, body: String) -> String {
    format!("<figure><figcaption>{caption}</figcaption>{body}</figure>")
}

/// A long figure, which takes the page's whole width and stays folded until it is clicked.
pub fn folded(caption: &str, body: String) -> String {
    format!("<details><summary>{caption}</summary>{body}</details>")
}
