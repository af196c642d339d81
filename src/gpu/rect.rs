//! Rectangles of whole pixels.

use ash::vk;

/// A rectangle of an image, counted from the image's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl PixelRect {
    /// All of an image of this size.
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { left: 0, top: 0, width, height }
    }

    /// Its top left corner, as x and y.
    pub fn corner(self) -> [u32; 2] {
        [self.left, self.top]
    }

    pub fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The part that two rectangles share, which may be empty.
    pub fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let right = self.left.saturating_add(self.width).min(other.left.saturating_add(other.width));
        let bottom = self.top.saturating_add(self.height).min(other.top.saturating_add(other.height));
        Self { left, top, width: right.saturating_sub(left), height: bottom.saturating_sub(top) }
    }

    /// The rectangle with a margin on each side. Vulkan's type can reach past the image's top left.
    pub fn widened(self, [across, down]: [u32; 2]) -> vk::Rect2D {
        vk::Rect2D {
            offset: vk::Offset2D { x: self.left as i32 - across as i32, y: self.top as i32 - down as i32 },
            extent: vk::Extent2D { width: self.width + 2 * across, height: self.height + 2 * down },
        }
    }
}

impl From<[u32; 4]> for PixelRect {
    fn from([left, top, width, height]: [u32; 4]) -> Self {
        Self { left, top, width, height }
    }
}

impl From<PixelRect> for vk::Rect2D {
    fn from(rect: PixelRect) -> Self {
        rect.widened([0; 2])
    }
}
