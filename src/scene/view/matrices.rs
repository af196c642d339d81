//! A camera as matrices. All world points in this file are relative to the camera's centre.

use crate::abi;
use crate::scene::{Camera, Group, Projection};
use glam::{DMat2, DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec2};

/// The picture that a camera draws, and where it lies in the viewport. Without a resolution it fills the viewport.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub size: [u32; 2],
    /// How many pixels of the viewport one pixel of the canvas spans.
    pub scale: u32,
    /// The canvas's left and top in the viewport. It is negative where the viewport is too small, and shows only the
    /// middle.
    pub corner: [i64; 2],
}

impl Canvas {
    fn half_size(&self) -> DVec2 {
        UVec2::from(self.size).as_dvec2() / 2.0
    }

    fn offset(&self) -> DVec2 {
        DVec2::from(self.corner.map(|at| at as f64))
    }
}

/// A camera's projection, worked out for conversions on the CPU and for the shaders.
#[derive(Clone)]
pub struct CameraMatrices {
    camera: Camera,
    pub canvas: Canvas,
    /// Maps a point to its canvas pixel's x and y times w, its depth, and w.
    matrix: DMat4,
    /// Whether w differs from point to point.
    pub perspective: bool,
    /// The unit direction in the world that points to the screen's right.
    pub across: DVec3,
    /// The unit direction in the world that points to the screen's bottom.
    pub down: DVec3,
    /// The unit direction in the world that points towards the viewer.
    pub nearer: DVec3,
}

/// Rounds to whole pixels, in the same way as the shaders do.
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

    /// The matrix that maps a point to pixels from the middle of a canvas that reaches `half` each way.
    fn centered_matrix(&self, half: DVec2) -> DMat4 {
        let zoom = f64::from(self.zoom);
        let turn = DMat4::from_rotation_z((-self.rotation).into());
        // This turns the world so that x points right, and y towards the viewer.
        let upright = DMat4::from_scale(DVec3::new(1.0, self.y_sign(), 1.0)) * turn;
        // The arguments weigh the world's x and y, for the screen's x and for its y.
        let parallel = |x: [f64; 2], y: [f64; 2]| {
            let [x, y] = [DVec4::new(x[0], x[1], 0.0, 0.0), DVec4::new(y[0], y[1], -1.0, 0.0)].map(|row| row * zoom);
            from_rows([x, y, DVec4::W * 0.5, DVec4::W]) * upright
        };
        match self.projection {
            Projection::Flat => parallel([1.0, 0.0], [0.0, 1.0]),
            Projection::Isometric => parallel([1.0, -1.0], [0.5, 0.5]),
            Projection::TrueIsometric => parallel([0.75_f64.sqrt(), -(0.75_f64.sqrt())], [0.5, 0.5]),
            Projection::Perspective(eye) => {
                let [distance, altitude, near, far] = [eye.distance, eye.altitude, eye.near, eye.far].map(f64::from);
                let (sin, cos) = f64::from(eye.pitch).sin_cos();
                let focal = zoom * half.y / f64::from(eye.fov / 2.0).tan();
                let w = DVec4::new(0.0, -cos, -sin, distance + altitude * sin);
                let y = DVec4::new(0.0, sin, -cos, altitude * cos) * focal;
                // At a far distance of infinity, z would round to w.
                let z = (w - DVec4::W * near) * if far.is_finite() { far / (far - near) } else { 0.5 };
                from_rows([DVec4::X * focal, y, z, w]) * upright
            }
            Projection::Matrix(matrix) => {
                let matrix = DMat4::from_scale((half * zoom).extend(1.0)) * matrix.as_dmat4() * turn;
                // The matrix is scaled so that w is 1, or with perspective a distance in world units.
                let w = matrix.row(3);
                let w_scale = if w.truncate() == DVec3::ZERO { w.w } else { w.truncate().length() };
                matrix * w_scale.recip()
            }
        }
    }

    pub(crate) fn matrices(&self) -> CameraMatrices {
        let canvas = self.canvas();
        let zoom = f64::from(self.zoom);
        let half = canvas.half_size();
        let centered = self.centered_matrix(half);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| centered.row(row).truncate());
        let perspective = w != DVec3::ZERO;
        let flat = DMat2::from_cols(x.truncate(), y.truncate()).transpose().inverse();
        let (across, down, nearer) = match self.projection {
            Projection::Flat => (flat.x_axis.extend(0.0), flat.y_axis.extend(0.0), DVec3::Z),
            Projection::Isometric | Projection::TrueIsometric => {
                (flat.x_axis.extend(0.0), -DVec3::Z, flat.y_axis.extend(1.0 / zoom))
            }
            _ => {
                let ahead = if perspective { w } else { x.cross(y) * x.cross(y).dot(z).signum() };
                let world_from_view = DMat3::from_cols(x, y, ahead).transpose().inverse();
                (world_from_view.x_axis, world_from_view.y_axis, -ahead)
            }
        };
        let [across, down, nearer] = [across, down, nearer].map(|direction| direction / direction.length());
        let matrix = DMat4::from_translation(half.extend(0.0)) * centered;
        CameraMatrices { camera: *self, canvas, matrix, perspective, across, down, nearer }
    }
}

impl CameraMatrices {
    /// Converts a pixel position of the viewport to one of the canvas.
    pub fn to_canvas(&self, pixel: Vec2) -> DVec2 {
        (pixel.as_dvec2() - self.canvas.offset()) / f64::from(self.canvas.scale)
    }

    /// Converts a pixel position of the canvas to one of the viewport.
    pub fn to_target(&self, pixel: DVec2) -> Vec2 {
        (pixel * f64::from(self.canvas.scale) + self.canvas.offset()).as_vec2()
    }

