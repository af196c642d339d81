//! Shadows, from the blockers' mask to the rays that the light map reads.
//!
//! Lengths here are in texels of the mask's finest level, and points count from a corner of such a texel near the view.

use super::lights::PlacedLight;
use super::pass::PassRecord;
use super::structs::{Length, Quad};
use super::{Mut, Ref};

super::reflect::shared_constants! {
    /// State bit: the sprite blocks no light, whatever its group does. Only nodes are sockets, so they share a bit.
    const STATE_PASSES_LIGHT: u32 = super::STATE_SOCKET;

    /// Pass flag: the plan sees its groups from straight above, and draws them into the blockers' mask.
    const PASS_BLOCKERS: u32 = 1 << 9;

    /// The pixels of that plan to a texel. Smooth edges, which are a pixel wide, then take nothing from a thin wall.
    const BLOCKER_PIXELS: f32 = 16.0;
    const MASK_LEVELS: u32 = 5;
    /// No point is taken to lie farther out than this, up to which a float still tells texels apart.
    const MASK_RANGE: f32 = 4_000_000.0;

    /// A blocker with this much alpha lets nothing through.
    const SOLID_ALPHA: f32 = 0.95;

    /// Rays are allotted in bundles of this many, which are all of one light.
    const BUNDLE_RAYS: u32 = 8;
    /// The most rays that one light casts. That is one for each pixel around a light in the middle of a 4K view.
    const MOST_FAN_RAYS: u32 = 16_384;
    /// The most rays that rounding adds to what a light asks for.
    const SPARE_FAN_RAYS: u32 = 3 * BUNDLE_RAYS;
    /// The blockers that a ray keeps apart. Behind any further one that is opaque, it is dark.
    const RAY_CROSSINGS: u32 = 4;
    /// How many blockers that a ray just misses can dim it.
    const RAY_MISSES: u32 = 6;

    /// What `shadows/view.frag` shows.
    const SHOW_LIGHT_MAP: u32 = 0;
    const SHOW_BLOCKERS: u32 = 1;
}

super::reflect::shared_structs! {
    /// One level of the blockers' mask. Each lies within the next, which is coarser.
    struct MaskLevel {
        /// The left, top, right and bottom of the ground that it covers.
        rect: [f32; 4],
        /// Where it lies in the mask's image.
        corner: [f32; 2],
        /// The side of its texels.
        scale: f32,
        pad: u32,
    }

    /// The rays of one light. Ray `n` of a whole turn takes the angles from `n` to `n + 1` over `per_radian`.
    struct Fan {
        /// The left, top, right and bottom of the ground whose blockers matter.
        rect: [f32; 4],
        center: [f32; 2],
        reach: f32,
        size: f32,
        per_radian: f32,
        /// About how large a pixel is, where the light is nearest to the eye.
        grain: f32,
        /// The rays in a whole turn, the first that is cast, and how many are.
        around: u32,
        start: u32,
        count: u32,
        /// The index of that first one among all lights' rays.
        first: u32,
        pad: [u32; 2],
    }

    struct Ray {
        /// The bits of the distance up to which nothing dims it.
        lit_until: u32,
        /// The distance from which it is wholly dark.
        dark_from: f32,
        /// How many blockers it crosses. Only the first `RAY_CROSSINGS` are kept.
        crossings: u32,
        /// How many rays away the farthest edge lies that may soften its crossings. It is zero if nothing does.
        search: u32,
        /// How far it was cast.
        end: f32,
    }

    /// A ray's way through one blocker.
    struct Crossing {
        enter: f32,
        /// Two half floats: its length, and the blocker's opacity.
        span: u32,
        /// Where the ground behind the blocker begins. The mask is conservative, so this may be before its end.
        behind: f32,
        /// Two half floats: what to add to `enter` and `behind`, to even out the mask's steps in the light within the blocker.
        evening: u32,
        /// Four bytes: the opacity, and its means across a ninth, a third and the whole of the widest penumbra.
        opacities: u32,
        /// The blocker's edges at a lesser angle and at a greater, or zero for one that is too far off to matter. The
        /// high half counts the rays up to the edge, and the low one is its distance beyond `enter`, as a half float.
        before: u32,
        after: u32,
    }

    /// What all shaders of one pass's shadows know.
    struct ShadowRecord {
        /// The left, top, right and bottom of the ground that the light map shows.
        view: [f32; 4],
        /// Where point (0, 0) lies, in world units from the camera's centre.
        origin: [f32; 2],
        /// Texels to a world unit.
        per_unit: f32,
        /// With perspective, one over the `w` at which a texel is about a pixel. Otherwise zero.
        per_w: f32,
        levels: Ref<MaskLevel>,
        /// One for each visible light.
        fans: Mut<Fan>,
        /// For each bundle of rays, the index of its light.
        owners: Mut<u32>,
        rays: Mut<Ray>,
        /// `RAY_CROSSINGS` for each ray, nearest first.
        crossings: Mut<Crossing>,
        /// `RAY_MISSES` for each ray, as `shadows/fan.glsl` packs them.
        misses: Mut<u32>,
        /// The mask's index among the textures.
        mask: u32,
        /// The rays that the lights share, besides `SPARE_FAN_RAYS` each.
        budget: u32,
        pad: [u32; 2],
    }

    /// What the lights in view ask for. They add to it by atomics, so it has no vectors.
    struct ShadowDemand {
        /// The bounds of their fans' rectangles, as words that order as the floats do.
        left: u32,
        top: u32,
        right: u32,
        bottom: u32,
        bundles: u32,
        pad: u32,
        /// The point that is pixel (0, 0) of the blockers' plan, once that has been fitted to those bounds.
        shift: [f32; 2],
    }

    struct ShadowArgs {
        /// The plan of the lights.
        pass: Ref<PassRecord>,
        blockers: Mut<PassRecord>,
        shadow_record: Ref<ShadowRecord>,
        demand: Mut<ShadowDemand>,
        lights: Ref<PlacedLight>,
        light_count: Ref<u32>,
        /// The bundles of all fans.
        bundles: Mut<Length>,
        /// How many quads are to be drawn, and for each level a `VkDrawIndirectCommand` that does so.
        quad_count: Ref<u32>,
        commands: Mut<[u32; 4]>,
    }

    struct BlockerArgs {
        /// As in `MaskLevel`, for the level that is drawn.
        rect: [f32; 4],
        /// The rectangle of the next finer level, within which nothing needs to be drawn.
        finer: [f32; 4],
        corner: [f32; 2],
        scale: f32,
        listed: u32,
        pass: Ref<PassRecord>,
        demand: Ref<ShadowDemand>,
        quads: Ref<Quad>,
        /// The quads to draw, when `listed` is set; otherwise all are drawn.
        list: Ref<u32>,
    }

    struct LightViewArgs {
        pass: Ref<PassRecord>,
        shadow_record: Ref<ShadowRecord>,
        /// The viewport's corner in the target.
        origin: [f32; 2],
        /// One of the `SHOW_` values.
        shown: u32,
        has_shadows: u32,
    }
}
