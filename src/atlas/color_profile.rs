//! Converts pictures from the colour space that their files name to sRGB.

use image::{DynamicImage, RgbaImage};
use moxcms::{
    CicpProfile, CmsError, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, Transform8BitExecutor,
    TransformExecutor, TransformOptions,
};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

/// The pictures of a project share a few profiles, and preparing one takes longer than decoding a small picture.
const CACHED_PROFILES: usize = 8;

/// How many channel values one thread converts at a time.
const CHANNELS_PER_TASK: usize = 1 << 16;

/// A colour space, as a file names it.
#[derive(Clone, PartialEq)]
pub enum Profile {
    /// An ICC profile.
    Icc(Vec<u8>),
    /// The code points of ITU-T H.273: primaries, transfer function, matrix, and whether the range is full.
    Cicp([u8; 4]),
}

/// Why a profile cannot be applied. The picture is then taken as sRGB.
#[derive(Clone, Debug, thiserror::Error)]
#[error("its colour profile is ignored: {0}")]
pub struct Unusable(String);

impl From<CmsError> for Unusable {
    fn from(error: CmsError) -> Self {
        Self(format!("it is damaged or of an unknown kind ({error})"))
    }
}

/// A prepared transform from one colour space to sRGB.
pub struct Conversion {
    source: ColorProfile,
    is_for_grey: bool,
    eight_bit: Arc<Transform8BitExecutor>,
    sixteen_bit: OnceLock<Option<Arc<moxcms::Transform16BitExecutor>>>,
}

/// A profile's conversion, or `None` if it is sRGB already.
type Prepared = Result<Option<Arc<Conversion>>, Unusable>;

impl Profile {
    /// Reads the `cICP` chunk of a PNG file, which outranks an ICC profile. The `image` crate does not pass it on.
    pub fn of_png_code_points(file: &[u8]) -> Option<Self> {
        let mut rest = file.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
        loop {
            let (length, chunk) = rest.split_first_chunk()?;
            let (kind, data) = chunk.split_first_chunk()?;
            match kind {
                b"cICP" => return data.first_chunk().copied().map(Self::Cicp),
                b"IDAT" => return None,
                // A checksum of four bytes follows the data.
                _ => rest = data.get(u32::from_be_bytes(*length) as usize..)?.get(4..)?,
            }
        }
    }

    /// The profile's conversion for a picture that is in colour or grey, or `None` if the profile is sRGB already.
    pub fn conversion(&self, has_color: bool) -> Prepared {
        match self.prepare_once()? {
            Some(conversion) if conversion.is_for_grey && has_color => {
                Err(Unusable("it is for grey, and the picture is in colour".into()))
            }
            conversion => Ok(conversion),
        }
    }

    /// Prepares the conversion, or takes it from the cache of recent profiles.
    fn prepare_once(&self) -> Prepared {
        static RECENT: Mutex<VecDeque<(Profile, Prepared)>> = Mutex::new(VecDeque::new());
        let mut recent = crate::mutex::lock(&RECENT);
        if let Some((_, prepared)) = recent.iter().find(|(profile, _)| profile == self) {
            return prepared.clone();
        }
        let prepared = self.prepare();
        recent.push_front((self.clone(), prepared.clone()));
        recent.truncate(CACHED_PROFILES);
        prepared
    }

    fn prepare(&self) -> Prepared {
        let parsed = self.parse()?;
        let is_for_grey = parsed.color_space == DataColorSpace::Gray;
        let source = match (parsed.color_space, parsed.gray_trc.clone()) {
            (DataColorSpace::Rgb, _) => parsed,
            // Grey is decoded as three equal channels, which stay equal when all have its curve.
            (DataColorSpace::Gray, curve @ Some(_)) => {
                let mut rgb = ColorProfile::new_srgb();
                rgb.cicp = None;
                rgb.red_trc = curve.clone();
                rgb.green_trc = curve.clone();
                rgb.blue_trc = curve;
                rgb
            }
            (other, _) => return Err(Unusable(format!("it is for {other:?}, and only RGB and grey are converted"))),
        };
        let srgb = ColorProfile::new_srgb();
        let eight_bit = source.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, TransformOptions::default())?;
        let conversion = Conversion { source, is_for_grey, eight_bit, sixteen_bit: OnceLock::new() };
        Ok((!conversion.only_rounds()).then(|| conversion.into()))
    }

    fn parse(&self) -> Result<ColorProfile, Unusable> {
        const PQ: u8 = 16;
        const HLG: u8 = 18;
        match *self {
            Self::Icc(ref bytes) => Ok(ColorProfile::new_from_slice(bytes)?),
            Self::Cicp([_, PQ | HLG, ..]) => Err(Unusable("it is for high dynamic range".into())),
            Self::Cicp([primaries, transfer, 0, 1]) => Ok(ColorProfile::new_from_cicp(CicpProfile {
                color_primaries: primaries.try_into()?,
                transfer_characteristics: transfer.try_into()?,
                matrix_coefficients: MatrixCoefficients::Identity,
                full_range: true,
            })),
            Self::Cicp(_) => Err(Unusable("it is not for full-range RGB".into())),
        }
    }
}

impl Conversion {
    /// Converts a straight-alpha picture. A 16-bit picture is reduced to 8 bits only afterwards, so that its shadows do
    /// not band.
    pub fn apply(&self, picture: DynamicImage) -> RgbaImage {
        let is_deep = picture.color().bytes_per_pixel() > picture.color().channel_count();
        if is_deep && let Some(transform) = self.sixteen_bit() {
            let mut deep = picture.into_rgba16();
            transform_in_place(transform, &mut deep);
            return DynamicImage::from(deep).into_rgba8();
        }
        let mut picture = picture.into_rgba8();
        transform_in_place(&*self.eight_bit, &mut picture);
        picture
    }

    fn sixteen_bit(&self) -> Option<&moxcms::Transform16BitExecutor> {
        let create = || {
            let srgb = ColorProfile::new_srgb();
            self.source.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, TransformOptions::default()).ok()
        };
        self.sixteen_bit.get_or_init(create).as_deref()
    }

    /// Whether the source is one of the many profiles of sRGB, which differ only in how they round their numbers.
    fn only_rounds(&self) -> bool {
        // Greys test the curves, and colours the primaries. No colour has a dark channel, where rounding is magnified.
        let greys = (0..=255).map(|level| [level, level, level, 255]);
        let colors = (1..7).map(|bits| [1, 2, 4, 0].map(|bit| if bits & bit == 0 { 255 } else { 80 }));
        let before: Vec<u8> = greys.chain(colors).flatten().collect();
        let mut after = before.clone();
        self.eight_bit.transform(&before, &mut after).is_ok()
            && before.iter().zip(after).all(|(before, after)| before.abs_diff(after) <= 1)
    }
}

/// Converts the colours of RGBA pixels, and leaves their alpha as it is.
fn transform_in_place<T>(transform: &(dyn TransformExecutor<T> + Send + Sync), channels: &mut [T])
where
    T: Copy + Default + Send,
{
    channels.par_chunks_mut(CHANNELS_PER_TASK).for_each(|part| {
        let mut converted = vec![T::default(); part.len()];
        // The transform fails only for slices that differ in length or hold part of a pixel.
        if transform.transform(part, &mut converted).is_ok() {
            for (pixel, converted) in part.as_chunks_mut::<4>().0.iter_mut().zip(converted.as_chunks::<4>().0) {
                pixel[..3].copy_from_slice(&converted[..3]);
            }
        }
    });
}
