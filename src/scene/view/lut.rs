//! Colour look-up tables, and the `.cube` files that grading programs save them as.

use crate::files::{self, DecodedText};
use crate::{Error, Result};
use glam::{UVec3, Vec3, Vec4};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The most points along a side of a cube, and along a curve. Both are the limits of the `.cube` format.
const MOST_CUBE_POINTS: u32 = 256;
const MOST_CURVE_POINTS: u32 = 65_536;
/// A table that moves no colour farther than this is the identity, written with three decimals or more.
const IDENTITY_TOLERANCE: f32 = 6e-4;

/// A colour look-up table, for [`Effect::Grade`](crate::Effect::Grade). It maps straight sRGB colours, whose channels
/// run from 0 to 1, to others. Clones share their memory.
#[derive(Clone)]
pub struct Lut(Arc<LutTables>);

/// A curve for each channel, and then a cube. Either may be absent.
#[derive(PartialEq)]
pub(crate) struct LutTables {
    pub curves: Lattice,
    pub cube: Lattice,
    /// The points of the curves, and then those of the cube, in which red changes fastest and blue slowest.
    pub points: Vec<Vec4>,
    is_identity: bool,
}

/// The inputs at which a table has points.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lattice {
    /// How many points lie along each channel. It is zero if the table is absent.
    pub size: u32,
    /// The input of the first point.
    pub low: Vec3,
    /// The input of the last point.
    pub high: Vec3,
}

impl Lattice {
    const ABSENT: Self = Self { size: 0, low: Vec3::ZERO, high: Vec3::ONE };

    fn input(&self, point: UVec3) -> Vec3 {
        self.low + (self.high - self.low) * point.as_vec3() / (self.size - 1) as f32
    }

    fn curve_inputs(self) -> impl Iterator<Item = Vec3> {
        (0..self.size).map(move |index| self.input(UVec3::splat(index)))
    }

    fn cube_inputs(self) -> impl Iterator<Item = Vec3> {
        let size = self.size;
        (0..size.pow(3)).map(move |index| self.input(UVec3::new(index, index / size, index / size / size) % size))
    }
}

impl fmt::Debug for Lut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lut").field("curve_size", &self.0.curves.size).field("cube_size", &self.0.cube.size).finish()
    }
}

impl PartialEq for Lut {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other) || self.0 == other.0
    }
}

impl Lut {
    /// Makes a cube of `size` points a side, from 2 to 256, by calling `grade` with the colour of each. 17 or 33 is usual.
    pub fn from_fn(size: u32, grade: impl FnMut(Vec3) -> Vec3) -> Result<Self> {
        if !(2..=MOST_CUBE_POINTS).contains(&size) {
            return Err(Error::Size(format!("a cube has from 2 to {MOST_CUBE_POINTS} points a side, not {size}")));
        }
        let cube = Lattice { size, ..Lattice::ABSENT };
        let points = Vec::from_iter(cube.cube_inputs().map(grade).map(|color| color.extend(0.0)));
        if let Some((input, point)) = cube.cube_inputs().zip(&points).find(|(_, point)| !point.is_finite()) {
            return Err(Error::Value(format!("the grade of {input} is {}, which is not finite", point.truncate())));
        }
        Ok(Self::new(Lattice::ABSENT, cube, points))
    }

    /// Reads a `.cube` file, as Adobe's programs and DaVinci Resolve write it: a 3D table, a 1D one, or both.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Bytes that are not text can stand only in the title and in comments, where they do no harm.
        let text = DecodedText::decode(&files::read(path)?, encoding_rs::UTF_8).string;
        Self::from_cube(&text).map_err(|error| Error::file(path, error))
    }

    /// Reads the text of a `.cube` file.
    pub fn from_cube(text: &str) -> Result<Self> {
        let mut file = CubeFile { curves: Lattice::ABSENT, cube: Lattice::ABSENT, points: Vec::new() };
        // The format allows a carriage return alone to end a line.
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            let line = line.split('#').next().unwrap_or_default().trim();
            file.read_line(line).map_err(|cause| Error::Damaged(cause.into()).at(format!("line {number}")))?;
        }
        file.check().map_err(|cause| Error::Damaged(cause.into()))?;
        Ok(Self::new(file.curves, file.cube, file.points))
    }

    fn new(curves: Lattice, cube: Lattice, points: Vec<Vec4>) -> Self {
        let holds_all = |lattice: Lattice| (lattice.low.cmple(Vec3::ZERO) & lattice.high.cmpge(Vec3::ONE)).all();
        let mut pairs = curves.curve_inputs().chain(cube.cube_inputs()).zip(&points);
        let is_identity = holds_all(curves)
            && holds_all(cube)
            && pairs.all(|(input, point)| point.truncate().abs_diff_eq(input, IDENTITY_TOLERANCE));
        Self(Arc::new(LutTables { curves, cube, points, is_identity }))
    }

    pub(crate) fn tables(&self) -> &LutTables {
        &self.0
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.0.is_identity
    }

    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What has been read of a `.cube` file. Its errors are their causes.
struct CubeFile {
    curves: Lattice,
    cube: Lattice,
    points: Vec<Vec4>,
}

