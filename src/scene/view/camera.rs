//! Cameras, and how they map points to pixels and back.

use crate::scene::Group;
use crate::{Error, Result};
use glam::{DVec2, DVec3, Mat4, Vec2, Vec3};
use std::f32::consts::PI;

/// How a camera projects the world onto the screen. A point of the world has an x, a y and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    /// A view from straight above. Height lifts a sprite up the screen.
    #[default]
    Flat,
    /// The 2:1 isometric view of pixel art. A unit of x goes one pixel right and half a pixel down, a unit of y goes as
    /// far left and down, and a unit of height goes one pixel up. A square of side 32 is a 64x32 diamond.
    Isometric,
    /// An isometric view in which all three axes have equal length, and are 120 degrees apart.
    TrueIsometric,
    /// A perspective view, from an eye that looks at the camera's centre.
    Perspective(Perspective),
    /// Your own `clip_from_world` matrix. It takes points relative to the camera's centre into Vulkan's clip space: y
    /// down, and z from 0 to w. Zoom and rotation still apply. A sprite that is wholly outside that range of z is not
    /// drawn.
    Matrix(Mat4),
}

/// The eye's position, the field of view and the clipping distances of a perspective camera.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Perspective {
    /// The distance from the eye to the point that it looks at, in world units.
    pub distance: f32,
    /// The height of the point that the eye looks at.
    pub altitude: f32,
    /// The angle by which the eye looks down, in radians: 0 is level, and a quarter turn is from straight above.
    pub pitch: f32,
    /// The vertical field of view at zoom 1, in radians.
    pub fov: f32,
    /// The near clipping distance. Anything nearer is cut off.
    pub near: f32,
    /// The far clipping distance. A sprite that is wholly beyond it is not drawn.
    pub far: f32,
}

impl Default for Perspective {
    fn default() -> Self {
        Self { distance: 1000.0, altitude: 0.0, pitch: 0.6, fov: 0.9, near: 1.0, far: f32::INFINITY }
    }
}

impl Perspective {
    fn is_valid(&self) -> bool {
        let Self { distance, altitude, pitch, fov, near, far } = *self;
        Vec3::new(distance, altitude, pitch).is_finite() && fov > 0.0 && fov < PI && near > 0.0 && far > near
    }
}

/// Maps the world to pixels. Its `center` is drawn in the middle of the viewport.
///
/// ```
/// let camera = throng::Camera::new([320, 180]).center([1000.0, 0.0]).zoom(2.0);
/// assert_eq!(camera.world_to_screen([1010.0, 0.0]), throng::Vec2::new(180.0, 90.0));
/// assert_eq!(camera.screen_to_world([180.0, 90.0]), throng::Vec2::new(1010.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The world point in the middle of the view.
    pub center: DVec2,
    /// How many pixels a world unit takes. With perspective, zooming narrows the field of view.
    pub zoom: f32,
    /// The camera's rotation about the vertical, in radians, in the direction in which sprites turn.
    pub rotation: f32,
    /// Whether the view moves by whole pixels only, and the corners of upright sprites lie on whole pixels. A camera
    /// with perspective cannot snap.
    pub snap: bool,
    /// The target's size in pixels, which conversions between pixels and the world need. `App` keeps it current.
    pub size: [u32; 2],
    /// How the world is projected onto the screen.
    pub projection: Projection,
    /// Whether y runs up the screen, or away from the eye. Images then stay the right way up, and angles run
    /// anticlockwise.
    pub y_up: bool,
    /// A fixed size to draw at. The picture is then enlarged by the greatest whole factor that fits the target, between
    /// black bars.
    pub resolution: Option<[u32; 2]>,
    /// How many pixels a unit of a HUD group takes. It differs from 1 only in a pass into a scaled target.
    pub(crate) hud_zoom: f32,
}

impl Camera {
    /// A camera at zoom 1 with world (0, 0) in the top left corner of a target of this size.
    pub fn new(size: [u32; 2]) -> Self {
        let center = glam::UVec2::from(size).as_dvec2() / 2.0;
        Self {
            center,
            zoom: 1.0,
            rotation: 0.0,
            snap: false,
            size,
            projection: Projection::Flat,
            y_up: false,
            resolution: None,
            hud_zoom: 1.0,
        }
    }

    /// A camera that snaps, draws at this resolution, and has world (0, 0) in its top left corner.
    pub fn pixel_art(resolution: [u32; 2]) -> Self {
        Self::new(resolution).snap(true).resolution(resolution)
    }

    /// A camera with this projection that looks at world (0, 0).
    pub fn with(size: [u32; 2], projection: Projection) -> Self {
        Self { projection, center: DVec2::ZERO, ..Self::new(size) }
    }

