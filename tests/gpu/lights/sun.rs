//! The shadows of a directional light, against a model that follows its rays.

use super::Rig;
use crate::creature::{self, WAVE};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::maps::{self, csv, tmx};
use crate::rig::{assert_same, atlas};
use std::f32::consts::FRAC_PI_2;
use std::time::Duration;
use throng::testing::Overrides;
use throng::{
    Affine2, Area, Blend, Camera, Color, DirectionalLight, Facing, Filter, Group, GroupId, ImageId, LightView,
    Lighting, Mesh, Order, Parent, Pass, Perspective, Play, Projection, RgbaImage, Scene, Sprite, Vec2,
};

const SIZE: [u32; 2] = [96, 80];
/// The levels of white ground in shadow, and in the sun.
const SHADE: u8 = 60;
const SUNNY: u8 = 220;
/// A caster's picture is this many units across and up, in texels of 4 units.
const CASTER: Vec2 = Vec2::new(12.0, 20.0);
/// Its alpha, in halves, row by row. It has no symmetry.
const SHAPE: [[u8; 3]; 5] = [[2, 2, 1], [2, 0, 0], [2, 2, 0], [2, 0, 0], [2, 2, 2]];

fn sun(direction: impl Into<Vec2>, slope: f32) -> DirectionalLight {
    let level = SUNNY - SHADE;
    let light = DirectionalLight::new(direction).color(Color::rgb(level, level, level));
    light.elevation(slope.recip().atan()).shadows(true)
}

/// White ground and red casters, so that green tells which a pixel shows, and red how it is lit.
struct Meadow {
    scene: Scene,
    actors: GroupId,
    white: ImageId,
    /// It stands on its pivot.
    caster: Sprite,
}

impl Meadow {
    fn new(light: DirectionalLight) -> Self {
        let mut scene = Scene::new();
        scene.lighting = Some(Lighting::new(Color::rgb(SHADE, SHADE, SHADE)).directional(light));
        let white = scene.add_image(atlas(1, 1, |_, _| Color::WHITE)).unwrap();
        let alpha = |x: u32, y: u32| [0, 128, 255][usize::from(SHAPE[y as usize][x as usize])];
        let shape = atlas(3, 5, |x, y| Color::rgba(255, 0, 0, alpha(x, y))).filter(Filter::Nearest);
        let caster = Sprite::new(scene.add_image(shape).unwrap()).scale(4.0).pivot([0.5, 1.0]);
        let ground = scene.add_group(Group::new());
        scene.add(ground, Sprite::new(white).scale(600.0).facing(Facing::Ground)).unwrap();
        let actors = scene.add_group(Group::new().order(Order::Y));
        Self { scene, actors, white, caster }
    }

    fn add(&mut self, sprite: Sprite) -> &mut Self {
        self.scene.add(self.actors, sprite).unwrap();
        self
    }

    fn picture(&mut self, rig: &mut Rig) -> RgbaImage {
        rig.picture_from(&mut self.scene, &camera())
    }
}

fn camera() -> Camera {
    Camera::new(SIZE).center([0.0, 0.0])
}

/// How many pixels show ground that is not in the full sun.
fn shaded(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] == pixel[1] && pixel[1] < SUNNY).count()
}

/// The alpha at which the ray to a point of the ground meets a caster whose width lies along `across`.
fn alpha_on_ray(caster: &Sprite, ground: Vec2, across: Vec2, ray: Vec2) -> f32 {
    let met = throng::glam::Mat2::from_cols(across, ray).inverse() * (ground - caster.position);
    let x = if caster.flip_x { -met.x } else { met.x };
    let texel = (Vec2::new(x + CASTER.x / 2.0, CASTER.y - (met.y - caster.height)) / 4.0).floor();
    let halves = SHAPE.get(texel.y as usize).and_then(|row| row.get(texel.x as usize));
    halves.filter(|_| texel.min_element() >= 0.0).map_or(0.0, |&halves| f32::from(halves) / 2.0)
}

