//! Stacked materials, tweens of their data, and the materials of groups.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, atlas, block, stage};
use std::time::Duration;
use throng::testing::Overrides;
use throng::{Atlas, Color, Filter, Format, Group, ImageId, Material, MaterialId, Pass, Pick, Scene, Sprite, Vec4};

const BLACK: Color = Color::BLACK;
const WHITE: Color = Color::WHITE;
const GOLD: Color = Color::rgb(255, 200, 0);

/// What the units of a strategy game are drawn with. All tests have these three shaders, and so share their programs.
struct Army {
    /// One red texel.
    unit: ImageId,
    teams: MaterialId,
    picked: MaterialId,
    hit: MaterialId,
    /// The three, in that order.
    look: MaterialId,
}

impl Army {
    fn new(scene: &mut Scene) -> Self {
        let unit = scene.add_image(atlas(1, 1, |_, _| RED).filter(Filter::Nearest)).unwrap();
        let teams = Material::palette(&[RED], &[[GREEN], [BLUE]]).unwrap();
        let [teams, picked, hit] =
            [teams, Material::selection(GOLD, 1.0), Material::flash()].map(|it| scene.add_material(it).unwrap());
        Self { unit, teams, picked, hit, look: scene.add_material(Material::stack([teams, picked, hit])).unwrap() }
    }

    /// The unit in the middle of the three pixels with this index, in a picture that is one pixel high.
    fn unit(&self, index: u32) -> Sprite {
        block(self.unit, [3 * index + 1, 0, 1, 1], WHITE)
    }
}

#[track_caller]
fn assert_units<const N: usize>(rig: &mut Rig, scene: &mut Scene, wanted: [[Color; 3]; N]) {
    assert_pixels(&rig.picture(scene), |x, _| wanted.as_flattened()[x as usize]);
}

const fn alone(color: Color) -> [Color; 3] {
    [BLACK, color, BLACK]
}

#[test]
fn each_unit_of_a_batch_has_its_own_team_outline_and_flash_in_one_draw() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([12, 1]), stage());
    let army = Army::new(&mut scene);
    let units = scene.add_batch(group, (0..4).map(|index| army.unit(index).material(army.look))).unwrap();
    rig.prepare(&mut scene, &throng::Camera::new([12, 1])).unwrap();
    let mut batch = scene.edit_batch(units).unwrap();
    let [teams, _, flashes, _] = batch.slices().data;
    let (teams, flashes) = (teams.edit(), flashes.edit());
    (teams[1], teams[2], flashes[3]) = (Vec4::X, Vec4::X, WHITE.into());
    batch.sprite(2).unwrap().selected(true);
    assert_units(&mut rig, &mut scene, [alone(GREEN), alone(BLUE), [GOLD, BLUE, GOLD], alone(WHITE)]);
    rig.assert_draws(1);

    // Only a selected unit has an outline to be picked by.
    scene
        .edit_in_batch(units, 3)
        .unwrap()
        .selected(true)
        .data_at(2, WHITE)
        .unwrap()
        .tween_data_at(2, RED, 1.0)
        .unwrap();
    scene.clock = Duration::from_secs(1);
    let picks = [3.0, 6.0].map(|x| scene.pick(Pick::at([x, 0.0])).unwrap());
    rig.draw(&mut scene, &throng::Camera::new([12, 1])).unwrap();
    assert_eq!(rig.counters().pipelines_made, 0);
    assert_eq!(picks.map(|picking| scene.picked(&picking).unwrap().len()), [0, 1]);
    assert_units(&mut rig, &mut scene, [alone(GREEN), alone(BLUE), [GOLD, BLUE, GOLD], [RED; 3]]);
}

