//! Skeletons that are damaged, circular or vast.

use super::{folder, try_load};
use crate::damage::{assert_survives_changed_values, assert_survives_damage, assert_survives_damage_to};
use crate::errors::assert_refused;
use crate::rig::painted;
use throng::Color;
use throng::formats::Loader;
use throng::formats::serde_json::{Value, json};

/// A small skeleton with something of every kind.
fn whole() -> Value {
    json!({"skeleton": {"spine": "4.2.22"},
        "bones": [{"name": "root"}, {"name": "b", "parent": "root", "length": 9, "inherit": "noScale"},
            {"name": "c", "parent": "b", "x": 9, "length": 9}],
        "slots": [{"name": "s", "bone": "b", "attachment": "a"}, {"name": "p", "bone": "root", "attachment": "p"}],
        "ik": [{"name": "k", "bones": ["b", "c"], "target": "root", "softness": 1}],
        "transform": [{"name": "t", "order": 1, "bones": ["c"], "target": "b", "mixX": 0.5}],
        "path": [{"name": "p", "order": 2, "bones": ["c"], "target": "p", "spacing": 1, "rotateMode": "chainScale"}],
        "skins": [{"name": "default", "attachments": {
            "s": {"a": {"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
                    "vertices": [1, 1, 0, 0, 1, 1, 2, 90, 0, 1, 2, 1, 0, 90, 0.5, 2, 0, 90, 0.5]},
                "l": {"type": "linkedmesh", "parent": "a", "path": "a"},
                "s": {"width": 9, "height": 9, "sequence": {"count": 3, "digits": 2}}},
            "p": {"p": {"type": "path", "vertexCount": 6, "vertices": [0, 0, 1, 0, 2, 0, 3, 1, 4, 1, 5, 1]},
                "c": {"type": "clipping", "end": "s", "vertexCount": 3, "vertices": [0, 0, 9, 0, 0, 9]}}}}],
        "events": {"e": {"int": 1}},
        "animations": {"a": {
            "bones": {"root": {"rotate": [{"curve": [0.02, 0, 0.08, 9]}, {"time": 0.1, "value": 9}]}},
            "slots": {"s": {"rgba": [{"color": "ffffffff"}], "attachment": [{"time": 0.05, "name": "s"}]}},
            "attachments": {"default": {"s": {"a": {"deform": [{"offset": 2, "vertices": [1, 1]}]},
                "s": {"sequence": [{"mode": "loop", "delay": 0.05}]}}}},
            "drawOrder": [{"offsets": [{"slot": "s", "offset": 1}]}],
            "events": [{"name": "e"}]}}})
}

