/// Where one dashboard stands among those of its server. No path ends in a slash.
#[derive(Clone, Default)]
pub struct Place {
    /// Of the whole server.
    pub root: String,
    pub base: String,
    /// Only a cluster that is one of several has one.
    pub name: Option<String>,
    /// Each one's name and base, if there are several.
    pub clusters: Vec<(String, String)>,
}

impl Place {
    pub fn alone(root: &str) -> Self {
        Self { root: root.to_owned(), base: root.to_owned(), ..Self::default() }
    }

    /// The name for labels and for logins. The one at the root goes without, as a single cluster does.
    pub fn own_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.base != self.root)
    }

    pub(super) fn listed(&self) -> String {
        self.clusters.iter().map(|(name, base)| format!("{name}={base}")).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_front_page(&self) -> bool {
        self.name.is_none() && !self.clusters.is_empty()
    }
}