    builders! {
        /// Sets the world point in the middle of the view.
        center(center: impl Into<DVec2>) => center = center.into();
        /// Sets how many pixels a world unit takes.
        zoom(zoom: f32) => zoom = zoom;
        /// Sets the rotation about the vertical, in radians.
        rotation(radians: f32) => rotation = radians;
        /// Turns pixel snapping on or off.
        snap(snap: bool) => snap = snap;
        /// Sets whether y runs up the screen.
        y_up(up: bool) => y_up = up;
        /// Sets a fixed size to draw at, which is then enlarged by a whole factor.
        resolution(resolution: [u32; 2]) => resolution = Some(resolution);
    }

    /// The same view for a display that has `factor` times as many pixels along each axis. The zoom is multiplied,
    /// except with perspective, a matrix or a resolution, all of which follow the target's size already.
    #[must_use]
    pub fn denser(self, factor: f32) -> Self {
        let follows_size =
            self.resolution.is_some() || matches!(self.projection, Projection::Perspective(_) | Projection::Matrix(_));
        if follows_size { self } else { self.zoom(self.zoom * factor) }
    }

    /// The same view, HUD and resolution included, in a target that has `scale` times as many pixels as the screen.
    pub(crate) fn for_scaled_target(self, scale: f32) -> Self {
        let resolution = self.resolution.map(|size| crate::atlas::picture::scaled_size(size, scale));
        Self { resolution, hud_zoom: scale, ..Self { resolution: None, ..self }.denser(scale) }
    }

    /// The x, y and height of a [`Projection::Perspective`] camera's eye. For other cameras, this is the centre.
    pub fn eye(&self) -> DVec3 {
        let Projection::Perspective(eye) = self.projection else { return self.center.extend(0.0) };
        self.center.extend(eye.altitude.into()) + self.matrices().nearer * f64::from(eye.distance)
    }

    /// The point on the ground that appears at a pixel position, or NaN above the horizon. Far from the origin, use
    /// [`Self::screen_to_group`].
    pub fn screen_to_world(&self, pixel: impl Into<Vec2>) -> Vec2 {
        self.screen_to_group(&Group::new(), pixel)
    }

    /// The position that a sprite at this height needs to appear at a pixel position, if there is one.
    pub fn screen_to_ground(&self, pixel: impl Into<Vec2>, height: f32) -> Option<Vec2> {
        let matrices = self.matrices();
        matrices.ground(pixel.into(), height.into()).map(|point| (point - matrices.anchor(&Group::new())).as_vec2())
    }

