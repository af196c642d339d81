//! `WindowRenderer`, in a window that winit has no part in.

use crate::screen::{Screen, wait_until};
use std::ptr::NonNull;
use std::sync::Arc;
use throng::raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle, XcbWindowHandle,
};
use throng::{
    Area, Atlas, Camera, Clear, Color, Gpu, GpuOptions, Group, Pass, PresentMode, Raster, Scene, Sprite, WindowRenderer,
};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

pub struct Window {
    server: XCBConnection,
    id: u32,
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let handle = XcbDisplayHandle::new(NonNull::new(self.server.get_raw_xcb_connection()), 0);
        // SAFETY: the connection stays open while it is borrowed.
        Ok(unsafe { DisplayHandle::borrow_raw(handle.into()) })
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lasts as long as the connection.
        Ok(unsafe { WindowHandle::borrow_raw(XcbWindowHandle::new(self.id.try_into().unwrap()).into()) })
    }
}

impl Window {
    pub fn open(screen: &Screen) -> Arc<Self> {
        let (server, _) = XCBConnection::connect(Some(&std::ffi::CString::new(&*screen.display).unwrap())).unwrap();
        let id = server.generate_id().unwrap();
        let root = server.setup().roots[0].root;
        server.create_window(0, id, root, 0, 0, 90, 60, 0, WindowClass::INPUT_OUTPUT, 0, &Default::default()).unwrap();
        server.map_window(id).unwrap().check().unwrap();
        Arc::new(Self { server, id })
    }

    fn resize(&self, [width, height]: [u32; 2]) {
        self.server
            .configure_window(self.id, &ConfigureWindowAux::new().width(width).height(height))
            .unwrap()
            .check()
            .unwrap();
    }
}

#[track_caller]
pub fn assert_clean(gpu: Gpu) {
    let log = gpu.validation();
    let leaked = gpu.allocated_bytes();
    drop(gpu);
    assert_eq!((log.messages(), leaked), (vec![], 0));
}

#[test]
fn every_renderer_can_go_to_another_thread() {
    fn assert_send<T: Send>() {}
    assert_send::<WindowRenderer>();
    assert_send::<throng::Headless>();
    assert_send::<throng::embed::Embedded>();
}

#[test]
fn a_window_that_is_not_send_is_drawn_into_from_another_thread() {
    let screen = Screen::start();
    let gpu = Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let mut renderer = WindowRenderer::new(&gpu, std::rc::Rc::new(Window::open(&screen)), [90, 60]).unwrap();
    let mut scene = Scene::new();
    scene.background = Color::rgb(200, 100, 0);
    wait_until("the window is drawn", || {
        std::thread::scope(|scope| _ = scope.spawn(|| renderer.draw(&mut scene, &Camera::new([90, 60])).unwrap()));
        screen.pixel([89, 59]) == [200, 100, 0]
    });
    drop(renderer);
    assert_clean(gpu);
}

#[test]
fn a_window_shows_lights_on_both_rasterisers() {
    let screen = Screen::start();
    let gpu = Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let mut renderer = WindowRenderer::new(&gpu, Window::open(&screen), [90, 60]).unwrap();
    let mut scene = Scene::new();
    scene.lighting = Some(throng::Lighting::new(Color::rgb(0, 0, 40)));
    let (group, white) = (scene.add_group(Group::new()), Atlas::from_rgba([1, 1], [255; 4]).unwrap());
    let floor = Sprite::new(scene.add_image(white).unwrap()).scale(1000.0);
    scene.add(group, floor).unwrap();
    let light = scene.add(group, Sprite::light(20.0).at([60.5, 30.5])).unwrap();
    for (raster, red) in [(Raster::Indirect, 100), (Raster::Tiled, 200)] {
        renderer.settings().raster = raster;
        scene.edit(light).unwrap().tint(Color::rgb(red, 0, 0));
        wait_until("the light shows", || {
            renderer.draw(&mut scene, &Camera::new([90, 60])).unwrap();
            [screen.pixel([60, 30]), screen.pixel([5, 5])] == [[red, 0, 40], [0, 0, 40]]
        });
    }
    drop(renderer);
    assert_clean(gpu);
}

