//! Lights and lighting in scene files.

use super::Rig;
use crate::damage::assert_warned;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::assert_same;
use serde_json::{Value, json};
use throng::formats::{Loader, Part, SceneFile};
use throng::{Color, DirectionalLight, LightShape, LightSource, Lighting, PassLighting, Scene, Sprite};

const ATLASES: &str = r#""atlases": {"a": {"path": "art/héro.png"}}"#;

fn lights(scene: &Scene) -> Vec<LightSource> {
    let groups = scene.groups();
    groups.iter().flat_map(|&group| scene.lights(group).unwrap()).map(|light| light.source).collect()
}

#[test]
fn a_file_lights_its_scene_as_a_program_does_and_unlit_takes_that_away() {
    let (mut rig, folder) = (Rig::new([48, 32]), Folder::new());
    let text = |lighting: &str| {
        format!(
            r##"{{"lighting": {lighting}, "groups": [
            {{"sprites": [{{"shape": {{"rect": [48, 32]}}, "position": [24, 16]}}]}},
            {{"blocks_light": true, "sprites": [{{"shape": {{"rect": [2, 10]}}, "position": [20, 16]}}]}},
            {{"lit": false, "sprites": [{{"shape": {{"rect": 2}}, "position": [47, 1]}},
              {{"light": {{"radius": 30, "shadows": true}}, "position": [10.5, 16.5], "tint": "#804020"}}]}}]}}"##
        )
    };
    let lit = rig.picture(&mut folder.scene(text(r##"{"ambient": "#202030"}"##)).unwrap().scene);
    let (under_light, in_shadow, unlit_group) = (lit[(10, 16)].0, lit[(26, 16)].0, lit[(47, 0)].0);
    assert_eq!([under_light, in_shadow, unlit_group], [[0xa0, 0x60, 0x50, 255], [0x20, 0x20, 0x30, 255], [255; 4]]);

    let mut scene = folder.scene(text("false")).unwrap().scene;
    let plain = rig.picture(&mut scene);
    assert!(plain.pixels().all(|pixel| pixel.0 == [255; 4]));
    scene.lighting = Some(Lighting::new(Color::rgb(0x20, 0x20, 0x30)));
    assert_same(&rig.picture(&mut scene), &lit);
    rig.settings().unlit = true;
    assert_same(&rig.picture(&mut scene), &plain);
    assert_eq!(rig.counters().lights, 0);
}

#[test]
fn every_key_reaches_the_scene_wherever_a_sprite_can_be_written() {
    let folder = Folder::new();
    folder.write("step.glsl", "void update(inout Agent agent) {}");
    let text = format!(
        r##"{{{ATLASES}, "lighting": {{"hour": 17, "directional": [{{"direction": [1, 2], "color": "#102030", "strength": 2, "elevation": 1}}]}},
        "flipbooks": {{"f": {{"frames": ["a"], "fps": 1}}}},
        "rigs": {{"r": {{"seconds": 1, "bones": [{{"keys": [{{}}]}}], "parts": [{{"bone": 0, "sprite": {{"light": {{"radius": 6}}}}}}]}}}},
        "nodes": {{"n": {{"animate": {{"play": "r"}}, "figure": "g"}}}},
        "groups": [{{"name": "g", "sprites": [
            {{"light": {{"radius": 1, "strength": 3, "height": 4, "size": 5, "shadows": true}}, "parent": {{"node": "n"}}}},
            {{"light": {{"radius": 2, "angle": 0.5, "softness": 0.25}}, "animate": {{"rotation": {{"to": 1, "seconds": 1}}}}}},
            {{"light": {{"radius": 3, "shape": "image"}}, "image": "a", "animate": {{"play": "f"}}}}],
          "emitters": [{{"sprite": {{"light": {{"radius": 4}}}}, "burst": 1}}],
          "compute": {{"path": "step.glsl", "owns": ["position"], "count": 1, "sprite": {{"light": {{"radius": 5}}}}}}}}],
        "passes": [{{}}, {{"clear": "keep", "lighting": false}}, {{"clear": "keep", "lighting": {{"hour": 3, "ambient": "#ffffff"}}}}]}}"##
    );
    let SceneFile { scene, .. } = folder.scene(text).unwrap();
    let wanted = [
        LightSource::point(1.0).strength(3.0).height(4.0).size(5.0).shadows(true),
        LightSource::point(2.0).shape(LightShape::Spot { angle: 0.5, softness: 0.25 }),
        LightSource::image(3.0),
        LightSource::point(4.0),
        LightSource::point(5.0),
        LightSource::point(6.0),
    ];
    assert_eq!(lights(&scene), wanted);
    let mut dusk = Lighting::at_hour(17.0);
    let moon = DirectionalLight::new([1.0, 2.0]).color(Color::rgb(16, 32, 48)).strength(2.0).elevation(1.0);
    dusk.directional.insert(0, moon);
    assert_eq!(scene.lighting.as_ref(), Some(&dusk));
    let mut bright_night = Lighting::at_hour(3.0);
    bright_night.ambient = Color::WHITE;
    let of_passes = Vec::from_iter(scene.passes.iter().map(|pass| pass.lighting.clone()));
    assert_eq!(of_passes, [PassLighting::Scene, PassLighting::Unlit, bright_night.into()]);

    // What the types write, they read again.
    assert_eq!(serde_json::from_value::<[LightSource; 6]>(json!(wanted)).unwrap(), wanted);
    assert_eq!(serde_json::from_value::<Lighting>(json!(dusk)).unwrap(), dusk);
}

