use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/').remove(b'*');

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Overview,
    Findings,
    Exclusions,
    Roles,
    Role(String),
    Reservations,
    Allocations,
    Agents,
    Agent(String),
    Frameworks,
    Framework(String),
    Fit,
    Outage,
    Changes,
    Source,
    Unknown(String),
}

impl Page {
    /// In the groups of the sidebar.
    pub const SECTIONS: [&[Self]; 4] = [
        &[Self::Overview, Self::Findings, Self::Exclusions],
        &[Self::Roles, Self::Reservations, Self::Allocations],
        &[Self::Agents, Self::Frameworks],
        &[Self::Fit, Self::Outage, Self::Changes, Self::Source],
    ];

    /// The first part of its path, and the name of its section.
    fn names(&self) -> (&str, &'static str) {
        match self {
            Self::Overview => ("", "Overview"),
            Self::Findings => ("findings", "Findings"),
            Self::Exclusions => ("exclusions", "Exclusions"),
            Self::Roles | Self::Role(_) => ("roles", "Roles"),
            Self::Reservations => ("reservations", "Reservations"),
            Self::Allocations => ("allocations", "Allocations"),
            Self::Agents | Self::Agent(_) => ("agents", "Agents"),
            Self::Frameworks | Self::Framework(_) => ("frameworks", "Frameworks"),
            Self::Fit => ("fit", "Will it fit"),
            Self::Outage => ("outage", "If hosts go"),
            Self::Changes => ("changes", "Changes"),
            Self::Source => ("source", "Save and open"),
            Self::Unknown(path) => (path, "No such page"),
        }
    }

    pub fn section(&self) -> &'static str {
        self.names().1
    }

    /// The one role, agent or framework that it is about.
    pub fn item(&self) -> Option<&str> {
        if let Self::Role(name) | Self::Agent(name) | Self::Framework(name) = self { Some(name) } else { None }
    }

    fn parse(path: &str) -> Self {
        let path = percent_decode_str(path.trim_matches('/')).decode_utf8_lossy();
        match path.split_once('/') {
            Some(("roles", name)) => Self::Role(name.to_owned()),
            Some(("agents", name)) => Self::Agent(name.to_owned()),
            Some(("frameworks", name)) => Self::Framework(name.to_owned()),
            _ => {
                let known = Self::SECTIONS.into_iter().flatten().find(|page| page.names().0 == path);
                known.cloned().unwrap_or_else(|| Self::Unknown(path.into_owned()))
            }
        }
    }

    pub fn route(self) -> Route {
        Route { page: self, query: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub page: Page,
    pub query: Vec<(String, String)>,
}

impl Route {
    /// The stop of the guided tour.
    pub const TOUR: &str = "tour";
    /// Shows the demo's second recording.
    pub const SEQUEL: &str = "failover";

    pub fn parse(address: &str) -> Self {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        Self { page: Page::parse(path), query: form_urlencoded::parse(query.as_bytes()).into_owned().collect() }
    }

    /// Without the base path.
    pub fn address(&self) -> String {
        let parts = [self.page.names().0].into_iter().chain(self.page.item());
        let path = parts.map(|part| utf8_percent_encode(part, ESCAPED)).join("/");
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" })
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.query.iter().find(|pair| pair.0 == key && !pair.1.is_empty()).map(|pair| pair.1.as_str())
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// An empty value takes the key out.
    pub fn with(mut self, key: &str, value: impl Into<String>) -> Self {
        self = self.without(&[key]);
        self.query.extend(Some((key.to_owned(), value.into())).filter(|pair| !pair.1.is_empty()));
        self
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.query.retain(|pair| !keys.contains(&pair.0.as_str()));
        self
    }

    /// Takes along what holds from page to page.
    pub fn following(mut self, from: &Self) -> Self {
        for key in [Self::TOUR, Self::SEQUEL] {
            if let (None, Some(value)) = (self.get(key), from.get(key)) {
                self = self.with(key, value);
            }
        }
        self
    }

    /// Whether going from one to the other should leave the scroll and the focus where they are.
    pub fn is_same_view(&self, other: &Self) -> bool {
        let same = |key| self.get(key) == other.get(key);
        self.page == other.page && same(Self::TOUR) && (self.page != Page::Exclusions || same("framework"))
    }
}

/// A list in a route with the item taken out, or else added, and whether it was there.
pub fn toggled<'a>(list: impl Iterator<Item = &'a str>, item: &'a str) -> (Vec<&'a str>, bool) {
    let mut list = list.filter(|one| !one.is_empty()).collect_vec();
    let was_there = list.extract_if(.., |one| *one == item).count() > 0;
    list.extend((!was_there).then_some(item));
    (list, was_there)
}
