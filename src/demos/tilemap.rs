//! `tilemap`: islands in a Tiled map, which is written to a file and loaded from it.

use super::random::HashRandom;
use super::{ShowcaseInput, Step, art};
use crate::{DVec2, Error, Result, RgbaImage, Vec2, Vec3};
use base64::Engine;
use rayon::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A tile's side in pixels.
const SIDE: u32 = 32;
/// The colour of each kind of ground, from deep water up to snow.
const GROUNDS: [u32; 7] = [0x24609f, 0x3f9bcb, 0xead9a0, 0x9ccf62, 0x5ea653, 0x9a9ba4, 0xf2f6fb];
/// The tiles in a row of the sheet. Each of the first 16 has the next higher ground in the corners that the bits of its
/// column name, and the last two have a decoration.
const COLUMNS: u32 = 18;

/// The tileset, with a row for each kind of ground.
fn sheet() -> RgbaImage {
    art::paint([COLUMNS * SIDE, GROUNDS.len() as u32 * SIDE], |brush| {
        let [column, ground] = (brush.at / SIDE as f32).as_uvec2().to_array();
        brush.at %= SIDE as f32;
        let [own, next] =
            [ground, ground + 1].map(|ground| art::rgb(GROUNDS[(ground as usize).min(GROUNDS.len() - 1)]));
        let corner = |bit: u32| if column < 16 { (column >> bit & 1) as f32 } else { 0.0 };
        let at = brush.at / SIDE as f32;
        let at = at * at * (3.0 - 2.0 * at);
        let edges = Vec2::new(corner(0), corner(2)).lerp(Vec2::new(corner(1), corner(3)), at.x);
        let distance = (0.5 - edges.x - (edges.y - edges.x) * at.y) * 24.0;
        brush.blend(1.0, own);
        brush.fill(
            distance - 2.5,
            if ground < 2 { own.lerp(Vec3::ONE, 0.25 + 0.3 * ground as f32) } else { own * 0.86 },
        );
        brush.fill(distance, next);
        let (x, radius) = if column == 16 { (14.0, 11.0) } else { (19.0, 8.0) };
        match ground {
            _ if column < 16 => {}
            0..=2 => brush.fill(brush.ellipse([x, x], [radius * 0.7, 1.2]), own.lerp(Vec3::ONE, 0.3)),
            _ => {
                let color = art::rgb([0x4c9450, 0x2a6b4b, 0x74757f, 0xcfdcec][ground as usize - 3]);
                brush.fill(brush.ellipse([x + 2.0, x + 3.0], [radius; 2]), own * 0.75);
                brush.fill(brush.ellipse([x; 2], [radius; 2]), color);
                brush.fill(brush.ellipse([x - 2.0; 2], [radius * 0.55; 2]), color * 1.15);
            }
        }
    })
}

/// Writes the map of the `tilemap` scene into a folder, with this many tiles a side, and returns its path.
pub fn write_tilemap(folder: &Path, side: u32, seed: u32) -> Result<PathBuf> {
    let random = HashRandom::new(seed);
    let ground = |i: u32| {
        (random.noise(Vec2::new((i % (side + 1)) as f32, (i / (side + 1)) as f32) / 24.0) * 9.0 - 1.4).clamp(0.0, 6.0)
            as u8
    };
    let corners: Vec<_> = (0..(side + 1) * (side + 1)).into_par_iter().map(ground).collect();
    let gid = |i: u32| {
        let grounds = [0, 1, side + 1, side + 2].map(|offset| u32::from(corners[(i + i / side + offset) as usize]));
        let lowest = grounds.into_iter().fold(u32::MAX, u32::min);
        let raised = grounds.into_iter().rev().fold(0, |bits, ground| bits << 1 | u32::from(ground > lowest));
        let decorated = raised == 0 && random.unit(i, 0) < if lowest == 4 { 0.6 } else { 0.08 };
        1 + lowest * COLUMNS + if decorated { 16 + i % 3 % 2 } else { raised }
    };
    let gids: Vec<_> = (0..side * side).into_par_iter().map(gid).collect();

    let write = || -> Result<_, crate::Cause> {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytemuck::cast_slice(&gids))?;
        let data = base64::engine::general_purpose::STANDARD.encode(encoder.finish()?);
        let map = format!(
            r##"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="{SIDE}" tileheight="{SIDE}" backgroundcolor="#24609f">
 <tileset firstgid="1" name="land" tilewidth="{SIDE}" tileheight="{SIDE}"><image source="land.png"/></tileset>
 <layer name="land" width="{side}" height="{side}"><data encoding="base64" compression="zlib">{data}</data></layer>
</map>
"##
        );
        sheet().save(folder.join("land.png"))?;
        Ok(std::fs::write(folder.join("tilemap.tmx"), map)?)
    };
    write().map(|()| folder.join("tilemap.tmx")).map_err(|error| Error::file(folder, error))
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let folder = tempfile::tempdir().map_err(|error| Error::file(std::env::temp_dir(), error))?;
    let map = scene.load_map(write_tilemap(folder.path(), count.isqrt().max(1), random.bits(0, 0))?)?;
    scene.background = map.background.unwrap_or(scene.background);
    let [low, high] = map.bounds();
    let middle = (low + high) / 2.0;
    let radius = (high - low).x / 4.0;
    let mut step: Step = Box::new(move |scene, camera| {
        camera.center = (middle + DVec2::from_angle(scene.clock.as_secs_f64() * 270.0 / radius) * radius).round();
        Ok(())
    });
    step(scene, camera)?;
    Ok(step)
}