impl CubeFile {
    /// Takes in a line that has no comment and no space at its ends.
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("LUT_1D_SIZE") {
            self.curves.size = size(rest, MOST_CURVE_POINTS)?;
        } else if is("LUT_3D_SIZE") {
            self.cube.size = size(rest, MOST_CUBE_POINTS)?;
        } else if is("DOMAIN_MIN") {
            [self.curves.low, self.cube.low] = [numbers(rest)?.into(); 2];
        } else if is("DOMAIN_MAX") {
            [self.curves.high, self.cube.high] = [numbers(rest)?.into(); 2];
        } else if is("LUT_1D_INPUT_RANGE") {
            [self.curves.low, self.curves.high] = numbers(rest)?.map(Vec3::splat);
        } else if is("LUT_3D_INPUT_RANGE") {
            [self.cube.low, self.cube.high] = numbers(rest)?.map(Vec3::splat);
        } else if is("LUT_IN_VIDEO_RANGE") || is("LUT_OUT_VIDEO_RANGE") {
            return Err(format!("{keyword} is not supported: export the table for full-range data"));
        } else if !line.is_empty() && !is("TITLE") {
            if self.wanted() == 0 {
                return Err(format!("expected LUT_3D_SIZE or LUT_1D_SIZE of a .cube file, not {:?}", start_of(line)));
            }
            if self.points.len() == self.wanted() {
                return Err(format!("its size calls for {} lines of three numbers, and it has more", self.wanted()));
            }
            self.points.push(Vec3::from(numbers(line)?).extend(0.0));
        }
        Ok(())
    }

    /// How many points the sizes promise.
    fn wanted(&self) -> usize {
        (self.curves.size + self.cube.size.pow(3)) as usize
    }

    fn check(&self) -> Result<(), String> {
        let (wanted, found) = (self.wanted(), self.points.len());
        if wanted == 0 {
            return Err("it has no LUT_3D_SIZE or LUT_1D_SIZE, as a .cube file must".into());
        }
        if found != wanted {
            return Err(format!("its size calls for {wanted} lines of three numbers, and it has {found}"));
        }
        match [self.curves, self.cube].into_iter().find(|lattice| (lattice.high - lattice.low).min_element() < 1e-6) {
            Some(Lattice { low, high, .. }) => Err(format!("its domain from {low} to {high} is empty")),
            None => Ok(()),
        }
    }
}

fn size(text: &str, most: u32) -> Result<u32, String> {
    let size = text.trim().parse().ok().filter(|size| (2..=most).contains(size));
    size.ok_or_else(|| format!("the size must be a whole number from 2 to {most}, not {:?}", start_of(text)))
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let mut parsed = text.split_whitespace().map(|word| word.parse().ok().filter(|value: &f32| value.is_finite()));
    let first: [_; N] = std::array::from_fn(|_| parsed.next().flatten());
    if first.contains(&None) || parsed.next().is_some() {
        return Err(format!("expected {N} numbers such as 0.5, with spaces between them, not {:?}", start_of(text)));
    }
    Ok(first.map(Option::unwrap_or_default))
}

/// As much of a line as a message quotes.
fn start_of(line: &str) -> &str {
    &line[..line.floor_char_boundary(60)]
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWAP: &str = "LUT_3D_SIZE 2\n0 0 0\n0 1 0\n1 0 0\n1 1 0\n0 0 1\n0 1 1\n1 0 1\n1 1 1\n";

    #[test]
    fn a_cube_file_reads_alike_however_it_was_saved() {
        let wanted = Lut::from_fn(2, |color| Vec3::new(color.y, color.x, color.z)).unwrap();
        let headed = format!("\u{feff}# Made by hand\nTITLE \"No. #1\"\n\nDOMAIN_MIN 0 0 0\n{SWAP}");
        for text in
            [SWAP.into(), SWAP.replace('\n', "\r\n"), SWAP.replace('\n', "\r"), SWAP.replace(' ', "\t "), headed]
        {
            assert_eq!(Lut::from_cube(&text).unwrap(), wanted, "{text:?}");
        }
        assert!(!wanted.is_identity() && Lut::from_fn(33, |color| color).unwrap().is_identity());
    }

    #[test]
    fn a_faulty_cube_file_is_refused_with_the_line_and_the_cause() {
        for (text, cause) in [
            (String::new(), "no LUT_3D_SIZE"),
            ("0 0 0".into(), "line 1: expected LUT_3D_SIZE"),
            ("LUT_3D_SIZE 999".into(), "from 2 to 256"),
            (SWAP.replace("1 0 0", "1,0 0 0"), "line 4: expected 3 numbers"),
            (SWAP.replace("1 0 0", "nan 0 0"), "line 4: expected 3 numbers"),
            (SWAP.replace("1 1 1\n", ""), "calls for 8 lines of three numbers, and it has 7"),
            (format!("{SWAP}1 1 1"), "line 10: its size calls for 8 lines"),
            (format!("DOMAIN_MAX 1 0 1\n{SWAP}"), "is empty"),
        ] {
            let message = Lut::from_cube(&text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