#[test]
fn a_stack_applies_its_members_in_order_and_is_invalid_without_one() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([12, 1]), stage());
    let Army { teams, picked, hit, look, .. } = Army::new(&mut scene);
    let army = Army::new(&mut scene);
    let stacks = [[hit, picked], [hit, teams], [picked, teams], [army.teams, hit]];
    let data = [[WHITE.into(), Vec4::ZERO], [WHITE.into(), Vec4::X], [Vec4::ZERO, Vec4::X], [Vec4::X, Vec4::ZERO]];
    for (index, (members, data)) in (0..).zip(stacks.into_iter().zip(data)) {
        let stack = scene.add_material(Material::stack(members)).unwrap();
        scene.add(group, army.unit(index).material(stack).stack_data(data).selected(true)).unwrap();
    }
    assert_units(&mut rig, &mut scene, [[GOLD, WHITE, GOLD], alone(WHITE), [GOLD, BLUE, GOLD], alone(BLUE)]);
    scene.remove_material(teams).unwrap();
    assert_units(&mut rig, &mut scene, [[GOLD, WHITE, GOLD], [BLACK; 3], [BLACK; 3], alone(BLUE)]);
    assert_eq!(rig.counters().invalid, 2);

    assert_refused(scene.add_material(Material::stack([hit, teams])), &["stale material"]);
    assert_refused(scene.add_material(Material::stack([hit, look])), &["cannot hold another stack"]);
    assert_refused(scene.add_material(Material::stack([])), &["at least one"]);
    assert_refused(scene.add_material(Material::stack([hit; 5])), &["materials in a stack", "4"]);
    scene.passes = vec![Pass::new().effects([throng::Effect::material(army.look)])];
    assert_refused(rig.draw(&mut scene, &throng::Camera::new([12, 1])), &["list each of its members"]);
    let id = scene.add(group, army.unit(0)).unwrap();
    assert_refused(scene.edit(id).unwrap().data_at(4, WHITE), &["places 0 to 3"]);
    assert_refused(scene.edit(id).unwrap().tween_data_at(4, WHITE, 1.0), &["places 0 to 3"]);
}

#[test]
fn each_place_tweens_by_itself_as_the_scene_says_it_does() {
    for force_blocks in [false, true].map(Some) {
        let mut rig = Rig::overridden(Overrides { force_blocks, ..Default::default() }, [9, 1]);
        let (mut scene, group, _) = stage();
        let army = Army::new(&mut scene);
        let ids = [0, 1].map(|index| scene.add(group, army.unit(index).material(army.look)).unwrap());
        let lone = scene.add(group, army.unit(2).material(army.hit).data(BLUE)).unwrap();
        scene.edit(lone).unwrap().tween_data(GREEN, 1.0).unwrap();
        let mut first = scene.edit(ids[0]).unwrap();
        first.data_at(2, WHITE).unwrap().tween_data_at(2, WHITE.with_alpha(0), 1.0).unwrap();
        first.tween_data(Vec4::X * 1.5, 0.5).unwrap();

        assert_units(&mut rig, &mut scene, [alone(WHITE), alone(GREEN), alone(BLUE)]);
        scene.clock = Duration::from_millis(800);
        let late = [alone(Color::rgb(51, 51, 255)), alone(GREEN), alone(Color::rgb(0, 204, 51))];
        assert_units(&mut rig, &mut scene, late);
        let now = scene.now(ids[0]).unwrap();
        assert!(now.is_tweening && now.sprite.stacked_data[1].abs_diff_eq(Vec4::new(1.0, 1.0, 1.0, 0.2), 1e-6));

        // A tween goes with its sprite to another group, and stops where it has got to.
        let other = scene.add_group(Group::new());
        scene.regroup(ids[0], other).unwrap();
        scene.edit(lone).unwrap().stop();
        assert_units(&mut rig, &mut scene, late);
        scene.clock = Duration::from_secs(2);
        assert_units(&mut rig, &mut scene, [alone(BLUE), late[1], late[2]]);
        assert!(!scene.now(ids[0]).unwrap().is_tweening);
    }
}

