//! One image of an atlas.

use glam::Vec2;

/// Where an image lies.
#[derive(Clone)]
pub struct Region {
    pub name: String,
    pub page: usize,
    /// Left, top, width and height of what is stored.
    pub rect: [u32; 4],
    /// The clear margins that are not stored: left, top, right and bottom. Each has a clear line of texels inside it.
    pub trim: [u16; 4],
    /// World units to a texel.
    pub unit: f32,
    pub pivot: Vec2,
    /// The nine-slice borders: left, top, right and bottom.
    pub slices: [u16; 4],
    /// `TEXTURE_` flags of its own.
    pub flags: u32,
    /// With `TEXTURE_DISTANCES`, how many texels lie between the values 0 and 1.
    pub distance_range: f32,
}

/// What an atlas knows of one of its images.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ImageInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its width and height in texels, with any margins that were trimmed.
    pub size: [u32; 2],
    /// Texels to a world unit: 2 in a sheet that was exported at twice the size.
    pub scale: f32,
    /// Its pivot, as a fraction of its size.
    pub pivot: Vec2,
    /// Its nine-slice borders: left, top, right and bottom.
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

    /// Makes it a distance field, in which `range` texels lie between the values 0 and 1.
    #[cfg(feature = "formats")]
    pub fn hold_distances(&mut self, range: f32) {
        self.flags |= crate::abi::TEXTURE_DISTANCES;
        self.distance_range = range;
    }

    /// In texels, with its margins.
    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.rect[axis + 2] + u32::from(self.trim[axis]) + u32::from(self.trim[axis + 2]))
    }

    pub fn info(&self) -> ImageInfo<'_> {
        let slices = Some(self.slices).filter(|&slices| slices != [0; 4]);
        ImageInfo { name: &self.name, size: self.size(), scale: self.unit.recip(), pivot: self.pivot, slices }
    }
}