/// Checks each pixel of the ground that is clear of the shadows' edges, and that the casters are in the full sun.
#[track_caller]
fn assert_follows_rays(picture: &RgbaImage, camera: &Camera, casters: &[Sprite], ray: Vec2) {
    let middle = Vec2::from(camera.size.map(|side| side as f32 / 2.0));
    let right = camera.screen_to_world(middle + Vec2::X * camera.zoom) - camera.screen_to_world(middle);
    let across = if matches!(camera.projection, Projection::Perspective(_)) { right.normalize() } else { right };
    let level_at = |pixel: Vec2| {
        let ground = camera.screen_to_world(pixel);
        let alpha = casters.iter().map(|caster| alpha_on_ray(caster, ground, across, ray)).fold(0.0, f32::max);
        f32::from(SUNNY) - alpha * f32::from(SUNNY - SHADE)
    };
    let mut in_shadow = 0;
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert!(pixel[1] != 0 || pixel[0] == SUNNY, "the caster at ({x}, {y}) is {:?}", pixel.0);
        let center = Vec2::new(x as f32, y as f32) + 0.5;
        let wanted = level_at(center);
        let around = (0..25).map(|i| center + Vec2::new((i % 5 - 2) as f32, (i / 5 - 2) as f32) * 0.52);
        if pixel[0] == pixel[1] && around.map(level_at).all(|level| level == wanted) {
            assert!((f32::from(pixel[1]) - wanted).abs() <= 1.0, "pixel ({x}, {y}) is {:?}, not {wanted}", pixel.0);
            in_shadow += usize::from(pixel[1] < SUNNY);
        }
    }
    assert!(in_shadow >= 30, "only {in_shadow} pixels in shadow were checked");
}

#[test]
fn shadows_follow_the_rays_under_every_camera() {
    let eye = Perspective { distance: 90.0, pitch: 1.0, ..Default::default() };
    let cameras = [
        camera(),
        camera().zoom(1.7).y_up(true),
        Camera::with(SIZE, Projection::Isometric).zoom(1.5),
        Camera::with(SIZE, Projection::Perspective(eye)).rotation(0.2),
    ];
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, SIZE);
    for camera in cameras.map(|camera| camera.center([0.0, 0.0])) {
        for (heading, slope) in [(Vec2::new(0.6, 0.8), 1.5), (Vec2::new(-0.28, -0.96), 3.0)] {
            let mut meadow = Meadow::new(sun(heading, slope));
            let caster = meadow.caster;
            // Two overlap, one is raised, and the ring lies outside the view or at its edge.
            let mut casters = vec![caster.at([-10.0, 0.0]), caster.at([-7.0, 3.0]).flip_x(true)];
            casters.push(caster.at([15.0, -5.0]).height(6.0));
            casters.extend((0..8).map(|i| caster.at(Vec2::from_angle(i as f32 * 0.8) * 75.0)));
            meadow.scene.add_batch(meadow.actors, casters.clone()).unwrap();
            // Blocks exist from a group's second frame on.
            rig.draw(&mut meadow.scene, &camera).unwrap();
            assert_follows_rays(&rig.picture_from(&mut meadow.scene, &camera), &camera, &casters, heading * slope);
        }
    }
}

#[test]
fn every_sun_gives_a_shadow_of_bounded_length() {
    let mut rig = Rig::new(SIZE);
    let mut with = |light| {
        let mut meadow = Meadow::new(light);
        let post = Sprite::new(meadow.white).scale_xy([10.0, 6.0]).pivot([0.5, 1.0]).tint(Color::rgb(255, 0, 0));
        meadow.add(post).picture(&mut rig)
    };
    for step in 0..24 {
        let heading = Vec2::from_angle(step as f32 * FRAC_PI_2 / 6.0);
        assert!(shaded(&with(sun(heading, 4.0))) > 100, "{heading}");
    }
    let longest = with(sun([0.0, 1.0], 5.0));
    assert_eq!(shaded(&longest), 12 * 32 - 10);
    assert_same(&with(sun([0.0, 1.0], 1.0).elevation(0.0)), &longest);
    assert!(shaded(&with(sun([0.0, 1.0], 1.0).elevation(FRAC_PI_2))) >= 20);
    assert!(shaded(&with(sun([0.0, 0.0], 1.0))) >= 20);
}