    /// The pixel position of a point on the ground, or NaN if the point is behind the eye.
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.group_to_screen(&Group::new(), point)
    }

    /// The pixel position of a point that is given as x, y and height, or `None` if the point is behind the eye.
    pub fn project(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        let matrices = self.matrices();
        matrices.pixel(point.into().as_dvec3() + matrices.anchor(&Group::new()).extend(0.0))
    }

    /// The position that a sprite of `group` needs to appear at a pixel position.
    pub fn screen_to_group(&self, group: &Group, pixel: impl Into<Vec2>) -> Vec2 {
        let matrices = self.matrices();
        let pixel = pixel.into();
        let point = if group.screen.is_some() {
            matrices.to_canvas(pixel) / f64::from(self.hud_zoom)
        } else {
            matrices.ground(pixel, 0.0).unwrap_or(DVec2::NAN)
        };
        group.transform.as_daffine2().inverse().transform_point2(point - matrices.anchor(group)).as_vec2()
    }

    /// The pixel position at which a sprite of `group` appears.
    pub fn group_to_screen(&self, group: &Group, position: impl Into<Vec2>) -> Vec2 {
        let matrices = self.matrices();
        let point = group.transform.as_daffine2().transform_point2(position.into().as_dvec2()) + matrices.anchor(group);
        if group.screen.is_some() {
            matrices.to_target(point * f64::from(self.hud_zoom))
        } else {
            matrices.pixel(point.extend(0.0)).unwrap_or(Vec2::NAN)
        }
    }

    /// Fails if the camera's values give no picture.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { center, zoom, rotation, .. } = *self;
        let refuse = |message: String| Err(Error::Camera(message));
        if !(center.is_finite() && zoom.is_normal() && zoom > 0.0 && rotation.is_finite()) {
            let values = format!("center {center}, zoom {zoom} and rotation {rotation}");
            return refuse(format!("a camera needs finite values and a zoom above 0, not {values}"));
        }
        if self.resolution.is_some_and(|sides| sides.contains(&0)) {
            return refuse("a camera's resolution cannot be 0".into());
        }
        if let Projection::Perspective(eye) = self.projection
            && !eye.is_valid()
        {
            let needs = "finite values, a fov between 0 and pi, and 0 < near < far";
            return refuse(format!("a camera needs {needs}, not {eye:?}"));
        }
        // The matrix is tried at a fixed size, because an empty viewport would flatten any matrix.
        if let Projection::Matrix(matrix) = self.projection
            && (!matrix.is_finite() || !Self { size: [2, 2], ..*self }.matrices().across.is_finite())
        {
            return refuse(format!("a camera's matrix must be finite, and not flatten the world to a line: {matrix}"));
        }
        if self.snap && self.matrices().perspective {
            return refuse("a camera with perspective cannot snap to pixels".into());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Affine2, vec2};

    fn assert_near(got: Vec2, wanted: Vec2) {
        assert!(got.abs_diff_eq(wanted, 1e-3), "{got} is not {wanted}");
    }

    #[test]
    fn panning_and_zooming_keep_the_world_under_the_cursor() {
        let mut camera = Camera::new([300, 200]).rotation(0.7).zoom(3.0);
        let held = camera.screen_to_world([20.0, 30.0]);
        camera.pan([5.0, -7.0]);
        assert_near(camera.world_to_screen(held), vec2(25.0, 23.0));
        camera.zoom_about([25.0, 23.0], 0.4);
        assert_near(camera.world_to_screen(held), vec2(25.0, 23.0));
    }

    #[test]
    fn fitting_touches_the_tighter_edges() {
        let mut camera = Camera::new([300, 200]).rotation(std::f32::consts::FRAC_PI_2);
        camera.fit([10.0, 10.0], [110.0, 20.0]);
        assert_near(camera.world_to_screen([110.0, 15.0]), vec2(150.0, 0.0));
        camera.fit([4.0, 4.0], [4.0, 4.0]);
        assert!((camera.zoom - 2.0).abs() < 1e-5);
    }

    #[test]
    fn a_far_group_maps_there_and_back() {
        let group = Group::new().origin([1e12, -1e12]).parallax([0.5, 1.0]).transform(Affine2::from_angle(1.0));
        let camera = Camera::new([100, 100]).center([1e12 + 20.0, -1e12]);
        assert_near(camera.group_to_screen(&group, [0.0, 0.0]), vec2(40.0, 50.0));
        assert_near(camera.screen_to_group(&group, camera.group_to_screen(&group, [3.25, 8.5])), vec2(3.25, 8.5));
    }

    #[test]
    fn isometric_axes_have_their_classic_lengths() {
        let camera = Camera::with([200, 200], Projection::Isometric);
        assert_near(camera.project([32.0, 0.0, 0.0]).unwrap(), vec2(132.0, 116.0));
        assert_near(camera.project([0.0, 32.0, 10.0]).unwrap(), vec2(68.0, 106.0));
        let camera = Camera::with([200, 200], Projection::TrueIsometric);
        for axis in Vec3::AXES {
            assert!((camera.project(axis * 10.0).unwrap().distance(vec2(100.0, 100.0)) - 10.0).abs() < 1e-4);
        }
    }

    #[test]
    fn every_camera_picks_the_point_that_it_projects() {
        let matrix = glam::camera::rh::proj::vulkan::perspective(1.0, 1.5, 1.0, 900.0)
            * glam::camera::rh::view::look_at_mat4(Vec3::new(50.0, -200.0, 150.0), Vec3::ZERO, Vec3::Z);
        let eye = Projection::Perspective(Perspective { altitude: 20.0, ..Perspective::default() });
        for projection in
            [Projection::Flat, Projection::Isometric, Projection::TrueIsometric, eye, Projection::Matrix(matrix)]
        {
            let plain = Camera::with([300, 200], projection).center([7.0, -3.0]).zoom(1.5).rotation(0.4);
            for mut camera in [plain, plain.y_up(true), plain.resolution([90, 60])] {
                let pixel = camera.project([20.0, 5.0, 12.0]).unwrap();
                assert_near(camera.screen_to_ground(pixel, 12.0).unwrap(), vec2(20.0, 5.0));
                let height = if projection == eye { 20.0 } else { 0.0 };
                let held = camera.screen_to_ground([40.0, 150.0], height).unwrap();
                camera.zoom_about([40.0, 150.0], 1.7);
                assert!(camera.project(held.extend(height)).unwrap().abs_diff_eq(vec2(40.0, 150.0), 0.01));
            }
        }
    }

    #[test]
    fn looking_keeps_the_eye_and_orbiting_keeps_the_centre() {
        let mut camera =
            Camera::with([300, 200], Projection::Perspective(Perspective { pitch: 0.1, ..Default::default() }));
        assert!(camera.screen_to_ground([150.0, 0.0], 0.0).is_none() && camera.project([0.0, 2000.0, 0.0]).is_none());
        camera.orbit(1.0, 0.2);
        assert_near(camera.world_to_screen([0.0, 0.0]), vec2(150.0, 100.0));
        let eye = camera.eye();
        camera.fly(0.0, 0.0, 250.0);
        assert!(camera.eye().abs_diff_eq(eye * 0.75, 1e-3));
        camera.look(-0.7, 0.3);
        assert!(camera.eye().abs_diff_eq(eye * 0.75, 1e-3));
    }

    #[test]
    fn a_resolution_is_enlarged_by_a_whole_factor_and_centred() {
        let camera = Camera { size: [1000, 700], ..Camera::pixel_art([320, 180]) };
        assert_near(camera.world_to_screen([0.0, 0.0]), vec2(20.0, 80.0));
        assert_near(camera.screen_to_group(&Group::new().screen([1.0, 1.0]), [977.0, 617.0]), vec2(-1.0, -1.0));
    }
}
