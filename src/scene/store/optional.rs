//! Columns that most groups do without.

use super::column::{AnyColumn, Column};
use bytemuck::Pod;

/// A column that exists once a sprite of the group needs it. It is boxed because a group has dozens of these.
pub struct OptionalColumn<T>(Option<Box<Column<T>>>);

impl<T> Default for OptionalColumn<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Pod + Send> OptionalColumn<T> {
    /// The column, made with `len` zeroed slots if it is new.
    #[inline]
    pub fn require(&mut self, len: usize) -> &mut Column<T> {
        self.0.get_or_insert_with(|| Box::new(Column::zeroed(len)))
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }

    /// Ranges that cover every slot that was added or edited since the last upload.
    pub fn pending(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.0.iter().flat_map(|column| column.pending())
    }

    /// A slot's value, which is zero if the column does not exist.
    #[inline]
    pub fn get(&self, slot: usize) -> T {
        self.0.as_ref().map_or(T::zeroed(), |column| column[slot])
    }

    /// Appends a value to a group of `len` slots. `None` appends zero, and does not create the column.
    #[inline]
    pub fn push(&mut self, len: usize, value: Option<T>) {
        if let Some(column) = &mut self.0 {
            column.push(value.unwrap_or(T::zeroed()));
        } else if let Some(value) = value {
            self.push_first(len, value);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_first(&mut self, len: usize, value: T) {
        self.require(len).push(value);
    }

    /// Writes a slot of a group that has `len`. `None` writes zero, and does not create the column.
    pub fn write(&mut self, len: usize, slot: usize, value: Option<T>) {
        if value.is_some() || self.0.is_some() {
            self.require(len).put(slot, value.unwrap_or(T::zeroed()));
        }
    }

    /// Writes a slot of a group that has `len`. A value of zero does not create the column.
    pub fn set(&mut self, len: usize, slot: usize, value: T) {
        if self.0.is_some() || bytemuck::bytes_of(&value).iter().any(|&byte| byte != 0) {
            self.require(len).put(slot, value);
        }
    }

    /// The column with its element type erased, if it exists.
    pub fn any(&mut self) -> Option<&mut dyn AnyColumn> {
        self.0.as_deref_mut().map(|column| column as _)
    }
}