#[test]
fn a_shadow_starts_at_the_foot() {
    let mut rig = Rig::new(SIZE);
    for camera in [camera(), Camera::with(SIZE, Projection::Isometric).center([0.0, 0.0])] {
        let mut with = |place: &dyn Fn(Sprite) -> Sprite| {
            let mut meadow = Meadow::new(sun([0.6, 0.8], 2.0));
            let caster = place(meadow.caster);
            rig.picture_from(&mut meadow.add(caster).scene, &camera)
        };
        // An image's own pivot is its centre, which is no foot.
        let center = camera.screen_to_world(camera.world_to_screen([0.0, 0.0]) - Vec2::Y * CASTER.y / 2.0);
        let centered = with(&|mut caster| {
            caster.pivot = None;
            caster.at(center)
        });
        assert_same(&centered, &with(&|caster| caster));
    }
    // Under perspective, a stem's shadow starts at its bottom edge on screen.
    let eye = Perspective { distance: 90.0, pitch: 0.8, ..Default::default() };
    let perspective = Camera::with(SIZE, Projection::Perspective(eye)).center([0.0, 0.0]);
    let mut meadow = Meadow::new(sun([0.0, 1.0], 1.0));
    let stem = Sprite::new(meadow.white).scale_xy([4.0, 30.0]).tint(Color::rgb(255, 0, 0)).at([-25.0, -10.0]);
    let picture = rig.picture_from(&mut meadow.add(stem).scene, &perspective);
    let (x, y, _) = picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] == 0).last().unwrap();
    assert!(picture[(x - 1, y + 1)][1] < SUNNY - 40, "no shadow lies under ({x}, {y})");

    // What is drawn below the foot casts nothing back towards the sun.
    let mut meadow = Meadow::new(sun([0.0, -1.0], 4.0));
    let sunk = meadow.caster.pivot([0.5, 0.6]);
    let picture = meadow.add(sunk).picture(&mut rig);
    assert!(shaded(&picture) > 100);
    assert!(picture.enumerate_pixels().all(|(_, y, pixel)| y < 43 || pixel[0] != pixel[1] || pixel[1] == SUNNY));
}

#[test]
fn groups_and_sprites_choose_whether_they_cast() {
    let mut rig = Rig::new(SIZE);
    let mut darkest = |group: Group, edit: fn(Sprite) -> Sprite| {
        let mut meadow = Meadow::new(sun([0.6, 0.8], 1.5));
        *meadow.scene.edit_group(meadow.actors).unwrap() = group;
        let caster = edit(meadow.caster);
        let picture = meadow.add(caster).picture(&mut rig);
        picture.pixels().filter(|pixel| pixel[0] == pixel[1]).map(|pixel| pixel[1]).min().unwrap()
    };
    let (plain, sorted) = (Group::new(), Group::new().order(Order::Y));
    assert_eq!(darkest(plain, |it| it), SUNNY);
    assert_eq!(darkest(plain, |it| it.facing(Facing::Upright)), SHADE);
    assert_eq!(darkest(plain.sun_shadows(true), |it| it), SHADE);
    assert_eq!(darkest(sorted.sun_shadows(false), |it| it.facing(Facing::Upright)), SUNNY);
    assert_eq!(darkest(sorted, |it| it.sun_shadow(false)), SUNNY);
    assert_eq!(darkest(sorted, |it| it.facing(Facing::Ground)), SUNNY);
    assert_eq!(darkest(sorted, |it| it.facing(Facing::Ground).height(12.0)), SHADE);
    assert_eq!(darkest(sorted, |it| it.blend(Blend::Additive)), SUNNY);
    assert_eq!(darkest(sorted, |it| it.in_pixels(true)), SUNNY);
    assert_eq!(darkest(sorted.screen([0.5, 0.5]).sun_shadows(true), |it| it), SUNNY);
    assert_eq!(darkest(sorted.opacity(0.2), |it| it), SUNNY - (SUNNY - SHADE) / 5);
}

#[test]
fn shadows_take_only_the_suns_share_of_the_ground() {
    let mut rig = Rig::new(SIZE);
    let mut meadow = Meadow::new(sun([0.0, 1.0], 1.5));
    let (wall, patch) = (meadow.caster.scale(40.0).at([0.0, -30.0]), Sprite::new(meadow.white).scale(8.0));
    // All three lie in the wall's shadow: a rug, another caster, and a roof in front of all casters.
    meadow.add(wall).add(patch.at([-30.0, 0.0]).sun_shadow(false)).add(patch.at([-10.0, 0.0]));
    let roofs = meadow.scene.add_group(Group::new());
    meadow.scene.add(roofs, patch.at([10.0, 0.0])).unwrap();
    let picture = meadow.picture(&mut rig);
    assert_eq!([18, 38, 58, 78].map(|x| picture[(x, 40)][1]), [SHADE, SUNNY, SUNNY, SHADE]);

    meadow.add(Sprite::light(15.0).tint(Color::rgb(100, 100, 100)).at([30.5, 0.5]));
    assert_eq!(meadow.picture(&mut rig)[(78, 40)][1], SHADE + 100);

    let second = meadow.scene.lighting.take().map(|lighting| lighting.directional(sun([1.0, 0.0], 1.0)));
    meadow.scene.lighting = second;
    assert_refused(rig.draw(&mut meadow.scene, &camera()), &["directional[1]", "only one"]);
}

