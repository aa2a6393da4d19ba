//! How the user has arranged one table, as the address holds it.

use queries::routing::{Changes, QueryString};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrangement {
    pub filter: String,
    pub sort: Option<Sort>,
    /// The ids of the columns that are on though optional, or off though not.
    pub toggled: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    pub column: String,
    pub is_descending: bool,
}

/// `prefix` starts a table's keys. It is empty for a page's main table.
impl Arrangement {
    pub fn read(query: &QueryString, prefix: &str) -> Self {
        let value = |name: &str| query.values(&format!("{prefix}{name}")).first().copied();
        Self {
            filter: value("q").unwrap_or_default().to_owned(),
            sort: value("sort").map(|text| Sort {
                column: text.trim_start_matches('-').to_owned(),
                is_descending: text.starts_with('-'),
            }),
            toggled: value("columns").into_iter().flat_map(|ids| ids.split(',')).map(str::to_owned).collect(),
        }
    }

    pub fn filtering(prefix: &str, filter: String) -> Changes {
        change(prefix, "q", filter)
    }

    pub fn sorting(prefix: &str, sort: &Sort) -> Changes {
        change(prefix, "sort", format!("{}{}", if sort.is_descending { "-" } else { "" }, sort.column))
    }

    pub fn toggling(&self, prefix: &str, column: &str) -> Changes {
        let mut toggled = self.toggled.clone();
        if toggled.extract_if(.., |id| id == column).count() == 0 {
            toggled.push(column.to_owned());
        }
        change(prefix, "columns", toggled.join(","))
    }
}

fn change(prefix: &str, name: &str, value: String) -> Changes {
    vec![(format!("{prefix}{name}"), Some(value).filter(|value| !value.is_empty()).into_iter().collect())]
}
