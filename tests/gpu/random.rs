//! Random art, sprites, groups and cameras.

use crate::creature::{BODY, creature};
use crate::model::{Art, Model};
use crate::rig::painted;
use fastrand::Rng;
use std::f32::consts::FRAC_PI_2;
use throng::skeleton::{self, Attachment};
use throng::{
    Affine2, Blend, Camera, Color, DirectionalLight, Facing, Fill, Filter, Group, GroupId, LightSource, Lighting,
    Material, Mesh, Order, Perspective, Projection, Scene, Skeleton, Sprite, Tiling, Vec2, Vertex, Wrap, glam,
};

pub const ORDERS: [Order; 4] = [Order::Creation, Order::Depth, Order::Y, Order::Iso];

const MESH_SIDE: f32 = 16.0;
const FIGURE_SIDE: f32 = 30.0;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn point(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    Vec2::new(between(rng, low, high), between(rng, low, high))
}

pub fn color(rng: &mut Rng) -> Color {
    let alpha = rng.u8(..);
    Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), pick(rng, &[255, 255, 255, 255, 254, alpha]))
}

/// A blob with a hard or soft edge, which may fill its rectangle, may have a clear border, and may have holes.
pub fn art(rng: &mut Rng) -> Art {
    let (width, height) = (pick(rng, &[1, 3, 8, 16, 33, 70]), pick(rng, &[1, 5, 16, 32, 45]));
    let (radius, sharpness) = (pick(rng, &[0.35, 0.45, 0.6, 9.0]), pick(rng, &[8.0, 1000.0]));
    let holes: Vec<_> =
        (0..pick(rng, &[0, 0, 1, 4])).map(|_| (rng.u32(..width), rng.u32(..height), pick(rng, &[0, 254]))).collect();
    let picture = painted(width, height, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
        let hole = holes.iter().find(|hole| (hole.0, hole.1) == (x, y));
        let alpha = hole.map_or(((radius - at.distance(Vec2::splat(0.5))) * sharpness * 255.0) as u8, |hole| hole.2);
        Color::rgba((at.x * 255.0) as u8, (at.y * 255.0) as u8, 220, alpha)
    });
    Art::new(picture, pick(rng, &[Filter::Linear, Filter::Nearest]), rng.bool())
}

/// A bent grid about [`MESH_SIDE`] wide, which may fold over itself, have colours, and have uvs that leave its image.
pub fn mesh(rng: &mut Rng) -> Mesh {
    let (mut mesh, shift) = (Mesh::grid([MESH_SIDE; 2], [rng.u8(1..4), rng.u8(1..3)]), point(rng, -9.0, 9.0));
    let (bend, has_colors, spread) = (pick(rng, &[1.0, 5.0]), rng.bool(), pick(rng, &[1.0, 1.0, 1.7]));
    for vertex in &mut mesh.vertices {
        *vertex = Vertex::new(vertex.position + shift + point(rng, -bend, bend), (vertex.uv - 0.5) * spread + 0.5)
            .color(if has_colors { color(rng) } else { Color::WHITE });
    }
    mesh
}

/// The creature with any blends and dark colours, and a last skin in which a concave polygon clips its other slots.
fn skeleton(rng: &mut Rng) -> Skeleton {
    let mut skeleton = creature();
    for slot in &mut skeleton.slots {
        slot.blend = pick(rng, &[Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Multiply]);
    }
    for pose in skeleton.clips.iter_mut().flat_map(|clip| &mut clip.samples).flat_map(|sample| &mut sample.slots) {
        pose.dark = color(rng);
    }
    let outline = [[-9.0, -24.0], [28.0, -20.0], [8.0, -9.0], [20.0, 9.0]];
    let outline = outline.map(|at| skeleton::Vertex::on(BODY, Vec2::from(at) + point(rng, -3.0, 3.0), Vec2::ZERO));
    let clipped = skeleton.add_skin("clipped");
    skeleton.attach(clipped, 0, 0, Attachment::clipping(outline, 2));
    skeleton
}