#[test]
fn an_outdated_surface_is_renewed_and_a_lost_one_is_an_error_that_a_new_renderer_follows() {
    let screen = Screen::start();
    let mut scene = Scene::new();
    let camera = Camera::new([90, 60]);
    let gpu = Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let group = scene.add_group(Group::new());
    let disc = scene.shapes().unwrap().disc(900.0);
    let disc = scene.add(group, disc).unwrap();
    for shade in [100, 200] {
        scene.edit(disc).unwrap().tint(Color::rgb(shade, 0, 0));
        let window = Window::open(&screen);
        let mut renderer = WindowRenderer::new(&gpu, window.clone(), [90, 60]).unwrap();
        renderer.draw(&mut scene, &camera).unwrap();
        // The renderer is not told.
        window.resize([200, 100]);
        wait_until("the larger window is drawn", || {
            renderer.draw(&mut scene, &camera).map(|_| screen.pixel([199, 99])).unwrap() == [shade, 0, 0]
        });

        window.server.destroy_window(window.id).unwrap().check().unwrap();
        let failure = (0..20).find_map(|_| renderer.draw(&mut scene, &camera).err()).unwrap();
        assert!(failure.to_string().contains("window: its surface was lost"), "{failure}");
        assert!(renderer.draw(&mut scene, &camera).is_err());
    }
    assert_clean(gpu);
}

#[test]
fn the_renderer_survives_resizing_and_failed_frames() {
    let screen = Screen::start();
    let window = Window::open(&screen);
    let gpu = Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let mut renderer = WindowRenderer::new(&gpu, window.clone(), [90, 60]).unwrap();
    let mut scene = Scene::new();
    let white = scene.add_image(Atlas::from_rgba([1, 1], [255; 4]).unwrap()).unwrap();
    let group = scene.add_group(Group::new());
    let sprite = scene.add(group, Sprite::new(white).scale(1000.0)).unwrap();
    let camera = Camera::new([90, 60]);
    // Split viewports, one of which is copied through a canvas, and an inset that a small window has no room for.
    let half = |x| Pass::new().viewport(Area::Fraction([x, 0.0, 0.5, 1.0]));
    scene.passes = vec![
        Pass::new(),
        half(0.0).camera(Camera::pixel_art([16, 9])).clear(Clear::Keep),
        half(0.5).raster(Raster::Tiled).clear(Clear::Keep),
        Pass::new().viewport(Area::Pixels([20, 20, 9, 9])).camera(Camera::pixel_art([4, 4])),
    ];

    let modes = [PresentMode::Vsync, PresentMode::Mailbox, PresentMode::Immediate].into_iter().cycle();
    for (blue, (size, mode)) in (0..).zip([[90, 60], [1, 1], [333, 217], [90, 60]].into_iter().zip(modes)) {
        renderer.resize([0, 0]);
        scene.edit(sprite).unwrap().tint(Color::rgb(200, 100, blue));
        assert_eq!(renderer.draw(&mut scene, &camera).unwrap(), None);

        window.resize(size);
        renderer.resize(size);
        renderer.set_present_mode(mode);
        wait_until("the last corner is drawn", || {
            renderer.draw(&mut scene, &camera).unwrap();
            screen.pixel(size.map(|side| u64::from(side) - 1)) == [200, 100, blue]
        });
        renderer.capture_next();
        wait_until("a frame is drawn", || renderer.draw(&mut scene, &camera).unwrap().is_some());
        let picture = renderer.take_capture().unwrap().picture().unwrap();
        assert_eq!((picture.dimensions(), picture[(size[0] - 1, size[1] - 1)].0), (size.into(), [200, 100, blue, 255]));

        // These fail after their image is acquired.
        for _ in 0..5 {
            assert!(!matches!(renderer.draw(&mut scene, &camera.zoom(0.0)), Ok(Some(_))));
        }
    }
    assert_eq!(renderer.finish().unwrap().counters.drawn, 4);
    drop(renderer);
    assert_clean(gpu);
}

#[test]
fn a_window_of_any_size_shows_the_effects_that_a_headless_picture_has() {
    let screen = Screen::start();
    let (window, gpu) =
        (Window::open(&screen), Gpu::new(&GpuOptions { validate: true, ..Default::default() }).unwrap());
    let mut renderer = WindowRenderer::new(&gpu, window.clone(), [90, 60]).unwrap();
    let mut scene = Scene::new();
    let dot = Sprite::new(scene.add_image(Atlas::from_rgba([1, 1], [255, 200, 0, 255]).unwrap()).unwrap()).scale(9.0);
    for (group, x) in [(Group::new(), 20.5), (Group::new().screen([0.0, 0.0]), 34.5)] {
        let group = scene.add_group(group);
        scene.add(group, dot.at([x, 20.5])).unwrap();
    }
    (scene.background, scene.effects) = (Color::BLACK, vec![throng::Effect::bloom()]);
    for size in [[90, 60], [133, 71]] {
        let camera = Camera::new(size);
        window.resize(size);
        renderer.resize(size);
        renderer.capture_next();
        wait_until("a frame is drawn", || renderer.draw(&mut scene, &camera).unwrap().is_some());
        let picture = renderer.take_capture().unwrap().picture().unwrap();
        assert!(picture[(27, 20)][0] > 0);
        assert!(picture == throng::Headless::on(&gpu, size).unwrap().render(&mut scene, &camera).unwrap());
    }
    drop(renderer);
    assert_clean(gpu);
}
