//! The shadows of a directional light.

super::reflect::shared_constants! {
    /// State bit: the sprite casts no sun shadow, whatever its group does.
    const STATE_NO_SUN_SHADOW: u32 = 1 << 26;
    /// Group flag: its sprites that are told to stand cast sun shadows.
    const GROUP_SUN_STANDING: u32 = 1 << 22;
    /// Group flag: its other sprites cast sun shadows.
    const GROUP_SUN_ALL: u32 = 1 << 23;
    /// With `FEATURE_LIT`, a directional light casts shadows. Without it, the plan draws those. It shares its bit with
    /// `FEATURE_IN_PIXELS`, which no pass has.
    const FEATURE_SUN: u32 = super::FEATURE_IN_PIXELS;
    /// Pass flag: the plan draws the sun shadows of its sprites in their place.
    const PASS_SUN: u32 = 1 << 10;
    /// The pixels by which the mask of sun shadows reaches past each side of the light map, for its filter.
    const SUN_MASK_BORDER: u32 = 1;
}

super::reflect::shared_structs! {
    /// How a pass's sun shadows are drawn and read. Its vectors lie on the ground, in world units.
    struct SunRecord {
        /// Where a step along a billboard's x axis takes its shadow.
        across: [f32; 2],
        /// The same for a sprite that is drawn flat, and only pictures something that stands.
        flat_across: [f32; 2],
        /// The same for a step along the y axis of either.
        down: [f32; 2],
        /// The step that leads as far down the screen as one unit of a billboard does. Under perspective, the longest such.
        sinking: [f32; 2],
        /// The entry in `group_orders` of the frontmost group that casts.
        last_casters: [u32; 2],
        /// One over the size of the mask's image.
        mask_texel: [f32; 2],
        /// The index among the textures of the mask, whose alpha is the shadow; or zero if the pass has none.
        mask: u32,
        /// Whether the mask is filtered as it is read.
        is_soft: u32,
        /// The index of the group whose slots are the nodes.
        node_group: u32,
        pad: u32,
    }
}