/// A sprite in or near a view of this size, and about `pixels` wide.
pub fn sprite(rng: &mut Rng, model: &Model, view: [u32; 2], pixels: f32) -> Sprite {
    let (image, art) = &model.art[rng.usize(..model.art.len())];
    let texels = Vec2::new(art.picture.width() as f32, art.picture.height() as f32);
    let (angle, size) = (between(rng, -7.0, 7.0), point(rng, 0.4, 1.6) * pixels);
    let mut sprite = Sprite::new(*image)
        .at(point(rng, -0.2, 1.2) * Vec2::from(view.map(|side| side as f32)))
        .scale_xy(size / texels * pick(rng, &[Vec2::ONE, Vec2::ONE, Vec2::new(-1.0, 1.0)]))
        .rotation(pick(rng, &[0.0, 0.0, FRAC_PI_2, angle, angle]))
        .flip_x(rng.bool())
        .flip_y(rng.bool())
        .tint(color(rng))
        .blend(pick(rng, &[Blend::Alpha, Blend::Alpha, Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Opaque]))
        .hidden(rng.u8(..20) == 0);
    match rng.u8(..10) {
        0 => sprite.pivot = Some(point(rng, -0.5, 1.5)),
        1 => sprite.crop = Some([rng.f32() * 0.4, rng.f32() * 0.4, between(rng, 0.6, 1.0), between(rng, 0.6, 1.0)]),
        2 => sprite.height = between(rng, -10.0, 10.0),
        3 => sprite.depth = rng.i8(-2..3).into(),
        // Edges that pass through pixel centres.
        4 => (sprite.position, sprite.scale) = ((sprite.position * 2.0).round() / 2.0, size.ceil() / texels),
        _ => {}
    }
    let mut sprite = if model.rich { enriched(rng, model, sprite, texels) } else { sprite };
    if !model.meshes.is_empty() && rng.bool() {
        sprite.mesh = Some(model.meshes[rng.usize(..model.meshes.len())].0);
        sprite.scale = size / MESH_SIDE * sprite.scale.signum();
    }
    if model.skeleton.is_some() && rng.u8(..4) == 0 {
        let figure = pick(rng, &model.figures());
        (sprite.image, sprite.mesh) = (figure.image, figure.mesh);
        sprite.scale = size / FIGURE_SIDE * sprite.scale.signum();
    }
    if model.lighting.is_some() && rng.u8(..if model.full { 9 } else { 3 }) == 0 {
        sprite.light = Some(light(rng, pixels * 2.0 / sprite.scale.abs().max_element()));
    }
    if model.full {
        sprite = sprite.lit(rng.u8(..8) > 0).sun_shadow(rng.u8(..8) > 0);
        sprite.light = sprite.light.map(|light| light.shadows(rng.bool()).size(light.radius * rng.f32() / 8.0));
    }
    sprite
}

/// A light of any shape and about this radius.
pub fn light(rng: &mut Rng, radius: f32) -> LightSource {
    let (radius, angle) = (radius * pick(rng, &[0.5, 1.0, 1.0, 4.0]), between(rng, 0.1, 7.0));
    let shapes = [LightSource::point(radius), LightSource::spot(radius, angle), LightSource::image(radius)];
    pick(rng, &shapes).strength(between(rng, 0.0, 0.3))
}

/// A dim sky, and a sun that casts shadows.
pub fn lighting(rng: &mut Rng) -> Lighting {
    let sun = DirectionalLight::new(point(rng, -1.0, 1.0)).elevation(between(rng, 0.1, 1.5)).strength(0.4);
    Lighting::new(Color::rgb(rng.u8(..130), rng.u8(..130), rng.u8(..130))).directional(sun.shadows(true))
}

fn enriched(rng: &mut Rng, model: &Model, mut sprite: Sprite, texels: Vec2) -> Sprite {
    const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror];
    sprite.facing = pick(rng, &[Facing::Auto, Facing::Auto, Facing::Camera, Facing::Upright, Facing::Ground]);
    let times = point(rng, 0.4, 3.0);
    let tiling = Tiling::new(texels * times).offset(point(rng, -9.0, 9.0)).wrap([pick(rng, &WRAPS), pick(rng, &WRAPS)]);
    match rng.u8(..8) {
        0 => (sprite.fill, sprite.scale, sprite.crop) = (Fill::NineSlice(tiling.size), sprite.scale / times, None),
        1 => (sprite.fill, sprite.scale, sprite.crop) = (Fill::Tiled(tiling), sprite.scale / times, None),
        2 => sprite.corners = Some([(); 4].map(|()| color(rng))),
        3 => sprite.blend = pick(rng, &[Blend::Multiply, Blend::Screen]),
        _ => {}
    }
    if !model.materials.is_empty() && rng.bool() {
        sprite =
            sprite.material(model.materials[rng.usize(..model.materials.len())].0).data([(); 4].map(|()| rng.f32()));
    }
    sprite
}

/// Art of every kind, and materials that do and do not keep alpha.
pub fn rich_art(rng: &mut Rng) -> (Model, Scene) {
    let (_, mut scene) = Model::new([]);
    (add_rich_art(rng, &mut scene, false), scene)
}

fn add_rich_art(rng: &mut Rng, scene: &mut Scene, with_maps: bool) -> Model {
    let art = (0..4).map(|i| Art { mipmaps: i < 2, packed: i == 2, has_maps: with_maps && i > 0, ..art(rng) });
    let mut model = Model::on(scene, art);
    model.add_materials(scene, [Material::flash(), Material::cutoff(0.1).margin(2.0)]);
    Model { rich: true, ..model }
}

/// Gives a scene rich art with normal maps and emission maps, meshes, a skeleton and lighting.
pub fn add_full_art(rng: &mut Rng, scene: &mut Scene) -> Model {
    let mut model = add_rich_art(rng, scene, true);
    model.add_meshes(scene, (0..3).map(|_| mesh(rng)));
    model.add_skeleton(scene, skeleton(rng));
    scene.lighting = Some(lighting(rng));
    Model { full: true, lighting: scene.lighting.clone(), ..model }
}

