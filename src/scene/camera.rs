//! The 2D camera.

use super::Group;
use crate::{Error, Result};
use glam::{DMat2, DVec2, Vec2};

/// Maps the world to pixels. Its `center` is drawn in the middle of the target.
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
    /// Pixels for each world unit.
    pub zoom: f32,
    /// Radians that the camera is turned clockwise, so that the world appears turned the other way.
    pub rotation: f32,
    /// Move by whole pixels only, and put the corners of upright sprites on whole pixels.
    pub snap: bool,
    /// The target's size in pixels, which the methods below need. `App` keeps it current.
    pub size: [u32; 2],
}

impl Camera {
    /// A camera at zoom 1 with world (0, 0) in the top left corner of a target of this size.
    pub fn new(size: [u32; 2]) -> Self {
        Self { center: middle(size), zoom: 1.0, rotation: 0.0, snap: false, size }
    }

    builders! {
        /// Sets the world point in the middle of the view.
        center(center: impl Into<DVec2>) => center = center.into();
        /// Sets the zoom.
        zoom(zoom: f32) => zoom = zoom;
        /// Sets the rotation.
        rotation(radians: f32) => rotation = radians;
        /// Turns pixel snapping on or off.
        snap(snap: bool) => snap = snap;
    }

    /// Drags the world across the screen by this many pixels.
    pub fn pan(&mut self, pixels: impl Into<Vec2>) {
        self.center -= self.pixels_from_units().inverse() * pixels.into().as_dvec2();
    }

    /// Multiplies the zoom, keeping the world point under `pixel` where it is.
    pub fn zoom_about(&mut self, pixel: impl Into<Vec2>, factor: f32) {
        let from_middle = pixel.into() - middle(self.size).as_vec2();
        self.pan(-from_middle);
        self.zoom *= factor;
        self.pan(from_middle);
    }

    /// Centres a world rectangle, given by opposite corners, and zooms so that all of it just shows.
    pub fn fit(&mut self, corner: impl Into<DVec2>, opposite: impl Into<DVec2>) {
        let (corner, opposite) = (corner.into(), opposite.into());
        let turned = DMat2::from_angle(self.rotation.into()).abs() * (opposite - corner).abs();
        let zoom = (middle(self.size) * 2.0 / turned).min_element() as f32;
        self.center = corner.midpoint(opposite);
        // A point fits at any zoom.
        self.zoom = if zoom.is_normal() { zoom } else { self.zoom };
    }

    /// The world point at a pixel position. Far from the origin, use [`Self::screen_to_group`].
    pub fn screen_to_world(&self, pixel: impl Into<Vec2>) -> Vec2 {
        self.screen_to_group(&Group::new(), pixel)
    }

    /// The pixel position of a world point.
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.group_to_screen(&Group::new(), point)
    }

    /// The position that a sprite of `group` needs to appear at a pixel position.
    pub fn screen_to_group(&self, group: &Group, pixel: impl Into<Vec2>) -> Vec2 {
        let from_center = self.pixels_from_units().inverse() * (pixel.into().as_dvec2() - middle(self.size));
        group.transform.as_daffine2().inverse().transform_point2(from_center - self.anchor(group)).as_vec2()
    }

    /// The pixel position at which a sprite of `group` appears.
    pub fn group_to_screen(&self, group: &Group, position: impl Into<Vec2>) -> Vec2 {
        let from_center =
            group.transform.as_daffine2().transform_point2(position.into().as_dvec2()) + self.anchor(group);
        (self.pixels_from_units() * from_center + middle(self.size)).as_vec2()
    }

    pub(crate) fn pixels_from_units(&self) -> DMat2 {
        DMat2::from_angle((-self.rotation).into()) * f64::from(self.zoom)
    }

    /// Where a group's origin appears, in world units from the camera's centre.
    pub(crate) fn anchor(&self, group: &Group) -> DVec2 {
        let anchor = (group.origin - self.center) * group.parallax.as_dvec2();
        if !self.snap {
            return anchor;
        }
        let (matrix, middle) = (self.pixels_from_units(), middle(self.size));
        matrix.inverse() * ((matrix * anchor + middle - 0.5).ceil() - middle)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { center, zoom, rotation, .. } = self;
        if center.is_finite() && zoom.is_normal() && *zoom > 0.0 && rotation.is_finite() {
            return Ok(());
        }
        let values = format!("center {center}, zoom {zoom} and rotation {rotation}");
        Err(Error::Invalid(format!("a camera needs finite values and a zoom above 0, not {values}")))
    }
}

fn middle(size: [u32; 2]) -> DVec2 {
    glam::UVec2::from(size).as_dvec2() / 2.0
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
}
