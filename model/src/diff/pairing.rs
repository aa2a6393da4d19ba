use foldhash::{HashMap, HashSet};
use index_vec::Idx;
use itertools::Itertools;

/// Which of the old things is which of the new.
pub struct Pairing<I> {
    later: Vec<Option<I>>,
    pub pairs: Vec<(I, I)>,
    pub removed: Vec<I>,
    pub added: Vec<I>,
}

impl<I: Idx> Pairing<I> {
    /// Each thing comes with its id and its name, in order of index from zero.
    pub fn new(old: &[(I, &str, &str)], new: &[(I, &str, &str)]) -> Self {
        let by_id: HashMap<&str, I> = new.iter().map(|one| (one.1, one.0)).collect();
        let old_ids: HashSet<&str> = old.iter().map(|one| one.1).collect();
        let old_names = old.iter().filter(|one| !by_id.contains_key(one.1)).counts_by(|one| one.2);
        let new_names = new.iter().filter(|one| !old_ids.contains(one.1)).into_group_map_by(|one| one.2);
        let by_name =
            |name| Some(new_names.get(name)?.iter().exactly_one().ok()?.0).filter(|_| old_names.get(name) == Some(&1));
        let later = old.iter().map(|one| by_id.get(one.1).copied().or_else(|| by_name(one.2))).collect_vec();
        let paired: HashSet<I> = later.iter().flatten().copied().collect();
        Self {
            pairs: old.iter().zip(&later).filter_map(|(one, later)| Some((one.0, (*later)?))).collect(),
            removed: old.iter().zip(&later).filter(|(_, later)| later.is_none()).map(|(one, _)| one.0).collect(),
            added: new.iter().map(|one| one.0).filter(|id| !paired.contains(id)).collect(),
            later,
        }
    }

    pub fn later(&self, old: I) -> Option<I> {
        self.later.get(old.index()).copied().flatten()
    }
}
