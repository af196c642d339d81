//! Camera controls: panning, zooming, fitting, orbiting and flying.

use crate::scene::{Camera, Projection};
use glam::{DVec2, DVec3, Vec2};
use std::f32::consts::FRAC_PI_2;

impl Camera {
    /// The point that appears at a pixel position, relative to the centre and at the centre's height.
    fn point_under(&self, pixel: Vec2) -> Option<DVec2> {
        let height = if let Projection::Perspective(eye) = self.projection { eye.altitude } else { 0.0 };
        self.matrices().ground(pixel, height.into())
    }

    /// Moves the camera so that a point, as [`Self::point_under`] gave it, appears at a pixel position.
    fn drag_point_to(&mut self, point: Option<DVec2>, pixel: Vec2) {
        if let (Some(from), Some(to)) = (point, self.point_under(pixel)) {
            self.center += from - to;
        }
    }

    /// Drags the world across the screen by this many pixels.
    pub fn pan(&mut self, pixels: impl Into<Vec2>) {
        let middle = glam::UVec2::from(self.size).as_vec2() / 2.0;
        self.drag_point_to(self.point_under(middle), middle + pixels.into());
    }

    /// Multiplies the zoom, keeping the world point under `pixel` where it is. With perspective it divides the eye's
    /// distance instead.
    pub fn zoom_about(&mut self, pixel: impl Into<Vec2>, factor: f32) {
        let pixel = pixel.into();
        let before = self.point_under(pixel);
        match &mut self.projection {
            Projection::Perspective(eye) => eye.distance /= factor,
            _ => self.zoom *= factor,
        }
        self.drag_point_to(before, pixel);
    }

    /// Centres a rectangle on the ground, given by opposite corners, and zooms so that all of it just shows.
    pub fn fit(&mut self, corner: impl Into<DVec2>, opposite: impl Into<DVec2>) {
        let corner = corner.into();
        let opposite = opposite.into();
        self.center = corner.midpoint(opposite);
        let matrices = self.matrices();
        let half = (opposite - corner) / 2.0;
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| half * DVec2::from(signs));
        let farthest = corners.into_iter().map(|corner| matrices.reach(corner.extend(0.0))).fold(0.0, f64::max);
        let zoom = self.zoom / farthest as f32;
        // A point fits at any zoom, and what is behind the eye at none. Both leave the zoom as it is.
        if zoom.is_normal() {
            self.zoom = zoom;
        }
    }

    /// Swings the eye about the point that it looks at, in radians: by `yaw` around the vertical, and with perspective
    /// by `pitch` up and over.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.rotation += yaw;
        if let Projection::Perspective(eye) = &mut self.projection {
            eye.pitch = (eye.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Turns the camera as [`Self::orbit`] does, but keeps the eye in its place, as when one turns one's head.
    pub fn look(&mut self, yaw: f32, pitch: f32) {
        let before = self.eye();
        self.orbit(yaw, pitch);
        self.shift(before - self.eye());
    }

    /// Moves the camera along its own right, up and forward directions, in world units.
    pub fn fly(&mut self, right: f32, up: f32, ahead: f32) {
        let matrices = self.matrices();
        self.shift(
            matrices.across * f64::from(right) - matrices.down * f64::from(up) - matrices.nearer * f64::from(ahead),
        );
    }

    /// Moves the point that the camera looks at. Only a perspective camera can change its height.
    fn shift(&mut self, by: DVec3) {
        self.center += by.truncate();
        if let Projection::Perspective(eye) = &mut self.projection {
            eye.altitude += by.z as f32;
        }
    }
}