#[test]
fn the_view_of_the_light_map_has_the_sun_and_its_shadows() {
    let (mut rig, mut meadow) = (Rig::new(SIZE), Meadow::new(sun([0.0, 1.0], 1.5)));
    let post = Sprite::new(meadow.white).scale(20.0).pivot([0.5, 1.0]);
    rig.settings().light_view = LightView::LightMap;
    let picture = meadow.add(post).picture(&mut rig);
    assert_eq!([20, 48].map(|x| picture[(x, 50)][1]), [SUNNY, SHADE]);
}

#[test]
fn a_thing_of_many_parts_has_one_shadow() {
    let mut rig = Rig::new(SIZE);
    let light = sun([0.6, 0.8], 1.25);
    let mut whole = Meadow::new(light);
    let caster = whole.caster;
    let wanted = whole.add(caster).picture(&mut rig);
    assert!(shaded(&wanted) > 100);

    let mut meadow = Meadow::new(light);
    let corners = [[-1.5, -5.0], [1.5, -5.0], [1.5, 0.0], [-1.5, 0.0]].map(Vec2::from);
    let (mesh, caster) = (meadow.scene.add_mesh(&Mesh::convex(&corners)).unwrap(), meadow.caster);
    assert_same(&meadow.add(caster.mesh(mesh)).picture(&mut rig), &wanted);

    let mut meadow = Meadow::new(light);
    let node = meadow.scene.add_node([0.0, 0.0]).unwrap();
    for (rows, y) in [([0.0, 0.4], -12.0), ([0.4, 1.0], 0.0)] {
        let part = meadow.caster.crop([0.0, rows[0], 1.0, rows[1]]).at([0.0, y]);
        let part = meadow.scene.add(meadow.actors, part).unwrap();
        meadow.scene.attach(part, Parent::new(node).sorted_with(true)).unwrap();
    }
    assert_same(&meadow.picture(&mut rig), &wanted);

    // A tree of three tiles, and the same as one sprite.
    let folder = Folder::new();
    maps::picture("rrrr rrrr").save(folder.path("t.png")).unwrap();
    let tileset = r#"<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="t.png"/></tileset>"#;
    folder.write("m.tmx", tmx("", [1, 3], &format!("{tileset}{}", csv([1, 3], "1,1,2"))));
    let close = camera().zoom(4.0);
    let mut meadow = Meadow::new(light);
    meadow.scene.load_map(folder.path("m.tmx")).unwrap().merge(&mut meadow.scene, "l", meadow.actors).unwrap();
    let mut model = Meadow::new(light);
    let tree = Sprite::new(model.white).scale_xy([2.0, 6.0]).pivot([0.5, 1.0]).tint(Color::rgb(255, 0, 0));
    let wanted = rig.picture_from(&mut model.add(tree.at([1.0, 6.0])).scene, &close);
    assert_same(&rig.picture_from(&mut meadow.scene, &close), &wanted);
}

#[test]
fn a_figures_shadow_moves_with_it() {
    let mut rig = Rig::new(SIZE);
    let heading = Vec2::new(0.0, 1.0);
    let mut meadow = Meadow::new(sun(heading, 1.0));
    let skeleton = meadow.scene.add_skeleton(&creature::creature(), &[meadow.white; 2]).unwrap();
    let skin = meadow.scene.skeleton(skeleton).unwrap().default_skin();
    let clip = meadow.scene.skeleton(skeleton).unwrap().clip(&creature::creature().clips[WAVE].name).unwrap();
    // Raised by 8 under rays at 45 degrees, the figure and its shadow are mirror images about the middle row.
    let figure = meadow.scene.add(meadow.actors, Sprite::figure(skin).height(8.0).tint(Color::rgb(255, 0, 0))).unwrap();
    meadow.scene.edit(figure).unwrap().play_clip(Play::new(clip)).unwrap();
    let pictures = [0.05, 0.3].map(|seconds| {
        meadow.scene.clock = Duration::from_secs_f32(seconds);
        rig.picture_from(&mut meadow.scene, &camera().snap(true))
    });
    assert_ne!(pictures[0], pictures[1]);
    for picture in pictures {
        let mirrored = |x, y| (picture[(x, y)][1] < SUNNY) == (picture[(x, SIZE[1] - 1 - y)][1] < SUNNY);
        let differing = picture.enumerate_pixels().filter(|&(x, y, _)| !mirrored(x, y)).count();
        // The fill rule is not symmetric.
        assert!(shaded(&picture) > 200 && differing <= 4, "{differing} pixels differ");
    }
}

