//! `serve --clusters FILE`. Each table is parsed by the command line's own definition, so the two cannot differ.

use super::args::ServedCluster;
use anyhow::{Context, anyhow, bail, ensure};
use clap::error::ContextKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MOST_BYTES: u64 = 1 << 20;
const MOST_CLUSTERS: usize = 100;
const EXAMPLE: &str = "Write a table such as [clusters.prod], with source = \"master-1:5050\" below it";
/// As a flag or a variable, each would reach every cluster.
const OF_ONE_CLUSTER: [&str; 9] = [
    "credentials",
    "token_file",
    "client_cert",
    "client_key",
    "marathon",
    "marathon_credentials",
    "history",
    "history_readers",
    "at",
];

type Entry<'a> = (&'a str, usize, &'a DeValue<'a>);

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    /// The flags of `serve` itself, which stand for the keys that a cluster lacks.
    given: &'a ArgMatches,
    definition: Command,
}

/// In the order of the file.
pub fn read(path: &Path, given: &ArgMatches) -> anyhow::Result<Vec<(String, ServedCluster)>> {
    ensure!(
        given.value_source("source") != Some(ValueSource::CommandLine),
        "give either a SOURCE or --clusters. Each cluster's source goes in the file"
    );
    if let Some(id) = OF_ONE_CLUSTER.into_iter().find(|id| is_given(given, id)) {
        let flag = id.replace('_', "-");
        bail!(
            "with --clusters, --{flag} and OFFERSCOPE_{} would apply to every cluster. Set {flag} in the table of the cluster that it is for",
            id.to_uppercase()
        );
    }
    let mut text = String::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text))
        .with_context(|| format!("cannot read --clusters {}", path.display()))?;
    ensure!(
        text.len() as u64 <= MOST_BYTES,
        "--clusters {} is larger than 1 MiB. Name a TOML file of clusters",
        path.display()
    );
    let definition =
        ServedCluster::augment_args(Command::new("offerscope").no_binary_name(true).disable_help_flag(true))
            .mut_args(|arg| arg.env(None));
    File { path, text: &text, given, definition }.clusters()
}

fn is_given(given: &ArgMatches, id: &str) -> bool {
    given.value_source(id).is_some_and(|source| source != ValueSource::DefaultValue)
}

fn entries<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    table
        .iter()
        .map(|(key, value)| (&**key.get_ref(), key.span().start, value.get_ref()))
        .sorted_by_key(|&(_, at, _)| at)
        .collect()
}

fn key_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

