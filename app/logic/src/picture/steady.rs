use foldhash::HashMap;
use model::order::Ordered;

/// The order in which a picture first showed its parts, so that they do not trade places as the data moves.
#[derive(Default)]
pub struct Steady(HashMap<String, usize>);

/// It starts afresh after this many, for a tab that watches short-lived things for days.
const MOST_KEPT: usize = 10_000;

impl Steady {
    /// Those that it has seen keep their order, and new ones follow in theirs.
    pub(super) fn arrange<T>(&mut self, items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<T> {
        if self.0.len() > MOST_KEPT {
            self.0.clear();
        }
        let place = |item: &T| {
            let next = self.0.len();
            *self.0.entry(key(item)).or_insert(next)
        };
        items.into_iter().ordered_by_key(place).collect()
    }
}
