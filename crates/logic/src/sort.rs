//! Stable sorting for code that is not in an inner loop.
//!
//! The standard library compiles its sort again for every call, and with dozens of calls that is a large
//! part of this crate's build. These sort positions instead, so that all calls share one copy.

use std::cmp::Ordering;

/// As `slice::sort_by`.
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_to_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (place, from) in swaps.into_iter().enumerate() {
        items.swap(place, from);
    }
}

/// As `slice::sort_by_key`.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// For each place in turn, where its item is once the earlier places have got theirs.
#[inline(never)]
fn swaps_to_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    // Where each item is by now, and which item each place holds.
    let mut place_of: Vec<usize> = (0..count).collect();
    let mut item_at = place_of.clone();
    for (place, wanted) in order.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*wanted], item_at[place]);
        (place_of[displaced], item_at[from], *wanted) = (from, displaced, from);
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let mut items: Vec<_> = (0..count).map(|at| (random.u8(..10), at)).collect();
            let mut expected = items.clone();
            expected.sort();
            super::by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
