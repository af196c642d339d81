//! Errors about files keep their causes, for programs to match.

use std::error::Error as StdError;
use std::io::ErrorKind;
use throng::Error;
use throng::formats::{Loader, serde_json};

/// Writes files into a new folder, and returns the error from opening the first.
fn error_of(files: &[(&str, &str)]) -> Error {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Loader::new().open(folder.path().join(files[0].0), None, None).unwrap_err()
}

fn has_source<T: StdError + 'static>(error: &Error) -> bool {
    std::iter::successors(error.source(), |&cause| cause.source()).any(|cause| cause.is::<T>())
}

#[test]
fn a_missing_picture_is_not_found_through_every_file_that_leads_to_it() {
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="gone.png"/></tileset>
        <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    for (scene, named) in [
        (r#"{"atlases": {"a": {"path": "gone.png"}}}"#, ""),
        (r#"{"atlases": {"a": {"path": "named"}}}"#, r#"<TextureAtlas imagePath="gone.png"/>"#),
        (r#"{"fonts": {"a": {"path": "named"}}}"#, "common lineHeight=8 base=6\npage id=0 file=\"gone.png\"\n"),
        (r#"{"maps": [{"path": "named"}]}"#, map),
    ] {
        let error = error_of(&[("scene.json", scene), ("named", named)]);
        assert!(error.to_string().contains("gone.png"), "{error}");
        assert_eq!(error.io_error().map(std::io::Error::kind), Some(ErrorKind::NotFound), "{error}");
    }
}

#[test]
fn a_cycle_of_nodes_is_the_innermost_error() {
    let scene = r#"{"nodes": {"a": {"parent": {"node": "b"}}, "b": {"parent": {"node": "a"}}}}"#;
    let error = error_of(&[("scene.json", scene)]);
    assert!(matches!(error.innermost(), Error::Cycle), "{error}");
}

#[test]
fn a_parsers_error_is_among_the_sources() {
    for json in [r#"{"frames": [}"#, r#"{"groups": 3}"#, r#"{"unknown": 3}"#] {
        let error = error_of(&[("file.json", json)]);
        assert!(has_source::<serde_json::Error>(&error), "{error}");
    }
    for xml in ["<map></layer>", "<map><layer>"] {
        let error = error_of(&[("file.tmx", xml)]);
        assert!(has_source::<roxmltree::Error>(&error), "{error}");
    }
}
