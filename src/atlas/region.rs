//! One image of an atlas.

use glam::Vec2;

/// Where an image lies in its atlas, and how it is drawn.
#[derive(Clone)]
pub struct Region {
    pub name: String,
    pub page: usize,
    /// The left, top, width and height of the part that is stored in the page.
    pub rect: [u32; 4],
    /// The clear margins that are not stored: left, top, right and bottom. One line of clear texels is stored along
    /// each trimmed side, and is not counted here.
    pub trim: [u16; 4],
    /// The size of one texel, in world units.
    pub unit: f32,
    pub pivot: Vec2,
    /// The nine-slice borders: left, top, right and bottom.
    pub slices: [u16; 4],
    /// The `TEXTURE_` flags that the image has apart from those of its page.
    pub flags: u32,
    /// With `TEXTURE_DISTANCES`, how many texels lie between the values 0 and 1.
    pub distance_range: f32,
}

/// What an atlas knows of one of its images.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ImageInfo<'a> {
    /// The image's name, which is empty for a lone image.
    pub name: &'a str,
    /// The width and height in texels, including any margins that were trimmed.
    pub size: [u32; 2],
    /// How many texels make a world unit: 2 in a sheet that was exported at twice the size.
    pub scale: f32,
    /// The pivot, as a fraction of the size.
    pub pivot: Vec2,
    /// The nine-slice borders, if the image has any: left, top, right and bottom.
    pub slices: Option<[u16; 4]>,
}

impl Region {
    pub fn new(name: String, page: usize, rect: [u32; 4]) -> Self {
        Self {
            name,
            page,
            rect,
            trim: [0; 4],
            unit: 1.0,
            pivot: Vec2::splat(0.5),
            slices: [0; 4],
            flags: 0,
            distance_range: 0.0,
        }
    }

    /// Makes the image a distance field, in which `range` texels lie between the values 0 and 1.
    #[cfg(feature = "formats")]
    pub fn hold_distances(&mut self, range: f32) {
        self.flags |= crate::abi::TEXTURE_DISTANCES;
        self.distance_range = range;
    }

    /// The width and height in texels, including the trimmed margins.
    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.rect[axis + 2] + u32::from(self.trim[axis]) + u32::from(self.trim[axis + 2]))
    }

    pub fn info(&self) -> ImageInfo<'_> {
        let slices = Some(self.slices).filter(|&slices| slices != [0; 4]);
        ImageInfo { name: &self.name, size: self.size(), scale: self.unit.recip(), pivot: self.pivot, slices }
    }
}