#[test]
fn pixel_art_is_crisp_and_split_views_join() {
    let mut rig = Rig::new(SIZE);
    let mut meadow = Meadow::new(sun([0.6, 0.8], 2.5));
    let post = Sprite::new(meadow.white).scale_xy([12.0, 10.0]).pivot([0.5, 1.0]).tint(Color::rgb(255, 0, 0));
    meadow.add(post.at([-10.0, -5.0]));
    let is_between = |level: u8| level > SHADE && level < SUNNY;
    let crisp = rig.picture_from(&mut meadow.scene, &camera().resolution([48, 40]).snap(true));
    assert!(shaded(&crisp) > 400 && !crisp.pixels().any(|pixel| is_between(pixel[1])));
    let soft = meadow.picture(&mut rig);
    assert!(soft.pixels().any(|pixel| is_between(pixel[1])));

    let half =
        |left: u32, x: f64| Pass::new().viewport(Area::Pixels([left, 0, 48, 80])).camera(camera().center([x, 0.0]));
    meadow.scene.passes = vec![half(0, -24.0), half(48, 24.0)];
    assert_same(&meadow.picture(&mut rig), &soft);

    // A group's transform moves its shadows as it does its sprites.
    let mut moved = Meadow::new(sun([0.6, 0.8], 2.5));
    moved.scene.edit_group(moved.actors).unwrap().transform =
        Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, Vec2::new(-10.0, -5.0));
    let post = Sprite::new(moved.white).scale_xy([6.0, 5.0]).pivot([0.5, 1.0]).tint(post.tint);
    assert_same(&moved.add(post).picture(&mut rig), &soft);
}

#[test]
fn culling_a_crowd_changes_no_shadow_and_a_day_makes_no_pipeline() {
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, SIZE);
    let mut meadow = Meadow::new(sun([0.6, 0.8], 1.0));
    // Opaque boxes with every kind of foot, most of which stand outside the view.
    let crowd = (0..400).map(|i| {
        let position = Vec2::from_angle(i as f32 * 2.4) * (20.0 + i as f32 * 0.4);
        let mut sprite = Sprite::new(meadow.white).scale_xy([9.0, 14.0]).tint(Color::rgb(255, 0, 0)).at(position);
        sprite.pivot = [None, Some(Vec2::new(0.5, 0.6)), Some(Vec2::new(0.0, 1.0))][i % 3];
        sprite.height((i % 5) as f32).rotation((i % 4) as f32 * 0.3)
    });
    meadow.scene.add_batch(meadow.actors, Vec::from_iter(crowd)).unwrap();
    for camera in [camera(), Camera::with(SIZE, Projection::Isometric).center([0.0, 0.0])] {
        rig.prepare(&mut meadow.scene, &camera).unwrap();
        for hour in [5.0, 5.5, 12.0, 18.5] {
            meadow.scene.lighting = Some(Lighting::at_hour(hour));
            rig.draw(&mut meadow.scene, &camera).unwrap();
            assert_eq!(rig.counters().pipelines_made, 0, "at {hour}");
            rig.picture_from(&mut meadow.scene, &camera);
        }
    }
}

#[test]
fn a_scene_file_chooses_its_casters() {
    let text = r#"{"lighting": {"directional": [{"direction": [1, 1], "shadows": true}]},
        "groups": [{"sun_shadows": true, "sprites": [{"shape": {"disc": 4}, "sun_shadow": false, "blocks_light": false}]}]}"#;
    let file = Folder::new().scene(text).unwrap();
    assert!(file.scene.lighting.as_ref().unwrap().directional[0].shadows);
    let group = file.scene.groups()[0];
    assert_eq!(file.scene.group(group).unwrap().sun_shadows, Some(true));
    let sprite = file.scene.sprites(group).unwrap().next().unwrap();
    assert!(!sprite.sun_shadow && !sprite.blocks_light);
}
