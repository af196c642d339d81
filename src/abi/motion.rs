//! The structs of animation. Times are in ticks, and 64-bit ones have their low word first.

super::reflect::shared_structs! {
    /// When something plays.
    struct Timing {
        start: [u32; 2],
        /// Of one leg. Zero is nothing playing.
        period: u32,
        /// Zero is for ever.
        legs: u32,
    }

    /// A tween between a sprite's own value and another.
    struct TweenRecord {
        timing: Timing,
        /// The bits of two floats, or a colour.
        other: [u32; 2],
        ease: u32,
        /// `TWEEN_` flags.
        flags: u32,
    }

    /// A tween of a sprite's data. The first two numbers of its other end are in `tween`.
    struct DataTweenRecord {
        tween: TweenRecord,
        other_zw: [f32; 2],
    }

    /// A sprite's data in this frame, for each place of a stack. Shaders index it as an array. Only places that have a
    /// stream of tweens are written.
    struct LiveDataRecord {
        first: [f32; 4],
        second: [f32; 4],
        third: [f32; 4],
        fourth: [f32; 4],
    }

    struct FlightRecord {
        start: [u32; 2],
        velocity: [f32; 2],
        gravity: [f32; 2],
    }

    /// A sprite's flipbook, or a node's rig. Its speed is in its period.
    struct PlayRecord {
        timing: Timing,
        clip: u32,
        /// Differs from the clip record's once that clip has been removed.
        generation: u32,
    }

    /// A flipbook, whose entries are pairs of an image id and its first tick; or a rig, whose entries are bones.
    struct ClipRecord {
        first: u32,
        count: u32,
        period: u32,
        /// As in `Timing`.
        legs: u32,
        /// That of the clip's handle, or zero where there is no clip.
        generation: u32,
    }

    struct BoneRecord {
        /// An earlier bone's index plus one, or zero.
        parent: u32,
        first_key: u32,
        key_count: u32,
    }

    struct KeyRecord {
        position: [f32; 2],
        scale: [f32; 2],
        rotation: f32,
        tick: u32,
        /// Of the way from the key before.
        ease: u32,
        pad: u32,
    }

    /// Pairs are ranges unless they are said not to be.
    struct EmitterRecord {
        sizes: [f32; 4],
        colors: [u32; 4],
        /// A leg is `kept` releases.
        timing: Timing,
        /// Not a range: see `SPAWN_RECT`.
        extent: [f32; 2],
        /// Not a range.
        gravity: [f32; 2],
        life: [f32; 2],
        speed: [f32; 2],
        direction: [f32; 2],
        rotation: [f32; 2],
        spin: [f32; 2],
        scale: [f32; 2],
        /// Releases that may have living particles at once, and particles in each.
        kept: u32,
        burst: u32,
        /// Zero is for ever.
        releases: u32,
        seed: u32,
        /// `SPAWN_RECT` and `EMITTER_FEW`.
        flags: u32,
        size_count: u32,
        color_count: u32,
        /// A flipbook's index plus one, or zero.
        clip: u32,
        /// As in `PlayRecord`.
        generation: u32,
        pad: u32,
        more_pad: [u32; 2],
    }

    /// A node with all that it inherits.
    struct WorldRecord {
        linear: [f32; 4],
        position: [f32; 2],
        /// Straight alpha, with 16 bits a channel.
        tint: [u32; 2],
        height: f32,
        /// The node by whose place it sorts.
        sorts_as: u32,
        /// `STATE_HIDDEN`, and `STATE_ON_FIGURE` if `sorts_as` is a figure's proxy.
        state: u32,
        pad: u32,
    }

    /// What a compute step keeps for each sprite.
    struct AgentRecord {
        first: [f32; 4],
        second: [f32; 4],
        pose: [f32; 4],
        position: [f32; 2],
        tint: u32,
        pad: u32,
    }
}
