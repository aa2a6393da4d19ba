//! How typed values are kept in a query. A value that cannot be read counts as absent, since people edit addresses.

use super::query_string::{Changes, QueryString};

/// Some keys of a query, as a type. Several such types share one query.
pub trait Params: Clone + Default + PartialEq + Send + Sync + 'static {
    fn read(query: &QueryString) -> Self;
    fn changes(&self) -> Changes;
}

/// The type of one key.
pub trait Parameter {
    fn from_values(values: &[&str]) -> Self;
    fn to_values(&self) -> Vec<String>;
}

/// One value of a key.
pub trait Word: Sized {
    fn read(text: &str) -> Option<Self>;
    fn write(&self) -> String;
}

/// Declares structs whose fields are the keys of the same names.
macro_rules! params {
    ($($(#[$about:meta])* pub struct $name:ident { $($(#[$note:meta])* pub $key:ident: $type:ty,)+ })+) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name { $($(#[$note])* pub $key: $type,)+ }

        impl Params for $name {
            fn read(query: &QueryString) -> Self {
                Self { $($key: Parameter::from_values(&query.values(stringify!($key))),)+ }
            }

            fn changes(&self) -> Changes {
                vec![$((stringify!($key).to_owned(), self.$key.to_values()),)+]
            }
        }
    )+};
}
pub(super) use params;

/// "On offer" as `on_offer`.
pub fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Parameter for String {
    fn from_values(values: &[&str]) -> Self {
        Option::<Self>::from_values(values).unwrap_or_default()
    }

    fn to_values(&self) -> Vec<String> {
        Some(self.clone()).to_values()
    }
}

impl Parameter for bool {
    fn from_values(values: &[&str]) -> Self {
        !values.is_empty()
    }

    fn to_values(&self) -> Vec<String> {
        self.then(|| "1".to_owned()).to_values()
    }
}

impl Parameter for Vec<String> {
    fn from_values(values: &[&str]) -> Self {
        values.iter().map(|&value| value.to_owned()).collect()
    }

    fn to_values(&self) -> Vec<String> {
        self.clone()
    }
}

impl<T: Word> Parameter for Option<T> {
    fn from_values(values: &[&str]) -> Self {
        T::read(values.first()?)
    }

    fn to_values(&self) -> Vec<String> {
        self.iter().map(T::write).filter(|text| !text.is_empty()).collect()
    }
}

impl Word for String {
    fn read(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }

    fn write(&self) -> String {
        self.clone()
    }
}

impl Word for usize {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

/// A type with few values, each with an id that never changes.
pub trait Choice: Copy {
    fn all() -> Vec<Self>;
    fn id(self) -> &'static str;
}

impl<T: Choice> Word for T {
    fn read(text: &str) -> Option<Self> {
        Self::all().into_iter().find(|one| one.id() == text)
    }

    fn write(&self) -> String {
        self.id().to_owned()
    }
}
