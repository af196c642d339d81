//! Checks a frame's passes, and works out where each draws. It touches no device.

use super::textures::vulkan_format;
use super::working::Working;
use super::{Settings, Target};
use crate::atlas::page::Content;
use crate::gpu::Gpu;
use crate::scene::lens::Lens;
use crate::{Camera, Clear, Color, Error, Pass, Raster, Result, Scene, abi, limits};
use ash::vk;
use glam::UVec2;

/// A pass, ready to record. Rectangles are left, top, width and height in the whole image that it draws into.
pub struct Plan {
    /// The index of its pass.
    pub pass: usize,
    /// The plan, after those of all passes, that culls for it with the frozen camera.
    pub frozen: Option<usize>,
    /// The `FEATURE_` bits that the settings ask for.
    pub features: u32,
    /// Its size is the viewport's.
    pub camera: Camera,
    pub lens: Lens,
    /// The texture that it draws into, if not the screen.
    pub texture: Option<usize>,
    pub format: vk::Format,
    /// Of its target, which may be part of the image.
    pub corner: [u32; 2],
    pub viewport: [u32; 4],
    /// The part of the viewport that it may change.
    pub area: [u32; 4],
    pub clear: Option<Color>,
    channels: [bool; 4],
    pub tiled: bool,
    /// Whether the image that it draws into can be copied to and from.
    pub copyable: bool,
    /// Its working image, if it does not blend in its target. That is chosen once the frame's edits are known.
    pub working: Option<Working>,
}

impl Plan {
    /// One bit for each channel that is written, from red.
    pub fn channel_bits(&self) -> u32 {
        (0..4).map(|bit| u32::from(self.channels[bit]) << bit).sum()
    }

    /// How far right and down it draws, in the image that takes its sprites.
    pub fn reach(&self) -> UVec2 {
        let [left, top, width, height] = self.area;
        self.camera.resolution.unwrap_or([left + width, top + height]).into()
    }

    /// Whether nothing of it shows, as in a window too small for its viewport.
    pub fn is_empty(&self) -> bool {
        self.area[2].min(self.area[3]) == 0
    }
}

static ONLY_PASS: [Pass; 1] = [Pass::new()];

pub fn passes(listed: &[Pass]) -> &[Pass] {
    if listed.is_empty() { &ONLY_PASS } else { listed }
}

/// Readies the scene for a frame, and fills `plans` with one for each pass, and then one for each that is frozen.
pub fn make(
    plans: &mut Vec<Plan>,
    gpu: &Gpu,
    scene: &mut Scene,
    (camera, frozen): (&Camera, Option<&Camera>),
    screen: Target,
    settings: &Settings,
) -> Result<()> {
    Error::check_limit("passes", scene.passes.len(), limits::PASSES)?;
    scene.begin_frame(camera, screen.size)?;
    plans.clear();
    let listed = std::mem::take(&mut scene.passes);
    let all = || passes(&listed).iter().enumerate();
    let freezing = all().filter_map(|pass| frozen.filter(|_| pass.1.camera.is_none()).map(|frozen| (pass, frozen)));
    let result = all().map(|pass| (pass, camera)).chain(freezing).try_for_each(|((index, pass), camera)| {
        let named = |error| if listed.is_empty() { error } else { Error::Invalid(format!("pass {index}: {error}")) };
        let (plan, count) = (plan((index, pass), gpu, scene, camera, screen, settings).map_err(named)?, plans.len());
        plans.get_mut(index).into_iter().for_each(|live| live.frozen = Some(count));
        plans.push(plan);
        Ok(())
    });
    scene.passes = listed;
    result
}

fn overlap(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    let side = |axis: usize| {
        let start = a[axis].max(b[axis]);
        (start, a[axis].saturating_add(a[axis + 2]).min(b[axis].saturating_add(b[axis + 2])).saturating_sub(start))
    };
    [side(0).0, side(1).0, side(0).1, side(1).1]
}

fn plan(
    (index, pass): (usize, &Pass),
    gpu: &Gpu,
    scene: &mut Scene,
    camera: &Camera,
    screen: Target,
    settings: &Settings,
) -> Result<Plan> {
    scene.check_pass(pass)?;
    let record = pass.target.map(|image| scene.images.record(image)).transpose()?;
    let texture = record.map(|record| record.texture_index());
    let whole @ [left, top, width, height] =
        record.map_or([0, 0, screen.size[0], screen.size[1]], |record| record.area());
    let format = match texture.and_then(|texture| scene.images.textures.get(texture)).map(|page| &page.content) {
        Some(&Content::Target { format, .. }) => vulkan_format(format),
        _ => screen.format,
    };

    let [viewport, scissor] = [pass.viewport, pass.scissor].map(|area| {
        let [x, y, across, down] = area.pixels([width, height]);
        [left.saturating_add(x), top.saturating_add(y), across, down]
    });
    let camera = pass.view(&Camera { size: [width, height], ..*camera }).0;
    let area = overlap(overlap(viewport, scissor), whole);
    // An empty viewport has no matrices, and needs none.
    let camera = Camera { size: camera.size.map(|side| side.max(1)), ..camera };
    camera.check()?;
    gpu.info().check_size("a viewport", camera.size)?;
    camera.resolution.map_or(Ok(()), |resolution| gpu.info().check_size("a camera's resolution", resolution))?;
    let overdraw = settings.overdraw && texture.is_none();
    let tiled = pass.raster.unwrap_or(settings.raster) == Raster::Tiled && !overdraw;
    if (tiled || camera.resolution.is_some()) && texture.is_none() && !screen.copyable {
        return Err(Error::Unsupported(
            "this window or image cannot be copied to and from, which tiled rasterising and a resolution need".into(),
        ));
    }
    let clear = match pass.clear {
        Clear::Background | Clear::Color(_) if overdraw => Some(Color::BLACK),
        Clear::Background if screen.keeps && texture.is_none() => None,
        Clear::Background => Some(scene.background),
        Clear::Color(color) => Some(color),
        Clear::Keep => None,
    };
    Ok(Plan {
        pass: index,
        frozen: None,
        features: abi::when(overdraw, abi::FEATURE_OVERDRAW) | abi::when(settings.highlight, abi::FEATURE_HIGHLIGHT),
        camera,
        lens: camera.lens(),
        texture,
        format,
        corner: [left, top],
        viewport,
        area,
        clear,
        channels: pass.channels,
        tiled,
        copyable: screen.copyable || texture.is_some(),
        working: None,
    })
}
