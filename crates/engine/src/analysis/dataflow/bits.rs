//! A set of small numbers, as the words of a bit vector that are not zero.
//!
//! A full set takes a word for 64 members, and a set of one member takes one word however large that member is. Plain
//! bit vectors would give every block of a long function a bit for every definition.

use std::cmp::Ordering;

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Bits {
    /// Each with its place in the vector, in order.
    words: Vec<(usize, u64)>,
    len: usize,
}

impl Bits {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many words it stores.
    pub(super) fn size(&self) -> usize {
        self.words.len()
    }

    /// Where the member's word is or would go, and its bit in that word.
    fn find(&self, member: usize) -> (Result<usize, usize>, u64) {
        (self.words.binary_search_by_key(&(member / WORD), |&(place, _)| place), 1 << (member % WORD))
    }

    pub(super) fn contains(&self, member: usize) -> bool {
        let (index, bit) = self.find(member);
        index.is_ok_and(|index| self.words[index].1 & bit != 0)
    }

    pub(super) fn insert(&mut self, member: usize) {
        match self.find(member) {
            (Ok(index), bit) if self.words[index].1 & bit != 0 => return,
            (Ok(index), bit) => self.words[index].1 |= bit,
            (Err(index), bit) => self.words.insert(index, (member / WORD, bit)),
        }
        self.len += 1;
    }

    pub(super) fn remove(&mut self, member: usize) {
        match self.find(member) {
            (Ok(index), bit) if self.words[index].1 == bit => _ = self.words.remove(index),
            (Ok(index), bit) if self.words[index].1 & bit != 0 => self.words[index].1 &= !bit,
            _ => return,
        }
        self.len -= 1;
    }

    /// The members, least first.
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.words.iter().flat_map(|&(place, word)| {
            let without_lowest = |&rest: &u64| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
            let rests = std::iter::successors(Some(word), without_lowest);
            rests.map(move |rest| place * WORD + rest.trailing_zeros() as usize)
        })
    }

    /// The set whose every word is `operator` of the two sets' words at that place.
    pub(super) fn combine(&self, other: &Bits, operator: impl Fn(u64, u64) -> u64) -> Bits {
        const PAST_THE_END: (usize, u64) = (usize::MAX, 0);
        let mut result = Bits { words: Vec::with_capacity(self.size().max(other.size())), len: 0 };
        let [mut left, mut right] = [&self.words[..], &other.words[..]];
        while !left.is_empty() || !right.is_empty() {
            let [ours, theirs] = [left, right].map(|words| words.first().copied().unwrap_or(PAST_THE_END));
            let order = ours.0.cmp(&theirs.0);
            let word = match order {
                Ordering::Less => operator(ours.1, 0),
                Ordering::Equal => operator(ours.1, theirs.1),
                Ordering::Greater => operator(0, theirs.1),
            };
            left = &left[usize::from(order.is_le())..];
            right = &right[usize::from(order.is_ge())..];
            if word != 0 {
                result.words.push((ours.0.min(theirs.0), word));
                result.len += word.count_ones() as usize;
            }
        }
        result
    }
}

impl Extend<usize> for Bits {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, members: I) {
        for member in members {
            self.insert(member);
        }
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Bits {
        let mut bits = Bits::default();
        bits.extend(members);
        bits
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Bits;

    #[test]
    fn it_agrees_with_an_ordinary_set() {
        let multiples = |step, end| (0..end).step_by(step).collect::<BTreeSet<usize>>();
        let sets = [multiples(1, 0), multiples(1, 130), multiples(7, 500), multiples(63, 900), multiples(200, 900)];
        for (first, second) in sets.iter().flat_map(|first| sets.iter().map(move |second| (first, second))) {
            let [ours, theirs] = [first, second].map(|set| set.iter().rev().copied().collect::<Bits>());
            let mut less = ours.clone();
            for &member in second {
                assert_eq!(ours.contains(member), first.contains(&member));
                less.remove(member);
            }
            let union = ours.combine(&theirs, |a, b| a | b);
            let common = ours.combine(&theirs, |a, b| a & b);
            for (bits, set) in [(union, first | second), (common, first & second), (less, first - second)] {
                assert!(bits.iter().eq(set.iter().copied()) && bits.len() == set.len());
                assert!(bits == set.into_iter().collect());
            }
        }
    }
}
