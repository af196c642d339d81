//! Files as people save them, and as accidents leave them.

use std::path::Path;
use throng::Scene;
use throng::formats::{Asset, Loader};

/// A text in each way of saving that must not matter.
pub fn savings(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.into(), windows.clone().into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

/// Takes a loader's warnings, which must be one for each of these parts, in any order.
#[track_caller]
pub fn assert_warned(loader: &Loader, parts: &[&str]) {
    let warnings = loader.take_warnings();
    let given = |part: &&str| warnings.iter().any(|warning| warning.contains(part));
    assert!(warnings.len() == parts.len() && parts.iter().all(given), "{warnings:#?}");
}

/// Cuts a file short and changes its bytes, in many ways. Each must load, or be refused by its name.
pub fn assert_survives_damage(path: &Path) {
    let (whole, mut random, mut noticed) = (std::fs::read(path).unwrap(), fastrand::Rng::with_seed(1), 0);
    for round in 0..300 {
        let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
        match round % 4 {
            0 => bytes.truncate(at),
            1 => bytes[at] = *random.choice(b"0179-.,\"\n\xff\0").unwrap(),
            2 => bytes[at] ^= 1 << random.u8(..8),
            _ => {
                let digit = (at..whole.len()).find(|&at| whole[at].is_ascii_digit()).unwrap_or(at);
                bytes.splice(digit..digit, random.choice(["99999999", "4294967296", "-", "65535"]).unwrap().bytes());
            }
        }
        std::fs::write(path, bytes).unwrap();
        let mut scene = Scene::new();
        let loader = Loader::new();
        let opened = loader.open(path, None, None);
        noticed += usize::from(opened.is_err() || !loader.take_warnings().is_empty());
        match opened {
            Ok(Asset::Atlas(atlas)) => _ = scene.add_atlas(atlas).unwrap(),
            Ok(Asset::Map(map)) => _ = map.add_to(&mut scene).unwrap(),
            Ok(Asset::Font(font)) => _ = scene.add_font(font).unwrap(),
            Ok(Asset::Scene(_)) => {}
            Ok(other) => panic!("{other:?} is not added to the scene"),
            Err(error) => {
                assert!(error.to_string().starts_with(&format!("{}: ", path.display())), "round {round}: {error}");
            }
        }
    }
    assert!(noticed > 30, "only {noticed} were refused or warned of");
    std::fs::write(path, whole).unwrap();
}
