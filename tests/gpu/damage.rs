//! Files as people save them, and as accidents leave them.

use crate::rig::seeds;
use fastrand::Rng;
use serde_json::{Value, json};
use std::path::Path;
use throng::formats::{Asset, Loader};
use throng::{Color, Filter, Group, Scene, Sprite, Text};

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
    assert_survives_damage_to(path, path);
}

/// The same for a file that is opened through another, by whose name it must be refused.
pub fn assert_survives_damage_to(part: &Path, opened: &Path) {
    let noticed = damage(part, opened);
    assert!(noticed > 30, "only {noticed} were refused or warned of");
}

/// The same for a file in which little damage may be noticed. It returns how many versions were refused or warned of.
pub fn damage(part: &Path, opened: &Path) -> usize {
    let whole = std::fs::read(part).unwrap();
    open_versions(part, opened, |random| {
        let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
        match random.u8(..5) {
            0 => bytes.truncate(at),
            1 => bytes[at] = *random.choice(b"0179-.,\"\n\xff\0").unwrap(),
            2 => bytes[at] ^= 1 << random.u8(..8),
            3 => {
                let extreme = random.choice([[0x7f, 0xff], [0x80, 0], [0xff, 0xff], [0, 0], [0, 1]]).unwrap();
                bytes[at & !1..].iter_mut().zip(extreme).for_each(|(byte, new)| *byte = new);
            }
            _ => {
                let digit = (at..whole.len()).find(|&at| whole[at].is_ascii_digit()).unwrap_or(at);
                bytes.splice(digit..digit, random.choice(["99999999", "4294967296", "-", "65535"]).unwrap().bytes());
            }
        }
        bytes
    })
}

/// Gives one or two values of a JSON file others, of any type. Each must load, or be refused by its name.
pub fn assert_survives_changed_values(path: &Path) {
    let whole: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut places = Vec::new();
    add_pointers(&whole, String::new(), &mut places);
    let values = json!([null, 0, 0, -1, 1, 2, 0.5, 1e-30, 9e8, -9e8, 3e38, "", true, [], {}, [0], [{}]]);
    let noticed = open_versions(path, path, |random| {
        let mut changed = whole.clone();
        for _ in 0..random.usize(1..3) {
            // Another of the file's own values may be a name that it knows.
            let own = whole.pointer(random.choice(&places).unwrap()).filter(|_| random.u8(..4) == 0);
            let new = own.or(random.choice(values.as_array().unwrap())).unwrap();
            if let Some(value) = changed.pointer_mut(random.choice(&places).unwrap()) {
                *value = new.clone();
            }
        }
        changed.to_string().into()
    });
    assert!(noticed > 30, "only {noticed} were refused or warned of");
}

/// Adds the JSON pointers of a value and of all within it.
fn add_pointers(value: &Value, own: String, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| add_pointers(value, format!("{own}/{key}"), all))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, value)| add_pointers(value, format!("{own}/{index}"), all))
        }
        _ => {}
    }
    all.push(own);
}

/// Writes many versions of `part` in turn, and opens `opened` with each. It returns how many were refused or warned of.
fn open_versions(part: &Path, opened: &Path, version: impl Fn(&mut Rng) -> Vec<u8>) -> usize {
    let (whole, mut noticed) = (std::fs::read(part).unwrap(), 0);
    put_to_use(&Loader::new(), opened, 0).unwrap();
    for seed in seeds(300) {
        std::fs::write(part, version(&mut Rng::with_seed(seed))).unwrap();
        let loader = Loader::new();
        let used = put_to_use(&loader, opened, seed);
        noticed += usize::from(used.is_err() || !loader.take_warnings().is_empty());
        if let Err(error) = used {
            let message = error.to_string();
            let is_named = message.starts_with(&format!("{}: ", opened.display()));
            assert!(is_named && !message.contains("panicked"), "seed {seed}: {message}");
        }
    }
    std::fs::write(part, whole).unwrap();
    noticed
}

/// Opens a file and adds it to a scene. A font also draws its glyphs, and a skeleton is posed.
fn put_to_use(loader: &Loader, path: &Path, seed: u64) -> throng::Result<()> {
    const LETTERS: &str = "ABCDEFGHIJKLMNOP";
    let mut scene = Scene::new();
    let group = scene.add_group(Group::new());
    match loader.open(path, None, None)? {
        Asset::Atlas(atlas) => _ = scene.add_atlas(atlas).unwrap(),
        Asset::Map(map) => _ = map.add_to(&mut scene).unwrap(),
        Asset::Font(font) => {
            // Linear filtering also makes a master, which takes far longer than all the small pictures.
            let smooth = seed.is_multiple_of(8).then(|| (Filter::Linear, &LETTERS[seed as usize / 8 % 16..][..1]));
            for (filter, string) in [(Filter::Nearest, LETTERS)].into_iter().chain(smooth) {
                let text = Text::new(scene.add_font(font.clone().filter(filter)).unwrap(), string).size(4.0);
                scene.add_text(group, &text.outline(Color::BLACK, 1.0))?;
            }
        }
        Asset::Skeleton(file) => {
            let id = file.add_to(&mut scene)?;
            let skeleton = scene.skeleton(id).unwrap().clone();
            let figure = scene.add(group, Sprite::figure(skeleton.default_skin())).unwrap();
            for clip in &skeleton.clips {
                scene.edit(figure).unwrap().cross_fade(clip.id, 0.1).unwrap();
                scene.clock += std::time::Duration::from_millis(70);
                scene.figure(figure).unwrap().pose(&mut Default::default());
            }
        }
        Asset::Scene(_) => {}
        other => panic!("{other:?} is not added to the scene"),
    }
    Ok(())
}
