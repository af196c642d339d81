//! A validated renderer, and what most tests draw with it.

use proptest::test_runner::{Config, RngSeed};
use std::ops::{Deref, DerefMut, Range};
use std::sync::Mutex;
use throng::testing::{self, Overrides};
use throng::{
    Atlas, Camera, Color, Counters, Culling, Gpu, GpuOptions, Group, GroupId, Headless, ImageId, Material, Raster,
    RgbaImage, Scene, Shader, Sprite, Vec3,
};

pub const RED: Color = Color::rgb(255, 0, 0);
pub const GREEN: Color = Color::rgb(0, 255, 0);
pub const BLUE: Color = Color::rgb(0, 0, 255);

/// Seeded, and with nothing written to disk.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() }
}

/// The seeds from 0 to `count`, unless `THRONG_TEST_SEEDS` names others, as `100..900` does.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("THRONG_TEST_SEEDS") else { return 0..count };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

/// A validated device that one test has to itself.
struct Device {
    gpu: Gpu,
    _pipelines: Box<dyn Send>,
}

/// Devices with default options whose last test left them clean. Making pipelines is most of what a test costs, so the
/// next test takes one of these.
static IDLE_DEVICES: Mutex<Vec<Device>> = Mutex::new(Vec::new());

impl Device {
    fn open(options: GpuOptions, mut overrides: Overrides) -> Self {
        let device = std::env::var("THRONG_TEST_DEVICE").ok();
        overrides.force_count_fallback |= std::env::var_os("THRONG_TEST_COUNT_FALLBACK").is_some();
        overrides.force_hardware_shaders |= std::env::var_os("THRONG_TEST_HARDWARE_SHADERS").is_some();
        overrides.force_blocks = overrides.force_blocks.or(std::env::var_os("THRONG_TEST_BLOCKS").map(|_| true));
        let gpu = testing::open(&GpuOptions { validate: true, device, ..options }, overrides).unwrap();
        if let Ok(width) = std::env::var("THRONG_TEST_SUBGROUP") {
            assert_eq!(
                gpu.info().subgroup_size.to_string(),
                width,
                "the subgroup width that this run is meant to test"
            );
        }
        Self { _pipelines: testing::keep_pipelines(&gpu).unwrap(), gpu }
    }
}

/// A renderer that is alone on its device. Dropping it fails the test on any validation message or leak.
pub struct RigOn<const TILED: bool> {
    parts: Option<(Headless, Device)>,
    /// Whether the device has default options, and so can serve another test.
    is_usual: bool,
}

pub type Rig = RigOn<false>;

impl<const TILED: bool> RigOn<TILED> {
    pub const TILED: bool = TILED;

    pub fn new(size: [u32; 2]) -> Self {
        let idle = IDLE_DEVICES.lock().unwrap().pop();
        let mut rig = Self::on(idle.unwrap_or_else(|| Device::open(Default::default(), Default::default())), size);
        rig.is_usual = true;
        rig
    }

    pub fn with(options: GpuOptions, size: [u32; 2]) -> Self {
        Self::on(Device::open(options, Overrides::default()), size)
    }

    /// On a device that behaves like another.
    pub fn overridden(overrides: Overrides, size: [u32; 2]) -> Self {
        Self::on(Device::open(GpuOptions::default(), overrides), size)
    }

    /// Even in a run that forces blocks on small groups, which would add to their memory and pipelines.
    pub fn without_blocks(size: [u32; 2]) -> Self {
        Self::overridden(Overrides { force_blocks: Some(false), ..Default::default() }, size)
    }

    fn on(device: Device, size: [u32; 2]) -> Self {
        let mut headless = Headless::on(&device.gpu, size).unwrap();
        headless.settings().raster = if TILED { Raster::Tiled } else { Raster::Indirect };
        Self { parts: Some((headless, device)), is_usual: false }
    }

    pub fn camera(&self) -> Camera {
        Camera::new(self.size())
    }

    /// The target's own bytes after a frame.
    pub fn shot(&mut self, scene: &mut Scene, camera: &Camera, culling: Culling) -> RgbaImage {
        self.settings().culling = culling;
        self.draw(scene, camera).unwrap();
        self.read_premultiplied().unwrap()
    }

    /// Draws without culling and then with all of it, which must give the same bytes.
    #[track_caller]
    pub fn picture_from(&mut self, scene: &mut Scene, camera: &Camera) -> RgbaImage {
        let unculled = self.shot(scene, camera, Culling::Off);
        let culled = self.shot(scene, camera, Culling::Occlusion);
        assert_same(&culled, &unculled);
        culled
    }

