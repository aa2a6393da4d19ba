use super::page::Page;
use super::parameter::Params;
use super::params::{AtMoment, Exclusions, Team, Tour};
use super::query_string::{Changes, QueryString};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub page: Page,
    pub query: QueryString,
}

impl Route {
    pub fn parse(address: &str) -> Self {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        Self { page: Page::parse(path), query: QueryString::parse(query) }
    }

    /// Without the base path.
    pub fn address(&self) -> String {
        format!("{}{}", self.page.path(), self.query)
    }

    pub fn params<P: Params>(&self) -> P {
        P::read(&self.query)
    }

    pub fn with(mut self, params: impl Params) -> Self {
        self.query.apply(&params.changes());
        self
    }

    /// Whether going from one to the other should leave the scroll and the focus where they are.
    pub fn is_same_view(&self, other: &Self) -> bool {
        let framework = |route: &Self| route.params::<Exclusions>().framework;
        self.page == other.page
            && self.params::<Tour>() == other.params()
            && (self.page != Page::Exclusions || framework(self) == framework(other))
    }
}

impl Page {
    pub fn with(self, params: impl Params) -> Route {
        Route::from(self).with(params)
    }
}

impl From<Page> for Route {
    fn from(page: Page) -> Self {
        Self { page, query: QueryString::default() }
    }
}

/// Where a link leads. It stays the same while the route around it changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// With the user's tour and team label, and with their moment unless it names its own.
    Page(Route),
    /// Without them.
    Exactly(Route),
    /// The current route, changed.
    Here(Changes),
}

impl Destination {
    pub fn here(params: impl Params) -> Self {
        Self::Here(params.changes())
    }

    pub fn and(self, params: impl Params) -> Self {
        match self {
            Self::Page(route) => Self::Page(route.with(params)),
            Self::Exactly(route) => Self::Exactly(route.with(params)),
            Self::Here(changes) => Self::Here([changes, params.changes()].concat()),
        }
    }

    pub fn seen_from(&self, current: &Route) -> Route {
        match self {
            Self::Page(route) if route.params::<AtMoment>() != AtMoment::default() => {
                route.clone().with(current.params::<Tour>()).with(current.params::<Team>())
            }
            Self::Page(route) => route
                .clone()
                .with(current.params::<Tour>())
                .with(current.params::<Team>())
                .with(current.params::<AtMoment>()),
            Self::Exactly(route) => route.clone(),
            Self::Here(changes) => {
                let mut route = current.clone();
                route.query.apply(changes);
                route
            }
        }
    }
}

impl From<Route> for Destination {
    fn from(route: Route) -> Self {
        Self::Page(route)
    }
}

impl From<Page> for Destination {
    fn from(page: Page) -> Self {
        Self::Page(page.into())
    }
}