/// A rich group that may be faded or unlit, may cast either kind of shadow, and may have one of these masks.
pub fn full_group(rng: &mut Rng, view: [u32; 2], masks: &[GroupId]) -> Group {
    let group = rich_group(rng, view).opacity(pick(rng, &[1.0, 1.0, 1.0, 0.6])).mask_inverted(rng.bool());
    let mut group = group.lit(rng.u8(..6) > 0).blocks_light(rng.u8(..4) == 0);
    group.sun_shadows = pick(rng, &[None, None, Some(true), Some(false)]);
    group.mask = rng.choice(masks).copied().filter(|_| rng.u8(..5) < 2);
    group
}

pub fn rich_group(rng: &mut Rng, view: [u32; 2]) -> Group {
    let (group, size) = (group(rng), Vec2::from(view.map(|side| side as f32)));
    let (low, high) = (point(rng, 0.0, 0.4) * size, point(rng, 0.6, 1.0) * size);
    let group = if rng.u8(..3) == 0 { group.clip([low.x, low.y, high.x, high.y]) } else { group };
    if rng.u8(..5) == 0 { group.screen(point(rng, -0.2, 0.2)) } else { group }
}

pub fn rich_camera(rng: &mut Rng, size: [u32; 2]) -> Camera {
    let (mut camera, reach) = (camera(rng, size).y_up(rng.u8(..3) == 0), size[1] as f32);
    let (distance, pitch) = (between(rng, 0.4, 1.5) * reach, between(rng, 0.2, 1.5));
    let eye =
        Perspective { distance, pitch, altitude: between(rng, 0.0, 9.0), near: reach / 20.0, ..Perspective::default() };
    let from = point(rng, 0.3, 1.0).extend(0.8) * reach;
    let matrix = glam::camera::rh::proj::vulkan::perspective(1.0, size[0] as f32 / reach, reach / 50.0, 1e5)
        * glam::camera::rh::view::look_at_mat4(from, glam::Vec3::ZERO, glam::Vec3::Z);
    let [eye, matrix] = [Projection::Perspective(eye), Projection::Matrix(matrix)];
    camera.projection =
        pick(rng, &[Projection::Flat, Projection::Isometric, Projection::TrueIsometric, eye, eye, matrix]);
    camera
}

pub fn group(rng: &mut Rng) -> Group {
    let group = Group::new().order(pick(rng, &ORDERS)).layer(rng.i32(-1..2));
    match rng.u8(..8) {
        0 => group.transform(Affine2::from_scale_angle_translation(
            point(rng, 0.7, 1.3),
            rng.f32() - 0.5,
            point(rng, -9.0, 9.0),
        )),
        1 => group.origin(point(rng, -20.0, 20.0).as_dvec2()).parallax(point(rng, 0.5, 1.2)),
        2 => group.tint(color(rng)),
        3 => group.visible(rng.bool()),
        _ => group,
    }
}

pub fn camera(rng: &mut Rng, size: [u32; 2]) -> Camera {
    let mut camera = Camera::new(size);
    if rng.bool() {
        camera = camera.zoom(between(rng, 0.6, 2.0)).rotation(pick(rng, &[0.0, 0.4, -2.0]));
        camera.pan(point(rng, -10.0, 10.0));
    }
    camera
}

/// Up to three groups that share `count` sprites of about these sizes.
pub fn model(rng: &mut Rng, view: [u32; 2], count: usize, sizes: &[f32]) -> Model {
    let (model, _) = Model::new((0..rng.usize(1..5)).map(|_| art(rng)));
    populated(model, rng, view, count, sizes)
}

pub fn populated(mut model: Model, rng: &mut Rng, view: [u32; 2], count: usize, sizes: &[f32]) -> Model {
    let group = |rng: &mut Rng| if model.rich { rich_group(rng, view) } else { group(rng) };
    model.groups = (0..rng.usize(1..4)).map(|_| (group(rng), Vec::new())).collect();
    for _ in 0..count {
        let pixels = pick(rng, sizes);
        let (sprite, group) = (sprite(rng, &model, view, pixels), rng.usize(..model.groups.len()));
        model.groups[group].1.push(sprite);
    }
    model
}

/// Adds hidden sprites that need every shader feature, so that few pipelines have to be compiled.
pub fn use_every_feature(model: &mut Model) {
    let nearest = Art::new(painted(1, 1, |_, _| Color::WHITE), Filter::Nearest, true);
    model.art.push((bytemuck::Zeroable::zeroed(), nearest));
    let mut sprite =
        Sprite::new(model.art[0].0).hidden(true).tiled([1.0, 1.0]).corners([Color::WHITE; 4]).blend(Blend::Screen);
    sprite.material = model.materials.first().map(|(id, _)| *id);
    sprite.mesh = model.meshes.first().map(|(id, _)| *id);
    model.groups.push((Group::new().clip([0.0; 4]), vec![sprite]));
}
