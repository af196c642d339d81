//! A camera as matrices. Points here are from the camera's centre.

use crate::abi;
use crate::scene::{Camera, Group, Projection};
use glam::{DMat2, DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec2};

/// How a picture drawn at a camera's resolution lies in its viewport.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub size: [u32; 2],
    /// Viewport pixels for each of its own.
    pub scale: u32,
    /// Negative where the viewport is too small, and shows only the middle.
    pub corner: [i64; 2],
}

pub struct CameraMatrices {
    camera: Camera,
    pub canvas: Canvas,
    /// To the canvas's pixels times w, depth, and w.
    matrix: DMat4,
    pub perspective: bool,
    /// Unit directions: to the screen's right, to its bottom, and towards the viewer.
    pub across: DVec3,
    pub down: DVec3,
    pub nearer: DVec3,
}

/// To whole pixels, as `sprite.glsl` does it.
fn snapped(pixels: DVec2) -> DVec2 {
    ((pixels * 256.0).round() / 256.0 - 0.5).ceil()
}

fn from_rows(rows: [DVec4; 4]) -> DMat4 {
    DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
}

impl Camera {
    pub(crate) fn canvas(&self) -> Canvas {
        let size = self.resolution.unwrap_or(self.size);
        let scale = (UVec2::from(self.size) / UVec2::from(size).max(UVec2::ONE)).min_element().max(1);
        let corner = [0, 1].map(|axis| (i64::from(self.size[axis]) - i64::from(size[axis] * scale)).div_euclid(2));
        Canvas { size, scale, corner }
    }

    fn y_sign(&self) -> f64 {
        if self.y_up { -1.0 } else { 1.0 }
    }

    pub(crate) fn matrices(&self) -> CameraMatrices {
        let (canvas, zoom) = (self.canvas(), f64::from(self.zoom));
        let half = UVec2::from(canvas.size).as_dvec2() / 2.0;
        let turn = DMat4::from_rotation_z((-self.rotation).into());
        // To x right and y towards the viewer.
        let upright = DMat4::from_scale(DVec3::new(1.0, self.y_sign(), 1.0)) * turn;
        let parallel = |x: [f64; 2], y: [f64; 2]| {
            let [x, y] = [DVec4::new(x[0], x[1], 0.0, 0.0), DVec4::new(y[0], y[1], -1.0, 0.0)].map(|row| row * zoom);
            from_rows([x, y, DVec4::W * 0.5, DVec4::W]) * upright
        };
        // To pixels from the middle.
        let centred = match self.projection {
            Projection::Flat => parallel([1.0, 0.0], [0.0, 1.0]),
            Projection::Isometric => parallel([1.0, -1.0], [0.5, 0.5]),
            Projection::TrueIsometric => parallel([0.75_f64.sqrt(), -(0.75_f64.sqrt())], [0.5, 0.5]),
            Projection::Perspective(eye) => {
                let [distance, altitude, near, far] = [eye.distance, eye.altitude, eye.near, eye.far].map(f64::from);
                let ((sin, cos), focal) =
                    (f64::from(eye.pitch).sin_cos(), zoom * half.y / f64::from(eye.fov / 2.0).tan());
                let w = DVec4::new(0.0, -cos, -sin, distance + altitude * sin);
                let y = DVec4::new(0.0, sin, -cos, altitude * cos) * focal;
                // At a far distance of infinity, z would round to w.
                let z = (w - DVec4::W * near) * if far.is_finite() { far / (far - near) } else { 0.5 };
                from_rows([DVec4::X * focal, y, z, w]) * upright
            }
            Projection::Matrix(matrix) => {
                let matrix = DMat4::from_scale((half * zoom).extend(1.0)) * matrix.as_dmat4() * turn;
                // With this scale, w is 1 or a distance.
                let w = matrix.row(3);
                matrix * if w.truncate() == DVec3::ZERO { w.w } else { w.truncate().length() }.recip()
            }
        };
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| centred.row(row).truncate());
        let perspective = w != DVec3::ZERO;
        let flat = DMat2::from_cols(x.truncate(), y.truncate()).transpose().inverse();
        let (across, down, nearer) = match self.projection {
            Projection::Flat => (flat.x_axis.extend(0.0), flat.y_axis.extend(0.0), DVec3::Z),
            Projection::Isometric | Projection::TrueIsometric => {
                (flat.x_axis.extend(0.0), -DVec3::Z, flat.y_axis.extend(1.0 / zoom))
            }
            _ => {
                let ahead = if perspective { w } else { x.cross(y) * x.cross(y).dot(z).signum() };
                let steps = DMat3::from_cols(x, y, ahead).transpose().inverse();
                (steps.x_axis, steps.y_axis, -ahead)
            }
        };
        let [across, down, nearer] = [across, down, nearer].map(|direction| direction / direction.length());
        let matrix = DMat4::from_translation(half.extend(0.0)) * centred;
        CameraMatrices { camera: *self, canvas, matrix, perspective, across, down, nearer }
    }
}

impl CameraMatrices {
    pub fn to_canvas(&self, pixel: Vec2) -> DVec2 {
        (pixel.as_dvec2() - DVec2::from(self.canvas.corner.map(|at| at as f64))) / f64::from(self.canvas.scale)
    }