#[test]
fn what_is_wrong_is_named_with_its_file_and_place() {
    let in_skin = |rest: &str| format!("/skins/0/attachments/{rest}");
    let in_clip = |rest: &str| format!("/animations/a/{rest}");
    for (pointer, value, cause) in [
        ("/skeleton/spine".into(), json!("3.7.94"), "from Spine 3.7.94, and only 3.8 to 4.2"),
        ("/skeleton/spine".into(), json!("4.3.01"), "export it as JSON of one of those"),
        ("/bones/1/parent".into(), json!("c"), "form a cycle"),
        ("/bones/1/parent".into(), json!("x"), "there is no bone \"x\""),
        ("/bones/1/name".into(), json!("c"), "the bone \"c\" is defined twice"),
        ("/bones/1/length".into(), json!(1e39), "`length` is"),
        ("/bones/1/inherit".into(), json!("some"), "one of normal, onlyTranslation"),
        ("/bones".into(), vec![json!({}); 1025].into(), "too many bones"),
        ("/ik/0/bones".into(), json!(["root", "c"]), "to be a child of its first"),
        (in_skin("s/l/parent"), json!("l"), "linked mesh \"l\" form a cycle"),
        (in_skin("s/l/parent"), json!("s0"), "has no attachment \"s0\""),
        (in_skin("s/a/triangles/1"), json!(3), "the index 3, and the mesh has 3"),
        (in_skin("s/a/vertices/1"), json!(3), "bound to bone 3"),
        (in_skin("s/a/vertices/0"), json!(1e9), "does not hold 3 vertices"),
        (in_skin("s/s/sequence/count"), json!(1e9), "too many images in a sequence"),
        (in_skin("p/p/vertexCount"), json!(1e9), "does not hold 1000000000 vertices"),
        (in_clip("bones/root/rotate/1/time"), json!(1e8), "at most 3600 seconds"),
        (in_clip("bones/root/rotate/0/curve"), json!([1]), "four numbers for each value"),
        (in_clip("slots/s/rgba/0/color"), json!("red"), "hexadecimal"),
        (in_clip("attachments/default/s/a/deform/0/offset"), json!(7), "reaches to number 9"),
        (in_clip("drawOrder/0/offsets/0/offset"), json!(-1), "no free place"),
        (in_clip("events/0/name"), json!("x"), "there is no event \"x\""),
    ] {
        let mut skeleton = whole();
        *skeleton.pointer_mut(&pointer).unwrap() = value;
        assert_refused(try_load(&skeleton), &["boy.json: line 1", cause]);
    }
    let folder = folder();
    assert_refused(Loader::new().open(folder.write("a.bytes", b"hash\0\0\0\0\x074.1.24"), None, None), &["as JSON"]);
    assert_refused(Loader::new().open(folder.write("boy.spine", b"\xed\x7d\x07"), None, None), &["a Spine project"]);
    assert_refused(Loader::new().skeleton(folder.path("boy.atlas"), None), &["an atlas, not a Spine skeleton"]);
    assert_refused(Loader::new().atlas(folder.write("b.json", whole().to_string())), &["skeleton, not an atlas"]);
}

#[test]
fn a_bake_that_would_be_vast_or_not_finite_is_refused() {
    let chain = |count: usize, scale: f32| {
        let link =
            |index: usize| json!({"name": index.to_string(), "parent": (index - 1).to_string(), "scaleX": scale});
        Value::from_iter([json!({"name": "0"})].into_iter().chain((1..count).map(link)))
    };
    assert_refused(try_load(&json!({"bones": chain(9, 1e9)})), &["boy.json", "the bone \"5\" has no finite pose"]);
    let long = json!({"bones": {"0": {"rotate": [{"time": 3600}]}}});
    let vast = json!({"bones": chain(1000, 1.0), "animations": {"a": long}});
    assert_refused(try_load(&vast), &["boy.json: the animation \"a\": too many poses of bones"]);
    let whirl = json!({"bones": [{"name": "hub"}, {"name": "goal", "parent": "hub", "x": 9}, {"name": "b", "length": 90}],
        "ik": [{"name": "k", "bones": ["b"], "target": "goal", "mix": 0.5}],
        "animations": {"a": {"bones": {"hub": {"rotate": [{}, {"time": 600, "value": 9e8}]}}}}});
    assert_refused(try_load(&whirl), &["boy.json: the animation \"a\": it moves too fast to be baked, at 0."]);
    let mut flicker = whole();
    flicker["animations"]["a"]["attachments"]["default"]["s"]["s"]["sequence"][0]["delay"] = json!(1e-30);
    assert_refused(try_load(&flicker), &["boy.json: the animation \"a\": too many frames of sequences"]);
}

#[test]
fn a_damaged_skeleton_or_atlas_loads_or_is_refused_by_its_name() {
    let folder = folder();
    let path = folder.write("boy.json", whole().to_string());
    assert_survives_changed_values(&path);
    assert_survives_damage(&path);
    // The mesh's image is turned and trimmed, and is cut to its triangles because another lies in its rectangle.
    painted(8, 8, |_, _| Color::WHITE).save(folder.path("page.png")).unwrap();
    let sequence =
        "s01\nbounds: 4,4,2,2\ns02\nbounds: 6,0,2,2\nindex: -1\ns03\nxy: 6, 6\nsize: 2, 2\norig: 3, 3\noffset: 1, 0";
    let atlas = "page.png\nsize: 8,8\npma: true\nscale: 0.5\na\nbounds: 0,0,6,5\noffsets: 1,2,9,9\nrotate: 90";
    assert_survives_damage_to(&folder.write("boy.atlas", format!("{atlas}\n{sequence}")), &path);
}