#[test]
fn a_groups_material_follows_each_sprites_own_and_widens_what_culling_keeps() {
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, [9, 1]);
    let (mut scene, group, _) = stage();
    let army = Army::new(&mut scene);
    scene.add(group, army.unit(0).data(Vec4::X)).unwrap();
    scene.add(group, army.unit(1).material(army.look).selected(true)).unwrap();
    // This one is so far out of view that blocks dismiss it, until it has an outline.
    scene.add(group, army.unit(0).at([108.5, 0.5]).scale(100.0)).unwrap();
    assert_units(&mut rig, &mut scene, [alone(RED), [GOLD, GREEN, GOLD], [BLACK; 3]]);

    scene.edit_group(group).unwrap().material = Some(army.teams);
    assert_units(&mut rig, &mut scene, [alone(BLUE), [GOLD, GREEN, GOLD], [BLACK; 3]]);
    *scene.edit_group(group).unwrap() = Group::new().material(army.hit).data(WHITE);
    assert_units(&mut rig, &mut scene, [alone(WHITE), [WHITE; 3], [BLACK; 3]]);
    *scene.edit_material(army.hit).unwrap() = Material::outline(BLUE, 1.0);
    scene.add_material(Material::flash()).unwrap();
    assert_units(&mut rig, &mut scene, [[BLUE; 3]; 3]);

    let target = scene.add_image(Atlas::target([2, 2], Format::Rgba8).unwrap()).unwrap();
    let reader = scene.add_material(Material::flash().map(target).unwrap()).unwrap();
    scene.edit_group(group).unwrap().material =
        Some(scene.add_material(Material::stack([army.teams, reader])).unwrap());
    scene.passes = vec![Pass::new().target(target)];
    assert_refused(rig.draw(&mut scene, &throng::Camera::new([9, 1])), &["samples its own target"]);
}

#[test]
fn a_scene_file_stacks_materials_on_sprites_groups_and_map_layers() {
    let (mut rig, folder) = (Rig::new([12, 1]), Folder::new());
    folder.write(
        "map.tmx",
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">
          <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="art/héro.png"/></tileset>
          <layer name="Ground" width="2" height="1"><data encoding="csv">1,0</data></layer>
          <group name="Above"><layer name="Trees" width="2" height="1"><data encoding="csv">0,1</data></layer></group>
        </map>"#,
    );
    let text = r##"{ "size": [12, 1], "background": "#000000", "time": 0.8,
      "atlases": { "a": { "path": "art/héro.png", "filter": "nearest", "grid": { "cell": [1, 1] } } },
      "materials": { "hit": "flash", "picked": { "selection": { "color": "#ffc800", "width": 1 } },
        "teams": { "palette": { "from": ["#ff0000"], "to": [["#00ff00"], ["#0000ff"]] } } },
      "maps": [{ "path": "map.tmx", "material": "teams", "materials": { "Above": { "name": "teams", "data": 1 } } }],
      "groups": [
        { "sprites": [
          { "image": "a/0", "position": [4.5, 0.5], "material": ["teams", "picked", "hit"], "data": 1, "selected": true },
          { "image": "a/0", "position": [7.5, 0.5], "animate": { "data": { "to": 1, "seconds": 0.5 } }, "material":
            ["teams", "picked", { "name": "hit", "data": "#ffffff", "tween": { "to": "#ffffff00", "seconds": 1 } }] } ] },
        { "material": ["teams", { "name": "hit", "data": [1, 0, 0, 0.2] }],
          "sprites": [{ "image": "a/0", "position": [10.5, 0.5], "data": 1, "material": [] }] }
      ] }"##;
    let mut file = folder.scene(text).unwrap();
    let wanted =
        [[GREEN, BLUE, BLACK], [GOLD, BLUE, GOLD], alone(Color::rgb(51, 51, 255)), alone(Color::rgb(51, 0, 204))];
    assert_units(&mut rig, &mut file.scene, wanted);
    assert_eq!(file.scene.materials().count(), 5, "equal lists share a stack");
    let mut marked = folder.scene(format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_same(&rig.picture(&mut marked.scene), &rig.picture(&mut file.scene));

    let refused = |old: &str, new: &str, parts: &[&str]| assert_refused(folder.scene(text.replace(old, new)), parts);
    refused(r#""picked", "hit"]"#, r#""pick"]"#, &["groups[0].sprites[0]", "\"pick\" names no material"]);
    refused(r#""picked", "hit"]"#, r#""hit", "hit", "hit", "hit"]"#, &["materials in a stack", "line 8"]);
    refused(r#""picked", "hit"]"#, r#"["hit"]]"#, &["a material's name", "line 8"]);
    refused("Above", "Below", &["maps[0]", "\"Below\" names no layer"]);
    refused(r#""data": [1, 0, 0, 0.2]"#, r#""tween": {"to": 1, "seconds": 1}"#, &["groups[1]", "only a sprite's"]);
}
