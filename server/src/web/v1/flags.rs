//! A request's parameters are parsed by the command line's own definition, so the two cannot differ.

use crate::web::rejection::Rejection;
use clap::{Args, Command};
use itertools::Itertools;
use model::moment::TypedTime;

pub type Parameters = Vec<(String, String)>;

#[derive(Args)]
pub struct AtMoment<Q: Args> {
    #[command(flatten)]
    pub query: Q,
    /// Take the last recorded read at or before this time: RFC 3339, 03:12 in UTC, or a duration ago such as 15m
    #[arg(long, value_name = "TIME")]
    pub at: Option<TypedTime>,
}

pub fn definition<A: Args>() -> Command {
    A::augment_args(Command::new("offerscope").no_binary_name(true).disable_help_flag(true))
}

pub fn parse<A: Args>(parameters: &Parameters) -> Result<A, Rejection> {
    let command = definition::<A>();
    let word = |(name, value): &(String, String)| {
        let flag = name.replace('_', "-");
        let Some(known) = command.get_arguments().find(|known| known.get_long() == Some(&flag)) else {
            let all = command.get_arguments().filter_map(|known| known.get_long()).join(", ");
            return Err(format!(
                "There is no parameter {name:?} here. There are: {}.",
                if all.is_empty() { "none" } else { &all }
            ));
        };
        match &**value {
            _ if known.get_action().takes_values() => Ok(Some(format!("--{flag}={value}"))),
            "" | "true" | "1" => Ok(Some(format!("--{flag}"))),
            "false" | "0" => Ok(None),
            _ => Err(format!("{name} must be true or false.")),
        }
    };
    let words: Vec<String> = parameters.iter().map(word).flatten_ok().try_collect().map_err(Rejection::BadParameter)?;
    command.try_get_matches_from(words).and_then(|matches| A::from_arg_matches(&matches)).map_err(|error| {
        // What follows the first paragraph is the usage of a command line.
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Rejection::BadParameter(as_parameters::<A>(cause.split_whitespace().join(" ")))
    })
}

/// Words an error that names flags for someone who gave parameters.
pub fn as_parameters<A: Args>(error: String) -> String {
    let mut command = definition::<A>();
    command.build();
    let longest_first = command.get_arguments().sorted_by_key(|flag| std::cmp::Reverse(flag.get_long().map(str::len)));
    longest_first.fold(error, |error, flag| {
        let name = flag.get_long().unwrap_or_default();
        let parameter = if flag.get_action().takes_values() { name.to_owned() } else { format!("{name}=true") };
        error.replace(&flag.to_string(), &parameter).replace(&format!("--{name}"), &parameter)
    })
}