    #[track_caller]
    pub fn picture(&mut self, scene: &mut Scene) -> RgbaImage {
        self.picture_from(scene, &self.camera())
    }

    /// Checks that the last frame took one draw call for each of this many passes, or none if they were tiled.
    #[track_caller]
    pub fn assert_draws(&mut self, passes: u64) {
        assert_eq!(self.counters().draw_calls, if TILED { 0 } else { passes });
    }

    pub fn counters(&mut self) -> Counters {
        self.finish().unwrap().counters
    }
}

impl<const TILED: bool> Deref for RigOn<TILED> {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        &self.parts.as_ref().unwrap().0
    }
}

impl<const TILED: bool> DerefMut for RigOn<TILED> {
    fn deref_mut(&mut self) -> &mut Headless {
        &mut self.parts.as_mut().unwrap().0
    }
}

impl<const TILED: bool> Drop for RigOn<TILED> {
    fn drop(&mut self) {
        let (headless, device) = self.parts.take().unwrap();
        drop(headless);
        if std::thread::panicking() {
            return;
        }
        let (log, leaked) = (device.gpu.validation(), device.gpu.allocated_bytes());
        // Any other device is destroyed here, which the validation layer checks too.
        let reusable = self.is_usual.then_some(device);
        assert_eq!((log.messages(), leaked), (vec![], 0), "validation messages and leaked bytes");
        IDLE_DEVICES.lock().unwrap().extend(reusable);
    }
}

#[track_caller]
pub fn assert_same(got: &RgbaImage, wanted: &RgbaImage) {
    assert_eq!(got.dimensions(), wanted.dimensions());
    if got != wanted {
        assert_pixels(got, |x, y| bytemuck::pod_read_unaligned(&wanted[(x, y)].0));
    }
}

#[track_caller]
pub fn assert_pixels(got: &RgbaImage, wanted: impl Fn(u32, u32) -> Color) {
    let mut wrong = got.enumerate_pixels().filter(|&(x, y, pixel)| pixel.0 != bytes(wanted(x, y)));
    if let Some((x, y, pixel)) = wrong.next() {
        panic!("pixel ({x}, {y}) is {:?}, not {:?}; {} more differ", pixel.0, bytes(wanted(x, y)), wrong.count());
    }
}

/// Checks red, green and blue, from 0 to 255, to within the level that rounding twice may cost.
#[track_caller]
pub fn assert_near(got: &RgbaImage, wanted: impl Fn(u32, u32) -> Vec3) {
    for (x, y, pixel) in got.enumerate_pixels() {
        let wanted = wanted(x, y).min(Vec3::splat(255.0)).round();
        let near = (0..3).all(|channel| (f32::from(pixel[channel]) - wanted[channel]).abs() <= 1.0);
        assert!(near, "pixel ({x}, {y}) is {:?}, not {wanted}", pixel.0);
    }
}

pub fn bytes(color: Color) -> [u8; 4] {
    [color.r, color.g, color.b, color.a]
}

/// An opaque colour of its own for each number under 2^24.
pub fn numbered(number: u32) -> Color {
    let [r, g, b, _] = (number + 1).to_le_bytes();
    Color::rgb(r, g, b)
}

pub fn painted(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| bytes(color(x, y)).into())
}

pub fn atlas(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Atlas {
    Atlas::from_picture(painted(width, height, color)).unwrap()
}

/// A black scene with one group and one white texel.
pub fn stage() -> (Scene, GroupId, ImageId) {
    let mut scene = Scene::new();
    scene.background = Color::BLACK;
    let (group, white) = (scene.add_group(Group::new()), scene.add_image(atlas(1, 1, |_, _| Color::WHITE)).unwrap());
    (scene, group, white)
}

/// A one-texel image stretched over whole pixels: left, top, width and height.
pub fn block(image: ImageId, rect: [u32; 4], color: Color) -> Sprite {
    let [left, top, width, height] = rect.map(|value| value as f32);
    Sprite::new(image).at([left + width / 2.0, top + height / 2.0]).scale_xy([width, height]).tint(color)
}

/// A material whose function has this body.
pub fn custom(body: &str) -> Material {
    Material::new(Shader::new("test", &format!("vec4 material(Fragment f) {{ {body} }}")).unwrap())
}
