//! What each register and slot is known to hold.

use std::collections::BTreeSet;

use phiscope_ir::Var;

/// A place of the allocated program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// A constant counts as a place that holds itself, and the names that have been given it. They are numbered.
    Constant(usize),
    Register(Var),
    Slot(i64),
}

/// A value of the original program: a constant, or whatever a name has at this point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Constant(usize),
    Name(Var),
}

/// Which places hold which values.
pub(super) type Pairs = BTreeSet<(Place, Value)>;

/// The same pairs, sorted both ways.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Contents {
    by_place: Pairs,
    by_value: BTreeSet<(Value, Place)>,
}

impl FromIterator<(Place, Value)> for Contents {
    fn from_iter<I: IntoIterator<Item = (Place, Value)>>(pairs: I) -> Contents {
        let by_place: BTreeSet<_> = pairs.into_iter().collect();
        Contents { by_value: by_place.iter().map(|&(place, value)| (value, place)).collect(), by_place }
    }
}

impl Contents {
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Place, Value)> + '_ {
        self.by_place.iter().copied()
    }

    pub(super) fn holds(&self, place: Place, value: Value) -> bool {
        let is_itself = matches!((place, value), (Place::Constant(one), Value::Constant(other)) if one == other);
        is_itself || self.by_place.contains(&(place, value))
    }

    pub(super) fn values(&self, place: Place) -> Vec<Value> {
        let held = self.by_place.range((place, Value::Constant(0))..).take_while(|pair| pair.0 == place);
        let itself = if let Place::Constant(number) = place { Some(Value::Constant(number)) } else { None };
        held.map(|pair| pair.1).chain(itself).collect()
    }

    pub(super) fn places(&self, value: Value) -> Vec<Place> {
        let holders = self.by_value.range((value, Place::Constant(0))..).take_while(|pair| pair.0 == value);
        let itself = if let Value::Constant(number) = value { Some(Place::Constant(number)) } else { None };
        holders.map(|pair| pair.1).chain(itself).collect()
    }

    /// The place now holds these values, and no others.
    pub(super) fn fill(&mut self, place: Place, values: Vec<Value>) {
        for old in self.values(place) {
            self.remove(place, old);
        }
        for value in values {
            self.insert(place, value);
        }
    }

    /// The name has a new value, which is in these places and no others.
    pub(super) fn assign(&mut self, var: Var, places: Vec<Place>) {
        let value = Value::Name(var);
        for old in self.places(value) {
            self.remove(old, value);
        }
        for place in places {
            self.insert(place, value);
        }
    }

    fn insert(&mut self, place: Place, value: Value) {
        self.by_place.insert((place, value));
        self.by_value.insert((value, place));
    }

    fn remove(&mut self, place: Place, value: Value) {
        self.by_place.remove(&(place, value));
        self.by_value.remove(&(value, place));
    }
}
