//! Sets of values that have a name each, for lists whose order must not matter.

/// Defines a struct that holds one `T` for each name, with methods that treat all of them alike.
///
/// Two sets of one struct can be zipped, and so be matched up by name, without anything depending on the order in
/// which the names were declared.
macro_rules! named_set {
    ($(#[$meta:meta])* $visibility:vis struct $set:ident { $($(#[$field_meta:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default)]
        $visibility struct $set<T> { $($(#[$field_meta])* pub $field: T,)* }

        #[allow(dead_code, reason = "each set uses only some of these")]
        impl<T> $set<T> {
            pub fn each_ref(&self) -> $set<&T> {
                $set { $($field: &self.$field,)* }
            }

            pub fn each_mut(&mut self) -> $set<&mut T> {
                $set { $($field: &mut self.$field,)* }
            }

            pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> $set<U> {
                $set { $($field: change(self.$field),)* }
            }

            pub fn try_map<U, E>(self, mut change: impl FnMut(T) -> Result<U, E>) -> Result<$set<U>, E> {
                Ok($set { $($field: change(self.$field)?,)* })
            }

            /// Pairs each value with the one of the same name.
            pub fn zip<U>(self, other: $set<U>) -> $set<(T, U)> {
                $set { $($field: (self.$field, other.$field),)* }
            }

            pub fn values(self) -> impl Iterator<Item = T> {
                [$(self.$field,)*].into_iter()
            }
        }
    };
}
pub(crate) use named_set;
