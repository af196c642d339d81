//! Handles as plain integers, for stores that cannot hold Rust types: another language, an event queue, a user value.

use super::store::slab::SlabKey;
#[cfg(feature = "text")]
use crate::scene::FontId;
use crate::scene::{AtlasId, BatchId, FlipbookId, GroupId, ImageId, MaterialId, NodeId, PassId, RigId, SpriteId};

/// Gives each handle its two methods, from closures that turn it into an integer and back.
macro_rules! bits {
    ($($(#[$meta:meta])* $handle:ident: $to_bits:expr, $from_bits:expr;)*) => {
        $(
            $(#[$meta])*
            impl $handle {
                /// The handle as an integer, which is never zero. It means something only to the scene that made the
                /// handle, so it is not for saving.
                pub fn to_bits(self) -> u64 {
                    let to_bits: fn(Self) -> u64 = $to_bits;
                    to_bits(self)
                }

                /// The handle that [`Self::to_bits`] gave these bits for, or `None` if no handle can have them. Bits
                /// from any other source may give a handle that is stale, or that names something else.
                pub fn from_bits(bits: u64) -> Option<Self> {
                    let from_bits: fn(u64) -> Option<Self> = $from_bits;
                    from_bits(bits)
                }
            }
        )*
    };
}

bits! {
    SpriteId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    BatchId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    GroupId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    NodeId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    AtlasId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    FlipbookId: |id| id.0.to_bits() | FLIPBOOK,
        |bits| SlabKey::from_bits(bits & !FLIPBOOK).filter(|_| bits & FLIPBOOK != 0).map(Self);
    RigId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).filter(|_| bits & FLIPBOOK == 0).map(Self);
    #[cfg(feature = "text")]
    FontId: |id| id.0.to_bits(), |bits| SlabKey::from_bits(bits).map(Self);
    PassId: |id| id.0.get(), |bits| bits.try_into().ok().map(Self);
    ImageId: |id| id.0.into(), |bits| u32::try_from(bits).ok().filter(|&bits| bits != 0).map(Self);
    MaterialId: |id| id.to_word().into(), |bits| Self::from_word(u16::try_from(bits).ok()?.into());
}

/// Flipbooks and rigs share one table, so this bit, which no index reaches, keeps one from passing for the other.
const FLIPBOOK: u64 = 1 << 31;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Flipbook, Group, Scene};

    #[test]
    fn handles_survive_the_way_through_bits_and_other_bits_find_nothing() {
        let mut scene = Scene::new();
        let (group, dot) = (scene.add_group(Group::new()), scene.shapes().unwrap().disc(1.0));
        let sprite = scene.add(group, dot).unwrap();
        let flipbook = scene.add_flipbook(Flipbook::at_rate(&[dot.image], 1.0)).unwrap();
        assert_eq!(SpriteId::from_bits(sprite.to_bits()), Some(sprite));
        assert_eq!(GroupId::from_bits(group.to_bits()), Some(group));
        assert_eq!(ImageId::from_bits(dot.image.to_bits()), Some(dot.image));
        assert_eq!(FlipbookId::from_bits(flipbook.to_bits()), Some(flipbook));
        assert_eq!(RigId::from_bits(flipbook.to_bits()), None);
        assert!(
            SpriteId::from_bits(0).is_none() && ImageId::from_bits(0).is_none() && MaterialId::from_bits(0).is_none()
        );

        // The next generation is that of the vacant entry.
        scene.remove(sprite).unwrap();
        assert_eq!(SpriteId::from_bits(sprite.to_bits().wrapping_add(1 << 32)), None);
    }
}
