//! The undo history that serves both a scene file's text and the edits of a scene that has no file.

use std::collections::VecDeque;

/// What is needed to bring back the state before some edits.
pub trait UndoEntry {
    /// The entry's share of the budget that [`History::commit`] is given.
    fn cost(&self) -> usize;
}

/// Undo and redo stacks. Edits gather in a pending entry until they are committed, so that a whole drag is undone at once.
pub struct History<T> {
    pending: Option<T>,
    /// The entries to undo, oldest first.
    past: VecDeque<T>,
    /// The entries to redo, with the next one last.
    future: Vec<T>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { pending: None, past: VecDeque::new(), future: Vec::new() }
    }
}

impl<T: UndoEntry> History<T> {
    /// The entry for the edits since the last commit. `start` makes it for the first of those edits.
    pub fn pending_or(&mut self, start: impl FnOnce() -> T) -> &mut T {
        self.pending.get_or_insert_with(start)
    }

    /// Removes the pending entry, for a caller who takes its edits back for good.
    pub fn take_pending(&mut self) -> Option<T> {
        self.pending.take()
    }

    /// Makes the pending entry, if there is one, the next to undo, and forgets what could be redone. The oldest entries
    /// are dropped until the rest cost no more than `budget`, but the newest always stays.
    pub fn commit(&mut self, budget: usize) {
        let Some(entry) = self.pending.take() else { return };
        self.future.clear();
        self.past.push_back(entry);
        let mut cost: usize = self.past.iter().map(T::cost).sum();
        while cost > budget && self.past.len() > 1 {
            cost -= self.past.pop_front().map_or(0, |oldest| oldest.cost());
        }
    }

    pub fn can_undo(&self) -> bool {
        self.pending.is_some() || !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.pending.is_none() && !self.future.is_empty()
    }

    /// Undoes the newest committed entry, if there is one; commit pending edits first. `restore` brings back the entry's
    /// state, and returns an entry for the state that it replaced.
    pub fn undo(&mut self, restore: impl FnOnce(T) -> T) {
        if let Some(entry) = self.past.pop_back() {
            self.future.push(restore(entry));
        }
    }

    /// Redoes the entry that was undone last, if there is one. `restore` is as for [`Self::undo`].
    pub fn redo(&mut self, restore: impl FnOnce(T) -> T) {
        if let Some(entry) = self.future.pop() {
            self.past.push_back(restore(entry));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl UndoEntry for usize {
        fn cost(&self) -> usize {
            *self
        }
    }

    #[test]
    fn a_commit_drops_the_oldest_entries_over_budget_and_all_that_could_be_redone() {
        let mut history = History::default();
        for cost in [5, 4, 3] {
            history.pending_or(|| cost);
            history.commit(8);
        }
        assert_eq!(history.past, [4, 3]);

        history.undo(|entry| entry);
        history.commit(8);
        assert!(history.can_redo(), "a commit without edits changes nothing");
        history.pending_or(|| 100);
        assert!(!history.can_redo());
        history.commit(8);
        assert!(history.past == [100] && history.future.is_empty());
    }
}
