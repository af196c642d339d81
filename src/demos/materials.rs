//! `materials`: a galaxy of gems, in which each sprite has another material and atlas than the one before.

use super::art::{self, FACETS};
use super::{ShowcaseInput, Step, view_size};
use crate::{Atlas, Color, Group, Light, Material, MaterialMap, Result, Shader, Sprite, Vec2, Vec3, Vec4, Wrap};
use std::f32::consts::TAU;

/// A material that is not built in.
struct CustomMaterial {
    /// The body of its GLSL function.
    body: &'static str,
    keeps_alpha: bool,
}

const CUSTOM: [CustomMaterial; 7] = [
    CustomMaterial {
        body: "return vec4(mix(f.color.rgb, f.color.gbr, abs(cycle(4.0) * 2.0 - 1.0)), f.color.a);",
        keeps_alpha: true,
    },
    CustomMaterial {
        body: "return image(f.uv + 0.04 * sin(f.uv.yx * 14.0 + cycle(1.0) * 6.2831853)) * f.tint;",
        keeps_alpha: false,
    },
    CustomMaterial {
        body: "return vec4(f.color.rgb * (fract(f.uv.y * 8.0 - cycle(0.5)) < 0.5 ? 1.0 : 0.55), f.color.a);",
        keeps_alpha: true,
    },
    CustomMaterial { body: "return image((floor(f.uv * 10.0) + 0.5) / 10.0) * f.tint;", keeps_alpha: false },
    CustomMaterial {
        body: "return f.color + vec4(f.tint.rgb, 0.0) * max(0.5 - distance(f.uv, vec2(0.5)), 0.0) * 1.5;",
        keeps_alpha: false,
    },
    CustomMaterial { body: "return vec4(vec3(dot(f.color.rgb, vec3(0.4, 0.7, 0.15))), f.color.a);", keeps_alpha: true },
    CustomMaterial {
        body: "return vec4(mix(f.color.rgb, map(0, f.uv * 2.0 + cycle(3.0)).rgb * f.color.a, 0.6), f.color.a);",
        keeps_alpha: true,
    },
];

/// A sun, and two lamps that circle the middle of a view of this size.
fn lights(size: Vec2, seconds: f32) -> [Light; 3] {
    let lamp = |turns: f32| {
        let position = (size * (0.5 + 0.3 * Vec2::from_angle(seconds + turns * TAU))).extend(size.y * 0.2);
        Light::Point { position, radius: size.x * 0.6, color: art::hue(turns) * 1.3 }
    };
    [Light::Directional { toward: Vec3::new(-1.0, -1.0, 1.0), color: Vec3::splat(0.9) }, lamp(0.1), lamp(0.6)]
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let size = view_size(camera);
    scene.background = art::tint(art::rgb(0x0b0a1c));
    let gems =
        (0..256).map(|kind| scene.add_image(Atlas::from_picture(art::gem(kind))?)).collect::<Result<Vec<_>>>()?;
    let dome = scene.add_image(Atlas::from_picture(art::dome())?)?;

    let greys = FACETS.map(|grey| Color::rgb(grey, grey, grey));
    let fire = [0x7a1030, 0xe0402a, 0xffa030, 0xfff6c0];
    let mut materials = vec![
        Material::lit([0.25; 3], &lights(size, 0.0)).map(dome)?,
        Material::flash(),
        Material::outline(Color::WHITE, 2.0),
        Material::cutoff(0.5),
        Material::palette(&greys, &[fire.map(|hex| art::tint(art::rgb(hex)))])?,
        Material::dissolve(Color::rgb(255, 190, 60), 0.12, 7.0),
        Material::lit([0.5; 3], &lights(size, 0.0)[..1]).map(dome)?,
        Material::outline(Color::rgb(255, 210, 80), 1.0),
        Material::dissolve(Color::rgb(90, 230, 255), 0.2, 14.0),
    ];
    for CustomMaterial { body, keeps_alpha } in CUSTOM {
        let shader = Shader::new("materials", &format!("vec4 material(Fragment f) {{ {body} }}"))?;
        materials
            .push(Material::new(shader).keeps_alpha(keeps_alpha).map(MaterialMap::new(dome).wrap([Wrap::Mirror; 2]))?);
    }
    let materials = materials.into_iter().map(|material| scene.add_material(material)).collect::<Result<Vec<_>>>()?;

    let sprite = |i: u32| {
        // Later sprites are larger, so that the few large ones lie on the dust.
        let large = (i as f32 / count as f32).powi(400);
        let radius = random.unit(i, 0).powf(0.8 - 0.3 * large);
        let arm = (random.bits(i, 1) % 3) as f32 / 3.0;
        let stray =
            Vec2::from_angle(random.unit(i, 2) * TAU) * random.unit(i, 3).powi(3) * (0.06 + 0.1 * radius + 0.1 * large);
        let at = size * 0.5
            + (Vec2::from_angle(arm * TAU + radius * 6.5) * radius * 0.52 + stray) * size * Vec2::new(0.95, 1.0);
        // Material 4 is the palette, whose colours a tint would change. Material 1 is the flash, which reads a
        // colour from the sprite's data.
        let color = if i % 16 == 4 {
            Vec3::ONE
        } else {
            art::hue(0.05 + arm * 0.15 + radius * 0.75).lerp(Vec3::ONE, (1.0 - radius * 3.0).max(0.0))
        };
        let data = if i % 16 == 1 {
            Vec4::new(1.0, 1.0, 1.0, 0.6)
        } else {
            Vec4::new(random.unit(i, 5) * 0.5, i as f32, 0.0, 0.0)
        };
        let placed = Sprite::new(gems[random.bits(i, 4) as usize % 256]).at(at).rotation(random.unit(i, 6) * TAU);
        let pixels = (2.5 + 56.0 * large.powi(3) + 8.0 * large) * size.y / 1080.0;
        placed.scale(pixels / 48.0).tint(art::tint(color)).material(materials[i as usize % 16]).data(data)
    };
    let group = scene.add_group(Group::new());
    scene.add_batch(group, (0..count).map(sprite))?;
    Ok(Box::new(move |scene, _| {
        let lights = lights(size, scene.clock.as_secs_f32());
        scene.edit_material(materials[0]).map(|material| material.set_lights([0.25; 3], &lights))
    }))
}