impl File<'_> {
    fn mistake(&self, at: usize, what: impl std::fmt::Display) -> anyhow::Error {
        let line = 1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        anyhow!("{}, line {line}: {what}", self.path.display())
    }

    fn clusters(&self) -> anyhow::Result<Vec<(String, ServedCluster)>> {
        let document: Spanned<DeTable> = DeTable::parse(self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let lines = self
                .text
                .split_inclusive('\n')
                .scan(0, |start, line| Some((std::mem::replace(start, *start + line.len()), line.trim())));
            let key = lines
                .take_while(|&(start, _)| start <= at)
                .filter_map(|(_, line)| {
                    line.starts_with('[').then_some(line).or(line.split_once('=').map(|(key, _)| key.trim()))
                })
                .last();
            self.mistake(
                at,
                format!("{}{}", error.message(), key.map(|key| format!(", near the key {key}")).unwrap_or_default()),
            )
        })?;
        let mut clusters = Vec::new();
        for entry in entries(document.get_ref()) {
            match entry {
                ("clusters", _, DeValue::Table(all)) => clusters = entries(all),
                (key, at, _) => {
                    return Err(self.mistake(
                        at,
                        format!("{key} is not understood here, as the file has only tables within clusters. {EXAMPLE}"),
                    ));
                }
            }
        }
        ensure!(!clusters.is_empty(), "{} names no cluster. {EXAMPLE}", self.path.display());
        ensure!(
            clusters.len() <= MOST_CLUSTERS,
            "{} names more than {MOST_CLUSTERS} clusters. Divide them among several servers",
            self.path.display()
        );
        let (mut all, mut histories) = (Vec::new(), HashMap::new());
        for entry @ (name, start, _) in clusters {
            let cluster = self.cluster(entry)?;
            if let Some(other) = cluster
                .recording
                .history
                .as_ref()
                .and_then(|folder| histories.insert(std::path::absolute(folder).ok()?, name))
            {
                return Err(self.mistake(
                    start,
                    format!("clusters {other} and {name} have the same history. Give each a folder of its own"),
                ));
            }
            all.push((name.to_owned(), cluster));
        }
        Ok(all)
    }

    fn cluster(&self, (name, start, value): Entry) -> anyhow::Result<ServedCluster> {
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let DeValue::Table(table) = value else {
            return Err(self.mistake(start, format!("{name} is not a table. {EXAMPLE}")));
        };
        ensure!(
            is_plain,
            self.mistake(
                start,
                format!("{name:?} will be part of an address, so name the cluster with letters, digits and -_. only")
            )
        );
        let keys: Vec<(&Arg, Entry)> =
            entries(table).into_iter().map(|entry| Ok((self.flag(entry)?, entry))).collect::<anyhow::Result<_>>()?;
        let has = |id: &str| keys.iter().any(|(arg, _)| arg.get_id() == id);
        ensure!(
            has("source"),
            self.mistake(start, format!("cluster {name} has no source. Add one, as in source = \"master-1:5050\""))
        );
        let mut words = Vec::new();
        for arg in self
            .definition
            .get_arguments()
            .filter(|arg| !has(arg.get_id().as_str()) && is_given(self.given, arg.get_id().as_str()))
        {
            match arg.get_action().takes_values() {
                true => words.extend(
                    self.given
                        .get_raw(arg.get_id().as_str())
                        .into_iter()
                        .flatten()
                        .map(|value| word(arg, value.into())),
                ),
                false => words
                    .extend(self.given.get_flag(arg.get_id().as_str()).then(|| format!("--{}", key_of(arg)).into())),
            }
        }
        for &(arg, (key, at, value)) in keys.iter().sorted_by_key(|(arg, _)| arg.is_positional()) {
            words.extend(arg.is_positional().then(|| "--".into()));
            words.extend(self.words(arg, value).map_err(|why| self.mistake(at, format!("{key} {why}")))?);
        }
        self.definition
            .clone()
            .try_get_matches_from(words)
            .and_then(|matches| ServedCluster::from_arg_matches(&matches))
            .map_err(|error| {
                let blamed = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
                let at = keys
                    .iter()
                    .rev()
                    .find(|(arg, _)| blamed.split(' ').next() == Some(&format!("--{}", key_of(arg))))
                    .map_or(start, |&(_, (_, at, _))| at);
                // What follows the first paragraph is the usage of a command line.
                let text = error.to_string();
                self.mistake(
                    at,
                    text.trim_start_matches("error: ")
                        .split("\n\n")
                        .next()
                        .unwrap_or_default()
                        .split_whitespace()
                        .map(|word| word.replacen("'--", "'", 1))
                        .join(" "),
                )
            })
    }

    fn flag(&self, (key, at, _): Entry) -> anyhow::Result<&Arg> {
        let (spelt, all) = (key.trim_start_matches('-').replace('_', "-"), || self.definition.get_arguments());
        all().find(|arg| key_of(arg) == spelt).ok_or_else(|| {
            let likeness = |arg: &&Arg| (strsim::jaro_winkler(key_of(arg), &spelt.to_lowercase()) * 1000.0) as u32;
            let advice = match self.given.ids().any(|id| id.as_str().replace('_', "-") == spelt) {
                true => format!("It applies to the whole server, so give it as --{spelt}"),
                false => format!("The nearest is {}", all().max_by_key(likeness).map_or("source", key_of)),
            };
            self.mistake(at, format!("a cluster has no key {key}. {advice}"))
        })
    }

    /// A fault reads as a clause about the key.
    fn words(&self, arg: &Arg, value: &DeValue) -> Result<Vec<OsString>, &'static str> {
        let text = |value: &DeValue| match value {
            DeValue::String(text) if text.trim().is_empty() => Err("is empty. Give a value, or leave the key out"),
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Datetime(time) => Ok(time.to_string()),
            _ => Err("must be a text in quotes, or a whole number"),
        };
        let values: Vec<String> = match (value, arg.get_action().takes_values()) {
            (DeValue::Boolean(is_on), false) => {
                return Ok(Vec::from_iter(is_on.then(|| format!("--{}", key_of(arg)).into())));
            }
            (_, false) => return Err("must be true or false, without quotes"),
            (DeValue::Array(items), true) => items.iter().map(|item| text(item.get_ref())).try_collect()?,
            (value, true) => vec![text(value)?],
        };
        let folder = self.path.parent().unwrap_or(Path::new(""));
        if arg.is_positional() {
            let source = values.join(",");
            return Ok(vec![match source.strip_prefix("file://") {
                _ if ["", "-"].contains(&&*source) => {
                    return Err("must be a master's address, or a saved file or folder");
                }
                Some(path) => format!("file://{}", folder.join(path).display()).into(),
                None if source.contains(':') && !folder.join(&source).exists() => source.into(),
                None => folder.join(source).into(),
            }]);
        }
        let is_path = arg
            .get_value_names()
            .is_some_and(|names| names.iter().any(|name| ["FILE", "DIR"].contains(&name.as_str())));
        Ok(values
            .into_iter()
            .map(|value| word(arg, if is_path { folder.join(value).into() } else { value.into() }))
            .collect())
    }
}

fn word(arg: &Arg, value: OsString) -> OsString {
    [format!("--{}=", key_of(arg)).into(), value].into_iter().collect()
}
