//! Lending several slices of a batch at once.

use super::column::Column;
use super::optional::OptionalColumn;
use super::streams::Columns;
use crate::limits;
use crate::scene::{Color, ImageId, Pose};
use bytemuck::Pod;
use glam::{Vec2, Vec4};
use std::fmt;
use std::ops::Range;

/// All slices of a batch, from [`BatchMut::slices`](crate::BatchMut::slices). Each can be taken without the others.
#[derive(Debug)]
#[non_exhaustive]
pub struct BatchSlices<'a> {
    /// Every sprite's position.
    pub positions: LentSlice<'a, Vec2>,
    /// Every sprite's scale, rotation and height.
    pub poses: LentSlice<'a, Pose>,
    /// Every sprite's tint.
    pub tints: LentSlice<'a, Color>,
    /// Every sprite's image. A sprite that is given an image which the scene lacks is skipped, and counted as invalid.
    pub images: LentSlice<'a, ImageId>,
    /// Every sprite's depth.
    pub depths: LentSlice<'a, f32>,
    /// Every sprite's data for each place of a [stack](crate::Material::stack). A lone material reads the first.
    pub data: [LentSlice<'a, Vec4>; limits::STACK],
    /// Every sprite's [`user`](crate::Sprite::user) value.
    pub users: LentSlice<'a, u64>,
}

impl<'a> BatchSlices<'a> {
    pub(super) fn new(columns: &'a mut Columns, slots: Range<usize>) -> Self {
        let place = Place { first: slots.start, end: slots.end, group_len: columns.len() };
        let Columns { positions, poses, tints, images, depths, data, data_1, data_2, data_3, users, sampled, .. } =
            columns;
        Self {
            positions: place.of(Source::Required(positions)),
            poses: place.of(Source::Required(poses)),
            tints: place.of(Source::Required(tints)),
            images: LentSlice { outdates: Some(&mut sampled.outdated), ..place.of(Source::Required(images)) },
            depths: place.of(Source::Optional(depths)),
            data: [data, data_1, data_2, data_3].map(|column| place.of(Source::Optional(column))),
            users: place.of(Source::Optional(users)),
        }
    }
}

/// Where a batch lies in its group's columns.
#[derive(Clone, Copy)]
struct Place {
    first: usize,
    end: usize,
    group_len: usize,
}

impl Place {
    fn of<T>(self, source: Source<'_, T>) -> LentSlice<'_, T> {
        LentSlice { source, place: self, outdates: None }
    }
}

enum Source<'a, T> {
    Required(&'a mut Column<T>),
    Optional(&'a mut OptionalColumn<T>),
}

/// One field of all sprites of a batch. It costs nothing until it is taken, to read or to edit.
pub struct LentSlice<'a, T> {
    source: Source<'a, T>,
    place: Place,
    /// A flag that editing must set, because something that the group remembers follows from this field.
    outdates: Option<&'a mut bool>,
}

impl<T> fmt::Debug for LentSlice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LentSlice").field("len", &(self.place.end - self.place.first)).finish_non_exhaustive()
    }
}

impl<'a, T: Pod + Send> LentSlice<'a, T> {
    /// The values, to read. They are not uploaded again.
    pub fn read(self) -> &'a [T] {
        let Place { first, end, .. } = self.place;
        &self.into_column()[first..end]
    }

    /// The values, to edit. All of them are uploaded.
    pub fn edit(mut self) -> &'a mut [T] {
        if let Some(outdated) = self.outdates.take() {
            *outdated = true;
        }
        let Place { first, end, .. } = self.place;
        self.into_column().edit_range(first..end)
    }

    fn into_column(self) -> &'a mut Column<T> {
        match self.source {
            Source::Required(column) => column,
            Source::Optional(column) => column.require(self.place.group_len),
        }
    }
}