    pub fn to_target(&self, pixel: DVec2) -> Vec2 {
        (pixel * f64::from(self.canvas.scale) + DVec2::from(self.canvas.corner.map(|at| at as f64))).as_vec2()
    }

    fn canvas_pixel(&self, point: DVec3) -> Option<DVec2> {
        let at = self.matrix * point.extend(1.0);
        (at.w > 0.0).then(|| DVec2::new(at.x, at.y) / at.w)
    }

    pub fn pixel(&self, point: DVec3) -> Option<Vec2> {
        self.canvas_pixel(point).map(|pixel| self.to_target(pixel))
    }

    /// How far out a point appears: 1 at the view's edge.
    pub fn reach(&self, point: DVec3) -> f64 {
        let half = UVec2::from(self.canvas.size).as_dvec2() / 2.0;
        self.canvas_pixel(point).map_or(f64::INFINITY, |pixel| (pixel / half - 1.0).abs().max_element())
    }

    /// From the canvas's pixels to points at this height, over their w.
    fn ground_from_pixels(&self, height: f64) -> DMat3 {
        let [x, y, origin] = [self.matrix.x_axis, self.matrix.y_axis, self.matrix * DVec4::new(0.0, 0.0, height, 1.0)]
            .map(|column| DVec3::new(column.x, column.y, column.w));
        DMat3::from_cols(x, y, origin).inverse()
    }

    pub fn ground(&self, pixel: Vec2, height: f64) -> Option<DVec2> {
        let point = self.ground_from_pixels(height) * self.to_canvas(pixel).extend(1.0);
        Some(point.truncate() / point.z).filter(|ground| point.z > 0.0 && ground.is_finite())
    }

    /// Where a group's origin is: from the centre, or for a group on the screen, in the canvas's pixels.
    pub fn anchor(&self, group: &Group) -> DVec2 {
        if let Some(fraction) = group.screen {
            let anchor = fraction.as_dvec2() * UVec2::from(self.canvas.size).as_dvec2() + group.origin;
            return if self.camera.snap { snapped(anchor) } else { anchor };
        }
        let center = (self.camera.center - group.origin) * group.parallax.as_dvec2();
        if !self.camera.snap || self.perspective {
            return -center;
        }
        let [x, y, middle] =
            [self.matrix.x_axis, self.matrix.y_axis, self.matrix.w_axis].map(|column| DVec2::new(column.x, column.y));
        let to_pixels = DMat2::from_cols(x, y);
        // A matrix that sees the ground edge on has no way back.
        Some(to_pixels.inverse() * (snapped(middle) - middle - snapped(to_pixels * center)))
            .filter(|at| at.is_finite())
            .unwrap_or(-center)
    }

    /// The `FACING_` value of sprites that have none.
    pub fn facing(&self) -> u32 {
        if matches!(self.camera.projection, Projection::Flat | Projection::Matrix(_)) {
            abi::FACING_GROUND
        } else {
            abi::FACING_CAMERA
        }
    }

    pub fn features(&self) -> u32 {
        let Camera { projection, y_up, snap, .. } = self.camera;
        abi::when(projection != Projection::Flat || y_up || snap, abi::FEATURE_VIEWS)
            | abi::when(self.perspective, abi::FEATURE_PROJECTIVE)
    }

    pub fn view(&self) -> abi::View {
        let Camera { projection, zoom, .. } = self.camera;
        let (y_sign, zoom) = (self.camera.y_sign(), f64::from(zoom));
        let upright_down = if projection == Projection::Flat { self.down } else { -DVec3::Z };
        let world = [self.across, self.down * y_sign, upright_down * y_sign].map(|step| step.extend(0.0));
        let steps = match projection {
            // Art is drawn for these views, and keeps its size in pixels.
            Projection::Flat | Projection::Isometric | Projection::TrueIsometric => {
                [DVec4::X, DVec4::Y * y_sign, DVec4::Y * y_sign].map(|step| step * zoom)
            }
            _ => {
                let [across, down, upright] = world.map(|step| self.matrix * step);
                // Exactly, so that a sprite which faces the camera is an upright rectangle.
                [across * DVec4::new(1.0, 0.0, 1.0, 0.0), down * DVec4::new(0.0, 1.0, 1.0, 0.0), upright]
            }
        };
        let floats = |row: DVec4| row.as_vec4().to_array();
        let [to_x, to_y, to_z, to_w] = [0, 1, 2, 3].map(|row| floats(self.matrix.row(row)));
        let ground = Some(self.ground_from_pixels(0.0)).filter(DMat3::is_finite).unwrap_or(DMat3::ZERO);
        let [ground_x, ground_y, ground_w] = [0, 1, 2].map(|row| floats(ground.row(row).extend(0.0)));
        let ([across, down, upright_down], [world_across, world_down, world_upright_down]) =
            (steps.map(floats), world.map(floats));
        let level = self.nearer.truncate();
        abi::View {
            to_x,
            to_y,
            to_z,
            to_w,
            across,
            down,
            upright_down,
            world_across,
            world_down,
            world_upright_down,
            ground_x,
            ground_y,
            ground_w,
            nearer: floats(self.nearer.extend(0.0)),
            toward: if level.length() > 1e-3 { level } else { self.down.truncate() }
                .normalize_or_zero()
                .as_vec2()
                .into(),
            y_sign: y_sign as f32,
            near: if let Projection::Perspective(eye) = projection { eye.near } else { 1e-3 },
        }
    }
}