#[test]
fn mistakes_are_refused_with_their_place_line_and_cause() {
    let folder = Folder::new();
    for (keys, cause) in [
        (r#""light": 120"#, r#"expected a light, such as {"radius": 120}"#),
        (r#""light": {}"#, "missing field `radius`"),
        (r#""light": {"radius": 9, "shadow": true}"#, "unknown field `shadow`"),
        (r#""light": {"radius": -9}"#, "`radius` cannot be negative"),
        (r#""light": {"radius": 1e60}"#, "`radius` is too large"),
        (r#""light": {"radius": 9, "angle": 45}"#, "in radians"),
        (r#""light": {"radius": 9, "softness": 2}"#, "from 0 to 1, not 2"),
        (r#""light": {"radius": 9, "shape": "point", "angle": 1}"#, "only a light whose `shape` is \"spot\""),
        (r#""light": {"radius": 9, "shape": "image"}"#, "needs an `image`"),
        (r#""light": {"radius": 9}, "image": "a""#, "an `image` or a `light`, not both"),
        (r#""light": {"radius": 9}, "shape": {"disc": 1}"#, "add a second sprite"),
    ] {
        let text = format!("{{{ATLASES}, \"groups\": [{{\"sprites\": [\n{{{keys}}}]}}]}}");
        assert_refused(folder.scene(text), &["scene.json", "groups[0].sprites", cause, "line 2"]);
    }
    for (lighting, parts) in [
        ("true", ["lighting: ", "or false"]),
        (r#"{"ambient": "night"}"#, ["lighting: ", "\"night\" is not a colour"]),
        (r#"{"hour": 25}"#, ["lighting", "from 0 to 24, not 25"]),
        (r#"{"directional": [{"elevation": 45}, {}]}"#, ["lighting.directional[0]", "in radians"]),
        (r#"{"directional": [{"shadows": true}, {"shadows": true}]}"#, ["directional[1]", "only one"]),
        (r#"{"hour": 9, "directional": [{"shadows": true}]}"#, ["lighting", "of the `hour` does"]),
    ] {
        let text = format!("{{\"passes\": [{{\n\"lighting\": {lighting}, \"name\": \"a\"}}]}}");
        assert_refused(folder.scene(text), &[&parts[..], &["passes[0]", "line 2"]].concat());
    }
    let played = r#""flipbooks": {"f": {"frames": ["a"], "fps": 1}},
        "groups": [{"sprites": [{"light": {"radius": 9}, "animate": {"play": "f"}}]}]"#;
    assert_refused(folder.scene(format!("{{{ATLASES}, {played}}}")), &["groups[0].sprites[0]", "play a flipbook"]);
}

#[test]
fn lights_that_cannot_shine_and_keys_that_they_ignore_are_warned_of() {
    let folder = Folder::new();
    let lamp = r#"{"emitters": [{"burst": 1, "sprite": {"light": {"radius": 9}}}]}"#;
    for (top, group, warnings) in [
        ("", lamp, &["groups[0].emitters[0].sprite.light: no light shines"][..]),
        (r#""lighting": false,"#, lamp, &[]),
        (r#""passes": [{"lighting": {}}],"#, lamp, &[]),
        (r#""lighting": {},"#, r#"{"screen": [0, 0], "blocks_light": true}"#, &["blocks_light: it is ignored"]),
        (
            r#""lighting": {},"#,
            r#"{"sprites": [{"light": {"radius": 0}, "blend": "additive"}]}"#,
            &["sprites[0].light: with a radius", "sprites[0].blend: it is ignored"],
        ),
    ] {
        let loader = Loader::new();
        loader.scene(folder.write("scene.json", format!(r#"{{{top} "groups": [{group}]}}"#)), None).unwrap();
        assert_warned(&loader, warnings);
    }
}

#[test]
fn edits_of_a_light_and_of_the_lighting_show_without_loading_anew() {
    let folder = Folder::new();
    let mut file = folder.scene(r#"{"groups": [{"sprites": [{"light": {"radius": 9}}]}]}"#).unwrap();
    let mut edit = |part: Part, key: &str, value: Value| {
        file.document.set(&part, key, &value).unwrap();
        assert!(file.refresh(&part).unwrap());
        let state = |scene: &Scene| (scene.lighting.clone(), Vec::from_iter(scene.sprites(scene.groups()[0]).unwrap()));
        assert_eq!(state(&file.scene), state(&file.rebuilt(&Loader::new()).unwrap().scene));
        state(&file.scene)
    };
    assert_eq!(edit(Part::Sprite([0, 0]), "light", json!({"radius": 4})).1, [Sprite::light(4.0)]);
    assert_eq!(edit(Part::Lighting, "lighting", json!({"hour": 6})).0, Some(Lighting::at_hour(6.0)));
    assert_eq!(edit(Part::Lighting, "lighting", json!(false)).0, None);
}
