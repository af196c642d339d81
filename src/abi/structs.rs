//! Structs shared with the shaders. Fields are ordered so that `repr(C)` and std430 agree.

super::reflect::shared_structs! {
    /// An entry of the image table.
    struct ImageRecord {
        /// Left, top, width and height in the texture, in texels. Those within `trim` are not the image's own.
        rect: [f32; 4],
        /// A fraction of the image's size.
        pivot: [f32; 2],
        /// In texels.
        texture_size: [f32; 2],
        /// The id that sprites must hold to use this entry.
        id: u32,
        /// The descriptor index, and `TEXTURE_` flags.
        texture: u32,
        /// Where the image's opacity field starts in `PassRecord::fields`, in words.
        field: u32,
        /// The width and height of a field block in texels, 16 bits each.
        field_block: u32,
        /// The nine-slice borders in texels, 16 bits each: left and top, then right and bottom.
        slices: [u32; 2],
        /// Its place among its atlas's images.
        ordinal: u32,
        /// World units to a texel.
        unit: f32,
        /// The clear margins that are not stored, packed as `slices` is. Each has a clear line of texels inside it.
        trim: [u32; 2],
        /// With `TEXTURE_DISTANCES`, how many texels lie between the values 0 and 1.
        distance_range: f32,
        /// For a glyph that has a master, where its placement starts in `PassRecord::masters`. Otherwise zero.
        master: u32,
        /// At `NORMAL_MAP` and `EMISSION_MAP`, one more than the index of that image, or zero if it has none.
        maps: [u32; 2],
        /// The same for their descriptor indices, in 16 bits each, if they lie in their textures just as the image does
        /// in its own. Otherwise `MAPS_LIE_APART`.
        map_textures: u32,
        pad: u32,
    }

    /// An entry of the material table.
    struct MaterialRecord {
        /// For each texture, where its list of image indices starts in `PassRecord::maps`.
        map_starts: [u32; 4],
        /// The lengths of those lists. Zero is no texture.
        map_counts: [u32; 4],
        /// For each texture, its `WRAP_` bits, `MAP_MATCHING` and `TEXTURE_NEAREST`.
        samplers: [u32; 4],
        /// The id that sprites must hold to use this entry.
        id: u32,
        /// Its branch of `run_material`.
        branch: u32,
        /// `MATERIAL_` flags.
        flags: u32,
        /// An image whose ordinal is not under this has no match in one of its textures.
        matched_ordinals: u32,
        /// Texels by which quads grow on each side: for a sprite that is not selected, and for one that is.
        margins: [f32; 2],
        /// For the same two, a bit for each place of `members` that applies.
        places: [u32; 2],
        /// Its range of `PassRecord::params`.
        first_param: u32,
        param_count: u32,
        /// The index of a material in each byte, from the lowest: those of a stack, or else its own.
        members: u32,
        /// A bit for each place of `members` that does nothing unless its data has some alpha.
        flashes: u32,
    }

    /// What a nine-sliced or tiled sprite covers, in texels.
    struct Extent {
        size: [f32; 2],
        offset: [f32; 2],
        /// Added to `offset` each second.
        velocity: [f32; 2],
        /// `WRAP_` bits.
        wrap: u32,
        pad: u32,
    }

    /// One group's run of draw indices, which number the slots of all drawn groups, back to front.
    struct GroupRange {
        first: u32,
        group: u32,
        /// How many sorted groups lie behind it.
        sorted_before: u32,
        pad: u32,
    }

    /// What culling knows of `BLOCK_SLOTS` consecutive slots of a large group, without reading them. Edits only widen
    /// it, by atomics, so it has no vectors.
    struct Block {
        /// The bounds of the bounded sprites' positions, as words that order as the floats do.
        left: u32,
        top: u32,
        right: u32,
        bottom: u32,
        /// The bits of the farthest that any corner ever gets from its sprite's position.
        reach: u32,
        /// The bits of the greatest height, up or down.
        height: u32,
        /// A bit for each slot whose sprite shows, and keeps within those bounds.
        bounded: u32,
        /// A bit for each slot whose sprite must always be tested by itself: it is invalid, or may go anywhere.
        unbounded: u32,
        /// A bit for each of those slots whose sprite is a light.
        lights: u32,
        /// A bit for each slot that has been animated in the frame `animated_in`.
        animated: u32,
        animated_in: u32,
    }

    /// A sprite projected to pixels. Corners run top left, top right, bottom left, bottom right in the image.
    struct Quad {
        x: [f32; 4],
        y: [f32; 4],
        w: [f32; 4],
        /// An index into the image table, the material's index, and `QUAD_` flags.
        image: u32,
        /// The sprite's tint times its group's.
        tint: u32,
        /// `STATE_` bits in the low half, the group's index in the high half.
        state_group: u32,
        slot: u32,
    }

    /// `VkDispatchIndirectCommand`. It is no vector, because Metal refuses an atomic on a vector's component.
    struct DispatchCommand {
        x: u32,
        y: u32,
        z: u32,
    }

    /// The length of a list that the GPU built, with the indirect dispatches that cover it.
    struct Length {
        /// Workgroups for one thread an item.
        each: DispatchCommand,
        /// Workgroups for one `SORT_TILE` each.
        tiles: DispatchCommand,
        len: u32,
        /// Where it starts, if it is a part of another list.
        first: u32,
    }

    /// A 64-bit sum that shaders add to with 32-bit atomics.
    struct WideSum {
        low: u32,
        high: u32,
    }

    /// What the GPU counted in a pass.
    struct Counts {
        /// The estimated cost of drawing the visible sprites, in pixels.
        visible_cost: WideSum,
        /// The same for the sprites that occlusion leaves.
        drawn_cost: WideSum,
        invalid: u32,
        visible: u32,
        drawn: u32,
        commands: u32,
        triangles: u32,
        /// In a pass with meshes, the highest number of a lap that a tile has needed.
        last_lap: u32,
        /// What the draw reads as its number of commands.
        draw_count: u32,
        /// In a plan of lights, those that reach into the light map.
        lights: u32,
    }

    /// `VkDrawIndexedIndirectCommand`.
    struct DrawCommand {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        vertex_offset: u32,
        first_instance: u32,
    }
}
