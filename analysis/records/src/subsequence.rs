//! What has moved in a list.

/// The fewest items without which the rest are in ascending order.
pub fn out_of_order<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    // For each length, the last item of the ascending run of that length that ends lowest.
    let mut ends: Vec<T> = Vec::new();
    let length_at = |&item: &T| {
        let length = ends.partition_point(|&end| end < item);
        ends.splice(length..ends.len().min(length + 1), [item]);
        length + 1
    };
    let lengths: Vec<usize> = items.iter().map(length_at).collect();
    let mut wanted = ends.len();
    let mut is_in_run = |length| {
        let is_next = length == wanted;
        wanted -= usize::from(is_next);
        is_next
    };
    let from_last = items.iter().zip(lengths).rev();
    from_last.filter(|&(_, length)| !is_in_run(length)).map(|(&item, _)| item).collect()
}
