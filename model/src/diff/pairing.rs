use foldhash::{HashMap, HashSet};
use index_vec::Idx;
use itertools::Itertools;

pub struct Named<'a, I> {
    pub index: I,
    /// Mesos's.
    pub id: &'a str,
    pub name: &'a str,
}

/// Which of the old things is which of the new.
pub struct Pairing<I> {
    later: Vec<Option<I>>,
    earlier: HashMap<I, I>,
    pub pairs: Vec<(I, I)>,
    pub removed: Vec<I>,
    pub added: Vec<I>,
}

impl<I: Idx> Pairing<I> {
    /// The things come in order of index from zero.
    pub fn new(old: &[Named<I>], new: &[Named<I>]) -> Self {
        let by_id: HashMap<&str, I> = new.iter().map(|one| (one.id, one.index)).collect();
        let old_ids: HashSet<&str> = old.iter().map(|one| one.id).collect();
        let old_names = old.iter().filter(|one| !by_id.contains_key(one.id)).counts_by(|one| one.name);
        let new_names = new.iter().filter(|one| !old_ids.contains(one.id)).into_group_map_by(|one| one.name);
        let by_name = |name| {
            Some(new_names.get(name)?.iter().exactly_one().ok()?.index).filter(|_| old_names.get(name) == Some(&1))
        };
        let later = old.iter().map(|one| by_id.get(one.id).copied().or_else(|| by_name(one.name))).collect_vec();
        let earlier: HashMap<I, I> =
            old.iter().zip(&later).filter_map(|(one, later)| Some(((*later)?, one.index))).collect();
        Self {
            pairs: old.iter().zip(&later).filter_map(|(one, later)| Some((one.index, (*later)?))).collect(),
            removed: old.iter().zip(&later).filter(|(_, later)| later.is_none()).map(|(one, _)| one.index).collect(),
            added: new.iter().map(|one| one.index).filter(|id| !earlier.contains_key(id)).collect(),
            earlier,
            later,
        }
    }

    pub fn earlier(&self, new: I) -> Option<I> {
        self.earlier.get(&new).copied()
    }

    pub fn later(&self, old: I) -> Option<I> {
        self.later.get(old.index()).copied().flatten()
    }
}