    fn canvas_pixel(&self, point: DVec3) -> Option<DVec2> {
        let at = self.matrix * point.extend(1.0);
        (at.w > 0.0).then(|| DVec2::new(at.x, at.y) / at.w)
    }

    /// The pixel position in the viewport of a point, or `None` if the point is behind the eye.
    pub fn pixel(&self, point: DVec3) -> Option<Vec2> {
        self.canvas_pixel(point).map(|pixel| self.to_target(pixel))
    }

    /// How far from the middle of the view a point appears, where 1 is the view's edge.
    pub fn reach(&self, point: DVec3) -> f64 {
        let half = self.canvas.half_size();
        self.canvas_pixel(point).map_or(f64::INFINITY, |pixel| (pixel / half - 1.0).abs().max_element())
    }

    /// The homogeneous matrix that maps canvas pixels to points at this height.
    fn ground_from_pixels(&self, height: f64) -> DMat3 {
        let [x, y, origin] = [self.matrix.x_axis, self.matrix.y_axis, self.matrix * DVec4::new(0.0, 0.0, height, 1.0)]
            .map(|column| DVec3::new(column.x, column.y, column.w));
        DMat3::from_cols(x, y, origin).inverse()
    }

    /// The point at this height that appears at a pixel position of the viewport, or `None` above the horizon.
    pub fn ground(&self, pixel: Vec2, height: f64) -> Option<DVec2> {
        let point = self.ground_from_pixels(height) * self.to_canvas(pixel).extend(1.0);
        Some(point.truncate() / point.z).filter(|ground| point.z > 0.0 && ground.is_finite())
    }

    /// Where a group's origin is: relative to the camera's centre, or for a group on the screen, in HUD units.
    /// Parallax and snapping are applied.
    pub fn anchor(&self, group: &Group) -> DVec2 {
        if let Some(fraction) = group.screen {
            let zoom = f64::from(self.camera.hud_zoom);
            let pixel = fraction.as_dvec2() * UVec2::from(self.canvas.size).as_dvec2() + group.origin * zoom;
            return if self.camera.snap { snapped(pixel) } else { pixel } / zoom;
        }
        let center = (self.camera.center - group.origin) * group.parallax.as_dvec2();
        if !self.camera.snap || self.perspective {
            return -center;
        }
        let [x, y, middle] =
            [self.matrix.x_axis, self.matrix.y_axis, self.matrix.w_axis].map(|column| DVec2::new(column.x, column.y));
        let to_pixels = DMat2::from_cols(x, y);
        let anchor = to_pixels.inverse() * (snapped(middle) - middle - snapped(to_pixels * center));
        // A matrix that sees the ground edge on has no inverse.
        if anchor.is_finite() { anchor } else { -center }
    }

    /// The `FACING_` value that [`Facing::Auto`](crate::Facing::Auto) stands for under this camera.
    pub fn facing(&self) -> u32 {
        if matches!(self.camera.projection, Projection::Flat | Projection::Matrix(_)) {
            abi::FACING_GROUND
        } else {
            abi::FACING_CAMERA
        }
    }

    /// The `FEATURE_` bits that a pass needs in order to draw through this camera.
    pub fn features(&self) -> u32 {
        let Camera { projection, y_up, snap, .. } = self.camera;
        abi::when(projection != Projection::Flat || y_up || snap, abi::FEATURE_VIEWS)
            | abi::when(self.perspective, abi::FEATURE_PROJECTIVE)
    }

    /// The camera as shaders see it.
    pub fn view(&self) -> abi::View {
        let Camera { projection, zoom, .. } = self.camera;
        let y_sign = self.camera.y_sign();
        let zoom = f64::from(zoom);
        let upright_down = if projection == Projection::Flat { self.down } else { -DVec3::Z };
        // These are the axes of sprites that do not lie on the ground: across, down if the sprite faces the camera,
        // and down if it stands upright.
        let world_axes = [self.across, self.down * y_sign, upright_down * y_sign].map(|axis| axis.extend(0.0));
        let screen_axes = match projection {
            // Art is drawn for these views, and keeps its size in pixels.
            Projection::Flat | Projection::Isometric | Projection::TrueIsometric => {
                [DVec4::X, DVec4::Y * y_sign, DVec4::Y * y_sign].map(|axis| axis * zoom)
            }
            _ => {
                let [across, down, upright] = world_axes.map(|axis| self.matrix * axis);
                // Rounding errors are zeroed, so that a sprite which faces the camera is an exact rectangle.
                [across * DVec4::new(1.0, 0.0, 1.0, 0.0), down * DVec4::new(0.0, 1.0, 1.0, 0.0), upright]
            }
        };
        let floats = |row: DVec4| row.as_vec4().to_array();
        let [to_x, to_y, to_z, to_w] = [0, 1, 2, 3].map(|row| floats(self.matrix.row(row)));
        let ground = Some(self.ground_from_pixels(0.0)).filter(DMat3::is_finite).unwrap_or(DMat3::ZERO);
        let [ground_x, ground_y, ground_w] = [0, 1, 2].map(|row| floats(ground.row(row).extend(0.0)));
        let [across, down, upright_down] = screen_axes.map(floats);
        let [world_across, world_down, world_upright_down] = world_axes.map(floats);
        // A camera that looks straight down has no level direction towards it, so the screen's bottom stands in.
        let level = self.nearer.truncate();
        let toward = if level.length() > 1e-3 { level } else { self.down.truncate() };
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
            toward: toward.normalize_or_zero().as_vec2().into(),
            y_sign: y_sign as f32,
            near: if let Projection::Perspective(eye) = projection { eye.near } else { 1e-3 },
            hud_zoom: self.camera.hud_zoom,
            ..Default::default()
        }
    }
}
