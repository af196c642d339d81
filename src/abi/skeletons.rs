//! The records of skeletons and figures.
//!
//! All skeletons lie in one table of words, which shaders read as an array of whichever record they want. So a field
//! that refers to a record holds an index in units of that record's size. No record has the index zero.

use super::motion::{PlayRecord, Timing};

super::reflect::shared_structs! {
    /// One clip of one skin. `MeshRecord::skin` is the index of a skin's first, which holds the rest pose.
    struct SkinClip {
        /// Left, top, right and bottom, at any time of the clip.
        bounds: [f32; 4],
        /// The number that tells the skeleton from all others. A figure's `PlayRecord` has it as its generation.
        skeleton: u32,
        period: u32,
        first_sample: u32,
        sample_count: u32,
        /// A `BoneTrack` for each bone.
        first_track: u32,
        bone_count: u32,
        /// A word for each slot: twice the index of a `SlotColors`, plus one if there is one for each sample.
        first_color: u32,
        /// The skin's `RowRecord`s, which samples count from.
        first_row: u32,
    }

    /// One sample of a clip, and what holds from there to the next.
    struct SampleRecord {
        tick: u32,
        row: u32,
        /// The `MorphSpan`s of the morphs that have a weight, in order of morph.
        first_span: u32,
        span_count: u32,
    }

    /// A morph's weight at one sample and at the next.
    struct MorphSpan {
        morph: u32,
        start: f32,
        end: f32,
    }

    /// How one bone moves through a clip.
    struct BoneTrack {
        /// `TRACK_` flags, and under `TRACK_PARENT` the parent's index plus one.
        flags: u32,
        /// The index of its first word. It has a position, then a rotation, and with `TRACK_SHAPED` a scale with a
        /// shear. Each of the three is there once, or once for each sample if a flag says that it changes.
        values: u32,
    }

    /// Straight-alpha RGBA8.
    struct SlotColors {
        color: u32,
        dark: u32,
    }

    /// What a skin shows for one set of keys and one draw order.
    struct RowRecord {
        /// Its `ShownPart`s, from back to front.
        first_part: u32,
        part_count: u32,
        /// The sum over those parts.
        triangles: u32,
        /// How many pieces a figure takes for them.
        pieces: u32,
    }

    struct ShownPart {
        attachment: u32,
        /// `SHOWN_` flags, the slot's blend as in state bits, and from `SHOWN_SLOT_SHIFT` on the slot's index.
        flags: u32,
    }

    struct AttachmentRecord {
        /// The index of its geometry in the mesh table.
        mesh: u32,
        image: u32,
        color: u32,
        /// If it follows one bone and has no targets, that bone's index. Otherwise `NO_BONE`, and each vertex has the
        /// index of its first `WeightRecord`.
        bone: u32,
        first_weight: u32,
        /// The morphs from `first_morph` on have a word each from `targets` on: zero, or the index of a pair of floats
        /// for each weight.
        first_morph: u32,
        morph_count: u32,
        targets: u32,
    }

    struct WeightRecord {
        position: [f32; 2],
        weight: f32,
        /// The bone's index, and `WEIGHT_LAST` if the vertex has no further weight.
        bone: u32,
    }

    /// A figure's cross-fade into the clip that it plays.
    struct FadeRecord {
        timing: Timing,
        from: PlayRecord,
        /// If the fade has interrupted another, it starts from a mix in which this clip has `earlier_share`.
        earlier: PlayRecord,
        earlier_share: f32,
        /// The farthest that any vertex gets from the figure's position meanwhile.
        reach: f32,
    }

    /// What a program has overridden of one figure.
    struct OverrideList {
        /// As in `SkinClip`.
        skeleton: u32,
        /// Its `OverrideRecord`s, in order of target.
        first: u32,
        count: u32,
        /// The farthest that any vertex gets from the figure's position, in the clips that it plays or fades from.
        reach: f32,
    }

    /// The override of a bone, or of a morph, whose value is then in `rotation`.
    struct OverrideRecord {
        position: [f32; 2],
        scale: [f32; 2],
        rotation: f32,
        shear: f32,
        weight: f32,
        /// `OVERRIDE_` flags, and from `OVERRIDE_SHIFT` on its target: a bone's index, or `FIRST_MORPH` plus a morph's.
        flags: u32,
    }
}

super::reflect::shared_constants! {
    /// State bit of a node: it is at a bone of the figure that its parent stands for.
    const STATE_SOCKET: u32 = 1 << 21;
    /// State bit of a node: it stands for a figure, whose mesh and figure's streams it has.
    const STATE_PROXY: u32 = 1 << 22;
    /// State bit of such a node: the world has y up, so the figure is mirrored in it.
    const STATE_Y_UP: u32 = 1 << 23;
    /// Live state bit of a sprite: it hangs on a figure, and is sorted with it. No sprite is a proxy, so they share a bit.
    const STATE_ON_FIGURE: u32 = STATE_PROXY;

    const TRACK_PARENT: u32 = 0xffff;
    const TRACK_MOVES: u32 = 1 << 16;
    const TRACK_TURNS: u32 = 1 << 17;
    /// Track flag: its scale is not always 1, or its shear not always 0.
    const TRACK_SHAPED: u32 = 1 << 18;
    const TRACK_RESHAPES: u32 = 1 << 19;
    /// Track flag: nothing that the skin shows in this clip depends on the bone.
    const TRACK_UNUSED: u32 = 1 << 20;

    /// Part flag: its slot's colours are not always white and black.
    const SHOWN_TINTED: u32 = 1;
    /// Part flag: it is a clipping polygon.
    const SHOWN_POLYGON: u32 = 1 << 1;
    /// Part flag: the last polygon before it clips it.
    const SHOWN_CLIPPED: u32 = 1 << 2;
    /// Part flag: its attachment has targets.
    const SHOWN_MORPHED: u32 = 1 << 3;
    const SHOWN_SLOT_SHIFT: u32 = 16;

    const NO_BONE: u32 = 0xffff;
    const WEIGHT_LAST: u32 = 1 << 31;

    const OVERRIDE_POSITION: u32 = 1;
    const OVERRIDE_ROTATION: u32 = 1 << 1;
    const OVERRIDE_SCALE: u32 = 1 << 2;
    const OVERRIDE_SHEAR: u32 = 1 << 3;
    /// Override flag: it adds to the clip's values, instead of replacing them.
    const OVERRIDE_ADDS: u32 = 1 << 4;
    const OVERRIDE_SHIFT: u32 = 8;
    const FIRST_MORPH: u32 = 1 << 16;
}
