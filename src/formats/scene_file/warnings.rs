//! Warnings of what a scene file says that is ambiguous, or that will not show.

use super::json::{self, Repeat};
use crate::formats::file::File;
use std::collections::HashMap;
use std::fmt::{self, Display};

struct Warning {
    /// The path of the object at fault, such as `groups[2]`.
    object: String,
    /// The key at fault, unless it is the whole object.
    key: Option<&'static str>,
    cause: String,
}

/// Gathers warnings, so that one more reading of the file finds the lines of all.
#[derive(Default)]
pub struct Warnings(Vec<Warning>);

/// Takes the warnings about one object of the file.
pub struct ObjectReview<'a> {
    warnings: &'a mut Warnings,
    /// The object's path. It is formatted only if there is a warning, because a file may have millions of objects.
    path: fmt::Arguments<'a>,
}

impl ObjectReview<'_> {
    /// Warns of the object as a whole.
    pub fn warn(&mut self, cause: impl Display) {
        self.warnings.0.push(Warning { object: self.path.to_string(), key: None, cause: cause.to_string() });
    }

    /// Warns of one of the object's keys.
    pub fn warn_of(&mut self, key: &'static str, cause: impl Display) {
        self.warnings.0.push(Warning { object: self.path.to_string(), key: Some(key), cause: cause.to_string() });
    }

    /// Checks a nested object. `suffix` continues the path, as `.sprites[3]` does.
    pub fn within(&mut self, suffix: impl Display, check: impl FnOnce(&mut ObjectReview<'_>)) {
        check(&mut self.warnings.about(format_args!("{}{suffix}", self.path)));
    }
}

impl Warnings {
    /// Starts the review of the object at `path`.
    pub fn about<'a>(&'a mut self, path: fmt::Arguments<'a>) -> ObjectReview<'a> {
        ObjectReview { warnings: self, path }
    }

    /// Gives the warnings, each with its line. `json` is the file's text as it was parsed.
    pub fn report(self, source: &File<'_>, json: &str) {
        if self.0.is_empty() {
            return;
        }
        let mut members: HashMap<&str, Vec<json::KeyOffset<'_>>> =
            self.0.iter().map(|warning| (&*warning.object, Vec::new())).collect();
        json::walk(json, |path, found| {
            if let Some(wanted) = members.get_mut(path) {
                *wanted = found.to_vec();
            }
        });
        for Warning { object, key, cause } in &self.0 {
            let message = key.map_or_else(|| format!("{object}: {cause}"), |key| format!("{object}.{key}: {cause}"));
            match members[&**object].iter().find(|member| key.is_none_or(|key| member.key == key)) {
                Some(member) => source.place(member.offset).warn(message),
                None => source.warn(message),
            }
        }
    }
}

/// Warns of each key that is repeated, with the lines of both.
pub fn report_repeats(source: &File<'_>, repeats: &[Repeat]) {
    for Repeat { path, bytes, later_key } in repeats {
        // Lines are counted only for the warnings that are given.
        let cause = fmt::from_fn(|out| {
            let line = 1 + source.text()[..bytes.start].matches('\n').count();
            write!(out, "{path}: the key is repeated, so its earlier value in line {line} is ignored")
        });
        source.place(*later_key).warn(cause);
    }
}
