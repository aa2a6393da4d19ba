//! The one list of pages. The server reads it too, to tell a page from a 404.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/').remove(b'*');

/// Where the link to a page stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Menu {
    /// In the sidebar, under this heading.
    Side(&'static str),
    Top,
    /// In a tab of that page.
    Within(Page),
}

/// Each section has its folder, which never changes, its name in a menu, and perhaps a page for one of its items.
macro_rules! pages {
    ($($menu:expr => [$($section:ident $folder:literal $title:literal $($item:ident)?),*],)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Page {
            $($($section, $($item(String),)?)*)*
            Unknown(String),
        }

        impl Page {
            pub const MENUS: &[(Menu, &[Self])] = &[$(($menu, &[$(Self::$section),*])),*];

            fn folder(&self) -> &str {
                match self {
                    $($(Self::$section $(| Self::$item(_))? => $folder,)*)*
                    Self::Unknown(path) => path,
                }
            }

            /// Its name in a menu.
            pub fn section(&self) -> &'static str {
                match self {
                    $($(Self::$section $(| Self::$item(_))? => $title,)*)*
                    Self::Unknown(_) => "No such page",
                }
            }

            /// The one role, agent, framework or task that it is about.
            pub fn item(&self) -> Option<&str> {
                match self {
                    $($($(Self::$item(name) => Some(name),)?)*)*
                    _ => None,
                }
            }

            fn at(folder: &str, item: Option<&str>) -> Option<Self> {
                Some(match (folder, item) {
                    $($(($folder, None) => Self::$section, $(($folder, Some(name)) => Self::$item(name.to_owned()),)?)*)*
                    _ => return None,
                })
            }
        }
    };
}

pages! {
    Menu::Side("") => [Overview "" "Overview", Findings "findings" "Findings"],
    Menu::Side("Workload") => [
        Services "services" "Services" Service,
        Tasks "tasks" "Tasks" Task,
        Frameworks "frameworks" "Frameworks" Framework
    ],
    Menu::Side("Resources") => [
        Agents "agents" "Agents" Agent,
        Roles "roles" "Roles" Role,
        Reservations "reservations" "Reservations",
        Allocations "allocations" "Allocations"
    ],
    Menu::Side("Explain") => [Exclusions "exclusions" "Exclusions", Plan "plan" "Plan", Timeline "timeline" "Timeline"],
    Menu::Side("Mesos") => [Master "master" "Master"],
    Menu::Within(Page::Plan) => [Fit "fit" "Will it fit"],
    Menu::Within(Page::Timeline) => [Changes "changes" "Changes"],
    Menu::Top => [Report "report" "Report", Source "source" "Save and open"],
}

impl Page {
    pub fn sections() -> impl Iterator<Item = &'static Self> {
        Self::MENUS.iter().flat_map(|(_, pages)| *pages)
    }

    /// The pages that share its row of tabs, the one in the sidebar first. Most pages have none.
    pub fn tabs(&self) -> Vec<&'static Self> {
        let families = Self::MENUS.iter().filter_map(|(menu, pages)| match menu {
            Menu::Within(head) => Some([head].into_iter().chain(*pages).collect_vec()),
            _ => None,
        });
        families.into_iter().find(|family| family.contains(&self)).unwrap_or_default()
    }

    /// Its code is in the first download. That of the other pages comes when it is needed.
    pub fn comes_first(&self) -> bool {
        matches!(self, Self::Overview | Self::Agents | Self::Unknown(_))
    }

    pub fn parse(path: &str) -> Self {
        let path = percent_decode_str(path.trim_matches('/')).decode_utf8_lossy();
        let (folder, item) = path.split_once('/').map_or((&*path, None), |(folder, item)| (folder, Some(item)));
        Self::at(folder, item).unwrap_or_else(|| Self::Unknown(path.into_owned()))
    }

    pub fn path(&self) -> String {
        let parts = [self.folder()].into_iter().chain(self.item());
        format!("/{}", parts.map(|part| utf8_percent_encode(part, ESCAPED)).join("/"))
    }
}
