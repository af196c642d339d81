//! The ways to steer a camera.

use crate::scene::{Camera, Projection};
use glam::{DVec2, DVec3, Vec2};
use std::f32::consts::FRAC_PI_2;

impl Camera {
    /// The point under a pixel position, from the centre and at its height.
    fn under(&self, pixel: Vec2) -> Option<DVec2> {
        let height = if let Projection::Perspective(eye) = self.projection { eye.altitude } else { 0.0 };
        self.matrices().ground(pixel, height.into())
    }

    /// Moves so that a point, as [`Self::under`] gave it, lies under a pixel position.
    fn carry(&mut self, point: Option<DVec2>, pixel: Vec2) {
        if let (Some(from), Some(to)) = (point, self.under(pixel)) {
            self.center += from - to;
        }
    }

    /// Drags the world across the screen by this many pixels.
    pub fn pan(&mut self, pixels: impl Into<Vec2>) {
        let middle = glam::UVec2::from(self.size).as_vec2() / 2.0;
        self.carry(self.under(middle), middle + pixels.into());
    }

    /// Multiplies the zoom, keeping the world point under `pixel` where it is. With perspective it divides the eye's
    /// distance instead.
    pub fn zoom_about(&mut self, pixel: impl Into<Vec2>, factor: f32) {
        let pixel = pixel.into();
        let before = self.under(pixel);
        match &mut self.projection {
            Projection::Perspective(eye) => eye.distance /= factor,
            _ => self.zoom *= factor,
        }
        self.carry(before, pixel);
    }

    /// Centres a rectangle on the ground, given by opposite corners, and zooms so that all of it just shows.
    pub fn fit(&mut self, corner: impl Into<DVec2>, opposite: impl Into<DVec2>) {
        let (corner, opposite) = (corner.into(), opposite.into());
        self.center = corner.midpoint(opposite);
        let (matrices, half) = (self.matrices(), (opposite - corner) / 2.0);
        let reach = |signs: [f64; 2]| matrices.reach((half * DVec2::from(signs)).extend(0.0));
        let zoom = self.zoom
            / [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(reach).into_iter().fold(0.0, f64::max) as f32;
        // A point fits at any zoom, and what is behind the eye at none.
        self.zoom = if zoom.is_normal() { zoom } else { self.zoom };
    }

    /// Swings the eye about the point that it looks at: around the vertical, and with perspective up and over.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.rotation += yaw;
        if let Projection::Perspective(eye) = &mut self.projection {
            eye.pitch = (eye.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// As [`Self::orbit`], but about the eye, as one turns one's head.
    pub fn look(&mut self, yaw: f32, pitch: f32) {
        let before = self.eye();
        self.orbit(yaw, pitch);
        self.shift(before - self.eye());
    }

    /// Moves the camera by world units to its right, its top and ahead.
    pub fn fly(&mut self, right: f32, up: f32, ahead: f32) {
        let matrices = self.matrices();
        self.shift(
            matrices.across * f64::from(right) - matrices.down * f64::from(up) - matrices.nearer * f64::from(ahead),
        );
    }

    fn shift(&mut self, by: DVec3) {
        self.center += by.truncate();
        if let Projection::Perspective(eye) = &mut self.projection {
            eye.altitude += by.z as f32;
        }
    }
}
