//! Cameras for the reference rasteriser, from their definitions. Results are pixels times distance, and distance.

use throng::glam::{DMat2, DMat4, DVec2, DVec3, UVec2, Vec4Swizzles};
use throng::{Camera, Facing, Group, Projection};

/// How a camera sees one group.
pub struct Optics {
    camera: Camera,
    on_screen: bool,
    /// Where the group's origin is.
    origin: DVec2,
    pub y_up: bool,
    pub near: f64,
}

impl Optics {
    pub fn new(camera: &Camera, group: &Group) -> Self {
        let in_world = (group.origin - camera.center) * group.parallax.as_dvec2();
        let origin =
            group.screen.map_or(in_world, |at| at.as_dvec2() * UVec2::from(camera.size).as_dvec2() + group.origin);
        let on_screen = group.screen.is_some();
        let near = match camera.projection {
            Projection::Perspective(eye) if !on_screen => eye.near.into(),
            _ => 0.0,
        };
        Self { camera: *camera, on_screen, origin, y_up: camera.y_up && !on_screen, near }
    }

    pub fn facing(&self, facing: Facing) -> Facing {
        match (facing, self.camera.projection) {
            _ if self.on_screen => Facing::Ground,
            (Facing::Auto, Projection::Flat | Projection::Matrix(_)) => Facing::Ground,
            (Facing::Auto, _) => Facing::Camera,
            _ => facing,
        }
    }

    /// A point around the group's origin, in the camera's own axes.
    fn turned(&self, point: DVec3) -> DVec3 {
        let flip = self.y_up && !matches!(self.camera.projection, Projection::Matrix(_));
        let ground = DMat2::from_angle((-self.camera.rotation).into()) * (point.truncate() + self.origin);
        (ground * DVec2::new(1.0, if flip { -1.0 } else { 1.0 })).extend(point.z)
    }

    fn seen(&self, at: DVec3) -> DVec3 {
        let half = UVec2::from(self.camera.size).as_dvec2() / 2.0;
        let (from_middle, w) = match self.camera.projection {
            Projection::Flat => (DVec2::new(at.x, at.y - at.z), 1.0),
            Projection::Isometric => (DVec2::new(at.x - at.y, (at.x + at.y) / 2.0 - at.z), 1.0),
            Projection::TrueIsometric => {
                (DVec2::new((at.x - at.y) * 30_f64.to_radians().cos(), (at.x + at.y) / 2.0 - at.z), 1.0)
            }
            Projection::Perspective(eye) => {
                let [right, up, ahead] = self.axes();
                let ray = at - (DVec3::Z * f64::from(eye.altitude) - ahead * f64::from(eye.distance));
                (DVec2::new(ray.dot(right), -ray.dot(up)) * half.y / f64::from(eye.fov / 2.0).tan(), ray.dot(ahead))
            }
            Projection::Matrix(matrix) => {
                let clip = matrix.as_dmat4() * at.extend(1.0);
                (clip.xy() * half, clip.w)
            }
        };
        (from_middle * f64::from(self.camera.zoom) + half * w).extend(w)
    }

    /// Right, up and ahead, for a camera with perspective.
    fn axes(&self) -> [DVec3; 3] {
        match self.camera.projection {
            Projection::Perspective(eye) => {
                let pitch = DMat4::from_rotation_x(eye.pitch.into());
                [DVec3::X, DVec3::Z, -DVec3::Y].map(|axis| pitch.transform_vector3(axis))
            }
            Projection::Matrix(matrix) => {
                [(0, 1.0), (1, -1.0), (3, 1.0)].map(|(row, sign)| matrix.as_dmat4().row(row).xyz().normalize() * sign)
            }
            _ => unreachable!(),
        }
    }

    pub fn project(&self, point: DVec3) -> DVec3 {
        match self.on_screen {
            true => (point.truncate() + self.origin - DVec2::Y * point.z).extend(1.0),
            false => self.seen(self.turned(point)),
        }
    }

    /// A point of a sprite that does not lie on the ground, `offset` from its pivot.
    pub fn billboard(&self, pivot: DVec3, offset: DVec2, facing: Facing) -> DVec3 {
        let down = if self.y_up { -offset.y } else { offset.y };
        if !matches!(self.camera.projection, Projection::Perspective(_) | Projection::Matrix(_)) {
            return self.project(pivot) + DVec3::new(offset.x, down, 0.0) * f64::from(self.camera.zoom);
        }
        let [right, up, _] = self.axes();
        self.seen(self.turned(pivot) + right * offset.x - if facing == Facing::Upright { DVec3::Z } else { up } * down)
    }
}
