//! Where a directional light's rays take what stands on the ground.

use super::matrices::CameraMatrices;
use crate::abi;
use crate::scene::store::groups::GroupEntry;
use crate::scene::{DirectionalLight, Pass, Scene};
use glam::{Vec2, Vec4, Vec4Swizzles};

/// The least and the greatest length of a shadow, over its caster's height. Things have some depth, so they keep a
/// shadow under a high sun. Under a low one, cost would grow without bound.
const SHORTEST: f32 = 0.25;
const LONGEST: f32 = 5.0;
/// A caster turns to the sun once the sine of the angle between its plane and the rays is less than this.
const GRAZING: f32 = 0.5;
/// How deep a caster is taken to be, over its width, when the sun shines along its plane.
const DEPTH: f32 = 0.6;
/// The most that a foot moves along the ground for each unit that its sprite hangs below its pivot.
const MOST_SINKING: f32 = 3.0;

/// The rays of a directional light that casts shadows.
#[derive(Clone, Copy, PartialEq)]
pub struct SunRays {
    /// The unit direction in which they travel along the ground, or zero.
    heading: Vec2,
    /// How far they go along the ground for each unit of height.
    slope: f32,
}

impl SunRays {
    pub fn of(light: &DirectionalLight) -> Self {
        let heading = light.direction.normalize_or_zero();
        let slope = if heading == Vec2::ZERO { 0.0 } else { light.elevation.tan().recip().abs().min(LONGEST) };
        Self { heading, slope }
    }

    /// Changes a camera's view into the one that shows each point where its shadow falls, in the pixels of the mask.
    pub fn shadow_view(self, mut view: abi::View) -> abi::View {
        let to_w = Vec4::from(view.to_w);
        for row in [&mut view.to_x, &mut view.to_y] {
            *row = (Vec4::from(*row) + to_w * abi::SUN_MASK_BORDER as f32).into();
        }
        for row in [&mut view.ground_x, &mut view.ground_y, &mut view.ground_w] {
            row[2] -= (row[0] + row[1]) * abi::SUN_MASK_BORDER as f32;
        }
        for row in [&mut view.to_x, &mut view.to_y, &mut view.to_z, &mut view.to_w] {
            row[2] = Vec2::new(row[0], row[1]).dot(self.heading) * self.slope;
        }
        view
    }

    /// The vectors that lay down the casters which a camera sees.
    pub fn record(self, matrices: &CameraMatrices) -> abi::SunRecord {
        let view = matrices.view();
        let toward = Vec2::from(view.toward);
        let heading = if self.heading == Vec2::ZERO { toward } else { self.heading };
        // The step on the ground that looks like this step of a billboard's, near the middle of the view.
        let on_ground = |step: [f32; 4]| {
            let pixels = |row: [f32; 4]| Vec4::from(row).xy().dot(Vec4::from(step).xy());
            Vec2::new(pixels(view.ground_x), pixels(view.ground_y))
        };
        let (across, sinking) = if matrices.perspective {
            (Vec4::from(view.world_across).xy(), toward * MOST_SINKING)
        } else {
            (on_ground(view.across), (on_ground(view.down) * view.y_sign).clamp_length_max(MOST_SINKING))
        };
        abi::SunRecord {
            across: turned_to_sun(across, heading).into(),
            flat_across: turned_to_sun(Vec2::X, heading).into(),
            down: (heading * (self.slope.max(SHORTEST) * -view.y_sign)).into(),
            sinking: sinking.into(),
            ..Default::default()
        }
    }
}

/// A caster's width on the ground. It lies along the caster's foot, unless its shadow would then shrink to a line.
fn turned_to_sun(across: Vec2, heading: Vec2) -> Vec2 {
    let sine = heading.perp_dot(across.normalize_or_zero());
    let square = heading.perp() * (across.length() * DEPTH).copysign(sine);
    square.lerp(across, (sine.abs() / GRAZING).min(1.0))
}

impl GroupEntry {
    /// Whether its settings and its sprites' facings let any of those cast a sun shadow.
    pub(in crate::scene) fn casts_sun_shadows(&self) -> bool {
        let counts = &self.columns.feature_counts;
        let needed = if counts.has_standing() { abi::GROUP_SUN_STANDING } else { abi::GROUP_SUN_ALL };
        self.group.sun_flags() & needed != 0
    }
}

impl Scene {
    /// The place in the drawing order of the frontmost group that casts sun shadows in a pass.
    pub(in crate::scene) fn last_sun_casters(&self, pass: &Pass) -> Option<(i32, u64)> {
        let casts = |entry: &&GroupEntry| entry.has_drawn_sprites() && entry.casts_sun_shadows();
        self.groups_drawn_by(pass, false).filter(casts).map(GroupEntry::draw_order).max()
    }
}
