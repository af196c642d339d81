//! A window goes on drawing while pipelines compile. The frame that first meets a change starts the compile, so it
//! always draws with a stand-in, however fast the compiler is.

use crate::renderer::{Window, assert_clean};
use crate::screen::{Screen, wait_until};
use throng::testing::{self, Overrides};
use throng::{
    Atlas, Blend, Camera, Color, GpuOptions, Group, GroupId, ImageId, Material, MaterialId, Raster, Scene, Shader,
    Sprite, WindowRenderer,
};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

struct Game<'a> {
    screen: &'a Screen,
    renderer: WindowRenderer,
    scene: Scene,
    group: GroupId,
    white: ImageId,
    frames: u8,
}

fn empty_scene() -> (Scene, GroupId, ImageId) {
    let mut scene = Scene::new();
    let white = scene.add_image(Atlas::from_rgba([1, 1], [255; 4]).unwrap()).unwrap();
    let group = scene.add_group(Group::new());
    (scene, group, white)
}

/// Runs a test in a window, in which no frame may wait for a pipeline.
fn playing(overrides: Overrides, test: impl FnOnce(&mut Game<'_>)) {
    in_window(overrides, |game| {
        test(game);
        game.renderer.finish().unwrap();
        assert_eq!(game.renderer.totals().counters.pipelines_made, 0);
    });
}

fn in_window(overrides: Overrides, test: impl FnOnce(&mut Game<'_>)) {
    let screen = Screen::start();
    let gpu = testing::open(&GpuOptions { validate: true, ..Default::default() }, overrides).unwrap();
    let renderer = WindowRenderer::new(&gpu, Window::open(&screen), [90, 60]).unwrap();
    let (scene, group, white) = empty_scene();
    test(&mut Game { screen: &screen, renderer, scene, group, white, frames: 0 });
    assert_clean(gpu);
}

fn shader(body: &str) -> Shader {
    Shader::new("test", &format!("vec4 material(Fragment f) {{ {body} }}")).unwrap()
}

/// A shader that paints one colour.
fn paint([red, green, blue]: [u8; 3]) -> Shader {
    shader(&format!("return vec4({red}, {green}, {blue}, 255) / 255.0;"))
}

impl Game<'_> {
    /// A white sprite that fills one of the window's three columns, above its last rows.
    fn column(&self, column: u32) -> Sprite {
        Sprite::new(self.white).at([15.0 + 30.0 * column as f32, 15.0]).scale(30.0)
    }

    fn add(&mut self, column: u32, material: Material) -> MaterialId {
        let material = self.scene.add_material(material).unwrap();
        self.scene.add(self.group, self.column(column).material(material).data([1.0, 0.0, 0.0, 1.0])).unwrap();
        material
    }

    fn prepare(&mut self) {
        self.renderer.prepare(&mut self.scene, &Camera::new([90, 60])).unwrap();
    }

    /// Draws one frame, and returns the colours that the columns then have on the screen.
    fn draw(&mut self) -> throng::Result<[[u8; 3]; 3]> {
        self.frames = self.frames.wrapping_add(1);
        self.scene.background = Color::rgb(self.frames, 9, 9);
        assert!(self.renderer.draw(&mut self.scene, &Camera::new([90, 60]))?.is_some());
        self.screen.wait_for([89, 59], [self.frames, 9, 9]);
        Ok([15, 45, 75].map(|x| self.screen.pixel([x, 15])))
    }

    /// Checks that each frame shows `meanwhile` until the materials have compiled, and `after` from then on.
    #[track_caller]
    fn assert_changes(&mut self, meanwhile: [[u8; 3]; 3], after: [[u8; 3]; 3]) {
        assert_eq!((self.draw().unwrap(), self.renderer.is_compiling_materials()), (meanwhile, true));
        wait_until("the materials have compiled", || {
            let (shown, is_compiling) = (self.draw().unwrap(), self.renderer.is_compiling_materials());
            assert_eq!(shown, if is_compiling { meanwhile } else { after });
            !is_compiling
        });
    }
}

#[test]
fn each_material_keeps_its_old_shader_until_the_new_one_has_compiled() {
    playing(Overrides::default(), |game| {
        // Branches are numbered in the order of the shaders' text, so each change below renumbers the others.
        let left = game.add(0, Material::new(paint(BLUE)));
        let middle = game.add(1, Material::new(paint(GREEN)));
        game.scene.add(game.group, game.column(2)).unwrap();
        game.prepare();
        game.scene.edit_material(left).unwrap().shader = paint(RED);
        game.assert_changes([BLUE, GREEN, WHITE], [RED, GREEN, WHITE]);

        // A new material has no old shader, and a shader that is compiled already can be taken up at once.
        game.add(2, Material::new(paint(BLUE)));
        game.scene.edit_material(middle).unwrap().shader = paint(RED);
        game.assert_changes([RED, RED, WHITE], [RED, RED, BLUE]);

        // The viewer reloads by making the whole scene anew.
        (game.scene, game.group, game.white) = empty_scene();
        (0..).zip([RED, RED, GREEN]).for_each(|(column, color)| _ = game.add(column, Material::new(paint(color))));
        game.assert_changes([RED, RED, BLUE], [RED, RED, GREEN]);
    });
}

#[test]
fn a_first_built_in_material_compiles_in_the_background() {
    playing(Overrides::default(), |game| {
        (0..3).for_each(|column| _ = game.scene.add(game.group, game.column(column)).unwrap());
        game.prepare();
        assert_eq!(game.draw().unwrap(), [WHITE; 3]);
        game.add(1, Material::flash());
        game.assert_changes([WHITE; 3], [WHITE, RED, WHITE]);
    });
}

#[test]
fn a_compile_that_fails_in_the_background_is_an_error_that_loses_nothing() {
    playing(Overrides::default(), |game| {
        let materials = [0, 1, 2].map(|column| game.add(column, Material::new(paint(GREEN))));
        game.prepare();
        game.draw().unwrap();
        // Each of these is small enough alone.
        for (index, &material) in materials[..2].iter().enumerate() {
            let large = shader(&format!("vec4 a[5000]; return a[int(f.time) + {index}];"));
            game.scene.edit_material(material).unwrap().shader = large;
        }
        for _ in 0..2 {
            let mut result = Ok([GREEN; 3]);
            wait_until("a frame differs", || {
                result = game.draw();
                !matches!(result, Ok([GREEN, GREEN, GREEN]))
            });
            assert!(result.unwrap_err().to_string().contains("materials together cannot"));
            assert_eq!(game.draw().unwrap(), [GREEN; 3]);
            assert!(game.renderer.finish().unwrap().counters.upload_bytes < 4096, "the scene was uploaded again");
        }
        materials[..2].iter().for_each(|&material| game.scene.edit_material(material).unwrap().shader = paint(RED));
        game.assert_changes([GREEN; 3], [RED, RED, GREEN]);
    });
}

#[test]
fn a_general_program_draws_features_that_were_not_foreseen() {
    for raster in [Raster::Indirect, Raster::Tiled] {
        playing(Overrides { force_early_compiling: true, ..Default::default() }, |game| {
            game.renderer.settings().raster = raster;
            (0..3).for_each(|column| _ = game.scene.add(game.group, game.column(column)).unwrap());
            game.prepare();
            let blue = game.scene.add_image(Atlas::from_rgba([1, 1], [0, 0, 255, 255]).unwrap()).unwrap();
            game.scene.add(game.group, Sprite::new(blue).at([15.0, 15.0]).tiled([30.0; 2])).unwrap();
            assert_eq!(game.draw().unwrap(), [BLUE, WHITE, WHITE]);
            game.scene.add(game.group, game.column(2).tint(Color::rgb(255, 0, 0)).blend(Blend::Multiply)).unwrap();
            assert_eq!(game.draw().unwrap(), [BLUE, WHITE, RED]);
        });
    }
}

#[test]
fn a_captured_frame_waits_for_the_new_shader() {
    in_window(Overrides::default(), |game| {
        let material = game.add(0, Material::new(paint(BLUE)));
        game.draw().unwrap();
        game.scene.edit_material(material).unwrap().shader = paint(RED);
        assert_eq!(game.draw().unwrap()[0], BLUE);
        game.renderer.capture_next();
        assert_eq!(game.draw().unwrap()[0], RED);
        assert_eq!(game.renderer.take_capture().unwrap().picture().unwrap()[(15, 15)].0, [255, 0, 0, 255]);
    });
}
