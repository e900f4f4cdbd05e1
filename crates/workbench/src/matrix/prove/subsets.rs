//! Sets of rows or columns, numbered within each size.

use std::iter;

/// Bit i says whether row or column i is a member.
pub(super) type Set = u16;

/// The members of `set`, in rising order.
#[inline(always)]
pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// All subsets of 0..n.
pub(super) struct Subsets {
    by_size: Vec<Vec<Set>>,
    index: Vec<u16>,
}

impl Subsets {
    pub(super) fn new(n: usize) -> Self {
        let mut by_size = vec![Vec::new(); n + 2];
        let number = |set: u32| {
            let same_size = &mut by_size[set.count_ones() as usize];
            same_size.push(set as Set);
            (same_size.len() - 1) as u16
        };
        let index = (0..1 << n).map(number).collect();
        Self { by_size, index }
    }

    /// The subsets with `size` members; none for n + 1.
    #[inline(always)]
    pub(super) fn of_size(&self, size: usize) -> &[Set] {
        &self.by_size[size]
    }

    /// The place of `set` among those of its size.
    #[inline(always)]
    pub(super) fn index(&self, set: Set) -> usize {
        self.index[usize::from(set)].into()
    }
}
