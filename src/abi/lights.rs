//! Lights, from their stream to the light map.

super::reflect::shared_constants! {
    /// State bit: the sprite is a light, and the light stream applies.
    const STATE_LIGHT: u32 = 1 << 28;
    /// State bit: the light casts shadows.
    const STATE_LIGHT_SHADOWS: u32 = 1 << 24;
    /// State bit: the light has the shape of the sprite's image.
    const STATE_LIGHT_IMAGE: u32 = 1 << 29;
    /// State bit: the light is a cone.
    const STATE_LIGHT_SPOT: u32 = 1 << 30;
    const STATES_OF_LIGHT: u32 = STATE_LIGHT | STATE_LIGHT_SHADOWS | STATE_LIGHT_IMAGE | STATE_LIGHT_SPOT;

    /// Pass flag: the plan takes the lights of its groups, and no other sprites. Any other plan takes no lights.
    const PASS_LIGHTS: u32 = 1 << 8;

    /// The program that sums a light map has these three features of its own, and those of images. With this one it
    /// samples the images of lights.
    const SUM_IMAGES: u32 = 1 << 28;
    /// Some lights cast shadows.
    const SUM_SHADOWS: u32 = 1 << 30;
    /// It writes the plane of directions too.
    const SUM_DIRECTIONS: u32 = 1 << 31;

    /// Lights whose bins lie together. A word has a bit for each of their words.
    const PAGE_LIGHTS: u32 = 32 * 32;
    /// The pixels across and down a cell of the lights' bins.
    const LIGHT_CELL_WIDTH: u32 = 8;
    const LIGHT_CELL_HEIGHT: u32 = 16;
    /// The most patches in a tile of the light map, each of which sums its own lights.
    const LIGHT_PATCHES: u32 = 16;
    /// How many plain lights one with an image or with shadows counts as, in a patch's lap.
    const COSTLY_LIGHT: u32 = 64;
}

super::reflect::shared_structs! {
    /// A sprite's entry in the light stream. Lengths are in the sprite's own units, which its scale multiplies.
    struct LightRecord {
        radius: f32,
        strength: f32,
        height: f32,
        size: f32,
        /// With `STATE_LIGHT_SPOT`: the cone's whole angle, and the share of that over which it fades.
        angle: f32,
        softness: f32,
    }

    /// A light in view. Points are on the ground, in world units from the camera's centre.
    struct PlacedLight {
        /// Its colour times its strength, and then the mean of those three.
        color: [f32; 4],
        /// The columns of the matrix from offsets on the ground to its own space, in which its radius is 1.
        to_own: [f32; 4],
        /// The left, top, right and bottom of the pixels of the light map that it may reach.
        bounds: [f32; 4],
        /// With `STATE_LIGHT_IMAGE`: the part of the texture that it shows, as left, top, width and height.
        shown: [f32; 4],
        center: [f32; 2],
        /// A spot's fade is `cosine * x + y`, for the cosine of the angle from its axis. With an image, this is where its
        /// centre lies, in texels from the corner of what it shows.
        shape: [f32; 2],
        /// The farthest that it reaches.
        reach: f32,
        height: f32,
        /// The radius of what shines, which softens its shadows.
        size: f32,
        /// The `STATE_LIGHT_` bits, and its image's index in `IMAGE_INDEX`.
        flags: u32,
    }

    /// The light that a pass's lit sprites take. At a point on the ground it is `ambient + distant_color + map`, and
    /// `sun_color` outside the sun's shadows.
    ///
    /// A *direction* is a sum of unit vectors towards lights, as x, y and height in the world, each times the mean of
    /// its light's red, green and blue at that point. Its fourth number is the sum of those means.
    struct LightingRecord {
        ambient: [f32; 4],
        /// The sum of the directional lights that cast no shadows, and their direction.
        distant_color: [f32; 4],
        distant_direction: [f32; 4],
        /// The same for the one that does.
        sun_color: [f32; 4],
        sun_direction: [f32; 4],
        /// The pixels of the light map that are written. It starts at the canvas's corner, and may reach past its bottom.
        map_size: [f32; 2],
        /// One over the size of the map's images.
        map_texel: [f32; 2],
        /// The light map's index among the textures, or zero if the pass has none. It holds half floats.
        map: u32,
        /// The same for the plane that holds the direction of the light in the map.
        directions: u32,
        pad: [u32; 2],
    }
}
