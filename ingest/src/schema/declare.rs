//! The syntax of the schema. A field is `name [as "v1's name"] [| "another"]: Type = shape [=> Own(number)]`.

use crate::fault::Fault;
use crate::shape::{Field, Shape};
use crate::wire::protobuf::Message;

pub trait Record<'a>: Sized {
    const FIELDS: &'static [Field];
    const SHAPE: Shape = Shape::Record(Self::FIELDS);

    /// From its own message, or from its `…_info`.
    fn read(message: Message<'a>, in_info: bool) -> Result<Self, Fault>;

    fn fields() -> &'static [Field] {
        Self::FIELDS
    }
}

macro_rules! first {
    ($first:expr $(, $others:expr)*) => {
        $first
    };
}

macro_rules! field {
    ($($name:literal)|+ = $shape:expr $(=> $tag:ident($number:literal))?) => {
        field!([$($name),+] = $shape $(=> $tag($number))?)
    };
    ([$($name:expr),+] = $shape:expr $(=> $tag:ident($number:literal))?) => {
        $crate::shape::Field {
            names: &[$($name),+],
            tag: first!($($crate::shape::Tag::$tag($number),)? $crate::shape::Tag::None),
            shape: $shape,
        }
    };
}

/// The shape of an object that no type is read from.
macro_rules! object {
    ($($($name:literal)|+ = $shape:expr $(=> $tag:ident($number:literal))?),* $(,)?) => {
        $crate::shape::Shape::Record(&[$(field!($($name)|+ = $shape $(=> $tag($number))?)),*])
    };
}

/// Types with their fields. After `also` come the fields that are kept though the type does not hold them.
macro_rules! records {
    ($(
        $(#[$about:meta])*
        pub struct $record:ident $(<$life:lifetime>)? {
            $(
                $(#[$note:meta])*
                $name:ident $(as $json:literal)? $(| $alias:literal)*: $type:ty = $shape:expr $(=> $tag:ident($number:literal))?,
            )*
        }
        $(also [$($other:expr),* $(,)?])?
    )*) => {$(
        #[derive(serde::Deserialize)]
        $(#[$about])*
        pub struct $record $(<$life>)? {
            $($(#[$note])* $(#[serde(rename = $json)])? $(#[serde(alias = $alias)])* pub $name: $type,)*
        }

        impl<'a> Record<'a> for $record $(<$life>)? {
            const FIELDS: &'static [$crate::shape::Field] = &[
                $(field!([first!($($json,)? stringify!($name)) $(, $alias)*] = $shape $(=> $tag($number))?),)*
                $($($other,)*)?
            ];

            #[allow(unused_variables, reason = "some records are only ever read in JSON")]
            fn read(message: $crate::wire::protobuf::Message<'a>, in_info: bool) -> Result<Self, $crate::fault::Fault> {
                Ok(Self {
                    $($name: first!(
                        $(super::member::read(
                            message,
                            $crate::shape::Tag::$tag($number).number(in_info),
                            const { $shape.bare() },
                            stringify!($name),
                        )?,)?
                        Default::default()
                    ),)*
                })
            }
        }

        impl<'a> $crate::wire::protobuf::FromProtobuf<'a> for $record $(<$life>)? {
            fn from_protobuf(message: $crate::wire::protobuf::Message<'a>) -> Result<Self, $crate::fault::Fault> {
                Self::read(message, false)
            }
        }
    )*};
}

pub(super) use {field, first, object, records};
