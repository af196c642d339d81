//! Gives the global names of users' GLSL a prefix, so that it can live in one shader with throng's and with each other.

use std::collections::HashSet;

/// It ends in no underscore, because two in a row are reserved.
pub const PREFIX: &str = "throng_own";

/// What would change the interface of the whole shader.
const REFUSED: [&str; 5] = ["uniform", "buffer", "layout", "shared", "gl_"];

/// Words, numbers, directives and single other characters, with the white space between them.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = match first {
            '#' => text.find('\n'),
            _ if is_word(first) => text.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Follows a stream of tokens, to tell where names are declared.
#[derive(Default)]
struct Scope<'a> {
    /// Each open bracket, and whether it holds a struct's fields.
    open: Vec<bool>,
    /// Whether the last bracket to close held a struct's fields.
    after_struct: bool,
    /// The last two tokens.
    before: [&'a str; 2],
    /// Whether a global's `=` has been passed, and its `,` or `;` not yet.
    initialising: bool,
}

impl<'a> Scope<'a> {
    /// Whether `token` is the name in a declaration, if declarations stand here.
    fn declares(&self, token: &str, next: &str) -> bool {
        let named = match self.before[1] {
            "struct" => true,
            // After a function's body comes a type, and after a struct's perhaps a variable or a function.
            "}" => matches!(next, "=" | ";" | ",") || matches!(next, "[" | "(") && self.after_struct,
            // As in `const float[2] pair`.
            "const" | "highp" | "mediump" | "lowp" | "precise" => false,
            last => {
                (last.starts_with(is_word) || matches!(last, "]" | ",")) && matches!(next, "(" | "=" | ";" | "," | "[")
            }
        };
        named && token.starts_with(|c: char| is_word(c) && !c.is_ascii_digit())
    }

    fn step(&mut self, token: &'a str) {
        match token {
            "{" | "(" | "[" => self.open.push(token == "{" && self.before.contains(&"struct")),
            "}" | ")" | "]" => self.after_struct = self.open.pop() == Some(true),
            "=" | "," | ";" if self.open.is_empty() => self.initialising = token == "=",
            _ => {}
        }
        self.before = [self.before[1], token];
    }
}

/// Takes preprocessed GLSL. An error is a line and a cause.
pub fn isolated(text: &str, kind: super::CodeKind) -> Result<String, (usize, String)> {
    // The preprocessor's own lines end with the directive that starts the user's file.
    let text = &text[text.find("#line 1 ").unwrap_or(0)..];
    // A `precision` statement would reach into the code that follows, and high precision is always right.
    let mut dropping = false;
    let kept = |token: &&str| {
        let dropped = dropping || *token == "precision";
        dropping = dropped && *token != ";";
        !dropped || *token == "\n"
    };
    let all: Vec<_> = tokens(text).filter(kept).collect();
    let solid = |token: &&str| !token.starts_with(|c: char| c.is_whitespace() || c == '#');

    let (mut scope, mut line) = (Scope::default(), 0);
    let (mut globals, mut fields) = (HashSet::new(), HashSet::new());
    let mut functions: HashSet<_> = kind.functions().map(|(_, name, _)| name).collect();
    for (index, &token) in all.iter().enumerate() {
        line += usize::from(token == "\n");
        let global = scope.open.is_empty();
        let refused = REFUSED.iter().any(|word| token == *word || word.ends_with('_') && token.starts_with(word))
            || token.starts_with('#') && !token.starts_with("#line")
            || global && matches!(token, "in" | "out");
        if refused {
            let word = token.split_whitespace().next().unwrap_or(token);
            return Err((
                line,
                format!(
                    "a {} cannot use `{word}`: its inputs are its argument and functions such as param()",
                    kind.noun
                ),
            ));
        }
        if !solid(&token) {
            continue;
        }
        let next = all[index + 1..].iter().copied().find(solid).unwrap_or_default();
        let declared = scope.declares(token, next);
        // Globals get their values before there is anything to ask about.
        if scope.initialising && next == "(" && functions.contains(token) {
            return Err((line, format!("a global's value cannot come from `{token}`: call it inside a function")));
        }
        if declared && global && !scope.initialising {
            globals.insert(token);
            functions.extend((next == "(").then_some(token));
        } else if scope.before[1] == "." || declared && scope.open.last() == Some(&true) {
            fields.insert(index);
        }
        scope.step(token);
    }
    if !globals.contains(kind.entry) {
        return Err((1, format!("a {} must define `{}`", kind.noun, kind.signature)));
    }
    let renamed = all.iter().enumerate().flat_map(|(index, &token)| {
        [if globals.contains(token) && !fields.contains(&index) { PREFIX } else { "" }, token]
    });
    Ok(renamed.collect())
}
